//! From a puzzle to a cover problem, and from chosen options back to a tiling.

use dlx_solver::{BuildError, Builder, ItemId, Limits, OptionId, Problem, Stop, Watch};

use crate::{Piece, Placement, Puzzle, Shape, Tiling};

/// The most cells in all the placements together, which is a few gigabytes.
const MOST_ENTRIES: usize = 100_000_000;

/// A puzzle as a cover problem: an item for each cell and for each piece whose copies are bounded,
/// and an option for each placement.
#[derive(Clone, Debug)]
pub struct Encoding {
    pub(crate) puzzle: Puzzle,
    problem: Problem,
    /// The item of each cell, in reading order.
    pub(crate) cells: Vec<ItemId>,
    /// The item of each piece that has one.
    pub(crate) pieces: Vec<Option<ItemId>>,
    /// What each option does, in ascending order.
    pub(crate) placements: Vec<Placement>,
}

impl Encoding {
    /// Encodes a puzzle.
    ///
    /// # Errors
    /// [`BuildError::TooLarge`] if the placements could cover over 100 million cells in all.
    pub fn new(puzzle: &Puzzle) -> Result<Self, BuildError> {
        Self::within(puzzle, &Limits::new()).expect("there are no limits")
    }

    /// The same, under a deadline or a cancellation flag: a large board takes seconds.
    pub(crate) fn within(puzzle: &Puzzle, limits: &Limits) -> Result<Result<Self, BuildError>, Stop> {
        let board = puzzle.board();
        let mut builder = Builder::new();
        let pieces: Vec<_> = puzzle
            .pieces()
            .iter()
            .map(|piece| piece_item(&mut builder, piece, board.cells().len()))
            .collect();
        // Ties go to the first item, so this makes the search sweep along the longer side, with the
        // shorter front. That fails sooner, and lets counts be remembered.
        let mut sweep: Vec<usize> = (0..board.cells().len()).collect();
        if board.size().0 < board.size().1 {
            sweep.sort_by_key(|&at| board.cells()[at].1);
        }
        let mut cells = vec![ItemId::new(0); sweep.len()];
        sweep.into_iter().for_each(|at| cells[at] = builder.primary());

        let (shapes, mut placements, mut watch) =
            (shapes(puzzle), Vec::new(), Watch::new(limits.clone().nodes(u64::MAX)));
        let size: u64 = shapes.iter().flatten().map(|shape| shape.cells().len() as u64).sum();
        if size * board.cells().len() as u64 > MOST_ENTRIES as u64 {
            return Ok(Err(BuildError::TooLarge));
        }
        for (piece, shapes) in shapes.iter().enumerate() {
            // Put each shape's first cell, which is in its top row, on each cell of the board.
            for (&(top, anchor), shape) in
                board.cells().iter().flat_map(|cell| shapes.iter().map(move |shape| (cell, shape)))
            {
                watch.tick()?;
                let Some(left) = anchor.checked_sub(shape.cells()[0].1) else { continue };
                let covered = shape.cells().iter().map(|&(row, column)| (top + row, left + column));
                let Some(items) = covered
                    .clone()
                    .map(|cell| Some(cells[board.position(cell)?]))
                    .collect::<Option<Vec<_>>>()
                else {
                    continue;
                };
                builder
                    .option(pieces[piece].into_iter().chain(items))
                    .expect("the cells differ, and are not too many");
                placements.push(Placement { piece, cells: covered.collect() });
            }
        }
        Ok(Ok(Self { puzzle: puzzle.clone(), problem: builder.build(), cells, pieces, placements }))
    }

    /// The cover problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// A name of at most 8 bytes for each item, in order. A cell is `row.column`, from 1. A piece has
    /// its own name if that is short, plain and not shared, and is `#1`, `#2` and so on if not.
    pub fn item_names(&self) -> Vec<String> {
        let mut names = vec![String::new(); self.problem.item_count()];
        for (at, (item, &(row, column))) in self.cells.iter().zip(self.puzzle.board().cells()).enumerate() {
            let name = format!("{}.{}", row + 1, column + 1);
            names[item.index()] = if name.len() <= 8 { name } else { format!("@{at}") };
        }
        let pieces = self.puzzle.pieces();
        for (at, (item, name)) in self.pieces.iter().zip(pieces.iter().map(Piece::name)).enumerate() {
            let plain =
                (1..=8).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
            let own = plain && pieces.iter().filter(|other| other.name() == name).count() == 1;
            if let Some(item) = item {
                names[item.index()] = if own { name.to_owned() } else { format!("#{}", at + 1) };
            }
        }
        names
    }

    /// The tiling of a solution.
    ///
    /// # Panics
    /// If an option is not of this problem.
    pub fn decode(&self, options: &[OptionId]) -> Tiling {
        let mut placements: Vec<Placement> =
            options.iter().map(|option| self.placements[option.index()].clone()).collect();
        placements.sort_unstable_by_key(|placement| placement.cells[0]);
        Tiling { placements }
    }
}

/// A piece needs no item if the board is its only limit.
fn piece_item(builder: &mut Builder, piece: &Piece, area: usize) -> Option<ItemId> {
    let (lo, hi) = piece.copies().into_inner();
    let most = (area / piece.shape().cells().len()) as u32;
    if lo == 0 && (hi == 0 || hi >= most) {
        return None;
    }
    // An empty range gets an item with no options, which no solution can satisfy.
    Some(builder.primary_between(lo..=hi.min(most).max(lo)).unwrap_or_else(|_| builder.primary()))
}

/// Whether the board is within the pieces' area, and what the optional copies must add to their
/// least area is a multiple of what they can.
pub(crate) fn area_fits(puzzle: &Puzzle) -> bool {
    fn divisor(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { divisor(b, a % b) }
    }
    let (cells, area) = (puzzle.board().cells().len() as u64, puzzle.area());
    let optional = puzzle.pieces().iter().filter(|piece| piece.copies().start() < piece.copies().end());
    let step = optional.fold(0, |step, piece| divisor(step, piece.shape().cells().len() as u64));
    area.contains(&cells) && (cells - area.start()).is_multiple_of(step)
}

/// The orientations in which each piece may be used, in the order that makes their placements ascend.
fn shapes(puzzle: &Puzzle) -> Vec<Vec<Shape>> {
    // With the wrong area there is no tiling, and a search would be slow to find that out.
    let fits = area_fits(puzzle);
    let orientations = |piece: &Piece| {
        let is_usable = fits && !piece.copies().is_empty() && *piece.copies().end() > 0;
        let mut shapes = if is_usable { piece.shape().orientations(puzzle.flip) } else { Vec::new() };
        shapes.sort_by_cached_key(|shape| {
            Vec::from_iter(shape.cells().iter().map(|it| (it.0, it.1 as isize - shape.cells()[0].1 as isize)))
        });
        shapes
    };
    puzzle.pieces().iter().map(orientations).collect()
}
