//! One line of a grid, drawn or typed.

use std::ops::Range;

use super::Fault;
use crate::Digit;
use crate::domino::CELLS;

/// More characters than a whole grid has on one line. A typed line is not looked at beyond them.
const MOST_CHARACTERS: usize = 200;
const TAB_WIDTH: usize = 8;

/// A cell of a row.
#[derive(Clone, Debug)]
pub(super) struct WrittenCell {
    pub digit: Option<Digit>,
    /// Whether it belongs to the puzzle. In a drawing of a solution, only digits in brackets do.
    pub is_given: bool,
    /// Whether it shares a domino with the next cell.
    pub joins_next: bool,
    /// Where it is in the line.
    pub bytes: Range<usize>,
    /// The column of text at which a `|` on the next line is below it.
    pub column: usize,
}

impl WrittenCell {
    /// A cell that is typed as this character.
    fn typed(c: char, bytes: Range<usize>, column: usize) -> Self {
        Self {
            digit: digit(c),
            is_given: true,
            joins_next: false,
            bytes,
            column,
        }
    }

    /// Whether nothing at all is written for it, as in a spreadsheet.
    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }
}

/// Where a `|` stands in its line.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bar {
    pub byte: usize,
    pub column: usize,
}

/// What a line is, judged by itself.
#[derive(Debug)]
pub(super) enum GridLine {
    /// A row, or a whole grid.
    Cells {
        cells: Vec<WrittenCell>,
        /// Whether the letter `A` stands before it.
        is_row_a: bool,
    },
    /// The bars between two typed rows.
    Bars(Vec<Bar>),
    /// The line between two drawn rows.
    Strokes {
        /// For each cell, whether the stroke below it is missing.
        is_missing: Vec<bool>,
    },
    /// A blank line, a comment or a rule.
    Nothing,
    Title,
    /// A row with a slip at these bytes.
    Slip(Range<usize>, Fault),
}

/// A character, and where it stands in its line.
#[derive(Clone, Copy)]
struct Character {
    c: char,
    byte: usize,
    /// Its column on the screen, with tabs expanded.
    column: usize,
}

