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
    lo.parse()
        .ok()
        .zip(hi.parse().ok())
        .map(|(lo, hi)| lo..=hi)
        .filter(|range| !range.is_empty())
        .ok_or(Fault::Copies)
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
    match named_pieces(text.as_bytes()) {
        // A first row that is one mark, such as `X`, passes for a name until a picture turns up that has none.
        Err(ReadError::Fault(
            _,
            Fault::Nameless | Fault::DuplicateName(_) | Fault::Copies | Fault::Empty,
        )) if text
            .lines()
            .all(|line| is_comment(line) || row(line, |_| false).is_ok()) =>
        {
            unnamed_pieces(text.as_bytes())
        }
        pieces => pieces,
    }
}

fn unnamed_pieces(reader: &[u8]) -> Result<Vec<Piece>, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut pieces = Vec::new();
    let mut picture = Picture::default();
    let mut top = None;
    loop {
        let has_ended = !lines.advance()?;
        if lines.text().trim().is_empty()
            && (picture.rows > 0 || has_ended && (pieces.is_empty() || picture.len() > 0))
        {
            let place = Box::new(top.take().unwrap_or_else(|| whole_line(&lines)));
            let is_parted = picture.has_empty_column();
            let shape = std::mem::take(&mut picture).piece();
            let shape = shape.and_then(|shape| {
                if is_parted {
                    Err(Fault::UnnamedParts)
                } else {
                    Ok(shape)
                }
            });
            let shape = shape.map_err(|fault| ReadError::Fault(place, fault))?;
            let name = ('A'..='Z')
                .nth(pieces.len())
                .map_or_else(|| (pieces.len() + 1).to_string(), String::from);
            pieces.push(Piece::new(name, shape));
        } else if !lines.text().trim().is_empty() && !is_comment(lines.text()) {
            if picture.rows == 0 && is_layer_break(lines.text()) {
                return Err(lines.fault(lines.text(), Fault::Layer));
            }
            let cells =
                row(lines.text(), |_| false).map_err(|stray| lines.fault(stray, Fault::Mark))?;
            picture.add(&lines, &cells, |_| false)?;
            top.get_or_insert_with(|| whole_line(&lines));
        }
        if has_ended {
            return Ok(pieces);
        }
    }
}

fn named_pieces(reader: &[u8]) -> Result<Vec<Piece>, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut pieces = Vec::new();
    let (mut open, mut doubts): (Option<Draft>, _) = (None, Vec::new());
    let mut finish = |draft: Draft| {
        doubts.extend(draft.doubt());
        draft.finish()
    };
    while lines.advance()? {
        let line = lines.text();
        if is_comment(line)
            || line.trim().is_empty()
                && open
                    .as_ref()
                    .is_some_and(|draft| draft.picture.awaits_layer())
        {
            continue;
        }
        if let Some(draft) = open.as_mut().filter(|_| !line.trim().is_empty()) {
            match row(line, |mark| draft.name.parse() == Ok(mark)) {
                // `X` and `O` are marks and names too: under a picture drawn without them, they are names.
                Ok(cells) if draft.takes(line) => {
                    draft.picture.add(&lines, &cells, |_| false)?;
                    draft.marks.push_str(line);
                    continue;
                }
                Err(stray)
                    if draft.picture.rows == 0
                        || line.contains(|mark| {
                            "#*".contains(mark)
                                || FILLED.contains(mark)
                                    && draft.marks.contains(mark)
                                    && !line.contains(' ')
                        }) =>
                {
                    return Err(lines.fault(stray, Fault::Mark));
                }
                _ => {}
            }
        }
        pieces.extend(open.take().map(&mut finish).transpose()?);
        if !line.trim().is_empty() {
            open = Some(Draft::start(&lines, &pieces)?);
        }
    }
    pieces.extend(open.map(&mut finish).transpose()?);
    // If any piece plainly has a name, so have the others.
    if doubts.len() == pieces.len() {
        return Err(doubts
            .into_iter()
            .next()
            .unwrap_or_else(|| lines.fault("", Fault::Empty)));
    }
    Ok(pieces)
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
    fn start(lines: &Lines<impl BufRead>, earlier: &[Piece]) -> Result<Self, ReadError<Fault>> {
        let line = lines
            .text()
            .trim_matches(|c: char| c.is_whitespace() || c == ',');
        let (name, rest) = line
            .split_once(|c: char| c.is_whitespace() || c == ',')
            .unwrap_or((line, ""));
        let name = name.trim_end_matches(':');
        let rest = rest.trim();
        if is_layer_break(line) {
            return Err(lines.fault(line, Fault::Layer));
        } else if !name.contains(char::is_alphanumeric)
            || name.len() > 1 && row(line, |_| false).is_ok() && rest.is_empty()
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
        let heading = whole_line(lines);
        Ok(Self {
            name: name.to_owned(),
            copies,
            heading,
            picture: Picture::default(),
            marks: String::new(),
        })
    }

    fn takes(&self, line: &str) -> bool {
        let is_new =
            |mark: char| mark.is_alphanumeric() && mark != '0' && !self.marks.contains(mark);
        self.picture.len() == 0 || !line.trim_start().starts_with(is_new)
    }

    /// The fault to report if its heading could as well be the first row of its picture.
    fn doubt(&self) -> Option<ReadError<Fault>> {
        let letter = self
            .name
            .parse()
            .ok()
            .filter(|&letter: &char| self.marks.contains(letter))?;
        let [(column, _)] = row(&self.heading.excerpt, |mark| mark == letter).ok()?[..] else {
            return None;
        };
        let fault = || ReadError::Fault(Box::new(self.heading.clone()), Fault::NameOrRow(letter));
        self.picture.starts_in(column).then(fault)
    }

    fn finish(self) -> Result<Piece, ReadError<Fault>> {
        let shape = self
            .picture
            .piece()
            .map_err(|fault| ReadError::Fault(Box::new(self.heading), fault))?;
        Ok(Piece::new(self.name, shape).with_copies(self.copies))
    }
}
