//! Which options of the root frame conflict.
//!
//! This is the only file that knows of secondary items and colours. For everything else, those are
//! just more conflicts between options.

use fearless_simd::Simd;
use foldhash::HashMap;

use super::table::Table;
use super::words::{self, Op};
use dlx_links::Problem;

/// What the root needs to work out conflicts.
#[derive(Default)]
pub(crate) struct Clashes {
    /// The primary items that take one option at most.
    pub exclusive: Vec<u64>,
    /// Whether all items are primary and exact, so that any frame's columns hold all its conflicts.
    pub in_columns: bool,
    /// Sets of options. First, for each secondary item, all that use it. Then, for each colour of
    /// each item, all that use the item in another way.
    sets: Vec<u64>,
    /// For each option, the numbers of the sets that its secondary entries clash with, end to end.
    lists: Vec<u32>,
    /// Where the list of each option starts, and then where the last one ends.
    starts: Vec<u32>,
}

impl Clashes {
    /// Writes the options that conflict with `option`.
    #[inline(always)]
    pub fn conflicts<S: Simd>(&self, simd: S, table: &Table, option: usize, out: &mut [u64]) {
        let w = table.w;
        out.fill(0);

        let row = &table.rows[option * table.v..];
        for (at, (items, exclusive)) in row.iter().zip(&self.exclusive).enumerate() {
            for bit in words::Ones(items & exclusive) {
                let column = &table.columns[(64 * at + bit) * w..][..w];
                words::apply(simd, out, Op::Or, column);
            }
        }

        if !self.lists.is_empty() {
            let start = self.starts[option] as usize;
            let end = self.starts[option + 1] as usize;
            for &set in &self.lists[start..end] {
                words::apply(simd, out, Op::Or, &self.sets[set as usize * w..][..w]);
            }
        }
        words::insert(out, option);
    }

    /// Makes the sets and lists of the secondary items. `places` has each item's number in the
    /// frame.
    pub fn load(&mut self, problem: &Problem, table: &Table, places: &[u32]) {
        let w = table.w;
        let primary = table.items.len();
        let mut set_count = problem.item_count() - primary;
        self.sets.clear();
        self.sets.resize(set_count * w, 0);
        self.lists.clear();
        self.starts.clear();
        if set_count == 0 {
            return;
        }

        let mut colour_sets = HashMap::default();
        for (at, &option) in table.options.iter().enumerate() {
            self.starts.push(self.lists.len() as u32);
            for entry in problem.span(option) {
                let place = places[problem.entries[entry] as usize] as usize;
                // The secondary items are numbered after the primary ones.
                let Some(item) = place.checked_sub(primary) else {
                    continue;
                };
                words::insert(&mut self.sets[item * w..], at);

                let mut set = item;
                if let Some(colour) = problem.colour(entry) {
                    set = *colour_sets.entry((item, colour)).or_insert(set_count);
                    if set == set_count {
                        set_count += 1;
                        self.sets.resize(set_count * w, 0);
                    }
                }
                words::insert(&mut self.sets[set * w..], at);
                self.lists.push(set as u32);
            }
        }
        self.starts.push(self.lists.len() as u32);

        // So far, a colour's set holds the options that agree with it. Turn it into the item's
        // other options.
        for ((item, _), set) in colour_sets {
            for word in 0..w {
                self.sets[set * w + word] ^= self.sets[item * w + word];
            }
        }
    }
}
