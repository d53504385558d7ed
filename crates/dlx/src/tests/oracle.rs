//! Random small problems, and their solutions by trying every set of options.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::{Builder, Entry, ItemId, OptionId, Priority, Problem, Subproblem};

#[derive(Clone, Debug)]
pub struct Case {
    /// The bounds of a primary item, or `None` for a secondary one.
    pub items: Vec<Option<(u32, u32)>>,
    pub priorities: Vec<Priority>,
    /// For each option, its items with their colours.
    pub options: Vec<Vec<(usize, Option<u32>)>>,
    pub costs: Vec<u64>,
    pub forbidden: Vec<usize>,
    pub forced: Vec<usize>,
}

pub fn cases() -> impl Strategy<Value = Case> {
    let bounds = (0..3_u32, 0..3_u32).prop_map(|(lo, more)| Some((lo, (lo + more).max(1))));
    let exact = prop_oneof![3 => Just(Some((1, 1))), 1 => Just(None)];
    let any = prop_oneof![2 => Just(Some((1, 1))), 2 => bounds, 2 => Just(None)];
    let items = prop_oneof![vec(Just(Some((1, 1))), 1..7), vec(exact, 1..8), vec(any, 0..7)];
    let priority =
        prop_oneof![12 => Just(Priority::Normal), 1 => Just(Priority::First), 1 => Just(Priority::Last)];
    let option =
        (vec((0..8_usize, 0..3_u32), 0..4), prop_oneof![8 => 0..20_u64, 1 => Just(u64::MAX)], 0..24_u32);
    (items, vec(priority, 8), vec(option, 0..13)).prop_map(|(items, priorities, drawn)| {
        let entries = |entries: &Vec<(usize, u32)>| {
            let mut entries: Vec<_> = entries
                .iter()
                .filter_map(|&(item, colour)| Some((item.checked_rem(items.len())?, colour)))
                .collect();
            entries.sort();
            entries.dedup_by_key(|entry| entry.0);
            entries
                .into_iter()
                .map(|(item, colour)| (item, (items[item].is_none() && colour > 0).then_some(colour)))
                .collect()
        };
        let with_fate = |fate| (0..drawn.len()).filter(|&option| drawn[option].2 == fate).collect();
        let options = drawn.iter().map(|option| entries(&option.0)).collect();
        let costs = drawn.iter().map(|option| option.1).collect();
        let mut case =
            Case { options, costs, forbidden: with_fate(0), forced: Vec::new(), items, priorities };
        case.forced = Some(with_fate(1))
            .filter(|forced: &Vec<usize>| case.is_solution(forced, &|_| false))
            .unwrap_or_default();
        case
    })
}

impl Case {
    pub fn problem(&self) -> Problem {
        let mut builder = Builder::new();
        for (bounds, &priority) in self.items.iter().zip(&self.priorities) {
            let item = match *bounds {
                Some((lo, hi)) => builder.primary_between(lo..=hi).unwrap(),
                None => builder.secondary(),
            };
            builder.set_priority(item, priority).unwrap();
        }
        for (entries, &cost) in self.options.iter().zip(&self.costs) {
            let option = builder
                .option(entries.iter().map(|&(item, colour)| Entry { item: ItemId::new(item), colour }))
                .unwrap();
            builder.set_cost(option, cost).unwrap();
        }
        builder.build()
    }

    pub fn assumptions(&self) -> Subproblem {
        Subproblem::new()
            .force(self.forced.iter().copied().map(OptionId::new))
            .forbid(self.forbidden.iter().copied().map(OptionId::new))
    }

    /// The definition, word for word. Only the `required` items must reach their lower bounds.
    fn is_solution(&self, chosen: &[usize], required: &dyn Fn(usize) -> bool) -> bool {
        let has_primary =
            |&option: &usize| self.options[option].iter().any(|&(item, _)| self.items[item].is_some());
        let is_satisfied = |item: usize| {
            let uses: Vec<_> = chosen
                .iter()
                .flat_map(|&option| &self.options[option])
                .filter(|entry| entry.0 == item)
                .map(|entry| entry.1)
                .collect();
            match self.items[item] {
                Some((lo, hi)) => (uses.len() >= lo as usize || !required(item)) && uses.len() <= hi as usize,
                None => uses.len() <= 1 || uses.iter().all(|colour| colour.is_some() && *colour == uses[0]),
            }
        };
        chosen.iter().all(has_primary) && (0..self.items.len()).all(is_satisfied)
    }

    /// The solutions that keep to the assumptions, sorted.
    pub fn solutions_requiring(&self, required: &dyn Fn(usize) -> bool) -> Vec<Vec<OptionId>> {
        let sets = (0..1_u32 << self.options.len())
            .map(|set| (0..self.options.len()).filter(|option| set >> option & 1 == 1).collect::<Vec<_>>());
        let assumed = |set: &Vec<usize>| {
            self.forced.iter().all(|option| set.contains(option))
                && !self.forbidden.iter().any(|option| set.contains(option))
        };
        let solutions = sets.filter(|set| assumed(set) && self.is_solution(set, required));
        super::sorted(solutions.map(|set| set.into_iter().map(OptionId::new).collect()).collect())
    }

    pub fn solutions(&self) -> Vec<Vec<OptionId>> {
        self.solutions_requiring(&|_| true)
    }
}
