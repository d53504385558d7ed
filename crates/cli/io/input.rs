//! Opening an input and decoding it. Every reader gets UTF-8 with `\n` line endings, whether the
//! file is that, UTF-16, Windows-1252, or has a byte-order mark or other line endings.

use std::fs::File;
use std::io::{self, BufRead, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, ensure};
use encoding_rs::{Decoder, Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};

use crate::signals;

const CHUNK: usize = 1 << 16;
const HEAD: usize = 1 << 13;

/// Where some text came from, for messages.
pub struct Origin {
    pub name: String,
    /// Its first lines.
    pub head: String,
}

pub struct Input {
    name: String,
    source: Box<dyn Read + Send>,
    can_block: bool,
    /// Bytes that have been read and not decoded: the start of a character, or of the file.
    raw: Vec<u8>,
    /// `None` until the start has been seen; then a decoder if the input is UTF-16.
    utf16: Option<Option<Decoder>>,
    text: String,
    consumed: usize,
    after_return: bool,
    ended: bool,
}

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// The files that have been opened for reading.
static OPENED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Whether this file has been opened for reading, under any name.
pub fn has_read(path: &Path) -> bool {
    let opened = OPENED.lock().unwrap_or_else(PoisonError::into_inner);
    path.canonicalize()
        .is_ok_and(|path| opened.iter().any(|other| other.canonicalize().is_ok_and(|other| other == path)))
}

/// Whether reading may wait on a person or another program.
pub fn can_block(path: &Path) -> bool {
    !if is_standard(path) { Path::new("/dev/stdin") } else { path }.is_file()
}

impl Input {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path) -> Result<Self> {
        let (name, source): (_, Box<dyn Read + Send>) = if is_standard(path) {
            ("<stdin>".to_owned(), Box::new(io::stdin()))
        } else {
            ensure!(
                !path.is_dir(),
                "cannot read {}: it is a directory, so name the files in it",
                path.display()
            );
            let file = signals::while_waiting(|| File::open(path))
                .with_context(|| format!("cannot read {}", path.display()))?;
            OPENED.lock().unwrap_or_else(PoisonError::into_inner).push(path.to_owned());
            (path.display().to_string(), Box::new(file))
        };
        let can_block = can_block(path);
        Ok(Self {
            name,
            source,
            can_block,
            raw: Vec::new(),
            utf16: None,
            text: String::new(),
            consumed: 0,
            after_return: false,
            ended: false,
        })
    }

    /// The name, and the whole lines among the first that have been buffered.
    pub fn origin(&self) -> Origin {
        let head = self
            .text
            .get(..HEAD)
            .map_or(&*self.text, |head| head.rsplit_once('\n').map_or(head, |(lines, _)| lines));
        Origin { name: self.name.clone(), head: head.to_owned() }
    }

    /// Buffers the start of the input even if it comes in small pieces, for telling formats apart.
    pub fn fill_head(&mut self) -> io::Result<()> {
        while self.text.len() < HEAD && !self.ended {
            self.read_more()?;
        }
        Ok(())
    }

    fn read_more(&mut self) -> io::Result<()> {
        if signals::exit_code().is_some() {
            return Err(io::Error::other("interrupted"));
        }
        let kept = self.raw.len();
        self.raw.resize(kept + CHUNK, 0);
        let mut read = || self.source.read(&mut self.raw[kept..]);
        let count = if self.can_block { signals::while_waiting(read) } else { read() };
        self.raw.truncate(kept + *count.as_ref().unwrap_or(&0));
        match count {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(()),
            count => self.ended = count? == 0,
        }
        if self.utf16.is_none() && (self.raw.len() >= 4 || self.ended) {
            let (encoding, mark) = sniff(&self.raw);
            self.raw.drain(..mark);
            self.utf16 = Some(encoding.map(Encoding::new_decoder_without_bom_handling));
        }
        let start = self.text.len();
        match &mut self.utf16 {
            None => return Ok(()),
            Some(None) => self.decode_utf8(),
            Some(Some(decoder)) => {
                self.text.reserve(2 * self.raw.len() + 16);
                let (_, read, _) = decoder.decode_to_string(&self.raw, &mut self.text, self.ended);
                self.raw.drain(..read);
            }
        }
        self.mend_line_endings(start);
        Ok(())
    }

    /// Bytes that are not UTF-8 are taken as Windows-1252, which keeps different names different.
    fn decode_utf8(&mut self) {
        let mut rest = &self.raw[..];
        while let Err(error) = std::str::from_utf8(rest).map(|text| self.text.push_str(text)) {
            let (valid, invalid) = rest.split_at(error.valid_up_to());
            self.text.push_str(&String::from_utf8_lossy(valid));
            let Some(length) = error.error_len().or(self.ended.then_some(invalid.len())) else {
                self.raw = invalid.to_vec();
                return;
            };
            self.text.push_str(&WINDOWS_1252.decode_without_bom_handling(&invalid[..length]).0);
            rest = &invalid[length..];
        }
        self.raw.clear();
    }

    fn mend_line_endings(&mut self, start: usize) {
        if self.text.len() > start && (self.after_return || self.text[start..].contains('\r')) {
            let fresh = self.text.split_off(start);
            let rest = fresh.strip_prefix('\n').filter(|_| self.after_return).unwrap_or(&fresh);
            self.text.push_str(&rest.replace("\r\n", "\n").replace('\r', "\n"));
            self.after_return = fresh.ends_with('\r');
        }
    }
}

