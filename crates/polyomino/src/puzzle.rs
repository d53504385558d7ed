//! Pieces, puzzles and tilings, and the rules by which a tiling is judged.

use std::ops::RangeInclusive;

use crate::{Cell, Shape};

/// A named shape, and how many copies of it a tiling uses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    name: String,
    shape: Shape,
    copies: RangeInclusive<u32>,
}

impl Piece {
    /// Any number of copies, none included.
    pub const ANY: RangeInclusive<u32> = 0..=u32::MAX;

    /// A piece that is used exactly once.
    pub fn new(name: impl Into<String>, shape: Shape) -> Self {
        Self { name: name.into(), shape, copies: 1..=1 }
    }

    /// The same piece, used a number of times within the range. An empty range allows no tiling.
    #[must_use]
    pub fn with_copies(self, copies: RangeInclusive<u32>) -> Self {
        Self { copies, ..self }
    }

    /// The twelve pentominoes, by their usual letters, once each.
    pub fn pentominoes() -> Vec<Self> {
        Self::set(
            "F .##/##./.#. I ##### L ####/#... N ##../.### P ##/##/#. T ###/.#./.#. U #.#/### V #../#../### W #../##./.## X .#./###/.#. Y .#../#### Z ##./.#./.##",
        )
    }

    /// The five tetrominoes, by their usual letters, once each.
    pub fn tetrominoes() -> Vec<Self> {
        Self::set("I #### L #./#./## O ##/## S .##/##. T ###/.#.")
    }

    fn set(names_and_pictures: &str) -> Vec<Self> {
        let words: Vec<&str> = names_and_pictures.split(' ').collect();
        let piece = |pair: &[&str]| {
            let cells = pair[1]
                .split('/')
                .enumerate()
                .flat_map(|(row, marks)| marks.match_indices('#').map(move |(column, _)| (row, column)));
            Self::new(pair[0], Shape::new(cells).expect("the picture has cells"))
        };
        words.chunks(2).map(piece).collect()
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its shape.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// How many copies a tiling may use.
    pub fn copies(&self) -> RangeInclusive<u32> {
        self.copies.clone()
    }
}

/// A board to be covered with pieces, which may be turned and, unless that is ruled out, flipped.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    board: Shape,
    pieces: Vec<Piece>,
    pub(crate) flip: bool,
}

/// One copy of a piece on the board.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub struct Placement {
    /// The position of the piece in [`Puzzle::pieces`].
    pub piece: usize,
    /// The cells that it covers, in reading order.
    pub cells: Vec<Cell>,
}

/// A solution. Copies of one piece are alike, so swapping them does not make another.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Tiling {
    pub(crate) placements: Vec<Placement>,
}

/// How a tiling breaks the rules.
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
}

impl Tiling {
    /// The pieces on the board, in the reading order of their first cells.
    pub fn placements(&self) -> &[Placement] {
        &self.placements
    }
}

impl Puzzle {
    /// Cover the board with these pieces.
    pub fn new(board: Shape, pieces: impl IntoIterator<Item = Piece>) -> Self {
        Self { board, pieces: pieces.into_iter().collect(), flip: true }
    }

    /// The same puzzle, with pieces that may be turned but not flipped over.
    #[must_use]
    pub fn without_flips(self) -> Self {
        Self { flip: false, ..self }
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
        let total = |copies: fn(&Piece) -> u32| {
            self.pieces.iter().fold(0_u64, |sum, piece| {
                sum.saturating_add(u64::from(copies(piece)) * piece.shape.cells().len() as u64)
            })
        };
        total(|piece| *piece.copies.start())..=total(|piece| *piece.copies.end())
    }

    /// Judges a tiling by the rules alone.
    ///
    /// # Errors
    /// The first rule that it breaks.
    pub fn verify(&self, tiling: &Tiling) -> Result<(), Violation> {
        let fits = |placement: &Placement| {
            let both = self.pieces.get(placement.piece).zip(Shape::new(placement.cells.iter().copied()).ok());
            both.is_some_and(|(piece, shape)| piece.shape.orientations(self.flip).contains(&shape))
        };
        if let Some(at) = tiling.placements.iter().position(|placement| !fits(placement)) {
            return Err(Violation::Shape(at));
        }
        let used =
            |piece| tiling.placements.iter().filter(|placement| placement.piece == piece).count() as u32;
        if let Some(piece) =
            (0..self.pieces.len()).find(|&piece| !self.pieces[piece].copies.contains(&used(piece)))
        {
            return Err(Violation::Copies(piece));
        }
        let mut covered: Vec<Cell> =
            tiling.placements.iter().flat_map(|placement| placement.cells.iter().copied()).collect();
        covered.sort_unstable();
        if covered == self.board.cells() { Ok(()) } else { Err(Violation::Cover) }
    }
}
