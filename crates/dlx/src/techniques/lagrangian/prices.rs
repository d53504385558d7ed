//! What the soft bounds charge a block for each use, in the augmented Lagrangian method (Hestenes, 1969; Powell, 1969).
//!
//! The true penalties make a block fill any gap that the others have left, whatever that costs it. No block then makes way for one that
//! would do it better. So each row has a *multiplier*, which learns what a use is worth, and a penalty that sets in gradually. The
//! *stiffness* says how fast; as that grows, the charges become the true penalties.

use crate::problem::Bounds;
use crate::propagate::Constraints;

pub(super) struct Multipliers {
    /// One for each row; a hard row has no penalties.
    rows: Vec<SoftRow>,
    /// By how much the charge for a typical use rises with each such use.
    pub stiffness: f64,
}

struct SoftRow {
    bounds: Bounds,
    /// The mean amount of its options.
    typical: f64,
    /// What the blocks add up to in this row, without any block that is moving.
    sum: u64,
    /// What one more use of the row has been found to be worth.
    multiplier: f64,
}

/// How far a sum is beyond one bound, and the penalty for each unit of that.
#[derive(Clone, Copy)]
struct Overshoot {
    size: f64,
    penalty: f64,
}

impl Overshoot {
    /// The charge is a parabola until that is as steep as the true penalty, and a line from there on.
    fn charge(self, curvature: f64) -> f64 {
        let curved = self.size.min(self.penalty / curvature);
        curvature * curved * curved / 2.0 + self.penalty * (self.size - curved)
    }

    /// How fast the charge rises with the size.
    fn slope(self, curvature: f64) -> f64 {
        (curvature * self.size).min(self.penalty)
    }
}

impl SoftRow {
    fn curvature(&self, stiffness: f64) -> f64 {
        stiffness / (self.typical * self.typical)
    }

    /// The breaches of the lower bound and of the upper, once the multiplier has shifted the sum.
    fn breaches(&self, sum: u64, curvature: f64) -> [Overshoot; 2] {
        let Bounds {
            lo,
            hi,
            short,
            over,
        } = self.bounds;
        let shifted = sum as f64 - self.multiplier / curvature;
        let breach = |size: f64, penalty: Option<u64>| Overshoot {
            size: size.max(0.0),
            penalty: penalty.unwrap_or(0) as f64,
        };
        [
            breach(f64::from(lo) - shifted, short),
            breach(hi.map_or(0.0, |hi| shifted - f64::from(hi)), over),
        ]
    }

    fn charge(&self, sum: u64, stiffness: f64) -> f64 {
        let curvature = self.curvature(stiffness);
        let [short, over] = self.breaches(sum, curvature);
        short.charge(curvature) + over.charge(curvature)
    }
}

impl Multipliers {
    pub fn new(constraints: &Constraints) -> Self {
        let row = |row: u32| {
            let total_amount = constraints.rows[row as usize].reach as f64;
            let options = constraints.members.span(row).len() as f64;
            SoftRow {
                bounds: constraints.soft(row).unwrap_or(Bounds::at_least(0)),
                typical: (total_amount / options).max(1.0),
                sum: 0,
                multiplier: 0.0,
            }
        };
        Self {
            rows: (0..constraints.rows.len() as u32).map(row).collect(),
            stiffness: 1.0,
        }
    }

    pub fn add(&mut self, row: u32, amount: u32) {
        self.rows[row as usize].sum += u64::from(amount);
    }

    pub fn remove(&mut self, row: u32, amount: u32) {
        self.rows[row as usize].sum -= u64::from(amount);
    }

    /// What a further use of a row would be charged. It is negative if the use is wanted.
    pub fn of(&self, row: u32, amount: u32) -> f64 {
        let row = &self.rows[row as usize];
        let with = row.charge(row.sum + u64::from(amount), self.stiffness);
        let without = row.charge(row.sum, self.stiffness);
        with - without
    }

    /// Moves each multiplier this share of the way to what a use is worth at present.
    pub fn learn(&mut self, share: f64) {
        for row in &mut self.rows {
            let curvature = row.curvature(self.stiffness);
            let [short, over] = row.breaches(row.sum, curvature);
            let worth = short.slope(curvature) - over.slope(curvature);
            row.multiplier += share * (worth - row.multiplier);
        }
    }

    /// The true penalties of all the rows.
    pub fn penalties(&self) -> i128 {
        self.rows
            .iter()
            .map(|row| row.bounds.penalty(row.sum))
            .sum()
    }

    /// The greatest penalty for a typical use; at least 1.
    pub fn dearest(&self) -> f64 {
        let of_row = |row: &SoftRow| {
            let penalty = row.bounds.short.max(row.bounds.over).unwrap_or(0);
            penalty as f64 * row.typical
        };
        self.rows.iter().map(of_row).fold(1.0, f64::max)
    }
}
