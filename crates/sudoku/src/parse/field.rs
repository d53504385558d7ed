//! Finding a whole puzzle among the fields of a line. Its length is judged later, so that a solution
//! beside it cannot stand in for a damaged puzzle.

use std::cell::RefCell;

use dlx_solver::text::Splitter;

const DELIMITERS: [char; 5] = [',', ';', '\t', ':', '|'];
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
pub(super) struct Column {
    delimiter: char,
    position: usize,
    columns: usize,
}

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
        kept.take_if(|it| it.0 != delimiter);
        let cells = kept
            .get_or_insert_with(|| (delimiter, Splitter::new(delimiter as u8)))
            .1
            .split(line);
        cells
            .into_iter()
            .map(|cell| bare(&line[cell.bytes]))
            .collect()
    })
}

impl Column {
    /// The column that a line names, if it is a header of several words, one of them for the puzzles.
    pub fn of_header(line: &str) -> Option<Self> {
        if line.len() > 1000 || line.bytes().filter(u8::is_ascii_digit).count() > 9 {
            return None;
        }
        let delimiter = DELIMITERS[..3]
            .iter()
            .copied()
            .find(|&delimiter| line.contains(delimiter))?;
        let names: Vec<String> = fields(line, delimiter)
            .into_iter()
            .map(str::to_lowercase)
            .collect();
        let position = HEADINGS
            .iter()
            .find_map(|heading| names.iter().position(|name| name == heading))?;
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
        (fields.len() == self.columns && fields.iter().any(|field| field.len() > 1))
            .then(|| fields[self.position])
    }
}

/// The field that holds a whole puzzle, if the line has one, and whether it has others like it: the
/// first long field with a blank in it, or else the first long one.
pub(super) fn whole_puzzle(line: &str) -> Option<(&str, bool)> {
    let fields =
        line.split(|c: char| c.is_whitespace() || c == '"' || c == '\'' || DELIMITERS.contains(&c));
    let fields: Vec<&str> = fields.filter(|field| field.len() > 12).collect();
    let count =
        |field: &str, marks: &[u8]| field.bytes().filter(|byte| marks.contains(byte)).count();
    let is_long = |field: &str| {
        let plain = field
            .bytes()
            .filter(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'*' | b'_' | b'X' | b'x'))
            .count();
        field.len() > 29
            && (3 * plain > field.len() || field.len() == 81 && plain > 0)
            && !field.starts_with("//")
    };
    let is_small = |field: &str| {
        fields[0].len() == 16 && field.len() == 16 && count(field, b"01234.*_Xx") == 16
    };
    // An identifier of hexadecimal digits is long too, but less so than the puzzle beside it.
    let longest = fields
        .iter()
        .filter(|field| is_long(field))
        .map(|field| field.len())
        .max();
    let fitting = fields.iter().copied().filter(|field| match longest {
        Some(longest) => fields.len() == 1 || 4 * field.len() > 3 * longest && is_long(field),
        None => is_small(field),
    });
    let mut puzzles = fitting
        .clone()
        .filter(|field| field.bytes().any(|byte| b"0.*_-Xx".contains(&byte)));
    if let Some(puzzle) = puzzles.next() {
        return Some((puzzle, puzzles.any(|other| other.len() == puzzle.len())));
    }
    // A full grid after anything but a short label is the solution of what stands before it.
    let full = fitting.clone().next()?;
    let before =
        bare(&line[..full.as_ptr().addr() - line.as_ptr().addr()]).strip_suffix(DELIMITERS);
    let before = before
        .and_then(|before| before.rsplit(DELIMITERS).next())
        .map(bare);
    let is_label = |field: &&str| (1..=12).contains(&field.len()) && !field.contains(['.', '+']);
    Some((
        before.filter(|field| !is_label(field)).unwrap_or(full),
        false,
    ))
}
