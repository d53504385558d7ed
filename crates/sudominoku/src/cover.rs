//! The items and options of a puzzle, or of what the masks leave of it.
//!
//! The items are the 81 cells, the 243 digits of rows, columns and boxes, and the 36 dominoes, less
//! those that are covered already. An option is one domino in one place, so it has nine items: two
//! cells, three digit items for each, and the domino. A cell whose digit is settled needs no digit items.

use dlx_solver::{Builder, ItemId, OptionId, Problem};
use dlx_sudoku::masks::{Cells, cell};
use dlx_sudoku::{Digits, Items};

use crate::masks::{Impossible, Joins, Masks};
use crate::matching::match_digits;
use crate::{Board, Cell, Domino, Grid, Puzzle};

/// From so many given dominoes on, the search of a whole puzzle is too small to repay the matching arguments.
const SMALL: usize = 16;
/// The same for matching digits to the cells that the masks leave open, up to so many.
const FEW_OPEN: usize = 46;

#[derive(Clone, Debug, Default)]
pub(crate) struct Cover {
    builder: Builder,
    pub items: Items,
    /// What each option does. For a whole puzzle they ascend.
    pub placements: Vec<Domino>,
    /// The dominoes that the masks have laid.
    laid: Vec<Domino>,
    /// For each cell, the items that each of its digits covers.
    halves: Vec<[[ItemId; 4]; 9]>,
    /// The options, end to end, and where each ends.
    entries: Vec<ItemId>,
    ends: Vec<usize>,
}

impl Cover {
    pub fn by(encode: impl FnOnce(&mut Self)) -> Box<Self> {
        let mut cover = Box::default();
        encode(&mut cover);
        cover
    }

    /// Every placement that does not clash with a given, less those that the matchings rule out if those are wanted.
    pub fn encode_whole(&mut self, puzzle: &Puzzle, with_matchings: bool) {
        self.clear();
        self.items.declare(&mut self.builder, &puzzle.sudoku);
        let (mut masks, mut digits) = (Masks::new(puzzle), [0; 81]);
        masks.free.positions().for_each(|at| digits[at] = self.items.candidates(cell(at)).bits());
        let is_matched = with_matchings && puzzle.dominoes().len() < SMALL;
        if is_matched && (masks.match_cells().is_err() || !match_digits(masks.free, &mut digits)) {
            masks.joins = Joins::default();
        }
        self.add_options(&masks, masks.free, &digits);
    }

    /// Only what the rules on masks leave open.
    pub fn encode_rest(&mut self, puzzle: &Puzzle) {
        self.clear();
        let mut masks = Masks::new(puzzle);
        if let Err(Impossible) = masks.narrow() {
            // An item with no option says so.
            self.builder.primary();
            return;
        }
        let grid = masks.digits.grid();
        self.laid.extend(masks.laid.positions().map(|positions| domino_in(&grid, positions.map(cell))));
        if !masks.free.is_empty() {
            self.items.declare_plain(&mut self.builder, &grid);
            let (mut digits, open) = (masks.digits.digits(masks.free), masks.free - masks.digits.settled());
            if open.count() > FEW_OPEN && !match_digits(open, &mut digits) {
                masks.joins = Joins::default();
            }
            self.add_options(&masks, open, &digits);
        }
    }

    fn clear(&mut self) {
        self.builder.clear();
        self.placements.clear();
        self.laid.clear();
    }

    /// Adds the items that are not Sudoku's, and the options. Each free cell has its `digits`, which are not settled if it is `open`.
    fn add_options(&mut self, &Masks { free, joins, partners, .. }: &Masks, open: Cells, digits: &[u32; 81]) {
        let Self { builder, items, placements, halves, entries, ends, .. } = self;
        let mut dominoes = [[ItemId::new(0); 9]; 9];
        for low in 0..9 {
            for high in Digits::from_bits(partners[low] >> low << low).map(|it| it.index()) {
                dominoes[low][high] = builder.primary();
                dominoes[high][low] = dominoes[low][high];
            }
        }

        // Where the digit is settled, only the cell's item counts.
        let mut lengths = [1; 81];
        halves.resize(81, [[ItemId::new(0); 4]; 9]);
        for at in open.positions() {
            lengths[at] = 4;
            for digit in Digits::from_bits(digits[at]) {
                halves[at][digit.index()] = items.covered_by(cell(at), digit);
            }
        }
        for at in (free - open).positions() {
            halves[at][digits[at].trailing_zeros() as usize][0] = builder.primary();
        }

        ends.clear();
        let mut end = 0;
        // Options of one length go together, so that the loops over their items are predicted.
        let (long, short) = (joins.without(free - open), joins.without(open));
        for [a, b] in [long, joins.less(long.or(short)), short].into_iter().flat_map(Joins::in_order) {
            let cells = [cell(a), cell(b)];
            entries.resize(entries.len().max(end + 72 * 9), ItemId::new(0));
            let (at_a, at_b, length_a, length) =
                (&halves[a], &halves[b], lengths[a], lengths[a] + lengths[b] + 1);
            for x in Digits::from_bits(digits[a]) {
                for y in Digits::from_bits(digits[b] & partners[x.index()]) {
                    // Each part is written whole, over what does not count of the one before.
                    let option = &mut entries[end..end + 9];
                    option[..4].copy_from_slice(&at_a[x.index()]);
                    option[length_a..][..4].copy_from_slice(&at_b[y.index()]);
                    option[length - 1] = dominoes[x.index()][y.index()];
                    end += length;
                    ends.push(end);
                    placements.push(Domino { cells, digits: [x, y] });
                }
            }
        }
        builder.options(&entries[..end], ends).expect("different cells and digits have different items");
    }

    pub fn problem(&self) -> &Problem {
        self.builder.problem()
    }

    /// The puzzle with the dominoes of a solution added.
    pub fn decode(&self, puzzle: &Puzzle, options: &[OptionId]) -> Board {
        let chosen = options.iter().map(|option| self.placements[option.index()]);
        Board::new(puzzle, self.laid.iter().copied().chain(chosen))
    }
}

fn domino_in(grid: &Grid, cells: [Cell; 2]) -> Domino {
    Domino {
        cells,
        digits: cells.map(|cell| grid[cell].expect("the digits of a domino that is laid are settled")),
    }
}
