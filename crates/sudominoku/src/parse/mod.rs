//! Reading puzzle files, which hold the contest's tokens or else grids.

mod answers;
mod contest;
mod fault;
mod grid;
mod row;
mod tokens;

use std::io::{self, BufRead, Chain, Cursor, Read};

use dlx_solver::text::{ReadError, TextError};

pub use self::answers::{Answer, parse_answers};
use self::contest::Parser;
pub use self::fault::Fault;
use self::grid::Grids;
pub use self::grid::parse_progress;
use self::row::Row;
use crate::Puzzle;

/// Reads the puzzles of a file, one at a time.
///
/// In the contest's format a puzzle is `N`, then `N` dominoes as digit, place, digit, place, then the places of the singles
/// 1 to 9. White space, commas and semicolons all separate tokens, and case does not matter. A lone
/// `0`, `#` comments, and titles between puzzles are skipped.
///
/// Or the file holds grids: as [`Picture::text`](crate::render::Picture::text) draws them, or typed with `.` for a blank. There `-`, and `|` on a
/// line between two rows, join the halves of a domino, and the other digits are the singles.
///
/// After a [`ReadError::Fault`] reading goes on with the next puzzle; after any other error it ends.
pub fn parse(reader: impl BufRead) -> impl Iterator<Item = Result<Puzzle, ReadError<Fault>>> {
    let mut unopened = Some(reader);
    let mut form = None;
    std::iter::from_fn(move || {
        match unopened.take().map(Form::of) {
            Some(Ok(opened)) => form = Some(opened),
            Some(Err(error)) => return Some(Err(TextError::from(error).into())),
            None => {}
        }
        let next = match form.as_mut()? {
            Form::Contest(parser) => parser.next(),
            Form::Grids(grids) => grids
                .next()
                .and_then(|grid| grid.map(|grid| grid.puzzle()).transpose()),
        };
        form.take_if(|_| matches!(next, Err(ReadError::Text(_))));
        next.transpose()
    })
}

/// A reader whose start has been looked at.
type Rewound<R> = Chain<Cursor<Vec<u8>>, R>;

enum Form<R> {
    Contest(Parser<Rewound<R>>),
    Grids(Grids<Rewound<R>>),
}

impl<R: BufRead> Form<R> {
    /// Reads as far as two of the contest's places, or the cells of one grid.
    fn of(mut reader: R) -> io::Result<Self> {
        let mut start = Vec::new();
        let mut places = 0;
        let mut cells = 0;
        let mut digits = 0;
        while places < 2 && (cells < 90 || digits < 9) && start.len() < 1 << 16 {
            let from = start.len();
            if reader
                .by_ref()
                .take(1 << 16)
                .read_until(b'\n', &mut start)?
                == 0
            {
                break;
            }
            let line = String::from_utf8_lossy(&start[from..]);
            places += tokens::places(&line);
            if let Row::Cells(marks, _) = Row::new(
                line.trim_end_matches(['\n', '\r'])
                    .trim_start_matches('\u{FEFF}'),
            ) {
                cells += marks.len();
                digits += marks.iter().filter(|mark| mark.digit.is_some()).count();
            }
            if cells >= 81 && matches!(Grids::new(&start[..]).next(), Ok(Some(_))) && digits >= 9 {
                break;
            }
        }
        let is_sudoku = || {
            Grids::new(&start[..])
                .next()
                .is_ok_and(|grid| grid.is_some_and(|grid| grid.is_sudoku()))
        };
        let has_grids = places < 2 && cells >= 18 && digits > 0 && !is_sudoku();
        let rewound = Cursor::new(start).chain(reader);
        Ok(if has_grids {
            Self::Grids(Grids::new(rewound))
        } else {
            Self::Contest(Parser::new(rewound))
        })
    }
}
