//! Many puzzles at once, one to each lane.
//!
//! The cover problem of the empty board has 93,000 entries, too many to read at each step. So here the digits and the joins are
//! separate unknowns. The digits are a Sudoku, under the tables of any exact cover, and [`dominoes`] ties the joins to them.

mod dominoes;

use std::sync::LazyLock;

use dlx_lanes::{
    Ended, Goal, Level, Narrow, Plane, Report, Row, Rules, Searched, State, Tables, clear, facts,
    get, set,
};
use dlx_solver::{Found, Stop, Watch};

use crate::domino::{SHAPE, cell_at};
use crate::join::{JOINS, sides};
use crate::{Board, By, Digit, Domino, Encoding, Puzzle};

/// A state says for each cell which digits it can still have, and then for each join whether a domino can still lie there.
const DIGITS: usize = 81 * 9;
/// The words of a state that have the joins.
const FIRST_JOIN_WORD: usize = DIGITS / 64;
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

static RULES: LazyLock<Sudominoku> = LazyLock::new(Sudominoku::new);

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
        let found = tilings(puzzles, limit, level, watch)?;
        return Ok(found
            .into_iter()
            .map(|found| found.map(Tilings::into_found))
            .collect());
    }
    let found = tilings(puzzles, MANY_TILINGS, level, watch)?;
    Ok(found
        .into_iter()
        .zip(puzzles)
        .map(|(found, puzzle)| found?.into_one_grid(puzzle))
        .collect())
}

/// How many tilings a search has met, and one of them.
struct Tilings {
    count: u64,
    example: Option<Board>,
}

impl Tilings {
    fn into_found(self) -> Found<Board> {
        self.example
            .map_or(Found::NOTHING, |board| Found::new(self.count, || board))
    }

    /// Unless they may be of several grids.
    fn into_one_grid(self, puzzle: &Puzzle) -> Option<Found<Board>> {
        let Some(board) = self.example.as_ref().filter(|_| self.count > 1) else {
            return Some(self.into_found());
        };
        let is_one = self.count < MANY_TILINGS && puzzle.tilings_of(board.grid()) == self.count;
        is_one.then(|| {
            Found::new(1, || {
                puzzle
                    .verify_grid(board.grid())
                    .expect("the grid has a tiling")
            })
        })
    }
}

/// For each puzzle, its tilings up to a `limit`; or `None` if it has turned out long. Of one grid, the first tiling is found first.
fn tilings(
    puzzles: &[&Puzzle],
    limit: u64,
    level: Level,
    watch: &mut Watch,
) -> Result<Vec<Option<Tilings>>, Stop> {
    let mut found = RULES.search(puzzles, Goal::new(limit, FEW_STEPS), level, watch)?;
    let mut longer = Vec::new();
    for (found, &puzzle) in found
        .iter_mut()
        .zip(puzzles)
        .filter(|(found, _)| found.is_none())
    {
        if Encoding::new(puzzle).problem().option_count() == 0 {
            *found = Some(Tilings {
                count: 0,
                example: None,
            });
        } else {
            longer.push(puzzle);
        }
    }
    let steps = if limit == 1 {
        MOST_STEPS
    } else {
        MOST_STEPS_FOR_ALL
    };
    let later = RULES.search(&longer, Goal::new(limit, steps), level, watch)?;
    found
        .iter_mut()
        .filter(|found| found.is_none())
        .zip(later)
        .for_each(|(found, later)| *found = later);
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
    let (join, _) = sides(a)
        .find(|&(_, neighbour)| neighbour == b)
        .expect("the cells of a domino touch");
    let mut agreeing = rules.whole.clone();
    rules.assume(&mut agreeing, puzzle);
    // It differs in the first digit; or only in the second; or only in the join.
    let mut roots = Vec::new();
    for fact in [
        9 * a + domino.digits[0].index(),
        9 * b + domino.digits[1].index(),
        DIGITS + join,
    ] {
        let start = roots.len();
        roots.extend(&agreeing);
        clear(&mut roots[start..], fact);
        if fact < DIGITS {
            rules.sudoku.force(&mut agreeing, fact);
        }
    }
    let goal = Goal::new(1, MOST_STEPS);
    let searched = rules.search_from(roots, goal, Level::new(), watch)?;
    Ok(
        match searched
            .iter()
            .find(|(ended, _)| *ended != Ended::Counted(0))
        {
            None => Some(Found::NOTHING),
            Some((Ended::Counted(count), state)) => {
                Some(Found::new(count, || rules.board(state, puzzle)))
            }
            Some((Ended::Long, _)) => None,
        },
    )
}

/// A set of joins, laid out as in a state.
type Joins = [u64; JOIN_WORDS];

struct Sudominoku {
    sudoku: Tables<Narrow>,
    joins_of: [Joins; 81],
    /// The state of the empty board.
    whole: Vec<u64>,
}

impl Sudominoku {
    fn new() -> Self {
        let row = |option: usize| {
            let cell = cell_at(option / 9);
            let units = [cell.row(), 9 + cell.column(), 18 + SHAPE.box_of(cell)];
            let [row, column, boxed] = units.map(|unit| 81 + 9 * unit + option % 9);
            Row::plain(vec![option / 9, row, column, boxed])
        };
        let sudoku =
            Tables::new(4 * 81, &Vec::from_iter((0..DIGITS).map(row))).expect("Sudoku is narrow");
        let mut joins_of = [[0; JOIN_WORDS]; 81];
        for (cell, joins) in joins_of.iter_mut().enumerate() {
            sides(cell).for_each(|(join, _)| set(joins, DIGITS % 64 + join));
        }
        let mut rules = Self {
            sudoku,
            joins_of,
            whole: Vec::new(),
        };
        rules.whole = vec![0; rules.words()];
        (0..rules.facts()).for_each(|fact| set(&mut rules.whole, fact));
        rules
    }

