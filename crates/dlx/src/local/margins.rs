//! A sum of one convex function for each row, and by how much each flip would change it.

use crate::problem::Bounds;
use crate::propagate::Constraints;

/// A function of a row's sum: 0 from `lo` to `hi`, and rising by so much for each unit beyond those.
#[derive(Clone, Copy, Default)]
pub(super) struct Slopes {
    lo: i64,
    hi: i64,
    short: f64,
    over: f64,
}

impl Slopes {
    /// A variable of the row counts about 1, whatever the amounts. The slope is a power of two, so that sums of it stay exact.
    pub fn hard(constraints: &Constraints, at: u32) -> Self {
        let row = constraints.rows[at as usize];
        let slope = 1.0
            / (row.reach / (constraints.members.span(at).len() as u64).max(1)).next_power_of_two()
                as f64;
        Self {
            lo: row.lo.into(),
            hi: row.hi as i64,
            short: slope,
            over: slope,
        }
    }

    pub fn soft(
        Bounds {
            lo,
            hi,
            short,
            over,
        }: Bounds,
        in_units: impl Fn(i128) -> f64,
    ) -> Self {
        let [short, over] = [short, over].map(|penalty| in_units(penalty.unwrap_or(0).into()));
        Self {
            lo: lo.into(),
            hi: hi.map_or(i64::MAX, i64::from),
            short,
            over,
        }
    }

    pub fn is_flat(self) -> bool {
        self.short + self.over == 0.0
    }

    #[inline]
    pub fn at(self, sum: i64) -> f64 {
        (self.lo - sum).max(0) as f64 * self.short + (sum.max(self.hi) - self.hi) as f64 * self.over
    }

    #[inline]
    fn rise(self, sum: u64, step: i64) -> f64 {
        self.at(sum as i64 + step) - self.at(sum as i64)
    }
}

pub(super) struct Margins {
    /// Each row's slopes, and how many times over they count.
    rows: Vec<(Slopes, f64)>,
    /// For each variable, what putting it in would add, and what taking it out would. The second holds only while it is in.
    margins: Vec<[f64; 2]>,
}

impl Margins {
    /// With every variable out. Each adds its `own` beside what it does to the rows.
    pub fn new(constraints: &Constraints, rows: Vec<Slopes>, own: Vec<f64>) -> Self {
        let rises = |variable| {
            constraints
                .columns
                .entries(variable)
                .map(|(row, amount)| rows[row as usize].rise(0, amount.into()))
        };
        let margins = own
            .into_iter()
            .zip(0..)
            .map(|(own, variable)| [own + rises(variable).sum::<f64>(), 0.0])
            .collect();
        Self {
            margins,
            rows: rows.into_iter().map(|slopes| (slopes, 1.0)).collect(),
        }
    }

    #[inline]
    pub fn of(&self, variable: u32, is_in: bool) -> f64 {
        self.margins[variable as usize][usize::from(is_in)]
    }

    /// Notes that a variable has been put in, and has added so much.
    pub fn note_entry(&mut self, variable: u32, added: f64) {
        self.margins[variable as usize][1] = -added;
    }

    /// Notes that a row's sum has changed, and gives the work of that. `holders` are its other variables that are in.
    #[inline]
    pub fn shift(
        &mut self,
        constraints: &Constraints,
        row: u32,
        [old, new]: [u64; 2],
        holders: &[(u32, u32)],
    ) -> u64 {
        let (slopes, weight) = self.rows[row as usize];
        self.add(constraints, row, holders, |step| {
            weight * (slopes.rise(new, step) - slopes.rise(old, step))
        })
    }

    /// Counts a row once more.
    #[inline]
    pub fn steepen(
        &mut self,
        constraints: &Constraints,
        row: u32,
        sum: u64,
        holders: &[(u32, u32)],
    ) -> u64 {
        let (slopes, weight) = &mut self.rows[row as usize];
        let slopes = *slopes;
        *weight += 1.0;
        20 + self.add(constraints, row, holders, |step| slopes.rise(sum, step))
    }

    /// Adds to the margin of each variable of a row what `change` says of the step that its flip is.
    #[inline]
    fn add(
        &mut self,
        constraints: &Constraints,
        row: u32,
        holders: &[(u32, u32)],
        change: impl Fn(i64) -> f64,
    ) -> u64 {
        let amounts = constraints.members.amounts(row);
        let mut work = 0;
        let largest = amounts.first().map_or(1, |&largest| i64::from(largest));
        if largest > 1 {
            // By convexity, what changes nothing for the largest step and the least changes nothing between them.
            if change(largest) != 0.0 || change(1) != 0.0 {
                let members = constraints.members.entries(row);
                work += 8 * members.len();
                members.for_each(|(variable, amount)| {
                    self.margins[variable as usize][0] += change(amount.into())
                });
            }
        } else if let rise @ (..0.0 | f64::MIN_POSITIVE..) = change(1) {
            let members = constraints.members.get(row);
            work += 2 * members.len();
            members
                .iter()
                .for_each(|&variable| self.margins[variable as usize][0] += rise);
        }
        if change(-largest) != 0.0 || largest > 1 && change(-1) != 0.0 {
            work += 6 * holders.len();
            holders.iter().for_each(|&(variable, amount)| {
                self.margins[variable as usize][1] += change(-i64::from(amount))
            });
        }
        work as u64
    }
}
