//! One byte for each item, 64 items to a vector, and the recount that fills such vectors.
//!
//! The options are taken in *groups* of eight. For each group and each item, the *matrix* has a
//! byte that tells which of the eight have that item. An AND with the group's live options, and a
//! count of the ones in each byte, then serves 64 items at once.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64, u64x8};

use super::words::Ones;

/// A byte for each of 64 items, on one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct ByteLanes(pub [u8; 64]);

/// A count that stands for itself or any larger one.
pub(crate) const MANY: u8 = u8::MAX;

/// A *panel* is as many vectors of counts as stay in registers.
pub(crate) const PANEL: usize = 4;

impl ByteLanes {
    pub const ZERO: Self = Self([0; 64]);

    #[inline(always)]
    pub fn get<S: Simd>(&self, simd: S) -> u8x64<S> {
        u8x64::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn set<S: Simd>(&mut self, value: u8x64<S>) {
        value.store_array(&mut self.0);
    }
}

/// The byte of an item.
#[inline(always)]
pub(crate) fn lane(lanes: &[ByteLanes], item: usize) -> u8 {
    lanes[item / 64].0[item % 64]
}

#[inline(always)]
pub(crate) fn lane_mut(lanes: &mut [ByteLanes], item: usize) -> &mut u8 {
    &mut lanes[item / 64].0[item % 64]
}

/// `yes` in the lanes whose bit is set, `no` in the others.
#[inline(always)]
pub(crate) fn blend<S: Simd>(simd: S, bits: u64, yes: u8x64<S>, no: u8x64<S>) -> u8x64<S> {
    mask8x64::from_bitmask(simd, bits).select(yes, no)
}

/// Turns rows into the matrix that [`count_all`] and [`Recount`] read. `rows` has `v` words for
/// each option, and the matrix has `v` vectors for each group.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, rows: &[u64], v: usize, matrix: &mut [ByteLanes]) {
    for (rows, vectors) in rows.chunks_exact(8 * v).zip(matrix.chunks_exact_mut(v)) {
        for (at, vector) in vectors.iter_mut().enumerate() {
            let mut bytes = u8x64::splat(simd, 0);
            for option in 0..8 {
                bytes = blend(simd, rows[option * v + at], bytes + (1 << option), bytes);
            }
            vector.set(bytes);
        }
    }
}

/// Turns the matrix into a set of `w` words for each item, `N` words at a time.
#[inline(always)]
pub(crate) fn columns<S: Simd, const N: usize>(
    simd: S,
    matrix: &[ByteLanes],
    w: usize,
    v: usize,
    columns: &mut [u64],
) {
    let (blocks, _) = columns.as_chunks_mut::<N>();
    let blocks_per_vector = 64 * w / N;
    for vector in 0..v {
        // The columns of the 64 items of this vector.
        let columns = &mut blocks[vector * blocks_per_vector..][..blocks_per_vector];
        for block in 0..w / N {
            // For each word of the block, that word of all 64 columns.
            let mut words = [[[0; 8]; 8]; N];
            for (word, words) in words.iter_mut().enumerate() {
                let first_group = 8 * (N * block + word);
                let mut groups = [u8x64::splat(simd, 0); 8];
                for at in 0..8 {
                    groups[at] = matrix[(first_group + at) * v + vector].get(simd);
                }
                gather_by_item(&mut groups);
                for at in 0..8 {
                    u64x8::from_bytes(groups[at]).store_array(&mut words[at]);
                }
            }
            for item in 0..64 {
                columns[item * (w / N) + block] =
                    std::array::from_fn(|word| u64::from_le(words[word][item / 8][item % 8]));
            }
        }
    }
}

/// Brings the eight bytes of each item together, by three perfect shuffles.
#[inline(always)]
fn gather_by_item<S: Simd>(groups: &mut [u8x64<S>; 8]) {
    for _ in 0..3 {
        let halves = *groups;
        for at in 0..4 {
            let (low, high) = halves[at].interleave(halves[at + 4]);
            groups[2 * at] = low;
            groups[2 * at + 1] = high;
        }
    }
}

/// Lists, for each panel and each 64 groups, which of them have an item of that panel.
#[inline(always)]
pub(crate) fn survey<S: Simd>(simd: S, matrix: &[ByteLanes], v: usize, panels: &mut Vec<u64>) {
    let blocks = (matrix.len() / v).div_ceil(64);
    panels.resize(v.div_ceil(PANEL) * blocks, 0);
    for (group, vectors) in matrix.chunks_exact(v).enumerate() {
        for (panel, vectors) in vectors.chunks(PANEL).enumerate() {
            let mut any = u8x64::splat(simd, 0);
            for vector in vectors {
                any |= vector.get(simd);
            }
            let is_inhabited = any.simd_eq(0).any_false();
            // The bit is set without a branch.
            panels[panel * blocks + group / 64] |= u64::from(is_inhabited) << (group % 64);
        }
    }
}

