//! The settings that a solver hands to each query.

use std::sync::Arc;
use std::time::Duration;

use web_time::Instant;

use super::stats::Progress;
use crate::engine::Engine;
use crate::tuning::Tuning;
use dlx_links::Limits;

/// How [`Solver::count`](crate::Solver::count) counts. Every method gives the same number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Runs the others in turns, and gives nearly all the time to the one that is ahead.
    #[default]
    Auto,
    /// Visits every solution, on as many threads as are allowed. In any query, it also keeps presolve, clause learning and
    /// the like out of the search for a first solution.
    Search,
    /// Remembers the counts of subproblems that recur, and multiplies those of independent parts.
    /// It runs on one thread.
    Memo,
    /// Finds the problem's symmetries, and of the cases that they map to each other counts only one, on as many threads as are
    /// allowed. In the search for one solution or the cheapest, it has them looked for at once, whatever the engine.
    Symmetry,
}

pub(crate) type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;

/// What the setters of a [`Solver`](crate::Solver) have set.
#[derive(Clone)]
pub(crate) struct Settings {
    pub engine: Engine,
    pub threads: usize,
    pub limits: Limits,
    pub seed: Option<u64>,
    pub method: Method,
    pub memory: usize,
    pub on_progress: Option<OnProgress>,
    pub tuning: Tuning,
}

impl Settings {
    /// Whether the search is to be just what its engine and its method name.
    pub fn is_plain(&self) -> bool {
        self.engine != Engine::Auto || self.method == Method::Search
    }

    /// Gives a report, if anyone wants them. The caller holds no lock.
    pub fn show(&self, progress: Progress) {
        if let Some(on_progress) = &self.on_progress {
            on_progress(progress);
        }
    }

    /// The same settings with no progress reports, for a search within a query that gives its own.
    pub fn quiet(&self) -> Self {
        Self {
            on_progress: None,
            ..self.clone()
        }
    }

    /// The settings for a search within a strategy's turn. Its nodes and its work count towards
    /// those of the outer search, so only that one is held to their limits. An inner search that
    /// stopped at them would do no more work, and its strategy would never end its turn.
    pub fn nested(&self) -> Self {
        Self {
            limits: self.limits.clone().nodes(u64::MAX).work(u64::MAX),
            ..self.quiet()
        }
    }
}

/// Spaces out the progress reports of one query.
#[derive(Default)]
pub(crate) struct Reporter {
    /// When the latest report was given, or else when one was first asked for.
    latest: Option<Instant>,
    /// The fraction in the latest report.
    fraction: f64,
}

impl Reporter {
    const EVERY: Duration = Duration::from_millis(100);

    /// The report to give, if one is due. Its fraction never falls, whoever works it out.
    pub fn due(
        &mut self,
        settings: &Settings,
        progress: impl FnOnce() -> Progress,
    ) -> Option<Progress> {
        settings.on_progress.as_ref()?;
        let latest = self.latest.get_or_insert_with(Instant::now);
        if latest.elapsed() < Self::EVERY {
            return None;
        }

        let progress = progress();
        self.latest = Some(Instant::now());
        self.fraction = progress.fraction.clamp(self.fraction, 1.0);
        Some(Progress {
            fraction: self.fraction,
            ..progress
        })
    }

    /// Gives a report if one is due. The caller holds no lock.
    pub fn report(&mut self, settings: &Settings, progress: impl FnOnce() -> Progress) {
        if let Some(progress) = self.due(settings, progress) {
            settings.show(progress);
        }
    }
}
