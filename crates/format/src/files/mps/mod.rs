//! The reader of MPS. `parse` takes in any linear program, and this file makes a cover problem of it, or says what is in the way.
//!
//! The crate `mps` 1.0 drops the markers that tell an integer from a continuous variable, so it cannot serve.

mod fields;
mod parse;
mod program;

use std::io::BufRead;

use self::fields::Rounding;
use self::parse::{PREAMBLE, SECTIONS};
use self::program::{Interval, MpsColumn, MpsRow, Program};
use super::decimal::Decimal;
use super::document::Document;
use super::fault::Fault;
use super::prices::Priced;
use super::reading::Syntax;
use crate::text::ReadError;
use dlx_links::{Bounds, Entry};

/// `NAME`, `OBJSENSE` and `OBJNAME` take at most so many lines.
const MOST_LINES_BEFORE_ROWS: usize = 5;
/// The greatest amount, and the greatest bound, that an item can have.
const WIDEST: f64 = u32::MAX as f64;
/// The end of a message about a bound.
const NEARLY_WHOLE: &str =
    "is so near to a whole number that solvers differ on whether it is one: round it";

/// Whether a file starts as only MPS does: with a section, then a line of just `ROWS`, and a row after that.
pub(super) fn is_start(head: &str) -> bool {
    let lines: Vec<Vec<&str>> = head
        .lines()
        .map(|line| line.split(" $").next().unwrap_or(line))
        .filter(|line| !line.starts_with(['*', '$']) && !line.trim().is_empty())
        .take(MOST_LINES_BEFORE_ROWS + 2)
        .map(|line| line.split_whitespace().collect())
        .collect();
    let Some(first) = lines.first() else {
        return false;
    };

    let is_any_of =
        |word: &str, names: &[&str]| names.iter().any(|name| name.eq_ignore_ascii_case(word));
    let opens_rows = |pair: &[Vec<&str>]| match (&pair[0][..], &pair[1][..]) {
        ([section], [kind, _]) => {
            is_any_of(section, &["ROWS"]) && is_any_of(kind, &["N", "L", "G", "E"])
        }
        _ => false,
    };
    // `ROWS` comes just after the preamble.
    let opening_sections = &SECTIONS[..=PREAMBLE];
    is_any_of(first[0], opening_sections) && lines.windows(2).any(opens_rows)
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
    let program = parse::parse(reader)?;
    document(&program, Rounding::Literal)
}

/// Each row becomes an item, and each binary variable an option.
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
            .map_err(|fault| fault.in_word(name, row.line))?;
    }

    let mut prices = Vec::new();
    // The name and the line to blame for each price.
    let mut owners = Vec::new();
    for (((name, column), entries), domain) in program.columns.iter().zip(entries).zip(domains) {
        let Some(domain) = domain else { continue };
        let option = add_column(&mut document, name, column, domain, entries)
            .map_err(|fault| fault.in_word(name, column.line))?;
        prices.push((option, column.cost.unwrap_or_default()));
        owners.push((&**name, column.line));
    }
    if let Some(constant) = program.constant {
        prices.push((Priced::Constant, constant));
        owners.push(("", 1));
    }

    let too_wide = |at: usize| {
        let (name, line) = owners[at];
        Fault::Digits.in_word(name, line)
    };
    document.add_prices(&prices).map_err(too_wide)?;
    Ok(document)
}

/// The least and the most that a binary variable can be. Each is 0 or 1.
#[derive(Clone, Copy)]
struct Domain {
    lo: u32,
    hi: u32,
}

/// The domain of each variable, with `None` for one that is left out.
fn domains(program: &Program, rounding: Rounding) -> Result<Vec<Option<Domain>>, ReadError<Fault>> {
    let ranges = ranges(program);
    let is_used = used_variables(program);
    let mut domains = Vec::new();
    for (at, (name, column)) in program.columns.iter().enumerate() {
        let domain = domain(column, ranges[at], is_used[at], rounding).map_err(|cause| {
            Fault::Mps(format!("the variable `{name}` {cause}")).in_word(name, column.line)
        })?;
        domains.push(domain);
    }
    Ok(domains)
}

