//! The kernels of `bits` against `links`, on problems wide enough for every shape of frame.

use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::coverage::reaching;
use super::{configurations, levels, list, solver};
use crate::tuning::Tuning;
use crate::{
    Builder, Engine, Entry, ItemId, Method, OptionId, Priority, Problem, Solver, Subproblem,
};

const KERNELS: [&str; 8] = [
    "renumbering",
    "pruning",
    "style trial",
    "problem kept",
    "dynamic kernel",
    "weights in a leaf kernel",
    "fixed kernel",
    "kernel trial",
];

/// What a problem has beside its exact items: nothing, coloured items, or items with multiplicities.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ItemMix {
    Exact,
    Coloured,
    Multiple,
}

/// A few random partitions of the items, among random options of the same length. The options are
/// long, so that the tree stays small however many there are.
pub fn planted(kind: ItemMix, items: usize, options: usize, seed: u64) -> Problem {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut builder = Builder::new();
    let mut primary: Vec<ItemId> = (0..items).map(|_| builder.primary()).collect();
    let extra: Vec<ItemId> = match kind {
        ItemMix::Exact => Vec::new(),
        ItemMix::Coloured => (0..12).map(|_| builder.secondary()).collect(),
        ItemMix::Multiple => [0..=1, 1..=2, 2..=3, 0..=2, 1..=1000]
            .map(|times| builder.primary_between(times).unwrap())
            .into(),
    };
    // Options are made of whole blocks, which keeps the search the same size for any number of items.
    let blocks = if options > 600 { 12 } else { 15 };
    let mut rows = Vec::new();
    primary.shuffle(&mut random);
    while rows.len() < options {
        let mut order: Vec<usize> = (0..blocks).collect();
        order.shuffle(&mut random);
        for chosen in order.chunks(if options > 200 { blocks / 3 } else { 3 }) {
            let mut row: Vec<Entry> = (0..items)
                .filter(|at| chosen.contains(&(at % blocks)))
                .map(|at| primary[at].into())
                .collect();
            // Now and then one item goes missing, so that not all items of a block are alike.
            if rows.len() > 20 && random.random_ratio(1, 3) {
                row.pop();
            }
            for &item in &extra {
                if random.random_ratio(1, 4) {
                    row.push(Entry {
                        amount: 1,
                        item,
                        colour: Some(random.random_range(0..3))
                            .filter(|&colour| kind == ItemMix::Coloured && colour > 0),
                    });
                }
            }
            rows.push(row);
        }
    }
    for row in rows.into_iter().take(options) {
        builder.option(row).unwrap();
    }
    builder.build()
}

fn problems(kind: ItemMix) -> impl Iterator<Item = (String, Problem)> {
    let sizes = [
        (15, 60),
        (40, 120),
        (60, 200),
        (45, 500),
        (30, 1100),
        (100, 60),
        (120, 128),
        (70, 250),
        (128, 512),
        (90, 700),
    ];
    let sizes = sizes.into_iter().chain([
        (150, 100),
        (190, 200),
        (140, 400),
        (160, 650),
        (250, 110),
        (200, 199),
        (256, 300),
        (220, 900),
        (400, 150),
    ]);
    // A debug build has one loop for all widths, so a few sizes are enough there.
    sizes
        .zip(0..)
        .step_by(if cfg!(debug_assertions) { 4 } else { 1 })
        .map(move |((items, options), seed)| {
            (
                format!("{kind:?}, {items} items, {options} options"),
                planted(kind, items, options, seed),
            )
        })
}

#[test]
fn every_kernel_agrees_with_links_on_exact_items() {
    reaching(&KERNELS, || agree_with_links(ItemMix::Exact));
}

#[test]
fn every_kernel_agrees_with_links_on_colours() {
    reaching(&KERNELS, || agree_with_links(ItemMix::Coloured));
}

#[test]
fn every_kernel_agrees_with_links_on_multiplicities() {
    let paths = [&KERNELS[..6], &["multiplicities in a leaf kernel"]].concat();
    reaching(&paths, || agree_with_links(ItemMix::Multiple));
}

fn agree_with_links(kind: ItemMix) {
    let mut solvers = configurations();
    let mut solutions = 0;
    solvers.retain(|(_, solver)| solver.settings.engine != Engine::Auto);
    for (shape, problem) in problems(kind) {
        let expected = list(
            &mut solver(Engine::Links, Tuning::default()),
            (&problem).into(),
        );
        solutions += expected.len();
        for (name, solver) in &mut solvers {
            assert!(
                list(solver, (&problem).into()) == expected,
                "{shape}: {name}"
            );
            assert_eq!(
                solver.set_method(Method::Search).count(&problem).unwrap(),
                expected.len() as u64,
                "{shape}: {name}"
            );
        }
        assert_eq!(
            solvers[1]
                .1
                .set_method(Method::Memo)
                .count(&problem)
                .unwrap(),
            expected.len() as u64,
            "{shape}"
        );
    }
    assert!(
        solutions > 200,
        "the problems have only {solutions} solutions to compare"
    );
}

