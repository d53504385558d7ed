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

/// Whether lanes are likely to settle a puzzle sooner than the ordinary solver. A killer does not suit them, since it shares its problem with no other.
pub(crate) fn suits(puzzle: &Puzzle) -> bool {
    let givens = puzzle.givens();
    if givens.shape().size() > LARGEST || !puzzle.rules().cages().is_empty() {
        return false;
    }
    if puzzle.is_plain() && givens.shape() == Shape::CLASSIC {
        let count = givens.cells.iter().filter(|digit| digit.is_some()).count();
        return count >= FEWEST_GIVENS;
    }
    true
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
        // Puzzles of one shape and with the same rules have the same empty grid, so they are searched together.
        let shape = first.givens().shape();
        let is_alike = |&at: &usize| {
            puzzles[at].givens().shape() == shape && puzzles[at].rules() == first.rules()
        };
        let (alike, others): (Vec<usize>, _) = left.into_iter().partition(is_alike);
        left = others;

        let parts = Vec::from_iter(alike.iter().map(|&at| assumptions(puzzles[at])));
        let empty =
            Puzzle::with_rules(Grid::new(shape), first.rules().clone()).expect("the rules fit");
        let decode = |options: &[OptionId]| grid_of(shape, options);
        let searched = if empty.is_plain() && shape == Shape::CLASSIC {
            CLASSIC_LANES.search(&parts, limit, watch, decode)?
        } else {
            let cover = Cover::new(&empty);
            lanes_of(&cover).search(&parts, limit, watch, decode)?
        };
        for (at, searched) in alike.into_iter().zip(searched) {
            found[at] = searched;
        }
    }
    Ok(found)
}

/// The grid of a solution of the empty grid's problem. That has an option for each cell, in order.
#[inline]
fn grid_of(shape: Shape, options: &[OptionId]) -> Grid {
    let mut grid = Grid::new(shape);
    for (position, (digit, option)) in grid.cells.iter_mut().zip(options).enumerate() {
        let first_of_cell = shape.size() * position;
        *digit = Digit::new(option.index() + 1 - first_of_cell);
    }
    grid
}
