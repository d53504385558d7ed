//! The sums that follow from the total of a unit, which setters of killers call innies and outies.
//!
//! A row of a 9x9 adds up to 45. If cages of 15 and 23 lie within it and leave two cells, then those two add up to 7.
//!
//! In general, some rows, columns or boxes together have a known total. Take away the cages that lie within them, and what is left is a sum of
//! *parts*: the cells that each other cage has inside. Where those are few, that sum prunes far sooner than the cages do.

use std::collections::BTreeSet;

use crate::{Cell, Puzzle, Unit};

/// Sums of more parts, and more sums than this, cost the search more than they save it.
const MOST_PARTS: usize = 4;
const MOST_SUMS: usize = 14;
/// A part has an option for each set of digits that it can hold, so it must be small.
const MOST_CELLS: usize = 3;

/// Empty cells whose digits differ, and whether their total is added (1) or taken away (-1).
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Part {
    pub cells: Vec<Cell>,
    pub sign: i32,
}

/// An equation: the parts, with their signs, add up to the total.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sum {
    pub parts: Vec<Part>,
    pub total: i32,
}

/// Some units of one kind.
#[derive(Clone, Copy)]
pub(crate) struct UnitSet {
    /// 0 for rows, 1 for columns, and 2 for boxes or regions.
    kind: usize,
    /// A bit for each unit of that kind.
    members: u32,
}

impl UnitSet {
    pub fn len(self) -> usize {
        self.members.count_ones() as usize
    }

    fn has(self, number: usize) -> bool {
        self.members >> number & 1 == 1
    }

    pub fn contains(self, puzzle: &Puzzle, cell: Cell) -> bool {
        let shape = puzzle.givens().shape();
        let unit = puzzle.rules().unit_numbers(shape, cell)[self.kind];
        self.has(unit - self.kind * shape.size())
    }

    /// What its digits add up to, in a grid of this size.
    pub fn total(self, size: usize) -> usize {
        self.len() * size * (size + 1) / 2
    }

    pub fn units(self, puzzle: &Puzzle) -> Vec<Unit> {
        let unit = Unit::kinds(puzzle.rules().regions().is_some())[self.kind];
        let numbers = 0..puzzle.givens().shape().size();
        numbers
            .filter(|&number| self.has(number))
            .map(unit)
            .collect()
    }
}

/// The sets of units that are worth a look: any few of one kind, and each run from the first.
pub(crate) fn unit_sets(size: usize) -> Vec<UnitSet> {
    let few = if size <= 9 { 4 } else { 2 };
    let mut subsets = vec![0_u32];
    for unit in 0..size {
        let with_room = subsets.iter().filter(|set| set.count_ones() < few);
        let grown = Vec::from_iter(with_room.map(|set| set | 1 << unit));
        subsets.extend(grown);
    }

    let nonempty = subsets.into_iter().skip(1);
    let runs = (1..=size).map(|length| (1 << length) - 1);
    let of_each_kind = |members| [0, 1, 2].map(|kind| UnitSet { kind, members });
    nonempty.chain(runs).flat_map(of_each_kind).collect()
}

/// The sums of the fewest parts.
pub(crate) fn implied(puzzle: &Puzzle) -> Vec<Sum> {
    if puzzle.imbalance().is_some() {
        // There is no solution. The equation 0 = 1 says so at once, and spares the search from finding out.
        return vec![Sum {
            parts: Vec::new(),
            total: 1,
        }];
    }

    let shape = puzzle.givens().shape();
    let cages = puzzle.rules().cages();
    let is_caged = |cell: &Cell| cages.iter().any(|cage| cage.cells().contains(cell));
    let uncaged = Vec::from_iter(shape.cells().filter(|cell| !is_caged(cell)));

    let mut by_parts = BTreeSet::new();
    for set in unit_sets(shape.size()) {
        if let Some(sum) = left_over(puzzle, &uncaged, set) {
            by_parts.insert((sum.parts.len(), sum));
        }
    }
    let sums = by_parts.into_iter().map(|(_, sum)| sum);
    sums.take(MOST_SUMS).collect()
}

/// What the cages and the givens leave of the total of some units, if that says something and is small enough.
fn left_over(puzzle: &Puzzle, uncaged: &[Cell], set: UnitSet) -> Option<Sum> {
    let is_inside = |cell: &Cell| set.contains(puzzle, *cell);
    let mut sum = Sum {
        parts: Vec::new(),
        total: set.total(puzzle.givens().shape().size()) as i32,
    };

    for cell in uncaged.iter().copied().filter(is_inside) {
        sum.add(puzzle, [cell], 1);
        if !sum.is_small() {
            return None;
        }
    }

    // A cage's cells inside come to its sum less its cells outside. So the smaller side stands for both; of equal ones,
    // that with the first cell.
    for cage in puzzle.rules().cages() {
        let cells = cage.cells().iter().copied();
        let inside = cells.clone().filter(is_inside).count();
        let outside = cage.cells().len() - inside;
        if inside < outside || (inside == outside && is_inside(&cage.cells()[0])) {
            sum.add(puzzle, cells.filter(is_inside), 1);
        } else {
            sum.total -= cage.sum() as i32;
            sum.add(puzzle, cells.filter(|cell| !is_inside(cell)), -1);
        }
        if !sum.is_small() {
            return None;
        }
    }

    if sum.parts.is_empty() && sum.total == 0 {
        return None;
    }
    // The other units give the same sum with the other sign. Both must come out alike, so that only one is kept.
    if sum.parts.first().is_some_and(|first| first.sign < 0) {
        sum.negate();
    }
    Some(sum)
}

impl Sum {
    /// Adds the empty ones of some cells as a part. The given ones go to the other side of the equation.
    fn add(&mut self, puzzle: &Puzzle, cells: impl IntoIterator<Item = Cell>, sign: i32) {
        let mut empty = Vec::new();
        for cell in cells {
            match puzzle.givens()[cell] {
                Some(digit) => self.total -= sign * digit.get() as i32,
                None => empty.push(cell),
            }
        }
        if !empty.is_empty() {
            self.parts.push(Part { cells: empty, sign });
        }
    }

    fn is_small(&self) -> bool {
        self.parts.len() <= MOST_PARTS
            && self.parts.iter().all(|part| part.cells.len() <= MOST_CELLS)
    }

    fn negate(&mut self) {
        self.total = -self.total;
        for part in &mut self.parts {
            part.sign = -part.sign;
        }
    }
}
