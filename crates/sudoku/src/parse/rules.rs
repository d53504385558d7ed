//! Reading the regions of a jigsaw Sudoku and the cages of a killer.

use std::io::BufRead;
use std::ops::Range;

use dlx_solver::text::{Lines, ReadError};

use crate::grid::LARGEST;
use crate::{Cage, Cell, Flaw, Regions, Shape};

/// More lines than any grid needs, even with a cage on each.
const MOST_LINES: usize = 2 * LARGEST * LARGEST;

/// What can be wrong in a file of regions or of cages.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RulesFault {
    /// The file has no picture of regions.
    #[error(
        "expected a picture of the regions: a row of labels for each row of the grid, such as `AAABBBCCC`"
    )]
    NoRegions,
    /// The file has no cage, or a line is none.
    #[error(
        "expected a sum and its cells, such as `15 A1 A2 B1`; or a picture of labels, and then their sums, such as `a=15`"
    )]
    NoCage,
    /// A row of a picture has the first number of labels, and the picture has the second number of rows.
    #[error(
        "this row has {0} labels, but the picture has {1} rows: expected a square, from 4x4 to 25x25"
    )]
    RowLength(usize, usize),
    /// A word is no cell.
    #[error("expected a cell: a row letter and a column number such as `C5`, or `r3c5`")]
    Cell,
    /// A label of the picture has no sum.
    #[error("the cage `{0}` has no sum: expected `{0}=SUM` below the picture")]
    NoSum(String),
    /// A sum is for a label that the picture lacks, or that has a sum already.
    #[error("this sum is for `{0}`, which has one already or is not in the picture")]
    StraySum(String),
    /// The file has more lines than any grid needs.
    #[error("the file has over {MOST_LINES} lines, which no grid needs")]
    TooLong,
    /// A line that starts as a `3x3::k:` code does not go on as one.
    #[error("expected a code such as `3x3::k:`, and then a number and a `:` for each cell")]
    Code,
    /// Such a code has a rule beside its cages.
    #[error(
        "this code has more rules than its cages: take this out, and if it is `d`, ask for the diagonals instead"
    )]
    CodedRule,
    /// The regions or the cages break a rule.
    #[error(transparent)]
    Flaw(Flaw),
}

type Read<T> = Result<T, ReadError<RulesFault>>;

/// A line that has more than a frame or a comment.
struct Line {
    number: usize,
    text: String,
}

/// A part of a line.
#[derive(Clone, Copy)]
struct Word<'a> {
    line: &'a Line,
    text: &'a str,
}

impl Line {
    fn words(&self) -> Vec<Word<'_>> {
        let parts = |c: char| {
            c.is_whitespace()
                || ",;:=|+\"'()[]".contains(c)
                || ('\u{2500}'..='\u{257F}').contains(&c)
        };
        let words = self.text.split(parts).filter(|word| !word.is_empty());
        words
            .take(LARGEST * LARGEST + 1)
            .map(|text| Word { line: self, text })
            .collect()
    }

    fn fault(&self, fault: RulesFault) -> ReadError<RulesFault> {
        Word {
            line: self,
            text: &self.text,
        }
        .fault(fault)
    }
}

impl Word<'_> {
    fn part(self, bytes: Range<usize>) -> Self {
        Self {
            text: &self.text[bytes],
            ..self
        }
    }

    fn characters(self) -> impl Iterator<Item = Self> {
        self.text
            .char_indices()
            .take(LARGEST * LARGEST + 1)
            .map(move |(at, c)| self.part(at..at + c.len_utf8()))
    }

    fn number(self) -> Option<usize> {
        self.text.parse().ok()
    }

    fn fault(self, fault: RulesFault) -> ReadError<RulesFault> {
        let start = self.text.as_ptr().addr() - self.line.text.as_ptr().addr();
        ReadError::at(
            self.line.number,
            &self.line.text,
            start..start + self.text.len(),
            fault,
        )
    }
}

