//! The tokens of a puzzle file.

use std::io::BufRead;
use std::ops::Range;

use dlx_solver::text::{Lines, ReadError, TextError};

use super::Fault;
use crate::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Number(usize),
    /// A letter and a number; `None` if that is off the board.
    Place(Option<Cell>),
    /// A row or more of a Sudoku.
    Cells,
    /// Places with nothing between them.
    Glued,
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: Kind,
    pub line: usize,
    pub bytes: Range<usize>,
    pub opens_line: bool,
}

impl Token {
    pub fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Number(_))
    }

    pub fn is_place(&self) -> bool {
        matches!(self.kind, Kind::Place(_))
    }
}

fn classify(word: &[u8]) -> Kind {
    let number = |digits: &[u8]| {
        digits.iter().try_fold(0, |number, digit| {
            digit
                .is_ascii_digit()
                .then(|| 10 * number + usize::from(digit - b'0'))
        })
    };
    match *word {
        [row @ (b'A'..=b'I' | b'a'..=b'i'), column @ b'1'..=b'9'] => Kind::Place(Some(Cell::new(
            usize::from(row.to_ascii_uppercase() - b'A'),
            usize::from(column - b'1'),
        ))),
        [row, ref column @ ..]
            if row.is_ascii_alphabetic()
                && (1..=2).contains(&column.len())
                && number(column).is_some() =>
        {
            Kind::Place(None)
        }
        _ if word.len() >= 6
            && word
                .chunks(2)
                .all(|pair| matches!(pair, [b'A'..=b'I' | b'a'..=b'i', b'1'..=b'9'])) =>
        {
            Kind::Glued
        }
        _ if word.len() >= 9
            && word
                .iter()
                .all(|byte| byte.is_ascii_digit() || b".|".contains(byte)) =>
        {
            Kind::Cells
        }
        _ if word.len() <= 4 => number(word).map_or(Kind::Other, Kind::Number),
        _ => Kind::Other,
    }
}

/// The bytes of the next word of a line, from `start` on. A `#` ends the line.
fn next_word(text: &str, start: usize) -> Option<Range<usize>> {
    // The usual case: letters and digits, up to a space or the end.
    let first = start + usize::from(text.as_bytes().get(start) == Some(&b' '));
    let end = first
        + text.as_bytes()[first..]
            .iter()
            .take_while(|byte| byte.is_ascii_alphanumeric())
            .count();
    if end > first && text.as_bytes().get(end).is_none_or(|&byte| byte == b' ') {
        return Some(first..end);
    }
    let separates =
        |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '\u{200B}' | '\u{FEFF}');
    let start = start + text[start..].find(|c| !separates(c))?;
    let end = text[start..]
        .find(|c| separates(c) || c == '#')
        .map_or(text.len(), |length| start + length);
    (end > start).then_some(start..end)
}

/// How many places on the board a line names, up to nine.
pub(super) fn places(text: &str) -> usize {
    let words = std::iter::successors(next_word(text, 0), |word| next_word(text, word.end));
    words
        .filter(|word| {
            matches!(
                classify(&text.as_bytes()[word.clone()]),
                Kind::Place(Some(_))
            )
        })
        .take(9)
        .count()
}

pub(super) struct Tokens<R> {
    lines: Lines<R>,
    /// The next token of the present line.
    next: Option<Token>,
    /// Earlier lines of the present puzzle, for its error message: their text, and each one's number and end.
    saved: String,
    saved_lines: Vec<(usize, usize)>,
    save_present: bool,
}

impl<R: BufRead> Tokens<R> {
    pub fn new(reader: R) -> Self {
        Self {
            lines: Lines::new(reader),
            next: None,
            saved: String::new(),
            saved_lines: Vec::new(),
            save_present: false,
        }
    }

    fn token_from(&self, start: usize) -> Option<Token> {
        let text = self.lines.text();
        let bytes = next_word(text, start)?;
        Some(Token {
            kind: classify(&text.as_bytes()[bytes.clone()]),
            line: self.lines.number(),
            bytes,
            opens_line: start == 0,
        })
    }

    fn rest_of_line(&self) -> impl Iterator<Item = Token> {
        std::iter::successors(self.next.clone(), |token| self.token_from(token.bytes.end))
    }

    /// How many tokens the present line has left, up to a dozen.
    pub fn left_in_line(&self) -> usize {
        self.rest_of_line().take(12).count()
    }

    /// A title starts with a word and holds no place. Two places that are off the board count as
    /// one, so that a damaged line of singles is not taken for a title.
    fn is_title(&self) -> bool {
        let starts_with_word = |token: &Token| {
            token.opens_line
                && !self.lines.text().as_bytes()[token.bytes.start].is_ascii_digit()
                && token.kind != Kind::Cells
        };
        let weight = |token: Token| match token.kind {
            Kind::Place(cell) => 1 + usize::from(cell.is_some()),
            Kind::Glued => 2,
            _ => 0,
        };
        self.next.as_ref().is_some_and(starts_with_word)
            && self.rest_of_line().map(weight).sum::<usize>() < 2
    }

    pub fn peek(&mut self, skip_titles: bool) -> Result<Option<Token>, TextError> {
        while self.next.is_none() || skip_titles && self.is_title() {
            if std::mem::take(&mut self.save_present) {
                self.saved.push_str(self.lines.text());
                self.saved_lines
                    .push((self.lines.number(), self.saved.len()));
            }
            self.next = None;
            if !self.lines.advance()? {
                break;
            }
            self.next = self.token_from(0);
        }
        Ok(self.next.clone())
    }

    /// The lines, if no token of the present one is left.
    pub fn between_lines(&mut self) -> Option<&mut Lines<R>> {
        self.next.is_none().then_some(&mut self.lines)
    }

    /// Moves past the token that `peek` gave. If `keep` is set, a fault can still be placed at it.
    pub fn advance(&mut self, keep: bool) {
        self.save_present |= keep;
        self.next = self
            .next
            .as_ref()
            .and_then(|token| self.token_from(token.bytes.end));
    }

    /// Lets go of the tokens so far, but for one on the last saved line.
    pub fn forget(&mut self, kept: Option<&Token>) {
        let start = kept
            .and(self.saved_lines.iter().rev().nth(1))
            .map_or(self.saved.len(), |&(_, end)| end);
        self.saved.drain(..start);
        self.saved_lines.clear();
        self.saved_lines
            .extend(kept.map(|token| (token.line, self.saved.len())));
        self.save_present = false;
    }

    pub fn fault(&self, token: &Token, fault: Fault) -> ReadError<Fault> {
        let text = match self
            .saved_lines
            .iter()
            .position(|&(number, _)| number == token.line)
        {
            Some(at) => {
                &self.saved[at
                    .checked_sub(1)
                    .map_or(0, |before| self.saved_lines[before].1)
                    ..self.saved_lines[at].1]
            }
            None => self.lines.text(),
        };
        ReadError::at(token.line, text, token.bytes.clone(), fault)
    }

    pub fn fault_at_end(&self, fault: Fault) -> ReadError<Fault> {
        self.lines.fault("", fault)
    }
}
