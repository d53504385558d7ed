//! Knowing a problem again without reading it.

use std::num::NonZeroU64;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// A number that no other problem has, nor this one before or after a change. An engine that still holds
/// the problem with that number need not load it again. It is no part of the problem's value.
#[derive(Debug, Default)]
pub(crate) struct Identity(OnceLock<NonZeroU64>);

impl Identity {
    pub fn get(&self) -> NonZeroU64 {
        static TAKEN: AtomicU64 = AtomicU64::new(0);
        *self.0.get_or_init(|| NonZeroU64::MIN.saturating_add(TAKEN.fetch_add(1, Ordering::Relaxed)))
    }
}

impl Clone for Identity {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl PartialEq for Identity {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Identity {}
