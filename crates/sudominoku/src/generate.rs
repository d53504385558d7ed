//! Making puzzles: draw a full board, then take dominoes away while its grid stays the only one.
//!
//! Every effort is counted in nodes, never in time, so a seed gives the same puzzle everywhere.

use dlx_puzzles::within_nodes;
use dlx_solver::{Engine, Error, Solver};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::{Board, By, Cell, Encoding, Grade, Puzzle, SHAPE};

/// The most boards to try for one puzzle, and the most nodes to spend on them together.
const BOARDS: usize = 400;
const NODES: u64 = 150_000_000;
/// The nodes for filling one layout of singles, and for one proof of uniqueness.
const FILLING: u64 = 10_000;
const PROOF: u64 = 3_000_000;

/// What kind of puzzle to make. The default has 10 dominoes, the fewest that the contest allows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Request {
    dominoes: Option<usize>,
    grade: Option<Grade>,
    minimal: bool,
}

impl Request {
    /// The default request.
    pub fn new() -> Self {
        Self::default()
    }

    /// Exactly this many given dominoes.
    #[must_use]
    pub fn dominoes(self, dominoes: usize) -> Self {
        Self { dominoes: Some(dominoes), ..self }
    }

    /// Exactly this grade. Unless a number is asked for too, dominoes are taken away for as long as
    /// the puzzle gets no harder, or until it is an expert one.
    #[must_use]
    pub fn grade(self, grade: Grade) -> Self {
        Self { grade: Some(grade), ..self }
    }

    /// No given domino can be spared.
    #[must_use]
    pub fn minimal(self) -> Self {
        Self { minimal: true, ..self }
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
    let request = if *request == Request::new() { request.dominoes(10) } else { *request };
    // Each kind of request has a series of its own, or a booklet of mixed grades would repeat its answers.
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    key[8..11].copy_from_slice(&[
        request.dominoes.map_or(0, |it| it as u8 + 1),
        request.grade.map_or(0, |it| it as u8 + 1),
        request.minimal.into(),
    ]);
    let mut random = ChaCha8Rng::from_seed(key);
    random.set_stream(index);
    solver.set_engine(Engine::Auto).set_threads(1).set_seed(None);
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
fn draw(random: &mut ChaCha8Rng, solver: &mut Solver) -> Result<(Puzzle, Board), Error> {
    // The 36 dominoes take 36 cells of each colour, which leaves five black and four white.
    let (mut black, mut white): (Vec<Cell>, Vec<Cell>) =
        SHAPE.cells().partition(|&cell| SHAPE.position(cell).is_multiple_of(2));
    loop {
        black.shuffle(random);
        white.shuffle(random);
        let mut singles: [Cell; 9] = std::array::from_fn(|at| if at < 5 { black[at] } else { white[at] });
        singles.shuffle(random);
        let encoding = Encoding::new(&Puzzle::new(singles, []).expect("different digits in different cells"));
        let filled =
            within_nodes(solver.set_seed(Some(random.next_u64())), FILLING, |solver| encoding.solve(solver));
        solver.set_seed(None);
        if let Some(board) = filled?.flatten() {
            let mut dominoes = board.dominoes().to_vec();
            dominoes.shuffle(random);
            return Ok((Puzzle::new(singles, dominoes).expect("a board breaks no rule"), board));
        }
    }
}

/// Tries once to take away each domino, and gives the result if it meets the request.
fn thin(
    request: &Request,
    full: Puzzle,
    board: &Board,
    solver: &mut Solver,
) -> Result<Option<Puzzle>, Error> {
    let by_reasoning = request.grade.filter(|&grade| grade < Grade::Expert);
    let mut encoding = Encoding::new(&full);
    let mut puzzle = full.clone();
    for (tried, domino) in full.dominoes().iter().enumerate() {
        let (left, untried) = (puzzle.dominoes().len(), 36 - tried);
        let enough = match request.dominoes {
            Some(wanted) if left > wanted + untried => return Ok(None),
            Some(wanted) => left == wanted,
            None => {
                by_reasoning.is_none() && left <= 12 && !request.minimal && puzzle.grade() == Grade::Expert
            }
        };
        if enough && !request.minimal {
            break;
        }
        let fewer = puzzle.keeping(|other| other != domino);
        let spared = match by_reasoning {
            // Reasoning that finds every digit has also shown that there is just one grid.
            Some(grade) if !request.minimal => fewer.grade_up_to(grade).is_some(),
            _ => {
                encoding.load(&fewer);
                match within_nodes(solver, PROOF, |solver| encoding.other_than(solver, By::Grids, board))? {
                    Some(other) => other.is_none(),
                    None => return Ok(None),
                }
            }
        };
        if spared {
            puzzle = fewer;
        }
    }
    let right_size = request.dominoes.is_none_or(|wanted| puzzle.dominoes().len() == wanted);
    Ok((right_size && request.grade.is_none_or(|grade| puzzle.grade() == grade)).then_some(puzzle))
}

impl Puzzle {
    fn sorted(&self) -> Self {
        let mut dominoes = self.dominoes().to_vec();
        dominoes.sort_unstable();
        Self::new(self.singles(), dominoes).expect("the order of the dominoes breaks no rule")
    }
}
