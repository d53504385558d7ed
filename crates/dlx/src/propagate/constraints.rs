//! A subproblem as bounds on sums of 0/1 variables, which is how clause learning and the relaxation see it.

use std::sync::Arc;

use foldhash::HashMap;

use super::Lists;
use super::grounds::Grounds;
use crate::problem::{Bounds, ItemId, OPEN, OptionId, Problem, Subproblem};
use crate::proof::{Lemma, Prover};

/// An item, and how often the options that are not forced must cover it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub item: u32,
    pub lo: u32,
    pub hi: u64,
    /// The sum of its amounts.
    pub reach: u64,
}

impl Row {
    pub fn is_exact(self) -> bool {
        self.hi == u64::from(self.lo)
    }
}

/// An option's use of a row: directly, or by the variable of a colour.
#[derive(Clone, Copy)]
pub(crate) struct Use {
    pub row: u32,
    pub amount: u32,
    pub colour: Option<u32>,
}

/// A row that is no item's, but follows from those. Its variables are options, each with an amount.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub terms: Vec<(u32, u32)>,
    pub lo: u32,
    pub hi: u64,
    /// What says so in a proof.
    pub lemma: Option<Arc<Lemma>>,
}

impl Cut {
    pub fn new(terms: Vec<(u32, u32)>, lo: u32, hi: u64) -> Self {
        Self {
            terms,
            lo,
            hi,
            lemma: None,
        }
    }
}

/// There is a variable for each option that may still be chosen, and after those one for each colour
/// of each item. An option implies its colours, and a colour uses its item once.
#[derive(Debug)]
pub(crate) struct Constraints {
    pub forced: Vec<OptionId>,
    /// The option of each variable that has one, ascending.
    pub options: Vec<OptionId>,
    /// Items that cannot be covered too seldom or too often have no row.
    pub rows: Vec<Row>,
    /// How many of the rows, at their end, are cuts. They are numbered on from the items.
    pub cuts: usize,
    /// For each row, what is left of its soft bounds, if they can cost anything; empty if the problem has none.
    soft: Vec<Option<Bounds>>,
    /// What every solution costs: for the forced options, and for the bounds that those overstep.
    pub base: i128,
    /// The rows of each variable; and the variables of each row, by falling amount and then ascending.
    pub columns: Lists,
    pub members: Lists,
    /// The colour variables of each option's variable, and the options of each colour's.
    pub colours: Lists,
    pub users: Lists,
    pub(super) grounds: Option<Grounds>,
}

impl Constraints {
    /// The constraints of a subproblem whose forced options can stand together.
    pub fn new(problem: &Problem, part: &Subproblem) -> Self {
        Self::proved(problem, part, None)
    }

    /// The same, for techniques that justify what they find to a prover of that subproblem.
    pub fn proved(problem: &Problem, part: &Subproblem, prover: Option<&Prover>) -> Self {
        let allowed = problem
            .options()
            .filter(|option| part.forbidden().binary_search(option).is_err());
        let this = Self::among(problem, part.forced().to_vec(), allowed, &[], prover);
        if let Some(prover) = prover {
            prover.fix(
                this.assumptions(problem)
                    .forbidden()
                    .iter()
                    .map(|&option| !prover.option(option)),
            );
        }
        this
    }

    /// What is left of them when variables have these values, with no row for the items that are `implied`.
    pub fn narrowed(
        &self,
        problem: &Problem,
        value: impl Fn(u32) -> Option<bool>,
        implied: &[bool],
    ) -> Arc<Self> {
        self.narrowed_in(None, problem, value, implied)
    }

    /// The same within a proof, which has those values too.
    pub fn narrowed_in(
        &self,
        prover: Option<&Prover>,
        problem: &Problem,
        value: impl Fn(u32) -> Option<bool>,
        implied: &[bool],
    ) -> Arc<Self> {
        let free = self
            .options
            .iter()
            .zip(0..)
            .filter(|&(_, variable)| value(variable).is_none());
        let forced = self.chosen(|variable| value(variable) == Some(true));
        let narrowed = Self::among(problem, forced, free.map(|it| *it.0), implied, prover);
        let left = |(
            item,
            Cut {
                terms,
                lo,
                hi,
                lemma,
            },
        ): (u32, Cut)| {
            let used: u64 = terms
                .iter()
                .filter(|it| value(it.0) == Some(true))
                .map(|it| u64::from(it.1))
                .sum();
            let terms = terms.into_iter().filter_map(|(it, amount)| {
                Some((narrowed.variable(self.options[it as usize])?, amount))
            });
            let hi = if hi == OPEN {
                OPEN
            } else {
                hi.saturating_sub(used)
            };
            (
                item,
                Cut {
                    terms: terms.collect(),
                    lo: u64::from(lo).saturating_sub(used) as u32,
                    hi,
                    lemma,
                },
            )
        };
        Arc::new(if self.cuts == 0 {
            narrowed
        } else {
            narrowed.with_cuts(self.cuts().map(left).collect())
        })
    }

