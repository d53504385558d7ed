//! One byte for each item, 64 items to a vector, and the recount that fills such vectors.

use fearless_simd::prelude::*;
use fearless_simd::{mask8x64, u8x64, u64x8};

use super::words::Ones;

/// A byte for each of 64 items, on one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(crate) struct Lanes(pub [u8; 64]);

/// A count that stands for itself or any larger one.
pub(crate) const MANY: u8 = u8::MAX;

impl Lanes {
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

#[inline(always)]
pub(crate) fn lane(lanes: &[Lanes], item: usize) -> u8 {
    lanes[item / 64].0[item % 64]
}

#[inline(always)]
pub(crate) fn lane_mut(lanes: &mut [Lanes], item: usize) -> &mut u8 {
    &mut lanes[item / 64].0[item % 64]
}

/// `yes` in the lanes whose bit is set, `no` in the others.
#[inline(always)]
pub(crate) fn blend<S: Simd>(simd: S, bits: u64, yes: u8x64<S>, no: u8x64<S>) -> u8x64<S> {
    mask8x64::from_bitmask(simd, bits).select(yes, no)
}

/// Turns rows into the matrix that [`count_all`] and [`count_some`] read. `rows` has `v` words for
/// each option, and the matrix `v` vectors for each group of eight options: a byte tells which of
/// the eight have that item.
#[inline(always)]
pub(crate) fn transpose<S: Simd>(simd: S, rows: &[u64], v: usize, matrix: &mut [Lanes]) {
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

/// Counts, for each item, its options in `set`. It reads the whole matrix and never branches.
#[inline(always)]
pub(crate) fn count_all<S: Simd>(simd: S, matrix: &[Lanes], set: &[u64], counts: &mut [Lanes]) {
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

/// Brings `counts` up to date for the options in `live`: afresh if `counted` is `None`, else by
/// subtracting those that were counted and are gone. It skips the groups that hold none of the
/// options to add or subtract, and returns how many groups it read.
#[inline(always)]
pub(crate) fn count_some<S: Simd>(
    simd: S,
    matrix: &[Lanes],
    live: &[u64],
    counted: Option<&[u64]>,
    counts: &mut [Lanes],
) -> u32 {
    let job = Recount { simd, matrix, live, counted, v: counts.len() };
    // As many vectors at a time as stay in registers.
    let (fours, rest) = counts.as_chunks_mut::<4>();
    let mut groups = 0;
    for (at, four) in fours.iter_mut().enumerate() {
        groups = job.panel::<4>(4 * at, four);
    }
    let first = job.v - rest.len();
    match rest.len() {
        1 => job.panel::<1>(first, rest),
        2 => job.panel::<2>(first, rest),
        3 => job.panel::<3>(first, rest),
        _ => groups,
    }
}

struct Recount<'a, S> {
    simd: S,
    matrix: &'a [Lanes],
    live: &'a [u64],
    counted: Option<&'a [u64]>,
    v: usize,
}

impl<S: Simd> Recount<'_, S> {
    /// Recounts the `N` vectors from number `first` on.
    #[inline(always)]
    fn panel<const N: usize>(&self, first: usize, counts: &mut [Lanes]) -> u32 {
        let simd = self.simd;
        let mut sums = [u8x64::splat(simd, 0); N];
        let mut read = 0;
        for block in 0..self.live.len().div_ceil(8) {
            let groups = self.groups(block);
            let nonempty = groups.simd_ne(0).to_bitmask();
            read += nonempty.count_ones();
            let groups = groups.to_array();
            for at in Ones(nonempty) {
                let group = u8x64::splat(simd, groups[at % 64]);
                let vectors = &self.matrix[(64 * block + at) * self.v + first..][..N];
                for at in 0..N {
                    sums[at] = sums[at].saturating_add((vectors[at].get(simd) & group).count_ones());
                }
            }
        }
        for at in 0..N {
            counts[at].set(if self.counted.is_some() { counts[at].get(simd) - sums[at] } else { sums[at] });
        }
        read
    }

    /// The options to add or subtract among the 512 of this block, a byte for each group.
    #[inline(always)]
    fn groups(&self, block: usize) -> u8x64<S> {
        let load = |set: &[u64]| {
            let mut words = [0; 8];
            match set.as_chunks().0.get(block) {
                Some(whole) => words = *whole,
                None => (0..set.len().min(8)).for_each(|at| words[at] = set[at]),
            }
            (0..8).for_each(|at| words[at] = words[at].to_le());
            words
        };
        let mut words = u64x8::load_array(self.simd, load(self.live));
        if let Some(counted) = self.counted {
            words ^= u64x8::load_array(self.simd, load(counted));
        }
        words.to_bytes()
    }
}
