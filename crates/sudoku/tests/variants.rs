//! Diagonals, regions, cages, pencil marks and symbols; and new puzzles.

use std::ops::ControlFlow;
use std::sync::Arc;

use dlx_solver::text::ReadError;
use dlx_solver::{Engine, Solve, Solver, Watch};
use dlx_sudoku::{
    Cage, Cell, Digit, Digits, Encoding, Entry, Fault, Flaw, Grid, Puzzle, Reading, Regions,
    Request, Rules, RulesFault, Shape, Verdict, backtrack, generate, parse_cages, parse_regions,
};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

fn count(puzzle: &Puzzle) -> u64 {
    Encoding::new(puzzle)
        .count(&mut Solver::new())
        .unwrap()
        .to_u64()
        .unwrap()
}

fn read(text: &str, rules: Rules, symbols: &str) -> Result<Entry, (usize, usize, Fault)> {
    let mut reading = Reading::default();
    reading.rules = Some(Arc::new(rules));
    reading.symbols = symbols.parse().ok();
    let mut entries = Vec::from_iter(reading.parse(text.as_bytes()));
    assert_eq!(entries.len(), 1, "{entries:?}");
    entries.remove(0).map_err(place)
}

fn place<F>(error: ReadError<F>) -> (usize, usize, F) {
    let ReadError::Fault(span, fault) = error else {
        panic!("it is no fault")
    };
    (span.line, span.column, fault)
}

fn cages(text: &str) -> Rules {
    Rules::new().with_cages(parse_cages(text.as_bytes()).unwrap())
}

/// Regions that are the rows make it a Latin square.
fn latin(size: usize) -> Regions {
    Regions::new(&Vec::from_iter((0..size * size).map(|at| at / size))).unwrap()
}

#[test]
fn empty_grids_have_their_published_counts() {
    let empty = |shape, rules| count(&Puzzle::with_rules(Grid::new(shape), rules).unwrap());
    let diagonal = Rules::new().with_diagonals();
    assert_eq!(empty(Shape::new(2, 2).unwrap(), diagonal.clone()), 48);
    assert_eq!(empty(Shape::new(2, 3).unwrap(), diagonal.clone()), 8640);
    assert_eq!(
        empty(latin(5).shape(), Rules::new().with_regions(latin(5))),
        161_280
    );
    assert_eq!(
        empty(latin(5).shape(), diagonal.with_regions(latin(5))),
        960
    );
}

#[test]
fn cages_that_cannot_add_up_say_where() {
    let puzzle =
        |text: &str| Puzzle::with_rules(Grid::new(Shape::new(2, 2).unwrap()), cages(text)).unwrap();
    let said = |text: &str| {
        puzzle(text)
            .imbalance()
            .map_or(String::new(), |it| it.to_string())
    };
    let whole = "aabb\naabb\nccdd\nccdd\na=10 b=10 c=10 d=10";
    assert_eq!((said(whole), count(&puzzle(whole))), (String::new(), 288));
    for (text, words) in [
        (
            "aabb\nccdd\neeff\ngghh\na=3 b=7 c=7 d=3 e=5 f=5 g=5 h=6",
            "put 41 in the grid, where the digits make 40",
        ),
        (
            "3 A1 A2\n6 A3 A4",
            "put 9 in row A, where the digits make 10",
        ),
        ("7 A1 B1\n8 C1 D1 D2", "put at least 11 in column 1"),
        ("3 A1 A2\n1 B1", "put at most 8 in box 1"),
    ] {
        assert!(said(text).contains(words), "{text}: {}", said(text));
        assert_eq!(count(&puzzle(text)), 0);
    }
}

