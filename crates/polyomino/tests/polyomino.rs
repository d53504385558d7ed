//! Known counts, symmetry, pictures.

use std::ops::ControlFlow;

use dlx_polyomino::{By, Encoding, Fault, Piece, Puzzle, Shape, parse_board, parse_pieces};
use dlx_solver::Solver;
use dlx_solver::text::ReadError;

fn counts(puzzle: &Puzzle) -> [u64; 2] {
    let encoding = Encoding::new(puzzle).unwrap();
    [By::Tilings, By::Symmetry].map(|by| {
        encoding
            .count(&mut Solver::new(), by)
            .unwrap()
            .to_u64()
            .unwrap()
    })
}

fn puzzle(rows: usize, columns: usize, pieces: &str) -> Puzzle {
    Puzzle::new(
        Shape::rectangle(rows, columns).unwrap(),
        parse_pieces(pieces.as_bytes()).unwrap(),
    )
}

#[test]
fn pentominoes_have_their_known_counts() {
    let full_rows = "########\n".repeat(3);
    let holed_rows = "###..###\n".repeat(2);
    let holed = parse_board(format!("{full_rows}{holed_rows}{full_rows}").as_bytes());
    assert_eq!(
        counts(&Puzzle::new(
            Shape::rectangle(3, 20).unwrap(),
            Piece::pentominoes()
        )),
        [8, 2]
    );
    assert_eq!(
        counts(&Puzzle::new(holed.unwrap(), Piece::pentominoes())),
        [520, 65]
    );
    assert_eq!(
        counts(&Puzzle::new(
            Shape::rectangle(4, 5).unwrap(),
            Piece::tetrominoes()
        )),
        [0, 0]
    );
    assert_eq!(counts(&puzzle(15, 15, "D any\n##")), [0, 0]);
}

#[test]
fn symmetric_tilings_are_counted_once() {
    assert_eq!(counts(&puzzle(2, 2, "D any\n##")), [2, 1]);
    assert_eq!(counts(&puzzle(4, 4, "D any\n##")), [36, 9]);
    assert_eq!(counts(&puzzle(4, 4, "T 4\n###\n.#.")), [2, 1]);
    assert_eq!(counts(&puzzle(1, 2, "A\n#\n\nB\n#")), [2, 1]);
}

#[test]
fn without_flips_a_mirror_needs_the_mirrored_pieces() {
    assert_eq!(counts(&puzzle(2, 4, "L 2\n###\n#..")), [2, 1]);
    assert_eq!(
        counts(
            &puzzle(2, 2, "a any\n#\n\nb any\n#\n\nc any\n#\n\nS 0\n.##\n##.")
                .with_turning(dlx_polyomino::Turning::WithoutFlips)
        ),
        [81, 21]
    );
    assert_eq!(
        counts(&puzzle(2, 4, "L 2\n###\n#..").with_turning(dlx_polyomino::Turning::WithoutFlips)),
        [1, 1]
    );
    assert_eq!(
        counts(
            &puzzle(2, 4, "L any\n###\n#..\n\nJ any\n###\n..#")
                .with_turning(dlx_polyomino::Turning::WithoutFlips)
        ),
        [2, 1]
    );
}

#[test]
fn copies_are_bounded_and_every_tiling_keeps_the_rules() {
    let puzzle = puzzle(1, 5, "long 1-2\n##\n\ndot 0..3\n#\n\nspare 0\n#");
    let mut seen = 0;
    let visit = |tiling: &_| {
        assert_eq!(puzzle.verify(tiling), Ok(()));
        assert!(
            self::puzzle(1, 5, "long 3\n##\n\ndot any\n#")
                .verify(tiling)
                .is_err()
        );
        seen += 1;
        ControlFlow::Continue(())
    };
    Encoding::new(&puzzle)
        .unwrap()
        .for_each(&mut Solver::new(), By::Tilings, visit)
        .unwrap();
    assert_eq!(seen, 4 + 3);
}

#[test]
fn copies_that_touch_get_different_letters() {
    let puzzle = puzzle(1, 6, "D any\n##");
    let tiling = Encoding::new(&puzzle)
        .unwrap()
        .solve(&mut Solver::new())
        .unwrap()
        .unwrap();
    assert_eq!(tiling.text(&puzzle, false), "DDddDD\n");
    assert_eq!(tiling.svg(&puzzle).matches("<path").count(), 4);
}

