//! How a search for the cheapest solutions is getting on: whether its bound is closing in, and whether better solutions still come.

use crate::schedule::Outlook;
use crate::tuning::tree::{FAR, SMALL_GAP};

/// How far branch and bound looks like being from its proof. The further, the more a better solution is worth beside a better bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Closure {
    /// At the pace of the bound, the gap will soon close.
    #[default]
    Near,
    /// It will not, but it is small.
    Distant,
    Far,
}

/// How a bound is rising.
#[derive(Default)]
pub(crate) struct BoundTrend {
    /// The work when that had last grown by half, the bounds at the last two such times, and what the bound had gained by then.
    work: u64,
    bounds: [Option<i128>; 2],
    gain: i128,
}

impl BoundTrend {
    /// Without a `gap`, it is too early to tell. If the matter `is_settled`, the pace is no excuse.
    pub fn note(&mut self, work: u64, bound: i128, gap: Option<i128>, is_settled: bool) -> Closure {
        if 2 * work > 3 * self.work {
            self.gain = self.bounds[0].map_or(0, |earlier| bound - earlier);
            self.work = work;
            self.bounds = [self.bounds[1], Some(bound)];
        }
        match gap.filter(|&gap| gap > FAR * self.gain + 1 || is_settled) {
            None => Closure::Near,
            Some(gap) if gap > bound.abs() / SMALL_GAP => Closure::Far,
            Some(_) => Closure::Distant,
        }
    }
}

/// The work of a technique, and how much of it had been done at its latest success.
#[derive(Default)]
pub(crate) struct Successes {
    pub work: u64,
    pub at: Option<u64>,
}

impl Successes {
    /// A first success may take the work of a `trial`.
    pub fn note(
        &mut self,
        work: u64,
        has_succeeded: bool,
        trial: u64,
        closure: Closure,
    ) -> Outlook {
        self.work += work;
        self.at = if has_succeeded {
            Some(self.work)
        } else {
            self.at
        };
        let outlook = match self.at.map_or(4 + 4 * self.work / trial.max(1), |at| {
            self.work / (at + trial).max(1)
        }) {
            0..2 => Outlook::Good,
            2..6 => Outlook::Fair,
            6..24 => Outlook::Poor,
            _ => Outlook::Hopeless,
        };
        outlook.lowered(Closure::Far as usize - closure as usize)
    }
}
