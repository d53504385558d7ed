//! Every learnt clause: against every solution and, where there is none, by reverse unit propagation.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use super::arguments::{bars, colouring, langford};
use super::coverage::{note, reaching};
use super::middle::problems;
use super::{hasty, list, solver};
use crate::learn::{DecisionOrder, Learner, LearnerOutcome};
use crate::propagate::Constraints;
use crate::propagate::Literal;
use crate::tuning::Tuning;
use crate::{Builder, Engine, OptionId, Problem, Subproblem};

thread_local! {
    /// The solutions that the learner has yet to give, while a test knows them.
    static UNSEEN: RefCell<Vec<Vec<OptionId>>> = RefCell::default();
    /// The clauses that have been learnt, while a test wants each to follow from those before.
    static LEARNT: RefCell<Option<Vec<Vec<Literal>>>> = RefCell::default();
}

/// The amounts of the literals that are true must add up to between `lo` and `hi`.
struct BoundedSum {
    terms: Vec<(Literal, u64)>,
    lo: u64,
    hi: u64,
}

impl BoundedSum {
    fn clause(literals: &[Literal]) -> Self {
        Self {
            terms: literals.iter().map(|&literal| (literal, 1)).collect(),
            lo: 1,
            hi: u64::MAX,
        }
    }

    /// Adds the literals that it forces, and tells whether it can still hold.
    fn propagate(&self, truths: &mut BTreeSet<Literal>) -> bool {
        let mut held = 0;
        let mut open = Vec::new();
        for &(literal, amount) in &self.terms {
            if truths.contains(&literal) {
                held += amount;
            } else if !truths.contains(&!literal) {
                open.push((literal, amount));
            }
        }
        let reach = held + open.iter().map(|(_, amount)| amount).sum::<u64>();
        if held > self.hi || reach < self.lo {
            return false;
        }
        for (literal, amount) in open {
            if held + amount > self.hi {
                truths.insert(!literal);
            } else if reach - amount < self.lo {
                truths.insert(literal);
            }
        }
        true
    }
}

/// The rows, and the clauses that say that a colour holds just if one of its options does.
fn as_sums(constraints: &Constraints) -> Vec<BoundedSum> {
    let mut sums = Vec::new();
    for (row, at) in constraints.rows.iter().zip(0..) {
        let entries = constraints.members.entries(at);
        let terms = entries.map(|(variable, amount)| (Literal::new(variable, true), amount.into()));
        sums.push(BoundedSum {
            terms: terms.collect(),
            lo: row.lo.into(),
            hi: row.hi,
        });
    }
    for colour in constraints.options.len() as u32..constraints.columns.len() as u32 {
        let mut support = Vec::new();
        for &user in constraints.users.get(colour) {
            let user = Literal::new(user, true);
            sums.push(BoundedSum::clause(&[!user, Literal::new(colour, true)]));
            support.push(user);
        }
        support.push(Literal::new(colour, false));
        sums.push(BoundedSum::clause(&support));
    }
    sums
}

/// Whether unit propagation reaches a conflict once the clause is false. It shares nothing with the learner's.
fn follows(constraints: &Constraints, earlier: &[Vec<Literal>], clause: &[Literal]) -> bool {
    let mut sums = as_sums(constraints);
    sums.extend(earlier.iter().map(|clause| BoundedSum::clause(clause)));
    let mut truths = BTreeSet::from_iter(clause.iter().map(|&literal| !literal));
    loop {
        let known = truths.len();
        for sum in &sums {
            let can_hold = sum.propagate(&mut truths);
            if !can_hold {
                return true;
            }
        }
        if truths.len() == known {
            return false;
        }
    }
}

