//! What one line of a file is.

use std::ops::Range;

use dlx_solver::text::ReadError;

use super::cut::{SHORTEST_ROW, characters, cut, is_bar};
use super::field::{PuzzleColumn, PuzzleField, whole_puzzle};
use super::symbol::{Symbol, Token, least_size};
use super::{Fault, Reading};
use crate::Symbols;
use crate::grid::LARGEST;
use crate::render::FIGURES;
use crate::symbols::is_variation;

/// A row may have a few cells too many and still be taken for one.
const LONGEST_ROW: usize = LARGEST + 4;
/// A line with so many digits and blanks is never a title.
const TOO_PLAIN_FOR_TITLE: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum LineKind {
    Blank,
    /// A rule between rows, such as `---+---+---`.
    Frame,
    /// Words.
    Title,
    /// Too few cells for any row: between puzzles, a count or a serial number.
    Number,
    /// Cells side by side or parted by spaces: a row, or a whole puzzle.
    Cells,
    /// One field of the line is a whole puzzle, or is meant to be.
    Whole,
    /// Several fields are.
    Several,
    /// Cells parted by commas, semicolons or tabs, so that they can be empty.
    Delimited,
    /// The pencil marks of a whole puzzle, with a character for each digit of each cell.
    Marks,
}

#[derive(Debug)]
pub(super) struct Line {
    pub number: usize,
    pub text: String,
    pub kind: LineKind,
    pub cells: Vec<Token>,
}

impl Line {
    /// `column` is the one that a header has named as the puzzles'.
    pub fn new(number: usize, text: &str, column: Option<PuzzleColumn>, reading: &Reading) -> Self {
        let Some(symbols) = &reading.symbols else {
            return Self::usual(number, text, column, reading);
        };

        // The line is read in the usual symbols, and its cells are then traced back to the text.
        let (translated, offsets) = translate(text, symbols);
        let mut line = Self::usual(number, &translated, column, reading);
        line.text = text.to_owned();
        for Token { bytes, .. } in &mut line.cells {
            *bytes = offsets[bytes.start as usize]..offsets[bytes.end as usize];
        }

        // Words have lost their letters, so they are known by their strays.
        let strays = line.cells.iter().filter(|cell| cell.is_stray()).count();
        let has_blanks = line.cells.iter().any(|cell| cell.symbol.is_blank());
        let is_row_with_slip = strays == 1 && line.cells.len() == symbols.size();
        if strays > 0 && !has_blanks && !is_row_with_slip {
            line.kind = LineKind::Title;
        }
        line
    }

    /// A line in the usual symbols.
    fn usual(number: usize, text: &str, column: Option<PuzzleColumn>, reading: &Reading) -> Self {
        let line_of = |kind, cells| Self {
            number,
            text: text.to_owned(),
            kind,
            cells,
        };
        let content = text.split('#').next().unwrap_or(text);

        if let Some(field) = marks_field(content, reading) {
            return line_of(LineKind::Marks, characters(text, field));
        }
        if let Some(field) = puzzle_field(content, column) {
            let kind = if field.has_others {
                LineKind::Several
            } else if field.text.len() == 16 && column.is_none() {
                // Sixteen cells may yet be a row of a 16x16 grid.
                LineKind::Cells
            } else {
                LineKind::Whole
            };
            return line_of(kind, characters(text, field.text));
        }

        let (kind, cells) = cut(text, content);
        let mut line = line_of(kind, cells);
        if kind == LineKind::Whole {
            return line;
        }
        if line.is_words(reading) || content.contains("://") {
            line.kind = LineKind::Title;
        } else if kind == LineKind::Cells && line.cells.len() < SHORTEST_ROW {
            line.kind = LineKind::Number;
        }
        line
    }

    /// Whether the cells are really a title. A line that is mostly digits and blanks never is, nor one
    /// whose letters are all alike, so a damaged puzzle is reported and not skipped.
    fn is_words(&self, reading: &Reading) -> bool {
        let text = self.text.trim();
        let written = self.cells.iter().filter(|cell| !cell.is_empty());
        let plain = written
            .clone()
            .filter(|cell| cell.symbol.is_plain())
            .count();
        let written = written.count();
        if plain == written || plain >= TOO_PLAIN_FOR_TITLE || !has_different_letters(text) {
            return false;
        }

        let has_lower_case = text
            .as_bytes()
            .windows(2)
            .any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_lowercase());
        let is_phrase = has_lower_case && text.contains(' ') && !self.is_spaced();
        let is_mostly_letters = if has_lower_case {
            4 * plain < 3 * written
        } else {
            2 * plain < written
        };

