//! Puzzles written as grids, and boards in play.

use dlx_solver::Solver;
use dlx_solver::text::ReadError;
use sudominoku::render::Picture;
use sudominoku::{
    Cell, Conclusion, Digit, Fault, Flaw, Grid, Mistake, Progress, Puzzle, Request, generate,
    parse, parse_progress,
};

fn puzzle(index: u64) -> Puzzle {
    generate(&Request::new(), 3, index, &mut Solver::new()).unwrap()
}

fn cells() -> impl Iterator<Item = Cell> {
    (0..81).map(|at| Cell::new(at / 9, at % 9))
}

fn typed(digits: &Grid, joins: &[[Cell; 2]]) -> String {
    let mut text = String::new();
    for row in Vec::from_iter(cells()).chunks(9) {
        let joined = |cell: Cell, down, right| {
            joins.contains(&[cell, Cell::new(cell.row() + down, cell.column() + right)])
        };
        for &cell in row {
            text += &digits[cell].map_or(".".into(), |digit| digit.to_string());
            text += if joined(cell, 0, 1) { "-" } else { " " };
        }
        let bars = String::from_iter(
            row.iter()
                .map(|&cell| if joined(cell, 1, 0) { "| " } else { "  " }),
        );
        text += &format!("\n{bars}\n").replace(&format!("{}\n", " ".repeat(18)), "");
    }
    text
}

fn as_typed(puzzle: &Puzzle) -> String {
    typed(
        puzzle.givens(),
        &Vec::from_iter(puzzle.dominoes().iter().map(|domino| domino.cells())),
    )
}

fn read(text: &str) -> Vec<Result<Puzzle, (usize, usize, Fault)>> {
    let place = |error| match error {
        ReadError::Fault(span, fault) => (span.line, span.column, fault),
        other => panic!("{other}"),
    };
    parse(text.as_bytes())
        .map(|puzzle| puzzle.map_err(place))
        .collect()
}

#[test]
fn grids_read_as_the_puzzles_that_they_show() {
    let puzzles = Vec::from_iter((0..6).map(puzzle));
    let forms: [fn(&Puzzle) -> String; 6] = [
        as_typed,
        |puzzle| {
            format!(
                "Puzzle of the day\n\n{}\n",
                as_typed(puzzle).replace('.', "0").replace('\n', "\r\n   ")
            )
            .replacen("\n\n", "\n   ", 1)
        },
        |puzzle| {
            as_typed(puzzle)
                .replace(" \n", "\n")
                .replace('-', "–")
                .replace('|', "I")
        },
        |puzzle| Picture::new(puzzle).text(false),
        |puzzle| {
            format!(
                "Puzzle 1\n{}",
                Picture::new(puzzle)
                    .solved(&puzzle.solve().unwrap())
                    .text(false)
            )
        },
        |puzzle| {
            Picture::new(puzzle)
                .text(false)
                .lines()
                .map(|line| format!("{}\n", line.trim()))
                .collect()
        },
    ];
    for form in forms {
        let text = String::from_iter(puzzles.iter().map(form));
        assert_eq!(
            read(&text),
            Vec::from_iter(puzzles.iter().cloned().map(Ok)),
            "{text}"
        );
    }
}

#[test]
fn nine_singles_in_a_grid_of_blanks() {
    let singles = Puzzle::new(
        std::array::from_fn(|at| Cell::new(1 + at / 3, 3 * (at % 3))),
        [],
    )
    .unwrap();
    let spaced = as_typed(&singles).replace(" \n", "\n");
    let compact = spaced.replace(' ', "");
    for text in [
        spaced.replace('.', "0"),
        spaced.replace('.', "-"),
        spaced.replace(' ', ",").replace('.', ""),
        compact.replace('\n', ""),
        compact,
    ] {
        assert_eq!(read(&text), [Ok(singles.clone())], "{text}");
    }
    let sheet = spaced.replace(' ', ",").replace('.', "");
    assert_eq!(
        read(&sheet.replace('7', "7.0").replace(",\n", ",NaN\n")),
        [Ok(singles)]
    );
    for above in [",,,,,,,,\n", "Singles,,,,,,,,\n"] {
        assert!(
            matches!(
                read(&format!("{above}{sheet}"))[0],
                Err((_, 1, Fault::AmbiguousRow))
            ),
            "{above}"
        );
    }
}

