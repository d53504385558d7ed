//! The rules of plain 9x9 Sudoku on masks, which settle much of a puzzle before any option exists.
//!
//! Each digit has the set of cells that it can still be in. A pass over them has no branch, and works on the three bands at once.
//! The module is shared with the `sudominoku` crate, and is no part of the promised interface.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, Sub, SubAssign};

use wide::{u8x32, u32x4};

use crate::{Cell, Digit, Grid, Shape};

/// In octal each figure of a band is a *triad*: the three cells that a row and a box share.
const BAND: u32 = 0o777_777_777;
const FIRST_COLUMN: u32 = 0o001_001_001;
const LAST_COLUMN: u32 = FIRST_COLUMN << 8;

/// The cell at a position in reading order.
#[inline]
pub fn cell(position: usize) -> Cell {
    static CELLS: [Cell; 81] = {
        let (mut cells, mut position) = ([Cell::new(0, 0); 81], 0);
        while position < 81 {
            cells[position] = Cell::new(position / 9, position % 9);
            position += 1;
        }
        cells
    };
    CELLS[position]
}

/// A set of cells: a word for each band of three rows, in reading order from bit 0. A fourth, which stays 0, fills the vector.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cells(u32x4);

impl Cells {
    pub const NONE: Self = Self(u32x4::new([0; 4]));
    pub const ALL: Self = Self(u32x4::new([BAND, BAND, BAND, 0]));

    /// The cell at this position in reading order.
    #[inline(always)]
    pub fn at(position: usize) -> Self {
        static EACH: [Cells; 81] = {
            let (mut each, mut position) = ([Cells::NONE; 81], 0);
            while position < 81 {
                let mut bands = [0; 4];
                bands[position / 27] = 1 << (position % 27);
                each[position] = Cells(u32x4::new(bands));
                position += 1;
            }
            each
        };
        EACH[position]
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self == Self::NONE
    }

    #[inline(always)]
    pub fn contains(self, position: usize) -> bool {
        !(self & Self::at(position)).is_empty()
    }

    /// A bit for each position.
    #[inline(always)]
    pub fn bits(self) -> u128 {
        let [top, middle, bottom, _] = self.0.to_array();
        u128::from(top) | u128::from(middle) << 27 | u128::from(bottom) << 54
    }

    pub fn count(self) -> usize {
        self.bits().count_ones() as usize
    }

    /// The positions of the cells, ascending.
    #[inline(always)]
    pub fn positions(self) -> impl Iterator<Item = usize> {
        let mut left = self.bits();
        std::iter::from_fn(move || {
            let position = (left != 0).then(|| left.trailing_zeros() as usize);
            left &= left.wrapping_sub(1);
            position
        })
    }

    /// The cells to the left of these.
    #[inline(always)]
    pub fn left(self) -> Self {
        Self((self.0 & all(!FIRST_COLUMN)) >> 1)
    }

    #[inline(always)]
    pub fn right(self) -> Self {
        Self((self.0 & all(!LAST_COLUMN)) << 1)
    }

    #[inline(always)]
    pub fn up(self) -> Self {
        Self(self.0 >> 9 | bands(self.0, [1, 2, 3, 3]) << 18 & all(BAND))
    }

    #[inline(always)]
    pub fn down(self) -> Self {
        Self(self.0 << 9 & all(BAND) | bands(self.0, [3, 0, 1, 3]) >> 18)
    }

    /// The rows that have any of these cells.
    #[inline(always)]
    fn rows(self) -> Self {
        // In a row that is not empty, the sum carries into the last column.
        let others = all(BAND & !LAST_COLUMN);
        let last = (self.0 | ((self.0 & others) + others)) & all(LAST_COLUMN);
        Self((last << 1) - (last >> 8))
    }

    /// The cells that are alone in their rows, if no row is empty.
    #[inline(always)]
    fn alone(self) -> Self {
        self - Self(self.0 & (self.0 - all(FIRST_COLUMN))).rows()
    }

    /// Locked candidates. In a band a digit takes three triads, of different rows and boxes. This keeps the cells whose triads are in some such choice.
    #[inline(always)]
    fn locked_in_bands(self) -> Self {
        let next_box = |it: u32x4| it >> 3 & all(0o011_011_011) | it << 6 & all(0o100_100_100);
        let next_row = |it: u32x4| (it >> 9 | it << 18) & all(BAND);
        let triads = completed((self.0 | self.0 >> 1 | self.0 >> 2) & all(0o111_111_111), next_box, next_row);
        Self(self.0 & ((triads << 3) - triads))
    }

    /// The same for the stacks and their columns.
    #[inline(always)]
    fn locked_in_stacks(self) -> Self {
        let next_column = |it: u32x4| it >> 1 & all(0o333) | it << 2 & all(0o444);
        let next_band = |it: u32x4| bands(it, [1, 2, 0, 3]);
        let triads = completed((self.0 | self.0 >> 9 | self.0 >> 18) & all(0o777), next_column, next_band);
        Self(self.0 & (triads | triads << 9 | triads << 18))
    }
}

#[inline(always)]
fn all(band: u32) -> u32x4 {
    u32x4::splat(band)
}

/// The bands in another order.
#[inline(always)]
fn bands(of: u32x4, [a, b, c, d]: [usize; 4]) -> u32x4 {
    let bands = of.to_array();
    u32x4::new([bands[a], bands[b], bands[c], bands[d]])
}

