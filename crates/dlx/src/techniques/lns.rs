//! Large-neighbourhood search (Shaw, 1998): free a part of the best solution that hangs together, and solve that exactly.

use crate::local::Exchange;
use crate::search::{Standing, Strategy, Successes, Turn};
use crate::tuning::local::TRIAL;

#[derive(Default)]
pub(crate) struct Lns {
    search: Option<Exchange>,
    successes: Successes,
}

impl Strategy for Lns {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let Some((ranking, least)) = turn
            .aim
            .ranking()
            .and_then(|ranking| Some((ranking, ranking.least()?)))
        else {
            return Standing::Waiting;
        };
        let whole = turn.constraints();
        let seed = turn.seed();
        let trial = TRIAL * (whole.work() + 2 * turn.settings.tuning.slice);
        let search = self
            .search
            .get_or_insert_with(|| Exchange::new(whole, ranking.unit, seed));
        // The best solution may be of another part, or of another case.
        let better = (least / ranking.unit < search.least)
            .then(|| ranking.best())
            .flatten();
        if let Some(best) = better.filter(|best| turn.part.allows(&best.options)) {
            search.adopt(best.value / ranking.unit, best.options);
        } else if search.least == i128::MAX {
            return Standing::Waiting;
        }
        let before = search.meter;
        let mode = turn.tree_mode();
        let root = turn
            .board
            .facts()
            .relaxed
            .as_ref()
            .map(|it| it.root.clone());
        root.inspect(|root| search.heed(root));
        let found = search
            .advance(turn.problem, turn.work, mode, &turn.settings.tuning)
            .map(|options| turn.offer(options));
        turn.charge(before, search.meter);
        Standing::Running(self.successes.note(
            turn.report.meter.work,
            found.is_some(),
            trial,
            turn.board.facts().closure,
        ))
    }
}
