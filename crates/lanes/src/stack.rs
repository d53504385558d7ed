//! The depth-first search of one subproblem, which may have several nodes in lanes at a time.
//!
//! The nodes leave from the top of the stack, and what becomes of them is put back in the same order. Each carries the number of steps
//! that one lane alone would have taken since the node above it. So the first solution, and the steps to reach it, are the same
//! however many lanes the search had.

use crate::rules::{Rules, State};
use crate::search::{Ended, Goal};

#[derive(Debug, Default)]
pub(crate) struct Stack {
    /// Which subproblem it is for.
    pub number: usize,
    /// The open nodes, end to end, and the steps that come before each.
    states: Vec<u64>,
    steps: Vec<u64>,
    /// The steps that come after the last of them, up to the first solution or the end.
    last_steps: u64,
    solutions: u64,
}

impl Stack {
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

    #[inline(always)]
    pub fn branch(&mut self, rules: &impl Rules, state: &State, choice: usize, steps: u64) {
        rules.branch(state, choice, &mut self.states);
        while self.steps.len() * state.len() < self.states.len() {
            self.steps.push(0);
        }
        self.close(steps);
    }

    /// Notes that a node is done with.
    #[inline(always)]
    pub fn close(&mut self, steps: u64) {
        *self.steps.last_mut().unwrap_or(&mut self.last_steps) += steps;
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
        if *self.steps.last().unwrap_or(&self.last_steps) > goal.steps {
            Some(Ended::Long)
        } else if self.steps.is_empty() || goal.solutions > 1 && self.solutions >= goal.solutions {
            Some(Ended::Counted(self.solutions.min(goal.solutions)))
        } else {
            None
        }
    }
}
