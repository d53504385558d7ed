//! From a puzzle to a cover problem, and from chosen options back to a tiling.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use dlx_solver::{BuildError, Builder, ItemId, Limits, OptionId, Problem, Stop, Watch};

use crate::{Piece, Placement, Point, Puzzle, Shape, Tiling};

/// The most cells in all the placements together, which is a few gigabytes.
const MOST_ENTRIES: u64 = 100_000_000;

/// A puzzle as a cover problem: an item for each free cell and for each piece whose copies are bounded,
/// and an option for each placement.
///
/// Cells that may stay empty are items that need no option. But where the gaps are few, a gap is one more kind of piece, so
/// that the search can branch on the cells and sees when too many are cut off.
#[derive(Clone, Debug)]
pub struct Encoding {
    pub(crate) puzzle: Puzzle,
    problem: Problem,
    /// The item of each cell that is free, in reading order.
    pub(crate) cells: Vec<Option<ItemId>>,
    /// The item of each piece that has one; then, if gaps are pieces, theirs.
    pub(crate) pieces: Vec<Option<ItemId>>,
    /// The piece of each option, and the positions of its cells on the board, in ascending order.
    pub(crate) placements: Vec<(usize, Vec<u32>)>,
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
    pub(crate) fn within(
        puzzle: &Puzzle,
        limits: &Limits,
    ) -> Result<Result<Self, BuildError>, Stop> {
        let board = puzzle.board();
        let mut builder = Builder::new();
        let free = sweep(puzzle);
        let mut kinds = kinds(puzzle);
        let size: u64 = kinds
            .iter()
            .flat_map(|kind| &kind.shapes)
            .map(|shape| shape.cells().len() as u64)
            .sum();
        if size * board.cells().len() as u64 > MOST_ENTRIES {
            return Ok(Err(BuildError::TooLarge));
        }
        let spare = (free.len() as u64).saturating_sub(
            kinds
                .iter()
                .map(Kind::least_area)
                .fold(0, u64::saturating_add),
        );
        let has_fillers = puzzle.gaps && area_fits(puzzle) && 4 * spare <= free.len() as u64;
        if has_fillers {
            kinds.push(Kind {
                shapes: Vec::from_iter(Shape::rectangle(1, 1).ok().filter(|_| spare > 0)),
                size: 1,
                copies: 0..=spare as u32,
            });
        }
        let pieces: Vec<_> = kinds
            .iter()
            .map(|kind| kind.item(&mut builder, free.len()))
            .collect();
        let mut cells = vec![None; board.cells().len()];
        for at in free {
            cells[at] = Some(match puzzle.gaps && !has_fillers {
                false => builder.primary(),
                true if pieces.iter().all(Option::is_some) => builder.secondary(),
                true => builder.primary_between(0..=1).expect("the range holds 1"),
            });
        }

        let mut placements = Vec::new();
        let mut watch = Watch::new(limits.clone().nodes(u64::MAX));
        for (piece, Kind { shapes, .. }) in kinds.iter().enumerate() {
            // Put each shape's first cell on each cell of the board.
            for (&anchor, shape) in board
                .points()
                .iter()
                .flat_map(|point| shapes.iter().map(move |shape| (point, shape)))
            {
                watch.tick()?;
                let position = |point: &Point| {
                    let moved = [0, 1, 2].map(|axis| {
                        (anchor[axis] + point[axis]).wrapping_sub(shape.points()[0][axis])
                    });
                    board
                        .position(moved)
                        .filter(|&at| cells[at].is_some())
                        .map(|at| at as u32)
                };
                if let Some(covered) = shape
                    .points()
                    .iter()
                    .map(position)
                    .collect::<Option<Vec<u32>>>()
                {
                    let items = pieces[piece]
                        .into_iter()
                        .chain(covered.iter().filter_map(|&at| cells[at as usize]));
                    builder
                        .option(items)
                        .expect("the cells differ, and are not too many");
                    placements.push((piece, covered));
                }
            }
        }
        Ok(Ok(Self {
            puzzle: puzzle.clone(),
            problem: builder.build(),
            cells,
            pieces,
            placements,
        }))
    }

    /// The cover problem.
    pub fn problem(&self) -> &Problem {
        &self.problem
    }

