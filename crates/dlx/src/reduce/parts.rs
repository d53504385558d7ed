//! Independent parts: groups of options that share no row. Each is a problem of its own, and a solution is one of each.

use std::sync::Arc;

use crate::problem::{ItemId, OptionId, Problem, UnionFind};
use crate::propagate::{Constraints, Lists, Part};
use crate::tuning::reduce::FEW_OUTSIDE;

pub(crate) struct Parts {
    pub constraints: Arc<Constraints>,
    /// For each part its rows, and after them its options, which are numbered on from the rows. All ascend.
    members: Lists,
}

/// Sets of the rows and, numbered on from those, the options. Each free option is united with its rows.
fn united(constraints: &Constraints, is_free: impl Fn(u32) -> bool) -> UnionFind {
    let first_option = constraints.rows.len() as u32;
    let mut sets = UnionFind::default();
    sets.reset(constraints.rows.len() + constraints.options.len());
    for option in 0..constraints.options.len() as u32 {
        if !is_free(option) {
            continue;
        }
        for &row in constraints.columns.get(option) {
            sets.unite(row, first_option + option);
        }
        for &colour in constraints.colours.get(option) {
            if is_free(colour) {
                for &row in constraints.columns.get(colour) {
                    sets.unite(row, first_option + option);
                }
            }
        }
    }
    sets
}

impl Parts {
    pub fn new(constraints: Arc<Constraints>) -> Self {
        let count = constraints.rows.len() + constraints.options.len();
        let mut sets = united(&constraints, |_| true);

        // A leader is the least of its set, so its part has a number before the other members come.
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
            .map(|part| self.options(part).len())
            .max()
            .unwrap_or(0)
    }

    /// Whether more than a few of the options that are free lie outside the largest part of those.
    pub fn would_divide(constraints: &Constraints, is_free: impl Fn(u32) -> bool) -> bool {
        let first_option = constraints.rows.len() as u32;
        let mut sets = united(constraints, &is_free);
        let mut sizes = vec![0; constraints.rows.len() + constraints.options.len()];
        let mut free = 0;
        for option in 0..constraints.options.len() as u32 {
            if is_free(option) {
                sizes[sets.leader(first_option + option) as usize] += 1;
                free += 1;
            }
        }
        let largest = sizes.into_iter().max().unwrap_or(0);
        free - largest > free / FEW_OUTSIDE
    }

    fn rows(&self, part: usize) -> &[u32] {
        let members = self.members.get(part as u32);
        let row_count = self.constraints.rows.len();
        &members[..members.partition_point(|&member| (member as usize) < row_count)]
    }

    fn options(&self, part: usize) -> impl ExactSizeIterator<Item = OptionId> {
        let members = &self.members.get(part as u32)[self.rows(part).len()..];
        let first_option = self.constraints.rows.len();
        members
            .iter()
            .map(move |&member| self.constraints.options[member as usize - first_option])
    }

    /// The items of a part.
    pub fn items(&self, part: usize) -> impl Iterator<Item = ItemId> {
        let rows = self.rows(part).iter();
        rows.map(|&row| ItemId(self.constraints.rows[row as usize].item))
    }

    /// A part as a problem of its own.
    pub fn get(&self, whole: &Problem, part: usize) -> Part {
        let options = self.options(part).collect();
        Part::new(whole, &self.constraints, self.rows(part), options)
    }
}
