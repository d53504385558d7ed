//! The tight loop over a whole subtree. It renumbers, prunes and runs the leaf kernels where
//! [`policy`](super::policy) expects that to pay. It can pause at any node, and leaves the way there on the caller's path.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::policy::{Expectations, Outlook, SizeClass};
use crate::data::clashes::Clashes;
use crate::data::frame::{Above, Conflicts, Frame};
use crate::data::node::Node;
use crate::data::table::{Sizes, Table};
use crate::data::view::{Record, Style, View};
use crate::data::words::{self, members};
use crate::leaf::{Kernels, Layouts, MOST_NODES, Task};
use crate::tuning::Tuning;
use dlx_links::engine::{Budget, Descent, Meter, Status, Subtree};
use dlx_links::engine::{Side, Step};

/// A node that is being branched on.
#[derive(Clone, Copy)]
struct Level {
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

/// The loaded problem, and what the loop keeps from one subtree to the next.
#[derive(Default)]
pub(crate) struct Search {
    /// The root frame, then those that the loop has made below it, each with its layouts.
    pub frames: Vec<Frame>,
    layouts: Vec<Layouts>,
    pub clashes: Clashes,
    pub record: Record,
    pub tuning: Tuning,
    /// Whether every primary item is covered exactly once.
    pub exact: bool,
    memory: Memory,
}

#[derive(Default)]
struct Memory {
    expected: Expectations,
    levels: Vec<Level>,
    /// For each frame in use, the number of levels above its top node.
    bases: Vec<usize>,
    scratch: Vec<u64>,
    kept: Vec<u64>,
    kernels: Kernels,
}

/// The failures and the expectations of a search.
pub(crate) struct Lessons(Vec<f32>, Expectations);

/// Why the loop left its frame.
enum Exit {
    /// The present node goes on in the next frame, which has been filled.
    Down,
    /// The frame is exhausted.
    Up,
    End(Subtree),
}

/// Everything the loop needs besides its frame.
struct Run<'a, 'sink> {
    memory: &'a mut Memory,
    tuning: &'a Tuning,
    may_batch: bool,
    exact: bool,
    descent: Descent<'a, 'sink>,
    /// The depth in the frame's stack of its top node.
    top: usize,
    /// Whether the loop comes back from a deeper frame, and so has to backtrack first.
    returning: bool,
}

/// A frame with its surroundings.
struct Place<'a> {
    frame: &'a mut Frame,
    layouts: &'a mut Layouts,
    next: &'a mut Frame,
    above: Above<'a>,
    record: &'a mut Record,
}

impl Search {
    /// Forgets what the last search has learnt.
    pub fn reset(&mut self, tuning: &Tuning) {
        let Sizes { w, v } = self.frames[0].table.sizes();
        self.tuning = *tuning;
        self.record.meter = Meter::default();
        self.record.style = Style::leading(tuning.first_style_lead);
        self.record.failures.clear();
        self.record
            .failures
            .resize(self.frames[0].table.items.len(), 1.0);
        self.layouts.iter_mut().take(1).for_each(Layouts::clear);
        self.memory.expected.reset(64 * w, tuning);
        self.memory.kernels.reset(tuning);
        self.memory.scratch.resize(2 * w, 0);
        self.memory.kept.resize(v, 0);
    }

    /// Exchanges what the search has learnt for `lessons`, and takes up a style.
    pub fn swap(&mut self, lessons: &mut Lessons, style: Style) {
        std::mem::swap(&mut self.record.failures, &mut lessons.0);
        std::mem::swap(&mut self.memory.expected, &mut lessons.1);
        self.record.style = style;
        self.layouts.iter_mut().take(1).for_each(Layouts::clear);
    }

    pub fn lessons(&self) -> Lessons {
        Lessons(self.record.failures.clone(), self.memory.expected.clone())
    }

