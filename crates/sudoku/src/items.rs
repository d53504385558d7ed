//! Sudoku's items: each cell needs a digit, and each row, column and box needs each digit.

use std::fmt;

use dlx_solver::{Builder, ItemId};

use crate::grid::LARGEST;
use crate::{Cell, Digit, Digits, Grid, Puzzle, Rules, Shape, Unit};

/// What an item of Sudoku asks for. It prints as a task, such as `put the 5 in row A`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Constraint {
    /// The cell holds one digit.
    Cell(Cell),
    /// The unit holds the digit once.
    Digit(Unit, Digit),
    /// The cage with this number, from 0, takes one set of digits that make its sum.
    Sum(usize),
    /// The digit is in one cell of that cage, or else left out of its set.
    Caged(usize, Digit),
}

impl Constraint {
    /// A name of at most 8 bytes, for the DLX text format: `A1` for a cell; `rA=5`, `c1=5` and `b1=5`
    /// for a digit in a row, a column and a box or region; `x1=5` for one on a diagonal; `k1` and `k1=5` for a cage.
    pub fn name(self) -> String {
        match self {
            Self::Cell(cell) => cell.to_string(),
            Self::Digit(Unit::Row(row), digit) => {
                format!("r{}={digit}", char::from(b'A' + (row % 26) as u8))
            }
            Self::Digit(Unit::Column(column), digit) => format!("c{}={digit}", column + 1),
            Self::Digit(Unit::Box(number) | Unit::Region(number), digit) => {
                format!("b{}={digit}", number + 1)
            }
            Self::Digit(Unit::Diagonal(number), digit) => format!("x{}={digit}", number + 1),
            Self::Sum(cage) => format!("k{}", cage + 1),
            Self::Caged(cage, digit) => format!("k{}={digit}", cage + 1),
        }
    }
}

impl fmt::Display for Constraint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Cell(cell) => write!(f, "cover {cell}"),
            Self::Digit(unit, digit) => write!(f, "put the {digit} in {unit}"),
            Self::Sum(cage) => write!(f, "make the sum of cage {}", cage + 1),
            Self::Caged(cage, digit) => {
                write!(f, "put the {digit} in cage {} or leave it out", cage + 1)
            }
        }
    }
}

/// The items that a puzzle's givens leave open. It can be reused from one puzzle to the next.
#[derive(Clone, Debug)]
pub struct Items {
    shape: Shape,
    has_regions: bool,
    /// For each cell, its item and the numbers of its units, unless it is given.
    cells: Vec<Option<(ItemId, [u8; 3])>>,
    /// For each unit, the digits that it lacks.
    lacking: Vec<u32>,
    /// For each unit and digit that it lacks, the item.
    digits: Vec<[ItemId; LARGEST]>,
}

impl Default for Items {
    fn default() -> Self {
        Self {
            shape: Shape::CLASSIC,
            has_regions: false,
            cells: vec![None; 81],
            lacking: Vec::new(),
            digits: Vec::new(),
        }
    }
}

impl Items {
    /// Adds to the builder a primary item for each empty cell, and for each digit that a row, a column,
    /// or a box or region lacks. Diagonals, cages and pencil marks are left to the caller.
    pub fn declare(&mut self, builder: &mut Builder, puzzle: &Puzzle) {
        self.declare_under(builder, puzzle.givens(), puzzle.rules());
    }

    /// The same for the digits of a plain Sudoku, which must not clash.
    pub fn declare_plain(&mut self, builder: &mut Builder, givens: &Grid) {
        self.declare_under(builder, givens, &Rules::new());
    }

    #[inline(always)]
    fn declare_under(&mut self, builder: &mut Builder, givens: &Grid, rules: &Rules) {
        let shape = givens.shape();
        let size = shape.size();
        self.shape = shape;
        self.has_regions = rules.regions().is_some();
        self.lacking.clear();
        self.lacking.resize(3 * size, shape.digits().bits());
        self.cells.resize(size * size, None);

        // The items are numbered here, and added to the builder all at once at the end. Which cells and digits are
        // given cannot be predicted, so neither loop has a branch on that: `next` grows by 0 or 1.
        let first = builder.problem().item_count();
        let mut next = first;
        for (cell, (digit, open)) in shape.cells().zip(givens.cells.iter().zip(&mut self.cells)) {
            let units = rules.unit_numbers(shape, cell);
            // An empty cell has no bit.
            let bit = (1 << digit.map_or(0, Digit::get)) >> 1;
            for &unit in &units {
                self.lacking[unit] &= !bit;
            }
            *open = digit
                .is_none()
                .then_some((ItemId::new(next), units.map(|unit| unit as u8)));
            next += usize::from(digit.is_none());
        }

        self.digits.resize(3 * size, [ItemId::new(0); LARGEST]);
        for (items, &lacking) in self.digits.iter_mut().zip(&self.lacking) {
            for (index, item) in items[..size].iter_mut().enumerate() {
                *item = ItemId::new(next);
                next += (lacking >> index & 1) as usize;
            }
        }
        let _ = builder.primaries(next - first);
    }

    /// The digits that no given rules out for a cell; none if the cell is given.
    #[inline]
    pub fn candidates(&self, cell: Cell) -> Digits {
        let Some((_, units)) = self.cells[self.shape.position(cell)] else {
            return Digits::default();
        };
        let [row, column, boxed] = units.map(usize::from);
        Digits::from_bits(self.lacking[row] & self.lacking[column] & self.lacking[boxed])
    }

    /// The items that one of a cell's [`candidates`](Self::candidates) covers: the cell, then the
    /// digit in its row, its column and its box.
    ///
    /// # Panics
    /// If the cell is given.
    #[inline]
    pub fn covered_by(&self, cell: Cell, digit: Digit) -> [ItemId; 4] {
        let (item, units) = self.cells[self.shape.position(cell)].expect("the cell is empty");
        let [row, column, boxed] = units;
        let digit_in = |unit: u8| self.digits[usize::from(unit)][digit.index()];
        [item, digit_in(row), digit_in(column), digit_in(boxed)]
    }

    /// What each item asks for, in the order in which they were declared.
    pub fn constraints(&self) -> impl Iterator<Item = Constraint> {
        let size = self.shape.size();
        let cells = self
            .shape
            .cells()
            .zip(&self.cells)
            .filter_map(|(cell, open)| open.map(|_| Constraint::Cell(cell)));

        let kinds = Unit::kinds(self.has_regions).into_iter();
        let units = kinds.flat_map(move |kind| (0..size).map(kind));
        let digits = |(unit, &lacking)| {
            Digits::from_bits(lacking).map(move |digit| Constraint::Digit(unit, digit))
        };
        cells.chain(units.zip(&self.lacking).flat_map(digits))
    }
}
