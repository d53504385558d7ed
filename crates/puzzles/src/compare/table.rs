//! A comparison as a table: for people, and as CSV.

use std::fmt::{self, Display};
use std::io::{self, Write};

use super::{Comparison, Row, baseline};

const HEADINGS: [&str; 7] = [
    "size", "engine", "time", "spread", "nodes", "speed-up", "answers",
];
const KEYS: [&str; 8] = [
    "size",
    "engine",
    "seconds",
    "spread",
    "nodes",
    "speed_up",
    "checked",
    "timed_out",
];

/// The column of names is at least this wide.
const LEAST_NAME_WIDTH: usize = 12;
const MOST_DECIMALS: f64 = 12.0;

/// A number with three significant digits, or more if they are before the point.
fn rounded(number: f64) -> String {
    let decimals = (2.0 - number.log10().floor()).clamp(0.0, MOST_DECIMALS) as usize;
    format!("{number:.decimals$}")
}

/// A time in the unit that suits it.
pub(super) fn time_in_words(seconds: f64) -> String {
    match seconds {
        ..1e-3 => format!("{} µs", rounded(1e6 * seconds)),
        ..1.0 => format!("{} ms", rounded(1e3 * seconds)),
        _ => format!("{} s", rounded(seconds)),
    }
}

/// A time that was cut short is only a lower bound, so a ratio with it is a bound too.
fn speed_up_in_words(row: &Row, baseline: &Row) -> String {
    let ratio = rounded(baseline.seconds / row.seconds);
    match (baseline.timed_out > 0, row.timed_out > 0) {
        _ if std::ptr::eq(row, baseline) => "1.00x".to_owned(),
        (false, false) => format!("{ratio}x"),
        (true, false) => format!("over {ratio}x"),
        (false, true) => format!("under {ratio}x"),
        (true, true) => "unknown".to_owned(),
    }
}

fn text_of(value: Option<impl Display>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

fn cells(row: &Row, baseline: Option<&Row>) -> [String; 7] {
    let mut time = time_in_words(row.seconds);
    let mut answers = format!("{} checked", row.checked);
    if row.timed_out > 0 {
        time = format!("over {time}");
        answers = format!("{answers}, {} timed out", row.timed_out);
    }
    [
        text_of(row.size),
        row.engine.replace(char::is_control, " "),
        time,
        row.spread.map_or("one run".to_owned(), |spread| {
            format!("±{:.1}%", 100.0 * spread)
        }),
        text_of(row.nodes),
        text_of(baseline.map(|baseline| speed_up_in_words(row, baseline))),
        answers,
    ]
}

/// Such as `3, 5 to 8, 12`.
fn runs_in_words(sizes: &[usize]) -> String {
    let words = |run: &[usize]| match run {
        [first, .., last] => format!("{first} to {last}"),
        _ => run[0].to_string(),
    };
    Vec::from_iter(sizes.chunk_by(|a, b| a + 1 == *b).map(words)).join(", ")
}

impl Comparison {
    /// Writes it as CSV, with the keys of its rows as the header.
    ///
    /// # Errors
    /// If writing fails.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let first_column = if self.has_sizes() { 0 } else { 1 };
        let mut writer = csv::Writer::from_writer(out);
        writer.write_record(&KEYS[first_column..])?;
        for row in &self.rows {
            // A spreadsheet would run such a name as a formula.
            let mark = if row.engine.trim_start().starts_with(['=', '+', '-', '@']) {
                "'"
            } else {
                ""
            };
            let cells = [
                text_of(row.size),
                format!("{mark}{}", row.engine),
                row.seconds.to_string(),
                text_of(row.spread),
                text_of(row.nodes),
                text_of(row.speed_up),
                row.checked.to_string(),
                row.timed_out.to_string(),
            ];
            writer.write_record(&cells[first_column..])?;
        }
        writer.flush()
    }

    /// The rows in which a contender is slower than a baseline that was in time.
    fn defeats(&self, name: &str) -> Vec<&Row> {
        let mut defeats = Vec::new();
        for group in self.groups() {
            let Some(baseline) = baseline(group).filter(|row| row.timed_out == 0) else {
                continue;
            };
            let is_defeat = |row: &&Row| row.engine == name && row.seconds > baseline.seconds;
            if let Some(row) = group.iter().find(is_defeat) {
                defeats.push(row);
            }
        }
        defeats
    }

    /// Says of each contender after the baseline where the baseline is faster.
    fn write_defeats(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut gap = "\n";
        let from_baseline = self
            .names()
            .into_iter()
            .skip_while(|&name| name != super::BASELINE);
        for name in from_baseline.skip(1) {
            let defeats = self.defeats(name);
            if defeats.is_empty() {
                continue;
            }
            let sizes = Vec::from_iter(defeats.iter().filter_map(|row| row.size));
            let place = match sizes.len() {
                0 => "on these puzzles".to_owned(),
                1 => format!("at size {}", sizes[0]),
                _ => format!("at sizes {}", runs_in_words(&sizes)),
            };
            writeln!(
                f,
                "{gap}Backtracking is faster than {} {place}.",
                name.replace(char::is_control, " ")
            )?;
            gap = "";
        }
        Ok(())
    }
}

impl Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.rows.is_empty() {
            return Ok(());
        }
        let mut lines = vec![HEADINGS.map(str::to_owned)];
        for group in self.groups() {
            lines.extend(group.iter().map(|row| cells(row, baseline(group))));
        }
        let name_widths = lines.iter().map(|[_, name, ..]| name.chars().count());
        let widest = name_widths.fold(LEAST_NAME_WIDTH, usize::max);
        for [size, engine, time, spread, nodes, speed_up, answers] in &lines {
            if self.has_sizes() {
                write!(f, "{size:>4}  ")?;
            }
            writeln!(
                f,
                "{engine:<widest$} {time:>12} {spread:>8} {nodes:>12} {speed_up:>13}  {answers}"
            )?;
        }
        self.write_defeats(f)
    }
}