fn read_lines(reader: impl BufRead, empty: RulesFault) -> Read<Vec<Line>> {
    let mut lines = Lines::new(reader);
    let mut kept = Vec::new();
    while lines.advance()? {
        let text = lines.text().split('#').next().unwrap_or("");
        if kept.len() == MOST_LINES {
            return Err(lines.fault(text, RulesFault::TooLong));
        }
        if text.contains(|c: char| c.is_alphanumeric() || c == '.')
            && !text.trim_start().starts_with("//")
        {
            kept.push(Line {
                number: lines.number(),
                text: text.to_owned(),
            });
        }
    }
    if kept.is_empty() {
        Err(lines.fault("", empty))
    } else {
        Ok(kept)
    }
}

/// The label of each cell of a square picture, in reading order. A row is words or else single characters, and
/// one line can hold all the rows.
fn picture(rows: &[Line]) -> Read<Vec<Word<'_>>> {
    let fits = |labels: usize| {
        let size = if rows.len() == 1 {
            labels.isqrt()
        } else {
            labels
        };
        (4..=LARGEST).contains(&size) && labels * rows.len() == size * size
    };
    let mut labels = Vec::new();
    for line in rows {
        let words = line.words();
        let characters = Vec::from_iter(words.iter().flat_map(|word| word.characters()));
        let count = if words.len() > rows.len().max(6) / 2 {
            words.len()
        } else {
            characters.len()
        };
        let row = [characters, words].into_iter().find(|row| fits(row.len()));
        labels.extend(row.ok_or_else(|| line.fault(RulesFault::RowLength(count, rows.len())))?);
    }
    Ok(labels)
}

/// Reads the regions of a jigsaw Sudoku: a picture in which the cells of one region have the same label.
///
/// A label is a letter or a digit or, if labels are parted by spaces or commas, any word. The rows may all be on one line.
/// Frames, blank lines and `#` comments are skipped.
///
/// # Errors
/// The first fault, with its place.
pub fn parse_regions(reader: impl BufRead) -> Result<Regions, ReadError<RulesFault>> {
    let lines = read_lines(reader, RulesFault::NoRegions)?;
    let labels = picture(&lines)?;
    Regions::new(&Vec::from_iter(labels.iter().map(|label| label.text))).map_err(|flaw| {
        let at = if let Flaw::RegionSize(cell, _, size) = flaw {
            cell.row() * size + cell.column()
        } else {
            0
        };
        labels[at].fault(RulesFault::Flaw(flaw))
    })
}

/// Reads the cages of a killer Sudoku, in any of three forms.
///
/// One has a line for each cage, with its sum before or after its cells: `15 A1 A2 B1`, or `r1c1 + r1c2 + r2c1 = 15`. The
/// second is a picture as for [`parse_regions`], with `.` for a cell in no cage, and below it the sums: `a=15 b=7`.
/// The third is the code that killer programs exchange, which starts `3x3::k:`.
///
/// # Errors
/// The first fault, with its place. Whether a sum can be reached depends on the puzzle, and is judged with that.
pub fn parse_cages(reader: impl BufRead) -> Result<Vec<Cage>, ReadError<RulesFault>> {
    let lines = read_lines(reader, RulesFault::NoCage)?;
    if let Some(cages) = coded(&lines) {
        return cages;
    }
    match lines.iter().position(|line| line.text.contains(['=', ':'])) {
        Some(sums @ 1..)
            if sum_and_cells(&lines[0]).is_err() && sum_and_cells(&lines[sums]).is_err() =>
        {
            pictured(&lines[..sums], &lines[sums..])
        }
        _ => listed(&lines),
    }
}

/// After `3x3::k:`, each cell has 256 times the sum of its cage, plus a number that tells the cage from others. The code may be wrapped.
fn coded(lines: &[Line]) -> Option<Read<Vec<Cage>>> {
    let first = lines.iter().position(|line| line.text.contains(":k:"))?;
    let line = &lines[first];
    let (head, rest) = lines[first].text.split_once(":k:")?;
    let (shape, rules) = head.trim().split_once(':')?;
    let size = shape.parse::<Shape>().ok()?.size();
    if !rules.is_empty() {
        return Some(Err(Word { line, text: rules }.fault(RulesFault::CodedRule)));
    }
    let pieces = [rest]
        .into_iter()
        .chain(lines[first + 1..].iter().map(|line| &*line.text));
    let code = String::from_iter(pieces.flat_map(str::split_whitespace));
    let numbers: Option<Vec<usize>> = code
        .split_terminator(':')
        .map(|it| it.parse().ok())
        .collect();
    let Some(numbers) = numbers.filter(|numbers| numbers.len() == size * size) else {
        return Some(Err(line.fault(RulesFault::Code)));
    };
    let starts_cage = |&at: &usize| numbers[at] >= 256 && !numbers[..at].contains(&numbers[at]);
    let cage = |start: usize| {
        let cells = (start..numbers.len()).filter(|&at| numbers[at] == numbers[start]);
        Cage::new(
            numbers[start] / 256,
            cells.map(|at| Cell::new(at / size, at % size)),
        )
        .map_err(|_| line.fault(RulesFault::Code))
    };
    Some((0..numbers.len()).filter(starts_cage).map(cage).collect())
}

