//! Reading a file of pieces.

use std::io::BufRead;
use std::ops::RangeInclusive;

use dlx_solver::text::{Lines, ReadError, Span};

use super::Fault;
use super::picture::{FILLED, Picture, is_comment, is_layer_break, row, whole};
use crate::Piece;

/// Reads a number of copies: `2`, a range such as `0-3` (or `0:3`, `0..3`), or `any`.
///
/// # Errors
/// [`Fault::Copies`] for anything else, and for a range that runs backwards.
pub fn parse_copies(text: &str) -> Result<RangeInclusive<u32>, Fault> {
    if text.eq_ignore_ascii_case("any") {
        return Ok(Piece::ANY);
    }
    let (lo, hi) = text
        .split_once("..")
        .or_else(|| text.split_once(['-', ':']))
        .unwrap_or((text, text));
    match (lo.parse(), hi.parse()) {
        (Ok(lo), Ok(hi)) if lo <= hi => Ok(lo..=hi),
        _ => Err(Fault::Copies),
    }
}

/// Reads pieces. Each is a line with its name and, unless it is used once, its copies
/// ([`parse_copies`]); then its picture, as for [`parse_board`](super::parse_board); then a blank line. In a file of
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
    let text = whole(reader)?;
    let named = named_pieces(text.as_bytes());

    // A first row that is one mark, such as `X`, passes for a name until a picture turns up that has none.
    let may_lack_names = matches!(
        named,
        Err(ReadError::Fault(
            _,
            Fault::Nameless | Fault::DuplicateName(_) | Fault::Copies | Fault::Empty
        ))
    );
    let needs_no_name = |line| is_comment(line) || row(line, |_| false).is_ok();
    if may_lack_names && text.lines().all(needs_no_name) {
        return unnamed_pieces(text.as_bytes());
    }
    named
}

/// Reads a file of pictures alone.
fn unnamed_pieces(reader: &[u8]) -> Result<Vec<Piece>, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut pieces = Vec::new();
    let mut picture = Picture::default();
    // The first line of the picture, where any fault in its shape is placed.
    let mut top = None;
    loop {
        let has_ended = !lines.advance()?;
        let line = lines.text();
        if line.trim().is_empty() {
            // The end of the file also ends a picture that awaits a layer. If there has been no picture, it ends an empty one.
            let is_cut_off = has_ended && (pieces.is_empty() || picture.len() > 0);
            if picture.rows > 0 || is_cut_off {
                let place = top.take().unwrap_or_else(|| whole_line(&lines));
                let piece = unnamed_piece(std::mem::take(&mut picture), pieces.len());
                pieces.push(piece.map_err(|fault| ReadError::Fault(Box::new(place), fault))?);
            }
        } else if !is_comment(line) {
            if picture.rows == 0 && is_layer_break(line) {
                return Err(lines.fault(line, Fault::Layer));
            }
            let cells = row(line, |_| false).map_err(|stray| lines.fault(stray, Fault::Mark))?;
            picture.add(&lines, &cells, |_| false)?;
            top.get_or_insert_with(|| whole_line(&lines));
        }
        if has_ended {
            return Ok(pieces);
        }
    }
}

/// The piece of a picture that has so many before it. The names are letters, and after `Z` they are numbers.
fn unnamed_piece(picture: Picture, earlier: usize) -> Result<Piece, Fault> {
    let is_parted = picture.has_empty_column();
    let shape = picture.piece()?;
    if is_parted {
        return Err(Fault::UnnamedParts);
    }
    let name = match ('A'..='Z').nth(earlier) {
        Some(letter) => letter.to_string(),
        None => (earlier + 1).to_string(),
    };
    Ok(Piece::new(name, shape))
}

/// Reads a file in which each picture has a heading.
fn named_pieces(reader: &[u8]) -> Result<Vec<Piece>, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut finished = Finished::default();
    let mut open: Option<Draft> = None;
    while lines.advance()? {
        if is_comment(lines.text()) {
            continue;
        }
        let is_blank = lines.text().trim().is_empty();
        if let Some(draft) = &mut open {
            let is_its_line = if is_blank {
                draft.picture.awaits_layer()
            } else {
                draft.read_row(&lines)?
            };
            if is_its_line {
                continue;
            }
        }

        if let Some(draft) = open.take() {
            finished.add(draft)?;
        }
        if !is_blank {
            open = Some(Draft::start(&lines, &finished.pieces)?);
        }
    }
    if let Some(draft) = open {
        finished.add(draft)?;
    }

    // If any piece plainly has a name, so have the others.
    if finished.doubts.len() < finished.pieces.len() {
        return Ok(finished.pieces);
    }
    let first_doubt = finished.doubts.into_iter().next();
    Err(first_doubt.unwrap_or_else(|| lines.fault("", Fault::Empty)))
}

