//! The state of a lane, and the rules by which it is narrowed and split.
//!
//! The cover problem of the empty board has 93,000 entries, too many to read at each step. So here the digits and the joins are
//! separate unknowns. The digits are a Sudoku, under the tables of any exact cover, and [`dominoes`] ties the joins to them.
//!
//! A state has two kinds of *fact*. First comes [`digit_fact`] for each cell and digit: the cell can still have that digit.
//! Then comes [`join_fact`] for each join: a domino can still lie there. A search only ever takes facts away.

use dlx_lanes::{
    Goal, Level, Narrow, Plane, Report, Row, Rules, Searched, State, Tables, clear, facts, get, set,
};
use dlx_solver::{Stop, Watch};

use super::dominoes;
use crate::domino::{CELLS, DOMINOES, SHAPE, cell_at};
use crate::join::{JOINS, sides};
use crate::{Board, Digit, Domino, Puzzle};

/// How many facts are about digits.
const DIGIT_FACTS: usize = CELLS * 9;
/// The joins start at this bit of this word of a state, and reach into so many words.
const FIRST_JOIN_BIT: usize = DIGIT_FACTS % 64;
const FIRST_JOIN_WORD: usize = DIGIT_FACTS / 64;
const JOIN_WORDS: usize = 3;
/// How often a step goes from the joins to the digits and back.
const SWEEPS: usize = 2;

/// The fact that a cell can have a digit, which is counted from 0.
#[inline(always)]
const fn digit_fact(cell: usize, digit: usize) -> usize {
    9 * cell + digit
}

/// The fact that a domino can lie on a join.
#[inline(always)]
const fn join_fact(join: usize) -> usize {
    DIGIT_FACTS + join
}

/// A set of joins, laid out as in a state.
type Joins = [u64; JOIN_WORDS];

/// The rules of the whole board. They are the same for every puzzle, since the givens are in the state.
pub(super) struct BoardRules {
    /// The digits as an exact cover, whose options are the digit facts.
    sudoku: Tables<Narrow>,
    /// The joins of each cell.
    joins_of: [Joins; CELLS],
    /// The state in which every fact holds.
    empty_board: Vec<u64>,
}

/// Sudoku's items are the cells, and then the nine digits of each row, column and box.
const SUDOKU_ITEMS: usize = 4 * CELLS;

/// The items of Sudoku that a digit fact covers.
fn sudoku_option(fact: usize) -> Row {
    let position = fact / 9;
    let digit = fact % 9;
    let cell = cell_at(position);
    let units = [cell.row(), 9 + cell.column(), 18 + SHAPE.box_of(cell)];
    let [in_row, in_column, in_box] = units.map(|unit| CELLS + 9 * unit + digit);
    Row::plain(vec![position, in_row, in_column, in_box])
}

impl BoardRules {
    pub fn new() -> Self {
        let options = Vec::from_iter((0..DIGIT_FACTS).map(sudoku_option));
        let sudoku = Tables::new(SUDOKU_ITEMS, &options).expect("Sudoku is narrow");

        let mut joins_of = [[0; JOIN_WORDS]; CELLS];
        for (cell, joins) in joins_of.iter_mut().enumerate() {
            for (join, _) in sides(cell) {
                set(joins, FIRST_JOIN_BIT + join);
            }
        }

        let mut rules = Self {
            sudoku,
            joins_of,
            empty_board: Vec::new(),
        };
        rules.empty_board = vec![0; rules.words()];
        for fact in 0..rules.facts() {
            set(&mut rules.empty_board, fact);
        }
        rules
    }

    /// The state of each puzzle, end to end.
    pub fn roots(&self, puzzles: &[&Puzzle]) -> Vec<u64> {
        let mut roots = self.empty_board.repeat(puzzles.len());
        for (root, puzzle) in roots.chunks_exact_mut(self.words()).zip(puzzles) {
            self.assume(root, puzzle);
        }
        roots
    }

    /// States, end to end, that between them have every solution of a puzzle that lacks a certain domino.
    pub fn roots_without(&self, puzzle: &Puzzle, domino: Domino) -> Vec<u64> {
        let [a, b] = domino.cells.map(|cell| SHAPE.position(cell));
        let [x, y] = domino.digits.map(Digit::index);
        let (join, _) = sides(a)
            .find(|&(_, neighbour)| neighbour == b)
            .expect("the cells of a domino touch");

        // Such a solution differs in the first digit; or else in the second; or else in the join. Each case is a root.
        let mut agreeing = self.empty_board.clone();
        self.assume(&mut agreeing, puzzle);
        let mut roots = Vec::new();
        for fact in [digit_fact(a, x), digit_fact(b, y), join_fact(join)] {
            let start = roots.len();
            roots.extend(&agreeing);
            clear(&mut roots[start..], fact);
            if fact < DIGIT_FACTS {
                self.sudoku.force(&mut agreeing, fact);
            }
        }
        roots
    }

    /// Searches from each of these states, which lie end to end.
    pub fn search_from(
        &self,
        roots: Vec<u64>,
        goal: Goal,
        level: Level,
        watch: &mut Watch,
    ) -> Result<Searched, Stop> {
        dlx_lanes::search(level, self, roots, goal, |steps| watch.advance(steps))
    }

