//! Which [`Style`] of branching suits the problem.
//!
//! Weighing items by their failures makes some trees five times smaller and others ten times
//! larger, and nothing in a problem tells which. So now and then a subtree is searched again in the
//! other style, from the same knowledge, and the style that has been taking less work takes over.

use std::ops::ControlFlow;

use super::subtree::SubtreeSearch;
use crate::data::view::Style;
use crate::tuning::Tuning;
use dlx_links::OptionId;
use dlx_links::engine::{Descent, Sink, Subtree};
use dlx_links::reached;

/// The share of the work that the eager style must save. Near the top, which no trial sees, it is
/// the riskier.
const HANDICAP: f32 = 0.05;

/// The part of the lead that is carried over to the next trial.
const CARRIED_OVER: f32 = 0.8;

/// How the two styles have done against each other.
#[derive(Default)]
pub(crate) struct StyleTrials {
    /// The share of the work that the eager style has saved in recent trials; negative if it has
    /// lost.
    lead: f32,
    /// The work clock at which the next trial is due.
    next: u64,
    /// The work clock when the failures last faded.
    faded: u64,
}

impl StyleTrials {
    pub fn new(tuning: &Tuning) -> Self {
        Self {
            lead: tuning.first_style_lead,
            next: tuning.first_style_trial,
            faded: 0,
        }
    }

    /// Runs the search from the node at this depth, which `restore` makes afresh, and holds a trial
    /// on it if one is due.
    pub fn run(
        &mut self,
        search: &mut SubtreeSearch,
        depth: usize,
        descent: Descent<'_, '_>,
        restore: impl Fn(&mut SubtreeSearch),
    ) -> Subtree {
        let start = search.record.meter.work;
        self.fade_failures(search);
        if start < self.next || descent.budget.is_some() {
            return search.run(depth, descent);
        }

        let style = search.record.style;
        let listing = descent.sink.is_visiting();
        let mut lessons = search.lessons();
        let end = search.run(depth, descent);
        let own_work = search.record.meter.work - start;
        if end != Subtree::Finished || own_work < search.tuning.least_style_trial {
            return end;
        }

        // The other style starts from what was known before the first run, and may take twice its
        // work.
        reached!("style trial");
        restore(search);
        search.swap(&mut lessons, style.other());
        rehearse(search, depth, start + 3 * own_work, listing);
        let now = search.record.meter.work;
        let other_work = now - start - own_work;

        match style {
            Style::Wary => self.update_lead(own_work, other_work),
            Style::Eager => self.update_lead(other_work, own_work),
        }
        // The search goes on from what the first run has learnt.
        search.swap(&mut lessons, Style::leading(self.lead));
        let wait = other_work * search.tuning.trial_spacing / 2;
        self.next = now + wait.max(now / 8);
        end
    }

    /// In the eager style, halves the failures once in each half-life. To steer every choice, the
    /// weights have to follow the search from one part of the tree to the next.
    fn fade_failures(&mut self, search: &mut SubtreeSearch) {
        let now = search.record.meter.work;
        if search.record.style == Style::Eager && now > self.faded + search.tuning.half_life {
            self.faded = now;
            for failures in &mut search.record.failures {
                *failures = (*failures + 1.0) / 2.0;
            }
        }
    }

    fn update_lead(&mut self, wary_work: u64, eager_work: u64) {
        let saved = (wary_work as f32 - eager_work as f32) / wary_work.max(eager_work) as f32;
        self.lead = CARRIED_OVER * self.lead + saved - HANDICAP;
    }
}

/// Searches a subtree only to see what that costs, and throws its solutions away.
fn rehearse(search: &mut SubtreeSearch, depth: usize, until: u64, listing: bool) {
    let mut ignore = |_: &[OptionId]| ControlFlow::Continue(());
    let mut sink = if listing {
        Sink::visiting(&mut ignore)
    } else {
        Sink::counting()
    };
    let descent = Descent {
        until,
        path: &mut Vec::new(),
        sink: &mut sink,
        budget: None,
    };
    search.run(depth, descent);
}
