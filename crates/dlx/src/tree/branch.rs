//! What to branch on, when the relaxation has a fractional solution.
//!
//! Forbidding one option hardly moves the bound of a partitioning problem. So where it can, the tree branches
//! on two items being covered together or apart (Ryan and Foster), which removes many options on both sides.
//!
//! Candidates are tried with a few pivots (strong branching) until their past gains can be relied on.
//! That is the reliability branching of Achterberg, Koch and Martin.

use std::collections::BTreeMap;

use crate::lp::Relaxation;
use crate::propagate::{Constraints, Literal, Propagator};
use crate::tuning::tree::{LOOKAHEAD, MOST_WORK, PAIRED_ROWS, RELIABLE, WHOLE};

/// No more gains are noted once this many questions have some, which bounds the memory.
const MOST_QUESTIONS: usize = 1 << 20;
/// A score takes each gain to be at least this, so that a gain of 0 does not hide the other one.
const LEAST_GAIN: f64 = 1e-9;
/// A score takes the gap to be at most this, since there may be no cutoff.
const WIDEST_GAP: f64 = 1e6;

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
        let (first, second) = match self {
            Self::Variable(variable) => return vec![Literal::new(variable, answer)],
            Self::Together(first, second) => (first, second),
        };
        let members = |row| constraints.members.get(row).iter().copied();
        let covers = |variable, row| constraints.columns.get(variable).contains(&row);
        let forbid = |variable| Literal::new(variable, false);
        if answer {
            let only_first = members(first).filter(|&variable| !covers(variable, second));
            let only_second = members(second).filter(|&variable| !covers(variable, first));
            only_first.chain(only_second).map(forbid).collect()
        } else {
            let both = members(first).filter(|&variable| covers(variable, second));
            both.map(forbid).collect()
        }
    }
}

/// A question, and how far the relaxation's answer is from no towards yes.
#[derive(Clone, Copy, Debug)]
pub(super) struct BranchCandidate {
    pub question: Question,
    pub value: f64,
}

impl BranchCandidate {
    pub fn variable(variable: u32, value: f64) -> Self {
        Self {
            question: Question::Variable(variable),
            value,
        }
    }

    /// How far an answer moves the relaxation.
    fn distance(self, answer: bool) -> f64 {
        if answer { 1.0 - self.value } else { self.value }
    }
}

/// The mean rise of the objective for each unit of distance.
#[derive(Clone, Copy, Default)]
struct PseudoCost {
    sum: f64,
    count: u32,
}

impl PseudoCost {
    fn add(&mut self, rate: f64) {
        self.sum += rate;
        self.count += 1;
    }

    fn mean(self) -> Option<f64> {
        (self.count > 0).then(|| self.sum / f64::from(self.count))
    }
}

/// The gains of past answers, no and yes: for each question, and for all together.
#[derive(Clone, Default)]
pub(super) struct PseudoCosts {
    each: BTreeMap<Question, [PseudoCost; 2]>,
    all: [PseudoCost; 2],
}

impl PseudoCosts {
    /// Notes by how much an answer has raised the objective.
    pub fn note(&mut self, candidate: BranchCandidate, answer: bool, gain: f64) {
        let distance = candidate.distance(answer);
        if gain.is_finite() && distance > WHOLE && self.each.len() < MOST_QUESTIONS {
            let rate = gain.max(0.0) / distance;
            let side = usize::from(answer);
            self.each.entry(candidate.question).or_default()[side].add(rate);
            self.all[side].add(rate);
        }
    }

    /// The gain to expect of an answer: from its own past, or else from that of all questions.
    fn expected(&self, candidate: BranchCandidate, answer: bool) -> f64 {
        let side = usize::from(answer);
        let own = self.each.get(&candidate.question);
        let rate = own
            .and_then(|own| own[side].mean())
            .or(self.all[side].mean());
        candidate.distance(answer) * rate.unwrap_or(1.0)
    }

    fn is_reliable(&self, question: Question) -> bool {
        self.each
            .get(&question)
            .is_some_and(|sides| sides.iter().all(|side| side.count >= RELIABLE))
    }

    /// The candidates with their expected scores, the best first.
    fn ranked(
        &self,
        candidates: impl Iterator<Item = BranchCandidate>,
        gap: f64,
    ) -> Vec<(f64, BranchCandidate)> {
        let mut ranked = Vec::new();
        for candidate in candidates {
            let gains = [false, true].map(|answer| self.expected(candidate, answer));
            ranked.push((score(gains, gap), candidate));
        }
        ranked.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        ranked
    }

