//! What the race asks of each way to an answer.

use std::sync::{Arc, OnceLock};

use super::settings::Settings;
use crate::engine::sink::Sink;
use crate::engine::steps::Meter;
use crate::problem::{OptionId, Problem, Subproblem};
use crate::propagate::Constraints;

/// What a rival is given for one turn.
pub(crate) struct Turn<'a, 'sink> {
    pub problem: &'a Problem,
    pub part: &'a Subproblem,
    /// The constraints of that part, once some rival has needed them.
    pub constraints: &'a OnceLock<Arc<Constraints>>,
    pub settings: &'a Settings,
    /// About how much work to do, and where to add what was done.
    pub work: u64,
    pub meter: &'a mut Meter,
    /// Takes any solution. Unless it is then full, another is wanted.
    pub sink: &'a mut Sink<'sink>,
    /// The options that the others have ruled out since the last turn. The rival adds those that it rules out.
    pub ruled_out: &'a mut Vec<OptionId>,
}

impl Turn<'_, '_> {
    pub fn constraints(&mut self) -> Arc<Constraints> {
        let build = || {
            let constraints = Constraints::new(self.problem, self.part);
            self.meter.work += constraints.work();
            Arc::new(constraints)
        };
        self.constraints.get_or_init(build).clone()
    }

    /// Adds what a meter has gained.
    pub fn charge(&mut self, before: Meter, after: Meter) {
        self.meter.nodes += after.nodes - before.nodes;
        self.meter.work += after.work - before.work + 1;
    }

    /// Hands over a solution, and tells whether another is wanted.
    pub fn offer(&mut self, solution: &[OptionId]) -> bool {
        let options: Vec<u32> = solution.iter().map(|option| option.0).collect();
        if !self.sink.is_full() && self.problem.verify(solution).is_ok() {
            let _ = self.sink.take(&options, &mut self.meter.work);
        }
        !self.sink.is_full()
    }
}

/// Where a rival stands after a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Standing {
    Running,
    /// It goes on, but what it is good at has not worked.
    Struggling,
    /// The part has no solution but those that the sink has had.
    Exhausted,
    /// It has nothing more to contribute.
    Retired,
}

/// A search for one solution, or for a proof that there is none, that can work in short turns.
pub(crate) trait Rival: Send + Sync {
    fn advance(&mut self, turn: Turn<'_, '_>) -> Standing;
}
