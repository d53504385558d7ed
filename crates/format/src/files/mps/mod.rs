//! The reader of MPS. `parse` takes in any linear program, and this file makes a cover problem of it, or says what is in the way.
//!
//! The crate `mps` 1.0 drops the markers that tell an integer from a continuous variable, so it cannot serve.

mod fields;
mod parse;
mod program;

use std::io::BufRead;

use self::fields::Rounding;
use self::parse::SECTIONS;
use self::program::{Column, Program, Row};
use super::decimal::Decimal;
use super::document::Document;
use super::fault::Fault;
use super::prices::Priced;
use super::reading::Syntax;
use crate::text::ReadError;
use dlx_links::{Bounds, Entry};

/// `NAME`, `OBJSENSE` and `OBJNAME` take at most so many lines.
const MOST_LINES_BEFORE_ROWS: usize = 5;
const WIDEST: f64 = u32::MAX as f64;

/// Whether a file starts as only MPS does: with a section, then a line of just `ROWS`, and a row after that.
pub(super) fn is_start(head: &str) -> bool {
    let written = head
        .lines()
        .map(|line| line.split(" $").next().unwrap_or(line));
    let written = written.filter(|line| !line.starts_with(['*', '$']) && !line.trim().is_empty());
    let lines = Vec::from_iter(
        written
            .take(MOST_LINES_BEFORE_ROWS + 2)
            .map(|line| Vec::from_iter(line.split_whitespace())),
    );
    let is_any_of =
        |word: &str, names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    let opens_rows = |pair: &[Vec<&str>]| match (&pair[0][..], &pair[1][..]) {
        ([section], [kind, _]) => {
            is_any_of(section, &["ROWS"]) && is_any_of(kind, &["N", "L", "G", "E"])
        }
        _ => false,
    };
    lines
        .first()
        .is_some_and(|first| is_any_of(first[0], &SECTIONS[..4]))
        && lines.windows(2).any(opens_rows)
}

pub(super) fn read(reader: impl BufRead) -> Result<Document, ReadError<Fault>> {
    let mut program = parse::parse(reader)?;
    match program.doubt.take() {
        Some(doubt) => Err(doubt),
        None => document(&program, Rounding::Tolerant),
    }
}

/// The problem that a file is if every line and number means just what it says. Stored checkpoints may be of that one.
pub(super) fn read_literally(reader: impl BufRead) -> Result<Document, ReadError<Fault>> {
    document(&parse::parse(reader)?, Rounding::Literal)
}

fn located(name: &str, line: usize, fault: Fault) -> ReadError<Fault> {
    ReadError::at(line, name, 0..name.len(), fault)
}

fn document(program: &Program, rounding: Rounding) -> Result<Document, ReadError<Fault>> {
    let domains = domains(program, rounding)?;
    let mut document = Document {
        syntax: Some(Syntax::Mps),
        is_maximising: program.is_maximising,
        ..Document::default()
    };
    let mut entries = vec![Vec::new(); program.columns.len()];
    for (name, row) in &program.rows {
        add_row(&mut document, name, row, rounding, &mut entries)
            .map_err(|fault| located(name, row.line, fault))?;
    }

    let mut prices = Vec::new();
    let mut owners = Vec::new();
    for (((name, column), entries), domain) in program.columns.iter().zip(entries).zip(domains) {
        let Some(domain) = domain else { continue };
        let option = add_column(&mut document, name, column, domain, entries);
        prices.push((
            option.map_err(|fault| located(name, column.line, fault))?,
            column.cost.unwrap_or_default(),
        ));
        owners.push((&**name, column.line));
    }
    if let Some(constant) = program.constant {
        prices.push((Priced::Constant, constant));
        owners.push(("", 1));
    }
    document
        .add_prices(&prices)
        .map_err(|at| located(owners[at].0, owners[at].1, Fault::Digits))?;
    Ok(document)
}

