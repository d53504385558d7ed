//! Finding a whole puzzle among the fields of a line. Its length is judged later, so that a solution
//! beside it cannot stand in for a damaged puzzle.

const DELIMITERS: [char; 5] = [',', ';', '\t', ':', '|'];
const HEADINGS: [&str; 10] =
    ["puzzle", "puzzles", "quiz", "quizzes", "question", "questions", "problem", "sudoku", "board", "grid"];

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

impl Column {
    /// The column that a line names, if it is a header of several words, one of them for the puzzles.
    pub fn of_header(line: &str) -> Option<Self> {
        if line.len() > 1000 || line.bytes().filter(u8::is_ascii_digit).count() > 9 {
            return None;
        }
        let delimiter = DELIMITERS[..3].iter().copied().find(|&delimiter| line.contains(delimiter))?;
        let names: Vec<String> = line.split(delimiter).map(|name| bare(name).to_lowercase()).collect();
        let position = HEADINGS.iter().find_map(|heading| names.iter().position(|name| name == heading))?;
        let are_words = names.iter().skip(1).all(|name| name.starts_with(char::is_alphabetic));
        are_words.then_some(Self { delimiter, position, columns: names.len() })
    }

    /// This column's field, if the line is a row of the table.
    pub fn field(self, line: &str) -> Option<&str> {
        let fields = line.split(self.delimiter).map(bare);
        let is_row = fields.clone().count() == self.columns && fields.clone().any(|field| field.len() > 1);
        fields.clone().nth(self.position).filter(|_| is_row)
    }
}

/// The field that holds a whole puzzle, if the line has one, and whether it has others like it: the
/// first long field with a blank in it, or else the first long one.
pub(super) fn whole_puzzle(line: &str) -> Option<(&str, bool)> {
    let fields = line.split(|c: char| c.is_whitespace() || c == '"' || DELIMITERS.contains(&c));
    let fields: Vec<&str> = fields.filter(|field| field.len() > 12).collect();
    let count = |field: &str, marks: &[u8]| field.bytes().filter(|byte| marks.contains(byte)).count();
    let is_long = |field: &str| {
        let plain = field
            .bytes()
            .filter(|byte| matches!(byte, b'0'..=b'9' | b'.' | b'*' | b'_' | b'X' | b'x'))
            .count();
        field.len() > 29
            && (3 * plain > field.len() || field.len() == 81 && plain > 0)
            && !field.starts_with("//")
    };
    let is_small =
        |field: &str| fields[0].len() == 16 && field.len() == 16 && count(field, b"01234.*_Xx") == 16;
    // An identifier of hexadecimal digits is long too, but less so than the puzzle beside it.
    let longest = fields.iter().filter(|field| is_long(field)).map(|field| field.len()).max();
    let fitting = fields.iter().copied().filter(|field| match longest {
        Some(longest) => fields.len() == 1 || 4 * field.len() > 3 * longest && is_long(field),
        None => is_small(field),
    });
    let mut puzzles = fitting.clone().filter(|field| field.bytes().any(|byte| b"0.*_-Xx".contains(&byte)));
    if let Some(puzzle) = puzzles.next() {
        return Some((puzzle, puzzles.any(|other| other.len() == puzzle.len())));
    }
    // A full grid after anything but a short label is the solution of what stands before it.
    let full = fitting.clone().next()?;
    let before = bare(&line[..full.as_ptr().addr() - line.as_ptr().addr()]).strip_suffix(DELIMITERS);
    let before = before.and_then(|before| before.rsplit(DELIMITERS).next()).map(bare);
    let is_label = |field: &&str| (1..=12).contains(&field.len()) && !field.contains(['.', '+']);
    Some((before.filter(|field| !is_label(field)).unwrap_or(full), false))
}
