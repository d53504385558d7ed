//! From the lines of a file to the rows of its table: the separator, and what is no row.

use std::io::BufRead;

use super::cell::{extent, names};
use super::row::{Cutter, Row};
use crate::format::fault::Fault;
use crate::format::reading::Reading;
use crate::text::{Cell, Lines, ReadError};

/// The separator is told from this many rows at each end of the file.
const SAMPLED: usize = 32;

/// The rows of a table, from its header or its first option to its last.
pub(in crate::format) struct Table {
    pub cutter: Cutter,
    /// The blank rows above it, if nothing else is there.
    pub margin: Vec<Row>,
    pub rows: Vec<Row>,
}

impl Table {
    pub fn read(reader: impl BufRead, reading: &Reading) -> Result<Self, ReadError<Fault>> {
        let (mut lines, mut rows, mut stated) = (Lines::new(reader), Vec::new(), None);
        while lines.advance()? {
            let text = lines.text();
            if let Some(rest) = text.strip_prefix("sep=") {
                stated = rest.bytes().next().filter(u8::is_ascii);
            } else if !text.trim().is_empty() || text.contains('\t') {
                rows.push(Row { line: lines.number(), text: text.to_owned() });
            }
        }
        let has_numbers = reading.has_numbers();
        let is_there = |it: &u8| rows.iter().any(|row| row.text.trim().as_bytes().contains(it));
        let stated = stated.or(reading.separator).filter(u8::is_ascii).filter(is_there);
        let mut cutter =
            stated.map_or_else(|| separator(&rows, has_numbers), |it| Cutter::reading(it, has_numbers));
        let mut rows = cutter.join_quoted(rows);
        drop_comments(&cutter, &mut rows, reading.header.unwrap_or(reading.names_columns()));
        let last = rows.iter().rposition(|row| !row.is_blank());
        rows.truncate(1 + last.ok_or_else(|| lines.fault("", Fault::Empty))?);
        cutter.is_packed = !has_numbers && rows.iter().all(Row::is_packed);
        Ok(Self::below_titles(cutter, rows, reading))
    }

