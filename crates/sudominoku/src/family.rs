//! Su-domino-ku for the verbs of [`dlx_puzzles`].

use std::fmt::Display;

use dlx_lanes::Level;
use dlx_puzzles::{Checkable, Family, Record, Runner, Status, Visit, stop_in_words};
use dlx_solver::text::ReadError;
use dlx_solver::{Count, Error, Found, Limits, Solver, Stop, Watch};
use dlx_sudoku::Layout;
use dlx_sudoku::family::Differences;
use serde::Serialize;

use crate::render::Picture;
use crate::report::{Difference, Dominoes, Evidence, Finding, Judgement, Solved, Sought};
use crate::{Answer, Board, By, Domino, Encoding, Puzzle, Verdict, backtrack, lanes};

/// Su-domino-ku as a [`Family`], with how to count and show its solutions.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Sudominoku {
    /// What makes two solutions different.
    pub by: By,
    /// Whether a solution is drawn with its dominoes, rather than written as digits.
    pub drawn: bool,
    /// Whether a drawing has colours.
    pub colour: bool,
}

impl Family for Sudominoku {
    type Puzzle = Puzzle;
    type Encoding = Encoding;
    type Solution = Board;

    const HEADINGS: bool = true;
    const FEWEST_FOR_LANES: Option<usize> = Some(32);

    fn encode(
        &self,
        puzzle: &Puzzle,
        old: Option<Encoding>,
        _: &Limits,
    ) -> Result<Encoding, dlx_puzzles::Error> {
        let Some(mut encoding) = old else {
            return Ok(Encoding::new(puzzle));
        };
        encoding.load(puzzle);
        Ok(encoding)
    }

    fn first(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Option<Board>, Error> {
        let board = encoding.solve(solver)?;
        if self.by == By::Tilings {
            return Ok(board);
        }
        // A grid comes with its first tiling, whatever has found it.
        Ok(board.map(|board| encoding.puzzle.with_first_tiling(&board)))
    }

    fn count(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Count, Error> {
        encoding.count(solver, self.by)
    }

    fn for_each(
        &self,
        encoding: &Encoding,
        solver: &mut Solver,
        visit: Visit<'_, Board>,
    ) -> Result<(), Error> {
        encoding.for_each(solver, self.by, visit)
    }

    fn suits_lanes(&self, puzzle: &Puzzle) -> bool {
        lanes::suits(puzzle)
    }

    fn search_lanes(
        &self,
        puzzles: &[&Puzzle],
        limit: u64,
        watch: &mut Watch,
    ) -> Result<Vec<Option<Found<Board>>>, Stop> {
        lanes::search(puzzles, self.by, limit, Level::new(), watch)
    }

    fn backtrack(
        &self,
        puzzle: &Puzzle,
        watch: &mut Watch,
        visit: Visit<'_, Board>,
    ) -> Option<Result<(), Stop>> {
        Some(backtrack::for_each(puzzle, self.by, watch, visit))
    }

    fn verify(&self, puzzle: &Puzzle, board: &Board) -> Result<(), impl Display> {
        puzzle.verify(board)
    }

    fn text(&self, puzzle: &Puzzle, board: &Board) -> String {
        if self.drawn {
            Picture::new(puzzle).solved(board).text(self.colour)
        } else {
            Layout::default().render(board.grid())
        }
    }

    fn details(&self, _: &Puzzle, board: &Board) -> impl Serialize {
        Solved {
            grid: board.grid().into(),
            dominoes: Dominoes(board.dominoes().to_vec()),
        }
    }
}

impl Checkable for Sudominoku {
    type Evidence = Evidence;

    fn check(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Verdict<Board>, Error> {
        match encoding.check(solver, self.by)? {
            // As in lanes, a grid comes with its first tiling.
            Verdict::Unique(board) if self.by == By::Grids => {
                Ok(Verdict::Unique(encoding.puzzle.with_first_tiling(&board)))
            }
            verdict => Ok(verdict),
        }
    }

    fn evidence(
        &self,
        puzzle: &Puzzle,
        verdict: &Verdict<Board>,
        solver: &mut Solver,
    ) -> Result<Evidence, Error> {
        let finding = match verdict {
            Verdict::Unique(board) => Finding::Graded {
                grade: puzzle.grade().to_string(),
                tilings: puzzle.tilings_of(board.grid()).to_string(),
            },
            Verdict::Multiple(one, other) => {
                let difference = if one.grid() == other.grid() {
                    let moved = Dominoes(one.dominoes_not_in(other).collect());
                    Difference::Tilings { moved }
                } else {
                    Difference::Grids(Differences::of(verdict, Board::grid))
                };
                let suggestion = sought(puzzle.suggestion(one, self.by, solver))?;
                Finding::Several {
                    difference,
                    suggestion,
                }
            }
            Verdict::NoSolution => Finding::Blamed {
                at_fault: sought(puzzle.blame(solver))?,
            },
        };
        Ok(Evidence(finding))
    }
}

/// What a search for evidence has come to. A stop is no error, since the verdict stands without its evidence.
fn sought(found: Result<Option<Vec<Domino>>, Error>) -> Result<Sought, Error> {
    match found {
        Ok(dominoes) => Ok(Sought::Found(Dominoes(dominoes.unwrap_or_default()))),
        Err(Error::Stopped(stop)) => Ok(Sought::Stopped(stop_in_words(stop))),
        Err(error) => Err(error),
    }
}

/// Judges the answer to puzzle `number` in someone's `file`, as a contest does.
///
/// # Errors
/// As [`Runner::solve`], which is needed only if the answer is that there is no solution.
pub fn judge(
    runner: &mut Runner<'_, Sudominoku>,
    number: usize,
    puzzle: &Puzzle,
    answer: Option<&Answer>,
    file: &str,
) -> Result<Record<Judgement>, dlx_puzzles::Error> {
    let reason = match answer.map(|answer| &answer.grid) {
        None => Some(format!("{file} has no answer to this puzzle")),
        Some(Err(ReadError::Fault(span, fault))) => Some(format!("{file}:{}: {fault}", span.line)),
        Some(Err(error)) => Some(error.to_string()),
        Some(Ok(Some(grid))) => puzzle
            .verify_grid(grid)
            .err()
            .map(|violation| violation.to_string()),
        Some(Ok(None)) => runner
            .first(puzzle)?
            .map(|_| "the answer is `no solution`, but there is one".to_owned()),
    };
    let status = if reason.is_none() {
        Status::Correct
    } else {
        Status::Wrong
    };
    Ok(Record::new(number, status, Judgement { reason }))
}
