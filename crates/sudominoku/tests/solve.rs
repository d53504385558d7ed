//! Solving, counting, checking, hints and generation, against the textbook solver and the rules.

use std::collections::HashSet;
use std::ops::ControlFlow;

use dlx_puzzles::Family;
use dlx_solver::{Engine, Limits, Solver, Watch};
use sudominoku::family::Sudominoku;
use sudominoku::{
    Board, By, Cell, Conclusion, Digit, Domino, Encoding, GenerateError, Grade, Hints, Puzzle,
    Request, Rule, Verdict, Violation, backtrack, generate, parse,
};

const GRADES: [Grade; 4] = [Grade::Easy, Grade::Medium, Grade::Hard, Grade::Expert];

fn made(request: Request, index: u64) -> Puzzle {
    generate(&request, 1, index, &mut Solver::new()).unwrap()
}

fn with_dominoes(puzzle: &Puzzle, dominoes: &[Domino]) -> Puzzle {
    Puzzle::new(puzzle.singles(), dominoes.iter().copied()).unwrap()
}

fn textbook(puzzle: &Puzzle) -> Vec<Board> {
    let mut boards = Vec::new();
    let keep = |board: &Board| {
        boards.push(board.clone());
        ControlFlow::Continue(())
    };
    backtrack::for_each(puzzle, By::Tilings, &mut Watch::default(), keep).unwrap();
    boards
}

/// Puzzles with no, one and several grids: some dominoes of a board, one of them perhaps turned round.
fn assorted() -> impl Iterator<Item = Puzzle> {
    (0..60).map(|index| {
        let full = made(Request::new().dominoes(36), index);
        let mut kept: Vec<Domino> = full.dominoes()[..13 + index as usize % 9].to_vec();
        let [(a, x), (b, y)] = full.dominoes()[30].halves();
        if index % 3 == 0 {
            kept.push(Domino::new((a, y), (b, x)).unwrap());
        }
        Puzzle::new(full.singles(), kept.clone())
            .unwrap_or_else(|_| with_dominoes(&full, &kept[..kept.len() - 1]))
    })
}

#[test]
fn every_query_agrees_with_the_textbook() {
    let mut kinds = [0; 3];
    let mut retiled = 0;
    for puzzle in assorted() {
        let boards = textbook(&puzzle);
        let grids: HashSet<_> = boards.iter().map(Board::grid).collect();
        assert!(boards.iter().all(|board| puzzle.verify(board).is_ok()));
        assert_eq!(
            grids
                .iter()
                .map(|grid| puzzle.tilings_of(grid))
                .sum::<u64>(),
            boards.len() as u64
        );
        kinds[grids.len().min(2)] += 1;
        retiled += usize::from(boards.len() > grids.len());
        let new = Encoding::new(&puzzle);
        let plain = Encoding::plain(&puzzle);
        for (encoding, engine) in [
            (&new, Engine::Auto),
            (&new, Engine::Bits),
            (&plain, Engine::Links),
        ] {
            let mut solver = Solver::new();
            assert_eq!(
                encoding
                    .count(solver.set_engine(engine), By::Tilings)
                    .unwrap(),
                boards.len() as u64
            );
            assert_eq!(
                encoding.count(&mut solver, By::Grids).unwrap(),
                grids.len() as u64
            );
            match encoding.check(&mut solver, By::Grids).unwrap() {
                Verdict::NoSolution => assert_eq!(grids.len(), 0),
                Verdict::Unique(board) => assert!(grids.len() == 1 && boards.contains(&board)),
                Verdict::Multiple(a, b) => {
                    assert!(a.grid() != b.grid() && boards.contains(&a) && boards.contains(&b))
                }
            }
        }
    }
    assert!(
        kinds.iter().all(|&seen| seen > 0) && retiled > 0,
        "{kinds:?}, {retiled}"
    );
}

