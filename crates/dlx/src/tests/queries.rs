//! Each query against the oracle, in every configuration.

use std::cell::RefCell;
use std::ops::ControlFlow;
use std::time::Duration;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::{Config, RngSeed, TestRunner};

use super::arguments::check_argument;
use super::coverage::reaching;
use super::oracle::{TestCase, cases};
use super::{configurations, list, sorted};
use crate::engine::Engines;
use crate::{
    Bounds, Diagnosis, Engine, Error, Limits, Method, Objective, OptionId, Scope, Solver, Stop,
    Subproblem,
};

/// Runs a check on seeded random problems. Each solver sees them all, so its memory is reused.
/// Between them they must reach the rare `paths`.
fn check(
    count: u32,
    paths: &[&str],
    property: impl Fn(&mut Solver, &TestCase, Scope<'_>, &[Vec<OptionId>], &str),
) {
    let solvers = RefCell::new(configurations());
    let config = Config {
        cases: count,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = reaching(paths, || {
        TestRunner::new(config)
            .run(&cases(), |case| {
                let problem = case.problem();
                let assumptions = case.assumptions();
                let expected = case.solutions();
                for (name, solver) in solvers.borrow_mut().iter_mut() {
                    if Engines::pick(&problem, solver.engine()).is_err() {
                        assert!(matches!(solver.first(&problem), Err(Error::Unfit { .. })));
                        continue;
                    }
                    property(
                        solver,
                        &case,
                        problem.assuming(&assumptions),
                        &expected,
                        name,
                    );
                }
                Ok(())
            })
            .map_err(|error| error.to_string())
    });
    result.unwrap();
}

#[test]
fn listing_gives_each_solution_once() {
    check(
        900,
        &[
            "renumbering",
            "pruning",
            "dynamic kernel",
            "fixed kernel",
            "kernel trial",
            "priorities in a leaf kernel",
            "windowed scan",
            "amount too large",
        ],
        |solver, _, scope, expected, name| {
            assert_eq!(list(solver.set_seed(None), scope), expected, "{name}");
            assert_eq!(
                list(solver.set_seed(Some(3)), scope),
                expected,
                "{name}, shuffled"
            );
            assert_eq!(
                sorted(
                    solver
                        .solutions(scope)
                        .unwrap()
                        .map(Result::unwrap)
                        .collect()
                ),
                expected,
                "{name}, lazily"
            );
        },
    );
}

#[test]
fn threads_give_each_solution_once() {
    check(150, &[], |solver, _, scope, expected, name| {
        assert_eq!(list(solver.set_threads(3), scope), expected, "{name}")
    });
}

#[test]
fn first_finds_a_solution_if_there_is_one() {
    check(
        900,
        &[
            "restart",
            "infeasible relaxation",
            "remainder",
            "row dominance",
            "dominated option",
            "doomed option",
            "failed probe",
            "search in parts",
        ],
        |solver, _, scope, expected, name| {
            match solver.first(scope).unwrap() {
                Some(solution) => assert!(expected.contains(&solution), "{name}"),
                None => assert_eq!(expected.len(), 0, "{name}"),
            }
            let last = solver
                .find(scope, |options| {
                    expected.last().is_some_and(|last| last == options)
                })
                .unwrap();
            assert_eq!(last.as_ref(), expected.last(), "{name}");
        },
    );
}

#[test]
fn every_method_counts_alike() {
    check(
        900,
        &[
            "remembered count",
            "independent parts",
            "eviction",
            "count by frontier",
        ],
        |solver, _, scope, expected, name| {
            for (method, memory) in [
                (Method::Search, 0),
                (Method::Auto, 1 << 20),
                (Method::Memo, 1 << 20),
                (Method::Memo, 400),
                (Method::Memo, 0),
            ] {
                let count = solver
                    .set_method(method)
                    .set_memory(memory)
                    .count(scope)
                    .unwrap();
                assert_eq!(
                    count,
                    expected.len() as u64,
                    "{name}, {method:?} in {memory} bytes"
                );
            }
            for limit in 0..4 {
                assert_eq!(
                    solver.count_up_to(scope, limit).unwrap(),
                    limit.min(expected.len() as u64),
                    "{name}"
                );
            }
        },
    );
}

#[test]
fn a_stopped_search_and_its_remainder_make_the_whole() {
    check(300, &[], |solver, _, scope, expected, name| {
        // Only the depth-first search leaves a remainder, so it is its head start that gets each run somewhere.
        std::sync::Arc::make_mut(&mut solver.portfolio).focus = None;
        solver.settings.tuning.head_start = 100;
        let mut found = Vec::new();
        let mut parts = scope.parts.to_vec();
        while !parts.is_empty() {
            let keep = |options: &[OptionId]| {
                found.push(options.to_vec());
                ControlFlow::Continue(())
            };
            let end = solver
                .set_limits(Limits::new().nodes(14))
                .for_each(scope.problem.within(&parts), keep);
            parts = solver.remainder().unwrap();
            assert_eq!(
                end.err(),
                (!parts.is_empty()).then_some(Error::Stopped(Stop::Nodes)),
                "{name}"
            );
        }
        assert_eq!(sorted(found), expected, "{name}");
    });
}

#[test]
fn jobs_partition_the_solutions() {
    check(150, &[], |solver, _, scope, expected, name| {
        let jobs = solver.split(scope, 3).unwrap();
        assert!((1..=3).contains(&jobs.len()), "{name}");
        assert_eq!(
            sorted(
                jobs.iter()
                    .flat_map(|job| list(solver, scope.problem.within(job)))
                    .collect()
            ),
            expected,
            "{name}"
        );
    });
}

#[test]
fn samples_are_the_solutions() {
    check(
        150,
        &["independent parts", "eviction"],
        |solver, _, scope, expected, name| {
            let samples = solver.set_memory(600).sample(scope, 5).unwrap();
            assert_eq!(*samples.population(), expected.len() as u64, "{name}");
            let mut drawn = sorted(samples.take(160).map(Result::unwrap).collect());
            drawn.dedup();
            assert!(
                drawn.iter().all(|solution| expected.contains(solution)),
                "{name}"
            );
            assert!(drawn.len() >= expected.len().min(10), "{name}");
        },
    );
}

#[test]
fn cheapest_gives_the_least_costs_in_order() {
    check(
        500,
        &[
            "listing a node",
            "rescaling",
            "restart of the tree",
            "search in parts",
        ],
        |solver, case, scope, expected, name| {
            if case.costs.iter().any(|&cost| cost < 0) {
                return assert_eq!(solver.cheapest(scope, 1), Err(Error::NegativeCost));
            }
            let cost =
                |options: &Vec<OptionId>| (case.prices(options).0 + case.prices(options).1) as u128;
            let costs = sorted(expected.iter().map(cost).collect());
            for limit in [0, 1, 4] {
                let best = solver.cheapest(scope, limit).unwrap();
                assert_eq!(
                    (best.stopped, best.bound),
                    (None, best.solutions.first().map_or(0, |first| first.cost))
                );
                assert_eq!(
                    best.solutions
                        .iter()
                        .map(|priced| priced.cost)
                        .collect::<Vec<_>>(),
                    costs[..limit.min(costs.len())],
                    "{name}"
                );
                assert!(
                    best.solutions
                        .iter()
                        .all(|priced| expected.contains(&priced.options)
                            && priced.cost == cost(&priced.options)),
                    "{name}"
                );
                assert!(best.solutions.is_sorted_by(|a, b| a < b), "{name}");
            }
        },
    );
}

#[test]
fn optimise_heeds_signs_penalties_and_changes() {
    check(
        500,
        &["listing a node", "search in parts", "thinning"],
        |solver, case, scope, expected, name| {
            let start = Vec::from_iter(
                scope
                    .problem
                    .options()
                    .filter(|it| case.costs[it.index()] % 3 == 0),
            );
            for (sign, limit, change) in [(1, 1, 0), (-1, 1, 0), (1, 3, 5), (-1, 2, 2)] {
                let value = |options: &Vec<OptionId>| {
                    let changes = scope
                        .problem
                        .options()
                        .filter(|it| options.contains(it) != start.contains(it));
                    case.prices(options).0
                        + sign * (case.prices(options).1 + change * changes.count() as i128)
                };
                let objective = if sign > 0 {
                    Objective::minimise()
                } else {
                    Objective::maximise()
                };
                let best = solver
                    .optimise(
                        scope,
                        &objective
                            .limit(limit)
                            .start(start.clone())
                            .change_cost(change as u64),
                    )
                    .unwrap();
                let wanted = sorted(expected.iter().map(|it| sign * value(it)).collect());
                assert_eq!(
                    Vec::from_iter(best.solutions.iter().map(|it| sign * it.value)),
                    wanted[..limit.min(wanted.len())],
                    "{name}"
                );
                assert!(
                    best.solutions
                        .iter()
                        .all(|it| expected.contains(&it.options) && it.value == value(&it.options)),
                    "{name}"
                );
                assert_eq!(
                    (best.stopped, best.bound),
                    (None, best.solutions.first().map_or(0, |it| it.value))
                );
            }
        },
    );
}

#[test]
fn explanations_are_conflicts_with_nothing_to_spare() {
    check(
        120,
        &["model rotation"],
        |solver, case, scope, expected, name| match solver.diagnose(scope, |_| {}).unwrap() {
            Diagnosis {
                solution: Some(solution),
                ..
            } => assert!(expected.contains(&solution), "{name}"),
            Diagnosis {
                items,
                argument,
                stopped,
                ..
            } => {
                if let Some(argument) = &argument {
                    check_argument(scope, argument);
                }
                assert_eq!(stopped, None);
                let solvable_without = |spared| {
                    !case
                        .solutions_requiring(&|item| {
                            Some(item) != spared
                                && items.iter().any(|blamed| blamed.index() == item)
                        })
                        .is_empty()
                };
                assert!(!solvable_without(None), "{name}");
                assert!(
                    items
                        .iter()
                        .all(|item| solvable_without(Some(item.index()))),
                    "{name}"
                );
            }
        },
    );
}

#[test]
fn an_estimate_with_time_to_finish_is_exact() {
    check(100, &[], |solver, _, scope, expected, name| {
        let estimate = solver.estimate(scope, Duration::from_secs(600), 1).unwrap();
        assert_eq!(
            (estimate.probes, estimate.solutions.estimate),
            (0, expected.len() as f64),
            "{name}"
        );
    });
}

#[test]
fn verify_accepts_the_solutions_and_nothing_else() {
    let mut runner = TestRunner::deterministic();
    for _ in 0..300 {
        let case = TestCase {
            forced: Vec::new(),
            forbidden: Vec::new(),
            ..cases().new_tree(&mut runner).unwrap().current()
        };
        let problem = case.problem();
        let sets = (0..1_u32 << case.options.len()).map(|set| {
            problem
                .options()
                .filter(|it| set >> it.index() & 1 == 1)
                .collect::<Vec<_>>()
        });
        assert_eq!(
            sorted(sets.filter(|set| problem.verify(set).is_ok()).collect()),
            case.solutions()
        );
    }
}

#[test]
fn only_the_cheapest_breaks_a_soft_bound() {
    let mut runner = TestRunner::deterministic();
    let mut solvers = configurations();
    solvers.retain(|(_, solver)| solver.engine() != Engine::Bits);
    let mut telling = 0;
    for _ in 0..400 {
        let drawn = cases().new_tree(&mut runner).unwrap().current();
        let case = TestCase {
            forced: Vec::new(),
            forbidden: Vec::new(),
            ..drawn
        };
        let items = case
            .items
            .iter()
            .map(|bounds| bounds.map(Bounds::hard))
            .collect();
        let kept = TestCase {
            items,
            ..case.clone()
        }
        .solutions();
        let problem = case.unrelaxed();
        let all = case.solutions();
        if kept.len() == all.len() {
            continue;
        }
        telling += 1;
        let least = all
            .iter()
            .map(|it| case.prices(it).0 + case.prices(it).1)
            .min();
        for (name, solver) in &mut solvers {
            assert_eq!(list(solver, (&problem).into()), kept, "{name}");
            assert_eq!(solver.count(&problem).unwrap(), kept.len() as u64, "{name}");
            assert_eq!(
                *solver.sample(&problem, 1).unwrap().population(),
                kept.len() as u64,
                "{name}"
            );
            let diagnosis = solver.diagnose(&problem, |_| {}).unwrap();
            assert!(
                diagnosis
                    .solution
                    .map_or(kept.is_empty(), |it| kept.contains(&it)),
                "{name}"
            );

            // The jobs hold the solutions that break a bound too, so the best of their best is the best.
            let parts = solver.split(&problem, 3).unwrap().concat();
            let best = solver
                .optimise(problem.within(&parts), &Objective::minimise())
                .unwrap();
            assert_eq!(Some(best.solutions[0].value), least, "{name}");
            assert_eq!(problem.verify(&best.solutions[0].options), Ok(()));
        }
        let classes = Solver::new().distinct(&problem, Subproblem::new()).unwrap();
        let orbits = classes.map(|class| class.unwrap().orbit.to_u64().unwrap());
        assert_eq!(orbits.sum::<u64>(), kept.len() as u64);
    }
    assert!(telling > 50, "{telling}");
}
