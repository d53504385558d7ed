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
    /// For each new axis, the old one that it is.
    axes: [usize; 3],
    /// For each new axis, whether it runs backwards.
    reversed: [bool; 3],
}

impl Motion {
    const IDENTITY: Self = Self {
        axes: [0, 1, 2],
        reversed: [false; 3],
    };

    /// All 48. The identity comes first.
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

    /// A swap of two axes is a reflection, and so is each reversal. An even number of reflections make a turn.
    fn is_mirroring(self) -> bool {
        let swaps_axes = (self.axes[0] + 1) % 3 != self.axes[1];
        let [layers, rows, columns] = self.reversed;
        swaps_axes ^ layers ^ rows ^ columns
    }

    pub fn keeps_layers(self) -> bool {
        self.axes[0] == 0 && !self.reversed[0]
    }

    /// Where a point of a shape goes.
    pub fn apply(self, point: Point, shape: &Shape) -> Point {
        [0, 1, 2].map(|axis| {
            let old = self.axes[axis];
            if self.reversed[axis] {
                shape.extent[old] - 1 - point[old]
            } else {
                point[old]
            }
        })
    }

    pub fn moved(self, shape: &Shape) -> Shape {
        let points = shape.points().iter().map(|&point| self.apply(point, shape));
        Shape::solid(points).expect("a motion keeps the size")
    }
}

impl Turning {
    fn allows(self, motion: Motion) -> bool {
        match self {
            Self::Freely => !motion.is_mirroring(),
            Self::WithoutFlips => !motion.is_mirroring() && motion.keeps_layers(),
            Self::Never => motion == Motion::IDENTITY,
        }
    }

    /// The different shapes that a piece can take on a board. They are sorted, so two pieces are alike if their lists are equal.
    pub(crate) fn orientations(self, piece: &Shape, board: &Shape) -> Vec<Shape> {
        let mut all = Vec::new();
        for motion in Motion::all() {
            let lies_flat = piece.extent[motion.axes[0]] == 1;
            if self.allows(motion) && (lies_flat || board.layers() > 1) {
                all.push(motion.moved(piece));
            }
        }
        all.sort_unstable();
        all.dedup();
        all
    }
}
