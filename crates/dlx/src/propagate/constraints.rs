//! A subproblem as bounds on sums of 0/1 variables, which is how clause learning and the relaxation see it.
//!
//! [`build`](super::build) makes these from a problem, and [`cut`](super::cut) adds rows to them.

use super::Lists;
use super::grounds::Grounds;
use crate::problem::{Bounds, ItemId, OptionId, Problem, Subproblem};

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

    /// The most that its false variables may add up to. Its lower bound must be within reach.
    #[inline]
    pub fn spare(self) -> u64 {
        self.reach - u64::from(self.lo)
    }
}

/// An option's use of a row: directly, or by the variable of a colour.
#[derive(Clone, Copy)]
pub(crate) struct RowUse {
    pub row: u32,
    pub amount: u32,
    pub colour: Option<u32>,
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
    /// For each row, what is left of its soft bounds, if they can cost anything. It is empty if the problem has none.
    pub(super) soft: Vec<Option<Bounds>>,
    /// What every solution costs: for the forced options, and for the bounds that those overstep.
    pub base: i128,
    /// The rows of each variable.
    pub columns: Lists,
    /// The variables of each row, by falling amount and then ascending.
    pub members: Lists,
    /// For each option's variable, the variables of its colours.
    pub colours: Lists,
    /// For each colour's variable, the variables of its options.
    pub users: Lists,
    pub(super) grounds: Option<Grounds>,
}

impl Constraints {
    /// The rows that an option's variable uses.
    #[inline]
    pub fn uses(&self, variable: u32) -> impl Iterator<Item = RowUse> + Clone {
        let plain = self.columns.entries(variable).map(|(row, amount)| RowUse {
            row,
            amount,
            colour: None,
        });
        let by_colour = |&colour: &u32| {
            self.columns.get(colour).iter().map(move |&row| RowUse {
                row,
                amount: 1,
                colour: Some(colour),
            })
        };
        plain.chain(self.colours.get(variable).iter().flat_map(by_colour))
    }

    /// Whether a variable is an option's, and not a colour's.
    #[inline]
    pub fn is_option(&self, variable: u32) -> bool {
        (variable as usize) < self.options.len()
    }

    /// The options that a variable stands for: itself, or those of a colour.
    pub fn options_of<'a>(&'a self, variable: &'a u32) -> &'a [u32] {
        if self.is_option(*variable) {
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

    /// How many of the rows are those of items. The cuts come after them.
    pub fn item_rows(&self) -> usize {
        self.rows.len() - self.cuts
    }

    #[inline]
    pub fn soft(&self, row: u32) -> Option<Bounds> {
        self.soft.get(row as usize).copied().flatten()
    }

    #[inline]
    pub fn has_amounts(&self, row: u32) -> bool {
        self.rows[row as usize].reach > self.members.span(row).len() as u64
    }

    /// The largest amount in a row. For an empty row it is 1.
    #[inline]
    pub fn largest_amount(&self, row: u32) -> u32 {
        self.members.amounts(row).first().copied().unwrap_or(1)
    }

    /// Whether a row is an item's that just counts its variables, and has no penalty.
    pub fn is_plain(&self, row: u32) -> bool {
        !self.has_amounts(row) && self.soft(row).is_none() && (row as usize) < self.item_rows()
    }

    /// Whether a row takes just one of its options.
    pub fn is_exactly_once(&self, row: u32) -> bool {
        matches!(self.rows[row as usize], Row { lo: 1, hi: 1, .. })
    }

    /// The sum of each row, where these variables have these values and the others are 0.
    pub fn row_sums(&self, support: &[(u32, f64)]) -> Vec<f64> {
        let mut sums = vec![0.0; self.rows.len()];
        for &(variable, value) in support {
            for (row, amount) in self.columns.entries(variable) {
                sums[row as usize] += value * f64::from(amount);
            }
        }
        sums
    }

    /// Takes a value for each row, and gives those that are not 0, each with its item.
    pub fn by_item<T: Default + PartialEq>(
        &self,
        by_row: impl IntoIterator<Item = T>,
    ) -> Vec<(ItemId, T)> {
        let items = self.rows.iter().map(|row| ItemId(row.item));
        items
            .zip(by_row)
            .filter(|(_, value)| *value != T::default())
            .collect()
    }

    /// The variable of an option.
    pub fn variable(&self, option: OptionId) -> Option<u32> {
        self.options.binary_search(&option).ok().map(|at| at as u32)
    }

    /// The variables of those of these options that have one.
    pub fn variables(&self, options: &[OptionId]) -> impl Iterator<Item = u32> {
        options.iter().filter_map(|&option| self.variable(option))
    }

    /// The forced options and those whose variables are true, ascending.
    pub fn chosen(&self, is_true: impl Fn(u32) -> bool) -> Vec<OptionId> {
        let mut chosen = self.forced.clone();
        for (variable, &option) in (0..).zip(&self.options) {
            if is_true(variable) {
                chosen.push(option);
            }
        }
        chosen.sort_unstable();
        chosen
    }

    /// The work of building these, or of one careful pass over them.
    pub fn work(&self) -> u64 {
        (40 * self.columns.size() + 100 * (self.columns.len() + self.rows.len())) as u64
    }
}
