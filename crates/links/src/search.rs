//! The solutions as an iterator. It runs the driver on the links, and pauses at each solution.

use std::ops::ControlFlow;

use crate::engine::{Driver, Guide, Meter, Steps};
use crate::limits::{Limits, Stop};
use crate::links::{Links, SCAN_BUDGET, Sums};
use crate::problem::{AssumptionError, OptionId, Scope};

/// The work between two looks at the limits, which is about a millisecond's.
const SLICE: u64 = 4_000_000;

/// The solutions of a problem, under any assumptions and limits. Each comes as its options,
/// ascending.
///
/// If a limit stops the search, the last item is that [`Stop`]. A search that ends without one has
/// given every solution.
///
/// ```
/// use std::time::Duration;
/// use dlx_links::{Limits, Model, Search, Subproblem};
///
/// let mut model = Model::new();
/// model.primary("trip")?;
/// let bus = model.option("bus", ["trip"])?;
/// model.option("train", ["trip"])?;
///
/// let strike = Subproblem::new().forbid([bus]);
/// let limits = Limits::new().deadline_in(Duration::from_secs(60));
/// for options in Search::new(model.problem().assuming(&strike))?.within(limits) {
///     assert_eq!(model.payloads(&options?), [&"train"]);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Search<'a> {
    /// The parts that have not been begun.
    rest: Scope<'a>,
    links: AnyLinks,
    driver: Driver,
    /// Whether the driver is within a part.
    is_busy: bool,
    limits: Limits,
}

/// Links that keep sums are slower, so only a problem with amounts gets those.
#[derive(Debug)]
enum AnyLinks {
    Plain(Links),
    Summing(Links<(), Sums>),
}

/// Evaluates an expression on whichever links they are.
macro_rules! with_links {
    ($any:expr, $links:ident => $body:expr) => {
        match $any {
            AnyLinks::Plain($links) => $body,
            AnyLinks::Summing($links) => $body,
        }
    };
}

/// Pauses the driver at each solution.
struct Pause {
    has_solution: bool,
}

impl<E> Guide<E> for Pause {
    fn solution(&mut self, _: &mut E) -> ControlFlow<()> {
        self.has_solution = true;
        ControlFlow::Break(())
    }
}

impl<'a> Search<'a> {
    /// The search of a `&Problem`, or of [a part](crate::Problem::assuming) of one.
    ///
    /// # Errors
    /// If the assumptions make no sense.
    pub fn new(scope: impl Into<Scope<'a>>) -> Result<Self, AssumptionError> {
        scope.into().validated().map(Self::start)
    }

    /// Like `new`, for a scope that is known to be valid.
    pub(crate) fn start(scope: Scope<'a>) -> Self {
        let problem = scope.problem;
        let mut links = if problem.amounts.is_empty() {
            AnyLinks::Plain(Links::default())
        } else {
            AnyLinks::Summing(Links::default())
        };
        let order = problem.choosable_options();
        with_links!(&mut links, links => links.load(problem, &order, SCAN_BUDGET));
        Self {
            rest: scope,
            links,
            driver: Driver::default(),
            is_busy: false,
            limits: Limits::new(),
        }
    }

    /// Sets what stops it early.
    #[must_use]
    pub fn within(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Its effort so far.
    pub fn meter(&self) -> Meter {
        with_links!(&self.links, links => links.meter())
    }

    /// Goes on to the next solution, and tells whether there is one.
    pub(crate) fn advance(&mut self) -> Result<bool, Stop> {
        loop {
            if !self.is_busy {
                let Some((part, later)) = self.rest.parts.split_first() else {
                    return Ok(false);
                };
                self.rest.parts = later;
                with_links!(&mut self.links, links => links.enter(self.rest.problem, part));
                self.driver.reset();
            }

            if let Err(stop) = self.limits.allow(self.meter()) {
                // With no parts left, the next call ends the iteration.
                self.rest.parts = &[];
                self.is_busy = false;
                return Err(stop);
            }

            let mut pause = Pause {
                has_solution: false,
            };
            let is_exhausted =
                with_links!(&mut self.links, links => self.driver.run(links, SLICE, &mut pause));
            self.is_busy = !is_exhausted;
            if pause.has_solution {
                return Ok(true);
            }
        }
    }

    /// The solution that the search has paused at.
    fn solution(&self) -> Vec<OptionId> {
        let chosen = with_links!(&self.links, links => links.chosen());
        let mut options = Vec::from_iter(chosen.iter().copied().map(OptionId));
        options.sort_unstable();
        options
    }
}

impl Iterator for Search<'_> {
    type Item = Result<Vec<OptionId>, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        match self.advance() {
            Ok(true) => Some(Ok(self.solution())),
            Ok(false) => None,
            Err(stop) => Some(Err(stop)),
        }
    }
}