#[test]
fn every_vector_level_takes_the_same_path() {
    for (shape, problem) in [ItemMix::Exact, ItemMix::Coloured, ItemMix::Multiple]
        .into_iter()
        .flat_map(problems)
    {
        let trace = |level, pext| {
            let eager = dlx_bits::Tuning {
                first_trial: 10_000,
                first_style_trial: 0,
                least_style_trial: 0,
                ..Default::default()
            };
            let mut solver = solver(
                Engine::Bits,
                Tuning {
                    bits: dlx_bits::Tuning {
                        level,
                        pext,
                        ..eager
                    },
                    ..Tuning::default()
                },
            );
            let first = solver.first(&problem);
            let count = solver.set_method(Method::Search).count(&problem);
            (
                first,
                count,
                solver.stats().nodes,
                solver.split(&problem, 2),
            )
        };
        let expected = trace(levels()[0].1, false);
        for (name, level) in levels() {
            assert_eq!(trace(level, true), expected, "{shape}: {name}");
        }
    }
}

#[test]
fn counts_too_large_for_a_byte_are_not_confused() {
    let mut builder = Builder::new();
    let a = builder.primary();
    let b = builder.primary();
    let c = builder.primary_between(1..=2).unwrap();
    for (row, copies) in [
        (vec![a], 256),
        (vec![a, b], 300),
        (vec![b, c], 2),
        (vec![c], 3),
    ] {
        for _ in 0..copies {
            builder.option(row.clone()).unwrap();
        }
    }
    reaching(&["saturated count", "extras in a leaf kernel"], || {
        for (name, mut solver) in configurations() {
            assert_eq!(
                solver
                    .set_method(Method::Search)
                    .count(builder.problem())
                    .unwrap(),
                256 * 2 * 4 + 300 * 6,
                "{name}"
            );
        }
    });
}

#[test]
fn a_solver_that_keeps_its_problem_searches_as_a_fresh_one() {
    for (kind, engine) in [ItemMix::Exact, ItemMix::Coloured, ItemMix::Multiple]
        .into_iter()
        .flat_map(|kind| [(kind, Engine::Links), (kind, Engine::Bits)])
    {
        let mut builder = planted(kind, 90, 700, 3).into_builder();
        let mut kept = solver(engine, Tuning::default());
        for round in 0..12 {
            let part = Subproblem::new()
                .force([OptionId::new(round)])
                .forbid([OptionId::new(20 + round)]);
            let run = |solver: &mut Solver| {
                let scope = builder.problem().assuming(&part);
                (
                    solver.first(scope),
                    solver.set_method(Method::Search).count(scope),
                    solver.take_stats().nodes,
                )
            };
            assert_eq!(
                reaching(&["problem kept"], || run(&mut kept)),
                run(&mut solver(engine, Tuning::default()))
            );
            if round % 4 == 3 {
                let copy = Vec::from_iter(builder.problem().entries(OptionId::new(round + 2)));
                builder.option(copy).unwrap();
            }
        }
    }
}

#[test]
fn counts_keyed_by_items_keep_apart_parts_that_forbid_different_options() {
    let mut builder = Builder::new();
    let items = [(); 7].map(|()| builder.primary());
    for set in 1..128 {
        let members = (0..7).filter(|at| set >> at & 1 == 1);
        builder.option(members.map(|at| items[at])).unwrap();
    }
    let problem = builder.build();
    let last_two = OptionId::new(95);
    let parts = [Subproblem::new().forbid([last_two]), Subproblem::new()];
    for engine in [Engine::Links, Engine::Bits] {
        let mut solver = solver(engine, Tuning::default());
        let count = reaching(&["count remembered before the move"], || {
            solver.set_method(Method::Memo).count(&problem)
        });
        // The Bell numbers for 7 and 5.
        assert_eq!(
            (
                count.unwrap(),
                solver.count(problem.within(&parts)).unwrap()
            ),
            (877.into(), (2 * 877 - 52).into())
        );
    }
}

#[test]
fn the_iterator_and_priorities_reach_the_leaf_kernels() {
    let mut builder = planted(ItemMix::Exact, 40, 120, 1).into_builder();
    let expected = list(
        &mut solver(Engine::Links, Tuning::default()),
        builder.problem().into(),
    );
    for (item, priority) in [(3, Priority::First), (9, Priority::Last)] {
        builder.set_priority(ItemId::new(item), priority).unwrap();
    }
    let solutions = || {
        solver(Engine::Bits, Tuning::default())
            .solutions(builder.problem())
            .unwrap()
            .map(Result::unwrap)
            .collect()
    };
    assert_eq!(
        super::sorted(reaching(
            &["dynamic kernel", "priorities in a leaf kernel"],
            solutions
        )),
        expected
    );
}
