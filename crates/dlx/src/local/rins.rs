//! Finding good solutions early, by short searches of small parts of the problem. They come in this order:
//!
//! 1. Where options are many, *cores* of growing size are searched: the options with the least reduced costs.
//! 2. The options that the relaxation favours are fixed, and the rest is searched (RENS, by Berthold).
//! 3. Dives follow until there is a fair solution.
//! 4. From then on, options on which the best solution and the latest relaxation agree are fixed (RINS, by Danna, Rothberg
//!    and Le Pape). Fewer are fixed after a search that is over quickly, and more after one that is not.

use std::sync::Arc;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::engine::Meter;
use crate::problem::{OptionId, Problem};
use crate::tree::{Incumbent, Mode, Root, Tree};
use crate::tuning::Tuning;
use crate::tuning::tree::CATCHING_UP;

/// The options for each row in the first core. Each further core has twice as many.
const FIRST_CORE: usize = 6;
/// Each kind of search fixes only options whose values in the relaxation are above its threshold.
const ROUNDING_THRESHOLD: f64 = 0.6;
const DIVING_THRESHOLD: f64 = 0.75;
const AGREEMENT_THRESHOLD: f64 = 0.3;
/// The chance of fixing an agreed option falls and rises in these steps, and never goes below the least.
const FIXING_FALL: f64 = 0.05;
const FIXING_RISE: f64 = 0.1;
const LEAST_FIXING: f64 = 0.2;
/// Each dive fixes this share of what the one before did.
const DIVING_DECAY: f64 = 0.8;
/// Once there is a solution, a dive is given up after this many jumps.
const MOST_DIVE_JUMPS: u64 = 10;
/// These searches are urgent, and dives go on, while the best solution is more than one part in so many above the bound.
const URGENT_GAP: i128 = 20;
const DIVING_GAP: i128 = 4;
/// Every search is allowed at least this much work.
const LEAST_ALLOWED: u64 = 10_000_000;

/// What the main tree of branch and bound has to show.
#[derive(Clone)]
pub(crate) struct Relaxed {
    pub root: Arc<Root>,
    /// The variables that are not 0 in its latest relaxation, with their values.
    pub support: Arc<[(u32, f64)]>,
    pub bound: i128,
    pub cutoff: Option<i128>,
    pub work: u64,
}

impl Relaxed {
    /// The variables whose values are above a threshold.
    fn favoured(&self, threshold: f64) -> impl Iterator<Item = u32> {
        self.support
            .iter()
            .filter(move |&&(_, value)| value > threshold)
            .map(|&(variable, _)| variable)
    }
}

/// What more of these searches look like bringing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Promise {
    /// The best solution is far from the bound, and there has been little time to mend that.
    Urgent,
    /// The first searches are under way, or one has lately found something.
    Fresh,
    Stale,
    /// There is no solution to search near.
    None,
}

/// The kinds of search, in the order of the list above.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
enum Heuristic {
    Core,
    Rounding,
    Dive,
    Agreement,
}

/// The part of the problem that one search is given.
struct Neighbourhood {
    heuristic: Heuristic,
    /// The variables that are fixed as true.
    taken: Vec<u32>,
    /// How many of the other options are kept.
    size: usize,
}

/// A search that is under way.
struct SubTree {
    heuristic: Heuristic,
    tree: Tree,
    /// The work that it may take.
    allowed: u64,
    /// The cutoff when it began.
    cutoff: Option<i128>,
}

pub(crate) struct RinsSearch {
    search: Option<SubTree>,
    /// The options for each row in the next core.
    core_per_row: usize,
    has_dived: bool,
    has_rounded: bool,
    /// The bound of the main tree at the last rounding.
    rounded_at: i128,
    /// The chance that an option is fixed if the best solution and the relaxation agree on it.
    fixing: f64,
    /// The chance that an option is fixed before a dive if the relaxation favours it.
    diving: f64,
    /// The work since the last search that found something.
    fruitless: u64,
    random: ChaCha8Rng,
    pub meter: Meter,
}

impl RinsSearch {
    pub fn new(seed: u64) -> Self {
        Self {
            search: None,
            core_per_row: FIRST_CORE,
            has_dived: false,
            has_rounded: false,
            rounded_at: 0,
            fixing: 1.0,
            diving: 1.0,
            fruitless: 0,
            random: ChaCha8Rng::seed_from_u64(seed),
            meter: Meter::default(),
        }
    }

    pub fn promise(&self, main: &Relaxed, incumbent: &dyn Incumbent) -> Promise {
        let is_busy = self.is_searching() || !self.has_dived;
        let has_solution = incumbent.cutoff().is_some();
        let has_gained_lately = 8 * self.fruitless < main.work;
        if !is_busy && !has_solution {
            Promise::None
        } else if self.is_behind(main, incumbent, URGENT_GAP) {
            Promise::Urgent
        } else if !self.has_dived || !has_solution || has_gained_lately {
            Promise::Fresh
        } else {
            Promise::Stale
        }
    }

    /// Whether the best solution is more than one part in so many above the bound, and there is still time to catch up.
    fn is_behind(&self, main: &Relaxed, incumbent: &dyn Incumbent, parts: i128) -> bool {
        let has_time = self.meter.work < CATCHING_UP * main.root.work;
        let is_poor = |cutoff| cutoff > main.bound + main.bound.abs() / parts;
        has_time && incumbent.cutoff().is_none_or(is_poor)
    }

