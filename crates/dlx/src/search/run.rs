//! Running a search until it reaches a goal: the loop of each thread, and when the other threads start.

use std::sync::Arc;

use super::aim::Aim;
use super::blackboard::{Blackboard, Bulletin};
use super::entrant::{Portfolio, Role};
use super::gate::Gate;
use super::settings::Settings;
use super::state::{End, FinishedTurn, Runner, Search};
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

    /// A pause after about this much work, however many solutions that finds.
    pub fn of_work(work: u64) -> Self {
        Self { work, ..Self::ALL }
    }
}

impl Search {
    /// Searches on until the goal or a limit is reached. The scope must be the one that it was made for.
    pub fn run(
        &mut self,
        scope: Scope<'_>,
        settings: &Settings,
        goal: Goal,
        visitors: Visitors<'_>,
    ) -> End {
        let goal = Goal {
            solutions: self.totals.solutions.saturating_add(goal.solutions),
            work: self.totals.meter.work.saturating_add(goal.work),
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
        let solo_work = if settings.threads > 1 {
            settings.tuning.solo
        } else {
            u64::MAX
        };
        if self.totals.meter.work < solo_work {
            let mut opening = alone;
            opening.goal.work = goal.work.min(solo_work);
            let end = opening.run(self, visit.as_deref_mut(), None);
            let is_large = self.totals.meter.work >= solo_work;
            let goes_on = end == End::Paused && goal.work > solo_work && is_large;
            if !goes_on {
                return end;
            }
        }

        self.totals.threads = self.totals.threads.max(settings.threads);
        let together = Run {
            threads: settings.threads,
            ..alone
        };
        together.run(self, visit.as_deref_mut(), make)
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

/// What the threads of a run share.
struct RunState<'a> {
    search: &'a mut Search,
    /// Why the run is over, once it is.
    end: Option<End>,
}

/// What a thread does without the lock.
enum Action {
    TakeTurn(PendingTurn),
    ShowProgress(Progress),
}

/// A turn that is about to be taken.
struct PendingTurn {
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
        let turns = Turns::new(RunState { search, end: None });
        let helper = || {
            let mut visit = make.map(|make| make());
            self.work(&turns, aim, portfolio, visit.as_deref_mut(), false);
        };
        let caller = || self.work(&turns, aim, portfolio, visit, true);
        on_threads(self.threads - 1, &helper, caller);

        let RunState { search, end } = turns.into_state();
        let end = end.expect("a thread that leaves says why");
        if matches!(end, End::Satisfied | End::Exhausted) {
            search.totals.answered_by.get_or_insert(Technique::Search);
        }
        end
    }

    /// What each thread does. It puts the gate before its visitor, though a plain listing goes without.
    fn work(
        self,
        turns: &Turns<RunState<'_>>,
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
        let mut sink = match &mut gated {
            Some(visit) => Sink::visiting(visit),
            None => Sink::counting(),
        };

        let take = |action| match action {
            Action::TakeTurn(pending) => Some(self.take_turn(pending, aim, portfolio, &mut sink)),
            Action::ShowProgress(progress) => {
                self.settings.show(progress);
                None
            }
        };
        let note = |state: &mut RunState<'_>, finished: Option<FinishedTurn>| {
            let Some(finished) = finished else { return };
            let end = state.search.note(finished, self.scope, self.settings);
            // An answer outranks a limit, and a visitor that has had enough outranks the end of the tree.
            if end.is_some() && state.end != Some(End::Satisfied) {
                state.end = end;
            }
        };
        turns.take_all(|state| self.next(state, is_caller), take, note);
    }

    /// Decides what a thread does next. Only the calling thread shows progress.
    fn next(self, state: &mut RunState<'_>, is_caller: bool) -> Next<Action> {
        let search = &mut *state.search;
        if is_caller && let Some(progress) = self.progress_due(search) {
            return Next::Take(Action::ShowProgress(progress));
        }

        if state.end.is_none() {
            state.end = self.reason_to_end(search);
        }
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
        let is_same_technique = |other: Role| other.technique == role.technique;
        let allowance = Allowance {
            work: self.goal.work - search.totals.meter.work,
            threads: self.threads,
            is_alone: search.schedule.labels().all(is_same_technique),
        };
        Next::Take(Action::TakeTurn(PendingTurn {
            ticket,
            role,
            runner,
            part: search.part,
            board: search.board.clone(),
            bulletin: search.bulletin,
            allowance,
            work: search.schedule.turn_length(self.settings.tuning.slice),
            quota: self.goal.solutions - search.totals.solutions,
        }))
    }

    fn reason_to_end(self, search: &Search) -> Option<End> {
        let totals = &search.totals;
        if totals.solutions >= self.goal.solutions {
            return Some(End::Satisfied);
        }
        if search.is_exhausted {
            return Some(End::Exhausted);
        }
        if let Err(stop) = self.settings.limits.allow(totals.earlier + totals.meter) {
            return Some(End::Stopped(stop));
        }
        if let Some(referee) = &search.referee
            && let Some(end) = referee.reason_to_end(search.bound(), &self.settings.limits)
        {
            return Some(end);
        }
        (totals.meter.work >= self.goal.work).then_some(End::Paused)
    }

    fn progress_due(self, search: &mut Search) -> Option<Progress> {
        search.reporter.due(self.settings, || {
            let totals = &search.totals;
            let fraction = totals.fraction.max(search.bulletin.baseline.share);
            let nodes = totals.earlier.nodes + totals.meter.nodes;
            let progress = Progress::new(fraction, totals.solutions, nodes);
            match &search.referee {
                Some(referee) => referee.annotate(progress, search.board.bound()),
                None => progress,
            }
        })
    }

    /// Lets a strategy have its turn. No lock is held meanwhile.
    fn take_turn(
        self,
        mut pending: PendingTurn,
        aim: &Aim,
        portfolio: &dyn Portfolio,
        sink: &mut Sink<'_>,
    ) -> FinishedTurn {
        let problem = self.scope.problem;
        let part = &self.scope.parts[pending.part];
        sink.found = 0;
        sink.quota = pending.quota;
        let mut turn = Turn {
            scope: self.scope,
            problem,
            part,
            settings: self.settings,
            aim,
            board: &pending.board,
            bulletin: pending.bulletin,
            allowance: pending.allowance,
            work: pending.work,
            report: Report::default(),
            technique: pending.role.technique,
            constrain: &|| portfolio.constraints(problem, part),
            sink,
            continuity: &mut pending.runner.continuity,
            has_witness: false,
        };
        let standing = match pending.runner.strategy.advance(&mut turn) {
            // A tree whose solution has been taken wants no other, so it prunes all that is left.
            // That says nothing of whether there are more.
            Standing::Exhausted if turn.is_satisfied() => Standing::Retired,
            standing => standing,
        };
        let mut report = turn.report;
        report.has_solution |= turn.has_witness;
        FinishedTurn {
            ticket: pending.ticket,
            role: pending.role,
            runner: pending.runner,
            standing,
            report,
            found: sink.found,
            is_full: sink.is_full(),
        }
    }
}
