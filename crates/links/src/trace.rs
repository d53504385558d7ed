//! The steps of Dancing Links, one at a time.

use std::ops::ControlFlow;

use crate::engine::{Driver, Guide, Meter, Steps};
use crate::links::{Event, Links, SCAN_BUDGET, Sums};
use crate::problem::{AssumptionError, OptionId, Scope};

/// Links that write each step into a list.
type WatchedLinks = Links<Vec<Event>, Sums>;

/// Every step of the search for all the solutions. Other searches pay nothing for this one.
///
/// ```
/// use dlx_links::{Builder, Event, Trace};
///
/// let mut builder = Builder::new();
/// let [a, b] = [builder.primary(), builder.primary()];
/// builder.option([a, b])?;
/// builder.option([a])?;
///
/// let covers = Trace::new(builder.problem())?.filter(|event| matches!(event, Event::Cover { .. }));
/// assert_eq!(covers.count(), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Trace<'a> {
    /// The parts that have not been begun.
    rest: Scope<'a>,
    links: WatchedLinks,
    driver: Driver,
    /// Whether the driver is within a part.
    is_busy: bool,
    /// The steps that have been taken, but not given yet.
    events: std::vec::IntoIter<Event>,
}

/// Adds each solution to that list, and lets the search go on.
struct SolutionRecorder;

impl Guide<WatchedLinks> for SolutionRecorder {
    #[inline]
    fn solution(&mut self, links: &mut WatchedLinks) -> ControlFlow<()> {
        let mut options = Vec::from_iter(links.chosen().iter().copied().map(OptionId));
        options.sort_unstable();
        links.observer.push(Event::Solution { options });
        ControlFlow::Continue(())
    }
}

// A function that is `#[inline]` is compiled only where it is used, so a program with no trace does
// not wait for these.
impl<'a> Trace<'a> {
    /// The trace of a `&Problem`, or of [a part](crate::Problem::assuming) of one.
    ///
    /// # Errors
    /// If the assumptions make no sense.
    pub fn new(scope: impl Into<Scope<'a>>) -> Result<Self, AssumptionError> {
        let scope = scope.into();
        Self::in_order(scope, &scope.problem.choosable_options(), SCAN_BUDGET)
    }

    /// The same, with the settings of [`Links::load`].
    ///
    /// # Errors
    /// If the assumptions make no sense.
    #[inline]
    pub fn in_order(
        scope: Scope<'a>,
        order: &[u32],
        scan_budget: usize,
    ) -> Result<Self, AssumptionError> {
        let scope = scope.validated()?;
        let mut links = WatchedLinks::default();
        links.load(scope.problem, order, scan_budget);
        Ok(Self {
            rest: scope,
            links,
            driver: Driver::default(),
            is_busy: false,
            events: Vec::new().into_iter(),
        })
    }

    /// The effort so far, which may be a few steps ahead of those that it has given.
    #[inline]
    pub fn meter(&self) -> Meter {
        self.links.meter()
    }
}

impl Iterator for Trace<'_> {
    type Item = Event;

    #[inline]
    fn next(&mut self) -> Option<Event> {
        while self.events.len() == 0 {
            if !self.is_busy {
                let (part, later) = self.rest.parts.split_first()?;
                self.rest.parts = later;
                self.links.enter(self.rest.problem, part);
                self.driver.reset();
            }

            // With the least work that it can be given, the driver takes one branch and pauses.
            let is_exhausted = self.driver.run(&mut self.links, 1, &mut SolutionRecorder);
            self.is_busy = !is_exhausted;
            if is_exhausted {
                self.links.rewind();
            }
            self.events = std::mem::take(&mut self.links.observer).into_iter();
        }
        self.events.next()
    }
}
