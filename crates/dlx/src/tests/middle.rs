//! Every query on seeded problems of middle size, with assumptions, against a listing by `links`.

use std::time::Duration;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::arguments::check_argument;
use super::coverage::reaching;
use super::kernels::{ItemMix, planted};
use super::{configurations, list, solver, sorted};
use crate::tuning::Tuning;
use crate::{Engine, Limits, Method, OptionId, Problem, Scope, Solver, Stop, Subproblem};

/// Costs that are spread, that tie everywhere, that are huge and differ by 1, and that mix both sizes.
const COSTS: [fn(&mut ChaCha8Rng) -> u64; 4] = [
    |random| random.random_range(0..1000),
    |random| 5 * random.random_range(1..3),
    |random| u64::MAX - random.random_range(0..3),
    |random| random.random_range(0..4) << 62 | random.random_range(0..3),
];

const STRIDE: usize = if cfg!(debug_assertions) { 3 } else { 1 };

pub fn problems() -> impl Iterator<Item = (String, Problem, Subproblem)> {
    let kinds = [ItemMix::Exact, ItemMix::Coloured, ItemMix::Multiple].into_iter();
    let shapes =
        kinds.flat_map(|kind| [(15, 40), (30, 90), (70, 130), (12, 700)].map(|size| (kind, size)));
    shapes
        .cycle()
        .zip(0..36)
        .map(|((kind, (items, options)), seed)| {
            let mut builder = planted(kind, items, options, seed).into_builder();
            let mut random = ChaCha8Rng::seed_from_u64(seed);
            for option in builder.problem().options() {
                builder
                    .set_cost(option, COSTS[(seed + seed / 12) as usize % 4](&mut random))
                    .unwrap();
            }
            let problem = builder.build();
            let forced = problem
                .options()
                .nth(seed as usize)
                .filter(|_| seed % 3 == 1);
            let forbidden = problem.options().filter(|it| {
                it.index() != seed as usize && random.random_ratio(seed as u32 % 5 + 1, 8)
            });
            let part = Subproblem::new().force(forced).forbid(forbidden);
            (
                format!("{kind:?}, {items} items, {options} options, seed {seed}"),
                problem,
                part,
            )
        })
}