    /// Searches below the node at this depth of the root frame's stack.
    pub fn run(&mut self, depth: usize, descent: Descent<'_, '_>) -> Subtree {
        let Self {
            frames,
            layouts,
            clashes,
            record,
            memory,
            tuning,
            exact,
        } = self;
        memory.levels.clear();
        memory.bases.clear();
        memory.bases.push(0);
        let steps = descent.path.len();
        let descent = Descent {
            path: &mut *descent.path,
            sink: &mut *descent.sink,
            ..descent
        };
        let mut run = Run {
            memory,
            tuning,
            may_batch: descent.budget.is_none(),
            exact: *exact,
            descent,
            top: 0,
            returning: false,
        };
        while let Some(at) = run.memory.bases.len().checked_sub(1) {
            if layouts.len() < at + 2 {
                frames.resize_with(at + 2, Frame::default);
                layouts.resize_with(at + 2, Layouts::default);
            }
            let (above, [frame, next, ..]) = frames.split_at_mut(at) else {
                unreachable!("two frames are there")
            };
            run.top = if at == 0 { depth } else { 0 };
            let above = Above {
                frames: above,
                clashes,
            };
            let place = Place {
                frame,
                layouts: &mut layouts[at],
                next,
                above,
                record,
            };
            match dispatch!(run.tuning.level, simd => by_sizes(simd, place, &mut run)) {
                Exit::Down => {
                    layouts[at + 1].clear();
                    run.memory.bases.push(run.memory.levels.len());
                    run.returning = false;
                }
                Exit::Up => {
                    run.memory.bases.pop();
                    run.returning = true;
                }
                Exit::End(end) => {
                    let Memory {
                        levels, expected, ..
                    } = run.memory;
                    for level in levels {
                        expected.note_at_least(level.size_class, record.meter.work - level.started);
                    }
                    return end;
                }
            }
        }
        run.descent.path.truncate(steps);
        Subtree::Finished
    }
}

/// Runs the copy of the loop that was compiled for the frame's sizes.
#[inline(always)]
fn by_sizes<S: Simd>(simd: S, place: Place<'_>, run: &mut Run<'_, '_>) -> Exit {
    // The copies take minutes to compile. They are not worth that in a debug build, nor for x86 without AVX2.
    if const { cfg!(debug_assertions) || cfg!(target_arch = "x86_64") && S::u8s::LEN < 32 } {
        return compiled::<S, 0, 0>(simd, place, run);
    }
    let function = match (place.frame.table.w, place.frame.table.v) {
        (1, 1) => compiled::<S, 1, 1>,
        (2, 1) => compiled::<S, 2, 1>,
        (4, 1) => compiled::<S, 4, 1>,
        (8, 1) => compiled::<S, 8, 1>,
        (_, 1) => compiled::<S, 0, 1>,
        (2, 2) => compiled::<S, 2, 2>,
        (4, 2) => compiled::<S, 4, 2>,
        (8, 2) => compiled::<S, 8, 2>,
        (_, 2) => compiled::<S, 0, 2>,
        (4, 3) => compiled::<S, 4, 3>,
        (8, 3) => compiled::<S, 8, 3>,
        (_, 3) => compiled::<S, 0, 3>,
        (4, 4) => compiled::<S, 4, 4>,
        (8, 4) => compiled::<S, 8, 4>,
        (_, 4) => compiled::<S, 0, 4>,
        _ => compiled::<S, 0, 0>,
    };
    function(simd, place, run)
}

#[inline(never)]
fn compiled<S: Simd, const W: usize, const V: usize>(
    simd: S,
    place: Place<'_>,
    run: &mut Run<'_, '_>,
) -> Exit {
    simd.vectorize(
        #[inline(always)]
        || search::<S, W, V>(simd, place, run),
    )
}

/// What became of a node.
enum Visit {
    Leaf,
    Branch(Level),
    Leave(Exit),
}

