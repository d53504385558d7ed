//! `check`, for the puzzles whose solution is a grid of digits.

use std::io::Write;

use anyhow::Result;
use dlx_solver::{Error, Solver};
use dlx_sudoku::{Grid, Verdict};
use serde_json::{Map, Value, json};

use super::source::Source;
use super::{Family, Seat, Style, for_each_puzzle, record};
use crate::exit::Exit;
use crate::io::output::{Output, json_line};
use crate::run::Run;

/// What `check` adds to a verdict: indented lines, or keys in JSON.
#[derive(Default)]
pub struct Details {
    lines: Vec<String>,
    keys: Map<String, Value>,
}

impl Details {
    pub fn add(&mut self, key: &str, value: Value, line: impl Into<Option<String>>) {
        self.keys.insert(key.to_owned(), value);
        self.lines.extend(line.into());
    }

    pub fn write(self, out: &mut impl Write, number: usize, status: &str, json: bool) -> std::io::Result<()> {
        if json {
            return json_line(out, &record(number, status, self.keys.into()));
        }
        writeln!(out, "Puzzle {number}: {status}")?;
        self.lines.iter().flat_map(|text| text.lines()).try_for_each(|line| writeln!(out, "  {line}"))
    }
}

pub trait Checkable: Family {
    fn check(&self, encoding: &Self::Encoding, solver: &mut Solver)
    -> Result<Verdict<Self::Solution>, Error>;
    fn grid<'a>(&self, solution: &'a Self::Solution) -> &'a Grid;
    /// Adds what only this kind of puzzle can say.
    fn explain(
        &self,
        _: &Self::Puzzle,
        _: &Verdict<Self::Solution>,
        _: &mut Solver,
        _: &mut Details,
    ) -> Result<()> {
        Ok(())
    }
}

impl<F: Checkable> Seat<'_, F> {
    pub fn verdict(&mut self, puzzle: &F::Puzzle) -> Result<Verdict<F::Solution>> {
        if !self.worker.run.backtracks() {
            let family = self.family;
            let (encoding, solver) = self.encode(puzzle)?;
            return Ok(family.check(encoding, solver)?);
        }
        let mut verdict = Verdict::NoSolution;
        self.list(puzzle, 2, &mut 0, |solution| {
            verdict = match std::mem::replace(&mut verdict, Verdict::NoSolution) {
                Verdict::Unique(first) => Verdict::Multiple(first, solution.clone()),
                _ => Verdict::Unique(solution.clone()),
            };
        })?;
        Ok(verdict)
    }
}

pub fn check<F: Checkable>(
    family: &F,
    (run, output): (&Run, &mut Output),
    source: Source<'_, F::Puzzle>,
    json: bool,
) -> Result<Exit> {
    for_each_puzzle(
        (run, output),
        source,
        Style::Labelled.or_json(json),
        || Seat::new(family, run),
        |seat, number, puzzle, page| {
            seat.worker.next_puzzle();
            let (verdict, mut details) = (seat.verdict(puzzle)?, Details::default());
            let (status, exit) = match &verdict {
                Verdict::Unique(_) => ("unique", Exit::Answered),
                Verdict::NoSolution => ("no solution", Exit::No),
                Verdict::Multiple(a, b) => {
                    note_differences(family.grid(a), family.grid(b), &mut details);
                    ("multiple", Exit::No)
                }
            };
            family.explain(puzzle, &verdict, &mut seat.worker.solver, &mut details)?;
            details.write(page, number, status, json)?;
            Ok(exit)
        },
    )
}

fn note_differences(a: &Grid, b: &Grid, details: &mut Details) {
    let differing: Vec<_> = a.filled().zip(b.filled()).filter(|(one, other)| one != other).collect();
    if differing.is_empty() {
        return;
    }
    let values = differing
        .iter()
        .map(|((cell, x), (_, y))| json!({ "cell": cell.to_string(), "digits": [x.get(), y.get()] }));
    let mut text = format!("two solutions differ in {} cells:", differing.len());
    for line in differing.chunks(8) {
        let cells: Vec<String> = line.iter().map(|((cell, x), (_, y))| format!("{cell} {x}/{y}")).collect();
        text += &format!("\n{}", cells.join("  "));
    }
    details.add("differences", values.collect(), text);
}
