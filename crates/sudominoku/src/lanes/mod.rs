//! Many puzzles at once, one to each lane.
//!
//! The cover problem of the empty board has 93,000 entries, too many to read at each step. So here the digits and the joins are
//! separate unknowns. The digits are a Sudoku, under the tables of any exact cover, and [`dominoes`] ties the joins to them.
//!
//! A state has two kinds of *fact*. First comes [`digit_fact`] for each cell and digit: the cell can still have that digit.
//! Then comes [`join_fact`] for each join: a domino can still lie there. A search only ever takes facts away.

mod dominoes;

use std::sync::LazyLock;

use dlx_lanes::{
    Ended, Goal, Level, Narrow, Plane, Report, Row, Rules, Searched, State, Tables, clear, facts,
    get, set,
};
use dlx_solver::{Found, Stop, Watch};

use crate::domino::{CELLS, DOMINOES, SHAPE, cell_at};
use crate::join::{JOINS, sides};
use crate::{Board, By, Digit, Domino, Encoding, Puzzle};

/// How many facts are about digits.
const DIGIT_FACTS: usize = CELLS * 9;
/// The joins start at this bit of this word of a state, and reach into so many words.
const FIRST_JOIN_BIT: usize = DIGIT_FACTS % 64;
const FIRST_JOIN_WORD: usize = DIGIT_FACTS / 64;
const JOIN_WORDS: usize = 3;
/// Lanes learn nothing from their failures, so with fewer given dominoes too many puzzles turn out long.
const FEWEST_DOMINOES: usize = 3;
/// The steps before a puzzle is asked whether the matchings refute it, and before it is long.
const FEW_STEPS: u64 = 500;
const MOST_STEPS: u64 = 100_000;
/// Where every solution is wanted, the ordinary solver is the better one far sooner.
const MOST_STEPS_FOR_ALL: u64 = 5000;
/// A puzzle with this many tilings is unlikely to have only one grid.
const MANY_TILINGS: u64 = 16;
/// How often a step goes from the joins to the digits and back.
const SWEEPS: usize = 2;

static RULES: LazyLock<BoardRules> = LazyLock::new(BoardRules::new);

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

/// Whether lanes are likely to settle a puzzle sooner than the ordinary solver.
pub(crate) fn suits(puzzle: &Puzzle) -> bool {
    puzzle.dominoes().len() >= FEWEST_DOMINOES
}

/// For each puzzle, its solutions up to a `limit`; or `None` if it has turned out long, or may have several grids where those count.
/// A grid comes with its first tiling.
pub(crate) fn search(
    puzzles: &[&Puzzle],
    by: By,
    limit: u64,
    level: Level,
    watch: &mut Watch,
) -> Result<Vec<Option<Found<Board>>>, Stop> {
    if by == By::Tilings || limit == 1 {
        let searched = tilings(puzzles, limit, level, watch)?;
        let found = searched
            .into_iter()
            .map(|tilings| tilings.map(TilingCount::into_found));
        return Ok(found.collect());
    }

    // Lanes count tilings, so grids can only be counted where all the tilings turn out to be of one.
    let searched = tilings(puzzles, MANY_TILINGS, level, watch)?;
    let found = searched
        .into_iter()
        .zip(puzzles)
        .map(|(tilings, puzzle)| tilings?.into_one_grid(puzzle));
    Ok(found.collect())
}

/// How many tilings a search has met, and one of them.
struct TilingCount {
    count: u64,
    example: Option<Board>,
}

impl TilingCount {
    const NONE: Self = Self {
        count: 0,
        example: None,
    };

    /// The result where each tiling is a solution.
    fn into_found(self) -> Found<Board> {
        match self.example {
            Some(board) => Found::new(self.count, || board),
            None => Found::NOTHING,
        }
    }

    /// The result where each grid is a solution; or `None` if the tilings may be of several grids.
    fn into_one_grid(self, puzzle: &Puzzle) -> Option<Found<Board>> {
        let board = match &self.example {
            Some(board) if self.count > 1 => board,
            _ => return Some(self.into_found()),
        };
        let has_met_all = self.count < MANY_TILINGS;
        if has_met_all && puzzle.tilings_of(board.grid()) == self.count {
            Some(Found::new(1, || puzzle.with_first_tiling(board)))
        } else {
            None
        }
    }
}

