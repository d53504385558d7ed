//! Frontier-based search, and what is built on it: counts of strips, and rosters.

use num_bigint::BigUint;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::coverage::reaching;
use super::oracle::cases;
use super::{alone, sorted};
use crate::diagram::{Diagram, Layers};
use crate::propagate::Constraints;
use crate::tuning::Tuning;
use crate::{Bounds, Builder, ItemId, Limits, Objective, Problem, Solver, Technique};

/// The variables of every path through the layers, with no merging.
fn paths(layers: &Layers) -> Vec<Vec<u32>> {
    let mut paths = vec![(0, Vec::new())];
    for layer in &layers.layers {
        for (state, taken) in std::mem::take(&mut paths) {
            layer.follow(state, |variable, next| {
                paths.push((next, taken.iter().copied().chain(variable).collect()));
            });
        }
    }
    paths.into_iter().map(|(_, taken)| taken).collect()
}

#[test]
fn the_paths_are_the_solutions_and_the_diagram_knows_the_cheapest() {
    let mut runner = TestRunner::deterministic();
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut solved = 0;
    for _ in 0..3000 {
        let case = cases().new_tree(&mut runner).unwrap().current();
        let constraints = Constraints::new(&case.problem(), &case.assumptions());
        // Four huge amounts at once are too wide.
        let Some(layers) = Layers::new(&constraints, &mut 0) else {
            continue;
        };
        let paths = paths(&layers);
        let solutions = paths
            .iter()
            .map(|path| constraints.chosen(|variable| path.contains(&variable)));
        assert_eq!(sorted(solutions.collect()), case.solutions(), "{case:?}");

        let prices = Vec::from_iter(
            constraints
                .options
                .iter()
                .map(|_| random.random_range(-9..9)),
        );
        let cost = |path: &Vec<u32>| {
            path.iter()
                .map(|&variable| prices[variable as usize])
                .sum::<i16>()
        };
        let as_floats = Vec::from_iter(prices.iter().map(|&price| f32::from(price)));
        let cheapest =
            Diagram::new(&layers, usize::MAX, &mut 0).map(|it| it.cheapest(&as_floats, &mut 0));
        assert!(
            cheapest.as_ref().is_none_or(|path| paths.contains(path)),
            "{case:?}"
        );
        assert_eq!(
            cheapest.as_ref().map(cost),
            paths.iter().map(cost).min(),
            "{case:?}"
        );
        if paths.len() > 1 {
            solved += 1;
        }
    }
    assert!(solved > 500, "{solved}");
}

#[test]
fn a_strip_is_counted_whatever_the_order_of_its_items_and_options() {
    const LENGTH: usize = 300;
    // The domino tilings of a strip four wide obey a(n) = a(n-1) + 5 a(n-2) + a(n-3) - a(n-4).
    let mut known = Vec::from([1_u8, 1, 5, 11].map(BigUint::from));
    for n in 4..=LENGTH {
        known.push(&known[n - 1] + 5_u8 * &known[n - 2] + &known[n - 3] - &known[n - 4]);
    }
    for seed in 0..3 {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let mut builder = Builder::new();
        let mut cells = Vec::from_iter((0..4 * LENGTH).map(|_| builder.primary()));
        let along = (0..4 * LENGTH)
            .filter(|cell| (cell + 1) % LENGTH != 0)
            .map(|cell| [cell, cell + 1]);
        let mut dominoes =
            Vec::from_iter(along.chain((LENGTH..4 * LENGTH).map(|cell| [cell - LENGTH, cell])));
        if seed > 0 {
            cells.shuffle(&mut random);
            dominoes.shuffle(&mut random);
        }
        for domino in dominoes {
            builder.option(domino.map(|cell| cells[cell])).unwrap();
        }
        let count = Solver::new()
            .set_limits(Limits::new().work(300_000_000))
            .count(builder.problem());
        assert_eq!(BigUint::from(count.unwrap()), known[LENGTH], "seed {seed}");
    }
}

/// Each nurse works the minutes that a hidden roster gives her, in shifts of these lengths, and never four days running. The demand for
/// the first shift is that roster's too, so nothing need be paid.
fn roster(nurses: usize, days: usize, minutes: [u32; 3]) -> Problem {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut draw = |nurse: usize, day: usize| {
        (!(nurse + day).is_multiple_of(4)).then(|| random.random_range(0..3_usize))
    };
    let hidden = Vec::from_iter(
        (0..nurses).map(|nurse| Vec::from_iter((0..days).map(|day| draw(nurse, day)))),
    );
    let mut builder = Builder::new();
    let demands = Vec::from_iter((0..days * 3).map(|at| {
        let working = hidden
            .iter()
            .filter(|own| own[at / 3] == Some(at % 3))
            .count();
        let demand = Bounds::exactly(working as u32).short(100).over(1);
        builder
            .primary_with(if at % 3 == 0 {
                demand
            } else {
                Bounds::at_least(0)
            })
            .unwrap()
    }));
    for own in hidden {
        let total: u32 = own.iter().flatten().map(|&shift| minutes[shift]).sum();
        let contract = builder.primary_between(total - 500..=total + 500).unwrap();
        let windows =
            Vec::from_iter((0..days - 3).map(|_| builder.primary_between(0..=3).unwrap()));
        for day in 0..days {
            let once = builder.primary();
            builder.option([once]).unwrap();
            let runs = &windows[day.saturating_sub(3)..(day + 1).min(days - 3)];
            for shift in 0..3 {
                let plain = [once, demands[3 * day + shift]]
                    .into_iter()
                    .chain(runs.iter().copied());
                builder
                    .option(
                        plain
                            .map(ItemId::into)
                            .chain([contract.times(minutes[shift])]),
                    )
                    .unwrap();
            }
        }
    }
    builder.build()
}

#[test]
fn blocks_find_a_roster_that_meets_every_demand() {
    // Odd lengths add up in so many ways that a month has no diagram.
    let paths = [&["blocks that soft bounds join"], &["window of a block"]];
    for (problem, paths) in [roster(12, 28, [480; 3]), roster(4, 56, [473, 601, 367])]
        .iter()
        .zip(paths)
    {
        let mut solver = alone(Technique::Lagrangian, Tuning::default());
        solver.set_limits(Limits::new().work(3_000_000_000));
        let best = reaching(paths, || {
            solver.optimise(problem, &Objective::minimise()).unwrap()
        });
        assert_eq!((best.solutions[0].value, best.stopped), (0, None));
        assert_eq!(
            solver.stats().answered_by,
            Some(Technique::Lagrangian),
            "{paths:?}"
        );
    }
}
