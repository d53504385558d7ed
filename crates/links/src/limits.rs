//! What can stop a search before it is exhausted.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

use crate::engine::Meter;

/// The limit that stopped a search.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stop {
    /// The deadline passed.
    Deadline,
    /// The flag of [`Limits::cancel`] was set, or [`Limits::cancel_when`] said so.
    Cancelled,
    /// The search used up its nodes.
    Nodes,
    /// The search used up its [work](Limits::work).
    Work,
    /// The best solution came within the [gap](Limits::gap) of the bound.
    Gap,
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Deadline => f.write_str("the search timed out"),
            Self::Cancelled => f.write_str("the search was cancelled"),
            Self::Nodes => f.write_str("the search reached its node limit"),
            Self::Work => f.write_str("the search reached its work limit"),
            Self::Gap => f.write_str("the search came within its gap"),
        }
    }
}

impl std::error::Error for Stop {}

/// Limits on a search. The default has none. A search looks at them about once a millisecond.
#[derive(Clone, Debug, Default)]
pub struct Limits {
    deadline: Option<Instant>,
    cancel: Option<Cancel>,
    nodes: Option<u64>,
    work: Option<u64>,
    gap: Option<f64>,
}

/// Tells whether a search is cancelled.
#[derive(Clone)]
struct Cancel(Arc<dyn Fn() -> bool + Send + Sync + RefUnwindSafe>);

impl Cancel {
    fn is_set(&self) -> bool {
        (self.0)()
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Cancel")
    }
}

impl Limits {
    /// No limits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Stops at this moment, or at the deadline already set if that is sooner.
    #[must_use]
    pub fn deadline(mut self, deadline: Instant) -> Self {
        self.deadline = match self.deadline {
            Some(earlier) => Some(earlier.min(deadline)),
            None => Some(deadline),
        };
        self
    }

    /// Sets the [`deadline`](Self::deadline) to this long from now. To give each query of a batch
    /// its own time, set new limits before each.
    #[must_use]
    pub fn deadline_in(self, time: Duration) -> Self {
        match Instant::now().checked_add(time) {
            Some(deadline) => self.deadline(deadline),
            None => self,
        }
    }

    /// Stops once another thread, or a signal handler, sets the flag.
    #[must_use]
    pub fn cancel(self, flag: Arc<AtomicBool>) -> Self {
        self.cancel_when(move || flag.load(Ordering::Relaxed))
    }

    /// Stops once `is_cancelled` says so, in place of a flag. Every thread of a search asks it, the
    /// calling one among them, and the others may wait meanwhile.
    #[must_use]
    pub fn cancel_when(
        mut self,
        is_cancelled: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        self.cancel = Some(Cancel(Arc::new(is_cancelled)));
        self
    }

    /// Stops also once `is_cancelled` says so, beside any flag or function that is set.
    #[must_use]
    pub fn or_cancel_when(
        self,
        is_cancelled: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static,
    ) -> Self {
        let earlier = self.cancel.clone();
        self.cancel_when(move || is_cancelled() || earlier.as_ref().is_some_and(Cancel::is_set))
    }

    /// Stops each query soon after it has visited this many nodes. On one thread it stops
    /// at the same point in every run.
    #[must_use]
    pub fn nodes(mut self, nodes: u64) -> Self {
        self.nodes = Some(nodes);
        self
    }

    /// Stops each query soon after it has done this much [work](Meter::work). On one thread, it
    /// stops at the same point in every run and on every machine, so it is a timeout that repeats.
    #[must_use]
    pub fn work(mut self, work: u64) -> Self {
        self.work = Some(work);
        self
    }

    /// Stops a search for the cheapest solutions once `|cost - bound| / |cost|` is at most this
    /// fraction, for the dearest of the solutions that it gives.
    #[must_use]
    pub fn gap(mut self, gap: f64) -> Self {
        self.gap = Some(gap);
        self
    }

    /// The limits that are left after so many nodes. This is for a task that takes several queries.
    #[must_use]
    pub fn after(&self, nodes: u64) -> Self {
        Self {
            nodes: self.nodes.map(|limit| limit.saturating_sub(nodes)),
            ..self.clone()
        }
    }

    /// Like [`after`](Self::after), for both the nodes and the work.
    #[must_use]
    pub fn less(&self, spent: Meter) -> Self {
        Self {
            work: self.work.map(|limit| limit.saturating_sub(spent.work)),
            ..self.after(spent.nodes)
        }
    }

    /// Like [`check`](Self::check), for both the nodes and the work.
    ///
    /// # Errors
    /// The limit that has been reached.
    pub fn allow(&self, spent: Meter) -> Result<(), Stop> {
        self.check(spent.nodes)?;
        if self.work.is_some_and(|limit| spent.work >= limit) {
            return Err(Stop::Work);
        }
        Ok(())
    }

    /// Whether a cost is within the [gap](Self::gap) of a bound.
    pub fn is_within_gap(&self, cost: i128, bound: i128) -> bool {
        self.gap
            .is_some_and(|gap| (cost - bound) as f64 <= gap * cost.abs() as f64)
    }

    /// Whether a search that has visited `nodes` nodes may go on. For searches of your own that
    /// should obey the same limits.
    ///
    /// # Errors
    /// The limit that has been reached.
    pub fn check(&self, nodes: u64) -> Result<(), Stop> {
        if self.cancel.as_ref().is_some_and(Cancel::is_set) {
            return Err(Stop::Cancelled);
        }
        if self.nodes.is_some_and(|limit| nodes >= limit) {
            return Err(Stop::Nodes);
        }
        if self.deadline.is_some_and(|limit| Instant::now() >= limit) {
            return Err(Stop::Deadline);
        }
        Ok(())
    }
}

/// A [`Watch`] looks at the limits once in so many ticks, starting with the first.
const TICKS_PER_CHECK: u64 = 4096;

/// Counts the nodes of a search of your own, and holds it to some [`Limits`].
#[derive(Clone, Debug, Default)]
pub struct Watch {
    limits: Limits,
    nodes: u64,
}

impl Watch {
    /// A watch at zero nodes.
    pub fn new(limits: Limits) -> Self {
        Self { limits, nodes: 0 }
    }

    /// Counts a node. It is cheap: only one call in 4096 looks at the limits.
    ///
    /// # Errors
    /// The limit that has been reached.
    #[inline]
    pub fn tick(&mut self) -> Result<(), Stop> {
        self.nodes += 1;
        if self.nodes % TICKS_PER_CHECK == 1 {
            self.limits.check(self.nodes)
        } else {
            Ok(())
        }
    }

    /// Counts many nodes, and looks at the limits.
    ///
    /// # Errors
    /// The limit that has been reached.
    pub fn advance(&mut self, nodes: u64) -> Result<(), Stop> {
        self.limits.check(self.nodes)?;
        self.nodes += nodes;
        Ok(())
    }

    /// The nodes so far.
    pub fn nodes(&self) -> u64 {
        self.nodes
    }
}
