//! Problems as earlier releases read them, misreadings included.
//!
//! Their jobs and checkpoints name options by number, and hold no more of the problem than its text and its
//! fingerprint. So all that is kept here is how each release decoded a file and found its rows. Which of those were the header and
//! the labels is not inferred again: the few possible layouts are tried until one has the fingerprint.

use encoding_rs::WINDOWS_1252;

use super::document::Document;
use super::names::as_number;
use super::reading::{Reading, Syntax};
use super::sheet::assignment;
use super::sheet::grid::Grid;
use super::table::Table;
use super::table::bounds::Sides;
use super::table::cell::{extent, names};
use super::table::layout::{Layout, Role};
use super::table::row::{Cutter, Row, Values};
use super::{matrix, mps, read};
use crate::text::Cell;

impl Reading {
    /// The problem that `is_meant` knows, if today's reader or that of an earlier release makes it of this text. For those
    /// releases a soft bound was no rule unless it was made hard, so the problem comes relaxed or hardened.
    #[doc(hidden)]
    pub fn read_as_released(
        &self,
        text: &str,
        is_meant: impl Fn(&Document) -> bool,
    ) -> Option<Document> {
        // A number was always a position.
        let numbered = Self {
            labels: self
                .labels
                .as_ref()
                .map(|labels| labels.iter().map(|it| as_number(it)).collect()),
            costs: self.costs.as_deref().map(as_number),
            ..self.clone()
        };
        let meant = |mut document: Document| {
            document.relax();
            if !is_meant(&document) {
                document.harden();
            }
            is_meant(&document).then_some(document)
        };
        let read = |text: &str| {
            let today = numbered.read(text.as_bytes()).ok();
            today
                .and_then(meant)
                .or_else(|| numbered.find_earlier(text, &meant))
        };
        read(text).or_else(|| read(&decoded_piecewise(text)?))
    }

    /// Tries each reading that an earlier release could have made of a text, until `meant` takes one.
    fn find_earlier(
        &self,
        text: &str,
        meant: &dyn Fn(Document) -> Option<Document>,
    ) -> Option<Document> {
        let plain = [
            read::read(text.as_bytes(), true),
            read::read(text.as_bytes(), false),
            mps::read_literally(text.as_bytes()),
        ];
        if let Some(document) = plain
            .into_iter()
            .flatten()
            .filter(|_| !self.is_described())
            .find_map(meant)
        {
            return Some(document);
        }
        let is_assignment = self.syntax == Some(Syntax::Assignment);
        let values = if is_assignment || self.amounts {
            Values::Numbers
        } else {
            Values::Bits
        };
        let third_table = Table::read(text.as_bytes(), self, values).ok();
        for (table, has_labels) in [
            (third_table, true),
            (second_table(text, self), true),
            (first_table(text), false),
        ] {
            let Some(mut table) = table else { continue };
            let Ok(sides) = Sides::take(&mut table, self) else {
                continue;
            };
            let document = |layout: Layout<'_>| {
                if is_assignment {
                    as_assignment(&table, layout, &sides)
                } else {
                    matrix::document(&table, &layout, &sides).ok()
                }
            };
            if let Some(document) = layouts(&table, self, has_labels)
                .into_iter()
                .filter_map(document)
                .find_map(meant)
            {
                return Some(document);
            }
        }
        None
    }
}

/// Every label was part of a person's name, and an answer had commas.
fn as_assignment<'a>(table: &'a Table, layout: Layout<'a>, sides: &Sides<'_>) -> Option<Document> {
    let mut grid = Grid::under(table, layout.header.clone());
    grid.layout.roles = Some(layout.roles).filter(|roles| roles.len() == grid.width())?;
    let labels = Vec::from_iter(grid.layout.columns(Role::Labels));
    assignment::document(&grid, &labels, sides, b',').ok()
}

/// The first two releases took each piece of a Windows-1252 file that passed for UTF-8 as that.
fn decoded_piecewise(text: &str) -> Option<String> {
    let (bytes, _, is_other) = WINDOWS_1252.encode(text);
    let decoded = |bytes| WINDOWS_1252.decode_without_bom_handling(bytes).0;
    let pieces = bytes
        .utf8_chunks()
        .flat_map(|chunk| [chunk.valid().into(), decoded(chunk.invalid())]);
    Some(pieces.collect()).filter(|pieces| !is_other && pieces != text)
}

/// The lines that `keeps`, and the last one with anything in it, which alone told the separator.
fn lines(text: &str, keeps: fn(&str) -> bool) -> Option<(Vec<Row>, String)> {
    let numbered = text
        .lines()
        .map(|line| line.trim_start_matches('\u{FEFF}').trim_end_matches('\x1A'))
        .zip(1..);
    let kept = numbered.filter(|(text, _)| keeps(text) && !text.starts_with("sep="));
    let rows = Vec::from_iter(kept.map(|(text, line)| Row {
        line,
        text: text.to_owned(),
    }));
    let mut written = rows.iter().rev().filter(|row| !row.is_blank());
    let last = written
        .clone()
        .find(|row| !row.is_hashed())
        .or_else(|| written.next())?
        .text
        .clone();
    Some((rows, last))
}