#[test]
fn random_variants_have_just_the_grids_that_keep_the_rules() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let shape = latin(4).shape();
    let mut squares = Vec::new();
    let keep = |grid: &Grid| {
        squares.push(grid.clone());
        ControlFlow::Continue(())
    };
    backtrack::for_each(
        &Puzzle::with_rules(Grid::new(shape), Rules::new().with_regions(latin(4))).unwrap(),
        &mut Watch::default(),
        keep,
    )
    .unwrap();
    assert_eq!(squares.len(), 576);
    let mut verdicts = [0; 3];
    for _ in 0..400 {
        let model = &squares[random.random_range(0..576)];
        let mut cells = Vec::from_iter(shape.cells());
        let mut rules = if random.random_ratio(1, 8) {
            Rules::new().with_diagonals()
        } else {
            Rules::new()
        };
        cells.shuffle(&mut random);
        if random.random() {
            let rank = |cell: Cell| {
                cells
                    .iter()
                    .take_while(|&&it| it != cell)
                    .filter(|&&it| model[it] == model[cell])
                    .count()
            };
            rules =
                rules.with_regions(Regions::new(&Vec::from_iter(shape.cells().map(rank))).unwrap());
        }
        for cage in cells
            .chunks(random.random_range(1..4))
            .take(random.random_range(0..5))
        {
            let sum = cage.iter().map(|&cell| model[cell].unwrap().get()).sum();
            rules = rules.with_cages(Cage::new(sum, cage.iter().copied()));
        }
        let mut givens = Grid::new(shape);
        for cell in shape.cells() {
            if random.random_ratio(1, 10) {
                givens[cell] = model[cell];
            }
        }
        let Ok(puzzle) = Puzzle::with_rules(givens, rules) else {
            continue;
        };
        let puzzle =
            puzzle.with_marks(|_| Digits::from_bits(!(1 << random.random_range(0..60_u32).min(9))));

        let expected = Vec::from_iter(
            squares
                .iter()
                .filter(|grid| puzzle.verify(grid).is_ok())
                .cloned(),
        );
        let encoding = Encoding::new(&puzzle);
        let mut solver = Solver::new();
        for engine in [Engine::Auto, Engine::Links, Engine::Bits] {
            let mut found = Vec::new();
            let keep = |grid: &Grid| {
                found.push(grid.clone());
                ControlFlow::Continue(())
            };
            encoding.for_each(solver.set_engine(engine), keep).unwrap();
            assert!(
                found.len() == expected.len() && expected.iter().all(|grid| found.contains(grid)),
                "{puzzle:?}"
            );
            assert_eq!(
                encoding.smallest(&mut solver).unwrap().as_ref(),
                expected.first()
            );
        }
        assert_eq!(encoding.item_names().len(), encoding.problem().item_count());
        verdicts[expected.len().min(2)] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 20), "{verdicts:?}");
}

#[test]
fn the_sums_that_a_killer_implies_keep_every_solution() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut verdicts = [0; 3];
    let mut with_sums = 0;
    for round in 0..300 {
        let shape = if round % 10 == 0 {
            Shape::CLASSIC
        } else {
            Shape::new(2, 3).unwrap()
        };
        let blank = Encoding::new(&Puzzle::new(Grid::new(shape)).unwrap());
        let model = blank
            .solve(Solver::new().set_seed(Some(round)))
            .unwrap()
            .unwrap();
        // Each cell joins the cage of a neighbour before it, if it can.
        let mut cages: Vec<Vec<Cell>> = Vec::new();
        for cell in shape.cells() {
            let touches = |it: &Cell| {
                it.row().abs_diff(cell.row()) + it.column().abs_diff(cell.column()) == 1
            };
            let fits = |cage: &[Cell]| {
                cage.iter().any(touches) && cage.iter().all(|&it| model[it] != model[cell])
            };
            match cages
                .iter_mut()
                .find(|cage| fits(cage) && random.random_ratio(2, 3))
            {
                Some(cage) => cage.push(cell),
                None => cages.push(vec![cell]),
            }
        }
        cages.shuffle(&mut random);
        let sum = |at: usize| {
            let digits = cages[at].iter().map(|&cell| model[cell].unwrap().get());
            let sum: usize = digits.sum();
            let has_slip = at == 0 && round % 5 == 1;
            if has_slip { sum + 1 } else { sum }
        };
        let kept = (0..cages.len() - round as usize % 3)
            .map(|at| Cage::new(sum(at), cages[at].clone()).unwrap());
        let mut givens = Grid::new(shape);
        for cell in shape.cells() {
            if random.random_ratio(1, 14) {
                givens[cell] = model[cell];
            }
        }
        let Ok(puzzle) = Puzzle::with_rules(givens, Rules::new().with_cages(kept)) else {
            continue;
        };
        let encoding = Encoding::new(&puzzle);
        let mut solver = Solver::new();
        let expected = encoding.problem().count().to_u64().unwrap();
        assert_eq!(encoding.count(&mut solver).unwrap(), expected, "{puzzle:?}");
        with_sums += usize::from(solver.stats().items > encoding.problem().item_count());
        verdicts[expected.min(2) as usize] += 1;
    }
    assert!(
        with_sums > 200 && verdicts.iter().all(|&count| count > 20),
        "{with_sums}, {verdicts:?}"
    );
}

