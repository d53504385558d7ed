//! The proof of a depth-first search: for each branch that has no solution, a clause against the options that lead to it.

use std::ops::ControlFlow;

use crate::engine::{Engines, Guide, Side, Sink, Step, Steps};
use crate::problem::{ItemId, OptionId, Problem};
use crate::proof::{Claim, Lemma, Prover};
use crate::tuning::proof::NOGOOD;

/// A clause in the proof, which excludes an option on the present path.
pub(super) struct Nogood {
    /// How many steps led to the branch that it refutes.
    depth: usize,
    lemma: Lemma,
}

/// The guide of a search that writes a proof. It takes every step by itself, since an engine's own
/// loops prune in ways that the checker cannot follow.
pub(super) struct NogoodWriter<'a, 'sink> {
    pub problem: &'a Problem,
    pub prover: &'a Prover,
    /// The clauses for the present path, by ascending depth.
    pub nogoods: &'a mut Vec<Nogood>,
    pub sink: &'a mut Sink<'sink>,
}

impl Guide<Engines> for NogoodWriter<'_, '_> {
    fn solution(&mut self, engine: &mut Engines) -> ControlFlow<()> {
        self.sink.solution(engine)
    }

    /// Writes the clause against the choices that have led to a branch with no solution.
    fn exhausted(&mut self, engine: &mut Engines, steps: &[Step]) {
        let prover = self.prover;
        let [above @ .., last] = steps else {
            return;
        };
        // The last way of a node follows by propagation, as forced moves do. It only needs a clause if
        // that is to be a hint.
        if last.side == Side::OnlyWith && !prover.gives_hints {
            return;
        }

        let choices = above
            .iter()
            .filter(|step| step.side == Side::With)
            .chain([last]);
        let clause = Vec::from_iter(choices.map(|step| !prover.option(OptionId(step.option))));

        // The checker needs the earlier clauses, and the constraints of the items that are covered.
        let earlier = self.nogoods.iter().map(|nogood| nogood.lemma.id);
        let covered = engine
            .chosen()
            .iter()
            .flat_map(|&option| self.problem.row(option));
        let hints = earlier.chain(covered.flat_map(|&item| prover.sides(ItemId(item))));
        let lemma = prover.propagate_by(&Claim::any(clause.iter().copied()), hints);

        // The new clause takes the place of those from below it.
        let depth = steps.len();
        let kept = self.nogoods.partition_point(|nogood| nogood.depth <= depth);
        self.nogoods.truncate(kept);
        if clause.len() == 1 {
            prover.fix(clause);
        } else {
            self.nogoods.push(Nogood { depth, lemma });
        }
        engine.charge(NOGOOD * depth as u64);
    }
}
