//! Probes by which tests see what a search has done. They are in debug builds only, and do nothing
//! unless a test listens.

use std::cell::Cell;

thread_local! {
    static LISTENER: Cell<Option<fn(&'static str)>> = const { Cell::new(None) };
    static READ: Cell<u64> = const { Cell::new(0) };
}

/// Notes that a rare path has run, so that tests can show that they reach it.
#[doc(hidden)]
#[macro_export]
macro_rules! reached {
    ($path:literal) => {
        #[cfg(debug_assertions)]
        $crate::probes::note_path($path);
    };
}

/// Notes that a list of this length is being read, so that tests can bound the work between two
/// looks at the limits.
#[doc(hidden)]
#[macro_export]
macro_rules! reading {
    ($length:expr) => {
        #[cfg(debug_assertions)]
        $crate::probes::note_read($length);
    };
}

/// Sets who hears of the rare paths on this thread.
#[inline]
pub fn listen(listener: Option<fn(&'static str)>) {
    LISTENER.set(listener);
}

/// The body of `reached!`.
#[inline]
pub fn note_path(path: &'static str) {
    if let Some(listener) = LISTENER.get() {
        listener(path);
    }
}

/// The body of `reading!`. Even an empty list counts as 1.
#[inline]
pub fn note_read(length: usize) {
    READ.set(READ.get() + 1 + length as u64);
}

/// How much this thread has read since it last asked.
#[inline]
pub fn take_read() -> u64 {
    READ.take()
}
