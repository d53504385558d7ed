//! The textbook solver: try every path, with a table of the letters on it.

use dlx_solver::{Stop, Watch};

use crate::puzzle::{Corner, REACH, START, neighbours};
use crate::{Path, Puzzle};

/// A longest path. A node is a cell stepped on.
///
/// # Errors
/// If the search reaches a limit of the watch.
pub fn solve(puzzle: &Puzzle, watch: &mut Watch) -> Result<Path, Stop> {
    let mut search = Backtracker {
        corner: puzzle.corner(),
        path: [0; REACH],
        best: Vec::new(),
        watch,
    };
    search.step(START, 0, 0)?;
    Ok(Path::from_corner(&search.best))
}

struct Backtracker<'a> {
    corner: Corner,
    path: [usize; REACH],
    best: Vec<usize>,
    watch: &'a mut Watch,
}

impl Backtracker<'_> {
    /// Steps on a cell that has so many `before` it on the path. `used` has a bit for each of their letters.
    fn step(&mut self, cell: usize, before: usize, used: u32) -> Result<(), Stop> {
        self.watch.tick()?;
        let used = used | self.corner[cell];
        self.path[before] = cell;
        if before >= self.best.len() {
            self.best = self.path[..=before].to_vec();
        }
        for next in neighbours(cell) {
            if self.corner[next] & used == 0 {
                self.step(next, before + 1, used)?;
            }
        }
        Ok(())
    }
}
