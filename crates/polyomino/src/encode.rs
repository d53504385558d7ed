//! From a puzzle to a cover problem, and from chosen options back to a tiling.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use dlx_solver::{BuildError, Builder, ItemId, Limits, OptionId, Problem, Stop, Watch};

use crate::{Placement, Point, Puzzle, Shape, Tiling};

/// The most cells in all the placements together, which is a few gigabytes.
const MOST_ENTRIES: u64 = 100_000_000;
/// Gaps are pieces if at most one in this many free cells can stay empty.
const CELLS_PER_GAP: u64 = 4;
/// The most bytes in the name of an item.
const LONGEST_NAME: usize = 8;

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
    /// What each option stands for. They ascend.
    pub(crate) placements: Vec<Footprint>,
}

/// A piece in one place.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Footprint {
    /// The position of the piece in the puzzle's list. A gap comes after the last.
    pub piece: usize,
    /// The positions of its cells on the board, ascending.
    pub cells: Vec<u32>,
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
        let free = sweep(puzzle);
        let mut stocks = stocks(puzzle);
        if entries_per_anchor(&stocks) * board.cells().len() as u64 > MOST_ENTRIES {
            return Ok(Err(BuildError::TooLarge));
        }

        let mut cells_may_stay_empty = puzzle.gaps;
        if let Some(gaps) = gaps_as_pieces(puzzle, &stocks, free.len() as u64) {
            stocks.push(gaps);
            cells_may_stay_empty = false;
        }

        let mut builder = Builder::new();
        let pieces = piece_items(&mut builder, &stocks, free.len());
        let every_piece_has_item = pieces.iter().all(Option::is_some);
        let mut cells = vec![None; board.cells().len()];
        for at in free {
            let item = cell_item(&mut builder, cells_may_stay_empty, every_piece_has_item);
            cells[at] = Some(item);
        }

        let mut placements = Vec::new();
        let mut watch = Watch::new(limits.clone().nodes(u64::MAX));
        for (piece, stock) in stocks.iter().enumerate() {
            for &anchor in board.points() {
                for shape in &stock.shapes {
                    watch.tick()?;
                    let Some(covered) = covered_cells(shape, anchor, board, &cells) else {
                        continue;
                    };
                    let cell_items = covered.iter().filter_map(|&at| cells[at as usize]);
                    let items = pieces[piece].into_iter().chain(cell_items);
                    builder
                        .option(items)
                        .expect("the cells differ, and are not too many");
                    placements.push(Footprint {
                        piece,
                        cells: covered,
                    });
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
            if let Some(item) = item {
                let name = self.cell_name(at);
                names[item.index()] = if name.len() <= LONGEST_NAME {
                    name
                } else {
                    format!("@{at}")
                };
            }
        }
        for at in 0..self.puzzle.pieces().len() {
            if let Some(item) = self.pieces[at] {
                names[item.index()] = self.piece_name(at);
            }
        }
        names
    }

    fn piece_name(&self, at: usize) -> String {
        let pieces = self.puzzle.pieces();
        let name = pieces[at].name();
        let is_short = (1..=LONGEST_NAME).contains(&name.len());
        let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric());
        let is_shared = pieces.iter().filter(|other| other.name() == name).count() > 1;
        if is_short && is_plain && !is_shared {
            name.to_owned()
        } else {
            format!("#{}", at + 1)
        }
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
        let board = self.puzzle.board();
        let mut placements = Vec::new();
        for option in options {
            let Footprint { piece, cells } = &self.placements[option.index()];
            let is_gap = *piece >= self.puzzle.pieces().len();
            if !is_gap {
                let points = cells.iter().map(|&at| board.points()[at as usize]);
                placements.push(Placement::new(*piece, points));
            }
        }
        placements.extend(self.puzzle.laid.iter().cloned());
        placements.sort_unstable_by_key(|placement| placement.points[0]);
        Tiling { placements }
    }
}

/// The cells of all the shapes together, which is the most that the placements at one cell of the board can cover.
fn entries_per_anchor(stocks: &[Stock]) -> u64 {
    let shapes = stocks.iter().flat_map(|stock| &stock.shapes);
    shapes.map(|shape| shape.cells().len() as u64).sum()
}

/// Makes the item of each piece that needs one, on a board with this free `area`.
fn piece_items(builder: &mut Builder, stocks: &[Stock], area: usize) -> Vec<Option<ItemId>> {
    let mut items = Vec::new();
    for stock in stocks {
        items.push(stock.item(builder, area));
    }
    items
}

/// Makes the item of a free cell.
fn cell_item(builder: &mut Builder, may_stay_empty: bool, every_piece_has_item: bool) -> ItemId {
    if !may_stay_empty {
        builder.primary()
    } else if every_piece_has_item {
        builder.secondary()
    } else {
        // An option with no primary item would never be chosen.
        builder.primary_between(0..=1).expect("the range holds 1")
    }
}