/// The least and the most that each variable can be, which must be 0 or 1. One that is in no row and costs nothing may be of any
/// kind, and if it is not binary it is left out.
fn domains(
    program: &Program,
    rounding: Rounding,
) -> Result<Vec<Option<[u32; 2]>>, ReadError<Fault>> {
    let mut ranges = Vec::from_iter(program.columns.values().map(Column::range));
    let mut is_used = Vec::from_iter(program.columns.values().map(|it| {
        it.cost
            .is_some_and(|cost| cost.trimmed() != Decimal::default())
    }));
    for row in program.rows.values() {
        row.terms
            .iter()
            .for_each(|&(column, _)| is_used[column] = true);
        // Pyomo writes a constant as a continuous variable that a row of its own holds at 1.
        if let (&[(column, coefficient)], [lo, hi]) = (&row.terms[..], row.range())
            && lo == hi
            && !program.columns[column].is_integer
            && ranges[column][0] < ranges[column][1]
            && (ranges[column][0]..=ranges[column][1]).contains(&(lo / coefficient))
        {
            ranges[column] = [lo / coefficient; 2];
        }
    }
    let domain = |at: usize, name: &str, column: &Column| {
        let [lo, hi] = ranges[at];
        let is_discrete = column.is_integer || rounding.cleaned(lo) == rounding.cleaned(hi);
        let cause = match (rounding.least(lo), rounding.most(hi)) {
            (Some(least), Some(most))
                if is_discrete && 0.0 <= least && least <= most && most <= 1.0 =>
            {
                return Ok(Some([least as u32, most as u32]));
            }
            (Some(least), Some(most))
                if !is_used[at] && (least <= most || !column.is_integer && lo <= hi) =>
            {
                return Ok(None);
            }
            (None, _) | (_, None) => {
                format!("the variable `{name}` is from {lo} to {hi}, which {NEARLY_WHOLE}")
            }
            _ => {
                let kind = if column.is_integer {
                    "an integer"
                } else {
                    "continuous"
                };
                format!(
                    "the variable `{name}` is {kind}, from {lo} to {hi}: expected only binary ones"
                )
            }
        };
        Err(located(name, column.line, Fault::Mps(cause)))
    };
    program
        .columns
        .iter()
        .enumerate()
        .map(|(at, (name, column))| domain(at, name, column))
        .collect()
}

const NEARLY_WHOLE: &str =
    "is so near to a whole number that solvers differ on whether it is one: round it";

/// Adds a row's item, and its amount to the `entries` of each column.
fn add_row(
    document: &mut Document,
    name: &str,
    row: &Row,
    rounding: Rounding,
    entries: &mut [Vec<Entry>],
) -> Result<(), Fault> {
    let terms = row
        .terms
        .iter()
        .map(|&(column, coefficient)| (column, rounding.cleaned(coefficient)));
    let terms = Vec::from_iter(terms.filter(|&(_, coefficient)| coefficient != 0.0));
    let coefficients = Vec::from_iter(terms.iter().map(|&(_, coefficient)| coefficient));
    let bounds = bounds(&coefficients, row.range(), rounding)
        .map_err(|cause| Fault::Mps(format!("the row `{name}` {cause}")))?;
    let Some(bounds) = bounds else {
        // Only an item that needs what nothing gives can stand for a row that never holds.
        document.warnings.push(format!(
            "the row `{name}` can never hold, so it is read as an item that nothing covers"
        ));
        return document.add_item(name, Bounds::exactly(1)).map(drop);
    };
    let item = document.add_item(name, bounds)?;
    for (column, coefficient) in terms {
        entries[column].push(item.times(coefficient.abs() as u32));
    }
    Ok(())
}

/// Those of a row, which is negated if its coefficients are negative; `None` if it can never hold.
fn bounds(
    coefficients: &[f64],
    [lo, hi]: [f64; 2],
    rounding: Rounding,
) -> Result<Option<Bounds>, String> {
    if let Some(odd) = coefficients
        .iter()
        .find(|it| it.fract() != 0.0 || it.abs() > WIDEST)
    {
        return Err(format!(
            "has the coefficient {odd}: expected whole numbers below 2^32"
        ));
    }
    let is_negative = coefficients.iter().any(|&it| it < 0.0);
    if is_negative && coefficients.iter().any(|&it| it > 0.0) {
        return Err("has coefficients of both signs: expected one sign in each row".to_owned());
    }
    let (Some(least), Some(most)) = (rounding.least(lo), rounding.most(hi)) else {
        return Err(format!("has a bound that {NEARLY_WHOLE}"));
    };
    let (least, most) = if is_negative {
        (-most, -least)
    } else {
        (least, most)
    };
    let least = least.max(0.0);
    let reach: f64 = coefficients.iter().map(|it| it.abs()).sum();
    if least > most || least > WIDEST.max(reach) {
        return Ok(None);
    }
    if least > WIDEST || most > WIDEST && most < reach {
        return Err("has a bound of 2^32 or more".to_owned());
    }
    Ok(Some(Bounds {
        hi: (most <= WIDEST).then_some(most as u32),
        ..Bounds::at_least(least as u32)
    }))
}

/// A variable that is fixed, or in no row, gets an item of its own.
fn add_column(
    document: &mut Document,
    name: &str,
    column: &Column,
    [lo, hi]: [u32; 2],
    mut entries: Vec<Entry>,
) -> Result<Priced, Fault> {
    if entries.is_empty() || lo == hi {
        let mut own = name.to_owned();
        while document.item(&own).is_some() {
            own.push('+');
        }
        entries.push(document.add_item(&own, Bounds::between(lo, hi))?.into());
    }
    let option = document.builder.option(entries)?;
    document.record_option(name, column.line);
    document.labels.push(vec![name.to_owned()]);
    Ok(Priced::Option(option))
}
