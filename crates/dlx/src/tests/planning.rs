//! Cuts and local searches, on plans that are too large for the oracle but small enough to list.

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::coverage::reaching;
use super::{alone, hasty, list, solver};
use crate::cuts::Point;
use crate::local::{LnsSearch, RowWeightingSearch};
use crate::propagate::{Constraints, Propagator};
use crate::tree::Mode;
use crate::tuning::Tuning;
use crate::{
    Bounds, Builder, Engine, Entry, Limits, Objective, OptionId, Problem, Solve, Solver,
    Subproblem, Technique,
};

/// Jobs on machines, an auction, depots, a covering, and a ward that is short of staff, in turn.
pub fn plan(seed: u64, size: usize) -> Problem {
    let mut builder = Builder::new();
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut items =
        |count, bounds| Vec::from_iter((0..count).map(|_| builder.primary_with(bounds).unwrap()));
    let mut options = Vec::<(Vec<Entry>, i128)>::new();
    match seed % 5 {
        0 => {
            let jobs = items(size, Bounds::exactly(1));
            let machines = items(3, Bounds::between(size as u32, 4 * size as u32));
            for (job, machine) in jobs
                .iter()
                .flat_map(|job| machines.iter().map(move |it| (*job, it)))
            {
                options.push((
                    vec![job.into(), machine.times(random.random_range(4..20))],
                    random.random_range(10..50),
                ));
            }
        }
        kind @ (1 | 3) => {
            let goods = items(
                size + 3,
                if kind == 1 {
                    Bounds::at_most(1)
                } else {
                    Bounds::at_least(1)
                },
            );
            for _ in 0..2 * size {
                let mut bundle =
                    Vec::from_iter((0..3).map(|_| goods[random.random_range(0..goods.len())]));
                bundle.sort();
                bundle.dedup();
                options.push((
                    bundle.into_iter().map(Entry::from).collect(),
                    (kind as i128 - 2) * random.random_range(20..30),
                ));
            }
        }
        2 => {
            let customers = items(size - 1, Bounds::exactly(1));
            let depots = items(3, Bounds::exactly(1));
            for depot in depots {
                let open = builder.secondary();
                options.extend([0, 1].map(|it| {
                    (
                        vec![depot.into(), open.coloured(it)],
                        i128::from(it) * random.random_range(20..60),
                    )
                }));
                options.extend(customers.iter().map(|&it| {
                    (
                        vec![it.into(), open.coloured(1)],
                        random.random_range(0..40),
                    )
                }));
            }
        }
        _ => {
            let shifts = items(size - 2, Bounds::exactly(2).short(1000));
            let nurses = items(3, Bounds::between(14, 21).short(5));
            for (shift, at) in shifts.into_iter().zip(0..) {
                options.extend(nurses.iter().map(|it| {
                    (
                        vec![shift.into(), it.times(6 + at % 3 * 2)],
                        random.random_range(0..6),
                    )
                }));
            }
        }
    }
    for (entries, cost) in options {
        builder
            .option(entries)
            .and_then(|option| builder.set_signed_cost(option, cost))
            .unwrap();
    }
    builder.build().relaxed()
}

fn all(problem: &Problem) -> Vec<Vec<OptionId>> {
    list(
        &mut solver(Engine::Links, Tuning::default()),
        problem.into(),
    )
}

#[test]
fn no_cut_cuts_off_a_solution() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut checked = 0;
    reaching(&["clique cut", "cover cut"], || {
        for problem in (0..60).map(|seed| plan(seed, 7)) {
            let Some(state) =
                Propagator::new(Constraints::new(&problem, &Subproblem::new()).into())
            else {
                continue;
            };
            let options = &state.constraints.options;
            let solutions = all(&problem);
            for _ in 0..20 {
                let values = Vec::from_iter(
                    options
                        .iter()
                        .map(|_| f64::from(random.random_range(-3..7)).clamp(0.0, 5.0) / 5.0),
                );
                let reduced = Vec::from_iter(options.iter().map(|_| random.random_range(0..9)));
                for cut in (Point {
                    state: &state,
                    values: &values,
                    reduced: &reduced,
                })
                .separate(100, &mut 0)
                {
                    for solution in solutions.iter().step_by(1 + solutions.len() / 500) {
                        let sum: u32 = cut
                            .terms
                            .iter()
                            .filter(|it| solution.contains(&options[it.0 as usize]))
                            .map(|it| it.1)
                            .sum();
                        assert!(
                            cut.lo <= sum && u64::from(sum) <= cut.hi,
                            "{cut:?} {solution:?}"
                        );
                    }
                    checked += 1;
                }
            }
        }
    });
    assert!(checked > 2000, "{checked}");
}

