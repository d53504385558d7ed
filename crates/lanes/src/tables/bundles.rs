//! Reasoning on *bundles*: the options that two items have in common.
//!
//! If all that one item has left is in a bundle, then the solution takes one of those. So the other
//! item's options outside the bundle are dead. In Sudoku that is called locked candidates, and it
//! halves the search of a hard puzzle.

use std::collections::HashMap;

use super::FactSet;
use crate::plane::{Counter, Plane};

/// The options of an item are divided by each of their first few items in turn.
const POSITIONS: usize = 4;

/// The two planes of a bundle: the lanes in which it has a live option, and those in which the
/// solution must take one of its options.
const ALIVE: usize = 0;
const TAKEN: usize = 1;

/// The options of one item, in parts that each have another item in common.
type Division = Vec<Vec<u16>>;

/// The bundles of a problem that are worth reasoning on.
#[derive(Clone, Debug, Default)]
pub(super) struct Bundles {
    /// The facts of each bundle.
    members: ShortLists,
    /// Ways to divide the options of an item into bundles. A solution takes just one bundle of
    /// each.
    divisions: ShortLists,
}

impl Bundles {
    /// The bundles of the primary items that have these facts. `items_of` gives the items of a
    /// fact.
    pub fn new<'a>(item_facts: &[FactSet], items_of: impl Fn(u16) -> &'a [usize]) -> Self {
        let divisions = find_divisions(item_facts, items_of);
        let mut parts = HashMap::<&[u16], Part>::new();
        for part in divisions.iter().flatten() {
            parts.entry(part).or_default().uses += 1;
        }

        let mut bundles = Self::default();
        for division in &divisions {
            let has_room = bundles.count() + division.len() <= usize::from(u16::MAX);
            // A division tells nothing unless another has one of its parts too.
            let is_shared = |part: &Vec<u16>| parts[&part[..]].uses > 1;
            if !has_room || !division.iter().any(is_shared) {
                continue;
            }

            let mut numbers = Vec::with_capacity(division.len());
            for members in division {
                let part = parts.entry(members).or_default();
                let number = match part.bundle {
                    Some(number) => number,
                    None => bundles.members.push(members) as u16,
                };
                part.bundle = Some(number);
                numbers.push(number);
            }
            bundles.divisions.push(&numbers);
        }
        bundles
    }

    pub fn count(&self) -> usize {
        self.members.ends.len()
    }

    /// Kills the options of each bundle that another crowds out. `planes` are for its own use, two
    /// for each bundle.
    #[inline(always)]
    pub fn apply<P: Plane>(&self, alive: &mut [P], planes: &mut [[P; 2]], none: P) {
        // A bundle is alive if any of its options is.
        for (planes, members) in planes.iter_mut().zip(self.members.iter()) {
            *planes = [none; 2];
            for &fact in members {
                planes[ALIVE] |= alive[usize::from(fact)];
            }
        }

        // It is taken if it is the last one alive in some division.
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

        // It dies if one of its divisions has taken another.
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

        // Its options die with it.
        for (planes, members) in planes.iter().zip(self.members.iter()) {
            for &fact in members {
                alive[usize::from(fact)] &= planes[ALIVE];
            }
        }
    }
}

/// What is known of some options that are a part of a division.
#[derive(Default)]
struct Part {
    /// How many divisions have this same part.
    uses: usize,
    /// Its number, once it has become a bundle.
    bundle: Option<u16>,
}

/// Divides the options of each item by their first item, by their second, and so on.
fn find_divisions<'a>(
    item_facts: &[FactSet],
    items_of: impl Fn(u16) -> &'a [usize],
) -> Vec<Division> {
    let mut divisions = Vec::new();
    let mut sorted = Vec::new();
    for set in item_facts {
        for position in 0..POSITIONS {
            let with_item = |&fact: &u16| (items_of(fact).get(position), fact);
            sorted.clear();
            sorted.extend(set.facts.iter().map(with_item));
            sorted.sort_unstable();

            let parts = || sorted.chunk_by(|(item, _), (next, _)| item == next);
            // Bundles of one option say nothing that the sweeps do not find.
            let most_parts = 2 * sorted.len() / 3;
            if (2..=most_parts).contains(&parts().count()) {
                let facts = parts().map(|part| part.iter().map(|&(_, fact)| fact).collect());
                divisions.push(facts.collect());
            }
        }
    }
    divisions
}

/// Short lists, end to end.
#[derive(Clone, Debug, Default)]
struct ShortLists {
    entries: Vec<u16>,
    ends: Vec<usize>,
}

impl ShortLists {
    /// Adds a list, and gives its number.
    fn push(&mut self, list: &[u16]) -> usize {
        self.entries.extend(list);
        self.ends.push(self.entries.len());
        self.ends.len() - 1
    }

    #[inline(always)]
    fn iter(&self) -> impl Iterator<Item = &[u16]> {
        let mut start = 0;
        self.ends.iter().map(move |&end| {
            let list = &self.entries[start..end];
            start = end;
            list
        })
    }
}
