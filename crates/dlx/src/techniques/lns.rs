//! Large-neighbourhood search (Shaw, 1998): free a part of the best solution that hangs together, and solve that exactly.

use crate::local::LnsSearch;
use crate::search::{Standing, Strategy, Successes, Turn};
use crate::tuning::local::TRIAL;

#[derive(Default)]
pub(crate) struct Lns {
    search: Option<LnsSearch>,
    successes: Successes,
}

impl Strategy for Lns {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let Some(ranking) = turn.aim.ranking() else {
            return Standing::Waiting;
        };
        let Some(least) = ranking.least() else {
            return Standing::Waiting;
        };
        let whole = turn.constraints();
        let trial = TRIAL * (whole.work() + 2 * turn.settings.tuning.slice);
        let search = self
            .search
            .get_or_insert_with(|| LnsSearch::new(whole, ranking.unit, turn.seed()));

        // The best solution may be of another part, or of another case, and is then of no use here.
        let is_behind = least / ranking.unit < search.least;
        if is_behind
            && let Some(best) = ranking.best()
            && turn.part.allows(&best.options)
        {
            search.adopt(best.value / ranking.unit, best.options);
        } else if search.least == i128::MAX {
            // It has no solution to start from.
            return Standing::Waiting;
        }

        let before = search.meter;
        let relaxed = turn.board.facts().relaxed.clone();
        if let Some(relaxed) = relaxed {
            search.heed(&relaxed.root);
        }
        let mode = turn.tree_mode();
        let found = search.advance(turn.problem, turn.work, mode, &turn.settings.tuning);
        let has_succeeded = found.is_some();
        if let Some(options) = found {
            turn.offer(options);
        }
        turn.charge(before, search.meter);

        let work = turn.report.meter.work;
        let outlook = self
            .successes
            .note(work, has_succeeded, trial, turn.proof_distance());
        Standing::Running(outlook)
    }
}
