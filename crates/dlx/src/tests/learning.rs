//! Every learnt clause, against every solution.

use std::cell::RefCell;

use super::coverage::{note, reaching};
use super::middle::problems;
use super::{hasty, list, solver};
use crate::learn::{Learner, Outcome};
use crate::propagate::Constraints;
use crate::propagate::Literal;
use crate::tuning::Tuning;
use crate::{Engine, OptionId};

thread_local! {
    /// The solutions that the learner has yet to give, while a test knows them.
    static UNSEEN: RefCell<Vec<Vec<OptionId>>> = RefCell::default();
}

/// A clause with no glue rules out the solution that has just been found. Any other must rule out none.
pub fn check_clause(constraints: &Constraints, clause: &[Literal], glue: u16) {
    let holds = |solution: &Vec<OptionId>| {
        let chosen: Vec<u32> = solution.iter().filter_map(|&option| constraints.variable(option)).collect();
        let is_true = |variable| {
            chosen.iter().any(|&it| it == variable || constraints.colours.get(it).contains(&variable))
        };
        clause.iter().any(|literal| is_true(literal.variable()) == literal.value())
    };
    UNSEEN.with_borrow(|unseen| {
        if !unseen.is_empty() {
            note("clause checked");
            assert_eq!(
                unseen.iter().filter(|solution| !holds(solution)).count(),
                usize::from(glue == 0),
                "{clause:?}"
            );
        }
    });
}

#[test]
fn no_learnt_clause_cuts_off_a_solution() {
    reaching(&["clause checked", "clause reduction"], || {
        for (name, problem, part) in problems() {
            let solutions = list(&mut solver(Engine::Links, Tuning::default()), problem.assuming(&part));
            if solutions.len() > 300 {
                continue;
            }
            UNSEEN.set(solutions);
            let mut learner = Learner::new(Constraints::new(&problem, &part).into(), None, &hasty());
            while let Some(Outcome::Found(solution)) =
                learner.as_mut().map(|learner| learner.advance(u64::MAX))
            {
                let at = UNSEEN.with_borrow(|unseen| unseen.binary_search(&solution)).expect(&name);
                UNSEEN.with_borrow_mut(|unseen| unseen.remove(at));
            }
            assert_eq!(UNSEEN.take().len(), 0, "{name}");
        }
    });
}
