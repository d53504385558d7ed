//! Some rows and options of a subproblem, as a problem of their own.

use super::Constraints;
use crate::problem::{Bounds, Builder, Entry, ItemId, OptionId, Problem, Subproblem};
use crate::proof::Prover;

const SOUND: &str = "a part is within a problem that was built";

/// One part, and the way back from it.
pub(crate) struct Part {
    pub problem: Problem,
    /// Its items and its options, as those of the whole problem.
    items: Vec<ItemId>,
    options: Vec<OptionId>,
}

/// Adds the item of a row, with what is left of its bounds.
fn add_item(builder: &mut Builder, whole: &Problem, constraints: &Constraints, at: u32) {
    let row = constraints.rows[at as usize];
    let item = whole.items[row.item as usize];
    let id = if item.primary {
        let hard = Bounds {
            hi: row.hi.try_into().ok(),
            ..Bounds::at_least(row.lo)
        };
        let bounds = constraints.soft(at).unwrap_or(hard);
        builder.primary_with(bounds).expect(SOUND)
    } else {
        builder.secondary()
    };
    builder.set_priority(id, item.priority).expect(SOUND);
}

impl Part {
    /// The rows and the options both ascend. The options must have no other rows.
    pub fn new(
        whole: &Problem,
        constraints: &Constraints,
        rows: &[u32],
        options: Vec<OptionId>,
    ) -> Self {
        let mut builder = Builder::new();
        let mut items = Vec::with_capacity(rows.len());
        for &row in rows {
            add_item(&mut builder, whole, constraints, row);
            items.push(ItemId(constraints.rows[row as usize].item));
        }

        let mut entries = Vec::new();
        for &option in &options {
            entries.clear();
            for entry in whole.entries(option) {
                if let Ok(at) = items.binary_search(&entry.item) {
                    let item = ItemId::new(at);
                    entries.push(Entry { item, ..entry });
                }
            }
            // An option that has lost all its primary items could never be chosen, so it gets one of its own.
            let is_primary = |entry: &Entry| builder.problem().items[entry.item.index()].primary;
            if !entries.iter().any(is_primary) {
                let own = builder.primary_between(0..=1).expect(SOUND);
                entries.push(own.into());
            }
            builder.option(entries.iter().copied()).expect(SOUND);
        }

        // With a price on change, a cost can be wider than a builder takes.
        let costs = if whole.costs.is_empty() {
            Default::default()
        } else {
            options
                .iter()
                .map(|&option| whole.signed_cost(option))
                .collect()
        };
        Self {
            problem: builder.build().relaxed().with_costs(costs, 0),
            items,
            options,
        }
    }

    /// All that is left, with what every solution costs as its constant.
    pub fn whole(whole: &Problem, constraints: &Constraints) -> Self {
        let rows: Vec<u32> = (0..constraints.rows.len() as u32).collect();
        let mut part = Self::new(whole, constraints, &rows, constraints.options.clone());
        let costs = part.problem.costs.clone();
        part.problem = part.problem.with_costs(costs, constraints.base);
        part
    }

    /// A prover for it, from one for the whole problem.
    pub fn prover(&self, whole: &Prover) -> Prover {
        whole.within(&self.items, &self.options)
    }

    pub fn item(&self, own: ItemId) -> ItemId {
        self.items[own.index()]
    }

    /// Some of its options, as those of the whole problem.
    pub fn options<'a>(&'a self, own: &'a [OptionId]) -> impl Iterator<Item = OptionId> + 'a {
        own.iter().map(|option| self.options[option.index()])
    }

    /// Some assumptions of its own, on top of those that it was made under.
    pub fn assumptions(&self, own: &Subproblem, whole: Subproblem) -> Subproblem {
        whole
            .force(self.options(own.forced()))
            .forbid(self.options(own.forbidden()))
    }
}
