//! Counting with memoisation and independent components, as in Knuth's DXZ and in model counters (Sang et al., 2004). It races the listing.

pub(crate) mod counter;
pub(crate) mod parts;
mod table;

use self::counter::Counter;
use crate::engine::{Engines, Meter, Steps};
use crate::problem::Count;
use crate::schedule::Outlook;
use crate::search::{Baseline, Standing, Strategy, Turn};

/// The counter's headway for its work, against the search's. Headway flatters the counter, whose table misses the cache and whose
/// tree has none of the search's pruning. So where solutions are many, it does not win unless it also counts them faster.
fn pace(
    headway: f64,
    found: f64,
    work: u64,
    Baseline {
        meter, solutions, ..
    }: Baseline,
) -> f64 {
    let against = |own: f64, other: u64| own * meter.work as f64 / (other as f64 * work as f64);
    let most = if solutions > 1000 {
        3.0 * against(found, solutions)
    } else {
        f64::INFINITY
    };
    let pace = against(headway, meter.nodes);
    if pace > most { most } else { pace }
}

/// `saving` is the counter's headway for each node that it really visited.
fn outlook(pace: f64, saving: f64, is_young: bool) -> Outlook {
    if pace > 3.0 {
        Outlook::Winning
    } else if pace * saving > 4.0 {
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
    counter: Option<Counter>,
    /// The parts that are counted, their total, and whether the next is under way.
    done: usize,
    total: Count,
    entered: bool,
}

impl Strategy for Memo {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let Turn {
            scope,
            settings,
            bulletin,
            ..
        } = *turn;
        let engine = &mut self.engine;
        let before = if self.counter.is_some() {
            engine.meter()
        } else {
            Meter::default()
        };
        let counter = self.counter.get_or_insert_with(|| {
            let loaded = engine.load(scope.problem, settings.engine, None, &settings.tuning);
            loaded.expect("the search took the problem on this engine");
            Counter::new(scope, settings)
        });
        if !std::mem::replace(&mut self.entered, true) {
            engine.enter(scope.problem, &scope.parts[self.done]);
        }
        // Its first turns are short, since it mostly turns out to be of no use.
        let work = (before.work / 2).clamp(turn.work / 32, turn.work);
        if let Some(count) = counter.advance(engine, scope.problem, work) {
            self.total += &count;
            self.done += 1;
            self.entered = false;
        }
        let meter = engine.meter();
        turn.charge(before, meter);
        if self.done == scope.parts.len() {
            turn.report.count = Some(self.total.clone());
            return Standing::Exhausted;
        }
        let pace = pace(
            counter.headway(),
            counter.found(),
            meter.work,
            bulletin.baseline,
        );
        let outlook = outlook(
            pace,
            counter.headway() / meter.nodes as f64,
            meter.work < 8 * turn.settings.tuning.slice,
        );
        if outlook == Outlook::Winning || turn.allowance.is_alone {
            turn.report.fraction =
                Some((self.done as f64 + counter.fraction()) / scope.parts.len() as f64);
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
