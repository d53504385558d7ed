//! Puzzles and tilings, and the rules by which a tiling is judged. Nothing here knows of exact cover.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use crate::{Cell, Piece, Point, Shape, Turning};

/// A board to be covered with pieces, which may be turned and, unless that is ruled out, flipped.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    board: Shape,
    pieces: Vec<Piece>,
    turning: Turning,
    /// Whether any cell may stay empty.
    pub(crate) gaps: bool,
    /// The cells that must stay empty.
    pub(crate) left: BTreeSet<Point>,
    /// The pieces that are on the board from the start.
    pub(crate) laid: BTreeSet<Placement>,
}

/// One copy of a piece on the board.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Placement {
    /// The position of the piece in [`Puzzle::pieces`].
    pub piece: usize,
    /// The cells that it covers, in reading order.
    pub cells: Vec<Cell>,
    /// The same, with their layers.
    pub points: Vec<Point>,
}

impl Placement {
    pub(crate) fn new(piece: usize, points: impl IntoIterator<Item = Point>) -> Self {
        let mut points = Vec::from_iter(points);
        points.sort_unstable();
        Self {
            piece,
            cells: points
                .iter()
                .map(|&[_, row, column]| (row, column))
                .collect(),
            points,
        }
    }
}

/// A solution. Copies of one piece are alike, so swapping them does not make another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tiling {
    pub(crate) placements: Vec<Placement>,
}

/// How a tiling, or a piece that is laid beforehand, breaks the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Violation {
    /// The placement at this position is not an allowed orientation of its piece.
    #[error("placement {0} does not have the shape of its piece")]
    Shape(usize),
    /// The piece at this position is used too often or too seldom.
    #[error("piece {0} is not used an allowed number of times")]
    Copies(usize),
    /// The placements do not cover each cell of the board once, and nothing else.
    #[error("the pieces do not cover the board exactly")]
    Cover,
    /// The point is not on the board, or a piece lies on it, or it is to stay empty.
    #[error("row {}, column {} is not a free cell of the board", .0[1] + 1, .0[2] + 1)]
    Taken(Point),
    /// A piece that was laid beforehand is not there.
    #[error("a piece that was laid has moved")]
    Moved,
}

impl Tiling {
    /// The pieces on the board, the laid ones too, in the reading order of their first cells.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }
}

impl Puzzle {
    /// Cover the board with these pieces.
    pub fn new(board: Shape, pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self {
            board,
            pieces: pieces.into_iter().collect(),
            turning: Turning::Freely,
            gaps: false,
            left: BTreeSet::new(),
            laid: BTreeSet::new(),
        }
    }

    /// The same puzzle, with pieces that may be moved so. Pieces that are laid already stay as they are.
    #[must_use]
    pub fn with_turning(self, turning: Turning) -> Self {
        Self { turning, ..self }
    }

    /// The same puzzle, in which any cell may stay empty.
    #[must_use]
    pub fn with_gaps(self) -> Self {
        Self { gaps: true, ..self }
    }

    /// The same puzzle, in which this cell must stay empty.
    ///
    /// # Errors
    /// If it is not on the board, or a piece lies on it.
    pub fn leaving(mut self, point: Point) -> Result<Self, Violation> {
        if !self.left.contains(&point) && !self.is_free(point) {
            return Err(Violation::Taken(point));
        }
        self.left.insert(point);
        Ok(self)
    }

    /// The same puzzle, with a copy of the piece at this position laid on these cells.
    ///
    /// # Errors
    /// If a cell is not free, the piece cannot take that shape, or it has no copy left.
    pub fn with_laid(
        mut self,
        piece: usize,
        points: impl IntoIterator<Item = Point>,
    ) -> Result<Self, Violation> {
        let placement = Placement::new(piece, BTreeSet::from_iter(points));
        if let Some(&point) = placement.points.iter().find(|&&point| !self.is_free(point)) {
            Err(Violation::Taken(point))
        } else if !self.has_its_shape(&placement) {
            Err(Violation::Shape(self.laid.len()))
        } else if *self.copies_left(piece).end() == 0 {
            Err(Violation::Copies(piece))
        } else {
            self.laid.insert(placement);
            Ok(self)
        }
    }

    /// The board.
    pub fn board(&self) -> &Shape {
        &self.board
    }

    /// The pieces.
    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// The fewest and the most cells that the pieces can cover.
    pub fn area(&self) -> RangeInclusive<u64> {
        let mut fewest = 0_u64;
        let mut most = 0_u64;
        for piece in &self.pieces {
            let size = piece.shape().cells().len() as u64;
            let copies = piece.copies();
            fewest = fewest.saturating_add(u64::from(*copies.start()) * size);
            most = most.saturating_add(u64::from(*copies.end()) * size);
        }
        fewest..=most
    }

    /// The fewest and the most cells that a tiling may cover.
    pub fn room(&self) -> RangeInclusive<u64> {
        let most = (self.board.cells().len() - self.left.len()) as u64;
        let fewest = if self.gaps { 0 } else { most };
        fewest..=most
    }

    fn is_free(&self, point: Point) -> bool {
        let is_laid = self
            .laid
            .iter()
            .any(|laid| laid.points.binary_search(&point).is_ok());
        self.board.position(point).is_some() && !self.left.contains(&point) && !is_laid
    }

    /// How many more copies of a piece a tiling may use.
    pub(crate) fn copies_left(&self, piece: usize) -> RangeInclusive<u32> {
        let laid = self.laid.iter().filter(|laid| laid.piece == piece).count() as u32;
        let copies = self.pieces[piece].copies();
        if copies.is_empty() {
            copies
        } else {
            copies.start().saturating_sub(laid)..=copies.end() - laid
        }
    }

    pub(crate) fn orientations(&self, piece: &Piece) -> Vec<Shape> {
        self.turning.orientations(piece.shape(), &self.board)
    }

    fn has_its_shape(&self, placement: &Placement) -> bool {
        let Some(piece) = self.pieces.get(placement.piece) else {
            return false;
        };
        let shape = Shape::solid(placement.points.iter().copied());
        shape.is_ok_and(|shape| self.orientations(piece).contains(&shape))
    }

    /// Judges a tiling by the rules alone.
    ///
    /// # Errors
    /// The first rule that it breaks.
    pub fn verify(&self, tiling: &Tiling) -> Result<(), Violation> {
        let placements = &tiling.placements;
        for (at, placement) in placements.iter().enumerate() {
            if !self.laid.contains(placement) && !self.has_its_shape(placement) {
                return Err(Violation::Shape(at));
            }
        }
        for (at, piece) in self.pieces.iter().enumerate() {
            let copies = placements
                .iter()
                .filter(|placement| placement.piece == at)
                .count();
            if !piece.copies().contains(&(copies as u32)) {
                return Err(Violation::Copies(at));
            }
        }
        if !self.laid.iter().all(|laid| placements.contains(laid)) {
            return Err(Violation::Moved);
        }

        let mut empty = BTreeSet::from_iter(self.board.points());
        empty.retain(|point| !self.left.contains(*point));
        for point in placements.iter().flat_map(|placement| &placement.points) {
            let was_empty = empty.remove(point);
            if !was_empty {
                return Err(Violation::Cover);
            }
        }
        if !self.gaps && !empty.is_empty() {
            return Err(Violation::Cover);
        }
        Ok(())
    }
}
