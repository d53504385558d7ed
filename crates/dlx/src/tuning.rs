//! The thresholds of the scheduler and the techniques. None changes an answer.
//!
//! Those that tests move, to make rare paths run on small problems, are fields of [`Tuning`]. The
//! others are constants, in a module for each technique. Work is in ticks of
//! [`Meter::work`](crate::engine::Meter), and a *pass* is the work of building something from the whole problem.

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    /// The thresholds of `bits`.
    pub bits: dlx_bits::Tuning,
    /// `links` scans at most this number divided by the number of items, at each node.
    pub scan_budget: usize,
    /// The work between two looks at the limits and at the other threads.
    pub slice: u64,
    /// The work that the calling thread does before it starts others.
    pub solo: u64,
    /// The work in the shortest restart.
    pub restart: u64,
    /// The depth-first work before any other way to an answer gets a turn: a few milliseconds.
    pub head_start: u64,
    /// Where the cheapest solutions are wanted, a problem that takes less than this to build gets this
    /// as its head start. Any other gets none.
    pub tiny: u64,
    /// The work of building a technique, for each entry.
    pub building: u64,
    /// How many nodes' work branch and bound gives an attempt to list a node's solutions.
    pub listing_per_node: u64,
    /// The pivots with which strong branching tries a candidate.
    pub pivots: u64,
    /// The nodes after which a tree begins again with cuts.
    pub nodes_before_cuts: u64,
    /// About how many words the open nodes of branch and bound may take.
    pub open_words: usize,
    /// The conflicts in the shortest restart of clause learning.
    pub conflicts_per_restart: u64,
    /// The conflicts before it first forgets clauses.
    pub conflicts_per_reduction: u64,
    /// A case is divided only once its search has taken this many times the work of finding its symmetries.
    pub trial: u64,
    /// Up to this many symmetries are listed, to tell solutions apart by their least images.
    pub most_listed: f64,
    /// Whether the clauses of a proof have hints even where those do not pay.
    pub hints_always: bool,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            bits: dlx_bits::Tuning::default(),
            scan_budget: dlx_links::links::SCAN_BUDGET,
            hints_always: false,
            slice: 4_000_000,
            solo: 4_000_000,
            restart: 4_000_000,
            head_start: 8_000_000,
            tiny: 20_000,
            building: 100,
            listing_per_node: 8,
            pivots: 12,
            nodes_before_cuts: 20,
            open_words: 1 << 25,
            conflicts_per_restart: 100,
            conflicts_per_reduction: 2000,
            trial: 4,
            most_listed: 2000.0,
        }
    }
}

/// The sharing of work between the techniques.
pub(crate) mod schedule {
    /// The share for each outlook, from hopeless to winning.
    pub const SHARES: [f64; 5] = [1.0 / 24.0, 1.0 / 5.0, 1.0, 3.0, 24.0];
    /// An outlook is winning if the end looks like coming within this many times the work so far.
    pub const WINNING_HORIZON: f64 = 8.0;
    /// Failing that, it is good if the end is within this many times.
    pub const GOOD_HORIZON: f64 = 1e3;
    /// Failing that, it is fair if the end is within this many times.
    pub const FAIR_HORIZON: f64 = 1e9;
    /// What is left of the share of a technique that ignores the costs, where the cheapest solutions are wanted.
    pub const SIDELINE: f64 = 1.0 / 16.0;
    /// In a search for the cheapest, the relaxation has a head start of this many passes over the problem.
    pub const RELAXATION_PASSES: u64 = 32;
    /// That head start is at most this much work.
    pub const MOST_RELAXATION_WORK: u64 = 60_000_000;
    /// While the end of the depth-first search is in sight, its head start grows to up to this many times its length.
    pub const GRACE: u64 = 16;
    /// A tick of `bits` lasts one standard tick longer for each so many items.
    pub const ITEMS_PER_TICK: f64 = 600.0;
    /// It lasts at most this many standard ticks.
    pub const LONGEST_TICK: f64 = 3.5;
    /// The depth-first search is no sideline while each slice of it ranks more than this many solutions.
    pub const FILLING: u64 = 64;
    /// Nor is it one if its whole tree looks like taking at most this many times the work of the others so far.
    pub const OVERTAKING: f64 = 3.0;
    /// It is on trial for that until it has had this share of their work.
    pub const TRIAL: f64 = 0.25;
    /// Restarts have a fair share for this many rounds.
    pub const FIRST_RESTARTS: u64 = 3;
    /// A part that has several threads has this many slices at a time, since they are started for each.
    pub const SLICES_TOGETHER: u64 = 32;
}

