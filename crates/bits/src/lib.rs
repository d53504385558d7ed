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
//! The counts are bytes, so one vector instruction serves 64 items and 8 options. Nothing is
//! undone, since a child is a copy of a few words. As options die, the survivors are renumbered
//! into a smaller *frame*, where every step costs less.
//!
//! `data` holds all that, `search` works on it, and `leaf` has the kernels for small subtrees.
//! This file offers single [`Steps`] in the root frame.

mod capacity;
mod data;
mod leaf;
mod search;
mod tuning;

use std::fmt;

use fearless_simd::dispatch;

pub use self::capacity::{Capacity, POSSIBLE, WORTHWHILE};
use self::data::frame::{Above, Frame};
use self::data::lanes::{lane, lane_mut};
use self::data::node::Node;
use self::data::root;
use self::data::table::Table;
use self::data::view::View;
use self::data::words::{self, members};
use self::search::branch::BranchRule;
pub use self::search::policy::SizeClass;
use self::search::style::StyleTrials;
use self::search::subtree::SubtreeSearch;
pub use self::tuning::Tuning;
use dlx_links::engine::{Branch, Descent, Meter, Status, Steps, Subtree};
use dlx_links::{Priority, Problem};

/// The item that `choose` picked at a node, and its ways that are left.
#[derive(Clone, Copy)]
struct Picked {
    item: usize,
    ways: u32,
}

/// What `back` restores, besides the node.
struct Mark {
    chosen: usize,
    picked: Option<Picked>,
}

/// The engine. It keeps its memory from one problem to the next.
#[derive(Default)]
pub struct Bits {
    search: SubtreeSearch,
    trials: StyleTrials,
    /// The root frame's number for each item, and for each choosable option, of the problem.
    item_places: Vec<u32>,
    option_places: Vec<u32>,
    marks: Vec<Mark>,
    picked: Option<Picked>,
}

impl fmt::Debug for Bits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Bits")
            .field("chosen", &self.chosen())
            .finish_non_exhaustive()
    }
}

/// Runs `$body` with a view of the root frame, and with the present node.
macro_rules! in_root {
    ($bits:ident, |$view:ident, $node:ident| $body:expr) => {{
        let SubtreeSearch { frames, clashes, record, tuning, .. } = &mut $bits.search;
        let Frame { table, conflicts, stack } = &mut frames[0];
        let $node = &mut stack.node(table.sizes(), $bits.marks.len());
        dispatch!(tuning.level, simd => {
            let above = Above { frames: &mut [], clashes };
            let $view = &mut View::<_, 0, 0> { simd, table, conflicts, above, record };
            $body
        })
    }};
}

impl Bits {
    /// Takes a problem that is [`POSSIBLE`], with its choosable options in the order to try them.
    pub fn load(&mut self, problem: &Problem, order: &[u32], tuning: &Tuning) {
        let SubtreeSearch {
            frames,
            clashes,
            record,
            ..
        } = &mut self.search;
        if frames.is_empty() {
            frames.push(Frame::default());
        }
        let frame = &mut frames[0];
        let places = &mut self.item_places;
        dispatch!(tuning.level, simd => root::load(simd, problem, order, tuning, frame, clashes, places));

        self.option_places.resize(problem.option_count(), 0);
        for (&option, place) in order.iter().zip(0..) {
            self.option_places[option as usize] = place;
        }

        let mut primary = problem.items.iter().filter(|item| item.primary);
        let has_priorities = problem
            .items
            .iter()
            .any(|item| item.priority != Priority::Normal);
        record.ranks.clear();
        if has_priorities {
            let ranks = primary.clone().map(|item| item.priority as u8);
            record.ranks.extend(ranks);
        }
        self.search.exact = clashes.in_columns || primary.all(|item| item.lo == 1 && item.hi == 1);

        self.rewind();
        self.forget(tuning);
    }

    /// Forgets the last search, which has been rewound. The sets that it made stay.
    pub fn forget(&mut self, tuning: &Tuning) {
        self.search.reset(tuning);
        self.trials = StyleTrials::new(tuning);
    }

    /// The present node.
    fn node(&mut self) -> Node<'_> {
        let Frame { table, stack, .. } = &mut self.search.frames[0];
        stack.node(table.sizes(), self.marks.len())
    }
}

impl Steps for Bits {
    fn settle(&mut self) -> Status {
        self.picked = None;
        in_root!(self, |view, node| view.settle(node))
    }