        let length = self.cells.len();
        let has_a_size = reading.allows(length) || reading.allows(length.isqrt());
        let is_lettered_row = length >= 10
            && has_a_size
            && self.least_size() <= length
            && (plain > 0 || !self.repeats());
        is_phrase || (is_mostly_letters && !is_lettered_row)
    }

    /// Whether it is a frame that has a blank, such as `-` or a space, wherever this row has a cell; and the row has one of those too.
    pub fn is_empty_row_beside(&self, row: &Self) -> bool {
        if self.kind != LineKind::Frame || self.cells.len() != row.cells.len() {
            return false;
        }
        let is_in_line = |(own, its)| self.column_of(own) == row.column_of(its);
        let is_all_like = |its| {
            self.cells
                .iter()
                .all(|own| self.text_of(own) == row.text_of(its))
        };
        self.cells.iter().zip(&row.cells).all(is_in_line) && row.cells.iter().any(is_all_like)
    }

    fn text_of(&self, cell: &Token) -> &str {
        &self.text[cell.bytes.start as usize..cell.bytes.end as usize]
    }

    /// How many characters stand before a cell.
    fn column_of(&self, cell: &Token) -> usize {
        self.text[..cell.bytes.start as usize].chars().count()
    }

    /// Whether it could be a row of a grid, right or wrong.
    pub fn is_row(&self) -> bool {
        matches!(
            self.kind,
            LineKind::Cells | LineKind::Number | LineKind::Delimited
        ) && self.cells.len() <= LONGEST_ROW
    }

    /// The least size of grid that can hold all its symbols.
    pub fn least_size(&self) -> usize {
        least_size(&self.cells)
    }

    /// Whether some digit is in it twice.
    pub fn repeats(&self) -> bool {
        self.cells.iter().enumerate().any(|(at, cell)| {
            let is_same = |earlier: &Token| earlier.symbol == cell.symbol;
            !cell.symbol.is_blank() && self.cells[..at].iter().any(is_same)
        })
    }

    /// Whether it has nothing but delimiters.
    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(Token::is_empty)
    }

    /// Whether something stands between every two cells.
    pub fn is_spaced(&self) -> bool {
        self.cells
            .windows(2)
            .all(|pair| pair[0].bytes.end < pair[1].bytes.start)
    }

    /// The number of cells before the first `|` between two of them.
    pub fn box_columns(&self) -> Option<usize> {
        let has_bar_between = |pair: &[Token]| {
            let gap = pair[0].bytes.end as usize..pair[1].bytes.start as usize;
            self.text[gap].contains(is_bar)
        };
        let last_of_box = self.cells.windows(2).position(has_bar_between)?;
        Some(last_of_box + 1)
    }

    /// A fault that spans all its cells.
    pub fn fault(&self, fault: Fault) -> ReadError<Fault> {
        let start = self.cells.first().map_or(0, |cell| cell.bytes.start);
        let end = self.cells.last().map_or(0, |cell| cell.bytes.end);
        self.fault_at(&(start..end), fault)
    }

    pub fn fault_at(&self, bytes: &Range<u32>, fault: Fault) -> ReadError<Fault> {
        let bytes = bytes.start as usize..bytes.end as usize;
        ReadError::at(self.number, &self.text, bytes, fault)
    }
}

/// The field that has a character for each digit of each cell of a grid, if there is one.
fn marks_field<'a>(content: &'a str, reading: &Reading) -> Option<&'a str> {
    let is_marks = |field: &&str| {
        let has_its_length = |size: &usize| size.pow(3) == field.len();
        let size = match reading.size() {
            Some(size) => Some(size).filter(has_its_length),
            // The marks of a 4x4 have the length of a whole 8x8, so they are not guessed at.
            None => (5..=LARGEST).find(has_its_length),
        };
        size.is_some_and(|size| reading.allows(size))
    };
    content
        .split([' ', '\t', ',', ';', ':', '"'])
        .find(is_marks)
}

/// The field in the puzzles' column if the line is a row of that table, or else one that looks like a whole puzzle.
fn puzzle_field(content: &str, column: Option<PuzzleColumn>) -> Option<PuzzleField<'_>> {
    match column.and_then(|column| column.field(content)) {
        Some(text) => Some(PuzzleField {
            text,
            has_others: false,
        }),
        None => whole_puzzle(content),
    }
}

/// Whether a text has two different letters, other than the `X` of a blank.
fn has_different_letters(text: &str) -> bool {
    let mut letters = text
        .chars()
        .filter(|&c| c.is_alphabetic() && !"xX".contains(c));
    let Some(first) = letters.next() else {
        return false;
    };
    letters.any(|other| other != first)
}

/// The text with the usual symbols in place of these, and `?` for any other letter or digit; and the place in the
/// text of each byte of that, and of its end.
fn translate(text: &str, symbols: &Symbols) -> (String, Vec<u32>) {
    let mut translated = String::new();
    let mut offsets = Vec::new();
    for (at, c) in text.char_indices().filter(|&(_, c)| !is_variation(c)) {
        translated.push(match symbols.digit(c) {
            Some(digit) => FIGURES[digit.get()].into(),
            None if c.is_alphanumeric() && !Symbol::of(c).is_blank() => '?',
            None => c,
        });
        offsets.resize(translated.len(), at as u32);
    }
    offsets.push(text.len() as u32);
    (translated, offsets)
}