#[inline(always)]
fn search<S: Simd, const W: usize, const V: usize>(
    simd: S,
    place: Place<'_>,
    run: &mut Run<'_, '_>,
) -> Exit {
    let Place {
        frame: Frame {
            table,
            conflicts,
            stack,
        },
        layouts,
        next,
        above,
        record,
    } = place;
    let mut view = View::<S, W, V> {
        simd,
        table,
        conflicts,
        above,
        record,
    };
    let sizes = view.sizes();
    let base = run.memory.bases[run.memory.bases.len() - 1];
    let mut backtracking = run.returning;
    loop {
        let mut depth = run.top + run.memory.levels.len() - base;
        if backtracking {
            let now = view.record.meter.work;
            let Some(level) = run.memory.levels[base..].last_mut() else {
                return Exit::Up;
            };
            depth -= 1;
            let finished = *level;
            if level.ways == 1 {
                run.memory
                    .expected
                    .note(finished.size_class, now - finished.started);
                run.memory.levels.pop();
                continue;
            }
            level.ways -= 1;
            run.descent.path.truncate(level.path as usize);
            run.descent.path[level.path as usize - 1].side = Side::Without;
            view.record.chosen.truncate(level.chosen as usize);
            if level.item.is_none() || now - level.started > run.tuning.rethink_above {
                run.memory
                    .expected
                    .note(finished.size_class, now - finished.started);
                run.memory.levels.pop();
                backtracking = false;
                continue;
            }
        } else {
            match visit(&mut view, &mut stack.node(sizes, depth), layouts, next, run) {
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
            Some(item) => view.first(&node, item as usize),
            None => members(node.live).next(),
        };
        let option = option.expect("a branch has a live option");
        run.descent
            .path
            .push(Step::with(view.table.options[option], level.ways));
        level.path = run.descent.path.len() as u32;
        if view.record.meter.work >= run.descent.until {
            return Exit::End(Subtree::Paused);
        }
        view.copy(&node, &mut child);
        words::remove(node.live, option);
        view.include(&mut child, option);
        backtracking = false;
    }
}

#[inline(always)]
fn visit<S: Simd, const W: usize, const V: usize>(
    view: &mut View<'_, S, W, V>,
    node: &mut Node<'_>,
    layouts: &mut Layouts,
    next: &mut Frame,
    run: &mut Run<'_, '_>,
) -> Visit {
    let simd = view.simd;
    let Sizes { w, v } = view.sizes();
    let tuning = run.tuning;
    let mut pruning = 0;
    loop {
        let spent = view.record.chosen.len();
        if run
            .descent
            .budget
            .is_some_and(|budget| !afford(view, node, budget))
        {
            return Visit::Leaf;
        }
        match view.settle(node) {
            Status::Dead => return Visit::Leaf,
            Status::Solved => {
                let Record { chosen, meter, .. } = &mut *view.record;
                let _ = run.descent.sink.take(chosen, &mut meter.work);
                return after_solutions(run);
            }
            // Forced moves leave less for the rest.
            Status::Open if run.descent.budget.is_some() && view.record.chosen.len() > spent => {
                continue;
            }
            Status::Open => {}
        }
        let live = words::size(simd, node.live);
        let size_class = SizeClass::of(live);
        let chosen = view.record.chosen.len() as u32;
        let started = view.record.meter.work;
        let level = |item, ways| Level {
            item,
            ways,
            path: 0,
            chosen,
            size_class,
            started,
        };
        if words::is_empty(node.open) {
            return Visit::Branch(level(None, 2));
        }
        let outlook = Outlook {
            tuning,
            expected: run.memory.expected.get(size_class),
            live: live as usize,
            items: keep(view, node, &mut run.memory.kept[..v]) as usize,
            sizes: Sizes { w, v },
            frame_items: view.table.items.len(),
            may_batch: run.may_batch && (run.exact || view.table.items.len() < 64 * v),
            exact: run.exact,
            frame_expected: run
                .memory
                .expected
                .get(SizeClass::of(view.table.options.len() as u32)),
            frame_options: view.table.options.len(),
            fixed_leads: run.memory.kernels.fixed_leads(),
            trial_due: run.memory.kernels.is_trial_due(started),
        };
        let is_remnant =
            run.descent.path.is_empty() && view.above.frames.is_empty() && outlook.is_remnant();
        if is_remnant || outlook.should_shrink() {
            view.record.meter.work += outlook.renumbering();
            shrink(simd, next, view, node, &run.memory.kept[..v], tuning);
            return Visit::Leave(Exit::Down);
        }
        pruning = outlook.pruned_up_to().max(pruning);
        if pruning > 0 && view.prune(node, pruning, &mut run.memory.scratch) {
            continue;
        }
        let item = view.pick(node, outlook.rule(view.record.style));
        if let Some(kernel) = outlook.kernel() {
            let listing = run.descent.sink.is_visiting();
            let task = Task {
                node,
                exact: run.exact,
                item,
                most_nodes: MOST_NODES,
                listing,
            };
            let finished = run.memory.kernels.run(view, layouts, kernel, task);
            run.memory
                .expected
                .note(size_class, view.record.meter.work - started);
            if finished {
                run.memory
                    .kernels
                    .found
                    .deliver(view.table, view.record, run.descent.sink);
                return after_solutions(run);
            }
        }
        return Visit::Branch(level(Some(item as u32), view.ways(node, item)));
    }
}

/// Removes the options that weigh more than the budget has left, and tells whether it has anything left.
#[inline(always)]
fn afford<S: Simd, const W: usize, const V: usize>(
    view: &mut View<'_, S, W, V>,
    node: &mut Node<'_>,
    budget: Budget<'_>,
) -> bool {
    let weight = |option: &u32| budget.weights[*option as usize];
    let Some(left) = budget
        .allowed
        .get()
        .checked_sub(view.record.chosen.iter().map(weight).sum())
    else {
        return false;
    };
    words::truncate(
        node.live,
        view.table
            .options
            .partition_point(|option| weight(option) <= left),
    );
    view.record.meter.work += 60;
    true
}

#[inline(always)]
fn after_solutions(run: &Run<'_, '_>) -> Visit {
    if run.descent.sink.is_full() {
        Visit::Leave(Exit::End(Subtree::Full))
    } else {
        Visit::Leaf
    }
}

/// Writes the items that still matter, and returns their number: the open ones, and those with
/// more options than they have room for.
#[inline(always)]
fn keep<S: Simd, const W: usize, const V: usize>(
    view: &View<'_, S, W, V>,
    node: &Node<'_>,
    kept: &mut [u64],
) -> u32 {
    let mut count = 0;
    for (at, kept) in kept.iter_mut().enumerate() {
        *kept = node.open[at];
        if view.table.multiple {
            let crowded = node.counts[at]
                .get(view.simd)
                .simd_gt(node.room[at].get(view.simd));
            *kept |= view.table.bounded[at] & crowded.to_bitmask();
        }
        count += kept.count_ones();
    }
    count
}

#[inline(always)]
fn shrink<S: Simd, const W: usize, const V: usize>(
    simd: S,
    next: &mut Frame,
    view: &View<'_, S, W, V>,
    node: &mut Node<'_>,
    kept: &[u64],
    tuning: &Tuning,
) {
    // Out of line, and with a copy of the node's slices, so that the loop keeps its own in registers.
    #[inline(never)]
    fn apart<S: Simd>(
        simd: S,
        next: &mut Frame,
        parent: (&Table, &Conflicts),
        node: Node<'_>,
        kept: &[u64],
        tuning: &Tuning,
    ) {
        simd.vectorize(
            #[inline(always)]
            || next.shrink(simd, parent, &node, kept, tuning),
        );
    }
    let Node {
        live,
        counted,
        open,
        counts,
        checked,
        need,
        room,
    } = node;
    apart(
        simd,
        next,
        (view.table, view.conflicts),
        Node {
            live,
            counted,
            open,
            counts,
            checked,
            need,
            room,
        },
        kept,
        tuning,
    );
}
