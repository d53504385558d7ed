//! The names in a puzzle's matrix, and what they stand for.

use dlx_puzzles::Exportable;
use dlx_solver::{OptionId, Problem};

use crate::encode::Footprint;
use crate::family::Polyominoes;
use crate::{Encoding, Tiling};

const LEGEND: [&str; 7] = [
    "A packing puzzle as exact cover. The first line lists the items, which are the columns of the matrix:",
    "  F    the piece F is used; one whose name is long or shared is #1, #2 and so on, and the gaps are #gaps",
    "  2.3  the cell in row 2 and column 3 is covered; a third number is its layer",
    "Each later line is an option, which is a row of the matrix: one piece in one place.",
    "A solution has each item exactly once, unless that item says otherwise: 2|F is needed twice, 0:3|F up to",
    "three times, and one after a lone bar at most once.",
    "A piece of which there are any number of copies has no item.",
];

impl Exportable for Polyominoes {
    fn problem<'a>(&self, encoding: &'a Encoding) -> &'a Problem {
        encoding.problem()
    }

    fn decode(&self, encoding: &Encoding, options: &[OptionId]) -> Tiling {
        encoding.decode(options)
    }

    fn legend(&self, _: &Encoding) -> Vec<String> {
        LEGEND.map(str::to_owned).into()
    }

    fn item_names(&self, encoding: &Encoding) -> Vec<String> {
        encoding.item_names()
    }

    /// Such as `piece 2 on 1.1 1.2 2.1`. Names can be shared, so a piece goes by its number.
    fn option_label(&self, encoding: &Encoding, option: OptionId) -> String {
        let Footprint { piece, cells } = &encoding.placements[option.index()];
        let cells = Vec::from_iter(cells.iter().map(|&at| encoding.cell_name(at as usize)));
        format!("piece {} on {}", piece + 1, cells.join(" "))
    }
}
