//! From the lines of a file to the rows of its table: the separator, and what is no row.

use std::cell::RefCell;
use std::io::BufRead;

use super::cell::{extent, names};
use crate::format::fault::Fault;
use crate::format::reading::Reading;
use crate::text::{Cell, Lines, ReadError, Splitter};

pub(super) struct Row {
    pub line: usize,
    pub text: String,
}

impl Row {
    pub fn is_blank(&self) -> bool {
        self.text.chars().all(|c| c.is_whitespace() || ",;\"".contains(c))
    }

    pub fn is_hashed(&self) -> bool {
        self.text.trim_start().starts_with('#')
    }

    pub fn fault(&self, cell: Option<&Cell<'_>>, fault: Fault) -> ReadError<Fault> {
        // A row with a quoted line break stands on several lines.
        let bytes = cell.map_or(0..self.text.len(), |cell| cell.bytes.clone());
        let start = self.text[..bytes.start].rfind('\n').map_or(0, |at| at + 1);
        let text = self.text[start..].lines().next().unwrap_or("");
        ReadError::at(
            self.line + self.text[..start].matches('\n').count(),
            text,
            bytes.start - start..bytes.end - start,
            fault,
        )
    }
}

/// How rows are cut into cells.
pub(super) struct Cutter {
    pub separator: u8,
    /// Whether each character is a cell.
    is_packed: bool,
    splitter: RefCell<Splitter>,
}

impl Cutter {
    fn new(separator: u8) -> Self {
        Self { separator, is_packed: false, splitter: Splitter::new(separator).into() }
    }