    fn choose(&mut self) -> Option<Branch> {
        let picked = &mut self.picked;
        let (option, ways) = in_root!(self, |view, node| {
            if words::is_empty(node.open) {
                // No item needs an option. An extra one gives two ways: with it, and without.
                (members(node.live).next(), 2)
            } else {
                if picked.is_none() {
                    let item = view.pick(node, BranchRule::Plain);
                    let ways = view.ways(node, item);
                    *picked = Some(Picked { item, ways });
                }
                let Picked { item, ways } = picked.expect("an item has just been picked");
                (view.first(node, item), ways)
            }
        });
        let option = self.search.frames[0].table.options[option?];
        Some(Branch { option, ways })
    }

    fn include(&mut self, option: u32) {
        let option = self.option_places[option as usize] as usize;
        self.picked = None;
        in_root!(self, |view, node| view.include(node, option));
    }

    fn exclude(&mut self, option: u32) {
        let option = self.option_places[option as usize] as usize;
        debug_assert!(
            words::contains(self.node().live, option),
            "only a live option can be excluded"
        );
        words::remove(self.node().live, option);
        if let Some(picked) = &mut self.picked {
            picked.ways -= 1;
        }
    }

    fn waive(&mut self, item: u32) {
        let item = self.item_places[item as usize] as usize;
        let node = self.node();
        words::remove(node.open, item);
        *lane_mut(node.need, item) = 0;
    }

    fn save(&mut self) {
        let Frame { table, stack, .. } = &mut self.search.frames[0];
        stack.duplicate(table.sizes(), self.marks.len());
        self.marks.push(Mark {
            chosen: self.search.record.chosen.len(),
            picked: self.picked.take(),
        });
    }

    fn back(&mut self) {
        let mark = self.marks.pop().expect("every `back` has its `save`");
        self.search.record.chosen.truncate(mark.chosen);
        self.picked = mark.picked;
    }

    fn rewind(&mut self) {
        self.marks.clear();
        self.search.record.chosen.clear();
        self.picked = None;
    }

    fn chosen(&self) -> &[u32] {
        &self.search.record.chosen
    }

    fn live(&mut self, out: &mut Vec<u32>) {
        let Frame { table, stack, .. } = &mut self.search.frames[0];
        out.clear();
        let node = stack.node(table.sizes(), self.marks.len());
        // `for_each` runs as two plain nested loops, which a `for` over these members does not.
        members(node.live).for_each(|at| out.push(table.options[at]));
    }

    /// The live options, then the bounds left on each item that has any options. Without
    /// multiplicities the live options say it all, since the open items are the ones that have
    /// some.
    fn describe(&mut self, out: &mut Vec<u64>) {
        let Frame { table, stack, .. } = &mut self.search.frames[0];
        let node = stack.node(table.sizes(), self.marks.len());
        out.extend_from_slice(node.live);
        if table.multiple {
            describe_bounds(table, &node, &mut self.search.record.meter, out);
        }
    }

    fn open_items(&mut self, out: &mut Vec<u64>) {
        out.extend_from_slice(self.node().open);
    }

    fn meter(&self) -> Meter {
        self.search.record.meter
    }

    fn search_subtree(&mut self, descent: Descent<'_, '_>) -> Option<Subtree> {
        if self.meter().work >= descent.until {
            return Some(Subtree::Paused);
        }
        self.save();
        let depth = self.marks.len();
        let chosen = self.chosen().len();
        // A trial searches the subtree twice, and so needs a fresh copy of its top node.
        let restore = |search: &mut SubtreeSearch| {
            let Frame { table, stack, .. } = &mut search.frames[0];
            stack.duplicate(table.sizes(), depth - 1);
            search.record.chosen.truncate(chosen);
        };
        let end = self.trials.run(&mut self.search, depth, descent, restore);
        self.back();
        Some(end)
    }
}

/// Appends 16 bits for each item: its need, and as much of its room as its live options could fill.
fn describe_bounds(table: &Table, node: &Node<'_>, meter: &mut Meter, out: &mut Vec<u64>) {
    let items = table.items.len();
    let start = out.len();
    out.resize(start + items.div_ceil(4), 0);

    for (item, column) in table.columns.chunks_exact(table.w).take(items).enumerate() {
        if words::contains(&table.bounded, item) || words::contains(node.open, item) {
            let pairs = column.iter().zip(&*node.live);
            let count: u32 = pairs.map(|(own, live)| (own & live).count_ones()).sum();
            meter.work += 10 + 4 * column.len() as u64;

            let need = lane(node.need, item);
            let room = count.min(lane(node.room, item).into());
            let bounds = (u64::from(need) << 8) | u64::from(room);
            out[start + item / 4] |= bounds << (16 * (item % 4));
        }
    }
}
