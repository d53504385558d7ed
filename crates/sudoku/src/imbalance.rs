//! Cages whose totals cannot add up: the commonest slip in setting a killer, or in copying one.

use std::fmt;

use crate::sums::{UnitSet, unit_sets};
use crate::{Cage, Puzzle, Unit};

/// Some rows, columns or boxes whose digits add up to another total than their cages can give them. It prints as a sentence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Imbalance {
    /// The units; none for the whole grid.
    pub units: Vec<Unit>,
    /// What their digits add up to.
    pub total: usize,
    /// The least that the cages allow in their cells.
    pub least: usize,
    /// The most.
    pub most: usize,
}

impl Puzzle {
    /// Why a killer has no solution, if its cages do not add up: over the whole grid, or else over as few units as show it.
    pub fn imbalance(&self) -> Option<Imbalance> {
        if self.rules().cages().is_empty() {
            return None;
        }
        // The whole grid sorts as 0, so it comes first.
        let size = self.givens().shape().size();
        let mut sets = unit_sets(size);
        sets.sort_by_key(|set| set.len() % size);
        sets.into_iter().find_map(|set| self.imbalance_in(set))
    }

    fn imbalance_in(&self, set: UnitSet) -> Option<Imbalance> {
        let size = self.givens().shape().size();
        let mut uncaged = set.len() * size;
        let mut least = 0;
        let mut most = 0;
        for cage in self.rules().cages() {
            let inside = cage
                .cells()
                .iter()
                .filter(|&&cell| set.contains(self, cell))
                .count();
            let (low, high) = share(cage, inside, size);
            least += low;
            most += high;
            uncaged -= inside;
        }
        // A cell in no cage may hold any digit.
        least += uncaged;
        most += uncaged * size;

        let total = set.total(size);
        if (least..=most).contains(&total) {
            return None;
        }
        let is_whole_grid = set.len() == size;
        let units = if is_whole_grid {
            Vec::new()
        } else {
            set.units(self)
        };
        Some(Imbalance {
            units,
            total,
            least,
            most,
        })
    }
}

/// The least and the most that so many cells of a cage can hold. Their digits differ, and its other cells hold the rest of its sum.
fn share(cage: &Cage, cells: usize, size: usize) -> (usize, usize) {
    let least_in = |cells: usize| cells * (cells + 1) / 2;
    let most_in = |cells: usize| cells * (size + 1) - least_in(cells);
    let others = cage.cells().len() - cells;
    let least = least_in(cells).max(cage.sum().saturating_sub(most_in(others)));
    let most = most_in(cells).min(cage.sum() - least_in(others));
    (least, most)
}

impl fmt::Display for Imbalance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            units,
            total,
            least,
            most,
        } = self;
        let names = Vec::from_iter(units.iter().map(Unit::to_string));
        let place = match &names[..] {
            [] => "the grid".to_owned(),
            [only] => only.clone(),
            [others @ .., last] => format!("{} and {last}", others.join(", ")),
        };
        let given = if least == most {
            least.to_string()
        } else if least > total {
            format!("at least {least}")
        } else {
            format!("at most {most}")
        };
        write!(
            f,
            "the cage totals cannot add up: they put {given} in {place}, where the digits make {total}"
        )
    }
}
