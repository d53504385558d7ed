//! How often each item of a table is to be covered: by one number for all, by a row of the table, or by name.

use foldhash::HashMap;

use super::Table;
use super::row::Row;
use super::score::Score;
use crate::files::doubt::{Doubt, Setting};
use crate::files::fault::Fault;
use crate::files::names::{folded, is_safe_in_a_list, named};
use crate::files::reading::{Quota, Reading};
use crate::text::{Cell, ReadError};
use dlx_links::{Bounds, BuildError};

/// The lower or the upper bounds.
#[derive(Default)]
enum Side {
    #[default]
    Unsaid,
    All(u32),
    /// A row with a bound under each item, and the text that it was asked for by.
    Each(Row, String),
}

/// What a [`Reading`] says of the bounds.
#[derive(Default)]
pub(in crate::files) struct Sides<'a> {
    least: Side,
    most: Side,
    quotas: &'a [Quota],
}

impl<'a> Sides<'a> {
    /// Takes the rows of bounds out of a table, and the rows that are to be skipped. They are no options, and would spoil the
    /// telling of its layout.
    pub fn take(table: &mut Table, reading: &'a Reading) -> Result<Self, ReadError<Fault>> {
        let least = Side::find(table, reading.at_least.as_deref(), Setting::AtLeast)?;
        let most = Side::find(table, reading.at_most.as_deref(), Setting::AtMost)?;
        let mut lines = Vec::new();
        for asked in reading.skipped_rows() {
            let others = || {
                reading
                    .skip_rows
                    .iter()
                    .flatten()
                    .filter(|it| *it != asked)
                    .cloned()
            };
            let row = find_row(table, asked, |line| {
                Setting::SkipRows(others().chain([line]).collect())
            })?;
            lines.push(
                row.ok_or_else(|| table.top().fault(None, Fault::SkippedRow(asked.clone())))?
                    .line,
            );
        }
        for side in [&least, &most] {
            if let Side::Each(row, _) = side {
                lines.push(row.line);
            }
        }
        if table
            .rows
            .iter()
            .all(|row| row.is_blank() || lines.contains(&row.line))
        {
            return Err(table.top().fault(None, Fault::Empty));
        }
        table.rows.retain(|row| !lines.contains(&row.line));
        Ok(Self {
            least,
            most,
            quotas: reading.bounds.as_deref().unwrap_or(&[]),
        })
    }

    /// The bounds of the items with these `names`. They stand in these `columns`, unless the table has no column for each.
    /// An item of which nothing is said has the `usual` bounds.
    pub fn of_items(
        &self,
        table: &Table,
        names: &[String],
        columns: Option<&[usize]>,
        usual: Bounds,
    ) -> Result<Vec<Bounds>, ReadError<Fault>> {
        let least = self.least.of_items(table, names.len(), columns)?;
        let most = self.most.of_items(table, names.len(), columns)?;
        let quotas = self
            .quotas_of(names)
            .map_err(|fault| table.top().fault(None, fault))?;
        let is_unsaid = matches!((&self.least, &self.most), (Side::Unsaid, Side::Unsaid));
        let bounds = |item: usize| {
            let quota = quotas[item];
            if is_unsaid && quota.is_none() {
                return Ok(usual);
            }
            let lo = quota.and_then(|it| it.least).or(least[item]).unwrap_or(0);
            match quota.and_then(|it| it.most).or(most[item]) {
                None => Ok(Bounds::at_least(lo)),
                Some(hi) if hi >= lo => Ok(Bounds::between(lo, hi)),
                Some(hi) => {
                    let column = columns.map(|columns| columns[item]);
                    Err(self
                        .most
                        .fault(table, column, BuildError::Multiplicity { lo, hi }.into()))
                }
            }
        };
        (0..names.len()).map(bounds).collect()
    }

    /// For each of these names, its quota.
    fn quotas_of(&self, names: &[String]) -> Result<Vec<Option<&Quota>>, Fault> {
        let mut namesakes = HashMap::<String, Vec<usize>>::default();
        if !self.quotas.is_empty() {
            for (item, name) in names.iter().enumerate() {
                namesakes.entry(folded(name)).or_default().push(item);
            }
        }
        let mut found = vec![None; names.len()];
        for quota in self.quotas {
            let item = match namesakes.get(&folded(&quota.name)).map(Vec::as_slice) {
                Some(&[only]) => Some(only),
                Some(several) => several
                    .iter()
                    .copied()
                    .find(|&item| names[item] == quota.name),
                None => None,
            };
            let item = item.ok_or_else(|| Fault::UnknownBound(quota.name.clone()))?;
            if found[item].replace(quota).is_some() {
                return Err(Fault::RepeatedBound(quota.name.clone()));
            }
        }
        Ok(found)
    }
}

