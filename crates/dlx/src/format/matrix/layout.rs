//! Which row of a table is its header, and which columns are items. It infers only where a file has one
//! honest reading, and otherwise leaves a fault for the caller to settle.

use std::borrow::Cow;

use foldhash::HashSet;
use serde::Serialize;

use super::cell::{extent, names};
use super::row::Row;
use super::table::Table;
use crate::format::fault::Fault;
use crate::format::reading::{Reading, Syntax, resolve};
use crate::text::{Cell, ReadError};

/// What a column of a table holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Role {
    /// For each option, whether it covers an item, or by how much.
    Item,
    /// The labels of the options.
    Labels,
    /// Their costs.
    Costs,
    /// Nothing.
    Spacer,
}

/// What a table is taken to hold.
#[derive(Default)]
pub(in crate::format) struct Layout<'a> {
    /// A cell for each column, if the first row is a header.
    pub header: Option<Vec<Cell<'a>>>,
    pub roles: Vec<Role>,
    /// Whether there is no header and no zero is written out. Only its place then tells what a blank row or column is.
    pub is_bare: bool,
    pub warnings: Vec<String>,
}

/// How many cells of each kind a column has.
#[derive(Clone, Default)]
struct Column<'a> {
    /// The rows that reach it, and those of them in which it is not empty.
    cells: usize,
    filled: usize,
    /// Of the bits: the numbers, those written as just `0` or `1`, those written as `x`, and the zeros that are written out.
    numeric_bits: usize,
    digits: usize,
    marks: usize,
    zeros: usize,
    /// Of the cells that are no bits: all, the numbers, those with letters, and those such as `yes`.
    names: usize,
    numbers: usize,
    words: usize,
    answers: usize,
    /// Those that start with a digit, as `3kg` does.
    measures: usize,
    /// Its cells, until one comes again.
    seen: Vec<Cow<'a, str>>,
    repeats: bool,
}

impl<'a> Column<'a> {
    fn add(&mut self, cell: Cell<'a>) {
        let (bit, is_digit) = (cell.bit(), cell.text == "0" || cell.text == "1");
        self.cells += 1;
        self.filled += usize::from(!cell.is_empty());
        if bit.is_some() {
            self.digits += usize::from(is_digit);
            self.marks += usize::from(cell.is_mark());
            self.numeric_bits += usize::from(is_digit || cell.number().is_some());
            self.zeros += usize::from(bit == Some(false) && !cell.is_empty());
        } else {
            self.names += 1;
            self.numbers += usize::from(cell.number().is_some());
            self.words += usize::from(cell.is_word());
            self.measures += usize::from(cell.text.starts_with(|c: char| c.is_ascii_digit()));
            self.answers += usize::from(cell.is_answer());
        }
        // No more than a few cells that all differ can be bits.
        self.repeats |= cell.is_empty() || self.cells > self.names + 8;
        self.seen.extend((!self.repeats).then_some(cell.text));
    }

    fn is_distinct(&self) -> bool {
        !self.repeats && HashSet::from_iter(&self.seen).len() == self.cells
    }

    /// Whether its cells are names. A few among words may be `x` or empty, which could be bits too, but none a 0 or a 1.
    fn is_named(&self) -> bool {
        self.names > 0 && self.names == self.cells
            || self.names > self.numbers
                && self.numeric_bits == 0
                && self.cells - self.names <= 1 + self.cells / 20
    }

    /// Whether it holds labels, and not bits with a slip among them.
    fn is_labels(&self) -> bool {
        self.names > self.answers && (self.is_named() || self.names > 1 && self.is_distinct())
    }
}

