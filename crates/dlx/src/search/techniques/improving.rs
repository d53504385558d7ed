//! The techniques that look for better solutions and prove nothing: row weighting, and large-neighbourhood search.

use super::bounding::mode;
use crate::engine::steps::Meter;
use crate::local::{Exchange, Weighting};
use crate::search::outlook::{Luck, Outlook, Record};
use crate::search::strategy::{Standing, Strategy, Turn};
use crate::tree::Incumbent;
use crate::tuning::local::{FIRST_CORE, TRIAL};

#[derive(Default)]
pub(super) struct Weighing {
    search: Option<Weighting>,
    /// For each row, the options of the core that it is on; 0 while it is on them all. And its work there, up to its latest success.
    core: usize,
    on_core: Luck,
    luck: Luck,
    record: Record,
}

impl Strategy for Weighing {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let (whole, ranking, seed) =
            (turn.constraints(), turn.aim.ranking(), turn.settings.seed.unwrap_or(0));
        // Without costs or amounts, `Repair` does better.
        if whole.columns.len() > whole.options.len() || ranking.is_none() && !whole.columns.has_amounts() {
            return Standing::Retired;
        }
        let trial = TRIAL * whole.work() + turn.settings.tuning.slice;
        let start =
            || ranking.map_or(Vec::new(), |it| it.best().map_or(it.start.clone(), |best| best.options));
        // Where options are many, it is those with the least reduced costs that matter.
        let root = turn.board.facts().relaxed.as_ref().map(|relaxed| relaxed.root.clone());
        let (core, is_stale) = (
            (2 * self.core).max(FIRST_CORE),
            self.core == 0 || self.on_core.work > 4 * (self.on_core.at.unwrap_or(0) + 16 * trial),
        );
        if let Some(root) = root.filter(|root| {
            is_stale && self.luck.at.is_some() && 2 * core * whole.rows.len() < root.constraints.options.len()
        }) {
            reached!("core for local search");
            let constraints = root.promising(turn.problem, core * whole.rows.len(), &start());
            turn.report.meter.work += 2 * root.constraints.work();
            (self.core, self.on_core) = (core, Luck::default());
            self.search = Some(Weighting::new(turn.problem, constraints, turn.unit(), &start(), seed));
        }
        let before = self.search.as_ref().map_or(Meter::default(), |search| search.meter);
        let search = self
            .search
            .get_or_insert_with(|| Weighting::new(turn.problem, whole, turn.unit(), &start(), seed));
        let (until, mut best) = (search.meter.work + turn.work, None);
        search.cutoff = turn.cutoff().map_or(search.cutoff, |cutoff| search.cutoff.min(cutoff as f64));
        while let found @ Some(_) = search.advance(until.saturating_sub(search.meter.work)) {
            search.meter.work += turn.problem.option_count() as u64;
            best = found;
            if ranking.is_none() {
                break;
            }
        }
        turn.charge(before, search.meter);
        best.as_ref().inspect(|options| _ = turn.offer(options));
        turn.board.facts().is_loose |= best.is_some();
        let (work, progress) = (turn.report.meter.work, self.record.note(search.meter.work, search.faults()));
        self.on_core.note(work, best.is_some(), trial, turn.board.facts().proof);
        let outlook = self.luck.note(work, best.is_some(), trial, turn.board.facts().proof);
        match (ranking, best) {
            (None, Some(_)) => Standing::Retired,
            (Some(_), _) if turn.cutoff().is_some() || !search.has_amounts() => Standing::Running(outlook),
            _ => Standing::Running(outlook.max(progress).max(Outlook::Poor)),
        }
    }
}

#[derive(Default)]
pub(super) struct Exchanging {
    search: Option<Exchange>,
    luck: Luck,
}

impl Strategy for Exchanging {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let Some((ranking, least)) = turn.aim.ranking().and_then(|ranking| Some((ranking, ranking.least()?)))
        else {
            return Standing::Waiting;
        };
        let (whole, seed) = (turn.constraints(), turn.settings.seed.unwrap_or(0));
        let trial = TRIAL * (whole.work() + 2 * turn.settings.tuning.slice);
        let search = self.search.get_or_insert_with(|| Exchange::new(whole, ranking.unit, seed));
        // The best solution may be of another part, or of another case.
        let better = (least / ranking.unit < search.least).then(|| ranking.best()).flatten();
        if let Some(best) = better.filter(|best| turn.part.allows(&best.options)) {
            search.adopt(best.value / ranking.unit, best.options);
        } else if search.least == i128::MAX {
            return Standing::Waiting;
        }
        let (before, mode, root) =
            (search.meter, mode(turn), turn.board.facts().relaxed.as_ref().map(|it| it.root.clone()));
        root.inspect(|root| search.heed(root));
        let found = search
            .advance(turn.problem, turn.work, mode, &turn.settings.tuning)
            .map(|options| turn.offer(options));
        turn.charge(before, search.meter);
        Standing::Running(self.luck.note(
            turn.report.meter.work,
            found.is_some(),
            trial,
            turn.board.facts().proof,
        ))
    }
}
