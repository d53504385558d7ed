//! Which row of a table is its header, and which columns are items. It infers only where a file has one
//! honest reading, and otherwise leaves a fault for the caller to settle.

use super::cell::{are_answers, are_distinct, are_labels, counts_from, counts_up, extent, names};
use super::rows::{Row, Rows};
use crate::format::fault::Fault;
use crate::format::reading::{Reading, resolve};
use crate::text::{Cell, ReadError};

/// What a table is taken to hold.
#[derive(Default)]
pub(super) struct Layout<'a> {
    /// A cell for each column, if the first row is a header.
    pub header: Option<Vec<Cell<'a>>>,
    pub width: usize,
    /// The columns that are no items: labels, costs, and blank ones at the left.
    pub labels: Vec<usize>,
    pub costs: Option<usize>,
    pub margin: usize,
    /// Whether blank rows at the top are options, because nothing but their place tells what they are.
    pub is_bare: bool,
    pub warnings: Vec<String>,
}

impl Layout<'_> {
    pub fn is_item(&self, column: usize) -> bool {
        column >= self.margin && self.costs != Some(column) && !self.labels.contains(&column)
    }
}

/// What one pass over the rows below the first has seen.
#[derive(Default)]
struct Census {
    /// For each column, its cells that are not empty, and those that are no bits.
    filled: Vec<usize>,
    names: Vec<usize>,
    shortest: usize,
    /// Whether any zero is written out, and whether any bit is a plain `0` or `1`.
    has_zeros: bool,
    has_digits: bool,
}

pub(super) struct Survey<'a> {
    table: &'a Rows,
    reading: &'a Reading,
    top: Vec<Cell<'a>>,
    census: Census,
}

impl<'a> Survey<'a> {
    pub fn new(table: &'a Rows, reading: &'a Reading) -> Self {
        let mut census = Census { shortest: usize::MAX, ..Census::default() };
        for row in table.rows[1..].iter().filter(|row| !row.is_blank()) {
            let cells = table.cutter.cells(&row.text);
            census.shortest = census.shortest.min(cells.len());
            census.filled.resize(census.filled.len().max(extent(&cells)), 0);
            census.names.resize(census.filled.len(), 0);
            for (column, cell) in cells.iter().enumerate().filter(|it| !it.1.is_empty()) {
                census.filled[column] += 1;
                census.names[column] += usize::from(cell.is_name());
                census.has_zeros |= cell.bit() == Some(false);
                census.has_digits |= cell.text == "0" || cell.text == "1";
            }
        }
        let top = table.cutter.cells(&table.rows[0].text);
        Self { table, reading, top, census }
    }

    fn fault(&self, column: Option<usize>, fault: Fault) -> ReadError<Fault> {
        self.table.rows[0].fault(column.and_then(|column| self.top.get(column)), fault)
    }

