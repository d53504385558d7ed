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
    /// Whether any cell may stay empty, and those that must.
    pub(crate) gaps: bool,
    pub(crate) left: BTreeSet<Point>,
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
        let pieces = pieces.into_iter().collect();
        let left = BTreeSet::new();
        let laid = BTreeSet::new();
        Self {
            board,
            pieces,
            turning: Turning::Freely,
            gaps: false,
            left,
            laid,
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
        let is_fine = self.left.contains(&point) || self.is_free(point);
        self.left.insert(point);
        if is_fine {
            Ok(self)
        } else {
            Err(Violation::Taken(point))
        }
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
        let total = |copies: fn(RangeInclusive<u32>) -> u32| {
            let area = |piece: &Piece| {
                u64::from(copies(piece.copies())) * piece.shape().cells().len() as u64
            };
            self.pieces.iter().map(area).fold(0, u64::saturating_add)
        };
        total(|copies| *copies.start())..=total(|copies| *copies.end())
    }

    /// The fewest and the most cells that a tiling may cover.
    pub fn room(&self) -> RangeInclusive<u64> {
        let most = (self.board.cells().len() - self.left.len()) as u64;
        (if self.gaps { 0 } else { most })..=most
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
        let both = self
            .pieces
            .get(placement.piece)
            .zip(Shape::solid(placement.points.iter().copied()).ok());
        both.is_some_and(|(piece, shape)| self.orientations(piece).contains(&shape))
    }

    /// Judges a tiling by the rules alone.
    ///
    /// # Errors
    /// The first rule that it breaks.
    pub fn verify(&self, Tiling { placements }: &Tiling) -> Result<(), Violation> {
        if let Some(at) = placements
            .iter()
            .position(|it| !self.laid.contains(it) && !self.has_its_shape(it))
        {
            return Err(Violation::Shape(at));
        }
        let used = |piece| {
            placements
                .iter()
                .filter(|placement| placement.piece == piece)
                .count() as u32
        };
        if let Some(piece) = (0..self.pieces.len())
            .find(|&piece| !self.pieces[piece].copies().contains(&used(piece)))
        {
            return Err(Violation::Copies(piece));
        }
        if !self.laid.iter().all(|laid| placements.contains(laid)) {
            return Err(Violation::Moved);
        }
        let mut empty = BTreeSet::from_iter(
            self.board
                .points()
                .iter()
                .filter(|point| !self.left.contains(*point)),
        );
        let fits = placements
            .iter()
            .flat_map(|placement| &placement.points)
            .all(|point| empty.remove(point));
        if fits && (self.gaps || empty.is_empty()) {
            Ok(())
        } else {
            Err(Violation::Cover)
        }
    }
}
