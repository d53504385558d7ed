//! Bit sets as slices of words. A set of options has 1, 2 or 4 words, or a multiple of 8.
//!
//! Everything here is inlined into its caller, where the length is often a constant and the vector
//! instructions are known. The loops index instead of using `zip`, parts of which are not inlined
//! under some build settings, at a cost of a factor of two.

use fearless_simd::prelude::*;
use fearless_simd::{u64x4, u64x8};

/// The number of words in a set of this many options.
pub(crate) fn width(options: usize) -> usize {
    match options.div_ceil(64) {
        words @ ..=8 => words.next_power_of_two(),
        words => words.next_multiple_of(8),
    }
}

/// The positions of the ones in a word, lowest first.
pub(crate) struct Ones(pub u64);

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
pub(crate) fn members(set: &[u64]) -> impl Iterator<Item = usize> {
    set.iter()
        .enumerate()
        .flat_map(|(at, &word)| Ones(word).map(move |bit| 64 * at + bit))
}

#[inline(always)]
pub(crate) fn contains(set: &[u64], member: usize) -> bool {
    (set[member / 64] >> (member % 64)) & 1 == 1
}

#[inline(always)]
pub(crate) fn insert(set: &mut [u64], member: usize) {
    set[member / 64] |= 1 << (member % 64);
}

/// Inserts a member if it is wanted, without a branch.
#[inline(always)]
pub(crate) fn insert_if(set: &mut [u64], member: usize, is_wanted: bool) {
    set[member / 64] |= u64::from(is_wanted) << (member % 64);
}

#[inline(always)]
pub(crate) fn remove(set: &mut [u64], member: usize) {
    set[member / 64] &= !(1 << (member % 64));
}

#[inline(always)]
pub(crate) fn is_empty(set: &[u64]) -> bool {
    // An OR of all the words needs no branch.
    set.iter().fold(0, |any, word| any | word) == 0
}

/// Makes `set` hold the numbers below `count`.
pub(crate) fn fill(set: &mut [u64], count: usize) {
    for (at, word) in set.iter_mut().enumerate() {
        let ones = count.saturating_sub(64 * at).min(64) as u32;
        *word = u64::MAX.unbounded_shr(64 - ones);
    }
}

/// Removes the numbers from `count` on.
#[inline(always)]
pub(crate) fn truncate(set: &mut [u64], count: usize) {
    if let Some((word, rest)) = set[count / 64..].split_first_mut() {
        *word &= (1 << (count % 64)) - 1;
        rest.fill(0);
    }
}

/// A way to combine two sets, word by word.
#[derive(Clone, Copy)]
pub(crate) enum Op {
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
pub(crate) fn apply<S: Simd>(simd: S, a: &mut [u64], op: Op, b: &[u64]) -> bool {
    let b = &b[..a.len()];

    // Four words make one short vector.
    if let (Ok(a), Some(b)) = (<&mut [u64; 4]>::try_from(&mut *a), b.first_chunk()) {
        let result = op.on(
            u64x4::load_array_ref(simd, a),
            u64x4::load_array_ref(simd, b),
        );
        result.store_array(a);
        return result.simd_eq(0).any_false();
    }

    // One or two words need no vector.
    if a.len() < 8 {
        let mut any = 0;
        for at in 0..a.len() {
            a[at] = op.on(a[at], b[at]);
            any |= a[at];
        }
        return any != 0;
    }

    // Any wider set is whole blocks of eight.
    let a = a.as_chunks_mut().0;
    let b = b.as_chunks().0;
    let mut any = u64x8::splat(simd, 0);
    for at in 0..a.len() {
        let result = op.on(load(simd, &a[at]), load(simd, &b[at]));
        result.store_array(&mut a[at]);
        any |= result;
    }
    any.simd_eq(0).any_false()
}

/// The size of `a op b`.
#[inline(always)]
pub(crate) fn size_of<S: Simd>(simd: S, a: &[u64], op: Op, b: &[u64]) -> u32 {
    let b = &b[..a.len()];
    if a.len() < 8 {
        let mut sum = 0;
        for at in 0..a.len() {
            sum += op.on(a[at], b[at]).count_ones();
        }
        return sum;
    }

    let a = a.as_chunks().0;
    let b = b.as_chunks().0;
    let mut sum = u64x8::splat(simd, 0);
    for at in 0..a.len() {
        sum += op.on(load(simd, &a[at]), load(simd, &b[at])).count_ones();
    }
    sum.reduce_sum() as u32
}

#[inline(always)]
pub(crate) fn size<S: Simd>(simd: S, set: &[u64]) -> u32 {
    size_of(simd, set, Op::Copy, set)
}

/// A bit for each of eight words of `a`, from `8 * block` on, that tells whether it shares members
/// with `b`. It has the same three cases as [`apply`].
#[inline(always)]
pub(crate) fn meeting<S: Simd>(simd: S, a: &[u64], b: &[u64], block: usize) -> u64 {
    if let (Ok(a), Some(b)) = (a.try_into(), b.first_chunk()) {
        let common = u64x4::load_array_ref(simd, a) & u64x4::load_array_ref(simd, b);
        return common.simd_ne(0).to_bitmask();
    }
    if a.len() < 8 {
        let mut mask = 0;
        for at in 0..a.len() {
            // The bit is set without a branch.
            mask |= u64::from(a[at] & b[at] != 0) << at;
        }
        return mask;
    }
    let common = load(simd, &a.as_chunks().0[block]) & load(simd, &b.as_chunks().0[block]);
    common.simd_ne(0).to_bitmask()
}

/// The lowest member of both sets.
#[inline(always)]
pub(crate) fn first_common<S: Simd>(simd: S, a: &[u64], b: &[u64]) -> Option<usize> {
    // Up to 64 words are tested before any branch, because a branch for each would be mispredicted.
    let blocks = a.len().div_ceil(8);
    for round in 0..blocks.div_ceil(8) {
        let first = 8 * round;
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
