//! Puzzles in the contest's format.
//!
//! A puzzle is read in two steps. Its extent is found first, from the kinds of its tokens alone, and
//! only then are the tokens judged. So a fault never costs the next puzzle its beginning.

use std::io::BufRead;

use dlx_solver::text::{ReadError, TextError};

use super::Fault;
use super::tokens::{Kind, Token, Tokens};
use crate::{Cell, Digit, Domino, Flaw, Puzzle};

/// More tokens than a puzzle has. Past them, some fault is certain, and the rest are not kept.
const MOST_TOKENS: usize = 200;

/// The puzzle that some bytes start with, and its length, if it is sound and written just as the contest writes it. Most are, and this is ten times
/// faster than finding each token. Anything else is left to the parser, which has all the messages.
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
    let (lines, rest) = rest.split_at_checked(10 * usize::from(count))?;
    let (last, rest) = rest.split_at_checked(27)?;
    let mut dominoes = Vec::with_capacity(count.into());
    for &line in lines.as_chunks().0 {
        let [x, b' ', a, i, b' ', y, b' ', b, j, b'\n'] = line else {
            return None;
        };
        dominoes.push(Domino::new((place(a, i)?, digit(x)?), (place(b, j)?, digit(y)?)).ok()?);
    }
    let mut singles = [Cell::new(0, 0); 9];
    for (at, &[row, column, after]) in last.as_chunks().0.iter().enumerate() {
        singles[at] = place(row, column).filter(|_| after == if at < 8 { b' ' } else { b'\n' })?;
    }
    Some((
        Puzzle::new(singles, dominoes).ok()?,
        bytes.len() - rest.len(),
    ))
}

pub(super) struct Parser<R> {
    tokens: Tokens<R>,
    /// The tokens of the present puzzle.
    taken: Vec<Token>,
    /// The first token of the next puzzle, if it had to be read to find the end of this one.
    carried: Option<Token>,
    any: bool,
}

impl<R: BufRead> Parser<R> {
    pub fn new(reader: R) -> Self {
        Self {
            tokens: Tokens::new(reader),
            taken: Vec::new(),
            carried: None,
            any: false,
        }
    }

    pub fn next(&mut self) -> Result<Option<Puzzle>, ReadError<Fault>> {
        let first = !std::mem::replace(&mut self.any, true);
        if self.carried.is_none()
            && let Some(lines) = self.tokens.between_lines()
            && let Some(puzzle) = lines.read_ahead(as_printed)?
        {
            return Ok(Some(puzzle));
        }
        let mut ended_by_zero = false;
        loop {
            self.tokens.forget(self.carried.as_ref());
            self.taken.clear();
            self.taken.extend(self.carried.take());
            if self.taken.is_empty() {
                let Some(token) = self.tokens.peek(true)? else {
                    let empty = first && !ended_by_zero;
                    return if empty {
                        Err(self.tokens.fault_at_end(Fault::Empty))
                    } else {
                        Ok(None)
                    };
                };
                if token.kind != Kind::Number(0) {
                    break;
                }
                self.take(token);
            }
            if self.taken[0].kind != Kind::Number(0)
                || self.tokens.peek(true)?.is_some_and(|next| next.is_place())
            {
                break;
            }
            ended_by_zero = true;
        }
        let complete = self.gather()?;
        self.judge(complete).map(Some).map_err(|(at, fault)| {
            let (at, fault) = self
                .short_line()
                .filter(|&end| end < at)
                .map_or((at, fault), |end| (end, Fault::ShortLine));
            self.tokens.fault(&self.taken[at], fault)
        })
    }

    /// The last token of the first line that holds only the start of a domino, where the next holds more than the rest of it.
    /// Line breaks mean nothing in a sound puzzle, but in another they show which token is missing.
    fn short_line(&self) -> Option<usize> {
        (1..self.taken.len().saturating_sub(4))
            .step_by(4)
            .find_map(|at| {
                let [first, rest @ .., next] = &self.taken[at..at + 5] else {
                    return None;
                };
                let end = rest.iter().position(|token| token.opens_line)?;
                (first.opens_line && first.is_number() && !next.opens_line).then_some(at + end)
            })
    }

    fn take(&mut self, token: Token) {
        self.tokens.advance(self.taken.len() < MOST_TOKENS);
        if self.taken.len() < MOST_TOKENS {
            self.taken.push(token);
        }
    }

