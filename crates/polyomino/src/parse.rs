//! Reading pictures of boards and pieces.

use std::io::BufRead;
use std::ops::RangeInclusive;

use dlx_solver::text::{Lines, ReadError, Span};

use crate::{Cell, Piece, Shape, ShapeError};

const FILLED: &str = "#XxOo*1█■";
const BLANK: &str = ". _-0\u{A0}·";

/// What can be wrong in a picture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The input, or a piece in it, has no cells.
    #[error("expected a picture with at least one cell, drawn as `#`")]
    Empty,
    /// A character of a picture is neither a cell nor a gap.
    #[error("expected `#` for a cell or `.` for a gap")]
    Mark,
    /// A picture has two kinds of mark for its cells, so one of them may be meant for something else.
    #[error(
        "both `{0}` and `{1}` would be cells here: draw every cell with one mark, and a hole or a gap as `.`"
    )]
    TwoMarks(char, char),
    /// A picture of a piece has no name above it, though others have.
    #[error("expected the name of a piece above its picture, as the other pieces have")]
    Nameless,
    /// Two pieces have this name.
    #[error("the piece `{0}` is named twice")]
    DuplicateName(String),
    /// What follows a name is not a number of copies.
    #[error("expected how many copies: a number such as `2`, a range such as `0-3`, or `any`")]
    Copies,
    /// A blank line parts the rows of a board.
    #[error(
        "the board goes on after a blank line: expected one picture, with `.` for the gaps of an empty row"
    )]
    SecondBoard,
    /// The picture is too large.
    #[error(transparent)]
    Shape(ShapeError),
}

/// Reads a number of copies: `2`, a range such as `0-3` (or `0:3`, `0..3`), or `any`.
///
/// # Errors
/// [`Fault::Copies`] for anything else, and for a range that runs backwards.
pub fn parse_copies(text: &str) -> Result<RangeInclusive<u32>, Fault> {
    if text.eq_ignore_ascii_case("any") {
        return Ok(Piece::ANY);
    }
    let (lo, hi) = text.split_once("..").or_else(|| text.split_once(['-', ':'])).unwrap_or((text, text));
    lo.parse()
        .ok()
        .zip(hi.parse().ok())
        .map(|(lo, hi)| lo..=hi)
        .filter(|range| !range.is_empty())
        .ok_or(Fault::Copies)
}

/// A comment starts with `//`, or with `#`, a space and then something that no picture has. A row such as
/// `# V V #` is none, whatever its letters turn out to mean.
fn is_comment(line: &str) -> bool {
    let is_mark = |c: char| c.is_whitespace() || FILLED.contains(c) || BLANK.contains(c);
    let line = line.trim_start();
    let is_drawn = |word: &str| {
        let mut letters = word.chars().filter(|&c| !"#. ".contains(c));
        letters.next().is_none_or(|first| {
            (first.is_alphabetic() || is_mark(first)) && letters.all(|other| other == first)
        })
    };
    line.starts_with("//")
        || line.strip_prefix("# ").is_some_and(|rest| {
            rest.matches(|c| !is_mark(c)).count() > 1 && !rest.split_whitespace().all(is_drawn)
        })
}

/// What parts the marks of a row, if anything but spaces does.
fn separator(line: &str) -> Option<char> {
    [',', ';', '\t'].into_iter().find(|&separator| line.trim_end().contains(separator))
}

/// The columns of the cells in a row of a picture, or the first character that is no mark. `own` is
/// one more character that stands for a cell.
fn row(line: &str, own: Option<char>) -> Result<Vec<usize>, &str> {
    let line = line.trim_end();
    let separator = separator(line);
    let marks: Vec<&str> = separator.map_or_else(
        || line.split_inclusive(|_| true).collect(),
        |separator| line.split(separator).map(str::trim).collect(),
    );
    let is_one_of = |mark: &str, set: &str| mark.chars().count() == 1 && set.contains(mark);
    let is_cell =
        |mark: &str| is_one_of(mark, FILLED) || mark.parse().ok().is_some_and(|mark| own == Some(mark));
    match marks.iter().find(|mark| !is_cell(mark) && !mark.is_empty() && !is_one_of(mark, BLANK)) {
        Some(stray) => Err(stray),
        None => Ok((0..marks.len()).filter(|&column| is_cell(marks[column])).collect()),
    }
}