/// A point of halves or of thirds, and a problem whose bounds are all tight at it.
fn tight_at_a_point(random: &mut ChaCha8Rng, parts: u32) -> (Problem, Vec<f64>) {
    let point = Vec::from_iter((0..9).map(|_| random.random_range(0..=parts)));
    let mut builder = Builder::new();
    let mut options = Vec::from_iter(
        point
            .iter()
            .map(|_| vec![builder.primary_between(0..=1).unwrap().times(1)]),
    );
    for _ in 0..4 * parts {
        let amounts = Vec::from_iter(
            point
                .iter()
                .map(|_| random.random_range(0..8_u32).saturating_sub(4)),
        );
        let sum: u32 = amounts
            .iter()
            .zip(&point)
            .map(|(amount, value)| amount * value)
            .sum();
        if sum.is_multiple_of(parts) {
            let bounds =
                [Bounds::at_most, Bounds::at_least][random.random_range(0..2)](sum / parts);
            let item = builder.primary_with(bounds).unwrap();
            for (option, amount) in options
                .iter_mut()
                .zip(amounts)
                .filter(|&(_, amount)| amount > 0)
            {
                option.push(item.times(amount));
            }
        }
    }
    for option in options {
        builder.option(option).unwrap();
    }
    (
        builder.build(),
        point
            .into_iter()
            .map(|value| f64::from(value) / f64::from(parts))
            .collect(),
    )
}

#[test]
fn no_rounded_sum_cuts_off_a_solution() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    reaching(&["modular cut"], || {
        for round in 0..3000 {
            let (problem, point) = tight_at_a_point(&mut random, 2 + round % 2);
            let Some(state) =
                Propagator::new(Constraints::new(&problem, &Subproblem::new()).into())
            else {
                continue;
            };
            let options = &state.constraints.options;
            let values = Vec::from_iter(options.iter().map(|option| point[option.index()]));
            let cuts = Point {
                state: &state,
                values: &values,
                reduced: &[0; 9],
            }
            .separate(100, &mut 0);
            for solution in all(&problem) {
                for cut in &cuts {
                    let taken = cut
                        .terms
                        .iter()
                        .filter(|term| solution.contains(&options[term.0 as usize]));
                    let sum: u32 = taken.map(|term| term.1).sum();
                    assert!(
                        cut.lo <= sum && u64::from(sum) <= cut.hi,
                        "{cut:?} {solution:?}"
                    );
                }
            }
        }
    });
}

#[test]
fn every_mix_of_techniques_finds_the_best_few() {
    reaching(
        &["clique cut", "cover cut", "cut on breaches", "thinning"],
        || {
            for problem in (0..100).map(|seed| plan(seed, 8)) {
                let costs = super::sorted(
                    all(&problem)
                        .iter()
                        .map(|it| problem.total_cost(it))
                        .collect(),
                );
                let eager = Tuning {
                    slice: 40_000,
                    ..hasty()
                };
                let threaded = solver(Engine::Auto, eager).set_threads(3).clone();
                for (mut solver, limit) in [
                    (Solver::new(), 1),
                    (solver(Engine::Auto, eager), 3),
                    (threaded, 1),
                    (alone(Technique::Relaxation, eager), 1),
                ] {
                    let best = solver
                        .optimise(&problem, &Objective::minimise().limit(limit))
                        .unwrap();
                    assert_eq!(
                        Vec::from_iter(best.solutions.iter().map(|it| it.value)),
                        costs[..limit.min(costs.len())]
                    );
                }
            }
        },
    );
}

