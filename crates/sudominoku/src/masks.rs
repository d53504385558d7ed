//! The rules of Su-domino-ku on masks, which settle much of a puzzle before any option exists.
//!
//! Digits and *joins*, the places of dominoes, are separate unknowns. So a digit prunes its peers before its domino is known.

use dlx_sudoku::Digits;
use dlx_sudoku::masks::{Candidates, Cells};

use crate::matching::matchable_joins;
use crate::{Puzzle, SHAPE};

/// With up to so many free cells, the search is too small to repay matching them.
const FEW_CELLS: usize = 20;

/// A set of joins, each as the left or the upper one of its two cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Joins {
    pub across: Cells,
    pub down: Cells,
}

impl Joins {
    /// Those whose first cell is in one set, and whose second is in the other.
    #[inline(always)]
    fn between(self, first: Cells, second: Cells) -> Self {
        Self { across: self.across & first & second.left(), down: self.down & first & second.up() }
    }

    /// Those that have none of these cells.
    #[inline(always)]
    pub fn without(self, cells: Cells) -> Self {
        Self { across: self.across - cells - cells.left(), down: self.down - cells - cells.up() }
    }

    #[inline(always)]
    pub fn less(self, other: Self) -> Self {
        Self { across: self.across - other.across, down: self.down - other.down }
    }

    #[inline(always)]
    pub fn or(self, other: Self) -> Self {
        Self { across: self.across | other.across, down: self.down | other.down }
    }

    #[inline(always)]
    fn cells(self) -> Cells {
        self.across | self.down | self.across.right() | self.down.down()
    }

    /// The cells that are in more than one.
    #[inline(always)]
    fn shared(self) -> Cells {
        let (right, below, left, above) = (self.across, self.down, self.across.right(), self.down.down());
        right & below | left & above | (right | below) & (left | above)
    }

    /// The positions of the two cells of each.
    pub fn positions(self) -> impl Iterator<Item = [usize; 2]> {
        self.across.positions().map(|at| [at, at + 1]).chain(self.down.positions().map(|at| [at, at + 9]))
    }

    /// The same, ascending.
    pub fn in_order(self) -> impl Iterator<Item = [usize; 2]> {
        let (mut across, mut down) = (self.across.bits(), self.down.bits());
        std::iter::from_fn(move || {
            let at = Some(across | down).filter(|&left| left != 0)?.trailing_zeros() as usize;
            let goes_across = across >> at & 1;
            (across, down) = (across & !(1 << at), down & !((1 - goes_across) << at));
            Some([at, at + 9 - 8 * goes_across as usize])
        })
    }
}

/// What is still possible in a puzzle.
#[derive(Clone, Debug)]
pub(crate) struct Masks {
    pub digits: Candidates,
    /// The cells that no piece covers yet, and the joins that are left among them.
    pub free: Cells,
    pub joins: Joins,
    /// For each digit, the digits that it has an unused domino with.
    pub partners: [u32; 9],
    /// The places of the dominoes that the rules have laid.
    pub laid: Joins,
}

/// The puzzle has no solution.
pub(crate) struct Impossible;

impl Masks {
    /// What the givens cover.
    pub fn new(puzzle: &Puzzle) -> Self {
        let (mut free, mut partners) = (Cells::ALL, std::array::from_fn(|digit| 0o777 & !(1 << digit)));
        puzzle.singles().into_iter().for_each(|cell| free -= Cells::at(SHAPE.position(cell)));
        for domino in puzzle.dominoes() {
            let ([a, b], [x, y]) = (domino.cells, domino.digits.map(|digit| digit.index()));
            free = free - Cells::at(SHAPE.position(a)) - Cells::at(SHAPE.position(b));
            (partners[x], partners[y]) = (partners[x] & !(1 << y), partners[y] & !(1 << x));
        }
        let joins = Joins { across: free, down: free }.between(free, free);
        Self { digits: Candidates::new(puzzle.givens()), free, joins, partners, laid: Joins::default() }
    }

