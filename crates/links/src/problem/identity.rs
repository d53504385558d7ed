//! Knowing a problem again without reading it.

use std::num::NonZeroU64;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// It is drawn when it is first asked for, and is no part of the problem's value.
#[derive(Debug, Default)]
pub(crate) struct Identity(OnceLock<NonZeroU64>);

impl Identity {
    pub fn get(&self) -> NonZeroU64 {
        static TAKEN: AtomicU64 = AtomicU64::new(0);
        *self
            .0
            .get_or_init(|| NonZeroU64::MIN.saturating_add(TAKEN.fetch_add(1, Ordering::Relaxed)))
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