#[test]
fn each_local_search_reaches_the_optimum_of_most_plans() {
    let mut plans = 0;
    let mut exchange_hits = 0;
    let mut weighting_hits = 0;
    for problem in (0..40).map(|seed| plan(seed, 16)) {
        let Some(best) = Solver::new()
            .optimise(&problem, &Objective::minimise())
            .unwrap()
            .solutions
            .pop()
        else {
            continue;
        };
        let constraints = std::sync::Arc::new(Constraints::new(&problem, &Subproblem::new()));
        let mut exchange = LnsSearch::new(constraints.clone(), 1, 1);
        let first = problem.first().unwrap();
        exchange.adopt(problem.total_cost(&first), first);
        while exchange.meter.work < 100_000_000 && exchange.least > best.value {
            let found = exchange.advance(
                &problem,
                1_000_000,
                Mode::Prove { listing: false },
                &Tuning::default(),
            );
            if let Some(found) = found.map(<[_]>::to_vec) {
                assert_eq!(problem.verify(&found), Ok(()));
                assert_eq!(problem.total_cost(&found), exchange.least);
            }
        }
        plans += 1;
        if exchange.least == best.value {
            exchange_hits += 1;
        }
        if problem.colours.is_empty() {
            let mut weighting = RowWeightingSearch::new(&problem, constraints, Some(1), &[], 1);
            while let Some(found) = weighting.advance(20_000_000) {
                assert_eq!(
                    (problem.verify(&found), problem.total_cost(&found) as f64),
                    (Ok(()), weighting.cutoff)
                );
            }
            if weighting.cutoff == best.value as f64 {
                weighting_hits += 1;
            }
        }
    }
    assert!(plans > 25, "{plans}");
    assert!(
        10 * exchange_hits >= 9 * plans,
        "{exchange_hits} of {plans}"
    );
    assert!(2 * weighting_hits > plans, "{weighting_hits} of {plans}");
}

/// The least cost of covering each of a few items at least once, by a table of every set of items.
fn cheapest_covering(problem: &Problem) -> u128 {
    let mut least = vec![u128::MAX; 1 << problem.item_count()];
    least[0] = 0;
    for option in problem.options() {
        let covered: usize = problem
            .entries(option)
            .map(|entry| 1 << entry.item.index())
            .sum();
        let cost = u128::from(problem.cost(option));
        for set in 0..least.len() {
            least[set | covered] = least[set | covered].min(least[set].saturating_add(cost));
        }
    }
    least[least.len() - 1]
}

#[test]
fn row_weighting_keeps_to_a_core_where_options_are_many() {
    let problems = [0, 1, 2].map(|seed| {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut builder = Builder::new();
        let items = [(); 16].map(|()| builder.primary_with(Bounds::at_least(1)).unwrap());
        for _ in 0..300 {
            let option = builder
                .option(items.sample(&mut random, 4).copied())
                .unwrap();
            builder
                .set_cost(option, random.random_range(20..30))
                .unwrap();
        }
        builder.build()
    });
    let tuning = Tuning {
        slice: 40_000,
        ..hasty()
    };
    reaching(&["core for local search"], || {
        for problem in &problems {
            let best = solver(Engine::Auto, tuning).cheapest(problem, 1).unwrap();
            let least = cheapest_covering(problem);
            assert_eq!(problem.verify(&best.solutions[0].options), Ok(()));
            assert_eq!(
                (best.solutions[0].cost, best.bound, best.stopped),
                (least, least, None)
            );
        }
    });
}

