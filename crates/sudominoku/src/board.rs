//! A solved board, and the rules by which it is judged. Nothing here knows of exact cover.

use std::ops::ControlFlow;

use crate::domino::{CELLS, DOMINOES, cell_at, cell_bit, later_neighbours};
use crate::{Cell, Domino, Grid, Pair, Puzzle, SHAPE};

/// How an answer breaks the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The digits are not a Sudoku that keeps the givens.
    #[error(transparent)]
    Sudoku(#[from] dlx_sudoku::Violation),
    /// The grid cannot be tiled, because no two free cells side by side hold these digits.
    #[error("the {0} domino has no place: its digits are nowhere side by side in free cells")]
    NoPlace(Pair),
    /// The grid cannot be tiled.
    #[error("the digits make a Sudoku, but the remaining dominoes cannot tile the free cells")]
    NoTiling,
    /// A board lacks a given domino.
    #[error("the given domino {0} is missing")]
    Missing(Domino),
    /// A board's domino overlaps another piece, repeats one, or disagrees with the grid.
    #[error("the domino {0} does not fit")]
    Misfit(Domino),
}

/// A solution: the digits, and a tiling of them.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    grid: Grid,
    dominoes: Vec<Domino>,
}

impl Board {
    /// A puzzle with these dominoes added.
    pub(crate) fn new(puzzle: &Puzzle, added: impl IntoIterator<Item = Domino>) -> Self {
        let mut dominoes = Vec::from_iter(puzzle.dominoes().iter().copied().chain(added));
        dominoes.sort_unstable_by_key(|domino| SHAPE.position(domino.cells[0]));
        Self::of(puzzle, dominoes)
    }

    /// A puzzle with all its dominoes, which must ascend.
    pub(crate) fn of(puzzle: &Puzzle, dominoes: Vec<Domino>) -> Self {
        let mut grid = puzzle.givens().clone();
        for (cell, digit) in dominoes.iter().flat_map(|domino| domino.halves()) {
            grid[cell] = Some(digit);
        }
        Self { grid, dominoes }
    }

    /// The digits.
    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    /// All 36 dominoes, the given ones too, in the reading order of their first cells.
    pub fn dominoes(&self) -> &[Domino] {
        &self.dominoes
    }

    /// Its dominoes that another board lacks, or has elsewhere.
    pub(crate) fn dominoes_not_in(&self, other: &Self) -> impl Iterator<Item = Domino> {
        let own = self.dominoes.iter().copied();
        own.filter(|domino| !other.dominoes.contains(domino))
    }

    /// Whether this is the first of its grid's tilings. Keeping only such boards lists each grid
    /// once, with no memory of the grids that have been seen.
    pub(crate) fn is_first_tiling(&self, puzzle: &Puzzle) -> bool {
        let is_own = |domino: &Domino| self.dominoes.binary_search(domino).is_ok();
        let judge_first = |tiling: &[Domino]| ControlFlow::Break(tiling.iter().all(is_own));
        tilings(puzzle, &self.grid, judge_first) == ControlFlow::Break(true)
    }
}

impl Puzzle {
    /// Judges a board by the rules alone.
    ///
    /// # Errors
    /// The first rule that it breaks.
    pub fn verify(&self, board: &Board) -> Result<(), Violation> {
        self.sudoku.verify(&board.grid)?;

        // The board has each given domino.
        let mut by_first_cell = [None; CELLS];
        for &domino in &board.dominoes {
            by_first_cell[SHAPE.position(domino.cells[0])] = Some(domino);
        }
        for &given in self.dominoes() {
            if by_first_cell[SHAPE.position(given.cells[0])] != Some(given) {
                return Err(Violation::Missing(given));
            }
        }

        // Each domino agrees with the grid, and has its cells and its pair to itself.
        let mut cells = self.singles().map(cell_bit).iter().sum::<u128>();
        let mut pairs = 0;
        for &domino in &board.dominoes {
            let own_cells = cell_bit(domino.cells[0]) | cell_bit(domino.cells[1]);
            let own_pair = domino.pair().bit();
            let agrees = domino
                .halves()
                .iter()
                .all(|&(cell, digit)| board.grid[cell] == Some(digit));
            if !agrees || cells & own_cells != 0 || pairs & own_pair != 0 {
                return Err(Violation::Misfit(domino));
            }
            cells |= own_cells;
            pairs |= own_pair;
        }

        if cells.count_ones() as usize == CELLS {
            Ok(())
        } else {
            Err(Violation::NoTiling)
        }
    }

