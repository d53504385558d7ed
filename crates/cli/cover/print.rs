//! Printing solutions, from any number of threads.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use dlx_solver::OptionId;
use dlx_solver::format::Document;

use crate::io::output::Output;

/// A pen holds back at most this much, and writes at once after a pause this long.
const HELD_BYTES: usize = 1 << 16;
const PAUSE: Duration = Duration::from_millis(20);

pub struct Printer<'a> {
    document: &'a Document,
    json: bool,
    shared: Mutex<Shared<'a>>,
}

struct Shared<'a> {
    output: &'a mut Output,
    /// Whether a solution has been printed, so that the next needs a blank line before it.
    started: bool,
    failure: Option<io::Error>,
}

/// One thread's way to the printer. It writes whole solutions, many at a time.
pub struct Pen<'a, 'b> {
    printer: &'a Printer<'b>,
    held: Vec<u8>,
    written: Option<Instant>,
}

impl<'a> Printer<'a> {
    pub fn new(document: &'a Document, output: &'a mut Output, json: bool, started: bool) -> Self {
        Self { document, json, shared: Mutex::new(Shared { output, started, failure: None }) }
    }

    fn lock(&self) -> MutexGuard<'_, Shared<'a>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn pen(&self) -> Pen<'_, 'a> {
        Pen { printer: self, held: Vec::new(), written: None }
    }

    /// Whether all that the dropped pens wrote has reached the output.
    pub fn status(&self) -> io::Result<()> {
        self.lock().failure.take().map_or(Ok(()), Err)
    }
}

impl Pen<'_, '_> {
    /// Breaks if the output has failed.
    pub fn write(&mut self, options: &[OptionId]) -> ControlFlow<()> {
        self.write_with(options, "", "")
    }

    /// The same, with more keys for JSON, or a comment line for text.
    pub fn write_with(&mut self, options: &[OptionId], keys: &str, comment: &str) -> ControlFlow<()> {
        if self.printer.json {
            self.held.extend_from_slice(b"{\"options\":[");
            for (at, option) in options.iter().enumerate() {
                self.held.extend((at > 0).then_some(b','));
                let _ = serde_json::to_writer(&mut self.held, &option.index());
            }
            [b"]", keys.as_bytes(), b"}\n"].iter().for_each(|piece| self.held.extend_from_slice(piece));
        } else {
            self.held.push(b'\n');
            self.held.extend_from_slice(comment.as_bytes());
            for &option in options {
                self.held.extend_from_slice(self.printer.document.option_text(option).as_bytes());
                self.held.push(b'\n');
            }
        }
        // Once solutions come thick and fast, the clock is no longer worth reading.
        let due = self.held.len() > HELD_BYTES
            || self.held.len() < HELD_BYTES / 16
                && self.written.is_none_or(|written| written.elapsed() > PAUSE);
        if due { self.flush() } else { ControlFlow::Continue(()) }
    }

    fn flush(&mut self) -> ControlFlow<()> {
        let mut shared = self.printer.lock();
        if shared.failure.is_none() && !self.held.is_empty() {
            let first_text = !std::mem::replace(&mut shared.started, true) && !self.printer.json;
            shared.failure = shared.output.write_all(&self.held[usize::from(first_text)..]).err();
        }
        self.held.clear();
        self.written = Some(Instant::now());
        if shared.failure.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Drop for Pen<'_, '_> {
    fn drop(&mut self) {
        let _ = self.flush();
    }
}
