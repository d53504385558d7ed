//! How a technique's progress becomes its share of the work.
//!
//! There are two rules, and neither knows anything of the problem. A technique that can tell how much of its job is done is judged by when
//! it looks like ending. One that can only tell when it has done better than before is judged by how long ago that was.

use crate::tuning::schedule::{HORIZONS, SHARES};
use crate::tuning::tree::{FAR, SMALL_GAP};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outlook {
    Hopeless,
    Poor,
    Fair,
    Good,
    Winning,
}

impl Outlook {
    pub fn lowered(self, steps: usize) -> Self {
        [Self::Hopeless, Self::Poor, Self::Fair, Self::Good, Self::Winning]
            [(self as usize).saturating_sub(steps)]
    }

    pub fn share(self) -> f64 {
        SHARES[self as usize]
    }
}

/// When a job looks like ending, at the pace of the latest doubling of the work.
pub(crate) struct Pace {
    /// The work and the fraction done at that doubling.
    earlier: (u64, f64),
    pub outlook: Outlook,
}

impl Pace {
    pub fn starting_at(done: f64) -> Self {
        Self { earlier: (0, done), outlook: Outlook::Fair }
    }

    pub fn note(&mut self, work: u64, done: f64) {
        if work > 2 * self.earlier.0 {
            let pace = (done - self.earlier.1) / (work - self.earlier.0) as f64;
            let near = HORIZONS.iter().position(|times| 1.0 - done < times * pace * work as f64);
            self.outlook =
                near.map_or(Outlook::Poor, |at| [Outlook::Winning, Outlook::Good, Outlook::Fair][at]);
            self.earlier = (work, done);
        }
    }
}

/// How far branch and bound looks like being from its proof. The further, the more a better solution is worth beside a better bound.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Proof {
    /// At the pace of the bound, the gap will soon close.
    #[default]
    Near,
    /// It will not, but it is small.
    Distant,
    Far,
}

/// How a bound is rising.
#[derive(Default)]
pub(crate) struct Closing {
    /// The work when that had last grown by half, the bounds at the last two such times, and what the bound had gained by then.
    work: u64,
    bounds: [Option<i128>; 2],
    gain: i128,
}

impl Closing {
    /// Without a `gap`, it is too early to tell. If the matter `is_settled`, the pace is no excuse.
    pub fn note(&mut self, work: u64, bound: i128, gap: Option<i128>, is_settled: bool) -> Proof {
        if 2 * work > 3 * self.work {
            self.gain = self.bounds[0].map_or(0, |earlier| bound - earlier);
            (self.work, self.bounds) = (work, [self.bounds[1], Some(bound)]);
        }
        match gap.filter(|&gap| gap > FAR * self.gain + 1 || is_settled) {
            None => Proof::Near,
            Some(gap) if gap > bound.abs() / SMALL_GAP => Proof::Far,
            Some(_) => Proof::Distant,
        }
    }
}

/// The work of a technique, and how much of it had been done at its latest success.
#[derive(Default)]
pub(crate) struct Luck {
    pub work: u64,
    pub at: Option<u64>,
}

impl Luck {
    /// A first success may take the work of a `trial`.
    pub fn note(&mut self, work: u64, has_succeeded: bool, trial: u64, proof: Proof) -> Outlook {
        self.work += work;
        self.at = if has_succeeded { Some(self.work) } else { self.at };
        let outlook =
            match self.at.map_or(4 + 4 * self.work / trial.max(1), |at| self.work / (at + trial).max(1)) {
                0..2 => Outlook::Good,
                2..6 => Outlook::Fair,
                6..24 => Outlook::Poor,
                _ => Outlook::Hopeless,
            };
        outlook.lowered(Proof::Far as usize - proof as usize)
    }
}

/// The least of some measure of what is left to do, and the work at which that was reached.
pub(crate) struct Record {
    pub least: u64,
    at: u64,
}

impl Default for Record {
    fn default() -> Self {
        Self { least: u64::MAX, at: 0 }
    }
}

impl Record {
    /// Only a gain of an eighth counts, so that a slow creep does not pass for progress.
    pub fn note(&mut self, work: u64, left: u64) -> Outlook {
        if left < self.least - self.least / 8 {
            (self.least, self.at) = (left, work);
        }
        match work.saturating_mul(2) / self.at.max(1) {
            0..3 => Outlook::Good,
            3..6 => Outlook::Fair,
            6..24 => Outlook::Poor,
            _ => Outlook::Hopeless,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_falls_with_the_time_since_the_latest_gain() {
        let mut record = Record::default();
        let outlooks =
            [(10, 80), (20, 78), (40, 75), (200, 72), (210, 60)].map(|(work, left)| record.note(work, left));
        assert_eq!(outlooks, [Outlook::Good, Outlook::Fair, Outlook::Poor, Outlook::Hopeless, Outlook::Good]);
    }

    #[test]
    fn an_end_is_in_sight_only_while_the_pace_holds() {
        let mut pace = Pace::starting_at(0.0);
        let outlooks = [(10, 0.2), (21, 0.4), (43, 0.401), (90, 0.401)].map(|(work, done)| {
            pace.note(work, done);
            pace.outlook
        });
        assert_eq!(outlooks, [Outlook::Winning, Outlook::Winning, Outlook::Good, Outlook::Poor]);
    }
}
