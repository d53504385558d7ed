//! A problem as linear constraints on whole numbers: a plain transcription, for other solvers and for proofs.
//!
//! The first variables are the options. Each colour of each item has a variable too: an option with that colour implies it, and it
//! uses the item once. A soft bound has slack variables, which make up what is short or take away what is over.

use indexmap::IndexMap;

use dlx_links::{Bounds, Entry, ItemId, OptionId, Problem, Subproblem};

/// A whole number between two bounds.
#[derive(Debug)]
#[non_exhaustive]
pub struct Variable {
    /// Its least value.
    pub lo: u64,
    /// Its greatest value.
    pub hi: u64,
    /// What each unit adds to the objective.
    pub cost: i128,
}

/// Bounds on a sum.
#[derive(Debug)]
#[non_exhaustive]
pub struct Constraint {
    /// The item that it is about, and the words that come before that item's name in a comment.
    pub about: (ItemId, &'static str),
    /// Variables with their coefficients.
    pub terms: Vec<(usize, i128)>,
    /// The least that they may add up to.
    pub lo: u32,
    /// The most, unless that side is open.
    pub hi: Option<u32>,
}

impl Constraint {
    /// Whether OPB states its lower bound, and whether it states its upper bound.
    pub fn sides(&self) -> [bool; 2] {
        let states_lower = self.lo > 0 || self.hi.is_none_or(|hi| hi == 0);
        let states_upper = self.hi.is_some();
        [states_lower, states_upper]
    }
}

/// A whole problem.
#[derive(Debug)]
#[non_exhaustive]
pub struct Linear {
    /// The options, then the colours, then the slack variables of the soft bounds.
    pub variables: Vec<Variable>,
    /// One for each item, and then those that link options to their colours.
    pub constraints: Vec<Constraint>,
    /// The variable of each colour of each item.
    pub colours: IndexMap<(ItemId, u32), usize>,
}

impl Linear {
    /// The problem as OPB has it. OPB has no constants and no empty sums, so there may be a last variable that is always 1.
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

    /// Transcribes a problem, with the options that `part` forces or forbids fixed.
    ///
    /// If `is_maximised`, penalties count against the objective. If `is_binary`, each slack has a variable for each of its bits.
    pub fn new(problem: &Problem, part: &Subproblem, is_maximised: bool, is_binary: bool) -> Self {
        let variable = |option| {
            let is_forced = part.forced().binary_search(&option).is_ok();
            let is_allowed = problem.unchoosable.binary_search(&option).is_err()
                && part.forbidden().binary_search(&option).is_err();
            Variable {
                lo: if is_forced { 1 } else { 0 },
                hi: if is_allowed { 1 } else { 0 },
                cost: problem.signed_cost(option),
            }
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

        for option in problem.options() {
            for entry in problem.entries(option) {
                linear.add_entry(option, entry);
            }
        }
        for (item, bounds) in problem.soft_items() {
            linear.add_slacks(item, bounds, is_maximised, is_binary);
        }
        linear
    }

    /// Puts an option into the constraint of an item, or makes it imply its colour of that item.
    fn add_entry(&mut self, option: OptionId, entry: Entry) {
        let Some(colour) = entry.colour else {
            let terms = &mut self.constraints[entry.item.index()].terms;
            terms.push((option.index(), entry.amount.into()));
            return;
        };
        let colour_variable = self.colour_variable(entry.item, colour);
        self.constraints.push(Constraint {
            about: (entry.item, "a colour of"),
            terms: vec![(colour_variable, 1), (option.index(), -1)],
            lo: 0,
            hi: None,
        });
    }

    /// The variable of one colour of an item, which is added if it is new.
    fn colour_variable(&mut self, item: ItemId, colour: u32) -> usize {
        if let Some(&known) = self.colours.get(&(item, colour)) {
            return known;
        }
        let variable = self.add_variable(item, 1, 1, 0);
        self.colours.insert((item, colour), variable);
        variable
    }

    /// Adds the variables that let an item be short of its soft bounds, or over them, at a price.
    fn add_slacks(&mut self, item: ItemId, bounds: Bounds, is_maximised: bool, is_binary: bool) {
        let terms = &self.constraints[item.index()].terms;
        let reach: u64 = terms.iter().map(|&(_, amount)| amount as u64).sum();
        let most_short = u64::from(bounds.lo);
        let most_over = bounds.hi.map_or(0, |hi| reach.saturating_sub(hi.into()));

        for (sign, penalty, most) in [(1, bounds.short, most_short), (-1, bounds.over, most_over)] {
            let Some(penalty) = penalty.map(i128::from) else {
                continue;
            };
            if most == 0 {
                continue;
            }
            let cost = if is_maximised { -penalty } else { penalty };
            if is_binary {
                for bit in 0..=most.ilog2() {
                    self.add_variable(item, sign << bit, 1, cost << bit);
                }
            } else {
                self.add_variable(item, sign, most, cost);
            }
        }
    }

    /// Adds a variable that is in the constraint of one item, and gives its index.
    fn add_variable(&mut self, item: ItemId, coefficient: i128, hi: u64, cost: i128) -> usize {
        let variable = self.variables.len();
        self.variables.push(Variable { lo: 0, hi, cost });
        self.constraints[item.index()]
            .terms
            .push((variable, coefficient));
        variable
    }
}
