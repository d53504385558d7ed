//! Local search by row weighting (after Gao, Yao, Weise and Li), for covering, packing, amounts and soft bounds.
//!
//! It keeps a set of options that is cheaper than the best solution, and so breaks some rows. Each step mends one of those by the flip
//! that does the most good for its cost, and then makes the flips that save the most for the least harm until the set is cheap enough again.
//! A row weighs more for each step that it stays broken. Colours are beyond it.

use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::margins::{Margins, Slopes};
use super::set::Set;
use crate::engine::Meter;
use crate::problem::{OptionId, Problem};
use crate::propagate::Constraints;
use crate::tuning::local::MOST_SCANNED;

pub(crate) struct Weighting {
    constraints: Arc<Constraints>,
    /// For each row: its sum, the variables that make that up, and the flip that last changed it.
    sums: Vec<u64>,
    holders: Vec<Vec<(u32, u32)>>,
    changed: Vec<u64>,
    /// For each variable: whether it is in, and the flip that made it so.
    is_in: Vec<bool>,
    flipped: Vec<u64>,
    /// What each flip would add to the weight of the broken rows, and to the cost.
    harm: Margins,
    price: Margins,
    broken: Set,
    /// The variables whose flips may save something.
    savers: Set,
    is_soft: bool,
    pub cost: f64,
    /// Only sets that cost less are wanted.
    pub cutoff: f64,
    random: Xoshiro256PlusPlus,
    pub meter: Meter,
}

impl Weighting {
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
        let hard = (0..rows.len() as u32)
            .map(|row| Slopes::hard(&constraints, row))
            .collect();
        let soft = |row| {
            constraints
                .soft(row)
                .map_or(Slopes::default(), |soft| Slopes::soft(soft, in_units))
        };
        let soft = Vec::from_iter((0..rows.len() as u32).map(soft));
        let costs = options.iter().map(|&it| in_units(problem.signed_cost(it)));
        let mut this = Self {
            sums: vec![0; rows.len()],
            holders: vec![Vec::new(); rows.len()],
            changed: vec![0; rows.len()],
            is_in: vec![false; options.len()],
            flipped: vec![0; options.len()],
            broken: Set::new(rows.len()),
            savers: Set::new(options.len()),
            is_soft: soft.iter().any(|it| !it.is_flat()),
            cost: in_units(constraints.base) + soft.iter().map(|it| it.at(0)).sum::<f64>(),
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
        rows.iter()
            .zip(0..)
            .for_each(|(row, at)| this.broken.put(at, row.lo > 0));
        (0..options.len() as u32).for_each(|it| {
            this.savers
                .put(it, this.is_soft || this.price.of(it, false) < 0.0)
        });
        start
            .iter()
            .filter_map(|&option| constraints.variable(option))
            .for_each(|it| this.flip(&constraints, it));
        this
    }

    pub fn has_amounts(&self) -> bool {
        self.constraints.columns.has_amounts()
    }

    /// How many rows are broken.
    pub fn faults(&self) -> u64 {
        self.broken.list.len() as u64
    }

    /// Takes steps for about this long, or up to a solution below the cutoff, which then becomes that.
    pub fn advance(&mut self, work: u64) -> Option<Vec<OptionId>> {
        let constraints = self.constraints.clone();
        let until = self.meter.work.saturating_add(work);
        while self.meter.work < until {
            self.meter.work += 60;
            if self.broken.list.is_empty() && self.cost < self.cutoff {
                // What can be saved for nothing is, before the solution is shown.
                match self
                    .saver(u32::MAX)
                    .filter(|&it| self.harm.of(it, self.is_in[it as usize]) <= 0.0)
                {
                    Some(variable) => self.flip(&constraints, variable),
                    None => {
                        self.cutoff = self.cost;
                        return Some(constraints.chosen(|variable| self.is_in[variable as usize]));
                    }
                }
                continue;
            }
            let mended = self
                .mender(&constraints)
                .inspect(|&variable| self.flip(&constraints, variable));
            while self.cost >= self.cutoff && self.meter.work < until.saturating_add(work) {
                let Some(variable) = self.saver(mended.unwrap_or(u32::MAX)) else {
                    break;
                };
                self.flip(&constraints, variable);
            }
            // While the first set is being built, and gains by each flip, the weights stay.
            let is_stuck = self.cutoff.is_finite()
                || mended.is_none_or(|it| self.harm.of(it, self.is_in[it as usize]) <= 0.0);
            for &row in self
                .broken
                .list
                .iter()
                .take(if is_stuck { MOST_SCANNED } else { 0 })
            {
                self.meter.work += self.harm.steepen(
                    &constraints,
                    row,
                    self.sums[row as usize],
                    &self.holders[row as usize],
                );
            }
        }
        None
    }

