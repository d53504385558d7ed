//! Local search by row weighting (after Gao, Yao, Weise and Li), for covering, packing, amounts and soft bounds.
//!
//! It keeps a set of options that is cheaper than the best solution, and so breaks some rows. Each step mends one of those by the flip
//! that does the most good for its cost, and then makes the flips that save the most for the least harm until the set is cheap enough again.
//! A row weighs more for each step that it stays broken. Colours are beyond it.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::margins::{Holder, Margins, Slopes};
use super::set::SparseSet;
use crate::engine::Meter;
use crate::problem::{OptionId, Problem};
use crate::propagate::Constraints;
use crate::tuning::local::MOST_SCANNED;

/// This is added to the price of a flip, so that one that is free has a finite merit.
const LEAST_PRICE: f64 = 0.01;

pub(crate) struct RowWeightingSearch {
    constraints: Arc<Constraints>,
    /// For each row: its sum, the variables that make that up, and the number of the flip that last changed it.
    sums: Vec<u64>,
    holders: Vec<Vec<Holder>>,
    changed_at: Vec<u64>,
    /// For each variable: whether it is in, and the number of its last flip, or 0 if it has had none.
    is_in: Vec<bool>,
    flipped_at: Vec<u64>,
    /// What each flip would add to the weight of the broken rows.
    harm: Margins,
    /// What each flip would add to the cost.
    price: Margins,
    broken: SparseSet,
    /// The variables whose flips may save something. With penalties, any may.
    savers: SparseSet,
    has_penalties: bool,
    pub cost: f64,
    /// Only sets that cost less are wanted.
    pub cutoff: f64,
    random: Xoshiro256PlusPlus,
    /// Its nodes are the flips.
    pub meter: Meter,
}

impl RowWeightingSearch {
    /// It begins from those options of `start` that it has. Without a `unit`, nothing costs anything.
    pub fn new(
        problem: &Problem,
        constraints: Arc<Constraints>,
        unit: Option<i128>,
        start: &[OptionId],
        seed: u64,
    ) -> Self {
        let Constraints { rows, options, .. } = &*constraints;
        let in_units = |cost: i128| unit.map_or(0.0, |unit| (cost / unit) as f64);
        let hard_slopes = |row| Slopes::hard(&constraints, row);
        let soft_slopes = |row| match constraints.soft(row) {
            Some(soft) => Slopes::soft(soft, in_units),
            None => Slopes::default(),
        };
        let hard: Vec<Slopes> = (0..rows.len() as u32).map(hard_slopes).collect();
        let soft: Vec<Slopes> = (0..rows.len() as u32).map(soft_slopes).collect();
        let costs = options
            .iter()
            .map(|&option| in_units(problem.signed_cost(option)));
        let penalties_when_empty: f64 = soft.iter().map(|slopes| slopes.at(0)).sum();

        let mut this = Self {
            sums: vec![0; rows.len()],
            holders: vec![Vec::new(); rows.len()],
            changed_at: vec![0; rows.len()],
            is_in: vec![false; options.len()],
            flipped_at: vec![0; options.len()],
            broken: SparseSet::new(rows.len()),
            savers: SparseSet::new(options.len()),
            has_penalties: soft.iter().any(|slopes| !slopes.is_flat()),
            cost: in_units(constraints.base) + penalties_when_empty,
            harm: Margins::new(&constraints, hard, vec![0.0; options.len()]),
            price: Margins::new(&constraints, soft, costs.collect()),
            cutoff: f64::INFINITY,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            meter: Meter {
                nodes: 0,
                work: constraints.work() / 2,
            },
            constraints: constraints.clone(),
        };
        for (at, row) in (0..).zip(rows) {
            this.broken.set(at, row.lo > 0);
        }
        for variable in 0..options.len() as u32 {
            let may_save = this.has_penalties || this.price.of(variable, false) < 0.0;
            this.savers.set(variable, may_save);
        }

        for variable in constraints.variables(start) {
            this.flip(&constraints, variable);
        }
        this
    }

