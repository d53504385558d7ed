//! What to do at a node besides branching. Each measure has a cost that is known, and pays only in a
//! subtree that is large enough. The size to expect is the work that recent subtrees with about as
//! many live options took. It is counted, not timed, so every run makes the same choices.

use super::branch::Rule;
use super::finish::Finish;
use super::harvest::MOST_NODES;
use super::{route, swarm, words};
use crate::engine::SizeClass;
use crate::tuning::Tuning;

/// The expected work of a subtree, for each size class.
#[derive(Default)]
pub(super) struct Expectations(Vec<u32>);

impl Expectations {
    pub fn reset(&mut self, options: usize, tuning: &Tuning) {
        self.0.clear();
        self.0.resize(SizeClass::of(options as u32).index() + 1, tuning.first_guess);
    }

    #[inline(always)]
    pub fn get(&self, class: SizeClass) -> u64 {
        self.0[class.index()].into()
    }

    #[inline(always)]
    pub fn note(&mut self, class: SizeClass, work: u64) {
        let expected = &mut self.0[class.index()];
        *expected = *expected - *expected / 8 + work.min(u32::MAX.into()) as u32 / 8;
    }

    /// A subtree that was cut short is at least as large as the part that was seen.
    pub fn note_at_least(&mut self, class: SizeClass, work: u64) {
        self.0[class.index()] = work.clamp(self.get(class), u32::MAX.into()) as u32;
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
    /// The frame's number of options, and the work expected of a subtree with so many.
    pub frame_options: usize,
    pub frame_expected: u64,
    /// Whether marches have been winning the trials, and whether it is time for another.
    pub marches_lead: bool,
    pub trial_due: bool,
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
    fn frame_suits_march(&self) -> bool {
        self.may_swarm && route::suits(self.frame.0, self.frame.1)
    }

    #[inline(always)]
    fn frame_marches(&self) -> bool {
        let planning = route::planning(self.frame_options, self.frame.2);
        self.marches_lead
            && self.frame_suits_march()
            && self.frame_expected >= planning * self.tuning.plan_payoff
    }

    #[inline(always)]
    fn holds_trial(&self) -> bool {
        self.trial_due
            && self.frame_suits_march()
            && (self.tuning.swarm_work / 32..=self.tuning.swarm_work).contains(&self.expected)
    }

    #[inline(always)]
    pub fn should_shrink(&self) -> bool {
        // Marching on in a narrower frame would take a new route as well.
        let replanning = route::planning(self.live, self.items) * self.tuning.replan_payoff;
        if self.holds_trial() || self.frame_marches() && self.expected <= replanning {
            return false;
        }
        let ((w, v, items), new_w) = (self.frame, words::width(self.live));
        let smaller = if self.frame_swarms() {
            4 * swarm::node_work(new_w, self.items) <= 3 * swarm::node_work(w, items)
        } else {
            // In a wide frame the sets cost more than the counts, so fewer items alone gain little.
            3 * new_w * self.items.div_ceil(64) <= 2 * w * v && (w <= 16 || 3 * new_w <= w)
        };
        // A first frame that swarms on one vector of items gains most, so a smaller subtree repays it.
        let leap = self.may_swarm && !self.frame_swarms() && self.items <= 64 && swarm::suits(new_w, 1);
        let payoff = if leap { self.tuning.shrink_payoff / 4 } else { self.tuning.shrink_payoff };
        smaller && self.expected > self.renumbering() * payoff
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

    /// How to try to finish the subtree in one go, if it should be small enough for that.
    #[inline(always)]
    pub fn finish(&self) -> Option<Finish> {
        let ((w, _, items), Tuning { swarm_work, swarm_payoff, .. }) = (self.frame, *self.tuning);
        if self.holds_trial() {
            return Some(Finish::Trial { spacing: self.tuning.trial_spacing });
        }
        if self.frame_marches() {
            return (self.expected <= swarm_work).then_some(Finish::March);
        }
        // A swarm stays in its frame, so in a wide one it only takes subtrees in which renumbering would not pay.
        let affordable = if w == 1 { swarm_work } else { swarm_work.min(self.renumbering() * swarm_payoff) };
        let budget = (16 * affordable).min(64 * self.expected);
        let nodes = || (budget / swarm::node_work(w, items)).min(MOST_NODES as u64) as usize;
        (self.frame_swarms() && self.expected <= affordable).then(|| Finish::Swarm { most_nodes: nodes() })
    }
}
