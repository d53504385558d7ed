//! Cutting a search into jobs of about equal size.
//!
//! The piece that looks largest is cut in two until there are many more pieces than jobs, and the
//! pieces are dealt out, largest first, each to the job that has least. Estimates of single pieces
//! are rough, but their errors even out within a job. Nothing depends on timing.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::ControlFlow;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::engine::Engines;
use crate::engine::Searcher;
use crate::engine::{Branch, Steps};
use crate::engine::{Guide, Plan};
use crate::engine::{Side, Step};
use crate::problem::{OptionId, Problem, Scope, Subproblem};
use crate::query::solver::Solver;
use crate::search::Error;
use crate::symmetry::Case;
use crate::techniques::orbital::Cases;
use crate::tuning::split::{LARGEST_PIECE, PIECES_PER_JOB, PROBES_PER_PIECE, WORK};

struct Piece {
    case: Case,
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
        let jobs = self.cut(
            scope,
            scope.parts.iter().cloned().map(Case::from).collect(),
            jobs,
        )?;
        Ok(jobs
            .into_iter()
            .map(|job| job.into_iter().map(|case| case.subproblem).collect())
            .collect())
    }

    /// Like [`split`](Self::split), for a count by symmetry: the counts of the jobs, by [`count_cases`](Self::count_cases), add up to that of
    /// the scope. Cases in different jobs are not merged, so the jobs together can take longer than one count.
    pub fn split_cases<'a>(
        &mut self,
        scope: impl Into<Scope<'a>>,
        jobs: usize,
    ) -> Result<Vec<Vec<Case>>, Error> {
        let scope = scope.into().validated()?;
        let cases = Cases::new(scope.problem, scope.parts.iter().cloned().map(Case::from));
        let cases = cases.spread(jobs.saturating_mul(PIECES_PER_JOB), &self.settings)?;
        self.cut(scope, cases, jobs)
    }

    fn cut(
        &mut self,
        scope: Scope<'_>,
        mut fresh: Vec<Case>,
        jobs: usize,
    ) -> Result<Vec<Vec<Case>>, Error> {
        self.with_searcher(scope, |searcher, settings| {
            let mut random = ChaCha8Rng::seed_from_u64(0);
            let mut pieces = Pieces::default();
            loop {
                for case in fresh.drain(..) {
                    pieces.add(measure(searcher, scope.problem, case, &mut random));
                    settings.limits.allow(searcher.engines.meter())?;
                }
                let has_time = searcher.engines.meter().work < WORK && jobs > 1;
                let Some((case, cut)) = pieces.take_largest(jobs, has_time) else {
                    return Ok(deal(pieces.all.into_iter().flatten().collect(), jobs));
                };
                let halves = [
                    case.subproblem.clone().force([cut]),
                    case.subproblem.forbid([cut]),
                ];
                fresh.extend(halves.map(|half| Case::new(half, case.weight.clone())));
            }
        })
    }
}

#[derive(Default)]
struct Pieces {
    /// A piece that has been cut leaves a gap.
    all: Vec<Option<Piece>>,
    /// Those that can be cut, by their size. The bits of a positive float order as the float does.
    by_size: BinaryHeap<(u64, Reverse<usize>)>,
    count: usize,
    total: f64,
}

impl Pieces {
    fn add(&mut self, piece: Option<Piece>) {
        let Some(piece) = piece else { return };
        if piece.cut.is_some() {
            self.by_size
                .push((piece.size.to_bits(), Reverse(self.all.len())));
        }
        self.count += 1;
        self.total += piece.size;
        self.all.push(Some(piece));
    }

