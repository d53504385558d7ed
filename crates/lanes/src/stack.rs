//! The depth-first search of one subproblem, which may have several nodes in lanes at a time.
//!
//! The nodes leave from the top of the stack, and what becomes of them is put back in the same
//! order. Each carries the number of steps that one lane alone would have taken since the node
//! above it. So the first solution, and the steps to reach it, are the same however many lanes the
//! search had.

use crate::rules::{Rules, State};
use crate::search::{Ended, Goal};

/// The open nodes of one subproblem, with the next to search on top.
#[derive(Debug, Default)]
pub(crate) struct Stack {
    /// Which subproblem it is for.
    pub number: usize,
    /// The states of the open nodes, end to end.
    states: Vec<u64>,
    /// For each open node, the steps that come before it.
    steps: Vec<u64>,
    /// The steps that come after the last of them, up to the first solution or the end.
    last_steps: u64,
    solutions: u64,
}

impl Stack {
    /// Begins the search of a subproblem, in the memory of the last one.
    pub fn start(&mut self, number: usize, root: &State) {
        self.number = number;
        self.states.clear();
        self.states.extend_from_slice(root);
        self.steps.clear();
        self.steps.push(0);
        self.last_steps = 0;
        self.solutions = 0;
    }

    pub fn open_nodes(&self) -> usize {
        self.steps.len()
    }

    #[inline(always)]
    pub fn top(&self, words: usize) -> &State {
        &self.states[self.states.len() - words..]
    }

    /// Takes off the top node, and gives the steps that it carries.
    #[inline(always)]
    pub fn pop(&mut self, words: usize) -> u64 {
        self.states.truncate(self.states.len() - words);
        self.steps.pop().expect("there is an open node")
    }

    #[inline(always)]
    pub fn push(&mut self, state: impl Iterator<Item = u64>, steps: u64) {
        self.states.extend(state);
        self.steps.push(steps);
    }

    /// Pushes the children of a stuck node. The first of them carries its steps.
    #[inline(always)]
    pub fn branch(&mut self, rules: &impl Rules, state: &State, choice: usize, steps: u64) {
        rules.branch(state, choice, &mut self.states);
        while self.steps.len() * state.len() < self.states.len() {
            self.steps.push(0);
        }
        self.close(steps);
    }

    /// Notes that a node is done with. Its steps pass to the next node, if there is one.
    #[inline(always)]
    pub fn close(&mut self, steps: u64) {
        let next = self.steps.last_mut().unwrap_or(&mut self.last_steps);
        *next += steps;
    }

    /// Notes a solution. If one is enough, only the nodes that come before it still matter.
    pub fn solve(&mut self, goal: Goal, steps: u64) {
        if goal.solutions == 1 {
            self.states.clear();
            self.steps.clear();
            self.last_steps = 0;
            self.solutions = 0;
        }
        self.solutions += 1;
        self.close(steps);
    }

    /// How the search has ended, if it has. None of its nodes may be in a lane.
    #[inline(always)]
    pub fn end(&self, goal: Goal) -> Option<Ended> {
        let steps = *self.steps.last().unwrap_or(&self.last_steps);
        if steps > goal.steps {
            return Some(Ended::Long);
        }
        // If one solution is wanted, the nodes that come before it must still be searched.
        let has_enough = goal.solutions > 1 && self.solutions >= goal.solutions;
        if self.steps.is_empty() || has_enough {
            return Some(Ended::Counted(self.solutions.min(goal.solutions)));
        }
        None
    }
}
