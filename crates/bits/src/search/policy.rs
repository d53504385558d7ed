//! What to do at a node besides branching. Each measure has a cost that is known, and pays only in
//! a subtree that is large enough. The size to expect is the work that recent subtrees with about
//! as many live options took. It is counted, not timed, so every run makes the same choices.

use super::branch::BranchRule;
use crate::data::table::Sizes;
use crate::data::view::Style;
use crate::data::words;
use crate::leaf::{KernelChoice, MOST_NODES, dynamic, order};
use crate::tuning::Tuning;

/// Pruning looks at the items with up to so many options. Those with more seldom doom any.
const FULL_PRUNING: u8 = 24;
/// A light pass looks only at the items with up to so many. They are the cheapest to look at, and
/// doom the most.
const LIGHT_PRUNING: u8 = 4;
/// A light pass pays in a subtree that is so many times smaller.
const LIGHT_PRUNING_DISCOUNT: u64 = 6;
/// The eager style weighs items in subtrees that are so many times smaller.
const EAGER_DISCOUNT: u64 = 25;

/// Nodes with about as many live options: four classes for each doubling.
#[derive(Clone, Copy, Debug)]
pub struct SizeClass(u32);

impl SizeClass {
    /// The class of a node with so many live options.
    #[inline(always)]
    pub fn of(live: u32) -> Self {
        // Shifting by the octave leaves the three leading bits.
        let octave = (live | 4).ilog2() - 2;
        Self(4 * octave + (live >> octave))
    }

    /// Its number, which rises with the options.
    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The expected work of a subtree, for each size class.
#[derive(Clone, Default)]
pub(crate) struct Expectations(Vec<u32>);

impl Expectations {
    pub fn reset(&mut self, options: usize, tuning: &Tuning) {
        let classes = SizeClass::of(options as u32).index() + 1;
        self.0.clear();
        self.0.resize(classes, tuning.first_guess);
    }

    #[inline(always)]
    pub fn get(&self, class: SizeClass) -> u64 {
        self.0[class.index()].into()
    }

    /// Moves the expectation an eighth of the way towards the work of a subtree.
    #[inline(always)]
    pub fn note(&mut self, class: SizeClass, work: u64) {
        let expected = &mut self.0[class.index()];
        let work = work.min(u32::MAX.into()) as u32;
        *expected = *expected - *expected / 8 + work / 8;
    }

    /// A subtree that was cut short is at least as large as the part that was seen.
    pub fn note_at_least(&mut self, class: SizeClass, work: u64) {
        self.0[class.index()] = work.clamp(self.get(class), u32::MAX.into()) as u32;
    }
}

/// What the policy knows of a settled node and its frame.
pub(crate) struct Outlook<'a> {
    pub tuning: &'a Tuning,
    /// The work expected of the node's subtree.
    pub expected: u64,
    /// The live options, and the items that still matter.
    pub live: usize,
    pub items: usize,
    pub sizes: Sizes,
    /// Whether the frame and the query allow the leaf kernels.
    pub may_batch: bool,
    /// Whether every item is covered exactly once, as the fixed kernel needs.
    pub exact: bool,
    /// The frame's numbers of items and options, and the work expected of a subtree with so many.
    pub frame_items: usize,
    pub frame_options: usize,
    pub frame_expected: u64,
    /// Whether the fixed order has been winning the trials, and whether it is time for another.
    pub fixed_leads: bool,
    pub trial_due: bool,
}