    /// The largest piece and the option to cut it on, unless they are enough for so many jobs and none is too large.
    fn take_largest(&mut self, jobs: usize, has_time: bool) -> Option<(Case, OptionId)> {
        let (size, Reverse(at)) = self.by_size.pop()?;
        let wanted = jobs.saturating_mul(if has_time { PIECES_PER_JOB } else { 1 });
        // A search by symmetry can come with many pieces, of which one is most of the work.
        let is_too_large =
            has_time && f64::from_bits(size) * wanted as f64 > LARGEST_PIECE * self.total;
        if self.count >= wanted && !is_too_large {
            return None;
        }
        let piece = self.all[at].take()?;
        self.count -= 1;
        self.total -= piece.size;
        Some((piece.case, piece.cut?))
    }
}

/// `None` if the subproblem plainly has no solution, not even one that breaks a soft bound.
fn measure(
    searcher: &mut Searcher,
    problem: &Problem,
    case: Case,
    random: &mut ChaCha8Rng,
) -> Option<Piece> {
    let mut probe = Probe {
        random,
        weight: 1.0,
        nodes: 0.0,
        to_pass: None,
        first: None,
        solved: false,
    };
    for _ in 0..PROBES_PER_PIECE {
        searcher.engines.enter(problem, &case.subproblem);
        searcher.driver.reset();
        probe.weight = 1.0;
        probe.nodes += 1.0;
        searcher
            .driver
            .run(&mut searcher.engines, u64::MAX, &mut probe);
    }
    let size = probe.nodes / f64::from(PROBES_PER_PIECE);
    let is_needed = probe.solved || probe.first.is_some() || problem.keeps_soft_bounds();
    is_needed.then_some(Piece {
        case,
        size,
        cut: probe.first,
    })
}

/// Knuth's estimate of the size of a tree, from random descents.
struct Probe<'a> {
    random: &'a mut ChaCha8Rng,
    /// How many nodes the present one stands for, and the sum of that over all the nodes met.
    weight: f64,
    nodes: f64,
    /// How many more branches of this node to pass over, once that has been drawn.
    to_pass: Option<u32>,
    /// The option that the top node branches on, and whether a solution has been met.
    first: Option<OptionId>,
    solved: bool,
}

impl Guide<Engines> for Probe<'_> {
    fn open(&mut self, _: &mut Engines, _: usize) -> Plan {
        self.to_pass = None;
        if self.weight < 1e100 {
            Plan::Branch
        } else {
            Plan::Cut
        }
    }

    fn branch(&mut self, _: &mut Engines, Branch { option, ways }: Branch) -> Option<Step> {
        self.first.get_or_insert(OptionId(option));
        let to_pass = self.to_pass.unwrap_or_else(|| {
            self.weight *= f64::from(ways);
            self.nodes += self.weight;
            self.random.random_range(0..ways)
        });
        self.to_pass = to_pass.checked_sub(1);
        Some(Step {
            option,
            ways,
            side: if to_pass > 0 {
                Side::Without
            } else {
                Side::OnlyWith
            },
        })
    }

    fn solution(&mut self, _: &mut Engines) -> ControlFlow<()> {
        self.solved = true;
        ControlFlow::Break(())
    }
}

fn deal(mut pieces: Vec<Piece>, jobs: usize) -> Vec<Vec<Case>> {
    pieces.sort_by(|a, b| b.size.total_cmp(&a.size));
    let mut hands: Vec<(f64, Vec<Piece>)> = (0..jobs.min(pieces.len()).max(1))
        .map(|_| (0.0, Vec::new()))
        .collect();
    let mut lightest: BinaryHeap<_> = (0..hands.len()).map(|at| Reverse((0, at))).collect();
    for piece in pieces {
        let Reverse((_, at)) = lightest.pop().expect("there is a job");
        hands[at].0 += piece.size;
        hands[at].1.push(piece);
        lightest.push(Reverse((hands[at].0.to_bits(), at)));
    }
    let shared = |(total, hand): (f64, Vec<Piece>)| {
        hand.into_iter()
            .map(|piece| {
                Case::new(
                    piece.case.subproblem.with_share(piece.size / total),
                    piece.case.weight,
                )
            })
            .collect()
    };
    hands.into_iter().map(shared).collect()
}
