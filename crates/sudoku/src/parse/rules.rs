//! Reading the regions of a jigsaw Sudoku and the cages of a killer.

use std::io::BufRead;
use std::ops::Range;

use dlx_solver::text::{Lines, ReadError};

use crate::grid::LARGEST;
use crate::{Cage, Cell, Flaw, Regions, Shape};

/// More lines than any grid needs, even with a cage on each.
const MOST_LINES: usize = 2 * LARGEST * LARGEST;
/// More labels than any picture has; a line is not looked at beyond them.
const TOO_MANY_LABELS: usize = LARGEST * LARGEST + 1;
/// In a killer's code, the number of a cell is this many times the sum of its cage, plus a number that tells the cage from others.
const CODE_BASE: usize = 256;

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
struct RulesLine {
    number: usize,
    text: String,
}

/// A part of a line.
#[derive(Clone, Copy)]
struct Word<'a> {
    line: &'a RulesLine,
    text: &'a str,
}

impl RulesLine {
    fn words(&self) -> Vec<Word<'_>> {
        let parts = |c: char| {
            c.is_whitespace()
                || ",;:=|+\"'()[]".contains(c)
                || ('\u{2500}'..='\u{257F}').contains(&c)
        };
        let words = self.text.split(parts).filter(|word| !word.is_empty());
        words
            .take(TOO_MANY_LABELS)
            .map(|text| Word { line: self, text })
            .collect()
    }

    fn fault(&self, fault: RulesFault) -> ReadError<RulesFault> {
        let whole = Word {
            line: self,
            text: &self.text,
        };
        whole.fault(fault)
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
            .take(TOO_MANY_LABELS)
            .map(move |(at, c)| self.part(at..at + c.len_utf8()))
    }

    fn number(self) -> Option<usize> {
        self.text.parse().ok()
    }

    fn fault(self, fault: RulesFault) -> ReadError<RulesFault> {
        let start = self.text.as_ptr().addr() - self.line.text.as_ptr().addr();
        let bytes = start..start + self.text.len();
        ReadError::at(self.line.number, &self.line.text, bytes, fault)
    }
}