    fn search(
        &self,
        puzzles: &[&Puzzle],
        goal: Goal,
        level: Level,
        watch: &mut Watch,
    ) -> Result<Vec<Option<Tilings>>, Stop> {
        let mut roots = self.whole.repeat(puzzles.len());
        for (root, puzzle) in roots.chunks_exact_mut(self.words()).zip(puzzles) {
            self.assume(root, puzzle);
        }
        let searched = self.search_from(roots, goal, level, watch)?;
        let found = searched
            .iter()
            .zip(puzzles)
            .map(|((ended, state), puzzle)| match ended {
                Ended::Counted(count) => Some(Tilings {
                    count,
                    example: (count > 0).then(|| self.board(state, puzzle)),
                }),
                Ended::Long => None,
            });
        Ok(found.collect())
    }

    fn search_from(
        &self,
        roots: Vec<u64>,
        goal: Goal,
        level: Level,
        watch: &mut Watch,
    ) -> Result<Searched, Stop> {
        dlx_lanes::search(level, self, roots, goal, |steps| watch.advance(steps))
    }

    /// A single is a cell with no joins, and a given domino is a join whose cells have no others.
    fn assume(&self, state: &mut State, puzzle: &Puzzle) {
        let mut barred: Joins = [0; JOIN_WORDS];
        let mut bar =
            |joins: Joins| barred = std::array::from_fn(|word| barred[word] | joins[word]);
        for (digit, cell) in puzzle
            .singles()
            .into_iter()
            .map(|cell| SHAPE.position(cell))
            .enumerate()
        {
            self.sudoku.force(state, 9 * cell + digit);
            bar(self.joins_of[cell]);
        }
        for domino in puzzle.dominoes() {
            let [a, b] = domino.cells.map(|cell| SHAPE.position(cell));
            self.sudoku.force(state, 9 * a + domino.digits[0].index());
            self.sudoku.force(state, 9 * b + domino.digits[1].index());
            bar(std::array::from_fn(|word| {
                self.joins_of[a][word] ^ self.joins_of[b][word]
            }));
        }
        for (word, barred) in state[FIRST_JOIN_WORD..].iter_mut().zip(barred) {
            *word &= !barred;
        }
    }

    /// The board of a solved state, which is checked against the puzzle.
    fn board(&self, state: &State, puzzle: &Puzzle) -> Board {
        let digits: [Option<Digit>; 81] = std::array::from_fn(|cell| {
            let word = 9 * cell / 64;
            let both_words = u128::from(state[word + 1]) << 64 | u128::from(state[word]);
            let candidates = (both_words >> (9 * cell % 64)) as u16;
            Digit::new(candidates.trailing_zeros() as usize + 1)
        });
        let domino = |cells: [usize; 2]| Domino {
            cells: cells.map(cell_at),
            digits: cells.map(|cell| digits[cell].expect("each cell of a solution has a digit")),
        };
        let mut dominoes = Vec::with_capacity(36);
        let mut joins = [0; JOIN_WORDS];
        joins.copy_from_slice(&state[FIRST_JOIN_WORD..][..JOIN_WORDS]);
        joins[0] &= u64::MAX << (DIGITS % 64);
        let laid = facts(&joins).map_while(|fact| JOINS.get(fact - DIGITS % 64));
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
        state[(DIGITS + join) / 64] &= !(u64::from(neighbour != to) << ((DIGITS + join) % 64));
    }
}

impl Rules for Sudominoku {
    #[inline(always)]
    fn facts(&self) -> usize {
        DIGITS + JOINS.len()
    }

    #[inline(always)]
    fn spare_planes(&self) -> usize {
        self.sudoku.spare_planes() + dominoes::SPARE_PLANES
    }

    #[inline(always)]
    fn step<P: Plane>(&self, facts: &mut [P], spare: &mut [P]) -> Report<P> {
        let (digits, joins) = facts.split_at_mut(DIGITS);
        let (spare, own_spare) = spare.split_at_mut(self.sudoku.spare_planes());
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
            busy: report.busy | tied.changed & !report.stuck,
            stuck: report.stuck | tied.open,
            choice: report.choice,
        }
    }

    /// Joins are branched on only once all the digits are known, and then in reading order.
    #[inline(always)]
    fn branch(&self, state: &State, choice: usize, stack: &mut Vec<u64>) {
        let digits = state
            .iter()
            .zip(self.sudoku.whole())
            .map(|(word, all)| (word & all).count_ones());
        if digits.sum::<u32>() > 81 {
            return self.sudoku.branch(state, choice, stack);
        }
        let open = |cell: usize| sides(cell).filter(|&(join, _)| get(state, DIGITS + join));
        let cell = (0..81)
            .find(|&cell| open(cell).count() > 1)
            .expect("a state that is stuck has a choice");
        for (_, neighbour) in open(cell).rev() {
            let start = stack.len();
            stack.extend_from_slice(state);
            leave_join(&mut stack[start..], cell, neighbour);
        }
    }
}
