//! Problems with a structure to find, each of which stalls a plain search.

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::arguments::langford;
use super::coverage::reaching;
use super::{alone, hasty};
use crate::tuning::Tuning;
use crate::{Builder, Engine, Explanation, ItemId, Limits, Problem, Solver, Stop, Technique};

fn limited(nodes: u64) -> Solver {
    Solver::new().set_limits(Limits::new().nodes(nodes)).clone()
}

/// Adds a three-way assignment with costs, and gives its items.
fn district(builder: &mut Builder, size: usize, random: &mut ChaCha8Rng) -> Vec<ItemId> {
    let items = Vec::from_iter((0..3 * size).map(|_| builder.primary()));
    for at in 0..size.pow(3) {
        let option = builder.option(
            [
                at % size,
                size + at / size % size,
                2 * size + at / size / size,
            ]
            .map(|it| items[it]),
        );
        builder
            .set_cost(option.unwrap(), random.random_range(0..1000))
            .unwrap();
    }
    items
}

fn costs(solver: &mut Solver, problem: &Problem, limit: usize) -> Vec<u128> {
    let best = solver.cheapest(problem, limit).unwrap();
    assert_eq!(best.stopped, None);
    best.solutions.iter().map(|it| it.cost).collect()
}

#[test]
fn a_limit_on_nodes_that_one_part_reaches_stops_the_whole() {
    let mut builder = Builder::new();
    for (seed, size) in [(0, 6), (1, 20)] {
        district(&mut builder, size, &mut ChaCha8Rng::seed_from_u64(seed));
    }
    // The small part is soon done, so the large one has nearly all of these nodes.
    for nodes in [60_000, 70_000, 80_000] {
        let best = limited(nodes).cheapest(builder.problem(), 1).unwrap();
        assert_eq!(best.stopped, Some(Stop::Nodes));
    }
}

#[test]
fn the_cheapest_of_many_parts_are_the_least_sums() {
    let mut whole = Builder::new();
    let mut sums = vec![0];
    let mut corners = Vec::new();
    for seed in 0..14 {
        let mut apart = Builder::new();
        district(&mut apart, 7, &mut ChaCha8Rng::seed_from_u64(seed));
        corners.push(district(&mut whole, 7, &mut ChaCha8Rng::seed_from_u64(seed))[0]);
        let own = costs(&mut Solver::new(), apart.problem(), 9);
        sums = super::sorted(
            sums.iter()
                .flat_map(|sum| own.iter().map(move |cost| sum + cost))
                .collect(),
        );
        sums.truncate(9);
    }
    // An option that can never be taken ties them together, until presolve has seen that.
    let mut tied = whole.clone();
    let knot = tied.primary();
    let loose = tied.primary();
    tied.option([knot, loose]).unwrap();
    tied.option(corners.iter().copied().chain([knot])).unwrap();
    for (problem, threads) in [
        (whole.problem(), 1),
        (tied.problem(), 1),
        (tied.problem(), 3),
    ] {
        assert_eq!(
            costs(limited(3_000_000).set_threads(threads), problem, 9),
            sums
        );
    }
}

#[test]
fn one_part_is_blamed_though_another_is_too_hard() {
    let mut builder = Builder::new();
    // Euler's officers, and then an odd ring.
    let pairs = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
    let items = Vec::from_iter((0..6 * 36).map(|_| builder.primary()));
    for values in (0..1296).map(|at| [at % 6, at / 6 % 6, at / 36 % 6, at / 216]) {
        builder
            .option(
                pairs
                    .iter()
                    .zip(0..)
                    .map(|(&(a, b), pair)| items[36 * pair + 6 * values[a] + values[b]]),
            )
            .unwrap();
    }
    let ring = Vec::from_iter((0..15).map(|_| builder.primary()));
    for (a, b) in (0..15)
        .flat_map(|a| (0..a).map(move |b| (a, b)))
        .flat_map(|pair| [pair; 3])
    {
        builder.option([ring[a], ring[b]]).unwrap();
    }
    let explanation = reaching(&["explanation in parts"], || {
        limited(20_000_000).explain(builder.problem())
    });
    assert_eq!(explanation, Ok(Explanation::Conflict(ring)));
}

