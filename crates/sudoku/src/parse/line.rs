//! What one line of a file is.

use std::ops::Range;

use dlx_solver::text::ReadError;

use super::field::{Column, fields, whole_puzzle};
use super::{Fault, Reading};
use crate::Symbols;
use crate::grid::LARGEST;
use crate::render::FIGURES;
use crate::symbols::is_variation;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Blank,
    /// A rule between rows, such as `---+---+---`.
    Frame,
    /// Words.
    Title,
    /// Too few cells for any row: between puzzles, a count or a serial number.
    Number,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Symbol {
    /// Nothing between two delimiters.
    Empty,
    /// A mark that can only be a blank.
    Blank,
    Number(u8),
    /// A letter, from 0 for `A`.
    Letter(u8),
    /// The pencil marks of one cell: bit 0 for the digit 1.
    Marks(u32),
    Other,
}

pub(super) const LETTER_X: Symbol = Symbol::Letter(b'X' - b'A');

impl Symbol {
    fn of(c: char) -> Self {
        match c {
            '0'..='9' => Self::Number(c as u8 - b'0'),
            'A'..='Z' | 'a'..='z' => Self::Letter(c.to_ascii_uppercase() as u8 - b'A'),
            '.' | '*' | '_' | '·' => Self::Blank,
            _ if is_dash(c) => Self::Blank,
            _ => Self::Other,
        }
    }

    fn of_word(word: &str) -> Self {
        let mut chars = word.chars();
        match (chars.next(), chars.next()) {
            (None, _) => Self::Empty,
            (Some(only), None) => Self::of(only),
            _ if matches!(word, "-1" | "-1.0") => Self::Blank,
            _ if word.len() == 2 && word.chars().all(|c| Self::of(c) == Self::Blank) => Self::Blank,
            _ if word.len() == 2 => word.parse().map_or(Self::Other, Self::Number),
            _ => Self::of_float(word).unwrap_or(Self::Other),
        }
    }

    /// A digit, or several that ascend.
    fn of_marks(word: &str) -> Option<Self> {
        let ascends = word.bytes().all(|byte| matches!(byte, b'1'..=b'9'))
            && word.as_bytes().is_sorted_by(|a, b| a < b);
        let marks = || Self::Marks(word.bytes().map(|byte| 1 << (byte - b'1')).sum());
        ascends.then(|| {
            if word.len() == 1 {
                Self::of_word(word)
            } else {
                marks()
            }
        })
    }

    /// A whole number as pandas and NumPy write floats, or their blank.
    fn of_float(word: &str) -> Option<Self> {
        let word = word.replace(',', ".");
        let is_float = word
            .split_once('.')
            .is_some_and(|(whole, rest)| (1..=2).contains(&whole.len()) && !rest.is_empty());
        let number = word.parse::<f64>().ok().filter(|number| {
            number.is_nan() || is_float && number.fract() == 0.0 && *number >= 0.0
        })?;
        Some(if number.is_nan() {
            Self::Blank
        } else {
            Self::Number(number as u8)
        })
    }

    pub fn is_blank(self) -> bool {
        matches!(self, Self::Empty | Self::Blank | Self::Number(0) | LETTER_X)
    }

    /// Whether it could be in a 9x9 grid.
    fn is_plain(self) -> bool {
        self.is_blank() || matches!(self, Self::Number(_) | Self::Marks(_))
    }

