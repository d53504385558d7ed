//! Which [`Style`] of branching suits the problem.
//!
//! Weighing items by their failures makes some trees five times smaller and others ten times larger, and
//! nothing in a problem tells which. So now and then a subtree is searched again in the other style, from the
//! same knowledge, and the style that has been taking less work takes over.

use std::ops::ControlFlow;

use super::subtree::Search;
use crate::data::view::Style;
use crate::tuning::Tuning;
use dlx_links::OptionId;
use dlx_links::engine::Sink;
use dlx_links::engine::{Descent, Subtree};
use dlx_links::reached;

/// The share of the work that the eager style must save. Near the top, which no trial sees, it is the riskier.
const HANDICAP: f32 = 0.05;

#[derive(Default)]
pub(crate) struct Trials {
    /// The share of the work that the eager style has saved in recent trials; negative if it has lost.
    lead: f32,
    /// The work clock at which the next trial is due.
    next: u64,
    /// The work clock when the failures last faded.
    faded: u64,
}

impl Trials {
    pub fn new(tuning: &Tuning) -> Self {
        Self {
            lead: tuning.first_style_lead,
            next: tuning.first_style_trial,
            faded: 0,
        }
    }

    /// Runs the search from the node at this depth, which `restore` makes afresh, and holds a trial on it if one is due.
    pub fn run(
        &mut self,
        search: &mut Search,
        depth: usize,
        descent: Descent<'_, '_>,
        restore: impl Fn(&mut Search),
    ) -> Subtree {
        let start = search.record.meter.work;
        let style = search.record.style;
        let listing = descent.sink.is_visiting();
        if style == Style::Eager && start > self.faded + search.tuning.half_life {
            // To steer every choice, the weights have to follow the search from one part of the tree to the next.
            self.faded = start;
            search
                .record
                .failures
                .iter_mut()
                .for_each(|failures| *failures = (*failures + 1.0) / 2.0);
        }
        if start < self.next || descent.budget.is_some() {
            return search.run(depth, descent);
        }
        let mut lessons = search.lessons();
        let end = search.run(depth, descent);
        let own = search.record.meter.work - start;
        if end != Subtree::Finished || own < search.tuning.least_style_trial {
            return end;
        }
        reached!("style trial");
        restore(search);
        search.swap(
            &mut lessons,
            if style == Style::Wary {
                Style::Eager
            } else {
                Style::Wary
            },
        );
        let ignore = &mut |_: &[OptionId]| ControlFlow::Continue(());
        let sink = &mut if listing {
            Sink::visiting(ignore)
        } else {
            Sink::counting()
        };
        search.run(
            depth,
            Descent {
                until: start + 3 * own,
                path: &mut Vec::new(),
                sink,
                budget: None,
            },
        );
        let now = search.record.meter.work;
        let other = search.record.meter.work - start - own;
        let (wary, eager) = if style == Style::Wary {
            (own, other)
        } else {
            (other, own)
        };
        self.lead =
            0.8 * self.lead + (wary as f32 - eager as f32) / wary.max(eager) as f32 - HANDICAP;
        search.swap(&mut lessons, Style::leading(self.lead));
        self.next = now + (other * search.tuning.trial_spacing / 2).max(now / 8);
        end
    }
}