    /// Takes the tokens of one puzzle, up to the end of its run of places. Tells whether the puzzle
    /// ended before the input did.
    fn gather(&mut self) -> Result<bool, TextError> {
        let mut run = 0;
        let mut run_opens_line = false;
        while let Some(token) = self.tokens.peek(false)? {
            // A place after a digit is half of a domino, and no part of the run.
            let after_digit =
                self.taken.len() > 1 && self.taken.last().is_some_and(Token::is_number);
            if self.ends_with_next_count(&token) {
                self.carried = self.taken.pop();
                return Ok(true);
            } else if token.is_place() && !after_digit {
                run_opens_line = if run == 0 {
                    token.opens_line
                } else {
                    run_opens_line
                };
                run += 1;
            } else if run >= 4 || run >= 2 && run_opens_line && token.opens_line {
                // What is left of a line of singles with a slip in it is not the next puzzle.
                if run < 9 && !token.opens_line && run + self.tokens.left_in_line() <= 10 {
                    while let Some(token) =
                        self.tokens.peek(false)?.filter(|token| !token.opens_line)
                    {
                        self.take(token);
                    }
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
        let alone = last.opens_line && next.opens_line && self.taken.len() < MOST_TOKENS;
        alone && last.is_number() && (next.is_number() || last.kind == Kind::Number(0))
    }

    /// The puzzle, or a fault with the position of its token.
    fn judge(&self, complete: bool) -> Result<Puzzle, (usize, Fault)> {
        let tokens = &self.taken;
        let kind = |at: usize| tokens.get(at).map(|token| token.kind);
        let short = |fault| {
            (
                tokens.len() - 1,
                if complete { fault } else { Fault::CutOff },
            )
        };
        let digit = |at| match kind(at) {
            Some(Kind::Number(value @ 1..=9)) => Ok(Digit::new(value).expect("it is from 1 to 9")),
            Some(_) => Err((at, Fault::Digit)),
            None => Err(short(Fault::Digit)),
        };
        let place = |at| match kind(at) {
            Some(Kind::Place(Some(cell))) => Ok(cell),
            Some(_) => Err((at, Fault::Place)),
            None => Err(short(Fault::Place)),
        };
        if !tokens.iter().any(Token::is_place)
            && (tokens.len() >= 81 || tokens.iter().any(|token| token.kind == Kind::Cells))
        {
            return Err((0, Fault::Sudoku));
        }
        let Some(Kind::Number(announced @ 0..=36)) = kind(0) else {
            return Err((0, Fault::Count));
        };
        if kind(2).is_some_and(|kind| matches!(kind, Kind::Number(_))) && tokens[1].is_place() {
            return Err((0, Fault::Count));
        }

        let mut dominoes = Vec::with_capacity(announced);
        let mut at = 1;
        let singles_start = |at: usize| {
            tokens[at..]
                .iter()
                .skip(1)
                .take(3)
                .filter(|token| token.is_place())
                .count()
                >= 2
                && tokens[at..].iter().skip(2).take(1).all(Token::is_place)
        };
        while at < tokens.len()
            && !(tokens[at].is_place() && (dominoes.len() >= announced || singles_start(at)))
            && !(dominoes.len() == announced && singles_start(at))
        {
            let x = digit(at)?;
            let a = place(at + 1)?;
            let y = digit(at + 2)?;
            let b = place(at + 3)?;
            let domino = Domino::new((a, x), (b, y));
            dominoes.push(domino.map_err(|flaw| {
                (
                    if matches!(flaw, Flaw::Double(_)) {
                        at + 2
                    } else {
                        at + 3
                    },
                    Fault::Flaw(flaw),
                )
            })?);
            at += 4;
        }
        let found = tokens.len() - at;
        if dominoes.len() != announced && (complete || found > 0) {
            return Err((0, Fault::CountDiffers(announced, dominoes.len())));
        }
        let mut singles = [Cell::new(0, 0); 9];
        for (single, at) in singles.iter_mut().zip(at..tokens.len()) {
            *single = place(at)?;
        }
        if found != 9 {
            return Err(short(Fault::Singles(found)));
        }
        Puzzle::new(singles, dominoes.iter().copied())
            .map_err(|flaw| (self.locate(flaw, &dominoes), Fault::Flaw(flaw)))
    }

    /// The token at which a flaw comes to light.
    fn locate(&self, flaw: Flaw, dominoes: &[Domino]) -> usize {
        let places = |cell| {
            (0..self.taken.len()).filter(move |&at| self.taken[at].kind == Kind::Place(Some(cell)))
        };
        let at = match flaw {
            Flaw::Overlap(cell) => places(cell).nth(1),
            Flaw::Clash(clash) => clash.cells.into_iter().flat_map(places).max(),
            Flaw::Repeated(pair) => (0..dominoes.len())
                .filter(|&at| dominoes[at].pair() == pair)
                .nth(1)
                .map(|at| 1 + 4 * at),
            _ => None,
        };
        at.unwrap_or(0)
    }
}