fn listed(lines: &[Line]) -> Read<Vec<Cage>> {
    let mut cages = Vec::new();
    let mut caged = [[false; LARGEST]; LARGEST];
    for line in lines {
        let (sum, cells) = sum_and_cells(line)?;
        for (cell, word) in &cells {
            if std::mem::replace(&mut caged[cell.row()][cell.column()], true) {
                return Err(word.fault(RulesFault::Flaw(Flaw::Overlap(*cell))));
            }
        }
        cages.push(
            Cage::new(sum, cells.iter().map(|it| it.0))
                .map_err(|_| line.fault(RulesFault::NoCage))?,
        );
    }
    Ok(cages)
}

fn sum_and_cells(line: &Line) -> Read<(usize, Vec<(Cell, Word<'_>)>)> {
    let words = line.words();
    let sum_first = words
        .split_first()
        .and_then(|(sum, rest)| Some((sum.number()?, rest)));
    let sum_last = || {
        words
            .split_last()
            .and_then(|(sum, rest)| Some((sum.number()?, rest)))
    };
    let (sum, words) = sum_first
        .or_else(sum_last)
        .ok_or_else(|| line.fault(RulesFault::NoCage))?;
    let mut cells = Vec::new();
    for mut word in words.iter().copied() {
        // Cells may be written with nothing between them.
        while !word.text.is_empty() {
            let (cell, length) =
                first_cell(word.text).ok_or_else(|| word.fault(RulesFault::Cell))?;
            cells.push((cell, word.part(0..length)));
            word = word.part(length..word.text.len());
        }
    }
    Ok((sum, cells))
}

/// The cell at the start of a text, and its length.
fn first_cell(text: &str) -> Option<(Cell, usize)> {
    let part = |text: &str| {
        let letter = text
            .bytes()
            .next()
            .filter(u8::is_ascii_alphabetic)?
            .to_ascii_uppercase();
        let digits = text[1..].bytes().take_while(u8::is_ascii_digit).count();
        Some((
            letter,
            text[1..=digits].parse::<usize>().ok()?.checked_sub(1)?,
            1 + digits,
        ))
    };
    let (letter, number, length) = part(text)?;
    let (row, column, length) = match (letter, part(&text[length..])) {
        (b'R', Some((b'C', column, more))) => (number, column, length + more),
        _ => (usize::from(letter - b'A'), number, length),
    };
    (row.max(column) < LARGEST).then(|| (Cell::new(row, column), length))
}

fn pictured(rows: &[Line], sums: &[Line]) -> Read<Vec<Cage>> {
    let labels = picture(rows)?;
    let size = labels.len().isqrt();
    let mut left = Vec::from_iter(labels.iter().map(|label| label.text != "."));
    let mut cages = Vec::new();
    for pair in Vec::from_iter(sums.iter().flat_map(Line::words)).chunks(2) {
        let label = pair[0];
        let last = pair[pair.len() - 1];
        let sum = last
            .number()
            .filter(|_| pair.len() == 2)
            .ok_or_else(|| last.fault(RulesFault::NoCage))?;
        let own = (0..labels.len())
            .filter(|&at| labels[at].text == label.text && std::mem::take(&mut left[at]));
        let cage = Cage::new(sum, own.map(|at| Cell::new(at / size, at % size)));
        cages.push(cage.map_err(|_| label.fault(RulesFault::StraySum(label.text.to_owned())))?);
    }
    match labels.iter().zip(left).find(|it| it.1) {
        Some((label, _)) => Err(label.fault(RulesFault::NoSum(label.text.to_owned()))),
        None => Ok(cages),
    }
}
