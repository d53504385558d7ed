//! The proofs of cuts. Each supposes that its cut is broken, and derives a contradiction.
//!
//! A lower bound on the options that are taken is stated as an upper bound on those that are left out, so every claim has one form.

use std::cmp::Reverse;

use foldhash::HashMap;

use super::modular::Combination;
use crate::proof::{Claim, Lemma, ProofLiteral, Prover, Summand};
use crate::propagate::{ConstraintProver, Cut};
use crate::tuning::cuts::MOST_CASES;

/// The literal that a cut bounds from above: the variable, or its negation if the cut is a lower bound.
fn bounded_literal(proving: ConstraintProver<'_>, cut: &Cut, variable: u32) -> ProofLiteral {
    proving.variable(variable).being(!cut.is_lower_bound())
}

/// The most that the true ones of those literals may add up to.
fn most(cut: &Cut) -> i128 {
    if cut.is_lower_bound() {
        i128::from(cut.reach()) - i128::from(cut.lo)
    } else {
        cut.hi.into()
    }
}

pub(super) fn claim(proving: ConstraintProver<'_>, cut: &Cut) -> Claim {
    let negated = |&(variable, amount): &(u32, u32)| {
        (-i128::from(amount), bounded_literal(proving, cut, variable))
    };
    Claim::new(cut.terms.iter().map(negated), -most(cut))
}

/// If two of a clique were taken, none could be: each rules out all the others.
pub(super) fn clique(proving: ConstraintProver<'_>, cut: &Cut) -> Lemma {
    proving.suppose(&claim(proving, cut), |_| {
        for &(variable, _) in &cut.terms {
            let is_out = Claim::any([!proving.variable(variable)]);
            proving.propagate(&is_out).keep();
        }
    })
}

/// A sum of rows says the prime times its rounded cut.
pub(super) fn rounding(
    proving: ConstraintProver<'_>,
    cut: &Cut,
    combination: Combination,
) -> Lemma {
    let sum = proving.sum(combination.multiples);
    proving.restate(&claim(proving, cut), combination.prime.into(), &sum)
}

/// The terms of a cover cut that have one coefficient.
struct CoefficientClass {
    coefficient: i128,
    names: Vec<ProofLiteral>,
    /// Their amounts in the row of the cut, ascending.
    weights: Vec<i128>,
}

impl CoefficientClass {
    /// The least that so many weigh, if there are so many.
    fn lightest(&self, count: usize) -> Option<i128> {
        Some(self.weights.get(..count)?.iter().sum())
    }
}

/// The classes of a cover cut, by falling coefficient.
fn classes(proving: ConstraintProver<'_>, cut: &Cut, row: u32) -> Vec<CoefficientClass> {
    let weights: HashMap<u32, u32> = proving.constraints.members.entries(row).collect();
    let mut terms = cut.terms.clone();
    terms.sort_by_key(|(variable, coefficient)| (Reverse(*coefficient), weights[variable]));

    let mut classes = Vec::new();
    for group in terms.chunk_by(|(_, a), (_, b)| a == b) {
        let (_, coefficient) = group[0];
        let variables = group.iter().map(|&(variable, _)| variable);
        classes.push(CoefficientClass {
            coefficient: coefficient.into(),
            names: variables
                .clone()
                .map(|variable| bounded_literal(proving, cut, variable))
                .collect(),
            weights: variables
                .map(|variable| weights[&variable].into())
                .collect(),
        });
    }
    classes
}

/// A bound on the classes that are left, and the sum that says so.
#[derive(Clone, Copy)]
struct Premise<'a> {
    bound: i128,
    sum: &'a [Summand],
}

/// However many of each class a solution takes to break a cover cut, even the lightest are too much for its row. There is no proof if
/// that takes too many cases.
pub(super) fn cover(proving: ConstraintProver<'_>, cut: &Cut, row: u32) -> Option<Lemma> {
    let bounds = proving.constraints.rows[row as usize];
    let is_lower = cut.is_lower_bound();
    let capacity = i128::from(if is_lower { bounds.spare() } else { bounds.hi });
    let classes = classes(proving, cut, row);
    let is_short_enough = cases_left(&classes, capacity, MOST_CASES).is_some();
    if !is_short_enough {
        return None;
    }

    Some(proving.suppose(&claim(proving, cut), |broken| {
        let need = Premise {
            bound: most(cut) + 1,
            sum: &[(broken, 1)],
        };
        let room = Premise {
            bound: capacity,
            sum: &[(proving.row(row, is_lower), 1)],
        };
        refute(&proving, &classes, need, room);
    }))
}

/// What is left of an allowance once each case of [`refute`] has taken one.
fn cases_left(classes: &[CoefficientClass], room: i128, allowance: usize) -> Option<usize> {
    let [class, others @ ..] = classes else {
        return Some(allowance);
    };
    let mut left = allowance.checked_sub(1)?;
    if others.is_empty() {
        return Some(left);
    }
    let mut count = 0;
    while let Some(weight) = class.lightest(count)
        && weight <= room
    {
        left = cases_left(others, room - weight, left)?;
        count += 1;
    }
    Some(left)
}

/// Derives a conflict, where the coefficients of these classes reach the `need` and their weights fit the `room`.
///
/// It shows that ever more of the first class are taken, by refuting each count on the other classes, until they no longer fit.
fn refute(prover: &Prover, classes: &[CoefficientClass], need: Premise<'_>, room: Premise<'_>) {
    let [class, others @ ..] = classes else {
        return;
    };
    // So many of the first class are taken at least, and this lemma says so.
    let mut count = 0;
    let mut at_least = None;
    if others.is_empty() {
        // The last class has to meet the need by itself.
        count = (need.bound as u128).div_ceil(class.coefficient as u128) as usize;
        at_least = Some(prover.divide(need.sum, class.coefficient).keep());
    }

    while let Some(weight) = class.lightest(count) {
        let mut room_sum = room.sum.to_vec();
        if let Some(lemma) = at_least {
            room_sum.push((lemma, class.weights[count - 1]));
        }
        if weight > room.bound {
            prover.add(&room_sum).keep();
            return;
        }

        let one_more = Claim::at_least(count + 1, class.names.iter().copied());
        let lemma = prover.suppose(&one_more, |no_more| {
            let need_sum = [need.sum, &[(no_more, class.coefficient)]].concat();
            let need = Premise {
                bound: need.bound - class.coefficient * count as i128,
                sum: &need_sum,
            };
            let room = Premise {
                bound: room.bound - weight,
                sum: &room_sum,
            };
            refute(prover, others, need, room);
        });
        at_least = Some(lemma.keep());
        count += 1;
    }
}
