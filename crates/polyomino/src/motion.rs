//! The 48 ways to turn and mirror a shape, and those that a piece is allowed.

use crate::{Point, Shape};

/// How pieces may be moved before they are laid. None is ever mirrored, but a flat one that is flipped over looks so.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Turning {
    /// In any way.
    #[default]
    Freely,
    /// With the same side up.
    WithoutFlips,
    /// Not at all: they lie as they are drawn.
    Never,
}

/// A symmetry of the cube.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Motion {
    /// The old axis that each new one is, and whether that runs backwards.
    axes: [usize; 3],
    reversed: [bool; 3],
}

impl Motion {
    /// The identity comes first.
    pub fn all() -> impl Iterator<Item = Self> {
        let orders = [
            [0, 1, 2],
            [0, 2, 1],
            [1, 0, 2],
            [1, 2, 0],
            [2, 0, 1],
            [2, 1, 0],
        ];
        orders.into_iter().flat_map(|axes| {
            (0..8).map(move |bits| Self {
                axes,
                reversed: [4, 2, 1].map(|bit| bits & bit != 0),
            })
        })
    }

    fn is_mirroring(self) -> bool {
        let swaps_axes = (self.axes[0] + 1) % 3 != self.axes[1];
        self.reversed
            .into_iter()
            .fold(swaps_axes, |mirrors, reversed| mirrors != reversed)
    }

    pub fn keeps_layers(self) -> bool {
        self.axes[0] == 0 && !self.reversed[0]
    }

    /// Where a point of a shape goes.
    pub fn apply(self, point: Point, shape: &Shape) -> Point {
        let along = |at: usize| {
            (
                point[self.axes[at]],
                shape.extent[self.axes[at]],
                self.reversed[at],
            )
        };
        [0, 1, 2]
            .map(along)
            .map(|(at, extent, reversed)| if reversed { extent - 1 - at } else { at })
    }

    pub fn moved(self, shape: &Shape) -> Shape {
        Shape::solid(shape.points().iter().map(|&point| self.apply(point, shape)))
            .expect("a motion keeps the size")
    }
}

impl Turning {
    /// The different shapes that a piece can take on a board. They are sorted, so two pieces are alike if their lists are equal.
    pub(crate) fn orientations(self, piece: &Shape, board: &Shape) -> Vec<Shape> {
        let is_allowed = |motion: &Motion| {
            let stays_flat = board.layers() > 1 || piece.extent[motion.axes[0]] == 1;
            !motion.is_mirroring() && stays_flat && (self == Self::Freely || motion.keeps_layers())
        };
        let motions = Motion::all()
            .take(if self == Self::Never { 1 } else { 48 })
            .filter(is_allowed);
        let mut all: Vec<Shape> = motions.map(|motion| motion.moved(piece)).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}
