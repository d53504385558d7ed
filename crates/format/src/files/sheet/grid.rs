//! A sheet cut into cells, with what kind of cell each column holds.

use foldhash::HashSet;

use crate::files::doubt::{Doubt, Setting};
use crate::files::fault::Fault;
use crate::files::names::folded;
use crate::files::reading::Reading;
use crate::files::table::Table;
use crate::files::table::bounds::row_reference;
use crate::files::table::cell::extent;
use crate::files::table::layout::{Layout, Role};
use crate::files::table::row::Row;
use crate::files::table::score::Score;
use crate::files::table::vocabulary::is_hedge;
use crate::text::{Cell, ReadError};

/// A row below the header.
pub(in crate::files) struct Record<'a> {
    pub row: &'a Row,
    /// One for each column.
    pub cells: Vec<Cell<'a>>,
    /// How many of those the row itself has.
    pub written: usize,
}

/// What a column holds, beside blanks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Nothing,
    /// Numbers, places or ticks.
    Scores,
    /// Dates, or times of day.
    Times,
    Words,
    /// Numbers with something after them, such as `50%` or `3 km`.
    Measures,
    /// Some numbers, and some words.
    Mixed,
}

/// The cells of a sheet. At first every column that is not a spacer is an item.
pub(in crate::files) struct Grid<'a> {
    pub table: &'a Table,
    pub layout: Layout<'a>,
    pub records: Vec<Record<'a>>,
    pub(super) kinds: Vec<Kind>,
}

impl<'a> Grid<'a> {
    pub fn new(table: &'a Table, has_header: bool) -> Result<Self, ReadError<Fault>> {
        let header = has_header.then(|| table.cutter.cells(&table.top().text));
        let mut grid = Self::under(table, header);
        if grid.lacks_corner() {
            let mut header = table.cutter.cells(&table.top().text);
            header.insert(0, Cell::default());
            return Ok(Self::under(table, Some(header)));
        }
        if let Some(expected) = has_header.then(|| table.cutter.cells(&table.top().text).len())
            && let Some(long) = grid
                .records
                .iter_mut()
                .find(|record| extent(&record.cells) > expected)
        {
            return Err(long.row.fault(
                None,
                Fault::RowLength {
                    found: extent(&long.cells),
                    expected,
                },
            ));
        }
        Ok(grid)
    }

