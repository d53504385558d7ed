//! A count that remembers subproblems (the idea of Knuth's DLX6) and splits independent parts.
//!
//! A subproblem's key is what decides its completions. In general that is the live options. Where every item is an exact
//! one, the options that are live are just those that fit in the open items, so those are the key. It is
//! far shorter, and a child's key follows from its parent's without including the option.

use std::ops::ControlFlow;

use super::parts::Splitter;
use super::table::Table;
use crate::engine::Engines;
use crate::engine::{Branch, Steps};
use crate::engine::{Driver, Guide, Plan};
use crate::engine::{Side, Step};
use crate::problem::{Count, Problem, Scope};
use crate::search::Settings;

/// Headway is only ever compared with real node counts, so it can stop well short of overflow.
const PLENTY: f64 = 1e60;

fn roughly(count: &Count) -> f64 {
    count.to_u64().map_or(PLENTY, |count| count as f64)
}

/// A node whose count is being put together from those of its children.
struct Task {
    level: usize,
    /// Where its key starts in `keys`.
    key: usize,
    /// The solutions so far: of its branches, or of the half that is being counted.
    sum: Count,
    /// If the node is divided, the count of the first half once that is known, and 1 until then.
    factor: Option<Count>,
    /// `headway` and `multiplier` when it began.
    headway: f64,
    multiplier: f64,
}

/// Counts below nodes of an engine, and remembers from one count to the next.
pub(crate) struct Counter {
    driver: Driver,
    memo: Memo,
}

struct Memo {
    table: Table,
    splitter: Splitter,
    tasks: Vec<Task>,
    /// The keys of the tasks, end to end.
    keys: Vec<u64>,
    /// The count of the top node, once it has no task.
    total: Count,
    /// About how many nodes a plain search would have needed to come this far, when the engine had
    /// visited `nodes`.
    headway: f64,
    nodes: u64,
    /// How many times a plain search would go through the present node.
    multiplier: f64,
    /// The work spent on keys.
    keying: u64,
    /// Whether the keys are the open items.
    by_items: bool,
}

impl Counter {
    /// A counter for nodes within a scope. An option that is excluded there must share an item with one that is
    /// then included, or be part of a half that is set aside.
    pub fn new(Scope { problem, parts }: Scope<'_>, settings: &Settings) -> Self {
        let is_exact = problem
            .items
            .iter()
            .all(|item| (item.lo, item.hi) == (1, 1));
        let memo = Memo {
            table: Table::new(settings.memory),
            splitter: Splitter::new(problem),
            tasks: Vec::new(),
            keys: Vec::new(),
            total: Count::ZERO,
            headway: 0.0,
            nodes: 0,
            multiplier: 1.0,
            keying: 0,
            by_items: is_exact
                && parts
                    .iter()
                    .all(|part| part.forbidden() == parts[0].forbidden()),
        };
        let mut driver = Driver::default();
        driver.reset();
        Self { driver, memo }
    }

    pub fn headway(&self) -> f64 {
        self.memo.headway
    }

    /// About how many solutions the present count has come to.
    pub fn found(&self) -> f64 {
        let own = |task: &Task| {
            roughly(&task.sum) * task.multiplier * task.factor.as_ref().map_or(1.0, roughly)
        };
        self.memo.tasks.iter().map(own).sum()
    }

    /// How much of the present count is done.
    pub fn fraction(&self) -> f64 {
        1.0 - self.driver.path.share_left()
    }

    /// Works on the count of the node that the engine was at when the last count ended, and gives it
    /// once it is known. The node's state is spent by then, so the caller should have saved it.
    pub fn advance(&mut self, engine: &mut Engines, problem: &Problem, work: u64) -> Option<Count> {
        let counting = &mut Counting {
            memo: &mut self.memo,
            problem,
        };
        self.driver.run(engine, work.max(1), counting).then(|| {
            self.driver.reset();
            std::mem::take(&mut self.memo.total)
        })
    }
}

impl Memo {
    fn add(&mut self, count: &Count) {
        *self
            .tasks
            .last_mut()
            .map_or(&mut self.total, |task| &mut task.sum) += count;
    }

    /// Adds the count of the key that starts here, if that is remembered.
    #[inline]
    fn recall(&mut self, key: usize) -> bool {
        let Some((count, nodes)) = self.table.get(&self.keys[key..]) else {
            return false;
        };
        reached!("remembered count");
        self.headway += nodes * self.multiplier;
        self.add(&count);
        true
    }

    fn catch_up(&mut self, engine: &mut Engines) {
        let nodes = engine.meter().nodes;
        self.headway += (1 + nodes - self.nodes) as f64 * self.multiplier;
        self.nodes = nodes;
        engine.charge(100);
    }
}

struct Counting<'a> {
    memo: &'a mut Memo,
    problem: &'a Problem,
}

impl Guide<Engines> for Counting<'_> {
    fn open(&mut self, engine: &mut Engines, level: usize) -> Plan {
        let memo = &mut *self.memo;
        memo.catch_up(engine);
        let key = memo.keys.len();
        if memo.by_items {
            engine.open_items(&mut memo.keys)
        } else {
            engine.describe(&mut memo.keys)
        }
        let work = 300 + 4 * (memo.keys.len() - key) as u64;
        engine.charge(work);
        memo.keying += work;
        if memo.recall(key) {
            memo.keys.truncate(key);
            return Plan::Cut;
        }
        // A half is likely to have several parts in its turn.
        let halves = match memo.tasks.last() {
            Some(Task {
                factor: Some(_), ..
            }) => memo.splitter.split(engine, self.problem),
            _ => memo
                .splitter
                .split_if_due(engine, self.problem, memo.keying),
        };
        let factor = halves.is_some().then_some(Count::ONE);
        let &mut Memo {
            headway,
            multiplier,
            ..
        } = memo;
        self.memo.tasks.push(Task {
            level,
            key,
            sum: Count::ZERO,
            factor,
            headway,
            multiplier,
        });
        halves.map_or(Plan::Branch, Plan::Divide)
    }

    fn branch(&mut self, engine: &mut Engines, Branch { option, ways }: Branch) -> Option<Step> {
        let memo = &mut *self.memo;
        if let Some(task) = memo.tasks.last().filter(|_| memo.by_items && ways > 1) {
            let key = memo.keys.len();
            memo.keys.extend_from_within(task.key..);
            self.problem
                .row(option)
                .iter()
                .for_each(|&item| memo.keys[key + item as usize / 64] &= !(1 << (item % 64)));
            engine.charge(100);
            let is_known = memo.recall(key);
            memo.keys.truncate(key);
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
        self.memo.catch_up(engine);
        self.memo.add(&Count::ONE);
        ControlFlow::Continue(())
    }

    fn second_half(&mut self) -> bool {
        let Memo {
            tasks, multiplier, ..
        } = self.memo;
        let task = tasks.last_mut().expect("a divided node has a task");
        *multiplier = (*multiplier * roughly(&task.sum)).min(PLENTY);
        *task.factor.insert(std::mem::take(&mut task.sum)) != 0
    }

    fn close(&mut self, level: usize) {
        let memo = &mut *self.memo;
        let Some(mut task) = memo.tasks.pop_if(|task| task.level == level) else {
            return;
        };
        task.factor.inspect(|factor| task.sum *= factor);
        memo.multiplier = task.multiplier;
        let nodes = ((memo.headway - task.headway) / task.multiplier).min(PLENTY);
        memo.table.insert(&memo.keys[task.key..], &task.sum, nodes);
        memo.keys.truncate(task.key);
        memo.add(&task.sum);
    }
}
