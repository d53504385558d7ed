//! From the tokens of one puzzle in the contest's format to the puzzle, or to the token that is at fault.
//!
//! The first token is the count. Four tokens follow for each domino, and then nine for the singles.

use super::Fault;
use super::tokens::{Token, TokenKind};
use crate::domino::{CELLS, DOMINOES};
use crate::{Cell, Digit, Domino, Flaw, Puzzle};

/// A domino is a digit, a place, a digit and a place.
const DOMINO_TOKENS: usize = 4;

/// A fault, and the position of the token at which to report it.
pub(super) struct TokenFault {
    pub at: usize,
    pub fault: Fault,
}

impl TokenFault {
    fn new(at: usize, fault: Fault) -> Self {
        Self { at, fault }
    }
}

/// The puzzle that some tokens make. `is_complete` tells whether they ended before the input did.
pub(super) fn judge(tokens: &[Token], is_complete: bool) -> Result<Puzzle, TokenFault> {
    let tokens = PuzzleTokens {
        tokens,
        is_complete,
    };
    tokens
        .puzzle()
        .map_err(|error| match tokens.end_of_short_line() {
            // A missing token shifts all that follow, so it is the cause of any later fault.
            Some(end) if end < error.at => TokenFault::new(end, Fault::ShortLine),
            _ => error,
        })
}

struct PuzzleTokens<'a> {
    tokens: &'a [Token],
    is_complete: bool,
}

