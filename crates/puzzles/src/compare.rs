//! Every engine on the same puzzles, with the answers checked.

use std::fmt::{self, Display};
use std::time::Duration;

use dlx_solver::{Count, Engine, Method, Stop};
use serde::Serialize;
use web_time::Instant;

use crate::error::Error;
use crate::family::Family;
use crate::record::as_text;
use crate::runner::Runner;

/// The name of the search that the others are measured against.
pub const BASELINE: &str = "backtrack";

/// What one engine made of one puzzle.
#[derive(Clone, Debug)]
pub struct Attempt {
    engine: &'static str,
    time: Duration,
    nodes: u64,
    /// What all engines must agree on: a count or a length. `None` if it ran out of time.
    answer: Option<Count>,
}

impl Attempt {
    /// Times a search, which gives its nodes too. Off the clock, `judge` checks its result by the rules
    /// and says what the engines must agree on.
    ///
    /// # Errors
    /// If the search fails, other than by running out of time, or the judge objects.
    pub fn time<T, E: Display>(
        engine: &'static str,
        search: impl FnOnce() -> (Result<T, Error>, u64),
        judge: impl FnOnce(T) -> Result<u64, E>,
    ) -> Result<Self, Error> {
        let start = Instant::now();
        let ((result, nodes), time) = (search(), start.elapsed());
        let answer = match result.map_err(Error::into_stop) {
            Ok(found) => Some(
                judge(found)
                    .map_err(|why| Error::Wrong(format!("an answer breaks the rules: {why}")))?
                    .into(),
            ),
            Err(Ok(Stop::Deadline)) => None,
            Err(stop) => return Err(stop?.into()),
        };
        Ok(Self { engine, time, nodes, answer })
    }
}

impl<F: Family> Runner<'_, F> {
    /// The search for one solution, by the textbook solver and by each engine.
    ///
    /// # Errors
    /// As [`Attempt::time`].
    pub fn attempts(&mut self, puzzle: &F::Puzzle) -> Result<Vec<Attempt>, Error> {
        let family = self.family;
        let attempt = |runner: &mut Self, name| {
            let search = || {
                let mut found = None;
                let end =
                    runner.solve_by(name == BASELINE, puzzle, 1, |solution| found = Some(solution.clone()));
                (end.map(|()| found), runner.worker.nodes())
            };
            let judge = |found: Option<F::Solution>| {
                found
                    .map_or(Ok(0), |it| family.verify(puzzle, &it).map(|()| 1).map_err(|why| why.to_string()))
            };
            Attempt::time(name, search, judge)
        };
        Ok([vec![attempt(self, BASELINE)?], self.on_each_engine(attempt)?].concat())
    }

    /// Makes an attempt with each engine alone, whose name it passes. The solver then has its own settings again.
    ///
    /// # Errors
    /// If an attempt fails.
    pub fn on_each_engine(
        &mut self,
        mut attempt: impl FnMut(&mut Self, &'static str) -> Result<Attempt, Error>,
    ) -> Result<Vec<Attempt>, Error> {
        let (engine, method) = (self.worker.solver.engine(), self.worker.solver.method());
        let alone = |(name, engine)| {
            self.worker.solver.set_engine(engine).set_method(Method::Search);
            attempt(self, name)
        };
        let attempts = [("links", Engine::Links), ("bits", Engine::Bits)].into_iter().map(alone).collect();
        self.worker.solver.set_engine(engine).set_method(method);
        attempts
    }
}

/// One engine on all the puzzles.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// Its name.
    pub engine: &'static str,
    /// Its time.
    pub seconds: f64,
    /// Its nodes.
    #[serde(serialize_with = "as_text")]
    pub nodes: u64,
    /// How many times faster than the baseline it is; `None` if either ran out of time.
    pub speed_up: Option<f64>,
    /// The puzzles that it answered.
    pub checked: usize,
    /// The puzzles on which it ran out of time.
    pub timed_out: usize,
}

/// The attempts so far, added up. It prints as a table.
#[derive(Clone, Debug, Default)]
pub struct Comparison(Vec<Row>);

impl Comparison {
    /// Adds the attempts on one puzzle. Each puzzle has the same engines, in the same order, and [`BASELINE`] among them.
    ///
    /// # Errors
    /// If two disagree.
    pub fn add(&mut self, attempts: &[Attempt]) -> Result<(), Error> {
        let mut answers =
            attempts.iter().filter_map(|attempt| Some((attempt.engine, attempt.answer.as_ref()?)));
        if let Some((first, expected)) = answers.next()
            && let Some((other, answer)) = answers.find(|it| it.1 != expected)
        {
            return Err(Error::Wrong(format!(
                "the engines disagree: {first} gives {expected}, and {other} gives {answer}"
            )));
        }
        self.0.resize_with(attempts.len(), Row::default);
        for (row, attempt) in self.0.iter_mut().zip(attempts) {
            (row.engine, row.seconds, row.nodes) =
                (attempt.engine, row.seconds + attempt.time.as_secs_f64(), row.nodes + attempt.nodes);
            *if attempt.answer.is_some() { &mut row.checked } else { &mut row.timed_out } += 1;
        }
        let speed_ups: Vec<_> = self.0.iter().map(|row| self.ratio(row)).collect();
        self.0
            .iter_mut()
            .zip(speed_ups)
            .for_each(|(row, (bound, ratio))| row.speed_up = bound.is_empty().then_some(ratio));
        Ok(())
    }

    /// A row for each engine.
    pub fn rows(&self) -> &[Row] {
        &self.0
    }

    /// A time that was cut short is only a lower bound, so a ratio comes with a sign that says what it is.
    fn ratio(&self, row: &Row) -> (&'static str, f64) {
        let baseline = self.0.iter().find(|row| row.engine == BASELINE).unwrap_or(row);
        let bound =
            ["", "<", ">", "?"][2 * usize::from(baseline.timed_out > 0) + usize::from(row.timed_out > 0)];
        (if row.engine == baseline.engine { "" } else { bound }, baseline.seconds / row.seconds.max(1e-9))
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.0.is_empty() {
            writeln!(f, "{:<12} {:>14} {:>14} {:>11}  answers", "engine", "time", "nodes", "speed-up")?;
        }
        for row @ Row { engine, seconds, nodes, checked, timed_out, .. } in &self.0 {
            let (time, (bound, ratio)) = (format!("{:.3} ms", 1e3 * seconds), self.ratio(row));
            let ratio = format!("{bound}{ratio:.0$}x", if ratio < 0.1 { 4 } else { 1 });
            let late = if *timed_out > 0 { format!(", {timed_out} timed out") } else { String::new() };
            writeln!(f, "{engine:<12} {time:>14} {nodes:>14} {ratio:>11}  {checked} checked{late}")?;
        }
        Ok(())
    }
}
