//! The proof of a depth-first search: for each branch that has no solution, a clause against the options that lead to it.

use std::ops::ControlFlow;

use crate::engine::Engines;
use crate::engine::Guide;
use crate::engine::Sink;
use crate::engine::Steps;
use crate::engine::{Side, Step};
use crate::problem::{ItemId, OptionId, Problem};
use crate::proof::{Claim, Lemma, Prover};
use crate::tuning::proof::NOGOOD;

/// It takes every step by itself, since the loops of an engine's own prune in ways that the checker cannot follow.
pub(super) struct Nogoods<'a, 'sink> {
    pub problem: &'a Problem,
    pub prover: &'a Prover,
    /// The clauses that exclude options on the present path, each with the number of steps that it was for.
    pub lemmas: &'a mut Vec<(usize, Lemma)>,
    pub sink: &'a mut Sink<'sink>,
}

impl Guide<Engines> for Nogoods<'_, '_> {
    fn solution(&mut self, engine: &mut Engines) -> ControlFlow<()> {
        self.sink.solution(engine)
    }

    /// The last way of a node follows by propagation, as forced moves do. It only needs a clause if that is to be a hint.
    fn exhausted(&mut self, engine: &mut Engines, steps: &[Step]) {
        let (
            Self {
                problem,
                prover,
                lemmas,
                ..
            },
            [above @ .., last],
        ) = (self, steps)
        else {
            return;
        };
        if last.side == Side::OnlyWith && !prover.gives_hints {
            return;
        }
        let choices = above
            .iter()
            .filter(|step| step.side == Side::With)
            .chain([last]);
        let clause = Vec::from_iter(choices.map(|step| !prover.option(OptionId(step.option))));
        let items = engine
            .chosen()
            .iter()
            .flat_map(|&option| problem.row(option));
        let hints = lemmas
            .iter()
            .map(|it| it.1.id)
            .chain(items.flat_map(|&item| prover.sides(ItemId(item))));
        let lemma = prover.propagate_by(&Claim::any(clause.iter().copied()), hints);
        lemmas.truncate(lemmas.partition_point(|it| it.0 <= steps.len()));
        match clause.len() {
            1 => prover.fix(clause),
            _ => lemmas.push((steps.len(), lemma)),
        }
        engine.charge(NOGOOD * steps.len() as u64);
    }
}
