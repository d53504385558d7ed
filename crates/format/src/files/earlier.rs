//! Problems as earlier releases read them, misreadings included.
//!
//! Their jobs and checkpoints name options by number, and hold no more of the problem than its text and its
//! fingerprint. So all that is kept here is how each release decoded a file and found its rows. Which of those were the header and
//! the labels is not inferred again: the few possible layouts are tried until one has the fingerprint.

use encoding_rs::WINDOWS_1252;

use super::document::Document;
use super::names::as_number;
use super::read::{self, Slashes};
use super::reading::{Reading, Syntax};
use super::sheet::assignment;
use super::sheet::grid::Grid;
use super::table::Table;
use super::table::bounds::StatedBounds;
use super::table::cell::{count_filled, count_names, extent};
use super::table::layout::{Layout, Role};
use super::table::row::{Cutter, Row, Values};
use super::{matrix, mps};
use crate::text::Cell;

impl Reading {
    /// The problem that `is_meant` accepts, if today's reader or that of an earlier release makes it of this text. In those
    /// releases a soft bound was no rule unless it was made hard, so the problem comes relaxed or hardened.
    #[doc(hidden)]
    pub fn read_as_released(
        &self,
        text: &str,
        is_meant: impl Fn(&Document) -> bool,
    ) -> Option<Document> {
        // A number was always a position.
        let as_numbers =
            |labels: &Vec<String>| labels.iter().map(|label| as_number(label)).collect();
        let numbered = Self {
            labels: self.labels.as_ref().map(as_numbers),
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
        if !self.is_described() {
            let plain = [
                read::read(text.as_bytes(), Slashes::MayStartComments),
                read::read(text.as_bytes(), Slashes::AreText),
                mps::read_literally(text.as_bytes()),
            ];
            if let Some(document) = plain.into_iter().flatten().find_map(meant) {
                return Some(document);
            }
        }

        let values = if self.syntax == Some(Syntax::Assignment) || self.amounts {
            Values::Numbers
        } else {
            Values::Bits
        };
        let third_table = Table::read(text.as_bytes(), self, values).ok();
        self.find_in_table(third_table, Role::Labels, meant)
            .or_else(|| self.find_in_table(second_table(text, self), Role::Labels, meant))
            // Version 1 left labels out without keeping them.
            .or_else(|| self.find_in_table(first_table(text), Role::Spacer, meant))
    }

    /// Tries each layout of a table, until `meant` takes one. A column of labels gets the role `aside`.
    fn find_in_table(
        &self,
        table: Option<Table>,
        aside: Role,
        meant: &dyn Fn(Document) -> Option<Document>,
    ) -> Option<Document> {
        let mut table = table?;
        let stated = StatedBounds::take(&mut table, self).ok()?;
        let document = |layout: Layout<'_>| {
            if self.syntax == Some(Syntax::Assignment) {
                as_assignment(&table, layout, &stated)
            } else {
                matrix::document(&table, &layout, &stated).ok()
            }
        };
        let layouts = layouts(&table, self, aside);
        layouts.into_iter().filter_map(document).find_map(meant)
    }
}

/// An assignment as it was read then: every label was part of a person's name, and an answer had commas.
fn as_assignment<'a>(
    table: &'a Table,
    layout: Layout<'a>,
    stated: &StatedBounds<'_>,
) -> Option<Document> {
    let mut grid = Grid::under(table, layout.header);
    if layout.roles.len() != grid.width() {
        return None;
    }
    grid.layout.roles = layout.roles;
    let labels = Vec::from_iter(grid.layout.columns(Role::Labels));
    assignment::document(&grid, &labels, stated, b',').ok()
}

/// The first two releases took each piece of a Windows-1252 file that passed for UTF-8 as that. `None` if this makes no difference.
fn decoded_piecewise(text: &str) -> Option<String> {
    let (bytes, _, has_other_characters) = WINDOWS_1252.encode(text);
    if has_other_characters {
        return None;
    }

    let mut pieces = String::new();
    for chunk in bytes.utf8_chunks() {
        let (decoded, _) = WINDOWS_1252.decode_without_bom_handling(chunk.invalid());
        pieces.push_str(chunk.valid());
        pieces.push_str(&decoded);
    }
    (pieces != text).then_some(pieces)
}

/// The lines of a text that `keeps` accepts.
fn kept_lines(text: &str, keeps: fn(&str) -> bool) -> Vec<Row> {
    let mut rows = Vec::new();
    for (text, line) in text.lines().zip(1..) {
        let text = text.trim_start_matches('\u{FEFF}').trim_end_matches('\x1A');
        if keeps(text) && !text.starts_with("sep=") {
            rows.push(Row {
                line,
                text: text.to_owned(),
            });
        }
    }
    rows
}

