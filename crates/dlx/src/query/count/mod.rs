//! Counting without listing, and the contest with listing that decides whether it pays.

pub(super) mod counter;
mod number;
pub(super) mod parts;
mod table;

use std::time::Duration;

use web_time::Instant;

use self::counter::Counter;
pub use self::number::{Count, ParseCountError};
use crate::engine::Engines;
use crate::engine::steps::Steps;
use crate::problem::Scope;
use crate::search::pool::{End, Goal, Pool, Tally, Visitors};
use crate::search::race::Aim;
use crate::search::{Error, Method, Progress, Settings, Solver};

/// The method that is behind gets one part of the time in this many.
const UNDERDOG: u32 = 25;

impl Solver {
    /// The exact number of solutions, however large.
    pub fn count<'a>(&mut self, scope: impl Into<Scope<'a>>) -> Result<Count, Error> {
        let scope = scope.into();
        if self.settings.method == Method::Search {
            return self.visit(scope, Aim::All, Goal::ALL, Visitors::None).map(Count::from);
        }
        let answer = self.with_pool(scope, Aim::All, |pool, settings| contest(pool, scope, settings));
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
fn contest(pool: &mut Pool, scope: Scope<'_>, settings: &Settings) -> Result<(Count, bool), Error> {
    let slice = settings.tuning.slice;
    let mut remembering: Option<Remembering> = None;
    let (mut searching, mut counting) = (Duration::ZERO, Duration::ZERO);
    let (mut searched, mut turn) = (0, slice);
    loop {
        if settings.method == Method::Auto {
            let (start, before) = (Instant::now(), pool.tally.nodes);
            match pool.run(scope, settings, Goal { work: turn, ..Goal::ALL }, Visitors::None) {
                End::Stopped(stop) => return Err(stop.into()),
                End::OutOfWork => {}
                _ => return Ok((pool.tally.solutions.into(), false)),
            }
            searching += start.elapsed();
            searched += pool.tally.nodes - before;
            turn = (2 * turn).min(64 * slice * settings.threads as u64);
        }
        loop {
            let (headway, nodes) =
                remembering.as_ref().map_or((0.0, 0), |it| (it.counter.headway(), it.engine.meter().nodes));
            let pace = headway * searching.as_secs_f64() / (searched as f64 * counting.as_secs_f64());
            let mut allowance = allowance(searching, pace, headway / nodes as f64);
            if pool.tally.race.is_on() {
                // The search's time is also that of its rivals, which may yet show that there is nothing to count.
                allowance = allowance.min(searching);
            }
            if settings.method == Method::Auto && counting > allowance {
                break;
            }
            settings.limits.check(pool.tally.nodes)?;
            let start = Instant::now();
            let it = match &mut remembering {
                Some(it) => it,
                None => remembering.insert(Remembering::new(scope, settings)?),
            };
            let count = it.advance(scope, slice / 32);
            pool.tally.nodes += it.engine.meter().nodes - nodes;
            if let Some(count) = count {
                return Ok((count, true));
            }
            if pace > 1.0 || settings.method == Method::Memo {
                let Tally { reporter, solutions, nodes, .. } = &mut pool.tally;
                let fraction = || (it.done as f64 + it.counter.fraction()) / scope.parts.len() as f64;
                reporter.report(settings, || Progress::new(fraction(), *solutions, *nodes));
            }
            counting += start.elapsed();
        }
    }
}

/// A counter that works its way through the parts of a scope.
struct Remembering {
    engine: Engines,
    counter: Counter,
    /// The parts that are counted, their total, and whether the next is under way.
    done: usize,
    total: Count,
    entered: bool,
}

impl Remembering {
    fn new(scope: Scope<'_>, settings: &Settings) -> Result<Self, Error> {
        let (mut engine, counter) = (Engines::default(), Counter::new(scope, settings));
        engine.load(scope.problem, settings.engine, None, &settings.tuning)?;
        Ok(Self { engine, counter, done: 0, total: Count::ZERO, entered: false })
    }

    /// Gives the count of the whole scope once it is known.
    fn advance(&mut self, scope: Scope<'_>, work: u64) -> Option<Count> {
        if let Some(part) = scope.parts.get(self.done) {
            if !std::mem::replace(&mut self.entered, true) {
                self.engine.enter(scope.problem, part);
            }
            self.total += &self.counter.advance(&mut self.engine, scope.problem, work)?;
            (self.done, self.entered) = (self.done + 1, false);
        }
        (self.done == scope.parts.len()).then(|| self.total.clone())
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