    /// Takes from a state the facts that the givens rule out.
    fn assume(&self, state: &mut State, puzzle: &Puzzle) {
        let mut barred: Joins = [0; JOIN_WORDS];
        let mut bar =
            |joins: Joins| barred = std::array::from_fn(|word| barred[word] | joins[word]);

        // A single is a cell with no joins.
        for (digit, single) in puzzle.singles().into_iter().enumerate() {
            let cell = SHAPE.position(single);
            self.sudoku.force(state, digit_fact(cell, digit));
            bar(self.joins_of[cell]);
        }

        // The cells of a given domino keep only the join that they share.
        for domino in puzzle.dominoes() {
            let [a, b] = domino.cells.map(|cell| SHAPE.position(cell));
            self.sudoku
                .force(state, digit_fact(a, domino.digits[0].index()));
            self.sudoku
                .force(state, digit_fact(b, domino.digits[1].index()));
            let unshared =
                std::array::from_fn(|word| self.joins_of[a][word] ^ self.joins_of[b][word]);
            bar(unshared);
        }

        for (word, barred) in state[FIRST_JOIN_WORD..].iter_mut().zip(barred) {
            *word &= !barred;
        }
    }

    /// The board of a solved state, which is checked against the puzzle.
    pub fn board(&self, state: &State, puzzle: &Puzzle) -> Board {
        let digits: [Option<Digit>; CELLS] = std::array::from_fn(|cell| {
            // The nine facts of a cell may straddle two words.
            let first = digit_fact(cell, 0);
            let word = first / 64;
            let both_words = u128::from(state[word + 1]) << 64 | u128::from(state[word]);
            let candidates = (both_words >> (first % 64)) as u16;
            Digit::new(candidates.trailing_zeros() as usize + 1)
        });
        let domino = |cells: [usize; 2]| Domino {
            cells: cells.map(cell_at),
            digits: cells.map(|cell| digits[cell].expect("each cell of a solution has a digit")),
        };

        // The words of the joins also hold the last digits before them, and the search's own bits after them.
        let mut dominoes = Vec::with_capacity(DOMINOES);
        let mut joins = [0; JOIN_WORDS];
        joins.copy_from_slice(&state[FIRST_JOIN_WORD..][..JOIN_WORDS]);
        joins[0] &= u64::MAX << FIRST_JOIN_BIT;
        let laid = facts(&joins).map_while(|bit| JOINS.get(bit - FIRST_JOIN_BIT));
        dominoes.extend(laid.map(|&cells| domino(cells)));

        let board = Board::of(puzzle, dominoes);
        assert_eq!(
            puzzle.verify(&board),
            Ok(()),
            "sudominoku has a fault: lanes have offered what is no solution"
        );
        board
    }
}

/// Drops the joins of a cell but the one to this neighbour. The next step drops the neighbour's.
#[inline(always)]
fn leave_join(state: &mut State, cell: usize, to: usize) {
    for (join, neighbour) in sides(cell) {
        // This is a hot loop, so it clears the fact without a branch.
        let fact = join_fact(join);
        let dropped = u64::from(neighbour != to) << (fact % 64);
        state[fact / 64] &= !dropped;
    }
}

impl Rules for BoardRules {
    #[inline(always)]
    fn facts(&self) -> usize {
        DIGIT_FACTS + JOINS.len()
    }

    #[inline(always)]
    fn spare_planes(&self) -> usize {
        self.sudoku.spare_planes() + dominoes::SPARE_PLANES
    }

    #[inline(always)]
    fn step<P: Plane>(&self, facts: &mut [P], spare: &mut [P]) -> Report<P> {
        let (digits, joins) = facts.split_at_mut(DIGIT_FACTS);
        let (spare, own_spare) = spare.split_at_mut(self.sudoku.spare_planes());

        // The rules of the digits and of the dominoes take turns, since each gives the other something to go on.
        let mut step = self.sudoku.begin(digits, spare);
        let mut sweeps = 0;
        let tied = loop {
            step.settle(digits);
            let tied = dominoes::tie(digits, joins, own_spare);
            if sweeps == SWEEPS {
                break tied;
            }
            step.sweep(digits);
            sweeps += 1;
        };

        let report = step.finish(digits);
        Report {
            dead: report.dead | tied.dead,
            busy: report.busy | (tied.changed & !report.stuck),
            stuck: report.stuck | tied.open,
            choice: report.choice,
        }
    }

    /// Joins are branched on only once all the digits are known, and then in reading order.
    #[inline(always)]
    fn branch(&self, state: &State, choice: usize, stack: &mut Vec<u64>) {
        let digits_left = state
            .iter()
            .zip(self.sudoku.whole())
            .map(|(word, digit_facts)| (word & digit_facts).count_ones())
            .sum::<u32>();
        if digits_left > CELLS as u32 {
            return self.sudoku.branch(state, choice, stack);
        }

        let open = |cell: usize| sides(cell).filter(|&(join, _)| get(state, join_fact(join)));
        let cell = (0..CELLS)
            .find(|&cell| open(cell).count() > 1)
            .expect("a state that is stuck has a choice");
        // The child to search first goes on top.
        for (_, neighbour) in open(cell).rev() {
            let start = stack.len();
            stack.extend_from_slice(state);
            leave_join(&mut stack[start..], cell, neighbour);
        }
    }
}