fn characters(text: &str) -> impl Iterator<Item = Character> {
    text.char_indices().scan(0, |next_column, (byte, c)| {
        let column = *next_column;
        *next_column = if c == '\t' {
            (column / TAB_WIDTH + 1) * TAB_WIDTH
        } else {
            column + 1
        };
        Some(Character { c, byte, column })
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

/// Whether a text has nothing but white space and characters that pass the test.
fn has_only(text: &str, test: impl Fn(char) -> bool) -> bool {
    text.chars().all(|c| c.is_whitespace() || test(c))
}

impl GridLine {
    pub fn new(line: &str) -> Self {
        let text = line.split('#').next().unwrap_or(line);
        if let Some(start) = frame_start(text) {
            drawn(text, start)
        } else if let Some(bars) = bars(text) {
            Self::Bars(bars)
        } else if let Some(cells) = delimited(text) {
            Self::Cells {
                cells,
                is_row_a: false,
            }
        } else if is_rule(text) {
            Self::Nothing
        } else {
            typed(text)
        }
    }
}

/// The byte of the left edge, if this is a line of a drawing. One heavy stroke alone does not make it one.
fn frame_start(text: &str) -> Option<usize> {
    let start = text.find(['┃', '┠', '┣'])?;
    let heavy_strokes = text.matches(['┃', '┠', '┣', '┨', '┫']).count();
    (heavy_strokes > 1).then_some(start)
}

/// The bars of a line that has nothing else, but for the separators of a spreadsheet.
fn bars(text: &str) -> Option<Vec<Bar>> {
    if !text.contains(is_bar) || !has_only(text, |c| is_bar(c) || ",;\"".contains(c)) {
        return None;
    }
    let bars = characters(text).filter(|character| is_bar(character.c));
    Some(
        bars.map(|Character { byte, column, .. }| Bar { byte, column })
            .collect(),
    )
}

/// Whether a line is blank, or a rule such as `---+---`. Nine spaced dashes are a row of blanks instead.
fn is_rule(text: &str) -> bool {
    let is_stroke = |c: char| is_dash(c) || "+=|,;".contains(c) || ('─'..='╿').contains(&c);
    has_only(text, is_stroke) && !text.contains("- - - - - - - - -")
}

/// A line of a drawing, whose frame starts at this byte. Each cell is three characters, such as `[5]`, and then a stroke.
fn drawn(text: &str, start: usize) -> GridLine {
    let inside = Vec::from_iter(characters(text).filter(|character| character.byte > start));
    let (groups, _) = inside.as_chunks::<4>();
    let groups = groups.iter().take(9);

    let is_row = text.contains(|c: char| c.is_alphanumeric() || c == '┊');
    if !is_row {
        let is_missing = groups
            .map(|[_, middle, ..]| middle.c.is_whitespace())
            .collect();
        return GridLine::Strokes { is_missing };
    }

    let mut cells = Vec::new();
    for [open, middle, close, stroke] in groups {
        let is_legible = is_cell(middle.c) || middle.c.is_whitespace();
        let is_off_centre = open.c.is_ascii_digit() || close.c.is_ascii_digit();
        if !is_legible || is_off_centre {
            return GridLine::Slip(open.byte..stroke.byte, Fault::Cell);
        }
        cells.push(WrittenCell {
            digit: digit(middle.c),
            is_given: "([".contains(open.c),
            joins_next: stroke.c.is_whitespace(),
            bytes: middle.byte..close.byte,
            column: 0,
        });
    }
    let is_row_a = text.trim_start().starts_with('A');
    GridLine::Cells { cells, is_row_a }
}

/// The cells of a row from a spreadsheet, in which a blank cell may be empty.
fn delimited(text: &str) -> Option<Vec<WrittenCell>> {
    let parts_nine_fields = |&delimiter: &char| text.matches(delimiter).count() >= 8;
    let delimiter = [',', ';', '\t'].into_iter().find(parts_nine_fields)?;

    let mut cells = Vec::new();
    for field in text.split(delimiter) {
        let field = field.trim_matches([' ', '"']);
        // Empty fields after the ninth are stray delimiters.
        if field.is_empty() && cells.len() >= 9 {
            continue;
        }
        let c = field_character(field)?;
        let byte = field.as_ptr().addr() - text.as_ptr().addr();
        let column = text[..byte].chars().count();
        cells.push(WrittenCell::typed(c, byte..byte + field.len(), column));
    }
    Some(cells)
}

/// The character that a field stands for, if it is a cell.
fn field_character(field: &str) -> Option<char> {
    if field.is_empty() {
        return Some('.');
    }
    if let Ok(c) = field.parse()
        && is_cell(c)
    {
        return Some(c);
    }

    // pandas and NumPy write whole numbers as floats, and a blank as NaN.
    let number: f64 = field.parse().ok()?;
    if number.is_nan() {
        Some('0')
    } else if number.fract() == 0.0 && number >= 0.0 {
        char::from_digit(number as u32, 10)
    } else {
        None
    }
}

/// A line such as `A  3-7 . . 5 . . . .`, or else a title.
fn typed(text: &str) -> GridLine {
    let is_between = |c: char| c.is_whitespace() || "|+,;\"[]()".contains(c);
    let marks = characters(text).filter(|character| !is_between(character.c));
    let mut marks = Vec::from_iter(marks.take(MOST_CHARACTERS));

    let label = marks.first().and_then(|first| row_label(text, first.c));
    if label.is_some() {
        marks.remove(0);
    }
    if is_title(text, &marks) {
        return GridLine::Title;
    }

    let dashes_join = do_dashes_join(text, &marks);
    let mut cells: Vec<WrittenCell> = Vec::new();
    for Character { c, byte, column } in marks {
        let bytes = byte..byte + c.len_utf8();
        if is_cell(c) || (is_dash(c) && !dashes_join) {
            cells.push(WrittenCell::typed(c, bytes, column));
        } else if is_dash(c)
            && let Some(last) = cells.last_mut()
        {
            last.joins_next = true;
        } else {
            return GridLine::Slip(bytes, Fault::Cell);
        }
    }
    let is_row_a = label == Some('A');
    GridLine::Cells { cells, is_row_a }
}

/// The letter of the row, if the first mark of a line is one and stands apart from the cells.
fn row_label(text: &str, first: char) -> Option<char> {
    let letter = first.to_ascii_uppercase();
    let is_label =
        ('A'..='I').contains(&letter) && text.trim_start()[1..].starts_with([' ', '\t', '|']);
    is_label.then_some(letter)
}

fn count(marks: &[Character], test: impl Fn(char) -> bool) -> usize {
    marks.iter().filter(|mark| test(mark.c)).count()
}

/// Whether the marks are words, too few for even a damaged row, or something like a date or a serial number.
fn is_title(text: &str, marks: &[Character]) -> bool {
    let cells = count(marks, is_cell);
    let dashes = count(marks, is_dash);
    let stray_letters = count(marks, |c| c.is_alphabetic() && !is_cell(c));
    let letters_and_blanks = count(marks, |c| c.is_alphabetic() || "._".contains(c));
    let is_number = cells < 9 && letters_and_blanks == 0 && !text.trim().contains(' ');
    stray_letters > 2 || cells + dashes < 7 || is_number
}

/// Whether the dashes of a line join cells. They are blanks instead where they make up the number of a row or a grid,
/// unless the line has spaces and yet a dash touches both its neighbours.
fn do_dashes_join(text: &str, marks: &[Character]) -> bool {
    let cells_and_dashes = count(marks, is_cell) + count(marks, is_dash);
    if cells_and_dashes != 9 && cells_and_dashes != CELLS {
        return true;
    }
    let is_tight_dash =
        |bytes: &[u8]| matches!(*bytes, [before, b'-', after] if before != b' ' && after != b' ');
    text.contains(' ') && text.as_bytes().windows(3).any(is_tight_dash)
}