/// The positions that a shape covers when its first cell lies on the `anchor`. `None` unless they are all free cells of the board.
fn covered_cells(
    shape: &Shape,
    anchor: Point,
    board: &Shape,
    cells: &[Option<ItemId>],
) -> Option<Vec<u32>> {
    let first = shape.points()[0];
    let position = |point: &Point| {
        // A coordinate that wraps round is far off the board.
        let moved = [0, 1, 2].map(|axis| (anchor[axis] + point[axis]).wrapping_sub(first[axis]));
        let at = board.position(moved)?;
        cells[at].is_some().then_some(at as u32)
    };
    shape.points().iter().map(position).collect()
}

/// The positions of the free cells, in the order of their items. Ties go to the first item, so this makes the
/// search sweep along the longest side, with the smallest front. That fails sooner, and lets counts be remembered.
fn sweep(puzzle: &Puzzle) -> Vec<usize> {
    let board = puzzle.board();
    let mut is_free = vec![true; board.points().len()];
    let laid = puzzle.laid.iter().flat_map(|laid| &laid.points);
    for &point in laid.chain(&puzzle.left) {
        if let Some(at) = board.position(point) {
            is_free[at] = false;
        }
    }

    let mut axes = [0, 1, 2];
    axes.sort_by_key(|&axis| Reverse(board.extent[axis]));
    let mut free = Vec::from_iter((0..is_free.len()).filter(|&at| is_free[at]));
    free.sort_by_key(|&at| axes.map(|axis| board.points()[at][axis]));
    free
}

/// The copies of a piece that are still to be laid.
struct Stock {
    /// Its orientations, in the order that makes their placements ascend.
    shapes: Vec<Shape>,
    size: usize,
    copies: RangeInclusive<u32>,
}

impl Stock {
    fn least_area(&self) -> u64 {
        u64::from(*self.copies.start()) * self.size as u64
    }

    /// Makes the item that counts its copies. It needs none if the free `area` is its only limit.
    fn item(&self, builder: &mut Builder, area: usize) -> Option<ItemId> {
        let (lo, hi) = self.copies.clone().into_inner();
        let most = (area / self.size) as u32;
        if lo == 0 && (hi == 0 || hi >= most) {
            return None;
        }
        // An empty range gets an item with no options, which no solution can satisfy.
        let item = builder.primary_between(lo..=hi.min(most).max(lo));
        Some(item.unwrap_or_else(|_| builder.primary()))
    }
}

fn stocks(puzzle: &Puzzle) -> Vec<Stock> {
    // With the wrong area there is no tiling, and a search would be slow to find that out. So the pieces then get no shapes.
    let fits = area_fits(puzzle);
    let mut stocks = Vec::new();
    for (at, piece) in puzzle.pieces().iter().enumerate() {
        let copies = puzzle.copies_left(at);
        let can_be_laid = fits && !copies.is_empty() && *copies.end() > 0;
        let mut shapes = if can_be_laid {
            puzzle.orientations(piece)
        } else {
            Vec::new()
        };
        shapes.sort_by_cached_key(offsets_from_first);
        stocks.push(Stock {
            shapes,
            size: piece.shape().cells().len(),
            copies,
        });
    }
    stocks
}

fn offsets_from_first(shape: &Shape) -> Vec<[isize; 3]> {
    let first = shape.points()[0];
    let offset = |point: &Point| [0, 1, 2].map(|axis| point[axis] as isize - first[axis] as isize);
    shape.points().iter().map(offset).collect()
}

/// The gaps as copies of a piece of one cell, if the puzzle allows gaps and they can only be few.
fn gaps_as_pieces(puzzle: &Puzzle, stocks: &[Stock], free_cells: u64) -> Option<Stock> {
    let least_area = stocks
        .iter()
        .map(Stock::least_area)
        .fold(0, u64::saturating_add);
    let most_gaps = free_cells.saturating_sub(least_area);
    if !puzzle.gaps || !area_fits(puzzle) || CELLS_PER_GAP * most_gaps > free_cells {
        return None;
    }
    let mut shapes = Vec::new();
    if most_gaps > 0 {
        shapes.push(Shape::rectangle(1, 1).expect("one cell is a shape"));
    }
    Some(Stock {
        shapes,
        size: 1,
        copies: 0..=most_gaps as u32,
    })
}

/// Whether the pieces' area can be what the board asks for.
pub(crate) fn area_fits(puzzle: &Puzzle) -> bool {
    let cells = *puzzle.room().end();
    let area = puzzle.area();
    if *area.start() > cells {
        return false;
    }
    if puzzle.gaps {
        return true;
    }

    // The optional copies must make up the rest, and they can only add a multiple of this step.
    let mut step = 0;
    for piece in puzzle.pieces() {
        if piece.copies().start() < piece.copies().end() {
            step = gcd(step, piece.shape().cells().len() as u64);
        }
    }
    cells <= *area.end() && (cells - area.start()).is_multiple_of(step)
}

fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
