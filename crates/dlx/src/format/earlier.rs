//! Problems as earlier releases read them, misreadings included.
//!
//! Their jobs and checkpoints name options by number, and hold no more of the problem than its text and its
//! fingerprint. So all that is kept here is how each release decoded a file and found its rows. Which of those were the header and
//! the labels is not inferred again: the few possible layouts are tried until one has the fingerprint.

use encoding_rs::WINDOWS_1252;

use super::document::Document;
use super::matrix::bounds::Sides;
use super::matrix::cell::{extent, names};
use super::matrix::layout::{Layout, Role};
use super::matrix::row::{Cutter, Row};
use super::matrix::table::Table;
use super::reading::Reading;
use super::{matrix, read};
use crate::text::Cell;

impl Reading {
    /// The problem that `is_meant` knows, if today's reader or that of an earlier release makes it of this text.
    #[doc(hidden)]
    pub fn read_as_released(&self, text: &str, is_meant: impl Fn(&Document) -> bool) -> Option<Document> {
        let read = |text: &str| {
            let as_dlx =
                [true, false].into_iter().filter_map(|slashes| read::read(text.as_bytes(), slashes).ok());
            let tables = [second_table(text, self), first_table(text)];
            let as_matrix = tables.iter().zip([true, false]).flat_map(|(table, has_labels)| {
                table.iter().flat_map(move |table| documents(table, self, has_labels))
            });
            let today = self.read(text.as_bytes()).ok();
            as_dlx.filter(|_| !self.is_described()).chain(as_matrix).chain(today).find(&is_meant)
        };
        read(text).or_else(|| read(&decoded_piecewise(text)?))
    }
}

/// Both releases took each piece of a Windows-1252 file that passed for UTF-8 as that.
fn decoded_piecewise(text: &str) -> Option<String> {
    let (bytes, _, is_other) = WINDOWS_1252.encode(text);
    let decoded = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    let pieces = bytes.utf8_chunks().flat_map(|chunk| [chunk.valid().into(), decoded(chunk.invalid())]);
    Some(pieces.collect()).filter(|pieces| !is_other && pieces != text)
}

/// The lines that `keeps`, and the last one with anything in it, which alone told the separator.
fn lines(text: &str, keeps: fn(&str) -> bool) -> Option<(Vec<Row>, String)> {
    let numbered =
        text.lines().map(|line| line.trim_start_matches('\u{FEFF}').trim_end_matches('\x1A')).zip(1..);
    let kept = numbered.filter(|(text, _)| keeps(text) && !text.starts_with("sep="));
    let rows = Vec::from_iter(kept.map(|(text, line)| Row { line, text: text.to_owned() }));
    let mut written = rows.iter().rev().filter(|row| !row.is_blank());
    let last = written.clone().find(|row| !row.is_hashed()).or_else(|| written.next())?.text.clone();
    Some((rows, last))
}

