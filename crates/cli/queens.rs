//! `dlx queens`.

use std::ops::ControlFlow;

use anyhow::{Context, Result};
use clap::{Args, Subcommand};
use dlx_queens::backtrack::{self, Pruning};
use dlx_queens::{Board, Encoding, Puzzle};
use dlx_solver::{Count, Error, Solver, Stop, Watch};
use serde_json::{Value, json};

use crate::args::{Counting, Destination, Listing, Out, Search};
use crate::exit::Exit;
use crate::puzzles::compare::{Attempt, Compare};
use crate::puzzles::source::Source;
use crate::puzzles::{Family, Seat, Visit, count::count, export::export, solve::solve};
use crate::run::Run;

/// The searches that `compare` runs beside the engines, each up to the size at which it takes about a second.
const BACKTRACKERS: [(&str, Pruning, usize); 3] = [
    ("brute-force", Pruning::None, 8),
    ("permutations", Pruning::Columns, 10),
    ("backtrack", Pruning::Full, usize::MAX),
];

#[derive(Subcommand)]
pub enum Verb {
    /// Draw a board with N queens that do not attack each other
    #[command(after_help = "Example:\n  dlx queens solve 8")]
    Solve {
        #[command(flatten)]
        size: Size,
        #[command(flatten)]
        listing: Listing,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out,
    },
    /// Print the number of such boards
    #[command(after_help = "Example:\n  dlx queens count 12")]
    Count {
        #[command(flatten)]
        size: Size,
        #[command(flatten)]
        counting: Counting,
        #[command(flatten)]
        search: Search,
        #[command(flatten)]
        out: Out,
    },
    /// Print the cover problem, in the DLX text format
    #[command(after_help = "Example:\n  dlx queens export 8")]
    Export {
        #[command(flatten)]
        size: Size,
        #[command(flatten)]
        to: Destination,
    },
    /// Time the engines, the textbook solver and (for small N) brute force, on every solution
    #[command(after_help = "Example:\n  dlx queens compare 7")]
    Compare {
        #[command(flatten)]
        size: Size,
        #[command(flatten)]
        compare: Compare,
    },
}

#[derive(Args)]
pub struct Size {
    /// The number of queens, and of rows and columns: 1 to 1000
    #[arg(value_name = "N", value_parser = puzzle)]
    puzzle: Puzzle,
}

fn puzzle(text: &str) -> Result<Puzzle> {
    Ok(Puzzle::new(text.parse().unwrap_or(0))?)
}

impl Verb {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Solve { size, listing, search, out } => Run::with(search, &out.to, |run, output| {
                solve(&Queens, (run, output), Source::given(size.puzzle), &listing, out.is_json())
            }),
            Self::Count { size, counting, search, out } => Run::with(search, &out.to, |run, output| {
                count(&Queens, (run, output), Source::given(size.puzzle), &counting, out.is_json())
            }),
            Self::Export { size, to } => {
                let encoding = Encoding::new(&size.puzzle);
                export(
                    &to,
                    &format!("{} queens: an option is a square", size.puzzle.size()),
                    encoding.problem(),
                    &encoding.item_names(),
                )
            }
            Self::Compare { size, compare } => {
                compare.run(Source::given(size.puzzle), |run| Box::new(|puzzle| attempts(run, puzzle)))
            }
        }
    }
}

/// Every search visits every solution, with no use of symmetry, so that their nodes can be compared.
fn attempts(run: &Run, puzzle: &Puzzle) -> Result<Vec<(&'static str, Attempt)>> {
    let mut attempts = Vec::new();
    let mut seats = Seat::for_each_engine(&Queens, run);
    let judge = |sample: Sample| sample.judge(puzzle);
    for (name, pruning, _) in BACKTRACKERS.into_iter().filter(|&(.., largest)| puzzle.size() <= largest) {
        let search = || {
            let (mut sample, worker) = (Sample::default(), &mut seats[0].1.worker);
            worker.next_puzzle();
            let (end, nodes) = worker.watched(name, |watch| {
                backtrack::for_each(puzzle, pruning, watch, |board| sample.add(|| board.clone()))
            });
            (end.map(|()| sample).map_err(|stop| Error::from(stop).into()), nodes)
        };
        attempts.push((name, Attempt::of(search, judge)?));
    }
    for (name, seat) in &mut seats {
        let query = |encoding: &Encoding, solver: &mut Solver| {
            let mut sample = Sample::default();
            solver
                .for_each(encoding.problem(), |options| sample.add(|| encoding.decode(options)))
                .map(|_| sample)
        };
        attempts.push((name, Attempt::of(|| seat.measured(puzzle, query), judge)?));
    }
    Ok(attempts)
}

/// The number of solutions, and the first few thousand to be checked by the rules afterwards.
#[derive(Default)]
struct Sample {
    count: u64,
    boards: Vec<Board>,
}

impl Sample {
    fn add(&mut self, board: impl FnOnce() -> Board) -> ControlFlow<()> {
        self.count += 1;
        if self.boards.len() < 4096 {
            self.boards.push(board());
        }
        ControlFlow::Continue(())
    }

    fn judge(self, puzzle: &Puzzle) -> Result<Count> {
        self.boards
            .iter()
            .try_for_each(|board| Queens.verify(puzzle, board))
            .context("an answer breaks the rules")?;
        Ok(self.count.into())
    }
}

struct Queens;

impl Family for Queens {
    type Puzzle = Puzzle;
    type Encoding = Encoding;
    type Solution = Board;

    fn encode(&self, puzzle: &Puzzle, _: Option<Encoding>) -> Result<Encoding> {
        Ok(Encoding::new(puzzle))
    }

    fn first(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Option<Board>, Error> {
        encoding.solve(solver)
    }

    fn count(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Count, Error> {
        encoding.count(solver)
    }

    fn for_each(
        &self,
        encoding: &Encoding,
        solver: &mut Solver,
        visit: Visit<'_, Board>,
    ) -> Result<(), Error> {
        encoding.for_each(solver, visit)
    }

    fn backtrack(
        &self,
        puzzle: &Puzzle,
        watch: &mut Watch,
        visit: Visit<'_, Board>,
    ) -> Option<Result<(), Stop>> {
        Some(backtrack::for_each(puzzle, Pruning::Full, watch, visit))
    }

    fn verify(&self, puzzle: &Puzzle, board: &Board) -> Result<()> {
        Ok(puzzle.verify(board)?)
    }

    fn text(&self, _: &Puzzle, board: &Board) -> String {
        board.to_string()
    }

    fn json(&self, _: &Puzzle, board: &Board) -> Value {
        json!({ "columns": board.columns() })
    }
}