/// The range of each variable. Pyomo writes a constant as a continuous variable that a row of its own holds at 1, so such a row counts.
fn ranges(program: &Program) -> Vec<Interval> {
    let mut ranges = Vec::from_iter(program.columns.values().map(MpsColumn::range));
    for row in program.rows.values() {
        let [(column, coefficient)] = row.terms[..] else {
            continue;
        };
        let sum = row.range();
        if sum.lo != sum.hi || program.columns[column].is_integer {
            continue;
        }
        let value = sum.lo / coefficient;
        let Interval { lo, hi } = ranges[column];
        if lo < hi && (lo..=hi).contains(&value) {
            ranges[column] = Interval::new(value, value);
        }
    }
    ranges
}

/// For each variable, whether it has a cost or is in a row.
fn used_variables(program: &Program) -> Vec<bool> {
    let has_cost = |column: &MpsColumn| {
        column
            .cost
            .is_some_and(|cost| cost.trimmed() != Decimal::default())
    };
    let mut is_used = Vec::from_iter(program.columns.values().map(has_cost));
    for row in program.rows.values() {
        for &(column, _) in &row.terms {
            is_used[column] = true;
        }
    }
    is_used
}

/// The domain of a variable, which must be binary if it is used. One that is neither binary nor used is left out, and gives `None`.
/// An error is the end of a sentence about the variable.
fn domain(
    column: &MpsColumn,
    range: Interval,
    is_used: bool,
    rounding: Rounding,
) -> Result<Option<Domain>, String> {
    let Interval { lo, hi } = range;
    let (Some(least), Some(most)) = (rounding.least(lo), rounding.most(hi)) else {
        return Err(format!("is from {lo} to {hi}, which {NEARLY_WHOLE}"));
    };

    let is_discrete = column.is_integer || rounding.cleaned(lo) == rounding.cleaned(hi);
    if is_discrete && 0.0 <= least && least <= most && most <= 1.0 {
        return Ok(Some(Domain {
            lo: least as u32,
            hi: most as u32,
        }));
    }
    let has_a_value = least <= most || (!column.is_integer && lo <= hi);
    if !is_used && has_a_value {
        return Ok(None);
    }

    let kind = if column.is_integer {
        "an integer"
    } else {
        "continuous"
    };
    Err(format!(
        "is {kind}, from {lo} to {hi}: expected only binary ones"
    ))
}

/// Adds a row's item, and its amount to the `entries` of each column.
fn add_row(
    document: &mut Document,
    name: &str,
    row: &MpsRow,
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
        document.add_item(name, Bounds::exactly(1))?;
        return Ok(());
    };

    let item = document.add_item(name, bounds)?;
    for (column, coefficient) in terms {
        entries[column].push(item.times(coefficient.abs() as u32));
    }
    Ok(())
}

/// The bounds of a row's item; `None` if the row can never hold. A row with negative coefficients is negated.
/// An error is the end of a sentence about the row.
fn bounds(
    coefficients: &[f64],
    range: Interval,
    rounding: Rounding,
) -> Result<Option<Bounds>, String> {
    let is_no_amount =
        |coefficient: &&f64| coefficient.fract() != 0.0 || coefficient.abs() > WIDEST;
    if let Some(odd) = coefficients.iter().find(is_no_amount) {
        return Err(format!(
            "has the coefficient {odd}: expected whole numbers below 2^32"
        ));
    }
    let is_negative = coefficients.iter().any(|&it| it < 0.0);
    if is_negative && coefficients.iter().any(|&it| it > 0.0) {
        return Err("has coefficients of both signs: expected one sign in each row".to_owned());
    }

    let (Some(mut least), Some(mut most)) = (rounding.least(range.lo), rounding.most(range.hi))
    else {
        return Err(format!("has a bound that {NEARLY_WHOLE}"));
    };
    if is_negative {
        std::mem::swap(&mut least, &mut most);
        least = -least;
        most = -most;
    }
    let least = least.max(0.0);

    // An upper bound that the row cannot reach is no bound, however wide it is.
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

/// Adds a variable's option. A variable that is fixed, or in no row, gets an item of its own.
fn add_column(
    document: &mut Document,
    name: &str,
    column: &MpsColumn,
    Domain { lo, hi }: Domain,
    mut entries: Vec<Entry>,
) -> Result<Priced, Fault> {
    if entries.is_empty() || lo == hi {
        let mut own = name.to_owned();
        while document.item(&own).is_some() {
            own.push('+');
        }
        let item = document.add_item(&own, Bounds::between(lo, hi))?;
        entries.push(item.into());
    }
    let option = document.builder.option(entries)?;
    document.record_option(name, column.line);
    document.labels.push(vec![name.to_owned()]);
    Ok(Priced::Option(option))
}
