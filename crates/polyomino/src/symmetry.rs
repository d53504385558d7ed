//! Telling which tilings are turned or mirrored copies of each other.

use dlx_solver::OptionId;

use crate::shape::Motion;
use crate::{Encoding, Placement, Puzzle};

/// For each symmetry of the puzzle but the identity, the image of each option.
#[derive(Default)]
pub(crate) struct Symmetries(Vec<Vec<OptionId>>);

impl Symmetries {
    pub fn of(encoding: &Encoding) -> Self {
        let (puzzle, board) = (&encoding.puzzle, encoding.puzzle.board());
        let mirrors = mirror_pieces(puzzle);
        let motions = Motion::all(mirrors.is_some()).skip(1).filter(|&motion| board.moved(motion) == *board);
        let images = |motion: Motion| {
            let image = |placement: &Placement| {
                let mut cells: Vec<_> =
                    placement.cells.iter().map(|&cell| motion.apply(cell, board.size())).collect();
                cells.sort_unstable();
                let piece = mirrors
                    .as_ref()
                    .filter(|_| motion.mirror)
                    .map_or(placement.piece, |mirrors| mirrors[placement.piece]);
                OptionId::new(
                    encoding
                        .placements
                        .binary_search(&Placement { piece, cells })
                        .expect("a symmetry maps placements to placements"),
                )
            };
            encoding.placements.iter().map(image).collect()
        };
        Self(motions.map(images).collect())
    }

    /// Whether no image of a solution comes before it. Each class of tilings has just one such
    /// member, however many of its images are equal, which dividing by the number of symmetries misses.
    pub fn is_least(&self, solution: &[OptionId], image: &mut Vec<OptionId>) -> bool {
        self.0.iter().all(|images| {
            image.clear();
            image.extend(solution.iter().map(|option| images[option.index()]));
            image.sort_unstable();
            solution <= &image[..]
        })
    }
}

/// The piece that each piece becomes in a mirror, if there is one for each.
fn mirror_pieces(puzzle: &Puzzle) -> Option<Vec<usize>> {
    let pieces = puzzle.pieces();
    let looks: Vec<_> =
        pieces.iter().map(|piece| (piece.shape().orientations(puzzle.flip), piece.copies())).collect();
    let partner = |at: usize| {
        if *pieces[at].copies().end() == 0 {
            return Some(at);
        }
        let mirrored =
            (pieces[at].shape().moved(Motion::MIRROR).orientations(puzzle.flip), pieces[at].copies());
        // Among pieces that look alike, the first goes with the first, the second with the second.
        let rank = looks[..at].iter().filter(|look| **look == looks[at]).count();
        (0..pieces.len()).filter(|&other| looks[other] == mirrored).nth(rank)
    };
    (0..pieces.len()).map(partner).collect()
}
