//! The search on bit sets and vectors.
//!
//! A node is two bit sets: the live options, and the items that are still open. Each option has the
//! set of options that it conflicts with, so including one is a single `live & !conflicts`. The
//! options `a b`, `b c` and `c` look like this:
//!
//! ```text
//!              option  0 1 2                       option  0 1 2
//!   column of a        1 0 0       conflicts of 0          1 1 0
//!   column of b        1 1 0       conflicts of 1          1 1 1
//!   column of c        0 1 1       conflicts of 2          0 1 1
//!
//!   include 0:  live = 111 & !110 = 001    open = {c}    count of c = ones(011 & 001) = 1
//! ```
//!
//! **Invariant:** at a settled node, an open item's count is the size of `column & live`, and it is
//! more than the item needs.
//!
//! The counts are bytes, so one vector instruction serves 64 items and 8 options ([`lanes`]).
//! Nothing is undone, since a child is a copy of a few words ([`node`]). As options die, the
//! survivors are renumbered into a smaller [`frame`], where every step costs less. This file offers
//! single [`Steps`] in the [`root`] frame; plain searches spend their time in [`sprint`], and in
//! the two kernels that [`finish`] small subtrees.

mod branch;
mod finish;
mod frame;
mod harvest;
mod lanes;
mod march;
mod node;
mod policy;
mod prune;
mod root;
mod route;
mod shape;
mod sprint;
mod swarm;
mod words;

use fearless_simd::dispatch;

use self::branch::Rule;
use self::frame::{Above, Frame};
use self::lanes::{lane, lane_mut};
use self::node::{Kernel, Record};
use self::root::Clashes;
pub(crate) use self::root::{POSSIBLE, WORTHWHILE};
use self::words::members;
use super::{Choice, Meter, Sprint, Status, Steps};
use crate::search::path::Step;
use crate::search::sink::Sink;
use crate::tuning::Tuning;
use crate::{Priority, Problem};

#[derive(Default)]
pub(crate) struct Bits {
    /// The root frame, then those that the sprint has made below it.
    frames: Vec<Frame>,
    clashes: Clashes,
    /// The root frame's number for each item, and for each choosable option, of the problem.
    item_places: Vec<u32>,
    option_places: Vec<u32>,
    /// For each item, the factor by which its priority scales its score; empty if none has one.
    biases: Vec<f32>,
    /// Whether every primary item is covered exactly once.
    exact: bool,
    /// For each `save`: the length of the solution, and `branching`.
    marks: Vec<(usize, Option<(usize, u32)>)>,
    /// The item that `choose` picked at this node, and its ways that are left.
    branching: Option<(usize, u32)>,
    record: Record,
    memory: sprint::Memory,
    tuning: Tuning,
}

/// Runs `$body` with a kernel for the root frame and with the root frame's stack.
macro_rules! in_root {
    ($bits:ident, |$kernel:ident, $stack:ident| $body:expr) => {{
        let Frame { table, sets, stack: $stack, .. } = &mut $bits.frames[0];
        let above = Above { frames: &mut [], clashes: &$bits.clashes };
        let record = &mut $bits.record;
        dispatch!($bits.tuning.level, simd => {
            let $kernel = &mut Kernel::<_, 0, 0> { simd, table, sets, above, record };
            $body
        })
    }};
}

impl Bits {
    pub fn load(&mut self, problem: &Problem, order: &[u32], tuning: &Tuning) {
        if self.frames.is_empty() {
            self.frames.push(Frame::default());
        }
        let parts = (&mut self.frames[0], &mut self.clashes, &mut self.item_places);
        dispatch!(tuning.level, simd => root::load(simd, problem, order, tuning, parts));
        self.option_places.resize(problem.option_count(), 0);
        for (&option, place) in order.iter().zip(0..) {
            self.option_places[option as usize] = place;
        }
        self.biases.clear();
        if problem.items.iter().any(|item| item.priority != Priority::Normal) {
            self.biases.extend(problem.items.iter().filter(|item| item.primary).map(
                |item| match item.priority {
                    Priority::First => 1e-15,
                    Priority::Normal => 1.0,
                    Priority::Last => 1e15,
                },
            ));
        }
        self.exact = self.clashes.in_columns
            || problem.items.iter().all(|item| !item.primary || (item.lo, item.hi) == (1, 1));
        self.marks.clear();
        self.branching = None;
        self.record.chosen.clear();
        self.record.failures.clear();
        self.record.failures.resize(self.frames[0].table.items.len(), 1.0);
        self.record.meter = Meter::default();
        self.tuning = *tuning;
        let (w, v) = self.sizes();
        self.memory.reset(w, v, tuning);
    }