/// A clause with no glue rules out the solution that has just been found. Any other must rule out none.
pub fn check_clause(constraints: &Constraints, clause: &[Literal], glue: u16) {
    let holds = |solution: &Vec<OptionId>| {
        let chosen: Vec<u32> = solution
            .iter()
            .filter_map(|&option| constraints.variable(option))
            .collect();
        let is_true = |variable| {
            chosen
                .iter()
                .any(|&it| it == variable || constraints.colours.get(it).contains(&variable))
        };
        clause
            .iter()
            .any(|literal| is_true(literal.variable()) == literal.value())
    };
    LEARNT.with_borrow_mut(|learnt| {
        if let Some(learnt) = learnt {
            assert!(follows(constraints, learnt, clause), "{clause:?}");
            learnt.push(clause.to_vec());
        }
    });
    UNSEEN.with_borrow(|unseen| {
        if !unseen.is_empty() {
            note("clause checked");
            assert_eq!(
                unseen.iter().filter(|solution| !holds(solution)).count(),
                if glue == 0 { 1 } else { 0 },
                "{clause:?}"
            );
        }
    });
}

#[test]
fn no_learnt_clause_cuts_off_a_solution() {
    reaching(&["clause checked", "clause reduction"], || {
        let packed = (
            "bins".to_owned(),
            bins(&[7, 3, 9, 4, 5, 8, 6, 2, 11], 18, 19),
            Subproblem::new(),
        );
        for (name, problem, part) in problems().chain([packed]) {
            let solutions = list(
                &mut solver(Engine::Links, Tuning::default()),
                problem.assuming(&part),
            );
            if solutions.len() > 300 {
                continue;
            }
            UNSEEN.set(solutions);
            let mut learner = Learner::new(
                Constraints::new(&problem, &part).into(),
                DecisionOrder::Activity,
                None,
                &hasty(),
            );
            while let Some(LearnerOutcome::Found(solution)) =
                learner.as_mut().map(|learner| learner.advance(u64::MAX))
            {
                let at = UNSEEN
                    .with_borrow(|unseen| unseen.binary_search(&solution))
                    .expect(&name);
                UNSEEN.with_borrow_mut(|unseen| unseen.remove(at));
            }
            assert_eq!(UNSEEN.take().len(), 0, "{name}");
        }
    });
}

/// Five people who must work two days each, in three days that take three each.
fn overbooked() -> Problem {
    let mut builder = Builder::new();
    let days = [(); 3].map(|()| builder.primary_between(0..=3).unwrap());
    for _ in 0..5 {
        let week = builder.primary_between(2..=2).unwrap();
        for day in days {
            builder.option([day, week]).unwrap();
        }
    }
    builder.build()
}

/// Parcels of these weights, in three bins that each take from `lo` to `hi`.
pub fn bins(weights: &[u32], lo: u32, hi: u32) -> Problem {
    let mut builder = Builder::new();
    let bins = [(); 3].map(|()| builder.primary_between(lo..=hi).unwrap());
    for &weight in weights {
        let parcel = builder.primary();
        for bin in bins {
            builder.option([parcel.into(), bin.times(weight)]).unwrap();
        }
    }
    builder.build()
}

#[test]
fn a_refutation_follows_clause_by_clause() {
    for problem in [
        langford(5, true),
        langford(6, false),
        bars(6, 2, &[0, 35]),
        colouring(true),
        overbooked(),
        bins(&[6, 4, 8, 2, 4, 6, 2], 0, 11),
        bins(&[3, 9, 6, 3, 6, 1, 3], 10, 30),
    ] {
        for order in [DecisionOrder::Activity, DecisionOrder::Sweep] {
            let constraints = Arc::new(Constraints::new(&problem, &Subproblem::new()));
            LEARNT.set(Some(Vec::new()));
            let mut learner = Learner::new(constraints.clone(), order, None, &hasty()).unwrap();
            assert_eq!(learner.advance(u64::MAX), LearnerOutcome::Exhausted);
            let learnt = LEARNT.take().unwrap();
            assert!(follows(&constraints, &learnt, &[]) && !follows(&constraints, &[], &[]));
        }
    }
}
