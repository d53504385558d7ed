//! Cutting a search into jobs of about equal size.
//!
//! The piece that looks largest is cut in two until there are many more pieces than jobs, and the
//! pieces are dealt out, largest first, each to the job that has least. Estimates of single pieces
//! are rough, but their errors even out within a job. Nothing depends on timing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::engine::{Choice, Status, Steps};
use crate::{Error, OptionId, Problem, Scope, Solver, Subproblem};

const PIECES_PER_JOB: usize = 16;
const PROBES_PER_PIECE: u32 = 12;
/// Past this much work, a few seconds' worth, there is only one piece for each job.
const WORK: u64 = 1 << 33;

struct Piece {
    part: Subproblem,
    /// Estimated nodes.
    size: f64,
    /// The option to cut on, unless the piece is a single solution.
    cut: Option<OptionId>,
}

impl Solver {
    /// Cuts the search into `jobs` jobs of about equal estimated work: fewer if the tree is too
    /// small, but at least one. Each is a list of subproblems for
    /// [`Problem::within`], and every solution is in exactly one.
    ///
    /// The jobs are the same in every run and on every CPU.
    pub fn split<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        jobs: usize,
    ) -> Result<Vec<Vec<Subproblem>>, Error> {
        let scope = scope.into();
        self.with_walk(scope, |walk, settings| {
            let engine = walk.engines.steps();
            let mut random = ChaCha8Rng::seed_from_u64(0);
            let mut pieces: Vec<Option<Piece>> = Vec::new();
            let (mut largest, mut count) = (BinaryHeap::new(), 0);
            let mut fresh = scope.parts.to_vec();
            loop {
                for piece in
                    fresh.drain(..).filter_map(|part| measure(engine, scope.problem, part, &mut random))
                {
                    // The bits of a positive float order as the float does.
                    largest.extend(piece.cut.map(|cut| (piece.size.to_bits(), Reverse(pieces.len()), cut)));
                    pieces.push(Some(piece));
                    count += 1;
                }
                settings.limits.check(engine.meter().nodes)?;
                let per_job = if engine.meter().work < WORK && jobs > 1 { PIECES_PER_JOB } else { 1 };
                let Some((_, Reverse(at), cut)) =
                    largest.pop().filter(|_| count < jobs.saturating_mul(per_job))
                else {
                    return Ok(deal(pieces.into_iter().flatten().collect(), jobs));
                };
                let Piece { part, .. } = pieces[at].take().expect("a piece is cut once");
                count -= 1;
                fresh.extend([part.clone().force([cut]), part.forbid([cut])]);
            }
        })
    }
}

/// `None` if the subproblem plainly has no solution.
fn measure(
    engine: &mut dyn Steps,
    problem: &Problem,
    part: Subproblem,
    random: &mut ChaCha8Rng,
) -> Option<Piece> {
    engine.enter(problem, &part);
    let cut = match engine.settle() {
        Status::Dead => return None,
        Status::Solved => return Some(Piece { part, size: 1.0, cut: None }),
        Status::Open => match engine.choose() {
            Choice::Branch { option, .. } => Some(OptionId(option)),
            Choice::Solved => None,
        },
    };
    let probes = (0..PROBES_PER_PIECE).map(|_| {
        engine.enter(problem, &part);
        probe(engine, random)
    });
    let size = probes.sum::<f64>() / f64::from(PROBES_PER_PIECE);
    Some(Piece { part, size, cut })
}

/// Knuth's estimate of the nodes below the engine's node, from one random descent.
fn probe(engine: &mut dyn Steps, random: &mut ChaCha8Rng) -> f64 {
    let (mut weight, mut nodes) = (1.0, 1.0);
    while weight < 1e100 && engine.settle() == Status::Open {
        let Choice::Branch { mut option, ways } = engine.choose() else { break };
        weight *= f64::from(ways);
        nodes += weight;
        for _ in 0..random.random_range(0..ways) {
            engine.exclude(option);
            let Choice::Branch { option: next, .. } = engine.choose() else { return nodes };
            option = next;
        }
        engine.include(option);
    }
    nodes
}

fn deal(mut pieces: Vec<Piece>, jobs: usize) -> Vec<Vec<Subproblem>> {
    pieces.sort_by(|a, b| b.size.total_cmp(&a.size));
    let mut hands: Vec<(f64, Vec<Piece>)> =
        (0..jobs.min(pieces.len()).max(1)).map(|_| (0.0, Vec::new())).collect();
    let mut lightest: BinaryHeap<_> = (0..hands.len()).map(|at| Reverse((0, at))).collect();
    for piece in pieces {
        let Reverse((_, at)) = lightest.pop().expect("there is a job");
        hands[at].0 += piece.size;
        hands[at].1.push(piece);
        lightest.push(Reverse((hands[at].0.to_bits(), at)));
    }
    let shared = |(total, hand): (f64, Vec<Piece>)| {
        hand.into_iter().map(|piece| piece.part.with_share(piece.size / total)).collect()
    };
    hands.into_iter().map(shared).collect()
}
