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

impl Puzzle {
    /// A longest path.
    ///
    /// # Errors
    /// If the search reaches a limit of the watch.
    pub fn solve(&self, watch: &mut Watch) -> Result<Path, Stop> {
        let corner = self.corner();
        let mut search = Search {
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

struct Search<'a> {
    corner: Corner,
    path: [usize; REACH],
    best: Vec<usize>,
    /// No path is longer than this.
    ceiling: usize,
    /// Empty until the search has shown that it is large enough to need it.
    states: Vec<u64>,
    watch: &'a mut Watch,
}

impl Search<'_> {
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
            if self.corner[next] & used != 0 || self.is_repeat(next, used) {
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

    /// Whether a path with these letters has stepped on this cell before; notes that one has now.
    fn is_repeat(&mut self, cell: usize, used: u32) -> bool {
        let state = (cell as u64) << 32 | u64::from(used);
        let slot = state.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2());
        self.states
            .get_mut(slot as usize)
            .is_some_and(|slot| std::mem::replace(slot, state) == state)
    }

    /// How many unused letters can be reached from a cell through unused letters, in the steps that
    /// a path has left.
    fn reachable(&self, from: usize, used: u32) -> usize {
        let steps_left = self.ceiling - used.count_ones() as usize;
        let mut seen = [false; STRIDE * STRIDE];
        let mut queue = [0_u16; REACH * REACH];
        queue[0] = from as u16;
        let mut ring = 0..1;
        let mut letters = 0;
        for _ in 0..steps_left {
            let mut end = ring.end;
            for at in ring.clone() {
                for next in neighbours(queue[at].into()) {
                    if self.corner[next] & used == 0 && !std::mem::replace(&mut seen[next], true) {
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
