//! What a kind of puzzle has to supply.

use std::fmt::Display;
use std::ops::ControlFlow;

use dlx_solver::{Count, Found, Limits, Solver, Stop, Watch};
use serde::Serialize;

use crate::error::Error;

/// A function that is shown solutions until it breaks.
pub type Visit<'a, S> = &'a mut dyn FnMut(&S) -> ControlFlow<()>;

/// A kind of puzzle that is an exact cover, together with the settings that say how to treat it.
/// Its queries fail as those of [`Solver`] do.
pub trait Family: Sync {
    /// One puzzle.
    type Puzzle;
    /// A puzzle as a cover problem.
    type Encoding;
    /// One solution.
    type Solution: Clone;

    /// Whether answers in text stand under `Puzzle k`.
    const HEADINGS: bool = false;

    /// How many puzzles it takes for lanes to pay, since a step takes as long for one as for hundreds.
    /// `None` if no puzzle [suits lanes](Self::suits_lanes).
    const FEWEST_FOR_LANES: Option<usize> = None;

    /// Encodes a puzzle, in the memory of the one before if there was one. If that can take long, it keeps to the limits.
    fn encode(
        &self,
        puzzle: &Self::Puzzle,
        old: Option<Self::Encoding>,
        limits: &Limits,
    ) -> Result<Self::Encoding, Error>;
    /// One solution.
    fn first(
        &self,
        encoding: &Self::Encoding,
        solver: &mut Solver,
    ) -> Result<Option<Self::Solution>, dlx_solver::Error>;
    /// The number of solutions.
    fn count(
        &self,
        encoding: &Self::Encoding,
        solver: &mut Solver,
    ) -> Result<Count, dlx_solver::Error>;
    /// Every solution.
    fn for_each(
        &self,
        encoding: &Self::Encoding,
        solver: &mut Solver,
        visit: Visit<'_, Self::Solution>,
    ) -> Result<(), dlx_solver::Error>;
    /// Whether a puzzle is likely to be done sooner among many others, in [`search_lanes`](Self::search_lanes).
    fn suits_lanes(&self, _puzzle: &Self::Puzzle) -> bool {
        false
    }
    /// Searches many such puzzles at once, each for up to `limit` solutions. It gives `None` for one that it leaves to the other queries.
    ///
    /// A first solution must depend on its puzzle alone. If `for_each` shows just one solution, then this and `first` must both give that one.
    fn search_lanes(
        &self,
        puzzles: &[&Self::Puzzle],
        _limit: u64,
        _watch: &mut Watch,
    ) -> Result<Vec<Option<Found<Self::Solution>>>, Stop> {
        Ok(vec![None; puzzles.len()])
    }
    /// Every solution by the textbook solver, or `None` if there is no such solver.
    fn backtrack(
        &self,
        _puzzle: &Self::Puzzle,
        _watch: &mut Watch,
        _visit: Visit<'_, Self::Solution>,
    ) -> Option<Result<(), Stop>> {
        None
    }
    /// Judges a solution by the rules alone.
    fn verify(&self, puzzle: &Self::Puzzle, solution: &Self::Solution) -> Result<(), impl Display>;
    /// Why a puzzle has no solution, if that can be told without a search.
    fn why_none(&self, _puzzle: &Self::Puzzle) -> Option<String> {
        None
    }

    /// A solution as text that ends with a newline.
    fn text(&self, puzzle: &Self::Puzzle, solution: &Self::Solution) -> String;
    /// Whether that text takes several lines, so that blank lines have to part solutions.
    fn is_block(&self, _puzzle: &Self::Puzzle) -> bool {
        true
    }
    /// A solution as the details of a [`Record`](crate::Record).
    fn details(&self, puzzle: &Self::Puzzle, solution: &Self::Solution) -> impl Serialize;
}

/// How many solutions a puzzle has, with the evidence.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(
    clippy::exhaustive_enums,
    reason = "none, one and several are all there is"
)]
pub enum Verdict<S> {
    /// It has none.
    NoSolution,
    /// It has this one only.
    Unique(S),
    /// It has these two, and perhaps more.
    Multiple(S, S),
}

/// A kind of puzzle that is meant to have one solution.
pub trait Checkable: Family {
    /// What there is to say beside a verdict: the details of a record, or lines of text.
    type Evidence: Serialize + Display;

    /// Tells whether a puzzle has no solution, one, or several.
    fn check(
        &self,
        encoding: &Self::Encoding,
        solver: &mut Solver,
    ) -> Result<Verdict<Self::Solution>, dlx_solver::Error>;
    /// The evidence for a verdict.
    fn evidence(
        &self,
        puzzle: &Self::Puzzle,
        verdict: &Verdict<Self::Solution>,
        solver: &mut Solver,
    ) -> Result<Self::Evidence, dlx_solver::Error>;
}