impl Side {
    fn find(
        table: &Table,
        asked: Option<&str>,
        setting: fn(String) -> Setting,
    ) -> Result<Self, ReadError<Fault>> {
        let Some(asked) = asked else {
            return Ok(Self::Unsaid);
        };
        if let Ok(number) = asked.trim().parse() {
            return Ok(Self::All(number));
        }
        match find_row(table, asked, setting)? {
            Some(row) => Ok(Self::Each(row.clone(), asked.to_owned())),
            None => Err(table.top().fault(None, Fault::BoundsRow(asked.to_owned()))),
        }
    }

    /// The bound of each item, unless it is open.
    fn of_items(
        &self,
        table: &Table,
        count: usize,
        columns: Option<&[usize]>,
    ) -> Result<Vec<Option<u32>>, ReadError<Fault>> {
        let (row, asked) = match self {
            Self::Unsaid => return Ok(vec![None; count]),
            Self::All(number) => return Ok(vec![Some(*number); count]),
            Self::Each(row, asked) => (row, asked),
        };
        let columns = columns.ok_or_else(|| row.fault(None, Fault::NoRowOfBounds))?;
        let cells = table.cutter.cells(&row.text);
        let bound = |&column: &usize| match cells.get(column) {
            None => Ok(None),
            // The word was no label then, but a cell of an item.
            Some(cell) if cell.text.eq_ignore_ascii_case(asked) => {
                Err(row.fault(None, Fault::BoundsRow(asked.clone())))
            }
            Some(cell) => bound_in(cell).map_err(|fault| row.fault(Some(cell), fault)),
        };
        columns.iter().map(bound).collect()
    }

    /// A fault in the bound of the item in this column.
    fn fault(&self, table: &Table, column: Option<usize>, fault: Fault) -> ReadError<Fault> {
        let Self::Each(row, _) = self else {
            return table.top().fault(None, fault);
        };
        let cells = table.cutter.cells(&row.text);
        row.fault(column.and_then(|column| cells.get(column)), fault)
    }
}

/// The bound that a cell gives, unless it leaves that side open. A dash or `no` could be none as well as no limit, so it is a fault.
pub(in crate::files) fn bound_in(cell: &Cell<'_>) -> Result<Option<u32>, Fault> {
    let is_open = ["", "inf", "infinity", "∞", "unlimited"]
        .iter()
        .any(|word| cell.text.eq_ignore_ascii_case(word));
    if is_open {
        Ok(None)
    } else {
        cell.whole().map(Some).ok_or(Fault::Whole)
    }
}

/// The cells by which a row can be asked for: its first, and any that is neither a bit nor a score.
fn labels<'a>(cells: &'a [Cell<'_>]) -> Vec<&'a str> {
    let is_label = |(at, cell): &(usize, &Cell<'_>)| {
        *at == 0 || cell.is_name() && Score::of(cell) == Score::Words
    };
    cells
        .iter()
        .enumerate()
        .filter(is_label)
        .map(|(_, cell)| &*cell.text)
        .collect()
}

/// The row that a user means, by its label or as `line:7`. Where that is in doubt, `setting` makes an answer of each line.
fn find_row<'t>(
    table: &'t Table,
    asked: &str,
    setting: impl Fn(String) -> Setting,
) -> Result<Option<&'t Row>, ReadError<Fault>> {
    if let Some(line) = asked
        .strip_prefix("line:")
        .and_then(|it| it.trim().parse::<usize>().ok())
    {
        return Ok(table.rows.iter().find(|row| row.line == line));
    }
    let rows = Vec::from_iter(table.body(false));
    let cells = Vec::from_iter(rows.iter().map(|row| table.cutter.cells(&row.text)));
    let mut found = named(
        asked,
        &Vec::from_iter(cells.iter().map(|cells| labels(cells))),
    );
    // A header may have the same word, so the first row is the last resort.
    if found.len() > 1 {
        found.retain(|&at| at > 0);
    }
    // Someone in the middle of a sheet may be called Max, but a row of limits is at its top or its bottom.
    let at_the_edge = Vec::from_iter(found.iter().filter(|&&at| at <= 2 || at + 2 >= rows.len()));
    match (&found[..], &at_the_edge[..]) {
        ([], _) => Ok(None),
        ([only], _) | (_, &[only]) => Ok(Some(rows[*only])),
        _ => {
            let mut doubt = Doubt::new(format!("several rows are labelled `{asked}`"));
            for line in found.iter().rev().take(3).map(|&at| rows[at].line) {
                doubt = doubt.or(
                    format!("it is the one on line {line}"),
                    setting(format!("line:{line}")),
                );
            }
            Err(rows[found[0]].fault(None, doubt.into()))
        }
    }
}

/// How a [`Reading`] can give a row: by this label of it if that is safe, and otherwise by its line.
pub(in crate::files) fn row_reference(table: &Table, row: &Row, label: &str) -> String {
    let is_plain = label.parse::<u32>().is_err() && is_safe_in_a_list(label);
    let found = find_row(table, label, Setting::AtMost).ok().flatten();
    if is_plain && found.is_some_and(|found| found.line == row.line) {
        label.to_owned()
    } else {
        format!("line:{}", row.line)
    }
}
