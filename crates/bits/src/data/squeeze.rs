//! A renumbering that keeps some members of a set, in order.
//!
//! Where the CPU can shuffle 64 bytes at once, one shuffle fetches the byte of each of 64 kept members, and one test
//! turns those into a word. Elsewhere PEXT, or six masked shifts in its place, packs one old word at a time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use super::lanes::Lanes;
use super::words::Ones;

/// The words that must follow the start of any set that is squeezed: a shuffle reads a whole block.
pub(crate) const BLOCK: usize = 8;

#[derive(Default)]
pub(crate) struct Squeeze {
    /// The old number of each kept member.
    pub kept: Vec<u32>,
    pieces: Vec<Piece>,
    /// For each piece, if shuffles are used: the byte of each new member in its block, and its bit in that.
    shuffles: Vec<[Lanes; 2]>,
    /// For each piece, if neither shuffles nor PEXT are used.
    shifts: Vec<Shifts>,
    use_pext: bool,
}

/// Packs the bits of a mask without a branch. Each must move down by the number of gaps below it, and does so
/// by the binary digits of that number, the lowest first. These are the bits that move by 1, 2, 4 and so on.
struct Shifts([u64; 6]);

impl Shifts {
    #[inline(always)]
    fn new(mut mask: u64) -> Self {
        let mut gaps = !mask << 1;
        Self(std::array::from_fn(|digit| {
            let above_odd = (0..6).fold(gaps, |parity, step| parity ^ parity << (1 << step));
            let moving = mask & above_odd;
            // Every second gap counts towards the next digit.
            mask = mask ^ moving | moving >> (1 << digit);
            gaps &= !above_odd;
            moving
        }))
    }

    /// `word` has no bits outside the mask.
    #[inline(always)]
    fn pack(&self, word: u64) -> u64 {
        (0..6).fold(word, |word, digit| {
            word & !self.0[digit] | (word & self.0[digit]) >> (1 << digit)
        })
    }
}

/// Some kept members of one old word, or block, which all go to one new word.
#[derive(Clone, Copy)]
struct Piece {
    mask: u64,
    /// All ones if the new word has an earlier piece, else zero.
    continues: u64,
    from: u32,
    to: u32,
    shift: u32,
}

impl Piece {
    /// A piece that comes after so many kept members.
    #[inline(always)]
    fn new(mask: u64, from: usize, before: usize) -> Self {
        let continues = if before.is_multiple_of(64) {
            0
        } else {
            u64::MAX
        };
        Self {
            mask,
            continues,
            from: from as u32,
            to: (before / 64) as u32,
            shift: (before % 64) as u32,
        }
    }
}

#[inline(always)]
const fn shuffles<S: Simd>() -> bool {
    S::u8s::LEN == 64
}

#[inline(always)]
fn has_pext<S: Simd>(_simd: S) -> bool {
    #[cfg(target_arch = "x86_64")]
    return _simd.level().as_avx2().is_some();
    #[cfg(not(target_arch = "x86_64"))]
    false
}

impl Squeeze {
    #[inline(always)]
    pub fn keep<S: Simd>(&mut self, simd: S, kept: &[u64], use_pext: bool) {
        self.use_pext = use_pext && has_pext(simd);
        self.kept.clear();
        for (at, &word) in kept.iter().enumerate() {
            let mut ones = Ones(word);
            self.kept.extend(
                (0..word.count_ones()).map(|_| (64 * at + ones.next().unwrap_or(0)) as u32),
            );
        }
        self.pieces.clear();
        if shuffles::<S>() {
            self.plan_blocks(kept)
        } else {
            self.plan_words(kept)
        }
    }

    #[inline(always)]
    fn plan_blocks(&mut self, kept: &[u64]) {
        self.shuffles.clear();
        let count = self.kept.len();
        let mut before = 0;
        self.kept.resize(count.next_multiple_of(64), u32::MAX);
        for (block, words) in kept.chunks(BLOCK).enumerate() {
            let end = before
                + words
                    .iter()
                    .map(|word| word.count_ones() as usize)
                    .sum::<usize>();
            while before < end {
                let members: &[u32; 64] = &self.kept.as_chunks().0[before / 64];
                let [mut bytes, mut bits] = [Lanes::ZERO; 2];
                for (at, &member) in members.iter().enumerate() {
                    bytes.0[at] = (member / 8 % 64) as u8;
                    bits.0[at] = (u32::from(member / 512 == block as u32) << (member % 8)) as u8;
                }
                self.shuffles.push([bytes, bits]);
                self.pieces.push(Piece::new(0, BLOCK * block, before));
                before = end.min(before / 64 * 64 + 64);
            }
        }
        self.kept.truncate(count);
    }

