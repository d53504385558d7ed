//! A counting argument as a proof: a shortage is one sum, and a remainder is a sum divided, both ways.

use super::check::Refutation;
use crate::lp::ONE;
use crate::problem::ItemId;
use crate::proof::{Claim, Lemma, Summand};
use crate::propagate::{ConstraintProver, Constraints};

impl Refutation {
    /// Derives the contradiction, if there is a proof to write. These are the constraints that it was found with.
    pub fn prove(&self, constraints: &Constraints) {
        let Some(proving) = constraints.proving() else {
            return;
        };
        let weights = by_row(constraints, &self.weights);
        match self.modulus {
            None => {
                let sum = proving.sum(weights);
                drop(proving.imply(&Claim::CONTRADICTION, &sum));
            }
            Some(modulus) => self.prove_remainder(proving, &weights, modulus.into()),
        }
    }

    /// The options weigh at least the need, and at most the need. Divided by the modulus and rounded, those contradict each other.
    fn prove_remainder(
        &self,
        proving: ConstraintProver<'_>,
        weights: &[(u32, i128)],
        modulus: i128,
    ) {
        let constraints = proving.constraints;
        let full: Vec<(u32, i128)> = self
            .full
            .iter()
            .map(|&item| (row_of(constraints, item), 1))
            .collect();
        let fullness = if full.is_empty() {
            None
        } else {
            let prices = proving.sum(by_row(constraints, &self.prices));
            Some(restate(proving, &full, ONE, &prices))
        };

        // The full rows are only known to be so together. So they all get the weight of the modulus, and give back what is too much.
        let mut lowered = vec![0; constraints.rows.len()];
        for &(row, weight) in weights {
            lowered[row as usize] = weight;
        }
        for &(row, _) in &full {
            lowered[row as usize] -= modulus;
        }
        let mut lower_sum = proving.sum((0..).zip(lowered));
        if let Some(fullness) = &fullness {
            lower_sum.push((fullness.id, modulus));
        }
        let at_least = restate(proving, weights, 1, &lower_sum);

        let negated: Vec<(u32, i128)> = weights
            .iter()
            .map(|&(row, weight)| (row, -weight))
            .collect();
        let upper_sum = proving.sum(negated.iter().copied());
        let at_most = restate(proving, &negated, 1, &upper_sum);

        let rounded = [at_least, at_most].map(|side| proving.divide(&[(side.id, 1)], modulus));
        let both = rounded.each_ref().map(|side| (side.id, 1));
        drop(proving.imply(&Claim::CONTRADICTION, &both));
    }
}

/// The row of an item that has one.
fn row_of(constraints: &Constraints, item: ItemId) -> u32 {
    constraints.rows.partition_point(|row| row.item < item.0) as u32
}

/// Weights on items, as weights on their rows.
fn by_row(
    constraints: &Constraints,
    weights: &[(ItemId, impl Copy + Into<i128>)],
) -> Vec<(u32, i128)> {
    weights
        .iter()
        .map(|&(item, weight)| (row_of(constraints, item), weight.into()))
        .collect()
}

/// Derives that the options which count weigh at least as much as the rows' upper bounds do.
/// `sum` says `scale` times that, but of all options.
fn restate(
    proving: ConstraintProver<'_>,
    weights: &[(u32, i128)],
    scale: i128,
    sum: &[Summand],
) -> Lemma {
    let constraints = proving.constraints;
    let mut option_weights = vec![0; constraints.options.len()];
    let mut need = 0;
    for &(row, weight) in weights {
        need += weight * i128::from(constraints.rows[row as usize].hi);
        for (variable, amount) in constraints.members.entries(row) {
            if constraints.is_option(variable) {
                option_weights[variable as usize] += weight * i128::from(amount);
            }
        }
    }

    let terms = (0..)
        .zip(option_weights)
        .map(|(variable, weight)| (weight, proving.variable(variable)));
    proving.restate(&Claim::new(terms, need), scale, sum)
}
