//! Counting without listing, as a technique beside the listing.

pub(super) mod counter;
mod number;
pub(super) mod parts;
mod table;

use std::sync::{Arc, OnceLock};

use self::counter::Counter;
pub use self::number::{Count, ParseCountError};
use crate::engine::Engines;
use crate::engine::steps::{Meter, Steps};
use crate::problem::Scope;
use crate::search::pool::{End, Goal, Visitors};
use crate::search::{Aim, Error, Method, Outlook, Slot, Solver, Standing, Strategy, Technique, Term, Turn};

impl Solver {
    /// The exact number of solutions, however large.
    pub fn count<'a>(&mut self, scope: impl Into<Scope<'a>>) -> Result<Count, Error> {
        let scope = scope.into();
        if self.settings.method == Method::Search {
            return self.visit(scope, Aim::All, Goal::ALL, Visitors::None).map(Count::from);
        }
        let answer = self.with_pool(scope, Aim::All, |pool, settings| {
            let remembering = Remembering::default();
            let (count, building) = (remembering.count.clone(), settings.tuning.slice / 2);
            pool.tally.schedule.enrol(Slot::new(
                Technique::Memo,
                Term::Query,
                building,
                Box::new(remembering),
            ));
            if settings.method == Method::Memo {
                pool.tally.schedule.close();
            }
            match (pool.run(scope, settings, Goal::ALL, Visitors::None), count.get()) {
                (_, Some(count)) => Ok((count.clone(), true)),
                (End::Stopped(stop), None) => Err(stop.into()),
                _ => Ok((pool.tally.solutions.into(), settings.method == Method::Memo)),
            }
        });
        self.forget_leftover();
        let (count, remembered) = answer?;
        self.stats.remembered |= remembered;
        Ok(count)
    }
}

/// `pace` is the counter's headway for its work against the search's, and `saving` its headway for each node that it really visited.
/// Headway flatters the counter, whose table misses the cache and whose tree has none of the search's pruning.
fn outlook(pace: f64, saving: f64, is_young: bool) -> Outlook {
    if pace > 3.0 {
        Outlook::Winning
    } else if pace * saving > 4.0 {
        // A counter that saves this much gains pace as its table fills, so it gets the chance to.
        if is_young { Outlook::Fair } else { Outlook::Poor }
    } else {
        Outlook::Hopeless
    }
}

/// A counter that works its way through the parts of a scope.
///
/// It and the search both measure their headway in nodes of plain search: the counter is credited with the
/// nodes that its remembered counts stand for.
#[derive(Default)]
struct Remembering {
    engine: Engines,
    counter: Option<Counter>,
    /// The parts that are counted, their total, and whether the next is under way.
    done: usize,
    total: Count,
    entered: bool,
    /// That of the whole scope.
    count: Arc<OnceLock<Count>>,
}

impl Strategy for Remembering {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let (Turn { scope, settings, searched, .. }, engine) = (&*turn, &mut self.engine);
        let (scope, searched, is_alone) = (*scope, *searched, settings.method == Method::Memo);
        let before = if self.counter.is_some() { engine.meter() } else { Meter::default() };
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
            (self.done, self.entered) = (self.done + 1, false);
        }
        let meter = engine.meter();
        turn.charge(before, meter);
        if self.done == scope.parts.len() {
            self.count.get_or_init(|| self.total.clone());
            return Standing::Exhausted;
        }
        let pace = counter.headway() * searched.work as f64 / (searched.nodes as f64 * meter.work as f64);
        let outlook = outlook(
            pace,
            counter.headway() / meter.nodes as f64,
            meter.work < 8 * turn.settings.tuning.slice,
        );
        if outlook == Outlook::Winning || is_alone {
            turn.report.fraction = Some((self.done as f64 + counter.fraction()) / scope.parts.len() as f64);
        }
        // Until there is a solution, another technique may yet show that there is nothing to count.
        Standing::Running(if turn.has_solution { outlook } else { outlook.min(Outlook::Good) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slow_counter_gets_time_only_if_it_saves_many_nodes() {
        let cases = [(f64::NAN, f64::NAN), (0.5, 3.0), (0.2, 25.0), (3.1, 1.0)];
        let expected = [Outlook::Hopeless, Outlook::Hopeless, Outlook::Fair, Outlook::Winning];
        assert_eq!(cases.map(|(pace, saving)| outlook(pace, saving, true)), expected);
    }
}
