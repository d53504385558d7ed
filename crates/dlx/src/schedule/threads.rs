//! Several threads that take turns from one shared state.
//!
//! A thread holds the lock only to ask for a turn and to report on it. A turn takes about a millisecond, so the lock is seldom contended.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A thread with nothing to do asks again after this long, so that it notices a deadline.
const NAP: Duration = Duration::from_millis(10);

/// What a thread is to do.
pub(crate) enum Next<T> {
    /// Take this turn.
    Take(T),
    /// Do nothing until another thread has reported.
    Wait,
    /// Stop, and make the others stop too.
    Leave,
}

/// A state of type `S` that hands out turns.
pub(crate) struct Turns<S> {
    shared: Mutex<Guarded<S>>,
    changed: Condvar,
}

/// What the lock guards.
struct Guarded<S> {
    state: S,
    /// How many threads wait for the state to change.
    waiting: usize,
    /// Whether some thread has left. The others then do so too.
    is_over: bool,
}

impl<S> Turns<S> {
    pub fn new(state: S) -> Self {
        Self {
            shared: Mutex::new(Guarded {
                state,
                waiting: 0,
                is_over: false,
            }),
            changed: Condvar::new(),
        }
    }

    pub fn into_state(self) -> S {
        self.shared
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .state
    }

    /// What each thread does: it asks for its `next` turn, `take`s that without the lock, and lets the state `note` the result.
    pub fn take_all<T, R>(
        &self,
        mut next: impl FnMut(&mut S) -> Next<T>,
        mut take: impl FnMut(T) -> R,
        mut note: impl FnMut(&mut S, R),
    ) {
        let _leaving = Leaving(self);
        let mut shared = self.lock();
        while !shared.is_over {
            match next(&mut shared.state) {
                Next::Take(turn) => {
                    drop(shared);
                    let result = take(turn);
                    shared = self.lock();
                    note(&mut shared.state, result);
                    self.wake(&shared);
                }
                Next::Wait => shared = self.nap(shared),
                Next::Leave => break,
            }
        }
    }

    fn lock(&self) -> MutexGuard<'_, Guarded<S>> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Gives up the lock until the state has changed, or for one [`NAP`].
    fn nap<'a>(&self, mut shared: MutexGuard<'a, Guarded<S>>) -> MutexGuard<'a, Guarded<S>> {
        shared.waiting += 1;
        let woken = self.changed.wait_timeout(shared, NAP);
        let (mut shared, _) = woken.unwrap_or_else(PoisonError::into_inner);
        shared.waiting -= 1;
        shared
    }

    fn wake(&self, shared: &Guarded<S>) {
        if shared.waiting > 0 {
            self.changed.notify_all();
        }
    }
}

/// Tells the other threads when one leaves, above all if it leaves by a panic.
struct Leaving<'a, S>(&'a Turns<S>);

impl<S> Drop for Leaving<'_, S> {
    fn drop(&mut self) {
        let mut shared = self.0.lock();
        shared.is_over = true;
        self.0.wake(&shared);
    }
}

/// Runs `own` on the calling thread, and `helper` on so many others. Where the system has no thread to give, it goes on with fewer.
pub(crate) fn on_threads(helpers: usize, helper: &(dyn Fn() + Sync), own: impl FnOnce()) {
    if helpers == 0 {
        return own();
    }
    std::thread::scope(|threads| {
        for _ in 0..helpers {
            let _ = std::thread::Builder::new().spawn_scoped(threads, helper);
        }
        own();
    });
}
