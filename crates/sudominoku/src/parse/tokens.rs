//! The tokens of a puzzle file in the contest's format.

use std::io::BufRead;
use std::ops::Range;

use dlx_solver::text::{Lines, ReadError, TextError};

use super::Fault;
use crate::Cell;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TokenKind {
    Number(usize),
    /// A letter and a number; `None` if that is off the board.
    Place(Option<Cell>),
    /// A row or more of a Sudoku.
    Cells,
    /// Places with nothing between them.
    Glued,
    /// Any other word.
    Other,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    pub kind: TokenKind,
    /// The number of its line, and where it is in that.
    pub line: usize,
    pub bytes: Range<usize>,
    /// Whether it is the first of its line.
    pub opens_line: bool,
}

impl Token {
    pub fn is_number(&self) -> bool {
        matches!(self.kind, TokenKind::Number(_))
    }

    pub fn is_zero(&self) -> bool {
        self.kind == TokenKind::Number(0)
    }

    pub fn is_place(&self) -> bool {
        matches!(self.kind, TokenKind::Place(_))
    }
}

fn classify(word: &[u8]) -> TokenKind {
    if let Some(cell) = place(word) {
        TokenKind::Place(Some(cell))
    } else if is_like_place(word) {
        TokenKind::Place(None)
    } else if word.len() >= 6 && word.chunks(2).all(|pair| place(pair).is_some()) {
        TokenKind::Glued
    } else if word.len() >= 9
        && word
            .iter()
            .all(|byte| byte.is_ascii_digit() || b".|".contains(byte))
    {
        TokenKind::Cells
    } else if word.len() <= 4 {
        number(word).map_or(TokenKind::Other, TokenKind::Number)
    } else {
        TokenKind::Other
    }
}

/// The cell that a word such as `C5` names.
fn place(word: &[u8]) -> Option<Cell> {
    let [letter @ (b'A'..=b'I' | b'a'..=b'i'), figure @ b'1'..=b'9'] = *word else {
        return None;
    };
    let row = usize::from(letter.to_ascii_uppercase() - b'A');
    let column = usize::from(figure - b'1');
    Some(Cell::new(row, column))
}

/// Whether a word is a letter and then one or two figures.
fn is_like_place(word: &[u8]) -> bool {
    let [letter, figures @ ..] = word else {
        return false;
    };
    letter.is_ascii_alphabetic() && (1..=2).contains(&figures.len()) && number(figures).is_some()
}

/// The value of a few decimal figures.
fn number(figures: &[u8]) -> Option<usize> {
    let mut number = 0;
    for figure in figures {
        if !figure.is_ascii_digit() {
            return None;
        }
        number = 10 * number + usize::from(figure - b'0');
    }
    Some(number)
}

/// The bytes of the next word of a line, from `start` on. A `#` ends the line.
fn next_word(text: &str, start: usize) -> Option<Range<usize>> {
    // The usual word is letters and digits, after at most one space, and up to a space or the end.
    let bytes = text.as_bytes();
    let first = if bytes.get(start) == Some(&b' ') {
        start + 1
    } else {
        start
    };
    let length = bytes[first..]
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric())
        .count();
    let end = first + length;
    if end > first && bytes.get(end).is_none_or(|&byte| byte == b' ') {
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
pub(super) fn count_places(text: &str) -> usize {
    let words = std::iter::successors(next_word(text, 0), |word| next_word(text, word.end));
    let places = words.filter_map(|word| place(&text.as_bytes()[word]));
    places.take(9).count()
}

/// An earlier line of the present puzzle.
struct SavedLine {
    number: usize,
    /// Where its text is in `Tokens::saved`.
    bytes: Range<usize>,
}

/// The tokens of a file. It keeps the lines of the present puzzle, so that a message can quote any of them.
pub(super) struct Tokens<R> {
    lines: Lines<R>,
    /// The next token of the present line.
    next: Option<Token>,
    /// The text of the saved lines, end to end.
    saved: String,
    saved_lines: Vec<SavedLine>,
    /// Whether the present line must be saved before the next is read.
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

    /// The first token of the present line from this byte on.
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
        let Some(first) = &self.next else {
            return false;
        };
        let starts_with_figure = self.lines.text().as_bytes()[first.bytes.start].is_ascii_digit();
        if !first.opens_line || starts_with_figure || first.kind == TokenKind::Cells {
            return false;
        }

        let half_places = |token: Token| match token.kind {
            TokenKind::Place(Some(_)) | TokenKind::Glued => 2,
            TokenKind::Place(None) => 1,
            _ => 0,
        };
        self.rest_of_line().map(half_places).sum::<usize>() < 2
    }

    /// The next token, on this line or a later one.
    pub fn peek(&mut self) -> Result<Option<Token>, TextError> {
        while self.next.is_none() {
            self.save_line();
            if !self.lines.advance()? {
                break;
            }
            self.next = self.token_from(0);
        }
        Ok(self.next.clone())
    }

    /// The next token that is not in a title.
    pub fn peek_past_titles(&mut self) -> Result<Option<Token>, TextError> {
        loop {
            let token = self.peek()?;
            if !self.is_title() {
                return Ok(token);
            }
            self.next = None;
        }
    }

    /// Saves the present line, if a token of it has been kept.
    fn save_line(&mut self) {
        if !self.save_present {
            return;
        }
        self.save_present = false;
        let start = self.saved.len();
        self.saved.push_str(self.lines.text());
        self.saved_lines.push(SavedLine {
            number: self.lines.number(),
            bytes: start..self.saved.len(),
        });
    }

    /// The lines, if no token of the present one is left.
    pub fn between_lines(&mut self) -> Option<&mut Lines<R>> {
        self.next.is_none().then_some(&mut self.lines)
    }

    /// Moves past the token that `peek` gave. If `keep` is set, a fault can still be placed at it.
    pub fn advance(&mut self, keep: bool) {
        self.save_present |= keep;
        if let Some(token) = &self.next {
            self.next = self.token_from(token.bytes.end);
        }
    }

    /// Lets go of the tokens so far, but for one on the last saved line.
    pub fn forget(&mut self, kept: Option<&Token>) {
        let forgotten = match (kept, &self.saved_lines[..]) {
            (Some(_), [_, .., last]) => last.bytes.start,
            _ => self.saved.len(),
        };
        self.saved.drain(..forgotten);
        self.saved_lines.clear();
        if let Some(token) = kept {
            self.saved_lines.push(SavedLine {
                number: token.line,
                bytes: 0..self.saved.len(),
            });
        }
        self.save_present = false;
    }

    /// A fault at a token that has been kept.
    pub fn fault(&self, token: &Token, fault: Fault) -> ReadError<Fault> {
        let saved = self
            .saved_lines
            .iter()
            .find(|line| line.number == token.line);
        let text = match saved {
            Some(line) => &self.saved[line.bytes.clone()],
            None => self.lines.text(),
        };
        ReadError::at(token.line, text, token.bytes.clone(), fault)
    }

    pub fn fault_at_end(&self, fault: Fault) -> ReadError<Fault> {
        self.lines.fault("", fault)
    }
}
