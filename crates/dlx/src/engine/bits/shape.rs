//! Picks the copy of the tight loop that was compiled for a frame's sizes and this CPU.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::sprint::{Exit, Place, Run, search};

pub(super) fn dispatch(level: Level, place: Place<'_>, run: &mut Run<'_, '_>) -> Exit {
    dispatch!(level, simd => by_shape(simd, place, run))
}

#[inline(always)]
fn by_shape<S: Simd>(simd: S, place: Place<'_>, run: &mut Run<'_, '_>) -> Exit {
    // x86 without AVX2 is too rare to be worth a copy for each shape.
    if const { cfg!(target_arch = "x86_64") && S::u8s::LEN < 32 } {
        return compiled::<S, 0, 0>(simd, place, run);
    }
    let function = match (place.frame.table.w, place.frame.table.v) {
        (1, 1) => compiled::<S, 1, 1>,
        (2, 1) => compiled::<S, 2, 1>,
        (4, 1) => compiled::<S, 4, 1>,
        (8, 1) => compiled::<S, 8, 1>,
        (_, 1) => compiled::<S, 0, 1>,
        (2, 2) => compiled::<S, 2, 2>,
        (4, 2) => compiled::<S, 4, 2>,
        (8, 2) => compiled::<S, 8, 2>,
        (_, 2) => compiled::<S, 0, 2>,
        (4, 3) => compiled::<S, 4, 3>,
        (8, 3) => compiled::<S, 8, 3>,
        (_, 3) => compiled::<S, 0, 3>,
        (4, 4) => compiled::<S, 4, 4>,
        (8, 4) => compiled::<S, 8, 4>,
        (_, 4) => compiled::<S, 0, 4>,
        _ => compiled::<S, 0, 0>,
    };
    function(simd, place, run)
}

#[inline(never)]
fn compiled<S: Simd, const W: usize, const V: usize>(
    simd: S,
    place: Place<'_>,
    run: &mut Run<'_, '_>,
) -> Exit {
    simd.vectorize(
        #[inline(always)]
        || search::<S, W, V>(simd, place, run),
    )
}
