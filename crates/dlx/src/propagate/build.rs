//! Building the constraints of a subproblem, and narrowing them once more variables have values.
//!
//! Forced options are taken off the bounds of their items. Options that no longer fit get no variable, and items that can no longer
//! bind get no row.

use std::sync::Arc;

use foldhash::HashMap;

use super::cut::room_left;
use super::grounds::Grounds;
use super::{Constraints, Lists, Row};
use crate::problem::{Bounds, Entry, ItemId, OptionId, Problem, Subproblem};
use crate::proof::Prover;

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
            let assumptions = this.assumptions(problem);
            let forbidden = assumptions.forbidden().iter();
            prover.fix(forbidden.map(|&option| !prover.option(option)));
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
        let forced = self.chosen(|variable| value(variable) == Some(true));
        let free = (0..self.options.len() as u32)
            .filter(|&variable| value(variable).is_none())
            .map(|variable| self.options[variable as usize]);
        let narrowed = Self::among(problem, forced, free, implied, prover);
        if self.cuts == 0 {
            return Arc::new(narrowed);
        }

        let cuts = self
            .cuts()
            .map(|(number, cut)| (number, cut.narrowed(self, &narrowed, &value)))
            .collect();
        Arc::new(narrowed.with_cuts(cuts))
    }

    /// The constraints on those of the `allowed` options that fit beside the forced ones.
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
        let times_used = |item: ItemId| used[item.index()].times;
        let mut demands = Demands::after(problem, &forced, times_used);

        let fits = |entry: Entry| {
            let item = entry.item.index();
            let shares_colour = entry.colour.is_some() && entry.colour == used[item].colour;
            demands.rows[item].hi >= entry.amount.into() || shares_colour
        };
        let is_compatible = |option: OptionId| {
            problem.entries(option).all(fits) && forced.binary_search(&option).is_err()
        };
        let options: Vec<OptionId> = allowed
            .filter(|&option| {
                problem.is_choosable(option.0) && (forced.is_empty() || is_compatible(option))
            })
            .collect();

        let colours = demands.add_options(problem, &options);
        let rows = demands.binding_rows(implied);
        let soft = demands.soft_bounds(&rows);

        let columns = columns(problem, &rows, &options, &colours.meanings);
        let mut members = columns.transposed(rows.len(), 0..columns.len() as u32);
        members.sort_by_amount();
        let users = colours.users();

        let grounds = prover.map(|prover| Grounds {
            prover: prover.clone(),
            colours: colours.meanings,
            overstepped: overstepped(problem, times_used),
            cuts: Vec::new(),
        });
        Self {
            forced,
            options,
            rows,
            cuts: 0,
            soft,
            base: demands.base,
            columns,
            members,
            colours: colours.of_options,
            users,
            grounds,
        }
    }
}

/// What the items still ask for once the forced options are taken.
struct Demands {
    /// One for every item.
    rows: Vec<Row>,
    /// The soft bounds of every item, or none at all unless the problem is relaxed.
    soft: Vec<Option<Bounds>>,
    /// What the forced options cost, with the penalties for the bounds that they overstep.
    base: i128,
}

/// The variables that stand for colours.
struct ColourVariables {
    /// For each option, those of its colours.
    of_options: Lists,
    /// The item and the colour of each.
    meanings: Vec<(ItemId, u32)>,
}

impl ColourVariables {
    /// For each variable, the options that have it as a colour. With no colours there are no lists at all.
    fn users(&self) -> Lists {
        let options = self.of_options.len();
        let variables = if self.meanings.is_empty() {
            0
        } else {
            options + self.meanings.len()
        };
        self.of_options.transposed(variables, 0..options as u32)
    }
}

