//! Learnt clauses in a proof. Each follows by propagation from those before it.

use std::collections::BTreeMap;

use crate::problem::ItemId;
use crate::proof::{Claim, Lemma};
use crate::propagate::{Antecedent, Conflict, Literal, Propagator};
use crate::tuning::proof::LITERAL;

/// That of each learnt clause, by where its literals start.
pub(super) type Lemmas = BTreeMap<u32, Lemma>;

/// Derives a clause, if there is a proof to write. The trail is still that of its conflict.
pub(super) fn prove(
    state: &mut Propagator,
    lemmas: &Lemmas,
    clause: &[Literal],
    conflict: Conflict,
) -> Option<Lemma> {
    if state.constraints.proving()?.gives_hints {
        state.prove_fixed();
    }
    state.meter.work += LITERAL * clause.len() as u64;
    let proving = state.constraints.proving()?;
    let constraints = &*state.constraints;
    let hints = |(literal, reason): (Literal, Antecedent)| {
        let learnt = match reason {
            Antecedent::Clause(clause) => lemmas.get(&state.clauses.headers[clause as usize].start),
            _ => None,
        };
        let rows = if literal.value() {
            constraints.columns.get(literal.variable())
        } else {
            &[]
        };
        let sides = rows
            .iter()
            .flat_map(move |&row| proving.sides(ItemId(constraints.rows[row as usize].item)));
        learnt.map(|lemma| lemma.id).into_iter().chain(sides)
    };
    let trail = state.trail[state.fixed_count()..]
        .iter()
        .map(|&it| (it, state.assignments[it.variable() as usize].reason));
    let steps = trail
        .chain([(conflict.literal, conflict.reason)])
        .flat_map(hints);
    Some(proving.propagate_by(&Claim::any(proving.literals(clause)), steps))
}