    /// Judges a grid of digits by the rules alone, as a contest does, and gives it with a tiling.
    ///
    /// # Errors
    /// The first rule that it breaks.
    pub fn verify_grid(&self, grid: &Grid) -> Result<Board, Violation> {
        self.sudoku.verify(grid)?;

        // A domino with no place at all is the plainest reason why there is no tiling.
        let (covered, mut placeable) = self.taken();
        for cell in SHAPE.cells().filter(|&cell| covered & cell_bit(cell) == 0) {
            for domino in dominoes_from(grid, cell, covered) {
                placeable |= domino.pair().bit();
            }
        }
        if let Some(pair) = Pair::all().find(|pair| placeable & pair.bit() == 0) {
            return Err(Violation::NoPlace(pair));
        }

        let first = tilings(self, grid, |tiling| {
            ControlFlow::Break(Board::new(self, tiling.iter().copied()))
        });
        first.break_value().ok_or(Violation::NoTiling)
    }

    /// In how many ways the remaining dominoes can tile a grid: 0 if it is not a solution.
    pub fn tilings_of(&self, grid: &Grid) -> u64 {
        if self.sudoku.verify(grid).is_err() {
            return 0;
        }
        let mut count = 0;
        let _ = tilings::<()>(self, grid, |_| {
            count += 1;
            ControlFlow::Continue(())
        });
        count
    }

    /// The board with the same digits as this solution, and the first of their tilings.
    pub(crate) fn with_first_tiling(&self, solution: &Board) -> Board {
        self.verify_grid(solution.grid())
            .expect("the grid has a tiling")
    }
}

/// The dominoes of a full grid that start at a cell and avoid the covered cells.
pub(crate) fn dominoes_from(
    grid: &Grid,
    cell: Cell,
    covered: u128,
) -> impl Iterator<Item = Domino> {
    let free = later_neighbours(cell).filter(move |&next| covered & cell_bit(next) == 0);
    free.filter_map(move |next| {
        Some(Domino {
            cells: [cell, next],
            digits: [grid[cell]?, grid[next]?],
        })
    })
}

/// Shows the tilings of a full grid's free cells, always in the same order.
pub(crate) fn tilings<B>(
    puzzle: &Puzzle,
    grid: &Grid,
    mut visit: impl FnMut(&[Domino]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let (covered, used) = puzzle.taken();
    let mut laid = Vec::with_capacity(DOMINOES);
    extend_tiling(grid, covered, used, &mut laid, &mut visit)
}

/// Tries each unused domino on the first free cell. `covered` is a set of cells, and `used` is a set of pairs.
fn extend_tiling<B>(
    grid: &Grid,
    covered: u128,
    used: u128,
    laid: &mut Vec<Domino>,
    visit: &mut impl FnMut(&[Domino]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let first_free = covered.trailing_ones() as usize;
    if first_free == CELLS {
        return visit(laid);
    }

    let cell = cell_at(first_free);
    for domino in dominoes_from(grid, cell, covered) {
        let pair = domino.pair().bit();
        if used & pair != 0 {
            continue;
        }
        let cells = cell_bit(cell) | cell_bit(domino.cells[1]);
        laid.push(domino);
        extend_tiling(grid, covered | cells, used | pair, laid, visit)?;
        laid.pop();
    }
    ControlFlow::Continue(())
}
