//! What the films of searches on a board have in common. A step is a node, and a film ends at the first solution.
//!
//! Whether a node is a dead end shows only after it. So a search holds each node back from the camera until the next one.

use serde::Serialize;

use super::{Camera, Film, Script};

pub const SOLVED: &str = "Solved.";
pub const EXHAUSTED: &str = "Nothing is left to try, so there is no solution.";

pub type BoardFilm = Film<BoardScene, BoardView>;

/// Something that lies on cells, which are numbered in reading order.
#[derive(Clone, Serialize)]
pub struct Piece {
    pub cells: Vec<usize>,
    /// What is written on the first cells.
    pub marks: Vec<String>,
    /// Which of several kinds it is, if they differ in colour.
    pub tint: Option<usize>,
    /// What a note calls it.
    #[serde(skip)]
    pub words: String,
}

#[derive(Clone, Serialize)]
pub struct BoardScene {
    pub rows: usize,
    pub columns: usize,
    /// The side of a box, on the board of a Sudoku.
    pub r#box: Option<usize>,
    pub givens: Vec<Piece>,
}

impl BoardScene {
    pub fn empty(rows: usize, columns: usize) -> Self {
        Self {
            rows,
            columns,
            r#box: None,
            givens: Vec::new(),
        }
    }
}

#[derive(Default, Serialize)]
pub struct BoardView {
    /// In the order that they were laid.
    pieces: Vec<Piece>,
    /// The cells that the latest choice was about.
    pub marked: Vec<usize>,
    /// The cells of a need that can no longer be met.
    blocked: Vec<usize>,
    pub extract: Option<Extract>,
}

/// The part of the matrix that a node of Dancing Links is about.
#[derive(Serialize)]
pub struct Extract {
    /// The name of the column that was chosen, and what it asks for.
    pub column: String,
    pub goal: String,
    /// Its live rows then, and which of them is being tried, from 0.
    pub rows: Vec<String>,
    pub tried: usize,
    /// The columns that this row covers.
    pub covers: Vec<String>,
    /// A column that it leaves with no row.
    pub emptied: Option<String>,
}

/// Something that a solution must do.
#[derive(Clone)]
pub struct Need {
    /// The name of its column in the matrix.
    pub name: String,
    /// Such as `cover A1`.
    pub goal: String,
    /// Where on the board. The need to use a piece has no place.
    pub cells: Vec<usize>,
}

impl Need {
    /// The verdict on a puzzle in which this need cannot be met from the start.
    pub fn hopeless(&self) -> String {
        format!("There is no way to {}, so there is no solution.", self.goal)
    }
}

/// A node of a search: some pieces are taken back, and one is laid.
pub struct Node<P, Why> {
    pub taken_back: usize,
    pub laid: P,
    pub why: Why,
}

impl<P: Copy, Why> Node<P, Why> {
    pub fn apply(&self, laid: &mut Vec<P>) {
        laid.truncate(laid.len() - self.taken_back);
        laid.push(self.laid);
    }

    /// The note and the view of this node, whose piece is the last of `pieces`.
    ///
    /// That piece was laid for `reason`, to meet the `chosen` need. It may leave no way to meet another, the `dead_end`.
    pub fn describe(
        &self,
        pieces: Vec<Piece>,
        reason: &str,
        chosen: &Need,
        dead_end: Option<&Need>,
    ) -> (String, BoardView) {
        let mut note = String::new();
        if self.taken_back > 0 {
            note += &format!("Takes back {}. ", self.taken_back);
        }
        note += &format!("{reason}: {}.", pieces[pieces.len() - 1].words);

        let mut view = BoardView {
            pieces,
            marked: chosen.cells.clone(),
            ..BoardView::default()
        };
        if let Some(need) = dead_end {
            note += &format!(" That is a dead end: there is no way to {}.", need.goal);
            view.blocked.clone_from(&need.cells);
        }
        (note, view)
    }
}

impl<S: Script> Camera<S> {
    /// Records the node that a search held back as it ended. If the reel reaches that far, the film ends with the verdict.
    pub(super) fn finish(&mut self, held: Option<S::Move>, verdict: &str) {
        if let Some(node) = held {
            let flow = self.record(node);
            if flow.is_break() {
                return;
            }
        }
        self.conclude(verdict);
    }
}
