//! A puzzle, and the rules by which a solution is judged. Nothing here knows of exact cover.

use std::collections::HashMap;
use std::sync::Arc;

use crate::grid::LARGEST;
use crate::{Cage, Cell, Digit, Digits, Flaw, Grid, Rules, Shape, Unit};

/// A digit that stands twice in one unit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{digit} is at both {} and {}, in {unit}", cells[0], cells[1])]
#[non_exhaustive]
pub struct Clash {
    /// The two cells, in reading order.
    pub cells: [Cell; 2],
    /// The digit.
    pub digit: Digit,
    /// The unit that they share.
    pub unit: Unit,
}

/// How a grid breaks the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// A digit stands twice in a unit.
    #[error(transparent)]
    Clash(#[from] Clash),
    /// The cell holds a digit that is larger than the size of the grid.
    #[error("the digit at {0} is too large for the grid")]
    TooLarge(Cell),
    /// A solution leaves the cell empty.
    #[error("{0} is empty")]
    Empty(Cell),
    /// A solution does not keep the given digit of the cell.
    #[error("{0} is given as {1}")]
    Changed(Cell, Digit),
    /// A solution has another shape than the puzzle.
    #[error("the grid is not the size of the puzzle")]
    Shape,
    /// The rules do not fit the grid or its givens.
    #[error(transparent)]
    Rules(#[from] Flaw),
    /// The digit stands in both of these cells of one cage.
    #[error("{0} is at both {1} and {2}, in one cage")]
    CageClash(Digit, Cell, Cell),
    /// The cell holds a digit that its pencil marks leave out.
    #[error("{1} is not among the pencil marks of {0}")]
    Unmarked(Cell, Digit),
}

/// Givens that do not clash. They may still have no solution, or many.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    givens: Grid,
    /// `None` for plain Sudoku.
    rules: Option<Arc<Rules>>,
    /// The pencil marks of each cell, as bits; empty if there are none.
    marks: Vec<u32>,
}

static PLAIN: Rules = Rules::new();

impl Puzzle {
    /// The puzzle with these givens.
    ///
    /// # Errors
    /// If two givens clash, or one is too large for the grid.
    pub fn new(givens: Grid) -> Result<Self, Violation> {
        check(&givens, &PLAIN)?;
        Ok(Self {
            givens,
            rules: None,
            marks: Vec::new(),
        })
    }

    /// The puzzle with these givens, under the rules of a variant.
    ///
    /// # Errors
    /// As for [`new`](Self::new); and if the rules do not fit the grid, or a cage cannot reach its sum.
    pub fn with_rules(givens: Grid, rules: impl Into<Arc<Rules>>) -> Result<Self, Violation> {
        let rules = rules.into();
        rules.fit(givens.shape())?;
        check(&givens, &rules)?;
        Ok(Self {
            givens,
            rules: Some(rules).filter(|rules| **rules != PLAIN),
            marks: Vec::new(),
        })
    }

    /// The same puzzle, in which each cell may hold only the digits that `marks` gives for it.
    #[must_use]
    pub fn with_marks(self, mut marks: impl FnMut(Cell) -> Digits) -> Self {
        let marks = self
            .givens
            .shape()
            .cells()
            .map(|cell| marks(cell).bits() & self.marks(cell).bits())
            .collect();
        Self { marks, ..self }
    }

    /// The rules beyond those of plain Sudoku.
    pub fn rules(&self) -> &Rules {
        self.rules.as_deref().unwrap_or(&PLAIN)
    }

    /// The digits that a cell's pencil marks allow: all, if the puzzle has no marks.
    pub fn marks(&self, cell: Cell) -> Digits {
        let shape = self.givens.shape();
        self.marks
            .get(shape.position(cell))
            .map_or(shape.digits(), |&bits| Digits::from_bits(bits))
    }

    /// Whether a cell's pencil marks allow a digit.
    pub(crate) fn is_marked(&self, cell: Cell, digit: Digit) -> bool {
        self.marks(cell).bits() >> digit.index() & 1 == 1
    }

    pub(crate) fn has_marks(&self) -> bool {
        !self.marks.is_empty()
    }

    /// Whether it has no pencil marks, and no rule but those of plain Sudoku.
    pub(crate) fn is_plain(&self) -> bool {
        self.rules.is_none() && self.marks.is_empty()
    }

    /// The givens.
    pub fn givens(&self) -> &Grid {
        &self.givens
    }

    /// Judges a solution by the rules alone.
    ///
    /// # Errors
    /// The first rule that it breaks.
    pub fn verify(&self, solution: &Grid) -> Result<(), Violation> {
        if solution.shape() != self.givens.shape() {
            return Err(Violation::Shape);
        }

        // Every solution of a batch is asked this, so the loop has no branch.
        let pairs = self.givens.cells.iter().zip(&solution.cells);
        let is_kept = |(given, own): (&Option<Digit>, &Option<Digit>)| {
            own.is_some() & (given.is_none() | (given == own))
        };
        if !pairs.fold(true, |all, pair| all & is_kept(pair)) {
            return Err(self.empty_or_changed(solution));
        }

        check(solution, self.rules())?;
        if self.has_marks() {
            for (cell, digit) in solution.filled() {
                if !self.is_marked(cell, digit) {
                    return Err(Violation::Unmarked(cell, digit));
                }
            }
        }
        Ok(())
    }

