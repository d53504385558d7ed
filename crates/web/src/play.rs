//! A game of Su-domino-ku. Cells are numbered from 0 in reading order.

use std::time::Duration;

use dlx_puzzles::Checkable;
use dlx_solver::text::ReadError;
use dlx_solver::{Limits, Solver};
use serde::{Deserialize, Serialize};
use sudominoku::family::Sudominoku;
use sudominoku::{
    Board, By, Cell, Conclusion, Digit, Domino, Encoding, Grid, Hint, Mistake, Pair, Progress,
    Puzzle, Request, Verdict,
};

use crate::fault::Fault;

/// The most time to spend on finding the givens at fault.
const BLAME: Duration = Duration::from_secs(10);

/// What stands on a board, the givens included. A blank is 0.
#[derive(Default, Serialize, Deserialize)]
pub struct Entries {
    digits: Vec<usize>,
    joins: Vec<[usize; 2]>,
}

impl Entries {
    fn new(grid: &Grid, dominoes: &[Domino]) -> Self {
        Self {
            digits: grid
                .rows()
                .flatten()
                .map(|digit| digit.map_or(0, Digit::get))
                .collect(),
            joins: dominoes
                .iter()
                .map(|domino| domino.cells().map(|cell| grid.shape().position(cell)))
                .collect(),
        }
    }

    fn progress(&self, puzzle: &Puzzle) -> Result<Progress, Fault> {
        let mut grid = puzzle.givens().clone();
        let cells = Vec::from_iter(grid.shape().cells());
        if self.digits.len() != cells.len()
            || self.digits.iter().any(|&digit| digit > grid.shape().size())
            || self.joins.iter().flatten().any(|&cell| cell >= cells.len())
        {
            return Err(Fault::new("these entries are not of this board"));
        }
        cells
            .iter()
            .zip(&self.digits)
            .for_each(|(&cell, &digit)| grid[cell] = Digit::new(digit));
        Ok(Progress::new(
            grid,
            self.joins.iter().map(|join| join.map(|at| cells[at])),
        ))
    }
}

#[derive(Serialize)]
pub struct Game {
    /// The contest's tokens with commas between them, which fit in a link.
    puzzle: String,
    /// How many puzzles its file holds.
    among: usize,
    /// `None` if it has several solutions.
    grade: Option<String>,
    size: usize,
    r#box: usize,
    names: Vec<String>,
    pairs: Vec<[usize; 2]>,
    givens: Entries,
    solution: Entries,
}

pub fn generate(grade: &str, seed: u64) -> Result<Game, Fault> {
    game(
        &sudominoku::generate(
            &Request::new().grade(grade.parse()?),
            seed,
            0,
            &mut Solver::new(),
        )?,
        1,
    )
}

pub fn open(text: &str, number: usize, is_link: bool) -> Result<Game, Fault> {
    if is_link
        && sudominoku::parse(text.as_bytes())
            .next()
            .is_some_and(|first| first.is_err_and(is_cut_off))
    {
        return Err(Fault::new(
            "this link is cut off: it ends inside its puzzle, so copy or ask for the whole of it",
        ));
    }
    game(
        &read(text, number)?,
        sudominoku::parse(text.as_bytes()).count(),
    )
}

/// Whether the text ends between two tokens of a puzzle, or inside one.
fn is_cut_off(error: ReadError<sudominoku::Fault>) -> bool {
    use sudominoku::Fault::{CutOff, Digit, Place};
    let ReadError::Fault(span, fault) = error else {
        return false;
    };
    fault == CutOff || matches!(fault, Digit | Place) && span.highlight.end == span.excerpt.len()
}

/// The puzzle with this number, from 1.
pub fn read(text: &str, number: usize) -> Result<Puzzle, Fault> {
    let puzzles = || sudominoku::parse(text.as_bytes());
    match number
        .checked_sub(1)
        .and_then(|before| puzzles().nth(before))
    {
        Some(puzzle) => puzzle.map_err(Fault::located),
        None => Err(Fault::new(match puzzles().count() {
            0 => "there is no puzzle here".to_owned(),
            count => format!("there is no puzzle {number}: the last is number {count}"),
        })),
    }
}

fn game(puzzle: &Puzzle, among: usize) -> Result<Game, Fault> {
    let (board, grade) = match Encoding::new(puzzle).check(&mut Solver::new(), By::Grids)? {
        Verdict::NoSolution => {
            let mut solver = Solver::new();
            solver.set_limits(Limits::new().deadline_in(BLAME));
            let evidence =
                Sudominoku::default().evidence(puzzle, &Verdict::NoSolution, &mut solver)?;
            return Err(Fault::new(format!(
                "this puzzle has no solution: {evidence}"
            )));
        }
        Verdict::Unique(board) => (board, Some(puzzle.grade().to_string())),
        Verdict::Multiple(board, _) => (board, None),
    };
    let shape = puzzle.givens().shape();
    Ok(Game {
        puzzle: Vec::from_iter(puzzle.to_string().split_whitespace()).join(","),
        among,
        grade,
        size: shape.size(),
        r#box: shape.box_rows(),
        names: shape.cells().map(|cell| cell.to_string()).collect(),
        pairs: Pair::all()
            .map(|pair| pair.digits().map(Digit::get))
            .collect(),
        givens: Entries::new(puzzle.givens(), puzzle.dominoes()),
        solution: Entries::new(board.grid(), board.dominoes()),
    })
}