    pub fn cells<'a>(&self, text: &'a str) -> Vec<Cell<'a>> {
        if self.is_packed {
            return text
                .match_indices(['0', '1'])
                .map(|(at, bit)| Cell { text: bit.into(), bytes: at..at + 1 })
                .collect();
        }
        let cells = self.splitter.borrow_mut().split(text);
        if self.separator != b' ' || !text.contains(|c: char| c.is_whitespace() && c != ' ') {
            return cells;
        }
        let place = |word: &'a str| word.as_ptr().addr() - text.as_ptr().addr();
        let words = |cell: Cell<'a>| match &text[cell.bytes.clone()] {
            quoted if quoted.starts_with('"') => vec![cell],
            piece => piece
                .split_whitespace()
                .map(|word| Cell { text: word.into(), bytes: place(word)..place(word) + word.len() })
                .collect(),
        };
        cells.into_iter().flat_map(words).collect()
    }

    /// The separator that makes the most bits of a row.
    pub fn for_row(text: &str) -> Self {
        let candidates = b" \t;,".iter().copied().filter(|&it| it == b' ' || text.as_bytes().contains(&it));
        let merit = |cutter: &Self| {
            let cells = cutter.cells(text);
            (cells.len() > 1, cells.len() as i64 - 2 * names(&cells) as i64)
        };
        candidates.map(Self::new).max_by_key(merit).expect("there is a candidate")
    }

    /// Whether a row has the shape of the `last`, and some bit after its first cell.
    fn is_like(&self, row: &Row, last: &[Cell<'_>]) -> bool {
        let cells = self.cells(&row.text);
        cells.len() == last.len() && cells.iter().skip(1).any(|cell| !cell.is_empty() && !cell.is_name())
    }

    /// Drops the lines that start with `#`, but for rows with a label such as `#1`, and a header that was asked for.
    fn drop_comments(&self, rows: &mut Vec<Row>, last: &[Cell<'_>], has_header: bool) {
        let first = rows.iter().position(|row| !row.is_hashed() && !row.is_blank());
        if let Some(above) =
            first.filter(|&at| has_header && self.is_like(&rows[at], last)).and_then(|at| at.checked_sub(1))
        {
            // NumPy writes a header as a comment, and people head a column of row numbers with `#`.
            let row = &mut rows[above];
            let is_heading =
                self.separator != b' ' && self.cells(&row.text).first().is_some_and(|cell| cell.text == "#");
            let text = row.text.replacen('#', if is_heading { "\"#\"" } else { " " }, 1);
            if self.cells(&text).len() == last.len() && !self.is_like(row, last) {
                row.text = text;
            }
        }
        rows.retain(|row| {
            let is_bits = |cells: &[Cell<'_>]| names(cells) == 0 && extent(cells) > 0;
            let is_label = !row.text.trim_start().starts_with("# ");
            !row.is_hashed() || is_bits(&self.cells(&row.text)[1..]) || is_label && self.is_like(row, last)
        });
    }
}

/// The rows of a table, from its header or its first option to its last.
pub(super) struct Rows {
    pub cutter: Cutter,
    /// The blank rows above it, if nothing else is there.
    pub margin: Vec<Row>,
    pub rows: Vec<Row>,
}

impl Rows {
    pub fn read(reader: impl BufRead, reading: &Reading) -> Result<Self, ReadError<Fault>> {
        let (mut lines, mut rows) = (Lines::new(reader), Vec::new());
        while lines.advance()? {
            let text = lines.text();
            if (!text.trim().is_empty() || text.contains('\t')) && !text.starts_with("sep=") {
                rows.push(Row { line: lines.number(), text: text.to_owned() });
            }
        }
        let mut written = rows.iter().rev().filter(|row| !row.is_blank());
        let last = written.clone().find(|row| !row.is_hashed()).or_else(|| written.next());
        let last = last.ok_or_else(|| lines.fault("", Fault::Empty))?.text.clone();
        let mut cutter = Cutter::for_row(&last);
        rows = join_quoted(rows, &mut cutter.splitter.borrow_mut());
        cutter.drop_comments(
            &mut rows,
            &cutter.cells(&last),
            reading.header.unwrap_or(reading.names_columns()),
        );
        let end =
            rows.iter().rposition(|row| !row.is_blank()).ok_or_else(|| lines.fault("", Fault::Empty))?;
        rows.truncate(end + 1);
        let is_packed = |row: &Row| {
            row.text.trim().len() > 1 && row.text.trim().bytes().all(|byte| b"01".contains(&byte))
        };
        cutter.is_packed = rows.iter().all(is_packed);

        let (last, filled) =
            (cutter.cells(&last), |cells: &[Cell<'_>]| cells.iter().filter(|cell| !cell.is_empty()).count());
        let is_title = |row: &Row| {
            let cells = cutter.cells(&row.text);
            let may_be =
                cutter.separator != b' ' && !(reading.header == Some(false) && cells.len() == last.len());
            may_be && filled(&cells) == 1 && cells[0].is_name() && filled(&last) > 1
        };
        let mut titles = rows.iter().take(end).take_while(|row| row.is_blank() || is_title(row)).count();
        // Programs for contests start with the number of columns, or with both sizes.
        let sizes: Vec<_> = rows[titles]
            .text
            .split([' ', '\t', ',', ';'])
            .filter(|it| !it.is_empty())
            .map(|it| it.parse().ok())
            .collect();
        let (width, height) = (Some(last.len()), Some(end - titles));
        let are_sizes = [&[width][..], &[width, height], &[height, width]].contains(&&sizes[..]);
        if are_sizes && sizes.len() < last.len() && titles < end && names(&last) == 0 {
            titles += 1 + rows[titles + 1..].iter().take_while(|row| row.is_blank()).count();
        }
        let mut margin: Vec<Row> = rows.drain(..titles).collect();
        margin.truncate(if margin.iter().all(Row::is_blank) { titles } else { 0 });
        Ok(Self { cutter, margin, rows })
    }
}

/// Joins the lines of each row that has a line break within quotes. A quote that is never closed joins nothing.
fn join_quoted(lines: Vec<Row>, splitter: &mut Splitter) -> Vec<Row> {
    let (mut rows, mut open) = (Vec::new(), Vec::<Row>::new());
    for line in lines {
        let mut is_open = !open.is_empty();
        if line.text.contains('"') && (is_open || !line.text.starts_with('#')) {
            splitter.split(&if is_open { format!("\"{}", line.text) } else { line.text.clone() });
            is_open = splitter.is_open();
        }
        open.push(line);
        if !is_open {
            rows.extend(open.drain(..).reduce(|row, next| Row { text: row.text + "\n" + &next.text, ..row }));
        }
    }
    rows.extend(open);
    rows
}
