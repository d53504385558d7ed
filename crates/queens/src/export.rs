//! The names in a puzzle's matrix, and what they stand for.

use dlx_puzzles::Exportable;
use dlx_solver::{OptionId, Problem};

use crate::family::Queens;
use crate::{Board, Encoding};

const LEGEND: [&str; 7] = [
    "N-Queens as exact cover. The first line lists the items, which are the columns of the matrix:",
    "  r1  row 1 has a queen",
    "  c1  column 1 has a queen",
    "  a1  a rising diagonal has a queen; they are numbered from the top left corner",
    "  b1  a falling diagonal has a queen; they are numbered from the bottom left corner",
    "Each later line is an option, which is a row of the matrix: a queen on one square. A solution has each",
    "row and column exactly once. The diagonals come after the bar, so it has each of those at most once.",
];

impl Exportable for Queens {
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
        let (row, column) = encoding.queen(option);
        format!("r{}c{}", row + 1, column + 1)
    }
}
