//! Spreading a stream of tasks over threads, with the output in order and memory bounded.
//!
//! A thread takes a few tasks and writes their results on a numbered [`Page`]. Pages are printed in
//! order: one that is finished early waits in a queue of bounded size.

mod feed;

use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use web_time::Instant;

use self::feed::{Feed, Tasks};
use crate::record::Outcome;

/// A page takes more tasks while it is done in less time than this, up to [`MOST_TASKS`].
const PAGE_TIME: Duration = Duration::from_millis(1);
const MOST_TASKS: usize = 64;
/// A page that passes this size waits for its turn and is printed as it grows.
const PAGE_BYTES: usize = 1 << 17;
const WAITING_PAGES: usize = 128;
/// The other threads start only if the batch lasts this long.
const HEAD_START: Duration = Duration::from_millis(2);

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

/// How a batch is run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The most threads.
    pub threads: usize,
    /// Whether the next task may be slow to come, so that no answer should wait for it.
    pub interactive: bool,
    /// Whether tasks are prepared, so that it pays to read thousands at a time.
    pub reads_ahead: bool,
    /// Ends the batch once it is set. The batch sets it if it ends early, so the tasks should watch it too.
    pub cancel: &'a AtomicBool,
}

struct Content<E> {
    written: Written,
    outcome: Outcome,
    /// Whether nothing after this page is wanted, and the error that is the reason, if one is.
    last: bool,
    error: Option<E>,
}

impl<E> Default for Content<E> {
    fn default() -> Self {
        Self {
            written: Written::default(),
            outcome: Outcome::default(),
            last: false,
            error: None,
        }
    }
}

struct Printer<'a, E> {
    print: &'a mut (dyn FnMut(Written) -> Result<(), E> + Send),
    cancel: &'a AtomicBool,
    /// The task whose turn it is; and the finished pages after it, each under its first task and with the task after its last.
    turn: usize,
    waiting: BTreeMap<usize, (usize, Content<E>)>,
    /// How the batch stands after the pages printed so far.
    total: Content<E>,
    drained: bool,
}

struct Shared<'a, E> {
    printer: Mutex<Printer<'a, E>>,
    turned: Condvar,
}

/// Where a task writes its results.
pub struct Page<'a, 'b, E> {
    shared: &'a Shared<'b, E>,
    /// That of its first task.
    number: usize,
    content: Content<E>,
    shown: Instant,
}

impl<'a> Batch<'a> {
    /// A batch on one thread, of tasks that come without delay.
    pub fn new(cancel: &'a AtomicBool) -> Self {
        Self {
            threads: 1,
            interactive: false,
            reads_ahead: false,
            cancel,
        }
    }

    /// Runs `work` on every task, with a state from `new_state` for each thread, and hands `print` what they
    /// write, in order. Gives the highest of their outcomes. `prepare` first sees the tasks, as many at a time as have been read.
    ///
    /// # Errors
    /// The first of `work` or `print`, after which nothing is printed.
    pub fn run<T: Send, S, E: Send>(
        &self,
        tasks: impl Iterator<Item = T> + Send,
        new_state: impl Fn() -> S + Sync,
        prepare: impl Fn(&mut S, &mut [T]) + Sync,
        work: impl Fn(&mut S, T, &mut Page<'_, '_, E>) -> Result<Outcome, E> + Sync,
        mut print: impl FnMut(Written) -> Result<(), E> + Send,
    ) -> Result<Outcome, E> {
        let printer = Printer {
            print: &mut print,
            cancel: self.cancel,
            turn: 0,
            waiting: BTreeMap::new(),
            total: Content::default(),
            drained: false,
        };
        let shared = Shared {
            printer: Mutex::new(printer),
            turned: Condvar::new(),
        };
        let feed = Feed::new(tasks, self.interactive, self.reads_ahead);
        let work_through = || {
            let _guards = (EndOnPanic(&shared), feed.closing_on_panic());
            let mut state = new_state();
            let mut size = 1;
            while !shared.lock().total.last {
                let Some(Tasks { first, tasks }) =
                    feed.take(size, |tasks| prepare(&mut state, tasks))
                else {
                    break;
                };
                let started = Instant::now();
                let after_last = first + tasks.len();
                let mut page = Page {
                    shared: &shared,
                    number: first,
                    content: Content::default(),
                    shown: started,
                };
                for task in tasks {
                    let result = work(&mut state, task, &mut page);
                    if page.finish_task(result, self.cancel.load(Ordering::Relaxed)) {
                        break;
                    }
                }
                page.hand_in(after_last);
                size = if started.elapsed() < PAGE_TIME {
                    MOST_TASKS.min(2 * size)
                } else {
                    size.div_ceil(2)
                };
            }
            if shared.lock().total.last {
                feed.close();
            }
        };
        std::thread::scope(|threads| {
            feed.start_reading(threads);
            // Where the system has no thread to give, the batch goes on with fewer.
            let starter = || {
                let waited =
                    shared
                        .turned
                        .wait_timeout_while(shared.lock(), HEAD_START, |printer| !printer.drained);
                if waited.is_ok_and(|(printer, _)| !printer.drained) {
                    (2..self.threads).for_each(|_| {
                        _ = std::thread::Builder::new().spawn_scoped(threads, work_through)
                    });
                    work_through();
                }
            };
            if self.threads > 1 {
                let _ = std::thread::Builder::new().spawn_scoped(threads, starter);
            }
            work_through();
            shared.lock().drained = true;
            shared.turned.notify_all();
        });
        let total = shared
            .printer
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .total;
        total.error.map_or(Ok(total.outcome), Err)
    }
}

