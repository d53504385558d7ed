//! On lopsided problems, the work between two looks at the limits is bounded, and so is the memory.
//!
//! The work here is not what the techniques report, which could leave out just what is slow, but the length of every list that they read.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use dlx_links::probes::take_read;

use crate::tuning::Tuning;
use crate::{Bounds, Builder, Error, ItemId, Limits, Problem, Solver, Technique};

fn items(builder: &mut Builder, count: usize) -> Vec<ItemId> {
    (0..count).map(|_| builder.primary()).collect()
}

/// Pigeons in too few holes, which keep a search going for as long as it is let.
fn with_pigeons(mut builder: Builder) -> Problem {
    let pigeons = items(&mut builder, 12);
    let holes = [(); 11].map(|()| builder.secondary());
    let hub = builder.primary_between(0..=11).unwrap();
    for (pigeon, hole) in pigeons
        .iter()
        .flat_map(|pigeon| holes.map(|hole| (*pigeon, hole)))
    {
        builder.option([pigeon, hole, hub]).unwrap();
    }
    builder.build()
}

fn one_long_option(builder: &mut Builder, n: usize) {
    let all = items(builder, n);
    builder.option(all.clone()).unwrap();
    for item in all {
        builder.option([item]).unwrap();
    }
}

fn a_few_long_options(builder: &mut Builder, n: usize) {
    let all = items(builder, n);
    for at in 0..8 {
        let some = all.iter().skip(at % 4).step_by(1 + at / 4);
        builder.option(some.copied()).unwrap();
    }
    for pair in all.windows(2) {
        builder.option(pair.to_vec()).unwrap();
    }
}

fn many_colours(builder: &mut Builder, n: usize) {
    let ends = items(builder, 2);
    let x = builder.secondary();
    let y = builder.secondary();
    for (end, step) in ends.into_iter().zip(0..) {
        for at in 0..n as u32 {
            builder
                .option([end.into(), x.coloured(at), y.coloured(at + step)])
                .unwrap();
        }
    }
}

fn one_colour_on_many_items(builder: &mut Builder, n: usize) {
    let ends = items(builder, 2);
    let lamps = Vec::from_iter((0..n).map(|_| builder.secondary()));
    for (end, colour) in [(0, 0), (0, 1), (1, 1), (1, 2)] {
        let lit = lamps.iter().map(|lamp| lamp.coloured(colour));
        builder.option(lit.chain([ends[end].into()])).unwrap();
    }
}

fn one_crowded_item(builder: &mut Builder, n: usize) {
    let hub = builder.primary();
    for item in items(builder, n) {
        builder.option([hub, item]).unwrap();
        builder.option([item]).unwrap();
    }
}

fn a_large_multiplicity(builder: &mut Builder, n: usize) {
    let size = n as u32 / 2;
    let halves = [(); 2].map(|()| builder.primary_between(size..=size).unwrap());
    for item in items(builder, n + 1) {
        for half in halves {
            builder.option([half, item]).unwrap();
        }
    }
}

fn large_sums_of_amounts(builder: &mut Builder, n: usize) {
    let bounds = [
        Bounds::between(2 * n as u32, 2 * n as u32 + 1),
        Bounds::exactly(n as u32).short(3).over(2),
    ];
    let halves = bounds.map(|bounds| builder.primary_with(bounds).unwrap());
    for (item, at) in items(builder, n).into_iter().zip(0..) {
        for half in halves {
            builder
                .option([half.times(1 + at % 7), item.into()])
                .unwrap();
        }
    }
}

fn a_long_odd_ring(builder: &mut Builder, n: usize) {
    let all = items(builder, n | 1);
    for at in 0..all.len() {
        builder
            .option([all[at], all[(at + 1) % all.len()]])
            .unwrap();
    }
}

/// Each lopsided problem at about this size, with costs.
fn shapes(n: usize) -> Vec<(&'static str, Builder)> {
    let shape = |name, fill: fn(&mut Builder, usize)| {
        let mut builder = Builder::new();
        fill(&mut builder, n);
        for option in builder.problem().options() {
            let cost = 1 + option.index() as u64 * 7919 % 13;
            builder.set_cost(option, cost).unwrap();
        }
        (name, builder)
    };
    vec![
        shape("one long option", one_long_option),
        shape("a few long options", a_few_long_options),
        shape("many colours", many_colours),
        shape("one colour on many items", one_colour_on_many_items),
        shape("one crowded item", one_crowded_item),
        shape("a large multiplicity", a_large_multiplicity),
        shape("large sums of amounts", large_sums_of_amounts),
        shape("a long odd ring", a_long_odd_ring),
    ]
}

type QueryFn = fn(&mut Solver, &Problem) -> Result<(), Error>;

const QUERIES: [(&str, QueryFn); 7] = [
    ("first", |solver, problem| solver.first(problem).map(drop)),
    ("cheapest", |solver, problem| {
        solver.cheapest(problem, 2).map(drop)
    }),
    ("count", |solver, problem| solver.count(problem).map(drop)),
    ("explain", |solver, problem| {
        solver.diagnose(problem, |_| {}).map(drop)
    }),
    ("sample", |solver, problem| {
        solver
            .sample(problem, 1)?
            .next()
            .transpose()
            .map(drop)
            .map_err(Error::from)
    }),
    ("split", |solver, problem| {
        solver.split(problem, 4).map(drop)
    }),
    ("estimate", |solver, problem| {
        solver.estimate(problem, Duration::ZERO, 1).map(drop)
    }),
];

/// The most that a query reads between two looks at its limits, which stop it in the end; and the most memory that it has.
fn measure(mut solver: Solver, problem: &Problem, query: QueryFn) -> (u64, u64) {
    let longest = Arc::new(AtomicU64::new(0));
    let looks = AtomicU64::new(0);
    let seen = longest.clone();
    solver
        .set_memory(1 << 20)
        .set_limits(Limits::new().cancel_when(move || {
            seen.fetch_max(take_read(), Ordering::Relaxed);
            looks.fetch_add(1, Ordering::Relaxed) > 60
        }));
    take_read();
    let memory = allocation_counter::measure(|| {
        assert!(matches!(
            query(&mut solver, problem),
            Ok(()) | Err(Error::Stopped(_))
        ))
    });
    (
        longest.load(Ordering::Relaxed).max(take_read()),
        memory.bytes_max,
    )
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only debug builds count what is read")]
fn no_query_goes_long_without_a_look_at_its_limits() {
    use Technique::{Learning, LocalSearch, Presolve, Relaxation, Remainders, Sweep};
    let tuning = Tuning {
        slice: 400_000,
        head_start: 0,
        building: 0,
        ..Tuning::default()
    };
    let mut faults = Vec::new();
    for (shape, builder) in shapes(20_000) {
        for problem in [builder.clone().build(), with_pigeons(builder)] {
            let together = QUERIES.map(|(name, query)| {
                (
                    name.to_owned(),
                    super::solver(crate::Engine::Auto, tuning),
                    query,
                )
            });
            let alone = [
                Presolve,
                Learning,
                Sweep,
                LocalSearch,
                Relaxation,
                Remainders,
            ]
            .map(|technique| {
                (
                    technique.to_string(),
                    super::alone(technique, tuning),
                    QUERIES[0].1,
                )
            });
            for (name, solver, query) in together.into_iter().chain(alone) {
                let (read, memory) = measure(solver, &problem, query);
                if read > 300 * problem.size() || memory > 2000 * problem.size() {
                    faults.push(format!(
                        "{shape}, {name}: {} read and {} bytes for each entry",
                        read / problem.size(),
                        memory / problem.size()
                    ));
                }
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