impl<'a> Layout<'a> {
    pub fn infer(table: &'a Table, reading: &Reading) -> Result<Self, ReadError<Fault>> {
        let (first, mut columns) = (&table.rows[0], Vec::new());
        let mut top = table.cutter.cells(&first.text);
        for row in table.rows[1..].iter().filter(|row| !row.is_blank()) {
            add(&mut columns, table.cutter.shapes(&row.text));
        }
        let rows = columns.first().map_or(0, |column| column.cells);
        let mut written = columns.iter().take_while(|column| column.cells == rows).count();
        let mut width = columns.iter().rposition(|column| column.filled > 0).map_or(0, |last| last + 1);

        // R writes no cell above the labels.
        let is_short = width == written
            && width == extent(&top).max(1) + 1
            && (table.cutter.separator == b' '
                || columns[0].names > 0 && columns[0].is_distinct()
                || columns[0].is_named());
        let shifted = Vec::from_iter(is_short.then(Cell::default).into_iter().chain(top.iter().cloned()));
        let is_header = if table.cutter.has_numbers { is_header_of_numbers } else { is_header };
        let has_header = reading.header.unwrap_or_else(|| {
            reading.names_columns()
                || is_header(&top, &columns, reading)
                || is_short && top.len() < width && is_header(&shifted, &columns, reading)
        });
        let mut layout = Self::default();
        if has_header {
            if shifted.len() < width {
                let (found, expected) = (top.len(), width - usize::from(is_short));
                return Err(first.fault(None, Fault::RowLength { found, expected }));
            }
            top = shifted;
        } else {
            add(&mut columns, table.cutter.shapes(&first.text));
        }
        width = width.max(extent(&top)).max(1);
        written = if rows > 0 { written.min(top.len()) } else { top.len() }.max(width);
        layout.is_bare = !has_header && columns.iter().all(|column| column.zeros == 0);
        if layout.is_bare && written > width {
            let doubt = || first.fault(top.get(width), Fault::BlankColumn(width + 1));
            width = reading.labels.as_ref().map(|_| written).ok_or_else(doubt)?;
        }
        top.resize(width, Cell::default());
        columns.resize_with(width, Column::default);
        layout.header = has_header.then_some(top);
        layout.assign(first, &columns, written, reading)?;
        if reading.labels.is_none() {
            // Among numbers, only the first column can have labels that might be amounts with a unit.
            columns
                .iter_mut()
                .skip(1)
                .filter(|it| table.cutter.has_numbers && it.measures == it.names)
                .for_each(|it| it.names = 0);
            layout.infer_labels(first, &columns)?;
        }
        layout.note_doubts(table, reading);
        if table.cutter.has_numbers {
            layout.note_doubts_of_numbers(table, reading);
        }
        Ok(layout)
    }

