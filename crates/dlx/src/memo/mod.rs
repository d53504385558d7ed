//! Counting without listing, and the race that decides whether it pays.

mod counter;
mod parts;
pub(crate) mod sample;
mod table;

use std::time::{Duration, Instant};

use self::counter::Counter;
use crate::search::crew::{Audience, Crew, End, Goal};
use crate::solver::Settings;
use crate::{Count, Error, Scope, Solver};

/// How [`Solver::count`] counts. Every method gives the same number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Runs both of the others in turns, and gives nearly all the time to the one that is ahead.
    #[default]
    Auto,
    /// Visits every solution, on as many threads as are allowed.
    Search,
    /// Remembers the counts of subproblems that recur, and multiplies those of independent parts.
    /// It runs on one thread.
    Memo,
}

/// The method that is behind gets one part of the time in this many.
const UNDERDOG: u32 = 25;

impl Solver {
    /// The exact number of solutions, however large.
    pub fn count<'a>(&mut self, scope: impl Into<Scope<'a>>) -> Result<Count, Error> {
        let scope = scope.into();
        if self.settings.method == Method::Search {
            return self.visit(scope, Goal::ALL, Audience::None).map(Count::from);
        }
        let answer = self.with_crew(scope, |crew, settings| race(crew, scope, settings));
        self.forget_leftover();
        let (count, remembered) = answer?;
        self.stats.remembered |= remembered;
        Ok(count)
    }
}

/// The time that the counter may have had, when the search has had `searching`. `pace` is its headway
/// in a second against the search's, and `saving` its headway for each node that it really visited.
fn allowance(searching: Duration, pace: f64, saving: f64) -> Duration {
    if pace > 1.0 {
        searching * UNDERDOG
    } else if pace * saving > 4.0 {
        // A counter that saves this much gains pace as its table fills, so it gets the chance to.
        searching
    } else {
        searching / UNDERDOG
    }
}

/// Gives the count, and whether it was the counter that got there first.
///
/// Both sides measure their headway in nodes of plain search: the counter is credited with the
/// nodes that its remembered counts stand for.
fn race(crew: &mut Crew<'_>, scope: Scope<'_>, settings: &Settings) -> Result<(Count, bool), Error> {
    let slice = settings.tuning.slice;
    let mut counter = None;
    let (mut searching, mut counting) = (Duration::ZERO, Duration::ZERO);
    let (mut searched, mut turn) = (0, slice);
    loop {
        if settings.method == Method::Auto {
            let (start, before) = (Instant::now(), crew.tally().nodes);
            match crew.run(settings, Goal { work: turn, ..Goal::ALL }, Audience::None) {
                End::Stopped(stop) => return Err(stop.into()),
                End::Tired => {}
                _ => return Ok((crew.tally().solutions.into(), false)),
            }
            searching += start.elapsed();
            searched += crew.tally().nodes - before;
            turn = (2 * turn).min(64 * slice * settings.threads as u64);
        }
        loop {
            let (headway, nodes) =
                counter.as_mut().map_or((0.0, 0), |it: &mut Counter<'_>| (it.headway(), it.nodes()));
            let pace = headway * searching.as_secs_f64() / (searched as f64 * counting.as_secs_f64());
            let allowance = allowance(searching, pace, headway / nodes as f64);
            if settings.method == Method::Auto && counting > allowance {
                break;
            }
            settings.limits.check(crew.tally().nodes)?;
            let start = Instant::now();
            let counter = match &mut counter {
                Some(counter) => counter,
                None => counter.insert(Counter::new(scope, settings)?),
            };
            let before = counter.nodes();
            let count = counter.count_scope(slice / 32);
            crew.tally().nodes += counter.nodes() - before;
            if let Some(count) = count {
                return Ok((count, true));
            }
            if pace > 1.0 || settings.method == Method::Memo {
                crew.tally().report(settings, |_| counter.fraction());
            }
            counting += start.elapsed();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_counter_gets_time_only_if_it_saves_many_nodes() {
        let millis = |(pace, saving)| allowance(Duration::from_secs(1), pace, saving).as_millis();
        let cases = [(f64::NAN, f64::NAN), (0.5, 3.0), (0.2, 25.0), (1.1, 1.0)];
        assert_eq!(cases.map(millis), [40, 40, 1000, 25_000]);
    }
}
