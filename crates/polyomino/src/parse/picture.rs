//! The rows of one picture.

use std::collections::BTreeSet;
use std::io::BufRead;

use dlx_solver::text::{Lines, ReadError};

use super::Fault;
use crate::{Point, Shape};

pub(super) const FILLED: &str = "#XxOo*1█■";
const BLANK: &str = ". _-0\u{A0}·";

/// A comment starts with `//`, or with `#`, a space and then something that no picture has. A row such as
/// `# V V #` is none, whatever its letters turn out to mean.
pub(super) fn is_comment(line: &str) -> bool {
    let is_mark = |c: char| c.is_whitespace() || FILLED.contains(c) || BLANK.contains(c);
    let line = line.trim_start();
    let is_drawn = |word: &str| {
        let mut letters = word.chars().filter(|&c| !"#. ".contains(c));
        letters.next().is_none_or(|first| {
            (first.is_alphabetic() || is_mark(first)) && letters.all(|other| other == first)
        })
    };
    line.starts_with("//")
        || line.strip_prefix("# ").is_some_and(|rest| {
            rest.matches(|c| !is_mark(c)).count() > 1 && !rest.split_whitespace().all(is_drawn)
        })
}

/// What parts the marks of a row, if anything but spaces does.
fn separator(line: &str) -> Option<char> {
    [',', ';', '\t']
        .into_iter()
        .find(|&separator| line.trim_end().contains(separator))
}

/// Whether a line parts two layers.
pub(super) fn is_layer_break(line: &str) -> bool {
    line.contains('=')
        && line
            .chars()
            .all(|c| c.is_whitespace() || "=,;\"'".contains(c))
}

/// What a row has in each column.
fn marks(line: &str) -> Vec<&str> {
    let line = line.trim_end();
    separator(line).map_or_else(
        || line.split_inclusive(|_| true).collect(),
        |separator| line.split(separator).map(str::trim).collect(),
    )
}

/// A cell of a row: its column, and its mark as a slice of the line.
pub(super) type Mark<'a> = (usize, &'a str);

/// The cells in a row of a picture, or the first character that is no mark. `is_own` says which further
/// characters stand for a cell.
pub(super) fn row(line: &str, is_own: impl Fn(char) -> bool) -> Result<Vec<Mark<'_>>, &str> {
    let marks = marks(if is_layer_break(line) { "" } else { line });
    let is_cell = |mark: &str| {
        mark.parse()
            .is_ok_and(|mark| FILLED.contains(mark) || is_own(mark))
    };
    let is_blank =
        |mark: &str| mark.is_empty() || mark.parse::<char>().is_ok_and(|mark| BLANK.contains(mark));
    match marks.iter().find(|mark| !is_cell(mark) && !is_blank(mark)) {
        Some(stray) => Err(stray),
        None => Ok(marks
            .into_iter()
            .enumerate()
            .filter(|(_, mark)| is_cell(mark))
            .collect()),
    }
}

#[derive(Default)]
pub(super) struct Picture {
    points: Vec<Point>,
    layer: usize,
    /// The rows of the present layer.
    pub rows: usize,
    /// Whether some mark, not a space, is in an even column, and whether in an odd one.
    parities: [bool; 2],
    /// For each column, whether anything is written in it.
    written: Vec<bool>,
    /// The mark of its cells.
    mark: Option<char>,
}

impl Picture {
    /// The number of its cells.
    pub fn len(&self) -> usize {
        self.points.len()
    }

    /// Whether a layer has been announced that has no row yet.
    pub fn awaits_layer(&self) -> bool {
        self.layer > 0 && self.rows == 0
    }

