//! Sparse vectors and matrices, and the triangular solve between them.

use crate::tuning::lp::TINY;

/// A vector with a bit for each entry that may not be zero. Going through the bits in order is all that
/// a triangular solve needs to skip the zeros, however few or many they are.
#[derive(Clone, Default)]
pub(super) struct Vector {
    /// These are padded with zeros to a whole number of words of `bits`.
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
        let is_fairly_full = self.count() * 8 > self.values.len();
        self.reset(is_fairly_full);
    }

    /// Makes it zero, for a use that fills much of it or little.
    pub fn reset(&mut self, dense: bool) {
        let (chunks, _) = self.values.as_chunks_mut::<64>();
        for (word, values) in self.bits.iter_mut().zip(chunks) {
            if word.is_power_of_two() {
                values[word.ilog2() as usize] = 0.0;
            } else if *word != 0 {
                values.fill(0.0);
            }
            *word = if dense { u64::MAX } else { 0 };
        }
        self.dense = dense;
    }

    /// Adds `factor` times a whole vector.
    pub fn add_all(&mut self, factor: f64, other: &[f64]) {
        if !self.dense {
            self.dense = true;
            self.bits.fill(u64::MAX);
        }
        for (value, other) in self.values.iter_mut().zip(other) {
            *value += factor * other;
        }
    }

    /// Takes `factor` times this from a plain vector.
    pub fn take_from(&self, factor: f64, other: &mut [f64]) {
        if self.dense {
            for (other, value) in other.iter_mut().zip(&self.values) {
                *other -= factor * value;
            }
        } else {
            self.for_each(|at, value| other[at] -= factor * value);
        }
    }

    /// How many entries may not be zero.
    pub fn count(&self) -> usize {
        self.bits
            .iter()
            .map(|word| word.count_ones() as usize)
            .sum()
    }

    /// Adds to one entry.
    #[inline(always)]
    pub fn add_at(&mut self, at: u32, value: f64) {
        self.values[at as usize] += value;
        if !self.dense {
            self.bits[at as usize / 64] |= 1 << (at % 64);
        }
    }

    /// Adds `factor` times the given entries.
    #[inline(always)]
    pub fn add(&mut self, factor: f64, entries: impl Iterator<Item = (u32, f64)>) {
        let values = &mut self.values[..];
        let bits = &mut self.bits[..];
        if self.dense {
            for (at, value) in entries {
                values[at as usize] += factor * value;
            }
        } else {
            for (at, value) in entries {
                values[at as usize] += factor * value;
                bits[at as usize / 64] |= 1 << (at % 64);
            }
        }
    }

    /// Makes the tiny entries zero, and clears the bits of the zeros.
    pub fn tidy(&mut self) {
        self.dense = false;
        let (chunks, _) = self.values.as_chunks_mut::<64>();
        for (word, values) in self.bits.iter_mut().zip(chunks) {
            let mut rest = std::mem::take(word);
            while rest != 0 {
                // The remainder spares a bounds check.
                let bit = rest.trailing_zeros() % 64;
                let value = values[bit as usize];
                // This is branch-free, since `keep` cannot be predicted.
                let keep = value.abs() > TINY;
                values[bit as usize] = std::hint::select_unpredictable(keep, value, 0.0);
                *word |= u64::from(keep) << bit;
                rest &= rest - 1;
            }
        }
    }

    /// Shows each entry that may not be zero, in order.
    #[inline(always)]
    pub fn for_each(&self, mut visit: impl FnMut(usize, f64)) {
        if self.dense {
            for (at, &value) in self.values[..self.length].iter().enumerate() {
                visit(at, value);
            }
            return;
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
        let in_order = |nth: usize, count: usize| if FORWARD { nth } else { count - 1 - nth };
        let mut work = self.bits.len();
        if self.dense {
            for nth in 0..self.length {
                work += self.substitute(in_order(nth, self.length), matrix, &scale);
            }
            return work as u64;
        }

        for nth in 0..self.bits.len() {
            let word = in_order(nth, self.bits.len());
            // A substitution may set further bits of this word, so it is read again each time.
            let mut done = 0;
            while self.bits[word] & !done != 0 {
                let rest = self.bits[word] & !done;
                let bit = if FORWARD {
                    rest.trailing_zeros()
                } else {
                    rest.ilog2()
                };
                done |= 1 << bit;
                work += self.substitute(64 * word + bit as usize, matrix, &scale);
            }
        }
        work as u64
    }

    /// One step of a solve: an entry is final, so its multiple of a list is taken from the others. Returns the work.
    #[inline(always)]
    fn substitute(&mut self, at: usize, matrix: &Matrix, scale: impl Fn(usize) -> f64) -> usize {
        let value = self.values[at];
        let mut work = 6;
        if value.abs() > TINY {
            let list = matrix.get(at);
            self.values[at] = value * scale(at);
            self.add(-value, list.iter().copied());
            work += 20 + 3 * list.len();
        }
        work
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
        let end = self.ends.last().copied().unwrap_or(0);
        self.entries.truncate(end as usize);
    }

    /// Makes a list of the entries that have been pushed since the last.
    pub fn end_list(&mut self) {
        self.ends.push(self.entries.len() as u32);
    }

    #[inline(always)]
    pub fn get(&self, at: usize) -> &[(u32, f64)] {
        let start = if at == 0 { 0 } else { self.ends[at - 1] };
        &self.entries[start as usize..self.ends[at] as usize]
    }

    /// Becomes the transpose of a square matrix.
    pub fn transpose(&mut self, other: &Self) {
        // This is a counting sort. At first `ends` holds the start of each list, and filling a list moves that on to its end.
        self.ends.clear();
        self.ends.resize(other.len() + 1, 0);
        for &(at, _) in &other.entries {
            self.ends[at as usize + 1] += 1;
        }
        for at in 1..other.len() {
            self.ends[at] += self.ends[at - 1];
        }
        self.ends.pop();

        self.entries.resize(other.entries.len(), (0, 0.0));
        for list in 0..other.len() {
            for &(at, value) in other.get(list) {
                let end = &mut self.ends[at as usize];
                self.entries[*end as usize] = (list as u32, value);
                *end += 1;
            }
        }
    }
}