fn are_bits(cells: &[Cell<'_>]) -> bool {
    names(cells) == 0 && extent(cells) > 0
}

/// The rows of version 1 of jobs.
fn first_table(text: &str) -> Option<Table> {
    let (mut rows, last) = lines(text, |line| !line.trim().is_empty())?;
    let most = b"\t;,"
        .iter()
        .copied()
        .max_by_key(|&it| Cutter::new(it).cells(&last).len());
    let cutter = Cutter::new(
        most.filter(|it| last.as_bytes().contains(it))
            .unwrap_or(b' '),
    );
    rows.retain(|row| !row.is_hashed() || are_bits(&cutter.cells(&row.text)[1..]));
    rows.truncate(1 + rows.iter().rposition(|row| !row.is_blank())?);
    let filled = |text: &str| {
        cutter
            .cells(text)
            .iter()
            .filter(|cell| !cell.is_empty())
            .count()
    };
    let is_title = |text: &str| {
        cutter.separator != b' '
            && filled(text) == 1
            && cutter.cells(text)[0].is_name()
            && filled(&last) > 1
    };
    rows.drain(
        ..rows[..rows.len() - 1]
            .iter()
            .take_while(|row| row.is_blank() || is_title(&row.text))
            .count(),
    );
    Some(Table {
        cutter,
        margin: Vec::new(),
        rows,
    })
}

/// The rows of version 2.
fn second_table(text: &str, reading: &Reading) -> Option<Table> {
    let (rows, last) = lines(text, |line| !line.trim().is_empty() || line.contains('\t'))?;
    let candidates = b" \t;,"
        .iter()
        .filter(|&&it| it == b' ' || last.as_bytes().contains(&it));
    let mut cutter = candidates.copied().map(Cutter::new).max_by_key(|cutter| {
        let cells = cutter.cells(&last);
        (
            cells.len() > 1,
            cells.len() as i64 - 2 * names(&cells) as i64,
        )
    })?;
    let mut rows = cutter.join_quoted(rows);
    let width = cutter.cells(&last).len();
    let is_like = |row: &Row| {
        let cells = cutter.cells(&row.text);
        cells.len() == width && cells.iter().skip(1).any(Cell::is_written_bit)
    };
    let first = rows
        .iter()
        .position(|row| !row.is_hashed() && !row.is_blank());
    if let Some(at @ 1..) =
        first.filter(|&at| reading.header.unwrap_or(reading.names_columns()) && is_like(&rows[at]))
    {
        let above = &mut rows[at - 1];
        let is_heading = cutter.separator != b' ' && cutter.cells(&above.text)[0].text == "#";
        let text = above
            .text
            .replacen('#', if is_heading { "\"#\"" } else { " " }, 1);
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
fn layouts<'a>(table: &'a Table, reading: &Reading, has_labels: bool) -> Vec<Layout<'a>> {
    let rows = Vec::from_iter(table.rows.iter().map(|row| table.cutter.shapes(&row.text)));
    let first = table.cutter.cells(&table.top().text);
    let width = rows[1..]
        .iter()
        .map(|cells| extent(cells))
        .max()
        .unwrap_or(0);
    let written = rows
        .iter()
        .zip(&table.rows)
        .filter(|it| !it.1.is_blank())
        .map(|it| it.0.len())
        .min();
    let mut layouts = Vec::new();
    // With a header; with one that has no cell above the labels; and with none.
    // And with spacers among the items, which the first two releases did not know, and without.
    for (shift, has_spacers) in [
        (Some(0), true),
        (Some(0), false),
        (Some(1), true),
        (Some(1), false),
        (None, false),
    ] {
        let mut top = Vec::from_iter(
            shift
                .into_iter()
                .flat_map(|cells| vec![Cell::default(); cells]),
        );
        top.extend_from_slice(&first);
        let body = &rows[usize::from(shift.is_some())..];
        let width = width.max(extent(&top)).max(1);
        let written = written.unwrap_or(0).max(width);
        let is_bare = shift.is_none()
            && rows
                .iter()
                .flatten()
                .all(|it| it.is_empty() || it.bit() != Some(false));
        top.resize(
            if is_bare && has_labels {
                written
            } else {
                width
            },
            Cell::default(),
        );
        let is_any = |at: usize, is: fn(&Cell<'a>) -> bool| {
            body.iter().any(|row| row.get(at).is_some_and(is))
        };
        let header = shift.map(|_| top.clone());
        let is_spacer =
            |at: usize| has_spacers && top[at].is_empty() && !is_any(at, |cell| !cell.is_empty());
        let mut roles = Vec::from_iter((0..top.len()).map(|at| {
            if is_spacer(at) {
                Role::Spacer
            } else {
                Role::Item
            }
        }));
        let layout = |roles: &[Role]| {
            let mut layout = Layout {
                header: header.clone(),
                roles: roles.to_vec(),
                is_bare,
            };
            layout.assign_named(written, reading).ok().map(|()| layout)
        };
        let Some(Layout { roles: named, .. }) = layout(&roles) else {
            continue;
        };
        let last = top.len() - 1;
        let aside = if has_labels {
            Role::Labels
        } else {
            Role::Spacer
        };
        if reading.labels.is_none() && is_any(last, Cell::is_name) {
            roles[last] = aside;
        }
        // One more column at the left is set aside each time, until one can only be an item.
        for at in (0..=last).filter(|&at| named[at] == Role::Item) {
            let is_blank = !is_any(at, |cell| !cell.is_empty());
            let is_named = is_any(at, Cell::is_name);
            layouts.extend(layout(&roles).filter(|_| !is_named));
            let is_headed = shift.is_some() && (top[at].is_empty() || top[at].is_index_name());
            let is_slip = at == 0 && !has_labels;
            if reading.labels.is_some()
                || !(is_blank && shift.is_none() || is_named || is_headed || is_slip)
            {
                break;
            }
            roles[at] = if is_blank && !roles[..at].contains(&Role::Labels) {
                Role::Spacer
            } else {
                aside
            };
        }
    }
    layouts
}
