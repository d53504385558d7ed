//! Making puzzles: draw a full board, then take dominoes away while its grid stays the only one.
//!
//! Every effort is counted in nodes, never in time, so a seed gives the same puzzle everywhere.

use dlx_puzzles::within_nodes;
use dlx_solver::{Builder, Engine, Error, Solver, Watch};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::board::dominoes_from;
use crate::domino::{CELLS, DOMINOES};
use crate::{Board, By, Cell, Digit, Domino, Encoding, Grade, Grid, Puzzle, SHAPE, lanes};

/// The most boards to try for one puzzle, and the most nodes to spend on them together.
const MOST_BOARDS: usize = 400;
const MOST_NODES: u64 = 150_000_000;
/// The nodes for tiling one grid, and for one proof of uniqueness.
const TILING_NODES: u64 = 10_000;
const PROOF_NODES: u64 = 3_000_000;
/// The fewest given dominoes that the contest allows.
const DEFAULT_DOMINOES: usize = 10;
/// Half of a board's dominoes are nearly always enough, so one proof can spare the other half.
const HALF: usize = DOMINOES / 2;
/// With up to so many dominoes, a proof is long enough to fill the lanes.
const MOST_DOMINOES_FOR_LANES: usize = 8;
/// A puzzle with more dominoes is thinned further, without asking whether it is an expert one yet.
const MOST_DOMINOES_FOR_EXPERT: usize = 12;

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

    /// The same, with the default number of dominoes if nothing else says when to stop taking them away.
    fn or_default_size(self) -> Self {
        if self.dominoes.is_none() && self.grade.is_none() && !self.minimal {
            self.dominoes(DEFAULT_DOMINOES)
        } else {
            self
        }
    }

    /// The random numbers of one puzzle. Each kind of request has a series of its own, or a booklet of mixed grades
    /// would repeat its answers.
    fn random(&self, seed: u64, index: u64) -> ChaCha8Rng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..12].copy_from_slice(&[
            self.dominoes.map_or(0, |count| count as u8 + 1),
            self.grade.map_or(0, |grade| grade as u8 + 1),
            self.minimal.into(),
            (self.by == By::Tilings).into(),
        ]);
        let mut random = ChaCha8Rng::from_seed(key);
        random.set_stream(index);
        random
    }

    /// The grade that is asked for, if reasoning alone solves such puzzles.
    fn grade_by_reasoning(&self) -> Option<Grade> {
        self.grade.filter(|&grade| grade < Grade::Expert)
    }

    /// Whether to stop taking dominoes away from a puzzle.
    fn is_thin_enough(&self, puzzle: &Puzzle) -> bool {
        if self.minimal {
            return false;
        }
        let left = puzzle.dominoes().len();
        match self.dominoes {
            Some(wanted) => left == wanted,
            None if self.grade_by_reasoning().is_some() => false,
            None => left <= MOST_DOMINOES_FOR_EXPERT && puzzle.grade() == Grade::Expert,
        }
    }

    /// Whether a puzzle has the size and the grade that are asked for.
    fn is_met_by(&self, puzzle: &Puzzle) -> bool {
        let has_size = self
            .dominoes
            .is_none_or(|wanted| puzzle.dominoes().len() == wanted);
        has_size && self.grade.is_none_or(|grade| puzzle.grade() == grade)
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
    if request.dominoes.is_some_and(|wanted| wanted > DOMINOES) {
        return Err(GenerateError::TooManyDominoes);
    }
    let request = request.or_default_size();
    let mut random = request.random(seed, index);
    solver
        .set_engine(Engine::Auto)
        .set_threads(1)
        .set_seed(None);

    let nodes_before = solver.stats().nodes;
    for boards in 1..=MOST_BOARDS {
        let full = draw(&mut random, solver)?;
        if let Some(puzzle) = thin(&request, &full, solver)? {
            return Ok(puzzle.sorted());
        }
        if solver.stats().nodes - nodes_before > MOST_NODES {
            return Err(GenerateError::GaveUp(boards));
        }
    }
    Err(GenerateError::GaveUp(MOST_BOARDS))
}

/// A random board, as the puzzle that gives all its dominoes, in random order.
///
/// It draws Sudoku grids until one can be tiled. Those are two small searches, where filling a board around its singles is a large one.
fn draw(random: &mut ChaCha8Rng, solver: &mut Solver) -> Result<Puzzle, Error> {
    let empty = dlx_sudoku::Puzzle::new(Grid::new(SHAPE)).expect("no givens can clash");
    let empty = dlx_sudoku::Encoding::new(&empty);
    loop {
        solver.set_seed(Some(random.next_u64()));
        let grid = empty.solve(solver)?.expect("there are Sudoku grids");
        let tiled = within_nodes(solver, TILING_NODES, |solver| tile(&grid, solver));
        solver.set_seed(None);

        if let Some(mut tiling) = tiled?.flatten() {
            tiling.dominoes.shuffle(random);
            let full = Puzzle::new(tiling.singles, tiling.dominoes);
            return Ok(full.expect("a board breaks no rule"));
        }
    }
}

/// All the pieces, in their places.
struct Tiling {
    singles: [Cell; 9],
    dominoes: Vec<Domino>,
}

/// The pieces are the nine singles and the dominoes.
const PIECES: usize = 9 + DOMINOES;

/// The number of the piece with these digits, which ascend. A single is the piece of its digit with itself.
fn piece_number([low, high]: [Digit; 2]) -> usize {
    let lower_pieces = high.index() * high.get() / 2;
    lower_pieces + low.index()
}