    /// Its cuts, each with its number.
    pub fn cuts(&self) -> impl Iterator<Item = (u32, Cut)> {
        (self.rows.len() - self.cuts..self.rows.len())
            .enumerate()
            .map(|(cut, at)| {
                let lemma = self
                    .grounds
                    .as_ref()
                    .map(|grounds| grounds.cuts[cut].clone());
                let Row { item, lo, hi, .. } = self.rows[at];
                (
                    item,
                    Cut {
                        terms: self.members.entries(at as u32).collect(),
                        lo,
                        hi,
                        lemma,
                    },
                )
            })
    }

    /// The same with other cuts, whose numbers ascend. One that cannot bind is left out, as is one that some option breaks by itself.
    pub fn with_cuts(&self, cuts: Vec<(u32, Cut)>) -> Self {
        let own = self.rows.len() - self.cuts;
        let mut rows = self.rows[..own].to_vec();
        let mut members = Lists::default();
        (0..own as u32).for_each(|row| members.push_with_amounts(self.members.entries(row)));
        let mut lemmas = Vec::new();
        for (
            item,
            Cut {
                mut terms,
                lo,
                hi,
                lemma,
            },
        ) in cuts
        {
            let reach = terms.iter().map(|it| u64::from(it.1)).sum();
            if (lo > 0 || reach > hi) && terms.iter().all(|it| hi >= it.1.into()) {
                terms.sort_unstable_by_key(|it| (std::cmp::Reverse(it.1), it.0));
                rows.push(Row {
                    item,
                    lo,
                    hi,
                    reach,
                });
                members.push_with_amounts(terms);
                lemmas.extend(lemma);
            }
        }
        let Self {
            forced,
            options,
            soft,
            colours,
            users,
            ..
        } = self;
        let forced = forced.clone();
        let options = options.clone();
        let soft = soft.clone();
        let colours = colours.clone();
        let users = users.clone();
        let columns = members.transposed(self.columns.len(), 0..rows.len() as u32);
        Self {
            forced,
            options,
            cuts: rows.len() - own,
            rows,
            soft,
            base: self.base,
            columns,
            members,
            colours,
            users,
            grounds: self.grounds.clone().map(|grounds| Grounds {
                cuts: lemmas,
                ..grounds
            }),
        }
    }

    /// The rows that an option's variable uses.
    #[inline]
    pub fn uses(&self, variable: u32) -> impl Iterator<Item = Use> + Clone {
        let coloured = |&colour: &u32| {
            self.columns.get(colour).iter().map(move |&row| Use {
                row,
                amount: 1,
                colour: Some(colour),
            })
        };
        let plain = self.columns.entries(variable).map(|(row, amount)| Use {
            row,
            amount,
            colour: None,
        });
        plain.chain(self.colours.get(variable).iter().flat_map(coloured))
    }

    /// The options that a variable stands for: itself, or those of a colour.
    pub fn options_of<'a>(&'a self, variable: &'a u32) -> &'a [u32] {
        if (*variable as usize) < self.options.len() {
            std::slice::from_ref(variable)
        } else {
            self.users.get(*variable)
        }
    }

    /// The subproblem that they stand for.
    pub fn assumptions(&self, problem: &Problem) -> Subproblem {
        let is_out = |option: &OptionId| {
            self.variable(*option).is_none() && self.forced.binary_search(option).is_err()
        };
        Subproblem::new()
            .force(self.forced.iter().copied())
            .forbid(problem.options().filter(is_out))
    }

