//! The tight loop: a depth-first search that renumbers, prunes and learns where it expects that to
//! pay. What it expects of a subtree is the work that recent ones with as many live options took.

use fearless_simd::prelude::*;

use super::frame::{Above, Frame};
use super::node::{Kernel, Node, Record};
use super::words::{self, members};
use super::{Bits, shape};
use crate::engine::{Sprint, Status};
use crate::search::path::{Side, Step};
use crate::search::sink::Sink;
use crate::tuning::Tuning;

/// A node that is being branched on.
#[derive(Clone, Copy)]
pub(super) struct Level {
    /// The item, or `None` when no item needs another option and the live ones are extras.
    item: Option<u32>,
    /// The branches left, the present one included.
    ways: u32,
    /// The lengths of the path, with the present branch on it, and of the solution, without.
    path: u32,
    chosen: u32,
    size_class: u32,
    /// The work clock when the node was reached.
    started: u64,
}

/// What sprints keep from one to the next.
#[derive(Default)]
pub(super) struct Memory {
    /// The expected work of a subtree, by [`size_class`].
    expected: Vec<u32>,
    levels: Vec<Level>,
    /// For each frame in use, the number of levels above its top node.
    bases: Vec<usize>,
    scratch: Vec<u64>,
    kept: Vec<u64>,
}

impl Memory {
    pub fn reset(&mut self, w: usize, v: usize, tuning: &Tuning) {
        self.expected.clear();
        self.expected.resize(size_class(64 * w as u32) as usize + 1, tuning.first_guess);
        self.scratch.resize(2 * w, 0);
        self.kept.resize(v, 0);
    }
}

/// Four classes for each doubling of the live options.
#[inline(always)]
fn size_class(live: u32) -> u32 {
    let octave = (live | 4).ilog2() - 2;
    4 * octave + (live >> octave)
}

/// Why the loop left its frame.
pub(super) enum Exit {
    /// The present node goes on in the next frame, which has been filled.
    Down,
    /// The frame is exhausted.
    Up,
    End(Sprint),
}

/// Everything the loop needs besides its frame.
pub(super) struct Run<'a, 'sink> {
    memory: &'a mut Memory,
    tuning: &'a Tuning,
    biases: &'a [f32],
    prioritised: bool,
    path: &'a mut Vec<Step>,
    sink: &'a mut Sink<'sink>,
    until: u64,
    /// The depth in the frame's stack of its top node.
    top: usize,
    /// Whether the loop comes back from a deeper frame, and so has to backtrack first.
    returning: bool,
}

impl Bits {
    pub(super) fn run(&mut self, until: u64, path: &mut Vec<Step>, sink: &mut Sink<'_>) -> Sprint {
        let root_top = self.depth();
        let Self { frames, clashes, record, memory, tuning, biases, prioritised, .. } = self;
        memory.levels.clear();
        memory.bases.clear();
        memory.bases.push(0);
        let steps = path.len();
        let prioritised = *prioritised;
        let mut run =
            Run { memory, tuning, biases, prioritised, path, sink, until, top: 0, returning: false };
        while let Some(at) = run.memory.bases.len().checked_sub(1) {
            if frames.len() < at + 2 {
                frames.push(Frame::default());
            }
            let (above, [frame, next, ..]) = frames.split_at_mut(at) else {
                unreachable!("two frames are there")
            };
            run.top = if at == 0 { root_top } else { 0 };
            let above = Above { frames: above, clashes };
            match shape::dispatch(run.tuning.level, Place { frame, next, above, record }, &mut run) {
                Exit::Down => {
                    run.memory.bases.push(run.memory.levels.len());
                    run.returning = false;
                }
                Exit::Up => {
                    run.memory.bases.pop();
                    run.returning = true;
                }
                Exit::End(end) => {
                    run.memory.note_unfinished(record.meter.work);
                    return end;
                }
            }
        }
        path.truncate(steps);
        Sprint::Finished
    }
}

impl Memory {
    #[inline(always)]
    fn note_finished(&mut self, level: &Level, now: u64) {
        let expected = &mut self.expected[level.size_class as usize];
        let work = (now - level.started).min(u32::MAX.into()) as u32;
        *expected = *expected - *expected / 8 + work / 8;
    }

    /// A subtree that was cut short is at least as large as the part that was seen.
    fn note_unfinished(&mut self, now: u64) {
        for level in &self.levels {
            let expected = &mut self.expected[level.size_class as usize];
            *expected = (now - level.started).clamp((*expected).into(), u32::MAX.into()) as u32;
        }
    }
}

/// A frame with its surroundings.
pub(super) struct Place<'a> {
    pub frame: &'a mut Frame,
    next: &'a mut Frame,
    above: Above<'a>,
    record: &'a mut Record,
}

/// What became of a node.
enum Visit {
    Leaf,
    Branch(Level),
    Leave(Exit),
}