    /// The first empty cell of a solution, or else the first given that it has changed. There must be one.
    fn empty_or_changed(&self, solution: &Grid) -> Violation {
        if let Some(cell) = solution
            .shape()
            .cells()
            .find(|&cell| solution[cell].is_none())
        {
            return Violation::Empty(cell);
        }
        let is_changed = |&(cell, digit): &(Cell, Digit)| solution[cell] != Some(digit);
        let (cell, digit) = self
            .givens
            .filled()
            .find(is_changed)
            .expect("a cell is empty or changed");
        Violation::Changed(cell, digit)
    }
}

/// Judges the digits of a grid, which need not be full, by rules that fit it.
fn check(grid: &Grid, rules: &Rules) -> Result<(), Violation> {
    // With a constant shape the loops unroll.
    let is_right = match grid.shape() {
        Shape::CLASSIC if rules.regions().is_none() => {
            are_units_right(grid, Shape::CLASSIC, &PLAIN)
        }
        shape => are_units_right(grid, shape, rules),
    };
    if !is_right || (rules.has_diagonals() && !are_diagonals_right(grid)) {
        // Only the slow check can say what is wrong.
        check_units(grid, rules)?;
    }
    for cage in rules.cages() {
        check_cage(grid, cage)?;
    }
    Ok(())
}

/// The bit of a digit, or no bit for an empty cell.
#[inline(always)]
fn bit(digit: Option<Digit>) -> u64 {
    (1 << digit.map_or(0, Digit::get)) >> 1
}

/// Whether the digits fit the grid, and no row, column, box or region has one twice.
///
/// Every puzzle of a batch is asked this, so it has no branch. The sum of some bits equals their union exactly when they
/// all differ, and is larger otherwise. So one comparison serves for all the units together.
#[inline(always)]
fn are_units_right(grid: &Grid, shape: Shape, rules: &Rules) -> bool {
    let size = shape.size();
    let cells = &grid.cells[..size * size];
    let mut unions = [0; 3 * LARGEST];
    let mut sum = 0;
    for row in 0..size {
        for column in 0..size {
            let bit = bit(cells[row * size + column]);
            sum += 3 * bit;
            for unit in rules.unit_numbers(shape, Cell::new(row, column)) {
                unions[unit] |= bit;
            }
        }
    }

    // The second test is that no digit is too large.
    let unions = &unions[..3 * size];
    unions.iter().sum::<u64>() == sum
        && unions.iter().fold(0, |all, union| all | union) >> size == 0
}

/// The same for the two diagonals, which start in the first and in the last column.
fn are_diagonals_right(grid: &Grid) -> bool {
    let size = grid.shape().size();
    [0, size - 1].into_iter().all(|start| {
        let bits = (0..size).map(|row| bit(grid[Cell::new(row, start.abs_diff(row))]));
        bits.clone().sum::<u64>() == bits.fold(0, |union, bit| union | bit)
    })
}

/// Finds the first digit that is too large, or is in a unit twice.
fn check_units(grid: &Grid, rules: &Rules) -> Result<(), Violation> {
    let shape = grid.shape();
    let mut places = HashMap::new();
    for (cell, digit) in grid.filled() {
        if digit.get() > shape.size() {
            return Err(Violation::TooLarge(cell));
        }
        for unit in rules.units(shape, cell) {
            if let Some(twin) = places.insert((unit, digit), cell) {
                let cells = [twin, cell];
                return Err(Violation::Clash(Clash { cells, digit, unit }));
            }
        }
    }
    Ok(())
}

/// Checks that the digits in a cage differ, and that its sum is between the least and the most that it can still come to.
fn check_cage(grid: &Grid, cage: &Cage) -> Result<(), Violation> {
    let mut places = HashMap::new();
    let mut written = 0;
    for &cell in cage.cells() {
        let Some(digit) = grid[cell] else {
            continue;
        };
        if let Some(twin) = places.insert(digit, cell) {
            return Err(Violation::CageClash(digit, twin, cell));
        }
        written += digit.get();
    }

    let unused: Vec<usize> = grid
        .shape()
        .digits()
        .filter(|digit| !places.contains_key(digit))
        .map(Digit::get)
        .collect();
    let empty = cage.cells().len() - places.len();
    let least = written + unused[..empty].iter().sum::<usize>();
    let most = written + unused[unused.len() - empty..].iter().sum::<usize>();
    if (least..=most).contains(&cage.sum()) {
        return Ok(());
    }
    Err(Violation::Rules(Flaw::Unreachable {
        cell: cage.cells()[0],
        sum: cage.sum(),
        least,
        most,
    }))
}
