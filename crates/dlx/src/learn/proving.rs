//! Learnt clauses in a proof. Each follows by propagation from those before it.

use std::collections::BTreeMap;

use crate::problem::ItemId;
use crate::proof::{Claim, Id, Lemma};
use crate::propagate::{Antecedent, Conflict, ConstraintProver, Literal, Propagator};
use crate::tuning::proof::LITERAL;

/// The lemma of each learnt clause, by where its literals start.
pub(super) type Lemmas = BTreeMap<u32, Lemma>;

/// Derives a clause, if there is a proof to write. The trail is still that of its conflict.
pub(super) fn prove(
    state: &mut Propagator,
    lemmas: &Lemmas,
    clause: &[Literal],
    conflict: Conflict,
) -> Option<Lemma> {
    let gives_hints = state.constraints.proving()?.gives_hints;
    if gives_hints {
        state.prove_fixed();
    }
    state.meter.work += LITERAL * clause.len() as u64;

    let state = &*state;
    let proving = state.constraints.proving()?;
    let trail = &state.trail[state.fixed_count()..];
    let implications = trail
        .iter()
        .map(|&literal| (literal, state.reason_of(literal)))
        .chain([(conflict.literal, conflict.reason)]);
    let steps = implications.flat_map(|(literal, reason)| {
        let learnt = lemma_of(state, lemmas, reason);
        learnt.into_iter().chain(bounds_met(proving, literal))
    });
    let claim = Claim::any(proving.literals(clause));
    Some(proving.propagate_by(&claim, steps))
}

/// The lemma behind a reason, if that is a learnt clause.
fn lemma_of(state: &Propagator, lemmas: &Lemmas, reason: Antecedent) -> Option<Id> {
    let Antecedent::Clause(clause) = reason else {
        return None;
    };
    let start = state.clauses.headers[clause as usize].start;
    lemmas.get(&start).map(|lemma| lemma.id)
}

/// The bounds of the items that a literal covers. One that makes its variable false covers none.
fn bounds_met(proving: ConstraintProver<'_>, literal: Literal) -> impl Iterator<Item = Id> {
    let constraints = proving.constraints;
    let rows = if literal.value() {
        constraints.columns.get(literal.variable())
    } else {
        &[]
    };
    rows.iter()
        .flat_map(move |&row| proving.sides(ItemId(constraints.rows[row as usize].item)))
}
