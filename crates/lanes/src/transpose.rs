//! A stack holds a row for each lane, and a step works on a plane for each fact. This turns one
//! into the other.
//!
//! Both are matrices of bits, and each is the transpose of the other. That goes by blocks of 64 by
//! 64 bits, one to each word of a vector. Six rounds swap ever smaller quarters of a block, and
//! three rounds at a time fit in the registers.

use fearless_simd::prelude::*;

/// Transposes 64 vectors of `from` into 64 of `to`. Each stride says how far apart those lie.
#[inline(always)]
pub(crate) fn transpose<S: Simd, V: SimdInt<S, Element = u64>>(
    from: &[V],
    from_stride: usize,
    to: &mut [V],
    to_stride: usize,
) {
    // Row `8 * high + low` first meets the rows that differ from it in `high`.
    for low in 0..8 {
        let mut rows = [from[0]; 8];
        for (high, vector) in rows.iter_mut().enumerate() {
            *vector = from[(8 * high + low) * from_stride];
        }
        for (high, vector) in three_rounds::<S, V, 8>(rows).into_iter().enumerate() {
            to[(8 * high + low) * to_stride] = vector;
        }
    }

    // Then it meets those that differ in `low`.
    for high in 0..8 {
        let mut rows = [to[0]; 8];
        for (low, vector) in rows.iter_mut().enumerate() {
            *vector = to[(8 * high + low) * to_stride];
        }
        for (low, vector) in three_rounds::<S, V, 1>(rows).into_iter().enumerate() {
            to[(8 * high + low) * to_stride] = vector;
        }
    }
}

/// Three rounds on eight rows, which are `APART` rows from each other in their block.
#[inline(always)]
fn three_rounds<S: Simd, V: SimdInt<S, Element = u64>, const APART: u32>(rows: [V; 8]) -> [V; 8] {
    let [mut a, mut b, mut c, mut d, mut e, mut f, mut g, mut h] = rows;

    swap(&mut a, &mut e, 4 * APART);
    swap(&mut b, &mut f, 4 * APART);
    swap(&mut c, &mut g, 4 * APART);
    swap(&mut d, &mut h, 4 * APART);

    swap(&mut a, &mut c, 2 * APART);
    swap(&mut b, &mut d, 2 * APART);
    swap(&mut e, &mut g, 2 * APART);
    swap(&mut f, &mut h, 2 * APART);

    swap(&mut a, &mut b, APART);
    swap(&mut c, &mut d, APART);
    swap(&mut e, &mut f, APART);
    swap(&mut g, &mut h, APART);

    [a, b, c, d, e, f, g, h]
}

/// In runs of `width` bits, swaps the odd runs of one row with the even runs of the other.
#[inline(always)]
fn swap<S: Simd, V: SimdInt<S, Element = u64>>(upper: &mut V, lower: &mut V, width: u32) {
    // For a width of 1 this is 0x5555…, for 2 it is 0x3333…, and so on.
    let even_runs = u64::MAX / ((1 << width) + 1);
    let differing = ((*upper >> width) ^ *lower) & even_runs;
    *lower ^= differing;
    *upper ^= differing << width;
}
