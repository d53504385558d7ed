//! From the bytes of a file to UTF-8 with `\n` line endings.

use std::fmt;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// How many bytes are read at a time.
const CHUNK: usize = 1 << 16;

/// A reader that turns UTF-16 into UTF-8, and lets any other bytes pass.
type FromUtf16<R> = DecodeReaderBytes<Chain<Cursor<Vec<u8>>, R>, Vec<u8>>;

/// Reads UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark and with any line endings, as
/// the UTF-8 that every reader takes.
///
/// It decides once between UTF-8 and Windows-1252, when it meets the first byte that is not ASCII. Should the
/// input later turn out not to be UTF-8 after all, [`Lines`](super::Lines) says where.
pub struct Decoded<R> {
    source: BufReader<FromUtf16<R>>,
    /// Whether the decision waits for all of the input.
    is_whole: bool,
    /// The decision, once it is made.
    is_utf8: Option<bool>,
    /// The decoded text that has yet to be read.
    text: Cursor<Vec<u8>>,
    /// Whether the latest byte was `\r`. A `\n` after that is part of the same line ending.
    after_return: bool,
}

impl<R: Read> Decoded<R> {
    /// For a stream: it decides by the lines that have come so far. It reads the first four bytes, which tell UTF-16 that has no mark.
    ///
    /// # Errors
    /// If reading fails.
    pub fn new(mut reader: R) -> io::Result<Self> {
        let mut start = Vec::new();
        reader.by_ref().take(4).read_to_end(&mut start)?;
        // In UTF-16, each character of ASCII has a zero byte beside it.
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
        let source = BufReader::with_capacity(CHUNK, source);
        Ok(Self {
            source,
            is_whole: false,
            is_utf8: None,
            text: Cursor::default(),
            after_return: false,
        })
    }

    /// Lets it decide by all of the input, for a reader that needs all before it can do anything.
    #[must_use]
    pub fn whole(self) -> Self {
        Self {
            is_whole: true,
            ..self
        }
    }

    /// The next bytes, as UTF-8.
    fn next_bytes(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = self.source.fill_buf()?.to_vec();
        self.source.consume(bytes.len());
        if self.is_utf8.is_none() && !bytes.is_ascii() {
            let is_utf8 = self.look_ahead_for_utf8(&mut bytes)?;
            self.is_utf8 = Some(is_utf8);
        }
        if self.is_utf8 == Some(false) {
            let (text, _) = WINDOWS_1252.decode_without_bom_handling(&bytes);
            return Ok(text.into_owned().into_bytes());
        }
        Ok(bytes)
    }

    /// Adds to `bytes` the rest of the input, or else the rest of their line, and tells whether they are then UTF-8.
    fn look_ahead_for_utf8(&mut self, bytes: &mut Vec<u8>) -> io::Result<bool> {
        let mut may_be_cut = false;
        // Binary data is about to be refused, and may have no end.
        if self.is_whole && bytes.iter().all(|&byte| byte >= b'\t') {
            self.source.read_to_end(bytes)?;
        } else if !bytes.ends_with(b"\n") {
            let mut chunk = self.source.by_ref().take(CHUNK as u64);
            let read = chunk.read_until(b'\n', bytes)?;
            may_be_cut = read == CHUNK;
        }

        match str::from_utf8(bytes) {
            Ok(_) => Ok(true),
            // An error with no length is a character that the end of the bytes has cut short.
            Err(error) => Ok(may_be_cut && error.error_len().is_none()),
        }
    }

    /// Turns each `\r\n` and each lone `\r` into `\n`.
    fn unify_line_endings(&mut self, bytes: &mut Vec<u8>) {
        bytes.retain_mut(|byte| {
            let ends_a_pair = self.after_return && *byte == b'\n';
            self.after_return = *byte == b'\r';
            if self.after_return {
                *byte = b'\n';
            }
            !ends_a_pair
        });
    }
}

impl<R: Read> BufRead for Decoded<R> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.text.fill_buf()?.is_empty() {
            let mut bytes = self.next_bytes()?;
            if bytes.is_empty() {
                break;
            }
            if self.after_return || bytes.contains(&b'\r') {
                self.unify_line_endings(&mut bytes);
            }
            self.text = Cursor::new(bytes);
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
            let Some(byte) = self.0.next() else {
                return Ok(0);
            };
            buffer[0] = byte;
            Ok(1)
        }
    }

    #[test]
    fn the_encoding_is_decided_once() {
        // The last two bytes of the word would pass for one character of UTF-8.
        let read = |decoded: Decoded<&[u8]>| io::read_to_string(decoded).unwrap();
        assert_eq!(read(Decoded::new(&b"\x84Fu\xDF\x93"[..]).unwrap()), "„Fuß“");
        let late = [&b"\xDF\x93\n"[..], &[b'\n'; 3 * CHUNK], b"\xE9"].concat();
        assert_eq!(
            read(Decoded::new(&late[..]).unwrap().whole()).replace('\n', ""),
            "ß“é"
        );
        assert!(io::read_to_string(Decoded::new(&late[..]).unwrap()).is_err());
    }

    #[test]
    fn every_encoding_gives_the_same_text() {
        let text = "a é\r\nb\rc €\n";
        let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
            format!("{mark}{text}")
                .encode_utf16()
                .flat_map(bytes)
                .collect()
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
            let sources: [Box<dyn Read>; 2] = [
                Box::new(io::Cursor::new(file.clone())),
                Box::new(Trickle(file.clone().into_iter())),
            ];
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
