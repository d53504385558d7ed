//! The queries about puzzles. Where a search is no exact cover, or runs in lanes, its figure is its nodes or steps.

use anyhow::{Context, Result, bail};
use dlx_puzzles::{Family, Question, Runner, Worker};
use dlx_solver::{Solver, Watch};
use sudominoku::By;

pub struct Measured {
    pub answer: String,
    pub work: u64,
}

/// So many puzzles make a batch, so that it matters little how many lanes the CPU has.
const BATCH: usize = 4096;
/// So many different ones are made for it.
const DIFFERENT: u64 = 128;

/// `None` if the problem is no puzzle.
pub fn measure(query: &str, problem: &str) -> Result<Option<Measured>> {
    let Some(puzzle) = problem.strip_prefix("puzzle ") else {
        return Ok(None);
    };
    let (kind, size) = puzzle
        .split_once(' ')
        .context("a puzzle has a kind and a size")?;
    let size = size.parse()?;
    let mut solver = Solver::new();
    let answer = match kind {
        "sudominoku" => {
            let request = sudominoku::Request::new().dominoes(size);
            let make = |index| sudominoku::generate(&request, 1, index, &mut solver);
            let puzzles = (0..DIFFERENT).map(make).collect::<Result<Vec<_>, _>>()?;
            return batch(
                query,
                &sudominoku::family::Sudominoku::default(),
                &puzzles,
                &solver,
            )
            .map(Some);
        }
        "sparse-sudominoku" => sparse_tilings(size, &mut solver)?,
        "sudoku" => {
            let request = dlx_sudoku::Request::new()
                .shape(dlx_sudoku::Shape::usual(size).context("it has no boxes")?)
                .minimal();
            let mut text = String::new();
            for index in 0..DIFFERENT {
                let puzzle = dlx_sudoku::generate(&request, 1, index, &mut solver)?;
                text += &(dlx_sudoku::Layout::default().render(puzzle.givens()) + "\n");
            }
            let entries =
                dlx_sudoku::parse(text.as_bytes(), None).collect::<Result<Vec<_>, _>>()?;
            return batch(
                query,
                &dlx_sudoku::family::Sudoku::default(),
                &entries,
                &solver,
            )
            .map(Some);
        }
        "killer" => killer(&mut solver)?,
        "queens" => dlx_queens::Encoding::new(&dlx_queens::Puzzle::new(size)?)
            .count(&mut solver)?
            .to_string(),
        "pentominoes" => {
            use dlx_polyomino::{By, Encoding, Piece, Puzzle, Shape};
            let puzzle = Puzzle::new(Shape::rectangle(size, 60 / size)?, Piece::pentominoes());
            Encoding::new(&puzzle)?
                .count(&mut solver, By::Symmetry)?
                .to_string()
        }
        "letters" => return letters(size).map(Some),
        _ => bail!("`{kind}` is no puzzle"),
    };
    Ok(Some(Measured {
        answer,
        work: solver.stats().work,
    }))
}

/// `maker` is the solver that has made the puzzles.
fn batch<F: Family>(
    query: &str,
    family: &F,
    puzzles: &[F::Puzzle],
    maker: &Solver,
) -> Result<Measured> {
    let mut runner = Runner::new(family, Worker::keeping_limits(Solver::new()));
    let mut work = 0;
    match query {
        "generate" => work = maker.stats().work,
        "lanes" => {
            runner.foresee(
                &Vec::from_iter(puzzles.iter().cycle().take(BATCH)),
                Question::Solve(1),
            );
            work = runner.worker.nodes();
        }
        "count" => {
            for puzzle in puzzles {
                anyhow::ensure!(
                    runner.count(1, puzzle, Some(2))?.details.count == 1,
                    "a puzzle is not unique"
                );
                work += runner.worker.solver.take_stats().work;
            }
        }
        _ => bail!("`{query}` is no query about a batch"),
    }
    Ok(Measured {
        answer: "done".to_owned(),
        work,
    })
}

/// Finds a tiling of puzzles that have only so many of their ten dominoes.
fn sparse_tilings(dominoes: usize, solver: &mut Solver) -> Result<String> {
    for index in 0..20 {
        let whole =
            sudominoku::generate(&sudominoku::Request::new(), 1, index, &mut Solver::new())?;
        let puzzle = sudominoku::Puzzle::new(
            whole.singles(),
            whole.dominoes()[..dominoes].iter().copied(),
        )?;
        let verdict = sudominoku::Encoding::new(&puzzle).check(solver, By::Tilings)?;
        anyhow::ensure!(
            verdict != sudominoku::Verdict::NoSolution,
            "a puzzle has no solution"
        );
    }
    Ok("solved".to_owned())
}

fn killer(solver: &mut Solver) -> Result<String> {
    use dlx_sudoku::{Encoding, Grid, Puzzle, Rules, Shape};
    let cages = dlx_sudoku::parse_cages(&include_bytes!("../../examples/cages.txt")[..])?;
    let puzzle = Puzzle::with_rules(Grid::new(Shape::CLASSIC), Rules::new().with_cages(cages))?;
    Ok(Encoding::new(&puzzle).count(solver)?.to_string())
}

/// Boards whose letters are scattered by a fixed rule.
fn letters(side: usize) -> Result<Measured> {
    let mut watch = Watch::default();
    let mut cells = 0;
    for board in 1..=20 {
        let letter = |at: usize| char::from(b'A' + ((at * at * board + 7 * at) % 101 % 26) as u8);
        let rows = (0..side).map(|row| {
            (0..side)
                .map(|column| letter(side * row + column))
                .collect::<String>()
        });
        cells += dlx_alphabet::Puzzle::new(rows)?
            .solve(&mut watch)?
            .cells()
            .len();
    }
    Ok(Measured {
        answer: cells.to_string(),
        work: watch.nodes(),
    })
}