fn are_bits(cells: &[Cell<'_>]) -> bool {
    names(cells) == 0 && extent(cells) > 0
}

/// The rows of version 1 of jobs.
fn first_table(text: &str) -> Option<Table> {
    let (mut rows, last) = lines(text, |line| !line.trim().is_empty())?;
    let most = b"\t;,".iter().copied().max_by_key(|&it| Cutter::new(it).cells(&last).len());
    let cutter = Cutter::new(most.filter(|it| last.as_bytes().contains(it)).unwrap_or(b' '));
    rows.retain(|row| !row.is_hashed() || are_bits(&cutter.cells(&row.text)[1..]));
    rows.truncate(1 + rows.iter().rposition(|row| !row.is_blank())?);
    let filled = |text: &str| cutter.cells(text).iter().filter(|cell| !cell.is_empty()).count();
    let is_title = |text: &str| {
        cutter.separator != b' ' && filled(text) == 1 && cutter.cells(text)[0].is_name() && filled(&last) > 1
    };
    rows.drain(
        ..rows[..rows.len() - 1].iter().take_while(|row| row.is_blank() || is_title(&row.text)).count(),
    );
    Some(Table { cutter, margin: Vec::new(), rows })
}

/// The rows of version 2.
fn second_table(text: &str, reading: &Reading) -> Option<Table> {
    let (rows, last) = lines(text, |line| !line.trim().is_empty() || line.contains('\t'))?;
    let candidates = b" \t;,".iter().filter(|&&it| it == b' ' || last.as_bytes().contains(&it));
    let mut cutter = candidates.copied().map(Cutter::new).max_by_key(|cutter| {
        let cells = cutter.cells(&last);
        (cells.len() > 1, cells.len() as i64 - 2 * names(&cells) as i64)
    })?;
    let (mut rows, width) = (cutter.join_quoted(rows), cutter.cells(&last).len());
    let is_like = |row: &Row| {
        let cells = cutter.cells(&row.text);
        cells.len() == width && cells.iter().skip(1).any(Cell::is_written_bit)
    };
    let first = rows.iter().position(|row| !row.is_hashed() && !row.is_blank());
    if let Some(at @ 1..) =
        first.filter(|&at| reading.header.unwrap_or(reading.names_columns()) && is_like(&rows[at]))
    {
        let above = &mut rows[at - 1];
        let is_heading = cutter.separator != b' ' && cutter.cells(&above.text)[0].text == "#";
        let text = above.text.replacen('#', if is_heading { "\"#\"" } else { " " }, 1);
        if cutter.cells(&text).len() == width && !is_like(above) {
            above.text = text;
        }
    }
    rows.retain(|row| {
        !row.is_hashed()
            || are_bits(&cutter.cells(&row.text)[1..])
            || !row.text.trim_start().starts_with("# ") && is_like(row)
    });
    rows.truncate(1 + rows.iter().rposition(|row| !row.is_blank())?);
    cutter.is_packed = rows.iter().all(Row::is_packed);
    Some(Table::below_titles(cutter, rows, reading))
}

/// What a table could have been taken for. Version 1 left out labels without keeping them.
fn documents<'a>(table: &'a Table, reading: &'a Reading, has_labels: bool) -> impl Iterator<Item = Document> {
    let rows = Vec::from_iter(table.rows.iter().map(|row| table.cutter.cells(&row.text)));
    let width = rows[1..].iter().map(|cells| extent(cells)).max().unwrap_or(0);
    let written = rows.iter().zip(&table.rows).filter(|it| !it.1.is_blank()).map(|it| it.0.len()).min();
    let mut layouts = Vec::new();
    // With a header; with one that has no cell above the labels; and with none.
    for shift in [Some(0), Some(1), None] {
        let mut top = Vec::from_iter(shift.into_iter().flat_map(|cells| vec![Cell::default(); cells]));
        top.extend_from_slice(&rows[0]);
        let (body, width) = (&rows[usize::from(shift.is_some())..], width.max(extent(&top)).max(1));
        let written = written.unwrap_or(0).max(width);
        let is_bare =
            shift.is_none() && rows.iter().flatten().all(|it| it.is_empty() || it.bit() != Some(false));
        top.resize(if is_bare && has_labels { written } else { width }, Cell::default());
        let is_any =
            |at: usize, is: fn(&Cell<'a>) -> bool| body.iter().any(|row| row.get(at).is_some_and(is));
        let (header, mut roles) = (shift.map(|_| top.clone()), vec![Role::Item; top.len()]);
        let layout = |roles: &[Role]| {
            let mut layout =
                Layout { header: header.clone(), roles: roles.to_vec(), is_bare, warnings: Vec::new() };
            layout.assign_named(written, reading).ok().map(|()| layout)
        };
        let Some(Layout { roles: named, .. }) = layout(&roles) else { continue };
        let (last, aside) = (top.len() - 1, if has_labels { Role::Labels } else { Role::Spacer });
        if reading.labels.is_none() && is_any(last, Cell::is_name) {
            roles[last] = aside;
        }
        // One more column at the left is set aside each time, until one can only be an item.
        for at in (0..=last).filter(|&at| named[at] == Role::Item) {
            let (is_blank, is_named) = (!is_any(at, |cell| !cell.is_empty()), is_any(at, Cell::is_name));
            layouts.extend(layout(&roles).filter(|_| !is_named));
            let is_headed = shift.is_some() && (top[at].is_empty() || top[at].is_index_name());
            let is_slip = at == 0 && !has_labels;
            if reading.labels.is_some() || !(is_blank && shift.is_none() || is_named || is_headed || is_slip)
            {
                break;
            }
            roles[at] = if is_blank && !roles[..at].contains(&Role::Labels) { Role::Spacer } else { aside };
        }
    }
    layouts.into_iter().filter_map(|layout| matrix::document(table, &layout, &Sides::default()).ok())
}
