//! The items and options of a puzzle.
//!
//! The items are the 81 cells, the 243 digits of rows, columns and boxes, and the 36 dominoes, less
//! those that are covered already. An option is one domino in one place, so it has nine items: two
//! cells, three digit items for each, and the domino.

use dlx_solver::{Builder, ItemId, OptionId, Problem};
use dlx_sudoku::{Digits, Items};

use crate::domino::cell_at;
use crate::join::JOINS;
use crate::matching::{match_cells, match_digits};
use crate::{Board, Domino, Pair, Puzzle};

/// From so many given dominoes on, the search is too small to repay the matching arguments.
const SMALL: usize = 16;
const ALL_CELLS: u128 = (1 << 81) - 1;

#[derive(Clone, Debug, Default)]
pub(crate) struct Cover {
    builder: Builder,
    pub items: Items,
    /// What each option does. They ascend.
    pub placements: Vec<Domino>,
    /// The options, end to end, and where each ends.
    entries: Vec<ItemId>,
    ends: Vec<usize>,
}

impl Cover {
    /// Every placement that does not clash with a given, less those that the matchings rule out if those are wanted.
    pub fn encode(&mut self, puzzle: &Puzzle, with_matchings: bool) {
        self.builder.clear();
        self.items.declare(&mut self.builder, &puzzle.sudoku);
        let (covered, laid) = puzzle.taken();
        let free = ALL_CELLS & !covered;
        let mut joins = Vec::from_iter(
            JOINS
                .into_iter()
                .filter(|[a, b]| free >> a & free >> b & 1 == 1),
        );
        let mut digits = std::array::from_fn(|at| self.items.candidates(cell_at(at)).bits());
        let is_matched = with_matchings && puzzle.dominoes().len() < SMALL;
        if is_matched && !(match_cells(free, &mut joins) && match_digits(free, &mut digits)) {
            joins.clear();
        }
        self.add_options(
            &joins,
            &digits,
            Pair::all().filter(|pair| laid & pair.bit() == 0),
        );
    }

    /// Adds an item for each `unused` domino, and an option for each way to lay one on a join with the `digits` of its cells.
    fn add_options(
        &mut self,
        joins: &[[usize; 2]],
        digits: &[u32; 81],
        unused: impl Iterator<Item = Pair>,
    ) {
        let Self {
            builder,
            items,
            placements,
            entries,
            ends,
        } = self;
        let mut dominoes = [[ItemId::new(0); 9]; 9];
        // For each digit, the digits that it has an unused domino with.
        let mut partners = [0; 9];
        for [x, y] in unused.map(|pair| pair.digits().map(|digit| digit.index())) {
            dominoes[x][y] = builder.primary();
            dominoes[y][x] = dominoes[x][y];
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
        Board::new(
            puzzle,
            options.iter().map(|option| self.placements[option.index()]),
        )
    }
}