    fn among(
        problem: &Problem,
        forced: Vec<OptionId>,
        allowed: impl Iterator<Item = OptionId>,
        implied: &[bool],
        prover: Option<&Prover>,
    ) -> Self {
        let used = problem
            .uses_by(&forced)
            .expect("the forced options can stand together");
        let mut rows: Vec<Row> = problem
            .items
            .iter()
            .zip(0..)
            .map(|(it, item)| Row {
                item,
                lo: it.lo,
                hi: it.hi,
                reach: 0,
            })
            .collect();
        let mut base = problem.constant
            + forced
                .iter()
                .map(|&it| problem.signed_cost(it))
                .sum::<i128>();
        let mut soft = if problem.is_relaxed {
            problem.soft.clone()
        } else {
            Vec::new()
        };
        for (item, used) in problem
            .items()
            .zip(&used)
            .filter(|(_, used)| used.times > 0)
        {
            let row = &mut rows[item.index()];
            row.lo = u64::from(row.lo).saturating_sub(used.times) as u32;
            row.hi = if row.hi == OPEN {
                OPEN
            } else {
                row.hi.saturating_sub(used.times)
            };
            if let Some(Some(bounds)) = soft.get_mut(item.index()) {
                // Only a query that has checked the sums for their width looks at this one.
                base = base.saturating_add(bounds.penalty(used.times.max(bounds.lo.into())));
                *bounds = bounds.less(used.times);
            }
        }
        let fits = |option: &OptionId| {
            problem.entries(*option).all(|entry| {
                rows[entry.item.index()].hi >= entry.amount.into()
                    || entry.colour.is_some() && entry.colour == used[entry.item.index()].colour
            }) && forced.binary_search(option).is_err()
        };
        let options: Vec<OptionId> = allowed
            .filter(|option| problem.is_choosable(option.0) && (forced.is_empty() || fits(option)))
            .collect();

        let mut colours = Lists::default();
        let mut numbers = HashMap::default();
        let mut coloured_items = Vec::new();
        for &option in &options {
            colours.push(problem.entries(option).filter_map(|entry| {
                let Some(colour) = entry.colour else {
                    rows[entry.item.index()].reach += u64::from(entry.amount);
                    return None;
                };
                (rows[entry.item.index()].hi > 0).then(|| {
                    *numbers.entry((entry.item, colour)).or_insert_with(|| {
                        rows[entry.item.index()].reach += 1;
                        coloured_items.push((entry.item, colour));
                        (options.len() + coloured_items.len() - 1) as u32
                    })
                })
            }));
        }
        let mut places = vec![None; rows.len()];
        let priced = |row: &Row| {
            let bounds = soft.get(row.item as usize).copied().flatten();
            bounds.filter(|bounds| bounds.penalty(0).max(bounds.penalty(row.reach)) > 0)
        };
        rows.retain(|row| {
            (row.lo > 0 || row.reach > row.hi || priced(row).is_some())
                && implied.get(row.item as usize) != Some(&true)
        });
        let soft = rows
            .iter()
            .take_while(|_| !soft.is_empty())
            .map(priced)
            .collect();
        rows.iter()
            .zip(0..)
            .for_each(|(row, place)| places[row.item as usize] = Some(place));
        let mut columns = Lists::default();
        for &option in &options {
            let plain = problem
                .entries(option)
                .filter(|entry| entry.colour.is_none());
            columns.push_with_amounts(
                plain.filter_map(|entry| Some((places[entry.item.index()]?, entry.amount))),
            );
        }
        coloured_items.iter().for_each(|(item, _)| {
            columns.push_with_amounts(places[item.index()].map(|row| (row, 1)))
        });
        let mut members = columns.transposed(rows.len(), 0..columns.len() as u32);
        members.sort_by_amount();
        let users = colours.transposed(
            if coloured_items.is_empty() {
                0
            } else {
                columns.len()
            },
            0..options.len() as u32,
        );
        let grounds = prover.cloned().map(|prover| {
            let over = |(item, bounds): (ItemId, Bounds)| {
                Some((item, bounds.over?))
                    .filter(|it| it.1 > 0 && bounds.excess(used[item.index()].times) > 0)
            };
            let overstepped = problem.soft_items().filter_map(over).collect();
            Grounds {
                prover,
                colours: coloured_items,
                overstepped,
                cuts: Vec::new(),
            }
        });
        Self {
            forced,
            options,
            rows,
            cuts: 0,
            soft,
            base,
            columns,
            members,
            colours,
            users,
            grounds,
        }
    }

    #[inline]
    pub fn soft(&self, row: u32) -> Option<Bounds> {
        self.soft.get(row as usize).copied().flatten()
    }

    #[inline]
    pub fn has_amounts(&self, row: u32) -> bool {
        self.rows[row as usize].reach > self.members.span(row).len() as u64
    }

    /// Whether a row is an item's that just counts its variables, and has no penalty.
    pub fn is_plain(&self, row: u32) -> bool {
        !self.has_amounts(row)
            && self.soft(row).is_none()
            && (row as usize) < self.rows.len() - self.cuts
    }

    /// Whether a row takes just one of its options.
    pub fn is_exactly_once(&self, row: u32) -> bool {
        matches!(self.rows[row as usize], Row { lo: 1, hi: 1, .. })
    }

    /// Of a value for each row, those that are not 0, by item.
    pub fn by_item<T: Default + PartialEq>(
        &self,
        by_row: impl IntoIterator<Item = T>,
    ) -> Vec<(ItemId, T)> {
        self.rows
            .iter()
            .map(|row| ItemId(row.item))
            .zip(by_row)
            .filter(|it| it.1 != T::default())
            .collect()
    }

    /// The variable of an option.
    pub fn variable(&self, option: OptionId) -> Option<u32> {
        self.options.binary_search(&option).ok().map(|at| at as u32)
    }

    /// The forced options and those whose variables are true, ascending.
    pub fn chosen(&self, is_true: impl Fn(u32) -> bool) -> Vec<OptionId> {
        let picked = self
            .options
            .iter()
            .zip(0..)
            .filter(|&(_, variable)| is_true(variable));
        let mut chosen: Vec<OptionId> = picked
            .map(|(&option, _)| option)
            .chain(self.forced.iter().copied())
            .collect();
        chosen.sort_unstable();
        chosen
    }

    /// The work of building these, or of one careful pass over them.
    pub fn work(&self) -> u64 {
        (40 * self.columns.size() + 100 * (self.columns.len() + self.rows.len())) as u64
    }
}
