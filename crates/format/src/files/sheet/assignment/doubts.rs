//! Assignments that could be meant in another way. Any number is a score, so such a sheet has no fault to give it away.

use crate::files::doubt::{Doubt, Setting};
use crate::files::fault::Fault;
use crate::files::reading::{Reading, Syntax};
use crate::files::sheet::grid::{ColumnKind, Grid, Record};
use crate::files::sheet::{choices, pairs};
use crate::files::table::layout::Role;
use crate::files::table::questions;
use crate::files::table::score::Score;
use crate::files::table::suspects::{self, Line, Scrutiny, Suspect};
use crate::files::table::vocabulary::{PARTIES, describes_a_person};
use crate::text::{Cell, ReadError};

/// A missing label sets a row apart only if at most so many rows lack it.
const MOST_UNLABELLED: usize = 2;

type Checked = Result<(), ReadError<Fault>>;

/// The things of a sheet, and the scores under them.
struct Scores<'a> {
    grid: &'a Grid<'a>,
    /// The column of each thing.
    columns: Vec<usize>,
    /// For each person, a score for each of those columns.
    rows: Vec<Vec<Score>>,
    /// Whether it has more ticks than numbers.
    is_ticked: bool,
}

/// A column that may be no thing.
struct DoubtfulColumn {
    column: usize,
    /// Why, as the end of a sentence about it.
    reason: &'static str,
}

/// Fails with the first doubt that the reading has not settled. The people are named in the columns `naming`.
pub(super) fn check(grid: &Grid<'_>, naming: &[usize], reading: &Reading) -> Checked {
    let columns = Vec::from_iter(grid.layout.columns(Role::Item));
    if reading.labels.is_none() || columns.is_empty() {
        check_kind_of_sheet(grid)?;
    }
    if columns.is_empty() {
        return Err(grid.fault(None, Fault::NoScores));
    }

    let scores_of = |record: &Record<'_>| {
        Vec::from_iter(columns.iter().map(|&at| Score::of(&record.cells[at])))
    };
    let rows = Vec::from_iter(grid.records.iter().map(scores_of));
    let all = || rows.iter().flatten();
    let ticks = all().filter(|score| score.is_tick()).count();
    let numbers = all().filter(|score| score.value().is_some()).count();
    let is_ticked = ticks > numbers;
    let scores = Scores {
        grid,
        columns,
        rows,
        is_ticked,
    };

    if reading.header.is_none() && !reading.names_columns() {
        scores.check_header()?;
    }
    if !reading.keeps_other_rows() {
        scores.check_rows(naming, reading)?;
    }
    if reading.labels.is_none() {
        scores.check_columns()?;
    }
    scores.check_ticks()
}

/// Numbers under `1st choice` are things and not scores, and `worker,task,cost` is a list and not a grid.
fn check_kind_of_sheet(grid: &Grid<'_>) -> Checked {
    let (column, mut doubt) = if choices::is_evident(grid) {
        let column = choices::columns_of_choices(&grid.layout)[0];
        let cause = format!(
            "{} is headed like a choice, so its cells may be things and not scores",
            grid.layout.title(column)
        );
        let as_choices = Setting::Syntax(Syntax::Choices);
        let doubt = Doubt::new(cause).or("each row lists someone's choices", as_choices);
        (column, doubt)
    } else if pairs::is_evident(grid) {
        let cause = "the rows look like a list of pairs, and not like someone with a score under each thing";
        let as_pairs = Setting::Syntax(Syntax::Pairs);
        let doubt = Doubt::new(cause).or("each row is a person and a thing", as_pairs);
        (grid.width() - 1, doubt)
    } else {
        return Ok(());
    };

    if grid.layout.roles[column] == Role::Item {
        let as_it_is = Setting::Labels(grid.layout.labels_with(&[]));
        doubt = doubt.or("they are scores all the same", as_it_is);
    }
    Err(grid.fault(Some(column), doubt))
}

