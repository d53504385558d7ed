//! The estimated size of a search, as JSON and in words.

use std::fmt::{self, Display};

use dlx_solver::{Estimate, Interval};
use serde::Serialize;

/// An [`Interval`] that can be serialised.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct IntervalRecord {
    estimate: f64,
    low: f64,
    high: f64,
}

impl From<Interval> for IntervalRecord {
    fn from(interval: Interval) -> Self {
        Self {
            estimate: interval.estimate,
            low: interval.low,
            high: interval.high,
        }
    }
}

/// An [`Estimate`], as a record or as four lines of text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Forecast {
    nodes: IntervalRecord,
    solutions: IntervalRecord,
    seconds: IntervalRecord,
    probes: usize,
    exact: bool,
}

impl From<Estimate> for Forecast {
    fn from(estimate: Estimate) -> Self {
        Self {
            nodes: estimate.nodes.into(),
            solutions: estimate.solutions.into(),
            seconds: estimate.seconds.into(),
            probes: estimate.probes,
            exact: estimate.probes == 0,
        }
    }
}

impl Forecast {
    /// A count in full, unless it is both large and a guess.
    fn count_in_words(&self, count: f64) -> String {
        const LARGE: f64 = 1e6;

        if count < LARGE || self.exact {
            format!("{count:.0}")
        } else {
            format!("{count:.2e}")
        }
    }

    fn interval_in_words(&self, interval: IntervalRecord, show: impl Fn(f64) -> String) -> String {
        let IntervalRecord {
            estimate,
            low,
            high,
        } = interval;
        if self.exact {
            show(estimate)
        } else if estimate == f64::INFINITY {
            "beyond measure".to_owned()
        } else if high.is_infinite() {
            format!("unknown (at least {}; the probes met none)", show(low))
        } else {
            format!("{} ({} to {})", show(estimate), show(low), show(high))
        }
    }
}

impl Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let count = |count| self.count_in_words(count);
        let nodes = self.interval_in_words(self.nodes, count);
        let solutions = self.interval_in_words(self.solutions, count);
        let time = self.interval_in_words(self.seconds, time_in_words);

        writeln!(f, "nodes: {nodes}")?;
        writeln!(f, "solutions: {solutions}")?;
        writeln!(f, "time: {time} on one thread")?;
        if self.exact {
            writeln!(
                f,
                "probes: none; the search ran to its end, so these are exact"
            )
        } else {
            writeln!(f, "probes: {}", self.probes)
        }
    }
}

/// A time in the largest unit of which it has at least one.
fn time_in_words(seconds: f64) -> String {
    const MILLISECOND: f64 = 1e-3;
    const MINUTE: f64 = 60.0;
    const HOUR: f64 = 60.0 * MINUTE;
    const DAY: f64 = 24.0 * HOUR;
    const YEAR: f64 = 365.25 * DAY;
    const LARGE: f64 = 1e4;

    let units = [
        (YEAR, "years"),
        (DAY, "days"),
        (HOUR, "h"),
        (MINUTE, "min"),
        (1.0, "s"),
    ];
    let (length, unit) = units
        .into_iter()
        .find(|&(length, _)| seconds >= length)
        .unwrap_or((MILLISECOND, "ms"));
    let amount = seconds / length;
    if amount < LARGE {
        format!("{amount:.1} {unit}")
    } else {
        format!("{amount:.1e} {unit}")
    }
}