/// The vector levels all take the same path, so one of them stands for the others here. In a debug build each problem gets a share of the
/// solvers, in rotation; but all get the relaxation, as few reach its rarer paths.
fn check(paths: &[&str], property: impl Fn(&mut Solver, Scope<'_>, &[Vec<OptionId>], &str)) {
    let mut solvers = configurations();
    let mut verdicts = [0; 2];
    solvers.retain(|(name, _)| !name.starts_with("bits") || name.contains("baseline"));
    reaching(paths, || {
        for (number, (shape, problem, part)) in problems().enumerate() {
            let expected = list(
                &mut solver(Engine::Links, Tuning::default()),
                problem.assuming(&part),
            );
            verdicts[usize::from(expected.is_empty())] += 1;
            for (place, (name, solver)) in solvers.iter_mut().enumerate() {
                if (place + number / 12) % STRIDE == 0 || name == "relaxation alone" {
                    property(
                        solver,
                        problem.assuming(&part),
                        &expected,
                        &format!("{shape}: {name}"),
                    );
                }
            }
        }
    });
    assert!(verdicts.iter().all(|&count| count >= 5), "{verdicts:?}");
}

#[test]
fn first_find_and_the_counts() {
    check(
        &[
            "restart",
            "infeasible relaxation",
            "pricing",
            "clause reduction",
            "unsupported colour",
            "remembered count",
        ],
        |solver, scope, expected, name| {
            let first = solver.first(scope).unwrap();
            assert!(
                first.map_or(expected.is_empty(), |first| expected.contains(&first)),
                "{name}"
            );
            let last = solver
                .find(scope, |options| {
                    expected.last().is_some_and(|last| last == options)
                })
                .unwrap();
            assert_eq!(last.as_ref(), expected.last(), "{name}");
            assert_eq!(
                solver.count_up_to(scope, 7).unwrap(),
                expected.len().min(7) as u64,
                "{name}"
            );
            for method in [Method::Memo, Method::Auto] {
                assert_eq!(
                    solver.set_method(method).count(scope).unwrap(),
                    expected.len() as u64,
                    "{name}"
                );
            }
        },
    );
}

#[test]
fn threads_jobs_samples_and_estimates() {
    check(
        &["work sharing", "remembered count"],
        |solver, scope, expected, name| {
            let jobs = solver.set_threads(3).split(scope, 2).unwrap();
            assert!(
                sorted(
                    jobs.iter()
                        .flat_map(|job| list(solver, scope.problem.within(job)))
                        .collect()
                ) == expected,
                "{name}"
            );
            let samples = solver.sample(scope, 1).unwrap();
            assert_eq!(*samples.population(), expected.len() as u64, "{name}");
            assert!(
                samples
                    .take(5)
                    .all(|drawn| expected.contains(&drawn.unwrap())),
                "{name}"
            );
            assert_eq!(
                solver
                    .estimate(scope, Duration::from_secs(600), 1)
                    .unwrap()
                    .solutions
                    .estimate,
                expected.len() as f64
            );
        },
    );
}

#[test]
fn cheapest_and_its_bounds() {
    let paths = [
        "dominated option",
        "strong branching",
        "listing a node",
        "pricing",
        "rescaling",
        "restart of the tree",
        "threads in branch and bound",
    ];
    check(&paths, |solver, scope, expected, name| {
        let cost = |options: &Vec<OptionId>| {
            options
                .iter()
                .map(|&option| u128::from(scope.problem.cost(option)))
                .sum()
        };
        let costs: Vec<u128> = sorted(expected.iter().map(cost).collect());
        for (limit, threads) in [(1, 1), (6, 3)] {
            let mut seen = Vec::new();
            solver.set_limits(Limits::new()).set_threads(threads);
            let note = |better: &crate::Valued, bound: i128| {
                seen.push((better.value as u128, bound as u128))
            };
            let best = solver
                .optimise_with(scope, &crate::Objective::minimise().limit(limit), note)
                .unwrap();
            assert!(
                best.solutions
                    .iter()
                    .map(|priced| priced.value as u128)
                    .eq(costs.iter().copied().take(limit)),
                "{name}"
            );
            assert!(
                best.solutions
                    .iter()
                    .all(|priced| expected.contains(&priced.options)),
                "{name}"
            );
            assert!(
                seen.is_sorted_by(|a, b| a.0 > b.0) && seen.iter().all(|it| it.1 <= costs[0]),
                "{name}"
            );
            assert_eq!(seen.last().map(|it| &it.0), costs.first(), "{name}");
        }
        let near = solver
            .set_threads(1)
            .set_limits(Limits::new().gap(0.25))
            .cheapest(scope, 1)
            .unwrap();
        if let Some(first) = near.solutions.first() {
            assert!(
                matches!(near.stopped, None | Some(Stop::Gap)) && near.bound <= costs[0],
                "{name}"
            );
            assert!(4 * (first.cost - near.bound) <= first.cost, "{name}");
        }
    });
}

#[test]
fn explanations() {
    check(&["model rotation"], |solver, scope, expected, name| {
        let diagnosis = solver.diagnose(scope, |_| {}).unwrap();
        assert_eq!(diagnosis.solution.is_none(), expected.is_empty(), "{name}");
        if let Some(argument) = &diagnosis.argument {
            check_argument(scope, argument);
        }
        let solvable_without = |spared| {
            let mut relaxed = scope.problem.clone();
            for item in relaxed
                .items()
                .filter(|item| Some(item) == spared || !diagnosis.items.contains(item))
            {
                relaxed.set_least(item, 0);
            }
            super::solver(Engine::Links, Tuning::default())
                .first(relaxed.within(scope.parts))
                .unwrap()
                .is_some()
        };
        assert_eq!(solvable_without(None), !expected.is_empty(), "{name}");
        assert!(
            diagnosis
                .items
                .iter()
                .all(|item| solvable_without(Some(item))),
            "{name}"
        );
    });
}
