//! Random small problems, and their solutions by trying every set of options.

use proptest::collection::vec;
use proptest::prelude::*;

use crate::{Bounds, Builder, Entry, ItemId, OptionId, Priority, Problem, Subproblem};

/// A problem with some assumptions, in a form that the oracle can read without the solver's code.
#[derive(Clone, Debug)]
pub struct TestCase {
    /// The bounds of a primary item, or `None` for a secondary one.
    pub items: Vec<Option<Bounds>>,
    pub priorities: Vec<Priority>,
    pub options: Vec<Vec<Entry>>,
    pub costs: Vec<i128>,
    pub forbidden: Vec<usize>,
    pub forced: Vec<usize>,
}

/// Any range, open or closed, hard or soft, in a unit that may be huge.
fn rich_bounds(unit: u32) -> impl Strategy<Value = Option<Bounds>> {
    let penalty = || prop_oneof![12 => Just(None), 8 => (0..12_u64).prop_map(Some), 1 => Just(Some(u64::MAX >> unit.ilog2()))];
    let more = prop_oneof![4 => (0..5_u32).prop_map(Some), 1 => Just(None)];
    (0..5_u32, more, penalty(), penalty()).prop_map(move |(lo, more, short, over)| {
        Some(Bounds {
            lo: lo * unit,
            hi: more.map(|more| (lo + more) * unit),
            short,
            over,
        })
    })
}

/// Half are as Knuth has them. The others mix in open and soft bounds and negative costs, and most of those amounts.
pub fn cases() -> impl Strategy<Value = TestCase> {
    let bounds =
        (0..3_u32, 0..3_u32).prop_map(|(lo, more)| Some(Bounds::between(lo, (lo + more).max(1))));
    let once = || Just(Some(Bounds::exactly(1)));
    let exact = prop_oneof![3 => once(), 1 => Just(None)];
    let any = prop_oneof![2 => once(), 2 => bounds, 2 => Just(None)];
    let plain = prop_oneof![vec(once(), 1..7), vec(exact, 1..8), vec(any, 0..7)]
        .prop_map(|items| (items, 1, 1, 0));
    let rich = |unit: u32, most: u32| {
        let items = vec(
            prop_oneof![1 => once(), 5 => rich_bounds(unit), 1 => Just(None)],
            1..6,
        );
        (
            items,
            Just(unit),
            Just(most),
            prop_oneof![Just(0), Just(8), Just(i128::from(u64::MAX))],
        )
    };
    let kinds =
        prop_oneof![8 => plain, 2 => rich(1, 1), 5 => rich(1, 4), 1 => rich(u32::MAX / 8, 4)];
    let priority = prop_oneof![12 => Just(Priority::Normal), 1 => Just(Priority::First), 1 => Just(Priority::Last)];
    let option = (
        vec((0..8_usize, 0..12_u32), 0..4),
        prop_oneof![8 => 0..20_u64, 1 => Just(u64::MAX)],
        0..24_u32,
    );
    (kinds, vec(priority, 8), vec(option, 0..13)).prop_map(
        |((items, unit, most, discount), priorities, drawn)| {
            let entries = |entries: &Vec<(usize, u32)>| {
                let mut entries: Vec<_> = entries
                    .iter()
                    .filter_map(|&(item, draw)| Some((item.checked_rem(items.len())?, draw)))
                    .collect();
                entries.sort();
                entries.dedup_by_key(|entry| entry.0);
                let entry = |(item, draw): (usize, u32)| match items[item] {
                    None if draw % 3 > 0 => ItemId::new(item).coloured(draw % 3),
                    Some(bounds) if bounds != Bounds::exactly(1) => {
                        ItemId::new(item).times(unit * (1 + draw % most))
                    }
                    _ => ItemId::new(item).into(),
                };
                entries.into_iter().map(entry).collect()
            };
            let with_fate = |fate| {
                (0..drawn.len())
                    .filter(|&option| drawn[option].2 == fate)
                    .collect()
            };
            let options = drawn.iter().map(|option| entries(&option.0)).collect();
            let costs = drawn
                .iter()
                .map(|option| i128::from(option.1) - discount)
                .collect();
            let mut case = TestCase {
                options,
                costs,
                forbidden: with_fate(0),
                forced: Vec::new(),
                items,
                priorities,
            };
            let forced: Vec<usize> = with_fate(1);
            if case.is_solution(&forced, &|_| false) {
                case.forced = forced;
            }
            case
        },
    )
}

