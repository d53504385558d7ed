//! The way for one strategy to use several threads: it enrols copies of itself, which take their work from one shared pool.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// One copy's handle on its team. The pool `W` holds open branches, nodes, cases or parts.
pub(crate) struct Team<W> {
    pool: Arc<Mutex<W>>,
    /// How many copies have ever joined.
    size: Arc<AtomicUsize>,
    /// How many copies joined before this one.
    rank: usize,
}

impl<W> Team<W> {
    /// A team of one.
    pub fn new(pool: W) -> Self {
        Self {
            pool: Arc::new(Mutex::new(pool)),
            size: Arc::new(AtomicUsize::new(1)),
            rank: 0,
        }
    }

    /// A new team of one, for the same pool.
    pub fn refounded(&self) -> Self {
        Self {
            pool: self.pool.clone(),
            size: Arc::new(AtomicUsize::new(1)),
            rank: 0,
        }
    }

    /// A handle for a further copy, unless `most` copies have joined already.
    pub fn recruit(&self, most: usize) -> Option<Self> {
        let grown = |size: usize| (size < most).then_some(size + 1);
        let rank = self
            .size
            .fetch_update(Ordering::Relaxed, Ordering::Relaxed, grown)
            .ok()?;
        Some(Self {
            pool: self.pool.clone(),
            size: self.size.clone(),
            rank,
        })
    }

    pub fn rank(&self) -> usize {
        self.rank
    }

    pub fn pool(&self) -> MutexGuard<'_, W> {
        self.pool.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
