//! Clique cuts: of some options that conflict in pairs, at most one is taken.
//!
//! Two options conflict if their amounts do not fit a row together, or their colours disagree. So these are also the rows that link
//! colours ("served from a depot" or "depot closed"), and the implied bounds of a large amount ("in a class" or "class cancelled").

use super::Point;
use crate::propagate::{Constraints, Cut, Lists, RowUse};
use crate::tuning::cuts::{LEAST_VIOLATION, MOST_WORK};

/// The conflict graph of the options. Its edges are not stored, but found from the rows.
struct ConflictGraph<'a> {
    constraints: &'a Constraints,
    /// One for each row.
    marks: Vec<Footprint>,
    work: u64,
}

/// What the option that was last marked in a row does to it.
#[derive(Clone, Copy)]
struct Footprint {
    option: u32,
    /// The room that the option leaves.
    room: u64,
    colour: Option<u32>,
}

impl<'a> ConflictGraph<'a> {
    fn new(constraints: &'a Constraints) -> Self {
        let unmarked = Footprint {
            option: u32::MAX,
            room: 0,
            colour: None,
        };
        Self {
            constraints,
            marks: vec![unmarked; constraints.rows.len()],
            work: 0,
        }
    }

    /// The room that one use leaves in its row.
    fn room_beside(&self, usage: RowUse) -> u64 {
        self.constraints.rows[usage.row as usize].hi - u64::from(usage.amount)
    }

    /// Keeps those of the candidates that conflict with an option.
    fn keep_neighbours(&mut self, option: u32, candidates: &mut Vec<u32>) {
        for usage in self.constraints.uses(option) {
            self.marks[usage.row as usize] = Footprint {
                option,
                room: self.room_beside(usage),
                colour: usage.colour,
            };
        }
        candidates.retain(|&other| other != option && self.conflicts_with_marked(other, option));
    }

    #[inline]
    fn conflicts_with_marked(&mut self, other: u32, marked: u32) -> bool {
        for RowUse {
            row,
            amount,
            colour,
        } in self.constraints.uses(other)
        {
            self.work += 6;
            let mark = self.marks[row as usize];
            let shares_colour = colour.is_some() && colour == mark.colour;
            if mark.option == marked && mark.room < amount.into() && !shares_colour {
                return true;
            }
        }
        false
    }

    /// The options that conflict with one, ascending. `members` has the variables to look at in each row, by falling amount.
    fn neighbours(&mut self, option: u32, members: &Lists) -> Vec<u32> {
        let mut found = Vec::new();
        for usage in self.constraints.uses(option) {
            let room = self.room_beside(usage);
            for (variable, amount) in members.entries(usage.row) {
                if u64::from(amount) <= room {
                    break;
                }
                if Some(variable) != usage.colour {
                    let options = self.constraints.options_of(&variable);
                    found.extend(options.iter().filter(|&&other| other != option));
                }
            }
        }
        self.work += 100 + 25 * found.len() as u64;
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Adds candidates to a clique, greedily in their order. Each must conflict with all that are in it to begin with.
    fn grow(&mut self, clique: &mut Vec<u32>, mut candidates: Vec<u32>) {
        while self.work < 2 * MOST_WORK
            && let Some(&next) = candidates.first()
        {
            clique.push(next);
            self.keep_neighbours(next, &mut candidates);
        }
    }

    /// Makes the clique of a seed stronger, with the free options that have the least reduced costs.
    fn extend(&mut self, clique: &mut Vec<u32>, seed: u32, point: &Point<'_>) {
        let mut candidates = self.neighbours(seed, &self.constraints.members);
        candidates.retain(|&option| point.state.value(option).is_none());
        for &member in &*clique {
            self.keep_neighbours(member, &mut candidates);
        }
        candidates.sort_by_key(|&option| point.reduced[option as usize]);
        self.grow(clique, candidates);
    }
}

/// Grows a clique from each option that is not 0, by falling value. Those that the point breaks are extended, and become cuts.
pub(super) fn separate(point: &Point<'_>, work: &mut u64) -> Vec<Cut> {
    let constraints = point.constraints();
    // A colour has no value of its own, and counts as in use.
    let value = |variable: u32| point.values.get(variable as usize).copied().unwrap_or(1.0);
    let is_in_use = |&variable: &u32| value(variable) > 0.0;
    let in_use = (0..constraints.columns.len() as u32).filter(is_in_use);
    let mut support = constraints
        .columns
        .transposed(constraints.rows.len(), in_use);
    support.sort_by_amount();

    let mut seeds: Vec<u32> = (0..point.values.len() as u32).filter(is_in_use).collect();
    let distance_from_half = |option: u32| (value(option) - 0.5).abs();
    seeds.sort_by(|&a, &b| distance_from_half(a).total_cmp(&distance_from_half(b)));

    let mut graph = ConflictGraph::new(constraints);
    let mut seen = foldhash::HashSet::default();
    let mut cuts = Vec::new();
    for seed in seeds {
        if graph.work > MOST_WORK {
            break;
        }
        let mut candidates = graph.neighbours(seed, &support);
        candidates.retain(is_in_use);
        candidates.sort_by(|&a, &b| value(b).total_cmp(&value(a)));
        let mut clique = vec![seed];
        graph.grow(&mut clique, candidates);
        clique.sort_unstable();

        let sum: f64 = clique.iter().map(|&option| value(option)).sum();
        if sum <= 1.0 + 2.0 * LEAST_VIOLATION || seen.contains(&clique) {
            continue;
        }
        reached!("clique cut");
        seen.insert(clique.clone());
        graph.extend(&mut clique, seed, point);
        let terms = clique.into_iter().map(|option| (option, 1)).collect();
        cuts.push(Cut::at_most(terms, 1));
    }
    *work += graph.work + constraints.work() / 8;
    cuts
}
