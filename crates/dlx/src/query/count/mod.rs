//! Counting without listing, as a technique beside the listing.

pub(super) mod counter;
pub(super) mod parts;
mod table;

use self::counter::Counter;
use crate::engine::Engines;
use crate::engine::steps::{Meter, Steps};
use crate::problem::{Count, Scope, Subproblem};
use crate::search::pool::{End, Goal, Pool, Visitors};
use crate::search::{
    Aim, ByCases, Cases, Error, Method, Outlook, Searched, Settings, Slot, Solver, Standing, Strategy,
    Technique, Term, Turn,
};

impl Solver {
    /// The exact number of solutions, however large.
    pub fn count<'a>(&mut self, scope: impl Into<Scope<'a>>) -> Result<Count, Error> {
        match self.settings.method {
            Method::Search => self.visit(scope.into(), Aim::All, Goal::ALL, Visitors::None).map(Count::from),
            _ => self.count_by_turns(scope.into(), None),
        }
    }

    /// Counts on, by [`Method::Symmetry`] whatever the method that is set, and gives the whole count. If a limit stops it,
    /// the cases hold how far it has come.
    ///
    /// ```
    /// use dlx_solver::{Builder, Cases, Count, Solver, Subproblem};
    ///
    /// // Thirty guests in thirty seats.
    /// let mut builder = Builder::new();
    /// let items = [(); 60].map(|()| builder.primary());
    /// for (guest, seat) in (0..900).map(|at| (at / 30, 30 + at % 30)) {
    ///     builder.option([items[guest], items[seat]])?;
    /// }
    /// let mut cases = Cases::new(builder.problem(), [Subproblem::new().into()]);
    /// let count = Solver::new().count_cases(&mut cases)?;
    /// assert_eq!(count, "265252859812191058636308480000000".parse::<Count>()?);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn count_cases(&mut self, cases: &mut Cases) -> Result<Count, Error> {
        cases.validate()?;
        let method = std::mem::replace(&mut self.settings.method, Method::Symmetry);
        let count =
            self.count_by_turns(cases.brancher().problem.assuming(&Subproblem::new()), Some(cases.share()));
        self.settings.method = method;
        count
    }

    fn count_by_turns(&mut self, scope: Scope<'_>, cases: Option<Cases>) -> Result<Count, Error> {
        let answer = self.with_pool(scope, Aim::All, |pool, settings| {
            let Settings { method, threads, .. } = *settings;
            if method != Method::Symmetry {
                remember(pool, settings);
            }
            if settings.may_use_symmetry() {
                pool.tally.schedule.enrol(ByCases::counting(scope.problem, settings, cases, remember));
            }
            if method != Method::Auto {
                pool.tally.schedule.close();
            }
            let settings =
                &Settings { threads: if method == Method::Memo { 1 } else { threads }, ..settings.clone() };
            match (pool.run(scope, settings, Goal::ALL, Visitors::None), &pool.tally.count) {
                (End::Stopped(stop), None) => Err(stop.into()),
                (_, count) => Ok((pool.count(), count.is_some() || method == Method::Memo)),
            }
        });
        self.forget_leftover();
        let (count, remembered) = answer?;
        self.stats.remembered |= remembered;
        Ok(count)
    }
}

fn remember(pool: &mut Pool, settings: &Settings) {
    let slot =
        Slot::new(Technique::Memo, Term::Query, settings.tuning.slice / 2, Box::<Remembering>::default());
    pool.tally.schedule.enrol(slot);
}

/// The counter's headway for its work, against the search's. Headway flatters the counter, whose table misses the cache and whose
/// tree has none of the search's pruning. So where solutions are many, it does not win unless it also counts them faster.
fn pace(headway: f64, found: f64, work: u64, Searched { meter, solutions, .. }: Searched) -> f64 {
    let against = |own: f64, other: u64| own * meter.work as f64 / (other as f64 * work as f64);
    let most = if solutions > 1000 { 3.0 * against(found, solutions) } else { f64::INFINITY };
    let pace = against(headway, meter.nodes);
    if pace > most { most } else { pace }
}

/// `saving` is the counter's headway for each node that it really visited.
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
            turn.report.count = Some(self.total.clone());
            return Standing::Exhausted;
        }
        let pace = pace(counter.headway(), counter.found(), meter.work, searched);
        let outlook = outlook(
            pace,
            counter.headway() / meter.nodes as f64,
            meter.work < 8 * turn.settings.tuning.slice,
        );
        if outlook == Outlook::Winning || is_alone {
            turn.report.fraction = Some((self.done as f64 + counter.fraction()) / scope.parts.len() as f64);
        }
        Standing::Running(outlook)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn headway_does_not_outweigh_counting_more_slowly() {
        let meter = Meter { nodes: 100, work: 100 };
        let searched = |solutions| Searched { meter, solutions, share: 0.0, is_ending: false };
        assert_eq!([0, 4000].map(|solutions| pace(1000.0, 2000.0, 100, searched(solutions))), [10.0, 1.5]);
    }

    #[test]
    fn a_slow_counter_gets_time_only_if_it_saves_many_nodes() {
        let cases = [(f64::NAN, f64::NAN), (0.5, 3.0), (0.2, 25.0), (3.1, 1.0)];
        let expected = [Outlook::Hopeless, Outlook::Hopeless, Outlook::Fair, Outlook::Winning];
        assert_eq!(cases.map(|(pace, saving)| outlook(pace, saving, true)), expected);
    }
}
