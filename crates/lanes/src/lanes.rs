//! The states of all the lanes, as rows and as planes.

use fearless_simd::prelude::*;

use crate::rules::{FLAG_BITS, REPORT_BITS, Rules, State};
use crate::transpose::transpose;

/// What a step has made of the node in a lane.
pub(crate) enum Fate {
    Dead,
    Busy,
    Stuck { choice: usize },
    Solved,
}

/// A node in each lane. A node goes in and comes out as a row, and a step turns the rows into
/// planes and back.
pub(crate) struct Lanes<S: Simd> {
    /// The words in one state.
    words: usize,
    /// 64 rows of `words` vectors. Each word of a vector is for another lane.
    rows: Vec<S::u64s>,
    /// A plane for each bit of a state, and then the spare ones.
    planes: Vec<S::u64s>,
}

impl<S: Simd> Lanes<S> {
    /// The words in one vector.
    const WIDTH: usize = S::u64s::LEN;
    /// The number of lanes.
    pub const COUNT: usize = 64 * Self::WIDTH;

    #[inline(always)]
    pub fn new(simd: S, rules: &impl Rules) -> Self {
        let none = S::u64s::splat(simd, 0);
        let words = rules.words();
        let planes = 64 * words + rules.spare_planes().max(1);
        Self {
            words,
            rows: vec![none; 64 * words],
            planes: vec![none; planes],
        }
    }

    /// Puts a node into a lane.
    #[inline(always)]
    pub fn put(&mut self, lane: usize, state: &State) {
        let row = &mut self.rows[lane / Self::WIDTH * self.words..];
        for (vector, &word) in row.iter_mut().zip(state) {
            vector.as_mut_slice()[lane % Self::WIDTH] = word;
        }
    }

    /// The words of the node in a lane.
    #[inline(always)]
    pub fn state(&self, lane: usize) -> impl Iterator<Item = u64> {
        let row = &self.rows[lane / Self::WIDTH * self.words..][..self.words];
        row.iter()
            .map(move |vector| vector.as_slice()[lane % Self::WIDTH])
    }

    /// Reads the report of a lane. The first of its flags that is set counts.
    #[inline(always)]
    pub fn fate(&self, lane: usize) -> Fate {
        let row_end = (lane / Self::WIDTH + 1) * self.words;
        let last_word = self.rows[row_end - 1].as_slice()[lane % Self::WIDTH];
        let report = last_word >> (64 - REPORT_BITS);
        match report.trailing_zeros() {
            0 => Fate::Dead,
            1 => Fate::Busy,
            2 => Fate::Stuck {
                choice: (report >> FLAG_BITS) as usize,
            },
            _ => Fate::Solved,
        }
    }

    /// Takes a step in every lane, and leaves its report in the last bits of its row.
    #[inline(always)]
    pub fn step(&mut self, rules: &impl Rules) {
        let words = self.words;
        let (planes, spare) = self.planes.split_at_mut(64 * words);
        for word in 0..words {
            transpose(&self.rows[word..], words, &mut planes[64 * word..][..64], 1);
        }

        let report = rules.step(&mut planes[..rules.facts()], spare);
        let (flags, number) = planes[64 * words - REPORT_BITS..].split_at_mut(FLAG_BITS);
        flags.copy_from_slice(&[report.dead, report.busy, report.stuck]);
        number.copy_from_slice(&report.choice.0);

        for word in 0..words {
            transpose(&planes[64 * word..][..64], 1, &mut self.rows[word..], words);
        }
    }
}
