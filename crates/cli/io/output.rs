//! Where results go: a stream, or a file that is put in place when the run ends.

use std::fs::File;
use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result};
use same_file::Handle;

use super::file::{self, Replacement};
use super::{input, progress};
use crate::signals;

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
    let is_descriptor = |path: &Path| {
        file::directory(path)
            .canonicalize()
            .is_ok_and(|it| it.starts_with("/proc") || it == Path::new("/dev/fd"))
    };
    input::is_standard(path)
        || path.exists() && !path.is_file()
        || file::links(path).any(|link| is_descriptor(&link))
        || [Handle::stdout, Handle::stderr]
            .into_iter()
            .any(|stream| file::is_stream(path, stream))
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
        } else if file::is_stream(path, Handle::stdout) {
            Sink::Standard
        } else if file::is_stream(path, Handle::stderr) {
            Sink::Stream(Box::new(io::stderr()))
        } else {
            let stream = signals::while_waiting(|| File::options().append(true).open(path));
            Sink::Stream(Box::new(
                stream.with_context(|| format!("cannot write {name}"))?,
            ))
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
        file::sync(file)
            .and_then(|()| Ok(file.metadata()?.len()))
            .with_context(|| format!("cannot write {}", self.name))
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
        let send = |stream: &mut dyn Write| {
            signals::while_writing(bytes.len(), || {
                progress::above(|| stream.write_all(bytes).and_then(|()| stream.flush()))
            })
        };
        let result = match &mut self.sink {
            Sink::Standard => send(&mut io::stdout()),
            Sink::Stream(stream) => send(stream),
            Sink::File(new) => new.file.write_all(bytes),
        };
        result.map(|()| bytes.len()).map_err(|error| {
            io::Error::new(error.kind(), format!("cannot write {}: {error}", self.name))
        })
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
