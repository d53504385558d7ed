//! Finding a whole puzzle among the fields of a line. Its length is judged later, so that a solution
//! beside it cannot stand in for a damaged puzzle.

use std::cell::RefCell;

use dlx_solver::text::Splitter;

/// What parts the columns of a table with a header.
const TABLE_DELIMITERS: [char; 3] = [',', ';', '\t'];
/// What parts the fields of any line, beside white space and quotes.
const DELIMITERS: [char; 5] = [',', ';', '\t', ':', '|'];
/// A longer line, or one with more figures, is no header.
const LONGEST_HEADER: usize = 1000;
const MOST_FIGURES_IN_HEADER: usize = 9;
/// A field of up to so many bytes is a label, a rating or the like.
const LONGEST_LABEL: usize = 12;
/// A field of at least so many bytes is too long for a row, even a damaged one.
const SHORTEST_LONG_FIELD: usize = 30;
/// The names for a column of puzzles, the likeliest first.
const HEADINGS: [&str; 10] = [
    "puzzle",
    "puzzles",
    "quiz",
    "quizzes",
    "question",
    "questions",
    "problem",
    "sudoku",
    "board",
    "grid",
];

/// The column of a table that holds the puzzles.
#[derive(Clone, Copy)]
pub(super) struct PuzzleColumn {
    delimiter: char,
    position: usize,
    /// How many columns the table has.
    columns: usize,
}

/// A field without the white space and quotes around it.
fn bare(field: &str) -> &str {
    field.trim_matches(|c: char| c.is_whitespace() || c == '"')
}

/// The fields of a line, as slices of it.
pub(super) fn fields(line: &str, delimiter: char) -> Vec<&str> {
    thread_local! {
        // Making one takes far longer than splitting a line.
        static SPLITTER: RefCell<Option<(char, Splitter)>> = const { RefCell::new(None) };
    }
    SPLITTER.with_borrow_mut(|kept| {
        kept.take_if(|(its_delimiter, _)| *its_delimiter != delimiter);
        let (_, splitter) = kept.get_or_insert_with(|| (delimiter, Splitter::new(delimiter as u8)));
        let cells = splitter.split(line).into_iter();
        cells.map(|cell| bare(&line[cell.bytes])).collect()
    })
}

impl PuzzleColumn {
    /// The column that a line names, if it is a header of several words, one of them for the puzzles.
    pub fn of_header(line: &str) -> Option<Self> {
        if line.len() > LONGEST_HEADER
            || line.bytes().filter(u8::is_ascii_digit).count() > MOST_FIGURES_IN_HEADER
        {
            return None;
        }
        let delimiter = TABLE_DELIMITERS
            .into_iter()
            .find(|&delimiter| line.contains(delimiter))?;
        let names: Vec<String> = fields(line, delimiter)
            .into_iter()
            .map(str::to_lowercase)
            .collect();
        let position = HEADINGS
            .iter()
            .find_map(|heading| names.iter().position(|name| name == heading))?;

        // The first column may be an index with no name.
        let are_words = names
            .iter()
            .skip(1)
            .all(|name| name.starts_with(char::is_alphabetic));
        are_words.then_some(Self {
            delimiter,
            position,
            columns: names.len(),
        })
    }

    /// This column's field, if the line is a row of the table.
    pub fn field(self, line: &str) -> Option<&str> {
        let fields = fields(line, self.delimiter);
        let is_row = fields.len() == self.columns && fields.iter().any(|field| field.len() > 1);
        is_row.then(|| fields[self.position])
    }
}

/// The field of a line that holds a whole puzzle, or is meant to.
pub(super) struct PuzzleField<'a> {
    pub text: &'a str,
    /// Whether the line has other fields like it.
    pub has_others: bool,
}

/// The first long field with a blank in it, or else the first long one.
pub(super) fn whole_puzzle(line: &str) -> Option<PuzzleField<'_>> {
    let grids = grid_fields(line);
    let has_blank = |field: &&str| field.bytes().any(|byte| b"0.*_-Xx".contains(&byte));
    let mut puzzles = grids.iter().copied().filter(has_blank);
    if let Some(text) = puzzles.next() {
        let has_others = puzzles.any(|other| other.len() == text.len());
        return Some(PuzzleField { text, has_others });
    }

    // A full grid after anything but a short label is the solution of what stands before it.
    let full = *grids.first()?;
    let text = match field_before(line, full) {
        Some(before) if !is_label(before) => before,
        _ => full,
    };
    Some(PuzzleField {
        text,
        has_others: false,
    })
}

/// The fields of a line that look like whole grids, solved or not.
fn grid_fields(line: &str) -> Vec<&str> {
    let parts = |c: char| c.is_whitespace() || c == '"' || c == '\'' || DELIMITERS.contains(&c);
    let mut fields = Vec::from_iter(
        line.split(parts)
            .filter(|field| field.len() > LONGEST_LABEL),
    );

    let long_fields = fields.iter().filter(|field| is_long_grid(field));
    match long_fields.map(|field| field.len()).max() {
        // An identifier of hexadecimal digits is long too, but less so than the puzzle beside it.
        Some(longest) => {
            fields.retain(|field| 4 * field.len() > 3 * longest && is_long_grid(field))
        }
        None if fields.first().is_some_and(|first| first.len() == 16) => {
            fields.retain(|field| is_small_grid(field))
        }
        None => fields.clear(),
    }
    fields
}

/// Whether a field is long, and has enough digits and blanks for a grid. What follows the colon of a web address is none.
fn is_long_grid(field: &str) -> bool {
    let is_plain = |byte: &u8| matches!(byte, b'0'..=b'9' | b'.' | b'*' | b'_' | b'X' | b'x');
    let plain = field.bytes().filter(is_plain).count();
    let has_enough = 3 * plain > field.len() || (field.len() == 81 && plain > 0);
    field.len() >= SHORTEST_LONG_FIELD && has_enough && !field.starts_with("//")
}

/// Whether a field is a 4x4 grid.
fn is_small_grid(field: &str) -> bool {
    field.len() == 16 && field.bytes().all(|byte| b"01234.*_Xx".contains(&byte))
}

/// The field that a delimiter parts from this one, which is a slice of the line.
fn field_before<'a>(line: &'a str, field: &str) -> Option<&'a str> {
    let start = field.as_ptr().addr() - line.as_ptr().addr();
    let earlier = bare(&line[..start]).strip_suffix(DELIMITERS)?;
    earlier.rsplit(DELIMITERS).next().map(bare)
}

fn is_label(field: &str) -> bool {
    (1..=LONGEST_LABEL).contains(&field.len()) && !field.contains(['.', '+'])
}