/// Lanes and the matchings against the plain encoding, where the textbook solver is too slow, and with mistakes that only a search shows.
#[test]
fn lanes_and_matchings_keep_every_tiling() {
    let mut puzzles = Vec::new();
    for index in 0..600 {
        let full = made(Request::new().dominoes(36), index / 4);
        let mut kept = Vec::from_iter(
            (0..8 + index as usize % 11).map(|at| full.dominoes()[(5 * at + index as usize) % 36]),
        );
        let [(a, x), (b, y)] = kept[0].halves();
        kept[0] = match index % 4 {
            0 => Domino::new((a, y), (b, x)).unwrap(),
            1 => Domino::new((a, x), (b, Digit::new(1 + index as usize % 9).unwrap()))
                .unwrap_or(kept[0]),
            _ => kept[0],
        };
        puzzles.extend(Puzzle::new(full.singles(), kept));
    }
    let mut family = Sudominoku::default();
    family.by = By::Tilings;
    let batch = Vec::from_iter(&puzzles);
    let [firsts, counts] = [1, u64::MAX].map(|limit| {
        family
            .search_lanes(&batch, limit, &mut Watch::default())
            .unwrap()
    });

    let grids = Sudominoku::default()
        .search_lanes(&batch, u64::MAX, &mut Watch::default())
        .unwrap();
    assert!(counts.iter().flatten().count() > puzzles.len() * 9 / 10);

    let mut reused = Encoding::new(&puzzles[0]);
    let mut kinds = [0; 3];
    let mut retiled = 0;
    for (((puzzle, first), counted), grids) in puzzles.iter().zip(firsts).zip(counts).zip(grids) {
        let boards = |encoding: &Encoding| {
            let mut boards = HashSet::new();
            let keep = |board: &Board| {
                assert!(
                    boards.insert(board.clone()) && puzzle.verify(board).is_ok(),
                    "{puzzle}"
                );
                ControlFlow::Continue(())
            };
            encoding
                .for_each(&mut Solver::new(), By::Tilings, keep)
                .unwrap();
            boards
        };
        let expected = boards(&Encoding::plain(puzzle));
        reused.load(puzzle);
        assert_eq!(boards(&reused), expected, "{puzzle}");
        assert_eq!(reused.problem(), Encoding::new(puzzle).problem());
        assert!(
            counted.is_none_or(|found| found.count == expected.len() as u64),
            "{puzzle}"
        );
        if let Some(found) = grids {
            let distinct: HashSet<_> = expected.iter().map(Board::grid).collect();
            assert_eq!(found.count, distinct.len() as u64, "{puzzle}");
            assert_eq!(
                found.solution,
                distinct
                    .iter()
                    .next()
                    .map(|grid| puzzle.verify_grid(grid).unwrap())
            );
            retiled += usize::from(expected.len() > 1);
        }
        match first.unwrap().solution {
            // It comes with the first tiling of its grid.
            Some(board) => {
                assert!(expected.contains(&board) && puzzle.verify_grid(board.grid()) == Ok(board))
            }
            None => assert!(expected.is_empty()),
        }
        kinds[expected.len().min(2)] += 1;
    }
    assert!(retiled > 0);
    assert!(kinds.iter().all(|&seen| seen > 20), "{kinds:?}");
}

#[test]
fn blame_names_a_set_with_nothing_to_spare() {
    let puzzle = assorted().find(|puzzle| puzzle.solve().is_none()).unwrap();
    let blamed = puzzle.blame(&mut Solver::new()).unwrap().unwrap();
    assert!(!blamed.is_empty() && with_dominoes(&puzzle, &blamed).solve().is_none());
    for spared in 0..blamed.len() {
        assert!(
            with_dominoes(
                &puzzle,
                &[&blamed[..spared], &blamed[spared + 1..]].concat()
            )
            .solve()
            .is_some()
        );
    }
    assert_eq!(made(Request::new(), 0).blame(&mut Solver::new()), Ok(None));
}

