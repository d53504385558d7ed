//! Bit sets as slices of words. A set of options has 1, 2 or 4 words, or a multiple of 8.
//!
//! Everything here is inlined into its caller, where the length is often a constant and the vector
//! instructions are known.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

/// The number of words in a set of this many options.
pub(super) fn width(options: usize) -> usize {
    match options.div_ceil(64) {
        words @ ..=8 => words.next_power_of_two(),
        words => words.next_multiple_of(8),
    }
}

/// The positions of the ones in a word, lowest first.
pub(super) struct Ones(pub u64);

impl Iterator for Ones {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let position = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(position)
    }
}

/// The members of a set, lowest first.
#[inline(always)]
pub(super) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter().enumerate().flat_map(|(at, &word)| Ones(word).map(move |bit| 64 * at + bit))
}

#[inline(always)]
pub(super) fn contains(set: &[u64], member: usize) -> bool {
    set[member / 64] >> (member % 64) & 1 == 1
}

#[inline(always)]
pub(super) fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

#[inline(always)]
pub(super) fn remove(set: &mut [u64], member: usize) {
    set[member / 64] &= !(1 << (member % 64));
}

#[inline(always)]
pub(super) fn is_empty(set: &[u64]) -> bool {
    set.iter().fold(0, |any, word| any | word) == 0
}

/// Makes `set` hold the numbers below `count`.
pub(super) fn fill(set: &mut [u64], count: usize) {
    for (at, word) in set.iter_mut().enumerate() {
        *word = u64::MAX.unbounded_shr(64 - count.saturating_sub(64 * at).min(64) as u32);
    }
}

/// A way to combine two sets, word by word.
#[derive(Clone, Copy)]
pub(super) enum Op {
    Copy,
    And,
    AndNot,
    Or,
}

impl Op {
    #[inline(always)]
    fn on<T>(self, a: T, b: T) -> T
    where
        T: std::ops::BitAnd<Output = T> + std::ops::BitOr<Output = T> + std::ops::Not<Output = T>,
    {
        match self {
            Self::Copy => b,
            Self::And => a & b,
            Self::AndNot => a & !b,
            Self::Or => a | b,
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, block: &[u64; 8]) -> u64x8<S> {
    u64x8::load_array_ref(simd, block)
}

/// `a = a op b`. Tells whether anything is left in `a`.
#[inline(always)]
pub(super) fn apply<S: Simd>(simd: S, a: &mut [u64], op: Op, b: &[u64]) -> bool {
    if a.len() < 8 {
        // Going through a copy tells the compiler that the two sets do not overlap.
        let (mut result, mut any) = ([0; 8], 0);
        for ((result, &a), &b) in result.iter_mut().zip(&*a).zip(b) {
            *result = op.on(a, b);
            any |= *result;
        }
        for (a, result) in a.iter_mut().zip(result) {
            *a = result;
        }
        return any != 0;
    }
    let mut any = u64x8::splat(simd, 0);
    for (a, b) in a.as_chunks_mut().0.iter_mut().zip(b.as_chunks().0) {
        let result = op.on(load(simd, a), load(simd, b));
        result.store_array(a);
        any |= result;
    }
    any.simd_eq(0).any_false()
}

/// The size of `a op b`.
#[inline(always)]
pub(super) fn size_of<S: Simd>(simd: S, a: &[u64], op: Op, b: &[u64]) -> u32 {
    if a.len() < 8 {
        return a.iter().zip(b).map(|(&a, &b)| op.on(a, b).count_ones()).sum();
    }
    let mut sum = u64x8::splat(simd, 0);
    for (a, b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        sum += op.on(load(simd, a), load(simd, b)).count_ones();
    }
    sum.reduce_sum() as u32
}

#[inline(always)]
pub(super) fn size<S: Simd>(simd: S, set: &[u64]) -> u32 {
    size_of(simd, set, Op::Copy, set)
}

/// Which of eight words of `a`, from `8 * block` on, share members with `b`.
#[inline(always)]
pub(super) fn meeting<S: Simd>(simd: S, a: &[u64], b: &[u64], block: usize) -> u64 {
    if a.len() < 8 {
        return a.iter().zip(b).rev().fold(0, |mask, (a, b)| mask << 1 | u64::from(a & b != 0));
    }
    let common = load(simd, &a.as_chunks().0[block]) & load(simd, &b.as_chunks().0[block]);
    common.simd_ne(0).to_bitmask()
}

/// The lowest member of both sets.
#[inline(always)]
pub(super) fn first_common<S: Simd>(simd: S, a: &[u64], b: &[u64]) -> Option<usize> {
    // Up to 64 words are tested before any branch, because a branch for each would be mispredicted.
    let blocks = a.len().div_ceil(8);
    for first in (0..blocks).step_by(8) {
        let mut mask = 0;
        for block in first..blocks.min(first + 8) {
            mask |= meeting(simd, a, b, block) << (8 * (block - first));
        }
        if mask != 0 {
            let at = 8 * first + mask.trailing_zeros() as usize;
            return Some(64 * at + (a[at] & b[at]).trailing_zeros() as usize);
        }
    }
    None
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn pext(avx2: Avx2, word: u64, mask: u64) -> u64 {
        std::arch::x86_64::_pext_u64(word, mask)
    }
);

/// The bits of `word` that `mask` selects, packed together.
#[inline(always)]
fn extract<S: Simd>(simd: S, use_pext: bool, word: u64, mask: u64) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2().filter(|_| use_pext) {
        return pext(avx2, word, mask);
    }
    let _ = (simd, use_pext);
    Ones(word & mask).fold(0, |packed, bit| packed | 1 << (mask & ((1 << bit) - 1)).count_ones())
}

/// A renumbering that keeps some members of a set, in order.
#[derive(Default)]
pub(super) struct Squeeze {
    /// For each word that keeps something: its position, its mask, and how many are kept before it.
    pieces: Vec<(u32, u32, u64)>,
    use_pext: bool,
}

impl Squeeze {
    #[inline(always)]
    pub fn keep(&mut self, kept: &[u64], use_pext: bool) {
        self.use_pext = use_pext;
        self.pieces.clear();
        let mut before = 0;
        for (&mask, at) in kept.iter().zip(0..) {
            if mask != 0 {
                self.pieces.push((at, before, mask));
                before += mask.count_ones();
            }
        }
    }

    /// Writes `from` in the new numbering.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, from: &[u64], to: &mut [u64]) {
        if let [only] = to {
            *only = 0;
            for &(at, before, mask) in &self.pieces {
                *only |= extract(simd, self.use_pext, from[at as usize], mask) << before;
            }
            return;
        }
        // The word being filled stays in a register and is stored every time, which needs no branch.
        let (mut word, mut filled) = (0, 0);
        for &(at, before, mask) in &self.pieces {
            let packed = extract(simd, self.use_pext, from[at as usize], mask);
            let (place, shift) = (before as usize / 64, before % 64);
            word |= packed << shift;
            to[place] = word;
            let overflows = shift + mask.count_ones() >= 64;
            word = std::hint::select_unpredictable(overflows, packed >> 1 >> (63 - shift), word);
            filled = place + usize::from(overflows);
        }
        for rest in &mut to[filled..] {
            *rest = std::mem::take(&mut word);
        }
    }
}
