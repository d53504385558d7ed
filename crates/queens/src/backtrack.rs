//! The textbook solver, and the two brute-force searches that it improves on.

use std::ops::ControlFlow;

use dlx_solver::{Stop, Watch};

use crate::{Board, Puzzle};

/// How early a row-by-row search notices an attack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Pruning {
    /// Only on the full board: it tries all `n^n` placements.
    None,
    /// Along columns at once, along diagonals on the full board: it tries all `n!` permutations.
    Columns,
    /// At once, from tables of the columns and diagonals in use. This is the textbook solver.
    #[default]
    Full,
}

/// Shows each solution to `visit` until it breaks. A node is a queen put on the board.
///
/// # Errors
/// If the search reaches a limit of the watch.
pub fn for_each(
    puzzle: &Puzzle,
    pruning: Pruning,
    watch: &mut Watch,
    mut visit: impl FnMut(&Board) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let size = puzzle.size();
    let table = || vec![false; 2 * size];
    let board = Board { columns: vec![0; size] };
    let mut search =
        Search { board, columns: table(), rising: table(), falling: table(), watch, visit: &mut visit };
    let end = match pruning {
        Pruning::None => search.place::<false, false>(0),
        Pruning::Columns => search.place::<true, false>(0),
        Pruning::Full => search.place::<true, true>(0),
    };
    end.break_value().flatten().map_or(Ok(()), Err)
}

struct Search<'a> {
    board: Board,
    columns: Vec<bool>,
    rising: Vec<bool>,
    falling: Vec<bool>,
    watch: &'a mut Watch,
    visit: &'a mut dyn FnMut(&Board) -> ControlFlow<()>,
}

impl Search<'_> {
    fn place<const COLUMNS: bool, const DIAGONALS: bool>(&mut self, row: usize) -> ControlFlow<Option<Stop>> {
        let size = self.board.columns.len();
        if row == size {
            let peaceful = DIAGONALS || self.board.attack().is_none();
            return if peaceful {
                (self.visit)(&self.board).map_break(|()| None)
            } else {
                ControlFlow::Continue(())
            };
        }
        for column in 0..size {
            let (rising, falling) = (row + column, size + row - column);
            if (COLUMNS && self.columns[column]) | (DIAGONALS && self.rising[rising] | self.falling[falling])
            {
                continue;
            }
            if let Err(stop) = self.watch.tick() {
                return ControlFlow::Break(Some(stop));
            }
            self.board.columns[row] = column;
            (self.columns[column], self.rising[rising], self.falling[falling]) = (true, true, true);
            self.place::<COLUMNS, DIAGONALS>(row + 1)?;
            (self.columns[column], self.rising[rising], self.falling[falling]) = (false, false, false);
        }
        ControlFlow::Continue(())
    }
}
