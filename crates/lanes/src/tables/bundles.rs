//! Reasoning on *bundles*: the options that two items have in common.
//!
//! If all that one item has left is in a bundle, then the solution takes one of those. So the other item's options outside the bundle
//! are dead. In Sudoku that is called locked candidates, and it halves the search of a hard puzzle.

use std::collections::HashMap;

use super::List;
use crate::plane::{Counter, Plane};

/// The options of an item are divided by each of their first few items in turn.
const POSITIONS: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Bundles {
    /// The facts of each bundle.
    members: Lists,
    /// Ways to divide the options of an item into bundles. A solution takes just one bundle of each.
    divisions: Lists,
}

impl Bundles {
    /// Those of these primary items. `items_of` gives the items of a fact.
    pub fn new<'a>(lists: &[List], items_of: impl Fn(u16) -> &'a [usize]) -> Self {
        let mut divisions = Vec::new();
        let mut sorted = Vec::new();
        for (list, position) in lists
            .iter()
            .flat_map(|list| (0..POSITIONS).map(move |at| (list, at)))
        {
            sorted.clear();
            sorted.extend(
                list.facts
                    .iter()
                    .map(|&fact| (items_of(fact).get(position), fact)),
            );
            sorted.sort_unstable();
            let parts = || sorted.chunk_by(|a, b| a.0 == b.0);
            // Bundles of one option say nothing that the sweeps do not find.
            if (2..=2 * sorted.len() / 3).contains(&parts().count()) {
                divisions.push(Vec::from_iter(
                    parts().map(|part| Vec::from_iter(part.iter().map(|it| it.1))),
                ));
            }
        }
        let mut uses = HashMap::<&[u16], (usize, Option<u16>)>::new();
        divisions
            .iter()
            .flatten()
            .for_each(|part| uses.entry(part).or_default().0 += 1);

        let mut bundles = Self::default();
        for division in &divisions {
            let has_room = bundles.count() + division.len() <= usize::from(u16::MAX);
            if has_room && division.iter().any(|part| uses[&part[..]].0 > 1) {
                let numbers = Vec::from_iter(division.iter().map(|part| {
                    *uses
                        .entry(part)
                        .or_default()
                        .1
                        .get_or_insert_with(|| bundles.members.push(part) as u16)
                }));
                bundles.divisions.push(&numbers);
            }
        }
        bundles
    }

    pub fn count(&self) -> usize {
        self.members.ends.len()
    }

    /// Kills the options of each bundle that another crowds out. `planes` are for its own use, two for each bundle.
    #[inline(always)]
    pub fn apply<P: Plane>(&self, alive: &mut [P], planes: &mut [[P; 2]], none: P) {
        const ALIVE: usize = 0;
        const TAKEN: usize = 1;
        for (planes, members) in planes.iter_mut().zip(self.members.iter()) {
            *planes = [none; 2];
            for &fact in members {
                planes[ALIVE] |= alive[usize::from(fact)];
            }
        }
        for division in self.divisions.iter() {
            let mut left = Counter::<P, 2>::new(none);
            for &bundle in division {
                left.add(planes[usize::from(bundle)][ALIVE]);
            }
            for &bundle in division {
                let planes = &mut planes[usize::from(bundle)];
                planes[TAKEN] |= planes[ALIVE] & !left.at_least(2);
            }
        }
        for division in self.divisions.iter() {
            let mut is_decided = none;
            for &bundle in division {
                is_decided |= planes[usize::from(bundle)][TAKEN];
            }
            for &bundle in division {
                let planes = &mut planes[usize::from(bundle)];
                planes[ALIVE] &= planes[TAKEN] | !is_decided;
            }
        }
        for (planes, members) in planes.iter().zip(self.members.iter()) {
            for &fact in members {
                alive[usize::from(fact)] &= planes[ALIVE];
            }
        }
    }
}

/// Short lists, end to end.
#[derive(Clone, Debug, Default)]
struct Lists {
    entries: Vec<u16>,
    ends: Vec<usize>,
}

impl Lists {
    /// Adds one, and gives its number.
    fn push(&mut self, list: &[u16]) -> usize {
        self.entries.extend(list);
        self.ends.push(self.entries.len());
        self.ends.len() - 1
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = &[u16]> {
        let mut start = 0;
        self.ends
            .iter()
            .map(move |&end| &self.entries[std::mem::replace(&mut start, end)..end])
    }
}