    /// The least size of grid that can hold it.
    fn least_size(self) -> usize {
        match self {
            _ if self.is_blank() => 0,
            Self::Number(number) => number.into(),
            Self::Letter(letter) => usize::from(letter + 1).max(10),
            Self::Marks(_) => 9,
            _ => usize::MAX,
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub symbol: Symbol,
    pub bytes: Range<u32>,
}

#[derive(Debug)]
pub(super) struct Line {
    pub number: usize,
    pub text: String,
    pub kind: Kind,
    pub cells: Vec<Token>,
}

/// More cells than any puzzle has; a line is not looked at beyond them.
const TOO_MANY: usize = LARGEST.pow(3) + 1;

fn is_dash(c: char) -> bool {
    matches!(c, '-' | '‐' | '–' | '—' | '−')
}

fn is_bar(c: char) -> bool {
    matches!(c, '|' | '!' | '│' | '┃' | '║')
}

fn is_frame(c: char) -> bool {
    matches!(
        c,
        '|' | '+' | '!' | '/' | '[' | ']' | '"' | '\'' | '\u{2500}'..='\u{257F}'
    )
}

impl Line {
    pub fn new(number: usize, text: &str, column: Option<Column>, reading: &Reading) -> Self {
        let Some(symbols) = &reading.symbols else {
            return Self::usual(number, text, column, reading);
        };
        let (translated, offsets) = translate(text, symbols);
        let mut line = Self {
            text: text.to_owned(),
            ..Self::usual(number, &translated, column, reading)
        };
        for Token { bytes, .. } in &mut line.cells {
            *bytes = offsets[bytes.start as usize]..offsets[bytes.end as usize];
        }
        // Words have lost their letters, so they are known by their strays.
        let strays = line
            .cells
            .iter()
            .filter(|cell| cell.symbol == Symbol::Other)
            .count();
        let has_blanks = line.cells.iter().any(|cell| cell.symbol.is_blank());
        if strays > 0 && !has_blanks && (strays > 1 || line.cells.len() != symbols.size()) {
            line.kind = Kind::Title;
        }
        line
    }

    /// A line in the usual symbols.
    fn usual(number: usize, text: &str, column: Option<Column>, reading: &Reading) -> Self {
        let mut line = Self {
            number,
            text: text.to_owned(),
            kind: Kind::Cells,
            cells: Vec::new(),
        };
        let content = text.split('#').next().unwrap_or(text);
        let is_marks = |field: &&str| {
            let size = reading.size().unwrap_or(
                (5..=LARGEST)
                    .find(|size| size.pow(3) >= field.len())
                    .unwrap_or(9),
            );
            field.len() == size.pow(3) && reading.allows(size)
        };
        if let Some(field) = content
            .split([' ', '\t', ',', ';', ':', '"'])
            .find(is_marks)
        {
            return Self {
                kind: Kind::Marks,
                cells: characters(text, field),
                ..line
            };
        }
        if let Some((field, several)) = column
            .and_then(|column| column.field(content))
            .map(|field| (field, false))
            .or_else(|| whole_puzzle(content))
        {
            // Sixteen cells may yet be a row of a 16x16 grid.
            let is_whole = field.len() != 16 || column.is_some();
            line.kind = if several {
                Kind::Several
            } else if is_whole {
                Kind::Whole
            } else {
                Kind::Cells
            };
            line.cells = characters(text, field);
            return line;
        }
        let is_rule = |c: &char| is_dash(*c) || matches!(c, '=' | '─' | '━' | '═');
        let bare = |c: char| c.is_whitespace() || is_frame(c);
        let has_decimal_commas = content.contains(';')
            && content
                .split(';')
                .all(|cell| cell.matches(',').count() == usize::from(cell.ends_with(",0")));
        let delimiter = [',', ';', '\t']
            .into_iter()
            .skip(has_decimal_commas.into())
            .find(|&c| content.matches(c).count() >= 3);
        if content.chars().filter(is_rule).count() >= 3
            && !content.contains(char::is_alphanumeric)
            && delimiter.is_none_or(|c| c == '\t')
        {
            line.kind = Kind::Frame;
            line.cells = characters(text, content);
        } else if let Some(cells) = nested(text, content) {
            return Self {
                kind: Kind::Whole,
                cells,
                ..line
            };
        } else if let Some(cells) = spaces_as_blanks(text, content) {
            line.kind = if content.chars().all(bare) {
                Kind::Frame
            } else {
                Kind::Cells
            };
            line.cells = cells;
        } else if let Some(delimiter) = delimiter {
            let row = content.trim_matches([' ', '[']);
            let row = row.split_once(']').map_or(row, |(inside, _)| inside);
            line.kind = Kind::Delimited;
            line.cells = words(
                text,
                fields(row, delimiter)
                    .into_iter()
                    .map(|word| word.trim_matches(bare)),
            );
            // Rows that a spreadsheet has put whole into its first column.
            if line.cells[0].symbol == Symbol::Other
                && line.cells[1..]
                    .iter()
                    .all(|cell| cell.symbol == Symbol::Empty)
            {
                line.kind = Kind::Cells;
                line.cells = characters(text, row);
            }
        } else if content.chars().all(bare) {
            line.kind = if content.trim().is_empty() {
                Kind::Blank
            } else {
                Kind::Frame
            };
        } else if content.split_whitespace().count() >= 4
            && content
                .split_whitespace()
                .all(|word| Symbol::of_float(word).is_some())
        {
            line.cells = words(text, content.split_whitespace());
        } else if let Some(cells) =
            pencilled(text, content.split(bare).filter(|word| !word.is_empty()))
        {
            line.cells = cells;
        } else {
            line.cells = words(text, content.split(bare).filter(|word| !word.is_empty()));
            let has_minus_ones = content
                .split(bare)
                .any(|word| word.starts_with("-1") && Symbol::of_word(word).is_blank())
                && line.cells.len() >= line.highest().max(4);
            if line.cells.len() < 10 && !has_minus_ones
                || line.cells.iter().any(|cell| cell.symbol == Symbol::Other)
            {
                line.cells = characters(text, content);
            }
        }
        if !line.cells.is_empty() && line.is_words(reading) || content.contains("://") {
            line.kind = Kind::Title;
        } else if line.kind == Kind::Cells && line.cells.len() < 4 {
            line.kind = Kind::Number;
        }
        line
    }

    /// Whether the cells are really a title. A line that is mostly digits and blanks never is, nor one
    /// whose letters are all alike, so a damaged puzzle is reported and not skipped.
    fn is_words(&self, reading: &Reading) -> bool {
        let size = self.cells.len();
        let text = self.text.trim();
        let marks = self
            .cells
            .iter()
            .filter(|cell| cell.symbol != Symbol::Empty);
        let plain = marks.clone().filter(|cell| cell.symbol.is_plain()).count();
        let marks = marks.count();
        let mut letters = text
            .chars()
            .filter(|letter| letter.is_alphabetic() && !"xX".contains(*letter));
        let has_words = letters
            .next()
            .is_some_and(|first| letters.any(|other| other != first));
        let has_lower_case = text
            .as_bytes()
            .windows(2)
            .any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_lowercase());

        let has_a_size = reading.allows(size) || reading.allows(size.isqrt());
        let is_lettered_row =
            size >= 10 && has_a_size && self.highest() <= size && (plain > 0 || !self.repeats());
        let is_phrase = has_lower_case && text.contains(' ') && !self.is_spaced();
        let is_mostly_letters = if has_lower_case {
            4 * plain < 3 * marks
        } else {
            2 * plain < marks
        };
        has_words && plain < 16.min(marks) && (is_phrase || is_mostly_letters && !is_lettered_row)
    }

    /// Whether it is a frame that has a blank, such as `-` or a space, wherever this row has a cell; and the row has one of those too.
    pub fn is_empty_row_beside(&self, row: &Self) -> bool {
        let cell = |line: &'_ Self, token: &Token| {
            line.text[token.bytes.start as usize..token.bytes.end as usize].to_owned()
        };
        let column =
            |line: &Self, token: &Token| line.text[..token.bytes.start as usize].chars().count();
        self.kind == Kind::Frame
            && self.cells.len() == row.cells.len()
            && self
                .cells
                .iter()
                .zip(&row.cells)
                .all(|(own, its)| column(self, own) == column(row, its))
            && row.cells.iter().any(|its| {
                self.cells
                    .iter()
                    .all(|own| cell(self, own) == cell(row, its))
            })
    }

