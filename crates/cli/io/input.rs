//! Opening an input: a file or standard input, unpacked and decoded, and ready to give way to a signal.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dlx_solver::text::Decoded;

use crate::signals;

const BUFFER_BYTES: usize = 1 << 16;
/// This much of the start of a file is enough to tell what kind it is.
pub const HEAD_BYTES: usize = 1 << 13;
/// What messages call standard input.
pub const STANDARD_NAME: &str = "<stdin>";

/// Where some text came from, for messages.
pub struct Origin {
    pub name: String,
    /// Its first bytes, as far as they came at once.
    start: Vec<u8>,
}

pub type Text = Decoded<BufReader<Interruptible>>;

pub struct Input {
    pub origin: Origin,
    pub text: Text,
}

pub fn is_standard(path: &Path) -> bool {
    path == Path::new("-")
}

/// The files that were named, or else standard input.
pub fn or_standard(paths: &[PathBuf]) -> Vec<&Path> {
    if paths.is_empty() {
        return vec![Path::new("-")];
    }
    paths.iter().map(PathBuf::as_path).collect()
}

/// Whether reading may wait on a person or another program.
pub fn can_block(path: &Path) -> bool {
    if is_standard(path) {
        !Path::new("/dev/stdin").is_file()
    } else {
        !path.is_file()
    }
}

impl Input {
    /// Opens a file, or standard input for `-`, and waits for its start. A `.gz` file is unpacked.
    pub fn open(path: &Path) -> Result<Self> {
        let name = if is_standard(path) {
            STANDARD_NAME.to_owned()
        } else {
            path.display().to_string()
        };
        Self::open_named(path, &name).with_context(|| format!("cannot read {name}"))
    }

    fn open_named(path: &Path, name: &str) -> Result<Self> {
        let reader = Interruptible {
            source: dlx_cover::unpacked(path, open_bytes(path)?),
            can_block: can_block(path),
        };
        let mut bytes = BufReader::with_capacity(BUFFER_BYTES, reader);
        let start = bytes.fill_buf()?.iter().take(HEAD_BYTES).copied().collect();
        Ok(Self {
            origin: Origin {
                name: name.to_owned(),
                start,
            },
            text: Decoded::new(bytes)?,
        })
    }
}

fn open_bytes(path: &Path) -> Result<Box<dyn Read + Send>> {
    if is_standard(path) {
        return Ok(Box::new(io::stdin()));
    }
    ensure!(!path.is_dir(), "it is a directory, so name the files in it");
    let file = if can_block(path) {
        // Opening a named pipe waits for its writer.
        signals::while_waiting(|| File::open(path))?
    } else {
        File::open(path)?
    };
    Ok(Box::new(file))
}

impl Origin {
    /// The whole lines at the start.
    pub fn head(&self) -> String {
        let mut head = Decoded::new(&self.start[..])
            .and_then(io::read_to_string)
            .unwrap_or_default();
        let is_cut_short = self.start.len() == HEAD_BYTES;
        if is_cut_short && let Some(last_break) = head.rfind('\n') {
            head.truncate(last_break);
        }
        head
    }
}

/// A reader that gives way to signals, and stays at its end once it is there, even on a terminal.
pub struct Interruptible {
    source: Box<dyn Read + Send>,
    can_block: bool,
}

impl Read for Interruptible {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if signals::has_come() {
            return Err(io::Error::other("interrupted"));
        }
        let count = if self.can_block {
            signals::while_waiting(|| self.source.read(buffer))?
        } else {
            self.source.read(buffer)?
        };
        if count == 0 && !buffer.is_empty() {
            self.source = Box::new(io::empty());
        }
        Ok(count)
    }
}
