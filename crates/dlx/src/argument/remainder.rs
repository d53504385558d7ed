//! The equations of the exact items, modulo a power of a prime.
//!
//! The search looks for weights under which every option weighs 0 modulo `m`, but the items together do not.
//! That is the chessboard colouring that a tiling cannot fit, and the parity that forbids some Langford pairings.
//!
//! It keeps generators of all the weightings under which the options so far weigh 0. For the next option,
//! one generator is used to mend the others, and is then multiplied by what it takes to mend itself.
//! An item joins when it is first met, so on a board the generators number about as many as the cells along a front.

use std::sync::Arc;

use super::check::Refutation;
use crate::propagate::Constraints;
use crate::tuning::argument::MOST_WEIGHTS;

/// Only below this modulus are the multiples of each generator few enough to try for a sparser argument.
const SMALL_MODULUS: u8 = 16;

pub(crate) enum Remainder {
    Unfinished,
    /// There is no such argument, or looking for one takes too much memory.
    Missing,
    Found(Refutation),
}

pub(crate) struct Remainders {
    constraints: Arc<Constraints>,
    modulus: u8,
    /// How often each row is covered in every solution, if that is known.
    totals: Vec<Option<u32>>,
    /// The exact rows that have been met.
    met: Vec<u32>,
    /// For each row, its place among those.
    places: Vec<Option<u32>>,
    /// Each has a weight for each place, but stops after its last weight that may not be 0.
    generators: Vec<Vec<u8>>,
    /// The next variable to take in.
    next: u32,
    pub work: u64,
}

impl Remainders {
    /// The `full` rows are known to reach their upper bounds, so they count as exact.
    pub fn new(constraints: Arc<Constraints>, modulus: u8, full: &[u32]) -> Self {
        let rows = &constraints.rows;
        let mut totals: Vec<_> = rows
            .iter()
            .map(|row| row.is_exact().then_some(row.lo))
            .collect();
        for &row in full {
            totals[row as usize] = Some(rows[row as usize].hi as u32);
        }
        Self {
            places: vec![None; rows.len()],
            constraints,
            modulus,
            totals,
            met: Vec::new(),
            generators: Vec::new(),
            next: 0,
            work: 0,
        }
    }

    /// Goes on for about this much work.
    pub fn advance(&mut self, work: u64) -> Remainder {
        let constraints = self.constraints.clone();
        let until = self.work.saturating_add(work);
        let mut entries = Vec::new();
        let mut sums = Vec::new();
        while (self.next as usize) < constraints.columns.len() {
            if !self.has_room_for(constraints.columns.get(self.next)) {
                return Remainder::Missing;
            }
            if self.work >= until {
                return Remainder::Unfinished;
            }

            entries.clear();
            for (row, amount) in constraints.columns.entries(self.next) {
                if self.totals[row as usize].is_some() {
                    let place = self.meet(row);
                    entries.push((place, amount % u32::from(self.modulus)));
                }
            }
            sums.clear();
            sums.extend(
                self.generators
                    .iter()
                    .map(|weights| weigh(&entries, weights, self.modulus)),
            );
            self.work += (40 + self.generators.len() * (10 + 3 * entries.len())) as u64;

            self.mend(&sums);
            self.next += 1;
        }
        self.conclude()
    }

    /// Looks for an argument among the generators, once every option weighs 0 under them.
    fn conclude(&mut self) -> Remainder {
        // A row that has no option and needs one is an argument by itself, so one such is enough.
        let is_bare = |&row: &usize| {
            self.places[row].is_none() && self.totals[row].is_some_and(|total| total > 0)
        };
        if let Some(row) = (0..self.totals.len()).find(is_bare) {
            self.meet(row as u32);
        }

        let Some(weights) = self.sparsest() else {
            return Remainder::Missing;
        };
        reached!("remainder");
        let mut by_row = vec![0; self.totals.len()];
        for (&row, weight) in self.met.iter().zip(weights) {
            by_row[row as usize] = i64::from(weight);
        }
        let modulus = Some(self.modulus.into());
        Remainder::Found(Refutation::new(&self.constraints, by_row, modulus))
    }

    /// Whether the generators stay within bounds if these rows are met.
    fn has_room_for(&self, rows: &[u32]) -> bool {
        let is_new = |&&row: &&u32| {
            self.totals[row as usize].is_some() && self.places[row as usize].is_none()
        };
        let new = rows.iter().filter(is_new).count();
        (self.generators.len() + new).saturating_mul(self.met.len() + new) <= MOST_WEIGHTS
    }

    /// The place of an exact row. A new one brings the generator that weighs it alone.
    fn meet(&mut self, row: u32) -> usize {
        if let Some(place) = self.places[row as usize] {
            return place as usize;
        }
        let place = self.met.len();
        self.met.push(row);
        self.places[row as usize] = Some(place as u32);

        let mut generator = vec![0; place + 1];
        generator[place] = 1;
        self.generators.push(generator);
        self.work += 100 + place as u64 / 8;
        place
    }