#[test]
fn a_plain_9x9_has_a_problem_of_its_own_too() {
    let puzzle = generate(&Request::new(), 1, 0, &mut Solver::new()).unwrap();
    let encoding = Encoding::new(&puzzle);
    assert_eq!(encoding.problem().item_count(), 4 * (81 - 32));
    assert_eq!(
        encoding
            .problem()
            .first()
            .map(|options| encoding.decode(&options)),
        puzzle.solve()
    );
}

#[test]
fn regions_and_cages_as_people_type_them() {
    let regions = parse_regions("AAAB\nACBB\nCCDB\nCDDD\n".as_bytes()).unwrap();
    for text in [
        "1112132233423444",
        "# jigsaw\n1 1 1 2\n1 3 2 2\n\n3 3 4 2\n3 4 4 4",
        "10,10,10,2\n10,3,2,2\n3,3,4,2\n3,4,4,4\n",
    ] {
        assert_eq!(parse_regions(text.as_bytes()).unwrap(), regions, "{text}");
    }
    let expected = cages("3 A1 A2\n9 B1 B2 C1");
    for text in [
        "3: a1, a2\n9: b1, b2, c1",
        "r1c1+r1c2=3\nR2C1 + R2C2 + R3C1 = 9",
        "3,A1,A2,\n9,B1,B2,C1",
        "A1A2 3\nB1B2C1 9",
        "aa..\nbb..\nb...\n....\na=3 b=9",
        "1 1 . .\n12 12 . .\n12 . . .\n. . . .\n\n1: 3\n12: 9",
    ] {
        assert_eq!(cages(text), expected, "{text}");
    }
}

