//! How a Su-domino-ku becomes a matrix: the items and options of a puzzle.
//!
//! An *item* is something that must happen exactly once. Each of the 81 cells is covered; each row, column and box
//! gets each digit, which makes 243 items; and each of the 36 dominoes is used.
//!
//! An *option* is one domino in one place. For example, 3 at A1 with 7 at A2 has these nine items:
//!
//! ```text
//! A1 rA=3 c1=3 b1=3     the first half: its cell, and its digit in a row, a column and a box
//! A2 rA=7 c2=7 b1=7     the second half
//! d3-7                  the domino
//! ```
//!
//! Two dominoes clash exactly when their options share an item, so the exact covers are the tilings.
//! The items that the givens cover are left out, and so is every option that has one of them.

use dlx_solver::{Builder, ItemId, OptionId, Problem};
use dlx_sudoku::{Digits, Items};

use crate::domino::{CELLS, cell_at};
use crate::join::JOINS;
use crate::matching::{match_cells, match_digits};
use crate::{Board, Domino, Pair, Puzzle};

/// From so many given dominoes on, the search is too small to repay the matching arguments.
const NEARLY_DONE: usize = 16;
const ALL_CELLS: u128 = (1 << CELLS) - 1;

/// The matrix of a puzzle. It keeps its memory from one puzzle to the next.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cover {
    builder: Builder,
    /// The items that are Sudoku's. Those of the dominoes follow them.
    pub items: Items,
    /// What each option does. They ascend.
    pub placements: Vec<Domino>,
    /// The options, end to end, and where each ends.
    entries: Vec<ItemId>,
    ends: Vec<usize>,
}

impl Cover {
    /// Makes an option for every placement that does not clash with a given. `with_matchings` leaves out those that the matchings rule out.
    pub fn encode(&mut self, puzzle: &Puzzle, with_matchings: bool) {
        self.builder.clear();
        self.items.declare(&mut self.builder, &puzzle.sudoku);

        // A domino can lie on a join of two free cells, with a digit that the givens allow in each.
        let (covered, used) = puzzle.taken();
        let free = ALL_CELLS & !covered;
        let is_free = |&[a, b]: &[usize; 2]| (free >> a) & (free >> b) & 1 == 1;
        let mut joins = Vec::from_iter(JOINS.into_iter().filter(is_free));
        let mut digits = std::array::from_fn(|at| self.items.candidates(cell_at(at)).bits());

        if with_matchings && puzzle.dominoes().len() < NEARLY_DONE {
            narrow_by_matchings(free, &mut joins, &mut digits);
        }

        let unused = Pair::all().filter(|pair| used & pair.bit() == 0);
        self.add_options(&joins, &digits, unused);
    }

    /// Adds an item for each `unused` domino, and an option for each way to lay one on a join with the `digits` of its cells.
    fn add_options(
        &mut self,
        joins: &[[usize; 2]],
        digits: &[u32; CELLS],
        unused: impl Iterator<Item = Pair>,
    ) {
        let Self {
            builder,
            items,
            placements,
            entries,
            ends,
        } = self;

        // For each two digits, in either order, the item of their domino.
        let mut dominoes = [[ItemId::new(0); 9]; 9];
        // For each digit, the digits that it has an unused domino with.
        let mut partners = [0; 9];
        for pair in unused {
            let [x, y] = pair.digits().map(|digit| digit.index());
            let item = builder.primary();
            dominoes[x][y] = item;
            dominoes[y][x] = item;
            partners[x] |= 1 << y;
            partners[y] |= 1 << x;
        }

        placements.clear();
        entries.clear();
        ends.clear();
        for &[a, b] in joins {
            let cells = [cell_at(a), cell_at(b)];
            for x in Digits::from_bits(digits[a]) {
                let first_half = items.covered_by(cells[0], x);
                for y in Digits::from_bits(digits[b] & partners[x.index()]) {
                    entries.extend(first_half);
                    entries.extend(items.covered_by(cells[1], y));
                    entries.push(dominoes[x.index()][y.index()]);
                    ends.push(entries.len());
                    placements.push(Domino {
                        cells,
                        digits: [x, y],
                    });
                }
            }
        }
        builder
            .options(entries, ends)
            .expect("different cells and digits have different items");
    }

    pub fn problem(&self) -> &Problem {
        self.builder.problem()
    }

    /// The puzzle with the dominoes of a solution added.
    pub fn decode(&self, puzzle: &Puzzle, options: &[OptionId]) -> Board {
        let added = options.iter().map(|option| self.placements[option.index()]);
        Board::new(puzzle, added)
    }
}

/// Drops the joins and the digits that the matchings rule out. If they refute the puzzle, no join is left.
fn narrow_by_matchings(free: u128, joins: &mut Vec<[usize; 2]>, digits: &mut [u32; CELLS]) {
    let can_pair_cells = match_cells(free, joins);
    if !can_pair_cells {
        joins.clear();
        return;
    }
    let can_place_digits = match_digits(free, digits);
    if !can_place_digits {
        joins.clear();
    }
}