/// A game as far as it has been played.
#[derive(Deserialize)]
pub struct Position {
    puzzle: String,
    solution: Entries,
    entries: Entries,
}

/// What anyone can see, without knowing the solution.
#[derive(Serialize)]
pub struct Review {
    clashes: Vec<usize>,
    /// For each pair, how often it is laid.
    laid: Vec<usize>,
    full: bool,
    solved: bool,
}

/// The mistakes, or else the steps of a hint and the board once it is followed.
#[derive(Default, Serialize)]
pub struct Advice {
    remarks: Vec<Remark>,
    entries: Option<Entries>,
}

/// A sentence, the cells that it is about, and the dominoes that it rules out, each as two of cell and digit.
#[derive(Serialize)]
struct Remark {
    text: String,
    cells: Vec<usize>,
    ruled_out: Vec<[[usize; 2]; 2]>,
}

impl Remark {
    fn of_step(
        puzzle: &Puzzle,
        Hint {
            conclusion, text, ..
        }: Hint,
    ) -> Self {
        let (cells, dominoes) = match conclusion {
            Conclusion::Digit(cell, _) | Conclusion::Covers(_, cell) => (vec![cell], Vec::new()),
            Conclusion::RuledOut(dominoes) => (Vec::new(), dominoes),
            other => (
                Vec::from_iter(joined(&other).into_iter().flatten()),
                Vec::new(),
            ),
        };
        let half =
            |(cell, digit): (Cell, Digit)| [puzzle.givens().shape().position(cell), digit.get()];
        let ruled_out = dominoes
            .iter()
            .map(|domino| domino.halves().map(half))
            .collect();
        Self {
            text,
            cells: positions(puzzle, cells),
            ruled_out,
        }
    }
}

fn joined(conclusion: &Conclusion) -> Option<[Cell; 2]> {
    match *conclusion {
        Conclusion::Joined(cells) | Conclusion::Place(_, cells) => Some(cells),
        Conclusion::Laid(domino) => Some(domino.cells()),
        _ => None,
    }
}

impl Position {
    fn read(&self) -> Result<(Puzzle, Progress, Board), Fault> {
        let puzzle = read(&self.puzzle, 1)?;
        let solution = puzzle.verify_grid(self.solution.progress(&puzzle)?.digits())?;
        let progress = self.entries.progress(&puzzle)?;
        Ok((puzzle, progress, solution))
    }

    pub fn review(&self) -> Result<Review, Fault> {
        let (puzzle, progress, _) = self.read()?;
        let times = |pair| {
            progress
                .dominoes()
                .filter(|domino| domino.pair() == pair)
                .count()
        };
        Ok(Review {
            clashes: positions(&puzzle, progress.clashes()),
            laid: Pair::all().map(times).collect(),
            full: !self.entries.digits.contains(&0),
            solved: puzzle
                .verify_grid(progress.digits())
                .is_ok_and(|own| puzzle.mistakes(&progress, &own).is_empty()),
        })
    }

    pub fn check(&self) -> Result<Advice, Fault> {
        let (puzzle, progress, solution) = self.read()?;
        let remark = |mistake: &Mistake| Remark {
            text: mistake.to_string(),
            cells: positions(&puzzle, mistake.cells().iter().copied()),
            ruled_out: Vec::new(),
        };
        Ok(Advice {
            remarks: puzzle
                .mistakes(&progress, &solution)
                .iter()
                .map(remark)
                .collect(),
            entries: None,
        })
    }

    /// The steps up to the next entry, or else the mistakes.
    pub fn hint(&self) -> Result<Advice, Fault> {
        let (puzzle, progress, solution) = self.read()?;
        let Ok(mut hints) = puzzle.review(&progress, &solution) else {
            return self.check();
        };
        let steps = hints.steps_to_an_entry(&mut Solver::new())?;
        let Some(last) = steps.last() else {
            return Ok(Advice::default());
        };
        let join = joined(&last.conclusion)
            .map(|cells| cells.map(|cell| puzzle.givens().shape().position(cell)));
        let mut entries = Entries {
            joins: self.entries.joins.clone(),
            ..Entries::new(hints.grid(), &[])
        };
        entries
            .joins
            .extend(join.filter(|join| !self.entries.joins.contains(join)));
        let remarks = steps
            .into_iter()
            .map(|step| Remark::of_step(&puzzle, step))
            .collect();
        Ok(Advice {
            remarks,
            entries: Some(entries),
        })
    }
}

fn positions(puzzle: &Puzzle, cells: impl IntoIterator<Item = Cell>) -> Vec<usize> {
    cells
        .into_iter()
        .map(|cell| puzzle.givens().shape().position(cell))
        .collect()
}
