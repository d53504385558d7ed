//! The names in a puzzle's matrix, and what they stand for.

use dlx_puzzles::Exportable;
use dlx_solver::{OptionId, Problem};

use crate::family::Sudoku;
use crate::{Constraint, Encoding, Grid, Unit};

impl Exportable for Sudoku {
    fn problem<'a>(&self, encoding: &'a Encoding) -> &'a Problem {
        encoding.problem()
    }

    fn decode(&self, encoding: &Encoding, options: &[OptionId]) -> Grid {
        encoding.decode(options)
    }

    fn legend(&self, encoding: &Encoding) -> Vec<String> {
        let has =
            |is_of_kind: fn(&Constraint) -> bool| encoding.own().constraints.iter().any(is_of_kind);
        let mut lines = vec![
            "A Sudoku as exact cover. The first line lists the items, which are the columns of the matrix:",
            "  A1    the cell in row A and column 1 is filled",
            "  rA=2  row A has a 2",
            "  c1=2  column 1 has a 2",
        ];
        if has(|it| matches!(it, Constraint::Digit(Unit::Region(_), _))) {
            lines.push("  b1=2  region 1 has a 2");
        } else {
            lines.push("  b1=2  box 1 has a 2; the boxes are numbered in reading order");
        }
        if has(|it| matches!(it, Constraint::Digit(Unit::Diagonal(_), _))) {
            lines.push("  x1=2  the diagonal from A1 has a 2; x2 is the other diagonal");
        }
        if has(|it| matches!(it, Constraint::Sum(_))) {
            lines.push(
                "  k1    cage 1 takes one of the sets of digits that make its sum; each set is an option",
            );
            lines.push("  k1=2  a cell of cage 1 has a 2, or else its set leaves out the 2");
        }
        lines.extend([
            "Each later line is an option, which is a row of the matrix: one digit in one cell.",
            "A solution has each item exactly once.",
            "The items that the givens cover are left out, and so is every option that has one of them.",
        ]);
        lines.into_iter().map(str::to_owned).collect()
    }

    fn item_names(&self, encoding: &Encoding) -> Vec<String> {
        encoding.item_names()
    }

    /// Such as `A1=5`, or `k1 without 3 4` for the set of a cage.
    fn option_label(&self, encoding: &Encoding, option: OptionId) -> String {
        let cover = encoding.own();
        if let Some((cell, digit)) = cover.moves.get(option.index()) {
            return format!("{cell}={digit}");
        }
        let word = |constraint: Constraint| match constraint {
            Constraint::Caged(_, digit) => digit.to_string(),
            _ => format!("{} without", constraint.name()),
        };
        let constraints = cover
            .problem
            .entries(option)
            .map(|entry| cover.constraints[entry.item.index()]);
        Vec::from_iter(constraints.map(word)).join(" ")
    }
}
