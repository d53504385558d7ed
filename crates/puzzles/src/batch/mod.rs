//! Spreading a stream of tasks over threads, with the output in order and memory bounded.
//!
//! A thread takes a few tasks and writes their results on a numbered [`Page`]. Pages are printed in
//! order: one that is finished early waits in a queue of bounded size.

mod feed;
mod page;

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread::{self, Scope};
use std::time::Duration;

use web_time::Instant;

use self::feed::{Feed, Tasks};
use self::page::SharedPrinter;
pub use self::page::{Page, Written};
use crate::record::Outcome;

/// A page takes more tasks while it is done in less time than this, up to [`MOST_TASKS`].
const PAGE_TIME: Duration = Duration::from_millis(1);
const MOST_TASKS: usize = 64;
/// The other threads start only if the batch lasts this long.
const HEAD_START: Duration = Duration::from_millis(2);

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
        let printer = SharedPrinter::new(&mut print, self.cancel);
        let feed = Feed::new(tasks, self.interactive, self.reads_ahead);
        let work_through = || {
            let _guards = (printer.ending_on_panic(), feed.closing_on_panic());
            self.fill_pages(&feed, &printer, new_state(), &prepare, &work);
        };

        thread::scope(|threads| {
            feed.start_reading(threads);
            if self.threads > 1 {
                self.start_others(threads, &printer, &work_through);
            }
            work_through();
            printer.note_drained();
        });
        printer.into_result()
    }

    /// What each thread does: it takes tasks, a page at a time, until there are none or the batch has ended.
    fn fill_pages<T: Send, S, E>(
        &self,
        feed: &Feed<impl Iterator<Item = T> + Send>,
        printer: &SharedPrinter<'_, E>,
        mut state: S,
        prepare: impl Fn(&mut S, &mut [T]),
        work: impl Fn(&mut S, T, &mut Page<'_, '_, E>) -> Result<Outcome, E>,
    ) {
        let mut page_size = 1;
        while !printer.has_ended() {
            let Some(Tasks { first, tasks }) =
                feed.take(page_size, |tasks| prepare(&mut state, tasks))
            else {
                break;
            };

            let started = Instant::now();
            let after_last = first + tasks.len();
            let mut page = Page::new(printer, first, started);
            for task in tasks {
                let result = work(&mut state, task, &mut page);
                let is_last = page.finish_task(result, self.cancel.load(Ordering::Relaxed));
                if is_last {
                    break;
                }
            }
            page.hand_in(after_last);

            page_size = if started.elapsed() < PAGE_TIME {
                MOST_TASKS.min(2 * page_size)
            } else {
                page_size.div_ceil(2)
            };
        }
        if printer.has_ended() {
            feed.close();
        }
    }

    /// Starts a second thread, which waits for the head start and then starts the rest.
    /// Where the system has no thread to give, the batch goes on with fewer.
    fn start_others<'scope, E: Send>(
        &self,
        threads: &'scope Scope<'scope, '_>,
        printer: &'scope SharedPrinter<'_, E>,
        work_through: &'scope (impl Fn() + Sync),
    ) {
        let thread_count = self.threads;
        let starter = move || {
            if printer.is_busy_after(HEAD_START) {
                for _ in 2..thread_count {
                    let _ = thread::Builder::new().spawn_scoped(threads, work_through);
                }
                work_through();
            }
        };
        let _ = thread::Builder::new().spawn_scoped(threads, starter);
    }
}

#[cfg(test)]
mod tests {
    use std::io::{self, Write};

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
