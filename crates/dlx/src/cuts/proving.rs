//! The proofs of cuts.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::problem::OPEN;
use crate::proof::{Claim, Lemma, Name, Prover, Term};
use crate::propagate::{Cut, Proving};
use crate::tuning::cuts::MOST_CASES;

/// The literal that a cut bounds from above: the variable, or its negation if the cut is a lower bound.
fn name(proving: Proving<'_>, cut: &Cut, variable: u32) -> Name {
    proving.variable(variable).being(cut.hi != OPEN)
}

/// The most that the true ones of those may add up to.
fn most(Cut { terms, lo, hi, .. }: &Cut) -> i128 {
    if *hi == OPEN {
        terms.iter().map(|it| i128::from(it.1)).sum::<i128>() - i128::from(*lo)
    } else {
        (*hi).into()
    }
}

pub(super) fn claim(proving: Proving<'_>, cut: &Cut) -> Claim {
    Claim::new(
        cut.terms
            .iter()
            .map(|it| (-i128::from(it.1), name(proving, cut, it.0))),
        -most(cut),
    )
}

/// If two of a clique were taken, none could be: each rules out all the others.
pub(super) fn clique(proving: Proving<'_>, cut: &Cut) -> Lemma {
    proving.suppose(&claim(proving, cut), |_| {
        cut.terms
            .iter()
            .for_each(|it| drop(proving.propagate(&Claim::any([!proving.variable(it.0)]))));
    })
}

/// The terms of a cover cut that have one coefficient, and their amounts in its row, ascending.
struct Class {
    coefficient: i128,
    names: Vec<Name>,
    weights: Vec<i128>,
}

impl Class {
    /// The least that so many weigh, if there are so many.
    fn lightest(&self, count: usize) -> Option<i128> {
        Some(self.weights.get(..count)?.iter().sum())
    }
}

/// However many of each class a solution takes to break a cover cut, even the lightest are too much for its row. There is no proof if
/// that takes too many cases.
pub(super) fn cover(proving: Proving<'_>, cut: &Cut, row: u32) -> Option<Lemma> {
    let bounds = proving.constraints.rows[row as usize];
    let is_lower = cut.hi == OPEN;
    let amounts = HashMap::from_iter(proving.constraints.members.entries(row));
    let mut terms = cut.terms.clone();
    terms.sort_by_key(|it| (Reverse(it.1), amounts[&it.0]));
    let classes = Vec::from_iter(terms.chunk_by(|a, b| a.1 == b.1).map(|terms| Class {
        coefficient: terms[0].1.into(),
        names: terms.iter().map(|it| name(proving, cut, it.0)).collect(),
        weights: terms.iter().map(|it| amounts[&it.0].into()).collect(),
    }));
    let room = i128::from(if is_lower {
        bounds.reach - u64::from(bounds.lo)
    } else {
        bounds.hi
    });
    cases_left(&classes, room, MOST_CASES)?;
    Some(proving.suppose(&claim(proving, cut), |broken| {
        refute(
            &proving,
            &classes,
            (most(cut) + 1, &[(broken, 1)]),
            (room, &[(proving.row(row, is_lower), 1)]),
        );
    }))
}

/// What is left of an allowance once each case has taken one.
fn cases_left(classes: &[Class], room: i128, allowance: usize) -> Option<usize> {
    let [class, others @ ..] = classes else {
        return Some(allowance);
    };
    let fitting = (0..).map_while(|count| class.lightest(count).filter(|&weight| weight <= room));
    fitting
        .take_while(|_| !others.is_empty())
        .try_fold(allowance.checked_sub(1)?, |left, weight| {
            cases_left(others, room - weight, left)
        })
}

/// One sum says that the coefficients of these classes reach `need`, and the other that their weights fit the `room`.
fn refute(
    prover: &Prover,
    classes: &[Class],
    (need, reach): (i128, &[Term]),
    (room, fit): (i128, &[Term]),
) {
    let [class, others @ ..] = classes else {
        return;
    };
    // How many of the first class there are at least, and why.
    let (mut count, mut lemma) = match others {
        [] => (
            (need as u128).div_ceil(class.coefficient as u128) as usize,
            Some(prover.divide(reach, class.coefficient).id),
        ),
        _ => (0, None),
    };
    while let Some(weight) = class.lightest(count) {
        let fit = Vec::from_iter(
            fit.iter()
                .copied()
                .chain(lemma.map(|id| (id, class.weights[count - 1]))),
        );
        if weight > room {
            return drop(prover.add(&fit));
        }
        let need = need - class.coefficient * count as i128;
        count += 1;
        let more = prover.suppose(
            &Claim::at_least(count, class.names.iter().copied()),
            |no_more| {
                refute(
                    prover,
                    others,
                    (need, &[reach, &[(no_more, class.coefficient)]].concat()),
                    (room - weight, &fit),
                );
            },
        );
        lemma = Some(more.id);
    }
}
