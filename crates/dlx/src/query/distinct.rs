//! One solution of each class, where a symmetry of the problem maps the solutions of a class to each other.

use std::collections::VecDeque;
use std::fmt;
use std::iter::FusedIterator;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::Duration;

use crate::engine::{Engine, Engines, Meter};
use crate::problem::{Count, OptionId, Problem, Subproblem};
use crate::query::solver::Solver;
use crate::search::Gate;
use crate::search::{Aim, Error, Progress, Reporter, Settings, Stop, Technique};
use crate::symmetry::{Classes, Order, Sliced, Wanted};
use crate::techniques::orbital::Cases;
use crate::techniques::orbital::{CaseWorker, Headway};

/// A solution that stands for all its images under the problem's symmetries.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Class {
    /// The options of one of them, ascending.
    pub options: Vec<OptionId>,
    /// How many solutions there are in the class.
    pub orbit: Count,
}

/// The classes of a problem's solutions, from [`Solver::distinct`].
///
/// If a limit stops the search, the last item is that [`Stop`]. An iterator that ends without one has given every class.
pub struct Distinct {
    worker: CaseWorker,
    settings: Settings,
    engine: Engine,
    gate: Gate,
    reporter: Reporter,
    /// `None` once the search has ended.
    stage: Option<Stage>,
    symmetries: Option<Order>,
    /// The solutions that have yet to be told from the earlier ones, with their weights.
    found: VecDeque<(Vec<OptionId>, Count)>,
    given: u64,
    /// The work at which it pauses, so that other threads can be started; and what those then send it.
    alone_until: Option<u64>,
    deliveries: Option<Receiver<Delivery>>,
}

/// What one step on another thread has found, and what that has taken.
struct Delivery {
    found: VecDeque<(Vec<OptionId>, Count)>,
    meter: Meter,
}

/// How long a thread with nothing to search waits before it looks again.
const NAP: Duration = Duration::from_micros(200);

/// Takes a step of a worker, and adds its solutions to those that are `found`.
fn search(
    worker: &mut CaseWorker,
    settings: &Settings,
    found: &mut VecDeque<(Vec<OptionId>, Count)>,
) -> Headway {
    let mut keep = |options: &[OptionId], weight: &Count| {
        found.push_back((options.to_vec(), weight.clone()));
        ControlFlow::Continue(())
    };
    worker.step(settings, settings.tuning.slice, Some(&mut keep))
}

/// What another thread does, until the search is over or nobody listens.
fn help(mut worker: CaseWorker, settings: &Settings, deliveries: &SyncSender<Delivery>) {
    loop {
        let mut found = VecDeque::new();
        let headway = search(&mut worker, settings, &mut found);
        let meter = std::mem::take(&mut worker.meter);
        if deliveries.send(Delivery { found, meter }).is_err() || headway == Headway::Finished {
            return;
        }
        if headway == Headway::Waiting {
            std::thread::sleep(NAP);
        }
    }
}

enum Stage {
    Searching(Box<Classes>),
    /// It ends with the class of a solution, if that is a new one.
    Sorting(Sliced<(Box<Classes>, Option<Class>)>),
}

impl Solver {
    /// One solution of each class, as they are asked for, on the calling thread. Two solutions are in one class if a *symmetry* maps
    /// one to the other: a permutation of the options that some renaming of the items, and of each item's colours, turns back into
    /// the problem, with its bounds, penalties and amounts, and with the same assumptions. Costs do not matter.
    ///
    /// It takes a copy of the problem and of the settings, and its effort is not in [`stats`](Self::stats).
    ///
    /// ```
    /// use dlx_solver::{Builder, Solver, Subproblem};
    ///
    /// // Four people go alone or in pairs.
    /// let mut builder = Builder::new();
    /// let people = [(); 4].map(|()| builder.primary());
    /// for (at, &person) in people.iter().enumerate() {
    ///     builder.option([person])?;
    ///     people[..at].iter().try_for_each(|&other| builder.option([person, other]).map(drop))?;
    /// }
    /// let classes = Solver::new().distinct(builder.problem(), Subproblem::new())?;
    /// let mut orbits = classes.map(|class| class.map(|it| it.orbit)).collect::<Result<Vec<_>, _>>()?;
    /// orbits.sort();
    /// assert_eq!(orbits, [1, 3, 6]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn distinct(&self, problem: &Problem, assumptions: Subproblem) -> Result<Distinct, Error> {
        problem.assuming(&assumptions).validated()?;
        let settings = self.settings.clone();
        let engine = Engines::pick(problem, self.settings.engine)?;
        let cases = Cases::wanting(
            problem,
            [assumptions.clone().into()],
            Wanted::Classes(assumptions.clone()),
        );
        let brancher = cases.brancher().clone();
        let most_listed = settings.tuning.most_listed;
        let start = Sliced::new(|clock| async move {
            (
                Box::new(Classes::new(brancher, assumptions, most_listed, &clock).await),
                None,
            )
        });
        Ok(Distinct {
            worker: CaseWorker::new(cases, Aim::All, self.portfolio.for_cases()),
            settings,
            engine,
            gate: Gate::default(),
            reporter: Reporter::default(),
            stage: Some(Stage::Sorting(start)),
            symmetries: None,
            found: VecDeque::new(),
            given: 0,
            alone_until: None,
            deliveries: None,
        })
    }

    /// Shows each class of [`distinct`](Self::distinct) to `visit`, on the calling thread, until it breaks. Returns how many were shown.
    /// Other threads can help with the search.
    pub fn for_each_distinct(
        &mut self,
        problem: &Problem,
        assumptions: &Subproblem,
        mut visit: impl FnMut(&Class) -> ControlFlow<()>,
    ) -> Result<u64, Error> {
        self.forget_leftover();
        let mut classes = self.distinct(problem, assumptions.clone())?;
        let mut show = |classes: &mut Distinct| {
            classes.find(|class| class.as_ref().map_or(true, |class| visit(class).is_break()))
        };
        let mut threads = 1;
        let mut end = None;
        if self.settings.threads > 1 {
            classes.alone_until = Some(self.settings.tuning.solo);
            end = show(&mut classes);
            classes.alone_until = None;
        }
        if end.is_none() && classes.stage.is_some() {
            threads = self.settings.threads;
            end = classes.with_helpers(threads - 1, show);
        }
        self.stats
            .note(problem, classes.engine, threads, classes.worker.meter);
        self.stats.solutions += classes.given;
        self.symmetries = self.symmetries.take().or(classes.symmetries);
        end.transpose()?;
        self.stats.answered_by = Some(Technique::Symmetry);
        Ok(classes.given)
    }
}

