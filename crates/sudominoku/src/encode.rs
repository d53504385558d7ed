//! From a puzzle to a cover problem, and from chosen options back to a board.
//!
//! The items are the 81 cells, the 243 digits of rows, columns and boxes, and the 36 dominoes, less
//! those that the givens cover. An option is one domino in one place, so it has nine items: two
//! cells, three digit items for each, and the domino.

use dlx_solver::{Builder, ItemId, OptionId, Problem};
use dlx_sudoku::{Constraint, Digits, Items};

use crate::domino::later_neighbours;
use crate::matching::Possible;
use crate::{Board, Domino, Pair, Puzzle, SHAPE};

/// From so many given dominoes on, the search is too small to repay the matching arguments.
const SMALL: usize = 16;

/// What an item asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Need {
    Sudoku(Constraint),
    Domino(Pair),
}

impl Need {
    pub fn goal(self) -> String {
        match self {
            Self::Domino(pair) => format!("lay the {pair} domino"),
            Self::Sudoku(constraint) => constraint.to_string(),
        }
    }
}

/// A puzzle as a cover problem, whose solutions are the puzzle's tilings.
///
/// For a batch, [`load`](Self::load) each puzzle into the same encoding, which reuses its memory.
#[derive(Clone, Debug)]
pub struct Encoding {
    pub(crate) puzzle: Puzzle,
    builder: Builder,
    items: Items,
    /// What each option does, in ascending order.
    pub(crate) placements: Vec<Domino>,
}

impl Encoding {
    /// Encodes a puzzle for solving. Unless it is nearly done, placements that a matching argument rules out are left out,
    /// which settles at once many puzzles that would stall a search.
    pub fn new(puzzle: &Puzzle) -> Self {
        Self::with(puzzle, true)
    }

    /// Encodes a puzzle with every placement that does not clash with a given.
    pub fn plain(puzzle: &Puzzle) -> Self {
        Self::with(puzzle, false)
    }

    fn with(puzzle: &Puzzle, narrow: bool) -> Self {
        let mut encoding = Self {
            puzzle: puzzle.clone(),
            builder: Builder::new(),
            items: Items::default(),
            placements: Vec::new(),
        };
        encoding.encode(narrow);
        encoding
    }

    /// Encodes another puzzle in place of this one, as [`new`](Self::new) does.
    pub fn load(&mut self, puzzle: &Puzzle) {
        self.puzzle.clone_from(puzzle);
        self.encode(true);
    }

    fn encode(&mut self, narrow: bool) {
        let Self { puzzle, builder, items, placements } = self;
        builder.clear();
        placements.clear();
        items.declare(builder, &puzzle.sudoku);
        // For each digit, the digits that it has a free domino with, and those dominoes' items.
        let (mut partners, mut dominoes) = ([0; 9], [[ItemId::new(0); 9]; 9]);
        for pair in free_pairs(puzzle) {
            let (item, [low, high]) = (builder.primary(), pair.digits().map(|digit| digit.index()));
            (dominoes[low][high], dominoes[high][low]) = (item, item);
            partners[low] |= 1 << high;
            partners[high] |= 1 << low;
        }
        let mut possible = Possible::new(items);
        if narrow && puzzle.dominoes().len() < SMALL {
            possible.narrow(puzzle);
        }
        let mut halves = [[[ItemId::new(0); 4]; 9]; 81];
        for cell in SHAPE.cells() {
            possible.digits(cell).for_each(|digit| {
                halves[SHAPE.position(cell)][digit.index()] = items.covered_by(cell, digit)
            });
        }
        for a in SHAPE.cells().filter(|&a| possible.digits(a).bits() != 0) {
            for b in later_neighbours(a).filter(|&b| possible.can_join(a, b)) {
                let (at_a, at_b, digits_b) =
                    (&halves[SHAPE.position(a)], &halves[SHAPE.position(b)], possible.digits(b).bits());
                for x in possible.digits(a) {
                    let [a0, a1, a2, a3] = at_a[x.index()];
                    for y in Digits::from_bits(digits_b & partners[x.index()]) {
                        let [b0, b1, b2, b3] = at_b[y.index()];
                        let option = [a0, a1, a2, a3, b0, b1, b2, b3, dominoes[x.index()][y.index()]];
                        builder.option(option).expect("different cells and digits have different items");
                        placements.push(Domino { cells: [a, b], digits: [x, y] });
                    }
                }
            }
        }
    }

    /// The cover problem.
    pub fn problem(&self) -> &Problem {
        self.builder.problem()
    }

    /// A short name for each item, in order: those of [`Constraint::name`], and `d3-7` for a domino.
    pub fn item_names(&self) -> Vec<String> {
        let name = |need| match need {
            Need::Sudoku(constraint) => Constraint::name(constraint),
            Need::Domino(pair) => format!("d{pair}"),
        };
        self.needs().map(name).collect()
    }

    /// What each item asks for, in order and in words, such as `cover A1` or `lay the 3-7 domino`.
    pub fn item_goals(&self) -> Vec<String> {
        self.needs().map(Need::goal).collect()
    }

    /// The puzzle with the dominoes of a solution added.
    ///
    /// # Panics
    /// If an option is not of this problem.
    pub fn decode(&self, options: &[OptionId]) -> Board {
        Board::new(&self.puzzle, options.iter().map(|option| self.placements[option.index()]))
    }

    /// The domino that an option lays.
    ///
    /// # Panics
    /// If the option is not of this problem.
    pub fn domino(&self, option: OptionId) -> Domino {
        self.placements[option.index()]
    }

    pub(crate) fn needs(&self) -> impl Iterator<Item = Need> {
        self.items.constraints().map(Need::Sudoku).chain(free_pairs(&self.puzzle).map(Need::Domino))
    }
}

fn free_pairs(puzzle: &Puzzle) -> impl Iterator<Item = Pair> + use<> {
    let taken = puzzle.taken().1;
    Pair::all().filter(move |pair| taken & pair.bit() == 0)
}
