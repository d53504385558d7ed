//! The rows of one picture.

use std::collections::BTreeSet;
use std::io::BufRead;

use dlx_solver::text::{Lines, ReadError};

use super::Fault;
use crate::{Point, Shape};

/// The marks for a cell, and those for a gap.
pub(super) const FILLED: &str = "#XxOo*1█■";
const BLANK: &str = ". _-0\u{A0}·";

/// A comment starts with `//`, or with `#`, a space and then something that no picture has. A row such as
/// `# V V #` is none, whatever its letters turn out to mean.
pub(super) fn is_comment(line: &str) -> bool {
    let line = line.trim_start();
    if line.starts_with("//") {
        return true;
    }
    let Some(rest) = line.strip_prefix("# ") else {
        return false;
    };
    let strays = rest.matches(|c| !is_mark(c)).count();
    strays > 1 && !rest.split_whitespace().all(could_be_drawn)
}

fn is_mark(c: char) -> bool {
    c.is_whitespace() || FILLED.contains(c) || BLANK.contains(c)
}

/// Whether a word could be part of a picture: apart from `#` and `.`, it only repeats one letter or mark.
fn could_be_drawn(word: &str) -> bool {
    let mut letters = word.chars().filter(|&c| !"#. ".contains(c));
    let Some(first) = letters.next() else {
        return true;
    };
    (first.is_alphabetic() || is_mark(first)) && letters.all(|other| other == first)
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
    match separator(line) {
        Some(separator) => line.split(separator).map(str::trim).collect(),
        // Each character is a column.
        None => line.split_inclusive(|_| true).collect(),
    }
}

/// A cell of a row.
pub(super) struct DrawnCell<'a> {
    pub column: usize,
    pub mark: char,
    /// The mark as a slice of the line, by which a fault is placed.
    pub text: &'a str,
}

/// The cells in a row of a picture, or the first character that is no mark. `is_own` says which further
/// characters stand for a cell.
pub(super) fn row(line: &str, is_own: impl Fn(char) -> bool) -> Result<Vec<DrawnCell<'_>>, &str> {
    let mut cells = Vec::new();
    if is_layer_break(line) {
        return Ok(cells);
    }
    for (column, text) in marks(line).into_iter().enumerate() {
        match text.parse::<char>() {
            Ok(mark) if FILLED.contains(mark) || is_own(mark) => {
                cells.push(DrawnCell { column, mark, text })
            }
            Ok(mark) if BLANK.contains(mark) => {}
            _ if text.is_empty() => {}
            _ => return Err(text),
        }
    }
    Ok(cells)
}

/// A picture that is being read.
#[derive(Default)]
pub(super) struct Picture {
    points: Vec<Point>,
    layer: usize,
    /// How many rows the present layer has.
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
        cells: &[DrawnCell<'_>],
        is_apart: impl Fn(char) -> bool,
    ) -> Result<(), ReadError<Fault>> {
        let line = lines.text();
        if is_layer_break(line) {
            self.layer += 1;
            self.rows = 0;
            return Ok(());
        }

        for &DrawnCell { column, mark, text } in cells {
            if FILLED.contains(mark) && !is_apart(mark) {
                let first = *self.mark.get_or_insert(mark);
                if !first.eq_ignore_ascii_case(&mark) {
                    return Err(lines.fault(text, Fault::TwoMarks(first, mark)));
                }
            }
            self.points.push([self.layer, self.rows, column]);
        }
        self.rows += 1;
        self.note_columns(line);
        Ok(())
    }

    /// Notes the columns in which a row has anything written.
    fn note_columns(&mut self, line: &str) {
        let is_delimited = separator(line).is_some();
        for (column, mark) in line.chars().enumerate() {
            if is_delimited || !mark.is_whitespace() {
                self.parities[column % 2] = true;
            }
        }

        for (column, mark) in marks(line).into_iter().enumerate() {
            if !mark.trim().is_empty() {
                if column >= self.written.len() {
                    self.written.resize(column + 1, false);
                }
                self.written[column] = true;
            }
        }
    }

    /// Whether its first row has a cell in this column.
    pub fn starts_in(&self, column: usize) -> bool {
        self.points.contains(&[0, 0, column])
    }

    /// How many columns of text make one of the shape. Marks with a space between every two are only set out so for looks.
    fn step(&self) -> usize {
        if self.parities == [true; 2] { 1 } else { 2 }
    }

    /// Whether a column without a cell lies between two that have some.
    pub fn has_empty_column(&self) -> bool {
        let columns = self
            .points
            .iter()
            .map(|&[_, _, column]| column / self.step());
        let columns = Vec::from_iter(BTreeSet::from_iter(columns));
        columns.windows(2).any(|pair| pair[1] > pair[0] + 1)
    }

    /// Its shape, unless it looks like several pieces.
    pub fn piece(self) -> Result<Shape, Fault> {
        let columns = self.points.iter().map(|&[_, _, column]| column);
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
        if self.points.is_empty() {
            return Err(Fault::Empty);
        }
        let step = self.step();
        let points = self.points.into_iter();
        let closed_up = points.map(|[layer, row, column]| [layer, row, column / step]);
        Shape::solid(closed_up).map_err(Fault::Shape)
    }
}

/// All the lines of a reader, which can then be read twice.
pub(super) fn whole(reader: impl BufRead) -> Result<String, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut text = String::new();
    while lines.advance()? {
        text.push_str(lines.text());
        text.push('\n');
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

    let Some(at) = (0..lines.len()).find(|&at| is_rule(lines[at]) && is_between_cells(at)) else {
        return Ok(());
    };
    if lines.iter().any(|line| has_dashed_gap(line)) {
        return Ok(());
    }
    let rule = lines[at];
    Err(ReadError::at(at + 1, rule, 0..rule.len(), Fault::Rule))
}
