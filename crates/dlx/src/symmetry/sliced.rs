//! Work that is written as one piece and done in slices.
//!
//! A search inside a branching inside a loop is hard to pause by hand. As `async` functions they pause at each
//! `clock.spend(..).await`, and the compiler keeps their place. Nothing waits for anything, so there is no executor.

use std::future::poll_fn;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::{Context, Poll, Waker};

/// Counts the work of a task, and pauses it at the end of each slice.
#[derive(Default)]
pub(crate) struct Clock {
    work: AtomicU64,
    /// The work at which the present slice ends.
    until: AtomicU64,
}

impl Clock {
    pub fn work(&self) -> u64 {
        self.work.load(Relaxed)
    }

    /// Counts some work, and pauses if that has used up the slice.
    pub async fn spend(&self, work: u64) {
        self.work.store(self.work() + work, Relaxed);
        poll_fn(|_| {
            if self.work() < self.until.load(Relaxed) {
                Poll::Ready(())
            } else {
                Poll::Pending
            }
        })
        .await;
    }
}

/// A task that gives a `T` after some slices of work.
pub(crate) struct Sliced<T> {
    clock: Arc<Clock>,
    task: Pin<Box<dyn Future<Output = T> + Send + Sync>>,
}

impl<T> Sliced<T> {
    pub fn new<F: Future<Output = T> + Send + Sync + 'static>(
        task: impl FnOnce(Arc<Clock>) -> F,
    ) -> Self {
        let clock = Arc::<Clock>::default();
        Self {
            task: Box::pin(task(clock.clone())),
            clock,
        }
    }

    /// Does about so much work, and adds what it did to `spent`. Once it has given the result, it must not be called again.
    pub fn advance(&mut self, work: u64, spent: &mut u64) -> Option<T> {
        let before = self.clock.work();
        let until = before.saturating_add(work.max(1));
        self.clock.until.store(until, Relaxed);

        let mut context = Context::from_waker(Waker::noop());
        let poll = self.task.as_mut().poll(&mut context);
        *spent += self.clock.work() - before;
        match poll {
            Poll::Ready(result) => Some(result),
            Poll::Pending => None,
        }
    }
}
