//! Making puzzles: draw a full grid, then take digits away while it stays the only solution.
//!
//! Every effort is counted in nodes, never in time, so a seed gives the same puzzle everywhere.

use dlx_puzzles::within_nodes;
use dlx_solver::{Engine, Error, Lanes, OptionId, Solver, Subproblem, Watch};
use rand::seq::SliceRandom;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::cover::Cover;
use crate::{Grid, Puzzle, Rules, Shape, lanes};

/// The nodes for drawing one full grid, and the most grids to try.
const FILLING_NODES: u64 = 200_000;
const MOST_GRIDS: usize = 200;
/// The nodes for showing that a digit can be spared; and the same, where it has to be settled.
const GLANCE_NODES: u64 = 5_000;
const PROOF_NODES: u64 = 20_000_000;
/// So many puzzles keep the lanes busy.
const FEWEST_FOR_LANES: usize = 64;

/// What kind of puzzle to make. The default is a plain 9x9 in which two fifths of the cells are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    shape: Shape,
    diagonal: bool,
    minimal: bool,
}

impl Default for Request {
    fn default() -> Self {
        Self::new()
    }
}

impl Request {
    /// The default request.
    pub fn new() -> Self {
        Self {
            shape: Shape::CLASSIC,
            diagonal: false,
            minimal: false,
        }
    }

    /// A grid with these boxes. One larger than 16x16 keeps more than two fifths of its digits.
    #[must_use]
    pub fn shape(self, shape: Shape) -> Self {
        Self { shape, ..self }
    }

    /// The diagonals are units too.
    #[must_use]
    pub fn diagonal(self) -> Self {
        Self {
            diagonal: true,
            ..self
        }
    }

    /// No given can be spared.
    #[must_use]
    pub fn minimal(self) -> Self {
        Self {
            minimal: true,
            ..self
        }
    }

    /// Whether [`generate_many`] is faster on so many puzzles than `generate` on each.
    pub fn pays_in_bulk(&self, count: usize) -> bool {
        self.shape.size() <= lanes::LARGEST && count >= FEWEST_FOR_LANES
    }

    fn rules(&self) -> Rules {
        if self.diagonal {
            Rules::new().with_diagonals()
        } else {
            Rules::new()
        }
    }

    /// No digit is taken away from a puzzle that has only so many left.
    fn fewest_givens(&self) -> usize {
        let cells = self.shape.size() * self.shape.size();
        if self.minimal { 0 } else { 2 * cells / 5 }
    }

    /// The nodes for each proof. Lanes settle what they are asked, so the ordinary solver must too where they might have been used.
    fn nodes(&self) -> u64 {
        if self.minimal || self.shape.size() <= lanes::LARGEST {
            PROOF_NODES
        } else {
            GLANCE_NODES
        }
    }

    /// The random numbers of one puzzle. Each kind of request has a series of its own.
    fn random(&self, seed: u64, index: u64) -> ChaCha8Rng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        key[8..12].copy_from_slice(&[
            self.shape.box_rows() as u8,
            self.shape.box_columns() as u8,
            self.diagonal.into(),
            self.minimal.into(),
        ]);
        let mut random = ChaCha8Rng::from_seed(key);
        random.set_stream(index);
        random
    }
}

/// Why no puzzle was made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GenerateError {
    /// No full grid turned up within the bounded effort.
    #[error("no full grid of this kind turned up")]
    NoGrid,
    /// The bounded effort did not settle whether a given can be spared.
    #[error("at this size it takes too long to show that no given can be spared")]
    TooHard,
    /// The solver reached one of its limits.
    #[error(transparent)]
    Search(#[from] Error),
}

/// Makes puzzle number `index` of the series that the seed and the request start. It has exactly one solution.
///
/// The solver lends its limits and its memory, and gets the statistics. Its engine, seed and threads
/// are set to their defaults, so that they cannot change the puzzle.
///
/// # Errors
/// If the request is not met within a bounded effort, or a limit is reached.
pub fn generate(
    request: &Request,
    seed: u64,
    index: u64,
    solver: &mut Solver,
) -> Result<Puzzle, GenerateError> {
    Ok(generate_many(request, seed, &[index], solver)?.remove(0))
}

