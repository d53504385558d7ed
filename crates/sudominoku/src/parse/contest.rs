//! Puzzles in the contest's format.
//!
//! A puzzle is read in two steps. This module finds its extent, from the kinds of its tokens alone. Only then does
//! [`judge`] make a puzzle of them. So a fault never costs the next puzzle its beginning.

use std::io::BufRead;

use dlx_solver::text::{ReadError, TextError};

use super::Fault;
use super::judge::judge;
use super::tokens::{Token, Tokens};
use crate::{Cell, Digit, Domino, Puzzle};

/// More tokens than a puzzle has. Past them, some fault is certain, and the rest are not kept.
const MOST_TOKENS: usize = 200;
/// The bytes in the line of a domino and in the line of the singles, as the contest prints them.
const DOMINO_LINE: usize = "3 A1 7 A2\n".len();
const SINGLES_LINE: usize = 9 * "A1 ".len();

/// The puzzle that some bytes start with, and its length, if it is sound and written just as the contest writes it.
///
/// Most are, and this is ten times faster than finding each token. Anything else is left to the parser, which has all the messages.
fn as_printed(bytes: &[u8]) -> Option<(Puzzle, usize)> {
    let place = |row: u8, column: u8| {
        let row = row.wrapping_sub(b'A');
        let column = column.wrapping_sub(b'1');
        (row < 9 && column < 9).then(|| Cell::new(row.into(), column.into()))
    };
    let digit = |figure: u8| Digit::new(figure.wrapping_sub(b'0').into());

    let (count, rest) = match *bytes {
        [ones @ b'1'..=b'9', b'\n', ref rest @ ..] => (ones - b'0', rest),
        [tens @ b'1'..=b'3', ones @ b'0'..=b'9', b'\n', ref rest @ ..] => {
            (10 * (tens - b'0') + ones - b'0', rest)
        }
        _ => return None,
    };
    let (domino_lines, rest) = rest.split_at_checked(DOMINO_LINE * usize::from(count))?;
    let (singles_line, rest) = rest.split_at_checked(SINGLES_LINE)?;

    let mut dominoes = Vec::with_capacity(count.into());
    let (lines, _) = domino_lines.as_chunks::<DOMINO_LINE>();
    for &line in lines {
        let [x, b' ', a, i, b' ', y, b' ', b, j, b'\n'] = line else {
            return None;
        };
        let one = (place(a, i)?, digit(x)?);
        let other = (place(b, j)?, digit(y)?);
        dominoes.push(Domino::new(one, other).ok()?);
    }

    let mut singles = [Cell::new(0, 0); 9];
    let (words, _) = singles_line.as_chunks();
    for (at, &[row, column, after]) in words.iter().enumerate() {
        let separator = if at < 8 { b' ' } else { b'\n' };
        singles[at] = place(row, column).filter(|_| after == separator)?;
    }

    let puzzle = Puzzle::new(singles, dominoes).ok()?;
    Some((puzzle, bytes.len() - rest.len()))
}

/// What comes next in the input.
enum Next {
    Puzzle,
    /// The end, after a lone `0`.
    ZeroAndEnd,
    End,
}

pub(super) struct ContestParser<R> {
    tokens: Tokens<R>,
    /// The tokens of the present puzzle.
    taken: Vec<Token>,
    /// The first token of the next puzzle, if it had to be read to find the end of this one.
    carried: Option<Token>,
    has_started: bool,
}

impl<R: BufRead> ContestParser<R> {
    pub fn new(reader: R) -> Self {
        Self {
            tokens: Tokens::new(reader),
            taken: Vec::new(),
            carried: None,
            has_started: false,
        }
    }

