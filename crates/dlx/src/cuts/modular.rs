//! Chvátal-Gomory cuts modulo a small prime (Caprara, Fischetti and Letchford, 2000).
//!
//! Nine teams each play at most once in a round, and a match takes two. So the nine rows add up to "twice the matches is at most nine",
//! and there are at most four. The relaxation would have four and a half.
//!
//! In general, some tight rows are added up so that each fractional option comes to a multiple of the prime, and the bound does not.
//! Gaussian elimination modulo the prime finds such sums. The cut is the sum divided by the prime, and rounded.

use super::Point;
use crate::problem::OPEN;
use crate::propagate::Cut;
use crate::tuning::cuts::{FEW_INEXACT, MOST_CELLS, MOST_WORK};
use crate::tuning::tree::WHOLE;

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

/// The rows that are tight on one side.
struct System<'a> {
    point: &'a Point<'a>,
    side: Side,
    rows: Vec<Tight>,
    /// The number of fractional options.
    columns: usize,
}

struct Tight {
    row: u32,
    bound: u64,
    /// The fractional options, each by its place among those and with its amount; and what they add up to.
    entries: Vec<(usize, u32)>,
    rest: u64,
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
            columns += usize::from(is_fraction);
        }
        let mut rows = Vec::new();
        for (at, (row, entries)) in constraints.rows.iter().zip(entries).enumerate() {
            let bound = if side == Side::Lower {
                row.lo.into()
            } else {
                row.hi
            };
            let is_tight = (sums[at] - bound as f64).abs() < 1e-4 && bound > wholes[at];
            if is_tight {
                rows.push(Tight {
                    row: at as u32,
                    bound,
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

    /// Each row that depends on the earlier ones gives a sum in which the fractional options cancel.
    fn eliminate<const PRIME: u8>(
        &self,
        cuts: &mut Vec<(Cut, Combination)>,
        work: &mut u64,
        until: u64,
    ) {
        // A line has the coefficients of the fractional options, then what they add up to, and then the multiple of each row.
        let rest = self.columns;
        let mut pivots: Vec<(usize, Vec<u8>)> = Vec::new();
        for (at, tight) in self.rows.iter().enumerate() {
            if *work > until {
                return;
            }
            let mut line = vec![0; rest + 1 + at + 1];
            tight
                .entries
                .iter()
                .for_each(|&(column, amount)| line[column] = (amount % u32::from(PRIME)) as u8);
            line[rest] = (tight.rest % u64::from(PRIME)) as u8;
            line[rest + 1 + at] = 1;
            *work += (line.len() / 4 + 2 * pivots.len()) as u64;
            for (column, pivot) in &pivots {
                // Modulo 2 and 3, each number is its own inverse.
                let factor = (PRIME - line[*column]) * pivot[*column] % PRIME;
                if factor > 0 {
                    line.iter_mut()
                        .zip(pivot)
                        .for_each(|(own, its)| *own = (*own + factor * its) % PRIME);
                    *work += 20 + pivot.len() as u64 / 2;
                }
            }
            if let Some(column) = line[..rest].iter().position(|&coefficient| coefficient > 0) {
                pivots.push((column, line));
            } else if line[rest] > 0 {
                // It is scaled so that rounding gains the most.
                let remainder = if self.side == Side::Lower {
                    1
                } else {
                    PRIME - 1
                };
                let scale = remainder * line[rest] % PRIME;
                let multiples = line[rest + 1..]
                    .iter()
                    .map(|multiple| multiple * scale % PRIME);
                cuts.extend(self.rounded(multiples, PRIME, work));
            }
        }
    }

    /// The cut from so many times each tight row, unless it is a poor one.
    fn rounded(
        &self,
        multiples: impl Iterator<Item = u8>,
        prime: u8,
        work: &mut u64,
    ) -> Option<(Cut, Combination)> {
        let values = self.point.values;
        let sign = if self.side == Side::Lower { 1 } else { -1 };
        let mut combination = Combination {
            multiples: Vec::new(),
            prime,
        };
        // As a lower bound: the coefficients of the options that are taken add up to at least the degree.
        let mut coefficients = vec![0; values.len()];
        let mut degree = 0;
        for (tight, multiple) in self
            .rows
            .iter()
            .zip(multiples)
            .filter(|&(_, multiple)| multiple > 0)
        {
            let multiple = sign * i64::from(multiple);
            combination.multiples.push((tight.row, multiple.into()));
            degree += multiple * tight.bound as i64;
            // The variables of colours are left out, which only weakens an upper bound.
            let members = self.point.constraints().members.entries(tight.row);
            *work += 4 * members.len() as u64;
            for (variable, amount) in
                members.filter(|&(variable, _)| (variable as usize) < values.len())
            {
                coefficients[variable as usize] += multiple * i64::from(amount);
            }
        }
        *work += 10 * values.len() as u64;
        let prime = i64::from(prime);
        let divided_up = |number: i64| (number + prime - 1).div_euclid(prime);
        let mut terms = Vec::new();
        let mut inexact = 0;
        for (variable, mut coefficient) in (0..).zip(coefficients) {
            let is_exact = coefficient % prime == 0;
            // For an option that is taken, it costs nothing to round down, and to take the difference off the degree.
            if values[variable as usize] > 0.5 {
                degree -= coefficient.rem_euclid(prime);
                coefficient -= coefficient.rem_euclid(prime);
            }
            let amount = u32::try_from(sign * divided_up(coefficient)).ok()?;
            if amount > 0 {
                terms.push((variable, amount));
                inexact += usize::from(!is_exact);
            }
        }
        // A sum that cancels only by chance makes a long, weak cut, which slows every node.
        if inexact * FEW_INEXACT > terms.len() {
            return None;
        }
        let bound = u32::try_from(sign * divided_up(degree)).ok()?;
        reached!("modular cut");
        let cut = match self.side {
            Side::Lower => Cut::new(terms, bound, OPEN),
            Side::Upper => Cut::new(terms, 0, bound.into()),
        };
        Some((cut, combination))
    }
}
