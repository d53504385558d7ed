//! The reader of MPS. `parse` takes in any linear program, and this file makes a cover problem of it, or says what is in the way.
//!
//! The crate `mps` 1.0 drops the markers that tell an integer from a continuous variable, so it cannot serve.

mod parse;

use std::io::BufRead;

use self::parse::{Column, Program, Row};
use super::document::Document;
use super::fault::Fault;
use super::prices::Priced;
use super::reading::Syntax;
use crate::problem::{Bounds, Entry};
use crate::text::ReadError;

/// Whether a file starts as only MPS does: with a line of just `ROWS`, and a row after it.
pub(super) fn is_start(head: &str) -> bool {
    let mut lines = head.lines().filter(|line| !line.starts_with('*') && !line.trim().is_empty());
    lines.clone().next().is_some_and(|first| first.starts_with("NAME"))
        && lines.by_ref().take(4).any(|line| line.trim_end() == "ROWS")
        && lines
            .next()
            .is_some_and(|row| [" N ", " L ", " G ", " E "].iter().any(|kind| row.starts_with(kind)))
}

pub(super) fn read(reader: impl BufRead) -> Result<Document, ReadError<Fault>> {
    let Program { rows, columns, constant, is_maximising, hints_at_maximum } = parse::parse(reader)?;
    let mut document = Document { syntax: Some(Syntax::Mps), is_maximising, ..Document::default() };
    let hint = "a comment says to maximise, but only OBJSENSE or the caller can ask for that";
    document.warnings.extend((hints_at_maximum && !is_maximising).then(|| hint.to_owned()));
    let fault = |name: &str, line, fault| ReadError::at(line, name, 0..name.len(), fault);
    if let Some((name, column)) = columns.iter().find(|it| !it.1.is_binary()) {
        let kind = if column.is_integer { "an integer" } else { "continuous" };
        let (lo, hi) = (column.lo, column.hi.unwrap_or(f64::INFINITY));
        let cause = format!("the variable `{name}` is {kind}, from {lo} to {hi}: expected only binary ones");
        return Err(fault(name, column.line, Fault::Mps(cause)));
    }
    let mut entries = vec![Vec::new(); columns.len()];
    for (name, row) in &rows {
        let mut add = || {
            let bounds = bounds(row).map_err(|cause| Fault::Mps(format!("the row `{name}` {cause}")))?;
            // Only an item that needs what nothing gives can stand for a row that never holds.
            let never =
                || format!("the row `{name}` can never hold, so it is read as an item that nothing covers");
            document.warnings.extend(bounds.is_none().then(never));
            let item = document.builder.primary_with(bounds.unwrap_or(Bounds::exactly(1)))?;
            for &(column, coefficient) in row.terms.iter().filter(|_| bounds.is_some()) {
                entries[column].push(item.times(coefficient.abs() as u32));
            }
            document.name_item(name)
        };
        add().map_err(|it| fault(name, row.line, it))?;
    }
    let mut prices = Vec::from_iter(constant.map(|constant| (Priced::Constant, constant)));
    for ((name, column), entries) in columns.iter().zip(entries) {
        let option =
            option(&mut document, name, column, entries).map_err(|it| fault(name, column.line, it))?;
        prices.push((option, column.cost.unwrap_or_default()));
    }
    let blamed = |at: usize| columns.get_index(at.saturating_sub(usize::from(constant.is_some())));
    let too_wide =
        |at| blamed(at).map_or(fault("", 1, Fault::Digits), |(name, it)| fault(name, it.line, Fault::Digits));
    document.add_prices(&prices).map(|()| document).map_err(too_wide)
}

/// Those of the row, negated if its coefficients are negative; `None` if it can never hold.
fn bounds(row: &Row) -> Result<Option<Bounds>, String> {
    const WIDEST: f64 = u32::MAX as f64;
    let coefficients = || row.terms.iter().map(|it| it.1);
    if let Some(odd) = coefficients().find(|it| it.fract() != 0.0 || it.abs() > WIDEST) {
        return Err(format!("has the coefficient {odd}: expected whole numbers below 2^32"));
    }
    let ([lo, hi], reach) = (row.range(), coefficients().map(f64::abs).sum::<f64>());
    let (lo, hi) = match [coefficients().any(|it| it < 0.0), coefficients().any(|it| it > 0.0)] {
        [true, true] => {
            return Err("has coefficients of both signs: expected one sign in each row".to_owned());
        }
        [true, false] => ((-hi).ceil().max(0.0), (-lo).floor()),
        [false, _] => (lo.ceil().max(0.0), hi.floor()),
    };
    if lo > hi || lo > WIDEST.max(reach) {
        return Ok(None);
    } else if lo > WIDEST || hi > WIDEST && hi < reach {
        return Err("has a bound of 2^32 or more".to_owned());
    }
    Ok(Some(Bounds { hi: (hi <= WIDEST).then_some(hi as u32), ..Bounds::at_least(lo as u32) }))
}

/// A variable that is fixed, or in no row, gets an item of its own.
fn option(
    document: &mut Document,
    name: &str,
    column: &Column,
    mut entries: Vec<Entry>,
) -> Result<Priced, Fault> {
    let [lo, hi] = column.values().map(|it| it as u32);
    if entries.is_empty() || lo == hi {
        let item = document.builder.primary_with(Bounds::between(lo, hi))?;
        let mut own = name.to_owned();
        while document.name_item(&own).is_err() {
            own.push('+');
        }
        entries.push(item.into());
    }
    let option = document.builder.option(entries)?;
    document.record_option(name, column.line);
    document.labels.push(vec![name.to_owned()]);
    Ok(Priced::Option(option))
}