#[test]
fn the_best_so_far_has_nothing_to_drop_and_a_true_bound() {
    for (seed, nodes) in (0..25).flat_map(|seed| [1, 30, 3000].map(|nodes| (seed, nodes))) {
        let problem = plan(seed, 24);
        let mut solver = Solver::new();
        let Some(best) = solver
            .optimise(&problem, &Objective::minimise())
            .unwrap()
            .solutions
            .pop()
        else {
            continue;
        };
        let check = |found: &crate::Valued, bound| {
            assert!(bound <= best.value && found.value == problem.total_cost(&found.options));
            for at in 0..found.options.len() {
                let fewer = [&found.options[..at], &found.options[at + 1..]].concat();
                assert!(
                    problem.verify(&fewer).is_err() || problem.total_cost(&fewer) >= found.value,
                    "seed {seed}"
                );
            }
        };
        let _ = solver.set_limits(Limits::new().nodes(nodes)).optimise_with(
            &problem,
            &Objective::minimise(),
            check,
        );
        let kept = solver
            .optimise(&problem, &Objective::minimise().start(best.options.clone()))
            .unwrap();
        assert_eq!(kept.solutions[0].value, best.value);
    }
}

#[test]
fn a_forced_option_is_not_dropped_and_a_dear_one_is_still_ranked() {
    let mut builder = Builder::new();
    let item = builder.primary_with(Bounds::at_least(1)).unwrap();
    for cost in [1, 2, 4] {
        builder
            .option([item])
            .and_then(|option| builder.set_cost(option, cost))
            .unwrap();
    }
    let costs = |part: Subproblem| {
        let best = Solver::new()
            .cheapest(builder.problem().assuming(&part), 9)
            .unwrap();
        Vec::from_iter(best.solutions.iter().map(|it| it.cost))
    };
    assert_eq!(costs(Subproblem::new()), [1, 2, 3, 4, 5, 6, 7]);
    assert_eq!(
        costs(Subproblem::new().force([OptionId::new(2)])),
        [4, 5, 6, 7]
    );
}

#[test]
fn a_start_that_leaves_no_gap_is_proved() {
    let mut builder = Builder::new();
    let item = builder.primary();
    let start = Objective::minimise().start(builder.option([item]));
    let best = Solver::new()
        .set_limits(Limits::new().gap(0.1))
        .optimise(builder.problem(), &start)
        .unwrap();
    assert_eq!(
        (best.solutions.len(), best.bound, best.stopped),
        (1, 0, None)
    );
}

/// So many teams, of which each pair may meet once, in rounds in which a team plays once.
pub fn league(teams: usize, rounds: usize) -> Problem {
    let mut builder = Builder::new();
    let slots = Vec::from_iter((0..teams * rounds).map(|_| builder.secondary()));
    for (home, away) in (0..teams).flat_map(|home| (0..home).map(move |away| (home, away))) {
        let pair = builder.primary_with(Bounds::exactly(1).short(10)).unwrap();
        for round in slots.chunks(teams) {
            builder.option([pair, round[home], round[away]]).unwrap();
        }
    }
    builder.build()
}

#[test]
fn odd_sets_are_cut_off() {
    // Each round has one team out, so 4 of the 36 matches are not played.
    let mut solver = Solver::new();
    solver.set_limits(Limits::new().work(2_000_000_000));
    let best = solver
        .optimise(&league(9, 8), &Objective::minimise().limit(2))
        .unwrap();
    assert_eq!(
        (
            Vec::from_iter(best.solutions.iter().map(|it| it.value)),
            best.stopped
        ),
        (vec![40, 40], None)
    );
}

#[test]
fn amounts_with_a_common_divisor_are_known_to_miss_a_bound() {
    for (divisor, target, least) in [(2, 301, 2), (7, 703, 6), (7, 705, 10)] {
        let mut builder = Builder::new();
        let sum = builder
            .primary_with(Bounds::exactly(target).short(2).over(5))
            .unwrap();
        for times in 1..=40 {
            builder.option([sum.times(divisor * times)]).unwrap();
        }
        let mut solver = Solver::new();
        solver.set_limits(Limits::new().work(2_000_000_000));
        let best = solver
            .optimise(builder.problem(), &Objective::minimise())
            .unwrap();
        assert_eq!((best.solutions[0].value, best.stopped), (least, None));
    }
}
