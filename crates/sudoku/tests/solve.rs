//! The engines against the textbook solver.

use std::ops::ControlFlow;

use dlx_solver::{Engine, Solver, Watch};
use dlx_sudoku::{Cell, Digit, Encoding, Grid, Puzzle, Shape, Verdict, Violation, backtrack};

fn empty(rows: usize, columns: usize) -> Puzzle {
    Puzzle::new(Grid::new(Shape::new(rows, columns).unwrap())).unwrap()
}

#[test]
fn the_empty_4x4_has_288_solutions() {
    assert_eq!(
        Encoding::new(&empty(2, 2))
            .count(&mut Solver::new())
            .unwrap(),
        288
    );
}

#[test]
fn every_shape_can_be_filled() {
    for (rows, columns) in [(2, 3), (3, 2), (3, 3), (3, 4), (2, 12), (4, 4), (5, 5)] {
        let puzzle = empty(rows, columns);
        assert_eq!(puzzle.verify(&puzzle.solve().unwrap()), Ok(()));
    }
}

#[test]
fn every_query_agrees_with_the_textbook() {
    let mut verdicts = [0; 3];
    let mut encoding = Encoding::new(&empty(2, 2));
    for seed in 0..90 {
        let shape = [Shape::new(2, 3).unwrap(), Shape::CLASSIC][seed % 2];
        let blank = Encoding::new(&Puzzle::new(Grid::new(shape)).unwrap());
        let mut givens = blank
            .solve(Solver::new().set_seed(Some(seed as u64)))
            .unwrap()
            .unwrap();
        for (at, cell) in shape.cells().enumerate() {
            if (at * 37 + seed) % 83 < 46 {
                givens[cell] = None;
            }
        }
        // One more given, drawn blindly, often leaves no solution.
        let mut spoilt = givens.clone();
        spoilt[Cell::new(seed % 5, seed % 3)] = Digit::new(1 + seed % 6);
        let puzzle = Puzzle::new(spoilt).or(Puzzle::new(givens)).unwrap();

        let mut all = Vec::new();
        let keep = |grid: &Grid| {
            all.push(grid.clone());
            ControlFlow::Continue(())
        };
        backtrack::for_each(&puzzle, &mut Watch::default(), keep).unwrap();
        verdicts[all.len().min(2)] += 1;
        encoding.load(&puzzle);
        for engine in [Engine::Auto, Engine::Links, Engine::Bits] {
            let mut solver = Solver::new();
            assert_eq!(
                encoding.count(solver.set_engine(engine)).unwrap(),
                all.len() as u64
            );
            assert_eq!(
                encoding.smallest(&mut solver).unwrap().as_ref(),
                all.first()
            );
            match encoding.check(&mut solver).unwrap() {
                Verdict::NoSolution => assert_eq!(all, []),
                Verdict::Unique(grid) => assert_eq!(all, [grid]),
                Verdict::Multiple(a, b) => assert!(a != b && all.contains(&a) && all.contains(&b)),
            }
        }
    }
    assert!(verdicts.iter().all(|&seen| seen > 0), "{verdicts:?}");
}

#[test]
fn the_rules_catch_each_kind_of_wrong_answer() {
    let right = empty(2, 2).solve().unwrap();
    let corner = Cell::new(0, 0);
    let with = |digit| {
        let mut grid = right.clone();
        grid[Cell::new(0, 0)] = digit;
        grid
    };
    assert_eq!(
        empty(2, 2).verify(&with(None)),
        Err(Violation::Empty(corner))
    );
    assert_eq!(
        empty(2, 2).verify(&with(Digit::new(5))),
        Err(Violation::TooLarge(corner))
    );
    assert!(matches!(
        empty(2, 2).verify(&with(right[Cell::new(0, 1)])),
        Err(Violation::Clash(_))
    ));
    assert!(matches!(
        Puzzle::new(right.clone())
            .unwrap()
            .verify(&with(right[Cell::new(0, 1)])),
        Err(Violation::Changed(..))
    ));
    assert_eq!(empty(3, 3).verify(&right), Err(Violation::Shape));
}
