//! A count that remembers subproblems (the idea of Knuth's DLX6) and splits independent parts.
//!
//! A subproblem's key is what decides its completions. In general that is the live options. Where every item is an exact
//! one, the options that are live are just those that fit in the open items, so those are the key. It is
//! far shorter, and a child's key follows from its parent's without including the option.

use std::ops::ControlFlow;

use super::parts::Splitter;
use super::table::CountCache;
use crate::engine::{Branch, Driver, Engines, Guide, Plan, Side, Step, Steps};
use crate::problem::{Count, Problem, Scope};
use crate::search::Settings;

/// Headway is only ever compared with real node counts, so it can stop well short of overflow.
const PLENTY: f64 = 1e60;

/// The work that is charged for each node.
const NODE_WORK: u64 = 100;
/// The work that is charged for making and looking up a node's key, and for each word of the key.
const KEY_WORK: u64 = 300;
const KEY_WORK_PER_WORD: u64 = 4;
/// The work that is charged for looking up a child's key, which follows from its parent's.
const CHILD_KEY_WORK: u64 = 100;

fn roughly(count: &Count) -> f64 {
    count.to_u64().map_or(PLENTY, |count| count as f64)
}

/// A node whose count is being put together from those of its children.
struct PartialCount {
    /// The node's level in the driver's tree.
    level: usize,
    /// Where its key starts in `keys`.
    key_start: usize,
    /// The solutions so far: of its branches, or of the half that is being counted.
    sum: Count,
    /// If the node is divided, the count of the first half once that is known, and 1 until then.
    factor: Option<Count>,
    /// The counter's headway when the node was opened.
    headway: f64,
    /// The counter's multiplier when the node was opened.
    multiplier: f64,
}

/// Counts below nodes of an engine, and remembers from one count to the next.
pub(crate) struct MemoCounter {
    driver: Driver,
    state: CounterState,
}

/// All of a counter but its driver, so that the driver can be given it as a guide.
struct CounterState {
    table: CountCache,
    splitter: Splitter,
    /// The open nodes from the top down to the present one.
    stack: Vec<PartialCount>,
    /// Their keys, end to end.
    keys: Vec<u64>,
    /// The count of the top node, once that is closed.
    total: Count,
    /// About how many nodes a plain search would have needed to come this far.
    headway: f64,
    /// How many nodes the engine had visited when `headway` was last brought up to date.
    nodes: u64,
    /// How many times a plain search would go through the present node. In the second half of a
    /// divided node, that is once for each solution of the first.
    multiplier: f64,
    /// The work spent on keys.
    keying: u64,
    /// Whether the keys are the open items.
    by_items: bool,
}

impl MemoCounter {
    /// A counter for nodes within a scope. An option that is excluded there must share an item with one that is
    /// then included, or be part of a half that is set aside.
    pub fn new(Scope { problem, parts }: Scope<'_>, settings: &Settings) -> Self {
        let is_exact = problem
            .items
            .iter()
            .all(|item| item.lo == 1 && item.hi == 1);
        // The open items do not tell which options are forbidden.
        let forbids_alike = parts
            .iter()
            .all(|part| part.forbidden() == parts[0].forbidden());
        let state = CounterState {
            table: CountCache::new(settings.memory),
            splitter: Splitter::new(problem),
            stack: Vec::new(),
            keys: Vec::new(),
            total: Count::ZERO,
            headway: 0.0,
            nodes: 0,
            multiplier: 1.0,
            keying: 0,
            by_items: is_exact && forbids_alike,
        };
        let mut driver = Driver::default();
        driver.reset();
        Self { driver, state }
    }

    /// About how many nodes a plain search would have needed to come this far.
    pub fn headway(&self) -> f64 {
        self.state.headway
    }

    /// About how many solutions the present count has come to.
    pub fn found(&self) -> f64 {
        let own = |node: &PartialCount| {
            let factor = node.factor.as_ref().map_or(1.0, roughly);
            roughly(&node.sum) * node.multiplier * factor
        };
        self.state.stack.iter().map(own).sum()
    }

    /// How much of the present count is done.
    pub fn fraction(&self) -> f64 {
        1.0 - self.driver.path.share_left()
    }

    /// Works on the count of the node that the engine was at when the last count ended, and gives it
    /// once it is known. The node's state is spent by then, so the caller should have saved it.
    pub fn advance(&mut self, engine: &mut Engines, problem: &Problem, work: u64) -> Option<Count> {
        let counting = &mut CountingGuide {
            state: &mut self.state,
            problem,
        };
        let is_done = self.driver.run(engine, work.max(1), counting);
        if !is_done {
            return None;
        }
        self.driver.reset();
        Some(std::mem::take(&mut self.state.total))
    }
}