impl Demands {
    fn after(problem: &Problem, forced: &[OptionId], times_used: impl Fn(ItemId) -> u64) -> Self {
        let forced_cost: i128 = forced
            .iter()
            .map(|&option| problem.signed_cost(option))
            .sum();
        let mut base = problem.constant + forced_cost;
        let mut soft = if problem.is_relaxed {
            problem.soft.clone()
        } else {
            Vec::new()
        };

        let mut rows = Vec::with_capacity(problem.items.len());
        for (item, hard) in problem.items().zip(&problem.items) {
            let times = times_used(item);
            rows.push(Row {
                item: item.0,
                lo: u64::from(hard.lo).saturating_sub(times) as u32,
                hi: room_left(hard.hi, times),
                reach: 0,
            });
            if times > 0
                && let Some(Some(bounds)) = soft.get_mut(item.index())
            {
                // This may saturate. Only a query that has checked the width of its sums looks at the base.
                base = base.saturating_add(bounds.penalty(times.max(bounds.lo.into())));
                *bounds = bounds.less(times);
            }
        }
        Self { rows, soft, base }
    }

    /// Adds the options to the reach of their rows, and gives each of their colours a variable.
    fn add_options(&mut self, problem: &Problem, options: &[OptionId]) -> ColourVariables {
        let mut of_options = Lists::default();
        let mut meanings = Vec::new();
        let mut variables = HashMap::default();
        for &option in options {
            for entry in problem.entries(option) {
                let row = &mut self.rows[entry.item.index()];
                let Some(colour) = entry.colour else {
                    row.reach += u64::from(entry.amount);
                    continue;
                };
                // A forced option has given the item this colour already.
                if row.hi == 0 {
                    continue;
                }
                let next = (options.len() + meanings.len()) as u32;
                let variable = *variables.entry((entry.item, colour)).or_insert(next);
                if variable == next {
                    row.reach += 1;
                    meanings.push((entry.item, colour));
                }
                of_options.push_value(variable);
            }
            of_options.end_list();
        }
        ColourVariables {
            of_options,
            meanings,
        }
    }

    /// The soft bounds of a row, if any sum within its reach has a penalty.
    fn costly_bounds(&self, row: &Row) -> Option<Bounds> {
        let bounds = self.soft.get(row.item as usize).copied().flatten();
        bounds.filter(|bounds| bounds.penalty(0).max(bounds.penalty(row.reach)) > 0)
    }

    /// Those bounds for each of these rows, or none at all if no item has any.
    fn soft_bounds(&self, rows: &[Row]) -> Vec<Option<Bounds>> {
        if self.soft.is_empty() {
            return Vec::new();
        }
        rows.iter().map(|row| self.costly_bounds(row)).collect()
    }

    /// The rows that can be broken or can cost something, but for those of the `implied` items.
    fn binding_rows(&self, implied: &[bool]) -> Vec<Row> {
        let binds =
            |row: &Row| row.lo > 0 || row.reach > row.hi || self.costly_bounds(row).is_some();
        let is_implied = |row: &Row| implied.get(row.item as usize) == Some(&true);
        let rows = self.rows.iter().copied();
        rows.filter(|row| binds(row) && !is_implied(row)).collect()
    }
}

/// The rows of each option, and then of each colour.
fn columns(
    problem: &Problem,
    rows: &[Row],
    options: &[OptionId],
    colours: &[(ItemId, u32)],
) -> Lists {
    let mut row_of_item = vec![None; problem.items.len()];
    for (at, row) in (0..).zip(rows) {
        row_of_item[row.item as usize] = Some(at);
    }

    let in_row = |item: ItemId, amount: u32| Some((row_of_item[item.index()]?, amount));
    let mut columns = Lists::default();
    for &option in options {
        let plain = problem
            .entries(option)
            .filter(|entry| entry.colour.is_none());
        columns.push_with_amounts(plain.filter_map(|entry| in_row(entry.item, entry.amount)));
    }
    for &(item, _) in colours {
        match in_row(item, 1) {
            Some(entry) => columns.push_with_amounts([entry]),
            None => columns.end_list(),
        }
    }
    columns
}

/// The items whose soft upper bounds the forced options overstep at a cost, with the penalty for each unit.
fn overstepped(problem: &Problem, times_used: impl Fn(ItemId) -> u64) -> Vec<(ItemId, u64)> {
    let mut overstepped = Vec::new();
    for (item, bounds) in problem.soft_items() {
        if let Some(penalty) = bounds.over
            && penalty > 0
            && bounds.excess(times_used(item)) > 0
        {
            overstepped.push((item, penalty));
        }
    }
    overstepped
}
