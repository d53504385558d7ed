//! A trace, replayed by someone who knows only the problem.

use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::oracle::cases;
use super::{solver, sorted};
use crate::tuning::Tuning;
use crate::{
    Builder, Engine, Error, Event, ItemId, Limits, OptionId, Problem, Reason, Solver, Stats, Stop,
};

#[derive(Default)]
struct Replay {
    done: Vec<Event>,
    chosen: BTreeSet<OptionId>,
    hidden: BTreeSet<OptionId>,
    solutions: Vec<Vec<OptionId>>,
}

/// How an item stands at some point of the search.
struct ItemState {
    /// How much it still needs.
    need: usize,
    /// How many options it has left.
    left: usize,
    /// The sum of their amounts.
    supply: usize,
    /// How many of the largest it can spare. It is negative if the supply is short.
    slack: i64,
}

impl Replay {
    fn state_of(&self, problem: &Problem, item: ItemId) -> ItemState {
        let mut covered = 0;
        let mut live = Vec::new();
        for option in problem
            .options()
            .filter(|option| problem.is_choosable(option.0))
        {
            let Some(entry) = problem.entries(option).find(|entry| entry.item == item) else {
                continue;
            };
            if self.chosen.contains(&option) {
                covered += entry.amount as usize;
            } else if !self.hidden.contains(&option) {
                live.push(entry.amount as usize);
            }
        }

        let least = problem
            .multiplicity(item)
            .map_or(0, |times| *times.start() as usize);
        let need = least.saturating_sub(covered);
        let supply = live.iter().sum();
        let mut slack = supply as i64 - need as i64;
        if slack > 0 {
            slack /= *live.iter().max().unwrap() as i64;
        }
        ItemState {
            need,
            left: live.len(),
            supply,
            slack,
        }
    }

    fn see(&mut self, problem: &Problem, event: &Event) {
        match event.clone() {
            Event::Choose {
                item,
                need,
                left,
                supply,
                reason,
            } => {
                let state = self.state_of(problem, item);
                assert_eq!([need, left, supply], [state.need, state.left, state.supply]);
                let slack = state.slack;
                let others = problem.items().map(|other| self.state_of(problem, other));
                let is_fewest = others
                    .filter(|other| other.need > 0)
                    .all(|other| other.slack >= slack);
                assert_eq!(reason == Reason::DeadEnd, slack < 0);
                assert_eq!(reason == Reason::Forced, slack == 0);
                assert_eq!(reason == Reason::Fewest, slack > 0 && is_fewest);
                return;
            }
            Event::Solution { options } => {
                assert_eq!(options, Vec::from_iter(self.chosen.clone()));
                return self.solutions.push(options);
            }
            Event::Cover { hidden, .. } | Event::Purify { hidden, .. } => {
                assert!(hidden.iter().all(|&option| self.hidden.insert(option)));
            }
            Event::Include { option } => assert!(self.chosen.insert(option)),
            Event::Exclude { option } => assert!(self.hidden.insert(option)),
            undoing => return self.undo(undoing),
        }
        self.done.push(event.clone());
    }

    fn undo(&mut self, event: Event) {
        let done = self.done.pop().unwrap();
        let expected = match &done {
            Event::Cover { item, hidden } => Event::Uncover {
                item: *item,
                restored: hidden.clone(),
            },
            Event::Purify { item, hidden } => Event::Unpurify {
                item: *item,
                restored: hidden.clone(),
            },
            &Event::Include { option } => Event::Retract { option },
            &Event::Exclude { option } => Event::Readmit { option },
            _ => unreachable!(),
        };
        assert_eq!(event, expected);
        match done {
            Event::Cover { hidden, .. } | Event::Purify { hidden, .. } => {
                self.hidden.retain(|it| !hidden.contains(it))
            }
            Event::Include { option } => _ = self.chosen.remove(&option),
            Event::Exclude { option } => _ = self.hidden.remove(&option),
            _ => unreachable!(),
        }
    }
}

#[test]
fn a_trace_is_the_search_that_links_makes() {
    let mut runner = TestRunner::deterministic();
    let mut reasons = HashSet::new();
    for round in 0..3000 {
        let case = cases().new_tree(&mut runner).unwrap().current();
        let problem = case.problem();
        let assumptions = case.assumptions();
        let tuning = if round % 2 == 0 {
            Tuning::default()
        } else {
            Tuning {
                scan_budget: 0,
                ..Tuning::default()
            }
        };
        let mut solver = solver(Engine::Links, tuning);
        let mut replay = Replay::default();
        solver.set_seed((round % 3 == 0).then_some(round));
        let observe = |event: &Event| {
            if let Event::Choose { reason, .. } = event {
                reasons.insert(*reason);
            }
            replay.see(&problem, event);
            ControlFlow::Continue(())
        };
        solver
            .trace(problem.assuming(&assumptions), observe)
            .unwrap();
        assert_eq!(replay.done, []);
        assert_eq!(sorted(replay.solutions.clone()), case.solutions());

        let traced = solver.take_stats();
        let mut listed = Vec::new();
        let keep = |options: &[OptionId]| {
            listed.push(options.to_vec());
            ControlFlow::Continue(())
        };
        solver
            .for_each(problem.assuming(&assumptions), keep)
            .unwrap();
        assert_eq!(replay.solutions, listed);
        // A listing is also charged for handing over its solutions.
        assert_eq!(
            traced,
            Stats {
                work: traced.work,
                ..solver.stats()
            }
        );
    }
    assert_eq!(reasons.len(), 5);
}

#[test]
fn a_trace_ends_at_a_break_or_a_limit() {
    let mut builder = Builder::new();
    for _ in 0..40 {
        let item = builder.primary();
        for _ in 0..2 {
            builder.option([item]).unwrap();
        }
    }
    let mut solver = Solver::new();
    let mut seen = 0;
    let three = |_: &Event| {
        seen += 1;
        if seen < 3 {
            ControlFlow::Continue(())
        } else {
            ControlFlow::Break(())
        }
    };
    assert_eq!(solver.trace(builder.problem(), three), Ok(()));
    assert_eq!((seen, solver.take_stats().nodes), (3, 1));
    let end = solver
        .set_limits(Limits::new().nodes(100))
        .trace(builder.problem(), |_| ControlFlow::Continue(()));
    assert_eq!(
        (end, solver.stats().nodes),
        (Err(Error::Stopped(Stop::Nodes)), 100)
    );
}
