//! Polyominoes for the verbs of [`dlx_puzzles`].

use std::fmt::Display;

use dlx_puzzles::{Family, Visit};
use dlx_solver::{Count, Error, Limits, Solver};
use serde::Serialize;

use crate::{By, Encoding, Point, Puzzle, Tiling};

/// Packing puzzles as a [`Family`], with how to count and show their tilings.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Polyominoes {
    /// What makes two solutions different.
    pub by: By,
    /// Whether a solution is an SVG picture, rather than letters.
    pub svg: bool,
    /// Whether letters have colours.
    pub colour: bool,
}

/// A tiling, as the details of a record.
#[derive(Serialize)]
struct TilingDetails {
    pieces: Vec<PieceDetails>,
}

#[derive(Serialize)]
struct PieceDetails {
    name: String,
    /// Row and column, and then the layer if the board has several.
    cells: Vec<Vec<usize>>,
}

impl Family for Polyominoes {
    type Puzzle = Puzzle;
    type Encoding = Encoding;
    type Solution = Tiling;

    fn encode(
        &self,
        puzzle: &Puzzle,
        _: Option<Encoding>,
        limits: &Limits,
    ) -> Result<Encoding, dlx_puzzles::Error> {
        let too_large = "the board is too large for these pieces: their placements could cover over 100 million cells in all";
        Encoding::within(puzzle, limits)?.map_err(|_| dlx_puzzles::Error::TooLarge(too_large))
    }

    fn first(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Option<Tiling>, Error> {
        encoding.solve(solver)
    }

    fn count(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Count, Error> {
        encoding.count(solver, self.by)
    }

    fn for_each(
        &self,
        encoding: &Encoding,
        solver: &mut Solver,
        visit: Visit<'_, Tiling>,
    ) -> Result<(), Error> {
        encoding.for_each(solver, self.by, visit)
    }

    fn verify(&self, puzzle: &Puzzle, tiling: &Tiling) -> Result<(), impl Display> {
        puzzle.verify(tiling)
    }

    fn text(&self, puzzle: &Puzzle, tiling: &Tiling) -> String {
        if self.svg {
            tiling.svg(puzzle)
        } else {
            tiling.text(puzzle, self.colour)
        }
    }

    fn details(&self, puzzle: &Puzzle, tiling: &Tiling) -> impl Serialize {
        let axes = if puzzle.board().layers() > 1 { 3 } else { 2 };
        let coordinates = |&[layer, row, column]: &Point| [row, column, layer][..axes].to_vec();
        let pieces = tiling.placements().iter().map(|placed| PieceDetails {
            name: puzzle.pieces()[placed.piece].name().to_owned(),
            cells: placed.points.iter().map(coordinates).collect(),
        });
        TilingDetails {
            pieces: pieces.collect(),
        }
    }
}
