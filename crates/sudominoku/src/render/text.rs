//! The picture in box-drawing characters.

use std::fmt::Write;

use super::{Picture, without_controls};
use crate::{Cell, SHAPE};

/// Where four strokes meet, each absent, light or heavy: up, right, down and left, as digits in base 3.
const JOINTS: &str =
    " ╴╸╷┐┑╻┒┓╶─╾┌┬┭┎┰┱╺╼━┍┮┯┏┲┳╵┘┙│┤┥╽┧┪└┴┵├┼┽┟╁╅┕┶┷┝┾┿┢╆╈╹┚┛╿┦┩┃┨┫┖┸┹┞╀╃┠╂╉┗┺┻┡╄╇┣╊╋";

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
        for row in 0..=9 {
            out.push_str("  ");
            for column in 0..=9 {
                let before = |at: usize| at.wrapping_sub(1);
                let strokes = [
                    self.left_of(before(row), column),
                    self.above(row, column),
                    self.left_of(row, column),
                    self.above(row, before(column)),
                ];
                out.extend(
                    JOINTS.chars().nth(
                        strokes
                            .iter()
                            .fold(0, |joint, stroke| 3 * joint + stroke.weight()),
                    ),
                );
                if column < 9 {
                    out.push_str(["   ", "┈┈┈", "───", "━━━"][strokes[1] as usize]);
                }
            }
            out.push('\n');
            if row < 9 {
                out.extend([char::from(b'A' + row as u8), ' ']);
                for column in 0..=9 {
                    out.push([' ', '┊', '│', '┃'][self.left_of(row, column) as usize]);
                    if column < 9 {
                        self.write_cell(&mut out, Cell::new(row, column), colour);
                    }
                }
                out.push('\n');
            }
        }
        out
    }

    fn write_cell(&self, out: &mut String, cell: Cell, colour: bool) {
        let ([open, close], style, digit) = match (
            self.puzzle.givens()[cell],
            self.solution.and_then(|board| board.grid()[cell]),
        ) {
            (Some(digit), _) if self.puzzle.singles().contains(&cell) => {
                (['(', ')'], "1;33", digit)
            }
            (Some(digit), _) => (['[', ']'], "1", digit),
            (None, Some(digit)) => ([' ', ' '], "34", digit),
            (None, None) => return out.push_str("   "),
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
        if self.dominoes().iter().any(|domino| domino.cells == cells) {
            Stroke::None
        } else if at.is_multiple_of(3) {
            Stroke::Heavy
        } else if self.solution.is_none()
            && cells
                .iter()
                .all(|&cell| self.puzzle.givens()[cell].is_none())
        {
            Stroke::Dotted
        } else {
            Stroke::Light
        }
    }
}
