//! What the loop does at one node. It settles the node, and then renumbers it, prunes it or hands
//! it to a leaf kernel, where [`policy`](super::policy) expects that to pay.

use fearless_simd::prelude::*;

use super::policy::{Outlook, SizeClass};
use super::subtree::{DecisionLevel, Exit, Run};
use crate::data::frame::{ConflictCache, Frame};
use crate::data::node::Node;
use crate::data::table::Table;
use crate::data::view::{Record, View};
use crate::data::words;
use crate::leaf::{Layouts, LeafTask, MOST_NODES};
use crate::tuning::Tuning;
use dlx_links::engine::{Budget, Status, Subtree};

/// The work of holding a node to its budget.
const BUDGET_WORK: u64 = 60;

/// What has become of a node.
pub(super) enum Outcome {
    /// Nothing is left to search below it.
    Leaf,
    /// It must be branched on.
    Branch(DecisionLevel),
    /// The loop must leave its frame.
    Leave(Exit),
}

/// Does all that is worth doing at a node before a branch. If the node is renumbered, it goes into
/// `next`.
#[inline(always)]
pub(super) fn visit<S: Simd, const W: usize, const V: usize>(
    view: &mut View<'_, S, W, V>,
    node: &mut Node<'_>,
    layouts: &mut Layouts,
    next: &mut Frame,
    run: &mut Run<'_, '_>,
) -> Outcome {
    let simd = view.simd;
    let v = view.sizes().v;
    let tuning = run.tuning;
    // Once pruning has begun at a node, it goes on until it finds nothing more.
    let mut pruning = 0;
    loop {
        if let Some(outcome) = settle_within_budget(view, node, run) {
            return outcome;
        }

        let live = words::size(simd, node.live);
        let size_class = SizeClass::of(live);
        let chosen_length = view.record.chosen.len() as u32;
        let started = view.record.meter.work;
        let level = |item, ways| DecisionLevel {
            item,
            ways,
            path_length: 0,
            chosen_length,
            size_class,
            started,
        };
        if words::is_empty(node.open) {
            // No item needs an option. An extra one gives two ways: with it, and without.
            return Outcome::Branch(level(None, 2));
        }

        let outlook = outlook(view, node, run, live, size_class);
        let is_top = run.descent.path.is_empty() && view.above.frames.is_empty();
        if (is_top && outlook.is_remnant()) || outlook.should_shrink() {
            view.record.meter.work += outlook.renumbering();
            shrink(simd, next, view, node, &run.memory.kept[..v], tuning);
            return Outcome::Leave(Exit::Down);
        }

        pruning = outlook.pruned_up_to().max(pruning);
        if pruning > 0 {
            let has_removed = view.prune(node, pruning, &mut run.memory.scratch);
            if has_removed {
                continue;
            }
        }

        let item = view.pick(node, outlook.rule(view.record.style));
        if let Some(kernel) = outlook.kernel() {
            let listing = run.descent.sink.is_visiting();
            let task = LeafTask {
                node,
                exact: run.exact,
                item,
                most_nodes: MOST_NODES,
                listing,
            };
            let finished = run.memory.kernels.run(view, layouts, kernel, task);
            let work = view.record.meter.work - started;
            run.memory.expected.note(size_class, work);
            if finished {
                let found = &run.memory.kernels.found;
                found.deliver(view.table, view.record, run.descent.sink);
                return after_solutions(run);
            }
        }
        return Outcome::Branch(level(Some(item as u32), view.ways(node, item)));
    }
}

/// Makes the forced moves of a node. It gives the outcome if that leaves the node dead or solved.
#[inline(always)]
fn settle_within_budget<S: Simd, const W: usize, const V: usize>(
    view: &mut View<'_, S, W, V>,
    node: &mut Node<'_>,
    run: &mut Run<'_, '_>,
) -> Option<Outcome> {
    loop {
        let chosen_before = view.record.chosen.len();
        if let Some(budget) = run.descent.budget {
            let is_within = afford(view, node, budget);
            if !is_within {
                return Some(Outcome::Leaf);
            }
        }
        match view.settle(node) {
            Status::Dead => return Some(Outcome::Leaf),
            Status::Solved => {
                // A visitor that breaks also fills the sink, which is where that is noticed.
                let Record { chosen, meter, .. } = &mut *view.record;
                let _ = run.descent.sink.take(chosen, &mut meter.work);
                return Some(after_solutions(run));
            }
            Status::Open => {}
        }

        // Forced moves leave less of a budget for the rest, so more options may have to go.
        if run.descent.budget.is_none() || view.record.chosen.len() <= chosen_before {
            return None;
        }
    }
}

