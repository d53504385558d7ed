//! The proof of a tree.
//!
//! The prices that bound a node, as a sum of rows, and the cutoff add up to one inequality, whose coefficients are the reduced costs. So
//! it propagates the node's fixings, or is in conflict where the node is hopeless. A node that is closed leaves a clause against its
//! decisions, and the clauses of two siblings make that of their parent.

use std::sync::{Arc, PoisonError};

use super::Tree;
use super::branch::Question;
use super::frontier::{Fixed, Node};
use super::incumbent::Incumbent;
use crate::lp::ONE;
use crate::proof::{Claim, Id, Lemma, Name, Prover, Term};
use crate::propagate::{Constraints, Literal, Proving};

/// Why a bound holds.
pub(super) struct Reason {
    sum: Vec<Term>,
    /// Whether the cutoff belongs to the sum. If not, there is no solution at any cost.
    is_priced: bool,
    /// They keep the lemmas of their cuts.
    _constraints: Arc<Constraints>,
}

/// What the proof keeps for a node that has branched.
#[derive(Default)]
pub(super) struct Fork {
    lemmas: Vec<Lemma>,
    is_half_closed: bool,
}

impl Fixed {
    fn hold(&self, lemmas: impl IntoIterator<Item = Lemma>) {
        self.fork
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .lemmas
            .extend(lemmas);
    }
}

fn decisions(fixed: Option<&Fixed>) -> impl Iterator<Item = Name> {
    Fixed::chain(fixed).filter_map(|fixed| fixed.decision)
}

fn imply(
    prover: &Prover,
    claim: &Claim,
    reason: Option<&Reason>,
    cutoff: impl FnOnce() -> Option<Id>,
) -> Lemma {
    let mut sum = reason.map_or(Vec::new(), |reason| reason.sum.clone());
    sum.extend(
        reason
            .filter(|reason| reason.is_priced)
            .and_then(|_| cutoff())
            .map(|id| (id, ONE)),
    );
    prover.imply(claim, &sum)
}

fn close(
    prover: &Prover,
    node: &Node,
    reason: Option<&Reason>,
    cutoff: impl FnOnce() -> Option<Id>,
) {
    let against = |fixed| Claim::any(decisions(fixed).map(|name| !name));
    let mut lemma = imply(prover, &against(node.fixed.as_deref()), reason, cutoff);
    for parent in
        Fixed::chain(node.fixed.as_deref()).filter_map(|it| it.decision.and(it.parent.as_deref()))
    {
        let fork = &mut *parent.fork.lock().unwrap_or_else(PoisonError::into_inner);
        fork.lemmas.push(lemma);
        if !std::mem::replace(&mut fork.is_half_closed, true) {
            return;
        }
        lemma = prover.propagate(&against(Some(parent)));
    }
    lemma.keep();
}

impl Tree {
    fn proving(&self) -> Option<Proving<'_>> {
        self.state.constraints.proving()
    }

    fn reason_of(&self, sum: Vec<Term>, is_priced: bool) -> Arc<Reason> {
        Arc::new(Reason {
            sum,
            is_priced,
            _constraints: self.state.constraints.clone(),
        })
    }

    /// That of the relaxation's present prices, which are those of a bound or else of a ray.
    pub(super) fn reason(&self, is_priced: bool) -> Option<Arc<Reason>> {
        let proving = self.proving()?;
        let prices = (0..).zip(self.relaxation.prices.iter().copied());
        Some(self.reason_of(
            if is_priced {
                proving.priced_sum(prices, ONE)
            } else {
                proving.sum(prices)
            },
            is_priced,
        ))
    }

    /// Where every option is fixed, that of the solution's cost: each bound that it breaks has its penalty as a price.
    pub(super) fn reason_of_leaf(&self, incumbent: &dyn Incumbent) -> Option<Arc<Reason>> {
        let proving = self.proving()?;
        let unit = incumbent.unit()?;
        let constraints = &self.state.constraints;
        let price = |row: u32| {
            let taken = constraints
                .members
                .entries(row)
                .filter(|it| self.state.value(it.0) == Some(true));
            let soft = constraints.soft(row)?;
            let sum = taken.map(|it| u64::from(it.1)).sum();
            let penalty = if soft.excess(sum) < 0 {
                soft.short
            } else {
                soft.over
            }?;
            Some((
                row,
                -soft.excess(sum).signum() * i128::from(penalty) / unit * ONE,
            ))
        };
        Some(self.reason_of(
            proving.priced_sum((0..constraints.rows.len() as u32).filter_map(price), ONE),
            true,
        ))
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
        below: Option<&Fixed>,
        reason: Option<&Reason>,
    ) {
        if let Some(proving) = self.proving().filter(|_| !literals.is_empty()) {
            let claim = Claim::all(proving.literals(literals)).given(decisions(below));
            let lemma = imply(&proving, &claim, reason, || proving.cutoff());
            match below {
                Some(fixed) => fixed.hold([lemma]),
                None => _ = lemma.keep(),
            }
        }
    }

    /// The literal that stands for the answer yes, from which the literals of either answer follow by propagation.
    pub(super) fn name_question(&self, question: Question, at: &Fixed) -> Option<Name> {
        let proving = self.proving()?;
        Some(match question {
            Question::Variable(variable) => proving.variable(variable),
            Question::Together(first, second) => {
                let both = question.literals(false, proving.constraints);
                let (yes, definition) =
                    proving.define(&Vec::from_iter(proving.literals(&both).map(|it| !it)));
                at.hold([first, second].map(|row| {
                    proving.add(&[(definition[1].id, 1), (proving.row(row, false), 1)])
                }));
                at.hold(definition);
                yes
            }
        })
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
        Some(self.reason_of(vec![(floor, ONE)], true))
    }

    /// Ends its part in a proof.
    pub fn wind_up(&self) {
        self.prove_floor();
    }
}