    /// A name of at most 8 bytes for each item, in order. A cell is `row.column` or `row.column.layer`, from 1. A piece has
    /// its own name if that is short, plain and not shared, and is `#1`, `#2` and so on if not. The gaps are `#gaps`.
    pub fn item_names(&self) -> Vec<String> {
        let mut names = vec!["#gaps".to_owned(); self.problem.item_count()];
        for (at, item) in self.cells.iter().enumerate() {
            let name = self.cell_name(at);
            if let Some(item) = item {
                names[item.index()] = if name.len() <= 8 {
                    name
                } else {
                    format!("@{at}")
                };
            }
        }
        let pieces = self.puzzle.pieces();
        for (at, (item, name)) in self
            .pieces
            .iter()
            .zip(pieces.iter().map(Piece::name))
            .enumerate()
        {
            let plain = (1..=8).contains(&name.len())
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric());
            let own = plain && pieces.iter().filter(|other| other.name() == name).count() == 1;
            if let Some(item) = item {
                names[item.index()] = if own {
                    name.to_owned()
                } else {
                    format!("#{}", at + 1)
                };
            }
        }
        names
    }

    pub(crate) fn cell_name(&self, position: usize) -> String {
        let board = self.puzzle.board();
        let [layer, row, column] = board.points()[position].map(|at| at + 1);
        if board.layers() > 1 {
            format!("{row}.{column}.{layer}")
        } else {
            format!("{row}.{column}")
        }
    }

    /// The tiling of a solution.
    ///
    /// # Panics
    /// If an option is not of this problem.
    pub fn decode(&self, options: &[OptionId]) -> Tiling {
        let Self {
            puzzle, placements, ..
        } = self;
        let chosen = options
            .iter()
            .map(|option| &placements[option.index()])
            .filter(|it| it.0 < puzzle.pieces().len());
        let placed = chosen.map(|(piece, cells)| {
            Placement::new(
                *piece,
                cells.iter().map(|&at| puzzle.board().points()[at as usize]),
            )
        });
        let mut placements = Vec::from_iter(placed.chain(puzzle.laid.iter().cloned()));
        placements.sort_unstable_by_key(|placement| placement.points[0]);
        Tiling { placements }
    }
}

/// The positions of the free cells, in the order of their items. Ties go to the first item, so this makes the
/// search sweep along the longest side, with the smallest front. That fails sooner, and lets counts be remembered.
fn sweep(puzzle: &Puzzle) -> Vec<usize> {
    let board = puzzle.board();
    let mut axes = [0, 1, 2];
    let mut is_free = vec![true; board.points().len()];
    let taken = puzzle
        .laid
        .iter()
        .flat_map(|laid| &laid.points)
        .chain(&puzzle.left);
    taken
        .filter_map(|&point| board.position(point))
        .for_each(|at| is_free[at] = false);
    axes.sort_by_key(|&axis| Reverse(board.extent[axis]));
    let mut free = Vec::from_iter((0..is_free.len()).filter(|&at| is_free[at]));
    free.sort_by_key(|&at| axes.map(|axis| board.points()[at][axis]));
    free
}

/// A piece as it is still to be laid.
struct Kind {
    /// Its orientations, in the order that makes their placements ascend.
    shapes: Vec<Shape>,
    size: usize,
    copies: RangeInclusive<u32>,
}

impl Kind {
    fn least_area(&self) -> u64 {
        u64::from(*self.copies.start()) * self.size as u64
    }

    /// It needs no item if the board is its only limit.
    fn item(&self, builder: &mut Builder, area: usize) -> Option<ItemId> {
        let (lo, hi) = self.copies.clone().into_inner();
        let most = (area / self.size) as u32;
        if lo == 0 && (hi == 0 || hi >= most) {
            return None;
        }
        // An empty range gets an item with no options, which no solution can satisfy.
        Some(
            builder
                .primary_between(lo..=hi.min(most).max(lo))
                .unwrap_or_else(|_| builder.primary()),
        )
    }
}

fn kinds(puzzle: &Puzzle) -> Vec<Kind> {
    // With the wrong area there is no tiling, and a search would be slow to find that out.
    let fits = area_fits(puzzle);
    let kind = |(at, piece): (usize, &Piece)| {
        let copies = puzzle.copies_left(at);
        let mut shapes = if fits && !copies.is_empty() && *copies.end() > 0 {
            puzzle.orientations(piece)
        } else {
            Vec::new()
        };
        shapes.sort_by_cached_key(|shape| {
            let from_first = |point: &Point| {
                [0, 1, 2].map(|axis| point[axis] as isize - shape.points()[0][axis] as isize)
            };
            Vec::from_iter(shape.points().iter().map(from_first))
        });
        Kind {
            shapes,
            size: piece.shape().cells().len(),
            copies,
        }
    };
    puzzle.pieces().iter().enumerate().map(kind).collect()
}

/// Whether the pieces' area can be what the board asks for. Without gaps, what the optional copies must add to the
/// least area has to be a multiple of what they can.
pub(crate) fn area_fits(puzzle: &Puzzle) -> bool {
    fn divisor(a: u64, b: u64) -> u64 {
        if b == 0 { a } else { divisor(b, a % b) }
    }
    let cells = *puzzle.room().end();
    let area = puzzle.area();
    let optional = puzzle
        .pieces()
        .iter()
        .filter(|piece| piece.copies().start() < piece.copies().end());
    let step = optional.fold(0, |step, piece| {
        divisor(step, piece.shape().cells().len() as u64)
    });
    *area.start() <= cells
        && (puzzle.gaps || cells <= *area.end() && (cells - area.start()).is_multiple_of(step))
}
