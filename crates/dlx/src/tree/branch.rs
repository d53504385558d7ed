//! What to branch on, when the relaxation has a fractional solution.
//!
//! Forbidding one option hardly moves the bound of a partitioning problem. So where it can, it branches
//! on two items being covered together or apart (Ryan and Foster), which removes many options on both sides.
//! Candidates are tried with a few pivots (strong branching) until their past gains can be relied on.

use std::collections::BTreeMap;

use crate::lp::Relaxation;
use crate::propagate::Constraints;
use crate::propagate::{Literal, Propagator};
use crate::tuning::tree::{LOOKAHEAD, MOST_WORK, PAIRED_ROWS, RELIABLE, WHOLE};

/// A question with the answer yes or no.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Question {
    /// Is this variable true?
    Variable(u32),
    /// Does the one option that covers the first row cover the second too?
    Together(u32, u32),
}

impl Question {
    /// What an answer fixes.
    pub fn literals(self, answer: bool, constraints: &Constraints) -> Vec<Literal> {
        match self {
            Self::Variable(variable) => vec![Literal::new(variable, answer)],
            Self::Together(first, second) => {
                let lacking = |row, other| {
                    let members = constraints.members.get(row).iter();
                    members
                        .filter(move |&&it| constraints.columns.get(it).contains(&other) != answer)
                };
                let others = lacking(second, first).filter(|_| answer);
                lacking(first, second)
                    .chain(others)
                    .map(|&variable| Literal::new(variable, false))
                    .collect()
            }
        }
    }
}

/// A question, and how far the relaxation's answer is from no towards yes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub question: Question,
    pub value: f64,
}

impl Candidate {
    fn distance(self, answer: bool) -> f64 {
        if answer { 1.0 - self.value } else { self.value }
    }
}

/// The mean rise of the objective for each unit of distance.
#[derive(Clone, Copy, Default)]
struct Mean {
    sum: f64,
    count: u32,
}

/// The gains of past answers, no and yes: for each question, and for all together.
#[derive(Clone, Default)]
pub(super) struct PseudoCosts {
    each: BTreeMap<Question, [Mean; 2]>,
    all: [Mean; 2],
}

impl PseudoCosts {
    pub fn note(&mut self, candidate: Candidate, answer: bool, gain: f64) {
        if gain.is_finite() && candidate.distance(answer) > WHOLE && self.each.len() < 1 << 20 {
            for means in [
                self.each.entry(candidate.question).or_default(),
                &mut self.all,
            ] {
                let mean = &mut means[usize::from(answer)];
                *mean = Mean {
                    sum: mean.sum + gain.max(0.0) / candidate.distance(answer),
                    count: mean.count + 1,
                };
            }
        }
    }

    fn expected(&self, candidate: Candidate) -> [f64; 2] {
        let own = self.each.get(&candidate.question).unwrap_or(&self.all);
        [false, true].map(|answer| {
            let means = [own, &self.all].map(|means| means[usize::from(answer)]);
            let known = means.into_iter().find(|mean| mean.count > 0);
            candidate.distance(answer) * known.map_or(1.0, |mean| mean.sum / f64::from(mean.count))
        })
    }

    fn is_reliable(&self, question: Question) -> bool {
        self.each
            .get(&question)
            .is_some_and(|means| means.iter().all(|mean| mean.count >= RELIABLE))
    }

    /// The candidate that should raise the bound most on both sides. `state` is at the node of the relaxation.
    pub fn choose(
        &mut self,
        support: &[(u32, f64)],
        state: &mut Propagator,
        relaxation: &mut Relaxation,
        ceiling: i128,
        pivots: u64,
    ) -> Option<Candidate> {
        let constraints = state.constraints.clone();
        let cutoff = relaxation.cutoff(ceiling);
        let most = (cutoff - relaxation.simplex.objective()).min(1e6);
        let score = |gains: [f64; 2]| {
            gains
                .map(|gain| {
                    if gain > most {
                        2.0 * most
                    } else {
                        gain.max(1e-9)
                    }
                })
                .into_iter()
                .product::<f64>()
        };
        let mut ranked: Vec<(f64, Candidate)> = candidates(support, &constraints)
            .map(|it| (score(self.expected(it)), it))
            .collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        relaxation.simplex.work += 600 * ranked.len() as u64;

        let mut best = ranked.first()?.1;
        let mut highest = 0.0;
        let mut since_best = 0;
        let until = relaxation.simplex.work + MOST_WORK;
        let mut is_fresh = false;
        for (mut worth, candidate) in ranked {
            if since_best >= LOOKAHEAD || relaxation.simplex.work > until {
                break;
            }
            if !self.is_reliable(candidate.question) {
                reached!("strong branching");
                if !std::mem::replace(&mut is_fresh, true) {
                    relaxation.simplex.refactor();
                }
                worth = score([false, true].map(|answer| {
                    let level = state.level();
                    let start = state.trail.len();
                    state.open_level();
                    let mut gain = f64::INFINITY;
                    if state.assume(candidate.question.literals(answer, &constraints)) {
                        let fixed = state.trail[start..]
                            .iter()
                            .map(|it| (it.variable(), it.value()));
                        let options =
                            fixed.filter(|it| (it.0 as usize) < constraints.options.len());
                        gain = relaxation.simplex.probe(options, pivots, cutoff);
                    }
                    state.backtrack(level);
                    self.note(candidate, answer, gain);
                    gain
                }));
            }
            since_best += 1;
            if worth > highest {
                best = candidate;
                highest = worth;
                since_best = 0;
            }
        }
        Some(best)
    }
}

/// The questions that a fractional solution leaves open. Pairs with the same fractional options are asked once.
fn candidates(
    support: &[(u32, f64)],
    constraints: &Constraints,
) -> impl Iterator<Item = Candidate> {
    let mut pairs = Vec::new();
    let mut all = Vec::new();
    for &(variable, value) in support.iter().filter(|it| it.1 < 1.0 - WHOLE) {
        let column = constraints.columns.get(variable).iter().copied();
        let single: Vec<u32> = column
            .filter(|&row| constraints.rows[row as usize].hi == 1)
            .take(PAIRED_ROWS)
            .collect();
        let is_exact = |row: u32| constraints.rows[row as usize].lo == 1;
        for &first in single.iter().filter(|&&row| is_exact(row)) {
            let seconds = single.iter().filter(|&&row| row > first || !is_exact(row));
            pairs.extend(
                seconds.map(|&second| (Question::Together(first, second), variable, value)),
            );
        }
        all.push((
            vec![variable],
            Candidate {
                question: Question::Variable(variable),
                value,
            },
        ));
    }
    pairs.sort_unstable_by_key(|it| (it.0, it.1));
    let singles = std::mem::take(&mut all);
    for group in pairs.chunk_by(|a, b| a.0 == b.0) {
        let candidate = Candidate {
            question: group[0].0,
            value: group.iter().map(|it| it.2).sum(),
        };
        all.extend(
            (candidate.value < 1.0 - WHOLE)
                .then(|| (group.iter().map(|it| it.1).collect(), candidate)),
        );
    }
    all.extend(singles);
    all.sort_by(|a, b| a.0.cmp(&b.0));
    all.dedup_by(|a, b| a.0 == b.0);
    all.into_iter().map(|it| it.1)
}
