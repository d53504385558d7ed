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
    search(
        puzzle,
        pruning,
        puzzle.size(),
        watch,
        &mut visit,
        unobserved,
    )
}

/// The number of solutions by the textbook solver. Like [`Encoding::count`](crate::Encoding::count), it leaves out mirror images:
/// the first queen keeps to the left half, and any middle column.
///
/// # Errors
/// If the search reaches a limit of the watch.
pub fn count(puzzle: &Puzzle, watch: &mut Watch) -> Result<u64, Stop> {
    let mut count = 0;
    let tally = &mut |board: &Board| {
        // The mirror image of a board is searched too only if its first queen is in the middle.
        let starts_in_middle = 2 * board.columns[0] + 1 == puzzle.size();
        count += if starts_in_middle { 1 } else { 2 };
        ControlFlow::Continue(())
    };
    let half = puzzle.size().div_ceil(2);
    search(puzzle, Pruning::Full, half, watch, tally, unobserved)?;
    Ok(count)
}

/// Searches for every solution by the textbook solver, and at each node shows `observe` the columns of the queens so far,
/// row by row, until it breaks.
///
/// # Errors
/// If the search reaches a limit of the watch.
pub fn trace(
    puzzle: &Puzzle,
    watch: &mut Watch,
    observe: impl FnMut(&[usize]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    search(
        puzzle,
        Pruning::Full,
        puzzle.size(),
        watch,
        &mut |_| ControlFlow::Continue(()),
        observe,
    )
}

fn unobserved(_: &[usize]) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

/// The first queen keeps to the first `width` columns.
fn search(
    puzzle: &Puzzle,
    pruning: Pruning,
    width: usize,
    watch: &mut Watch,
    visit: &mut dyn FnMut(&Board) -> ControlFlow<()>,
    observe: impl FnMut(&[usize]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let size = puzzle.size();
    let table = || vec![false; 2 * size];
    let board = Board {
        columns: vec![0; size],
    };
    let mut search = Backtracker {
        board,
        columns: table(),
        rising: table(),
        falling: table(),
        watch,
        visit,
        observe,
    };
    let end = match pruning {
        Pruning::None => search.place::<false, false>(0, width),
        Pruning::Columns => search.place::<true, false>(0, width),
        Pruning::Full => search.place::<true, true>(0, width),
    };
    match end {
        ControlFlow::Break(Some(stop)) => Err(stop),
        _ => Ok(()),
    }
}

struct Backtracker<'a, O> {
    board: Board,
    /// Whether each column has a queen, and each diagonal of the two kinds.
    columns: Vec<bool>,
    rising: Vec<bool>,
    falling: Vec<bool>,
    watch: &'a mut Watch,
    visit: &'a mut dyn FnMut(&Board) -> ControlFlow<()>,
    observe: O,
}

impl<O: FnMut(&[usize]) -> ControlFlow<()>> Backtracker<'_, O> {
    /// Tries a queen on each of the first `width` squares of a row. The constants say which attacks are noticed at once.
    /// It breaks with the limit that was reached, or with `None` if the caller has had enough.
    fn place<const COLUMNS: bool, const DIAGONALS: bool>(
        &mut self,
        row: usize,
        width: usize,
    ) -> ControlFlow<Option<Stop>> {
        let size = self.board.columns.len();
        if row == size {
            let peaceful = DIAGONALS || self.board.attack().is_none();
            return if peaceful {
                (self.visit)(&self.board).map_break(|()| None)
            } else {
                ControlFlow::Continue(())
            };
        }
        for column in 0..width {
            let rising = row + column;
            let falling = size + row - column;
            // With `|` in place of `||`, the three tests need only one branch.
            if (COLUMNS && self.columns[column])
                | (DIAGONALS && self.rising[rising] | self.falling[falling])
            {
                continue;
            }
            if let Err(stop) = self.watch.tick() {
                return ControlFlow::Break(Some(stop));
            }
            self.board.columns[row] = column;
            (self.observe)(&self.board.columns[..=row]).map_break(|()| None)?;
            self.columns[column] = true;
            self.rising[rising] = true;
            self.falling[falling] = true;
            self.place::<COLUMNS, DIAGONALS>(row + 1, size)?;
            self.columns[column] = false;
            self.rising[rising] = false;
            self.falling[falling] = false;
        }
        ControlFlow::Continue(())
    }
}
