//! Reading puzzle files, which hold the contest's tokens or else grids.
//!
//! The start of a file decides which. For the contest's format, [`tokens`] cuts the lines into words, [`contest`] finds
//! where each puzzle ends, and [`judge`] makes the puzzle. For grids, [`row`] works out what one line is, [`grid`]
//! gathers nine rows, and [`written`] makes the puzzle.

mod answers;
mod contest;
mod fault;
mod grid;
mod judge;
mod row;
mod tokens;
mod written;

use std::io::{self, BufRead, Chain, Cursor, Read};

use dlx_solver::text::{ReadError, TextError};

pub use self::answers::{Answer, parse_answers};
use self::contest::ContestParser;
pub use self::fault::Fault;
use self::grid::GridReader;
pub use self::grid::parse_progress;
use self::row::GridLine;
use self::written::WrittenGrid;
use crate::Puzzle;
use crate::domino::CELLS;

/// No further line is looked at for the format once so many bytes have been, nor more than this of one line.
const MOST_SAMPLED: usize = 1 << 16;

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
    let mut parser = None;
    std::iter::from_fn(move || {
        if let Some(reader) = unopened.take() {
            match FileParser::open(reader) {
                Ok(opened) => parser = Some(opened),
                Err(error) => return Some(Err(TextError::from(error).into())),
            }
        }
        let next = parser.as_mut()?.next();
        if matches!(next, Err(ReadError::Text(_))) {
            parser = None;
        }
        next.transpose()
    })
}

/// A reader whose start has been looked at.
type Rewound<R> = Chain<Cursor<Vec<u8>>, R>;

/// The parser for the format of one file.
enum FileParser<R> {
    Contest(ContestParser<Rewound<R>>),
    Grids(GridReader<Rewound<R>>),
}

impl<R: BufRead> FileParser<R> {
    fn open(mut reader: R) -> io::Result<Self> {
        let sample = Sample::read(&mut reader)?;
        let has_grids = sample.has_grids();
        let rewound = Cursor::new(sample.bytes).chain(reader);
        if has_grids {
            Ok(Self::Grids(GridReader::new(rewound)))
        } else {
            Ok(Self::Contest(ContestParser::new(rewound)))
        }
    }

    fn next(&mut self) -> Result<Option<Puzzle>, ReadError<Fault>> {
        match self {
            Self::Contest(parser) => parser.next(),
            Self::Grids(grids) => match grids.next()? {
                Some(grid) => grid.puzzle().map(Some),
                None => Ok(None),
            },
        }
    }
}

/// The first lines of a file, and the signs of each format in them.
#[derive(Default)]
struct Sample {
    bytes: Vec<u8>,
    /// How many of the contest's places they name.
    places: usize,
    /// How many cells of a grid they have, and how many of those hold a digit.
    cells: usize,
    digits: usize,
}

impl Sample {
    /// Reads as far as two of the contest's places, or the cells of one grid.
    fn read(reader: &mut impl BufRead) -> io::Result<Self> {
        let mut sample = Self::default();
        while !sample.is_enough() {
            let from = sample.bytes.len();
            let mut limited = reader.by_ref().take(MOST_SAMPLED as u64);
            let length = limited.read_until(b'\n', &mut sample.bytes)?;
            if length == 0 {
                break;
            }
            sample.count_line(from);
        }
        Ok(sample)
    }

    /// Counts the signs in the last line, which starts at this byte.
    fn count_line(&mut self, from: usize) {
        let line = String::from_utf8_lossy(&self.bytes[from..]);
        self.places += tokens::count_places(&line);

        let line = line
            .trim_end_matches(['\n', '\r'])
            .trim_start_matches('\u{FEFF}');
        if let GridLine::Cells { cells, .. } = GridLine::new(line) {
            self.cells += cells.len();
            self.digits += cells.iter().filter(|cell| cell.digit.is_some()).count();
        }
    }

    fn is_enough(&self) -> bool {
        if self.places >= 2 || self.bytes.len() >= MOST_SAMPLED {
            return true;
        }
        // A grid has at least its singles. It may take a tenth row to end it, if the first is the numbers of the columns.
        if self.digits < 9 || self.cells < CELLS {
            return false;
        }
        self.cells >= CELLS + 9 || self.first_grid().is_some()
    }

    fn first_grid(&self) -> Option<WrittenGrid> {
        GridReader::new(&self.bytes[..]).next().ok().flatten()
    }

    /// A Sudoku is left to the contest's parser, which reports it as one.
    fn has_grids(&self) -> bool {
        let has_two_rows = self.cells >= 2 * 9;
        let is_sudoku = || self.first_grid().is_some_and(|grid| grid.is_sudoku());
        self.places < 2 && has_two_rows && self.digits > 0 && !is_sudoku()
    }
}