    /// The rows below this header, or all of them if there is none.
    pub fn under(table: &'a Table, mut header: Option<Vec<Cell<'a>>>) -> Self {
        let cut = |row: &'a Row| {
            let cells = table.cutter.cells(&row.text);
            Record {
                row,
                written: cells.len(),
                cells,
            }
        };
        let mut records = Vec::from_iter(table.body(header.is_some()).map(cut));
        let rows = records.iter().map(|record| &record.cells).chain(&header);
        let width = rows.map(|cells| extent(cells)).max().unwrap_or(0).max(1);
        for cells in records
            .iter_mut()
            .map(|record| &mut record.cells)
            .chain(&mut header)
        {
            cells.resize(width, Cell::default());
        }
        let layout = Layout {
            header,
            roles: vec![Role::Item; width],
            is_bare: false,
        };
        let mut grid = Self {
            table,
            layout,
            records,
            kinds: Vec::new(),
        };
        for column in 0..width {
            grid.kinds.push(Kind::of(grid.cells(column)));
            if grid.layout.heading(column).is_none() && grid.cells(column).all(Cell::is_empty) {
                grid.layout.roles[column] = Role::Spacer;
            }
        }
        grid
    }

    /// R writes no cell above the labels, so every row is one cell longer than the header.
    fn lacks_corner(&self) -> bool {
        let width = self.width();
        let is_short = self.layout.header.is_some()
            && self.table.cutter.cells(&self.table.top().text).len() + 1 == width;
        let are_labels_first = self.table.cutter.separator == b' ' || self.is_distinct(&[0]);
        let may_be_notes =
            self.kinds[width - 1] == Kind::Words && self.cells(width - 1).any(Cell::is_empty);
        is_short
            && are_labels_first
            && !may_be_notes
            && self.records.iter().all(|record| record.written >= width)
    }

    pub fn width(&self) -> usize {
        self.layout.roles.len()
    }

    pub fn cells(&self, column: usize) -> impl Iterator<Item = &Cell<'a>> + Clone {
        self.records.iter().map(move |record| &record.cells[column])
    }

    /// Whether these columns tell all the rows apart.
    pub(super) fn is_distinct(&self, columns: &[usize]) -> bool {
        let mut seen = HashSet::default();
        self.records
            .iter()
            .all(|record| seen.insert(folded(&record.joined(columns))))
    }

    /// Gives their roles to the columns that the reading names.
    pub(super) fn assign_named(&mut self, reading: &Reading) -> Result<(), ReadError<Fault>> {
        self.layout
            .assign_named(self.width(), reading)
            .map_err(|fault| self.fault(None, fault))
    }

    /// A fault in the heading of a column, or else in the first row.
    pub(super) fn fault(&self, column: Option<usize>, fault: impl Into<Fault>) -> ReadError<Fault> {
        self.table.top().fault(
            column.and_then(|column| self.layout.heading(column)),
            fault.into(),
        )
    }

    /// The name of each person, from these columns. One with no name is `r1`, `r2` and so on.
    pub(super) fn names(&self, columns: &[usize]) -> Vec<String> {
        let name = |(record, number): (&Record<'_>, usize)| {
            let name = record.joined(columns);
            if name.is_empty() {
                format!("r{number}")
            } else {
                name
            }
        };
        self.records.iter().zip(1..).map(name).collect()
    }

    /// The doubt about two rows that give the same name, in these columns. Someone may have sent a form twice.
    pub(super) fn doubt_of_namesakes(
        &self,
        rows: [usize; 2],
        naming: &[usize],
        reading: &Reading,
    ) -> ReadError<Fault> {
        let [earlier, later] = rows.map(|at| &self.records[at]);
        let name = later.joined(naming);
        let mut doubt = Doubt::new(format!(
            "`{name}` is on line {} too: it could be one person twice, or two people who need different names",
            earlier.row.line
        ));
        for (dropped, kept) in [(earlier, "later"), (later, "earlier")] {
            let skipped = reading
                .skip_rows
                .iter()
                .flatten()
                .cloned()
                .chain([row_reference(self.table, dropped.row, "")]);
            let is_settled = reading.skip_rows.as_ref().is_some_and(Vec::is_empty);
            let skipped = skipped.chain(is_settled.then(|| "none".to_owned()));
            doubt = doubt.or(
                format!("only the {kept} row counts"),
                Setting::SkipRows(skipped.collect()),
            );
        }
        later.row.fault(
            naming.first().map(|&column| &later.cells[column]),
            doubt.into(),
        )
    }
}

impl Record<'_> {
    /// Its cells in these columns, with `/` between them.
    pub fn joined(&self, columns: &[usize]) -> String {
        Vec::from_iter(columns.iter().map(|&column| &*self.cells[column].text)).join("/")
    }
}

impl Kind {
    fn of<'c>(cells: impl Iterator<Item = &'c Cell<'c>>) -> Self {
        let mut numbers = 0;
        let mut ticks = 0;
        let mut words = Vec::new();
        for cell in cells {
            match Score::of(cell) {
                Score::Blank | Score::Cross => {}
                Score::Number(_) | Score::Place(_) => numbers += 1,
                Score::Tick | Score::Mark => ticks += 1,
                Score::Words => words.push(cell),
            }
        }
        if words.is_empty() {
            return if numbers + ticks > 0 {
                Self::Scores
            } else {
                Self::Nothing
            };
        }
        // Among notes there may be a `yes`.
        let near_scores = words
            .iter()
            .filter(|cell| is_hedge(&cell.text) || is_lap_time(cell))
            .count();
        if numbers > 0 || 2 * near_scores + ticks >= words.len() {
            Self::Mixed
        } else if words.iter().all(|cell| cell.is_time()) {
            Self::Times
        } else if words.iter().all(|cell| is_measure(cell)) {
            Self::Measures
        } else {
            Self::Words
        }
    }
}

/// Whether it is such as `1:01.3`, which is no time of day.
fn is_lap_time(cell: &Cell<'_>) -> bool {
    let parts = cell.text.split_once(':');
    parts.is_some_and(|(minutes, seconds)| {
        minutes.parse::<u32>().is_ok() && seconds.contains('.') && seconds.parse::<f64>().is_ok()
    })
}

/// Whether it is a number with a unit, or with marks between its thousands. `6A` is a class.
fn is_measure(cell: &Cell<'_>) -> bool {
    let bare = cell.bare();
    let number = bare.trim_start_matches(['-', '(']);
    let after_digits = number.trim_start_matches(|c: char| c.is_ascii_digit());
    let is_class = after_digits.len() == 1
        && after_digits.starts_with(|c: char| c.is_ascii_alphabetic() && !"hms".contains(c));
    after_digits.len() < number.len() && !is_class
}
