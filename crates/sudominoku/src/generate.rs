//! Making puzzles: draw a full board, then take dominoes away while its grid stays the only one.
//!
//! Every effort is counted in nodes, never in time, so a seed gives the same puzzle everywhere.

use dlx_puzzles::within_nodes;
use dlx_solver::{Builder, Engine, Error, ItemId, Solver, Watch};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::board::dominoes_from;
use crate::{Board, By, Cell, Digit, Domino, Encoding, Grade, Grid, Puzzle, SHAPE, lanes};

/// The most boards to try for one puzzle, and the most nodes to spend on them together.
const BOARDS: usize = 400;
const NODES: u64 = 150_000_000;
/// The nodes for tiling one grid, and for one proof of uniqueness.
const TILING: u64 = 10_000;
const PROOF: u64 = 3_000_000;
/// Half of a board's dominoes are nearly always enough, so one proof can spare the other half.
const HALF: usize = 18;
/// With up to so many dominoes, a proof is long enough to fill the lanes.
const FEW: usize = 8;

/// What kind of puzzle to make. The default has 10 dominoes, the fewest that the contest allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Request {
    dominoes: Option<usize>,
    grade: Option<Grade>,
    minimal: bool,
    by: By,
}

impl Request {
    /// The default request.
    pub fn new() -> Self {
        Self::default()
    }

    /// Exactly this many given dominoes.
    #[must_use]
    pub fn dominoes(self, dominoes: usize) -> Self {
        Self {
            dominoes: Some(dominoes),
            ..self
        }
    }

    /// Exactly this grade. Unless a number is asked for too, dominoes are taken away for as long as
    /// the puzzle gets no harder, or until it is an expert one.
    #[must_use]
    pub fn grade(self, grade: Grade) -> Self {
        Self {
            grade: Some(grade),
            ..self
        }
    }

    /// No given domino can be spared.
    #[must_use]
    pub fn minimal(self) -> Self {
        Self {
            minimal: true,
            ..self
        }
    }

    /// Exactly one tiling, and not only one grid.
    #[must_use]
    pub fn tilings(self) -> Self {
        Self {
            by: By::Tilings,
            ..self
        }
    }
}

/// Why no puzzle was made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// More than 36 dominoes were asked for.
    #[error("there are only 36 dominoes")]
    TooManyDominoes,
    /// The bounded effort was spent. Such puzzles are rare or do not exist.
    #[error("no such puzzle turned up on {0} boards: puzzles like that are rare, or do not exist")]
    GaveUp(usize),
    /// The solver reached one of its limits.
    #[error(transparent)]
    Search(#[from] Error),
}

/// Makes puzzle number `index` of the series that the seed and the request start. It has exactly one grid.
///
/// The solver lends its limits and its memory, and gets the statistics. Its engine, seed and threads
/// are set to their defaults, so that they cannot change the puzzle.
///
/// # Errors
/// If the request is not met within a bounded effort, some seconds' worth, or a limit is reached.
pub fn generate(
    request: &Request,
    seed: u64,
    index: u64,
    solver: &mut Solver,
) -> Result<Puzzle, GenerateError> {
    if request.dominoes > Some(36) {
        return Err(GenerateError::TooManyDominoes);
    }
    let is_plain = *request
        == Request {
            by: request.by,
            ..Request::new()
        };
    let request = if is_plain {
        request.dominoes(10)
    } else {
        *request
    };
    // Each kind of request has a series of its own, or a booklet of mixed grades would repeat its answers.
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8..12].copy_from_slice(&[
        request.dominoes.map_or(0, |it| it as u8 + 1),
        request.grade.map_or(0, |it| it as u8 + 1),
        request.minimal.into(),
        (request.by == By::Tilings).into(),
    ]);
    let mut random = ChaCha8Rng::from_seed(key);
    random.set_stream(index);
    solver
        .set_engine(Engine::Auto)
        .set_threads(1)
        .set_seed(None);
    let start = solver.stats().nodes;
    for boards in 1.. {
        let (full, board) = draw(&mut random, solver)?;
        if let Some(puzzle) = thin(&request, full, &board, solver)? {
            return Ok(puzzle.sorted());
        }
        if boards == BOARDS || solver.stats().nodes - start > NODES {
            return Err(GenerateError::GaveUp(boards));
        }
    }
    unreachable!("the boards are bounded")
}

/// A random board, and the puzzle that gives all its dominoes, in random order.
///
/// It draws Sudoku grids until one can be tiled. Those are two small searches, where filling a board around its singles is a large one.
fn draw(random: &mut ChaCha8Rng, solver: &mut Solver) -> Result<(Puzzle, Board), Error> {
    let empty = dlx_sudoku::Puzzle::new(Grid::new(SHAPE)).expect("no givens can clash");
    let empty = dlx_sudoku::Encoding::new(&empty);
    loop {
        let grid = empty
            .solve(solver.set_seed(Some(random.next_u64())))?
            .expect("there are Sudoku grids");
        let tiled = within_nodes(solver, TILING, |solver| tile(&grid, solver));
        solver.set_seed(None);
        if let Some((singles, mut dominoes)) = tiled?.flatten() {
            dominoes.shuffle(random);
            let full = Puzzle::new(singles, dominoes).expect("a board breaks no rule");
            let board = Board::new(&full, []);
            return Ok((full, board));
        }
    }
}

