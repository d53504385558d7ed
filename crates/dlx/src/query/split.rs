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

use crate::engine::{Branch, Engines, Guide, Plan, Searcher, Side, Step, Steps};
use crate::problem::{OptionId, Problem, Scope, Subproblem};
use crate::query::solver::Solver;
use crate::search::Error;
use crate::symmetry::Case;
use crate::techniques::orbital::Cases;
use crate::tuning::split::{LARGEST_PIECE, PIECES_PER_JOB, PROBES_PER_PIECE, WORK};

/// A probe gives up at a node that stands for this many, so that sizes stay finite.
const MOST_WEIGHT: f64 = 1e100;

/// A case that has been measured.
struct Piece {
    case: Case,
    /// The estimated number of nodes in its tree.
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
        let cases = scope.parts.iter().cloned().map(Case::from).collect();
        let jobs = self.cut(scope, cases, jobs)?;
        let subproblems = |job: Vec<Case>| job.into_iter().map(|case| case.subproblem).collect();
        Ok(jobs.into_iter().map(subproblems).collect())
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

    /// Cuts the `fresh` cases into enough pieces, and deals those out.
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
                    if let Some(piece) = measure(searcher, scope.problem, case, &mut random) {
                        pieces.add(piece);
                    }
                    settings.limits.allow(searcher.engines.meter())?;
                }
                let has_time = searcher.engines.meter().work < WORK && jobs > 1;
                let Some((case, cut)) = pieces.take_largest(jobs, has_time) else {
                    return Ok(deal(pieces.all.into_iter().flatten().collect(), jobs));
                };
                let with = case.subproblem.clone().force([cut]);
                let without = case.subproblem.forbid([cut]);
                fresh.push(Case::new(with, case.weight.clone()));
                fresh.push(Case::new(without, case.weight));
            }
        })
    }
}

#[derive(Default)]
struct Pieces {
    /// A piece that has been cut leaves a gap.
    all: Vec<Option<Piece>>,
    /// The size and the place of each piece that can be cut. The bits of a positive float order as the float does.
    by_size: BinaryHeap<(u64, Reverse<usize>)>,
    /// How many pieces there are, without the gaps.
    count: usize,
    /// The sum of their sizes.
    total: f64,
}

impl Pieces {
    fn add(&mut self, piece: Piece) {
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
        let per_job = if has_time { PIECES_PER_JOB } else { 1 };
        let wanted = jobs.saturating_mul(per_job);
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

/// Estimates the size of a case. It gives `None` if the case plainly has no solution, not even one that breaks a soft bound.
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
    /// How many nodes the present one stands for.
    weight: f64,
    /// The sum of the weights of all the nodes that have been met.
    nodes: f64,
    /// How many more branches of this node to pass over, once that has been drawn.
    to_pass: Option<u32>,
    /// The option that the top node branches on.
    first: Option<OptionId>,
    /// Whether a solution has been met.
    solved: bool,
}

impl Guide<Engines> for Probe<'_> {
    fn open(&mut self, _: &mut Engines, _: usize) -> Plan {
        self.to_pass = None;
        if self.weight < MOST_WEIGHT {
            Plan::Branch
        } else {
            Plan::Cut
        }
    }

    fn branch(&mut self, _: &mut Engines, Branch { option, ways }: Branch) -> Option<Step> {
        self.first.get_or_insert(OptionId(option));
        let to_pass = match self.to_pass {
            Some(to_pass) => to_pass,
            None => {
                // One child is drawn, and stands for them all.
                self.weight *= f64::from(ways);
                self.nodes += self.weight;
                self.random.random_range(0..ways)
            }
        };
        self.to_pass = to_pass.checked_sub(1);
        let side = if to_pass > 0 {
            Side::Without
        } else {
            Side::OnlyWith
        };
        Some(Step { option, ways, side })
    }

    fn solution(&mut self, _: &mut Engines) -> ControlFlow<()> {
        self.solved = true;
        ControlFlow::Break(())
    }
}

/// The pieces that one job has been dealt.
#[derive(Default)]
struct Hand {
    pieces: Vec<Piece>,
    /// The sum of their sizes.
    total: f64,
}

impl Hand {
    /// The job's cases, each with its share of the job.
    fn into_cases(self) -> Vec<Case> {
        let with_share = |piece: Piece| {
            let share = piece.size / self.total;
            Case::new(piece.case.subproblem.with_share(share), piece.case.weight)
        };
        self.pieces.into_iter().map(with_share).collect()
    }
}

/// Deals out the pieces, largest first, each to the job that has least.
fn deal(mut pieces: Vec<Piece>, jobs: usize) -> Vec<Vec<Case>> {
    pieces.sort_by(|a, b| b.size.total_cmp(&a.size));
    let jobs = jobs.min(pieces.len()).max(1);
    let mut hands = Vec::new();
    hands.resize_with(jobs, Hand::default);

    // The heap has the bits of each job's total, and the job's number.
    let mut lightest: BinaryHeap<_> = (0..jobs).map(|job| Reverse((0, job))).collect();
    for piece in pieces {
        let Reverse((_, job)) = lightest.pop().expect("there is a job");
        let hand = &mut hands[job];
        hand.total += piece.size;
        hand.pieces.push(piece);
        lightest.push(Reverse((hand.total.to_bits(), job)));
    }
    hands.into_iter().map(Hand::into_cases).collect()
}
