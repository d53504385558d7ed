//! Row weighting (Gao et al., 2015): stay below the best cost, and mend the rows that this breaks. It proves nothing.

use crate::engine::Meter;
use crate::local::Weighting;
use crate::schedule::{Outlook, Plateau};
use crate::search::{Standing, Strategy, Successes, Turn};
use crate::tree::Incumbent;
use crate::tuning::local::{FIRST_CORE, TRIAL};

#[derive(Default)]
pub(crate) struct RowWeighting {
    search: Option<Weighting>,
    /// For each row, the options of the core that it is on; 0 while it is on them all. And its work there, up to its latest success.
    core: usize,
    on_core: Successes,
    successes: Successes,
    plateau: Plateau,
}

impl Strategy for RowWeighting {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let whole = turn.constraints();
        let ranking = turn.aim.ranking();
        let seed = turn.seed();
        // Without costs or amounts, min-conflicts does better.
        if whole.columns.len() > whole.options.len()
            || ranking.is_none() && !whole.columns.has_amounts()
        {
            return Standing::Retired;
        }
        let trial = TRIAL * whole.work() + turn.settings.tuning.slice;
        let start = || {
            ranking.map_or(Vec::new(), |it| {
                it.best().map_or(it.start.clone(), |best| best.options)
            })
        };
        // Where options are many, it is those with the least reduced costs that matter.
        let root = turn
            .board
            .facts()
            .relaxed
            .as_ref()
            .map(|relaxed| relaxed.root.clone());
        let core = (2 * self.core).max(FIRST_CORE);
        let is_stale =
            self.core == 0 || self.on_core.work > 4 * (self.on_core.at.unwrap_or(0) + 16 * trial);
        if let Some(root) = root.filter(|root| {
            is_stale
                && self.successes.at.is_some()
                && 2 * core * whole.rows.len() < root.constraints.options.len()
        }) {
            reached!("core for local search");
            let constraints = root.promising(turn.problem, core * whole.rows.len(), &start());
            turn.report.meter.work += 2 * root.constraints.work();
            self.core = core;
            self.on_core = Successes::default();
            self.search = Some(Weighting::new(
                turn.problem,
                constraints,
                turn.unit(),
                &start(),
                seed,
            ));
        }
        let before = self
            .search
            .as_ref()
            .map_or(Meter::default(), |search| search.meter);
        let search = self.search.get_or_insert_with(|| {
            Weighting::new(turn.problem, whole, turn.unit(), &start(), seed)
        });
        let until = search.meter.work + turn.work;
        let mut best = None;
        search.cutoff = turn
            .cutoff()
            .map_or(search.cutoff, |cutoff| search.cutoff.min(cutoff as f64));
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
        let work = turn.report.meter.work;
        let progress = self.plateau.note(search.meter.work, search.faults());
        self.on_core
            .note(work, best.is_some(), trial, turn.board.facts().closure);
        let outlook = self
            .successes
            .note(work, best.is_some(), trial, turn.board.facts().closure);
        match (ranking, best) {
            (None, Some(_)) => Standing::Retired,
            (Some(_), _) if turn.cutoff().is_some() || !search.has_amounts() => {
                Standing::Running(outlook)
            }
            _ => Standing::Running(outlook.max(progress).max(Outlook::Poor)),
        }
    }
}
