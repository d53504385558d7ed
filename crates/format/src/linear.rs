//! A problem as linear constraints on whole numbers: a plain transcription, for other solvers and for proofs.
//!
//! The first variables are the options. Each colour of each item has one, which its options imply and which uses the item once.
//! A soft side has some that make up what is short, or take away what is over.

use indexmap::IndexMap;

use dlx_links::{Bounds, ItemId, Problem, Subproblem};

/// A whole number between two bounds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Variable {
    /// Its least value.
    pub lo: u64,
    /// Its greatest.
    pub hi: u64,
    /// What each unit adds to the value.
    pub cost: i128,
}

/// Bounds on a sum.
#[derive(Debug)]
#[non_exhaustive]
pub struct Constraint {
    /// The item that it is about, and what it says of that.
    pub about: (ItemId, &'static str),
    /// Variables with their coefficients.
    pub terms: Vec<(usize, i128)>,
    /// The least that they may add up to.
    pub lo: u32,
    /// The most, unless that side is open.
    pub hi: Option<u32>,
}

impl Constraint {
    /// Whether OPB states its lower bound, and its upper.
    pub fn sides(&self) -> [bool; 2] {
        [
            self.lo > 0 || self.hi.is_none_or(|hi| hi == 0),
            self.hi.is_some(),
        ]
    }
}

/// A whole problem.
#[derive(Debug)]
#[non_exhaustive]
pub struct Linear {
    /// The options, then the colours, then the breaches.
    pub variables: Vec<Variable>,
    /// One for each item, and then those that link options to their colours.
    pub constraints: Vec<Constraint>,
    /// The variable of each colour of each item.
    pub colours: IndexMap<(ItemId, u32), usize>,
}

impl Linear {
    /// As OPB has it. That has no constants and no sums of nothing, so there may be a last variable that is always 1.
    pub fn binary(problem: &Problem, part: &Subproblem, is_maximised: bool) -> Self {
        let mut linear = Self::new(problem, part, is_maximised, true);
        if problem.constant != 0 || linear.variables.is_empty() {
            linear.variables.push(Variable {
                lo: 1,
                hi: 1,
                cost: problem.constant,
            });
        }
        linear
    }

    /// Penalties count against a value that is to be `maximised`. If the variables are to be `binary`, a breach is counted in bits.
    pub fn new(problem: &Problem, part: &Subproblem, is_maximised: bool, is_binary: bool) -> Self {
        let variable = |option| Variable {
            lo: part.forced().binary_search(&option).is_ok().into(),
            hi: (problem.unchoosable.binary_search(&option).is_err()
                && part.forbidden().binary_search(&option).is_err())
            .into(),
            cost: problem.signed_cost(option),
        };
        let constraint = |item| {
            let Bounds { lo, hi, .. } = problem.bounds(item).unwrap_or(Bounds::at_most(1));
            Constraint {
                about: (item, "item"),
                terms: Vec::new(),
                lo,
                hi,
            }
        };
        let mut linear = Self {
            variables: problem.options().map(variable).collect(),
            constraints: problem.items().map(constraint).collect(),
            colours: IndexMap::new(),
        };
        let mut colours = IndexMap::new();
        for (option, entry) in problem
            .options()
            .flat_map(|option| problem.entries(option).map(move |it| (option.index(), it)))
        {
            let Some(colour) = entry.colour else {
                linear.constraints[entry.item.index()]
                    .terms
                    .push((option, entry.amount.into()));
                continue;
            };
            let colour = *colours
                .entry((entry.item, colour))
                .or_insert_with(|| linear.add(entry.item, 1, 1, 0));
            let terms = vec![(colour, 1), (option, -1)];
            linear.constraints.push(Constraint {
                about: (entry.item, "a colour of"),
                terms,
                lo: 0,
                hi: None,
            });
        }
        for (
            item,
            Bounds {
                lo,
                hi,
                short,
                over,
            },
        ) in problem.soft_items()
        {
            let reach = linear.constraints[item.index()]
                .terms
                .iter()
                .map(|it| it.1 as u64)
                .sum::<u64>();
            for (sign, penalty, most) in [
                (1, short, lo.into()),
                (-1, over, hi.map_or(0, |hi| reach.saturating_sub(hi.into()))),
            ] {
                let Some(penalty) = penalty.filter(|_| most > 0).map(i128::from) else {
                    continue;
                };
                let cost = if is_maximised { -penalty } else { penalty };
                if is_binary {
                    (0..=most.ilog2())
                        .for_each(|bit| _ = linear.add(item, sign << bit, 1, cost << bit));
                } else {
                    linear.add(item, sign, most, cost);
                }
            }
        }
        Self { colours, ..linear }
    }

    /// Adds a variable that is in the constraint of one item.
    fn add(&mut self, item: ItemId, coefficient: i128, hi: u64, cost: i128) -> usize {
        self.constraints[item.index()]
            .terms
            .push((self.variables.len(), coefficient));
        self.variables.push(Variable { lo: 0, hi, cost });
        self.variables.len() - 1
    }
}