/// Counts, for each item, its options in `set`. It reads the whole matrix and never branches.
#[inline(always)]
pub(crate) fn count_all<S: Simd>(
    simd: S,
    matrix: &[ByteLanes],
    set: &[u64],
    counts: &mut [ByteLanes],
) {
    let v = counts.len();
    let matrix = &matrix[..8 * set.len() * v];
    for (at, counts) in counts.iter_mut().enumerate() {
        let mut total = u8x64::splat(simd, 0);
        for (word, bits) in set.iter().enumerate() {
            let mut sum = u8x64::splat(simd, 0);
            for (byte, group) in bits.to_le_bytes().into_iter().enumerate() {
                sum += (matrix[(8 * word + byte) * v + at].get(simd) & group).count_ones();
            }
            total = total.saturating_add(sum);
        }
        counts.set(total);
    }
}

/// Brings counts up to date for the options in `live`.
pub(crate) struct Recount<'a, S> {
    pub simd: S,
    pub matrix: &'a [ByteLanes],
    /// What [`survey`] says of the matrix, or nothing.
    pub panels: &'a [u64],
    pub live: &'a [u64],
    /// The options that were counted last time. Those that are gone are subtracted. With `None`, it
    /// counts afresh.
    pub counted: Option<&'a [u64]>,
}

impl<S: Simd> Recount<'_, S> {
    /// Recounts one panel. It skips the groups that have nothing to add or subtract there, and
    /// returns how many vectors it read.
    #[inline(always)]
    pub fn panel(&self, panel: usize, counts: &mut [ByteLanes]) -> usize {
        match counts.len() - PANEL * panel {
            1 => self.vectors::<1>(panel, counts),
            2 => self.vectors::<2>(panel, counts),
            3 => self.vectors::<3>(panel, counts),
            _ => self.vectors::<PANEL>(panel, counts),
        }
    }

    /// Recounts a panel of `N` vectors.
    #[inline(always)]
    fn vectors<const N: usize>(&self, panel: usize, counts: &mut [ByteLanes]) -> usize {
        let simd = self.simd;
        let v = counts.len();
        let blocks = self.live.len().div_ceil(8);
        let mut sums = [u8x64::splat(simd, 0); N];
        let mut read = 0;
        // A block is 64 groups, which is one vector of a set of options.
        for block in 0..blocks {
            let groups = self.groups(block);
            let inhabited = if v > PANEL {
                self.panels[panel * blocks + block]
            } else {
                u64::MAX
            };
            let nonempty = groups.simd_ne(0).to_bitmask() & inhabited;
            read += nonempty.count_ones() as usize;

            let groups = groups.to_array();
            for at in Ones(nonempty) {
                let group = u8x64::splat(simd, groups[at % 64]);
                let vectors = &self.matrix[(64 * block + at) * v + PANEL * panel..][..N];
                for vector in 0..N {
                    let ones = (vectors[vector].get(simd) & group).count_ones();
                    sums[vector] = sums[vector].saturating_add(ones);
                }
            }
        }

        let counts = &mut counts[PANEL * panel..][..N];
        for at in 0..N {
            let count = if self.counted.is_some() {
                counts[at].get(simd) - sums[at]
            } else {
                sums[at]
            };
            counts[at].set(count);
        }
        read * (N + 1)
    }

    /// The options to add or subtract among the 512 of this block, a byte for each group.
    #[inline(always)]
    fn groups(&self, block: usize) -> u8x64<S> {
        let mut words = u64x8::load_array(self.simd, block_of(self.live, block));
        if let Some(counted) = self.counted {
            words ^= u64x8::load_array(self.simd, block_of(counted, block));
        }
        words.to_bytes()
    }
}

/// Eight words of a set, with the lowest byte of each first. A shorter set is padded with zeros.
#[inline(always)]
#[expect(clippy::manual_memcpy, reason = "loops over sets index, as in `words`")]
fn block_of(set: &[u64], block: usize) -> [u64; 8] {
    let mut words = [0; 8];
    match set.as_chunks().0.get(block) {
        Some(whole) => words = *whole,
        None => {
            for at in 0..set.len().min(8) {
                words[at] = set[at];
            }
        }
    }
    for word in &mut words {
        *word = word.to_le();
    }
    words
}
