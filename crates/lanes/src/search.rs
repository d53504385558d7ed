//! The loop: deal nodes to the lanes, take a step in all of them, and put back what has become of
//! each.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use crate::lanes::{Fate, Lanes};
use crate::rules::{Rules, State};
use crate::stack::Stack;

/// When the search of a subproblem ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    pub(crate) solutions: u64,
    pub(crate) steps: u64,
}

impl Goal {
    /// The search ends at so many solutions, or else after so many steps.
    ///
    /// # Panics
    /// If `solutions` is 0.
    pub fn new(solutions: u64, steps: u64) -> Self {
        assert!(solutions > 0, "a goal is at least one solution");
        Self { solutions, steps }
    }
}

/// How the search of a subproblem has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::exhaustive_enums, reason = "a search is finished or it is not")]
pub enum Ended {
    /// It has so many solutions, or at least so many if that is the goal.
    Counted(u64),
    /// It takes more steps than the goal allows.
    Long,
}

/// What a search has found.
#[derive(Clone, Debug)]
pub struct Searched {
    ends: Vec<Ended>,
    /// A state for each subproblem, end to end.
    states: Vec<u64>,
    /// The words in one state.
    words: usize,
}

impl Searched {
    /// For each subproblem, how it has ended; and the state of a solution, if it has counted any.
    pub fn iter(&self) -> impl Iterator<Item = (Ended, &State)> {
        let states = self.states.chunks_exact(self.words);
        self.ends.iter().copied().zip(states)
    }
}

/// Searches from each of the `roots`, which are states laid end to end, with the vectors of this
/// `level`.
///
/// If the goal is one solution, each result depends on its own root alone. For more, that holds of
/// the count; but which solution is kept, and whether a search at the edge of the goal is long,
/// depend on how many lanes it got.
///
/// # Errors
/// The first error that `check` gives. It is called before each round, with the number of steps in
/// that round.
pub fn search<R: Rules, E>(
    level: Level,
    rules: &R,
    roots: Vec<u64>,
    goal: Goal,
    mut check: impl FnMut(u64) -> Result<(), E>,
) -> Result<Searched, E> {
    let words = rules.words();
    let found = Searched {
        ends: vec![Ended::Long; roots.len() / words],
        states: roots,
        words,
    };
    let mut search = Search {
        rules,
        goal,
        found,
        started: 0,
        stacks: Vec::new(),
        dealt: Vec::new(),
        parent: Vec::new(),
    };
    dispatch!(level, simd => search.run(simd, &mut check))?;
    Ok(search.found)
}

/// A node that is in a lane.
struct Dealt {
    /// The stack that it came from.
    stack: usize,
    /// The steps that it carries, with the one that it is taking.
    steps: u64,
}

/// The searches of all the subproblems, while they run.
struct Search<'a, R> {
    rules: &'a R,
    goal: Goal,
    /// Until a subproblem is solved, its state here is its root.
    found: Searched,
    /// How many subproblems have been started.
    started: usize,
    /// A stack for each of those that has not ended.
    stacks: Vec<Stack>,
    /// The node in each lane that is in use.
    dealt: Vec<Dealt>,
    /// The state that is being branched on.
    parent: Vec<u64>,
}

impl<R: Rules> Search<'_, R> {
    #[inline(always)]
    fn run<S: Simd, E>(
        &mut self,
        simd: S,
        check: &mut dyn FnMut(u64) -> Result<(), E>,
    ) -> Result<(), E> {
        if self.found.ends.is_empty() {
            return Ok(());
        }
        let mut lanes = Lanes::new(simd, self.rules);
        loop {
            self.renew_stacks(Lanes::<S>::COUNT);
            if self.stacks.is_empty() {
                return Ok(());
            }
            self.deal(&mut lanes);
            check(self.dealt.len() as u64)?;
            lanes.step(self.rules);
            self.collect(&lanes);
        }
    }

    /// Notes the searches that have ended, and starts others until there is one for each lane.
    fn renew_stacks(&mut self, lanes: usize) {
        let Searched {
            ends,
            states,
            words,
        } = &mut self.found;
        let count = ends.len();
        let root = |number: usize| &states[number * *words..][..*words];

        // The stack of a search that has ended goes to the next subproblem, if there is one.
        self.stacks.retain_mut(|stack| {
            let Some(end) = stack.end(self.goal) else {
                return true;
            };
            ends[stack.number] = end;
            if self.started == count {
                return false;
            }
            stack.start(self.started, root(self.started));
            self.started += 1;
            true
        });

        while self.stacks.len() < lanes && self.started < count {
            let mut stack = Stack::default();
            stack.start(self.started, root(self.started));
            self.stacks.push(stack);
            self.started += 1;
        }
    }

    /// Moves nodes from the stacks into the lanes. Each search gets one lane, and the lanes that
    /// are left go to those with more nodes open.
    #[inline(always)]
    fn deal<S: Simd>(&mut self, lanes: &mut Lanes<S>) {
        let mut spare = Lanes::<S>::COUNT - self.stacks.len();
        let count = self.stacks.len();
        for (at, stack) in self.stacks.iter_mut().enumerate() {
            let mut share = 1;
            if spare > 0 {
                // Many will want less than their part, so each may take twice that.
                let part = (2 * spare).div_ceil(count - at).min(spare);
                share = stack.open_nodes().min(1 + part);
                spare -= share - 1;
            }
            for _ in 0..share {
                lanes.put(self.dealt.len(), stack.top(self.found.words));
                let steps = stack.pop(self.found.words) + 1;
                self.dealt.push(Dealt { stack: at, steps });
            }
        }
    }

    /// Puts back what has become of each node. The last to be dealt goes back first, which keeps
    /// each stack in order.
    #[inline(always)]
    fn collect<S: Simd>(&mut self, lanes: &Lanes<S>) {
        while let Some(Dealt { stack, steps }) = self.dealt.pop() {
            let lane = self.dealt.len();
            let stack = &mut self.stacks[stack];
            match lanes.fate(lane) {
                Fate::Dead => stack.close(steps),
                Fate::Busy => stack.push(lanes.state(lane), steps),
                Fate::Stuck { choice } => {
                    self.parent.clear();
                    self.parent.extend(lanes.state(lane));
                    stack.branch(self.rules, &self.parent, choice, steps);
                }
                Fate::Solved => {
                    let solution = &mut self.found.states[stack.number * self.found.words..];
                    for (word, value) in solution.iter_mut().zip(lanes.state(lane)) {
                        *word = value;
                    }
                    stack.solve(self.goal, steps);
                }
            }
        }
    }
}
