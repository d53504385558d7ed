//! The queries about puzzles. Where a search is no exact cover, or runs in lanes, its figure is its nodes or steps.

use anyhow::{Context, Result, bail, ensure};
use dlx_puzzles::{Family, Question, Runner, Worker};
use dlx_solver::{Solver, Watch};

use crate::table::{Figure, Measured};

/// So many puzzles make a batch, so that it matters little how many lanes the CPU has.
const BATCH: usize = 4096;
/// So many different puzzles are made, and are repeated to fill a batch.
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

    let measured = match kind {
        "sudominoku" => sudominokus(query, size)?,
        "sparse-sudominoku" => sparse_tilings(size)?,
        "sudoku" => sudokus(query, size)?,
        "killer" => killer()?,
        "queens" => queens(size)?,
        "pentominoes" => pentominoes(size)?,
        "letters" => letters(size)?,
        _ => bail!("`{kind}` is no puzzle"),
    };
    Ok(Some(measured))
}

fn answered(answer: impl ToString, work: u64) -> Measured {
    Measured {
        answer: Some(answer.to_string()),
        figure: Figure::Work(work),
    }
}

fn sudominokus(query: &str, dominoes: usize) -> Result<Measured> {
    let request = sudominoku::Request::new().dominoes(dominoes);
    let mut solver = Solver::new();
    let mut puzzles = Vec::new();
    for index in 0..DIFFERENT {
        puzzles.push(sudominoku::generate(&request, 1, index, &mut solver)?);
    }

    let family = sudominoku::family::Sudominoku::default();
    batch(query, &family, &puzzles, &solver)
}

fn sudokus(query: &str, size: usize) -> Result<Measured> {
    let shape = dlx_sudoku::Shape::usual(size).context("it has no boxes")?;
    let request = dlx_sudoku::Request::new().shape(shape).minimal();
    let mut solver = Solver::new();
    let mut text = String::new();
    for index in 0..DIFFERENT {
        let puzzle = dlx_sudoku::generate(&request, 1, index, &mut solver)?;
        text += &dlx_sudoku::Layout::default().render(puzzle.givens());
        text += "\n";
    }

    let entries = dlx_sudoku::parse(text.as_bytes(), None).collect::<Result<Vec<_>, _>>()?;
    let family = dlx_sudoku::family::Sudoku::default();
    batch(query, &family, &entries, &solver)
}

/// `maker` is the solver that has made the puzzles.
fn batch<F: Family>(
    query: &str,
    family: &F,
    puzzles: &[F::Puzzle],
    maker: &Solver,
) -> Result<Measured> {
    let mut runner = Runner::new(family, Worker::keeping_limits(Solver::new()));
    let work = match query {
        "generate" => maker.stats().work,
        "lanes" => {
            let batch = Vec::from_iter(puzzles.iter().cycle().take(BATCH));
            runner.foresee(&batch, Question::Solve(1));
            runner.worker.nodes()
        }
        "count" => {
            let mut work = 0;
            for puzzle in puzzles {
                let counted = runner.count(1, puzzle, Some(2))?;
                ensure!(counted.details.count == 1, "a puzzle is not unique");
                work += runner.worker.solver.take_stats().work;
            }
            work
        }
        _ => bail!("`{query}` is no query about a batch"),
    };
    Ok(answered("done", work))
}

/// Finds a tiling of puzzles that have only so many of their ten dominoes.
fn sparse_tilings(dominoes: usize) -> Result<Measured> {
    use sudominoku::{By, Encoding, Puzzle, Request, Verdict};
    let mut solver = Solver::new();
    for index in 0..20 {
        // Another solver makes the puzzle, so that the work of that is not counted.
        let whole = sudominoku::generate(&Request::new(), 1, index, &mut Solver::new())?;
        let kept = &whole.dominoes()[..dominoes];
        let puzzle = Puzzle::new(whole.singles(), kept.iter().copied())?;
        let verdict = Encoding::new(&puzzle).check(&mut solver, By::Tilings)?;
        ensure!(verdict != Verdict::NoSolution, "a puzzle has no solution");
    }
    Ok(answered("solved", solver.stats().work))
}

fn killer() -> Result<Measured> {
    use dlx_sudoku::{Encoding, Grid, Puzzle, Rules, Shape};
    let cages = dlx_sudoku::parse_cages(&include_bytes!("../../examples/cages.txt")[..])?;
    let puzzle = Puzzle::with_rules(Grid::new(Shape::CLASSIC), Rules::new().with_cages(cages))?;
    let mut solver = Solver::new();
    let count = Encoding::new(&puzzle).count(&mut solver)?;
    Ok(answered(count, solver.stats().work))
}

fn queens(n: usize) -> Result<Measured> {
    use dlx_queens::{Encoding, Puzzle};
    let mut solver = Solver::new();
    let count = Encoding::new(&Puzzle::new(n)?).count(&mut solver)?;
    Ok(answered(count, solver.stats().work))
}

fn pentominoes(rows: usize) -> Result<Measured> {
    use dlx_polyomino::{By, Encoding, Piece, Puzzle, Shape};
    const CELLS: usize = 60;
    let puzzle = Puzzle::new(Shape::rectangle(rows, CELLS / rows)?, Piece::pentominoes());
    let mut solver = Solver::new();
    let count = Encoding::new(&puzzle)?.count(&mut solver, By::Symmetry)?;
    Ok(answered(count, solver.stats().work))
}

/// Boards whose letters are scattered by a fixed rule.
fn letters(side: usize) -> Result<Measured> {
    let mut watch = Watch::default();
    let mut cells = 0;
    for board in 1..=20 {
        let letter = |at: usize| char::from(b'A' + ((at * at * board + 7 * at) % 101 % 26) as u8);
        let rows =
            (0..side).map(|row| String::from_iter((side * row..side * (row + 1)).map(letter)));
        let path = dlx_alphabet::Puzzle::new(rows)?.solve(&mut watch)?;
        cells += path.cells().len();
    }
    Ok(answered(cells, watch.nodes()))
}
