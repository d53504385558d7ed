//! Which variable to decide next: the one that has taken part in the most conflicts lately (VSIDS).

use crate::tuning::learn::GROWTH;

const ABSENT: u32 = u32::MAX;
/// Once the increment passes the limit, it and all the scores are scaled down, so that none overflows.
const RESCALE_LIMIT: f64 = 1e100;
const RESCALE_FACTOR: f64 = 1e-100;

/// A binary heap of variables, the most active on top.
pub(super) struct Activity {
    scores: Vec<f64>,
    /// What a conflict adds to a score. It grows, which makes the earlier conflicts count for less.
    increment: f64,
    heap: Vec<u32>,
    /// For each variable, where it stands in the heap.
    places: Vec<u32>,
}

impl Activity {
    /// Before any conflict, the variables come in this order.
    pub fn new(order: Vec<u32>) -> Self {
        let mut scores = vec![0.0; order.len()];
        let mut places = vec![0; order.len()];
        for (&variable, place) in order.iter().zip(0..) {
            scores[variable as usize] = 1.0 / f64::from(place + 2);
            places[variable as usize] = place;
        }
        Self {
            scores,
            increment: 1.0,
            heap: order,
            places,
        }
    }

    /// Credits the variables of one conflict.
    pub fn bump(&mut self, variables: &[u32]) {
        for &variable in variables {
            self.scores[variable as usize] += self.increment;
            if self.places[variable as usize] != ABSENT {
                self.rise(variable, self.places[variable as usize] as usize);
            }
        }
        self.increment *= GROWTH;
        if self.increment > RESCALE_LIMIT {
            for score in &mut self.scores {
                *score *= RESCALE_FACTOR;
            }
            self.increment *= RESCALE_FACTOR;
        }
    }

    #[inline]
    pub fn insert(&mut self, variable: u32) {
        if self.places[variable as usize] == ABSENT {
            self.heap.push(variable);
            self.rise(variable, self.heap.len() - 1);
        }
    }

    pub fn pop(&mut self) -> Option<u32> {
        let top = *self.heap.first()?;
        let last = self.heap.pop()?;
        // The hole sinks to a leaf, and the last variable rises from there, which is seldom far.
        let mut hole = 0;
        while 2 * hole + 1 < self.heap.len() {
            let left = 2 * hole + 1;
            let right = (2 * hole + 2).min(self.heap.len() - 1);
            let score = |at: usize| self.scores[self.heap[at] as usize];
            let child = if score(right) > score(left) {
                right
            } else {
                left
            };
            self.put(self.heap[child], hole);
            hole = child;
        }
        if !self.heap.is_empty() {
            self.rise(last, hole);
        }
        self.places[top as usize] = ABSENT;
        Some(top)
    }

    /// Moves a hole up past the variables that are less active than this one, and puts it there.
    fn rise(&mut self, variable: u32, mut hole: usize) {
        let score = self.scores[variable as usize];
        while hole > 0 {
            let parent = (hole - 1) / 2;
            if self.scores[self.heap[parent] as usize] >= score {
                break;
            }
            self.put(self.heap[parent], hole);
            hole = parent;
        }
        self.put(variable, hole);
    }

    #[inline]
    fn put(&mut self, variable: u32, place: usize) {
        self.heap[place] = variable;
        self.places[variable as usize] = place as u32;
    }
}
