//! Which rare paths a test has run. `reached!` in the code notes them.

use std::cell::RefCell;
use std::collections::BTreeMap;

thread_local! {
    static REACHED: RefCell<BTreeMap<&'static str, u64>> = RefCell::default();
}

pub fn note(path: &'static str) {
    REACHED.with_borrow_mut(|reached| *reached.entry(path).or_default() += 1);
}

/// Runs something, and fails unless it ran each of these paths on this thread. Only a debug build can tell.
#[track_caller]
pub fn reaching<T>(paths: &[&str], run: impl FnOnce() -> T) -> T {
    REACHED.take();
    dlx_links::probes::listen(Some(note));
    let result = run();
    let reached = REACHED.take();
    let missed: Vec<_> = paths
        .iter()
        .filter(|path| !reached.contains_key(*path))
        .collect();
    assert!(
        missed.is_empty() || !cfg!(debug_assertions),
        "never reached {missed:?}, but only {reached:?}"
    );
    result
}
