//! The tight loop over a whole subtree.
//!
//! [`SubtreeSearch::run`] goes from frame to frame. Within a frame, `search_frame` goes from node
//! to node, and [`visit`] says what becomes of each. The loop can pause at any node, and leaves the
//! way there on the caller's path.

use fearless_simd::dispatch;
use fearless_simd::prelude::*;

use super::policy::{Expectations, SizeClass};
use super::visit::{Outcome, visit};
use crate::data::clashes::Clashes;
use crate::data::frame::{Above, Frame};
use crate::data::table::Sizes;
use crate::data::view::{Record, Style, View};
use crate::data::words::{self, members};
use crate::leaf::{Kernels, Layouts};
use crate::tuning::Tuning;
use dlx_links::engine::{Descent, Meter, Side, Step, Subtree};

/// A node that is being branched on.
#[derive(Clone, Copy)]
pub(super) struct DecisionLevel {
    /// The item, or `None` when no item needs another option and the live ones are extras.
    pub item: Option<u32>,
    /// The branches left, the present one included.
    pub ways: u32,
    /// The length of the path, with the present branch on it.
    pub path_length: u32,
    /// The length of the partial solution, without the present branch.
    pub chosen_length: u32,
    pub size_class: SizeClass,
    /// The work clock when the node was reached.
    pub started: u64,
}

/// The loaded problem, and what the loop keeps from one subtree to the next.
#[derive(Default)]
pub(crate) struct SubtreeSearch {
    /// The root frame, then those that the loop has made below it, each with its layouts.
    pub frames: Vec<Frame>,
    layouts: Vec<Layouts>,
    pub clashes: Clashes,
    pub record: Record,
    pub tuning: Tuning,
    /// Whether every primary item is covered exactly once.
    pub exact: bool,
    memory: LoopMemory,
}

/// What the loop has learnt, and its buffers.
#[derive(Default)]
pub(super) struct LoopMemory {
    pub expected: Expectations,
    /// The nodes that are being branched on, from the top down.
    levels: Vec<DecisionLevel>,
    /// For each frame in use, the number of levels above its top node.
    bases: Vec<usize>,
    /// Room for the two sets of options that pruning needs.
    pub scratch: Vec<u64>,
    /// The items that still matter at the present node.
    pub kept: Vec<u64>,
    pub kernels: Kernels,
}

impl LoopMemory {
    /// Learns what it can from the levels that are still open when the search stops.
    fn note_unfinished(&mut self, now: u64) {
        for level in &self.levels {
            self.expected
                .note_at_least(level.size_class, now - level.started);
        }
    }

    /// Removes the deepest level, which is this one, and learns from its work.
    #[inline(always)]
    fn close(&mut self, level: DecisionLevel, now: u64) {
        self.expected.note(level.size_class, now - level.started);
        self.levels.pop();
    }
}

/// What a search has learnt.
pub(crate) struct Lessons {
    failures: Vec<f32>,
    expected: Expectations,
}

/// Why the loop left its frame.
pub(super) enum Exit {
    /// The present node goes on in the next frame, which has been filled.
    Down,
    /// The frame is exhausted.
    Up,
    /// The search has paused, or its sink is full.
    End(Subtree),
}

/// Everything the loop needs besides its frame.
pub(super) struct Run<'a, 'sink> {
    pub memory: &'a mut LoopMemory,
    pub tuning: &'a Tuning,
    /// Whether the query allows the leaf kernels, which know nothing of budgets.
    pub may_batch: bool,
    pub exact: bool,
    pub descent: Descent<'a, 'sink>,
    /// The depth in the frame's stack of its top node.
    top: usize,
    /// Whether the loop comes back from a deeper frame, and so has to backtrack first.
    returning: bool,
}

/// A frame with its surroundings.
struct FramePlace<'a> {
    frame: &'a mut Frame,
    layouts: &'a mut Layouts,
    /// Where a renumbered node goes.
    next: &'a mut Frame,
    above: Above<'a>,
    record: &'a mut Record,
}

impl<'a> FramePlace<'a> {
    /// The place of frame number `at`. It makes that frame and the next if they are not there yet.
    #[inline(always)]
    fn new(
        frames: &'a mut Vec<Frame>,
        layouts: &'a mut Vec<Layouts>,
        at: usize,
        clashes: &'a Clashes,
        record: &'a mut Record,
    ) -> Self {
        if layouts.len() < at + 2 {
            frames.resize_with(at + 2, Frame::default);
            layouts.resize_with(at + 2, Layouts::default);
        }
        let (ancestors, [frame, next, ..]) = frames.split_at_mut(at) else {
            unreachable!("two frames are there")
        };
        Self {
            frame,
            layouts: &mut layouts[at],
            next,
            above: Above {
                frames: ancestors,
                clashes,
            },
            record,
        }
    }
}

impl SubtreeSearch {
    /// Forgets what the last search has learnt.
    pub fn reset(&mut self, tuning: &Tuning) {
        let Sizes { w, v } = self.frames[0].table.sizes();
        let items = self.frames[0].table.items.len();
        self.tuning = *tuning;
        self.record.meter = Meter::default();
        self.record.style = Style::leading(tuning.first_style_lead);
        self.record.failures.clear();
        self.record.failures.resize(items, 1.0);
        self.clear_root_layouts();
        self.memory.expected.reset(64 * w, tuning);
        self.memory.kernels.reset(tuning);
        self.memory.scratch.resize(2 * w, 0);
        self.memory.kept.resize(v, 0);
    }

