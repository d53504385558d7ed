//! The rules of the variants: diagonals, jigsaw regions and killer cages.

use crate::grid::LARGEST;
use crate::{Cell, Shape, Unit};

/// The most sets of digits that all the cages together may allow. Each becomes an option.
const MOST_SETS: u64 = 2_000_000;

/// Why some rules do not fit together, or do not fit a grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Flaw {
    /// The regions cover this many cells, which no grid has.
    #[error("the regions cover {0} cells: expected a square from 4x4 to 25x25")]
    RegionCells(usize),
    /// The region that starts at the cell has the first number of cells, in a grid whose size is the second.
    #[error("the region at {0} has {1} cells: expected {2}")]
    RegionSize(Cell, usize, usize),
    /// The regions are for the first size, and the grid has the second.
    #[error("the regions are for a {0}x{0} grid, but this one is {1}x{1}")]
    OtherSize(usize, usize),
    /// A cage has no cell.
    #[error("a cage needs at least one cell")]
    EmptyCage,
    /// The cell is in two cages, or twice in one.
    #[error("{0} is in a cage already")]
    Overlap(Cell),
    /// The cell of a cage is outside a grid of this size.
    #[error("{0} is in a cage, but outside the {1}x{1} grid")]
    Outside(Cell, usize),
    /// The cage that starts at the cell has more cells than there are digits.
    #[error("the cage at {0} has {1} cells, which cannot all hold different digits")]
    CageSize(Cell, usize),
    /// No digits that the cage may hold make its sum.
    #[error(
        "the cage at {cell} cannot reach its sum of {sum}: its cells make from {least} to {most}"
    )]
    #[non_exhaustive]
    Unreachable {
        /// Its first cell.
        cell: Cell,
        /// Its sum.
        sum: usize,
        /// The least that its givens, with different digits in its other cells, add up to.
        least: usize,
        /// The most.
        most: usize,
    },
    /// The cages allow over two million sets of digits.
    #[error("the cages are too large: they allow over two million sets of digits")]
    TooLarge,
}

/// The irregular regions of a jigsaw Sudoku, which take the place of the boxes.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Regions {
    shape: Shape,
    /// The number of each cell's region.
    numbers: Vec<u8>,
}

impl Regions {
    /// The regions in which cells with equal labels lie, given a label for each cell in reading order.
    /// A region may be in several parts.
    ///
    /// # Errors
    /// Unless there are `n` regions of `n` cells, for an `n` from 4 to 25.
    pub fn new<T: PartialEq>(labels: &[T]) -> Result<Self, Flaw> {
        let size = labels.len().isqrt();
        let shape = Shape::usual(size)
            .or(Shape::unboxed(size))
            .filter(|_| size * size == labels.len());
        let shape = shape.ok_or(Flaw::RegionCells(labels.len()))?;

        // The labels, in the order in which they first appear.
        let mut seen = Vec::new();
        let mut numbers = Vec::new();
        for (cell, label) in shape.cells().zip(labels) {
            let cells = labels.iter().filter(|other| *other == label).count();
            if cells != size {
                return Err(Flaw::RegionSize(cell, cells, size));
            }
            let number = seen
                .iter()
                .position(|other| *other == label)
                .unwrap_or(seen.len());
            if number == seen.len() {
                seen.push(label);
            }
            numbers.push(number as u8);
        }
        Ok(Self { shape, numbers })
    }

    /// A shape for grids with these regions. Its boxes mean nothing, and at a prime size they are the rows.
    pub fn shape(&self) -> Shape {
        self.shape
    }

    /// The number of a cell's region.
    ///
    /// # Panics
    /// If the cell is outside the grid.
    pub fn of(&self, cell: Cell) -> usize {
        assert!(self.shape.contains(cell), "the cell is outside the grid");
        self.numbers[self.shape.position(cell)].into()
    }
}

/// Cells of a killer Sudoku whose digits differ, and add up to a sum.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cage {
    sum: usize,
    cells: Vec<Cell>,
}

impl Cage {
    /// The cage of these cells.
    ///
    /// # Errors
    /// If there are none.
    pub fn new(sum: usize, cells: impl IntoIterator<Item = Cell>) -> Result<Self, Flaw> {
        let mut cells = Vec::from_iter(cells);
        cells.sort_unstable();
        if cells.is_empty() {
            Err(Flaw::EmptyCage)
        } else {
            Ok(Self { sum, cells })
        }
    }

    /// Its sum.
    pub fn sum(&self) -> usize {
        self.sum
    }

    /// Its cells, in reading order.
    pub fn cells(&self) -> &[Cell] {
        &self.cells
    }
}

