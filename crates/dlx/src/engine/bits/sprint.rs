//! The tight loop: a depth-first search that renumbers, prunes and finishes subtrees where [`policy`](super::policy)
//! expects that to pay. It can pause at any node, and leaves the way there on the caller's path.

use fearless_simd::prelude::*;

use super::finish::{Finishers, Layouts};
use super::frame::{Above, Frame};
use super::harvest::MOST_NODES;
use super::node::{Kernel, Node, Record};
use super::policy::{Expectations, Outlook};
use super::words::{self, members};
use super::{Bits, shape};
use crate::engine::{SizeClass, Sprint, Status};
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
    size_class: SizeClass,
    /// The work clock when the node was reached.
    started: u64,
}

/// What sprints keep from one to the next.
#[derive(Default)]
pub(super) struct Memory {
    expected: Expectations,
    levels: Vec<Level>,
    /// For each frame in use, the number of levels above its top node.
    bases: Vec<usize>,
    scratch: Vec<u64>,
    kept: Vec<u64>,
    finishers: Finishers,
}

impl Memory {
    pub fn reset(&mut self, w: usize, v: usize, tuning: &Tuning) {
        self.expected.reset(64 * w, tuning);
        self.finishers.reset(tuning);
        self.scratch.resize(2 * w, 0);
        self.kept.resize(v, 0);
    }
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
    may_swarm: bool,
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
        let Self { frames, clashes, record, memory, tuning, biases, exact, .. } = self;
        memory.levels.clear();
        memory.bases.clear();
        memory.bases.push(0);
        let steps = path.len();
        let may_swarm = *exact && biases.is_empty();
        let mut run = Run { memory, tuning, biases, may_swarm, path, sink, until, top: 0, returning: false };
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
                    for level in &run.memory.levels {
                        run.memory
                            .expected
                            .note_at_least(level.size_class, record.meter.work - level.started);
                    }
                    return end;
                }
            }
        }
        path.truncate(steps);
        Sprint::Finished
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
    let Place { frame: Frame { table, sets, stack, layouts }, next, above, record } = place;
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
                run.memory.expected.note(finished.size_class, now - finished.started);
                run.memory.levels.pop();
                continue;
            }
            level.ways -= 1;
            run.path.truncate(level.path as usize);
            run.path[level.path as usize - 1].side = Side::Without;
            kernel.record.chosen.truncate(level.chosen as usize);
            if level.item.is_none() || now - level.started > run.tuning.rethink_above {
                run.memory.expected.note(finished.size_class, now - finished.started);
                run.memory.levels.pop();
                backtracking = false;
                continue;
            }
        } else {
            match visit(&mut kernel, &mut stack.node(sizes, depth), layouts, next, run) {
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
    layouts: &mut Layouts,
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
        let size_class = SizeClass::of(live);
        let (chosen, started) = (kernel.record.chosen.len() as u32, kernel.record.meter.work);
        let level = |item, ways| Level { item, ways, path: 0, chosen, size_class, started };
        if words::is_empty(node.open) {
            return Visit::Branch(level(None, 2));
        }
        let outlook = Outlook {
            tuning,
            expected: run.memory.expected.get(size_class),
            live: live as usize,
            items: keep(kernel, node, &mut run.memory.kept[..v]) as usize,
            frame: (w, v, kernel.table.items.len()),
            // A swarm cannot stop at some solution, so the sink must have room for all that it finds.
            may_swarm: run.may_swarm && run.sink.quota - run.sink.found > MOST_NODES as u64,
            frame_expected: run.memory.expected.get(SizeClass::of(kernel.table.options.len() as u32)),
            frame_options: kernel.table.options.len(),
            marches_lead: run.memory.finishers.marches_lead(),
            trial_due: run.memory.finishers.is_trial_due(started),
        };
        if outlook.should_shrink() {
            kernel.record.meter.work += outlook.renumbering();
            shrink(simd, next, kernel, node, &run.memory.kept[..v], tuning);
            return Visit::Leave(Exit::Down);
        }
        pruning |= outlook.should_prune();
        if pruning && kernel.prune(node, &mut run.memory.scratch) {
            continue;
        }
        let item = kernel.pick(node, outlook.rule(), run.biases);
        if let Some(finish) = outlook.finish() {
            let listing = run.sink.is_visiting();
            let finished = run.memory.finishers.finish(kernel, (node, item), layouts, finish, listing);
            run.memory.expected.note(size_class, kernel.record.meter.work - started);
            if finished {
                let full = run.memory.finishers.harvest.deliver(kernel.table, kernel.record, run.sink);
                return if full { Visit::Leave(Exit::End(Sprint::Full)) } else { Visit::Leaf };
            }
        }
        return Visit::Branch(level(Some(item as u32), kernel.ways(node, item)));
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
