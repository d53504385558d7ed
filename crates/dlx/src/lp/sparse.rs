//! Sparse vectors and matrices, and the triangular solve between them.

use crate::tuning::lp::TINY;

/// A vector with a bit for each entry that may not be zero. Going through the bits in order is all that
/// a triangular solve needs to skip the zeros, however few or many they are.
#[derive(Clone, Default)]
pub(super) struct Vector {
    pub values: Vec<f64>,
    length: usize,
    bits: Vec<u64>,
    /// While every bit is set, additions need not set any.
    dense: bool,
}

impl Vector {
    pub fn new(length: usize) -> Self {
        Self {
            values: vec![0.0; length.next_multiple_of(64)],
            length,
            bits: vec![0; length.div_ceil(64)],
            dense: false,
        }
    }

    /// Makes it zero. If it was fairly full, the next use is expected to fill it too.
    pub fn clear(&mut self) {
        self.reset(self.count() * 8 > self.values.len());
    }

    /// Makes it zero, for a use that fills much of it or little.
    pub fn reset(&mut self, dense: bool) {
        for (word, values) in self
            .bits
            .iter_mut()
            .zip(self.values.as_chunks_mut::<64>().0)
        {
            match std::mem::replace(word, if dense { u64::MAX } else { 0 }) {
                0 => {}
                one if one.is_power_of_two() => values[one.ilog2() as usize] = 0.0,
                _ => values.fill(0.0),
            }
        }
        self.dense = dense;
    }

    /// Adds `factor` times a whole vector.
    pub fn add_all(&mut self, factor: f64, other: &[f64]) {
        if !std::mem::replace(&mut self.dense, true) {
            self.bits.fill(u64::MAX);
        }
        self.values
            .iter_mut()
            .zip(other)
            .for_each(|(value, other)| *value += factor * other);
    }

    /// Takes `factor` times this from a plain vector.
    pub fn take_from(&self, factor: f64, other: &mut [f64]) {
        if self.dense {
            other
                .iter_mut()
                .zip(&self.values)
                .for_each(|(other, value)| *other -= factor * value);
        } else {
            self.for_each(|at, value| other[at] -= factor * value);
        }
    }

    pub fn count(&self) -> usize {
        self.bits
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// Adds `factor` times the given entries.
    #[inline(always)]
    pub fn add(&mut self, factor: f64, entries: impl Iterator<Item = (u32, f64)>) {
        let values = &mut self.values[..];
        let bits = &mut self.bits[..];
        if self.dense {
            entries.for_each(|(at, value)| values[at as usize] += factor * value);
        } else {
            for (at, value) in entries {
                values[at as usize] += factor * value;
                bits[at as usize / 64] |= 1 << (at % 64);
            }
        }
    }

    /// Clears the bits of the zeros.
    pub fn tidy(&mut self) {
        self.dense = false;
        for (word, values) in self
            .bits
            .iter_mut()
            .zip(self.values.as_chunks_mut::<64>().0)
        {
            let mut rest = std::mem::take(word);
            while rest != 0 {
                let bit = rest.trailing_zeros() % 64;
                let keep = values[bit as usize].abs() > TINY;
                values[bit as usize] =
                    std::hint::select_unpredictable(keep, values[bit as usize], 0.0);
                *word |= u64::from(keep) << bit;
                rest &= rest - 1;
            }
        }
    }

    /// Shows each entry that may not be zero, in order.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize, f64)) {
        if self.dense {
            return self.values[..self.length]
                .iter()
                .enumerate()
                .for_each(|(at, &value)| visit(at, value));
        }
        for (word, mut rest) in self.bits.iter().copied().enumerate() {
            while rest != 0 {
                let at = 64 * word + rest.trailing_zeros() as usize;
                visit(at, self.values[at]);
                rest &= rest - 1;
            }
        }
    }

    /// Solves with a triangular matrix that has ones on its diagonal, and then multiplies each entry by
    /// its `scale`. List `k` of the matrix holds only later entries if `FORWARD`, and else only earlier
    /// ones. Returns the work.
    #[inline]
    pub fn solve<const FORWARD: bool>(
        &mut self,
        matrix: &Matrix,
        scale: impl Fn(usize) -> f64,
    ) -> u64 {
        let mut work = self.bits.len();
        let mut eliminate = |vector: &mut Self, at: usize| {
            let value = vector.values[at];
            work += 6;
            if value.abs() > TINY {
                vector.values[at] = value * scale(at);
                vector.add(-value, matrix.get(at).iter().copied());
                work += 20 + 3 * matrix.get(at).len();
            }
        };
        if self.dense {
            (0..self.length)
                .for_each(|at| eliminate(self, if FORWARD { at } else { self.length - 1 - at }));
        } else {
            for word in 0..self.bits.len() {
                let word = if FORWARD {
                    word
                } else {
                    self.bits.len() - 1 - word
                };
                let mut done = 0;
                while let rest @ 1.. = self.bits[word] & !done {
                    let bit = if FORWARD {
                        rest.trailing_zeros()
                    } else {
                        rest.ilog2()
                    };
                    done |= 1 << bit;
                    eliminate(self, 64 * word + bit as usize);
                }
            }
        }
        work as u64
    }
}

/// Lists of entries, end to end: the rows of a matrix, or its columns.
#[derive(Clone, Default)]
pub(super) struct Matrix {
    ends: Vec<u32>,
    pub entries: Vec<(u32, f64)>,
}

impl Matrix {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn truncate(&mut self, lists: usize) {
        self.ends.truncate(lists);
        self.entries
            .truncate(self.ends.last().map_or(0, |&end| end as usize));
    }

    /// Makes a list of the entries that have been pushed since the last.
    pub fn end_list(&mut self) {
        self.ends.push(self.entries.len() as u32);
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> &[(u32, f64)] {
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.entries[start as usize..self.ends[at] as usize]
    }

    /// Becomes the transpose of a square matrix.
    pub fn transpose(&mut self, other: &Self) {
        self.ends.clear();
        self.ends.resize(other.len() + 1, 0);
        other
            .entries
            .iter()
            .for_each(|&(at, _)| self.ends[at as usize + 1] += 1);
        (1..other.len()).for_each(|at| self.ends[at] += self.ends[at - 1]);
        self.ends.pop();
        self.entries.resize(other.entries.len(), (0, 0.0));
        for list in 0..other.len() {
            for &(at, value) in other.get(list) {
                self.entries[self.ends[at as usize] as usize] = (list as u32, value);
                self.ends[at as usize] += 1;
            }
        }
    }
}