    fn sizes(&self) -> (usize, usize) {
        (self.frames[0].table.w, self.frames[0].table.v)
    }

    fn depth(&self) -> usize {
        self.marks.len()
    }
}

impl Steps for Bits {
    fn settle(&mut self) -> Status {
        let (sizes, depth) = (self.sizes(), self.depth());
        self.branching = None;
        in_root!(self, |kernel, stack| kernel.settle(&mut stack.node(sizes, depth)))
    }

    fn choose(&mut self) -> Choice {
        let (sizes, depth) = (self.sizes(), self.depth());
        let (branching, biases) = (&mut self.branching, &self.biases);
        let found = in_root!(self, |kernel, stack| {
            let node = stack.node(sizes, depth);
            if words::is_empty(node.open) {
                members(node.live).next().map(|option| (option, 2))
            } else {
                if branching.is_none() {
                    let item = kernel.pick(&node, Rule::Plain, biases);
                    *branching = Some((item, kernel.ways(&node, item)));
                }
                let (item, ways) = branching.expect("an item has just been picked");
                Some((kernel.first(&node, item).expect("a branch has a live option"), ways))
            }
        });
        let options = &self.frames[0].table.options;
        found.map_or(Choice::Solved, |(option, ways)| Choice::Branch { option: options[option], ways })
    }

    fn include(&mut self, option: u32) {
        let (sizes, depth, option) = (self.sizes(), self.depth(), self.option_places[option as usize]);
        in_root!(self, |kernel, stack| kernel.include(&mut stack.node(sizes, depth), option as usize));
    }

    fn exclude(&mut self, option: u32) {
        let (sizes, depth, option) = (self.sizes(), self.depth(), self.option_places[option as usize]);
        words::remove(self.frames[0].stack.node(sizes, depth).live, option as usize);
        if let Some((_, ways)) = &mut self.branching {
            *ways -= 1;
        }
    }

    fn waive(&mut self, item: u32) {
        let (sizes, depth, item) = (self.sizes(), self.depth(), self.item_places[item as usize] as usize);
        let node = self.frames[0].stack.node(sizes, depth);
        words::remove(node.open, item);
        *lane_mut(node.need, item) = 0;
    }

    fn save(&mut self) {
        let (sizes, depth) = (self.sizes(), self.depth());
        self.frames[0].stack.duplicate(sizes, depth);
        self.marks.push((self.record.chosen.len(), self.branching.take()));
    }

    fn back(&mut self) {
        let (chosen, branching) = self.marks.pop().expect("every `back` has its `save`");
        self.record.chosen.truncate(chosen);
        self.branching = branching;
    }

    fn rewind(&mut self) {
        self.marks.clear();
        self.record.chosen.clear();
        self.branching = None;
    }

    fn chosen(&self) -> &[u32] {
        &self.record.chosen
    }

    fn live(&self, out: &mut Vec<u32>) {
        let Frame { table, stack, .. } = &self.frames[0];
        out.clear();
        members(stack.peek(self.sizes(), self.depth()).0).for_each(|option| out.push(table.options[option]));
    }

    /// The live options, then the bounds left on each item that has any options. Without
    /// multiplicities the live options say it all, since the open items are the ones that have some.
    fn describe(&self, out: &mut Vec<u64>) {
        let Frame { table, stack, .. } = &self.frames[0];
        let (live, open, lanes) = stack.peek(self.sizes(), self.depth());
        out.extend_from_slice(live);
        if table.multiple {
            let (need, room) = lanes[2 * table.v..].split_at(table.v);
            let columns = self.frames[0].sets.words.chunks_exact(table.w);
            let bounds = columns.take(table.items.len()).enumerate().map(|(item, column)| {
                if !words::contains(&table.bounded, item) && !words::contains(open, item) {
                    return 0;
                }
                let count: u32 =
                    column.iter().zip(live).map(|(column, live)| (column & live).count_ones()).sum();
                u64::from(lane(need, item)) << 8 | u64::from(count.min(lane(room, item).into()))
            });
            for (item, bounds) in bounds.enumerate() {
                if item % 4 == 0 {
                    out.push(0);
                }
                *out.last_mut().expect("a word has just been added") |= bounds << (16 * (item % 4));
            }
        }
    }

    fn meter(&self) -> Meter {
        self.record.meter
    }

    fn sprint(&mut self, until: u64, path: &mut Vec<Step>, sink: &mut Sink<'_>) -> Sprint {
        if self.record.meter.work >= until {
            return Sprint::Paused;
        }
        self.save();
        let end = self.run(until, path, sink);
        self.back();
        end
    }
}
