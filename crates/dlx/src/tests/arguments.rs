//! Problems that stall a depth-first search, in pairs that differ a little and have opposite verdicts.

use super::coverage::reaching;
use super::{alone, solver};
use crate::tuning::Tuning;
use crate::{
    Argument, Bounds, Builder, Engine, Error, ItemId, Limits, Method, OptionId, Problem, Scope,
    Solver, Stop, Technique,
};

/// Checks an argument by its definition, with none of the code that found it.
pub fn check_argument(Scope { problem, parts }: Scope<'_>, argument: &Argument) {
    let forced = parts[0].forced();
    let forbidden = parts[0].forbidden();
    let weight = |item: ItemId| {
        argument
            .weights
            .iter()
            .find(|it| it.0 == item)
            .map_or(0, |it| i128::from(it.1))
    };
    let weigh = |option| {
        problem
            .entries(option)
            .filter(|entry| entry.colour.is_none())
            .map(|entry| weight(entry.item) * i128::from(entry.amount))
            .sum::<i128>()
    };
    let counts = |option: &OptionId| {
        !forbidden.contains(option) && problem.uses_by(&[forced, &[*option]].concat()).is_ok()
    };
    let weights: Vec<i128> = problem.options().filter(counts).map(weigh).collect();
    let bounds = |item: ItemId| {
        let uses = forced
            .iter()
            .flat_map(|&option| problem.entries(option))
            .filter(|entry| entry.item == item);
        let supplied = uses.map(|it| i128::from(it.amount)).sum::<i128>();
        let bounds = problem.bounds(item).unwrap_or(Bounds::at_most(1));
        let hi = bounds
            .hi
            .filter(|_| bounds.over.is_none())
            .map_or(1 << 70, i128::from);
        [bounds.short.map_or(bounds.lo.into(), |_| 0), hi].map(|bound| (bound - supplied).max(0))
    };
    let least: i128 = problem
        .items()
        .map(|item| {
            bounds(item)
                .map(|bound| weight(item) * bound)
                .into_iter()
                .min()
                .unwrap()
        })
        .sum();
    assert_eq!(
        least,
        argument.need as i128 - argument.room as i128,
        "{argument:?}"
    );
    match argument.modulus.map(i128::from) {
        None => {
            assert_eq!(
                weights.iter().map(|&weight| weight.max(0)).sum::<i128>(),
                argument.surplus as i128
            );
            assert!(least > argument.surplus as i128, "{argument:?}");
        }
        Some(modulus) => {
            assert!(
                argument
                    .weights
                    .iter()
                    .all(|it| bounds(it.0)[0] == bounds(it.0)[1]),
                "{argument:?}"
            );
            assert!(
                weights.iter().all(|weight| weight % modulus == 0) && least % modulus != 0,
                "{argument:?}"
            );
        }
    }
}

/// Straight bars on a square board with these holes.
pub fn bars(side: usize, length: usize, holes: &[usize]) -> Problem {
    let mut builder = Builder::new();
    let cells: Vec<_> = (0..side * side)
        .map(|cell| (!holes.contains(&cell)).then(|| builder.primary()))
        .collect();
    for (cell, step) in (0..side * side).flat_map(|cell| [(cell, 1), (cell, side)]) {
        let covered: Option<Vec<_>> = (0..length)
            .map(|at| *cells.get(cell + at * step)?)
            .collect();
        let wraps_round = step == 1 && cell % side + length > side;
        if let Some(items) = covered
            && !wraps_round
        {
            builder.option(items).unwrap();
        }
    }
    builder.build()
}

/// Langford pairings, with places that must be filled or that only may be.
pub fn langford(n: usize, exact: bool) -> Problem {
    let mut builder = Builder::new();
    let places: Vec<_> = (0..2 * n)
        .map(|_| {
            if exact {
                builder.primary()
            } else {
                builder.secondary()
            }
        })
        .collect();
    for distance in 2..n + 2 {
        let digit = builder.primary();
        for span in places.windows(distance + 1) {
            builder.option([digit, span[0], span[distance]]).unwrap();
        }
    }
    builder.build()
}

/// Seven days that need twelve people each, and 17 people who can work this many days between them.
pub fn rota(days: u32) -> Problem {
    let mut builder = Builder::new();
    let shifts = [(); 7].map(|()| builder.primary_between(12..=12).unwrap());
    for person in 0..17 {
        let week = builder.primary_between(0..=(days + person) / 17).unwrap();
        for shift in shifts {
            builder.option([shift, week]).unwrap();
        }
    }
    builder.build()
}

/// Three colours for a long ladder that ends in four vertices, all joined or all but two. Colours are the colours of items.
pub fn colouring(is_clique: bool) -> Problem {
    let mut builder = Builder::new();
    let ladder = 60;
    let mut edges: Vec<(usize, usize)> = (0..ladder).map(|vertex| (vertex, vertex + 2)).collect();
    for (a, b) in [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)] {
        if is_clique || (a, b) != (0, 1) {
            edges.push((ladder + 2 + a, ladder + 2 + b));
        }
    }
    let vertices: Vec<_> = (0..ladder + 6).map(|_| builder.secondary()).collect();
    for (a, b) in edges {
        let edge = builder.primary();
        for (x, y) in (0..9)
            .map(|pair| (pair / 3, pair % 3))
            .filter(|(x, y)| x != y)
        {
            builder
                .option([
                    edge.into(),
                    vertices[a].coloured(x),
                    vertices[b].coloured(y),
                ])
                .unwrap();
        }
    }
    builder.build()
}

