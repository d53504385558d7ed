//! Where the checker has each item, colour and cost of a problem.

use indexmap::IndexMap;

use super::claim::Name;
use super::log::Id;
use crate::problem::{ItemId, Linear, OptionId, Problem, Subproblem};

#[derive(Debug)]
pub(super) struct Formula {
    pub variables: usize,
    /// How many inequalities it has. An equation is two.
    pub inequalities: u64,
    /// For each item, its lower and its upper bound.
    pub sides: Vec<[Option<Id>; 2]>,
    pub colours: IndexMap<(ItemId, u32), usize>,
    /// Empty if nothing has a cost.
    pub objective: Vec<(i128, Name)>,
    /// For each item with a soft bound, the bits of its breaches, each with what it adds to the item's sum.
    breaches: IndexMap<ItemId, Vec<(usize, i128)>>,
    /// The variables that are fixed at 1.
    ones: Vec<usize>,
}

impl Formula {
    pub fn new(problem: &Problem, part: &Subproblem) -> Self {
        let Linear {
            variables,
            constraints,
            colours,
            ..
        } = Linear::binary(problem, part, false);
        let mut count = 0;
        let mut next = || {
            count += 1;
            Id(count)
        };
        let mut sides = Vec::from_iter(
            constraints
                .iter()
                .map(|it| it.sides().map(|is| is.then(&mut next))),
        );
        sides.truncate(problem.item_count());
        let breaches = problem.soft_items().map(|(item, _)| {
            let terms = constraints[item.index()].terms.iter().copied();
            (
                item,
                terms.filter(|it| it.0 >= problem.option_count()).collect(),
            )
        });
        let costs = variables.iter().enumerate().filter(|it| it.1.cost != 0);
        Self {
            variables: variables.len(),
            inequalities: count + 2 * variables.iter().filter(|it| it.lo == it.hi).count() as u64,
            sides,
            colours,
            objective: costs
                .map(|(at, variable)| (variable.cost, Name::of(at)))
                .collect(),
            breaches: breaches.collect(),
            ones: (0..variables.len())
                .filter(|&at| variables[at].lo == 1)
                .collect(),
        }
    }

    /// The variables that a solution makes true, in no order.
    pub fn solution(&self, problem: &Problem, options: &[OptionId]) -> Vec<usize> {
        let entries = options.iter().flat_map(|&option| problem.entries(option));
        let colours = entries.filter_map(|entry| Some(self.colours[&(entry.item, entry.colour?)]));
        let bits = problem
            .broken(options)
            .into_iter()
            .flat_map(|(item, excess)| {
                let mends =
                    move |bit: i128| (bit > 0) != (excess > 0) && bit.abs() & excess.abs() != 0;
                self.breaches[&item]
                    .iter()
                    .filter(move |it| mends(it.1))
                    .map(|it| it.0)
            });
        options
            .iter()
            .map(|it| it.index())
            .chain(colours)
            .chain(bits)
            .chain(self.ones.clone())
            .collect()
    }

    /// The value of every variable, if just these are true.
    pub fn assignment(&self, ones: &[usize]) -> String {
        let mut values = vec![false; self.variables];
        ones.iter().for_each(|&variable| values[variable] = true);
        values
            .into_iter()
            .enumerate()
            .map(|(variable, value)| format!(" {}", Name { variable, value }))
            .collect()
    }
}
