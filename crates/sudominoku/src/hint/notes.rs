//! What a person has noted so far: digits, joins, and the placements of dominoes that are still possible.

use dlx_solver::OptionId;
use dlx_sudoku::Digits;

use super::Conclusion;
use crate::domino::cell_bit;
use crate::encode::Need;
use crate::{Cell, Digit, Domino, Encoding, Grid, Puzzle, SHAPE};

const CELL_COUNT: usize = 81;

#[derive(Clone, Debug)]
pub(super) struct Notes {
    pub encoding: Encoding,
    /// What each item of the encoding asks for.
    pub needs: Vec<Need>,
    pub grid: Grid,
    /// For each cell, the digits that its row, column and box have not used.
    candidates: [u32; CELL_COUNT],
    /// The pairs of free cells that are known to share a domino.
    pub joined: Vec<[Cell; 2]>,
    /// The cells of the given pieces and of the joined pairs.
    paired: u128,
    /// The cells of the given pieces and of the dominoes that are known in full.
    laid: u128,
    /// For each item, its placements that have not been ruled out.
    pub ways: Vec<Vec<OptionId>>,
    /// The same placements, each once and in order.
    pub open: Vec<OptionId>,
}

impl Notes {
    pub fn new(puzzle: &Puzzle) -> Self {
        let encoding = Encoding::plain(puzzle);
        let problem = encoding.problem();
        let mut ways = vec![Vec::new(); problem.item_count()];
        for option in problem.options() {
            for entry in problem.entries(option) {
                ways[entry.item.index()].push(option);
            }
        }

        let (given_cells, _) = puzzle.taken();
        let mut notes = Self {
            needs: encoding.needs().collect(),
            grid: Grid::new(SHAPE),
            candidates: [SHAPE.digits().bits(); CELL_COUNT],
            joined: Vec::new(),
            paired: given_cells,
            laid: given_cells,
            ways,
            open: problem.options().collect(),
            encoding,
        };
        for (cell, digit) in puzzle.givens().filled() {
            notes.write(cell, digit);
        }
        notes
    }

    pub fn is_complete(&self) -> bool {
        self.grid.filled().count() == CELL_COUNT
    }

    /// The number of digits and joins that are known.
    pub fn entry_count(&self) -> usize {
        self.grid.filled().count() + self.joined.len()
    }

    /// Whether the cell is given, or its partner is known.
    pub fn is_paired(&self, cell: Cell) -> bool {
        self.paired & cell_bit(cell) != 0
    }

    /// Whether the cell is given, or its domino is known in full.
    pub fn is_laid(&self, cell: Cell) -> bool {
        self.laid & cell_bit(cell) != 0
    }

    /// The domino on two neighbouring cells, if both have their digits.
    pub fn domino_on(&self, [a, b]: [Cell; 2]) -> Option<Domino> {
        Domino::new((a, self.grid[a]?), (b, self.grid[b]?)).ok()
    }

    /// The placements of an item that have not been ruled out.
    pub fn placements(&self, item: usize) -> impl Iterator<Item = Domino> + Clone {
        self.ways[item].iter().map(|&option| self.placement(option))
    }

    pub fn placement(&self, option: OptionId) -> Domino {
        self.encoding.domino(option)
    }

    /// The digits that plain Sudoku leaves to a cell; none if it has its digit.
    pub fn candidates(&self, cell: Cell) -> Digits {
        Digits::from_bits(self.candidates[SHAPE.position(cell)])
    }

    /// Whether a conclusion shows a digit or a join that is new.
    pub fn is_entry(&self, conclusion: &Conclusion) -> bool {
        let is_new = |cells: [Cell; 2]| !self.is_paired(cells[0]);
        match *conclusion {
            Conclusion::Digit(cell, _) => self.grid[cell].is_none(),
            Conclusion::Joined(cells) | Conclusion::Place(_, cells) => is_new(cells),
            Conclusion::Laid(Domino { cells, .. }) => {
                is_new(cells) || cells.iter().any(|&cell| self.grid[cell].is_none())
            }
            Conclusion::Covers(..) | Conclusion::RuledOut(_) => false,
        }
    }

    fn write(&mut self, cell: Cell, digit: Digit) {
        self.grid[cell] = Some(digit);
        self.candidates[SHAPE.position(cell)] = 0;
        for other in SHAPE.cells().filter(|&other| sees(cell, other)) {
            self.candidates[SHAPE.position(other)] &= !(1 << digit.index());
        }
    }

    fn join(&mut self, cells: [Cell; 2]) {
        if !self.is_paired(cells[0]) {
            self.joined.push(cells);
            self.paired |= cell_bit(cells[0]) | cell_bit(cells[1]);
        }
    }

    /// Notes a conclusion, and rules out the placements that go against it.
    pub fn apply(&mut self, conclusion: &Conclusion) {
        match *conclusion {
            Conclusion::Digit(cell, digit) => self.write(cell, digit),
            Conclusion::Joined(cells) | Conclusion::Place(_, cells) => self.join(cells),
            Conclusion::Laid(domino) => {
                self.join(domino.cells);
                self.laid |= cell_bit(domino.cells[0]) | cell_bit(domino.cells[1]);
                for (cell, digit) in domino.halves() {
                    self.write(cell, digit);
                }
            }
            Conclusion::Covers(..) | Conclusion::RuledOut(_) => {}
        }

        let placements = &self.encoding.cover.placements;
        self.open
            .retain(|option| conclusion.allows(placements[option.index()]));

        let mut is_open = vec![false; placements.len()];
        for option in &self.open {
            is_open[option.index()] = true;
        }
        for ways in &mut self.ways {
            ways.retain(|option| is_open[option.index()]);
        }
    }
}

/// Whether two different cells are in one row, column or box.
fn sees(a: Cell, b: Cell) -> bool {
    a != b && (a.row() == b.row() || a.column() == b.column() || SHAPE.box_of(a) == SHAPE.box_of(b))
}

impl Conclusion {
    /// Whether a domino can lie so, given this conclusion alone. Every domino of every solution can.
    pub fn allows(&self, domino: Domino) -> bool {
        let keeps_digit = |cell: Cell, digit: Digit| {
            domino.halves().iter().all(|&(its_cell, its_digit)| {
                if its_cell == cell {
                    its_digit == digit
                } else {
                    its_digit != digit || !sees(cell, its_cell)
                }
            })
        };
        let keeps_join = |cells: [Cell; 2]| {
            domino.cells == cells || !cells.iter().any(|cell| domino.cells.contains(cell))
        };
        match *self {
            Self::Digit(cell, digit) => keeps_digit(cell, digit),
            Self::Joined(cells) => keeps_join(cells),
            Self::Place(pair, cells) => {
                keeps_join(cells) && (domino.pair() == pair) == (domino.cells == cells)
            }
            Self::Covers(pair, cell) => (domino.pair() == pair) == domino.cells.contains(&cell),
            Self::Laid(laid) => {
                Self::Place(laid.pair(), laid.cells).allows(domino)
                    && laid
                        .halves()
                        .iter()
                        .all(|&(cell, digit)| keeps_digit(cell, digit))
            }
            Self::RuledOut(ref dominoes) => !dominoes.contains(&domino),
        }
    }
}