/// Presolve, and independent parts.
pub(crate) mod reduce {
    /// A rule compares an option with at most this many others.
    pub const FEW_OPTIONS: usize = 16;
    /// Parts are searched apart if more than one option in this many lies outside the largest.
    pub const FEW_OUTSIDE: usize = 64;
    /// How often a part can be divided in its turn.
    pub const MOST_DIVISIONS: u32 = 4;
}

/// Symmetry.
pub(crate) mod symmetry {
    /// Looking for symmetries takes about this many times the work of building another technique.
    pub const LOOKING: u64 = 4;
    /// A group is small up to this size.
    pub const SMALL_GROUP: f64 = 48.0;
    /// A group is large from this size on.
    pub const LARGE_GROUP: f64 = 1000.0;
    /// A search for one solution, or the cheapest, has a fair share from this size on.
    pub const WORTHWHILE_GROUP: f64 = 100.0;
    /// An item is held to one option of each orbit if its orbits have this share of the size of the group.
    pub const PIVOT_GAIN: f64 = 0.6;
    /// The most cases that the subsets of a focus may come to.
    pub const MOST_SUBSETS: usize = 4096;
    /// The most images of options that a list of all the symmetries may hold.
    pub const MOST_IMAGES: f64 = 1.6e7;
    /// A case is searched for this many slices before an idle thread gets any of it.
    pub const SLICES_ALONE: u64 = 8;
}

/// Frontier-based search, and decision diagrams.
pub(crate) mod diagram {
    /// A row is a hub if it has more than this many times the options of a typical one.
    pub const HUB: usize = 6;
    /// The rounds of smoothing in the search for a good order.
    pub const SMOOTHING_ROUNDS: u64 = 16;
    /// The states are guessed to multiply by this for each bit of the frontier.
    pub const GROWTH_PER_BIT: f64 = 1.25;
    /// A frontier of up to this many bits can never have many states.
    pub const NARROW: u32 = 18;
    /// A count whose states still multiply has more than the least share for this many slices.
    pub const YOUNG: u64 = 2;
}

/// Lagrangian decomposition.
pub(crate) mod lagrangian {
    /// The most edges that a block's diagram may be built from.
    pub const BLOCK_EDGES: usize = 400_000;
    /// The most edges that a window's diagram may be built from.
    pub const WINDOW_EDGES: usize = 50_000;
    /// The most edges that all the diagrams together may keep.
    pub const ALL_EDGES: usize = 8_000_000;
    /// The layers in a block's first window.
    pub const FIRST_WINDOW: f64 = 8.0;
    /// The work that a window should take.
    pub const WINDOW_WORK: u64 = 1_000_000;
    /// The sweeps in the first round.
    pub const FIRST_ROUND: u32 = 8;
    /// A typical cost is taken to be between these shares of the dearest penalty.
    pub const LEAST_SCALE: f64 = 0.01;
    pub const MOST_SCALE: f64 = 0.25;
    /// In a sweep, a multiplier moves at most this share of the way to what a use is worth.
    pub const MOST_LEARNING: f64 = 0.3;
    /// It also moves by at most this many typical costs for each use that is missing.
    pub const MOST_STEP: f64 = 5.0;
    /// The noise on an option's price, in typical costs.
    pub const NOISE: f64 = 0.05;
    /// It has this many passes over the problem for its first success.
    pub const TRIAL: u64 = 400;
}

