//! How a technique's progress becomes its share of the work.
//!
//! A technique sums up its progress as an [`Outlook`], and each outlook has a fixed share. There are
//! two ways to arrive at one, and neither knows anything of the problem:
//!
//! - A technique that can tell how much of its job is done keeps a [`Pace`]. It gets more time when
//!   it seems close to finishing.
//! - A technique that can only tell when it has done better than before keeps a [`Plateau`]. It
//!   gets more time when that was recent.

use crate::tuning::schedule::{FAIR_HORIZON, GOOD_HORIZON, SHARES, WINNING_HORIZON};

/// How promising a technique looks, from worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Outlook {
    Hopeless,
    Poor,
    Fair,
    Good,
    Winning,
}

impl Outlook {
    /// The next worse outlook, if there is one.
    pub fn lowered(self) -> Self {
        match self {
            Self::Winning => Self::Good,
            Self::Good => Self::Fair,
            Self::Fair => Self::Poor,
            Self::Poor | Self::Hopeless => Self::Hopeless,
        }
    }

    /// The work that a technique gets, relative to one whose outlook is fair. It is never zero.
    pub fn share(self) -> f64 {
        SHARES[self as usize]
    }
}

/// Forecasts when a job will end, from its speed since the previous forecast.
///
/// A new forecast is made each time that the work has doubled.
pub(crate) struct Pace {
    /// The work at the latest forecast.
    earlier_work: u64,
    /// The fraction of the job that was done by then.
    earlier_done: f64,
    pub outlook: Outlook,
    /// The total work at which the job would end.
    pub end: f64,
}

impl Pace {
    /// The pace of a job of which the fraction `done` needs no work.
    pub fn starting_at(done: f64) -> Self {
        Self {
            earlier_work: 0,
            earlier_done: done,
            outlook: Outlook::Fair,
            end: f64::INFINITY,
        }
    }

    /// Notes that so much `work` in all has got the fraction `done` of the job done.
    pub fn note(&mut self, work: u64, done: f64) {
        let has_doubled = work > 2 * self.earlier_work;
        if !has_doubled {
            return;
        }

        let speed = (done - self.earlier_done) / (work - self.earlier_work) as f64;
        let left = 1.0 - done;
        // A horizon is a multiple of the work so far.
        let ends_within = |horizon: f64| left < horizon * speed * work as f64;
        self.outlook = if ends_within(WINNING_HORIZON) {
            Outlook::Winning
        } else if ends_within(GOOD_HORIZON) {
            Outlook::Good
        } else if ends_within(FAIR_HORIZON) {
            Outlook::Fair
        } else {
            Outlook::Poor
        };
        self.end = work as f64 + left / speed;

        self.earlier_work = work;
        self.earlier_done = done;
    }
}

/// Follows some measure of what is left to do, such as the items that are short, and notices when
/// that has stopped falling.
pub(crate) struct Plateau {
    /// The measure at the latest gain.
    pub least: u64,
    /// The work at the latest gain.
    work_at_gain: u64,
}

impl Default for Plateau {
    fn default() -> Self {
        Self {
            least: u64::MAX,
            work_at_gain: 0,
        }
    }
}

impl Plateau {
    /// A gain must be more than one part in this many, so that a slow creep does not pass for progress.
    const LEAST_GAIN: u64 = 8;

    /// Notes that so much is `left` after so much `work` in all.
    pub fn note(&mut self, work: u64, left: u64) -> Outlook {
        let to_beat = self.least - self.least / Self::LEAST_GAIN;
        if left < to_beat {
            self.least = left;
            self.work_at_gain = work;
        }

        // The outlook falls when the work has grown to 1.5, 3 and 12 times that at the latest gain.
        let growth_in_halves = work.saturating_mul(2) / self.work_at_gain.max(1);
        match growth_in_halves {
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
