//! Reading a board, and the pieces that are laid on it.

use std::collections::BTreeMap;
use std::io::BufRead;

use dlx_solver::text::{Lines, ReadError};

use super::Fault;
use super::picture::{Picture, is_comment, is_layer_break, row, whole};
use crate::shape::neighbours;
use crate::{Piece, Point, Puzzle, Shape, Turning, Violation};

/// A letter on the board, and the line and the byte at which it stands.
#[derive(Clone, Copy)]
struct Letter {
    letter: char,
    line: usize,
    byte: usize,
}

/// Reads the picture of a board: `#` for a cell, and `.` or a space for a hole.
///
/// `X`, `O`, `*` and `1` are cells too, but one picture keeps to one mark;
/// and `_`, `-` and `0` holes. Marks may be parted by single
/// spaces, commas, semicolons or tabs. A line of `=` parts two layers.
/// Lines that start with `//` are comments, and so is `# words`.
///
/// # Errors
/// The first fault, with its place.
pub fn parse_board(reader: impl BufRead) -> Result<Shape, ReadError<Fault>> {
    let (board, _) = read(reader, |_| false)?;
    Ok(board)
}

/// The board, and the cells whose marks are letters.
fn read(
    reader: impl BufRead,
    is_letter: impl Fn(char) -> bool,
) -> Result<(Shape, BTreeMap<Point, Letter>), ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut picture = Picture::default();
    // Each letter, with the position of its cell in the picture.
    let mut letters = Vec::new();
    // A blank line after a row ends the board, unless another layer is announced.
    let mut has_ended = false;
    while lines.advance()? {
        let line = lines.text();
        if line.trim().is_empty() {
            has_ended = picture.rows > 0;
            continue;
        }
        if is_comment(line) {
            continue;
        }

        let cells = row(line, &is_letter).map_err(|stray| lines.fault(stray, Fault::Mark))?;
        if is_layer_break(line) {
            has_ended = false;
        }
        if has_ended && !cells.is_empty() {
            return Err(lines.fault(line, Fault::SecondBoard));
        }
        for (position, cell) in (picture.len()..).zip(&cells) {
            if is_letter(cell.mark) {
                let letter = Letter {
                    letter: cell.mark,
                    line: lines.number(),
                    byte: cell.text.as_ptr().addr() - line.as_ptr().addr(),
                };
                letters.push((position, letter));
            }
        }
        picture.add(&lines, &cells, &is_letter)?;
    }

    let shape = picture.shape().map_err(|fault| lines.fault("", fault))?;
    let letters = letters
        .into_iter()
        .map(|(position, letter)| (shape.points()[position], letter))
        .collect();
    Ok((shape, letters))
}

/// Reads a board as [`parse_board`] does, and gives the puzzle of covering it with these pieces.
///
/// Where the cells are drawn as `#`, a letter or a digit is the piece of that name, laid already. Case
/// matters only where it tells two pieces apart, or two copies that touch.
///
/// ```
/// use dlx_polyomino::{Piece, Turning, parse_puzzle};
///
/// let puzzle = parse_puzzle("OO##\nOO##\n".as_bytes(), Piece::tetrominoes(), Turning::Freely)?;
/// assert_eq!(puzzle.board().cells().len(), 8);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The first fault, with its place.
pub fn parse_puzzle(
    reader: impl BufRead,
    pieces: impl IntoIterator<Item = Piece>,
    turning: Turning,
) -> Result<Puzzle, ReadError<Fault>> {
    let text = whole(reader)?;
    let has_hashes = text
        .lines()
        .any(|line| line.contains('#') && !is_comment(line));
    let is_letter = |mark: char| has_hashes && mark.is_alphanumeric() && mark != '0';
    let (board, mut letters) = read(text.as_bytes(), is_letter)?;

    let mut puzzle = Puzzle::new(board, pieces).with_turning(turning);
    while let Some((first, Letter { letter, line, byte })) = letters.pop_first() {
        let fault = |fault| {
            let excerpt = text.lines().nth(line - 1).unwrap_or("");
            ReadError::at(line, excerpt, byte..byte + letter.len_utf8(), fault)
        };
        let Some(piece) = piece_named(puzzle.pieces(), letter) else {
            return Err(fault(Fault::UnknownPiece(letter)));
        };

        let size = puzzle.pieces()[piece].shape().cells().len();
        let points = take_copy(&mut letters, first, letter, size);
        let count = points.len();
        puzzle = match puzzle.with_laid(piece, points) {
            Ok(puzzle) => puzzle,
            Err(Violation::Copies(_)) => return Err(fault(Fault::LaidCopies(letter))),
            Err(_) => return Err(fault(Fault::LaidShape(letter, count))),
        };
    }
    Ok(puzzle)
}

/// The position of the piece that a letter names: as it stands, or else in another case.
fn piece_named(pieces: &[Piece], letter: char) -> Option<usize> {
    let names = [
        letter.to_string(),
        letter.to_uppercase().to_string(),
        letter.to_lowercase().to_string(),
    ];
    let position = |name: &String| pieces.iter().position(|piece| piece.name() == name);
    names.iter().find_map(position)
}

/// Takes the cells of one copy out of `letters`, which has lost the `first` already. They have its letter and hang together with it.
/// If those are fewer than `size`, the piece may be in parts, so it takes all with that letter.
fn take_copy(
    letters: &mut BTreeMap<Point, Letter>,
    first: Point,
    letter: char,
    size: usize,
) -> Vec<Point> {
    let mut points = vec![first];
    let mut done = 0;
    while let Some(&point) = points.get(done) {
        for next in neighbours(point) {
            if letters
                .get(&next)
                .is_some_and(|other| other.letter == letter)
            {
                letters.remove(&next);
                points.push(next);
            }
        }
        done += 1;
    }

    if points.len() < size {
        for (&point, other) in letters.iter() {
            if other.letter == letter {
                points.push(point);
            }
        }
        letters.retain(|_, other| other.letter != letter);
    }
    points
}
