//! How a search for the cheapest solutions is getting on: whether its bound is closing in, and
//! whether better solutions still come.

use crate::schedule::Outlook;
use crate::tuning::tree::{FAR, SMALL_GAP};

/// How far branch and bound seems to be from its proof. The further it is, the more a better
/// solution is worth beside a better bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum ProofDistance {
    /// At the pace of the bound, the gap will soon close.
    #[default]
    Near,
    /// The gap will not close soon, but it is small.
    Middling,
    /// The gap will not close soon, and it is not small.
    Far,
}

/// Follows how fast a bound is rising. It takes a sample each time that the work has grown by half.
#[derive(Default)]
pub(crate) struct BoundTrend {
    /// The work at the latest sample.
    sampled_at: u64,
    /// The bound at the latest sample.
    latest: Option<i128>,
    /// The bound at the sample before that.
    previous: Option<i128>,
    /// What the bound had gained at the latest sample, since two samples earlier.
    gain: i128,
}

impl BoundTrend {
    /// Notes the bound after so much work in all. Without a `gap`, it is too early to tell, and the
    /// proof counts as near. If the caller `ignores_pace`, only the size of the gap counts.
    pub fn note(
        &mut self,
        work: u64,
        bound: i128,
        gap: Option<i128>,
        ignores_pace: bool,
    ) -> ProofDistance {
        let has_grown_by_half = 2 * work > 3 * self.sampled_at;
        if has_grown_by_half {
            self.gain = self.previous.map_or(0, |earlier| bound - earlier);
            self.sampled_at = work;
            self.previous = self.latest;
            self.latest = Some(bound);
        }

        let Some(gap) = gap else {
            return ProofDistance::Near;
        };
        let is_closing = gap <= FAR * self.gain + 1;
        if is_closing && !ignores_pace {
            ProofDistance::Near
        } else if gap > bound.abs() / SMALL_GAP {
            ProofDistance::Far
        } else {
            ProofDistance::Middling
        }
    }
}

/// Follows how long ago a heuristic last found a better solution.
#[derive(Default)]
pub(crate) struct Successes {
    /// All its work so far.
    pub work: u64,
    /// How much of that had been done at its latest success.
    pub latest: Option<u64>,
}

impl Successes {
    /// Notes a turn of so much `work`. A first success is expected to take the work of a `trial`.
    pub fn note(
        &mut self,
        work: u64,
        has_succeeded: bool,
        trial: u64,
        distance: ProofDistance,
    ) -> Outlook {
        self.work += work;
        if has_succeeded {
            self.latest = Some(self.work);
        }

        let staleness = match self.latest {
            Some(latest) => self.work / (latest + trial).max(1),
            // With no success the outlook is fair for half a trial, and hopeless after five.
            None => 4 + 4 * self.work / trial.max(1),
        };
        let outlook = match staleness {
            0..2 => Outlook::Good,
            2..6 => Outlook::Fair,
            6..24 => Outlook::Poor,
            _ => Outlook::Hopeless,
        };

        // The nearer the proof is, the less a heuristic can add.
        match distance {
            ProofDistance::Far => outlook,
            ProofDistance::Middling => outlook.lowered(),
            ProofDistance::Near => outlook.lowered().lowered(),
        }
    }
}
