//! The steps of the search, as Dancing Links takes them.
//!
//! At each node the [driver](crate::engine::Driver) calls `settle`, then `choose` for an option,
//! and `save` and `include` to try it. When that branch is done, it goes `back`, calls `exclude` on
//! the option, and calls `choose` again. Together that is Knuth's Algorithm X.

use super::amounts::Amounts;
use super::events::{Event, Observer};
use super::trail::{Change, Mark};
use super::{ItemState, Links};
use crate::engine::{Branch, Meter, Status, Steps};
use crate::problem::OptionId;

/// The work of taking one option out of its rings, and of putting it back later.
const WITHDRAWAL_WORK: u64 = 50;

impl<O: Observer, A: Amounts> Steps for Links<O, A> {
    fn settle(&mut self) -> Status {
        loop {
            self.cursor.best = self.best_item();
            let Some(item) = self.cursor.best else {
                return match self.optional_extra() {
                    Some(_) => Status::Open,
                    None => Status::Solved,
                };
            };
            self.report(|links| links.choice(item));

            match self.slack(item) {
                ..0 => return Status::Dead,
                0 => self.include(self.first_option(item)),
                1.. => return Status::Open,
            }
        }
    }

    fn choose(&mut self) -> Option<Branch> {
        let Some(item) = self.cursor.best else {
            // No item needs an option. An extra one gives two ways: with it, and without.
            let option = self.optional_extra()?;
            return Some(Branch { option, ways: 2 });
        };

        // If the item has room for just one option, every branch will cover it. Covering it now
        // hides its options once, instead of once in each branch. The item is then *pinned*.
        if self.cursor.pinned.is_none() && self.items[item as usize].room == 1 {
            self.cover_item(item);
            self.trail.push(Change::Pinned { item });
            self.cursor.pinned = Some(item);
        }

        Some(Branch {
            option: self.first_option(item),
            ways: self.slack(item) as u32 + 1,
        })
    }

    #[inline]
    fn include(&mut self, option: u32) {
        self.report(|_| Event::Include {
            option: OptionId(option),
        });
        self.withdraw(option);
        self.chosen.push(option);
        self.meter.nodes += 1;

        // Commit each node of the option. They lie side by side, and the last points at the first.
        let first = self.first_nodes[option as usize];
        let pinned = self.cursor.pinned.take();
        let mut last = first;
        loop {
            self.commit(last, pinned);
            if self.nodes[last as usize].right == first {
                break;
            }
            last += 1;
        }
        self.trail.push(Change::Included {
            first,
            last,
            pinned,
        });

        self.exclude_oversized(first, last);
    }

    #[inline]
    fn exclude(&mut self, option: u32) {
        let Withdrawal { node, hid_others } = self.withdraw(option);
        if hid_others {
            self.report(|_| Event::Exclude {
                option: OptionId(option),
            });
        }
        self.trail.push(Change::Excluded { node, hid_others });
    }

    fn save(&mut self) {
        self.marks.push(Mark {
            trail_length: self.trail.len(),
            chosen_length: self.chosen.len(),
            cursor: self.cursor,
        });
    }

    fn back(&mut self) {
        let mark = self.marks.pop().expect("every `back` has its `save`");
        for at in (mark.trail_length..self.trail.len()).rev() {
            self.undo(self.trail[at]);
        }
        self.trail.truncate(mark.trail_length);
        self.chosen.truncate(mark.chosen_length);
        self.urgent.clear();
        self.cursor = mark.cursor;
    }

    fn waive(&mut self, item: u32) {
        let need = self.items[item as usize].need;
        if need > 0 {
            self.items[item as usize].need = 0;
            self.release(item);
            self.trail.push(Change::Waived {
                item,
                need: need as u32,
            });
        }
    }

    fn rewind(&mut self) {
        while !self.marks.is_empty() {
            self.back();
        }
    }

    fn chosen(&self) -> &[u32] {
        &self.chosen
    }

    fn live(&mut self, out: &mut Vec<u32>) {
        out.clear();
        let nodes = self.usable().flat_map(|item| self.column(item));
        out.extend(nodes.map(|node| self.option_of[node as usize]));
        out.sort_unstable();
        out.dedup();
    }

    /// Lists the live options, and then the bounds left on each item that they do not imply.
    fn describe(&mut self, out: &mut Vec<u64>) {
        let mut live = Vec::new();
        self.live(&mut live);
        out.push(live.len() as u64);
        // Two options share a word. An odd one at the end fills both halves.
        let pack = |pair: &[u32]| u64::from(pair[0]) << 32 | u64::from(pair[pair.len() - 1]);
        out.extend(live.chunks(2).map(pack));

        for item in self.usable() {
            let ItemState { need, room, .. } = self.items[item as usize];
            let need = need.max(0) as u64;
            let supply = self.supply(item);

            // An item with live options is taken to need just one, and any other to need none.
            let is_implied = if supply > 0 {
                need == 1 && room == 1
            } else {
                need == 0
            };
            if !is_implied {
                // The room matters only if the live options could overfill it.
                let binding_room = if room < supply { room as u64 } else { 0 };
                out.extend([item.into(), need << 32 | binding_room]);
            }
        }
    }

    fn open_items(&mut self, out: &mut Vec<u64>) {
        let start = out.len();
        out.resize(start + self.lengths.len().div_ceil(64), 0);
        for item in self.required() {
            out[start + item as usize / 64] |= 1 << (item % 64);
        }
    }

    fn meter(&self) -> Meter {
        self.meter
    }
}

/// How an option was taken out of its rings.
struct Withdrawal {
    /// One of its nodes.
    node: u32,
    /// Whether its other nodes had to be unlinked too.
    hid_others: bool,
}

impl<O: Observer, A: Amounts> Links<O, A> {
    /// Takes a live option out of every ring.
    #[inline(always)]
    fn withdraw(&mut self, option: u32) -> Withdrawal {
        self.meter.work += WITHDRAWAL_WORK;
        let withdrawal = match self.cursor.pinned {
            // Covering the pinned item has hidden the rest of its top option already.
            Some(item) => Withdrawal {
                node: self.nodes[item as usize].down,
                hid_others: false,
            },
            None => Withdrawal {
                node: self.first_nodes[option as usize],
                hid_others: true,
            },
        };
        assert_eq!(
            self.option_of[withdrawal.node as usize], option,
            "after `choose`, only its option may be taken"
        );

        if withdrawal.hid_others {
            self.rings().hide(withdrawal.node);
        }
        self.rings().unlink(withdrawal.node);
        withdrawal
    }
}
