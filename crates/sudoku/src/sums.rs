//! The sums that follow from the total of a unit, which setters of killers call innies and outies.
//!
//! Some rows, columns or boxes together have a known total. Take away the cages that lie within them, and what is left is a sum of *parts*: the
//! cells that each other cage has inside. Where those are few, that sum prunes far sooner than the cages do.

use std::collections::BTreeSet;

use crate::{Cell, Digit, Puzzle};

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

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Sum {
    pub parts: Vec<Part>,
    pub total: i32,
}

/// Sets of units of one kind, as bits: any few of them, and each run from the first.
pub(crate) fn unit_sets(size: usize) -> Vec<u32> {
    let mut sets = vec![0_u32];
    for unit in 0..size {
        let few = sets
            .iter()
            .filter(|set| set.count_ones() < if size <= 9 { 4 } else { 2 });
        sets.extend(Vec::from_iter(few.map(|set| set | 1 << unit)));
    }
    sets.into_iter()
        .skip(1)
        .chain((1..=size).map(|run| (1 << run) - 1))
        .collect()
}

/// The sums of the fewest parts.
pub(crate) fn implied(puzzle: &Puzzle) -> Vec<Sum> {
    if puzzle.imbalance().is_some() {
        // No search need find out.
        return vec![Sum {
            parts: Vec::new(),
            total: 1,
        }];
    }
    let shape = puzzle.givens().shape();
    let rules = puzzle.rules();
    let size = shape.size();
    let sets = unit_sets(shape.size());
    let is_caged = |cell: &Cell| rules.cages().iter().any(|cage| cage.cells().contains(cell));
    let uncaged = Vec::from_iter(shape.cells().filter(|cell| !is_caged(cell)));
    let mut sums = BTreeSet::new();
    for (kind, &set) in (0..3).flat_map(|kind| sets.iter().map(move |set| (kind, set))) {
        let is_inside =
            |cell: &Cell| set >> (rules.unit_numbers(shape, *cell)[kind] - kind * size) & 1 == 1;
        let total = set.count_ones() as usize * size * (size + 1) / 2;
        sums.extend(
            left_over(puzzle, &uncaged, is_inside, total as i32).map(|sum| (sum.parts.len(), sum)),
        );
    }
    sums.into_iter()
        .map(|(_, sum)| sum)
        .take(MOST_SUMS)
        .collect()
}

/// What the cages and the givens leave of the total of some cells, if that is small enough.
fn left_over(
    puzzle: &Puzzle,
    uncaged: &[Cell],
    is_inside: impl Fn(&Cell) -> bool,
    total: i32,
) -> Option<Sum> {
    let mut sum = Sum {
        parts: Vec::new(),
        total,
    };
    for &cell in uncaged.iter().filter(|cell| is_inside(cell)) {
        sum.add(puzzle, [cell], 1)?;
    }
    for cage in puzzle.rules().cages() {
        let cells = cage.cells().iter().copied();
        let inside = cells.clone().filter(&is_inside).count();
        // The smaller side stands for both; of equal ones, that with the first cell.
        if (2 * inside, !is_inside(&cage.cells()[0])) < (cells.len(), true) {
            sum.add(puzzle, cells.filter(&is_inside), 1)?;
        } else {
            sum.total -= cage.sum() as i32;
            sum.add(puzzle, cells.filter(|cell| !is_inside(cell)), -1)?;
        }
    }
    // The cells outside give the same sum with the other sign.
    let sign = sum.parts.first().map_or(1, |part| part.sign);
    sum.parts.iter_mut().for_each(|part| part.sign *= sign);
    (sum.total != 0 || !sum.parts.is_empty()).then_some(Sum {
        total: sign * sum.total,
        ..sum
    })
}

impl Sum {
    fn add(
        &mut self,
        puzzle: &Puzzle,
        cells: impl IntoIterator<Item = Cell>,
        sign: i32,
    ) -> Option<()> {
        let given = |cell: Cell| puzzle.givens()[cell].map(Digit::get);
        let mut empty = Vec::new();
        for cell in cells {
            match given(cell) {
                Some(digit) => self.total -= sign * digit as i32,
                None => empty.push(cell),
            }
        }
        let is_small = empty.len() <= MOST_CELLS;
        self.parts
            .extend((!empty.is_empty()).then_some(Part { cells: empty, sign }));
        (is_small && self.parts.len() <= MOST_PARTS).then_some(())
    }
}
