//! Reading answers in the contest's format.

use std::io::BufRead;

use dlx_solver::text::{Lines, ReadError, Span, TextError};

use super::Fault;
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
    let mut reader = Reader {
        lines: Lines::new(reader),
        number: 0,
        heading: None,
    };
    let mut failed = false;
    std::iter::from_fn(move || {
        let next = if failed {
            None
        } else {
            reader.next().transpose()
        };
        failed |= matches!(next, Some(Err(_)));
        next
    })
}

struct Reader<R> {
    lines: Lines<R>,
    number: usize,
    /// A heading that has been read, and its place.
    heading: Option<(usize, Span)>,
}

impl<R: BufRead> Reader<R> {
    fn next(&mut self) -> Result<Option<Answer>, TextError> {
        let mut heading = self.heading.take();
        let mut digits = Vec::new();
        let mut rows = 0;
        let mut start = None;
        let mut slip = None;
        let mut unsolvable = false;
        // Under a heading, everything up to the next one is the answer, so that extra rows are noticed.
        while (heading.is_some() || rows < 9 && digits.len() < 81 && !unsolvable)
            && self.lines.advance()?
        {
            let line = self.lines.text();
            let span = || Span::new(self.lines.number(), line, 0..line.len());
            let words = line.split('#').next().unwrap_or(line).to_lowercase();
            let text: String = words
                .chars()
                .filter(|&c| !c.is_whitespace() && !",;:\"".contains(c))
                .collect();
            if let Some(number) = text
                .strip_prefix("puzzle")
                .and_then(|number| number.parse().ok())
            {
                if heading.is_some() || start.is_some() {
                    self.heading = Some((number, span()));
                    break;
                }
                heading = Some((number, span()));
            } else if !text.is_empty() {
                start.get_or_insert_with(span);
                unsolvable |= text == "nosolution";
                let row: Option<Vec<_>> = text
                    .chars()
                    .map(|c| Digit::new(c.to_digit(10)? as usize))
                    .collect();
                match row.filter(|row| row.len() % 9 == 0 && digits.len() + row.len() <= 81) {
                    Some(row) => digits.extend(row),
                    None => _ = slip.get_or_insert_with(span),
                }
                rows += 1;
            }
        }
        self.number = heading
            .as_ref()
            .map_or(self.number.saturating_add(1), |(number, _)| *number);
        let headed = heading.is_some();
        let Some(place) = start.or(heading.map(|(_, span)| span)) else {
            return Ok(None);
        };
        let grid = if unsolvable && rows == 1 {
            Ok(None)
        } else if slip.is_none() && digits.len() == 81 {
            let mut grid = Grid::new(SHAPE);
            SHAPE
                .cells()
                .zip(digits)
                .for_each(|(cell, digit)| grid[cell] = Some(digit));
            Ok(Some(grid))
        } else {
            Err(ReadError::Fault(
                Box::new(slip.unwrap_or(place)),
                Fault::Answer,
            ))
        };
        Ok(Some(Answer {
            number: self.number,
            headed,
            grid,
        }))
    }
}
