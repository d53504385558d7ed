//! Why a board cannot be tiled, drawn on the board itself.

use dlx_solver::{Argument, Diagnosis, ItemId};

use crate::encode::area_fits;
use crate::{Encoding, Piece};

/// The spaces before the widest mark of a cell.
const PADDING: usize = 2;

impl Encoding {
    /// Why the problem has no solution, with the weights of an argument about it drawn on the board.
    pub fn argument_in_words(&self, argument: &Argument) -> String {
        if !area_fits(&self.puzzle) {
            let verb = if self.puzzle.gaps {
                "fit in"
            } else {
                "add up to"
            };
            let cells = *self.puzzle.room().end();
            return format!(
                "No allowed numbers of the pieces {verb} the {cells} cells to be covered.\n"
            );
        }
        let weight_of = |wanted| {
            let at = argument
                .weights
                .binary_search_by_key(&wanted, |&(item, _)| item)
                .ok()?;
            let (_, weight) = argument.weights[at];
            Some(weight.to_string())
        };
        let drawn = self.draw("The pieces themselves add", "0", weight_of);
        let sums = argument.sums_in_words("piece");
        format!(
            "Give the cells these weights, and let a piece weigh what it covers:\n{drawn}{sums}"
        )
    }

    /// The items of a diagnosis of the problem, drawn on the board; nothing if it is the area that is at fault.
    pub fn items_in_words(&self, diagnosis: &Diagnosis) -> String {
        if !area_fits(&self.puzzle) {
            return String::new();
        }
        let mark = |item| {
            let is_blamed = diagnosis.items.binary_search(&item).is_ok();
            is_blamed.then(|| "#".to_owned())
        };
        let drawn = self.draw("Pieces", "-", mark);
        let fewer = if diagnosis.stopped.is_some() {
            "; fewer may do"
        } else {
            ""
        };
        format!(
            "What is marked `#` cannot all be used up, even if the rest may be left over{fewer}:\n{drawn}"
        )
    }

    /// The board with a mark on each cell, and then any pieces that have a mark, after the `heading`. A free cell with no mark shows `plain`.
    fn draw(&self, heading: &str, plain: &str, mark: impl Fn(ItemId) -> Option<String>) -> String {
        let board = self.puzzle.board();
        let mark_or_plain = |item| mark(item).unwrap_or_else(|| plain.to_owned());
        let marks = Vec::from_iter(self.cells.iter().map(|item| item.map(mark_or_plain)));
        let widest = marks.iter().flatten().map(String::len).max().unwrap_or(1);
        let width = PADDING + widest;
        let picture = board.picture(width, |point| {
            let mark = board.position(point).and_then(|at| marks[at].as_deref());
            format!("{:>width$}", mark.unwrap_or("."))
        });

        let names = self
            .puzzle
            .pieces()
            .iter()
            .map(Piece::name)
            .chain(["a gap"]);
        let mut marked = Vec::new();
        for (item, name) in self.pieces.iter().zip(names) {
            if let Some(mark) = item.and_then(&mark) {
                marked.push(format!("{} {mark}", name.escape_debug()));
            }
        }
        if marked.is_empty() {
            picture
        } else {
            format!("{picture}{heading}: {}\n", marked.join(", "))
        }
    }
}