    /// Exchanges what the search has learnt for `lessons`, and takes up a style.
    pub fn swap(&mut self, lessons: &mut Lessons, style: Style) {
        std::mem::swap(&mut self.record.failures, &mut lessons.failures);
        std::mem::swap(&mut self.memory.expected, &mut lessons.expected);
        self.record.style = style;
        self.clear_root_layouts();
    }

    pub fn lessons(&self) -> Lessons {
        Lessons {
            failures: self.record.failures.clone(),
            expected: self.memory.expected.clone(),
        }
    }

    /// The layouts depend on the style and the failures. Those of the other frames are cleared
    /// whenever the frame is made.
    fn clear_root_layouts(&mut self) {
        if let Some(layouts) = self.layouts.first_mut() {
            layouts.clear();
        }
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
        let path_length = descent.path.len();
        // Borrowing afresh gives the descent the same lifetime as the rest of the run.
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

        while !run.memory.bases.is_empty() {
            let at = run.memory.bases.len() - 1;
            run.top = if at == 0 { depth } else { 0 };
            let place = FramePlace::new(frames, layouts, at, clashes, record);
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
                    run.memory.note_unfinished(record.meter.work);
                    return end;
                }
            }
        }
        run.descent.path.truncate(path_length);
        Subtree::Finished
    }
}

/// Runs the copy of the loop that was compiled for the frame's sizes.
#[inline(always)]
fn by_sizes<S: Simd>(simd: S, place: FramePlace<'_>, run: &mut Run<'_, '_>) -> Exit {
    // The copies take minutes to compile. They are not worth that in a debug build, nor for x86
    // without AVX2.
    if const { cfg!(debug_assertions) || (cfg!(target_arch = "x86_64") && S::u8s::LEN < 32) } {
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

/// The copy of the loop for one shape of frame. A size of 0 stands for any.
#[inline(never)]
fn compiled<S: Simd, const W: usize, const V: usize>(
    simd: S,
    place: FramePlace<'_>,
    run: &mut Run<'_, '_>,
) -> Exit {
    simd.vectorize(
        #[inline(always)]
        || search_frame::<S, W, V>(simd, place, run),
    )
}

/// Searches depth-first for as long as it can stay in one frame.
#[inline(always)]
fn search_frame<S: Simd, const W: usize, const V: usize>(
    simd: S,
    place: FramePlace<'_>,
    run: &mut Run<'_, '_>,
) -> Exit {
    let FramePlace {
        frame,
        layouts,
        next,
        above,
        record,
    } = place;
    let Frame {
        table,
        conflicts,
        stack,
    } = frame;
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
        // Find a node that has an option to try.
        let mut depth = run.top + run.memory.levels.len() - base;
        if backtracking {
            match backtrack(run, view.record, base) {
                Retreat::OutOfFrame => return Exit::Up,
                Retreat::Further => continue,
                Retreat::Revisit => {
                    backtracking = false;
                    continue;
                }
                Retreat::NextOption => depth -= 1,
            }
        } else {
            match visit(&mut view, &mut stack.node(sizes, depth), layouts, next, run) {
                Outcome::Leaf => {
                    backtracking = true;
                    continue;
                }
                Outcome::Branch(level) => run.memory.levels.push(level),
                Outcome::Leave(exit) => return exit,
            }
        }

        // Put that option on the path.
        let level = run.memory.levels.last_mut().expect("a level is open");
        let (node, mut child) = stack.pair(sizes, depth);
        let option = match level.item {
            Some(item) => view.first(&node, item as usize),
            None => members(node.live).next(),
        };
        let option = option.expect("a branch has a live option");
        let step = Step::with(view.table.options[option], level.ways);
        run.descent.path.push(step);
        level.path_length = run.descent.path.len() as u32;
        if view.record.meter.work >= run.descent.until {
            return Exit::End(Subtree::Paused);
        }

        // The child goes on with the option, and the node will go on without it.
        view.copy(&node, &mut child);
        words::remove(node.live, option);
        view.include(&mut child, option);
        backtracking = false;
    }
}

/// What follows when a branch is done.
enum Retreat {
    /// The frame has no level left.
    OutOfFrame,
    /// That was the last branch of its node, so the search goes further up.
    Further,
    /// The node is visited afresh, without the option of that branch.
    Revisit,
    /// The node tries the next option of its item.
    NextOption,
}

/// Goes back to the deepest level of the frame, which has `base` levels above it.
#[inline(always)]
fn backtrack(run: &mut Run<'_, '_>, record: &mut Record, base: usize) -> Retreat {
    let now = record.meter.work;
    let Some(level) = run.memory.levels[base..].last_mut() else {
        return Retreat::OutOfFrame;
    };
    let finished = *level;
    if level.ways == 1 {
        run.memory.close(finished, now);
        return Retreat::Further;
    }

    level.ways -= 1;
    run.descent.path.truncate(level.path_length as usize);
    run.descent.path[level.path_length as usize - 1].side = Side::Without;
    record.chosen.truncate(level.chosen_length as usize);

    // A long subtree has taught enough that another item may now be the better choice.
    if level.item.is_none() || now - level.started > run.tuning.rethink_above {
        run.memory.close(finished, now);
        return Retreat::Revisit;
    }
    Retreat::NextOption
}