/// Makes the puzzles that [`generate`] would for each of these indices. Some hundreds of up to 9x9 are made several times as fast,
/// since they all take each digit away together, in lanes.
///
/// # Errors
/// As `generate`, for any of them.
pub fn generate_many(
    request: &Request,
    seed: u64,
    indices: &[u64],
    solver: &mut Solver,
) -> Result<Vec<Puzzle>, GenerateError> {
    let shape = request.shape;
    let rules = request.rules();
    let puzzle = |givens| {
        Puzzle::with_rules(givens, rules.clone()).expect("the givens are part of a solution")
    };
    let cover = Cover::new(&puzzle(Grid::new(shape)));
    solver.set_engine(Engine::Auto).set_threads(1);

    let mut drafts = Vec::new();
    for &index in indices {
        let mut random = request.random(seed, index);
        let mut givens = draw(&cover, &mut random, solver)?;
        givens.shuffle(&mut random);
        drafts.push(givens);
    }

    let lanes = request
        .pays_in_bulk(indices.len())
        .then(|| lanes::lanes_of(&cover));
    let thinner = Thinner {
        request,
        cover: &cover,
        lanes,
    };
    for at in (0..shape.size() * shape.size()).rev() {
        thinner.try_without(at, &mut drafts, solver)?;
    }

    let grids = drafts
        .iter()
        .map(|givens| cover.fill(Grid::new(shape), givens));
    Ok(grids.map(puzzle).collect())
}

/// The givens of a puzzle in the making, as options of the empty grid.
type Draft = Vec<OptionId>;

/// What it takes to tell whether a given can be spared.
struct Thinner<'a> {
    request: &'a Request,
    /// The problem of the empty grid.
    cover: &'a Cover,
    lanes: Option<Lanes<'a>>,
}

impl Thinner<'_> {
    /// Takes the given at this position out of each draft, and puts it back at the end where it is needed.
    /// The givens before that position stay where they are.
    fn try_without(
        &self,
        at: usize,
        drafts: &mut [Draft],
        solver: &mut Solver,
    ) -> Result<(), GenerateError> {
        let fewest = self.request.fewest_givens();
        let mut unfinished =
            Vec::from_iter(drafts.iter_mut().filter(|givens| givens.len() > fewest));

        // A second solution of the rest would have to differ in this very cell.
        let mut rivals = Vec::with_capacity(unfinished.len());
        for givens in &mut unfinished {
            let given = givens.swap_remove(at);
            let rest = Subproblem::new().force(givens.iter().copied());
            rivals.push(rest.forbid([given]));
        }

        let searched = match &self.lanes {
            Some(lanes) => {
                let mut watch = Watch::new(solver.limits().clone());
                lanes
                    .search(&rivals, 1, &mut watch, |_| ())
                    .map_err(Error::from)?
            }
            None => vec![None; rivals.len()],
        };

        for ((givens, rival), found) in unfinished.into_iter().zip(&rivals).zip(searched) {
            let has_rival = match found {
                Some(found) => Some(found.count > 0),
                None => self.has_solution(rival, solver)?,
            };
            match has_rival {
                Some(false) => {}
                None if self.request.minimal => return Err(GenerateError::TooHard),
                Some(true) | None => givens.extend(rival.forbidden()),
            }
        }
        Ok(())
    }

    /// The ordinary solver's answer, or `None` if that takes too long.
    fn has_solution(&self, part: &Subproblem, solver: &mut Solver) -> Result<Option<bool>, Error> {
        let first = within_nodes(solver, self.request.nodes(), |solver| {
            solver.first(self.cover.problem.assuming(part))
        })?;
        Ok(first.map(|first| first.is_some()))
    }
}

/// The options of a random full grid.
fn draw(
    cover: &Cover,
    random: &mut ChaCha8Rng,
    solver: &mut Solver,
) -> Result<Draft, GenerateError> {
    for _ in 0..MOST_GRIDS {
        solver.set_seed(Some(random.next_u64()));
        let filled = within_nodes(solver, FILLING_NODES, |solver| solver.first(&cover.problem));
        solver.set_seed(None);
        if let Some(options) = filled?.flatten() {
            return Ok(options);
        }
    }
    Err(GenerateError::NoGrid)
}
