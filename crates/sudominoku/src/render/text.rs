//! The picture in box-drawing characters.

use std::fmt::Write;

use super::{Picture, without_controls};
use crate::{Cell, SHAPE};

/// Where four strokes meet, each absent, light or heavy: up, right, down and left, as digits in base 3.
const JOINTS: &str =
    " ╴╸╷┐┑╻┒┓╶─╾┌┬┭┎┰┱╺╼━┍┮┯┏┲┳╵┘┙│┤┥╽┧┪└┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋";

/// The ANSI codes for a single, for half of a given domino, and for any other digit.
const BOLD_YELLOW: &str = "1;33";
const BOLD: &str = "1";
const BLUE: &str = "34";

/// What is drawn on one side of a cell.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stroke {
    /// Inside a domino, or outside the board.
    None,
    /// Between two empty cells.
    Dotted,
    /// Around a piece.
    Light,
    /// Around a box.
    Heavy,
}

impl Stroke {
    fn horizontal(self) -> &'static str {
        match self {
            Self::None => "   ",
            Self::Dotted => "┈┈┈",
            Self::Light => "───",
            Self::Heavy => "━━━",
        }
    }

    fn vertical(self) -> char {
        match self {
            Self::None => ' ',
            Self::Dotted => '┊',
            Self::Light => '│',
            Self::Heavy => '┃',
        }
    }

    /// Its digit in the number of a joint.
    fn weight(self) -> usize {
        match self {
            Self::None => 0,
            Self::Dotted | Self::Light => 1,
            Self::Heavy => 2,
        }
    }
}

impl Picture<'_> {
    /// As lines of text. A single is `(5)`, and half of a given domino is `[5]`. With `colour`, ANSI
    /// codes also make the givens bold and the rest blue.
    pub fn text(&self, colour: bool) -> String {
        let mut out = self
            .title
            .map_or_else(String::new, |title| without_controls(title) + "\n");
        out.push_str("    1   2   3   4   5   6   7   8   9\n");
        for row in 0..9 {
            self.write_rule(&mut out, row);
            self.write_row(&mut out, row, colour);
        }
        self.write_rule(&mut out, 9);
        out
    }

    /// The line of strokes above a row.
    fn write_rule(&self, out: &mut String, row: usize) {
        out.push_str("  ");
        for column in 0..9 {
            out.push(self.joint(row, column));
            out.push_str(self.above(row, column).horizontal());
        }
        out.push(self.joint(row, 9));
        out.push('\n');
    }

    /// The letter of a row, and its cells with the strokes between them.
    fn write_row(&self, out: &mut String, row: usize, colour: bool) {
        out.push(char::from(b'A' + row as u8));
        out.push(' ');
        for column in 0..9 {
            out.push(self.left_of(row, column).vertical());
            self.write_cell(out, Cell::new(row, column), colour);
        }
        out.push(self.left_of(row, 9).vertical());
        out.push('\n');
    }

    /// The character at the top left corner of a cell.
    fn joint(&self, row: usize, column: usize) -> char {
        // Before the first row or column the number wraps round, so it is off the board, where there is no stroke.
        let up = self.left_of(row.wrapping_sub(1), column);
        let right = self.above(row, column);
        let down = self.left_of(row, column);
        let left = self.above(row, column.wrapping_sub(1));
        let number = 27 * up.weight() + 9 * right.weight() + 3 * down.weight() + left.weight();
        JOINTS
            .chars()
            .nth(number)
            .expect("any four strokes have a joint")
    }

    fn write_cell(&self, out: &mut String, cell: Cell, colour: bool) {
        let given = self.puzzle.givens()[cell];
        let solved = self.solution.and_then(|board| board.grid()[cell]);
        let Some(digit) = given.or(solved) else {
            return out.push_str("   ");
        };
        let ([open, close], style) = if self.puzzle.singles().contains(&cell) {
            (['(', ')'], BOLD_YELLOW)
        } else if given.is_some() {
            (['[', ']'], BOLD)
        } else {
            ([' ', ' '], BLUE)
        };
        let _ = if colour {
            write!(out, "\x1b[{style}m{open}{digit}{close}\x1b[0m")
        } else {
            write!(out, "{open}{digit}{close}")
        };
    }

    fn left_of(&self, row: usize, column: usize) -> Stroke {
        if row < 9 {
            self.stroke(column, |column| Cell::new(row, column))
        } else {
            Stroke::None
        }
    }

    fn above(&self, row: usize, column: usize) -> Stroke {
        if column < 9 {
            self.stroke(row, |row| Cell::new(row, column))
        } else {
            Stroke::None
        }
    }

    /// The stroke before the cell at some place along a row or a column.
    fn stroke(&self, at: usize, cell: impl Fn(usize) -> Cell) -> Stroke {
        if at.is_multiple_of(SHAPE.size()) {
            return Stroke::Heavy;
        }
        let cells = [cell(at - 1), cell(at)];
        let is_empty = |cell: Cell| self.solution.is_none() && self.puzzle.givens()[cell].is_none();
        if self.dominoes().iter().any(|domino| domino.cells == cells) {
            Stroke::None
        } else if at.is_multiple_of(3) {
            Stroke::Heavy
        } else if cells.into_iter().all(is_empty) {
            Stroke::Dotted
        } else {
            Stroke::Light
        }
    }
}
