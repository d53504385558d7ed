//! The searches that count queens, from brute force up.

use std::ops::ControlFlow;

use dlx_puzzles::Worker;
use dlx_puzzles::compare::{BASELINE, Contender, plain_workers};

use crate::backtrack::{self, Pruning};
use crate::{Board, Encoding, Puzzle, Violation};

/// The searches that are no exact cover, each up to the size at which it takes about a second.
const BACKTRACKERS: [(&str, Pruning, usize); 3] = [
    ("brute-force", Pruning::None, 8),
    ("permutations", Pruning::Columns, 10),
    (BASELINE, Pruning::Full, usize::MAX),
];
/// So many boards of a search are kept, to be checked by the rules afterwards.
const CHECKED_BOARDS: usize = 4096;

/// The searches to compare. All but `auto` visit every solution, with no use of symmetry, so that their nodes can be compared. `auto` is
/// [`Encoding::count`].
pub fn contenders(new_worker: &dyn Fn() -> Worker) -> Vec<Contender<'static, Puzzle>> {
    let mut contenders = Vec::new();
    for (name, pruning, largest) in BACKTRACKERS {
        let search = move |worker: &mut Worker, puzzle: &Puzzle| {
            let mut census = Census::default();
            worker.watched(name, |watch| {
                backtrack::for_each(puzzle, pruning, watch, |board| census.add(|| board.clone()))
            })?;
            Ok(census)
        };
        let contender = Contender::one_by_one(name, new_worker(), search, judge);
        contenders.push(contender.taking(move |puzzle| puzzle.size() <= largest));
    }
    for (name, worker) in plain_workers(new_worker) {
        let search = |worker: &mut Worker, puzzle: &Puzzle| {
            let mut census = Census::default();
            let encoding = Encoding::new(puzzle);
            worker.solver.for_each(encoding.problem(), |options| {
                census.add(|| encoding.decode(options))
            })?;
            Ok(census)
        };
        contenders.push(Contender::one_by_one(name, worker, search, judge));
    }
    let count = |worker: &mut Worker, puzzle: &Puzzle| {
        let count = Encoding::new(puzzle).count(&mut worker.solver)?;
        Ok(Census {
            count: count.to_u64().unwrap_or(u64::MAX),
            boards: Vec::new(),
        })
    };
    contenders.push(Contender::one_by_one("auto", new_worker(), count, judge));
    contenders
}

/// The number of solutions, and the first few of them.
#[derive(Default)]
struct Census {
    count: u64,
    boards: Vec<Board>,
}

impl Census {
    fn add(&mut self, board: impl FnOnce() -> Board) -> ControlFlow<()> {
        self.count += 1;
        if self.boards.len() < CHECKED_BOARDS {
            self.boards.push(board());
        }
        ControlFlow::Continue(())
    }
}

fn judge(puzzle: &Puzzle, census: Census) -> Result<u64, Violation> {
    for board in &census.boards {
        puzzle.verify(board)?;
    }
    Ok(census.count)
}