    /// The cells of a column in the options' rows.
    fn column(&self, column: usize, has_header: bool) -> Vec<Cell<'a>> {
        let rows = self.table.rows[usize::from(has_header)..].iter().filter(|row| !row.is_blank());
        rows.map(|row: &'a Row| {
            self.table.cutter.cells(&row.text).into_iter().nth(column).unwrap_or_default()
        })
        .collect()
    }

    pub fn layout(&self) -> Result<Layout<'a>, ReadError<Fault>> {
        let layout = self.laid_out(self.reading.header.unwrap_or_else(|| self.has_header()))?;
        // Labels beside marks, as in `ann,x,,`, look like a header, but one that names no item.
        let items = layout.header.iter().flatten().enumerate().filter(|it| layout.is_item(it.0));
        let is_marks = items.clone().count() > 1
            && items.clone().all(|it| it.1.is_empty() || it.1.bit() == Some(true) && !it.1.is_number());
        if self.reading.header.is_none() && is_marks && !self.reading.names_columns() {
            self.laid_out(false)
        } else {
            Ok(layout)
        }
    }

    fn has_header(&self) -> bool {
        let position = |column: &String| column.parse::<usize>().ok()?.checked_sub(1);
        let costs = self.reading.costs.as_ref().and_then(position);
        if self.reading.names_columns() || costs.and_then(|at| self.top.get(at)).is_some_and(Cell::is_word) {
            return true;
        }
        let is_left_out = |at: usize| {
            costs == Some(at) || at > 0 && self.reading.columns().filter_map(position).any(|it| it == at)
        };
        let mut top: Vec<Cell<'_>> =
            self.top.iter().enumerate().filter(|it| !is_left_out(it.0)).map(|it| it.1.clone()).collect();
        top.resize(extent(&top).max(1), Cell::default());
        let blanks = top.iter().take_while(|cell| cell.is_empty()).count();
        let rest = &top[blanks.max(1).min(top.len() - 1)..];
        // `x` is a one, but beside real names it is a name too.
        let is_wordy = |cell: &Cell<'_>| !cell.is_empty() && (cell.is_name() || !cell.is_number());
        let is_named = rest.iter().all(is_wordy) && names(&top) > 0 && (names(rest) > 0 || top.len() == 2);
        // But names and `True`, or names and marks with a gap, are an option if the other rows look the same.
        let Census { names: named, filled, shortest, has_digits, .. } = &self.census;
        let is_alike =
            self.top.iter().zip(named).all(|(cell, &names)| cell.is_name() == (names > 0)) && !has_digits;
        let is_option = is_alike
            && (top.len() < filled.len().min(self.top.len())
                || rest.iter().any(|it| !it.is_name() && it.text.len() > 3));
        let has_corner = top[0].is_empty()
            || top[0].is_index_name() && rest.len() > 1
            || *shortest == self.top.len() + 1 && counts_from(0, &top);
        if is_named && !is_option
            || has_corner && (counts_from(0, rest) || top.len() > 1 && counts_from(0, &top))
            || counts_up(&top)
            || counts_up(rest)
        {
            return true;
        }
        // Columns with any numbers for names; and `0,1` above `True,False` or `1.0,0.0`.
        let has_index = || {
            top[0].is_empty()
                && self.census.names.first() > Some(&0)
                && self.census.filled[0] == self.table.rows.len() - 1
        };
        let are_numbers = are_distinct(rest) && rest.iter().all(Cell::is_number);
        let is_numbered = are_numbers && names(rest) > 1
            || has_index() && are_distinct(rest) && (rest.len() > 1 || names(rest) > 0);
        let is_unlike = counts_from(0, &top) && !self.census.has_digits && self.census.has_zeros;
        is_numbered || is_unlike
    }

    fn laid_out(&self, has_header: bool) -> Result<Layout<'a>, ReadError<Fault>> {
        let (Census { filled, shortest, .. }, mut top) = (&self.census, self.top.clone());
        top.truncate(extent(&top).max(1));
        // R writes no cell above the labels.
        let is_short = has_header && *shortest == top.len() + 1 && filled.len() == *shortest && {
            let first = self.column(0, true);
            self.table.cutter.separator == b' ' || are_labels(&first) || counts_up(&first)
        };
        top.splice(..0, is_short.then(Cell::default));
        let mut layout = Layout { width: filled.len().max(top.len()), ..Layout::default() };
        if has_header && self.top.len() + usize::from(is_short) < layout.width {
            return Err(self.fault(
                None,
                Fault::RowLength { found: self.top.len(), expected: layout.width - usize::from(is_short) },
            ));
        }
        let is_sparse = !self.census.has_zeros
            && self.top.iter().all(|cell| cell.is_empty() || cell.bit() != Some(false));
        layout.is_bare = is_sparse && !has_header;
        let written = self.top.len().min(*shortest).max(layout.width);
        if layout.is_bare && written > layout.width {
            self.reading
                .labels
                .as_ref()
                .ok_or_else(|| self.fault(Some(layout.width), Fault::BlankColumn(layout.width + 1)))?;
            layout.width = written;
        }
        top.resize(layout.width, Cell::default());
        layout.header = has_header.then_some(top);

        let mut find = |column: &String| {
            let headings = layout.header.iter().flatten().map(|cell| [&*cell.text]);
            let found = resolve(column, "column", 1..written + 1, headings, &mut layout.warnings);
            found.map_err(|error| self.fault(None, Fault::Column(error)))
        };
        let costs = self.reading.costs.as_ref().map(&mut find).transpose()?;
        (layout.labels, layout.costs) =
            (self.reading.labels.iter().flatten().map(find).collect::<Result<_, _>>()?, costs);
        if self.reading.labels.is_none() {
            self.infer_labels(&mut layout)?;
        }
        Ok(layout)
    }

    fn infer_labels(&self, layout: &mut Layout<'a>) -> Result<(), ReadError<Fault>> {
        let has_header = layout.header.is_some();
        let count = |counts: &[usize], at: usize, is: fn(&Cell<'a>) -> bool| {
            counts.get(at).unwrap_or(&0) + usize::from(!has_header && self.top.get(at).is_some_and(is))
        };
        let last = layout.width - 1;
        for at in (0..last).filter(|&at| layout.costs != Some(at)) {
            let heading = layout.header.as_ref().map(|header| &header[at]);
            let (is_unnamed, is_first) = (heading.is_some_and(Cell::is_empty), layout.labels.is_empty());
            let is_blank = count(&self.census.filled, at, |cell| !cell.is_empty()) == 0;
            if is_first && is_blank && (is_unnamed || !has_header && !layout.is_bare) {
                layout.margin = at + 1;
                continue;
            }
            let is_index = heading
                .is_some_and(|it| it.is_index_name() || it.text == "#" || it.text.starts_with("Unnamed: "));
            if count(&self.census.names, at, Cell::is_name) == 0 && !is_unnamed && !is_index {
                break;
            }
            let cells = self.column(at, has_header);
            // Under a header, 0, 1, 2 may as well be a slip in a column of bits, unless it is named as an index.
            let is_numbered = match is_index {
                true => cells.len() > 1 && (counts_from(0, &cells) || counts_from(1, &cells)),
                false => counts_up(&cells) && names(&cells) > 1,
            };
            let is_label = if is_unnamed && !is_first && names(&cells) == 0 && !is_blank {
                return Err(self.fault(Some(at), Fault::UnnamedColumn(at + 1)));
            } else {
                let are_ids = are_distinct(&cells) && (names(&cells) > 1 || is_index && cells.len() > 1);
                let are_names = are_labels(&cells) && (is_index || !are_answers(&cells));
                is_unnamed
                    || (is_numbered || are_names || are_ids && !are_answers(&cells) || are_ids && is_index)
                        && (is_first || is_index || cells.iter().any(Cell::is_word))
            };
            if !is_label {
                break;
            }
            layout.labels.push(at);
        }
        let example = self.table.cutter.cells(&self.table.rows[self.table.rows.len() - 1].text);
        let has_words =
            example.get(last).is_some_and(|cell| !cell.is_name() && !cell.is_number() && cell.text.len() > 1);
        if let Some(at) =
            (0..last).find(|&at| layout.is_item(at)).filter(|&at| has_words && example[at].is_number())
        {
            let doubt =
                "is taken as an item, though it has numbers where others have words; it may hold labels";
            layout.warnings.push(format!("column {} {doubt}", at + 1));
        }
        let has_other_items = (0..last).any(|at| layout.is_item(at));
        if has_other_items && layout.is_item(last) && count(&self.census.names, last, Cell::is_name) > 1 {
            let cells = self.column(last, has_header);
            let are_words = are_labels(&cells) && cells.iter().any(Cell::is_word) && !are_answers(&cells);
            layout.labels.extend((are_words && are_distinct(&cells)).then_some(last));
        }
        Ok(())
    }
}
