//! The steps of Dancing Links, one at a time.

use std::ops::ControlFlow;

use dlx_links::{Event, Trace};

use crate::engine::{Engine, Meter, put_in_order};
use crate::problem::Scope;
use crate::query::solver::Solver;
use crate::search::{Error, Technique};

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
        let scope = scope.into();
        let mut order = Vec::new();
        put_in_order(scope.problem, self.settings.seed, &mut order);
        let mut trace = Trace::in_order(scope, &order, self.settings.tuning.scan_budget)?;
        let mut nodes = 0;
        let mut solutions = 0;
        let mut result = Ok(());
        while let Some(event) = trace.next() {
            let is_node = matches!(event, Event::Include { .. });
            if is_node {
                nodes += 1;
            } else if matches!(event, Event::Solution { .. }) {
                solutions += 1;
            }
            if observe(&event).is_break() {
                break;
            }
            if is_node {
                let work = trace.meter().work;
                result = self.settings.limits.allow(Meter { nodes, work });
                if result.is_err() {
                    break;
                }
            }
        }

        self.forget_leftover();
        let work = trace.meter().work;
        self.stats
            .note(scope.problem, Engine::Links, 1, Meter { nodes, work });
        self.stats.solutions += solutions;
        result?;
        self.stats.answered_by = Some(Technique::Search);
        Ok(())
    }
}
