//! Independent parts: groups of options that share no row. Each is a problem of its own, and a solution is one of each.

use std::sync::Arc;

use crate::problem::{ItemId, Problem, UnionFind};
use crate::propagate::{Constraints, Lists, Part};
use crate::tuning::reduce::FEW_OUTSIDE;

pub(crate) struct Parts {
    pub constraints: Arc<Constraints>,
    /// For each part its rows, and after them its options, which are numbered on from the rows. All ascend.
    members: Lists,
}

/// The rows, and after them the options, with each free option united with its rows.
fn united(
    Constraints {
        rows,
        options,
        columns,
        colours,
        ..
    }: &Constraints,
    is_free: impl Fn(u32) -> bool,
) -> UnionFind {
    let mut sets = UnionFind::default();
    sets.reset(rows.len() + options.len());
    for variable in (0..options.len() as u32).filter(|&variable| is_free(variable)) {
        let coloured = colours
            .get(variable)
            .iter()
            .filter(|&&colour| is_free(colour))
            .flat_map(|&colour| columns.get(colour));
        columns
            .get(variable)
            .iter()
            .chain(coloured)
            .for_each(|&row| sets.unite(row, rows.len() as u32 + variable));
    }
    sets
}

impl Parts {
    pub fn new(constraints: Arc<Constraints>) -> Self {
        let count = constraints.rows.len() + constraints.options.len();
        let mut sets = united(&constraints, |_| true);
        let mut numbers = vec![0; count];
        let mut parts = 0;
        let mut part_of = Lists::default();
        for at in 0..count as u32 {
            if sets.leader(at) == at {
                numbers[at as usize] = parts;
                parts += 1;
            }
            part_of.push([numbers[sets.leader(at) as usize]]);
        }
        Self {
            members: part_of.transposed(parts as usize, 0..count as u32),
            constraints,
        }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// The number of options in the part that has the most.
    pub fn most_options(&self) -> usize {
        (0..self.len())
            .map(|part| self.split(part).1.len())
            .max()
            .unwrap_or(0)
    }

    /// Whether more than a few of the options that are free lie outside the largest part of those.
    pub fn would_divide(constraints: &Constraints, is_free: impl Fn(u32) -> bool) -> bool {
        let rows = constraints.rows.len() as u32;
        let mut sets = united(constraints, &is_free);
        let mut sizes = vec![0; constraints.rows.len() + constraints.options.len()];
        let free = (0..constraints.options.len() as u32).filter(|&variable| is_free(variable));
        let all = free
            .inspect(|variable| sizes[sets.leader(rows + variable) as usize] += 1)
            .count();
        all - sizes.into_iter().max().unwrap_or(0) > all / FEW_OUTSIDE
    }

    fn split(&self, part: usize) -> (&[u32], &[u32]) {
        let members = self.members.get(part as u32);
        members.split_at(members.partition_point(|&it| (it as usize) < self.constraints.rows.len()))
    }

    /// The items of a part.
    pub fn items(&self, part: usize) -> impl Iterator<Item = ItemId> {
        self.split(part)
            .0
            .iter()
            .map(|&row| ItemId(self.constraints.rows[row as usize].item))
    }

    pub fn get(&self, whole: &Problem, part: usize) -> Part {
        let (rows, options) = self.split(part);
        let options = options
            .iter()
            .map(|&it| self.constraints.options[it as usize - self.constraints.rows.len()]);
        Part::new(whole, &self.constraints, rows, options.collect())
    }
}