/// The kind of UTF-16 that the input is in, if any, and the length of its byte-order mark.
fn sniff(start: &[u8]) -> (Option<&'static Encoding>, usize) {
    match start {
        [0xEF, 0xBB, 0xBF, ..] => (None, 3),
        [0xFF, 0xFE, ..] => (Some(UTF_16LE), 2),
        [0xFE, 0xFF, ..] => (Some(UTF_16BE), 2),
        [9..=126, 0, 9..=126, 0, ..] => (Some(UTF_16LE), 0),
        [0, 9..=126, 0, 9..=126, ..] => (Some(UTF_16BE), 0),
        _ => (None, 0),
    }
}

impl BufRead for Input {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.consumed == self.text.len() && !self.ended {
            self.text.clear();
            self.consumed = 0;
            self.read_more()?;
        }
        Ok(&self.text.as_bytes()[self.consumed..])
    }

    fn consume(&mut self, amount: usize) {
        self.consumed += amount;
    }
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(buffer)?;
        self.consume(count);
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Gives one byte at a time, so that every character and line ending is split.
    struct Trickle(std::vec::IntoIter<u8>);

    impl Read for Trickle {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            Ok(self.0.next().map(|byte| buffer[0] = byte).map_or(0, |()| 1))
        }
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "a é\r\nb\rc €\n";
        let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
            format!("{mark}{text}").encode_utf16().flat_map(bytes).collect()
        };
        let files: [Vec<u8>; 7] = [
            text.into(),
            format!("\u{FEFF}{text}").into(),
            b"a \xE9\r\nb\rc \x80\n".into(),
            utf16("\u{FEFF}", u16::to_le_bytes),
            utf16("\u{FEFF}", u16::to_be_bytes),
            utf16("", u16::to_le_bytes),
            utf16("", u16::to_be_bytes),
        ];
        for file in files {
            let sources: [Box<dyn Read + Send>; 2] =
                [Box::new(io::Cursor::new(file.clone())), Box::new(Trickle(file.clone().into_iter()))];
            for source in sources {
                let input = Input { source, ..Input::open(Path::new("-")).unwrap() };
                assert_eq!(io::read_to_string(input).unwrap(), "a é\nb\nc €\n", "{file:?}");
            }
        }
    }
}
