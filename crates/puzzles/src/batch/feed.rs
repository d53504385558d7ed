//! Where the threads of a batch get their tasks.
//!
//! A thread that finds none ready reads some, and prepares them together. Then all the threads share those, since some may be slow.

use std::collections::{BTreeMap, VecDeque};
use std::iter::Fuse;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{Builder, Scope};

/// How many tasks are read ahead at first, and at most. With more, fewer lanes are idle. With fewer, the threads end more evenly.
const LEAST_AHEAD: usize = 1024;
const MOST_AHEAD: usize = 4096;
/// Between those, one task is read ahead for this many that have been read before.
const READ_PER_AHEAD: usize = 4;

/// Some tasks that follow each other, and the number of the first.
pub(super) struct Tasks<T> {
    pub first: usize,
    pub tasks: Vec<T>,
}

/// The tasks of a batch, on their way from an iterator to the threads.
pub(super) struct Feed<I: Iterator> {
    source: Mutex<Source<I>>,
    is_interactive: bool,
    reads_ahead: bool,
    /// Whether a thread of its own reads the source. Then tasks that are slow to come can be taken as far as they have come.
    has_reader: AtomicBool,
    queue: Mutex<Queue<I::Item>>,
    changed: Condvar,
}

struct Source<I> {
    tasks: Fuse<I>,
    /// How many have been read.
    read: usize,
}

struct Queue<T> {
    /// What the reader has read, and no thread has claimed.
    unprepared: Vec<T>,
    /// How many tasks came before those.
    claimed: usize,
    /// How many threads are reading or preparing.
    busy: usize,
    /// Runs of prepared tasks, each under the number of its first.
    ready: BTreeMap<usize, VecDeque<T>>,
    /// Whether the source has ended.
    is_dry: bool,
    is_closed: bool,
}

impl<T> Queue<T> {
    /// The earliest prepared tasks, up to `most`.
    fn take_ready(&mut self, most: usize) -> Option<Tasks<T>> {
        let (first, mut run) = self.ready.pop_first()?;
        let tasks = Vec::from_iter(run.drain(..most.min(run.len())));
        if !run.is_empty() {
            self.ready.insert(first + tasks.len(), run);
        }
        Some(Tasks { first, tasks })
    }

    /// Takes all that the reader has read.
    fn claim_unprepared(&mut self) -> Tasks<T> {
        let first = self.claimed;
        let tasks = std::mem::take(&mut self.unprepared);
        self.claimed += tasks.len();
        Tasks { first, tasks }
    }

    /// Takes in what a thread has prepared. If it has found nothing to read, the source has ended.
    fn add_prepared(&mut self, prepared: Tasks<T>) {
        if prepared.tasks.is_empty() {
            self.is_dry = true;
        } else {
            self.ready.insert(prepared.first, prepared.tasks.into());
        }
    }
}

/// Closes the feed if its thread panics, so that no other waits for what that one was preparing.
pub(super) struct ClosingOnPanic<'a, I: Iterator<Item: Send> + Send>(&'a Feed<I>);

impl<I: Iterator<Item: Send> + Send> Drop for ClosingOnPanic<'_, I> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.close();
        }
    }
}

impl<I: Iterator<Item: Send> + Send> Feed<I> {
    pub fn new(tasks: I, is_interactive: bool, reads_ahead: bool) -> Self {
        let queue = Queue {
            unprepared: Vec::new(),
            claimed: 0,
            busy: 0,
            ready: BTreeMap::new(),
            is_dry: false,
            is_closed: false,
        };
        Self {
            source: Mutex::new(Source {
                tasks: tasks.fuse(),
                read: 0,
            }),
            is_interactive,
            reads_ahead,
            has_reader: AtomicBool::new(false),
            queue: Mutex::new(queue),
            changed: Condvar::new(),
        }
    }

    /// Starts the reader, if one is of use and the system has a thread to give.
    pub fn start_reading<'scope>(&'scope self, threads: &'scope Scope<'scope, '_>) {
        if self.is_interactive && self.reads_ahead {
            let has_reader = Builder::new()
                .spawn_scoped(threads, || self.read_all())
                .is_ok();
            self.has_reader.store(has_reader, Ordering::Relaxed);
        }
    }

    fn read_all(&self) {
        let _guard = self.closing_on_panic();
        for task in &mut lock(&self.source).tasks {
            let mut queue = lock(&self.queue);
            queue.unprepared.push(task);
            if queue.unprepared.len() == 1 {
                self.changed.notify_all();
            }
            while queue.unprepared.len() >= MOST_AHEAD && !queue.is_closed {
                queue = self.wait(queue);
            }
            if queue.is_closed {
                return;
            }
        }
        lock(&self.queue).is_dry = true;
        self.changed.notify_all();
    }

    /// The earliest tasks that no thread has taken, up to `most`; or `None` at the end.
    pub fn take(
        &self,
        most: usize,
        mut prepare: impl FnMut(&mut [I::Item]),
    ) -> Option<Tasks<I::Item>> {
        let has_reader = self.has_reader.load(Ordering::Relaxed);
        let mut queue = lock(&self.queue);
        while !queue.is_closed {
            if let Some(tasks) = queue.take_ready(most) {
                return Some(tasks);
            }
            let can_read = if has_reader {
                !queue.unprepared.is_empty()
            } else {
                !queue.is_dry
            };
            if !can_read {
                let is_finished = queue.is_dry && queue.busy == 0;
                if is_finished {
                    break;
                }
                queue = self.wait(queue);
                continue;
            }

            // Reading and preparing are slow, so the queue is unlocked meanwhile.
            queue.busy += 1;
            let mut read = queue.claim_unprepared();
            drop(queue);
            if has_reader {
                self.changed.notify_all();
            } else {
                read = self.read(most);
            }
            prepare(&mut read.tasks);

            queue = lock(&self.queue);
            queue.busy -= 1;
            queue.add_prepared(read);
            self.changed.notify_all();
        }
        None
    }

    fn read(&self, wanted: usize) -> Tasks<I::Item> {
        let source = &mut *lock(&self.source);
        let count = match (self.is_interactive, self.reads_ahead) {
            (true, _) => 1,
            (false, true) => (source.read / READ_PER_AHEAD).clamp(LEAST_AHEAD, MOST_AHEAD),
            (false, false) => wanted,
        };
        let read = Tasks {
            first: source.read,
            tasks: source.tasks.by_ref().take(count).collect(),
        };
        source.read += read.tasks.len();
        read
    }

    /// No more tasks are wanted.
    pub fn close(&self) {
        lock(&self.queue).is_closed = true;
        self.changed.notify_all();
    }

    pub fn closing_on_panic(&self) -> ClosingOnPanic<'_, I> {
        ClosingOnPanic(self)
    }

    fn wait<'a>(&self, queue: MutexGuard<'a, Queue<I::Item>>) -> MutexGuard<'a, Queue<I::Item>> {
        self.changed
            .wait(queue)
            .unwrap_or_else(PoisonError::into_inner)
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