/// The last line with anything in it, which alone told the separator. It is a comment only if all are.
fn last_line(rows: &[Row]) -> Option<String> {
    let written = || rows.iter().filter(|row| !row.is_blank());
    let uncommented = written().rfind(|row| !row.is_hashed());
    let last = uncommented.or_else(|| written().next_back())?;
    Some(last.text.clone())
}

fn are_bits(cells: &[Cell<'_>]) -> bool {
    count_names(cells) == 0 && extent(cells) > 0
}

/// The rows of version 1 of jobs.
fn first_table(text: &str) -> Option<Table> {
    let mut rows = kept_lines(text, |line| !line.trim().is_empty());
    let last = last_line(&rows)?;
    let cells_with = |separator: &u8| Cutter::new(*separator).cells(&last).len();
    let separator = match [b'\t', b';', b','].into_iter().max_by_key(cells_with) {
        Some(best) if last.as_bytes().contains(&best) => best,
        _ => b' ',
    };
    let cutter = Cutter::new(separator);

    rows.retain(|row| !row.is_hashed() || are_bits(&cutter.cells(&row.text)[1..]));
    let last_written = rows.iter().rposition(|row| !row.is_blank())?;
    rows.truncate(last_written + 1);

    let filled_in = |text: &str| count_filled(&cutter.cells(text));
    let is_title = |text: &str| {
        separator != b' '
            && filled_in(text) == 1
            && cutter.cells(text)[0].is_name()
            && filled_in(&last) > 1
    };
    let above = rows[..last_written]
        .iter()
        .take_while(|row| row.is_blank() || is_title(&row.text))
        .count();
    rows.drain(..above);
    Some(Table {
        cutter,
        margin: Vec::new(),
        rows,
    })
}

/// The rows of version 2.
fn second_table(text: &str, reading: &Reading) -> Option<Table> {
    let rows = kept_lines(text, |line| !line.trim().is_empty() || line.contains('\t'));
    let last = last_line(&rows)?;
    let is_present = |separator: &u8| *separator == b' ' || last.as_bytes().contains(separator);
    let merit = |cutter: &Cutter| {
        let cells = cutter.cells(&last);
        let bits_less_names = cells.len() as i64 - 2 * count_names(&cells) as i64;
        (cells.len() > 1, bits_less_names)
    };
    let candidates = [b' ', b'\t', b';', b','].into_iter().filter(is_present);
    let mut cutter = candidates.map(Cutter::new).max_by_key(merit)?;

    let mut rows = cutter.join_quoted(rows);
    let width = cutter.cells(&last).len();
    let is_like_an_option = |row: &Row| {
        let cells = cutter.cells(&row.text);
        cells.len() == width && cells.iter().skip(1).any(Cell::is_written_bit)
    };

    // The comment just above the first option may be the header.
    let expects_header = reading.header.unwrap_or(reading.names_columns());
    let first = rows
        .iter()
        .position(|row| !row.is_hashed() && !row.is_blank());
    if let Some(at @ 1..) = first
        && expects_header
        && is_like_an_option(&rows[at])
    {
        let above = &mut rows[at - 1];
        let is_heading = cutter.separator != b' ' && cutter.cells(&above.text)[0].text == "#";
        let in_place_of_hash = if is_heading { "\"#\"" } else { " " };
        let text = above.text.replacen('#', in_place_of_hash, 1);
        if cutter.cells(&text).len() == width && !is_like_an_option(above) {
            above.text = text;
        }
    }

    rows.retain(|row| {
        let is_prose = row.text.trim_start().starts_with("# ");
        !row.is_hashed()
            || are_bits(&cutter.cells(&row.text)[1..])
            || (!is_prose && is_like_an_option(row))
    });
    let last_written = rows.iter().rposition(|row| !row.is_blank())?;
    rows.truncate(last_written + 1);
    cutter.is_packed = rows.iter().all(Row::is_packed);
    Some(Table::below_titles(cutter, rows, reading))
}

/// What the first row of a table could have been taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum TopRow {
    Header,
    /// A header that has no cell above the labels.
    HeaderWithoutCorner,
    FirstOption,
}