    pub fn has_amounts(&self) -> bool {
        self.constraints.columns.has_amounts()
    }

    /// How many rows are broken.
    pub fn faults(&self) -> u64 {
        self.broken.len() as u64
    }

    /// Takes steps for about this much work, or up to a solution below the cutoff. Its cost then becomes the cutoff.
    pub fn advance(&mut self, work: u64) -> Option<Vec<OptionId>> {
        let constraints = self.constraints.clone();
        let until = self.meter.work.saturating_add(work);
        while self.meter.work < until {
            self.meter.work += 60;
            let is_wanted = self.broken.is_empty() && self.cost < self.cutoff;
            if !is_wanted {
                self.step(&constraints, until.saturating_add(work));
                continue;
            }

            // Every saving that does no harm is made before the solution is shown.
            match self.best_saver(None) {
                Some(variable) if self.is_harmless(variable) => self.flip(&constraints, variable),
                _ => {
                    self.cutoff = self.cost;
                    return Some(constraints.chosen(|variable| self.is_in[variable as usize]));
                }
            }
        }
        None
    }

    /// Mends a row, saves until the set is cheap enough or the work reaches `until`, and raises the weights of the broken rows.
    fn step(&mut self, constraints: &Constraints, until: u64) {
        let mender = self.best_mender(constraints);
        if let Some(variable) = mender {
            self.flip(constraints, variable);
        }

        while self.cost >= self.cutoff && self.meter.work < until {
            let Some(variable) = self.best_saver(mender) else {
                break;
            };
            self.flip(constraints, variable);
        }

        // While the first set is being built, and gains by each flip, the weights stay.
        let is_stuck =
            self.cutoff.is_finite() || mender.is_none_or(|variable| self.is_harmless(variable));
        if is_stuck {
            for &row in self.broken.as_slice().iter().take(MOST_SCANNED) {
                let sum = self.sums[row as usize];
                let holders = &self.holders[row as usize];
                self.meter.work += self.harm.steepen(constraints, row, sum, holders);
            }
        }
    }

    /// Whether flipping a variable would add nothing to the weight of the broken rows.
    fn is_harmless(&self, variable: u32) -> bool {
        self.harm.of(variable, self.is_in[variable as usize]) <= 0.0
    }

    /// Whether a variable may be flipped to mend a row. A flip is not taken back until one of its rows has changed.
    #[inline]
    fn may_flip(&self, constraints: &Constraints, variable: u32) -> bool {
        let flipped_at = self.flipped_at[variable as usize];
        let has_changed = |&row: &u32| self.changed_at[row as usize] > flipped_at;
        flipped_at == 0 || constraints.columns.get(variable).iter().any(has_changed)
    }

    /// The flip that does the most good for its price, for a random broken row. Ties go to the oldest.
    fn best_mender(&mut self, constraints: &Constraints) -> Option<u32> {
        let place = self.random.random_range(0..self.broken.len().max(1) as u32);
        let row = *self.broken.as_slice().get(place as usize)?;

        // A row that is over its bound needs a holder taken out. One that is short needs a member put in.
        let is_over = self.sums[row as usize] > constraints.rows[row as usize].hi;
        let holders = &self.holders[row as usize];
        let members = constraints.members.get(row);
        let count = if is_over {
            holders.len()
        } else {
            members.len()
        };

        let mut best = None;
        let mut best_merit = f64::NEG_INFINITY;
        let mut best_flipped_at = 0;
        for at in window(count, &mut self.random) {
            let variable = if is_over {
                holders[at].variable
            } else {
                members[at]
            };
            let gain = -self.harm.of(variable, is_over);
            let price = self.price.of(variable, is_over).max(0.0) + LEAST_PRICE;
            let merit = if gain > 0.0 { gain / price } else { gain };
            let flipped_at = self.flipped_at[variable as usize];

            let is_better =
                merit > best_merit || (merit == best_merit && flipped_at < best_flipped_at);
            if is_better
                && self.is_in[variable as usize] == is_over
                && self.may_flip(constraints, variable)
            {
                best = Some(variable);
                best_merit = merit;
                best_flipped_at = flipped_at;
            }
        }
        self.meter.work += 8 * count.min(MOST_SCANNED) as u64;
        best
    }