    /// Whether it could be a row of a grid, right or wrong.
    pub fn is_row(&self) -> bool {
        matches!(self.kind, Kind::Cells | Kind::Number | Kind::Delimited)
            && self.cells.len() <= LARGEST + 4
    }

    /// The least size of grid that can hold all its symbols.
    pub fn highest(&self) -> usize {
        self.cells
            .iter()
            .map(|cell| cell.symbol.least_size())
            .max()
            .unwrap_or(0)
    }

    /// Whether some digit is in it twice.
    pub fn repeats(&self) -> bool {
        let twice = |(at, cell): (usize, &Token)| {
            !cell.symbol.is_blank()
                && self.cells[..at]
                    .iter()
                    .any(|other| other.symbol == cell.symbol)
        };
        self.cells.iter().enumerate().any(twice)
    }

    pub fn is_empty(&self) -> bool {
        self.cells.iter().all(|cell| cell.symbol == Symbol::Empty)
    }

    /// Whether something stands between every two cells.
    pub fn is_spaced(&self) -> bool {
        self.cells
            .windows(2)
            .all(|pair| pair[0].bytes.end < pair[1].bytes.start)
    }

    /// The number of cells before the first `|` between two of them.
    pub fn box_columns(&self) -> Option<usize> {
        let gap = |pair: &[Token]| {
            self.text[pair[0].bytes.end as usize..pair[1].bytes.start as usize].contains(is_bar)
        };
        self.cells.windows(2).position(gap).map(|at| at + 1)
    }

    pub fn fault(&self, fault: Fault) -> ReadError<Fault> {
        let start = self.cells.first().map_or(0, |cell| cell.bytes.start);
        let end = self.cells.last().map_or(0, |cell| cell.bytes.end);
        self.fault_at(&(start..end), fault)
    }

    pub fn fault_at(&self, bytes: &Range<u32>, fault: Fault) -> ReadError<Fault> {
        ReadError::at(
            self.number,
            &self.text,
            bytes.start as usize..bytes.end as usize,
            fault,
        )
    }
}

