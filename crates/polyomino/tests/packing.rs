//! Solid pieces, laid pieces, gaps and pieces that may not be turned.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use dlx_polyomino::{
    By, Encoding, Fault, Piece, Point, Puzzle, Shape, Tiling, Turning, parse_board, parse_pieces,
    parse_puzzle,
};
use dlx_solver::Solver;
use dlx_solver::text::ReadError;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn count(puzzle: &Puzzle, by: By) -> u64 {
    Encoding::new(puzzle)
        .unwrap()
        .count(&mut Solver::new(), by)
        .unwrap()
        .to_u64()
        .unwrap()
}

fn list(puzzle: &Puzzle, by: By) -> Vec<Tiling> {
    let mut all = Vec::new();
    let keep = |tiling: &Tiling| {
        assert_eq!(puzzle.verify(tiling), Ok(()));
        all.push(tiling.clone());
        ControlFlow::Continue(())
    };
    Encoding::new(puzzle)
        .unwrap()
        .for_each(&mut Solver::new(), by, keep)
        .unwrap();
    all
}

fn pieces(text: &str) -> Vec<Piece> {
    parse_pieces(text.as_bytes()).unwrap()
}

#[test]
fn boxes_have_their_published_counts() {
    let soma = Puzzle::new(Shape::cuboid(3, 3, 3).unwrap(), Piece::soma());
    assert_eq!(
        [count(&soma, By::Tilings), count(&soma, By::Symmetry)],
        [11_520, 240]
    );
    assert_eq!(list(&soma, By::Symmetry).len(), 240);
    for (rows, columns, layers, distinct) in [(2, 3, 10, 12), (2, 5, 6, 264), (6, 1, 10, 2339)] {
        let puzzle = Puzzle::new(
            Shape::cuboid(rows, columns, layers).unwrap(),
            Piece::pentominoes(),
        );
        assert_eq!(count(&puzzle, By::Symmetry), distinct);
    }
}

#[test]
fn a_solid_piece_is_not_mirrored() {
    let [left, right] = [4, 5].map(|at| Piece::soma().remove(at));
    assert_eq!(
        count(
            &Puzzle::new(left.shape().clone(), [left.clone()]),
            By::Tilings
        ),
        1
    );
    assert_eq!(
        count(&Puzzle::new(left.shape().clone(), [right]), By::Tilings),
        0
    );
}

/// Every place of a shape on a board, by quarter turns about the axes.
fn places(shape: &Shape, board: &Shape, turning: Turning) -> BTreeSet<Vec<Point>> {
    type Turn = fn([i32; 3]) -> [i32; 3];
    let turns: &[Turn] = &[|[l, r, c]| [l, c, -r], |[l, r, c]| [r, -l, c]];
    let turns = match turning {
        Turning::Never => &[],
        Turning::WithoutFlips => &turns[..1],
        _ => turns,
    };
    let mut all = BTreeSet::from([Vec::from_iter(
        shape.points().iter().map(|point| point.map(|at| at as i32)),
    )]);
    for _ in 0..8 {
        all.extend(all.clone().iter().flat_map(|points| {
            turns
                .iter()
                .map(|turn| points.iter().copied().map(turn).collect())
        }));
    }
    let mut places = BTreeSet::new();
    for (points, anchor) in all
        .iter()
        .flat_map(|points| board.points().iter().map(move |anchor| (points, anchor)))
    {
        let moved = |point: &[i32; 3]| {
            [0, 1, 2].map(|axis| (point[axis] - points[0][axis] + anchor[axis] as i32) as usize)
        };
        places.insert(Vec::from_iter(BTreeSet::from_iter(
            points.iter().map(moved),
        )));
    }
    places
}

/// The tilings of the free cells: the first is covered in every way, or left if it may be.
fn by_hand(
    free: &[Point],
    places: &[(usize, Vec<Point>)],
    used: &mut [u32],
    pieces: &[Piece],
    gaps: bool,
) -> u64 {
    let Some((first, rest)) = free.split_first() else {
        return pieces
            .iter()
            .zip(used)
            .all(|(piece, used)| piece.copies().contains(used))
            .into();
    };
    let mut count = if gaps {
        by_hand(rest, places, used, pieces, gaps)
    } else {
        0
    };
    for (piece, points) in places
        .iter()
        .filter(|it| it.1[0] == *first && it.1.iter().all(|point| free.contains(point)))
    {
        used[*piece] += 1;
        if used[*piece] <= *pieces[*piece].copies().end() {
            let left = Vec::from_iter(free.iter().copied().filter(|point| !points.contains(point)));
            count += by_hand(&left, places, used, pieces, gaps);
        }
        used[*piece] -= 1;
    }
    count
}

