//! Chvátal-Gomory cuts modulo a small prime (Caprara, Fischetti and Letchford, 2000).
//!
//! Nine teams each play at most once in a round, and a match takes two. So the nine rows add up to "twice the matches is at most nine",
//! and there are at most four. The relaxation would have four and a half.
//!
//! In general, some tight rows are added up so that each fractional option comes to a multiple of the prime, and the bound does not.
//! Gaussian elimination modulo the prime finds such sums. The cut is the sum divided by the prime, and rounded.

use super::Point;
use crate::propagate::{Cut, Row};
use crate::tuning::cuts::{FEW_INEXACT, MOST_CELLS, MOST_WORK};
use crate::tuning::tree::WHOLE;

/// A row is tight if its sum is within this of its bound.
const TIGHT: f64 = 1e-4;

/// A sum of rows, and what it is divided by.
pub(super) struct Combination {
    /// Each row with its multiple: positive for its lower bound, and negative for its upper.
    pub multiples: Vec<(u32, i128)>,
    pub prime: u8,
}

/// Which bound of every row is used. A cut has no negative amounts, so the two are never mixed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Lower,
    Upper,
}

impl Side {
    fn bound(self, row: Row) -> u64 {
        match self {
            Self::Lower => row.lo.into(),
            Self::Upper => row.hi,
        }
    }

    /// What a bound is multiplied by to make it a lower one.
    fn sign(self) -> i64 {
        match self {
            Self::Lower => 1,
            Self::Upper => -1,
        }
    }
}

/// The rows that are tight on one side.
struct System<'a> {
    point: &'a Point<'a>,
    side: Side,
    rows: Vec<TightRow>,
    /// The number of fractional options.
    columns: usize,
}

struct TightRow {
    row: u32,
    /// The fractional options, each by its place among those and with its amount.
    entries: Vec<(usize, u32)>,
    /// What those add up to.
    rest: u64,
}

/// A line of the elimination that clears one column of the later lines.
struct Pivot {
    column: usize,
    line: Vec<u8>,
}

/// A sum of rows as a lower bound: the coefficients of the options that are taken add up to at least the degree.
struct RowSum {
    coefficients: Vec<i64>,
    degree: i64,
}

pub(super) fn separate(point: &Point<'_>, work: &mut u64) -> Vec<(Cut, Combination)> {
    let mut cuts = Vec::new();
    let until = *work + MOST_WORK;
    for side in [Side::Upper, Side::Lower] {
        let system = System::new(point, side);
        *work += point.constraints().work() / 8;
        if system.rows.len() * (system.rows.len() + system.columns) > MOST_CELLS {
            continue;
        }
        system.eliminate::<2>(&mut cuts, work, until);
        system.eliminate::<3>(&mut cuts, work, until);
    }
    cuts
}

impl<'a> System<'a> {
    fn new(point: &'a Point<'a>, side: Side) -> Self {
        let constraints = point.constraints();
        let mut entries = vec![Vec::new(); constraints.rows.len()];
        let mut sums = vec![0.0; constraints.rows.len()];
        let mut wholes = vec![0; constraints.rows.len()];
        let mut columns = 0;
        for (variable, &value) in (0..).zip(point.values).filter(|&(_, &value)| value > WHOLE) {
            let is_fraction = value < 1.0 - WHOLE;
            for (row, amount) in constraints.columns.entries(variable) {
                sums[row as usize] += value * f64::from(amount);
                if is_fraction {
                    entries[row as usize].push((columns, amount));
                } else {
                    wholes[row as usize] += u64::from(amount);
                }
            }
            if is_fraction {
                columns += 1;
            }
        }

        let mut rows = Vec::new();
        for (at, (row, entries)) in constraints.rows.iter().zip(entries).enumerate() {
            let bound = side.bound(*row);
            let is_tight = (sums[at] - bound as f64).abs() < TIGHT;
            if is_tight && bound > wholes[at] {
                rows.push(TightRow {
                    row: at as u32,
                    entries,
                    rest: bound - wholes[at],
                });
            }
        }
        Self {
            point,
            side,
            rows,
            columns,
        }
    }

    /// A tight row modulo the prime, as a line of the elimination. A line has the coefficients of the fractional options,
    /// then what they add up to, and then the multiple of each tight row that it is made of.
    fn line<const PRIME: u8>(&self, at: usize) -> Vec<u8> {
        let tight = &self.rows[at];
        let mut line = vec![0; self.columns + 1 + at + 1];
        for &(column, amount) in &tight.entries {
            line[column] = (amount % u32::from(PRIME)) as u8;
        }
        line[self.columns] = (tight.rest % u64::from(PRIME)) as u8;
        line[self.columns + 1 + at] = 1;
        line
    }