impl TestCase {
    /// Its problem, in which a soft bound is no rule.
    pub fn problem(&self) -> Problem {
        self.unrelaxed().relaxed()
    }

    pub fn unrelaxed(&self) -> Problem {
        let mut builder = Builder::new();
        for (bounds, &priority) in self.items.iter().zip(&self.priorities) {
            let item = match *bounds {
                Some(bounds) => builder.primary_with(bounds).unwrap(),
                None => builder.secondary(),
            };
            builder.set_priority(item, priority).unwrap();
        }
        for (entries, &cost) in self.options.iter().zip(&self.costs) {
            let option = builder.option(entries.iter().copied()).unwrap();
            builder.set_signed_cost(option, cost).unwrap();
        }
        builder.build()
    }

    pub fn assumptions(&self) -> Subproblem {
        Subproblem::new()
            .force(self.forced.iter().copied().map(OptionId::new))
            .forbid(self.forbidden.iter().copied().map(OptionId::new))
    }

    fn uses(&self, chosen: &[usize], item: usize) -> impl Iterator<Item = &Entry> {
        chosen
            .iter()
            .flat_map(|&option| &self.options[option])
            .filter(move |entry| entry.item.index() == item)
    }

    /// By how much a primary item is short, and over.
    pub fn misses(&self, chosen: &[usize], item: usize) -> [i128; 2] {
        let sum = self
            .uses(chosen, item)
            .map(|it| i128::from(it.amount))
            .sum::<i128>();
        let bounds = self.items[item].unwrap();
        [
            i128::from(bounds.lo) - sum,
            bounds.hi.map_or(0, |hi| sum - i128::from(hi)),
        ]
        .map(|miss| miss.max(0))
    }

    /// The sum of a solution's costs, and that of its penalties.
    pub fn prices(&self, options: &[OptionId]) -> (i128, i128) {
        let chosen = Vec::from_iter(options.iter().map(|option| option.index()));
        let penalty = |(item, bounds): (usize, &Option<Bounds>)| {
            let [short, over] = bounds.map(|it| [it.short, it.over])?;
            let [lacking, extra] = self.misses(&chosen, item);
            Some(lacking * i128::from(short.unwrap_or(0)) + extra * i128::from(over.unwrap_or(0)))
        };
        (
            chosen.iter().map(|&option| self.costs[option]).sum(),
            self.items.iter().enumerate().filter_map(penalty).sum(),
        )
    }

    /// The definition, word for word. Only the `required` items must reach their lower bounds.
    fn is_solution(&self, chosen: &[usize], required: &dyn Fn(usize) -> bool) -> bool {
        let has_primary = |&option: &usize| {
            self.options[option]
                .iter()
                .any(|entry| self.items[entry.item.index()].is_some())
        };
        let is_satisfied = |item: usize| {
            let uses = Vec::from_iter(self.uses(chosen, item).map(|entry| entry.colour));
            match self.items[item] {
                Some(Bounds { short, over, .. }) => {
                    let [lacking, extra] = self.misses(chosen, item);
                    (lacking == 0 || short.is_some() || !required(item))
                        && (extra == 0 || over.is_some())
                }
                None => {
                    uses.len() <= 1
                        || uses
                            .iter()
                            .all(|colour| colour.is_some() && *colour == uses[0])
                }
            }
        };
        chosen.iter().all(has_primary) && (0..self.items.len()).all(is_satisfied)
    }

    /// The solutions that keep to the assumptions, sorted.
    pub fn solutions_requiring(&self, required: &dyn Fn(usize) -> bool) -> Vec<Vec<OptionId>> {
        let sets = (0..1_u32 << self.options.len()).map(|set| {
            (0..self.options.len())
                .filter(|option| set >> option & 1 == 1)
                .collect::<Vec<_>>()
        });
        let assumed = |set: &Vec<usize>| {
            self.forced.iter().all(|option| set.contains(option))
                && !self.forbidden.iter().any(|option| set.contains(option))
        };
        let solutions = sets.filter(|set| assumed(set) && self.is_solution(set, required));
        super::sorted(
            solutions
                .map(|set| set.into_iter().map(OptionId::new).collect())
                .collect(),
        )
    }

    pub fn solutions(&self) -> Vec<Vec<OptionId>> {
        self.solutions_requiring(&|_| true)
    }
}
