//! The pruned search. It adds two things to the textbook one.
//!
//! **Remembered states.** What can follow a path depends only on its last cell and its set of
//! letters, so a state that has been searched once is skipped.
//!
//! **A bound.** A path can gain at most one cell for each unused letter that it can reach through
//! unused letters. A branch that could not beat the best path even so is cut.

use dlx_solver::{Stop, Watch};

use crate::puzzle::{Corner, REACH, START, STRIDE, neighbours};
use crate::{Path, Puzzle};

/// The table of states has this many slots, and a new state evicts the one in its slot.
const SLOTS: usize = 1 << 15;
/// The bound costs as much as dozens of nodes, so it waits until this many have gone by.
const NODES_PER_BOUND: u64 = 256;
/// The multiplier of Fibonacci hashing.
const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;

impl Puzzle {
    /// A longest path.
    ///
    /// # Errors
    /// If the search reaches a limit of the watch.
    pub fn solve(&self, watch: &mut Watch) -> Result<Path, Stop> {
        let corner = self.corner();
        let mut search = PrunedSearch {
            corner,
            path: [0; REACH],
            best: Vec::new(),
            ceiling: REACH,
            states: Vec::new(),
            watch,
        };
        search.ceiling = 1 + search.reachable(START, corner[START]);
        search.step(START, 0, 0)?;
        Ok(Path::from_corner(&search.best))
    }
}

struct PrunedSearch<'a> {
    corner: Corner,
    path: [usize; REACH],
    best: Vec<usize>,
    /// No path is longer than this.
    ceiling: usize,
    /// Empty until the search has shown that it is large enough to need it.
    states: Vec<u64>,
    watch: &'a mut Watch,
}

impl PrunedSearch<'_> {
    /// Steps on a cell that has so many `before` it on the path. `used` has a bit for each of their letters.
    fn step(&mut self, cell: usize, before: usize, used: u32) -> Result<(), Stop> {
        self.watch.tick()?;
        let used = used | self.corner[cell];
        self.path[before] = cell;
        if before >= self.best.len() {
            self.best = self.path[..=before].to_vec();
        }

        let start = self.watch.nodes();
        let mut bound = None;
        for next in neighbours(cell) {
            if self.corner[next] & used != 0 {
                continue;
            }
            let is_repeat = self.note_state(next, used);
            if is_repeat {
                continue;
            }
            if bound.is_none() && self.watch.nodes() - start > NODES_PER_BOUND {
                self.states.resize(SLOTS, 0);
                bound = Some(before + 1 + self.reachable(cell, used));
            }
            if bound.unwrap_or(self.ceiling) <= self.best.len() {
                break;
            }
            self.step(next, before + 1, used)?;
        }
        Ok(())
    }

    /// Notes that a path with these letters has stepped on this cell, and tells whether one had before.
    fn note_state(&mut self, cell: usize, used: u32) -> bool {
        let state = (cell as u64) << 32 | u64::from(used);
        let slot = state.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - SLOTS.ilog2());
        let Some(stored) = self.states.get_mut(slot as usize) else {
            return false;
        };
        let evicted = std::mem::replace(stored, state);
        evicted == state
    }

    /// How many unused letters can be reached from a cell through unused letters, in the steps that
    /// a path has left.
    fn reachable(&self, from: usize, used: u32) -> usize {
        let steps_left = self.ceiling - used.count_ones() as usize;
        let mut seen = [false; STRIDE * STRIDE];
        let mut queue = [0_u16; REACH * REACH];
        queue[0] = from as u16;

        // The search is breadth first. The ring is the part of the queue that the latest step has reached.
        let mut ring = 0..1;
        let mut letters = 0;
        for _ in 0..steps_left {
            let mut end = ring.end;
            for at in ring.clone() {
                for next in neighbours(queue[at].into()) {
                    if self.corner[next] & used == 0 && !seen[next] {
                        seen[next] = true;
                        letters |= self.corner[next];
                        queue[end] = next as u16;
                        end += 1;
                    }
                }
            }
            ring = ring.end..end;
            if letters.count_ones() as usize >= steps_left {
                return steps_left;
            }
        }
        letters.count_ones() as usize
    }
}
