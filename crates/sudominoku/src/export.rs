//! The names in a puzzle's matrix, and what they stand for.

use dlx_puzzles::{Error, Exportable};
use dlx_solver::{OptionId, Problem};

use crate::family::Sudominoku;
use crate::{Board, Encoding, Puzzle};

const LEGEND: [&str; 9] = [
    "A Su-domino-ku as exact cover. The first line lists the items, which are the columns of the matrix:",
    "  A1    the cell in row A and column 1 is covered",
    "  rA=5  row A has a 5",
    "  c1=5  column 1 has a 5",
    "  b1=5  box 1 has a 5; the boxes are numbered in reading order",
    "  d3-7  the 3-7 domino is used",
    "Each later line is an option, which is a row of the matrix: one domino in one place. It has the cell,",
    "row, column and box of each half, and then the domino. A solution has each item exactly once.",
    "The items that the givens cover are left out, and so is every option that has one of them.",
];

impl Exportable for Sudominoku {
    fn encode_plain(&self, puzzle: &Puzzle, old: Option<Encoding>) -> Result<Encoding, Error> {
        let Some(mut encoding) = old else {
            return Ok(Encoding::plain(puzzle));
        };
        encoding.load_plain(puzzle);
        Ok(encoding)
    }

    fn problem<'a>(&self, encoding: &'a Encoding) -> &'a Problem {
        encoding.problem()
    }

    fn decode(&self, encoding: &Encoding, options: &[OptionId]) -> Board {
        encoding.decode(options)
    }

    fn legend(&self, _: &Encoding) -> Vec<String> {
        LEGEND.map(str::to_owned).into()
    }

    fn item_names(&self, encoding: &Encoding) -> Vec<String> {
        encoding.item_names()
    }

    fn option_label(&self, encoding: &Encoding, option: OptionId) -> String {
        let [(a, x), (b, y)] = encoding.domino(option).halves();
        format!("{a}={x} {b}={y}")
    }
}
