//! Where the simplex method stands: the basis, the values and the reduced costs. Strong branching copies this, to come back to it.

use super::sparse::Vector;
use crate::tuning::lp::PRIMAL;

/// The ways in which a variable can move. They are numbers, so that the ratio test can multiply by them.
pub(super) type Direction = i8;
/// It rests at its lower bound.
pub(super) const UP: Direction = 1;
/// It rests at its upper bound.
pub(super) const DOWN: Direction = -1;
/// It is basic, or fixed.
pub(super) const STILL: Direction = 0;

/// Everything that a pivot changes, apart from the factors.
#[derive(Clone, Default)]
pub(super) struct Vertex {
    /// For each position: its variable, the value of that, and the squared length of its row of the inverse.
    pub basis: Vec<u32>,
    pub values: Vec<f64>,
    pub weights: Vec<f64>,
    /// For each variable: its lower and upper bound, its reduced cost if it can move, and which way that is.
    pub bounds: Vec<[f64; 2]>,
    pub reduced: Vec<f64>,
    pub directions: Vec<Direction>,
    /// The positions whose values may be out of bounds, and whether each is among them.
    pub suspects: Vec<u32>,
    pub is_suspect: Vec<bool>,
    pub objective: f64,
}

impl Vertex {
    /// The value of a variable that is not basic.
    pub fn resting(&self, variable: usize) -> f64 {
        let [lower, upper] = self.bounds[variable];
        if self.directions[variable] == DOWN {
            upper
        } else {
            lower
        }
    }

    /// By how much the value at a position is above its bounds; negative if it is below them.
    #[inline]
    pub fn excess(&self, position: usize) -> f64 {
        let [lower, upper] = self.bounds[self.basis[position] as usize];
        let value = self.values[position];
        (value - upper).max(0.0) + (value - lower).min(0.0)
    }

    /// Takes `factor` times a column from the basic values.
    pub fn shift(&mut self, factor: f64, column: &Vector) {
        column.for_each(|position, value| {
            self.values[position] -= factor * value;
            if !self.is_suspect[position] {
                self.is_suspect[position] = true;
                self.suspects.push(position as u32);
            }
        });
    }

    /// The position that is furthest out of bounds, measured along its edge. Those that are within bounds stop being suspects.
    pub fn leaving(&mut self) -> Option<usize> {
        let mut best = None;
        let mut most = 0.0;
        let mut kept = 0;
        for at in 0..self.suspects.len() {
            let position = self.suspects[at] as usize;
            let excess = self.excess(position);
            let is_out = excess.abs() > PRIMAL;
            // This is branch-free, since `is_out` cannot be predicted: each suspect is stored, and then counted or not.
            self.suspects[kept] = position as u32;
            self.is_suspect[position] = is_out;
            kept += usize::from(is_out);
            if is_out & (excess * excess > most * self.weights[position]) {
                best = Some(position);
                most = excess * excess / self.weights[position];
            }
        }
        self.suspects.truncate(kept);
        best
    }
}
