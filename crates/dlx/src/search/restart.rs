//! The search for one solution.
//!
//! Its running time has a heavy tail: one poor choice near the top can cost a huge subtree with no
//! solution in it. So the main search takes turns with short probes that start afresh on shuffled
//! options. The main search is never restarted, which bounds the loss when there is no solution.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::crew::{Audience, Crew, End, Goal};
use super::sink::Visit;
use super::walk::Walk;
use crate::solver::Settings;
use crate::{Error, OptionId, Scope};

pub(crate) fn first(
    crew: &mut Crew<'_>,
    scope: Scope<'_>,
    settings: &Settings,
    accept: &(dyn Fn(&[OptionId]) -> bool + Sync),
) -> Result<Option<Vec<OptionId>>, Error> {
    let found = OnceLock::new();
    let mut keep = |solution: &[OptionId]| {
        if !accept(solution) {
            return ControlFlow::Continue(());
        }
        found.get_or_init(|| solution.to_vec());
        ControlFlow::Break(())
    };
    let make = move || Box::new(keep) as Box<Visit<'_>>;
    // A probe loads the problem anew, and that should stay a small part of it.
    let size = (scope.problem.entry_count() + scope.problem.item_count()) as u64;
    let unit = settings.tuning.restart.max(settings.tuning.restart / 10_000 * size);
    let mut spare = None;
    for round in 1.. {
        let goal = |turns: u64| Goal { work: unit.saturating_mul(luby(round) * turns), ..Goal::ALL };
        // The longer that probes fail, the less likely it is that there is anything to find.
        let turns = settings.threads as u64 * u64::from(1 + round.ilog2() / 4);
        let mut end = crew.run(settings, goal(turns), Audience::Each(&make));
        if end == End::Tired {
            let quiet = Settings { on_progress: None, engine: crew.engine(), ..settings.clone() };
            let seed = settings.seed.unwrap_or(0).wrapping_add(round);
            let mut probe = Crew::new(scope, &quiet, Some(seed), spare.take().unwrap_or_else(Walk::default))?;
            probe.tally().nodes = crew.tally().nodes;
            end = probe.run(&quiet, goal(1), Audience::One(&mut keep));
            crew.tally().nodes = probe.tally().nodes;
            crew.tally().solutions += probe.tally().solutions;
            spare = Some(probe.disband().0);
        }
        match end {
            End::Tired => {}
            End::Stopped(stop) => return Err(stop.into()),
            End::Satisfied | End::Exhausted => break,
        }
    }
    Ok(found.into_inner())
}

/// Luby's sequence 1, 1, 2, 1, 1, 2, 4, ..., which is within a logarithmic factor of the best
/// restart schedule whatever the running times are.
fn luby(mut round: u64) -> u64 {
    while !(round + 1).is_power_of_two() {
        round -= (1 << round.ilog2()) - 1;
    }
    round.div_ceil(2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn luby_sequence() {
        let terms: Vec<u64> = (1..=15).map(super::luby).collect();
        assert_eq!(terms, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
    }
}