/// The places of a 3x3 matrix that two of its entries complete to a permutation. The functions rotate it each way.
#[inline(always)]
fn completed(matrix: u32x4, across: impl Fn(u32x4) -> u32x4, along: impl Fn(u32x4) -> u32x4) -> u32x4 {
    let (second, third) = (across(matrix), across(across(matrix)));
    along(second & along(third) | third & along(second))
}

macro_rules! operator {
    ($name:ident, $method:ident, |$a:ident, $b:ident| $result:expr $(, $assign:ident, $assign_method:ident)?) => {
        impl $name for Cells {
            type Output = Self;

            #[inline(always)]
            fn $method(self, Self($b): Self) -> Self {
                let Self($a) = self;
                Self($result)
            }
        }

        $(impl $assign for Cells {
            #[inline(always)]
            fn $assign_method(&mut self, other: Self) {
                *self = self.$method(other);
            }
        })?
    };
}

operator!(BitAnd, bitand, |a, b| a & b, BitAndAssign, bitand_assign);
operator!(BitOr, bitor, |a, b| a | b, BitOrAssign, bitor_assign);
operator!(Sub, sub, |a, b| a & !b, SubAssign, sub_assign);

/// For each digit, from 1, the cells that it can be in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_structs, reason = "other rules narrow the same masks")]
pub struct Candidates(pub [Cells; 9]);

impl Candidates {
    /// Each digit can be where it is given, and in the empty cells of the other rows.
    pub fn new(givens: &Grid) -> Self {
        let mut values = [[u8::MAX; 32]; 3];
        for (values, band) in values.iter_mut().zip(givens.cells[..81].chunks_exact(27)) {
            values.iter_mut().zip(band).for_each(|(value, digit)| *value = digit.map_or(0, Digit::get) as u8);
        }
        let holding = |value: u8| {
            let band = |band: usize| u8x32::new(values[band]).simd_eq(u8x32::splat(value)).to_bitmask();
            Cells(u32x4::new([band(0), band(1), band(2), 0]))
        };
        let (empty, mut digits) = (holding(0), [Cells::NONE; 9]);
        for (cells, value) in digits.iter_mut().zip(1..) {
            *cells = holding(value) | (empty - holding(value).rows());
        }
        Self(digits)
    }

    /// The cells that have one candidate.
    #[inline(always)]
    pub fn settled(&self) -> Cells {
        let (mut once, mut twice) = (Cells::NONE, Cells::NONE);
        for &cells in &self.0 {
            (once, twice) = (once | cells, twice | once & cells);
        }
        once - twice
    }

    /// One pass of naked singles, locked candidates and hidden singles. Tells whether it dropped a candidate.
    ///
    /// Singles need only look at rows. Locked candidates take a digit that is alone in its row out of its box and its column, and
    /// leave one that is alone in its box or its column alone in its row.
    #[inline(always)]
    pub fn pass(&mut self) -> bool {
        // Each rule has a loop of its own, in which the processor can overlap the digits.
        let (Self(before), settled, digits) = (*self, self.settled(), &mut self.0);
        digits.iter_mut().for_each(|cells| *cells -= (*cells & settled).rows() - settled);
        digits.iter_mut().for_each(|cells| *cells = cells.locked_in_bands());
        digits.iter_mut().for_each(|cells| *cells = cells.locked_in_stacks());
        let (mut alone, mut hidden, mut dropped) = (*digits, Cells::NONE, Cells::NONE);
        for cells in &mut alone {
            *cells = cells.alone();
            hidden |= *cells;
        }
        for digit in 0..9 {
            digits[digit] -= hidden - alone[digit];
            dropped |= before[digit] - digits[digit];
        }
        !dropped.is_empty()
    }

    /// Once a pass drops nothing: whether every cell has a candidate, and the settled digits keep the rules.
    pub fn is_consistent(&self) -> bool {
        let (settled, mut covered) = (self.settled(), Cells::NONE);
        let is_sound = |&cells: &Cells| {
            covered |= cells;
            !cells.is_empty() & (cells.alone() == cells & settled)
        };
        self.0.iter().map(is_sound).fold(true, |all, it| all & it) && covered == Cells::ALL
    }

    /// The digit, from 0, of a settled cell at some position.
    #[inline(always)]
    pub fn indices(&self) -> impl Fn(usize) -> usize + use<> {
        let [_, b, c, d, e, f, g, h, i] = self.0;
        let planes = [(b | d | f | h).bits(), (c | d | g | h).bits(), (e | f | g | h).bits(), i.bits()];
        move |position| (0..4).map(|plane| ((planes[plane] >> position) as usize & 1) << plane).sum()
    }

    /// The digits of the settled cells.
    pub fn grid(&self) -> Grid {
        let (mut grid, settled) = (Grid::new(Shape::CLASSIC), self.settled());
        for (digit, &cells) in Shape::CLASSIC.digits().zip(&self.0) {
            (cells & settled).positions().for_each(|position| grid.cells[position] = Some(digit));
        }
        grid
    }

    /// The candidates of some cells, as the bits of [`Digits`](crate::Digits); none for the other cells.
    pub fn digits(&self, of: Cells) -> [u32; 81] {
        let mut digits = [0; 81];
        for (index, &cells) in self.0.iter().enumerate() {
            (cells & of).positions().for_each(|position| digits[position] |= 1 << index);
        }
        digits
    }
}