    /// The flip that does the least harm for what it saves, other than that of `spared`. Ties go to the oldest.
    fn best_saver(&mut self, spared: Option<u32>) -> Option<u32> {
        let savers = self.savers.as_slice();
        let mut best = None;
        let mut best_rate = f64::INFINITY;
        let mut best_flipped_at = 0;
        for &variable in &savers[window(savers.len(), &mut self.random)] {
            let is_in = self.is_in[variable as usize];
            let harm = self.harm.of(variable, is_in);
            let saving = -self.price.of(variable, is_in);
            if saving > 0.0 && harm <= best_rate * saving && Some(variable) != spared {
                let rate = harm / saving;
                let flipped_at = self.flipped_at[variable as usize];
                if rate < best_rate || flipped_at < best_flipped_at {
                    best = Some(variable);
                    best_rate = rate;
                    best_flipped_at = flipped_at;
                }
            }
        }
        self.meter.work += 6 * savers.len().min(MOST_SCANNED) as u64;
        best
    }

    fn flip(&mut self, constraints: &Constraints, variable: u32) {
        let was_in = self.is_in[variable as usize];
        let harm = self.harm.of(variable, was_in);
        let price = self.price.of(variable, was_in);
        self.meter.nodes += 1;
        self.cost += price;
        self.is_in[variable as usize] = !was_in;
        self.flipped_at[variable as usize] = self.meter.nodes;

        // The variable is not among the holders of a row while the margins of that row are shifted.
        for (row, amount) in constraints.columns.entries(variable) {
            let sum = self.sums[row as usize];
            if was_in {
                let holders = &mut self.holders[row as usize];
                let place = holders
                    .iter()
                    .position(|holder| holder.variable == variable);
                holders.swap_remove(place.expect("it holds the row"));
                self.set_sum(constraints, row, sum - u64::from(amount));
            } else {
                self.set_sum(constraints, row, sum + u64::from(amount));
                self.holders[row as usize].push(Holder { variable, amount });
            }
        }

        if !was_in {
            self.harm.note_entry(variable, harm);
            self.price.note_entry(variable, price);
        }
        self.savers.set(variable, self.has_penalties || price > 0.0);
    }

    /// Changes the sum of a row, and the margins of its variables with it.
    #[inline]
    fn set_sum(&mut self, constraints: &Constraints, row: u32, sum: u64) {
        let old_sum = self.sums[row as usize];
        let holders = &self.holders[row as usize];
        self.meter.work += 40 + holders.len() as u64;
        self.meter.work += self.harm.shift(constraints, row, old_sum, sum, holders);
        if self.has_penalties {
            self.meter.work += self.price.shift(constraints, row, old_sum, sum, holders);
        }

        let bounds = constraints.rows[row as usize];
        self.sums[row as usize] = sum;
        self.changed_at[row as usize] = self.meter.nodes;
        self.broken
            .set(row, sum < bounds.lo.into() || sum > bounds.hi);
    }
}

/// All of a list, or as much of a long one as is worth scanning.
fn window(length: usize, random: &mut Xoshiro256PlusPlus) -> std::ops::Range<usize> {
    if length <= MOST_SCANNED {
        return 0..length;
    }
    let middle = random.random_range(0..length as u32) as usize;
    middle.saturating_sub(MOST_SCANNED / 2)..length.min(middle + MOST_SCANNED / 2)
}