/// Places for the singles, and the 36 dominoes.
type Tiling = ([Cell; 9], Vec<Domino>);

/// One that covers a full grid.
fn tile(grid: &Grid, solver: &mut Solver) -> Result<Option<Tiling>, Error> {
    let mut builder = Builder::new();
    let cells = Vec::from_iter(builder.primaries(81));
    let pieces = Vec::from_iter(builder.primaries(45));
    // A single is the piece of its digit with itself.
    let piece = |[low, high]: [Digit; 2]| pieces[high.index() * high.get() / 2 + low.index()];
    let filled = Vec::from_iter(grid.filled());
    let placements = Vec::from_iter(SHAPE.cells().flat_map(|cell| dominoes_from(grid, cell, 0)));
    let mut add = |option: &[ItemId]| {
        _ = builder
            .option(option.iter().copied())
            .expect("the items differ")
    };
    for &(cell, digit) in &filled {
        add(&[cells[SHAPE.position(cell)], piece([digit; 2])]);
    }
    for domino in &placements {
        let [a, b] = domino.cells.map(|cell| cells[SHAPE.position(cell)]);
        add(&[a, b, piece(domino.pair().digits())]);
    }
    Ok(solver.first(builder.problem())?.map(|options| {
        let mut singles = [Cell::new(0, 0); 9];
        options[..9]
            .iter()
            .map(|it| filled[it.index()])
            .for_each(|(cell, digit)| singles[digit.index()] = cell);
        (
            singles,
            options[9..]
                .iter()
                .map(|it| placements[it.index() - 81])
                .collect(),
        )
    }))
}

/// Tries once to take away each domino, and gives the result if it meets the request.
fn thin(
    request: &Request,
    full: Puzzle,
    board: &Board,
    solver: &mut Solver,
) -> Result<Option<Puzzle>, Error> {
    let by_reasoning = request.grade.filter(|&grade| grade < Grade::Expert);
    let half = full.keeping(|domino| full.dominoes()[HALF..].contains(domino));
    let mut encoding = Encoding::new(&half);
    let is_half_enough = by_reasoning.is_none()
        && request.dominoes <= Some(HALF)
        && within_nodes(solver, PROOF, |solver| {
            encoding.other_than(solver, request.by, board)
        })? == Some(None);
    let mut puzzle = if is_half_enough { half } else { full.clone() };
    for (tried, domino) in full
        .dominoes()
        .iter()
        .enumerate()
        .skip(36 - puzzle.dominoes().len())
    {
        let left = puzzle.dominoes().len();
        let untried = 36 - tried;
        let enough = match request.dominoes {
            Some(wanted) if left > wanted + untried => return Ok(None),
            Some(wanted) => left == wanted,
            None => {
                by_reasoning.is_none()
                    && left <= 12
                    && !request.minimal
                    && puzzle.grade() == Grade::Expert
            }
        };
        if enough && !request.minimal {
            break;
        }
        let fewer = puzzle.keeping(|other| other != domino);
        let spared = match by_reasoning {
            // Reasoning that finds every digit has also shown that there is just one grid.
            Some(grade) if !request.minimal => {
                (request.by == By::Grids || fewer.tilings_of(board.grid()) == 1)
                    && fewer.grade_up_to(grade).is_some()
            }
            _ => match is_spared(*domino, &fewer, board, request.by, &mut encoding, solver)? {
                Some(spared) => spared,
                None => return Ok(None),
            },
        };
        if spared {
            puzzle = fewer;
        }
    }
    let right_size = request
        .dominoes
        .is_none_or(|wanted| puzzle.dominoes().len() == wanted);
    Ok((right_size && request.grade.is_none_or(|grade| puzzle.grade() == grade)).then_some(puzzle))
}

/// Whether the board is the only solution of a puzzle, as it is with one more domino; or `None` if that takes too long to tell.
fn is_spared(
    domino: Domino,
    puzzle: &Puzzle,
    board: &Board,
    by: By,
    encoding: &mut Encoding,
    solver: &mut Solver,
) -> Result<Option<bool>, Error> {
    if puzzle.dominoes().len() <= FEW {
        let found = lanes::without(puzzle, domino, &mut Watch::new(solver.limits().clone()))?;
        match found.map(|found| found.solution) {
            Some(None) => return Ok(Some(true)),
            Some(Some(other)) if by == By::Tilings || other.grid() != board.grid() => {
                return Ok(Some(false));
            }
            _ => {}
        }
    }
    encoding.load(puzzle);
    let other = within_nodes(solver, PROOF, |solver| {
        encoding.other_than(solver, by, board)
    })?;
    Ok(other.map(|other| other.is_none()))
}

impl Puzzle {
    fn sorted(&self) -> Self {
        let mut dominoes = self.dominoes().to_vec();
        dominoes.sort_unstable();
        Self::new(self.singles(), dominoes).expect("the order of the dominoes breaks no rule")
    }
}
