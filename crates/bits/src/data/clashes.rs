//! Which options of the root frame conflict. Only here are secondary items and colours known.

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
    /// Sets of options: for each secondary item, all that use it; then, for each colour of each
    /// item, all that use the item in another way.
    sets: Vec<u64>,
    /// For each option, the sets that its secondary entries clash with.
    lists: Vec<u32>,
    starts: Vec<u32>,
}

impl Clashes {
    /// Writes the options that conflict with `option`.
    #[inline(always)]
    pub fn conflicts<S: Simd>(&self, simd: S, table: &Table, option: usize, out: &mut [u64]) {
        let w = table.w;
        out.fill(0);
        for (at, (row, exclusive)) in table.rows[option * table.v..]
            .iter()
            .zip(&self.exclusive)
            .enumerate()
        {
            for item in words::Ones(row & exclusive) {
                words::apply(
                    simd,
                    out,
                    Op::Or,
                    &table.columns[(64 * at + item) * w..][..w],
                );
            }
        }
        if !self.lists.is_empty() {
            for &set in &self.lists[self.starts[option] as usize..self.starts[option + 1] as usize]
            {
                words::apply(simd, out, Op::Or, &self.sets[set as usize * w..][..w]);
            }
        }
        words::insert(out, option);
    }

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
                let Some(item) = place.checked_sub(primary) else {
                    continue;
                };
                words::insert(&mut self.sets[item * w..], at);
                let set = problem.colour(entry).map_or(item, |colour| {
                    *colour_sets.entry((item, colour)).or_insert_with(|| {
                        set_count += 1;
                        self.sets.resize(set_count * w, 0);
                        set_count - 1
                    })
                });
                words::insert(&mut self.sets[set * w..], at);
                self.lists.push(set as u32);
            }
        }
        self.starts.push(self.lists.len() as u32);
        // A colour's set holds the options that agree with it so far: turn it into the others.
        for ((item, _), set) in colour_sets {
            for word in 0..w {
                self.sets[set * w + word] ^= self.sets[item * w + word];
            }
        }
    }
}
