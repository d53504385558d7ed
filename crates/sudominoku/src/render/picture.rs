//! What is drawn, whatever the medium.

use crate::{Board, Cell, Digit, Domino, Puzzle, SHAPE};

/// A puzzle to be drawn, with or without its solution. The givens always stand out from the rest.
#[derive(Clone, Copy, Debug)]
pub struct Picture<'a> {
    pub(super) puzzle: &'a Puzzle,
    pub(super) solution: Option<&'a Board>,
    pub(super) title: Option<&'a str>,
}

impl<'a> Picture<'a> {
    /// The givens alone.
    pub fn new(puzzle: &'a Puzzle) -> Self {
        Self {
            puzzle,
            solution: None,
            title: None,
        }
    }

    /// With the other dominoes filled in from a solution of the puzzle.
    #[must_use]
    pub fn solved(self, solution: &'a Board) -> Self {
        Self {
            solution: Some(solution),
            ..self
        }
    }

    /// With a title above it. Whatever that holds is shown as text.
    #[must_use]
    pub fn titled(self, title: &'a str) -> Self {
        Self {
            title: Some(title),
            ..self
        }
    }

    /// The dominoes to draw: all of a solution's, or else the given ones.
    pub(super) fn dominoes(&self) -> &'a [Domino] {
        self.solution
            .map_or(self.puzzle.dominoes(), Board::dominoes)
    }

    pub(super) fn singles(&self) -> impl Iterator<Item = (Cell, Digit)> {
        self.puzzle.singles().into_iter().zip(SHAPE.digits())
    }
}

/// Text with its control characters made spaces: a terminal would obey them, and XML forbids them.
pub(super) fn without_controls(text: &str) -> String {
    text.replace(
        |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'),
        " ",
    )
}

/// Text that stays text in XML and HTML.
pub(super) fn escaped(text: &str) -> String {
    without_controls(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}