/// For each: a problem with a solution, one without, and the technique that can tell so alone.
fn pairs() -> [(Problem, Problem, Technique); 7] {
    [
        (
            bars(16, 2, &[0, 254]),
            bars(16, 2, &[0, 255]),
            Technique::Relaxation,
        ),
        (
            bars(16, 2, &[0, 254]),
            bars(16, 2, &[0, 255]),
            Technique::Remainders,
        ),
        (
            bars(14, 3, &[2 * 14 + 2]),
            bars(14, 3, &[2 * 14 + 3]),
            Technique::Remainders,
        ),
        (
            langford(20, true),
            langford(21, true),
            Technique::Remainders,
        ),
        (
            langford(20, false),
            langford(21, false),
            Technique::Remainders,
        ),
        (rota(84), rota(83), Technique::Relaxation),
        (colouring(false), colouring(true), Technique::Learning),
    ]
}

fn limited(mut solver: Solver) -> Solver {
    solver.set_limits(Limits::new().nodes(20_000_000));
    solver
}

#[test]
fn a_small_change_turns_the_verdict() {
    reaching(&["full rows"], || {
        for (at, (with, without, technique)) in pairs().into_iter().enumerate() {
            for mut solver in [
                alone(technique, Tuning::default()),
                Solver::new(),
                Solver::new().set_threads(3).clone(),
            ]
            .map(limited)
            {
                assert_eq!(
                    solver
                        .first(&with)
                        .unwrap()
                        .map(|solution| with.verify(&solution)),
                    Some(Ok(())),
                    "{at}"
                );
                assert_eq!(
                    (solver.first(&without), solver.count(&without)),
                    (Ok(None), Ok(0.into())),
                    "{at}"
                );
                assert_eq!(solver.solutions(&without).unwrap().count(), 0, "{at}");
                assert_eq!(solver.cheapest(&without, 1).unwrap().solutions, [], "{at}");
            }
            let mut solver = limited(alone(technique, Tuning::default()));
            assert_eq!(
                (solver.count_up_to(&without, 2), solver.remainder()),
                (Ok(0), Some(Vec::new())),
                "{at}"
            );
            assert_eq!(solver.stats().answered_by, Some(technique), "{at}");
        }
    });
}

#[test]
fn counting_by_cases_leaves_room_to_show_that_there_is_nothing_to_count() {
    let mut solver = Solver::new();
    solver.set_limits(Limits::new().nodes(4_000_000));
    assert_eq!(solver.count(&bars(16, 2, &[0, 255])), Ok(0.into()));
}

#[test]
fn a_forced_engine_and_a_plain_search_use_no_other_technique() {
    for mut solver in [
        solver(Engine::Bits, Tuning::default()),
        Solver::new().set_method(Method::Search).clone(),
    ] {
        assert_eq!(
            solver
                .set_limits(Limits::new().nodes(3_000_000))
                .first(&langford(21, true)),
            Err(Error::Stopped(Stop::Nodes))
        );
    }
}

#[test]
fn arguments_are_small() {
    let cases = [
        (rota(83), None, 24, (84, 83)),
        (bars(10, 2, &[0, 99]), None, 98, (50, 48)),
        (langford(21, true), Some(2), 32, (0, 0)),
    ];
    for (problem, modulus, most, (need, room)) in cases {
        let mut shown = None;
        let diagnosis = Solver::new()
            .diagnose(&problem, |argument| shown = argument.cloned())
            .unwrap();
        let argument = diagnosis.argument.unwrap();
        check_argument((&problem).into(), &argument);
        assert!(
            argument.weights.len() <= most && argument.weights.iter().all(|it| it.1.abs() == 1),
            "{argument:?}"
        );
        assert!(
            argument.modulus == modulus
                && (modulus.is_some()
                    || argument.need - argument.room <= need - room && argument.need <= need),
            "{argument:?}"
        );
        assert_eq!((shown, diagnosis.stopped), (Some(argument), None));
    }
}

#[test]
fn an_explanation_keeps_the_argument_that_ended_the_search() {
    let problem = langford(21, false);
    let mut solver = Solver::new();
    let diagnosis = solver
        .set_limits(Limits::new().nodes(1_000_000))
        .diagnose(&problem, |_| {})
        .unwrap();
    let argument = diagnosis.argument_if_full.unwrap();
    assert_eq!(diagnosis.argument, None);
    let modulus = u128::from(argument.modulus.unwrap());
    assert!(!argument.need.is_multiple_of(modulus));
    assert!(
        !argument.full.is_empty()
            && argument
                .full
                .iter()
                .all(|&item| problem.multiplicity(item).is_none())
    );
}

#[test]
fn cheapest_names_who_answered() {
    let mut solver = Solver::new();
    for (problem, technique) in [
        (langford(21, true), Technique::Remainders),
        (langford(3, true), Technique::Search),
        (rota(83), Technique::Relaxation),
    ] {
        solver.cheapest(&problem, 1).unwrap();
        assert_eq!(solver.stats().answered_by, Some(technique));
    }
}

#[test]
fn the_node_limit_of_an_explanation_covers_all_its_searches() {
    let problem = langford(9, true);
    let mut solver = Solver::new();
    let items = solver.diagnose(&problem, |_| {}).unwrap().items;
    let nodes = solver.take_stats().nodes;
    let cut_short = solver
        .set_limits(Limits::new().nodes(nodes / 2))
        .diagnose(&problem, |_| {})
        .unwrap();
    assert!(
        cut_short.stopped == Some(Stop::Nodes)
            && cut_short.items.len() >= items.len()
            && solver.stats().nodes < nodes
    );
    assert_eq!(solver.explain(&problem), Err(Error::Stopped(Stop::Nodes)));
}