#[test]
fn a_suggestion_makes_a_puzzle_unique_with_nothing_to_spare() {
    let sparse = (0..12)
        .map(|index| made(Request::new(), index))
        .map(|it| with_dominoes(&it, &it.dominoes()[..5]));
    let mut solver = Solver::new();
    let mut longest = 0;
    for puzzle in assorted().chain(sparse) {
        let Some(board) = puzzle.solve() else {
            continue;
        };
        for by in [By::Grids, By::Tilings] {
            let added = puzzle.suggestion(&board, by, &mut solver).unwrap().unwrap();
            let mut is_unique = |added: &[Domino]| {
                let more = with_dominoes(&puzzle, &[puzzle.dominoes(), added].concat());
                assert_eq!(more.verify(&board), Ok(()));
                Encoding::new(&more).count(&mut solver, by).unwrap() == 1
            };
            assert!(is_unique(&added), "{puzzle}");
            assert!(
                (0..added.len()).all(|at| !is_unique(&[&added[..at], &added[at + 1..]].concat())),
                "{puzzle}"
            );
            longest = longest.max(added.len());
        }
    }
    assert!(longest > 2, "{longest}");
    let [puzzle, other] = [0, 1].map(|index| made(Request::new(), index));
    assert_eq!(
        puzzle.suggestion(&other.solve().unwrap(), By::Grids, &mut solver),
        Ok(None)
    );
}

#[test]
fn layouts_with_no_matching_are_settled_without_a_search() {
    let layouts = [
        "G8 F6 D8 H2 D6 F7 E8 C4 B7",
        "A7 A8 A9 C3 C6 C1 C4 I2 G1",
        "A4 B7 H4 D3 H6 B9 E9 E7 I7",
        "A4 B4 C4 D1 D2 D3 E7 G5 H8",
    ];
    for layout in layouts {
        let puzzle = parse(format!("0 {layout}").as_bytes())
            .next()
            .unwrap()
            .unwrap();
        let mut solver = Solver::new();
        assert_eq!(
            puzzle.blame(solver.set_limits(Limits::new().nodes(1))),
            Ok(Some(Vec::new())),
            "{layout}"
        );
    }
}

#[test]
fn the_rules_refuse_a_sudoku_that_cannot_be_tiled() {
    let puzzle = made(Request::new(), 0);
    let mut sudoku = dlx_sudoku::Puzzle::new(with_dominoes(&puzzle, &[]).givens().clone())
        .unwrap()
        .solve()
        .unwrap();
    assert!(matches!(
        with_dominoes(&puzzle, &[]).verify_grid(&sudoku),
        Err(Violation::NoPlace(_) | Violation::NoTiling)
    ));
    sudoku[Cell::new(0, 0)] = Digit::new(10);
    assert!(matches!(
        puzzle.verify_grid(&sudoku),
        Err(Violation::Sudoku(_))
    ));
    let board = puzzle.solve().unwrap();
    assert_eq!(
        puzzle
            .verify_grid(board.grid())
            .map(|tiled| puzzle.verify(&tiled)),
        Ok(Ok(()))
    );
    assert!(made(Request::new(), 1).verify(&board).is_err());
}