    /// Adds the present line, whose cells these are. Those that `is_apart` need not have the mark of the others.
    pub fn add(
        &mut self,
        lines: &Lines<impl BufRead>,
        cells: &[Mark<'_>],
        is_apart: impl Fn(char) -> bool,
    ) -> Result<(), ReadError<Fault>> {
        let line = lines.text();
        if is_layer_break(line) {
            self.layer += 1;
            self.rows = 0;
            return Ok(());
        }
        for (text, mark) in cells
            .iter()
            .filter_map(|&(_, text)| Some((text, text.parse().ok()?)))
        {
            if FILLED.contains(mark) && !is_apart(mark) {
                let first = *self.mark.get_or_insert(mark);
                if !first.eq_ignore_ascii_case(&mark) {
                    return Err(lines.fault(text, Fault::TwoMarks(first, mark)));
                }
            }
        }
        self.points.extend(
            cells
                .iter()
                .map(|&(column, _)| [self.layer, self.rows, column]),
        );
        self.rows += 1;
        let delimited = separator(line).is_some();
        for (column, mark) in line.chars().enumerate() {
            self.parities[column % 2] |= !mark.is_whitespace() || delimited;
        }
        for (column, _) in marks(line)
            .iter()
            .enumerate()
            .filter(|(_, mark)| !mark.trim().is_empty())
        {
            self.written
                .resize(self.written.len().max(column + 1), false);
            self.written[column] = true;
        }
        Ok(())
    }

    /// Whether its first row has a cell in this column.
    pub fn starts_in(&self, column: usize) -> bool {
        self.points.contains(&[0, 0, column])
    }

    /// Marks with a space between every two are set out for looks.
    fn step(&self) -> usize {
        if self.parities == [true; 2] { 1 } else { 2 }
    }

    /// Whether a column without a cell lies between two that have some.
    pub fn has_empty_column(&self) -> bool {
        let columns = Vec::from_iter(BTreeSet::from_iter(
            self.points.iter().map(|point| point[2] / self.step()),
        ));
        columns.windows(2).any(|pair| pair[1] > pair[0] + 1)
    }

    /// Its shape, unless it looks like several pieces.
    pub fn piece(self) -> Result<Shape, Fault> {
        let columns = self.points.iter().map(|point| point[2]);
        let left = columns.clone().min().unwrap_or(0);
        let right = columns.max().unwrap_or(0);
        let has_gap = (left..right)
            .step_by(self.step())
            .any(|column| !self.written[column]);
        if has_gap {
            Err(Fault::SideBySide)
        } else {
            self.shape()
        }
    }

    /// Its shape, whose points are its cells in the order in which they were added.
    pub fn shape(self) -> Result<Shape, Fault> {
        let step = self.step();
        let empty = self.points.is_empty();
        Shape::solid(
            self.points
                .into_iter()
                .map(|[layer, row, column]| [layer, row, column / step]),
        )
        .map_err(|error| {
            if empty {
                Fault::Empty
            } else {
                Fault::Shape(error)
            }
        })
    }
}

/// All the lines of a reader, which can then be read twice.
pub(super) fn whole(reader: impl BufRead) -> Result<String, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut text = String::new();
    while lines.advance()? {
        text.extend([lines.text(), "\n"]);
    }
    check_rules(&text)?;
    Ok(text)
}

/// A line of `-` is a row of gaps where other rows draw their gaps so too. Otherwise it could be meant to part layers.
fn check_rules(text: &str) -> Result<(), ReadError<Fault>> {
    let is_rule = |line: &str| line.trim().len() > 1 && line.trim().chars().all(|c| c == '-');
    let has_dashed_gap = |line: &str| {
        line.contains('-') && row(line, |_| false).is_ok_and(|cells| !cells.is_empty())
    };
    let lines = Vec::from_iter(text.lines());
    let has_cells = |line: &&str| !is_comment(line) && line.contains(|mark| FILLED.contains(mark));
    let is_between_cells =
        |at: usize| lines[..at].iter().any(has_cells) && lines[at..].iter().any(has_cells);
    match (0..lines.len()).find(|&at| is_rule(lines[at]) && is_between_cells(at)) {
        Some(at) if !lines.iter().any(|line| has_dashed_gap(line)) => Err(ReadError::at(
            at + 1,
            lines[at],
            0..lines[at].len(),
            Fault::Rule,
        )),
        _ => Ok(()),
    }
}
