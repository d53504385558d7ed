//! Printing solutions, from any number of threads.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::ValueEnum;
use dlx_cover::{Solution, Writer};
use dlx_solver::format::Document;

use crate::io::output::Output;

/// A buffer holds back at most this much.
const HELD_BYTES: usize = 1 << 16;
/// A buffer that holds this much is filling fast, so the clock is no longer worth reading.
const BUSY_BYTES: usize = HELD_BYTES / 16;
/// After a pause this long, a solution is written at once.
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum LayoutArg {
    /// The options as they were written
    Text,
    /// JSON Lines
    Json,
    /// The chosen rows of a matrix or a sheet, under its header
    Csv,
}

impl From<LayoutArg> for dlx_cover::Layout {
    fn from(layout: LayoutArg) -> Self {
        match layout {
            LayoutArg::Text => Self::Text,
            LayoutArg::Json => Self::Json,
            LayoutArg::Csv => Self::Csv,
        }
    }
}

impl LayoutArg {
    /// Refuses a layout that this document cannot be printed in.
    pub fn check(self, document: &Document) -> Result<()> {
        ensure!(
            self != Self::Csv || document.csv().is_some(),
            "--format csv gives back the rows of a matrix or a sheet, and not DLX text or the like"
        );
        Ok(())
    }
}

/// The output of a verb's solutions. Each thread writes to it through a [`Buffer`] of its own.
pub struct Printer<'a> {
    document: &'a Document,
    layout: LayoutArg,
    shared: Mutex<SharedOutput<'a>>,
}

struct SharedOutput<'a> {
    output: &'a mut Output,
    /// Whether a solution has been printed, so that the next needs a blank line before it.
    started: bool,
    /// The first error in writing. Nothing more is written after it.
    failure: Option<io::Error>,
}

/// One thread's way to the printer. It writes whole solutions, many at a time.
pub struct Buffer<'a, 'b> {
    printer: &'a Printer<'b>,
    writer: Writer<'b>,
    held: Vec<u8>,
    last_flush: Option<Instant>,
}

impl<'a> Printer<'a> {
    pub fn new(document: &'a Document, output: &'a mut Output, layout: LayoutArg) -> Result<Self> {
        layout.check(document)?;
        let shared = SharedOutput {
            output,
            started: false,
            failure: None,
        };
        Ok(Self {
            document,
            layout,
            shared: Mutex::new(shared),
        })
    }

    /// Tells the printer that an earlier run has left solutions in the output, so that it writes no header.
    pub fn mark_started(&self) {
        self.lock().started = true;
    }

    fn lock(&self) -> MutexGuard<'_, SharedOutput<'a>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn buffer(&self) -> Buffer<'_, 'a> {
        Buffer {
            printer: self,
            writer: Writer::new(self.document, self.layout.into()),
            held: Vec::new(),
            last_flush: None,
        }
    }

    /// Whether all that the dropped buffers wrote has reached the output.
    pub fn status(&self) -> io::Result<()> {
        match self.lock().failure.take() {
            Some(error) => Err(error),
            None => Ok(()),
        }
    }

    /// Makes the output durable, and gives its length.
    pub fn sync(&self) -> Result<u64> {
        self.status()?;
        self.lock().output.sync()
    }
}

impl Buffer<'_, '_> {
    /// In text, `comment` goes above the solution. Breaks if the output has failed.
    pub fn write(&mut self, solution: &Solution<'_>, comment: &str) -> ControlFlow<()> {
        self.writer.write(&mut self.held, solution, comment);
        if self.is_due() {
            self.flush()
        } else {
            ControlFlow::Continue(())
        }
    }

    fn is_due(&self) -> bool {
        if self.held.len() >= BUSY_BYTES {
            return self.held.len() > HELD_BYTES;
        }
        self.last_flush.is_none_or(|time| time.elapsed() > PAUSE)
    }

    fn flush(&mut self) -> ControlFlow<()> {
        let mut shared = self.printer.lock();
        if shared.failure.is_none() && !self.held.is_empty() {
            if !shared.started {
                shared.started = true;
                self.writer.begin(&mut self.held);
            }
            shared.failure = shared.output.write_all(&self.held).err();
        }
        self.held.clear();
        self.last_flush = Some(Instant::now());

        if shared.failure.is_some() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

impl Drop for Buffer<'_, '_> {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}
