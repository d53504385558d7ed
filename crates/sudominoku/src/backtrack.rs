//! The textbook solver: take the first empty cell, pair it with the cell to its right or below, and
//! try each unused ordered pair of digits against tables of the digits that each row, column and
//! box has used.

use std::ops::ControlFlow;

use dlx_solver::{Stop, Watch};

use crate::{Board, By, Cell, Digit, Domino, Puzzle, SHAPE};

/// Shows each solution to `visit` until it breaks. A node is a domino laid.
///
/// # Errors
/// If the search reaches a limit of the watch.
pub fn for_each(
    puzzle: &Puzzle,
    by: By,
    watch: &mut Watch,
    mut visit: impl FnMut(&Board) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let mut show = |laid: &[Domino]| {
        let board = Board::new(puzzle, laid.iter().copied());
        if by.admits(puzzle, &board) {
            visit(&board)
        } else {
            ControlFlow::Continue(())
        }
    };
    search(puzzle, watch, &mut show, |_| ControlFlow::Continue(()))
}

/// Searches for every tiling, and at each node shows `observe` the dominoes laid so far, in order, until it breaks.
///
/// # Errors
/// If the search reaches a limit of the watch.
pub fn trace(
    puzzle: &Puzzle,
    watch: &mut Watch,
    observe: impl FnMut(&[Domino]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    search(puzzle, watch, &mut |_| ControlFlow::Continue(()), observe)
}

fn search(
    puzzle: &Puzzle,
    watch: &mut Watch,
    show: &mut dyn FnMut(&[Domino]) -> ControlFlow<()>,
    observe: impl FnMut(&[Domino]) -> ControlFlow<()>,
) -> Result<(), Stop> {
    let mut search = Search {
        filled: [false; 81],
        used: [0; 27],
        pairs: [0; 9],
        laid: Vec::new(),
        watch,
        show,
        observe,
    };
    for (cell, digit) in puzzle.givens().filled() {
        search.toggle(SHAPE.position(cell), digit.index());
    }
    for domino in puzzle.dominoes() {
        let [x, y] = domino.digits;
        search.toggle_pair(x.index(), y.index());
    }

    match search.fill(0) {
        ControlFlow::Break(Some(stop)) => Err(stop),
        _ => Ok(()),
    }
}

/// Cells are positions from 0 to 80, digits run from 0 to 8, and a table of digits is nine bits.
struct Search<'a, O> {
    filled: [bool; 81],
    /// For each row, column and box, the digits in it.
    used: [u16; 27],
    /// For each digit, the digits that it has shared a domino with.
    pairs: [u16; 9],
    laid: Vec<Domino>,
    watch: &'a mut Watch,
    /// Sees the dominoes of each solution.
    show: &'a mut dyn FnMut(&[Domino]) -> ControlFlow<()>,
    /// Sees the dominoes of each node.
    observe: O,
}

/// The places in `Search::used` of a cell's row, column and box.
fn units(cell: usize) -> [usize; 3] {
    let row = cell / 9;
    let column = cell % 9;
    let box_number = cell / 27 * 3 + column / 3;
    [row, 9 + column, 18 + box_number]
}

impl<O: FnMut(&[Domino]) -> ControlFlow<()>> Search<'_, O> {
    /// The digits that a cell's row, column or box has already.
    fn barred(&self, cell: usize) -> u16 {
        units(cell)
            .iter()
            .fold(0, |digits, &unit| digits | self.used[unit])
    }

    /// Puts a digit in a cell, or takes it out again.
    fn toggle(&mut self, cell: usize, digit: usize) {
        self.filled[cell] ^= true;
        for &unit in &units(cell) {
            self.used[unit] ^= 1 << digit;
        }
    }

    /// Marks the domino of two digits as used, or as unused again.
    fn toggle_pair(&mut self, x: usize, y: usize) {
        self.pairs[x] ^= 1 << y;
        self.pairs[y] ^= 1 << x;
    }

    /// Tries each domino on the first empty cell, which is at `from` or later. The digit `x` goes in that cell, `a`, and
    /// the digit `y` in its neighbour, `b`.
    ///
    /// The search breaks with a `Stop` at a limit, and with `None` if the caller has seen enough.
    fn fill(&mut self, from: usize) -> ControlFlow<Option<Stop>> {
        let Some(a) = (from..81).find(|&cell| !self.filled[cell]) else {
            return (self.show)(&self.laid).map_break(|()| None);
        };

        let right = (a + 1, a % 9 < 8);
        let below = (a + 9, a < 72);
        for (b, on_board) in [right, below] {
            if !on_board || self.filled[b] {
                continue;
            }
            let barred_a = self.barred(a);
            let barred_b = self.barred(b);
            for x in (0..9).filter(|x| barred_a >> x & 1 == 0) {
                let barred = barred_b | self.pairs[x] | 1 << x;
                for y in (0..9).filter(|y| barred >> y & 1 == 0) {
                    self.lay([a, b], [x, y])?;
                }
            }
        }
        ControlFlow::Continue(())
    }

    /// Lays a domino, searches on, and takes it up again.
    fn lay(&mut self, [a, b]: [usize; 2], [x, y]: [usize; 2]) -> ControlFlow<Option<Stop>> {
        if let Err(stop) = self.watch.tick() {
            return ControlFlow::Break(Some(stop));
        }
        let toggle = |search: &mut Self| {
            search.toggle(a, x);
            search.toggle(b, y);
            search.toggle_pair(x, y);
        };

        toggle(self);
        let digits = [x, y].map(|digit| Digit::new(digit + 1).expect("it is at most 9"));
        self.laid.push(Domino {
            cells: [a, b].map(|cell| Cell::new(cell / 9, cell % 9)),
            digits,
        });

        (self.observe)(&self.laid).map_break(|()| None)?;
        self.fill(a + 1)?;

        self.laid.pop();
        toggle(self);
        ControlFlow::Continue(())
    }
}
