//! Forgetting learnt clauses, which keeps propagation quick and memory bounded.

use super::proving::Lemmas;
use crate::propagate::Propagator;
use crate::tuning::learn::MOST_LITERALS;

/// Clauses on up to this many levels stay useful even when they have not been used for a while.
const LASTING_GLUE: u16 = 2;

/// Drops the worse half of the learnt clauses, the clauses that are satisfied for good, and the literals that are false for good.
/// The search must be at level 0, with everything propagated.
pub(super) fn reduce(state: &mut Propagator, lemmas: &mut Lemmas) {
    reached!("clause reduction");
    state.prove_fixed();

    // All the clauses are taken out, and those that stay are added again.
    let mut old_lemmas = std::mem::take(lemmas);
    let mut headers = std::mem::take(&mut state.clauses.headers);
    let literals = std::mem::take(&mut state.clauses.literals);
    for watches in &mut state.clauses.watches {
        watches.clear();
    }
    state.meter.work +=
        (10 * literals.len() + 200 * headers.len() + 4 * state.clauses.watches.len()) as u64;

    headers.sort_by_key(|clause| {
        let is_idle = clause.glue > LASTING_GLUE && !clause.used;
        (is_idle, clause.glue, clause.length)
    });
    let permanent = headers.partition_point(|clause| clause.is_permanent());
    headers.truncate(permanent.midpoint(headers.len()));

    let mut room = MOST_LITERALS;
    let mut kept = Vec::new();
    for clause in &headers {
        let own = literals[clause.span()].iter().copied();
        kept.clear();
        kept.extend(own.filter(|&literal| !state.is_false(literal)));
        if !clause.is_permanent() {
            room = room.saturating_sub(kept.len());
        }
        if room == 0 || kept.iter().any(|&literal| state.is_true(literal)) {
            continue;
        }

        if let Some(lemma) = old_lemmas.remove(&clause.start) {
            lemmas.insert(state.clauses.next_start(), lemma);
        }
        let added = state.clauses.add(&kept, clause.glue);
        state.clauses.headers[added as usize].used = false;
    }
}
