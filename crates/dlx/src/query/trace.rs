//! The steps of Dancing Links, one at a time.

use std::ops::ControlFlow;

use crate::engine::steps::{Meter, Steps};
use crate::engine::{Engine, Event, Links, Sums, put_in_order};
use crate::problem::{OptionId, Scope};
use crate::search::driver::{Driver, Guide};
use crate::search::{Error, Solver, Technique};

type Watched = Links<Vec<Event>, Sums>;

struct Onlooker;

impl Guide<Watched> for Onlooker {
    fn solution(&mut self, links: &mut Watched) -> ControlFlow<()> {
        let mut options = Vec::from_iter(links.chosen().iter().copied().map(OptionId));
        options.sort_unstable();
        links.observer.push(Event::Solution { options });
        ControlFlow::Continue(())
    }
}

impl Solver {
    /// Searches for every solution with [`Engine::Links`], whatever engine is set, and shows each step to
    /// `observe` until it breaks. It runs on the calling thread. Other queries pay nothing for this one.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use dlx_solver::{Builder, Event, Solver};
    ///
    /// let mut builder = Builder::new();
    /// let [a, b] = [builder.primary(), builder.primary()];
    /// let both = builder.option([a, b])?;
    /// let half = builder.option([a])?;
    /// builder.option([b])?;
    ///
    /// let mut tried = Vec::new();
    /// Solver::new().trace(builder.problem(), |event| {
    ///     if let Event::Include { option, .. } = event {
    ///         tried.push(*option);
    ///     }
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(tried[..2], [both, half]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn trace<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        mut observe: impl FnMut(&Event) -> ControlFlow<()>,
    ) -> Result<(), Error> {
        let Scope { problem, parts } = scope.into().validated()?;
        let (mut links, mut driver, mut order) = (Watched::default(), Driver::default(), Vec::new());
        put_in_order(problem, self.settings.seed, &mut order);
        links.load(problem, &order, &self.settings.tuning);
        let (mut nodes, mut solutions) = (0, 0);
        let mut show = |links: &mut Watched| {
            for event in links.observer.drain(..) {
                nodes += u64::from(matches!(event, Event::Include { .. }));
                solutions += u64::from(matches!(event, Event::Solution { .. }));
                observe(&event).map_break(|()| None)?;
            }
            self.settings
                .limits
                .allow(Meter { nodes, ..links.meter() })
                .map_or_else(|stop| ControlFlow::Break(Some(stop)), ControlFlow::Continue)
        };
        let end = parts.iter().try_for_each(|part| {
            links.enter(problem, part);
            driver.reset();
            // The least work that the driver can be given is one branch.
            while !driver.run(&mut links, 1, &mut Onlooker) {
                show(&mut links)?;
            }
            links.rewind();
            show(&mut links)
        });
        let stop = end.break_value().flatten();
        self.forget_leftover();
        self.stats.note(problem, Engine::Links, 1, Meter { nodes, ..links.meter() });
        self.stats.solutions += solutions;
        self.stats.answered_by = stop.is_none().then_some(Technique::Search);
        stop.map_or(Ok(()), |stop| Err(stop.into()))
    }
}