    /// A title has one cell, which is no bit. Programs for contests start with the number of columns, or with both sizes.
    pub fn below_titles(cutter: Cutter, mut rows: Vec<Row>, reading: &Reading) -> Self {
        let end = rows.len() - 1;
        let last = cutter.shapes(&rows[end].text);
        let filled = |cells: &[Cell<'_>]| cells.iter().filter(|cell| !cell.is_empty()).count();
        let is_title = |row: &Row| {
            let cells = cutter.shapes(&row.text);
            let may_be =
                cutter.separator != b' ' && !(reading.header == Some(false) && cells.len() == last.len());
            may_be && filled(&cells) == 1 && cells[0].is_name() && filled(&last) > 1
        };
        let mut titles = rows.iter().take(end).take_while(|row| row.is_blank() || is_title(row)).count();
        let words = rows[titles].text.split([' ', '\t', ',', ';']).filter(|it| !it.is_empty());
        let sizes = Vec::from_iter(words.map(|it| it.parse().ok()));
        let (width, height) = (Some(last.len()), Some(end - titles));
        let are_sizes = [&[width][..], &[width, height], &[height, width]].contains(&&sizes[..]);
        if are_sizes && !cutter.has_numbers && sizes.len() < last.len() && titles < end && names(&last) == 0 {
            titles += 1 + rows[titles + 1..].iter().take_while(|row| row.is_blank()).count();
        }
        let mut margin: Vec<Row> = rows.drain(..titles).collect();
        margin.truncate(if margin.iter().all(Row::is_blank) { titles } else { 0 });
        Self { cutter, margin, rows }
    }
}

/// The tab, semicolon or comma that parts bits in the most rows. White space only parts cells if none of those does, or if
/// it alone leaves nothing but numbers, as in `1,0 0,0 1,0`.
fn separator(rows: &[Row], has_numbers: bool) -> Cutter {
    let mut sample = Vec::from_iter(rows.iter().filter(|row| !row.is_blank()));
    if sample.len() > 2 * SAMPLED {
        sample.drain(SAMPLED..sample.len() - SAMPLED);
    }
    let is_bit = |cell: &Cell<'_>| cell.is_written_bit() && !cell.text.ends_with(',');
    // The cells of the rows, but for those that are comments with this separator.
    let cut = |cutter: &Cutter| {
        let rows = sample.iter().map(|row| (row.is_hashed(), cutter.shapes(&row.text)));
        let is_row = |(is_hashed, cells): &(bool, Vec<Cell<'_>>)| {
            !is_hashed || cells[0].text != "#" && cells[1..].iter().any(is_bit)
        };
        Vec::from_iter(rows.filter(is_row).map(|it| it.1))
    };
    let last = sample.iter().rfind(|row| !row.is_hashed());
    let merit = |cutter: &Cutter| {
        let mut rows = cut(cutter);
        let (all, parts_last) = (rows.len(), last.is_some_and(|row| cutter.shapes(&row.text).len() > 1));
        rows.retain(|cells| cells.len() > 1);
        let (is_common, has_bits) = (parts_last || 2 * rows.len() > all, rows.iter().flatten().any(is_bit));
        let bits: i64 = rows.iter().map(|cells| cells.len() as i64 - 2 * names(cells) as i64).sum();
        (is_common && has_bits, is_common == (cutter.separator != b' '), is_common, rows.len(), bits)
    };
    let present = b"\t;,".iter().filter(|it| sample.iter().any(|row| row.text.as_bytes().contains(it)));
    let best =
        [b' '].iter().chain(present).copied().map(|it| Cutter::reading(it, has_numbers)).max_by_key(merit);
    let (best, spaced) = (best.expect("white space is a candidate"), Cutter::reading(b' ', has_numbers));
    let (cells, words) = (cut(&best), cut(&spaced));
    let is_run = |cell: &Cell<'_>| cell.text.contains(char::is_whitespace);
    let are_numbers = words.last().is_some_and(|last| {
        last.iter().all(|word| word.number().is_some()) && words.iter().all(|row| row.len() == last.len())
    });
    if are_numbers && words.len() == cells.len() && cells.last().is_some_and(|last| last.iter().any(is_run)) {
        spaced
    } else {
        best
    }
}

/// A line that starts with `#` is a comment, unless it has the cells of a row, or is the header.
fn drop_comments(cutter: &Cutter, rows: &mut Vec<Row>, expects_header: bool) {
    let written = rows.iter().rev().filter(|row| !row.is_blank());
    let example = written.clone().find(|row| !row.is_hashed()).or(written.clone().next());
    let width = example.map_or(0, |row| cutter.shapes(&row.text).len());
    // `0, 1` and `,,x` are bits; `2.50,,` is a cost beside zeros; but `,,,` only pads a comment.
    let has_bits = |row: &Row| {
        let cells = cutter.shapes(&row.text);
        let (rest, is_spaced) = (&cells[1.min(cells.len())..], cutter.separator == b' ');
        let has_figures = rest.iter().any(|cell| cell.is_written_bit() || cell.number().is_some());
        !(is_spaced && cells.first().is_some_and(|cell| cell.text == "#"))
            && has_figures
            && (names(rest) == 0 || cells.len() == width && names(rest) < rest.len())
    };
    let is_comment = |row: &Row| row.is_hashed() && !has_bits(row);
    let first = rows.iter().position(|row| !row.is_blank() && !is_comment(row)).unwrap_or(rows.len());
    let mut header = None;
    if let Some(above) = rows[..first].iter().rposition(|row| !row.is_blank())
        && rows.get(first).is_none_or(has_bits)
    {
        // People head a column of row numbers with `#`, and NumPy writes a header as a comment.
        let (text, cells) = (rows[above].text.replacen('#', " ", 1), cutter.shapes(&rows[above].text));
        if cutter.separator != b' ' && cells[0].text == "#" && cells.len() == width && extent(&cells) > 1 {
            header = Some(rows[above].line);
        } else if expects_header && cutter.shapes(&text).len() == width {
            rows[above].text = text;
        }
    }
    rows.retain(|row| !is_comment(row) || header == Some(row.line));
}
