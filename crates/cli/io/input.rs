//! Opening an input.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use dlx_solver::text::Decoded;

use crate::signals;

const CHUNK: usize = 1 << 16;
pub const HEAD: usize = 1 << 13;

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
    paths
        .iter()
        .map(PathBuf::as_path)
        .chain(paths.is_empty().then_some(Path::new("-")))
        .collect()
}

/// Whether reading may wait on a person or another program.
pub fn can_block(path: &Path) -> bool {
    !if is_standard(path) {
        Path::new("/dev/stdin")
    } else {
        path
    }
    .is_file()
}

impl Input {
    /// Opens a file, or standard input for `-`, and waits for its start. A `.gz` file is unpacked.
    pub fn open(path: &Path) -> Result<Self> {
        let name = if is_standard(path) {
            "<stdin>".to_owned()
        } else {
            path.display().to_string()
        };
        let open = || {
            ensure!(
                is_standard(path) || !path.is_dir(),
                "it is a directory, so name the files in it"
            );
            let source: Box<dyn Read + Send> = match is_standard(path) {
                true => Box::new(io::stdin()),
                false if can_block(path) => Box::new(signals::while_waiting(|| File::open(path))?),
                false => Box::new(File::open(path)?),
            };
            let source = dlx_cover::unpacked(path, source);
            let mut bytes = BufReader::with_capacity(
                CHUNK,
                Interruptible {
                    source,
                    can_block: can_block(path),
                },
            );
            let start = bytes.fill_buf()?.iter().take(HEAD).copied().collect();
            Ok(Self {
                origin: Origin {
                    name: name.clone(),
                    start,
                },
                text: Decoded::new(bytes)?,
            })
        };
        open().with_context(|| format!("cannot read {name}"))
    }
}

impl Origin {
    /// The whole lines at the start.
    pub fn head(&self) -> String {
        let head = Decoded::new(&self.start[..])
            .and_then(io::read_to_string)
            .unwrap_or_default();
        head.rsplit_once('\n')
            .filter(|_| self.start.len() == HEAD)
            .map_or(&*head, |(lines, _)| lines)
            .to_owned()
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
            signals::while_waiting(|| self.source.read(buffer))
        } else {
            self.source.read(buffer)
        }?;
        if count == 0 && !buffer.is_empty() {
            self.source = Box::new(io::empty());
        }
        Ok(count)
    }
}