    pub fn is_searching(&self) -> bool {
        self.search.is_some()
    }

    /// Goes on with the present search for about this much work.
    pub fn advance(&mut self, problem: &Problem, work: u64, best: &mut dyn Incumbent) {
        let Some(search) = &mut self.search else {
            return;
        };
        let tree = &mut search.tree;
        let before = tree.meter();
        if let Some(bound) = tree.bound() {
            tree.restart_if_due(problem, bound, best);
        }
        let is_exhausted = tree.advance(problem, work, best);
        let after = tree.meter();
        self.meter.nodes += after.nodes - before.nodes;
        self.meter.work += after.work - before.work;

        let has_improved = best.cutoff() != search.cutoff;
        let is_lost = search.cutoff.is_some() && tree.jumps > MOST_DIVE_JUMPS;
        let ends_dive = search.heuristic == Heuristic::Dive && (has_improved || is_lost);
        let is_over = is_exhausted || after.work > search.allowed || ends_dive;
        if !is_over {
            return;
        }

        let heuristic = search.heuristic;
        self.search = None;
        if has_improved {
            self.fruitless = 0;
            return;
        }
        self.fruitless += after.work;
        if heuristic == Heuristic::Agreement {
            self.adjust_fixing(if is_exhausted {
                -FIXING_FALL
            } else {
                FIXING_RISE
            });
        }
    }

    fn adjust_fixing(&mut self, change: f64) {
        self.fixing = (self.fixing + change).clamp(LEAST_FIXING, 1.0);
    }

    /// Begins the next search. `best` is the best solution so far.
    pub fn start(
        &mut self,
        problem: &Problem,
        main: &Relaxed,
        best: &[OptionId],
        (mode, tuning): (Mode, &Tuning),
        incumbent: &dyn Incumbent,
    ) {
        let cutoff = incumbent.cutoff();
        self.start_over_after_cuts(main, cutoff);
        let Neighbourhood {
            heuristic,
            taken,
            size,
        } = self.next_neighbourhood(main, best, incumbent);
        let mode = if heuristic == Heuristic::Dive {
            Mode::Dive
        } else {
            mode
        };
        let root = &main.root;
        let tree = root.core(problem, size, &taken, (mode, tuning), None, incumbent);

        let tree_work = tree.as_ref().map_or(0, |tree| tree.meter().work);
        let work = root.constraints.work() / 4 + 100_000 + tree_work;
        self.meter.work += work;

        let Some(tree) = tree else {
            self.search = None;
            self.fruitless += work;
            self.adjust_fixing(-FIXING_FALL);
            return;
        };
        let allowed = match heuristic {
            Heuristic::Agreement => main.work / 10,
            Heuristic::Dive => main.work * 2,
            Heuristic::Core | Heuristic::Rounding => main.work,
        };
        self.search = Some(SubTree {
            heuristic,
            tree,
            allowed: allowed.max(LEAST_ALLOWED),
            cutoff,
        });
    }

    /// Cuts that have closed much of the gap make another relaxation, which is worth rounding and diving in afresh.
    fn start_over_after_cuts(&mut self, main: &Relaxed, cutoff: Option<i128>) {
        let has_cuts = main.root.constraints.cuts > 0;
        let is_half_closed = |cutoff| main.bound - self.rounded_at > cutoff - main.bound;
        if self.has_dived && has_cuts && cutoff.is_some_and(is_half_closed) {
            self.has_rounded = false;
            self.has_dived = false;
            self.diving = 1.0;
            self.fruitless = 0;
        }
    }

    fn next_neighbourhood(
        &mut self,
        main: &Relaxed,
        best: &[OptionId],
        incumbent: &dyn Incumbent,
    ) -> Neighbourhood {
        let constraints = &main.root.constraints;
        let core_size = self.core_per_row * (constraints.rows.len() + 10);
        if 4 * core_size < constraints.options.len() {
            self.core_per_row *= 2;
            return Neighbourhood {
                heuristic: Heuristic::Core,
                taken: Vec::new(),
                size: core_size,
            };
        }

        let around = |heuristic, taken| Neighbourhood {
            heuristic,
            taken,
            size: usize::MAX,
        };
        if !self.has_rounded {
            self.has_rounded = true;
            self.rounded_at = main.bound;
            let taken = main.favoured(ROUNDING_THRESHOLD).collect();
            return around(Heuristic::Rounding, taken);
        }
        if !self.has_dived || self.is_behind(main, incumbent, DIVING_GAP) {
            self.has_dived = true;
            let taken = self.sample(main.favoured(DIVING_THRESHOLD), self.diving);
            self.diving *= DIVING_DECAY;
            return around(Heuristic::Dive, taken);
        }
        let is_in_best = |&variable: &u32| {
            let option = constraints.options[variable as usize];
            best.binary_search(&option).is_ok()
        };
        let agreed = main.favoured(AGREEMENT_THRESHOLD).filter(is_in_best);
        around(Heuristic::Agreement, self.sample(agreed, self.fixing))
    }

    /// Keeps each variable with this chance.
    fn sample(&mut self, variables: impl Iterator<Item = u32>, chance: f64) -> Vec<u32> {
        variables
            .filter(|_| self.random.random_bool(chance))
            .collect()
    }
}
