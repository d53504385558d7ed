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

/// A buffer holds back at most this much, and writes at once after a pause this long.
const HELD_BYTES: usize = 1 << 16;
const PAUSE: Duration = Duration::from_millis(20);

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Layout {
    /// The options as they were written
    Text,
    /// JSON Lines
    Json,
    /// The chosen rows of a matrix or a sheet, under its header
    Csv,
}

impl Layout {
    pub fn check(self, document: &Document) -> Result<()> {
        ensure!(
            self != Self::Csv || document.csv().is_some(),
            "--format csv gives back the rows of a matrix or a sheet, and not DLX text or the like"
        );
        Ok(())
    }
}

pub struct Printer<'a> {
    document: &'a Document,
    layout: Layout,
    shared: Mutex<Shared<'a>>,
}

struct Shared<'a> {
    output: &'a mut Output,
    /// Whether a solution has been printed, so that the next needs a blank line before it.
    started: bool,
    failure: Option<io::Error>,
}

/// One thread's way to the printer. It writes whole solutions, many at a time.
pub struct Buffer<'a, 'b> {
    printer: &'a Printer<'b>,
    writer: Writer<'b>,
    held: Vec<u8>,
    written: Option<Instant>,
}

impl<'a> Printer<'a> {
    pub fn new(
        document: &'a Document,
        output: &'a mut Output,
        layout: Layout,
        started: bool,
    ) -> Result<Self> {
        layout.check(document).map(|()| Self {
            document,
            layout,
            shared: Mutex::new(Shared {
                output,
                started,
                failure: None,
            }),
        })
    }

    fn lock(&self) -> MutexGuard<'_, Shared<'a>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn buffer(&self) -> Buffer<'_, 'a> {
        Buffer {
            printer: self,
            writer: Writer::new(
                self.document,
                match self.layout {
                    Layout::Text => dlx_cover::Layout::Text,
                    Layout::Json => dlx_cover::Layout::Json,
                    Layout::Csv => dlx_cover::Layout::Csv,
                },
            ),
            held: Vec::new(),
            written: None,
        }
    }

    /// Whether all that the dropped buffers wrote has reached the output.
    pub fn status(&self) -> io::Result<()> {
        self.lock().failure.take().map_or(Ok(()), Err)
    }

    pub fn sync(&self) -> Result<u64> {
        self.status()?;
        self.lock().output.sync()
    }
}

impl Buffer<'_, '_> {
    /// In text, `comment` goes above the solution. Breaks if the output has failed.
    pub fn write(&mut self, solution: &Solution<'_>, comment: &str) -> ControlFlow<()> {
        let held = &mut self.held;
        self.writer.write(held, solution, comment);
        // Once solutions come thick and fast, the clock is no longer worth reading.
        let due = held.len() > HELD_BYTES
            || held.len() < HELD_BYTES / 16
                && self.written.is_none_or(|written| written.elapsed() > PAUSE);
        if due {
            self.flush()
        } else {
            ControlFlow::Continue(())
        }
    }

    fn flush(&mut self) -> ControlFlow<()> {
        let mut shared = self.printer.lock();
        if shared.failure.is_none() && !self.held.is_empty() {
            if !std::mem::replace(&mut shared.started, true) {
                self.writer.begin(&mut self.held);
            }
            shared.failure = shared.output.write_all(&self.held).err();
        }
        self.held.clear();
        self.written = Some(Instant::now());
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