/// The layouts that a table could have been given. A column of labels gets the role `aside`.
fn layouts<'a>(table: &'a Table, reading: &Reading, aside: Role) -> Vec<Layout<'a>> {
    let shapes = Vec::from_iter(table.rows.iter().map(|row| table.cutter.shapes(&row.text)));
    let mut layouts = Vec::new();
    // The first two releases knew no spacers among the items, so a header is tried both with and without those.
    for (top_row, has_spacers) in [
        (TopRow::Header, true),
        (TopRow::Header, false),
        (TopRow::HeaderWithoutCorner, true),
        (TopRow::HeaderWithoutCorner, false),
        (TopRow::FirstOption, false),
    ] {
        let guess = Guess::new(table, &shapes, top_row, aside);
        layouts.extend(guess.layouts(has_spacers, reading));
    }
    layouts
}

/// A table whose first row is taken in one way.
struct Guess<'a, 'b> {
    /// The first row, with a cell for each column.
    top: Vec<Cell<'a>>,
    has_header: bool,
    /// The rows below any header.
    body: &'b [Vec<Cell<'a>>],
    /// How many columns a reading can name.
    written: usize,
    /// As [`Layout::is_bare`].
    is_bare: bool,
    /// The role of a column of labels.
    aside: Role,
}

impl<'a, 'b> Guess<'a, 'b> {
    /// `shapes` has the [shapes](Cutter::shapes) of all the rows of the table.
    fn new(table: &'a Table, shapes: &'b [Vec<Cell<'a>>], top_row: TopRow, aside: Role) -> Self {
        let mut top = table.cutter.cells(&table.top().text);
        if top_row == TopRow::HeaderWithoutCorner {
            top.insert(0, Cell::default());
        }
        let has_header = top_row != TopRow::FirstOption;
        let body = if has_header { &shapes[1..] } else { shapes };

        let widest_below = shapes[1..].iter().map(|cells| extent(cells)).max();
        let width = widest_below.unwrap_or(0).max(extent(&top)).max(1);
        let shortest = shapes
            .iter()
            .zip(&table.rows)
            .filter(|(_, row)| !row.is_blank())
            .map(|(cells, _)| cells.len())
            .min();
        let written = shortest.unwrap_or(0).max(width);

        let is_written_zero = |cell: &Cell<'_>| !cell.is_empty() && cell.bit() == Some(false);
        let is_bare = !has_header && !shapes.iter().flatten().any(is_written_zero);
        let columns = if is_bare && aside == Role::Labels {
            written
        } else {
            width
        };
        top.resize(columns, Cell::default());
        Self {
            top,
            has_header,
            body,
            written,
            is_bare,
            aside,
        }
    }

    /// Its layouts, with more and more columns at the left set aside.
    fn layouts(&self, has_spacers: bool, reading: &Reading) -> Vec<Layout<'a>> {
        let last = self.top.len() - 1;
        let mut roles = vec![Role::Item; self.top.len()];
        for (at, role) in roles.iter_mut().enumerate() {
            if has_spacers && self.top[at].is_empty() && self.is_blank(at) {
                *role = Role::Spacer;
            }
        }
        let Some(as_named) = self.layout(&roles, reading) else {
            return Vec::new();
        };
        if reading.labels.is_none() && self.has_names(last) {
            roles[last] = self.aside;
        }

        let mut layouts = Vec::new();
        for at in as_named.columns(Role::Item) {
            if !self.has_names(at)
                && let Some(layout) = self.layout(&roles, reading)
            {
                layouts.push(layout);
            }
            if reading.labels.is_some() || !self.may_be_set_aside(at) {
                break;
            }
            let is_margin = self.is_blank(at) && !roles[..at].contains(&Role::Labels);
            roles[at] = if is_margin { Role::Spacer } else { self.aside };
        }
        layouts
    }

    /// The layout with these roles and with those that the reading names, unless it names a column that is not there.
    fn layout(&self, roles: &[Role], reading: &Reading) -> Option<Layout<'a>> {
        let mut layout = Layout {
            header: self.has_header.then(|| self.top.clone()),
            roles: roles.to_vec(),
            is_bare: self.is_bare,
        };
        layout.assign_named(self.written, reading).ok()?;
        Some(layout)
    }

    /// Whether a column could have been taken for anything but an item.
    fn may_be_set_aside(&self, column: usize) -> bool {
        let heading = &self.top[column];
        let looks_like_no_item = if self.has_header {
            heading.is_empty() || heading.is_index_name()
        } else {
            self.is_blank(column)
        };
        // Version 1 could leave out any first column.
        let may_be_slip = column == 0 && self.aside == Role::Spacer;
        looks_like_no_item || self.has_names(column) || may_be_slip
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &Cell<'a>> {
        self.body.iter().filter_map(move |row| row.get(column))
    }

    fn is_blank(&self, column: usize) -> bool {
        self.cells(column).all(Cell::is_empty)
    }

    fn has_names(&self, column: usize) -> bool {
        self.cells(column).any(Cell::is_name)
    }
}
