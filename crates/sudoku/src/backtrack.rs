//! The textbook solver: fill the empty cells in order, trying each digit against tables of the
//! digits that each row, column and box has used.

use std::ops::ControlFlow;

use dlx_solver::{Stop, Watch};

use crate::grid::LARGEST;
use crate::{Cell, Digit, Grid, Puzzle};

/// Shows each solution to `visit`, smallest first, until it breaks. A node is a digit put in a cell.
/// Diagonals, cages and pencil marks are only checked on the full grid, which is right but seldom ends.
///
/// # Errors
/// If the search reaches a limit of the watch.
pub fn for_each(
    puzzle: &Puzzle,
    watch: &mut Watch,
    mut visit: impl FnMut(&Grid) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let grid = puzzle.givens().clone();
    let shape = grid.shape();
    let mut used = [[false; LARGEST]; 3 * LARGEST];
    for (cell, digit) in grid.filled() {
        for unit in puzzle.rules().unit_numbers(shape, cell) {
            used[unit][digit.index()] = true;
        }
    }
    let empty: Vec<_> = shape
        .cells()
        .filter(|&cell| grid[cell].is_none())
        .map(|cell| (cell, puzzle.rules().unit_numbers(shape, cell)))
        .collect();

    let mut visit = |grid: &Grid| {
        if puzzle.is_plain() || puzzle.verify(grid).is_ok() {
            visit(grid)
        } else {
            ControlFlow::Continue(())
        }
    };
    let mut search = Search {
        grid,
        used,
        watch,
        visit: &mut visit,
    };
    match search.fill(&empty) {
        ControlFlow::Break(Some(stop)) => Err(stop),
        _ => Ok(()),
    }
}

struct Search<'a> {
    grid: Grid,
    /// For each unit and digit, whether the unit has that digit.
    used: [[bool; LARGEST]; 3 * LARGEST],
    watch: &'a mut Watch,
    visit: &'a mut dyn FnMut(&Grid) -> ControlFlow<()>,
}

impl Search<'_> {
    /// Tries each digit in the first of the empty cells, each of which comes with its units.
    ///
    /// The search breaks with a `Stop` at a limit, and with `None` if the caller has seen enough.
    fn fill(&mut self, empty: &[(Cell, [usize; 3])]) -> ControlFlow<Option<Stop>> {
        let Some((&(cell, units), rest)) = empty.split_first() else {
            return (self.visit)(&self.grid).map_break(|()| None);
        };
        for digit in 0..self.grid.shape().size() {
            if units.iter().any(|&unit| self.used[unit][digit]) {
                continue;
            }
            if let Err(stop) = self.watch.tick() {
                return ControlFlow::Break(Some(stop));
            }

            self.grid[cell] = Digit::new(digit + 1);
            for &unit in &units {
                self.used[unit][digit] = true;
            }
            self.fill(rest)?;
            for &unit in &units {
                self.used[unit][digit] = false;
            }
        }
        ControlFlow::Continue(())
    }
}
