//! Where the checker has each item, colour and cost of a problem.

use indexmap::IndexMap;

use super::claim::ProofLiteral;
use super::log::Id;
use crate::problem::{ItemId, Linear, OptionId, Problem, Subproblem};

/// The inequalities that bound an item's sum. A side that is open has none.
#[derive(Clone, Copy, Debug)]
pub(super) struct ItemBounds {
    pub lower: Option<Id>,
    pub upper: Option<Id>,
}

#[derive(Debug)]
pub(super) struct Formula {
    pub variables: usize,
    /// How many inequalities it has. An equation is two.
    pub inequalities: u64,
    /// One for each item.
    pub bounds: Vec<ItemBounds>,
    /// The variable of each colour of each item.
    pub colours: IndexMap<(ItemId, u32), usize>,
    /// Empty if nothing has a cost.
    pub objective: Vec<(i128, ProofLiteral)>,
    /// For each item with a soft bound, the variables that are the bits of its breaches, each with what it adds to the item's sum.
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

        // The checker numbers the inequalities from 1. Those of the items come first.
        let mut inequalities = 0;
        let mut number = |exists: bool| {
            if !exists {
                return None;
            }
            inequalities += 1;
            Some(Id(inequalities))
        };
        let mut bounds = Vec::with_capacity(constraints.len());
        for constraint in &constraints {
            let [has_lower, has_upper] = constraint.sides();
            let lower = number(has_lower);
            let upper = number(has_upper);
            bounds.push(ItemBounds { lower, upper });
        }
        bounds.truncate(problem.item_count());

        let mut breaches = IndexMap::new();
        for (item, _) in problem.soft_items() {
            let terms = constraints[item.index()].terms.iter().copied();
            let bits = terms.filter(|&(variable, _)| variable >= problem.option_count());
            breaches.insert(item, bits.collect());
        }

        let mut objective = Vec::new();
        let mut ones = Vec::new();
        for (at, variable) in variables.iter().enumerate() {
            if variable.cost != 0 {
                objective.push((variable.cost, ProofLiteral::of(at)));
            }
            if variable.lo == 1 {
                ones.push(at);
            }
            // An equation fixes it.
            if variable.lo == variable.hi {
                inequalities += 2;
            }
        }
        Self {
            variables: variables.len(),
            inequalities,
            bounds,
            colours,
            objective,
            breaches,
            ones,
        }
    }

    /// The variables that a solution makes true, in no order.
    pub fn solution(&self, problem: &Problem, options: &[OptionId]) -> Vec<usize> {
        let mut ones = self.ones.clone();
        for &option in options {
            ones.push(option.index());
            for entry in problem.entries(option) {
                if let Some(colour) = entry.colour {
                    ones.push(self.colours[&(entry.item, colour)]);
                }
            }
        }
        // A broken bound is mended by the bits of the other sign that spell out its excess.
        for (item, excess) in problem.broken(options) {
            for &(variable, bit) in &self.breaches[&item] {
                let opposes = (bit > 0) != (excess > 0);
                if opposes && (bit.abs() & excess.abs()) != 0 {
                    ones.push(variable);
                }
            }
        }
        ones
    }

    /// The value of every variable as text, if just these are true.
    pub fn assignment(&self, ones: &[usize]) -> String {
        let mut values = vec![false; self.variables];
        for &variable in ones {
            values[variable] = true;
        }
        values
            .into_iter()
            .enumerate()
            .map(|(variable, value)| format!(" {}", ProofLiteral { variable, value }))
            .collect()
    }
}
