//! A counting argument as a proof: a shortage is one sum, and a remainder is a sum divided, both ways.

use super::check::Refutation;
use crate::lp::ONE;
use crate::problem::ItemId;
use crate::proof::{Claim, Lemma, Term};
use crate::propagate::{Constraints, Proving};

impl Refutation {
    /// Derives the contradiction, if there is a proof to write. These are the constraints that it was found with.
    pub fn prove(&self, constraints: &Constraints) {
        let Some(proving) = constraints.proving() else {
            return;
        };
        let row = |item: ItemId| constraints.rows.partition_point(|row| row.item < item.0) as u32;
        let weights = Vec::from_iter(
            self.weights
                .iter()
                .map(|&(item, weight)| (row(item), i128::from(weight))),
        );
        let Some(modulus) = self.modulus.map(i128::from) else {
            return drop(proving.imply(&Claim::CONTRADICTION, &proving.sum(weights)));
        };
        // The full rows are only known to be so together. So they all get the weight of the modulus, and give back what is too much.
        let full = Vec::from_iter(self.full.iter().map(|&item| (row(item), 1)));
        let prices = proving.sum(self.prices.iter().map(|&(item, price)| (row(item), price)));
        let fullness = (!full.is_empty()).then(|| restate(proving, &full, ONE, &prices));
        let mut lowered = vec![0; constraints.rows.len()];
        weights
            .iter()
            .for_each(|&(row, weight)| lowered[row as usize] = weight);
        full.iter()
            .for_each(|&(row, _)| lowered[row as usize] -= modulus);
        let mut lower = proving.sum((0..).zip(lowered));
        lower.extend(fullness.as_ref().map(|lemma| (lemma.id, modulus)));

        let negated = Vec::from_iter(weights.iter().map(|&(row, weight)| (row, -weight)));
        let sides = [
            restate(proving, &weights, 1, &lower),
            restate(proving, &negated, 1, &proving.sum(negated.clone())),
        ];
        let rounded = sides.map(|side| proving.divide(&[(side.id, 1)], modulus));
        drop(proving.imply(
            &Claim::CONTRADICTION,
            &rounded.each_ref().map(|side| (side.id, 1)),
        ));
    }
}

/// Derives that the options which count weigh as much as the rows' upper bounds do, from a sum that says `scale` times that of all options.
fn restate(proving: Proving<'_>, weights: &[(u32, i128)], scale: i128, sum: &[Term]) -> Lemma {
    let Constraints {
        rows,
        members,
        options,
        ..
    } = proving.constraints;
    let mut sums = vec![0; options.len()];
    for &(row, weight) in weights {
        let plain = members
            .entries(row)
            .filter(|it| (it.0 as usize) < options.len());
        plain.for_each(|(variable, amount)| sums[variable as usize] += weight * i128::from(amount));
    }
    let need = weights
        .iter()
        .map(|&(row, weight)| weight * i128::from(rows[row as usize].hi))
        .sum();
    let claim = Claim::new(
        sums.into_iter()
            .zip((0..).map(|variable| proving.variable(variable))),
        need,
    );
    proving.restate(&claim, scale, sum)
}