impl Outlook<'_> {
    /// The work of making a frame, with the sets that it will be asked for.
    #[inline(always)]
    pub fn renumbering(&self) -> u64 {
        let Sizes { w, v } = self.sizes;
        (200 + self.live * (4 + 2 * v + w / 4) + self.items * (4 + w)) as u64
    }

    #[inline(always)]
    fn suits_dynamic(&self) -> bool {
        self.may_batch && dynamic::suits(self.sizes)
    }

    #[inline(always)]
    fn suits_fixed(&self) -> bool {
        self.may_batch && self.exact && order::suits(self.sizes)
    }

    /// Whether the fixed kernel has been winning, and the frame should repay planning its order.
    #[inline(always)]
    fn prefers_fixed(&self) -> bool {
        let planning = order::planning(self.frame_options, self.frame_items);
        self.fixed_leads
            && self.suits_fixed()
            && self.frame_expected >= planning * self.tuning.plan_payoff
    }

    /// Whether both kernels are to search this subtree. A small one would say too little.
    #[inline(always)]
    fn holds_trial(&self) -> bool {
        let leaf_work = self.tuning.leaf_work;
        self.trial_due
            && self.suits_fixed()
            && (leaf_work / 32..=leaf_work).contains(&self.expected)
    }

    /// Whether the node is a small remnant of a wide frame, as when many options were forced. At
    /// the top of a search nothing is known of the subtree yet, but even a small one repays
    /// renumbering that.
    #[inline(always)]
    pub fn is_remnant(&self) -> bool {
        let Sizes { w, v } = self.sizes;
        w > 8 && 3 * words::width(self.live) * self.items.div_ceil(64) <= w * v
    }

    /// Whether to renumber the node into a frame of its own.
    #[inline(always)]
    pub fn should_shrink(&self) -> bool {
        // A narrower frame would need a new order of its items as well.
        let replanning = order::planning(self.live, self.items) * self.tuning.replan_payoff;
        if self.holds_trial() || (self.prefers_fixed() && self.expected <= replanning) {
            return false;
        }

        let new_w = words::width(self.live);
        let is_cheaper = self.is_cheaper_at(new_w);
        // The first frame to suit a leaf kernel on one vector of items gains most, so a smaller
        // subtree repays it.
        let is_leap = self.may_batch
            && !self.suits_dynamic()
            && self.items <= 64
            && dynamic::suits(Sizes { w: new_w, v: 1 });
        let payoff = if is_leap {
            self.tuning.shrink_payoff / 4
        } else {
            self.tuning.shrink_payoff
        };

        let is_forced = self.tuning.shrink_always && self.live < self.frame_options;
        is_forced || (is_cheaper && self.expected > self.renumbering() * payoff)
    }

    /// Whether a node would cost markedly less in a new frame with sets of so many words.
    #[inline(always)]
    fn is_cheaper_at(&self, new_w: usize) -> bool {
        let Sizes { w, v } = self.sizes;
        if self.suits_dynamic() {
            let new_work = dynamic::node_work(new_w, self.items);
            let old_work = dynamic::node_work(w, self.frame_items);
            return 4 * new_work <= 3 * old_work;
        }
        let new_v = self.items.div_ceil(64);
        // In a wide frame the sets cost more than the counts, so fewer items alone gain little.
        3 * new_w * new_v <= 2 * w * v && (w <= 16 || 3 * new_w <= w)
    }

    /// Pruning should look at the items with up to so many options. With 0, it does not pay.
    #[inline(always)]
    pub fn pruned_up_to(&self) -> u8 {
        let price = (self.items * (40 + self.sizes.w)) as u64 * self.tuning.prune_payoff;
        if self.expected > price {
            FULL_PRUNING
        } else if self.expected > price / LIGHT_PRUNING_DISCOUNT {
            LIGHT_PRUNING
        } else {
            0
        }
    }

    /// The larger the subtree, the more care the choice of its item deserves.
    #[inline(always)]
    pub fn rule(&self, style: Style) -> BranchRule {
        let weigh_above = match style {
            Style::Eager => self.tuning.weigh_above / EAGER_DISCOUNT,
            Style::Wary => self.tuning.weigh_above,
        };
        if self.expected > weigh_above {
            BranchRule::Weighted
        } else if self.expected > self.tuning.break_ties_above {
            BranchRule::TieBreak
        } else {
            BranchRule::Plain
        }
    }

    /// The leaf kernel to try on the subtree, if it should be small enough for that.
    #[inline(always)]
    pub fn kernel(&self) -> Option<KernelChoice> {
        let w = self.sizes.w;
        let Tuning {
            leaf_work,
            leaf_payoff,
            ..
        } = *self.tuning;
        if self.holds_trial() {
            return Some(KernelChoice::Trial {
                spacing: self.tuning.trial_spacing,
            });
        }
        if self.prefers_fixed() {
            return (self.expected <= leaf_work).then_some(KernelChoice::Fixed);
        }

        // The kernel stays in its frame, so in a wide one it only takes subtrees in which
        // renumbering would not pay.
        let affordable = if w == 1 {
            leaf_work
        } else {
            leaf_work.min(self.renumbering() * leaf_payoff)
        };
        if !self.suits_dynamic() || self.expected > affordable {
            return None;
        }

        // A run that outgrows its budget is thrown away, so the budget is generous.
        let budget = (16 * affordable).min(64 * self.expected);
        let nodes = budget / dynamic::node_work(w, self.frame_items);
        Some(KernelChoice::Dynamic {
            most_nodes: nodes.min(MOST_NODES as u64) as usize,
        })
    }
}
