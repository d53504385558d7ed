//! `compare`: every engine on the same puzzles, on one thread, with the answers checked.

use std::io::Write;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use clap::Args;
use dlx_solver::{Count, Engine, Error, Method, Stop};
use serde_json::json;

use super::source::Source;
use super::{Family, Seat, stop_of};
use crate::args::{Effort, Out};
use crate::exit::Exit;
use crate::io::output::{Output, json_line};
use crate::io::{diagnostic, progress};
use crate::run::Run;

#[derive(Args)]
#[group(skip)]
pub struct Compare {
    #[command(flatten)]
    effort: Effort,
    #[command(flatten)]
    out: Out,
}

/// What one engine made of one puzzle.
pub struct Attempt {
    pub time: Duration,
    pub nodes: u64,
    /// What all engines must agree on: a count or a length. `None` if it ran out of time.
    pub answer: Option<Count>,
}

impl Attempt {
    /// Times a search that gives its nodes too. `judge` checks its result, off the clock.
    pub fn of<T>(
        search: impl FnOnce() -> (Result<T>, u64),
        judge: impl FnOnce(T) -> Result<Count>,
    ) -> Result<Self> {
        let start = Instant::now();
        let (result, nodes) = search();
        let time = start.elapsed();
        let answer = match result.map_err(stop_of) {
            Ok(found) => Some(judge(found)?),
            Err(Ok(Stop::Deadline)) => None,
            Err(stop) => return Err(Error::from(stop?).into()),
        };
        Ok(Self { time, nodes, answer })
    }
}

#[derive(Default)]
struct Row {
    engine: &'static str,
    time: Duration,
    nodes: u64,
    answered: usize,
    timed_out: usize,
}

impl Compare {
    /// `attempts` runs every engine on a puzzle. One of them must be named `backtrack`.
    pub fn run<P>(
        self,
        source: Source<'_, P>,
        attempts: impl for<'a> FnOnce(&'a Run) -> Box<dyn FnMut(&P) -> Result<Vec<(&'static str, Attempt)>> + 'a>,
    ) -> Result<Exit> {
        let json = self.out.is_json();
        Run::with(self.effort.into(), &self.out.to, |run, output| {
            let (mut attempts, mut rows, mut exit) = (attempts(run), Vec::new(), Exit::Answered);
            for task in source.tasks {
                let number = task.number.unwrap_or(0);
                match task.puzzle {
                    Ok(puzzle) => {
                        add(&mut rows, attempts(&puzzle)?).with_context(|| format!("puzzle {number}"))?
                    }
                    Err(error) => {
                        diagnostic::print(&diagnostic::error(&error));
                        exit = Exit::Bad;
                    }
                }
                progress::note_puzzles(number);
            }
            write_table(output, &rows, json)?;
            Ok(if rows.iter().any(|row| row.timed_out > 0) { exit.max(Exit::Unknown) } else { exit })
        })
    }

    /// Compares the search for one solution.
    pub fn solving<F: Family>(self, family: &'static F, source: Source<'_, F::Puzzle>) -> Result<Exit> {
        self.run(source, |run| {
            let mut seats = Seat::for_each_engine(family, run);
            Box::new(move |puzzle| {
                let judge = |found: Option<F::Solution>| {
                    found
                        .iter()
                        .try_for_each(|solution| family.verify(puzzle, solution))
                        .context("an answer breaks the rules")?;
                    Ok(u64::from(found.is_some()).into())
                };
                let textbook = || {
                    let (mut found, worker) = (None, &mut seats[0].1.worker);
                    let mut keep = |solution: &F::Solution| {
                        found = Some(solution.clone());
                        ControlFlow::Break(())
                    };
                    worker.next_puzzle();
                    let (end, nodes) =
                        worker.watched("backtrack", |watch| family.backtrack(puzzle, watch, &mut keep));
                    (
                        end.context("there is no textbook solver")
                            .and_then(|end| Ok(end.map(|()| found).map_err(Error::from)?)),
                        nodes,
                    )
                };
                let mut attempts = vec![("backtrack", Attempt::of(textbook, judge)?)];
                for (name, seat) in &mut seats {
                    attempts.push((
                        name,
                        Attempt::of(
                            || seat.measured(puzzle, |encoding, solver| family.first(encoding, solver)),
                            judge,
                        )?,
                    ));
                }
                Ok(attempts)
            })
        })
    }
}

