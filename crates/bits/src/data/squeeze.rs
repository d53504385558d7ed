//! A renumbering that keeps some members of a set, in order.
//!
//! Where the CPU can shuffle 64 bytes at once, one shuffle fetches the byte of each of 64 kept
//! members, and one test turns those into a word. Elsewhere PEXT, or six masked shifts in its
//! place, packs one old word at a time.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u64x8};

use super::lanes::ByteLanes;
use super::words::Ones;

/// The words that must follow the start of any set that is squeezed: a shuffle reads a whole block.
pub(crate) const BLOCK: usize = 8;

/// Sets that lie end to end in `words`, each taking `stride` of them.
pub(crate) struct Sets<T> {
    pub words: T,
    pub stride: usize,
}

/// A plan for moving the kept members of any set to their new numbers.
#[derive(Default)]
pub(crate) struct Squeeze {
    /// The old number of each kept member.
    pub kept: Vec<u32>,
    pieces: Vec<Piece>,
    /// If shuffles are used, two vectors for each piece: the byte of each new member in its block,
    /// and its bit in that byte.
    shuffles: Vec<[ByteLanes; 2]>,
    /// For each piece, if neither shuffles nor PEXT are used.
    shifts: Vec<Shifts>,
    use_pext: bool,
}

/// Packs the bits of a mask without a branch, as `compress` does in Warren's *Hacker's Delight*.
///
/// Each bit must move down by the number of gaps below it. It does so by the binary digits of that
/// number, the lowest first. These words are the bits that move by 1, 2, 4 and so on.
struct Shifts([u64; 6]);

impl Shifts {
    #[inline(always)]
    fn new(mut mask: u64) -> Self {
        let mut gaps = !mask << 1;
        let mut moves = [0; 6];
        for (digit, moving) in moves.iter_mut().enumerate() {
            // The bits that have an odd number of gaps below them.
            let mut above_odd = gaps;
            for step in 0..6 {
                above_odd ^= above_odd << (1 << step);
            }

            *moving = mask & above_odd;
            mask = (mask ^ *moving) | (*moving >> (1 << digit));
            // Every second gap counts towards the next digit.
            gaps &= !above_odd;
        }
        Self(moves)
    }

    /// Packs a word that has no bits outside the mask.
    #[inline(always)]
    fn pack(&self, mut word: u64) -> u64 {
        for digit in 0..6 {
            let moving = self.0[digit];
            word = (word & !moving) | ((word & moving) >> (1 << digit));
        }
        word
    }
}

