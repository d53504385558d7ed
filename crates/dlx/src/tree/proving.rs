//! The proof of a tree.
//!
//! The prices that bound a node, as a sum of rows, and the cutoff add up to one inequality, whose coefficients are the reduced costs. So
//! it propagates the node's fixings, or is in conflict where the node is hopeless. A node that is closed leaves a clause against its
//! decisions, and the clauses of two siblings make that of their parent.

use std::sync::{Arc, MutexGuard, PoisonError};

use super::Tree;
use super::branch::Question;
use super::incumbent::Incumbent;
use super::open_nodes::{Fixings, Node};
use crate::lp::ONE;
use crate::proof::{Claim, Id, Lemma, ProofLiteral, Prover, Summand};
use crate::propagate::{ConstraintProver, Constraints, Literal};

/// Why a bound holds.
pub(super) struct Reason {
    sum: Vec<Summand>,
    /// Whether the cutoff belongs to the sum. If not, there is no solution at any cost.
    is_priced: bool,
    /// These keep the lemmas of their cuts, which the sum may name.
    _constraints: Arc<Constraints>,
}

/// What the proof keeps for a node that has branched.
#[derive(Default)]
pub(super) struct Fork {
    lemmas: Vec<Lemma>,
    /// Whether one of its two children has been closed.
    is_half_closed: bool,
}

impl Fixings {
    fn fork(&self) -> MutexGuard<'_, Fork> {
        self.fork.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps a lemma for as long as any node below these literals lives.
    fn hold(&self, lemma: Lemma) {
        self.fork().lemmas.push(lemma);
    }
}

/// The decisions on the way from these literals up to the top.
fn decisions(fixed: Option<&Fixings>) -> impl Iterator<Item = ProofLiteral> {
    Fixings::chain(fixed).filter_map(|fixed| fixed.decision)
}

/// The clause which says that those decisions cannot all stand.
fn nogood(fixed: Option<&Fixings>) -> Claim {
    Claim::any(decisions(fixed).map(|name| !name))
}

/// Derives a claim from a reason, or else by propagation alone. `cutoff` is called only if the reason needs it.
fn imply(
    prover: &Prover,
    claim: &Claim,
    reason: Option<&Reason>,
    cutoff: impl FnOnce() -> Option<Id>,
) -> Lemma {
    let Some(reason) = reason else {
        return prover.propagate(claim);
    };
    let mut sum = reason.sum.clone();
    if reason.is_priced
        && let Some(cutoff) = cutoff()
    {
        sum.push((cutoff, ONE));
    }
    prover.imply(claim, &sum)
}

/// Derives the nogood of a node, and then that of each ancestor whose other child is closed already.
fn close(
    prover: &Prover,
    node: &Node,
    reason: Option<&Reason>,
    cutoff: impl FnOnce() -> Option<Id>,
) {
    let fixed = node.fixed.as_deref();
    let mut lemma = imply(prover, &nogood(fixed), reason, cutoff);
    let answers = Fixings::chain(fixed).filter(|fixed| fixed.decision.is_some());
    for parent in answers.filter_map(|answer| answer.parent.as_deref()) {
        let mut fork = parent.fork();
        fork.lemmas.push(lemma);
        if !fork.is_half_closed {
            fork.is_half_closed = true;
            return;
        }
        lemma = prover.propagate(&nogood(Some(parent)));
    }
    lemma.keep();
}

