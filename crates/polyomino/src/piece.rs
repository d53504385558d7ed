//! Pieces, and the sets of them that everyone knows.

use std::ops::RangeInclusive;

use crate::Shape;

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
        Self {
            name: name.into(),
            shape,
            copies: 1..=1,
        }
    }

    /// The same piece, used a number of times within the range. An empty range allows no tiling.
    #[must_use]
    pub fn with_copies(self, copies: RangeInclusive<u32>) -> Self {
        Self { copies, ..self }
    }

    /// The twelve pentominoes, by their usual letters, once each.
    pub fn pentominoes() -> Vec<Self> {
        Self::set(&[
            ("F", ".##/##./.#."),
            ("I", "#####"),
            ("L", "####/#..."),
            ("N", "##../.###"),
            ("P", "##/##/#."),
            ("T", "###/.#./.#."),
            ("U", "#.#/###"),
            ("V", "#../#../###"),
            ("W", "#../##./.##"),
            ("X", ".#./###/.#."),
            ("Y", ".#../####"),
            ("Z", "##./.#./.##"),
        ])
    }

    /// The five tetrominoes, by their usual letters, once each.
    pub fn tetrominoes() -> Vec<Self> {
        Self::set(&[
            ("I", "####"),
            ("L", "#./#./##"),
            ("O", "##/##"),
            ("S", ".##/##."),
            ("T", "###/.#."),
        ])
    }

    /// The seven pieces of the Soma cube, by their usual letters, once each.
    pub fn soma() -> Vec<Self> {
        Self::set(&[
            ("V", "##/#."),
            ("L", "###/#.."),
            ("T", "###/.#."),
            ("Z", "##./.##"),
            ("A", "##/#.=.#"),
            ("B", "##/#.=../#."),
            ("P", "##/#.=#."),
        ])
    }

    /// Pieces from their names and pictures. `/` parts the rows of a picture, and `=` its layers.
    fn set(names_and_pictures: &[(&str, &str)]) -> Vec<Self> {
        let mut pieces = Vec::new();
        for &(name, picture) in names_and_pictures {
            let mut points = Vec::new();
            for (layer, rows) in picture.split('=').enumerate() {
                for (row, marks) in rows.split('/').enumerate() {
                    for (column, _) in marks.match_indices('#') {
                        points.push([layer, row, column]);
                    }
                }
            }
            let shape = Shape::solid(points).expect("the picture has cells");
            pieces.push(Self::new(name, shape));
        }
        pieces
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
