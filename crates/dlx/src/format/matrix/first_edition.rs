//! Matrices as version 1 of jobs and checkpoints read them. Those files name options by number, so
//! these rules never change, misreadings included.

use std::io::BufRead;

use super::cell::{are_labels, counts_from, counts_up, extent, names};
use super::rows::Row;
use crate::format::document::{Document, Table};
use crate::format::fault::Fault;
use crate::problem::ItemId;
use crate::text::{Cell, Lines, ReadError};

/// Unlike in CSV, a quote counts wherever it stands. With no separator, white space parts the cells.
fn cells(text: &str, separator: Option<char>) -> Vec<Cell<'_>> {
    let mut quoted = false;
    let pieces = text.split(|c: char| {
        quoted ^= c == '"';
        !quoted && separator.map_or(c.is_whitespace(), |separator| c == separator)
    });
    let pieces = pieces.filter(|piece| separator.is_some() || !piece.is_empty()).map(str::trim);
    let unquoted =
        |piece: &str| Some(piece.strip_prefix('"')?.strip_suffix('"')?.trim().replace("\"\"", "\""));
    pieces.map(|piece| Cell { text: unquoted(piece).map_or(piece.into(), Into::into), bytes: 0..0 }).collect()
}

/// The rows without comments and titles, and their separator.
fn rows(reader: impl BufRead) -> Result<(Vec<Row>, Option<char>), ReadError<Fault>> {
    let (mut lines, mut rows) = (Lines::new(reader), Vec::new());
    while lines.advance()? {
        if !lines.text().trim().is_empty() && !lines.text().starts_with("sep=") {
            rows.push(Row { line: lines.number(), text: lines.text().to_owned() });
        }
    }
    let mut written = rows.iter().rev().filter(|row| !row.is_blank());
    let last = written.clone().find(|row| !row.is_hashed()).or_else(|| written.next());
    let last = &last.ok_or_else(|| lines.fault("", Fault::Empty))?.text.clone();
    let separator = ['\t', ';', ',']
        .into_iter()
        .max_by_key(|&c| cells(last, Some(c)).len())
        .filter(|&c| last.contains(c));
    let is_data = |cells: &[Cell<'_>]| names(cells) == 0 && extent(cells) > 0;
    rows.retain(|row| !row.is_hashed() || is_data(&cells(&row.text, separator)[1..]));
    let end = rows.iter().rposition(|row| !row.is_blank()).ok_or_else(|| lines.fault("", Fault::Empty))?;
    let filled = |text: &str| cells(text, separator).iter().filter(|cell| !cell.is_empty()).count();
    let is_title = |text: &str| {
        separator.is_some() && filled(text) == 1 && cells(text, separator)[0].is_name() && filled(last) > 1
    };
    let titles = rows.iter().take(end).take_while(|row| row.is_blank() || is_title(&row.text)).count();
    Ok((rows.drain(titles..=end).collect(), separator))
}

pub(in crate::format) fn read(reader: impl BufRead) -> Result<Document, ReadError<Fault>> {
    let (rows, separator) = rows(reader)?;
    let (mut firsts, mut width, mut shortest) = (Vec::new(), 0, usize::MAX);
    for mut row in rows[1..].iter().filter(|row| !row.is_blank()).map(|row| cells(&row.text, separator)) {
        (width, shortest) = (width.max(extent(&row)), shortest.min(row.len()));
        firsts.push(row.swap_remove(0));
    }
    let mut top = cells(&rows[0].text, separator);
    top.truncate(extent(&top).max(1));
    let rest = &top[usize::from(top.len() > 1)..];
    let is_wordy = |cell: &Cell<'_>| !cell.is_empty() && (cell.is_name() || !cell.is_number());
    let is_named = rest.iter().all(is_wordy) && names(&top) > 0 && (names(rest) > 0 || top.len() == 2);
    let has_header =
        is_named || top[0].is_empty() && counts_from(0, rest) || counts_up(&top) || counts_up(rest);
    let is_short = has_header
        && shortest == top.len() + 1
        && width == shortest
        && (separator.is_none() || are_labels(&firsts) || counts_up(&firsts));
    firsts.splice(..0, (!has_header).then(|| top[0].clone()));
    let is_numbered = match top[0].is_index_name() {
        true => firsts.len() > 1 && (counts_from(0, &firsts) || counts_from(1, &firsts)),
        false => counts_up(&firsts) && names(&firsts) > 1,
    };
    let width = width.max(top.len());
    let start = usize::from(
        width > 1 && (has_header && top[0].is_empty() || is_short || is_numbered || are_labels(&firsts)),
    );
    top.splice(..0, is_short.then(Cell::default));

    let (mut document, header) = (
        Document::default(),
        has_header.then(|| Vec::from_iter(top.iter().map(|cell| cell.text.to_string()))),
    );
    for column in start..width {
        document.builder.primary();
        let name =
            header.as_ref().and_then(|header| header.get(column).cloned()).filter(|name| !name.is_empty());
        document
            .name_item(&name.unwrap_or(format!("c{}", column - start + 1)))
            .map_err(|fault| rows[0].fault(None, fault))?;
    }
    for row in rows[usize::from(has_header)..].iter().filter(|row| !row.is_blank() || start == 0) {
        let cells = if row.is_blank() { vec![Cell::default(); width] } else { cells(&row.text, separator) };
        let bits = cells
            .get(start..width)
            .and_then(|cells| cells.iter().map(Cell::bit).collect::<Option<Vec<bool>>>());
        let ones =
            bits.ok_or_else(|| row.fault(None, Fault::Cell))?.into_iter().enumerate().filter(|it| it.1);
        document
            .builder
            .option(ones.map(|it| ItemId::new(it.0)))
            .map_err(|error| row.fault(None, error.into()))?;
        document.record_option(&row.text, row.line);
    }
    Ok(Document {
        table: Some(Table { separator: separator.unwrap_or(' ') as u8, header, ..Table::default() }),
        ..document
    })
}
