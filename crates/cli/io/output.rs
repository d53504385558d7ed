//! Where results go: a stream, or a file that is put in place when the run ends.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use same_file::Handle;

use super::file::{self, Replacement};
use super::{input, progress};
use crate::signals;

/// The size of buffer for a caller that writes in small pieces. An [`Output`] has none of its own.
pub const BUFFER_BYTES: usize = 1 << 16;

/// The results of a run, and the name that errors give them.
pub struct Output {
    sink: Sink,
    name: String,
}

enum Sink {
    Standard,
    /// A pipe, a device, or a file that the program was handed open. None of them is ours to replace.
    Stream(Box<dyn Write + Send>),
    File(Replacement),
}

/// Whether an output is not a file to replace.
pub fn is_stream(path: &Path) -> bool {
    let is_special = path.exists() && !path.is_file();
    input::is_standard(path)
        || is_special
        || file::links(path).any(|link| is_descriptor(&link))
        || file::is_open_as(path, Handle::stdout)
        || file::is_open_as(path, Handle::stderr)
}

/// Whether a path names a file that is already open, as `/dev/fd/3` does.
fn is_descriptor(path: &Path) -> bool {
    let Ok(directory) = file::directory(path).canonicalize() else {
        return false;
    };
    directory.starts_with("/proc") || directory == Path::new("/dev/fd")
}

impl Output {
    pub fn standard() -> Self {
        Self {
            sink: Sink::Standard,
            name: "standard output".to_owned(),
        }
    }

    /// Claims the output of a run that reads these inputs.
    pub fn open(path: Option<&Path>, inputs: &[&Path]) -> Result<Self> {
        let Some(path) = path.filter(|path| !input::is_standard(path)) else {
            return Ok(Self::standard());
        };
        file::spare_inputs(path, inputs)?;
        let name = path.display().to_string();
        let sink = if !is_stream(path) {
            Sink::File(Replacement::new(path)?)
        } else if file::is_open_as(path, Handle::stdout) {
            Sink::Standard
        } else if file::is_open_as(path, Handle::stderr) {
            Sink::Stream(Box::new(io::stderr()))
        } else {
            let stream = signals::while_waiting(|| File::options().append(true).open(path))
                .with_context(|| format!("cannot write {name}"))?;
            Sink::Stream(Box::new(stream))
        };
        Ok(Self { sink, name })
    }

    pub fn to_file(file: Replacement, name: &Path) -> Self {
        Self {
            sink: Sink::File(file),
            name: name.display().to_string(),
        }
    }

    /// Whether results may be coloured: on a terminal, unless `NO_COLOR` is set.
    pub fn takes_colour(&self) -> bool {
        matches!(self.sink, Sink::Standard)
            && anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never
    }

    pub fn print(&mut self, text: impl ToString) -> io::Result<()> {
        self.write_all(text.to_string().as_bytes())
    }

    /// Makes what a file has been given durable, and tells its length.
    pub fn sync(&self) -> Result<u64> {
        let Sink::File(Replacement { file, .. }) = &self.sink else {
            return Ok(0);
        };
        let cannot_write = || format!("cannot write {}", self.name);
        file::sync(file).with_context(cannot_write)?;
        let metadata = file.metadata().with_context(cannot_write)?;
        Ok(metadata.len())
    }

    /// Puts a file in place, unless nothing was written to it.
    pub fn commit(self) -> Result<()> {
        let Sink::File(file) = self.sink else {
            return Ok(());
        };
        file.commit()
            .with_context(|| format!("cannot write {}", self.name))
    }
}

/// It has no buffer: callers write whole pages.
impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = match &mut self.sink {
            Sink::Standard => send(&mut io::stdout(), bytes),
            Sink::Stream(stream) => send(stream, bytes),
            Sink::File(new) => new.file.write_all(bytes),
        };
        match written {
            Ok(()) => Ok(bytes.len()),
            Err(error) => {
                let message = format!("cannot write {}: {error}", self.name);
                Err(io::Error::new(error.kind(), message))
            }
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes to a stream at once, clear of the progress bar. A signal can end the wait for a reader that has stalled.
fn send(stream: &mut dyn Write, bytes: &[u8]) -> io::Result<()> {
    let write = || {
        stream.write_all(bytes)?;
        stream.flush()
    };
    signals::while_writing(bytes.len(), || progress::above(write))
}

/// Writes a value as one line of JSON.
pub fn json_line(out: &mut impl Write, value: &impl serde::Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    out.write_all(&line)
}
