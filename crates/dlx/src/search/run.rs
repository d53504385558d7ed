//! Running a search until it reaches a goal: the loop of each thread, and when the other threads start.

use std::sync::Arc;

use super::aim::Aim;
use super::blackboard::{Blackboard, Bulletin};
use super::entrant::{Portfolio, Role};
use super::gate::Gate;
use super::settings::Settings;
use super::state::{End, Outcome, Runner, Search};
use super::stats::{Progress, Technique};
use super::strategy::{Allowance, Report, Standing, Turn};
use crate::engine::{Sink, Visit};
use crate::problem::{OptionId, Scope};
use crate::schedule::{Next, Ticket, Turns, on_threads};

/// Makes a visitor for each thread.
pub(crate) type MakeVisit<'a> = dyn Fn() -> Box<Visit<'a>> + Sync + 'a;

/// Who gets the solutions.
pub(crate) enum Visitors<'a> {
    /// No one: they are only counted.
    None,
    /// One visitor, which keeps the search on the calling thread.
    One(&'a mut Visit<'a>),
    /// A visitor for each thread.
    Each(&'a MakeVisit<'a>),
}

/// When a run should end although the search is not exhausted.
#[derive(Clone, Copy)]
pub(crate) struct Goal {
    /// After this many solutions in this run, or a few more.
    pub solutions: u64,
    /// After about this much work in this run.
    pub work: u64,
}

impl Goal {
    pub const ALL: Self = Self {
        solutions: u64::MAX,
        work: u64::MAX,
    };
}

impl Search {
    /// Searches on in the scope that it was made for.
    pub fn run(
        &mut self,
        scope: Scope<'_>,
        settings: &Settings,
        goal: Goal,
        visitors: Visitors<'_>,
    ) -> End {
        let goal = Goal {
            solutions: self.tally.solutions.saturating_add(goal.solutions),
            work: self.tally.meter.work.saturating_add(goal.work),
        };
        let alone = Run {
            scope,
            settings,
            goal,
            threads: 1,
        };
        let make = match visitors {
            Visitors::One(visit) => return alone.run(self, Some(visit), None),
            Visitors::Each(make) => Some(make),
            Visitors::None => None,
        };
        let mut visit = make.map(|make| make());
        // Threads are only started for a search that has shown itself to be large.
        let solo = if settings.threads > 1 {
            settings.tuning.solo
        } else {
            u64::MAX
        };
        if self.tally.meter.work < solo {
            let first = Run {
                goal: Goal {
                    work: goal.work.min(solo),
                    ..goal
                },
                ..alone
            };
            let end = first.run(self, visit.as_deref_mut(), None);
            if end != End::Paused || goal.work <= solo || self.tally.meter.work < solo {
                return end;
            }
        }
        self.tally.threads = self.tally.threads.max(settings.threads);
        Run {
            threads: settings.threads,
            ..alone
        }
        .run(self, visit.as_deref_mut(), make)
    }
}

/// What stays the same during one run. Its goal counts from the start of the search.
#[derive(Clone, Copy)]
struct Run<'a> {
    scope: Scope<'a>,
    settings: &'a Settings,
    goal: Goal,
    threads: usize,
}

/// What its threads share.
struct State<'a> {
    search: &'a mut Search,
    end: Option<End>,
}

/// What a thread does without the lock.
enum Task {
    Turn(Job),
    Show(Progress),
}

/// A turn that is about to be taken.
struct Job {
    ticket: Ticket,
    role: Role,
    runner: Runner,
    part: usize,
    board: Arc<Blackboard>,
    bulletin: Bulletin,
    allowance: Allowance,
    work: u64,
    /// How many more solutions are wanted.
    quota: u64,
}