#[test]
fn faults_of_the_rules_name_their_places() {
    let cell = Cell::new;
    let regions = |text: &str| place(parse_regions(text.as_bytes()).unwrap_err());
    assert_eq!(
        regions("AAAB\nACBB\nCCCB\nCDDD"),
        (2, 2, RulesFault::Flaw(Flaw::RegionSize(cell(1, 1), 5, 4)))
    );
    assert_eq!(
        regions("AAAB\nACB\nCCDB\nCDDD"),
        (2, 1, RulesFault::RowLength(3, 4))
    );
    let listed = |text: &str| place(parse_cages(text.as_bytes()).unwrap_err());
    assert_eq!(
        listed("3 A1 A2\n7 B1 A2"),
        (2, 6, RulesFault::Flaw(Flaw::Overlap(cell(0, 1))))
    );
    assert_eq!(listed("3 A1 12"), (1, 6, RulesFault::Cell));
    assert_eq!(
        listed("aa..\nbb..\nb...\n....\na=3"),
        (2, 1, RulesFault::NoSum("b".into()))
    );
    assert_eq!(
        listed("aa..\n....\n....\n....\na=3 a=4"),
        (5, 5, RulesFault::StraySum("a".into()))
    );

    let said = |text, rules| {
        read(text, rules, "")
            .map(|_| ())
            .map_err(|(line, column, fault)| format!("{line}:{column}: {fault}"))
    };
    for (text, rules, message) in [
        (
            "....\n.4..\n....\n....",
            cages("4 B2 B3"),
            "2:2: the cage at B2 cannot reach its sum of 4: its cells make from 5 to 7",
        ),
        (
            "....\n....\n....\n....",
            cages("3 D4 D5"),
            "1:1: D5 is in a cage, but outside the 4x4 grid",
        ),
        (
            ".1..\n..1.\n....\n....",
            cages("4 A2 B2 B3"),
            "2:3: the givens clash: 1 is at both A2 and B3, in one cage",
        ),
        (
            "1...\n....\n....\n...1",
            Rules::new().with_diagonals(),
            "4:4: the givens clash: 1 is at both A1 and D4, in the falling diagonal",
        ),
        (
            "1...\n....\n....\n...1",
            Rules::new().with_regions(latin(5)),
            "1:1: the regions are for a 5x5 grid, but this one is 4x4",
        ),
    ] {
        assert_eq!(said(text, rules), Err(message.to_owned()));
    }
}

#[test]
fn no_input_is_the_empty_grid_only_under_cages_that_cover_it() {
    let whole = || cages("aaaa\nbbbb\ncccc\ndddd\na=10 b=10 c=10 d=10");
    assert_eq!(count(&read("\n\n", whole(), "").unwrap().puzzle), 288);
    assert_eq!(read("123", whole(), ""), Err((1, 1, Fault::Empty)));
    assert_eq!(read("", cages("3 D3 D4"), ""), Err((1, 1, Fault::Empty)));
}

#[test]
fn a_jigsaw_of_prime_size_is_read_in_every_form() {
    let rules = || Rules::new().with_regions(latin(5));
    let expected = read("1....\n.2...\n.....\n.....\n....5", rules(), "")
        .unwrap()
        .puzzle;
    for text in [
        "1.....2.................5",
        "1,,,,\n,2,,,\n,,,,\n,,,,\n,,,,5",
    ] {
        assert_eq!(read(text, rules(), "").unwrap().puzzle, expected);
    }
}

#[test]
fn pencil_marks_rule_digits_out() {
    let solution = generate(&Request::new(), 2, 0, &mut Solver::new())
        .unwrap()
        .solve()
        .unwrap();
    let marks = |cell: Cell| [solution[cell].unwrap().get(), 1 + cell.column()];
    let mark = |cell, digit: usize| {
        if marks(cell).contains(&digit) {
            digit.to_string()
        } else {
            ".".into()
        }
    };
    let cells = Vec::from_iter(
        Shape::CLASSIC
            .cells()
            .map(|cell| String::from_iter((1..=9).map(|digit| mark(cell, digit)))),
    );
    let line = cells.concat();
    let rows = String::from_iter(
        cells
            .chunks(9)
            .map(|row| format!("| {} |\n", row.join("  ").replace('.', ""))),
    );
    for text in [&line, &rows] {
        let puzzle = read(text, Rules::new(), "").unwrap().puzzle;
        assert!(
            Shape::CLASSIC
                .cells()
                .all(|cell| puzzle.givens()[cell].is_some() || puzzle.marks(cell).count() == 2)
        );
        assert_eq!(puzzle.solve().as_ref(), Some(&solution));
    }
    assert_eq!(
        read(&format!("..9{}", &line[3..]), Rules::new(), ""),
        Err((1, 3, Fault::Mark(3)))
    );
    let slip = format!("1 2 34 5 6 7 8 9 4\n{}", ". . . . . . . . .\n".repeat(8));
    assert_eq!(read(&slip, Rules::new(), ""), Err((1, 5, Fault::Symbol(9))));
}

