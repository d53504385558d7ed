//! From the bytes of a file to UTF-8 with `\n` line endings.

use std::fmt;
use std::io::{self, BufRead, Chain, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

const CHUNK: usize = 1 << 16;

/// Reads UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark and with any line endings, as
/// the UTF-8 that every reader takes.
pub struct Decoded<R> {
    source: DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>,
    /// Bytes that have been read, and may be the start of a character.
    raw: Vec<u8>,
    text: Cursor<String>,
    after_return: bool,
}

impl<R: Read> Decoded<R> {
    /// Reads the first four bytes, which tell UTF-16 that has no mark.
    ///
    /// # Errors
    /// If reading fails.
    pub fn new(mut reader: R) -> io::Result<Self> {
        let mut start = Vec::new();
        reader.by_ref().take(4).read_to_end(&mut start)?;
        let encoding = match start[..] {
            [9..=126, 0, 9..=126, 0] => Some(UTF_16LE),
            [0, 9..=126, 0, 9..=126] => Some(UTF_16BE),
            _ => None,
        };
        let source = DecodeReaderBytesBuilder::new()
            .encoding(encoding)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(start).chain(reader));
        Ok(Self { source, raw: Vec::new(), text: Cursor::default(), after_return: false })
    }
}

impl<R: Read> BufRead for Decoded<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.text.fill_buf()?.is_empty() {
            let kept = self.raw.len();
            self.raw.resize(kept + CHUNK, 0);
            let read = self.source.read(&mut self.raw[kept..]);
            self.raw.truncate(kept + read.as_ref().unwrap_or(&0));
            if read? == 0 && kept == 0 {
                break;
            }
            // Bytes that are not UTF-8 are taken as Windows-1252, which keeps different names different.
            let unfinished = self
                .raw
                .iter()
                .rev()
                .take(3)
                .position(|&byte| byte >= 0xC0)
                .filter(|_| self.raw.len() > kept && self.raw.last() >= Some(&0x80));
            let (whole, mut text) = (self.raw.len() - unfinished.map_or(0, |at| at + 1), String::new());
            for chunk in self.raw[..whole].utf8_chunks() {
                text.extend([chunk.valid(), &WINDOWS_1252.decode_without_bom_handling(chunk.invalid()).0]);
            }
            self.raw.drain(..whole);
            let skipped = self.after_return && text.starts_with('\n');
            self.after_return = text.ends_with('\r') || self.after_return && text.is_empty();
            self.text = Cursor::new(if text.contains('\r') {
                text.replace("\r\n", "\n").replace('\r', "\n")
            } else {
                text
            });
            self.text.set_position(skipped.into());
        }
        self.text.fill_buf()
    }

    fn consume(&mut self, amount: usize) {
        self.text.consume(amount);
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.text.read(buffer)
    }
}

impl<R> fmt::Debug for Decoded<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Decoded").finish_non_exhaustive()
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
            let sources: [Box<dyn Read>; 2] =
                [Box::new(io::Cursor::new(file.clone())), Box::new(Trickle(file.clone().into_iter()))];
            for source in sources {
                assert_eq!(
                    io::read_to_string(Decoded::new(source).unwrap()).unwrap(),
                    "a é\nb\nc €\n",
                    "{file:?}"
                );
            }
        }
    }
}