/// The rows of one picture.
#[derive(Default)]
struct Picture {
    cells: Vec<Cell>,
    rows: usize,
    /// Whether some mark, not a space, is in an even column, and whether in an odd one.
    parities: [bool; 2],
    /// The mark of its cells.
    mark: Option<char>,
}

impl Picture {
    fn add(&mut self, lines: &Lines<impl BufRead>, columns: Vec<usize>) -> Result<(), ReadError<Fault>> {
        let line = lines.text();
        for (at, mark) in line.char_indices().filter(|it| FILLED.contains(it.1)) {
            let first = *self.mark.get_or_insert(mark);
            if !first.eq_ignore_ascii_case(&mark) {
                return Err(lines.fault(&line[at..at + mark.len_utf8()], Fault::TwoMarks(first, mark)));
            }
        }
        self.cells.extend(columns.into_iter().map(|column| (self.rows, column)));
        self.rows += 1;
        let delimited = separator(line).is_some();
        for (column, mark) in line.chars().enumerate() {
            self.parities[column % 2] |= !mark.is_whitespace() || delimited;
        }
        Ok(())
    }

    fn shape(self) -> Result<Shape, Fault> {
        // Marks with a space between every two are set out for looks.
        let step = if self.parities == [true; 2] { 1 } else { 2 };
        let empty = self.cells.is_empty();
        Shape::new(self.cells.into_iter().map(|(row, column)| (row, column / step)))
            .map_err(|error| if empty { Fault::Empty } else { Fault::Shape(error) })
    }
}

/// Reads the picture of a board: `#` for a cell, and `.` or a space for a hole.
///
/// `X`, `O`, `*` and `1` are cells too, but one picture keeps to one mark;
/// and `_`, `-` and `0` holes. Marks may be parted by single
/// spaces, commas, semicolons or tabs. Lines that start with `//` are comments, and so is `# words`.
///
/// # Errors
/// The first fault, with its place.
pub fn parse_board(reader: impl BufRead) -> Result<Shape, ReadError<Fault>> {
    let (mut lines, mut picture, mut ended) = (Lines::new(reader), Picture::default(), false);
    while lines.advance()? {
        let line = lines.text();
        if line.trim().is_empty() {
            ended = picture.rows > 0;
        } else if !is_comment(line) {
            let columns = row(line, None).map_err(|stray| lines.fault(stray, Fault::Mark))?;
            if ended && !columns.is_empty() {
                return Err(lines.fault(line, Fault::SecondBoard));
            }
            picture.add(&lines, columns)?;
        }
    }
    picture.shape().map_err(|fault| lines.fault("", fault))
}

/// Reads pieces. Each is a line with its name and, unless it is used once, its copies
/// ([`parse_copies`]); then its picture, as for [`parse_board`]; then a blank line. In a file of
/// pictures alone, each piece is used once, and they are named `A`, `B` and so on.
///
/// ```
/// let pieces = dlx_polyomino::parse_pieces("corner 2\n##\n#.\n\ndot any\n#\n".as_bytes())?;
/// assert_eq!((pieces[0].shape().cells().len(), pieces[0].copies()), (3, 2..=2));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// The first fault, with its place.
pub fn parse_pieces(reader: impl BufRead) -> Result<Vec<Piece>, ReadError<Fault>> {
    let (mut lines, mut text) = (Lines::new(reader), String::new());
    while lines.advance()? {
        text.extend([lines.text(), "\n"]);
    }
    match named_pieces(text.as_bytes()) {
        // A first row that is one mark, such as `X`, passes for a name until a picture turns up that has none.
        Err(ReadError::Fault(
            _,
            Fault::Nameless | Fault::DuplicateName(_) | Fault::Copies | Fault::Empty,
        )) if text.lines().all(|line| is_comment(line) || row(line, None).is_ok()) => {
            unnamed_pieces(text.as_bytes())
        }
        pieces => pieces,
    }
}

