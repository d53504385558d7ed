//! What a person has noted so far.

use dlx_solver::OptionId;
use dlx_sudoku::Digits;

use super::Conclusion;
use crate::domino::cell_bit;
use crate::encode::Need;
use crate::{Cell, Digit, Domino, Encoding, Grid, Puzzle, SHAPE};

#[derive(Clone, Debug)]
pub(super) struct Notes {
    pub encoding: Encoding,
    pub needs: Vec<Need>,
    pub grid: Grid,
    /// For each cell, the digits that its row, column and box have not used.
    candidates: [u32; 81],
    /// The pairs of free cells that are known to share a domino.
    pub joined: Vec<[Cell; 2]>,
    /// The cells of the given pieces and of the joined pairs.
    pub paired: u128,
    /// The cells of the given pieces and of the dominoes that are known in full.
    pub laid: u128,
    /// For each item, its placements that have not been ruled out.
    pub ways: Vec<Vec<OptionId>>,
    /// The same placements, each once.
    pub open: Vec<OptionId>,
}

impl Notes {
    pub fn new(puzzle: &Puzzle) -> Self {
        let encoding = Encoding::plain(puzzle);
        let problem = encoding.problem();
        let mut ways = vec![Vec::new(); problem.item_count()];
        for option in problem.options() {
            problem
                .entries(option)
                .for_each(|entry| ways[entry.item.index()].push(option));
        }
        let open = problem.options().collect();
        let needs = encoding.needs().collect();
        let taken = puzzle.taken().0;
        let grid = Grid::new(SHAPE);
        let candidates = [SHAPE.digits().bits(); 81];
        let mut notes = Self {
            encoding,
            needs,
            grid,
            candidates,
            joined: Vec::new(),
            paired: taken,
            laid: taken,
            ways,
            open,
        };
        puzzle
            .givens()
            .filled()
            .for_each(|(cell, digit)| notes.write(cell, digit));
        notes
    }

    pub fn is_complete(&self) -> bool {
        self.grid.filled().count() == 81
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
        let is_new = |cells: [Cell; 2]| self.paired & cell_bit(cells[0]) == 0;
        match *conclusion {
            Conclusion::Digit(cell, _) => self.grid[cell].is_none(),
            Conclusion::Joined(cells) | Conclusion::Place(_, cells) => is_new(cells),
            Conclusion::Laid(Domino { cells, .. }) => {
                is_new(cells) || cells.iter().any(|&it| self.grid[it].is_none())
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
        if self.paired & cell_bit(cells[0]) == 0 {
            self.joined.push(cells);
            self.paired |= cell_bit(cells[0]) | cell_bit(cells[1]);
        }
    }

    pub fn apply(&mut self, conclusion: &Conclusion) {
        match *conclusion {
            Conclusion::Digit(cell, digit) => self.write(cell, digit),
            Conclusion::Joined(cells) | Conclusion::Place(_, cells) => self.join(cells),
            Conclusion::Laid(domino) => {
                self.join(domino.cells);
                self.laid |= cell_bit(domino.cells[0]) | cell_bit(domino.cells[1]);
                domino
                    .halves()
                    .into_iter()
                    .for_each(|(cell, digit)| self.write(cell, digit));
            }
            Conclusion::Covers(..) | Conclusion::RuledOut(_) => {}
        }
        let placements = &self.encoding.cover.placements;
        let mut allowed = vec![false; placements.len()];
        self.open
            .retain(|option| conclusion.allows(placements[option.index()]));
        self.open
            .iter()
            .for_each(|option| allowed[option.index()] = true);
        self.ways
            .iter_mut()
            .for_each(|ways| ways.retain(|option| allowed[option.index()]));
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