    /// Changes the generators so that an option, which weighs `sums` under them, weighs 0 under all.
    fn mend(&mut self, sums: &[u8]) {
        let modulus = self.modulus;
        // The sum with the greatest order divides all the others. The newest such generator has the fewest weights.
        let unmended = (0..sums.len()).filter(|&at| sums[at] != 0);
        let Some(pivot) = unmended.clone().max_by_key(|&at| order(sums[at], modulus)) else {
            return;
        };

        // The pivot's own generator is left empty, so adding to it below multiplies it by its order.
        let weights = std::mem::take(&mut self.generators[pivot]);
        let start = weights.iter().position(|&weight| weight != 0).unwrap_or(0);
        let factors = cancelling_factors(sums[pivot], modulus);
        for at in unmended {
            let factor = if at == pivot {
                order(sums[pivot], modulus) % modulus
            } else {
                factors[usize::from(sums[at])]
            };
            add(&mut self.generators[at], factor, &weights, start, modulus);
            self.work += 50 + (weights.len() - start) as u64 / 2;
        }
        self.work += 400;

        if self.generators[pivot].iter().all(|&weight| weight == 0) {
            self.generators.remove(pivot);
        }
    }

    /// Whether the items together do not weigh 0 under these weights.
    fn leaves_remainder(&self, weights: &[u8]) -> bool {
        let mut need = 0;
        for (&weight, &row) in weights.iter().zip(&self.met) {
            need += u64::from(weight) * u64::from(self.totals[row as usize].unwrap_or(0));
        }
        !need.is_multiple_of(self.modulus.into())
    }

    /// Weights that leave a remainder, as few as adding single generators can make them.
    fn sparsest(&self) -> Option<Vec<u8>> {
        let size = |weights: &[u8]| weights.iter().filter(|&&weight| weight != 0).count();
        let refuting = self
            .generators
            .iter()
            .filter(|weights| self.leaves_remainder(weights));
        let mut best = refuting.min_by_key(|weights| size(weights))?.clone();
        if self.modulus >= SMALL_MODULUS {
            return Some(best);
        }

        let most_trials = MOST_WEIGHTS / self.met.len() / 16;
        let trials = self
            .generators
            .iter()
            .flat_map(|generator| (1..self.modulus).map(move |factor| (generator, factor)));
        for (generator, factor) in trials.take(most_trials) {
            let mut other = best.clone();
            add(&mut other, factor, generator, 0, self.modulus);
            if size(&other) < size(&best) && self.leaves_remainder(&other) {
                best = other;
            }
        }
        Some(best)
    }
}

/// What an option weighs under a generator. Its entries are places, each with an amount.
#[inline]
fn weigh(entries: &[(usize, u32)], weights: &[u8], modulus: u8) -> u8 {
    let mut sum = 0;
    for &(place, amount) in entries {
        let weight = weights.get(place).copied().unwrap_or(0);
        sum += u64::from(amount) * u64::from(weight);
    }
    (sum % u64::from(modulus)) as u8
}

/// The least number of times that a sum must be taken to come to 0.
fn order(sum: u8, modulus: u8) -> u8 {
    modulus / gcd(sum, modulus)
}

/// For each multiple of a sum, how many times that sum must be added to it to come to 0.
fn cancelling_factors(sum: u8, modulus: u8) -> [u8; 256] {
    let mut factors = [0; 256];
    for times in 0..order(sum, modulus) {
        let modulus = usize::from(modulus);
        let multiple = usize::from(times) * usize::from(sum) % modulus;
        factors[(modulus - multiple) % modulus] = times;
    }
    factors
}

/// Adds `factor` times `other`, whose weights before `start` are 0.
fn add(weights: &mut Vec<u8>, factor: u8, other: &[u8], start: usize, modulus: u8) {
    weights.resize(weights.len().max(other.len()), 0);
    // This divides by multiplying (Barrett reduction), which vectorises. The quotient may be 1 too small.
    let reciprocal = ((1 << 16) / u32::from(modulus)) as u16;
    let modulus = u16::from(modulus);
    for (weight, &other) in weights[start..].iter_mut().zip(&other[start..]) {
        let sum = u16::from(*weight) + u16::from(factor) * u16::from(other);
        let quotient = ((u32::from(sum) * u32::from(reciprocal)) >> 16) as u16;
        let mut rest = sum - quotient * modulus;
        if rest >= modulus {
            rest -= modulus;
        }
        *weight = rest as u8;
    }
}

pub(crate) fn gcd<T: Copy + Default + PartialEq + std::ops::Rem<Output = T>>(a: T, b: T) -> T {
    if b == T::default() { a } else { gcd(b, a % b) }
}
