//! The thresholds of the search. None changes an answer. Work is in ticks of
//! [`Meter::work`](dlx_links::engine::Meter).

use fearless_simd::Level;

/// The thresholds. Tests move them, to make rare paths run on small problems.
#[derive(Clone, Copy, Debug)]
#[expect(
    clippy::exhaustive_structs,
    reason = "tests change a few fields at a time"
)]
pub struct Tuning {
    /// The vector instructions to use.
    pub level: Level,
    /// Whether the CPU has a PEXT instruction that is worth using.
    pub pext: bool,
    /// The most memory for one frame's conflict sets.
    pub conflict_bytes: usize,
    /// The search renumbers when it expects a subtree to cost this many times what renumbering
    /// does.
    pub shrink_payoff: u64,
    /// It prunes when it expects a subtree to cost this many times what a pass does. A sixth of
    /// that is enough for a pass over the items with the fewest options.
    pub prune_payoff: u64,
    /// The least expected work at which it weighs items by their failures.
    pub weigh_above: u64,
    /// The least expected work at which it breaks ties by failures.
    pub break_ties_above: u64,
    /// The work after which it looks afresh at a node instead of taking the item's next option.
    pub rethink_above: u64,
    /// What it expects of a subtree of a size that it has not met yet.
    pub first_guess: u32,
    /// Whether it renumbers at every node that has lost an option, though that never pays.
    pub shrink_always: bool,
    /// The most work that a leaf kernel is expected to take.
    pub leaf_work: u64,
    /// In a frame of several words, the dynamic kernel takes a subtree only up to this many times
    /// what renumbering would cost.
    pub leaf_payoff: u64,
    /// A frame gets a fixed order if it should take this many times the work of planning that.
    pub plan_payoff: u64,
    /// A frame with a fixed order is left for a narrower one only if the subtree should take this
    /// many times the work of planning again.
    pub replan_payoff: u64,
    /// The work before the first trial of one leaf kernel against the other.
    pub first_trial: u64,
    /// The work between two trials, as a multiple of that of one.
    pub trial_spacing: u64,
    /// The work that the fixed kernel is taken to have saved before any trial.
    pub first_lead: i64,
    /// The work before the first trial of one style of branching against the other.
    pub first_style_trial: u64,
    /// The least work in a subtree that has such a trial.
    pub least_style_trial: u64,
    /// The share of the work that the eager style is taken to have saved before any trial.
    pub first_style_lead: f32,
    /// The work after which, in the eager style, a failure counts half as much.
    pub half_life: u64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            level: Level::new(),
            pext: has_fast_pext(),
            conflict_bytes: 32 << 20,
            shrink_payoff: 4,
            prune_payoff: 24,
            weigh_above: 50_000,
            break_ties_above: 1500,
            rethink_above: 1_000_000,
            first_guess: 2_000,
            shrink_always: false,
            leaf_work: 120_000,
            leaf_payoff: 24,
            plan_payoff: 2,
            replan_payoff: 4,
            first_trial: 1_000_000,
            trial_spacing: 64,
            first_lead: 0,
            first_style_trial: 30_000_000,
            least_style_trial: 500_000,
            first_style_lead: -0.2,
            half_life: 4_000_000,
        }
    }
}

/// AMD's PEXT was microcoded, and slower than shifts, until Zen 3. Only AMD has SSE4a, and Zen 3
/// was its first with VAES.
fn has_fast_pext() -> bool {
    #[cfg(target_arch = "x86_64")]
    {
        let is_early_amd = is_x86_feature_detected!("sse4a") && !is_x86_feature_detected!("vaes");
        is_x86_feature_detected!("bmi2") && !is_early_amd
    }
    #[cfg(not(target_arch = "x86_64"))]
    false
}