fn offset(text: &str, part: &str) -> u32 {
    (part.as_ptr().addr() - text.as_ptr().addr()) as u32
}

/// A cell for each character of `part`, which is a slice of `text`.
fn characters(text: &str, part: &str) -> Vec<Token> {
    let start = offset(text, part);
    let mut cells = Vec::with_capacity(part.len().min(TOO_MANY));
    for (at, c) in part.char_indices() {
        let symbol = Symbol::of(c);
        let between =
            symbol == Symbol::Other && (c.is_whitespace() || is_frame(c) || c == ',' || c == ';');
        if !between && cells.len() < TOO_MANY {
            cells.push(Token {
                symbol,
                bytes: start + at as u32..start + (at + c.len_utf8()) as u32,
            });
        }
    }
    cells
}

/// The cells of a list of rows, such as `[[1, 0], [0, 2]]`; or, if one row has another length than the first, of that alone.
fn nested(text: &str, content: &str) -> Option<Vec<Token>> {
    let inside = content.get(content.find('[')?..content.rfind(']')?)?[1..]
        .trim_start()
        .strip_prefix('[')?;
    let rows = inside
        .split('[')
        .map(|row| row.split(']').next().unwrap_or(row));
    let rows = Vec::from_iter(rows.take(TOO_MANY).map(|row| {
        let cells = row
            .split(|c: char| c == ',' || c.is_whitespace())
            .filter(|word| !word.is_empty());
        words(text, cells.map(|word| word.trim_matches(is_frame)))
    }));
    let odd = rows.iter().find(|row| row.len() != rows[0].len());
    (rows.len() >= 4 && rows[0].len() >= 4).then(|| odd.cloned().unwrap_or_else(|| rows.concat()))
}

/// The cells of a row such as `| 5   7 |   3   |`, if it has no other blanks: boxes of one width, and two or three columns for a cell.
fn spaces_as_blanks(text: &str, content: &str) -> Option<Vec<Token>> {
    let boxes = Vec::from_iter(
        content
            .trim()
            .strip_prefix(is_bar)?
            .strip_suffix(is_bar)?
            .split(is_bar),
    );
    let width = boxes[0].len();
    let with_pitch = |pitch: usize| {
        let mut cells = Vec::new();
        for part in &boxes {
            for (at, c) in part.char_indices() {
                let start = offset(text, part) + at as u32;
                let symbol = Symbol::of(c);
                match (c, at % pitch == 1) {
                    (' ', false) => {}
                    (' ', true) => cells.push(Token {
                        symbol: Symbol::Blank,
                        bytes: start..start + 1,
                    }),
                    (_, true) if c.is_ascii_alphanumeric() && !symbol.is_blank() => {
                        cells.push(Token {
                            symbol,
                            bytes: start..start + 1,
                        });
                    }
                    _ => return None,
                }
            }
        }
        cells
            .iter()
            .any(|cell| cell.symbol == Symbol::Blank)
            .then_some(cells)
    };
    let pitches = [(2, width % 2 == 1), (3, width % 3 == 0)]
        .into_iter()
        .filter(|it| it.1);
    let is_even =
        boxes.len() > 1 && width <= 3 * LARGEST && boxes.iter().all(|part| part.len() == width);
    let readings = pitches
        .filter(|_| is_even)
        .filter_map(|it| with_pitch(it.0));
    readings
        .filter(|cells| cells.len() >= 4)
        .min_by_key(|cells| cells.len() != boxes.len().pow(2))
}

/// The cells of a row of a 9x9 grid in which every cell has its digit or its pencil marks.
fn pencilled<'a>(text: &'a str, words: impl Iterator<Item = &'a str>) -> Option<Vec<Token>> {
    let token = |word| {
        Some(Token {
            symbol: Symbol::of_marks(word)?,
            bytes: offset(text, word)..offset(text, word) + word.len() as u32,
        })
    };
    words
        .take(10)
        .map(token)
        .collect::<Option<Vec<_>>>()
        .filter(|cells| cells.len() == 9)
}

/// The text with the usual symbols in place of these, and `?` for any other letter or digit; and the place in the
/// text of each byte of that, and of its end.
fn translate(text: &str, symbols: &Symbols) -> (String, Vec<u32>) {
    let mut translated = String::new();
    let mut offsets = Vec::new();
    for (at, c) in text.char_indices().filter(|it| !is_variation(it.1)) {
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

/// A cell for each word.
fn words<'a>(text: &'a str, words: impl Iterator<Item = &'a str>) -> Vec<Token> {
    let token = |word| Token {
        symbol: Symbol::of_word(word),
        bytes: offset(text, word)..offset(text, word) + word.len() as u32,
    };
    words.take(TOO_MANY).map(token).collect()
}