#[test]
fn a_slip_in_a_grid_is_named_and_costs_the_next_nothing() {
    let good = "1 2 3 4 5 6 7 8 9\n4-5 6 . . . . . .\n    |\n. . 7 . . . . . .\n".to_owned()
        + &". . . . . . . . .\n".repeat(6);
    let cell = Cell::new;
    let digit = |digit| Digit::new(digit).unwrap();
    for (from, to, expected) in [
        (
            "4-5",
            "4 5",
            (2, 1, Fault::SingleTwice(digit(4), cell(0, 3), cell(1, 0))),
        ),
        (
            "4-5",
            "4-.",
            (2, 3, Fault::BlankHalf(cell(1, 0), cell(1, 1))),
        ),
        (
            "4-5 6",
            "4-5-6",
            (2, 3, Fault::Flaw(Flaw::Overlap(cell(1, 1)))),
        ),
        ("4-5", "4-4", (2, 3, Fault::Flaw(Flaw::Double(digit(4))))),
        ("4-5", "4-S", (2, 3, Fault::Cell)),
        ("    |", "   |", (3, 4, Fault::Bar)),
        ("7 . ", "7 ", (4, 1, Fault::RowLength(8))),
        ("8 9", "8 .", (1, 1, Fault::NoSingle(digit(9)))),
    ] {
        let found = read(&(good.replacen(from, to, 1) + &good));
        assert!(
            found.len() == 2 && found[0] == Err(expected) && found[1].is_ok(),
            "{to}: {found:?}"
        );
    }
    assert_eq!(
        read(&good[..good.len() - 18]),
        [Err((1, 1, Fault::RowCount(8)))]
    );
    let mixed = read(&format!("{good}{}{good}", puzzle(0)));
    assert!(
        matches!(mixed[..], [Ok(_), Err((12, 1, Fault::Mixed)), Ok(_)]),
        "{mixed:?}"
    );
}

#[test]
fn a_player_who_follows_the_hints_finishes() {
    for puzzle in (0..4).map(puzzle) {
        let solution = puzzle.solve().unwrap();
        let mut digits = puzzle.givens().clone();
        let mut joins = Vec::new();
        for _ in 0..81 + 36 {
            let progress = parse_progress(typed(&digits, &joins).as_bytes()).unwrap();
            let mut hints = puzzle.review(&progress, &solution).unwrap();
            let Some(last) = hints.steps_to_an_entry(&mut Solver::new()).unwrap().pop() else {
                break;
            };
            match last.conclusion {
                Conclusion::Joined(cells) | Conclusion::Place(_, cells) => joins.push(cells),
                Conclusion::Laid(domino) if !joins.contains(&domino.cells()) => {
                    joins.push(domino.cells())
                }
                _ => assert_ne!(&digits, hints.grid()),
            }
            digits = hints.grid().clone();
        }
        assert_eq!(&digits, solution.grid());
    }
}

#[test]
fn the_first_wrong_entry_is_named() {
    let puzzle = puzzle(0);
    let solution = puzzle.solve().unwrap();
    let free = Vec::from_iter(cells().filter(|&cell| puzzle.givens()[cell].is_none()));
    let mistake = |digits: &Grid, joins: &[[Cell; 2]]| {
        puzzle
            .review(&Progress::new(digits.clone(), joins.to_vec()), &solution)
            .err()
    };
    let mut digits = solution.grid().clone();
    assert_eq!(
        mistake(
            &digits,
            &Vec::from_iter(solution.dominoes().iter().map(|domino| domino.cells()))
        ),
        None
    );
    let single = puzzle
        .singles()
        .into_iter()
        .find(|cell| cell.column() < 8)
        .unwrap();
    let join = [single, Cell::new(single.row(), single.column() + 1)];
    assert_eq!(mistake(&digits, &[join]), Some(Mistake::Join(join)));
    for cell in [free[9], free[3]] {
        digits[cell] = Digit::new(digits[cell].unwrap().get() % 9 + 1);
        assert_eq!(mistake(&digits, &[join]), Some(Mistake::Digit(cell)));
    }
}

#[test]
fn clashes_are_what_anyone_can_see() {
    use sudominoku::{Cell, Digit, Grid, Progress};
    let clashes = |digits: &[(usize, usize, usize)], joins: &[[(usize, usize); 2]]| {
        let mut grid = Grid::new(dlx_sudoku::Shape::CLASSIC);
        for &(row, column, digit) in digits {
            grid[Cell::new(row, column)] = Digit::new(digit);
        }
        let progress = Progress::new(
            grid,
            joins
                .iter()
                .map(|join| join.map(|(row, column)| Cell::new(row, column))),
        );
        Vec::from_iter(progress.clashes().iter().map(Cell::to_string)).join(" ")
    };
    assert_eq!(
        clashes(
            &[
                (0, 0, 1),
                (0, 8, 1),
                (1, 3, 1),
                (4, 4, 2),
                (5, 5, 2),
                (8, 3, 1)
            ],
            &[]
        ),
        "A1 A9 B4 E5 F6 I4"
    );
    let twice = [(0, 0, 1), (0, 1, 2), (4, 4, 2), (5, 4, 1)];
    assert_eq!(clashes(&twice, &[[(0, 0), (0, 1)], [(8, 8), (8, 9)]]), "");
    assert_eq!(
        clashes(&twice, &[[(0, 0), (0, 1)], [(5, 4), (4, 4)]]),
        "A1 A2 E5 F5"
    );
}
