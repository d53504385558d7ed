//! Polyominoes for the verbs of [`dlx_puzzles`], and the explanation of a board that cannot be tiled.

use std::fmt::Display;

use dlx_puzzles::{Family, Visit};
use dlx_solver::{Argument, Count, Diagnosis, Error, ItemId, Limits, Solver};
use serde::Serialize;

use crate::encode::area_fits;
use crate::{By, Encoding, Puzzle, Tiling};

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

#[derive(Serialize)]
struct Pieces {
    pieces: Vec<Placed>,
}

#[derive(Serialize)]
struct Placed {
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
        let pieces = tiling.placements().iter().map(|placed| Placed {
            name: puzzle.pieces()[placed.piece].name().to_owned(),
            cells: placed
                .points
                .iter()
                .map(|&[layer, row, column]| [row, column, layer][..axes].to_vec())
                .collect(),
        });
        Pieces {
            pieces: pieces.collect(),
        }
    }
}

impl Encoding {
    /// Why the problem has no solution, with the weights of an argument about it drawn on the board.
    pub fn argument_in_words(&self, argument: &Argument) -> String {
        if !area_fits(&self.puzzle) {
            return format!(
                "No allowed numbers of the pieces {} the {} cells to be covered.\n",
                if self.puzzle.gaps {
                    "fit in"
                } else {
                    "add up to"
                },
                self.puzzle.room().end()
            );
        }
        let weight = |item| {
            argument
                .weights
                .binary_search_by_key(&item, |it| it.0)
                .ok()
                .map(|at| argument.weights[at].1.to_string())
        };
        let drawn = self.draw("The pieces themselves add", "0", weight);
        format!(
            "Give the cells these weights, and let a piece weigh what it covers:\n{drawn}{}",
            argument.sums_in_words("piece")
        )
    }

    /// The items of a diagnosis of the problem, drawn on the board; nothing if it is the area that is at fault.
    pub fn items_in_words(&self, diagnosis: &Diagnosis) -> String {
        let drawn = self.draw("Pieces", "-", |item| {
            diagnosis
                .items
                .binary_search(&item)
                .ok()
                .map(|_| "#".to_owned())
        });
        let fewer = if diagnosis.stopped.is_some() {
            "; fewer may do"
        } else {
            ""
        };
        let text = format!(
            "What is marked `#` cannot all be used up, even if the rest may be left over{fewer}:\n{drawn}"
        );
        if area_fits(&self.puzzle) {
            text
        } else {
            String::new()
        }
    }

    /// The board with a mark on each cell, and then any pieces that have one.
    fn draw(&self, heading: &str, plain: &str, mark: impl Fn(ItemId) -> Option<String>) -> String {
        let board = self.puzzle.board();
        let marks = Vec::from_iter(
            self.cells
                .iter()
                .map(|item| item.map(|item| mark(item).unwrap_or_else(|| plain.to_owned()))),
        );
        let width = 2 + marks.iter().flatten().map(String::len).max().unwrap_or(1);
        let shown = |point| {
            board
                .position(point)
                .and_then(|at| marks[at].as_deref())
                .unwrap_or(".")
        };
        let text = board.picture(width, |point| format!("{:>width$}", shown(point)));
        let names = self
            .puzzle
            .pieces()
            .iter()
            .map(|piece| piece.name())
            .chain(["a gap"]);
        let marked =
            self.pieces.iter().zip(names).filter_map(|(&item, name)| {
                Some(format!("{} {}", name.escape_debug(), mark(item?)?))
            });
        let marked: Vec<String> = marked.collect();
        if marked.is_empty() {
            text
        } else {
            format!("{text}{heading}: {}\n", marked.join(", "))
        }
    }
}
