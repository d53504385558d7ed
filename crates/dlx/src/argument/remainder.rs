//! The equations of the exact items, modulo a power of a prime.
//!
//! It looks for weights under which every option weighs 0 modulo `m`, but the items together do not.
//! That is the chessboard colouring that a tiling cannot fit, and the parity that forbids some Langford pairings.
//!
//! It keeps generators of all the weightings under which the options so far weigh 0. For the next option,
//! one generator is used to mend the others, and is then multiplied by what it takes to mend itself.
//! An item joins when it is first met, so on a board the generators number about as many as the cells along a front.

use std::sync::Arc;

use super::check::Refutation;
use crate::propagate::Constraints;
use crate::tuning::argument::MOST_WEIGHTS;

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
    /// The exact rows that have been met, and the place of each among those.
    met: Vec<u32>,
    places: Vec<Option<u32>>,
    /// Each stops after its last weight that may not be 0.
    generators: Vec<Vec<u8>>,
    next: u32,
    pub work: u64,
}

impl Remainders {
    /// The `full` rows are known to reach their upper bounds, so they count as exact.
    pub fn new(constraints: Arc<Constraints>, modulus: u8, full: &[u32]) -> Self {
        let mut totals: Vec<_> = constraints
            .rows
            .iter()
            .map(|row| row.is_exact().then_some(row.lo))
            .collect();
        full.iter()
            .for_each(|&row| totals[row as usize] = Some(constraints.rows[row as usize].hi as u32));
        let places = vec![None; totals.len()];
        Self {
            constraints,
            modulus,
            totals,
            met: Vec::new(),
            places,
            generators: Vec::new(),
            next: 0,
            work: 0,
        }
    }

    /// Works for about this long.
    pub fn advance(&mut self, work: u64) -> Remainder {
        let constraints = self.constraints.clone();
        let until = self.work.saturating_add(work);
        let mut places = Vec::new();
        let mut sums = Vec::new();
        while (self.next as usize) < constraints.columns.len() {
            if !self.has_room_for(constraints.columns.get(self.next).iter().copied()) {
                return Remainder::Missing;
            } else if self.work >= until {
                return Remainder::Unfinished;
            }
            places.clear();
            places.extend(
                constraints
                    .columns
                    .entries(self.next)
                    .filter_map(|(row, amount)| {
                        Some((
                            self.place(row)?,
                            u64::from(amount % u32::from(self.modulus)),
                        ))
                    }),
            );
            let weigh = |weights: &Vec<u8>| {
                places
                    .iter()
                    .map(|&(at, amount)| amount * u64::from(weights.get(at).copied().unwrap_or(0)))
                    .sum::<u64>()
            };
            sums.clear();
            sums.extend(
                self.generators
                    .iter()
                    .map(|weights| (weigh(weights) % u64::from(self.modulus)) as u8),
            );
            self.work += (40 + self.generators.len() * (10 + 3 * places.len())) as u64;
            self.mend(&sums);
            self.next += 1;
        }
        // A row that has no option and needs one is an argument by itself, so one such is enough.
        let is_bare =
            |&row: &u32| self.places[row as usize].is_none() && self.totals[row as usize] > Some(0);
        (0..self.totals.len() as u32)
            .find(is_bare)
            .and_then(|row| self.place(row));
        self.sparsest().map_or(Remainder::Missing, |weights| {
            reached!("remainder");
            let weight = |place: &Option<u32>| {
                place
                    .and_then(|at| weights.get(at as usize).copied())
                    .unwrap_or(0)
            };
            let weights = self.places.iter().map(weight).map(i64::from);
            Remainder::Found(Refutation::new(
                &constraints,
                weights,
                Some(self.modulus.into()),
            ))
        })
    }

    /// Whether the generators stay within bounds if these rows are met.
    fn has_room_for(&self, rows: impl Iterator<Item = u32>) -> bool {
        let new = rows
            .filter(|&row| {
                self.totals[row as usize].is_some() && self.places[row as usize].is_none()
            })
            .count();
        (self.generators.len() + new).saturating_mul(self.met.len() + new) <= MOST_WEIGHTS
    }

