//! What the engine says of a game in play: clashes, mistakes and hints. Cells are numbered from 0 in reading order.

use dlx_solver::Solver;
use serde::{Deserialize, Serialize};
use sudominoku::{Board, Cell, Conclusion, Digit, Domino, Grid, Hint, Pair, Progress, Puzzle};

use crate::fault::Fault;
use crate::game;

/// What stands on a board, the givens included. A blank is 0.
#[derive(Default, Serialize, Deserialize)]
pub struct Entries {
    digits: Vec<usize>,
    joins: Vec<[usize; 2]>,
}

impl Entries {
    pub fn new(grid: &Grid, dominoes: &[Domino]) -> Self {
        let digits = grid.rows().flatten();
        let join = |domino: &Domino| domino.cells().map(|cell| grid.shape().position(cell));
        Self {
            digits: digits.map(|digit| digit.map_or(0, Digit::get)).collect(),
            joins: dominoes.iter().map(join).collect(),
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

        for (&cell, &digit) in cells.iter().zip(&self.digits) {
            grid[cell] = Digit::new(digit);
        }
        let joins = self.joins.iter().map(|join| join.map(|at| cells[at]));
        Ok(Progress::new(grid, joins))
    }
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

/// A sentence, and what to mark on the board while it is shown.
#[derive(Default, Serialize)]
struct Remark {
    text: String,
    /// The cells that are wrong, or about which a step concludes something.
    cells: Vec<usize>,
    /// The cell, row, column or box that the reason for a step names.
    grounds: Vec<usize>,
    /// The dominoes that a step rules out. Each has two halves, and a half is a cell and a digit.
    ruled_out: Vec<[[usize; 2]; 2]>,
}

impl Remark {
    fn of_step(puzzle: &Puzzle, hint: Hint, grounds: &[Cell]) -> Self {
        let mut remark = Self {
            text: hint.text,
            grounds: positions(puzzle, grounds),
            ..Self::default()
        };
        match hint.conclusion {
            Conclusion::Digit(cell, _) | Conclusion::Covers(_, cell) => {
                remark.cells = vec![position(puzzle, cell)];
            }
            Conclusion::RuledOut(dominoes) => {
                let half = |(cell, digit): (Cell, Digit)| [position(puzzle, cell), digit.get()];
                let halves = dominoes.iter().map(|domino| domino.halves().map(half));
                remark.ruled_out = halves.collect();
            }
            other => {
                if let Some(cells) = joined_cells(&other) {
                    remark.cells = positions(puzzle, &cells);
                }
            }
        }
        remark
    }
}

/// The two cells that a conclusion joins, if it joins any.
fn joined_cells(conclusion: &Conclusion) -> Option<[Cell; 2]> {
    match *conclusion {
        Conclusion::Joined(cells) | Conclusion::Place(_, cells) => Some(cells),
        Conclusion::Laid(domino) => Some(domino.cells()),
        _ => None,
    }
}

impl Position {
    /// The puzzle, the player's entries and the solution.
    fn read(&self) -> Result<(Puzzle, Progress, Board), Fault> {
        let puzzle = game::read(&self.puzzle, 1)?;
        let solution = puzzle.verify_grid(self.solution.progress(&puzzle)?.digits())?;
        let progress = self.entries.progress(&puzzle)?;
        Ok((puzzle, progress, solution))
    }

    pub fn review(&self) -> Result<Review, Fault> {
        let (puzzle, progress, _) = self.read()?;
        let times_laid = |pair| {
            let dominoes = progress.dominoes();
            dominoes.filter(|domino| domino.pair() == pair).count()
        };
        // A puzzle may have several solutions, so the joins are judged by the player's own grid.
        let solved = puzzle
            .verify_grid(progress.digits())
            .is_ok_and(|own| puzzle.mistakes(&progress, &own).is_empty());
        Ok(Review {
            clashes: positions(&puzzle, &progress.clashes()),
            laid: Pair::all().map(times_laid).collect(),
            full: !self.entries.digits.contains(&0),
            solved,
        })
    }

    pub fn check(&self) -> Result<Advice, Fault> {
        let (puzzle, progress, solution) = self.read()?;
        let mut advice = Advice::default();
        for mistake in puzzle.mistakes(&progress, &solution) {
            advice.remarks.push(Remark {
                text: mistake.to_string(),
                cells: positions(&puzzle, mistake.cells()),
                ..Remark::default()
            });
        }
        Ok(advice)
    }

    /// The steps up to the next entry, or else the mistakes.
    pub fn hint(&self) -> Result<Advice, Fault> {
        let (puzzle, progress, solution) = self.read()?;
        let Ok(mut hints) = puzzle.review(&progress, &solution) else {
            return self.check();
        };
        let steps = hints.steps_with_grounds(&mut Solver::new())?;
        let Some((last, _)) = steps.last() else {
            return Ok(Advice::default());
        };

        let mut entries = Entries::new(hints.grid(), &[]);
        entries.joins.clone_from(&self.entries.joins);
        if let Some(cells) = joined_cells(&last.conclusion) {
            let join = cells.map(|cell| position(&puzzle, cell));
            if !entries.joins.contains(&join) {
                entries.joins.push(join);
            }
        }

        let remarks = steps
            .into_iter()
            .map(|(hint, grounds)| Remark::of_step(&puzzle, hint, &grounds))
            .collect();
        Ok(Advice {
            remarks,
            entries: Some(entries),
        })
    }
}

fn position(puzzle: &Puzzle, cell: Cell) -> usize {
    puzzle.givens().shape().position(cell)
}

fn positions(puzzle: &Puzzle, cells: &[Cell]) -> Vec<usize> {
    cells.iter().map(|&cell| position(puzzle, cell)).collect()
}