    pub fn next(&mut self) -> Result<Option<Puzzle>, ReadError<Fault>> {
        let is_first = !self.has_started;
        self.has_started = true;
        if self.carried.is_none()
            && let Some(lines) = self.tokens.between_lines()
            && let Some(puzzle) = lines.read_ahead(as_printed)?
        {
            return Ok(Some(puzzle));
        }

        match self.skip_to_puzzle()? {
            Next::Puzzle => {}
            Next::End if is_first => return Err(self.tokens.fault_at_end(Fault::Empty)),
            Next::End | Next::ZeroAndEnd => return Ok(None),
        }
        let is_complete = self.gather()?;
        match judge(&self.taken, is_complete) {
            Ok(puzzle) => Ok(Some(puzzle)),
            Err(error) => Err(self.tokens.fault(&self.taken[error.at], error.fault)),
        }
    }

    /// Moves past titles and lone zeros. The first token of the puzzle may have to be taken for that.
    fn skip_to_puzzle(&mut self) -> Result<Next, TextError> {
        let mut ending = Next::End;
        loop {
            self.tokens.forget(self.carried.as_ref());
            self.taken.clear();
            if let Some(token) = self.carried.take() {
                self.taken.push(token);
            } else {
                match self.tokens.peek_past_titles()? {
                    Some(token) if token.is_zero() => self.take(token),
                    Some(_) => return Ok(Next::Puzzle),
                    None => return Ok(ending),
                }
            }
            if !self.taken[0].is_zero() {
                return Ok(Next::Puzzle);
            }

            // A zero before a place is the count of a puzzle that has only singles.
            let next = self.tokens.peek_past_titles()?;
            if next.is_some_and(|next| next.is_place()) {
                return Ok(Next::Puzzle);
            }
            ending = Next::ZeroAndEnd;
        }
    }

    /// Moves past the token that has been peeked at, and adds it to the present puzzle.
    fn take(&mut self, token: Token) {
        let has_room = self.taken.len() < MOST_TOKENS;
        self.tokens.advance(has_room);
        if has_room {
            self.taken.push(token);
        }
    }

    fn take_rest_of_line(&mut self) -> Result<(), TextError> {
        while let Some(token) = self.tokens.peek()?
            && !token.opens_line
        {
            self.take(token);
        }
        Ok(())
    }

    /// Takes the tokens of one puzzle, up to the end of the run of places that are its singles. Tells whether the puzzle
    /// ended before the input did.
    fn gather(&mut self) -> Result<bool, TextError> {
        let mut run = 0;
        let mut run_opens_line = false;
        while let Some(token) = self.tokens.peek()? {
            if self.ends_with_next_count(&token) {
                self.carried = self.taken.pop();
                return Ok(true);
            }

            // A place after a digit is half of a domino, and no part of the run.
            let is_after_digit = matches!(&self.taken[..], [_, .., last] if last.is_number());
            // A short run is taken for the singles only if it has its lines to itself.
            let is_run_of_singles = run >= 4 || (run >= 2 && run_opens_line && token.opens_line);
            if token.is_place() && !is_after_digit {
                if run == 0 {
                    run_opens_line = token.opens_line;
                }
                run += 1;
            } else if is_run_of_singles {
                // What is left of a line of singles with a slip in it is not the next puzzle.
                if run < 9 && !token.opens_line && run + self.tokens.left_in_line() <= 10 {
                    self.take_rest_of_line()?;
                }
                return Ok(true);
            } else {
                run = 0;
            }

            self.take(token);
            if run >= 9 && self.tokens.left_in_line() == 0 {
                return Ok(true);
            }
        }
        Ok(run >= 9)
    }

    /// Whether the last token taken starts another puzzle, because this one lacks its singles. It is a
    /// number alone on its line, and cannot be a digit: it is 0, or no place comes next.
    fn ends_with_next_count(&self, next: &Token) -> bool {
        let [_, .., last] = &self.taken[..] else {
            return false;
        };
        let is_alone = last.opens_line && next.opens_line && self.taken.len() < MOST_TOKENS;
        is_alone && last.is_number() && (next.is_number() || last.is_zero())
    }
}