#[test]
fn any_symbols_stand_for_the_digits() {
    let plain = read("...3..4114..3...", Rules::new(), "").unwrap().puzzle;
    for (symbols, text, solved) in [
        (
            "WORD",
            "Daily word puzzle\n...r\n..DW\nWD..\nR...",
            "DWOR\nORDW\nWDRO\nROWD\n",
        ),
        ("0 1 2 3", "...2..3003..2...", "3012123003212103\n"),
        (
            "♠️♥️♦️♣️",
            ". . . ♦\n. . ♣️ ♠\n♠ ♣ . .\n♦ . . .",
            "♣ ♠ ♥ ♦\n♥ ♦ ♣ ♠\n♠ ♣ ♦ ♥\n♦ ♥ ♠ ♣\n",
        ),
        ("#X*+", "...*\n..+#\n#+..\n*...", "+#X*\nX*+#\n#+*X\n*X#+\n"),
    ] {
        let entry = read(text, Rules::new(), symbols).unwrap();
        assert_eq!(
            (
                &entry.puzzle,
                &*entry.layout.render(&plain.solve().unwrap())
            ),
            (&plain, solved)
        );
    }
    assert_eq!(
        read("...♦\n..♣Z\n....\n....", Rules::new(), "♠♥♦♣"),
        Err((2, 4, Fault::OwnSymbol))
    );
    assert_eq!(
        "WORDO"
            .parse::<dlx_sudoku::Symbols>()
            .unwrap_err()
            .to_string(),
        "`O` is there twice: expected a different character for each digit"
    );
}

#[test]
fn new_puzzles_are_unique_and_minimal_ones_need_every_given() {
    let mut solver = Solver::new();
    for (rows, columns) in [(2, 2), (2, 3), (3, 3), (3, 4)] {
        for request in [Request::new(), Request::new().diagonal()]
            .map(|it| it.shape(Shape::new(rows, columns).unwrap()))
        {
            let puzzle = generate(&request, 5, 1, &mut solver).unwrap();
            assert!(
                matches!(Encoding::new(&puzzle).check(&mut solver), Ok(Verdict::Unique(grid)) if puzzle.verify(&grid).is_ok())
            );
            assert_eq!(
                generate(
                    &request,
                    5,
                    1,
                    Solver::new().set_engine(Engine::Links).set_threads(2)
                )
                .as_ref(),
                Ok(&puzzle)
            );
            assert_ne!(generate(&request, 5, 2, &mut solver).as_ref(), Ok(&puzzle));
        }
    }
    for request in [
        Request::new().minimal(),
        Request::new().minimal().diagonal(),
    ] {
        let puzzle = generate(&request, 5, 1, &mut solver).unwrap();
        assert_eq!(count(&puzzle), 1);
        for (cell, _) in puzzle.givens().filled() {
            let mut fewer = puzzle.givens().clone();
            fewer[cell] = None::<Digit>;
            let fewer = Puzzle::with_rules(fewer, puzzle.rules().clone()).unwrap();
            assert!(matches!(
                Encoding::new(&fewer).check(&mut solver),
                Ok(Verdict::Multiple(..))
            ));
        }
    }
}

#[test]
fn a_code_gives_the_same_cages_as_a_list() {
    let code = format!(
        "2x2::k:768:768:0:1027:\n{}1027:{}",
        "0:".repeat(3),
        "0:".repeat(8)
    );
    let read =
        |text: &str| dlx_sudoku::parse_cages(text.as_bytes()).map_err(|error| error.to_string());
    assert_eq!(read(&code), Ok(read("3 A1 A2\n4 A4 B4").unwrap()));
    assert!(
        read(&code.replace("::", ":d:"))
            .unwrap_err()
            .contains("more rules")
    );
    assert!(
        read(&code.replace("768:768", "768"))
            .unwrap_err()
            .contains("for each cell")
    );
}