#[test]
fn no_hint_disagrees_with_a_solution_and_the_hardest_gives_the_grade() {
    let mut rules = HashSet::new();
    for (grade, index) in GRADES
        .into_iter()
        .flat_map(|grade| (0..4).map(move |index| (grade, index)))
    {
        let puzzle = made(Request::new().grade(grade), index);
        let mut boards = Vec::new();
        let mut solver = Solver::new();
        let keep = |board: &Board| {
            boards.push(board.clone());
            ControlFlow::Continue(())
        };
        Encoding::plain(&puzzle)
            .for_each(&mut solver, By::Tilings, keep)
            .unwrap();
        let mut hints = Hints::new(&puzzle);
        let mut hardest = Grade::Easy;
        while let Some(hint) = hints.step(&mut solver).unwrap() {
            let holds = |board: &Board| {
                let has = |test: &dyn Fn(&Domino) -> bool| board.dominoes().iter().any(test);
                match &hint.conclusion {
                    Conclusion::Digit(cell, digit) => board.grid()[*cell] == Some(*digit),
                    Conclusion::Joined(cells) => has(&|domino| domino.cells() == *cells),
                    Conclusion::Place(pair, cells) => {
                        has(&|domino| domino.cells() == *cells && domino.pair() == *pair)
                    }
                    Conclusion::Covers(pair, cell) => {
                        has(&|domino| domino.cells().contains(cell) && domino.pair() == *pair)
                    }
                    Conclusion::Laid(laid) => has(&|domino| domino == laid),
                    Conclusion::RuledOut(dominoes) => !has(&|domino| dominoes.contains(domino)),
                    other => panic!("untested: {other:?}"),
                }
            };
            assert!(boards.iter().all(holds), "{}\n{puzzle}", hint.text);
            hardest = hardest.max(hint.rule.grade());
            rules.insert(hint.rule);
        }
        assert!(
            boards.iter().all(|board| board.grid() == hints.grid()),
            "{puzzle}"
        );
        assert_eq!((hardest, puzzle.grade()), (grade, grade));
    }
    assert_eq!(
        rules.len(),
        Rule::Trial as usize + 1,
        "some rule was never used"
    );
}

#[test]
fn generated_puzzles_are_as_requested() {
    let grids = |puzzle: &Puzzle| {
        Encoding::new(puzzle)
            .check(&mut Solver::new(), By::Grids)
            .unwrap()
    };
    for dominoes in [8, 10, 35] {
        let puzzle = made(Request::new().dominoes(dominoes), 0);
        assert!(
            puzzle.dominoes().len() == dominoes && matches!(grids(&puzzle), Verdict::Unique(_))
        );
    }
    let minimal = made(Request::new().minimal(), 0);
    let all = minimal.dominoes();
    assert!(matches!(grids(&minimal), Verdict::Unique(_)));
    assert!((0..all.len()).all(|at| matches!(
        grids(&with_dominoes(
            &minimal,
            &[&all[..at], &all[at + 1..]].concat()
        )),
        Verdict::Multiple(..)
    )));
    assert_eq!(
        generate(&Request::new().dominoes(37), 1, 0, &mut Solver::new()),
        Err(GenerateError::TooManyDominoes)
    );
}

#[test]
fn a_tiling_is_unique_if_that_is_requested() {
    let tilings = |puzzle: &Puzzle| {
        Encoding::new(puzzle)
            .count(&mut Solver::new(), By::Tilings)
            .unwrap()
    };
    assert!((0..20).any(|index| tilings(&made(Request::new(), index)) != 1));
    for index in 0..20 {
        let puzzle = made(Request::new().tilings(), index);
        assert!(
            tilings(&puzzle) == 1 && puzzle.dominoes().len() == 10,
            "{puzzle}"
        );
    }
    for (grade, index) in GRADES
        .into_iter()
        .flat_map(|grade| (0..4).map(move |index| (grade, index)))
    {
        let puzzle = made(Request::new().grade(grade).tilings(), index);
        assert!(tilings(&puzzle) == 1 && puzzle.grade() == grade, "{puzzle}");
    }
    let minimal = made(Request::new().minimal().tilings(), 0);
    let all = minimal.dominoes();
    assert_eq!(tilings(&minimal), 1);
    assert!((0..all.len()).all(|at| tilings(&with_dominoes(
        &minimal,
        &[&all[..at], &all[at + 1..]].concat()
    )) != 1));
}

#[test]
fn a_seed_gives_the_same_puzzle_whatever_the_solver() {
    let mut odd = Solver::new();
    odd.set_engine(Engine::Links)
        .set_threads(3)
        .set_seed(Some(4));
    assert_eq!(
        generate(&Request::new(), 1, 5, &mut odd).unwrap(),
        made(Request::new(), 5)
    );
    assert_ne!(
        made(Request::new(), 5).singles(),
        made(Request::new(), 6).singles()
    );
}