impl CounterState {
    /// Adds a child's count to that of the present node.
    fn add(&mut self, count: &Count) {
        match self.stack.last_mut() {
            Some(node) => node.sum += count,
            None => self.total += count,
        }
    }

    /// Adds the count of the last key, which starts here, if that is remembered. Tells whether it is.
    #[inline]
    fn recall(&mut self, key_start: usize) -> bool {
        let Some((count, nodes)) = self.table.get(&self.keys[key_start..]) else {
            return false;
        };
        reached!("remembered count");
        self.headway += nodes * self.multiplier;
        self.add(&count);
        true
    }

    /// Appends the key of the engine's node, and tells where it starts.
    #[inline]
    fn push_key(&mut self, engine: &mut Engines) -> usize {
        let key_start = self.keys.len();
        if self.by_items {
            engine.open_items(&mut self.keys);
        } else {
            engine.describe(&mut self.keys);
        }
        let work = KEY_WORK + KEY_WORK_PER_WORD * (self.keys.len() - key_start) as u64;
        engine.charge(work);
        self.keying += work;
        key_start
    }

    /// Like [`recall`](Self::recall), for the child in which some more `items` are covered. The keys
    /// must be the open items, and the parent's must be the last.
    #[inline]
    fn recall_child(&mut self, parent_start: usize, items: &[u32]) -> bool {
        let key_start = self.keys.len();
        self.keys.extend_from_within(parent_start..);
        for &item in items {
            self.keys[key_start + item as usize / 64] &= !(1 << (item % 64));
        }
        let is_known = self.recall(key_start);
        self.keys.truncate(key_start);
        is_known
    }

    /// Credits the headway with the present node, and with those that the engine has visited since the last call.
    fn catch_up(&mut self, engine: &mut Engines) {
        let nodes = engine.meter().nodes;
        self.headway += (1 + nodes - self.nodes) as f64 * self.multiplier;
        self.nodes = nodes;
        engine.charge(NODE_WORK);
    }
}

/// Steers the driver past the nodes whose counts are remembered.
struct CountingGuide<'a> {
    state: &'a mut CounterState,
    problem: &'a Problem,
}

impl Guide<Engines> for CountingGuide<'_> {
    fn open(&mut self, engine: &mut Engines, level: usize) -> Plan {
        let state = &mut *self.state;
        state.catch_up(engine);
        let key_start = state.push_key(engine);
        let is_known = state.recall(key_start);
        if is_known {
            state.keys.truncate(key_start);
            return Plan::Cut;
        }

        // A half is likely to have several parts in its turn.
        let is_half = state
            .stack
            .last()
            .is_some_and(|parent| parent.factor.is_some());
        let halves = if is_half {
            state.splitter.split(engine, self.problem)
        } else {
            state
                .splitter
                .split_if_due(engine, self.problem, state.keying)
        };
        state.stack.push(PartialCount {
            level,
            key_start,
            sum: Count::ZERO,
            factor: halves.is_some().then_some(Count::ONE),
            headway: state.headway,
            multiplier: state.multiplier,
        });
        halves.map_or(Plan::Branch, Plan::Divide)
    }

    fn branch(&mut self, engine: &mut Engines, Branch { option, ways }: Branch) -> Option<Step> {
        let state = &mut *self.state;
        if state.by_items
            && ways > 1
            && let Some(parent) = state.stack.last()
        {
            engine.charge(CHILD_KEY_WORK);
            let is_known = state.recall_child(parent.key_start, self.problem.row(option));
            if is_known {
                reached!("count remembered before the move");
                return Some(Step {
                    option,
                    ways,
                    side: Side::Without,
                });
            }
        }
        Some(Step::with(option, ways))
    }

    fn solution(&mut self, engine: &mut Engines) -> ControlFlow<()> {
        self.state.catch_up(engine);
        self.state.add(&Count::ONE);
        ControlFlow::Continue(())
    }

    /// The second half need not be counted if the first has no solution.
    fn second_half(&mut self) -> bool {
        let state = &mut *self.state;
        let node = state.stack.last_mut().expect("a divided node is open");
        let first_half = std::mem::take(&mut node.sum);
        let has_solutions = first_half != 0;
        state.multiplier = (state.multiplier * roughly(&first_half)).min(PLENTY);
        node.factor = Some(first_half);
        has_solutions
    }

    fn close(&mut self, level: usize) {
        let state = &mut *self.state;
        let Some(node) = state.stack.pop_if(|node| node.level == level) else {
            return;
        };
        let mut count = node.sum;
        if let Some(factor) = &node.factor {
            count *= factor;
        }

        state.multiplier = node.multiplier;
        let plain_nodes = ((state.headway - node.headway) / node.multiplier).min(PLENTY);
        state
            .table
            .insert(&state.keys[node.key_start..], &count, plain_nodes);
        state.keys.truncate(node.key_start);
        state.add(&count);
    }
}