impl PuzzleTokens<'_> {
    fn puzzle(&self) -> Result<Puzzle, TokenFault> {
        if self.is_sudoku() {
            return Err(TokenFault::new(0, Fault::Sudoku));
        }
        let announced = self.count()?;

        let mut dominoes = Vec::with_capacity(announced);
        let mut at = 1;
        while !self.dominoes_end_at(at, dominoes.len(), announced) {
            dominoes.push(self.domino(at)?);
            at += DOMINO_TOKENS;
        }
        let is_cut_off = !self.is_complete && at == self.tokens.len();
        if dominoes.len() != announced && !is_cut_off {
            return Err(TokenFault::new(
                0,
                Fault::CountDiffers(announced, dominoes.len()),
            ));
        }

        let singles = self.singles(at)?;
        Puzzle::new(singles, dominoes.iter().copied()).map_err(|flaw| {
            let at = self.locate(flaw, &dominoes).unwrap_or(0);
            TokenFault::new(at, Fault::Flaw(flaw))
        })
    }

    fn kind(&self, at: usize) -> Option<TokenKind> {
        self.tokens.get(at).map(|token| token.kind)
    }

    /// Whether the tokens are the cells of a grid, with no place among them.
    fn is_sudoku(&self) -> bool {
        if self.tokens.iter().any(Token::is_place) {
            return false;
        }
        self.tokens.len() >= CELLS
            || self
                .tokens
                .iter()
                .any(|token| token.kind == TokenKind::Cells)
    }

    /// The number of dominoes that the puzzle announces.
    fn count(&self) -> Result<usize, TokenFault> {
        // If a place and a number follow, the count is missing and the first number is a digit.
        let starts_with_domino =
            matches!(self.tokens, [_, second, third, ..] if second.is_place() && third.is_number());
        match self.kind(0) {
            Some(TokenKind::Number(count)) if count <= DOMINOES && !starts_with_domino => Ok(count),
            _ => Err(TokenFault::new(0, Fault::Count)),
        }
    }

    /// Whether no further domino starts at a token, after `read` of the `announced` ones.
    fn dominoes_end_at(&self, at: usize, read: usize, announced: usize) -> bool {
        match self.tokens.get(at) {
            None => true,
            Some(token) if token.is_place() => read >= announced || self.singles_go_on_after(at),
            // The first single may have a slip in it.
            Some(_) => read == announced && self.singles_go_on_after(at),
        }
    }

    /// Whether the tokens after this one are more like singles than like the rest of a domino, which has a digit in the middle.
    fn singles_go_on_after(&self, at: usize) -> bool {
        let is_place = |ahead: usize| self.tokens.get(at + ahead).is_some_and(Token::is_place);
        is_place(2) && (is_place(1) || is_place(3))
    }

    fn domino(&self, at: usize) -> Result<Domino, TokenFault> {
        let x = self.digit(at)?;
        let a = self.place(at + 1)?;
        let y = self.digit(at + 2)?;
        let b = self.place(at + 3)?;
        Domino::new((a, x), (b, y)).map_err(|flaw| {
            let culprit = match flaw {
                Flaw::Double(_) => at + 2,
                _ => at + 3,
            };
            TokenFault::new(culprit, Fault::Flaw(flaw))
        })
    }

    /// The singles, which are all the tokens from `start` on.
    fn singles(&self, start: usize) -> Result<[Cell; 9], TokenFault> {
        let mut singles = [Cell::new(0, 0); 9];
        for (single, at) in singles.iter_mut().zip(start..self.tokens.len()) {
            *single = self.place(at)?;
        }
        let found = self.tokens.len() - start;
        if found != 9 {
            return Err(self.fault_at_end(Fault::Singles(found)));
        }
        Ok(singles)
    }

    fn digit(&self, at: usize) -> Result<Digit, TokenFault> {
        match self.kind(at) {
            Some(TokenKind::Number(value @ 1..=9)) => {
                Ok(Digit::new(value).expect("it is from 1 to 9"))
            }
            Some(_) => Err(TokenFault::new(at, Fault::Digit)),
            None => Err(self.fault_at_end(Fault::Digit)),
        }
    }

    fn place(&self, at: usize) -> Result<Cell, TokenFault> {
        match self.kind(at) {
            Some(TokenKind::Place(Some(cell))) => Ok(cell),
            Some(_) => Err(TokenFault::new(at, Fault::Place)),
            None => Err(self.fault_at_end(Fault::Place)),
        }
    }

    /// A fault at the last token. If the input ends there, that is the fault instead.
    fn fault_at_end(&self, fault: Fault) -> TokenFault {
        let fault = if self.is_complete {
            fault
        } else {
            Fault::CutOff
        };
        TokenFault::new(self.tokens.len() - 1, fault)
    }

    /// The token at which a flaw comes to light.
    fn locate(&self, flaw: Flaw, dominoes: &[Domino]) -> Option<usize> {
        let mentions = |cell| {
            let place = TokenKind::Place(Some(cell));
            (0..self.tokens.len()).filter(move |&at| self.tokens[at].kind == place)
        };
        match flaw {
            Flaw::Overlap(cell) => mentions(cell).nth(1),
            Flaw::Clash(clash) => clash.cells.into_iter().flat_map(mentions).max(),
            Flaw::Repeated(pair) => {
                let mut uses = (0..dominoes.len()).filter(|&at| dominoes[at].pair() == pair);
                let second = uses.nth(1)?;
                Some(1 + DOMINO_TOKENS * second)
            }
            _ => None,
        }
    }

    /// The last token of the first line that holds only the start of a domino, where the next holds more than the rest of it.
    /// Line breaks mean nothing in a sound puzzle, but in another they show which token is missing.
    fn end_of_short_line(&self) -> Option<usize> {
        let end = self.tokens.len().saturating_sub(DOMINO_TOKENS);
        for at in (1..end).step_by(DOMINO_TOKENS) {
            let first = &self.tokens[at];
            let rest = &self.tokens[at + 1..at + DOMINO_TOKENS];
            let next = &self.tokens[at + DOMINO_TOKENS];
            if first.opens_line
                && first.is_number()
                && !next.opens_line
                && let Some(on_first_line) = rest.iter().position(|token| token.opens_line)
            {
                return Some(at + on_first_line);
            }
        }
        None
    }
}