    /// The best flip for a random broken row. One is not taken back until something near it has changed, and ties go to the oldest.
    fn mender(&mut self, constraints: &Constraints) -> Option<u32> {
        let row = *self.broken.list.get(
            self.random
                .random_range(0..self.broken.list.len().max(1) as u32) as usize,
        )?;
        let is_over = self.sums[row as usize] > constraints.rows[row as usize].hi;
        let members = constraints.members.get(row);
        let mut best = (f64::NEG_INFINITY, 0, None);
        let mut weigh = |variable: u32| {
            let gain = -self.harm.of(variable, is_over);
            let price = self.price.of(variable, is_over).max(0.0) + 0.01;
            let merit = if gain > 0.0 { gain / price } else { gain };
            let age = self.flipped[variable as usize];
            if (merit > best.0 || merit == best.0 && age < best.1)
                && self.is_in[variable as usize] == is_over
                && (age == 0
                    || constraints
                        .columns
                        .get(variable)
                        .iter()
                        .any(|&row| self.changed[row as usize] > age))
            {
                best = (merit, age, Some(variable));
            }
        };
        let count = if is_over {
            self.holders[row as usize].len()
        } else {
            members.len()
        };
        for at in window(count, &mut self.random) {
            weigh(if is_over {
                self.holders[row as usize][at].0
            } else {
                members[at]
            });
        }
        self.meter.work += 8 * count.min(MOST_SCANNED) as u64;
        best.2
    }

    /// The flip that does the least harm for what it saves.
    fn saver(&mut self, spared: u32) -> Option<u32> {
        let mut best = (f64::INFINITY, 0, None);
        let savers = &self.savers.list;
        for &variable in &savers[window(savers.len(), &mut self.random)] {
            let is_in = self.is_in[variable as usize];
            let harm = self.harm.of(variable, is_in);
            let saving = -self.price.of(variable, is_in);
            if saving > 0.0 && harm <= best.0 * saving && variable != spared {
                let rate = harm / saving;
                let age = self.flipped[variable as usize];
                best = if rate < best.0 || age < best.1 {
                    (rate, age, Some(variable))
                } else {
                    best
                };
            }
        }
        self.meter.work += 6 * savers.len().min(MOST_SCANNED) as u64;
        best.2
    }

    fn flip(&mut self, constraints: &Constraints, variable: u32) {
        let was_in = self.is_in[variable as usize];
        self.meter.nodes += 1;
        self.cost += self.price.of(variable, was_in);
        let before = [&self.harm, &self.price].map(|margins| margins.of(variable, was_in));
        self.is_in[variable as usize] = !was_in;
        self.flipped[variable as usize] = self.meter.nodes;
        for (row, amount) in constraints.columns.entries(variable) {
            let old = self.sums[row as usize];
            let holders = &mut self.holders[row as usize];
            let bounds = constraints.rows[row as usize];
            let new = if was_in {
                old - u64::from(amount)
            } else {
                old + u64::from(amount)
            };
            if was_in {
                holders.swap_remove(
                    holders
                        .iter()
                        .position(|it| it.0 == variable)
                        .expect("it holds the row"),
                );
            }
            self.meter.work +=
                40 + holders.len() as u64 + self.harm.shift(constraints, row, [old, new], holders);
            if self.is_soft {
                self.meter.work += self.price.shift(constraints, row, [old, new], holders);
            }
            holders.extend((!was_in).then_some((variable, amount)));
            self.sums[row as usize] = new;
            self.changed[row as usize] = self.meter.nodes;
            self.broken
                .put(row, new < bounds.lo.into() || new > bounds.hi);
        }
        if !was_in {
            self.harm.note_entry(variable, before[0]);
            self.price.note_entry(variable, before[1]);
        }
        self.savers.put(variable, self.is_soft || before[1] > 0.0);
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
