//! Spreading a stream of tasks over threads, with the output in order and memory bounded.
//!
//! A thread takes a few tasks and writes their results on a numbered [`Page`]. Pages are printed in
//! order: one that is finished early waits on a shelf of bounded size.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::sync::atomic::Ordering;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::exit::Exit;
use crate::io::output::Output;
use crate::io::{diagnostic, progress};
use crate::signals;

/// A page takes more tasks while it is done in less time than this, up to [`MOST_TASKS`].
const PAGE_TIME: Duration = Duration::from_millis(1);
const MOST_TASKS: usize = 64;
/// A page that passes this size waits for its turn and is printed as it grows.
const PAGE_BYTES: usize = 1 << 17;
const SHELF_PAGES: usize = 128;
/// The other threads start only if the batch lasts this long.
const HEAD_START: Duration = Duration::from_millis(2);

pub struct Batch<'a> {
    pub threads: usize,
    /// Whether the next task may be slow to come, so that no answer should wait for it.
    pub interactive: bool,
    pub output: &'a mut Output,
}

#[derive(Default)]
struct Content {
    text: Vec<u8>,
    notes: String,
    exit: Exit,
    tasks: usize,
    /// Whether nothing after this page is wanted, and the error that is the reason, if one is.
    last: bool,
    error: Option<anyhow::Error>,
}

struct Printer<'a> {
    output: &'a mut Output,
    /// The number of the page whose turn it is.
    turn: usize,
    shelf: BTreeMap<usize, Content>,
    /// Everything printed so far, without its text.
    total: Content,
    drained: bool,
}

struct Desk<'a> {
    printer: Mutex<Printer<'a>>,
    turned: Condvar,
}

/// Where a task writes its results.
pub struct Page<'a, 'b> {
    desk: &'a Desk<'b>,
    number: usize,
    content: Content,
    shown: Instant,
}

impl Batch<'_> {
    /// Runs `work` on every task, with a state from `new_state` for each thread.
    pub fn run<T, S>(
        self,
        tasks: impl Iterator<Item = T> + Send,
        new_state: impl Fn() -> S + Sync,
        work: impl Fn(&mut S, T, &mut Page<'_, '_>) -> Result<Exit> + Sync,
    ) -> Result<Exit> {
        let printer = Printer {
            output: self.output,
            turn: 0,
            shelf: BTreeMap::new(),
            total: Content::default(),
            drained: false,
        };
        let desk = Desk { printer: Mutex::new(printer), turned: Condvar::new() };
        let source = Mutex::new((tasks.fuse(), 0));
        let shift = || {
            let (mut state, mut taken, mut size) = (new_state(), Vec::new(), 1);
            while !desk.lock().total.last {
                let started = Instant::now();
                let mut source = source.lock().unwrap_or_else(PoisonError::into_inner);
                taken.extend(source.0.by_ref().take(size));
                if taken.is_empty() {
                    break;
                }
                let mut page =
                    Page { desk: &desk, number: source.1, content: Content::default(), shown: started };
                source.1 += 1;
                drop(source);
                for task in taken.drain(..) {
                    let result = work(&mut state, task, &mut page);
                    if page.finish_task(result) {
                        break;
                    }
                }
                page.hand_in();
                size = if started.elapsed() < PAGE_TIME && !self.interactive {
                    MOST_TASKS.min(2 * size)
                } else {
                    size.div_ceil(2)
                };
            }
        };
        std::thread::scope(|threads| {
            // Where the system has no thread to give, the batch goes on with fewer.
            let starter = || {
                let waited =
                    desk.turned.wait_timeout_while(desk.lock(), HEAD_START, |printer| !printer.drained);
                if waited.is_ok_and(|(printer, _)| !printer.drained) {
                    (2..self.threads)
                        .for_each(|_| _ = std::thread::Builder::new().spawn_scoped(threads, shift));
                    shift();
                }
            };
            if self.threads > 1 {
                let _ = std::thread::Builder::new().spawn_scoped(threads, starter);
            }
            shift();
            desk.lock().drained = true;
            desk.turned.notify_all();
        });
        let total = desk.printer.into_inner().unwrap_or_else(PoisonError::into_inner).total;
        if signals::exit_code().is_some() && total.tasks > 0 {
            diagnostic::print(&format!(
                "interrupted: the output is partial, and ends after {} puzzles\n",
                total.tasks
            ));
        }
        total.error.map_or(Ok(total.exit), Err)
    }
}

impl<'a> Desk<'a> {
    fn lock(&self) -> MutexGuard<'_, Printer<'a>> {
        self.printer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait(&self, ready: impl Fn(&Printer<'_>) -> bool) -> MutexGuard<'_, Printer<'a>> {
        self.turned
            .wait_while(self.lock(), |printer| !printer.total.last && !ready(printer))
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Printer<'_> {
    /// Prints what a page has so far. Once a last page is through, nothing more is printed.
    fn print(&mut self, content: &mut Content) {
        let Content { text, notes, exit, tasks, last, error } = std::mem::take(content);
        if self.total.last {
            return;
        }
        diagnostic::print(&notes);
        self.total.error = self.output.write_all(&text).err().map(Into::into).or(error);
        self.total.last = last || self.total.error.is_some();
        self.total.exit = self.total.exit.max(exit);
        self.total.tasks += tasks;
        progress::note_puzzles(self.total.tasks);
        if self.total.last {
            signals::cancel_flag().store(true, Ordering::Relaxed);
        }
    }
}

impl Page<'_, '_> {
    /// Adds text for standard error.
    pub fn note(&mut self, text: &str) {
        self.content.notes.push_str(text);
    }

    /// Makes this task the last of the batch.
    pub fn end_batch(&mut self) {
        self.content.last = true;
    }

    /// Prints what there is if it is much or has waited a while. For tasks with long output.
    pub fn pace(&mut self) {
        let large = self.content.text.len() > PAGE_BYTES;
        if large || self.shown.elapsed() > 50 * PAGE_TIME {
            self.shown = Instant::now();
            let mut printer = self.desk.wait(|printer| !large || printer.turn == self.number);
            if printer.turn == self.number || printer.total.last {
                printer.print(&mut self.content);
            }
        }
    }

    /// Tells whether the page must end here.
    fn finish_task(&mut self, result: Result<Exit>) -> bool {
        match result {
            Ok(exit) => self.content.exit = self.content.exit.max(exit),
            Err(error) => self.content.error = Some(error),
        }
        self.content.last |= self.content.error.is_some() || signals::exit_code().is_some();
        let last = self.content.last;
        if !last {
            self.content.tasks += 1;
            self.pace();
        }
        last
    }

    fn hand_in(self) {
        let mut printer = self.desk.wait(|printer| self.number < printer.turn + SHELF_PAGES);
        printer.shelf.insert(self.number, self.content);
        loop {
            let turn = printer.turn;
            let Some(mut content) = printer.shelf.remove(&turn) else { break };
            printer.print(&mut content);
            printer.turn += 1;
        }
        self.desk.turned.notify_all();
    }
}

impl Write for Page<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.content.text.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
