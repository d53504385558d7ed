//! Many puzzles at once, each as a subproblem of its empty grid.

use std::sync::LazyLock;

use dlx_solver::{Found, Lanes, OptionId, Stop, Watch};

use crate::cover::Cover;
use crate::encode::{CLASSIC, assumptions};
use crate::{Digit, Grid, Puzzle, Shape};

/// On a larger grid most of a step goes on options that the givens have killed, and the ordinary solver is faster.
pub(crate) const LARGEST: usize = 9;
/// A plain 9x9 with fewer givens has many solutions, and takes a step for each of some fifty guesses.
const FEWEST_GIVENS: usize = 17;

static CLASSIC_LANES: LazyLock<Lanes<'static>> = LazyLock::new(|| lanes_of(&CLASSIC));

pub(crate) fn lanes_of(cover: &Cover) -> Lanes<'_> {
    Lanes::new(&cover.problem).expect("a small Sudoku with no cages is a small exact cover")
}

/// A killer does not, since it shares its problem with no other.
pub(crate) fn suits(puzzle: &Puzzle) -> bool {
    let givens = puzzle.givens();
    let is_sparse = || givens.cells.iter().filter(|digit| digit.is_some()).count() < FEWEST_GIVENS;
    givens.shape().size() <= LARGEST
        && puzzle.rules().cages().is_empty()
        && !(puzzle.is_plain() && givens.shape() == Shape::CLASSIC && is_sparse())
}

/// As [`Lanes::search`], for puzzles that suit it.
pub(crate) fn search(
    puzzles: &[&Puzzle],
    limit: u64,
    watch: &mut Watch,
) -> Result<Vec<Option<Found<Grid>>>, Stop> {
    let mut found = vec![None; puzzles.len()];
    let mut left = Vec::from_iter(0..puzzles.len());
    while let Some(first) = left.first().map(|&at| puzzles[at]) {
        let shape = first.givens().shape();
        let is_alike = |&at: &usize| {
            puzzles[at].givens().shape() == shape && puzzles[at].rules() == first.rules()
        };
        let (alike, others): (Vec<usize>, _) = left.into_iter().partition(is_alike);
        left = others;

        let parts = Vec::from_iter(alike.iter().map(|&at| assumptions(puzzles[at])));
        let empty =
            Puzzle::with_rules(Grid::new(shape), first.rules().clone()).expect("the rules fit");
        let own = (!empty.is_plain() || shape != Shape::CLASSIC).then(|| Cover::new(&empty));
        // A solution has an option for each cell, in order.
        let grid = |options: &[OptionId]| {
            let mut grid = Grid::new(shape);
            for (position, (digit, option)) in grid.cells.iter_mut().zip(options).enumerate() {
                *digit = Digit::new(option.index() + 1 - shape.size() * position);
            }
            grid
        };
        let searched = match &own {
            Some(own) => lanes_of(own).search(&parts, limit, watch, grid)?,
            None => CLASSIC_LANES.search(&parts, limit, watch, grid)?,
        };
        alike
            .into_iter()
            .zip(searched)
            .for_each(|(at, searched)| found[at] = searched);
    }
    Ok(found)
}
