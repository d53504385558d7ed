//! A count that remembers subproblems (the idea of Knuth's DLX6) and splits independent parts.

use super::parts::{Half, Splitter};
use super::table::Table;
use crate::engine::{Choice, Engines, Status, Steps};
use crate::solver::Settings;
use crate::{Count, Error, Scope};

/// Headway is only ever compared with real node counts, so it can stop well short of overflow.
const PLENTY: f64 = 1e60;

/// A node whose count is being put together from those of its children.
struct Task {
    /// Where its key starts in `keys`.
    key: usize,
    total: Count,
    kind: Kind,
    /// `headway` and `multiplier` when it began.
    headway: f64,
    multiplier: f64,
}

enum Kind {
    /// The children are branches. `option` is the present one, and `ways` of `all_ways` are left.
    Sum { option: u32, ways: u32, all_ways: u32 },
    /// The children are two independent halves. This is the one to set aside for the second child.
    Product { first: Option<Half> },
}

pub(super) struct Counter<'a> {
    scope: Scope<'a>,
    pub engines: Engines,
    memory: Memory,
    /// The parts of the scope that are counted, their total, and whether the next is under way.
    done: usize,
    total: Count,
    entered: bool,
}

/// The state of a count, apart from the engine.
struct Memory {
    table: Table,
    splitter: Splitter,
    tasks: Vec<Task>,
    /// The keys of the tasks, end to end.
    keys: Vec<u64>,
    /// About how many nodes a plain search would have needed to come this far.
    headway: f64,
    /// How many times a plain search would go through the present node.
    multiplier: f64,
    /// Work that the engine's clock does not see.
    work: u64,
}

impl<'a> Counter<'a> {
    pub fn new(scope: Scope<'a>, settings: &Settings) -> Result<Self, Error> {
        let mut engines = Engines::default();
        engines.load(scope.problem, settings.engine, None, &settings.tuning)?;
        let memory = Memory {
            table: Table::new(settings.memory),
            splitter: Splitter::new(scope.problem),
            tasks: Vec::new(),
            keys: Vec::new(),
            headway: 0.0,
            multiplier: 1.0,
            work: 0,
        };
        Ok(Self { scope, engines, memory, done: 0, total: Count::ZERO, entered: false })
    }

    pub fn nodes(&mut self) -> u64 {
        self.engines.steps().meter().nodes
    }

    pub fn headway(&self) -> f64 {
        self.memory.headway
    }

    pub fn fraction(&self) -> f64 {
        let within = self.memory.tasks.iter().rev().fold(0.0, |below, task| match task.kind {
            Kind::Sum { ways, all_ways, .. } => (f64::from(all_ways - ways) + below) / f64::from(all_ways),
            Kind::Product { ref first } => (f64::from(first.is_none()) + below) / 2.0,
        });
        (self.done as f64 + within) / self.scope.parts.len().max(1) as f64
    }

    /// Works on the count of the whole scope, and gives it once it is known.
    pub fn count_scope(&mut self, work: u64) -> Option<Count> {
        if let Some(part) = self.scope.parts.get(self.done) {
            if !std::mem::replace(&mut self.entered, true) {
                self.engines.steps().enter(self.scope.problem, part);
            }
            let count = self.count_node(work)?;
            self.total += &count;
            self.done += 1;
            self.entered = false;
        }
        (self.done == self.scope.parts.len()).then(|| self.total.clone())
    }

    /// Works on the count of the engine's present node, and gives it once it is known. The node's
    /// state is spent by then, so the caller should have saved it.
    pub fn count_node(&mut self, work: u64) -> Option<Count> {
        let (engine, memory) = (self.engines.steps(), &mut self.memory);
        let until = engine.meter().work + memory.work + work.max(1);
        while engine.meter().work + memory.work < until {
            let mut known = memory.visit(engine, self.scope);
            while let Some(count) = known {
                if memory.tasks.is_empty() {
                    return Some(count);
                }
                known = memory.deliver(engine, &count);
            }
        }
        None
    }
}

impl Memory {
    /// Gives the count of the engine's node if that is at hand, or else moves to its first child.
    fn visit(&mut self, engine: &mut dyn Steps, scope: Scope<'_>) -> Option<Count> {
        let before = engine.meter().nodes;
        let status = engine.settle();
        self.headway += (1 + engine.meter().nodes - before) as f64 * self.multiplier;
        self.work += 100;
        match status {
            Status::Dead => return Some(Count::ZERO),
            Status::Solved => return Some(Count::ONE),
            Status::Open => {}
        }
        let key = self.keys.len();
        engine.describe(&mut self.keys);
        self.work += 200 + 4 * (self.keys.len() - key) as u64;
        if let Some((count, nodes)) = self.table.get(&self.keys[key..]) {
            self.keys.truncate(key);
            self.headway += nodes * self.multiplier;
            return Some(count);
        }
        let in_half = matches!(self.tasks.last(), Some(Task { kind: Kind::Product { .. }, .. }));
        let (total, kind) = match self.splitter.split(engine, scope.problem, in_half, &mut self.work) {
            Some([first, second]) => {
                engine.save();
                second.set_aside(engine);
                (Count::ONE, Kind::Product { first: Some(first) })
            }
            None => {
                let Choice::Branch { option, ways } = engine.choose() else {
                    unreachable!("the node is open")
                };
                engine.save();
                engine.include(option);
                (Count::ZERO, Kind::Sum { option, ways, all_ways: ways })
            }
        };
        self.tasks.push(Task { key, total, kind, headway: self.headway, multiplier: self.multiplier });
        None
    }

    /// Hands a child's count to the latest task. Gives the task's own count if that completes it,
    /// or else moves to its next child.
    fn deliver(&mut self, engine: &mut dyn Steps, count: &Count) -> Option<Count> {
        let task = self.tasks.last_mut().expect("a child has a parent");
        engine.back();
        match &mut task.kind {
            Kind::Sum { option, ways, .. } => {
                task.total += count;
                if *ways > 1 {
                    engine.exclude(*option);
                    if let Choice::Branch { option: next, ways: left } = engine.choose() {
                        (*option, *ways) = (next, left);
                        engine.save();
                        engine.include(next);
                        return None;
                    }
                    task.total += &Count::ONE;
                }
            }
            Kind::Product { first } => {
                task.total *= count;
                if let Some(first) = first.take().filter(|_| *count != 0) {
                    self.multiplier =
                        (self.multiplier * count.to_u64().map_or(PLENTY, |count| count as f64)).min(PLENTY);
                    engine.save();
                    first.set_aside(engine);
                    return None;
                }
            }
        }
        let task = self.tasks.pop()?;
        self.multiplier = task.multiplier;
        let nodes = ((self.headway - task.headway) / task.multiplier).min(PLENTY);
        self.table.insert(&self.keys[task.key..], &task.total, nodes);
        self.keys.truncate(task.key);
        Some(task.total)
    }
}