#[test]
fn a_sweep_tiles_a_large_square_with_any_seed() {
    let mut builder = Builder::new();
    let side = 40;
    let cells = Vec::from_iter((0..side * side).map(|_| builder.primary()));
    for (row, column) in (0..side).flat_map(|row| (0..side).map(move |column| (row, column))) {
        for arms in [
            [(0, 1), (2, 1), (1, 0)],
            [(0, 1), (2, 1), (1, 2)],
            [(1, 0), (1, 2), (0, 1)],
            [(1, 0), (1, 2), (2, 1)],
        ] {
            let cell = |(down, right): (usize, usize)| {
                let row = (row + down).checked_sub(1)?;
                let column = (column + right).checked_sub(1)?;
                (row.max(column) < side).then(|| cells[row * side + column])
            };
            let tee: Option<Vec<_>> = arms.into_iter().chain([(1, 1)]).map(cell).collect();
            if let Some(tee) = tee {
                builder.option(tee).unwrap();
            }
        }
    }
    for seed in 1..4 {
        assert!(
            limited(1_000_000)
                .set_seed(Some(seed))
                .first(builder.problem())
                .unwrap()
                .is_some()
        );
    }
}

#[test]
fn a_sweep_that_stalls_begins_afresh() {
    let tuning = Tuning {
        slice: 4000,
        ..hasty()
    };
    reaching(&["fresh sweep"], || {
        for pairs in [11, 12] {
            let problem = langford(pairs, true);
            let mut solver = alone(Technique::Sweep, tuning);
            solver.set_limits(Limits::new().work(3_000_000_000));
            let solution = solver.first(&problem).unwrap().unwrap();
            assert_eq!(problem.verify(&solution), Ok(()));
            assert_eq!(solver.stats().answered_by, Some(Technique::Sweep));
        }
    });
}

#[test]
fn local_search_finds_most_planted_solutions() {
    let mut outcomes = [0; 2];
    for (_, problem, part) in super::middle::problems() {
        let mut solver = alone(Technique::LocalSearch, Tuning::default());
        if super::solver(Engine::Links, Tuning::default())
            .first(problem.assuming(&part))
            .unwrap()
            .is_some()
        {
            let found = solver
                .set_limits(Limits::new().nodes(50_000))
                .first(problem.assuming(&part));
            assert_ne!(found, Ok(None));
            outcomes[usize::from(solver.stats().answered_by == Some(Technique::LocalSearch))] += 1;
        }
    }
    assert!(outcomes[1] > 4 * outcomes[0], "{outcomes:?}");
}

#[test]
fn colours_that_never_agree_are_refuted_by_presolve() {
    let mut builder = Builder::new();
    let a = builder.primary();
    let b = builder.primary();
    let x = builder.secondary();
    let y = builder.secondary();
    for at in 0..20_000 {
        builder
            .option([a.into(), x.coloured(at), y.coloured(at)])
            .unwrap();
        builder
            .option([b.into(), x.coloured(at), y.coloured(at + 1)])
            .unwrap();
    }
    let mut solver = limited(100_000);
    assert_eq!(
        (solver.first(builder.problem()), solver.stats().answered_by),
        (Ok(None), Some(Technique::Presolve))
    );
}

#[test]
fn prohibitive_costs_change_nothing() {
    let with = |dear: u64, is_needed: bool| {
        let mut builder = Builder::new();
        let mut random = ChaCha8Rng::seed_from_u64(1);
        let items = Vec::from_iter((0..160).map(|_| builder.primary()));
        for (a, b) in (0..80).flat_map(|a| (80..160).map(move |b| (a, b))) {
            let option = builder.option([items[a], items[b]]).unwrap();
            let cost = random.random_range(1..100);
            builder
                .set_cost(
                    option,
                    if a == 0 && (is_needed || b == 80) {
                        dear + cost
                    } else {
                        cost
                    },
                )
                .unwrap();
        }
        let least = costs(&mut limited(200_000), builder.problem(), 1)[0];
        if is_needed {
            least - u128::from(dear)
        } else {
            least
        }
    };
    reaching(&["refinement"], || {
        for (power, is_needed) in (9..20).flat_map(|power| [(power, false), (power, true)]) {
            assert_eq!(
                with(10_u64.pow(power), is_needed),
                with(1000, is_needed),
                "10^{power}"
            );
        }
    });
}