    pub fn columns(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.roles.len()).filter(move |&column| self.roles[column] == role)
    }

    /// The names of the columns that are items, each with its heading if it has one.
    pub fn names(&self) -> impl Iterator<Item = (String, Option<&Cell<'a>>)> {
        self.columns(Role::Item).zip(1..).map(|(column, number)| {
            let heading = self.header.as_ref().map(|header| &header[column]).filter(|cell| !cell.is_empty());
            (heading.map_or_else(|| format!("c{number}"), |cell| cell.text.to_string()), heading)
        })
    }

    /// Gives roles to the spacers, and to the columns that the reading names.
    fn assign(
        &mut self,
        first: &Row,
        columns: &[Column<'_>],
        written: usize,
        reading: &Reading,
    ) -> Result<(), ReadError<Fault>> {
        let margin = columns.iter().take_while(|column| column.filled == 0).count();
        let is_spacer = |at: usize| match &self.header {
            Some(header) => header[at].is_empty() && columns[at].filled == 0,
            None => at < margin && !self.is_bare && reading.labels.is_none(),
        };
        self.roles =
            (0..columns.len()).map(|at| if is_spacer(at) { Role::Spacer } else { Role::Item }).collect();
        self.assign_named(written, reading).map_err(|fault| first.fault(None, fault))
    }

    /// `written` columns can be named, though the last of those may be blank and so have no role.
    pub fn assign_named(&mut self, written: usize, reading: &Reading) -> Result<(), Fault> {
        let labels = reading.labels.iter().flatten().map(|column| (column, Role::Labels));
        for (column, role) in labels.chain(reading.costs.iter().map(|column| (column, Role::Costs))) {
            let headings = self.header.iter().flatten().map(|cell| [&*cell.text]);
            let at = resolve(column, "column", 1..written + 1, headings, &mut self.warnings);
            match self.roles.get_mut(at.map_err(Fault::Column)?) {
                Some(known) => *known = role,
                None if role == Role::Costs => return Err(Fault::Amount),
                None => {}
            }
        }
        Ok(())
    }

    /// Labels stand to the left of the items, or last. Only the first of them can be numbers, since others could be costs.
    fn infer_labels(&mut self, first: &Row, columns: &[Column<'_>]) -> Result<(), ReadError<Fault>> {
        let undecided = Vec::from_iter((0..columns.len()).filter(|&at| self.roles[at] == Role::Item));
        let last = columns.len() - 1;
        for (&at, earlier) in undecided.iter().filter(|&&at| at < last).zip(0..) {
            let (column, heading) = (&columns[at], self.header.as_ref().map(|header| &header[at]));
            let is_labels = match heading {
                Some(heading) if heading.is_empty() && earlier > 0 && column.names == 0 => {
                    return Err(first.fault(Some(heading), Fault::UnnamedColumn(at + 1)));
                }
                Some(heading) if heading.is_empty() => true,
                Some(heading) if heading.is_index_name() => {
                    column.is_named() || column.cells > 1 && column.is_distinct()
                }
                _ => column.is_labels() && (earlier == 0 || column.words > 0),
            };
            if !is_labels {
                break;
            }
            self.roles[at] = Role::Labels;
        }
        let column = &columns[last];
        if self.roles[..last].contains(&Role::Item)
            && self.roles[last] == Role::Item
            && column.words > 0
            && column.names > 1
            && column.is_labels()
            && column.is_named()
            && column.is_distinct()
        {
            self.roles[last] = Role::Labels;
        }
        Ok(())
    }

    /// Any number is a value, so a table of them can be misread with no fault.
    fn note_doubts_of_numbers(&mut self, table: &Table, reading: &Reading) {
        let is_total =
            |cell: &&Cell<'_>| ["total", "totals", "sum"].iter().any(|it| cell.text.eq_ignore_ascii_case(it));
        let headings = Vec::from_iter(
            self.header.iter().flat_map(|header| self.columns(Role::Item).map(|at| header[at].clone())),
        );
        let odd = headings.iter().find(|it| it.is_index_name() && reading.labels.is_none() || is_total(it));
        self.warnings.extend(odd.map(|it| {
            format!("the column `{}` is taken as an item, since it is not named as one of labels", it.text)
        }));
        let totals = table.rows[1..]
            .iter()
            .find(|row| table.cutter.cells(&row.text).first().filter(is_total).is_some());
        self.warnings.extend(totals.map(|row| {
            format!("line {} is taken as a row like any other, though it may hold totals", row.line)
        }));
        let corner = self.header.as_ref().map(|header| &header[0]).filter(|_| reading.header.is_none());
        if corner.is_some_and(|it| !it.is_empty() && !it.is_index_name())
            && headings.iter().all(|it| it.is_empty() || it.is_figure())
        {
            self.warnings.push(format!(
                "line {} is taken as the header, though it has only numbers above the costs",
                table.rows[0].line
            ));
        }
    }

    fn note_doubts(&mut self, table: &Table, reading: &Reading) {
        let (first, last) = (&table.rows[0], &table.rows[table.rows.len() - 1]);
        let (top, example) = (table.cutter.cells(&first.text), table.cutter.cells(&last.text));
        let mut items = (0..self.roles.len()).filter(|&at| self.roles[at] == Role::Item);
        let is_bounded = |heading: &&Cell<'_>| {
            let bounds = heading.text.split_once('|').map(|it| it.0.trim());
            bounds.is_some_and(|bounds| bounds.chars().all(|c| c == ':' || c.is_ascii_digit()))
        };
        let mut headings = self.header.iter().flat_map(|header| items.clone().map(|at| &header[at]));
        self.warnings.extend(headings.find(is_bounded).map(|Cell { text, .. }| {
            format!("the heading `{text}` is only a name, and sets no bounds: `|` has no meaning in a matrix")
        }));
        if self.header.is_none() && reading.header.is_none() && top.iter().map(|it| &it.text).eq(["0", "1"]) {
            let doubt = "is taken as an option, though pandas writes the same as a header";
            self.warnings.push(format!("line {} {doubt}", first.line));
        }
        let is_spelt = |cell: &Cell<'_>| !cell.is_name() && cell.number().is_none() && cell.text.len() > 1;
        if reading.labels.is_none()
            && example.get(self.roles.len() - 1).is_some_and(is_spelt)
            && let Some(at) = items.next().filter(|&at| example[at].number().is_some())
        {
            let doubt =
                "is taken as an item, though it has numbers where others have words; it may hold labels";
            self.warnings.push(format!("column {} {doubt}", at + 1));
        }
    }
}

