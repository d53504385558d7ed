//! The proof of a depth-first search: for each branch that has no solution, a clause against the options that lead to it.

use std::ops::ControlFlow;

use super::driver::Guide;
use crate::engine::Engines;
use crate::engine::path::{Side, Step};
use crate::engine::sink::Sink;
use crate::problem::OptionId;
use crate::proof::{Claim, Lemma, Prover};
use crate::tuning::schedule::NOGOOD;

/// It takes every step by itself, since the loops of an engine's own prune in ways that the checker cannot follow.
pub(super) struct Nogoods<'a, 'sink> {
    pub prover: &'a Prover,
    /// The clauses that exclude options on the present path, each with the number of steps that it was for.
    pub lemmas: &'a mut Vec<(usize, Lemma)>,
    pub sink: &'a mut Sink<'sink>,
}

impl Guide for Nogoods<'_, '_> {
    fn solution(&mut self, engine: &mut Engines) -> ControlFlow<()> {
        self.sink.solution(engine)
    }

    /// The other steps follow from those that were free choices, by propagation.
    fn exhausted(&mut self, engine: &mut Engines, steps: &[Step]) {
        let chosen = steps.iter().filter(|step| step.side == Side::With);
        let lemma =
            self.prover.propagate(&Claim::any(chosen.map(|step| !self.prover.option(OptionId(step.option)))));
        self.lemmas.truncate(self.lemmas.partition_point(|it| it.0 <= steps.len()));
        self.lemmas.push((steps.len(), lemma));
        engine.charge(NOGOOD * steps.len() as u64);
    }
}
