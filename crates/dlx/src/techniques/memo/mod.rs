//! Counting with memoisation and independent components, as in Knuth's DXZ and in model counters (Sang et al., 2004). It races the listing.

pub(crate) mod counter;
pub(crate) mod parts;
mod table;

use self::counter::MemoCounter;
use crate::engine::{Engines, Meter, Steps};
use crate::problem::Count;
use crate::schedule::Outlook;
use crate::search::{Baseline, Standing, Strategy, Turn};

/// The counter is winning if its pace is more than this.
const WINNING_PACE: f64 = 3.0;
/// Failing that, it is worth some time if its pace times its saving is more than this.
const PROMISING: f64 = 4.0;
/// Once the search has found more solutions than this, the rates of finding them are compared too.
const MANY_SOLUTIONS: u64 = 1000;
/// The counter is young for this many slices.
const YOUNG_SLICES: u64 = 8;
/// Its first turn is this many times shorter than a usual one.
const FIRST_TURN_DIVISOR: u64 = 32;

/// How many times as fast as the search the counter makes headway.
///
/// Headway flatters the counter, whose table misses the cache and whose tree has none of the search's
/// pruning. So where solutions are many, it does not win unless it also counts them faster.
fn pace(headway: f64, found: f64, work: u64, baseline: Baseline) -> f64 {
    let speedup = |own: f64, of_search: u64| {
        own * baseline.meter.work as f64 / (of_search as f64 * work as f64)
    };
    let most = if baseline.solutions > MANY_SOLUTIONS {
        WINNING_PACE * speedup(found, baseline.solutions)
    } else {
        f64::INFINITY
    };
    let pace = speedup(headway, baseline.meter.nodes);
    // Unlike `min`, this keeps a pace that is NaN because nothing is known yet.
    if pace > most { most } else { pace }
}

/// The counter's outlook. `saving` is its headway for each node that it really visited.
fn outlook(pace: f64, saving: f64, is_young: bool) -> Outlook {
    if pace > WINNING_PACE {
        Outlook::Winning
    } else if pace * saving > PROMISING {
        // A counter that saves this much gains pace as its table fills, so it gets the chance to.
        if is_young {
            Outlook::Fair
        } else {
            Outlook::Poor
        }
    } else {
        Outlook::Hopeless
    }
}

/// A counter that works its way through the parts of a scope.
///
/// It and the search both measure their headway in nodes of plain search: the counter is credited with the
/// nodes that its remembered counts stand for.
#[derive(Default)]
pub(crate) struct Memo {
    engine: Engines,
    counter: Option<MemoCounter>,
    /// How many parts are counted.
    done: usize,
    /// The sum of their counts.
    total: Count,
    /// Whether the engine has entered the next part.
    has_entered: bool,
}

impl Strategy for Memo {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let scope = turn.scope;
        let settings = turn.settings;
        let engine = &mut self.engine;
        let before = if self.counter.is_some() {
            engine.meter()
        } else {
            Meter::default()
        };
        let counter = self.counter.get_or_insert_with(|| {
            let loaded = engine.load(scope.problem, settings.engine, None, &settings.tuning);
            loaded.expect("the search took the problem on this engine");
            MemoCounter::new(scope, settings)
        });
        if !self.has_entered {
            engine.enter(scope.problem, &scope.parts[self.done]);
            self.has_entered = true;
        }

        // Its first turns are short, since it mostly turns out to be of no use.
        let work = (before.work / 2).clamp(turn.work / FIRST_TURN_DIVISOR, turn.work);
        if let Some(count) = counter.advance(engine, scope.problem, work) {
            self.total += &count;
            self.done += 1;
            self.has_entered = false;
        }
        let meter = engine.meter();
        turn.charge(before, meter);
        if self.done == scope.parts.len() {
            turn.report.count = Some(self.total.clone());
            return Standing::Exhausted;
        }

        let baseline = turn.bulletin.baseline;
        let pace = pace(counter.headway(), counter.found(), meter.work, baseline);
        let saving = counter.headway() / meter.nodes as f64;
        let is_young = meter.work < YOUNG_SLICES * settings.tuning.slice;
        let outlook = outlook(pace, saving, is_young);
        if outlook == Outlook::Winning || turn.allowance.is_alone {
            let parts_done = self.done as f64 + counter.fraction();
            turn.report.fraction = Some(parts_done / scope.parts.len() as f64);
        }
        let outlook = turn.tempered(outlook);
        turn.report.is_count_in_sight = Some(outlook == Outlook::Winning);
        Standing::Running(outlook)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headway_does_not_outweigh_counting_more_slowly() {
        let meter = Meter {
            nodes: 100,
            work: 100,
        };
        let searched = |solutions| Baseline {
            meter,
            solutions,
            share: 0.0,
            is_ending: false,
        };
        assert_eq!(
            [0, 4000].map(|solutions| pace(1000.0, 2000.0, 100, searched(solutions))),
            [10.0, 1.5]
        );
    }

    #[test]
    fn a_slow_counter_gets_time_only_if_it_saves_many_nodes() {
        let cases = [(f64::NAN, f64::NAN), (0.5, 3.0), (0.2, 25.0), (3.1, 1.0)];
        let expected = [
            Outlook::Hopeless,
            Outlook::Hopeless,
            Outlook::Fair,
            Outlook::Winning,
        ];
        assert_eq!(
            cases.map(|(pace, saving)| outlook(pace, saving, true)),
            expected
        );
    }
}