fn add<'a>(columns: &mut Vec<Column<'a>>, cells: Vec<Cell<'a>>) {
    columns.resize_with(columns.len().max(cells.len()), Column::default);
    columns.iter_mut().zip(cells).for_each(|(column, cell)| column.add(cell));
}

/// Where the cells are numbers, a header has names above those, or is as pandas writes it. An assignment always has one.
fn is_header_of_numbers(top: &[Cell<'_>], columns: &[Column<'_>], reading: &Reading) -> bool {
    let is_given = |at: usize| reading.labels.iter().flatten().any(|column| column.parse() == Ok(at + 1));
    let heads_values = |at: usize| !is_given(at) && !columns.get(at).is_some_and(Column::is_labels);
    let has_corner =
        top.len() > 1 && top[0].is_empty() && columns.first().is_some_and(|it| it.filled == it.cells);
    let counts = || top[1..].iter().zip(0..).all(|(cell, n)| cell.text.parse() == Ok(n));
    reading.syntax == Some(Syntax::Assignment)
        || top.iter().enumerate().any(|(at, cell)| cell.is_name() && !cell.is_figure() && heads_values(at))
        || has_corner && (columns[0].is_named() || counts())
}

/// Whether the first row names the columns, judged by its cells above those that hold bits.
fn is_header(top: &[Cell<'_>], columns: &[Column<'_>], reading: &Reading) -> bool {
    let position = |column: &String| column.parse::<usize>().ok()?.checked_sub(1);
    let costs = reading.costs.as_ref().and_then(position).and_then(|at| top.get(at));
    if costs.is_some_and(Cell::is_word) || top.len() > 1 && top[0].text == "#" {
        return true;
    }
    let (named, nothing) = (HashSet::from_iter(reading.columns().filter_map(position)), Column::default());
    let column = |at: usize| columns.get(at).unwrap_or(&nothing);
    // A blank or a word such as `id` above a full column leaves no doubt that this one numbers the rows.
    let has_corner = top.len() > 1
        && (top[0].is_empty() || top[0].is_index_name())
        && column(0).filled == column(0).cells
        && (column(0).is_labels() || column(0).is_distinct());
    let heads_bits = |&at: &usize| {
        let is_labels = at == 0
            && (has_corner || columns.is_empty() && top.len() > 2 && names(&top[1..]) == 0)
            || named.contains(&at)
            || column(at).is_labels();
        !is_labels && (column(at).filled > 0 || !top[at].is_empty())
    };
    let headings = Vec::from_iter((0..top.len()).filter(heads_bits).map(|at| top[at].clone()));
    let are_distinct = HashSet::from_iter(headings.iter().map(|cell| &cell.text)).len() == headings.len()
        && !headings.iter().any(Cell::is_empty);
    let counts_from = |first: usize| headings.iter().zip(first..).all(|(cell, n)| cell.text.parse() == Ok(n));
    let is_any =
        |is: fn(&Column<'_>) -> bool| (usize::from(has_corner)..columns.len()).any(|at| is(column(at)));
    match names(&headings) {
        // Cells that could be bits are a header below a corner, or if the bits are written in another way.
        0 if headings.is_empty() => top.iter().any(Cell::is_word),
        0 if (counts_from(0) || counts_from(1)) && top.iter().any(Cell::is_index_name) => true,
        0 => {
            are_distinct
                && if counts_from(0) {
                    has_corner
                        || if is_any(|it| it.zeros > 0) {
                            !is_any(|it| it.digits > 0)
                        } else {
                            top[0].is_empty() && names(top) == 0
                        }
                } else if let [only] = &headings[..] {
                    only.is_mark()
                        && top.iter().any(Cell::is_word)
                        && !is_any(|it| it.marks > 0 && it.names == 0)
                } else {
                    has_corner && column(0).names > 0
                }
        }
        // `x` is a one, but beside a name it is a name too. A name beside 0s and 1s may be a slip.
        _ if headings.iter().all(|cell| cell.is_name() || cell.is_mark() || cell.is_empty()) => true,
        1 => are_distinct && (counts_from(0) || counts_from(1) || has_corner && column(0).names > 0),
        _ => are_distinct,
    }
}
