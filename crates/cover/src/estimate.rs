//! The size of a search.

use std::fmt::{self, Display};

use dlx_solver::{Estimate, Interval};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
struct Range {
    estimate: f64,
    low: f64,
    high: f64,
}

/// An [`Estimate`], as a record or as four lines of text.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Forecast {
    nodes: Range,
    solutions: Range,
    seconds: Range,
    probes: usize,
    exact: bool,
}

impl From<Estimate> for Forecast {
    fn from(
        Estimate {
            nodes,
            solutions,
            seconds,
            probes,
            ..
        }: Estimate,
    ) -> Self {
        let [nodes, solutions, seconds] = [nodes, solutions, seconds].map(
            |Interval {
                 estimate,
                 low,
                 high,
                 ..
             }| Range {
                estimate,
                low,
                high,
            },
        );
        Self {
            nodes,
            solutions,
            seconds,
            probes,
            exact: probes == 0,
        }
    }
}

impl Display for Forecast {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = |value: f64| {
            if value < 1e6 || self.exact {
                format!("{value:.0}")
            } else {
                format!("{value:.2e}")
            }
        };
        let range = |Range {
                         estimate,
                         low,
                         high,
                     },
                     show: &dyn Fn(f64) -> String| match estimate {
            _ if self.exact => show(estimate),
            f64::INFINITY => "beyond measure".to_owned(),
            _ if high.is_infinite() => {
                format!("unknown (at least {}; the probes met none)", show(low))
            }
            _ => format!("{} ({} to {})", show(estimate), show(low), show(high)),
        };
        writeln!(
            f,
            "nodes: {}\nsolutions: {}",
            range(self.nodes, &number),
            range(self.solutions, &number)
        )?;
        let probes: &dyn Display = if self.exact {
            &"none; the search ran to its end, so these are exact"
        } else {
            &self.probes
        };
        writeln!(
            f,
            "time: {} on one thread\nprobes: {probes}",
            range(self.seconds, &time)
        )
    }
}

fn time(seconds: f64) -> String {
    let units = [
        (365.25 * 86400.0, "years"),
        (86400.0, "days"),
        (3600.0, "h"),
        (60.0, "min"),
        (1.0, "s"),
    ];
    let (length, unit) = units
        .into_iter()
        .find(|&(length, _)| seconds >= length)
        .unwrap_or((1e-3, "ms"));
    let amount = seconds / length;
    if amount < 1e4 {
        format!("{amount:.1} {unit}")
    } else {
        format!("{amount:.1e} {unit}")
    }
}
