//! The steps of the dance as events, so that a [`Trace`](crate::Trace) can show them.

use super::Links;
use super::amounts::Amounts;
use crate::problem::{ItemId, OptionId};

/// One step of Dancing Links, from a [`Trace`](crate::Trace).
///
/// Whatever is done is undone later, in reverse order. An option is hidden by one step at a time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// The search picks the item to go on with.
    Choose {
        /// The item.
        item: ItemId,
        /// How many more times it needs covering: 1, unless it has a multiplicity.
        need: usize,
        /// How many options it has left.
        left: usize,
        /// How often those could cover it: the same, unless they have amounts.
        supply: usize,
        /// Why this item.
        reason: Reason,
    },
    /// An item can take no more options. An item that is branched on is covered before its options
    /// are tried.
    Cover {
        /// The item.
        item: ItemId,
        /// The options that it had left, which the other items lose.
        hidden: Vec<OptionId>,
    },
    /// Undoes [`Cover`](Self::Cover).
    Uncover {
        /// The item.
        item: ItemId,
        /// The options that come back.
        restored: Vec<OptionId>,
    },
    /// A secondary item gets its colour from the option that was included last.
    Purify {
        /// The item.
        item: ItemId,
        /// The options that disagree.
        hidden: Vec<OptionId>,
    },
    /// Undoes [`Purify`](Self::Purify).
    Unpurify {
        /// The item.
        item: ItemId,
        /// The options that come back.
        restored: Vec<OptionId>,
    },
    /// An option joins the partial solution. This is a node of the search.
    Include {
        /// The option.
        option: OptionId,
    },
    /// Undoes [`Include`](Self::Include).
    Retract {
        /// The option.
        option: OptionId,
    },
    /// The search goes on without an option. That option is forbidden, or its amount no longer
    /// fits, or it has been tried and no covered item hides it.
    Exclude {
        /// The option.
        option: OptionId,
    },
    /// Undoes [`Exclude`](Self::Exclude).
    Readmit {
        /// The option.
        option: OptionId,
    },
    /// The included options are a solution.
    Solution {
        /// Those options, ascending.
        options: Vec<OptionId>,
    },
}

/// Why an item was chosen. What counts is the options that it has to spare, beyond those that it
/// needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// It has too few, so the search must go back.
    DeadEnd,
    /// It cannot spare its first option, so the move is forced.
    Forced,
    /// No item has fewer to spare.
    Fewest,
    /// Others have fewer, but a lower [`Priority`](crate::Priority).
    Priority,
    /// Others have fewer, but the problem has so many items that only the first were looked at.
    FirstSeen,
}

/// Who is told of each step. Only a trace needs one. Every other search uses `()`, which costs
/// nothing.
pub trait Observer {
    /// Whether it is worth describing a step.
    const IS_WATCHING: bool;
    /// Takes note of a step.
    fn see(&mut self, event: Event);
}

impl Observer for () {
    const IS_WATCHING: bool = false;
    fn see(&mut self, _: Event) {}
}

impl Observer for Vec<Event> {
    const IS_WATCHING: bool = true;
    #[inline]
    fn see(&mut self, event: Event) {
        self.push(event);
    }
}

impl<O: Observer, A: Amounts> Links<O, A> {
    /// Tells the observer of a step. The event is made only if someone is watching.
    #[inline(always)]
    pub(super) fn report(&mut self, describe: impl FnOnce(&Self) -> Event) {
        if O::IS_WATCHING {
            let event = describe(self);
            self.observer.see(event);
        }
    }

    /// The options in an item's ring whose nodes pass a test.
    pub(super) fn options_where(&self, item: u32, test: impl Fn(u32) -> bool) -> Vec<OptionId> {
        self.column(item)
            .filter(|&node| test(node))
            .map(|node| OptionId(self.option_of[node as usize]))
            .collect()
    }

    /// The event that says that the search has picked this item.
    pub(super) fn choice(&self, item: u32) -> Event {
        Event::Choose {
            item: ItemId(item),
            need: self.items[item as usize].need as usize,
            left: self.lengths[item as usize] as usize,
            supply: self.supply(item).try_into().unwrap_or(usize::MAX),
            reason: self.reason_for(item),
        }
    }

    fn reason_for(&self, item: u32) -> Reason {
        let slack = self.slack(item);
        if slack < 0 {
            return Reason::DeadEnd;
        }
        if slack == 0 {
            return Reason::Forced;
        }

        let Some(tighter) = self.required().find(|&other| self.slack(other) < slack) else {
            return Reason::Fewest;
        };
        if self.items[tighter as usize].priority > self.items[item as usize].priority {
            Reason::Priority
        } else {
            Reason::FirstSeen
        }
    }
}
