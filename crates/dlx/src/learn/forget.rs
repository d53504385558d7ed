//! Forgetting learnt clauses, which keeps propagation quick and memory bounded.

use super::proving::Lemmas;
use crate::propagate::{Literal, Propagator};
use crate::tuning::learn::MOST_LITERALS;

/// At level 0, with everything propagated, drops the worse half of the learnt clauses, the clauses that
/// are satisfied for good, and the literals that are false for good.
pub(super) fn reduce(state: &mut Propagator, lemmas: &mut Lemmas) {
    reached!("clause reduction");
    state.prove_fixed();
    let mut old = std::mem::take(lemmas);
    let mut headers = std::mem::take(&mut state.clauses.headers);
    let literals = std::mem::take(&mut state.clauses.literals);
    state.clauses.watches.iter_mut().for_each(Vec::clear);
    state.meter.work +=
        (10 * literals.len() + 200 * headers.len() + 4 * state.clauses.watches.len()) as u64;
    // Clauses on one or two levels stay useful even when they have not been used for a while.
    headers.sort_by_key(|clause| (clause.glue > 2 && !clause.used, clause.glue, clause.length));
    let permanent = headers.partition_point(|clause| clause.glue == 0);
    let (mut room, mut kept): (usize, Vec<Literal>) = (MOST_LITERALS, Vec::new());
    for clause in &headers[..permanent.midpoint(headers.len())] {
        kept.clear();
        kept.extend(
            literals[clause.start as usize..][..clause.length as usize]
                .iter()
                .filter(|&&it| state.truth(it) >= 0),
        );
        room = room.saturating_sub(if clause.glue > 0 { kept.len() } else { 0 });
        if room > 0 && kept.iter().all(|&it| state.truth(it) == 0) {
            lemmas.extend(
                old.remove(&clause.start)
                    .map(|lemma| (state.clauses.literals.len() as u32, lemma)),
            );
            let added = state.clauses.add(&kept, clause.glue);
            state.clauses.headers[added as usize].used = false;
        }
    }
}