impl<'a, F: Family> Seat<'a, F> {
    pub fn for_each_engine(family: &'a F, run: &'a Run) -> [(&'static str, Self); 2] {
        [("links", Engine::Links), ("bits", Engine::Bits)].map(|(name, engine)| {
            let mut seat = Self::new(family, run);
            seat.worker.solver.set_engine(engine).set_method(Method::Search);
            (name, seat)
        })
    }

    /// Encodes a puzzle and runs a query on it, with a fresh clock. Gives its nodes too.
    pub fn measured<T>(
        &mut self,
        puzzle: &F::Puzzle,
        query: impl FnOnce(&F::Encoding, &mut dlx_solver::Solver) -> Result<T, Error>,
    ) -> (Result<T>, u64) {
        self.worker.next_puzzle();
        let result = self.encode(puzzle).and_then(|(encoding, solver)| Ok(query(encoding, solver)?));
        (result, self.worker.solver.stats().nodes)
    }
}

fn add(rows: &mut Vec<Row>, attempts: Vec<(&'static str, Attempt)>) -> Result<()> {
    let mut answers =
        attempts.iter().filter_map(|(engine, attempt)| Some((engine, attempt.answer.as_ref()?)));
    if let Some((first, expected)) = answers.next()
        && let Some((other, answer)) = answers.find(|(_, answer)| *answer != expected)
    {
        bail!("the engines disagree: {first} gives {expected}, and {other} gives {answer}");
    }
    rows.resize_with(attempts.len(), Row::default);
    for (row, (engine, attempt)) in rows.iter_mut().zip(attempts) {
        row.engine = engine;
        row.time += attempt.time;
        row.nodes += attempt.nodes;
        *if attempt.answer.is_some() { &mut row.answered } else { &mut row.timed_out } += 1;
    }
    Ok(())
}

fn write_table(output: &mut Output, rows: &[Row], json: bool) -> Result<()> {
    let Some(baseline) = rows.iter().find(|row| row.engine == "backtrack") else { return Ok(()) };
    let mut table = Vec::new();
    if !json {
        writeln!(table, "{:<12} {:>14} {:>14} {:>11}  answers", "engine", "time", "nodes", "speed-up")?;
    }
    for Row { engine, time, nodes, answered, timed_out } in rows {
        let ratio = baseline.time.as_secs_f64() / time.as_secs_f64().max(1e-9);
        // A time that was cut short is only a lower bound, and so the ratio is only a bound.
        let bound = match (baseline.timed_out > 0, *timed_out > 0) {
            _ if *engine == baseline.engine => "",
            (false, false) => "",
            (true, false) => ">",
            (false, true) => "<",
            (true, true) => "?",
        };
        if json {
            let speed_up = bound.is_empty().then_some(ratio);
            let row = json!({ "engine": engine, "seconds": time.as_secs_f64(), "nodes": nodes.to_string(), "speed_up": speed_up, "checked": answered, "timed_out": timed_out });
            json_line(&mut table, &row)?;
        } else {
            let (time, digits) =
                (format!("{:.3} ms", 1e3 * time.as_secs_f64()), if ratio < 0.1 { 4 } else { 1 });
            let late = if *timed_out > 0 { format!(", {timed_out} timed out") } else { String::new() };
            writeln!(
                table,
                "{engine:<12} {time:>14} {nodes:>14} {:>11}  {answered} checked{late}",
                format!("{bound}{ratio:.digits$}x")
            )?;
        }
    }
    Ok(output.write_all(&table)?)
}