#[inline(always)]
pub(super) fn search<S: Simd, const W: usize, const V: usize>(
    simd: S,
    place: Place<'_>,
    run: &mut Run<'_, '_>,
) -> Exit {
    let Place { frame: Frame { table, sets, stack }, next, above, record } = place;
    let mut kernel = Kernel::<S, W, V> { simd, table, sets, above, record };
    let sizes = kernel.sizes();
    let base = run.memory.bases[run.memory.bases.len() - 1];
    let mut backtracking = run.returning;
    loop {
        let mut depth = run.top + run.memory.levels.len() - base;
        if backtracking {
            let now = kernel.record.meter.work;
            let Some(level) = run.memory.levels[base..].last_mut() else { return Exit::Up };
            depth -= 1;
            let finished = *level;
            if level.ways == 1 {
                run.memory.note_finished(&finished, now);
                run.memory.levels.pop();
                continue;
            }
            level.ways -= 1;
            run.path.truncate(level.path as usize);
            run.path[level.path as usize - 1].side = Side::Without;
            kernel.record.chosen.truncate(level.chosen as usize);
            if level.item.is_none() || now - level.started > run.tuning.rethink_above {
                run.memory.note_finished(&finished, now);
                run.memory.levels.pop();
                backtracking = false;
                continue;
            }
        } else {
            match visit(&mut kernel, &mut stack.node(sizes, depth), next, run) {
                Visit::Leaf => {
                    backtracking = true;
                    continue;
                }
                Visit::Branch(level) => run.memory.levels.push(level),
                Visit::Leave(exit) => return exit,
            }
        }

        let level = run.memory.levels.last_mut().expect("a level is open");
        let (node, mut child) = stack.pair(sizes, depth);
        let option = match level.item {
            Some(item) => kernel.first(&node, item as usize),
            None => members(node.live).next(),
        };
        let option = option.expect("a branch has a live option");
        run.path.push(Step::with(kernel.table.options[option], level.ways));
        level.path = run.path.len() as u32;
        if kernel.record.meter.work >= run.until {
            return Exit::End(Sprint::Paused);
        }
        kernel.copy(&node, &mut child);
        words::remove(node.live, option);
        kernel.include(&mut child, option);
        backtracking = false;
    }
}

#[inline(always)]
fn visit<S: Simd, const W: usize, const V: usize>(
    kernel: &mut Kernel<'_, S, W, V>,
    node: &mut Node<'_>,
    next: &mut Frame,
    run: &mut Run<'_, '_>,
) -> Visit {
    let (simd, (w, v), tuning) = (kernel.simd, kernel.sizes(), run.tuning);
    let mut pruning = false;
    loop {
        match kernel.settle(node) {
            Status::Dead => return Visit::Leaf,
            Status::Solved => {
                let Record { chosen, meter, .. } = &mut *kernel.record;
                let full = run.sink.take(chosen, &mut meter.work);
                return if full { Visit::Leave(Exit::End(Sprint::Full)) } else { Visit::Leaf };
            }
            Status::Open => {}
        }
        let live = words::size(simd, node.live);
        let size_class = size_class(live);
        let expected = u64::from(run.memory.expected[size_class as usize]);
        let (chosen, started) = (kernel.record.chosen.len() as u32, kernel.record.meter.work);
        let level = |item, ways| Visit::Branch(Level { item, ways, path: 0, chosen, size_class, started });
        if words::is_empty(node.open) {
            return level(None, 2);
        }

        let items = keep(kernel, node, &mut run.memory.kept[..v]);
        let (new_w, new_v) = (words::width(live as usize), items.div_ceil(64) as usize);
        let renumbering = 200 + u64::from(live) * (4 + 2 * v as u64) + 4 * u64::from(items);
        if (W, V) != (1, 1)
            && 3 * new_w * new_v <= 2 * w * v
            && expected > renumbering * u64::from(tuning.shrink_payoff)
        {
            kernel.record.meter.work += renumbering;
            shrink(simd, next, kernel, node, &run.memory.kept[..v], tuning);
            return Visit::Leave(Exit::Down);
        }
        let pass = u64::from(items) * (40 + w as u64);
        pruning |= expected > pass * u64::from(tuning.prune_payoff);
        if pruning && kernel.prune(node, &mut run.memory.scratch) {
            continue;
        }

        let learn = expected > tuning.weigh_above.into();
        let plain = if learn || run.prioritised { None } else { kernel.fewest_ways(node) };
        let item = match plain {
            Some(item) => item,
            None => kernel.best_scoring(node, run.biases, learn),
        };
        return level(Some(item as u32), kernel.ways(node, item));
    }
}

/// Writes the items that still matter, and returns their number: the open ones, and those with
/// more options than they have room for.
#[inline(always)]
fn keep<S: Simd, const W: usize, const V: usize>(
    kernel: &Kernel<'_, S, W, V>,
    node: &Node<'_>,
    kept: &mut [u64],
) -> u32 {
    let mut count = 0;
    for (at, kept) in kept.iter_mut().enumerate() {
        *kept = node.open[at];
        if kernel.table.multiple {
            let crowded = node.counts[at].get(kernel.simd).simd_gt(node.room[at].get(kernel.simd));
            *kept |= kernel.table.bounded[at] & crowded.to_bitmask();
        }
        count += kept.count_ones();
    }
    count
}

#[inline(always)]
fn shrink<S: Simd, const W: usize, const V: usize>(
    simd: S,
    next: &mut Frame,
    kernel: &Kernel<'_, S, W, V>,
    node: &mut Node<'_>,
    kept: &[u64],
    tuning: &Tuning,
) {
    // Out of line, and with a copy of the node's slices, so that the loop keeps its own in registers.
    #[inline(never)]
    fn apart<S: Simd>(
        simd: S,
        next: &mut Frame,
        table: &super::frame::Table,
        node: Node<'_>,
        kept: &[u64],
        tuning: &Tuning,
    ) {
        simd.vectorize(
            #[inline(always)]
            || next.shrink(simd, table, &node, kept, tuning),
        );
    }
    let Node { live, counted, open, counts, checked, need, room } = node;
    apart(simd, next, kernel.table, Node { live, counted, open, counts, checked, need, room }, kept, tuning);
}