/// The page of a thread that panics never comes, so the others must not wait for it.
struct EndOnPanic<'a, 'b, E>(&'a Shared<'b, E>);

impl<E> Drop for EndOnPanic<'_, '_, E> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.lock().print(Content {
                last: true,
                ..Content::default()
            });
            self.0.turned.notify_all();
        }
    }
}

impl<'a, E> Shared<'a, E> {
    fn lock(&self) -> MutexGuard<'_, Printer<'a, E>> {
        self.printer.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wait(&self, ready: impl Fn(&Printer<'_, E>) -> bool) -> MutexGuard<'_, Printer<'a, E>> {
        self.turned
            .wait_while(self.lock(), |printer| {
                !printer.total.last && !ready(printer)
            })
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl<E> Printer<'_, E> {
    /// Prints what a page has so far. Once a last page is through, nothing more is printed.
    fn print(
        &mut self,
        Content {
            written,
            outcome,
            last,
            error,
        }: Content<E>,
    ) {
        if self.total.last {
            return;
        }
        if !std::thread::panicking() {
            self.total.error = (self.print)(written).err().or(error);
        }
        (self.total.last, self.total.outcome) = (
            last || self.total.error.is_some(),
            self.total.outcome.max(outcome),
        );
        self.cancel.fetch_or(self.total.last, Ordering::Relaxed);
    }
}

impl<E> Page<'_, '_, E> {
    /// Adds a remark.
    pub fn note(&mut self, text: &str) {
        self.content.written.notes.push_str(text);
    }

    /// Makes this task the last of the batch.
    pub fn end_batch(&mut self) {
        self.content.last = true;
    }

    /// Prints what there is if it is much or has waited a while. For tasks with long output.
    pub fn pace(&mut self) {
        let large = self.content.written.text.len() > PAGE_BYTES;
        if large || self.shown.elapsed() > 50 * PAGE_TIME {
            self.shown = Instant::now();
            let mut printer = self
                .shared
                .wait(|printer| !large || printer.turn == self.number);
            if printer.turn == self.number || printer.total.last {
                printer.print(std::mem::take(&mut self.content));
            }
        }
    }

    /// Tells whether the page must end here.
    fn finish_task(&mut self, result: Result<Outcome, E>, is_cancelled: bool) -> bool {
        match result {
            Ok(outcome) => self.content.outcome = self.content.outcome.max(outcome),
            Err(error) => self.content.error = Some(error),
        }
        self.content.last |= self.content.error.is_some() || is_cancelled;
        let last = self.content.last;
        if !last {
            self.content.written.tasks += 1;
            self.pace();
        }
        last
    }

    fn hand_in(self, after_last: usize) {
        let has_room = |printer: &Printer<'_, E>| {
            self.number == printer.turn || printer.waiting.len() < WAITING_PAGES
        };
        let printer = &mut *self.shared.wait(has_room);
        printer
            .waiting
            .insert(self.number, (after_last, self.content));
        while let Some((next, content)) = printer.waiting.remove(&printer.turn) {
            printer.print(content);
            printer.turn = next;
        }
        self.shared.turned.notify_all();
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_in_a_task_ends_the_batch() {
        let run = || {
            let cancel = AtomicBool::new(false);
            let work = |(): &mut (), task: u64, page: &mut Page<'_, '_, io::Error>| {
                if task == 3 {
                    // The other threads fill the queue meanwhile.
                    std::thread::sleep(Duration::from_millis(100));
                    panic!("a task fails");
                }
                writeln!(page, "{task}").map(|()| Outcome::Answered)
            };
            Batch {
                threads: 4,
                ..Batch::new(&cancel)
            }
            .run(0.., || (), |(), _| {}, work, |_| Ok(()))
        };
        assert!(std::thread::spawn(run).join().is_err());
    }
}
