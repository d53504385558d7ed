//! Where results go: standard output, or a file that is put in place when the run ends.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use atomic_write_file::AtomicWriteFile;

use super::{input, progress};
use crate::signals;

pub struct Output {
    sink: Sink,
    name: String,
    written: bool,
}

enum Sink {
    Standard,
    Atomic(AtomicWriteFile),
    /// A pipe or a device, which cannot be replaced, or a file that the caller looks after.
    Direct(File),
}

impl Output {
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let Some(path) = path.filter(|path| !input::is_standard(path)) else {
            return Ok(Self { sink: Sink::Standard, name: "standard output".to_owned(), written: false });
        };
        let sink = match path.metadata() {
            Ok(existing) if !existing.is_file() => File::create(path).map(Sink::Direct),
            _ => AtomicWriteFile::open(followed(path)).map(Sink::Atomic),
        };
        let name = path.display().to_string();
        Ok(Self { sink: sink.with_context(|| format!("cannot write {name}"))?, name, written: false })
    }

    pub fn to_file(file: File, path: &Path) -> Self {
        Self { sink: Sink::Direct(file), name: path.display().to_string(), written: false }
    }

    /// Whether results may be coloured: on a terminal, unless `NO_COLOR` is set.
    pub fn takes_colour(&self) -> bool {
        matches!(self.sink, Sink::Standard)
            && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
    }

    /// Puts the file in place, unless nothing was written to it.
    pub fn commit(self) -> Result<()> {
        match self.sink {
            Sink::Atomic(_) if input::has_read(Path::new(&self.name)) => {
                bail!("{} is an input of this run, so it was not overwritten", self.name)
            }
            Sink::Atomic(file) if self.written => {
                file.commit().with_context(|| format!("cannot write {}", self.name))
            }
            _ => Ok(()),
        }
    }
}

/// The file that a path leads to, so that replacing it leaves a symbolic link in place.
pub fn followed(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Writes a whole file atomically.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let mut output = Output::open(Some(path))?;
    output.write_all(content)?;
    output.commit()
}

/// It has no buffer: callers write whole pages.
impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.written |= !bytes.is_empty();
        let result = match &mut self.sink {
            Sink::Standard => signals::while_writing(bytes.len(), || {
                progress::above(|| io::stdout().write_all(bytes).and_then(|()| io::stdout().flush()))
            }),
            Sink::Atomic(file) => file.write_all(bytes),
            Sink::Direct(file) => file.write_all(bytes),
        };
        result
            .map(|()| bytes.len())
            .map_err(|error| io::Error::new(error.kind(), format!("cannot write {}: {error}", self.name)))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes a value as one line of JSON.
pub fn json_line(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    out.write_all(&line)
}