impl Run<'_> {
    /// The calling thread has `visit`, and each other one has what `make` makes.
    fn run(
        self,
        search: &mut Search,
        visit: Option<&mut Visit<'_>>,
        make: Option<&MakeVisit<'_>>,
    ) -> End {
        let aim = &search.aim.clone();
        let portfolio = &*search.portfolio.clone();
        let turns = Turns::new(State { search, end: None });
        let helper = || {
            self.work(
                &turns,
                aim,
                portfolio,
                make.map(|make| make()).as_deref_mut(),
                false,
            )
        };
        on_threads(self.threads - 1, &helper, || {
            self.work(&turns, aim, portfolio, visit, true)
        });
        let State { search, end } = turns.into_state();
        let end = end.expect("a thread that leaves says why");
        if matches!(end, End::Satisfied | End::Exhausted) {
            search.tally.answered_by.get_or_insert(Technique::Search);
        }
        end
    }

    /// What each thread does. It puts the gate before its visitor, though a plain listing goes without.
    fn work(
        self,
        turns: &Turns<State<'_>>,
        aim: &Aim,
        portfolio: &dyn Portfolio,
        visit: Option<&mut Visit<'_>>,
        is_caller: bool,
    ) {
        let has_gate = !(self.settings.is_plain() && aim.is_exhaustive());
        let mut gate = Gate::default();
        let mut gated = visit.map(|visit| {
            move |options: &[OptionId]| {
                if has_gate {
                    gate.admit(self.scope, options, Technique::Search);
                }
                visit(options)
            }
        });
        let mut sink = gated
            .as_mut()
            .map_or_else(Sink::counting, |visit| Sink::visiting(visit));
        let take = |task| match task {
            Task::Turn(job) => Some(self.take(job, aim, portfolio, &mut sink)),
            Task::Show(progress) => {
                self.settings.show(progress);
                None
            }
        };
        let note = |state: &mut State<'_>, outcome: Option<Outcome>| {
            let end =
                outcome.and_then(|outcome| state.search.note(outcome, self.scope, self.settings));
            // An answer outranks a limit, and a visitor that has had enough outranks the end of the tree.
            if end.is_some() && state.end != Some(End::Satisfied) {
                state.end = end;
            }
        };
        turns.take_all(|state| self.next(state, is_caller), take, note);
    }

    fn next(self, state: &mut State<'_>, is_caller: bool) -> Next<Task> {
        let search = &mut *state.search;
        if is_caller && let Some(progress) = self.progress_due(search) {
            return Next::Take(Task::Show(progress));
        }
        state.end = state.end.or_else(|| self.reason_to_end(search));
        if state.end.is_some() {
            return Next::Leave;
        }
        search.reinforce_if_due(self.scope, self.settings);
        let Some((ticket, role, runner)) = search.schedule.next() else {
            assert!(
                self.threads > 1,
                "dlx-solver has a fault: no technique can go on"
            );
            return Next::Wait;
        };
        let allowance = Allowance {
            work: self.goal.work - search.tally.meter.work,
            threads: self.threads,
            is_alone: search
                .schedule
                .labels()
                .all(|other| other.technique == role.technique),
        };
        Next::Take(Task::Turn(Job {
            ticket,
            role,
            runner,
            part: search.part,
            board: search.board.clone(),
            bulletin: search.bulletin,
            allowance,
            work: search.schedule.turn_length(self.settings.tuning.slice),
            quota: self.goal.solutions - search.tally.solutions,
        }))
    }

    fn reason_to_end(self, search: &Search) -> Option<End> {
        let tally = &search.tally;
        if tally.solutions >= self.goal.solutions {
            return Some(End::Satisfied);
        }
        if search.is_exhausted {
            return Some(End::Exhausted);
        }
        if let Err(stop) = self.settings.limits.allow(tally.earlier + tally.meter) {
            return Some(End::Stopped(stop));
        }
        let call = search
            .referee
            .as_ref()
            .and_then(|it| it.reason_to_end(search.bound(), &self.settings.limits));
        call.or((tally.meter.work >= self.goal.work).then_some(End::Paused))
    }

    fn progress_due(self, search: &mut Search) -> Option<Progress> {
        let Search {
            reporter,
            tally,
            bulletin,
            referee,
            board,
            ..
        } = search;
        reporter.due(self.settings, || {
            let fraction = tally.fraction.max(bulletin.baseline.share);
            let progress = Progress::new(
                fraction,
                tally.solutions,
                tally.earlier.nodes + tally.meter.nodes,
            );
            referee.as_ref().map_or(progress, |referee| {
                referee.annotate(progress, board.bound())
            })
        })
    }

    fn take(
        self,
        mut job: Job,
        aim: &Aim,
        portfolio: &dyn Portfolio,
        sink: &mut Sink<'_>,
    ) -> Outcome {
        let problem = self.scope.problem;
        let part = &self.scope.parts[job.part];
        sink.found = 0;
        sink.quota = job.quota;
        let mut turn = Turn {
            scope: self.scope,
            problem,
            part,
            settings: self.settings,
            aim,
            board: &job.board,
            bulletin: job.bulletin,
            allowance: job.allowance,
            work: job.work,
            report: Report::default(),
            technique: job.role.technique,
            constrain: &|| portfolio.constraints(problem, part),
            sink,
            continuity: &mut job.runner.continuity,
            has_witness: false,
        };
        let standing = match job.runner.strategy.advance(&mut turn) {
            // With its solution taken, a tree wants no other, which says nothing of whether there is one.
            Standing::Exhausted if turn.is_satisfied() => Standing::Retired,
            standing => standing,
        };
        let mut report = turn.report;
        report.has_solution |= turn.has_witness;
        let Job {
            ticket,
            role,
            runner,
            ..
        } = job;
        Outcome {
            ticket,
            role,
            runner,
            standing,
            report,
            found: sink.found,
            is_full: sink.is_full(),
        }
    }
}
