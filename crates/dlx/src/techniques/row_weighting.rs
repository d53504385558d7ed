//! Row weighting (Gao et al., 2015): stay below the best cost, and mend the rows that this breaks. It proves nothing.
//!
//! Where options are many, it is those with the least reduced costs that matter. So once the search
//! has had a success it moves to a *core* of those, and it doubles the core whenever that goes stale.

use crate::engine::Meter;
use crate::local::RowWeightingSearch;
use crate::problem::OptionId;
use crate::propagate::Constraints;
use crate::schedule::{Outlook, Plateau};
use crate::search::{Standing, Strategy, Successes, Turn};
use crate::tree::Incumbent;
use crate::tuning::local::{FIRST_CORE, TRIAL};

/// A core is stale after this many times the work up to its latest success.
const STALE_FACTOR: u64 = 4;
/// That work is taken to be this many trials more than it was.
const CORE_TRIALS: u64 = 16;

#[derive(Default)]
pub(crate) struct RowWeighting {
    search: Option<RowWeightingSearch>,
    /// How many options the present core has for each row. It is 0 while the search is on all options.
    core: usize,
    /// The successes on the present core.
    on_core: Successes,
    /// The successes since the start.
    successes: Successes,
    /// How the number of broken rows is falling.
    plateau: Plateau,
}

impl RowWeighting {
    /// Starts afresh on a larger core if that is due, and would leave out most of the options.
    fn change_core_if_due(&mut self, whole: &Constraints, trial: u64, turn: &mut Turn<'_, '_>) {
        let latest_success = self.on_core.latest.unwrap_or(0);
        let patience = STALE_FACTOR * (latest_success + CORE_TRIALS * trial);
        let is_stale = self.core == 0 || self.on_core.work > patience;
        if !is_stale || self.successes.latest.is_none() {
            return;
        }
        let Some(relaxed) = turn.board.facts().relaxed.clone() else {
            return;
        };
        let root = relaxed.root;
        let core = (2 * self.core).max(FIRST_CORE);
        let options = core * whole.rows.len();
        if 2 * options >= root.constraints.options.len() {
            return;
        }

        reached!("core for local search");
        let start = starting_point(turn);
        let constraints = root.promising(turn.problem, options, &start);
        turn.report.meter.work += 2 * root.constraints.work();
        self.core = core;
        self.on_core = Successes::default();
        self.search = Some(RowWeightingSearch::new(
            turn.problem,
            constraints,
            turn.unit(),
            &start,
            turn.seed(),
        ));
    }
}

impl Strategy for RowWeighting {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let whole = turn.constraints();
        let is_priced = turn.aim.ranking().is_some();
        let has_colours = whole.columns.len() > whole.options.len();
        // Without costs or amounts, min-conflicts does better.
        let is_for_min_conflicts = !is_priced && !whole.columns.has_amounts();
        if has_colours || is_for_min_conflicts {
            return Standing::Retired;
        }
        let trial = TRIAL * whole.work() + turn.settings.tuning.slice;
        self.change_core_if_due(&whole, trial, turn);

        let before = self
            .search
            .as_ref()
            .map_or(Meter::default(), |search| search.meter);
        let search = self.search.get_or_insert_with(|| {
            let start = starting_point(turn);
            RowWeightingSearch::new(turn.problem, whole, turn.unit(), &start, turn.seed())
        });
        let best = best_of_turn(search, turn);
        turn.charge(before, search.meter);
        if let Some(options) = &best {
            turn.offer(options);
            turn.board.facts().is_loose = true;
        }

        let has_succeeded = best.is_some();
        let work = turn.report.meter.work;
        let distance = turn.proof_distance();
        self.on_core.note(work, has_succeeded, trial, distance);
        let by_successes = self.successes.note(work, has_succeeded, trial, distance);
        let by_faults = self.plateau.note(search.meter.work, search.faults());

        if !is_priced && has_succeeded {
            Standing::Retired
        } else if is_priced && (turn.cutoff().is_some() || !search.has_amounts()) {
            Standing::Running(by_successes)
        } else {
            // With amounts it stands in for min-conflicts, so coming nearer to a solution counts too.
            Standing::Running(by_successes.max(by_faults).max(Outlook::Poor))
        }
    }
}

/// The best solution so far, or else the options that the caller has given to begin from.
fn starting_point(turn: &Turn<'_, '_>) -> Vec<OptionId> {
    let Some(ranking) = turn.aim.ranking() else {
        return Vec::new();
    };
    match ranking.best() {
        Some(best) => best.options,
        None => ranking.start.clone(),
    }
}

/// Searches for one turn, and gives the last solution that it finds, which is the cheapest.
fn best_of_turn(search: &mut RowWeightingSearch, turn: &Turn<'_, '_>) -> Option<Vec<OptionId>> {
    if let Some(cutoff) = turn.cutoff() {
        search.cutoff = search.cutoff.min(cutoff as f64);
    }

    let until = search.meter.work + turn.work;
    let mut best = None;
    while let Some(solution) = search.advance(until.saturating_sub(search.meter.work)) {
        search.meter.work += turn.problem.option_count() as u64;
        best = Some(solution);
        if turn.aim.ranking().is_none() {
            break;
        }
    }
    best
}
