//! One line of a grid, drawn or typed.

use std::ops::Range;

use super::Fault;
use crate::Digit;

/// A cell of a row.
#[derive(Clone, Debug)]
pub(super) struct Mark {
    pub digit: Option<Digit>,
    /// Whether it belongs to the puzzle. In a drawing of a solution, only digits in brackets do.
    pub is_given: bool,
    /// Whether it shares a domino with the next cell.
    pub joins: bool,
    /// Where it is in the line, and the column at which a mark on the next line is below it.
    pub bytes: Range<usize>,
    pub column: usize,
}

#[derive(Debug)]
pub(super) enum Row {
    /// Cells, and whether the letter `A` stands before them.
    Cells(Vec<Mark>, bool),
    /// Between two typed rows: the column and the byte of each `|`.
    Bars(Vec<(usize, usize)>),
    /// Between two drawn rows: for each cell, whether the stroke below it is missing.
    Strokes(Vec<bool>),
    /// A blank line, a comment or a rule.
    Nothing,
    Title,
    /// A row with a slip at these bytes.
    Slip(Range<usize>, Fault),
}

/// Each character with its byte, and its column if tabs stop at every eighth.
fn characters(text: &str) -> impl Iterator<Item = (usize, usize, char)> {
    text.char_indices().scan(0, |next, (byte, c)| {
        let column = std::mem::replace(
            next,
            if c == '\t' {
                *next / 8 * 8 + 8
            } else {
                *next + 1
            },
        );
        Some((byte, column, c))
    })
}

fn digit(c: char) -> Option<Digit> {
    Digit::new(c.to_digit(10)? as usize)
}

fn is_cell(c: char) -> bool {
    c.is_ascii_digit() || "._*xX·".contains(c)
}

/// `|`, or what people type for it.
fn is_bar(c: char) -> bool {
    "|¦!Il".contains(c)
}

fn is_dash(c: char) -> bool {
    "-–—−".contains(c)
}

impl Row {
    pub fn new(line: &str) -> Self {
        let text = line.split('#').next().unwrap_or(line);
        let all = |test: fn(char) -> bool| text.chars().all(|c| c.is_whitespace() || test(c));
        let delimiter = [',', ';', '\t']
            .into_iter()
            .find(|&delimiter| text.matches(delimiter).count() >= 8);
        if let Some(start) = text
            .find(['┃', '┠', '┣'])
            .filter(|_| text.matches(['┃', '┠', '┣', '┨', '┫']).count() > 1)
        {
            drawn(text, start)
        } else if text.contains(is_bar) && all(|c| is_bar(c) || ",;\"".contains(c)) {
            Self::Bars(
                characters(text)
                    .filter(|it| is_bar(it.2))
                    .map(|(byte, column, _)| (column, byte))
                    .collect(),
            )
        } else if let Some(marks) = delimiter.and_then(|delimiter| delimited(text, delimiter)) {
            Self::Cells(marks, false)
        } else if all(|c| is_dash(c) || "+=|,;".contains(c) || ('─'..='╿').contains(&c))
            && !text.contains("- - - - - - - - -")
        {
            Self::Nothing
        } else {
            typed(text)
        }
    }
}

/// A line of a drawing, whose frame starts at this byte. A cell is three characters wide.
fn drawn(text: &str, start: usize) -> Row {
    let chars = Vec::from_iter(
        text[start..]
            .char_indices()
            .map(|(byte, c)| (start + byte, c)),
    );
    let cells = chars[1..].chunks_exact(4).take(9);
    if !text.contains(|c: char| c.is_alphanumeric() || c == '┊') {
        return Row::Strokes(cells.map(|cell| cell[1].1.is_whitespace()).collect());
    }
    let mut marks = Vec::new();
    for cell in cells {
        let bytes = cell[1].0..cell[2].0;
        let c = cell[1].1;
        if !is_cell(c) && !c.is_whitespace()
            || cell[0].1.is_ascii_digit()
            || cell[2].1.is_ascii_digit()
        {
            return Row::Slip(cell[0].0..cell[3].0, Fault::Cell);
        }
        marks.push(Mark {
            digit: digit(c),
            is_given: "([".contains(cell[0].1),
            joins: cell[3].1.is_whitespace(),
            bytes,
            column: 0,
        });
    }
    Row::Cells(marks, text.trim_start().starts_with('A'))
}

/// A row from a spreadsheet, in which a blank cell may be empty.
fn delimited(text: &str, delimiter: char) -> Option<Vec<Mark>> {
    let mut marks = Vec::new();
    for field in text
        .split(delimiter)
        .map(|field| field.trim_matches([' ', '"']))
    {
        // pandas and NumPy write whole numbers as floats, and a blank as NaN.
        let float = || {
            field
                .parse::<f64>()
                .ok()
                .filter(|it| it.is_nan() || it.fract() == 0.0 && *it >= 0.0)
        };
        let mark = || {
            field
                .parse()
                .ok()
                .filter(|&c| is_cell(c))
                .or_else(|| char::from_digit(float()? as u32, 10))
        };
        let c = if field.is_empty() { '.' } else { mark()? };
        let byte = field.as_ptr().addr() - text.as_ptr().addr();
        let column = text[..byte].chars().count();
        marks.extend((marks.len() < 9 || !field.is_empty()).then(|| Mark {
            digit: digit(c),
            is_given: true,
            joins: false,
            bytes: byte..byte + field.len(),
            column,
        }));
    }
    Some(marks)
}

fn typed(text: &str) -> Row {
    let is_between = |c: char| c.is_whitespace() || "|+,;\"[]()".contains(c);
    let mut chars = Vec::from_iter(characters(text).filter(|it| !is_between(it.2)).take(200));
    let label = chars
        .first()
        .map(|it| it.2.to_ascii_uppercase())
        .filter(|label| {
            ('A'..='I').contains(label) && text.trim_start()[1..].starts_with([' ', '\t', '|'])
        });
    chars.drain(..usize::from(label.is_some()));
    let cells = chars.iter().filter(|it| is_cell(it.2)).count();
    let dashes = chars.iter().filter(|it| is_dash(it.2)).count();
    let letters = chars
        .iter()
        .filter(|it| it.2.is_alphabetic() && !is_cell(it.2))
        .count();
    if letters > 2
        || cells + dashes < 7
        || cells < 9
            && chars
                .iter()
                .all(|it| !it.2.is_alphabetic() && !"._".contains(it.2))
            && !text.trim().contains(' ')
    {
        return Row::Title;
    }
    // Where they make up the number, dashes are blanks.
    let dashes_join = ![9, 81].contains(&(cells + dashes))
        || text
            .as_bytes()
            .windows(3)
            .any(|it| it[1] == b'-' && it[0] != b' ' && it[2] != b' ' && text.contains(' '));
    let mut marks: Vec<Mark> = Vec::new();
    for (byte, column, c) in chars {
        let bytes = byte..byte + c.len_utf8();
        match marks.last_mut() {
            Some(last) if is_dash(c) && dashes_join => last.joins = true,
            _ if is_cell(c) || is_dash(c) && !dashes_join => marks.push(Mark {
                digit: digit(c),
                is_given: true,
                joins: false,
                bytes,
                column,
            }),
            _ => return Row::Slip(bytes, Fault::Cell),
        }
    }
    Row::Cells(marks, label == Some('A'))
}
