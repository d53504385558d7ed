//! Telling the syntax of a file from its first lines.

use std::io::BufRead;

use super::doubt::{Doubt, Setting};
use super::fault::Fault;
use super::reading::{Reading, Syntax};
use super::{matrix, mps, read, read_matrix, sheet};
use crate::text::{Lines, ReadError};
use dlx_links::Problem;

/// The head of a file is at least this many lines, and this many bytes.
const HEAD_LINES: usize = 32;
const HEAD_BYTES: usize = 1 << 13;
/// A head that is longer than this is not read as a matrix just to see whether it is one.
const LONG_HEAD_BYTES: usize = 16 * HEAD_BYTES;
/// The characters of an array of bits as NumPy prints it, with `True` and `False` among them.
const PRINTED_ARRAY: &str = "[]01. \nTrueFals";

/// Reads the first lines of a file. A JSON list is refused here, since as DLX text it may have no fault.
pub(super) fn head(reader: impl BufRead) -> Result<String, ReadError<Fault>> {
    let mut lines = Lines::new(reader);
    let mut head = String::new();
    let mut written = 0;
    let is_list = |head: &str| head.trim_start().starts_with('[');
    while written < HEAD_LINES || head.len() < HEAD_BYTES || is_list(&head) {
        if !lines.advance()? {
            break;
        }
        head.push_str(lines.text());
        head.push('\n');
        if !lines.text().trim().is_empty() {
            written += 1;
        }
    }

    let is_printed_array =
        head.starts_with("[[") && head.chars().all(|c| PRINTED_ARRAY.contains(c));
    let is_json = || serde_json::from_str::<serde::de::IgnoredAny>(&head).is_ok();
    if is_list(&head) && (is_printed_array || is_json()) {
        return Err(at_the_start(&head, Fault::Json));
    }
    Ok(head)
}

/// A fault of the whole file, which is shown at its first line with anything in it.
fn at_the_start(head: &str, fault: Fault) -> ReadError<Fault> {
    let (text, line) = head
        .lines()
        .zip(1..)
        .find(|(text, _)| !text.trim().is_empty())
        .unwrap_or(("", 1));
    fault.in_word(text, line)
}

/// The syntax of a file with this head: the one that the reading gives, or else MPS, a matrix or DLX text.
pub(super) fn syntax(head: &str, reading: &Reading) -> Result<Syntax, ReadError<Fault>> {
    match reading.syntax {
        Some(syntax) => Ok(syntax),
        None if mps::is_start(head) => Ok(Syntax::Mps),
        None if reading.is_described() => Ok(Syntax::Matrix),
        None => matrix_or_text(head).ok_or_else(|| {
            let cause = "this is both a matrix and DLX text, and they are different problems";
            let doubt = Doubt::new(cause)
                .or(
                    "the first line names the items",
                    Setting::Syntax(Syntax::Dlx),
                )
                .or("it is a matrix", Setting::Syntax(Syntax::Matrix));
            at_the_start(head, doubt.into())
        }),
    }
}

/// Whether a file is a matrix or DLX text. `None` if it could well be either.
fn matrix_or_text(head: &str) -> Option<Syntax> {
    let lines = Vec::from_iter(head.lines().map(str::trim).filter(|line| !line.is_empty()));
    let first = lines.first().copied().unwrap_or("");
    let is_delimited =
        first.contains([',', ';']) && !first.contains([' ', '\t', '|']) && head.lines().count() > 1;
    let last_row = lines
        .iter()
        .rfind(|line| !line.starts_with('#'))
        .filter(|line| matrix::may_be_row(line));
    if !is_delimited && last_row.is_none() && head.len() > LONG_HEAD_BYTES {
        return Some(Syntax::Dlx);
    }

    let is_text = read(head.as_bytes()).is_ok();
    // A bar means nothing in a matrix. In DLX text it gives bounds, or starts the secondary items.
    if is_text && first.contains('|') {
        return Some(Syntax::Dlx);
    }

    // A lone column of `x` is an item called x.
    let is_evident = |matrix: &Problem| {
        matrix.entry_count() > 0 && (matrix.item_count() > 1 || first.starts_with(['0', '1']))
    };
    let is_matrix = match read_matrix(head.as_bytes()) {
        Ok(matrix) if is_evident(matrix.problem()) => true,
        Err(ReadError::Fault(_, Fault::Doubt(_))) => true,
        // Whichever reader it is likelier to be meant for is to tell the fault.
        _ => {
            let ends_with_bits = last_row.is_some_and(|row| row.matches(['0', '1']).count() > 2);
            !is_text && (is_delimited || ends_with_bits)
        }
    };
    if !is_matrix {
        return Some(Syntax::Dlx);
    }

    // As DLX text, these would be items with commas or points in their names, or options that all cover the items 0 and 1.
    let starts_with_decimal = first.contains('.') && first.starts_with(['0', '1']);
    let mut words = lines.iter().flat_map(|line| line.split_whitespace());
    let are_shuffled_bits =
        lines.iter().any(|line| *line != first) && words.all(|word| word == "0" || word == "1");
    let is_unlikely_text = is_delimited || starts_with_decimal || are_shuffled_bits;
    if is_text && !is_unlikely_text {
        None
    } else {
        Some(Syntax::Matrix)
    }
}

