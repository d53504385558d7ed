//! Cages whose totals cannot add up: the commonest slip in setting a killer, or in copying one.

use std::fmt;

use crate::sums::unit_sets;
use crate::{Cage, Cell, Puzzle, Unit};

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
        let shape = self.givens().shape();
        let rules = self.rules();
        let size = shape.size();
        let cages = rules.cages();
        if cages.is_empty() {
            return None;
        }
        let mut sets = unit_sets(size);
        sets.sort_by_key(|set| set.count_ones() as usize % size);
        let judge = |(set, kind): (u32, usize)| {
            let is_inside = |cell: &Cell| {
                set >> (rules.unit_numbers(shape, *cell)[kind] - kind * size) & 1 == 1
            };
            let count = set.count_ones() as usize;
            let mut uncaged = set.count_ones() as usize * size;
            let mut least = 0;
            let mut most = 0;
            for cage in cages {
                let inside = cage.cells().iter().copied().filter(is_inside).count();
                let [low, high] = share(cage, inside, size);
                least += low;
                most += high;
                uncaged -= inside;
            }
            let least = least + uncaged;
            let most = most + uncaged * size;
            let total = count * size * (size + 1) / 2;
            (!(least..=most).contains(&total)).then(|| {
                let third: fn(usize) -> Unit = if rules.regions().is_some() {
                    Unit::Region
                } else {
                    Unit::Box
                };
                let units = (0..size).filter(|at| count < size && set >> at & 1 == 1);
                Imbalance {
                    units: units.map([Unit::Row, Unit::Column, third][kind]).collect(),
                    total,
                    least,
                    most,
                }
            })
        };
        sets.into_iter()
            .flat_map(|set| [0, 1, 2].map(|kind| (set, kind)))
            .find_map(judge)
    }
}

/// The least and the most that so many cells of a cage can hold.
fn share(cage: &Cage, cells: usize, size: usize) -> [usize; 2] {
    let least = |cells: usize| cells * (cells + 1) / 2;
    let others = cage.cells().len() - cells;
    let most = |cells: usize| cells * (size + 1) - least(cells);
    [
        least(cells).max(cage.sum().saturating_sub(most(others))),
        most(cells).min(cage.sum() - least(others)),
    ]
}

impl fmt::Display for Imbalance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            units,
            total,
            least,
            most,
        } = self;
        let place = match &Vec::from_iter(units.iter().map(Unit::to_string))[..] {
            [] => "the grid".to_owned(),
            [only] => only.clone(),
            [others @ .., last] => format!("{} and {last}", others.join(", ")),
        };
        let given = match least == most {
            true => least.to_string(),
            false if least > total => format!("at least {least}"),
            false => format!("at most {most}"),
        };
        write!(
            f,
            "the cage totals cannot add up: they put {given} in {place}, where the digits make {total}"
        )
    }
}