    /// The candidate that should raise the bound most on both sides. `state` is at the node of the relaxation.
    pub fn choose(
        &mut self,
        support: &[(u32, f64)],
        state: &mut Propagator,
        relaxation: &mut Relaxation,
        ceiling: i128,
        pivots: u64,
    ) -> Option<BranchCandidate> {
        let cutoff = relaxation.cutoff(ceiling);
        let gap = (cutoff - relaxation.simplex.objective()).min(WIDEST_GAP);
        let ranked = self.ranked(candidates(support, &state.constraints), gap);
        relaxation.simplex.work += 600 * ranked.len() as u64;

        let &(_, mut best) = ranked.first()?;
        let mut best_score = 0.0;
        let mut since_best = 0;
        let mut has_refactored = false;
        let until = relaxation.simplex.work + MOST_WORK;
        for (mut own_score, candidate) in ranked {
            if since_best >= LOOKAHEAD || relaxation.simplex.work > until {
                break;
            }
            if !self.is_reliable(candidate.question) {
                reached!("strong branching");
                if !has_refactored {
                    has_refactored = true;
                    relaxation.simplex.refactor();
                }
                let mut gains = [0.0; 2];
                for answer in [false, true] {
                    let literals = candidate.question.literals(answer, &state.constraints);
                    let gain = probe(literals, state, relaxation, pivots, cutoff);
                    self.note(candidate, answer, gain);
                    gains[usize::from(answer)] = gain;
                }
                own_score = score(gains, gap);
            }

            since_best += 1;
            if own_score > best_score {
                best = candidate;
                best_score = own_score;
                since_best = 0;
            }
        }
        Some(best)
    }
}

/// The product of the gains of both answers. A gain that closes its node counts as twice the gap.
fn score([no, yes]: [f64; 2], gap: f64) -> f64 {
    let worth = |gain: f64| {
        if gain > gap {
            2.0 * gap
        } else {
            gain.max(LEAST_GAIN)
        }
    };
    worth(no) * worth(yes)
}

/// By how much the objective rises in a few pivots if these literals are true; infinite if that closes the node.
/// Everything is then put back.
fn probe(
    literals: Vec<Literal>,
    state: &mut Propagator,
    relaxation: &mut Relaxation,
    pivots: u64,
    cutoff: f64,
) -> f64 {
    let level = state.level();
    let start = state.trail.len();
    state.open_level();
    let is_consistent = state.assume(literals);
    let gain = if is_consistent {
        let fixed = state.trail[start..]
            .iter()
            .filter(|literal| state.constraints.is_option(literal.variable()))
            .map(|literal| (literal.variable(), literal.value()));
        relaxation.simplex.probe(fixed, pivots, cutoff)
    } else {
        f64::INFINITY
    };
    state.backtrack(level);
    gain
}

/// A fractional option that covers both rows of a question.
struct Vote {
    question: Question,
    variable: u32,
    value: f64,
}

/// The questions about two rows of an option. Each row takes at most one option, and the first must take one.
fn pairs_of(variable: u32, constraints: &Constraints, mut visit: impl FnMut(Question)) {
    let column = constraints.columns.get(variable).iter().copied();
    let rows: Vec<u32> = column
        .filter(|&row| constraints.rows[row as usize].hi == 1)
        .take(PAIRED_ROWS)
        .collect();
    let is_exact = |row: u32| constraints.rows[row as usize].lo == 1;
    for &first in rows.iter().filter(|&&row| is_exact(row)) {
        for &second in &rows {
            // Two exact rows make one question, whichever comes first.
            if second > first || !is_exact(second) {
                visit(Question::Together(first, second));
            }
        }
    }
}

/// The questions that a fractional solution leaves open.
fn candidates(
    support: &[(u32, f64)],
    constraints: &Constraints,
) -> impl Iterator<Item = BranchCandidate> {
    let fractional = support.iter().filter(|&&(_, value)| value < 1.0 - WHOLE);
    let mut votes = Vec::new();
    for &(variable, value) in fractional.clone() {
        pairs_of(variable, constraints, |question| {
            votes.push(Vote {
                question,
                variable,
                value,
            })
        });
    }
    votes.sort_unstable_by_key(|vote| (vote.question, vote.variable));

    // Each candidate comes with the fractional options that answer it with yes.
    let mut all: Vec<(Vec<u32>, BranchCandidate)> = Vec::new();
    for group in votes.chunk_by(|a, b| a.question == b.question) {
        let candidate = BranchCandidate {
            question: group[0].question,
            value: group.iter().map(|vote| vote.value).sum(),
        };
        if candidate.value < 1.0 - WHOLE {
            let variables = group.iter().map(|vote| vote.variable).collect();
            all.push((variables, candidate));
        }
    }
    for &(variable, value) in fractional {
        all.push((vec![variable], BranchCandidate::variable(variable, value)));
    }

    // Of the questions with the same options only the first is asked, so a pair goes before a variable.
    all.sort_by(|(a, _), (b, _)| a.cmp(b));
    all.dedup_by(|(a, _), (b, _)| a == b);
    all.into_iter().map(|(_, candidate)| candidate)
}