#[test]
fn pictures_as_people_draw_them() {
    let corner = Shape::new([(0, 0), (0, 1), (1, 1)]).unwrap();
    for text in [
        "##\n.#",
        "# a comment\n\n  XX\n   X\n\n",
        "# #\n. #\n",
        "1,1\n0,1\n",
        "1;1\n;1\n",
        "x\tx\n\tx\r\n",
    ] {
        assert_eq!(parse_board(text.as_bytes()).unwrap(), corner, "{text:?}");
    }
    let pieces = parse_pieces("V: 2\nVV\n.V\nX\n##\n.#\n".as_bytes()).unwrap();
    assert_eq!(
        pieces,
        [
            Piece::new("V", corner.clone()).with_copies(2..=2),
            Piece::new("X", corner)
        ]
    );
}

#[test]
fn faults_in_pieces_have_their_lines() {
    let cases = [
        ("##\n\nA\n#", 1, Fault::Nameless),
        ("A\nXX\n\nXX\nXX", 4, Fault::Nameless),
        ("A\n#X\n", 2, Fault::TwoMarks('#', 'X')),
        ("a\nXX\nXY\nXX", 3, Fault::Mark),
        ("a\n##\n##ab", 3, Fault::Mark),
        ("A some\n#", 1, Fault::Copies),
        ("A\n#?\n", 2, Fault::Mark),
        ("A\n#\n\nB\n", 4, Fault::Empty),
        ("A\n#\n\nA\n#", 4, Fault::DuplicateName("A".into())),
    ];
    for (text, line, expected) in cases {
        let Err(ReadError::Fault(span, fault)) = parse_pieces(text.as_bytes()) else {
            panic!("{text:?} was read")
        };
        assert_eq!((span.line, fault), (line, expected));
    }
}

#[test]
fn a_mark_that_may_be_no_cell_is_refused() {
    for (text, line, fault) in [
        ("XX##\n####\n", 1, Fault::TwoMarks('X', '#')),
        ("XXX\nXOX\n", 2, Fault::TwoMarks('X', 'O')),
        ("# # # #\n# V V #\n", 2, Fault::Mark),
        ("#####\n# VV#\n", 2, Fault::Mark),
    ] {
        assert!(
            matches!(parse_board(text.as_bytes()), Err(ReadError::Fault(span, found)) if (span.line, &found) == (line, &fault)),
            "{text}"
        );
    }
    assert_eq!(
        parse_board("# 2 x 2\nxX\nXx".as_bytes()).unwrap(),
        Shape::rectangle(2, 2).unwrap()
    );
}

#[test]
fn pictures_alone_are_pieces() {
    let named = parse_pieces("A\n#.\n##\n\nB\n###\n##.\n".as_bytes()).unwrap();
    for text in ["X\nXX\n\nXXX\nXX \n", "// two\n\n#.\n##\n\n\n###\n##."] {
        assert_eq!(parse_pieces(text.as_bytes()).unwrap(), named, "{text}");
    }
}

#[test]
fn a_picture_with_two_readings_is_refused() {
    for (text, line, expected) in [
        (" L\n L\nLL\n\nV\nVV\n", 1, Fault::NameOrRow('L')),
        ("X\nXX\n", 1, Fault::NameOrRow('X')),
        ("#\n\n##   ###\n##   #\n", 3, Fault::SideBySide),
        ("##.#\n#..#\n", 1, Fault::UnnamedParts),
        ("a\n##\n--\n#.\n", 3, Fault::Rule),
        ("two\n1,1,,1\n1,0,,1\n", 1, Fault::SideBySide),
    ] {
        let Err(ReadError::Fault(span, fault)) = parse_pieces(text.as_bytes()) else {
            panic!("{text:?} was read")
        };
        assert_eq!((span.line, fault), (line, expected));
    }
    for (text, cells) in [
        ("V:\nV\nVV", 3),
        ("V\nV\nVV\n\nT\n.T.\nTTT", 3),
        ("two\n#.#", 2),
        ("# # #\n#   #", 5),
    ] {
        assert_eq!(
            parse_pieces(text.as_bytes()).unwrap()[0]
                .shape()
                .cells()
                .len(),
            cells,
            "{text:?}"
        );
    }
}
