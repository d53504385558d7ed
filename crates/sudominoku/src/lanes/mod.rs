//! Many puzzles at once, one to each lane.
//!
//! This module decides how long each puzzle is searched, and what its result means. [`rules`] has the state of a lane and
//! the step of the search, and [`dominoes`] has the reasoning about the dominoes.

mod dominoes;
mod rules;

use std::sync::LazyLock;

use dlx_lanes::{Ended, Goal, Level};
use dlx_solver::{Found, Stop, Watch};

use self::rules::BoardRules;
use crate::{Board, By, Domino, Encoding, Puzzle};

/// Lanes learn nothing from their failures, so with fewer given dominoes too many puzzles turn out long.
const FEWEST_DOMINOES: usize = 3;
/// The steps before a puzzle is asked whether the matchings refute it, and before it is long.
const FEW_STEPS: u64 = 500;
const MOST_STEPS: u64 = 100_000;
/// Where every solution is wanted, the ordinary solver is the better one far sooner.
const MOST_STEPS_FOR_ALL: u64 = 5000;
/// A puzzle with this many tilings is unlikely to have only one grid.
const MANY_TILINGS: u64 = 16;

static RULES: LazyLock<BoardRules> = LazyLock::new(BoardRules::new);

/// Whether lanes are likely to settle a puzzle sooner than the ordinary solver.
pub(crate) fn suits(puzzle: &Puzzle) -> bool {
    puzzle.dominoes().len() >= FEWEST_DOMINOES
}

/// For each puzzle, its solutions up to a `limit`; or `None` if it has turned out long, or may have several grids where those count.
/// A grid comes with its first tiling.
pub(crate) fn search(
    puzzles: &[&Puzzle],
    by: By,
    limit: u64,
    level: Level,
    watch: &mut Watch,
) -> Result<Vec<Option<Found<Board>>>, Stop> {
    if by == By::Tilings || limit == 1 {
        let searched = tilings(puzzles, limit, level, watch)?;
        let found = searched
            .into_iter()
            .map(|tilings| tilings.map(TilingCount::into_found));
        return Ok(found.collect());
    }

    // Lanes count tilings, so grids can only be counted where all the tilings turn out to be of one.
    let searched = tilings(puzzles, MANY_TILINGS, level, watch)?;
    let found = searched
        .into_iter()
        .zip(puzzles)
        .map(|(tilings, puzzle)| tilings?.into_one_grid(puzzle));
    Ok(found.collect())
}

/// How many tilings a search has met, and one of them.
struct TilingCount {
    count: u64,
    example: Option<Board>,
}

impl TilingCount {
    const NONE: Self = Self {
        count: 0,
        example: None,
    };

    /// The result where each tiling is a solution.
    fn into_found(self) -> Found<Board> {
        match self.example {
            Some(board) => Found::new(self.count, || board),
            None => Found::NOTHING,
        }
    }

    /// The result where each grid is a solution; or `None` if the tilings may be of several grids.
    fn into_one_grid(self, puzzle: &Puzzle) -> Option<Found<Board>> {
        let board = match &self.example {
            Some(board) if self.count > 1 => board,
            _ => return Some(self.into_found()),
        };
        let has_met_all = self.count < MANY_TILINGS;
        if has_met_all && puzzle.tilings_of(board.grid()) == self.count {
            Some(Found::new(1, || puzzle.with_first_tiling(board)))
        } else {
            None
        }
    }
}

/// For each puzzle, its tilings up to a `limit`; or `None` if it has turned out long. Of one grid, the first tiling is found first.
fn tilings(
    puzzles: &[&Puzzle],
    limit: u64,
    level: Level,
    watch: &mut Watch,
) -> Result<Vec<Option<TilingCount>>, Stop> {
    let mut found = search_once(puzzles, Goal::new(limit, FEW_STEPS), level, watch)?;

    // An encoding has no options if the matchings refute its puzzle.
    let mut longer = Vec::new();
    for (found, &puzzle) in found.iter_mut().zip(puzzles) {
        if found.is_some() {
            continue;
        }
        if Encoding::new(puzzle).problem().option_count() == 0 {
            *found = Some(TilingCount::NONE);
        } else {
            longer.push(puzzle);
        }
    }

    // The rest start again, with more steps.
    let steps = if limit == 1 {
        MOST_STEPS
    } else {
        MOST_STEPS_FOR_ALL
    };
    let later = search_once(&longer, Goal::new(limit, steps), level, watch)?;
    let unsettled = found.iter_mut().filter(|found| found.is_none());
    for (found, later) in unsettled.zip(later) {
        *found = later;
    }
    Ok(found)
}

/// Searches each puzzle from its givens, for as many steps as the goal allows.
fn search_once(
    puzzles: &[&Puzzle],
    goal: Goal,
    level: Level,
    watch: &mut Watch,
) -> Result<Vec<Option<TilingCount>>, Stop> {
    let rules = &*RULES;
    let roots = rules.roots(puzzles);
    let searched = rules.search_from(roots, goal, level, watch)?;
    let found = searched
        .iter()
        .zip(puzzles)
        .map(|((ended, state), puzzle)| match ended {
            Ended::Counted(count) => Some(TilingCount {
                count,
                example: (count > 0).then(|| rules.board(state, puzzle)),
            }),
            Ended::Long => None,
        });
    Ok(found.collect())
}

/// A solution of a puzzle that does not have a certain domino, if it has one; or `None` if that has turned out long.
pub(crate) fn without(
    puzzle: &Puzzle,
    domino: Domino,
    watch: &mut Watch,
) -> Result<Option<Found<Board>>, Stop> {
    let rules = &*RULES;
    let roots = rules.roots_without(puzzle, domino);
    let goal = Goal::new(1, MOST_STEPS);
    let searched = rules.search_from(roots, goal, Level::new(), watch)?;
    for (ended, state) in searched.iter() {
        match ended {
            Ended::Counted(0) => {}
            Ended::Counted(count) => {
                return Ok(Some(Found::new(count, || rules.board(state, puzzle))));
            }
            Ended::Long => return Ok(None),
        }
    }
    Ok(Some(Found::NOTHING))
}