/// Some kept members of one old word, or block, which all go to one new word.
#[derive(Clone, Copy)]
struct Piece {
    /// The members, as bits of the old word. Shuffles do not use it.
    mask: u64,
    /// All ones if the new word has an earlier piece, else zero.
    continues: u64,
    /// The old word, or the first word of the old block.
    from: u32,
    /// The new word, and the bit of it at which the piece starts.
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

/// Whether the CPU can shuffle 64 bytes at once.
#[inline(always)]
const fn has_shuffles<S: Simd>() -> bool {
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
    /// Plans to keep just the members of this set.
    #[inline(always)]
    pub fn keep<S: Simd>(&mut self, simd: S, kept: &[u64], use_pext: bool) {
        self.use_pext = use_pext && has_pext(simd);
        self.kept.clear();
        for (at, &word) in kept.iter().enumerate() {
            // A range of known length lets `extend` check the capacity once for the whole word.
            let mut ones = Ones(word);
            let members = (0..word.count_ones()).map(|_| 64 * at + ones.next().unwrap_or(0));
            self.kept.extend(members.map(|member| member as u32));
        }

        self.pieces.clear();
        if has_shuffles::<S>() {
            self.plan_blocks(kept)
        } else {
            self.plan_words(kept)
        }
    }

    /// Makes a piece, with its shuffle, for each pair of an old block and a new word that have
    /// members in common.
    #[inline(always)]
    fn plan_blocks(&mut self, kept: &[u64]) {
        self.shuffles.clear();
        // The padding fills the last new word with members that are in no block.
        let count = self.kept.len();
        self.kept.resize(count.next_multiple_of(64), u32::MAX);

        let mut before = 0;
        for (block, words) in kept.chunks(BLOCK).enumerate() {
            let in_block: usize = words.iter().map(|word| word.count_ones() as usize).sum();
            let end = before + in_block;
            while before < end {
                let new_word = before / 64;
                let members: &[u32; 64] = &self.kept.as_chunks().0[new_word];
                let mut bytes = ByteLanes::ZERO;
                let mut bits = ByteLanes::ZERO;
                for (at, &member) in members.iter().enumerate() {
                    bytes.0[at] = (member / 8 % 64) as u8;
                    // A member of another block gets no bit. There is no branch, so that this can
                    // use vectors.
                    let is_in_block = member / 512 == block as u32;
                    bits.0[at] = (u32::from(is_in_block) << (member % 8)) as u8;
                }
                self.shuffles.push([bytes, bits]);
                self.pieces.push(Piece::new(0, BLOCK * block, before));
                before = end.min(64 * new_word + 64);
            }
        }
        self.kept.truncate(count);
    }

    /// Makes a piece for each pair of an old word and a new word that have members in common.
    #[inline(always)]
    fn plan_words(&mut self, kept: &[u64]) {
        self.shifts.clear();
        let mut before = 0;
        for (from, &word) in kept.iter().enumerate() {
            let mut rest = word;
            while rest != 0 {
                // Leave out the highest members, as many as would run past the end of the new word.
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

    /// Writes the set at the start of `from` in the new numbering. Words of `to` past the last
    /// member may stay as they are.
    #[inline(always)]
    pub fn apply<S: Simd>(&self, simd: S, from: &[u64], to: &mut [u64]) {
        // The word being filled stays in a register and is stored every time, which needs no
        // branch.
        let mut word = 0;
        for (at, piece) in self.pieces.iter().enumerate() {
            let part = self.part(simd, at, *piece, self.shuffle(simd, at), from);
            word = (word & piece.continues) | part;
            to[piece.to as usize] = word;
        }
    }

    /// Like `apply`, for several sets. Those with these numbers in `from` become the first ones of
    /// `to`.
    #[inline(always)]
    pub fn apply_to_each<S: Simd>(
        &self,
        simd: S,
        from: Sets<&[u64]>,
        numbers: &[u32],
        mut to: Sets<&mut [u64]>,
    ) {
        to.words = &mut to.words[..numbers.len() * to.stride];
        let is_whole = |piece: &Piece| piece.continues == 0 && piece.from == 0;
        if self.pieces.iter().all(is_whole) {
            match self.pieces.len() {
                1 => return self.apply_whole::<S, 1>(simd, from, numbers, to),
                2 => return self.apply_whole::<S, 2>(simd, from, numbers, to),
                3 => return self.apply_whole::<S, 3>(simd, from, numbers, to),
                4 => return self.apply_whole::<S, 4>(simd, from, numbers, to),
                _ => {}
            }
        }

        for (at, &piece) in self.pieces.iter().enumerate() {
            let shuffle = self.shuffle(simd, at);
            let mut place = piece.to as usize;
            for &number in numbers {
                let set = &from.words[number as usize * from.stride..];
                let part = self.part(simd, at, piece, shuffle, set);
                to.words[place] = (to.words[place] & piece.continues) | part;
                place += to.stride;
            }
        }
    }

    /// The case of `N` new words, each of which is one piece from the start of the old set. A set
    /// is then read once, and the plan stays in registers.
    #[inline(always)]
    fn apply_whole<S: Simd, const N: usize>(
        &self,
        simd: S,
        from: Sets<&[u64]>,
        numbers: &[u32],
        to: Sets<&mut [u64]>,
    ) {
        let mut pieces = [self.pieces[0]; N];
        let mut shuffles = [[u8x64::splat(simd, 0); 2]; N];
        for at in 0..N {
            // `from` is 0 already. Saying so lets the compiler see that.
            pieces[at] = Piece {
                from: 0,
                ..self.pieces[at]
            };
            shuffles[at] = self.shuffle(simd, at);
        }

        for (at, &number) in numbers.iter().enumerate() {
            let set = &from.words[number as usize * from.stride..];
            let new_set = &mut to.words[at * to.stride..][..N];
            for word in 0..N {
                new_set[word] = self.part(simd, word, pieces[word], shuffles[word], set);
            }
        }
    }

    /// The two vectors of a piece, or zeros if shuffles are not used.
    #[inline(always)]
    fn shuffle<S: Simd>(&self, simd: S, at: usize) -> [u8x64<S>; 2] {
        if has_shuffles::<S>() {
            [
                self.shuffles[at][0].get(simd),
                self.shuffles[at][1].get(simd),
            ]
        } else {
            [u8x64::splat(simd, 0); 2]
        }
    }

    /// What a piece, which has the number `at`, adds to its new word.
    #[inline(always)]
    fn part<S: Simd>(
        &self,
        simd: S,
        at: usize,
        piece: Piece,
        [bytes, bits]: [u8x64<S>; 2],
        set: &[u64],
    ) -> u64 {
        let Piece {
            mask, from, shift, ..
        } = piece;
        if has_shuffles::<S>() {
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
