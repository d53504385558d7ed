//! Some rows and options of a subproblem, as a problem of their own.

use super::Constraints;
use crate::problem::{Bounds, Builder, Entry, ItemId, OptionId, Problem, Subproblem};
use crate::proof::Prover;

/// One part, and the way back from it.
pub(crate) struct Part {
    pub problem: Problem,
    items: Vec<ItemId>,
    options: Vec<OptionId>,
}

impl Part {
    /// The options must have no other rows. Both ascend.
    pub fn new(
        whole: &Problem,
        constraints: &Constraints,
        rows: &[u32],
        options: Vec<OptionId>,
    ) -> Self {
        const SOUND: &str = "a part is within a problem that was built";
        let mut builder = Builder::new();
        let items = Vec::from_iter(
            rows.iter()
                .map(|&at| ItemId(constraints.rows[at as usize].item)),
        );
        for (at, row) in rows.iter().map(|&at| (at, constraints.rows[at as usize])) {
            let item = whole.items[row.item as usize];
            let id = if item.primary {
                let hard = Bounds {
                    hi: row.hi.try_into().ok(),
                    ..Bounds::at_least(row.lo)
                };
                builder
                    .primary_with(constraints.soft(at).unwrap_or(hard))
                    .expect(SOUND)
            } else {
                builder.secondary()
            };
            builder.set_priority(id, item.priority).expect(SOUND);
        }
        let mut entries = Vec::new();
        for &option in &options {
            let kept = |entry: Entry| {
                Some(Entry {
                    item: ItemId::new(items.binary_search(&entry.item).ok()?),
                    ..entry
                })
            };
            entries.clear();
            entries.extend(whole.entries(option).filter_map(kept));
            // It could never be chosen if it had lost all its primary items.
            if entries
                .iter()
                .all(|entry| !builder.problem().items[entry.item.index()].primary)
            {
                entries.push(builder.primary_between(0..=1).expect(SOUND).into());
            }
            builder.option(entries.iter().copied()).expect(SOUND);
        }
        // With a price on change, a cost can be wider than a builder takes.
        let costs = options
            .iter()
            .take_while(|_| !whole.costs.is_empty())
            .map(|&it| whole.signed_cost(it))
            .collect();
        Self {
            problem: builder.build().relaxed().with_costs(costs, 0),
            items,
            options,
        }
    }

    /// All that is left, with what every solution costs as its constant.
    pub fn whole(whole: &Problem, constraints: &Constraints) -> Self {
        let mut part = Self::new(
            whole,
            constraints,
            &Vec::from_iter(0..constraints.rows.len() as u32),
            constraints.options.clone(),
        );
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