/// For each puzzle, its tilings up to a `limit`; or `None` if it has turned out long. Of one grid, the first tiling is found first.
fn tilings(
    puzzles: &[&Puzzle],
    limit: u64,
    level: Level,
    watch: &mut Watch,
) -> Result<Vec<Option<TilingCount>>, Stop> {
    let mut found = RULES.search(puzzles, Goal::new(limit, FEW_STEPS), level, watch)?;

    // An encoding has no options if the matchings refute its puzzle.
    let mut longer = Vec::new();
    for (found, &puzzle) in found.iter_mut().zip(puzzles) {
        if found.is_some() {
            continue;
        }
        if Encoding::new(puzzle).problem().option_count() == 0 {
            *found = Some(TilingCount::NONE);
        } else {
            longer.push(puzzle);
        }
    }

    // The rest start again, with more steps.
    let steps = if limit == 1 {
        MOST_STEPS
    } else {
        MOST_STEPS_FOR_ALL
    };
    let later = RULES.search(&longer, Goal::new(limit, steps), level, watch)?;
    let unsettled = found.iter_mut().filter(|found| found.is_none());
    for (found, later) in unsettled.zip(later) {
        *found = later;
    }
    Ok(found)
}

/// A solution of a puzzle that does not have a certain domino, if it has one; or `None` if that has turned out long.
pub(crate) fn without(
    puzzle: &Puzzle,
    domino: Domino,
    watch: &mut Watch,
) -> Result<Option<Found<Board>>, Stop> {
    let rules = &*RULES;
    let [a, b] = domino.cells.map(|cell| SHAPE.position(cell));
    let [x, y] = domino.digits.map(Digit::index);
    let (join, _) = sides(a)
        .find(|&(_, neighbour)| neighbour == b)
        .expect("the cells of a domino touch");

    // Such a solution differs in the first digit; or else in the second; or else in the join. Each case is a root.
    let mut agreeing = rules.empty_board.clone();
    rules.assume(&mut agreeing, puzzle);
    let mut roots = Vec::new();
    for fact in [digit_fact(a, x), digit_fact(b, y), join_fact(join)] {
        let start = roots.len();
        roots.extend(&agreeing);
        clear(&mut roots[start..], fact);
        if fact < DIGIT_FACTS {
            rules.sudoku.force(&mut agreeing, fact);
        }
    }

    let goal = Goal::new(1, MOST_STEPS);
    let searched = rules.search_from(roots, goal, Level::new(), watch)?;
    for (ended, state) in searched.iter() {
        match ended {
            Ended::Counted(0) => {}
            Ended::Counted(count) => {
                return Ok(Some(Found::new(count, || rules.board(state, puzzle))));
            }
            Ended::Long => return Ok(None),
        }
    }
    Ok(Some(Found::NOTHING))
}

/// A set of joins, laid out as in a state.
type Joins = [u64; JOIN_WORDS];

/// The rules of the whole board. They are the same for every puzzle, since the givens are in the state.
struct BoardRules {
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
    fn new() -> Self {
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

    /// Searches each puzzle from its givens.
    fn search(
        &self,
        puzzles: &[&Puzzle],
        goal: Goal,
        level: Level,
        watch: &mut Watch,
    ) -> Result<Vec<Option<TilingCount>>, Stop> {
        let mut roots = self.empty_board.repeat(puzzles.len());
        for (root, puzzle) in roots.chunks_exact_mut(self.words()).zip(puzzles) {
            self.assume(root, puzzle);
        }

        let searched = self.search_from(roots, goal, level, watch)?;
        let found = searched
            .iter()
            .zip(puzzles)
            .map(|((ended, state), puzzle)| match ended {
                Ended::Counted(count) => Some(TilingCount {
                    count,
                    example: (count > 0).then(|| self.board(state, puzzle)),
                }),
                Ended::Long => None,
            });
        Ok(found.collect())
    }

    /// Searches from each of these states, which lie end to end.
    fn search_from(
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
    fn board(&self, state: &State, puzzle: &Puzzle) -> Board {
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
