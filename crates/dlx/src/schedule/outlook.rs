//! How a technique's progress becomes its share of the work.
//!
//! There are two rules, and neither knows anything of the problem. A technique that can tell how much of its job is done is judged by when
//! it looks like ending. One that can only tell when it has done better than before is judged by how long ago that was.

use crate::tuning::schedule::{HORIZONS, SHARES};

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
        [
            Self::Hopeless,
            Self::Poor,
            Self::Fair,
            Self::Good,
            Self::Winning,
        ][(self as usize).saturating_sub(steps)]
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
    /// The work at which it would end.
    pub end: f64,
}

impl Pace {
    pub fn starting_at(done: f64) -> Self {
        Self {
            earlier: (0, done),
            outlook: Outlook::Fair,
            end: f64::INFINITY,
        }
    }

    pub fn note(&mut self, work: u64, done: f64) {
        if work > 2 * self.earlier.0 {
            let pace = (done - self.earlier.1) / (work - self.earlier.0) as f64;
            let near = HORIZONS
                .iter()
                .position(|times| 1.0 - done < times * pace * work as f64);
            self.outlook = near.map_or(Outlook::Poor, |at| {
                [Outlook::Winning, Outlook::Good, Outlook::Fair][at]
            });
            self.end = work as f64 + (1.0 - done) / pace;
            self.earlier = (work, done);
        }
    }
}

/// The least of some measure of what is left to do, and the work at which that was reached.
pub(crate) struct Plateau {
    pub least: u64,
    at: u64,
}

impl Default for Plateau {
    fn default() -> Self {
        Self {
            least: u64::MAX,
            at: 0,
        }
    }
}

impl Plateau {
    /// Only a gain of an eighth counts, so that a slow creep does not pass for progress.
    pub fn note(&mut self, work: u64, left: u64) -> Outlook {
        if left < self.least - self.least / 8 {
            self.least = left;
            self.at = work;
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
        let mut plateau = Plateau::default();
        let outlooks = [(10, 80), (20, 78), (40, 75), (200, 72), (210, 60)]
            .map(|(work, left)| plateau.note(work, left));
        assert_eq!(
            outlooks,
            [
                Outlook::Good,
                Outlook::Fair,
                Outlook::Poor,
                Outlook::Hopeless,
                Outlook::Good
            ]
        );
    }

    #[test]
    fn an_end_is_in_sight_only_while_the_pace_holds() {
        let mut pace = Pace::starting_at(0.0);
        let outlooks = [(10, 0.2), (21, 0.4), (43, 0.401), (90, 0.401)].map(|(work, done)| {
            pace.note(work, done);
            pace.outlook
        });
        assert_eq!(
            outlooks,
            [
                Outlook::Winning,
                Outlook::Winning,
                Outlook::Good,
                Outlook::Poor
            ]
        );
    }
}