/// The lines that say something. If there is none, the fault is `empty`.
fn read_lines(reader: impl BufRead, empty: RulesFault) -> Read<Vec<RulesLine>> {
    let mut lines = Lines::new(reader);
    let mut kept = Vec::new();
    while lines.advance()? {
        let text = lines.text().split('#').next().unwrap_or("");
        if kept.len() == MOST_LINES {
            return Err(lines.fault(text, RulesFault::TooLong));
        }
        let has_labels = text.contains(|c: char| c.is_alphanumeric() || c == '.');
        if has_labels && !text.trim_start().starts_with("//") {
            kept.push(RulesLine {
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
fn picture(rows: &[RulesLine]) -> Read<Vec<Word<'_>>> {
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
        if fits(characters.len()) {
            labels.extend(characters);
        } else if fits(words.len()) {
            labels.extend(words);
        } else {
            // A few words are likelier to be groups of labels than labels.
            let are_words_labels = words.len() > rows.len().max(6) / 2;
            let count = if are_words_labels {
                words.len()
            } else {
                characters.len()
            };
            return Err(line.fault(RulesFault::RowLength(count, rows.len())));
        }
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
    let texts = Vec::from_iter(labels.iter().map(|label| label.text));
    Regions::new(&texts).map_err(|flaw| {
        let at = match flaw {
            Flaw::RegionSize(cell, _, size) => cell.row() * size + cell.column(),
            _ => 0,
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

    // Below a picture, the sums start at the first line with `=` or `:`. A list may have those signs too.
    let is_listed = |line: &RulesLine| ListedCage::read(line).is_ok();
    match lines.iter().position(|line| line.text.contains(['=', ':'])) {
        Some(sums @ 1..) if !is_listed(&lines[0]) && !is_listed(&lines[sums]) => {
            pictured(&lines[..sums], &lines[sums..])
        }
        _ => listed(&lines),
    }
}

/// The cages of a code that starts like `3x3::k:`, if the file has one. It may be wrapped over the rest of the lines.
fn coded(lines: &[RulesLine]) -> Option<Read<Vec<Cage>>> {
    let first = lines.iter().position(|line| line.text.contains(":k:"))?;
    let line = &lines[first];
    let (head, rest) = line.text.split_once(":k:")?;
    let (shape, rules) = head.trim().split_once(':')?;
    let size = shape.parse::<Shape>().ok()?.size();
    if !rules.is_empty() {
        return Some(Err(Word { line, text: rules }.fault(RulesFault::CodedRule)));
    }

    let mut code = String::from_iter(rest.split_whitespace());
    for later in &lines[first + 1..] {
        code.extend(later.text.split_whitespace());
    }
    Some(decode(&code, size).ok_or_else(|| line.fault(RulesFault::Code)))
}

/// The cages of a code, if it has a number and a `:` for each cell. Cells with the same number are in one cage.
fn decode(code: &str, size: usize) -> Option<Vec<Cage>> {
    let numbers = code.split_terminator(':').map(|number| number.parse().ok());
    let numbers: Vec<usize> = numbers.collect::<Option<_>>()?;
    if numbers.len() != size * size {
        return None;
    }

    let mut cages = Vec::new();
    for (start, &number) in numbers.iter().enumerate() {
        let sum = number / CODE_BASE;
        if sum == 0 || numbers[..start].contains(&number) {
            continue;
        }
        let positions = (start..numbers.len()).filter(|&at| numbers[at] == number);
        let cells = positions.map(|at| Cell::new(at / size, at % size));
        cages.push(Cage::new(sum, cells).ok()?);
    }
    Some(cages)
}

/// The cages of a file that has a line for each.
fn listed(lines: &[RulesLine]) -> Read<Vec<Cage>> {
    let mut cages = Vec::new();
    let mut caged = [[false; LARGEST]; LARGEST];
    for line in lines {
        let ListedCage { sum, cells } = ListedCage::read(line)?;
        for &(cell, word) in &cells {
            if caged[cell.row()][cell.column()] {
                return Err(word.fault(RulesFault::Flaw(Flaw::Overlap(cell))));
            }
            caged[cell.row()][cell.column()] = true;
        }
        let cage = Cage::new(sum, cells.iter().map(|&(cell, _)| cell));
        cages.push(cage.map_err(|_| line.fault(RulesFault::NoCage))?);
    }
    Ok(cages)
}

/// A line with a sum before or after some cells.
struct ListedCage<'a> {
    sum: usize,
    /// Each cell, and the word that names it.
    cells: Vec<(Cell, Word<'a>)>,
}

impl<'a> ListedCage<'a> {
    fn read(line: &'a RulesLine) -> Read<Self> {
        let words = line.words();
        let (sum, names) = if let [first, rest @ ..] = &words[..]
            && let Some(sum) = first.number()
        {
            (sum, rest)
        } else if let [rest @ .., last] = &words[..]
            && let Some(sum) = last.number()
        {
            (sum, rest)
        } else {
            return Err(line.fault(RulesFault::NoCage));
        };

        let mut cells = Vec::new();
        for mut word in names.iter().copied() {
            // Cells may be written with nothing between them.
            while !word.text.is_empty() {
                let Some((cell, rest)) = split_cell(word.text) else {
                    return Err(word.fault(RulesFault::Cell));
                };
                let length = word.text.len() - rest.len();
                cells.push((cell, word.part(0..length)));
                word.text = rest;
            }
        }
        Ok(Self { sum, cells })
    }
}

/// The cell at the start of a text, as `C5` or `r3c5`, and the rest of the text.
fn split_cell(text: &str) -> Option<(Cell, &str)> {
    let (letter, number, rest) = split_coordinate(text)?;
    if letter == b'R'
        && let Some((b'C', column, rest)) = split_coordinate(rest)
    {
        return Some((checked_cell(number, column)?, rest));
    }
    let row = usize::from(letter - b'A');
    Some((checked_cell(row, number)?, rest))
}

fn checked_cell(row: usize, column: usize) -> Option<Cell> {
    (row < LARGEST && column < LARGEST).then(|| Cell::new(row, column))
}

/// The letter at the start of a text, as a capital; the number after it, less one; and the rest of the text.
fn split_coordinate(text: &str) -> Option<(u8, usize, &str)> {
    let letter = text.bytes().next().filter(u8::is_ascii_alphabetic)?;
    let length = text[1..].bytes().take_while(u8::is_ascii_digit).count();
    let (figures, rest) = text[1..].split_at(length);
    let number: usize = figures.parse().ok()?;
    Some((letter.to_ascii_uppercase(), number.checked_sub(1)?, rest))
}

/// The cages of a picture of labels, given the lines below it, which have each label and then its sum.
fn pictured(rows: &[RulesLine], sums: &[RulesLine]) -> Read<Vec<Cage>> {
    let labels = picture(rows)?;
    let size = labels.len().isqrt();
    let mut lacks_sum = Vec::from_iter(labels.iter().map(|label| label.text != "."));

    let mut cages = Vec::new();
    let words = Vec::from_iter(sums.iter().flat_map(RulesLine::words));
    for pair in words.chunks(2) {
        let [label, sum] = *pair else {
            return Err(pair[0].fault(RulesFault::NoCage));
        };
        let sum = sum.number().ok_or_else(|| sum.fault(RulesFault::NoCage))?;

        let mut cells = Vec::new();
        for (at, own) in labels.iter().enumerate() {
            if lacks_sum[at] && own.text == label.text {
                lacks_sum[at] = false;
                cells.push(Cell::new(at / size, at % size));
            }
        }
        match Cage::new(sum, cells) {
            Ok(cage) => cages.push(cage),
            Err(_) => return Err(label.fault(RulesFault::StraySum(label.text.to_owned()))),
        }
    }

    if let Some(at) = lacks_sum.iter().position(|&lacks| lacks) {
        let label = labels[at];
        return Err(label.fault(RulesFault::NoSum(label.text.to_owned())));
    }
    Ok(cages)
}