/// A tiling of a full grid. That is an exact cover too, whose items are the cells and the pieces.
fn tile(grid: &Grid, solver: &mut Solver) -> Result<Option<Tiling>, Error> {
    let mut builder = Builder::new();
    let cell_items = Vec::from_iter(builder.primaries(CELLS));
    let piece_items = Vec::from_iter(builder.primaries(PIECES));
    let cell_item = |cell| cell_items[SHAPE.position(cell)];
    let piece_item = |digits| piece_items[piece_number(digits)];

    // The first options put a single on each cell, and the others a domino on each join.
    let filled = Vec::from_iter(grid.filled());
    for &(cell, digit) in &filled {
        let option = [cell_item(cell), piece_item([digit, digit])];
        builder.option(option).expect("the items differ");
    }
    let placements = Vec::from_iter(SHAPE.cells().flat_map(|cell| dominoes_from(grid, cell, 0)));
    for domino in &placements {
        let [a, b] = domino.cells;
        let option = [
            cell_item(a),
            cell_item(b),
            piece_item(domino.pair().digits()),
        ];
        builder.option(option).expect("the items differ");
    }

    let Some(options) = solver.first(builder.problem())? else {
        return Ok(None);
    };

    // The options of a solution ascend, so the singles come first.
    let (single_options, domino_options) = options.split_at(9);
    let mut singles = [Cell::new(0, 0); 9];
    for option in single_options {
        let (cell, digit) = filled[option.index()];
        singles[digit.index()] = cell;
    }
    let dominoes = domino_options
        .iter()
        .map(|option| placements[option.index() - CELLS])
        .collect();
    Ok(Some(Tiling { singles, dominoes }))
}

/// Tries once to take away each domino of a full board, and gives the result if it meets the request.
fn thin(request: &Request, full: &Puzzle, solver: &mut Solver) -> Result<Option<Puzzle>, Error> {
    let board = Board::new(full, []);
    let half = full.keeping(|domino| full.dominoes()[HALF..].contains(domino));
    let mut encoding = Encoding::new(&half);

    let mut puzzle = full.clone();
    let mut suspects = full.dominoes();
    let may_halve = request.grade_by_reasoning().is_none()
        && request.dominoes.is_none_or(|wanted| wanted <= HALF);
    if may_halve && is_only_solution(&board, &encoding, request.by, solver)? == Some(true) {
        puzzle = half;
        suspects = &suspects[HALF..];
    }

    for (tried, &domino) in suspects.iter().enumerate() {
        let untried = suspects.len() - tried;
        let fewest_possible = puzzle.dominoes().len() - untried;
        if request
            .dominoes
            .is_some_and(|wanted| fewest_possible > wanted)
        {
            return Ok(None);
        }
        if request.is_thin_enough(&puzzle) {
            break;
        }

        let fewer = puzzle.keeping(|&other| other != domino);
        let spared = match request.grade_by_reasoning() {
            Some(grade) if !request.minimal => {
                Some(yields_to_reasoning(&fewer, &board, request.by, grade))
            }
            _ => is_spared(domino, &fewer, &board, request.by, &mut encoding, solver)?,
        };
        match spared {
            Some(true) => puzzle = fewer,
            Some(false) => {}
            None => return Ok(None),
        }
    }
    Ok(request.is_met_by(&puzzle).then_some(puzzle))
}

/// Whether the board is the only solution of a puzzle, and the rules up to a grade find it.
/// Reasoning that finds every digit has also shown that there is just one grid.
fn yields_to_reasoning(puzzle: &Puzzle, board: &Board, by: By, grade: Grade) -> bool {
    if by == By::Tilings && puzzle.tilings_of(board.grid()) != 1 {
        return false;
    }
    puzzle.grade_up_to(grade).is_some()
}

/// Whether the board is still the only solution of a puzzle that has just lost a domino; or `None` if that takes too long to tell.
fn is_spared(
    domino: Domino,
    puzzle: &Puzzle,
    board: &Board,
    by: By,
    encoding: &mut Encoding,
    solver: &mut Solver,
) -> Result<Option<bool>, Error> {
    if puzzle.dominoes().len() <= MOST_DOMINOES_FOR_LANES {
        // Any other solution must do without that domino.
        let mut watch = Watch::new(solver.limits().clone());
        if let Some(found) = lanes::without(puzzle, domino, &mut watch)? {
            let Some(other) = found.solution else {
                return Ok(Some(true));
            };
            // Where grids count, another tiling of the same grid settles nothing.
            if by == By::Tilings || other.grid() != board.grid() {
                return Ok(Some(false));
            }
        }
    }
    encoding.load(puzzle);
    is_only_solution(board, encoding, by, solver)
}

/// Whether a puzzle has no solution but this board; or `None` if that takes too long to tell.
fn is_only_solution(
    board: &Board,
    encoding: &Encoding,
    by: By,
    solver: &mut Solver,
) -> Result<Option<bool>, Error> {
    let other = within_nodes(solver, PROOF_NODES, |solver| {
        encoding.other_than(solver, by, board)
    })?;
    Ok(other.map(|other| other.is_none()))
}

impl Puzzle {
    /// The same puzzle, with its dominoes in reading order.
    fn sorted(&self) -> Self {
        let mut dominoes = self.dominoes().to_vec();
        dominoes.sort_unstable();
        Self::new(self.singles(), dominoes).expect("the order of the dominoes breaks no rule")
    }
}