/// A clearer fault for a file that could not be read in this syntax, if its head shows that it is in another.
pub(super) fn other_format(
    head: &str,
    syntax: Syntax,
    reading: &Reading,
) -> Option<ReadError<Fault>> {
    if let Some(name) = foreign_format(head) {
        return Some(at_the_start(head, Fault::Foreign(name)));
    }
    let sheet = evident_sheet(head, reading)?;
    if !matches!(syntax, Syntax::Dlx | Syntax::Matrix) {
        return None;
    }

    let doubt = if sheet == Syntax::Choices {
        let cause = "this is no matrix of zeros and ones: its columns are headed like choices";
        Doubt::new(cause).or("each row lists someone's choices", Setting::Syntax(sheet))
    } else {
        let cause = "this is no matrix of zeros and ones: its rows look like a list of pairs";
        Doubt::new(cause).or("each row is a person and a thing", Setting::Syntax(sheet))
    };
    Some(at_the_start(head, doubt.into()))
}

/// The kind of sheet that a table with commas, semicolons or tabs plainly is, if it is one of choices or of pairs.
pub(super) fn evident_sheet(head: &str, reading: &Reading) -> Option<Syntax> {
    let first_lines = head.lines().take(HEAD_LINES);
    let delimited = first_lines.filter(|line| line.contains([',', ';', '\t']));
    if delimited.count() <= 1 {
        return None;
    }
    sheet::evident_syntax(head, reading)
}

/// The name of a format that other solvers read, if a file starts as that does.
fn foreign_format(head: &str) -> Option<&'static str> {
    let is_comment = |line: &str| {
        line.starts_with(['\\', '*'])
            || line.starts_with("/*")
            || line.starts_with("c ")
            || line == "c"
    };
    let lines = Vec::from_iter(
        head.lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !is_comment(line)),
    );
    let first = lines
        .first()
        .map_or(String::new(), |line| line.to_lowercase());
    let words = Vec::from_iter(first.split_whitespace());

    let is_pseudo_boolean = |line: &&str| {
        line.ends_with(';')
            && line.contains('=')
            && line.contains(" x")
            && line.starts_with(['+', '-', '1'])
    };
    let senses = [
        "minimize", "minimise", "minimum", "min", "maximize", "maximise", "maximum", "max",
    ];
    let starts_with_sense = words
        .first()
        .is_some_and(|word| senses.contains(&word.trim_end_matches(':')));

    if head.starts_with("* #variable=") || lines.iter().take(2).any(is_pseudo_boolean) {
        Some("OPB")
    } else if starts_with_sense && (first.contains(':') || head.contains('=')) {
        Some("the LP format")
    } else if matches!(words[..], ["p", "hs", _, _]) {
        Some("PACE's format for hitting sets (.hgr)")
    } else if is_triple_system(&lines) {
        Some("the format of the Steiner triple files")
    } else {
        None
    }
}

/// Whether a line with the numbers of points and of triples is followed by triples of those points.
fn is_triple_system(lines: &[&str]) -> bool {
    let numbers = |line: &str| {
        line.split_whitespace()
            .map(str::parse)
            .collect::<Result<Vec<u64>, _>>()
            .unwrap_or_default()
    };
    let [sizes, triples @ ..] = lines else {
        return false;
    };
    let [points, _] = numbers(sizes)[..] else {
        return false;
    };
    let is_triple = |line: &&str| {
        let [a, b, c] = numbers(line)[..] else {
            return false;
        };
        let are_distinct = a != b && b != c && a != c;
        are_distinct && a.max(b).max(c) <= points
    };
    triples.len() > 1 && triples.iter().all(is_triple)
}