    /// Each row that depends on the earlier ones gives a sum in which the fractional options cancel.
    fn eliminate<const PRIME: u8>(
        &self,
        cuts: &mut Vec<(Cut, Combination)>,
        work: &mut u64,
        until: u64,
    ) {
        let mut pivots: Vec<Pivot> = Vec::new();
        for at in 0..self.rows.len() {
            if *work > until {
                return;
            }
            let mut line = self.line::<PRIME>(at);
            *work += (line.len() / 4 + 2 * pivots.len()) as u64;
            for pivot in &pivots {
                // Modulo 2 and 3, each number is its own inverse.
                let factor = (PRIME - line[pivot.column]) * pivot.line[pivot.column] % PRIME;
                if factor > 0 {
                    for (own, other) in line.iter_mut().zip(&pivot.line) {
                        *own = (*own + factor * other) % PRIME;
                    }
                    *work += 20 + pivot.line.len() as u64 / 2;
                }
            }

            let coefficients = &line[..self.columns];
            let remainder = line[self.columns];
            if let Some(column) = coefficients.iter().position(|&coefficient| coefficient > 0) {
                pivots.push(Pivot { column, line });
            } else if remainder > 0 {
                let multiples = &line[self.columns + 1..];
                let combination = self.combination(multiples, remainder, PRIME);
                let sum = self.add_up(&combination, work);
                if let Some(cut) = self.rounded(sum, PRIME.into()) {
                    cuts.push((cut, combination));
                }
            }
        }
    }

    /// So many times each tight row leave this remainder. They are scaled here to leave the one with which rounding gains the most.
    fn combination(&self, multiples: &[u8], remainder: u8, prime: u8) -> Combination {
        let best_remainder = match self.side {
            Side::Lower => 1,
            Side::Upper => prime - 1,
        };
        let scale = best_remainder * remainder % prime;
        let mut scaled = Vec::new();
        for (tight, multiple) in self.rows.iter().zip(multiples) {
            let multiple = i64::from(multiple * scale % prime);
            if multiple > 0 {
                scaled.push((tight.row, (self.side.sign() * multiple).into()));
            }
        }
        Combination {
            multiples: scaled,
            prime,
        }
    }

    fn add_up(&self, combination: &Combination, work: &mut u64) -> RowSum {
        let constraints = self.point.constraints();
        let mut coefficients = vec![0; self.point.values.len()];
        let mut degree = 0;
        for &(row, multiple) in &combination.multiples {
            let multiple = multiple as i64;
            degree += multiple * self.side.bound(constraints.rows[row as usize]) as i64;

            let members = constraints.members.entries(row);
            *work += 4 * members.len() as u64;
            for (variable, amount) in members {
                // The variables of colours are left out, which only weakens an upper bound.
                if constraints.is_option(variable) {
                    coefficients[variable as usize] += multiple * i64::from(amount);
                }
            }
        }
        *work += 10 * coefficients.len() as u64;
        RowSum {
            coefficients,
            degree,
        }
    }

    /// The cut that is a sum divided by the prime and rounded, unless it is a poor one.
    fn rounded(
        &self,
        RowSum {
            coefficients,
            mut degree,
        }: RowSum,
        prime: i64,
    ) -> Option<Cut> {
        let divided = |number: i64| {
            let rounded_up = (number + prime - 1).div_euclid(prime);
            u32::try_from(self.side.sign() * rounded_up).ok()
        };
        let mut terms = Vec::new();
        let mut inexact = 0;
        for (variable, mut coefficient) in (0..).zip(coefficients) {
            let remainder = coefficient.rem_euclid(prime);
            // For an option that is taken, it costs nothing to round down, and to take the difference off the degree.
            if self.point.values[variable as usize] > 0.5 {
                degree -= remainder;
                coefficient -= remainder;
            }
            let amount = divided(coefficient)?;
            if amount > 0 {
                terms.push((variable, amount));
                if remainder != 0 {
                    inexact += 1;
                }
            }
        }
        // A sum that cancels only by chance makes a long, weak cut, which slows every node.
        if inexact * FEW_INEXACT > terms.len() {
            return None;
        }

        let bound = divided(degree)?;
        reached!("modular cut");
        Some(match self.side {
            Side::Lower => Cut::at_least(terms, bound),
            Side::Upper => Cut::at_most(terms, bound),
        })
    }
}
