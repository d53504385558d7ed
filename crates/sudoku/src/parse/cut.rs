//! The ways to cut a line into cells.
//!
//! Throughout, `text` is a whole line, and every other string is a slice of it. So each cell knows its place in the line.

use super::field::fields;
use super::line::LineKind;
use super::symbol::{Symbol, Token, is_dash, least_size};
use crate::grid::LARGEST;

/// More cells than any puzzle has; a line is not looked at beyond them.
const TOO_MANY: usize = LARGEST.pow(3) + 1;
/// The smallest grid has so many cells in a row.
pub(super) const SHORTEST_ROW: usize = 4;

pub(super) fn is_bar(c: char) -> bool {
    matches!(c, '|' | '!' | '│' | '┃' | '║')
}

fn is_frame(c: char) -> bool {
    matches!(
        c,
        '|' | '+' | '!' | '/' | '[' | ']' | '"' | '\'' | '\u{2500}'..='\u{257F}'
    )
}

fn is_space_or_frame(c: char) -> bool {
    c.is_whitespace() || is_frame(c)
}

/// Cuts a line in which no one field is a whole puzzle, in the first way that fits. `content` is the line without its comment.
pub(super) fn cut(text: &str, content: &str) -> (LineKind, Vec<Token>) {
    let delimiter = delimiter(content);
    if is_rule(content) && delimiter.is_none_or(|c| c == '\t') {
        return (LineKind::Frame, characters(text, content));
    }
    if let Some(cells) = nested(text, content) {
        return (LineKind::Whole, cells);
    }

    let is_bare = content.chars().all(is_space_or_frame);
    if let Some(cells) = spaces_as_blanks(text, content) {
        let kind = if is_bare {
            LineKind::Frame
        } else {
            LineKind::Cells
        };
        return (kind, cells);
    }
    if let Some(delimiter) = delimiter {
        return delimited(text, content, delimiter);
    }

    if content.trim().is_empty() {
        (LineKind::Blank, Vec::new())
    } else if is_bare {
        (LineKind::Frame, Vec::new())
    } else {
        (LineKind::Cells, undelimited(text, content))
    }
}

/// What parts the cells of a row from a spreadsheet, if this is one.
fn delimiter(content: &str) -> Option<char> {
    let has_only_decimal_comma = |cell: &str| {
        let whole = cell.strip_suffix(",0").unwrap_or(cell);
        !whole.contains(',')
    };
    let has_decimal_commas =
        content.contains(';') && content.split(';').all(has_only_decimal_comma);
    let candidates: &[char] = if has_decimal_commas {
        &[';', '\t']
    } else {
        &[',', ';', '\t']
    };
    let parts_a_row = |&c: &char| content.matches(c).count() >= SHORTEST_ROW - 1;
    candidates.iter().copied().find(parts_a_row)
}

/// Whether a line is like `---+---+---`.
fn is_rule(content: &str) -> bool {
    let is_stroke = |&c: &char| is_dash(c) || matches!(c, '=' | '─' | '━' | '═');
    content.chars().filter(is_stroke).count() >= 3 && !content.contains(char::is_alphanumeric)
}

/// A row from a spreadsheet, or a list in brackets.
fn delimited(text: &str, content: &str, delimiter: char) -> (LineKind, Vec<Token>) {
    let row = content.trim_matches([' ', '[']);
    let row = row.split_once(']').map_or(row, |(inside, _)| inside);
    let fields = fields(row, delimiter).into_iter();
    let cells = words(
        text,
        fields.map(|word| word.trim_matches(is_space_or_frame)),
    );

    // A spreadsheet may have put the whole row into its first column.
    if cells[0].is_stray() && cells[1..].iter().all(Token::is_empty) {
        (LineKind::Cells, characters(text, row))
    } else {
        (LineKind::Delimited, cells)
    }
}

/// The cells of a row with at most spaces and a frame between them. They are its words where a cell may need several
/// characters, and else its characters.
fn undelimited(text: &str, content: &str) -> Vec<Token> {
    let spaced = content.split_whitespace();
    if spaced.clone().count() >= SHORTEST_ROW
        && spaced.clone().all(|word| Symbol::of_float(word).is_some())
    {
        return words(text, spaced);
    }

    let parts = || {
        content
            .split(is_space_or_frame)
            .filter(|word| !word.is_empty())
    };
    if let Some(cells) = pencilled(text, parts()) {
        return cells;
    }

    let cells = words(text, parts());
    let is_minus_one = |word: &str| word.starts_with("-1") && Symbol::of_word(word).is_blank();
    let has_minus_ones =
        parts().any(is_minus_one) && cells.len() >= least_size(&cells).max(SHORTEST_ROW);
    let may_have_long_cells = cells.len() >= 10 || has_minus_ones;
    if may_have_long_cells && !cells.iter().any(Token::is_stray) {
        cells
    } else {
        characters(text, content)
    }
}

