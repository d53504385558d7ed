//! The guard on speed. Work is counted and runs repeat, so it needs no clock, and gives the same figures on any machine.
//!
//! `cargo bench --bench guard` measures each row of `table.tsv` again, and fails if one is much worse, or their mean a little worse.
//! `-- --record` writes the new figures into the table. Do that only in a commit that says why they have changed.

mod cover;
mod puzzles;
mod table;

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::Parser;

use self::table::{Figure, Measured, Row};

/// A row may be so many times worse than its record.
const WORST_ROW: f64 = 1.5;
/// The same limit for the geometric mean of all the rows.
const WORST_MEAN: f64 = 1.04;
/// A search is stopped at so many times its recorded work, so that a failure is quick too.
const PATIENCE: u64 = 8;
/// A search whose work is being recorded is stopped at this work, which takes about 20 s.
const MOST_WORK: u64 = 50_000_000_000;

#[derive(Parser)]
struct Arguments {
    /// Take only the rows whose names hold this text
    filter: Option<String>,
    /// Write the new figures into the table
    #[arg(long)]
    record: bool,
    /// Another table of the same form
    #[arg(long, default_value = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/guard/table.tsv"))]
    table: PathBuf,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

/// How many times worse than its record a row is.
struct Comparison {
    name: String,
    ratio: f64,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut rows = table::read(&arguments.table)?;
    let filter = arguments.filter.unwrap_or_default();
    let chosen = rows.iter_mut().filter(|row| row.name().contains(&filter));
    let comparisons = judge_all(chosen, arguments.record)?;
    ensure!(!comparisons.is_empty(), "no row has such a name");

    let count = comparisons.len();
    let logarithms: f64 = comparisons.iter().map(|row| row.ratio.ln()).sum();
    let mean = (logarithms / count as f64).exp();
    println!("{mean:6.3}  the geometric mean of {count} rows");
    if arguments.record {
        return table::write(&arguments.table, &rows);
    }

    let worse: Vec<&str> = comparisons
        .iter()
        .filter(|row| row.ratio > WORST_ROW)
        .map(|row| row.name.as_str())
        .collect();
    ensure!(
        worse.is_empty(),
        "these are over {WORST_ROW} times as bad as recorded: {}",
        worse.join("; ")
    );
    ensure!(mean <= WORST_MEAN, "the mean is over {WORST_MEAN}");
    Ok(())
}

/// Judges the rows on all the cores. Each thread takes the next row when it is free.
fn judge_all<'a>(
    rows: impl Iterator<Item = &'a mut Row> + Send,
    is_recording: bool,
) -> Result<Vec<Comparison>> {
    let queue = Mutex::new(rows);
    // The lock is held only within this closure, and not while a row is measured.
    let next_row = || queue.lock().ok()?.next();
    let work_through = || {
        let mut comparisons = Vec::new();
        while let Some(row) = next_row() {
            let name = row.name();
            let ratio = judge(row, is_recording).with_context(|| name.clone())?;
            comparisons.push(Comparison { name, ratio });
        }
        anyhow::Ok(comparisons)
    };

    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    std::thread::scope(|scope| {
        let mut threads = Vec::new();
        for _ in 0..cores {
            threads.push(scope.spawn(work_through));
        }
        let mut comparisons = Vec::new();
        for thread in threads {
            comparisons.extend(thread.join().expect("no search panics")?);
        }
        Ok(comparisons)
    })
}

/// Measures a row, and gives how many times worse than its record it is.
fn judge(row: &mut Row, is_recording: bool) -> Result<f64> {
    let start = Instant::now();
    let most_work = match row.figure {
        Some(Figure::Work(work)) if !is_recording => PATIENCE * work * row.seeds.max(1),
        _ => MOST_WORK,
    };
    let Measured { answer, figure } = measure(row, most_work)?;
    let ratio = row.figure.map_or(1.0, |recorded| figure.over(recorded));
    println!(
        "{ratio:6.3}  {:<50} {figure:>24} {:6.2} s",
        row.name(),
        start.elapsed().as_secs_f64()
    );

    if let Some(answer) = answer {
        ensure!(
            row.answer.is_empty() || answer == row.answer,
            "the answer is {answer}, and not {}",
            row.answer
        );
        row.answer = answer;
    }
    row.figure = Some(figure);
    Ok(ratio)
}

/// The answer, unless the search was stopped, and the mean figure over the row's seeds.
fn measure(row: &Row, most_work: u64) -> Result<Measured> {
    if let Some(measured) = puzzles::measure(&row.query, &row.problem)? {
        return Ok(measured);
    }

    let text = dlx_families::make(&row.problem).context("there is no such problem")?;
    let problem = dlx_solver::format::read(text.as_bytes())?.into_problem();
    let seeds = if row.seeds == 0 {
        vec![None]
    } else {
        (1..=row.seeds).map(Some).collect()
    };

    let mut answers = Vec::new();
    let mut figures = Vec::new();
    for seed in seeds {
        let Measured { answer, figure } = cover::measure(&row.query, &problem, seed, most_work)?;
        if let Some(answer) = answer {
            answers.push(answer);
        }
        figures.push(figure);
    }

    answers.dedup();
    ensure!(answers.len() <= 1, "the seeds disagree: {answers:?}");
    Ok(Measured {
        answer: answers.pop(),
        figure: Figure::mean(&figures),
    })
}
