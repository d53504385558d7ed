//! Pages, and the printer that puts them in order.
//!
//! A page goes by the number of its first task. It is printed when its turn comes, by whichever thread finishes the page before it.

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use crate::record::Outcome;

/// A page that passes this size waits for its turn and is printed as it grows.
const PAGE_BYTES: usize = 1 << 17;
/// A page whose turn it is shows what it has after this long.
const LONGEST_SILENCE: Duration = Duration::from_millis(50);
/// The most finished pages that may wait for their turn.
const WAITING_PAGES: usize = 128;

/// What some tasks have written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Written {
    /// Their results.
    pub text: Vec<u8>,
    /// Their remarks, for standard error.
    pub notes: String,
    /// How many tasks were finished.
    pub tasks: usize,
}

/// What is on a page.
struct Content<E> {
    written: Written,
    outcome: Outcome,
    /// Whether nothing after this page is wanted.
    is_last: bool,
    /// The reason for that, if it is an error.
    error: Option<E>,
}

impl<E> Default for Content<E> {
    fn default() -> Self {
        Self {
            written: Written::default(),
            outcome: Outcome::default(),
            is_last: false,
            error: None,
        }
    }
}

struct FinishedPage<E> {
    content: Content<E>,
    /// The number of the page after it.
    next: usize,
}

struct Printer<'a, E> {
    print: &'a mut (dyn FnMut(Written) -> Result<(), E> + Send),
    cancel: &'a AtomicBool,
    /// The number of the page whose turn it is.
    turn: usize,
    /// The finished pages after that, by number.
    waiting: BTreeMap<usize, FinishedPage<E>>,
    /// The highest outcome of the pages printed so far.
    outcome: Outcome,
    /// Whether a last page has been printed.
    has_ended: bool,
    error: Option<E>,
    /// Whether the first thread has run out of tasks.
    is_drained: bool,
}

impl<E> Printer<'_, E> {
    /// Prints what a page has so far. Once a last page is through, nothing more is printed.
    fn print(&mut self, content: Content<E>) {
        if self.has_ended {
            return;
        }
        if !std::thread::panicking() {
            let printed = (self.print)(content.written);
            self.error = printed.err().or(content.error);
        }
        self.outcome = self.outcome.max(content.outcome);
        if content.is_last || self.error.is_some() {
            self.has_ended = true;
            self.cancel.store(true, Ordering::Relaxed);
        }
    }
}

/// The printer, as the threads share it.
pub(super) struct SharedPrinter<'a, E> {
    printer: Mutex<Printer<'a, E>>,
    turned: Condvar,
}

impl<'a, E> SharedPrinter<'a, E> {
    pub fn new(
        print: &'a mut (dyn FnMut(Written) -> Result<(), E> + Send),
        cancel: &'a AtomicBool,
    ) -> Self {
        let printer = Printer {
            print,
            cancel,
            turn: 0,
            waiting: BTreeMap::new(),
            outcome: Outcome::default(),
            has_ended: false,
            error: None,
            is_drained: false,
        };
        Self {
            printer: Mutex::new(printer),
            turned: Condvar::new(),
        }
    }

    pub fn has_ended(&self) -> bool {
        self.lock().has_ended
    }

    /// Notes that the first thread has run out of tasks, so that no other need start.
    pub fn note_drained(&self) {
        self.lock().is_drained = true;
        self.turned.notify_all();
    }

    /// Waits for up to this long, and tells whether the first thread is still at work.
    pub fn is_busy_after(&self, time: Duration) -> bool {
        let waited = self
            .turned
            .wait_timeout_while(self.lock(), time, |printer| !printer.is_drained);
        waited.is_ok_and(|(printer, _)| !printer.is_drained)
    }

    pub fn ending_on_panic(&self) -> EndingOnPanic<'_, 'a, E> {
        EndingOnPanic(self)
    }

    pub fn into_result(self) -> Result<Outcome, E> {
        let printer = self
            .printer
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner);
        match printer.error {
            Some(error) => Err(error),
            None => Ok(printer.outcome),
        }
    }

    fn lock(&self) -> MutexGuard<'_, Printer<'a, E>> {
        self.printer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Locks the printer once it is `ready`, or the batch has ended.
    fn wait(&self, ready: impl Fn(&Printer<'_, E>) -> bool) -> MutexGuard<'_, Printer<'a, E>> {
        self.turned
            .wait_while(self.lock(), |printer| !printer.has_ended && !ready(printer))
            .unwrap_or_else(PoisonError::into_inner)
    }
}

/// Ends the batch if its thread panics. That thread's page never comes, so the others must not wait for it.
pub(super) struct EndingOnPanic<'a, 'b, E>(&'a SharedPrinter<'b, E>);

impl<E> Drop for EndingOnPanic<'_, '_, E> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().print(Content {
                is_last: true,
                ..Content::default()
            });
            self.0.turned.notify_all();
        }
    }
}

/// Where a task writes its results.
pub struct Page<'a, 'b, E> {
    printer: &'a SharedPrinter<'b, E>,
    /// The number of its first task.
    number: usize,
    content: Content<E>,
    /// When it last tried to show what it has.
    shown: Instant,
}

impl<'a, 'b, E> Page<'a, 'b, E> {
    pub(super) fn new(printer: &'a SharedPrinter<'b, E>, number: usize, now: Instant) -> Self {
        Self {
            printer,
            number,
            content: Content::default(),
            shown: now,
        }
    }

    /// Adds a remark.
    pub fn note(&mut self, text: &str) {
        self.content.written.notes.push_str(text);
    }

    /// Makes this task the last of the batch.
    pub fn end_batch(&mut self) {
        self.content.is_last = true;
    }

    /// Prints what there is if it is much or has waited a while. For tasks with long output.
    pub fn pace(&mut self) {
        let is_large = self.content.written.text.len() > PAGE_BYTES;
        if is_large || self.shown.elapsed() > LONGEST_SILENCE {
            self.shown = Instant::now();
            // Only a large page waits for its turn.
            let mut printer = self
                .printer
                .wait(|printer| !is_large || printer.turn == self.number);
            if printer.turn == self.number || printer.has_ended {
                printer.print(std::mem::take(&mut self.content));
            }
        }
    }

    /// Notes how a task has ended, and tells whether the page must end here.
    pub(super) fn finish_task(&mut self, result: Result<Outcome, E>, is_cancelled: bool) -> bool {
        match result {
            Ok(outcome) => self.content.outcome = self.content.outcome.max(outcome),
            Err(error) => self.content.error = Some(error),
        }
        self.content.is_last |= self.content.error.is_some() || is_cancelled;
        if self.content.is_last {
            return true;
        }
        self.content.written.tasks += 1;
        self.pace();
        false
    }

    /// Queues the page, and prints all those whose turn has come. `next` is the number of the page after it.
    pub(super) fn hand_in(self, next: usize) {
        let has_room = |printer: &Printer<'_, E>| {
            self.number == printer.turn || printer.waiting.len() < WAITING_PAGES
        };
        let printer = &mut *self.printer.wait(has_room);
        printer.waiting.insert(
            self.number,
            FinishedPage {
                content: self.content,
                next,
            },
        );

        while let Some(page) = printer.waiting.remove(&printer.turn) {
            printer.print(page.content);
            printer.turn = page.next;
        }
        self.printer.turned.notify_all();
    }
}

impl<E> Write for Page<'_, '_, E> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.content.written.text.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<E> fmt::Debug for Page<'_, '_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Page")
            .field("number", &self.number)
            .finish_non_exhaustive()
    }
}