impl Scores<'_> {
    /// Fails if the header could be someone's scores. Things may go by numbers, but then the corner above the labels is blank, or
    /// is a word such as `name`.
    fn check_header(&self) -> Checked {
        let layout = &self.grid.layout;
        let Some(header) = &layout.header else {
            return Ok(());
        };
        let is_score = |cell: &Cell<'_>| !matches!(Score::of(cell), Score::Words | Score::Place(_));
        let headings = Vec::from_iter(self.columns.iter().map(|&at| &header[at]));
        // `X`, `Y` and `N` are names too.
        let is_letter =
            |cell: &Cell<'_>| cell.text.len() == 1 && cell.text.starts_with(char::is_alphabetic);
        let could_be_a_row = headings
            .iter()
            .all(|cell| is_score(cell) && (self.is_ticked || !is_letter(cell)));

        let is_corner = |at: usize| {
            let text = &*header[at].text;
            header[at].is_index_name()
                || PARTIES.are_in(text)
                || describes_a_person(text)
                || text.contains(['\\', '/'])
        };
        let has_corner = match layout.columns(Role::Labels).next() {
            Some(at) if header[at].is_empty() => self.grid.is_distinct(&[at]),
            Some(at) => is_corner(at) && !header[at].text.contains(|c: char| c.is_ascii_digit()),
            None => false,
        };

        if could_be_a_row && !has_corner {
            let doubt = Doubt::of_header(
                "the first row has no names above the scores, so it may be someone's scores",
            );
            return Err(self.grid.fault(None, doubt));
        }
        Ok(())
    }

    /// Fails if a row may be no person, such as one of capacities.
    fn check_rows(&self, naming: &[usize], reading: &Reading) -> Checked {
        let grid = self.grid;
        let label = naming
            .iter()
            .copied()
            .find(|&at| grid.kinds[at] != ColumnKind::Scores)
            .or(naming.first().copied());
        let apart = self.rows_apart();
        let line = |(at, record): (usize, &Record<'_>)| Line {
            name: label.map_or(String::new(), |column| {
                record.cells[column].text.to_string()
            }),
            scores: self.rows[at].iter().map(|score| score.value()).collect(),
            is_apart: apart.contains(&at),
        };
        let lines = Vec::from_iter(grid.records.iter().enumerate().map(line));

        let suspect = if self.is_ticked {
            suspects::row(&lines, Scrutiny::Names).or_else(|| self.row_of_numbers_among_ticks())
        } else {
            suspects::row(&lines, Scrutiny::Patterns)
        };
        let Some(suspect) = suspect else {
            return Ok(());
        };
        let record = &grid.records[suspect.at];
        let label = label.map(|column| &record.cells[column]);
        Err(questions::about_row(
            grid.table, record.row, label, &suspect, reading,
        ))
    }

    /// The row that follows the one gap in the sheet, and any that lacks a label which nearly all the others have.
    fn rows_apart(&self) -> Vec<usize> {
        let records = &self.grid.records;
        let follows_gap = |&at: &usize| {
            let above = records[at - 1].row;
            records[at].row.line > above.line + above.text.lines().count()
        };
        let mut apart = Vec::from_iter((1..records.len()).filter(follows_gap));
        if apart.len() > 1 {
            apart.clear();
        }

        for column in self.grid.layout.columns(Role::Labels) {
            let unlabelled = Vec::from_iter(
                (0..records.len()).filter(|&at| records[at].cells[column].is_empty()),
            );
            let are_few =
                unlabelled.len() <= MOST_UNLABELLED && records.len() > 2 * unlabelled.len() + 1;
            if are_few {
                apart.extend(unlabelled);
            }
        }
        apart
    }

    fn row_of_numbers_among_ticks(&self) -> Option<Suspect> {
        let has_only_numbers = |row: &Vec<Score>| {
            row.iter().filter(|score| score.value().is_some()).count() > 1
                && !row.iter().any(|score| score.is_tick())
        };
        let at = self.rows.iter().position(has_only_numbers)?;
        Some(Suspect {
            at,
            reason: "has numbers where the others have ticks",
            may_be_bounds: true,
        })
    }

    /// Asks about all the doubtful columns at once, since naming the labels settles them all.
    fn check_columns(&self) -> Checked {
        let grid = self.grid;
        let doubtful = self.doubtful_columns();
        let Some(first) = doubtful.first() else {
            return Ok(());
        };
        if self
            .columns
            .iter()
            .all(|&at| grid.kinds[at] == ColumnKind::Measures)
        {
            // No thing would be left, so the fault is in the cells.
            return Ok(());
        }

        let columns = Vec::from_iter(doubtful.iter().map(|doubtful| doubtful.column));
        let mut error = questions::about_columns(grid.table, &grid.layout, &columns, first.reason);
        if let ReadError::Fault(_, Fault::Doubt(doubt)) = &mut error {
            // A column of words cannot be a thing, so no answer may leave one.
            let wordy = Vec::from_iter(
                columns
                    .iter()
                    .filter(|&&at| grid.kinds[at] != ColumnKind::Scores)
                    .map(|&at| grid.layout.reference(at)),
            );
            doubt.answers.retain(|answer| match &answer.setting {
                Setting::Labels(labels) => wordy.iter().all(|column| labels.contains(column)),
                _ => false,
            });
        }
        Err(error)
    }

    /// The columns that their kind of cell, their name or their numbers give away.
    fn doubtful_columns(&self) -> Vec<DoubtfulColumn> {
        let line = |(thing, &column): (usize, &usize)| {
            let scores = self.rows.iter().map(|row| row[thing].value()).collect();
            Line::new(self.grid.layout.heading_text(column), scores)
        };
        let lines = Vec::from_iter(self.columns.iter().enumerate().map(line));
        let suspects = suspects::columns(&lines, Scrutiny::Patterns);

        let mut doubtful = Vec::new();
        for (thing, &column) in self.columns.iter().enumerate() {
            let suspect = suspects.iter().find(|suspect| suspect.at == thing);
            let suspicion = suspect.map(|suspect| suspect.reason);
            if let Some(reason) = self.oddity(thing).or(suspicion) {
                doubtful.push(DoubtfulColumn { column, reason });
            }
        }
        doubtful
    }

    /// What is odd about the kind of cell in a column. A few stray words among scores are faults of those cells.
    fn oddity(&self, thing: usize) -> Option<&'static str> {
        let column = self.columns[thing];
        let count = |is: fn(Score) -> bool| self.rows.iter().filter(|row| is(row[thing])).count();
        let ticks = count(Score::is_tick);
        let numbers = count(|score| score.value().is_some());
        let layout = &self.grid.layout;
        let lacks_heading = layout.header.is_some() && layout.heading(column).is_none();
        match self.grid.kinds[column] {
            ColumnKind::Words | ColumnKind::Times => Some("has words, but stands among the scores"),
            ColumnKind::Measures => Some("has numbers with more to them than a score has"),
            ColumnKind::Scores if self.is_ticked && ticks == 0 => Some("has numbers beside ticks"),
            ColumnKind::Scores if !self.is_ticked && numbers == 0 => {
                Some("has ticks beside scores")
            }
            ColumnKind::Scores if lacks_heading => Some("has no name"),
            _ => None,
        }
    }

    /// A tick has no cost to set beside a score, and an `x` or a cross can mean yes as well as no.
    fn check_ticks(&self) -> Checked {
        let has = |is: fn(&Score) -> bool| self.rows.iter().flatten().any(is);
        let has_ticks = has(|score| *score == Score::Tick);
        let has_marks = has(|score| *score == Score::Mark);
        let has_numbers = has(|score| score.value().is_some());
        let fault_of = |score: Score| match score {
            Score::Number(_) | Score::Place(_) if self.is_ticked => Some(Fault::TicksAndScores),
            Score::Mark if has_ticks || (has_numbers && !self.is_ticked) => Some(Fault::Cross),
            Score::Tick if !self.is_ticked => Some(Fault::TicksAndScores),
            Score::Cross if !has_ticks && !has_marks && !has_numbers => Some(Fault::Cross),
            _ => None,
        };

        for (record, scores) in self.grid.records.iter().zip(&self.rows) {
            for (&column, &score) in self.columns.iter().zip(scores) {
                if let Some(fault) = fault_of(score) {
                    return Err(record.row.fault(Some(&record.cells[column]), fault));
                }
            }
        }
        Ok(())
    }
}
