//! What to do at a node besides branching. Each measure has a cost that is known, and pays only in a
//! subtree that is large enough. The size to expect is the work that recent subtrees with about as
//! many live options took. It is counted, not timed, so every run makes the same choices.

use super::branch::Rule;
use super::{swarm, words};
use crate::tuning::Tuning;

/// The expected work of a subtree, for each size class.
#[derive(Default)]
pub(super) struct Expectations(Vec<u32>);

/// Nodes with about as many live options: four classes for each doubling.
#[derive(Clone, Copy)]
pub(super) struct SizeClass(u32);

impl SizeClass {
    #[inline(always)]
    pub fn of(live: u32) -> Self {
        let octave = (live | 4).ilog2() - 2;
        Self(4 * octave + (live >> octave))
    }
}

impl Expectations {
    pub fn reset(&mut self, options: usize, tuning: &Tuning) {
        self.0.clear();
        self.0.resize(SizeClass::of(options as u32).0 as usize + 1, tuning.first_guess);
    }

    #[inline(always)]
    pub fn get(&self, class: SizeClass) -> u64 {
        self.0[class.0 as usize].into()
    }

    #[inline(always)]
    pub fn note(&mut self, class: SizeClass, work: u64) {
        let expected = &mut self.0[class.0 as usize];
        *expected = *expected - *expected / 8 + work.min(u32::MAX.into()) as u32 / 8;
    }

    /// A subtree that was cut short is at least as large as the part that was seen.
    pub fn note_at_least(&mut self, class: SizeClass, work: u64) {
        self.0[class.0 as usize] = work.clamp(self.get(class), u32::MAX.into()) as u32;
    }
}

/// A settled node in its frame.
pub(super) struct Outlook<'a> {
    pub tuning: &'a Tuning,
    pub expected: u64,
    /// The live options, and the items that still matter.
    pub live: usize,
    pub items: usize,
    /// The frame's `w`, `v` and number of items.
    pub frame: (usize, usize, usize),
    /// Whether the problem and the query allow swarms.
    pub may_swarm: bool,
}

impl Outlook<'_> {
    /// The work of making a frame, with the sets that it will be asked for.
    #[inline(always)]
    pub fn renumbering(&self) -> u64 {
        let (w, v, _) = self.frame;
        (200 + self.live * (4 + 2 * v + w / 4) + self.items * (4 + w)) as u64
    }

    #[inline(always)]
    fn frame_swarms(&self) -> bool {
        self.may_swarm && swarm::suits(self.frame.0, self.frame.1)
    }

    #[inline(always)]
    pub fn should_shrink(&self) -> bool {
        let ((w, v, items), new_w) = (self.frame, words::width(self.live));
        let smaller = if self.frame_swarms() {
            4 * swarm::node_work(new_w, self.items) <= 3 * swarm::node_work(w, items)
        } else {
            // In a wide frame the sets cost more than the counts, so fewer items alone gain little.
            3 * new_w * self.items.div_ceil(64) <= 2 * w * v && (w <= 16 || 3 * new_w <= w)
        };
        smaller && self.expected > self.renumbering() * self.tuning.shrink_payoff
    }

    #[inline(always)]
    pub fn should_prune(&self) -> bool {
        self.expected > (self.items * (40 + self.frame.0)) as u64 * self.tuning.prune_payoff
    }

    #[inline(always)]
    pub fn rule(&self) -> Rule {
        if self.expected > self.tuning.weigh_above {
            Rule::Weighted
        } else if self.expected > self.tuning.break_ties_above {
            Rule::TieBreak
        } else {
            Rule::Plain
        }
    }

    /// The most nodes to allow a swarm, if one should be tried. It stays in its frame, so in a wide
    /// one it only takes subtrees in which renumbering would not pay.
    #[inline(always)]
    pub fn swarm_budget(&self) -> Option<usize> {
        let ((w, _, items), Tuning { swarm_work, swarm_payoff, .. }) = (self.frame, *self.tuning);
        let affordable = if w == 1 { swarm_work } else { swarm_work.min(self.renumbering() * swarm_payoff) };
        let nodes = || (16 * affordable / swarm::node_work(w, items)).min(swarm::MOST_NODES as u64) as usize;
        (self.frame_swarms() && self.expected <= affordable).then(nodes)
    }
}