/// The named pieces that have been read.
#[derive(Default)]
struct Finished {
    pieces: Vec<Piece>,
    /// A fault for each piece whose heading could as well be its first row.
    doubts: Vec<ReadError<Fault>>,
}

impl Finished {
    fn add(&mut self, draft: Draft) -> Result<(), ReadError<Fault>> {
        if let Some(doubt) = draft.doubt() {
            self.doubts.push(doubt);
        }
        self.pieces.push(draft.finish()?);
        Ok(())
    }
}

fn whole_line(lines: &Lines<impl BufRead>) -> Span {
    Span::new(lines.number().max(1), lines.text(), 0..lines.text().len())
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
    /// Reads the present line as a heading.
    fn start(lines: &Lines<impl BufRead>, earlier: &[Piece]) -> Result<Self, ReadError<Fault>> {
        let is_between = |c: char| c.is_whitespace() || c == ',';
        let line = lines.text().trim_matches(is_between);
        let (name, rest) = line.split_once(is_between).unwrap_or((line, ""));
        let name = name.trim_end_matches(':');
        let rest = rest.trim();

        if is_layer_break(line) {
            return Err(lines.fault(line, Fault::Layer));
        }
        let is_row = name.len() > 1 && rest.is_empty() && row(line, |_| false).is_ok();
        if is_row || !name.contains(char::is_alphanumeric) {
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
        let heading = whole_line(lines);
        Ok(Self {
            name: name.to_owned(),
            copies,
            heading,
            picture: Picture::default(),
            marks: String::new(),
        })
    }

    /// Adds the present line to the picture, and tells whether it belongs there. If it does not, it is the next heading.
    fn read_row(&mut self, lines: &Lines<impl BufRead>) -> Result<bool, ReadError<Fault>> {
        let line = lines.text();
        let is_own_letter = |mark| self.name.parse() == Ok(mark);
        match row(line, is_own_letter) {
            Ok(cells) if self.takes(line) => {
                self.picture.add(lines, &cells, |_| false)?;
                self.marks.push_str(line);
                Ok(true)
            }
            Err(stray) if self.is_meant_as_row(line) => Err(lines.fault(stray, Fault::Mark)),
            _ => Ok(false),
        }
    }

    /// Whether a line with a stray character is a faulty row, rather than a heading.
    fn is_meant_as_row(&self, line: &str) -> bool {
        let is_in_use = |mark: char| FILLED.contains(mark) && self.marks.contains(mark);
        let is_one_word = !line.contains(' ');
        self.picture.rows == 0
            || line.contains(['#', '*'])
            || (is_one_word && line.contains(is_in_use))
    }

    /// Whether a line that reads as a row is one. `X` and `O` are marks and names too: under a picture drawn without them, they are names.
    fn takes(&self, line: &str) -> bool {
        let is_new =
            |mark: char| mark.is_alphanumeric() && mark != '0' && !self.marks.contains(mark);
        self.picture.len() == 0 || !line.trim_start().starts_with(is_new)
    }

    /// The fault to report if its heading could as well be the first row of its picture.
    fn doubt(&self) -> Option<ReadError<Fault>> {
        let letter: char = self.name.parse().ok()?;
        let cells = row(&self.heading.excerpt, |mark| mark == letter).ok()?;
        let [cell] = &cells[..] else {
            return None;
        };
        if !self.marks.contains(letter) || !self.picture.starts_in(cell.column) {
            return None;
        }
        let place = Box::new(self.heading.clone());
        Some(ReadError::Fault(place, Fault::NameOrRow(letter)))
    }

    fn finish(self) -> Result<Piece, ReadError<Fault>> {
        let shape = self
            .picture
            .piece()
            .map_err(|fault| ReadError::Fault(Box::new(self.heading), fault))?;
        Ok(Piece::new(self.name, shape).with_copies(self.copies))
    }
}
