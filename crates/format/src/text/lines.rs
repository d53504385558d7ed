//! Lines of text, and errors that say where in them they are.

use std::fmt;
use std::io::{self, BufRead, Read};
use std::ops::Range;

/// The longest line that [`Lines`] reads.
const LONGEST_LINE: usize = 256 << 20;
/// How many bytes of a line are read at a time.
const PIECE: u64 = 1 << 16;
/// The end-of-file mark that DOS tools append.
const DOS_END_OF_FILE: u8 = 0x1A;
/// How many bytes of a line a [`Span`] keeps either side of the fault, and of the fault itself.
const CONTEXT: usize = 60;

/// A place in a text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Span {
    /// The line, from 1.
    pub line: usize,
    /// The column in characters, from 1.
    pub column: usize,
    /// The line's text, or the part of a long line that is near the place.
    pub excerpt: String,
    /// The bytes of `excerpt` that are meant.
    pub highlight: Range<usize>,
}

impl Span {
    /// The place of some bytes of a line. A range that is not within the line is cut to fit.
    pub fn new(line: usize, text: &str, bytes: Range<usize>) -> Self {
        // The nearest start of a character at or before a position.
        let floor = |at: usize| {
            (0..=at.min(text.len()))
                .rfind(|&at| text.is_char_boundary(at))
                .unwrap_or(0)
        };
        let start = floor(bytes.start);
        let end = floor(bytes.end.clamp(start, start + 2 * CONTEXT));
        let from = floor(start.saturating_sub(CONTEXT));
        let to = floor(end + CONTEXT);
        let column = text[..start].chars().count() + 1;
        Self {
            line,
            column,
            excerpt: text[from..to].to_owned(),
            highlight: start - from..end - from,
        }
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}", self.line, self.column)
    }
}

/// Why the input cannot be read as lines of text. Reading cannot go on after this.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum TextError {
    /// The reader failed.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// This line is not UTF-8.
    #[error("line {0} is not UTF-8 text")]
    NotUtf8(usize),
    /// This line has a control character that no text has.
    #[error(
        "this is binary data, not text (line {0}): if it is a spreadsheet, save it as CSV, and if it is packed, unpack it"
    )]
    Binary(usize),
    /// This line is longer than 256 MiB.
    #[error("line {0} is longer than the limit of 256 MiB")]
    TooLong(usize),
}

/// Why a reader failed. `F` is the list of faults that its format can have.
#[derive(Debug, thiserror::Error)]
#[expect(
    clippy::exhaustive_enums,
    reason = "callers must know whether they can read on; new cases go in `F` or `TextError`"
)]
pub enum ReadError<F> {
    /// The input is not readable text.
    #[error(transparent)]
    Text(#[from] TextError),
    /// The text breaks a rule of the format at some place.
    #[error("{0}: {1}")]
    Fault(Box<Span>, F),
}

impl<F> ReadError<F> {
    /// A fault in some bytes of a line.
    pub fn at(line: usize, text: &str, bytes: Range<usize>, fault: F) -> Self {
        Self::Fault(Box::new(Span::new(line, text, bytes)), fault)
    }
}

/// Reads lines one at a time into the same buffer, without their endings or a byte-order mark.
#[derive(Debug)]
pub struct Lines<R> {
    reader: R,
    text: String,
    number: usize,
}

impl<R: BufRead> Lines<R> {
    /// Lines from a reader of UTF-8.
    pub fn new(reader: R) -> Self {
        Self {
            reader,
            text: String::new(),
            number: 0,
        }
    }

    /// Moves to the next line, and tells whether there is one.
    ///
    /// # Errors
    /// If reading fails, or the line is binary, not UTF-8 or longer than 256 MiB.
    pub fn advance(&mut self) -> Result<bool, TextError> {
        let mut bytes = std::mem::take(&mut self.text).into_bytes();
        bytes.clear();
        self.read_line_into(&mut bytes)?;
        if bytes.is_empty() {
            return Ok(false);
        }
        self.number += 1;

        while matches!(bytes.last(), Some(&(b'\n' | b'\r' | DOS_END_OF_FILE))) {
            bytes.pop();
        }
        self.text = String::from_utf8(bytes).map_err(|_| TextError::NotUtf8(self.number))?;
        if self.text.starts_with('\u{FEFF}') {
            self.text.remove(0);
        }
        Ok(true)
    }

    /// Reads a line with its ending. It goes in pieces, so that binary input with no line ending is refused at once.
    fn read_line_into(&mut self, bytes: &mut Vec<u8>) -> Result<(), TextError> {
        loop {
            let start = bytes.len();
            let mut piece = self.reader.by_ref().take(PIECE);
            let read = piece.read_until(b'\n', bytes)?;
            if is_binary(&bytes[start..]) {
                return Err(TextError::Binary(self.number + 1));
            }
            if read == 0 || bytes.ends_with(b"\n") {
                return Ok(());
            }
            if bytes.len() > LONGEST_LINE {
                return Err(TextError::TooLong(self.number + 1));
            }
        }
    }

    /// Shows `read` the bytes after the present line, as many as are at hand. A reader can then take the usual form of its format
    /// straight from those, which is faster.
    ///
    /// `read` may give a value and a length, which must be that of whole lines. Those lines are skipped, and the present line is then empty.
    ///
    /// # Errors
    /// If reading fails.
    pub fn read_ahead<T>(
        &mut self,
        read: impl FnOnce(&[u8]) -> Option<(T, usize)>,
    ) -> Result<Option<T>, TextError> {
        let bytes = match self.reader.fill_buf() {
            Err(error) if error.kind() == io::ErrorKind::Interrupted => return Ok(None),
            bytes => bytes?,
        };
        let Some((value, length)) = read(bytes) else {
            return Ok(None);
        };

        let skipped = &bytes[..length];
        self.number += skipped.iter().filter(|&&byte| byte == b'\n').count();
        self.reader.consume(length);
        self.text.clear();
        Ok(Some(value))
    }

    /// The present line; empty before the first and after the last.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The number of the present line, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// A fault in `part`, which is a slice of the present line.
    pub fn fault<F>(&self, part: &str, fault: F) -> ReadError<F> {
        let offset = part.as_ptr().addr().wrapping_sub(self.text.as_ptr().addr());
        // A part from elsewhere, such as an empty literal, stands for the end of the line.
        let start = offset.min(self.text.len());
        ReadError::at(
            self.number.max(1),
            &self.text,
            start..start + part.len(),
            fault,
        )
    }
}

/// Whether some bytes have a control character that no text has.
#[inline]
fn is_binary(bytes: &[u8]) -> bool {
    // This fold has no branch, unlike `any`, so it runs on vectors.
    bytes
        .iter()
        .fold(false, |found, &byte| found | (byte < b'\t'))
}
