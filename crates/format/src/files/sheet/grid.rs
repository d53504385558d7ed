//! A sheet cut into cells, with what kind of cell each column holds.

use foldhash::{HashMap, HashSet};

use super::allocation::Person;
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
    /// A cell for each column.
    pub cells: Vec<Cell<'a>>,
    /// How many of those the row itself has.
    pub written: usize,
}

/// What a column holds, beside blanks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ColumnKind {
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
    /// What each column holds.
    pub(super) kinds: Vec<ColumnKind>,
}

impl<'a> Grid<'a> {
    /// Cuts a table into cells. It fails if a row is longer than the header.
    pub fn new(table: &'a Table, has_header: bool) -> Result<Self, ReadError<Fault>> {
        if !has_header {
            return Ok(Self::under(table, None));
        }

        let mut header = table.cutter.cells(&table.top().text);
        let grid = Self::under(table, Some(header.clone()));
        if grid.lacks_corner(header.len()) {
            header.insert(0, Cell::default());
            return Ok(Self::under(table, Some(header)));
        }
        for record in &grid.records {
            let length = extent(&record.cells);
            if length > header.len() {
                return Err(record.row.wrong_length(length, header.len()));
            }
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

        let widest = records.iter().map(|record| extent(&record.cells)).max();
        let header_width = header.as_deref().map_or(0, extent);
        let width = widest.unwrap_or(0).max(header_width).max(1);
        for record in &mut records {
            record.cells.resize(width, Cell::default());
        }
        if let Some(header) = &mut header {
            header.resize(width, Cell::default());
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
            grid.kinds.push(ColumnKind::of(grid.cells(column)));
            if grid.layout.heading(column).is_none() && grid.cells(column).all(Cell::is_empty) {
                grid.layout.roles[column] = Role::Spacer;
            }
        }
        grid
    }

    /// Whether a header of this length has no cell above the labels. R writes it so, and every row is then one cell longer.
    fn lacks_corner(&self, header_length: usize) -> bool {
        let width = self.width();
        let is_short = header_length + 1 == width;
        let are_labels_first = self.table.cutter.separator == b' ' || self.is_distinct(&[0]);
        let may_be_notes =
            self.kinds[width - 1] == ColumnKind::Words && self.cells(width - 1).any(Cell::is_empty);
        is_short
            && are_labels_first
            && !may_be_notes
            && self.records.iter().all(|record| record.written >= width)
    }

    pub fn width(&self) -> usize {
        self.layout.roles.len()
    }

    /// The cells of a column, below any header.
    pub fn cells(&self, column: usize) -> impl Iterator<Item = &Cell<'a>> + Clone {
        self.records.iter().map(move |record| &record.cells[column])
    }

    /// Whether these columns tell all the rows apart.
    pub(super) fn is_distinct(&self, columns: &[usize]) -> bool {
        let names = self
            .records
            .iter()
            .map(|record| folded(&record.joined(columns)));
        HashSet::from_iter(names).len() == self.records.len()
    }

    /// Whether a column has something different in each row, and no blank.
    pub(super) fn is_key(&self, column: usize) -> bool {
        self.is_distinct(&[column]) && !self.cells(column).any(Cell::is_empty)
    }

    /// The columns that the reading gives as labels.
    pub(super) fn given_labels(&self, reading: &Reading) -> Vec<usize> {
        let texts = reading.labels.iter().flatten();
        texts
            .filter_map(|text| self.layout.find(text, self.width()).ok())
            .collect()
    }

    /// Gives their roles to the columns that the reading names.
    pub(super) fn assign_named(&mut self, reading: &Reading) -> Result<(), ReadError<Fault>> {
        self.layout
            .assign_named(self.width(), reading)
            .map_err(|fault| self.fault(None, fault))
    }

    /// A fault in the heading of a column, or else in the first row.
    pub(super) fn fault(&self, column: Option<usize>, fault: impl Into<Fault>) -> ReadError<Fault> {
        let heading = column.and_then(|column| self.layout.heading(column));
        self.table.top().fault(heading, fault.into())
    }

    /// The person of each row, named by these columns. One with no name is `r1`, `r2` and so on.
    pub(super) fn people(&self, naming: &[usize]) -> Vec<Person<'a>> {
        let mut people = Vec::new();
        for (record, number) in self.records.iter().zip(1_usize..) {
            let mut name = record.joined(naming);
            if name.is_empty() {
                name = format!("r{number}");
            }
            people.push(Person {
                name,
                row: record.row,
            });
        }
        people
    }

    /// Fails if two rows have the same name. `names` has one for each row, made from the columns `naming`.
    pub(super) fn check_namesakes(
        &self,
        names: impl Iterator<Item = String>,
        naming: &[usize],
        reading: &Reading,
    ) -> Result<(), ReadError<Fault>> {
        let mut seen = HashMap::default();
        for (name, record) in names.zip(&self.records) {
            if let Some(&earlier) = seen.get(&name) {
                return Err(self.doubt_of_namesakes(earlier, record, naming, reading));
            }
            seen.insert(name, record);
        }
        Ok(())
    }

    /// The doubt about two rows that give the same name, in these columns. Someone may have sent a form twice.
    fn doubt_of_namesakes(
        &self,
        earlier: &Record<'_>,
        later: &Record<'_>,
        naming: &[usize],
        reading: &Reading,
    ) -> ReadError<Fault> {
        let name = later.joined(naming);
        let mut doubt = Doubt::new(format!(
            "`{name}` is on line {} too: it could be one person twice, or two people who need different names",
            earlier.row.line
        ));
        for (dropped, kept) in [(earlier, "later"), (later, "earlier")] {
            let mut skipped = reading.skip_rows.clone().unwrap_or_default();
            skipped.push(row_reference(self.table, dropped.row, ""));
            // An empty list has said that all other rows belong. One that is no longer empty says so with `none`.
            if reading.skip_rows.as_ref().is_some_and(Vec::is_empty) {
                skipped.push("none".to_owned());
            }
            doubt = doubt.or(
                format!("only the {kept} row counts"),
                Setting::SkipRows(skipped),
            );
        }

        let label = naming.first().map(|&column| &later.cells[column]);
        later.row.fault(label, doubt.into())
    }
}

impl Record<'_> {
    /// Its cells in these columns, with `/` between them.
    pub fn joined(&self, columns: &[usize]) -> String {
        let texts = Vec::from_iter(columns.iter().map(|&column| &*self.cells[column].text));
        texts.join("/")
    }
}

impl ColumnKind {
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

        // Ticks count for less than numbers do, since there may be a `yes` among notes.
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
    let Some((minutes, seconds)) = cell.text.split_once(':') else {
        return false;
    };
    minutes.parse::<u32>().is_ok() && seconds.contains('.') && seconds.parse::<f64>().is_ok()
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