impl Distinct {
    /// Does something with it while so many other threads search too. It tells the classes of their solutions.
    fn with_helpers<T>(&mut self, helpers: usize, own: impl FnOnce(&mut Self) -> T) -> T {
        let (sender, receiver) = mpsc::sync_channel(2 * helpers);
        let settings = &self.settings.clone();
        std::thread::scope(|threads| {
            while let Some(worker) = self.worker.fork(helpers + 1) {
                let sender = sender.clone();
                // Where the system has no thread to give, it goes on with fewer.
                let _ = std::thread::Builder::new()
                    .spawn_scoped(threads, move || help(worker, settings, &sender));
            }
            drop(sender);
            self.deliveries = Some(receiver);
            // The helpers end when the receiver is gone, which it must be even after a panic.
            let result = catch_unwind(AssertUnwindSafe(|| own(self)));
            self.deliveries = None;
            result.unwrap_or_else(|panic| resume_unwind(panic))
        })
    }

    /// Takes what another thread has found, or else a step of its own. Tells whether there may be more.
    fn search_on(&mut self) -> bool {
        let mut delivery = self
            .deliveries
            .as_ref()
            .and_then(|deliveries| deliveries.try_recv().ok());
        if delivery.is_none() {
            if search(&mut self.worker, &self.settings, &mut self.found) == Headway::Made {
                return true;
            }
            // A helper reports on each of its steps, and hangs up after its last.
            delivery = self
                .deliveries
                .as_ref()
                .and_then(|deliveries| deliveries.recv().ok());
        }
        let Some(Delivery { found, meter }) = delivery else {
            return false;
        };
        self.found = found;
        self.worker.meter = self.worker.meter + meter;
        true
    }

    /// Takes one step, which is at most a slice. `None` once the search has ended.
    fn step(&mut self, stage: Stage) -> (Option<Stage>, Option<Class>) {
        let slice = self.settings.tuning.slice;
        match stage {
            Stage::Sorting(mut sorting) => {
                match sorting.advance(slice, &mut self.worker.meter.work) {
                    Some((classes, class)) => {
                        self.symmetries.get_or_insert_with(|| classes.order.clone());
                        (Some(Stage::Searching(classes)), class)
                    }
                    None => (Some(Stage::Sorting(sorting)), None),
                }
            }
            Stage::Searching(mut classes) => {
                if let Some((options, weight)) = self.found.pop_front() {
                    let sorting = Sliced::new(|clock| async move {
                        let orbit = classes.add(&options, &weight, &clock).await;
                        (classes, orbit.map(|orbit| Class { options, orbit }))
                    });
                    return self.step(Stage::Sorting(sorting));
                }
                if self.search_on() {
                    return (Some(Stage::Searching(classes)), None);
                }
                assert!(
                    classes.is_accounted_for(),
                    "dlx-solver has a fault: an orbit does not add up"
                );
                (None, None)
            }
        }
    }
}

impl Iterator for Distinct {
    type Item = Result<Class, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if self
                .alone_until
                .is_some_and(|work| self.worker.meter.work > work)
            {
                return None;
            }
            let stage = self.stage.take()?;
            let nodes = self.worker.meter.nodes;
            if let Err(stop) = self.settings.limits.allow(self.worker.meter) {
                return Some(Err(stop));
            }
            self.reporter.report(&self.settings, || {
                Progress::new(self.worker.fraction(), self.given, nodes)
            });
            let class;
            (self.stage, class) = self.step(stage);
            if let Some(class) = class {
                self.gate.admit(
                    (&self.worker.cases.brancher().problem).into(),
                    &class.options,
                    Technique::Symmetry,
                );
                self.given += 1;
                return Some(Ok(class));
            }
        }
    }
}

impl FusedIterator for Distinct {}

impl fmt::Debug for Distinct {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Distinct")
            .field("given", &self.given)
            .finish_non_exhaustive()
    }
}