#[test]
fn random_puzzles_agree_with_a_count_by_hand_and_with_listing() {
    let shapes = [
        "#",
        "##",
        "#\n#",
        "##\n#.",
        "###",
        "###\n#..",
        "###\n..#",
        "##\n#.\n=\n.#",
        "##\n#.\n=\n..\n#.",
    ];
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut solvable = 0;
    let mut symmetric = 0;
    for _ in 0..400 {
        let &(rows, columns, layers) = [
            (3, 3, 1),
            (2, 4, 1),
            (3, 4, 1),
            (2, 2, 2),
            (2, 3, 2),
            (1, 3, 3),
        ]
        .choose(&mut random)
        .unwrap();
        let board = Shape::cuboid(rows, columns, layers).unwrap();
        let kinds = (0..random.random_range(1..4)).map(|at| {
            let copies = ["1", "1", "2", "0-2", "1-3", "any"]
                .choose(&mut random)
                .unwrap();
            format!(
                "p{at} {copies}\n{}\n\n",
                shapes.choose(&mut random).unwrap()
            )
        });
        let pieces = pieces(&String::from_iter(kinds));
        let turning = *[
            Turning::Freely,
            Turning::Freely,
            Turning::WithoutFlips,
            Turning::Never,
        ]
        .choose(&mut random)
        .unwrap();
        let places = pieces.iter().enumerate().flat_map(|(at, piece)| {
            places(piece.shape(), &board, turning)
                .into_iter()
                .map(move |it| (at, it))
        });
        let places = Vec::from_iter(
            places.filter(|it| it.1.iter().all(|point| board.points().contains(point))),
        );
        let mut free = board.points().to_vec();
        let mut used = vec![0; pieces.len()];
        let gaps = random.random_ratio(1, 3);
        let mut puzzle = Puzzle::new(board, pieces.clone()).with_turning(turning);
        if let Some((piece, points)) = places
            .choose(&mut random)
            .filter(|_| random.random_ratio(1, 4))
        {
            puzzle = puzzle.with_laid(*piece, points.clone()).unwrap();
            free.retain(|point| !points.contains(point));
            used[*piece] += 1;
        }
        if random.random_ratio(1, 4) {
            puzzle = puzzle
                .leaving(free.remove(random.random_range(0..free.len())))
                .unwrap();
        }
        let puzzle = if gaps { puzzle.with_gaps() } else { puzzle };
        let all = count(&puzzle, By::Tilings);
        let distinct = count(&puzzle, By::Symmetry);
        if all < 3000 {
            assert_eq!(
                all,
                by_hand(&free, &places, &mut used, &pieces, gaps),
                "{puzzle:?}"
            );
            assert_eq!(
                [By::Tilings, By::Symmetry].map(|by| list(&puzzle, by).len() as u64),
                [all, distinct],
                "{puzzle:?}"
            );
            if all > 0 {
                solvable += 1;
            }
            if distinct < all {
                symmetric += 1;
            }
        }
    }
    assert!(
        solvable > 100 && symmetric > 60,
        "only {solvable} puzzles have tilings, and {symmetric} a symmetry"
    );
}

#[test]
fn distinct_keeps_laid_pieces_and_allowed_orientations() {
    let counts = |board: &str, text: &str, turning| {
        let puzzle = parse_puzzle(board.as_bytes(), pieces(text), turning).unwrap();
        [By::Tilings, By::Symmetry].map(|by| count(&puzzle, by))
    };
    assert_eq!(counts("DD###\n#####", "D any\n##", Turning::Freely), [3, 3]);
    assert_eq!(
        counts("###D###\n###D###", "D any\n##", Turning::Freely),
        [9, 6]
    );
    // Only the mirror along the diagonal keeps this corner as it is drawn.
    assert_eq!(
        counts("###\n###\n###", "V\n##\n#.\n\nd any\n#", Turning::Never),
        [4, 3]
    );
}

#[test]
fn layers_are_read_as_they_are_drawn() {
    let puzzle = Puzzle::new(
        parse_board("##\n#.\n\n==\n\n#.\n..\n".as_bytes()).unwrap(),
        pieces("P\n#\n=\n\n#\n"),
    );
    assert_eq!(puzzle.board(), Piece::soma()[6].shape());
    let puzzle = puzzle.with_gaps().with_turning(Turning::Never);
    let tiling = &list(&puzzle, By::Tilings)[0];
    assert_eq!(tiling.text(&puzzle, false), "P_\n_.\n==\nP.\n..\n");
    assert_eq!(tiling.svg(&puzzle).matches("<text").count(), 2);
    assert!(
        matches!(parse_pieces("A\n#\n\n=\n#".as_bytes()), Err(ReadError::Fault(span, Fault::Layer)) if span.line == 4)
    );
}

#[test]
fn a_wrongly_laid_piece_is_named_by_its_place() {
    let read = |board: &str, turning| {
        parse_puzzle(board.as_bytes(), pieces("L 2\n###\n#..\n\nX\n#.#"), turning)
    };
    for (board, turning, place, fault) in [
        (
            "####\n#LL#\n#LL#",
            Turning::Freely,
            (2, 2),
            Fault::LaidShape('L', 4),
        ),
        (
            "#LLL\n###L",
            Turning::WithoutFlips,
            (1, 2),
            Fault::LaidShape('L', 4),
        ),
        (
            "LLLL#\nLLLL#",
            Turning::Freely,
            (1, 1),
            Fault::LaidShape('L', 8),
        ),
        (
            "####\n##Q#",
            Turning::Freely,
            (2, 3),
            Fault::UnknownPiece('Q'),
        ),
        (
            "X#X\n###\nx#x",
            Turning::Freely,
            (3, 1),
            Fault::LaidCopies('x'),
        ),
    ] {
        let Err(ReadError::Fault(span, found)) = read(board, turning) else {
            panic!("{board} was read")
        };
        assert_eq!(((span.line, span.column), found), (place, fault));
    }
    assert_eq!(
        count(
            &read("L L L l X # X\nL l l l . . .", Turning::Freely)
                .unwrap()
                .with_gaps(),
            By::Tilings
        ),
        1
    );
}
