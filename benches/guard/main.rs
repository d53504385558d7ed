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

use self::table::{Figure, Row};

/// How many times its recorded figure a row may come to; and the geometric mean of all the rows.
const WORST_ROW: f64 = 1.5;
const WORST_MEAN: f64 = 1.04;
/// A search is stopped at so many times its recorded work, so that a failure is quick too.
const PATIENCE: u64 = 8;
/// Or at this, which takes about 20 s, if its work is being recorded.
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

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let mut rows = table::read(&arguments.table)?;
    let filter = arguments.filter.unwrap_or_default();
    let queue = Mutex::new(rows.iter_mut().filter(|row| row.name().contains(&filter)));
    let work_through = || {
        let mut ratios = Vec::new();
        while let Some(row) = queue.lock().ok().and_then(|mut queue| queue.next()) {
            ratios.push((
                row.name(),
                judge(row, arguments.record).with_context(|| row.name())?,
            ));
        }
        anyhow::Ok(ratios)
    };
    let mut ratios = Vec::new();
    std::thread::scope(|threads| {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        for thread in Vec::from_iter((0..cores).map(|_| threads.spawn(work_through))) {
            ratios.extend(thread.join().expect("no search panics")?);
        }
        anyhow::Ok(())
    })?;
    ensure!(!ratios.is_empty(), "no row has such a name");

    let mean =
        (ratios.iter().map(|(_, ratio)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    println!("{mean:6.3}  the geometric mean of {} rows", ratios.len());
    if arguments.record {
        return table::write(&arguments.table, &rows);
    }
    let worse = Vec::from_iter(
        ratios
            .iter()
            .filter(|(_, ratio)| *ratio > WORST_ROW)
            .map(|(name, _)| name.as_str()),
    );
    ensure!(
        worse.is_empty(),
        "these are over {WORST_ROW} times as bad as recorded: {}",
        worse.join("; ")
    );
    ensure!(mean <= WORST_MEAN, "the mean is over {WORST_MEAN}");
    Ok(())
}

/// Measures a row, and gives how many times worse than its record it is.
fn judge(row: &mut Row, is_recording: bool) -> Result<f64> {
    let start = Instant::now();
    let most_work = match row.figure {
        Some(Figure::Work(work)) if !is_recording => PATIENCE * work * row.seeds.max(1),
        _ => MOST_WORK,
    };
    let (answer, figure) = measure(row, most_work)?;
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
fn measure(row: &Row, most_work: u64) -> Result<(Option<String>, Figure)> {
    if let Some(measured) = puzzles::measure(&row.query, &row.problem)? {
        return Ok((Some(measured.answer), Figure::Work(measured.work)));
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
        let (answer, figure) = cover::measure(&row.query, &problem, seed, most_work)?;
        answers.extend(answer);
        figures.push(figure);
    }
    answers.dedup();
    ensure!(answers.len() <= 1, "the seeds disagree: {answers:?}");
    Ok((answers.pop(), Figure::mean(&figures)))
}