impl Tree {
    fn proving(&self) -> Option<ConstraintProver<'_>> {
        self.state.constraints.proving()
    }

    fn priced_reason(&self, sum: Vec<Summand>) -> Arc<Reason> {
        Arc::new(Reason {
            sum,
            is_priced: true,
            _constraints: self.state.constraints.clone(),
        })
    }

    /// Each row with its present price in the relaxation.
    fn prices(&self) -> impl Iterator<Item = (u32, i128)> {
        (0..).zip(self.relaxation.prices.iter().copied())
    }

    /// The reason for the relaxation's present bound.
    pub(super) fn reason_of_bound(&self) -> Option<Arc<Reason>> {
        let sum = self.proving()?.priced_sum(self.prices(), ONE);
        Some(self.priced_reason(sum))
    }

    /// The reason why the relaxation is infeasible. Its prices are then those of a ray.
    pub(super) fn reason_of_ray(&self) -> Option<Arc<Reason>> {
        Some(Arc::new(Reason {
            sum: self.proving()?.sum(self.prices()),
            is_priced: false,
            _constraints: self.state.constraints.clone(),
        }))
    }

    /// The reason for the cost of a solution, where every option is fixed.
    pub(super) fn reason_of_leaf(&self, incumbent: &dyn Incumbent) -> Option<Arc<Reason>> {
        let proving = self.proving()?;
        let unit = incumbent.unit()?;
        let rows = 0..self.state.constraints.rows.len() as u32;
        let prices = rows.filter_map(|row| Some((row, self.leaf_price(row, unit)?)));
        Some(self.priced_reason(proving.priced_sum(prices, ONE)))
    }

    /// At a leaf, a soft bound that is broken has its penalty as its price.
    fn leaf_price(&self, row: u32, unit: i128) -> Option<i128> {
        let constraints = &self.state.constraints;
        let soft = constraints.soft(row)?;
        let sum = constraints
            .members
            .entries(row)
            .filter(|&(variable, _)| self.state.value(variable) == Some(true))
            .map(|(_, amount)| u64::from(amount))
            .sum();
        let excess = soft.excess(sum);
        let penalty = if excess < 0 { soft.short? } else { soft.over? };
        Some(-excess.signum() * i128::from(penalty) / unit * ONE)
    }

    /// Shows that a node has no wanted solution: for this reason, or else by propagation.
    pub(super) fn close(&self, node: &Node, reason: Option<&Reason>) {
        if let Some(proving) = self.proving() {
            close(&proving, node, reason, || proving.cutoff());
        }
    }

    /// Shows that these literals hold below some decisions, or for good.
    pub(super) fn prove_fixings(
        &self,
        literals: &[Literal],
        below: Option<&Fixings>,
        reason: Option<&Reason>,
    ) {
        let Some(proving) = self.proving() else {
            return;
        };
        if literals.is_empty() {
            return;
        }
        let claim = Claim::all(proving.literals(literals)).given(decisions(below));
        let lemma = imply(&proving, &claim, reason, || proving.cutoff());
        if let Some(fixed) = below {
            fixed.hold(lemma);
        } else {
            lemma.keep();
        }
    }

    /// The literal that stands for the answer yes, from which the literals of either answer follow by propagation.
    pub(super) fn name_question(&self, question: Question, at: &Fixings) -> Option<ProofLiteral> {
        let proving = self.proving()?;
        let rows = match question {
            Question::Variable(variable) => return Some(proving.variable(variable)),
            Question::Together(first, second) => [first, second],
        };

        // The answer no forbids the options that cover both rows. So yes is defined as taking one of them.
        let forbidden = question.literals(false, proving.constraints);
        let both: Vec<ProofLiteral> = proving.literals(&forbidden).map(|name| !name).collect();
        let yes = proving.define(&both);

        // With the upper bound of a row added, yes propagates against the other options of that row.
        for row in rows {
            let upper = proving.row(row, false);
            at.hold(proving.add(&[(yes.only_if_any.id, 1), (upper, 1)]));
        }
        at.hold(yes.if_any);
        at.hold(yes.only_if_any);
        Some(yes.name)
    }

    /// Shows that its [`bound`](Self::bound) holds, by closing every node under a cutoff there. The nodes are of no use after that.
    pub(super) fn prove_floor(&self) -> Option<Arc<Reason>> {
        let proving = self.proving()?;
        let Some(bound) = self.bound() else {
            proving.refute();
            return None;
        };
        let floor = proving.raise_floor(bound, |cutoff| {
            for node in self.open.iter().chain(&self.stack).chain(&self.current) {
                close(&proving, node, node.reason.as_deref(), || Some(cutoff));
            }
        });
        Some(self.priced_reason(vec![(floor, ONE)]))
    }

    /// Ends its part in a proof.
    pub fn wind_up(&self) {
        self.prove_floor();
    }
}