/// Gathers what the policy needs to know of a settled node. It leaves the items that still matter
/// in `run.memory.kept`.
#[inline(always)]
fn outlook<'a, S: Simd, const W: usize, const V: usize>(
    view: &View<'_, S, W, V>,
    node: &Node<'_>,
    run: &mut Run<'a, '_>,
    live: u32,
    size_class: SizeClass,
) -> Outlook<'a> {
    let sizes = view.sizes();
    let expected = run.memory.expected.get(size_class);
    let items = keep(view, node, &mut run.memory.kept[..sizes.v]);
    let frame_items = view.table.items.len();
    let frame_options = view.table.options.len();
    // Unless every item is exact, the dynamic kernel needs a spare column for the extra options.
    let has_spare_column = frame_items < 64 * sizes.v;
    Outlook {
        tuning: run.tuning,
        expected,
        live: live as usize,
        items: items as usize,
        sizes,
        may_batch: run.may_batch && (run.exact || has_spare_column),
        exact: run.exact,
        frame_items,
        frame_options,
        frame_expected: run.memory.expected.get(SizeClass::of(frame_options as u32)),
        fixed_leads: run.memory.kernels.fixed_leads(),
        trial_due: run.memory.kernels.is_trial_due(view.record.meter.work),
    }
}

/// Removes the options that weigh more than the budget has left. It gives `false` if the chosen
/// options are over the budget already.
#[inline(always)]
fn afford<S: Simd, const W: usize, const V: usize>(
    view: &mut View<'_, S, W, V>,
    node: &mut Node<'_>,
    budget: Budget<'_>,
) -> bool {
    let weight = |option: &u32| budget.weights[*option as usize];
    let spent = view.record.chosen.iter().map(weight).sum();
    let Some(left) = budget.allowed.get().checked_sub(spent) else {
        return false;
    };

    // The options are numbered from the lightest to the heaviest.
    let options = &view.table.options;
    let affordable = options.partition_point(|option| weight(option) <= left);
    words::truncate(node.live, affordable);
    view.record.meter.work += BUDGET_WORK;
    true
}

/// The outcome of a node whose solutions have all gone to the sink.
#[inline(always)]
fn after_solutions(run: &Run<'_, '_>) -> Outcome {
    if run.descent.sink.is_full() {
        Outcome::Leave(Exit::End(Subtree::Full))
    } else {
        Outcome::Leaf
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
            let counts = node.counts[at].get(view.simd);
            let crowded = counts.simd_gt(node.room[at].get(view.simd));
            *kept |= view.table.bounded[at] & crowded.to_bitmask();
        }
        count += kept.count_ones();
    }
    count
}

/// Makes `next` the frame of this node.
#[inline(always)]
fn shrink<S: Simd, const W: usize, const V: usize>(
    simd: S,
    next: &mut Frame,
    view: &View<'_, S, W, V>,
    node: &mut Node<'_>,
    kept: &[u64],
    tuning: &Tuning,
) {
    // This is out of line, and gets a copy of the node's slices, so that the loop can keep its own
    // in registers.
    #[inline(never)]
    fn apart<S: Simd>(
        simd: S,
        next: &mut Frame,
        parent: &Table,
        parent_conflicts: &ConflictCache,
        node: Node<'_>,
        kept: &[u64],
        tuning: &Tuning,
    ) {
        simd.vectorize(
            #[inline(always)]
            || next.shrink(simd, parent, parent_conflicts, &node, kept, tuning),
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
    let copy = Node {
        live,
        counted,
        open,
        counts,
        checked,
        need,
        room,
    };
    apart(simd, next, view.table, view.conflicts, copy, kept, tuning);
}