fn offset(text: &str, part: &str) -> u32 {
    (part.as_ptr().addr() - text.as_ptr().addr()) as u32
}

fn word_token(text: &str, word: &str, symbol: Symbol) -> Token {
    let start = offset(text, word);
    Token {
        symbol,
        bytes: start..start + word.len() as u32,
    }
}

/// A cell for each character of `part`.
pub(super) fn characters(text: &str, part: &str) -> Vec<Token> {
    let start = offset(text, part);
    let mut cells = Vec::with_capacity(part.len().min(TOO_MANY));
    for (at, c) in part.char_indices() {
        let symbol = Symbol::of(c);
        let is_between = symbol == Symbol::Other && (is_space_or_frame(c) || c == ',' || c == ';');
        if !is_between && cells.len() < TOO_MANY {
            cells.push(Token {
                symbol,
                bytes: start + at as u32..start + (at + c.len_utf8()) as u32,
            });
        }
    }
    cells
}

/// A cell for each word.
fn words<'a>(text: &'a str, words: impl Iterator<Item = &'a str>) -> Vec<Token> {
    let token = |word| word_token(text, word, Symbol::of_word(word));
    words.take(TOO_MANY).map(token).collect()
}

/// The cells of a row of a 9x9 grid in which every cell has its digit or its pencil marks.
fn pencilled<'a>(text: &'a str, words: impl Iterator<Item = &'a str>) -> Option<Vec<Token>> {
    let mut cells = Vec::new();
    for word in words.take(10) {
        let symbol = Symbol::of_marks(word)?;
        cells.push(word_token(text, word, symbol));
    }
    (cells.len() == 9).then_some(cells)
}

/// The cells of a list of rows, such as `[[1, 0], [0, 2]]`; or, if one row has another length than the first, of that alone.
fn nested(text: &str, content: &str) -> Option<Vec<Token>> {
    let open = content.find('[')?;
    let close = content.rfind(']')?;
    let inside = content.get(open + 1..close)?.trim_start();
    let inside = inside.strip_prefix('[')?;

    let mut rows = Vec::new();
    for part in inside.split('[').take(TOO_MANY) {
        let row = part.split(']').next().unwrap_or(part);
        let cells = row
            .split(|c: char| c == ',' || c.is_whitespace())
            .filter(|word| !word.is_empty());
        rows.push(words(text, cells.map(|word| word.trim_matches(is_frame))));
    }

    let width = rows[0].len();
    if rows.len() < SHORTEST_ROW || width < SHORTEST_ROW {
        return None;
    }
    match rows.iter().find(|row| row.len() != width) {
        Some(odd) => Some(odd.clone()),
        None => Some(rows.concat()),
    }
}

/// The cells of a row such as `| 5   7 |   3   |`, if it has no other blanks: boxes of one width, and two or three columns for a cell.
fn spaces_as_blanks(text: &str, content: &str) -> Option<Vec<Token>> {
    let inside = content.trim().strip_prefix(is_bar)?.strip_suffix(is_bar)?;
    let boxes = Vec::from_iter(inside.split(is_bar));
    let width = boxes[0].len();
    if boxes.len() < 2 || width > 3 * LARGEST || boxes.iter().any(|part| part.len() != width) {
        return None;
    }

    // At a pitch of two, a box has one more space at its end.
    let narrow = if width % 2 == 1 {
        with_pitch(text, &boxes, 2)
    } else {
        None
    };
    let wide = if width % 3 == 0 {
        with_pitch(text, &boxes, 3)
    } else {
        None
    };
    // If both fit, one that makes the boxes square is the likelier.
    let is_square = |cells: &[Token]| cells.len() == boxes.len().pow(2);
    match (narrow, wide) {
        (Some(narrow), Some(wide)) if !is_square(&narrow) && is_square(&wide) => Some(wide),
        (narrow, wide) => narrow.or(wide),
    }
}

/// The cells of some boxes in which each cell takes so many columns and stands in the second, if they make a row with a space for a blank.
fn with_pitch(text: &str, boxes: &[&str], pitch: usize) -> Option<Vec<Token>> {
    let mut cells = Vec::new();
    for part in boxes {
        for (at, c) in part.char_indices() {
            let is_cell = at % pitch == 1;
            let symbol = match c {
                ' ' if !is_cell => continue,
                ' ' => Symbol::Blank,
                _ if is_cell && c.is_ascii_alphanumeric() && !Symbol::of(c).is_blank() => {
                    Symbol::of(c)
                }
                _ => return None,
            };
            cells.push(word_token(text, &part[at..=at], symbol));
        }
    }
    let has_blank = cells.iter().any(|cell| cell.symbol == Symbol::Blank);
    (has_blank && cells.len() >= SHORTEST_ROW).then_some(cells)
}