    /// Applies the rules until none has anything to drop, the cheaper ones first.
    pub fn narrow(&mut self) -> Result<(), Impossible> {
        loop {
            let has_dropped = self.digits.pass();
            self.pair_cells();
            if !(self.match_partners() || has_dropped || self.place_dominoes()? || self.match_cells()?) {
                return if self.digits.is_consistent() { Ok(()) } else { Err(Impossible) };
            }
        }
    }

    /// A cell with one join left takes its neighbour from all others.
    #[inline(always)]
    fn pair_cells(&mut self) {
        loop {
            let lonely = self.free - self.joins.shared();
            let certain = self.joins.between(lonely, Cells::ALL).or(self.joins.between(Cells::ALL, lonely));
            // Certain joins that share a cell go too, which leaves it with none, and so with no digit.
            let rest = self.joins.without(certain.cells()).or(certain.without(certain.shared()));
            if std::mem::replace(&mut self.joins, rest) == rest {
                return self.lay(certain);
            }
        }
    }

    /// Lays those of the certain joins whose digits are settled, and whose domino is unused.
    #[inline(always)]
    fn lay(&mut self, certain: Joins) {
        let settled = self.digits.settled();
        let finished = certain.between(settled, settled);
        let digit = self.digits.indices();
        for [a, b] in finished.positions() {
            let (x, y) = (digit(a), digit(b));
            if self.partners[x] >> y & 1 == 1 {
                self.partners[x] &= !(1 << y);
                self.partners[y] &= !(1 << x);
                self.free = self.free - Cells::at(a) - Cells::at(b);
            }
        }
        let covered = Cells::ALL - self.free;
        self.laid = self.laid.or(finished.between(covered, covered));
        self.joins = self.joins.between(self.free, self.free);
    }

    /// A digit needs a join to a cell that can hold one of its partners, and a join needs such a pair. Tells whether it dropped either.
    #[inline(always)]
    fn match_partners(&mut self) -> bool {
        let (Candidates(digits), joins) = (self.digits, self.joins);
        let (mut useful, mut dropped) = (Joins::default(), Cells::NONE);
        for (cells, partners) in self.digits.0.iter_mut().zip(self.partners) {
            let beside = Digits::from_bits(partners).fold(Cells::NONE, |all, it| all | digits[it.index()]);
            let (first, second) = (joins.between(*cells, beside), joins.between(beside, Cells::ALL));
            let lost = (*cells & self.free)
                - (first.across | first.down | second.across.right() | second.down.down());
            (*cells, useful, dropped) = (*cells - lost, useful.or(first), dropped | lost);
        }
        self.joins = useful;
        useful != joins || !dropped.is_empty()
    }

    /// A domino with one place left goes there. Tells whether it dropped anything.
    fn place_dominoes(&mut self) -> Result<bool, Impossible> {
        let before = (self.digits, self.joins);
        for x in 0..9 {
            for y in Digits::from_bits(self.partners[x] & ((1 << x) - 1)).map(|it| it.index()) {
                let (one, other) = (self.digits.0[x], self.digits.0[y]);
                let places = self.joins.between(one, other).or(self.joins.between(other, one));
                let firsts = (places.across | places.down).bits();
                if firsts == 0 {
                    return Err(Impossible);
                } else if firsts.is_power_of_two() && (places.across & places.down).is_empty() {
                    self.joins = self.joins.without(places.cells()).or(places);
                    (0..9)
                        .filter(|&it| it != x && it != y)
                        .for_each(|it| self.digits.0[it] -= places.cells());
                }
            }
        }
        Ok(before != (self.digits, self.joins))
    }

    /// The joins must pair off all the free cells. Tells whether that dropped any.
    pub fn match_cells(&mut self) -> Result<bool, Impossible> {
        if self.free.count() <= FEW_CELLS {
            return Ok(false);
        }
        let kept = matchable_joins(self.free, self.joins).ok_or(Impossible)?;
        Ok(std::mem::replace(&mut self.joins, kept) != kept)
    }
}