    /// The place of an exact row. A new one brings the generator that weighs it alone.
    fn place(&mut self, row: u32) -> Option<usize> {
        self.totals[row as usize]?;
        let place = self.places[row as usize].get_or_insert_with(|| {
            self.generators
                .push(std::iter::repeat_n(0, self.met.len()).chain([1]).collect());
            self.work += 100 + self.met.len() as u64 / 8;
            self.met.push(row);
            self.met.len() as u32 - 1
        });
        Some(*place as usize)
    }

    /// Changes the generators so that an option, which weighs `sums` under them, weighs 0 under all.
    fn mend(&mut self, sums: &[u8]) {
        let modulus = self.modulus;
        // The sum with the greatest order divides all the others. The newest such generator has the fewest weights.
        let order = |sum: u8| modulus / gcd(sum, modulus);
        let Some(pivot) = (0..sums.len())
            .filter(|&at| sums[at] != 0)
            .max_by_key(|&at| order(sums[at]))
        else {
            return;
        };
        let weights = std::mem::take(&mut self.generators[pivot]);
        let start = weights.iter().position(|&weight| weight != 0).unwrap_or(0);
        let mut factors = [0; 256];
        (0..order(sums[pivot])).for_each(|times| {
            let left = (u16::from(modulus)
                - u16::from(times) * u16::from(sums[pivot]) % u16::from(modulus))
                % u16::from(modulus);
            factors[usize::from(left)] = times;
        });
        for (at, generator) in self
            .generators
            .iter_mut()
            .enumerate()
            .filter(|&(at, _)| sums[at] != 0)
        {
            let factor = if at == pivot {
                order(sums[at]) % modulus
            } else {
                factors[usize::from(sums[at])]
            };
            add(generator, factor, &weights, start, modulus);
            self.work += 50 + (weights.len() - start) as u64 / 2;
        }
        self.work += 400;
        if self.generators[pivot].iter().all(|&weight| weight == 0) {
            self.generators.remove(pivot);
        }
    }

    /// Weights that leave a remainder, as few as adding single generators can make them.
    fn sparsest(&self) -> Option<Vec<u8>> {
        let total = |(&weight, &row): (&u8, &u32)| {
            u64::from(weight) * u64::from(self.totals[row as usize].unwrap_or(0))
        };
        let refutes = |weights: &[u8]| {
            weights.iter().zip(&self.met).map(total).sum::<u64>() % u64::from(self.modulus) != 0
        };
        let count = |weights: &[u8]| weights.iter().filter(|&&weight| weight != 0).count();
        let mut best = self
            .generators
            .iter()
            .filter(|it| refutes(it))
            .min_by_key(|it| count(it))?
            .clone();
        let trials = self
            .generators
            .iter()
            .flat_map(|it| (1..self.modulus).map(move |factor| (it, factor)));
        for (generator, factor) in trials.take(if self.modulus < 16 {
            MOST_WEIGHTS / self.met.len() / 16
        } else {
            0
        }) {
            let mut other = best.clone();
            add(&mut other, factor, generator, 0, self.modulus);
            if count(&other) < count(&best) && refutes(&other) {
                best = other;
            }
        }
        Some(best)
    }
}

/// Adds `factor` times `other`, whose weights before `start` are 0. It divides by multiplying, which vectorises.
fn add(weights: &mut Vec<u8>, factor: u8, other: &[u8], start: usize, modulus: u8) {
    let (modulus, reciprocal) = (u16::from(modulus), ((1 << 16) / u32::from(modulus)) as u16);
    weights.resize(weights.len().max(other.len()), 0);
    for (weight, &other) in weights[start..].iter_mut().zip(&other[start..]) {
        let sum = u16::from(*weight) + u16::from(factor) * u16::from(other);
        let rest = sum - ((u32::from(sum) * u32::from(reciprocal)) >> 16) as u16 * modulus;
        *weight = if rest >= modulus {
            rest - modulus
        } else {
            rest
        } as u8;
    }
}

pub(crate) fn gcd<T: Copy + Default + PartialEq + std::ops::Rem<Output = T>>(a: T, b: T) -> T {
    if b == T::default() { a } else { gcd(b, a % b) }
}