/// Local search.
pub(crate) mod local {
    /// A step weighs at most this many of an item's options.
    pub const OPTIONS_TRIED: usize = 64;
    /// Of the options that fill an item, it weighs at most this many as the one to go.
    pub const HOLDERS_TRIED: usize = 8;
    /// A step of row weighting looks at no more of a list than this.
    pub const MOST_SCANNED: usize = 2048;
    /// The work of one search of a large neighbourhood.
    pub const EXCHANGE_WORK: u64 = 20_000_000;
    /// Once this many of those have failed, they are longer and may lose.
    pub const PATIENCE: u64 = 50;
    /// An option counts this much less for each further blocker.
    pub const PULL: f32 = 0.2;
    /// A local search has this many passes over the problem for its first success.
    pub const TRIAL: u64 = 8;
    /// The options for each row in the first core of row weighting.
    pub const FIRST_CORE: usize = 4;
    /// An option that has been put in stays in for this many steps.
    pub const TENURE: u64 = 2;
    /// A step may lose up to this many times the weight of the item that it covers.
    pub const BOLDNESS: i64 = 2;
}

/// Clause learning.
pub(crate) mod learn {
    /// The analysis of one conflict may read the rows with amounts this many times over.
    pub const MOST_SCANS: usize = 50;
    /// It may always read this many entries.
    pub const LEAST_SCAN: usize = 1 << 20;
    /// Each conflict counts this many times as much as the one before.
    pub const GROWTH: f64 = 1.0 / 0.95;
    /// Minimisation follows reasons no deeper than this.
    pub const DEEPEST: u32 = 30;
    /// The most literals that the learnt clauses keep after a reduction.
    pub const MOST_LITERALS: usize = 1 << 23;
    /// The conflicts before the first change of target.
    pub const REPHASE: u64 = 1000;
    /// A sweep has come near its end if it has left fewer than one in this many variables.
    pub const NEARLY_ALL: u64 = 16;
    /// Each solution that is refused costs the learner a clause for good, so it takes only so many refusals.
    pub const MOST_REFUSALS: u32 = 1000;
}

/// The simplex method and the relaxation.
pub(crate) mod lp {
    /// Anything smaller is rounding error, and is dropped.
    pub const TINY: f64 = 1e-13;
    /// A pivot is at least this fraction of the largest entry in its column.
    pub const THRESHOLD: f64 = 0.1;
    /// A pivot is also at least this large.
    pub const SMALLEST: f64 = 1e-8;
    /// How many of the shortest columns are searched for a pivot.
    pub const SEARCHED: usize = 3;
    /// The tolerance for a bound.
    pub const PRIMAL: f64 = 1e-7;
    /// The tolerance for a reduced cost, when costs are about 1.
    pub const DUAL: f64 = 1e-12;
    /// The tolerance for a pivot.
    pub const PIVOT: f64 = 1e-8;
    /// The basis is factorised afresh after at most this many updates.
    pub const MOST_UPDATES: usize = 400;
    /// Equal costs are told apart by raising each a little. All the raises add up to at most this much of a unit.
    pub const NOISE: f64 = 0.02;
    /// Each raise is between these fractions of the largest cost.
    pub const LEAST_NOISE: f64 = 1e-10;
    pub const MOST_NOISE: f64 = 1e-6;
    /// How often one node may solve again for more precision.
    pub const MOST_REFINEMENTS: u32 = 6;
    /// With up to this many options for each row, all are in play.
    pub const ALL_IN_PLAY: usize = 24;
    /// With more, each row starts with this many in play.
    pub const FIRST_IN_PLAY: usize = 6;
}

/// Cuts.
pub(crate) mod cuts {
    /// A cut must be this far from the fractional solution.
    pub const LEAST_VIOLATION: f64 = 0.01;
    /// The work of looking for one kind, in one round.
    pub const MOST_WORK: u64 = 40_000_000;
    /// The most cells in the matrix of an elimination.
    pub const MOST_CELLS: usize = 1 << 21;
    /// A rounded sum is kept only if at most one of so many of its terms has been rounded.
    pub const FEW_INEXACT: usize = 8;
    /// The most options in a cover.
    pub const MOST_COVER: usize = 200;
    /// The most cases in the proof of a cover cut.
    pub const MOST_CASES: usize = 200;
    /// Rounds end once this many in a row have been idle.
    pub const IDLE_ROUNDS: u32 = 3;
    /// A round is idle if it closes less than one part in this many of the gap.
    pub const LEAST_GAIN: i128 = 200;
    /// The cuts are dropped if all together have closed less than one part in this many.
    pub const LEAST_WORTH: i128 = 30;
}

