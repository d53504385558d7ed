//! Reading answers in the contest's format.

use std::io::BufRead;

use dlx_solver::text::{Lines, ReadError, Span, TextError};

use super::Fault;
use crate::domino::CELLS;
use crate::{Digit, Grid, SHAPE};

/// Someone's answer to one puzzle.
#[derive(Debug)]
#[non_exhaustive]
pub struct Answer {
    /// The number in its `Puzzle k` line, or one more than the answer before it.
    pub number: usize,
    /// Whether it has such a line.
    pub headed: bool,
    /// The grid, `None` for a claim that there is no solution, or why neither can be made out.
    pub grid: Result<Option<Grid>, ReadError<Fault>>,
}

/// Reads answers: for each, a line `Puzzle k`, then nine rows of nine digits or `no solution`.
///
/// The `Puzzle k` lines may be left out, and separators, blank lines and `#` comments are skipped.
/// After an error the iterator ends.
pub fn parse_answers(reader: impl BufRead) -> impl Iterator<Item = Result<Answer, TextError>> {
    let mut reader = AnswerReader {
        lines: Lines::new(reader),
        number: 0,
        next_heading: None,
    };
    let mut has_failed = false;
    std::iter::from_fn(move || {
        if has_failed {
            return None;
        }
        let next = reader.next();
        has_failed = next.is_err();
        next.transpose()
    })
}

/// A line `Puzzle k`.
struct Heading {
    number: usize,
    span: Span,
}

struct AnswerReader<R> {
    lines: Lines<R>,
    /// The number of the last answer.
    number: usize,
    /// The heading that ended the last answer, and starts the next.
    next_heading: Option<Heading>,
}

impl<R: BufRead> AnswerReader<R> {
    fn next(&mut self) -> Result<Option<Answer>, TextError> {
        let mut heading = self.next_heading.take();
        let mut body = AnswerBody::default();
        // Under a heading, everything up to the next one is the answer, so that extra rows are noticed.
        while heading.is_some() || !body.is_complete() {
            if !self.lines.advance()? {
                break;
            }
            let line = self.lines.text();
            let span = || Span::new(self.lines.number(), line, 0..line.len());
            let text = squeezed(line);
            if let Some(number) = heading_number(&text) {
                let found = Heading {
                    number,
                    span: span(),
                };
                if heading.is_some() || body.start.is_some() {
                    self.next_heading = Some(found);
                    break;
                }
                heading = Some(found);
            } else if !text.is_empty() {
                body.add_row(&text, span);
            }
        }

        let headed = heading.is_some();
        self.number = match &heading {
            Some(heading) => heading.number,
            None => self.number.saturating_add(1),
        };
        let heading_span = heading.map(|heading| heading.span);
        let Some(start) = body.start.take().or(heading_span) else {
            return Ok(None);
        };
        Ok(Some(Answer {
            number: self.number,
            headed,
            grid: body.into_grid(start),
        }))
    }
}

/// A line in lower case, without its comment and its separators.
fn squeezed(line: &str) -> String {
    let is_separator = |c: char| c.is_whitespace() || ",;:\"".contains(c);
    let words = line.split('#').next().unwrap_or(line).to_lowercase();
    words.chars().filter(|&c| !is_separator(c)).collect()
}

fn heading_number(squeezed: &str) -> Option<usize> {
    squeezed.strip_prefix("puzzle")?.parse().ok()
}

/// The lines of an answer, other than its heading, that have been read so far.
#[derive(Default)]
struct AnswerBody {
    digits: Vec<Digit>,
    rows: usize,
    says_no_solution: bool,
    /// The first line.
    start: Option<Span>,
    /// The first line that is not rows of the grid.
    slip: Option<Span>,
}

impl AnswerBody {
    fn is_complete(&self) -> bool {
        self.rows >= 9 || self.digits.len() >= CELLS || self.says_no_solution
    }

    /// Adds a squeezed line, which may hold several rows of the grid.
    fn add_row(&mut self, text: &str, span: impl Fn() -> Span) {
        self.start.get_or_insert_with(&span);
        self.rows += 1;
        if text == "nosolution" {
            self.says_no_solution = true;
        }

        let digit = |c: char| Digit::new(c.to_digit(10)? as usize);
        let row: Option<Vec<Digit>> = text.chars().map(digit).collect();
        match row {
            Some(row) if row.len() % 9 == 0 && self.digits.len() + row.len() <= CELLS => {
                self.digits.extend(row)
            }
            _ => {
                self.slip.get_or_insert_with(span);
            }
        }
    }

    /// What the lines come to. A fault is at the first slip, or else at `start`.
    fn into_grid(self, start: Span) -> Result<Option<Grid>, ReadError<Fault>> {
        if self.says_no_solution && self.rows == 1 {
            return Ok(None);
        }
        if self.slip.is_some() || self.digits.len() != CELLS {
            let span = self.slip.unwrap_or(start);
            return Err(ReadError::Fault(Box::new(span), Fault::Answer));
        }

        let mut grid = Grid::new(SHAPE);
        for (cell, digit) in SHAPE.cells().zip(self.digits) {
            grid[cell] = Some(digit);
        }
        Ok(Some(grid))
    }
}