fn unnamed_pieces(reader: &[u8]) -> Result<Vec<Piece>, ReadError<Fault>> {
    let (mut lines, mut pieces, mut picture) = (Lines::new(reader), Vec::new(), Picture::default());
    loop {
        let has_ended = !lines.advance()?;
        if lines.text().trim().is_empty() && (picture.rows > 0 || has_ended && pieces.is_empty()) {
            let shape = std::mem::take(&mut picture).shape().map_err(|fault| lines.fault("", fault))?;
            let name =
                ('A'..='Z').nth(pieces.len()).map_or_else(|| (pieces.len() + 1).to_string(), String::from);
            pieces.push(Piece::new(name, shape));
        } else if !lines.text().trim().is_empty() && !is_comment(lines.text()) {
            picture.add(&lines, row(lines.text(), None).map_err(|stray| lines.fault(stray, Fault::Mark))?)?;
        }
        if has_ended {
            return Ok(pieces);
        }
    }
}

fn named_pieces(reader: &[u8]) -> Result<Vec<Piece>, ReadError<Fault>> {
    let (mut lines, mut pieces) = (Lines::new(reader), Vec::new());
    let mut open: Option<Draft> = None;
    while lines.advance()? {
        let line = lines.text();
        if is_comment(line) {
            continue;
        }
        if let Some(draft) = open.as_mut().filter(|_| !line.trim().is_empty()) {
            match row(line, draft.name.parse().ok()) {
                // `X` and `O` are marks and names too: under a picture drawn without them, they are names.
                Ok(columns) if draft.takes(line) => {
                    draft.picture.add(&lines, columns)?;
                    draft.marks.push_str(line);
                    continue;
                }
                Err(stray)
                    if draft.picture.rows == 0
                        || line.contains(|mark| {
                            "#*".contains(mark)
                                || FILLED.contains(mark) && draft.marks.contains(mark) && !line.contains(' ')
                        }) =>
                {
                    return Err(lines.fault(stray, Fault::Mark));
                }
                _ => {}
            }
        }
        pieces.extend(open.take().map(Draft::finish).transpose()?);
        if !line.trim().is_empty() {
            open = Some(Draft::start(&lines, &pieces)?);
        }
    }
    pieces.extend(open.map(Draft::finish).transpose()?);
    if pieces.is_empty() { Err(lines.fault("", Fault::Empty)) } else { Ok(pieces) }
}

/// A piece whose picture is being read.
struct Draft {
    name: String,
    copies: RangeInclusive<u32>,
    heading: Span,
    picture: Picture,
    /// The text of the picture so far.
    marks: String,
}

impl Draft {
    fn start(lines: &Lines<impl BufRead>, earlier: &[Piece]) -> Result<Self, ReadError<Fault>> {
        let line = lines.text().trim_matches(|c: char| c.is_whitespace() || c == ',');
        let (name, rest) = line.split_once(|c: char| c.is_whitespace() || c == ',').unwrap_or((line, ""));
        let (name, rest) = (name.trim_end_matches(':'), rest.trim());
        if !name.contains(char::is_alphanumeric)
            || name.len() > 1 && row(line, None).is_ok() && rest.is_empty()
        {
            return Err(lines.fault(line, Fault::Nameless));
        }
        if earlier.iter().any(|piece| piece.name() == name) {
            return Err(lines.fault(name, Fault::DuplicateName(name.to_owned())));
        }
        let copies = if rest.is_empty() {
            1..=1
        } else {
            parse_copies(rest).map_err(|fault| lines.fault(rest, fault))?
        };
        let heading = Span::new(lines.number(), lines.text(), 0..lines.text().len());
        Ok(Self { name: name.to_owned(), copies, heading, picture: Picture::default(), marks: String::new() })
    }

    fn takes(&self, line: &str) -> bool {
        let is_new = |mark: char| mark.is_alphanumeric() && mark != '0' && !self.marks.contains(mark);
        self.picture.cells.is_empty() || !line.trim_start().starts_with(is_new)
    }

    fn finish(self) -> Result<Piece, ReadError<Fault>> {
        let shape = self.picture.shape().map_err(|fault| ReadError::Fault(Box::new(self.heading), fault))?;
        Ok(Piece::new(self.name, shape).with_copies(self.copies))
    }
}