/// Branch and bound.
pub(crate) mod tree {
    /// The simplex method tells costs apart to about one part in this many of the largest.
    pub const PRECISION: f64 = 1e6;
    /// A proof is out of sight if the gap is this many times what the bound has gained while the work last doubled.
    pub const FAR: i128 = 10;
    /// That is not judged until the tree has done this many passes over the problem.
    pub const PROVING: u64 = 192;
    /// A gap is small if it is at most one part in this many of the bound.
    pub const SMALL_GAP: i128 = 40;
    /// A gap is wide if it is more than one part in this many of the bound.
    pub const WIDE_GAP: i128 = 12;
    /// A tree looks for cuts at once if its root has taken this many passes over the problem.
    pub const DEAR_ROOT: u64 = 64;
    /// With this many options for each row, cuts wait until reduced costs have ruled most of them out.
    pub const WIDE: usize = 100;
    /// A thread takes at most this many of the open nodes for a turn.
    pub const NODES_TAKEN: usize = 16;
    /// A value within this of a whole number is taken as that.
    pub const WHOLE: f64 = 1e-6;
    /// Pairs are taken from this many of an option's rows.
    pub const PAIRED_ROWS: usize = 24;
    /// Strong branching tries a candidate until each of its answers has had this many gains.
    pub const RELIABLE: u32 = 2;
    /// It makes its choice once this many candidates in a row have not been better.
    pub const LOOKAHEAD: u32 = 4;
    /// Strong branching stops after this much work at one node, which keeps turns short.
    pub const MOST_WORK: u64 = 150_000_000;
    /// The most free options with which an attempt is made to list a node's solutions.
    pub const MOST_OPTIONS: usize = 1 << 13;
    /// A plunge goes on while its bound is within one part in this many of the way from the least bound to the cutoff.
    pub const PLUNGE: i128 = 4;
    /// So many options for each row are in play when such a tree starts.
    pub const FAVOURED: usize = 6;
    /// A tree is young, and so loses little by a restart, until it has done this many times the work of its root.
    pub const YOUNG: u64 = 8;
    /// A dive that has come to this many dead ends, or whose relaxation is mostly fractions, is no better than any other search.
    pub const MOST_JUMPS: u64 = 8;
    /// While the best solution is poor, the search of neighbourhoods goes before the tree for up to this many times the work of the root.
    pub const CATCHING_UP: u64 = 6;
}

/// Counting arguments, and explanations.
pub(crate) mod argument {
    /// The moduli that are tried. An argument modulo a divisor of one is found by that one too.
    pub const MODULI: [u8; 4] = [128, 81, 25, 49];
    /// A search for remainders has a fair share until it has taken this many times the work of building a technique.
    pub const QUICK: u64 = 8;
    /// An argument with up to this many items is short enough.
    pub const FEW_ITEMS: usize = 12;
    /// The most weights in all the generators.
    pub const MOST_WEIGHTS: usize = 1 << 26;
    /// The work that may go into letting rows go.
    pub const THINNING: u64 = 400_000_000;
    /// The work that goes into looking for an argument: a second's worth.
    pub const LOOKING: u64 = 1 << 31;
    /// The work that goes into finding an argument again that a search has met.
    pub const FINDING: u64 = 1 << 38;
    /// Where an item that takes several options is full, each of this many is tried as the one to push out.
    pub const CHOICES: usize = 8;
}

/// Cutting a search into jobs.
pub(crate) mod split {
    /// The search is cut into this many pieces for each job, so that the errors of their estimates even out.
    pub const PIECES_PER_JOB: usize = 16;
    /// No piece is left larger than this many times the size that each would have if there were just so many.
    pub const LARGEST_PIECE: f64 = 2.0;
    /// The size of a piece is the mean of this many random descents.
    pub const PROBES_PER_PIECE: u32 = 12;
    /// Past this much work, a few seconds' worth, there is only one piece for each job.
    pub const WORK: u64 = 1 << 33;
}

/// Writing a proof.
pub(crate) mod proof {
    /// What the depth-first search is charged for each step of a clause in a proof, so that it leaves the checker time for the others.
    pub const NOGOOD: u64 = 2000;
    /// What clause learning is charged for each literal that it writes.
    pub const LITERAL: u64 = 300;
    /// A hint takes the checker as long as so many entries do.
    pub const HINT: usize = 100;
}
