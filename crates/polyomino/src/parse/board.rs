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
    read(reader, |_| false).map(|(shape, _)| shape)
}

/// The board, and the cells whose marks are letters.
fn read(
    reader: impl BufRead,
    is_letter: impl Fn(char) -> bool,
) -> Result<(Shape, BTreeMap<Point, Letter>), ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut picture = Picture::default();
    let mut letters = Vec::new();
    let mut ended = false;
    while lines.advance()? {
        let line = lines.text();
        if line.trim().is_empty() {
            ended = picture.rows > 0;
        } else if !is_comment(line) {
            let cells = row(line, &is_letter).map_err(|stray| lines.fault(stray, Fault::Mark))?;
            ended &= !is_layer_break(line);
            if ended && !cells.is_empty() {
                return Err(lines.fault(line, Fault::SecondBoard));
            }
            for (position, &(_, mark)) in (picture.len()..).zip(&cells) {
                let letter = mark.parse().ok().filter(|&it| is_letter(it));
                let byte = mark.as_ptr().addr() - line.as_ptr().addr();
                letters.extend(letter.map(|letter| {
                    (
                        position,
                        Letter {
                            letter,
                            line: lines.number(),
                            byte,
                        },
                    )
                }));
            }
            picture.add(&lines, &cells, &is_letter)?;
        }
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
    let has_letters = text
        .lines()
        .any(|line| line.contains('#') && !is_comment(line));
    let (board, mut letters) = read(text.as_bytes(), |mark| {
        has_letters && mark.is_alphanumeric() && mark != '0'
    })?;
    let mut puzzle = Puzzle::new(board, pieces).with_turning(turning);
    while let Some((&first, &Letter { letter, line, byte })) = letters.first_key_value() {
        let fault = |fault| {
            ReadError::at(
                line,
                text.lines().nth(line - 1).unwrap_or(""),
                byte..byte + letter.len_utf8(),
                fault,
            )
        };
        let named = |name: String| {
            puzzle
                .pieces()
                .iter()
                .position(|piece| piece.name() == name)
        };
        let names = [
            letter.to_string(),
            letter.to_uppercase().to_string(),
            letter.to_lowercase().to_string(),
        ];
        let piece = names
            .into_iter()
            .find_map(named)
            .ok_or_else(|| fault(Fault::UnknownPiece(letter)))?;
        let points = take_copy(
            &mut letters,
            first,
            puzzle.pieces()[piece].shape().cells().len(),
        );
        let count = points.len();
        puzzle = puzzle
            .with_laid(piece, points)
            .map_err(|violation| match violation {
                Violation::Copies(_) => fault(Fault::LaidCopies(letter)),
                _ => fault(Fault::LaidShape(letter, count)),
            })?;
    }
    Ok(puzzle)
}

/// Takes the cells that have the same letter as the first and hang together with it. If those are fewer than
/// `size`, the piece may be in parts, so it takes all with that letter.
fn take_copy(letters: &mut BTreeMap<Point, Letter>, first: Point, size: usize) -> Vec<Point> {
    let own = letters.remove(&first).map(|it| it.letter);
    let mut points = vec![first];
    let mut done = 0;
    while let Some(&point) = points.get(done) {
        let is_own = |next: &Point| {
            letters.get(next).map(|it| it.letter) == own && letters.remove(next).is_some()
        };
        points.extend(neighbours(point).filter(is_own));
        done += 1;
    }
    if points.len() < size {
        points.extend(
            letters
                .iter()
                .filter(|it| Some(it.1.letter) == own)
                .map(|it| it.0),
        );
        letters.retain(|_, it| Some(it.letter) != own);
    }
    points
}
