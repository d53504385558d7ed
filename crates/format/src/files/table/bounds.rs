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

/// A row of bounds is taken to be at the top of its table if at most so many rows are above it.
const MOST_ROWS_ABOVE: usize = 2;
/// It is taken to be at the bottom if it is among so many last rows.
const LAST_ROWS: usize = 2;
/// A doubt offers at most so many rows that have the same label.
const MOST_ANSWERS: usize = 3;

/// Where the lower bounds, or the upper bounds, come from.
#[derive(Default)]
enum BoundSource {
    #[default]
    Unsaid,
    /// One number for every item.
    All(u32),
    /// A row with a bound under each item, and the text that it was asked for by.
    Each(Row, String),
}

/// What a [`Reading`] says of the bounds.
#[derive(Default)]
pub(in crate::files) struct StatedBounds<'a> {
    least: BoundSource,
    most: BoundSource,
    quotas: &'a [Quota],
}

impl<'a> StatedBounds<'a> {
    /// Takes the rows of bounds out of a table, and the rows that are to be skipped. They are no options, and the layout could
    /// not be inferred with them.
    pub fn take(table: &mut Table, reading: &'a Reading) -> Result<Self, ReadError<Fault>> {
        let least = BoundSource::find(table, reading.at_least.as_deref(), Setting::AtLeast)?;
        let most = BoundSource::find(table, reading.at_most.as_deref(), Setting::AtMost)?;

        let mut lines = Vec::new();
        for asked in reading.skipped_rows() {
            lines.push(line_to_skip(table, asked, reading)?);
        }
        for side in [&least, &most] {
            if let BoundSource::Each(row, _) = side {
                lines.push(row.line);
            }
        }
        let is_taken = |row: &Row| lines.contains(&row.line);
        if table.rows.iter().all(|row| row.is_blank() || is_taken(row)) {
            return Err(table.top().fault(None, Fault::Empty));
        }

        table.rows.retain(|row| !is_taken(row));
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
        let is_unsaid = matches!(
            (&self.least, &self.most),
            (BoundSource::Unsaid, BoundSource::Unsaid)
        );

        let mut bounds = Vec::new();
        for (item, quota) in quotas.into_iter().enumerate() {
            if is_unsaid && quota.is_none() {
                bounds.push(usual);
                continue;
            }
            // A bound by name overrides any other.
            let lo = quota
                .and_then(|quota| quota.least)
                .or(least[item])
                .unwrap_or(0);
            let hi = quota.and_then(|quota| quota.most).or(most[item]);
            match hi {
                None => bounds.push(Bounds::at_least(lo)),
                Some(hi) if hi >= lo => bounds.push(Bounds::between(lo, hi)),
                Some(hi) => {
                    let column = columns.map(|columns| columns[item]);
                    let fault = BuildError::Multiplicity { lo, hi }.into();
                    return Err(self.most.fault(table, column, fault));
                }
            }
        }
        Ok(bounds)
    }

    /// For each of these names, its quota. Case and spacing count only where they tell two names apart.
    fn quotas_of(&self, names: &[String]) -> Result<Vec<Option<&Quota>>, Fault> {
        let mut namesakes = HashMap::<String, Vec<usize>>::default();
        if !self.quotas.is_empty() {
            for (item, name) in names.iter().enumerate() {
                namesakes.entry(folded(name)).or_default().push(item);
                if let Some(short) = bracketed(name) {
                    namesakes.entry(folded(short)).or_default().push(item);
                }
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
            if found[item].is_some() {
                return Err(Fault::RepeatedBound(quota.name.clone()));
            }
            found[item] = Some(quota);
        }
        Ok(found)
    }
}

impl BoundSource {
    /// The source that the caller has `asked` for: a number, or else a row. `setting` makes the answers to a doubt about that row.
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

/// The `Zoo` of `Rank the trips [Zoo]`, which is how a form heads one answer of a question.
fn bracketed(heading: &str) -> Option<&str> {
    let (_question, answer) = heading.strip_suffix(']')?.rsplit_once('[')?;
    Some(answer)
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
    let mut labels = Vec::new();
    for (at, cell) in cells.iter().enumerate() {
        if at == 0 || (cell.is_name() && Score::of(cell) == Score::Words) {
            labels.push(&*cell.text);
        }
    }
    labels
}

/// The line of a row that the reading has `asked` to skip.
fn line_to_skip(table: &Table, asked: &str, reading: &Reading) -> Result<usize, ReadError<Fault>> {
    let skipping_instead = |line: String| {
        let mut rows = reading.skip_rows.clone().unwrap_or_default();
        rows.retain(|row| row != asked);
        rows.push(line);
        Setting::SkipRows(rows)
    };
    match find_row(table, asked, skipping_instead)? {
        Some(row) => Ok(row.line),
        None => Err(table.top().fault(None, Fault::SkippedRow(asked.to_owned()))),
    }
}

/// The row that a user means, by its label or as `line:7`. Where that is in doubt, `setting` makes an answer of each line.
fn find_row<'t>(
    table: &'t Table,
    asked: &str,
    setting: impl Fn(String) -> Setting,
) -> Result<Option<&'t Row>, ReadError<Fault>> {
    if let Some(number) = asked.strip_prefix("line:")
        && let Ok(line) = number.trim().parse::<usize>()
    {
        return Ok(table.rows.iter().find(|row| row.line == line));
    }

    let rows = Vec::from_iter(table.body(false));
    let cells = Vec::from_iter(rows.iter().map(|row| table.cutter.cells(&row.text)));
    let labels = Vec::from_iter(cells.iter().map(|cells| labels(cells)));
    let mut found = named(asked, &labels);
    // A header may have the same word, so the first row is the last resort.
    if found.len() > 1 {
        found.retain(|&at| at > 0);
    }
    // Someone in the middle of a sheet may be called Max, but a row of limits is at its top or its bottom.
    let is_at_an_edge = |at: usize| at <= MOST_ROWS_ABOVE || at + LAST_ROWS >= rows.len();
    let at_the_edge = Vec::from_iter(found.iter().filter(|&&at| is_at_an_edge(at)));
    match (&found[..], &at_the_edge[..]) {
        ([], _) => Ok(None),
        ([only], _) | (_, &[only]) => Ok(Some(rows[*only])),
        _ => {
            let mut doubt = Doubt::new(format!("several rows are labelled `{asked}`"));
            for &at in found.iter().rev().take(MOST_ANSWERS) {
                let line = rows[at].line;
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