/// What a variant adds to Sudoku. The default adds nothing, and the additions combine.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rules {
    diagonal: bool,
    regions: Option<Regions>,
    cages: Vec<Cage>,
}

impl Rules {
    /// Those of plain Sudoku.
    pub const fn new() -> Self {
        Self {
            diagonal: false,
            regions: None,
            cages: Vec::new(),
        }
    }

    /// Each long diagonal holds each digit once.
    #[must_use]
    pub fn with_diagonals(self) -> Self {
        Self {
            diagonal: true,
            ..self
        }
    }

    /// These regions take the place of the boxes.
    #[must_use]
    pub fn with_regions(self, regions: Regions) -> Self {
        Self {
            regions: Some(regions),
            ..self
        }
    }

    /// These cages, which need not cover the grid, are added.
    #[must_use]
    pub fn with_cages(mut self, cages: impl IntoIterator<Item = Cage>) -> Self {
        self.cages.extend(cages);
        self
    }

    /// Whether the diagonals are units.
    pub fn has_diagonals(&self) -> bool {
        self.diagonal
    }

    /// The regions, if they are not the boxes.
    pub fn regions(&self) -> Option<&Regions> {
        self.regions.as_ref()
    }

    /// The cages.
    pub fn cages(&self) -> &[Cage] {
        &self.cages
    }

    /// The size of the grid that the cages cover, if they cover one.
    pub(crate) fn caged_size(&self) -> Option<usize> {
        let cells = self.cages.iter().flat_map(Cage::cells);
        let size = cells
            .clone()
            .map(|cell| cell.row().max(cell.column()) + 1)
            .max()?;
        (cells.count() == size * size).then_some(size)
    }

    /// Every unit of a cell.
    pub(crate) fn units(&self, shape: Shape, cell: Cell) -> impl Iterator<Item = Unit> + use<> {
        let [row, column, boxed] = shape.units(cell);
        let third = self
            .regions()
            .map_or(boxed, |regions| Unit::Region(regions.of(cell)));
        [row, column, third]
            .into_iter()
            .chain(self.diagonals(shape, cell).map(Unit::Diagonal))
    }

    /// The numbers of the diagonals that count and that a cell is on.
    pub(crate) fn diagonals(
        &self,
        shape: Shape,
        cell: Cell,
    ) -> impl Iterator<Item = usize> + use<> {
        let is_on_falling = cell.row() == cell.column();
        let is_on_rising = cell.row() + cell.column() + 1 == shape.size();
        let is_on = [is_on_falling, is_on_rising];
        let do_count = self.diagonal;
        (0..2).filter(move |&number| do_count && is_on[number])
    }

    /// The row, the column, and the box or region of a cell, as numbers below three times the size.
    #[inline]
    pub(crate) fn unit_numbers(&self, shape: Shape, cell: Cell) -> [usize; 3] {
        let [row, column, boxed] = shape.unit_numbers(cell);
        let third = self
            .regions()
            .map_or(boxed, |regions| 2 * shape.size() + regions.of(cell));
        [row, column, third]
    }

    /// Checks all that does not depend on the givens.
    pub(crate) fn fit(&self, shape: Shape) -> Result<(), Flaw> {
        let size = shape.size();
        if let Some(regions) = self.regions()
            && regions.shape.size() != size
        {
            return Err(Flaw::OtherSize(regions.shape.size(), size));
        }

        let mut caged = [[false; LARGEST]; LARGEST];
        let mut sets = 0;
        for Cage { sum, cells } in &self.cages {
            for &cell in cells {
                if !shape.contains(cell) {
                    return Err(Flaw::Outside(cell, size));
                }
                if caged[cell.row()][cell.column()] {
                    return Err(Flaw::Overlap(cell));
                }
                caged[cell.row()][cell.column()] = true;
            }
            if cells.len() > size {
                return Err(Flaw::CageSize(cells[0], cells.len()));
            }
            sets += count_sets(size, cells.len(), *sum);
        }
        if sets > MOST_SETS {
            Err(Flaw::TooLarge)
        } else {
            Ok(())
        }
    }
}

/// How many sets of so many digits up to `size` have this sum.
fn count_sets(size: usize, digits: usize, sum: usize) -> u64 {
    if sum > size * digits {
        return 0;
    }

    // `ways[taken][total]` counts the sets of `taken` of the digits so far that add up to `total`.
    let mut ways = vec![vec![0; sum + 1]; digits + 1];
    ways[0][0] = 1;
    for digit in 1..=size {
        for taken in (1..=digits).rev() {
            for total in digit..=sum {
                ways[taken][total] += ways[taken - 1][total - digit];
            }
        }
    }
    ways[digits][sum]
}
