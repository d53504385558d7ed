//! One solution of each class, where a symmetry of the problem maps the solutions of a class to each other.
//!
//! Two jobs alternate. A [`CaseWorker`] lists the solutions of the cases, which meets each class at
//! least once. A [`Sorter`] then tells whether each of those is of a new class. Other threads can
//! help with the first job only.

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
use crate::search::{Aim, Error, Gate, Progress, Reporter, Settings, Stop, Technique};
use crate::symmetry::{Classes, Order, Sliced, Wanted};
use crate::techniques::orbital::{CaseWorker, Cases, Headway};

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
    /// It is `None` once the search has ended.
    sorter: Option<Sorter>,
    symmetries: Option<Order>,
    /// The solutions that have yet to be told from the earlier ones.
    found: VecDeque<Unsorted>,
    /// How many classes it has given.
    given: u64,
    /// The work at which it pauses, so that other threads can be started.
    alone_until: Option<u64>,
    /// What those threads send it.
    deliveries: Option<Receiver<Delivery>>,
}

/// A solution whose class is not yet known, with the weight of its case.
struct Unsorted {
    options: Vec<OptionId>,
    weight: Count,
}

/// Tells the class of each solution. That can take several slices, during which a task owns the classes.
enum Sorter {
    /// It waits for a solution.
    Ready(Box<Classes>),
    /// It is sorting a solution or, at the start, finding the symmetries.
    Busy(Sliced<Sorted>),
}

/// What a busy sorter ends with.
struct Sorted {
    classes: Box<Classes>,
    /// The class of the solution, if that is a new one.
    new_class: Option<Class>,
}

impl Sorter {
    fn sorting(mut classes: Box<Classes>, Unsorted { options, weight }: Unsorted) -> Self {
        Self::Busy(Sliced::new(|clock| async move {
            let orbit = classes.add(&options, &weight, &clock).await;
            let new_class = orbit.map(|orbit| Class { options, orbit });
            Sorted { classes, new_class }
        }))
    }
}

/// What one step on another thread has found, and what that has taken.
struct Delivery {
    found: VecDeque<Unsorted>,
    meter: Meter,
}

/// How long a thread with nothing to search waits before it looks again.
const NAP: Duration = Duration::from_micros(200);

/// Takes a step of a worker, and adds its solutions to those that are `found`.
fn search(worker: &mut CaseWorker, settings: &Settings, found: &mut VecDeque<Unsorted>) -> Headway {
    let mut keep = |options: &[OptionId], weight: &Count| {
        found.push_back(Unsorted {
            options: options.to_vec(),
            weight: weight.clone(),
        });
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
        let sent = deliveries.send(Delivery { found, meter });
        if sent.is_err() || headway == Headway::Finished {
            return;
        }
        if headway == Headway::Waiting {
            std::thread::sleep(NAP);
        }
    }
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
        let whole = assumptions.clone().into();
        let cases = Cases::wanting(problem, [whole], Wanted::Classes(assumptions.clone()));

        let brancher = cases.brancher().clone();
        let most_listed = settings.tuning.most_listed;
        let start = Sliced::new(|clock| async move {
            let classes = Classes::new(brancher, assumptions, most_listed, &clock).await;
            Sorted {
                classes: Box::new(classes),
                new_class: None,
            }
        });
        Ok(Distinct {
            worker: CaseWorker::new(cases, Aim::All, self.portfolio.for_cases()),
            settings,
            engine,
            gate: Gate::default(),
            reporter: Reporter::default(),
            sorter: Some(Sorter::Busy(start)),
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
        // This tells whether the visitor has had enough.
        let mut show = |classes: &mut Distinct| -> Result<bool, Stop> {
            for class in classes {
                if visit(&class?).is_break() {
                    return Ok(true);
                }
            }
            Ok(false)
        };

        // Threads are only started for a search that has shown itself to be large.
        let mut threads = 1;
        let mut has_enough = Ok(false);
        if self.settings.threads > 1 {
            classes.alone_until = Some(self.settings.tuning.solo);
            has_enough = show(&mut classes);
            classes.alone_until = None;
        }
        if has_enough == Ok(false) && classes.sorter.is_some() {
            threads = self.settings.threads;
            has_enough = classes.with_helpers(threads - 1, show);
        }

        self.stats
            .note(problem, classes.engine, threads, classes.worker.meter);
        self.stats.solutions += classes.given;
        if self.symmetries.is_none() {
            self.symmetries = classes.symmetries;
        }
        has_enough?;
        self.stats.answered_by = Some(Technique::Symmetry);
        Ok(classes.given)
    }
}

impl Distinct {
    /// Runs `own` while so many other threads search too. Their solutions are sorted on this thread.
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
        if let Some(deliveries) = &self.deliveries
            && let Ok(delivery) = deliveries.try_recv()
        {
            self.accept(delivery);
            return true;
        }
        let headway = search(&mut self.worker, &self.settings, &mut self.found);
        if headway == Headway::Made {
            return true;
        }
        // A helper reports on each of its steps, and hangs up after its last.
        if let Some(deliveries) = &self.deliveries
            && let Ok(delivery) = deliveries.recv()
        {
            self.accept(delivery);
            return true;
        }
        false
    }

    /// Takes in a delivery. No earlier solution may be waiting.
    fn accept(&mut self, delivery: Delivery) {
        self.found = delivery.found;
        self.worker.meter = self.worker.meter + delivery.meter;
    }

    /// Takes one step, which is at most a slice, and gives any new class that it has found. It puts the
    /// sorter back, unless the search has ended.
    fn step(&mut self, sorter: Sorter) -> Option<Class> {
        match sorter {
            Sorter::Busy(mut task) => {
                let slice = self.settings.tuning.slice;
                let Some(Sorted { classes, new_class }) =
                    task.advance(slice, &mut self.worker.meter.work)
                else {
                    self.sorter = Some(Sorter::Busy(task));
                    return None;
                };
                self.symmetries.get_or_insert_with(|| classes.order.clone());
                self.sorter = Some(Sorter::Ready(classes));
                new_class
            }
            Sorter::Ready(classes) => {
                if let Some(solution) = self.found.pop_front() {
                    return self.step(Sorter::sorting(classes, solution));
                }
                let may_be_more = self.search_on();
                if may_be_more {
                    self.sorter = Some(Sorter::Ready(classes));
                } else {
                    assert!(
                        classes.is_accounted_for(),
                        "dlx-solver has a fault: an orbit does not add up"
                    );
                }
                None
            }
        }
    }
}

impl Iterator for Distinct {
    type Item = Result<Class, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let meter = self.worker.meter;
            if self.alone_until.is_some_and(|work| meter.work > work) {
                return None;
            }
            let sorter = self.sorter.take()?;
            if let Err(stop) = self.settings.limits.allow(meter) {
                return Some(Err(stop));
            }
            self.reporter.report(&self.settings, || {
                Progress::new(self.worker.fraction(), self.given, meter.nodes)
            });

            if let Some(class) = self.step(sorter) {
                let problem = &self.worker.cases.brancher().problem;
                self.gate
                    .admit(problem.into(), &class.options, Technique::Symmetry);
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