    #[inline(always)]
    fn plan_words(&mut self, kept: &[u64]) {
        self.shifts.clear();
        let mut before = 0;
        for (from, &word) in kept.iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                let mut mask = rest;
                for _ in 64..before % 64 + rest.count_ones() as usize {
                    mask ^= 1 << mask.ilog2();
                }
                self.pieces.push(Piece::new(mask, from, before));
                if !self.use_pext {
                    self.shifts.push(Shifts::new(mask));
                }
                before += mask.count_ones() as usize;
                rest ^= mask;
            }
        }
    }

    /// Writes the set at the start of `from` in the new numbering. Words of `to` past the last member may stay as they are.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, from: &[u64], to: &mut [u64]) {
        // The word being filled stays in a register and is stored every time, which needs no branch.
        let mut word = 0;
        for (at, piece) in self.pieces.iter().enumerate() {
            word =
                word & piece.continues | self.part(simd, (at, *piece), self.plan(simd, at), from);
            to[piece.to as usize] = word;
        }
    }

    /// Does that for several sets: those with these numbers in `from`, where each takes `stride` words, become
    /// those of `width` words in `to`.
    #[inline(always)]
    pub fn apply_to_each<S: Simd>(
        &self,
        simd: S,
        (from, stride): (&[u64], usize),
        numbers: &[u32],
        (to, width): (&mut [u64], usize),
    ) {
        let to = &mut to[..numbers.len() * width];
        // Where each new word has one piece, a set is read once and its plan stays in registers.
        match if self
            .pieces
            .iter()
            .all(|piece| piece.continues == 0 && piece.from == 0)
        {
            self.pieces.len()
        } else {
            0
        } {
            1 => return self.apply_whole::<S, 1>(simd, (from, stride), numbers, (to, width)),
            2 => return self.apply_whole::<S, 2>(simd, (from, stride), numbers, (to, width)),
            3 => return self.apply_whole::<S, 3>(simd, (from, stride), numbers, (to, width)),
            4 => return self.apply_whole::<S, 4>(simd, (from, stride), numbers, (to, width)),
            _ => {}
        }
        for (at, piece) in self.pieces.iter().enumerate() {
            let (piece, plan, mut place) = (*piece, self.plan(simd, at), piece.to as usize);
            for &number in numbers {
                let part = self.part(simd, (at, piece), plan, &from[number as usize * stride..]);
                to[place] = to[place] & piece.continues | part;
                place += width;
            }
        }
    }

    #[inline(always)]
    fn apply_whole<S: Simd, const N: usize>(
        &self,
        simd: S,
        (from, stride): (&[u64], usize),
        numbers: &[u32],
        (to, width): (&mut [u64], usize),
    ) {
        let mut pieces = [self.pieces[0]; N];
        let mut plans = [[u8x64::splat(simd, 0); 2]; N];
        for at in 0..N {
            pieces[at] = Piece {
                from: 0,
                ..self.pieces[at]
            };
            plans[at] = self.plan(simd, at);
        }
        for (at, &number) in numbers.iter().enumerate() {
            let set = &from[number as usize * stride..];
            let to = &mut to[at * width..][..N];
            for word in 0..N {
                to[word] = self.part(simd, (word, pieces[word]), plans[word], set);
            }
        }
    }

    #[inline(always)]
    fn plan<S: Simd>(&self, simd: S, at: usize) -> [u8x64<S>; 2] {
        if shuffles::<S>() {
            [
                self.shuffles[at][0].get(simd),
                self.shuffles[at][1].get(simd),
            ]
        } else {
            [u8x64::splat(simd, 0); 2]
        }
    }

    /// What a piece adds to its new word.
    #[inline(always)]
    fn part<S: Simd>(
        &self,
        simd: S,
        (
            at,
            Piece {
                mask, from, shift, ..
            },
        ): (usize, Piece),
        [bytes, bits]: [u8x64<S>; 2],
        set: &[u64],
    ) -> u64 {
        if shuffles::<S>() {
            let block = set[from as usize..]
                .first_chunk()
                .expect("a set is followed by room for a block");
            let block = u64x8::load_array_ref(simd, block).to_bytes();
            return (block.swizzle_dyn(bytes) & bits).simd_ne(0).to_bitmask();
        }
        let word = set[from as usize];
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = simd.level().as_avx2().filter(|_| self.use_pext) {
            return pext(avx2, word, mask) << shift;
        }
        self.shifts[at].pack(word & mask) << shift
    }
}

#[cfg(target_arch = "x86_64")]
fearless_simd::kernel!(
    #[inline(always)]
    fn pext(avx2: Avx2, word: u64, mask: u64) -> u64 {
        std::arch::x86_64::_pext_u64(word, mask)
    }
);
