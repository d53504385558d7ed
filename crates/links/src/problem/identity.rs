//! A number by which an engine can recognise the problem that it holds, without reading it again.

use std::num::NonZeroU64;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// A number that is drawn when it is first asked for.
///
/// It is no part of the problem's value. So any two compare as equal, and a clone draws a number of
/// its own.
#[derive(Debug, Default)]
pub(crate) struct Identity(OnceLock<NonZeroU64>);

impl Identity {
    pub fn get(&self) -> NonZeroU64 {
        static TAKEN: AtomicU64 = AtomicU64::new(0);
        *self.0.get_or_init(|| {
            let earlier = TAKEN.fetch_add(1, Ordering::Relaxed);
            NonZeroU64::MIN.saturating_add(earlier)
        })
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
