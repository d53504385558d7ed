//! The gate lets nothing false through.

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::arguments::check_argument;
use super::oracle::cases;
use crate::argument::Refutation;
use crate::lp::ONE;
use crate::search::Gate;
use crate::{Builder, Subproblem, Technique};

#[test]
fn it_takes_just_the_sets_that_verify() {
    let mut runner = TestRunner::deterministic();
    for _ in 0..300 {
        let problem = cases().new_tree(&mut runner).unwrap().current().problem();
        let mut gate = Gate::default();
        for set in 0..1_u32 << problem.option_count() {
            let options = Vec::from_iter(problem.options().filter(|it| set >> it.index() & 1 == 1));
            assert_eq!(
                gate.is_solution(&problem, &options),
                problem.verify(&options).is_ok()
            );
        }
    }
}

#[test]
#[should_panic = "`learning` has offered what is no solution"]
fn a_solution_that_breaks_an_assumption_is_not_dropped_in_silence() {
    let mut builder = Builder::new();
    let item = builder.primary();
    let option = builder.option([item]).unwrap();
    Gate::default().admit(
        builder
            .problem()
            .assuming(&Subproblem::new().forbid([option])),
        &[option],
        Technique::Learning,
    );
}

#[test]
fn no_weights_refute_a_problem_that_has_a_solution() {
    let mut runner = TestRunner::deterministic();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut admitted = [0; 3];
    for _ in 0..1500 {
        let case = cases().new_tree(&mut runner).unwrap().current();
        let problem = case.problem();
        let part = case.assumptions();
        let solutions = case.solutions();
        for kind in (0..3).cycle().take(90) {
            let least = if kind == 0 { -2 } else { 0 };
            let weights = problem
                .items()
                .map(|item| (item, random.random_range(least..3)))
                .filter(|it| it.1 != 0)
                .collect();
            let mut refutation = Refutation {
                weights,
                modulus: (kind > 0).then_some(2),
                ..Refutation::default()
            };
            if kind == 2 {
                refutation.full = problem
                    .items()
                    .filter(|_| random.random_bool(0.5))
                    .collect();
                refutation.prices = problem
                    .items()
                    .map(|item| (item, ONE * random.random_range(0..2)))
                    .collect();
            }
            if let Some(argument) = refutation.check(&problem, &part) {
                assert!(solutions.is_empty(), "{case:?} {refutation:?}");
                admitted[kind] += 1;
                if kind < 2 && part.forced().is_empty() {
                    check_argument(problem.assuming(&part), &argument);
                }
            }
        }
    }
    assert!(admitted.iter().all(|&count| count > 100), "{admitted:?}");
}
