//! A sum of one convex function for each row, and the *margin* of each variable: by how much its flip would change the sum.
//!
//! Row weighting compares many flips for each one that it makes, so the margins are kept up to date instead of being worked out.

use crate::problem::Bounds;
use crate::propagate::Constraints;

/// A function of a row's sum. It is 0 from `lo` to `hi`, and rises by `short` for each unit below and by `over` for each above.
#[derive(Clone, Copy, Default)]
pub(super) struct Slopes {
    lo: i64,
    hi: i64,
    short: f64,
    over: f64,
}

impl Slopes {
    /// For the hard bounds of a row. One of its variables counts about 1, whatever the amounts.
    pub fn hard(constraints: &Constraints, row: u32) -> Self {
        let bounds = constraints.rows[row as usize];
        let length = constraints.members.span(row).len() as u64;
        let mean_amount = bounds.reach / length.max(1);
        // The slope is a power of two, so that sums of it stay exact.
        let slope = 1.0 / mean_amount.next_power_of_two() as f64;
        Self {
            lo: bounds.lo.into(),
            hi: bounds.hi as i64,
            short: slope,
            over: slope,
        }
    }

    /// For soft bounds, whose slopes are their penalties.
    pub fn soft(bounds: Bounds, in_units: impl Fn(i128) -> f64) -> Self {
        Self {
            lo: bounds.lo.into(),
            hi: bounds.hi.map_or(i64::MAX, i64::from),
            short: in_units(bounds.short.unwrap_or(0).into()),
            over: in_units(bounds.over.unwrap_or(0).into()),
        }
    }

    pub fn is_flat(self) -> bool {
        self.short + self.over == 0.0
    }

    #[inline]
    pub fn at(self, sum: i64) -> f64 {
        let shortfall = (self.lo - sum).max(0);
        let excess = sum.max(self.hi) - self.hi;
        shortfall as f64 * self.short + excess as f64 * self.over
    }

    /// By how much the function rises if the sum changes by `step`.
    #[inline]
    fn rise(self, sum: u64, step: i64) -> f64 {
        self.at(sum as i64 + step) - self.at(sum as i64)
    }
}

/// A variable that is in, and its amount in one row.
#[derive(Clone, Copy)]
pub(super) struct Holder {
    pub variable: u32,
    pub amount: u32,
}

#[derive(Clone, Copy)]
struct WeightedSlopes {
    slopes: Slopes,
    /// How many times over the slopes count.
    weight: f64,
}

/// The two margins of a variable are those of putting it in and of taking it out. The second holds only while it is in.
/// They are an array so that [`Margins::of`] needs no branch.
const ENTERING: usize = 0;
const LEAVING: usize = 1;

pub(super) struct Margins {
    rows: Vec<WeightedSlopes>,
    margins: Vec<[f64; 2]>,
}

impl Margins {
    /// Starts with every variable out. A variable adds its `own` value to the sum, beside what it does to the rows.
    pub fn new(constraints: &Constraints, rows: Vec<Slopes>, own: Vec<f64>) -> Self {
        let mut margins = vec![[0.0; 2]; own.len()];
        for (variable, own) in (0..).zip(own) {
            let entries = constraints.columns.entries(variable);
            let rises = entries.map(|(row, amount)| rows[row as usize].rise(0, amount.into()));
            margins[variable as usize][ENTERING] = own + rises.sum::<f64>();
        }
        let weighted = |slopes| WeightedSlopes {
            slopes,
            weight: 1.0,
        };
        Self {
            margins,
            rows: rows.into_iter().map(weighted).collect(),
        }
    }

    /// What flipping a variable would add to the sum.
    #[inline]
    pub fn of(&self, variable: u32, is_in: bool) -> f64 {
        let side = if is_in { LEAVING } else { ENTERING };
        self.margins[variable as usize][side]
    }

    /// Notes that a variable has been put in, and has added so much.
    pub fn note_entry(&mut self, variable: u32, added: f64) {
        self.margins[variable as usize][LEAVING] = -added;
    }

    /// Notes that a flip has changed a row's sum, and gives the work of that. `holders` leaves out the flipped variable.
    #[inline]
    pub fn shift(
        &mut self,
        constraints: &Constraints,
        row: u32,
        old_sum: u64,
        new_sum: u64,
        holders: &[Holder],
    ) -> u64 {
        let WeightedSlopes { slopes, weight } = self.rows[row as usize];
        let change = |step| weight * (slopes.rise(new_sum, step) - slopes.rise(old_sum, step));
        self.add(constraints, row, holders, change)
    }

    /// Adds 1 to the weight of a row, and gives the work of that.
    #[inline]
    pub fn steepen(
        &mut self,
        constraints: &Constraints,
        row: u32,
        sum: u64,
        holders: &[Holder],
    ) -> u64 {
        self.rows[row as usize].weight += 1.0;
        let slopes = self.rows[row as usize].slopes;
        20 + self.add(constraints, row, holders, |step| slopes.rise(sum, step))
    }

    /// Adds `change(step)` to each margin in a row, where `step` is what that flip would add to the row's sum. Gives the work.
    #[inline]
    fn add(
        &mut self,
        constraints: &Constraints,
        row: u32,
        holders: &[Holder],
        change: impl Fn(i64) -> f64,
    ) -> u64 {
        let largest = i64::from(constraints.largest_amount(row));
        let mut work = 0;

        // By convexity, if nothing changes for the largest step and for the least, nothing changes between them.
        if largest > 1 {
            if change(largest) != 0.0 || change(1) != 0.0 {
                let members = constraints.members.entries(row);
                work += 8 * members.len();
                for (variable, amount) in members {
                    self.margins[variable as usize][ENTERING] += change(amount.into());
                }
            }
        } else {
            let rise = change(1);
            if rise != 0.0 {
                let members = constraints.members.get(row);
                work += 2 * members.len();
                for &variable in members {
                    self.margins[variable as usize][ENTERING] += rise;
                }
            }
        }

        if change(-largest) != 0.0 || (largest > 1 && change(-1) != 0.0) {
            work += 6 * holders.len();
            for &Holder { variable, amount } in holders {
                self.margins[variable as usize][LEAVING] += change(-i64::from(amount));
            }
        }
        work as u64
    }
}
