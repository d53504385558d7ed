//! Problems that are built from a random group, and near misses, against the oracle and the definition of a symmetry.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::ControlFlow;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::coverage::reaching;
use super::oracle::TestCase;
use super::{alone, hasty, list, solver};
use crate::tuning::Tuning;
use crate::{
    Bounds, Builder, Cases, Class, Count, Engine, Error, ItemId, Limits, Method, Objective,
    OptionId, Priority, Solver, Subproblem, Technique,
};

/// An item of an option.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct DrawnEntry {
    item: usize,
    /// 1 or 2, or 0 for none.
    colour: u32,
    amount: u32,
}

type DrawnOption = Vec<DrawnEntry>;

/// The image of each item, and whether its two colours are swapped.
type Renaming = Vec<(usize, bool)>;

fn renamed(row: &DrawnOption, renaming: &Renaming) -> DrawnOption {
    let image = |entry: &DrawnEntry| {
        let (item, swaps_colours) = renaming[entry.item];
        let colour = if swaps_colours && entry.colour > 0 {
            3 - entry.colour
        } else {
            entry.colour
        };
        DrawnEntry {
            item,
            colour,
            ..*entry
        }
    };
    super::sorted(row.iter().map(image).collect())
}

/// The images of an option under some renamings. It gives up once they are more than `most`.
fn orbit(first: DrawnOption, generators: &[Renaming], most: usize) -> Vec<DrawnOption> {
    let mut orbit = vec![first];
    let mut done = 0;
    while done < orbit.len() && orbit.len() <= most {
        for generator in generators {
            let image = renamed(&orbit[done], generator);
            if !orbit.contains(&image) {
                orbit.push(image);
            }
        }
        done += 1;
    }
    orbit
}

struct Drawn {
    case: TestCase,
    rows: Vec<DrawnOption>,
}

fn bounds(random: &mut ChaCha8Rng) -> Option<Bounds> {
    let lo = random.random_range(0..3);
    match random.random_range(0..10) {
        0..4 => Some(Bounds::exactly(1)),
        4 => Some(Bounds::exactly(2)),
        5 | 6 => Some(Bounds::between(lo, lo + random.random_range(1..3))),
        7 => Some(Bounds {
            lo,
            hi: (lo < 2).then_some(2),
            short: (lo > 0).then_some(3),
            over: None,
        }),
        _ => None,
    }
}

/// Some orbits of options under one or two renamings, which keep each block of items together. In half of the problems one thing
/// is then changed.
fn draw(seed: u64, most_items: usize, most_options: usize) -> Drawn {
    let random = &mut ChaCha8Rng::seed_from_u64(seed);
    let mut items = Vec::new();
    let mut blocks = Vec::new();
    while items.len() < most_items {
        let size = random.random_range(1..=most_items - items.len());
        blocks.push(items.len()..items.len() + size);
        items.resize(items.len() + size, bounds(random));
    }
    let renaming = |_| {
        let mut renaming =
            Renaming::from_iter((0..most_items).map(|item| (item, random.random_ratio(1, 4))));
        for block in blocks.iter().cloned() {
            match random.random_range(0..4) {
                0 => renaming[block].shuffle(random),
                1 => renaming[block].rotate_left(1),
                2 => renaming[block].reverse(),
                _ => {}
            }
        }
        renaming
    };
    let generators = Vec::from_iter((0..1 + seed % 2).map(renaming));
    let mut rows = Vec::<DrawnOption>::new();
    let mut costs = Vec::new();
    for _ in 0..12 {
        let chosen = BTreeSet::from_iter(
            (0..random.random_range(1..4)).map(|_| random.random_range(0..most_items)),
        );
        let entry = |item: usize| {
            let mut entry = DrawnEntry {
                item,
                colour: 0,
                amount: 1,
            };
            match items[item] {
                None => entry.colour = random.random_range(0..3),
                Some(bounds) if bounds.hi != Some(1) && random.random_ratio(1, 5) => {
                    entry.amount = 2
                }
                Some(_) => {}
            }
            entry
        };
        let first = DrawnOption::from_iter(chosen.into_iter().map(entry));
        let orbit = orbit(first, &generators, most_options);
        if rows.len() + orbit.len() <= most_options
            && (!rows.contains(&orbit[0]) || seed.is_multiple_of(5))
        {
            rows.extend(orbit);
            costs.resize(rows.len(), random.random_range(-2..9));
        }
    }
    let mut forced = Vec::new();
    let mut forbidden = Vec::new();
    if let Some(&option) = Vec::from_iter(0..rows.len()).choose(random) {
        let entry = &mut rows[option][0];
        match (random.random_range(0..10), &mut items[entry.item]) {
            (0, Some(bounds)) => bounds.hi = bounds.hi.map(|hi| hi + 1),
            (1, Some(bounds)) if bounds.hi != Some(1) => entry.amount = 3 - entry.amount,
            (0 | 1, None) => entry.colour = (entry.colour + 1) % 3,
            (2, _) => costs[option] -= 1,
            (3, Some(_)) => forced.push(option),
            (4, _) => forbidden.push(option),
            _ => {}
        }
    }
    let entry = |&DrawnEntry {
                     item,
                     colour,
                     amount,
                 }| match (ItemId::new(item), colour, amount) {
        (item, 0, 1) => item.into(),
        (item, 0, _) => item.times(amount),
        (item, ..) => item.coloured(colour),
    };
    let options = rows
        .iter()
        .map(|row| row.iter().map(entry).collect())
        .collect();
    let priorities = vec![Priority::Normal; most_items];
    let mut case = TestCase {
        items,
        priorities,
        options,
        costs,
        forbidden,
        forced,
    };
    if case
        .problem()
        .assuming(&case.assumptions())
        .validated()
        .is_err()
    {
        case.forced.clear();
    }
    Drawn { case, rows }
}

impl Drawn {
    /// The definition, by trying every renaming. Equal options are one here, the first of them: each symmetry is the image of each.
    fn symmetries(&self) -> (BTreeSet<Vec<usize>>, u64) {
        let TestCase {
            items,
            forced,
            forbidden,
            ..
        } = &self.case;
        let marked = |row: DrawnOption, option: usize| {
            (row, forced.contains(&option), forbidden.contains(&option))
        };
        let own = Vec::from_iter(
            self.rows
                .iter()
                .cloned()
                .zip(0..)
                .map(|(row, option)| marked(row, option)),
        );
        let mut renamings = vec![Renaming::new()];
        for bounds in items {
            let images = (0..items.len()).filter(|&image| items[image] == *bounds);
            let images = Vec::from_iter(
                images
                    .flat_map(|it| [(it, false), (it, bounds.is_none())])
                    .collect::<BTreeSet<_>>(),
            );
            let grow = |start: &Renaming| {
                let free = images
                    .iter()
                    .filter(|image| start.iter().all(|it| it.0 != image.0));
                Vec::from_iter(free.map(|&image| [&start[..], &[image]].concat()))
            };
            renamings = renamings.iter().flat_map(grow).collect();
        }
        let firsts = |renaming: &Renaming| {
            let first = |(row, option)| {
                own.iter()
                    .position(|it| *it == marked(renamed(row, renaming), option))
            };
            self.rows
                .iter()
                .zip(0..)
                .map(first)
                .collect::<Option<Vec<_>>>()
        };
        let same = firsts(&(0..items.len()).map(|item| (item, false)).collect()).unwrap();
        let keeps_twins =
            |images: &Vec<usize>| super::sorted(images.clone()) == super::sorted(same.clone());
        let symmetries =
            BTreeSet::from_iter(renamings.iter().filter_map(firsts).filter(keeps_twins));
        let twins = (0..same.len())
            .map(|at| same[..=at].iter().filter(|&&it| it == same[at]).count() as u64);
        let order = symmetries.len() as u64 * twins.product::<u64>();
        (symmetries, order)
    }
}

/// One that divides every case, one that also stops all the time, one that lists no group, and the usual one.
fn solvers() -> [Solver; 4] {
    let eager = Tuning {
        trial: 0,
        ..Tuning::default()
    };
    [
        eager,
        Tuning {
            trial: 0,
            ..hasty()
        },
        Tuning {
            most_listed: 0.0,
            ..eager
        },
        Tuning::default(),
    ]
    .map(|tuning| {
        solver(Engine::Auto, tuning)
            .set_method(Method::Symmetry)
            .clone()
    })
}

fn classes(solver: &mut Solver, case: &TestCase) -> Vec<Class> {
    let mut classes = Vec::new();
    let keep = |class: &Class| {
        classes.push(class.clone());
        ControlFlow::Continue(())
    };
    solver
        .for_each_distinct(&case.problem(), &case.assumptions(), keep)
        .unwrap();
    classes
}

#[test]
fn groups_and_classes_are_those_of_the_definition() {
    let mut solvers = solvers();
    let mut symmetric = 0;
    let paths = [
        "classes by form",
        "a class met again",
        "a class with equal options",
        "an orbit in focus",
        "a pivot",
    ];
    reaching(&paths, || {
        for seed in 0..700 {
            let drawn = draw(seed, 3 + seed as usize % 3, 11);
            let (symmetries, order) = drawn.symmetries();
            let least = |solution: &[OptionId]| {
                let image = |images: &Vec<usize>| {
                    super::sorted(solution.iter().map(|it| images[it.index()]).collect())
                };
                symmetries.iter().map(image).min().unwrap()
            };
            let mut expected = BTreeMap::<Vec<usize>, Count>::new();
            for solution in drawn.case.solutions() {
                *expected.entry(least(&solution)).or_default() += &Count::ONE;
            }
            if order > 1 && expected.len() > 1 {
                symmetric += 1;
            }
            for solver in &mut solvers {
                solver.take_stats();
                let found = classes(solver, &drawn.case)
                    .into_iter()
                    .map(|it| (least(&it.options), it.orbit));
                assert_eq!(
                    super::sorted(found.collect()),
                    Vec::from_iter(expected.clone()),
                    "seed {seed}"
                );
                assert_eq!(
                    solver.symmetries().map(|it| it.exactly()),
                    Some(order.into()),
                    "seed {seed}"
                );
            }
        }
    });
    assert!(symmetric > 200, "{symmetric}");
}

#[test]
fn each_verb_agrees_with_the_oracle() {
    let mut solvers = Vec::from(solvers());
    solvers.push(alone(
        Technique::Symmetry,
        Tuning {
            trial: 0,
            slice: 4000,
            ..hasty()
        },
    ));
    for seed in 1000..1900 {
        let case = draw(seed, 3 + seed as usize % 5, 12).case;
        let problem = case.problem();
        let assumptions = case.assumptions();
        let expected = case.solutions();
        let scope = problem.assuming(&assumptions);
        let price = |it: &[OptionId]| case.prices(it).0 + case.prices(it).1;
        for solver in &mut solvers {
            assert_eq!(
                solver.count(scope).unwrap(),
                expected.len() as u64,
                "seed {seed}"
            );
            let first = solver.first(scope).unwrap();
            assert!(
                first.map_or(expected.is_empty(), |it| expected.contains(&it)),
                "seed {seed}"
            );
            let cheapest = solver
                .optimise(scope, &Objective::minimise())
                .unwrap()
                .solutions
                .pop()
                .map(|it| price(&it.options));
            assert_eq!(
                cheapest,
                expected.iter().map(|it| price(it)).min(),
                "seed {seed}"
            );
        }
    }
}

/// Problems too large for the oracle, with their counts by a plain search.
fn larger(seeds: std::ops::Range<u64>) -> impl Iterator<Item = (u64, TestCase, u64)> {
    seeds.filter_map(|seed| {
        let case = draw(seed, 7 + seed as usize % 8, 48).case;
        let mut plain = Solver::new();
        plain
            .set_method(Method::Search)
            .set_limits(Limits::new().nodes(3000));
        let count = plain
            .count(case.problem().assuming(&case.assumptions()))
            .ok()?;
        Some((seed, case, count.to_u64()?))
    })
}

#[test]
fn larger_counts_agree_and_their_orbits_add_up() {
    let mut solvers = solvers();
    let mut solvable = 0;
    reaching(
        &[
            "a greater leaf",
            "subsets of several options",
            "cases merged",
        ],
        || {
            for (seed, case, count) in larger(0..260) {
                let problem = case.problem();
                let assumptions = case.assumptions();
                let scope = problem.assuming(&assumptions);
                let mut numbers = BTreeSet::new();
                if count > 0 {
                    solvable += 1;
                }
                for solver in &mut solvers {
                    assert_eq!(
                        solver
                            .set_threads(1 + seed as usize % 2 * 2)
                            .count(scope)
                            .unwrap(),
                        count,
                        "seed {seed}"
                    );
                    let classes = classes(solver, &case);
                    let total: Count = classes.iter().map(|class| &class.orbit).sum();
                    assert_eq!(total, count, "seed {seed}");
                    numbers.insert(classes.len());
                }
                assert_eq!(numbers.len(), 1, "seed {seed}");
            }
        },
    );
    assert!(solvable > 60, "{solvable}");
}

/// The turns of a ring are a small group that fixes no cell, so the focus is the orbit of the single cells. The other piece is
/// lopsided, so that few subsets of those leave the same problem.
#[test]
fn a_focus_with_too_many_subsets_is_given_up() {
    const CELLS: usize = 40;
    let mut builder = Builder::new();
    let cells = Vec::from_iter(builder.primaries(CELLS));
    for &cell in &cells {
        builder.option([cell]).unwrap();
    }
    for at in 0..CELLS {
        builder
            .option([0, 1, 3].map(|step| cells[(at + step) % CELLS]))
            .unwrap();
    }
    let problem = builder.build();

    let expected = Solver::new().set_method(Method::Search).count(&problem);
    let [mut eager, ..] = solvers();
    let count = reaching(&["too many subsets"], || eager.count(&problem));
    assert_eq!(count.unwrap(), expected.unwrap());
}

#[test]
fn larger_optima_agree() {
    let solvers = &mut [0, 1].map(|trial| {
        alone(
            Technique::Symmetry,
            Tuning {
                trial,
                slice: 4000,
                ..hasty()
            },
        )
    });
    reaching(&["a bound by symmetry"], || {
        for (seed, case, _) in larger(500..700) {
            let problem = case.problem();
            let assumptions = case.assumptions();
            let objective = Objective::minimise().limit(1 + seed as usize % 3);
            let best = |solver: &mut Solver| {
                let optimum = solver
                    .optimise(problem.assuming(&assumptions), &objective)
                    .unwrap();
                Vec::from_iter(optimum.solutions.into_iter().map(|it| it.value))
            };
            let expected = best(Solver::new().set_method(Method::Search));
            assert_eq!(
                solvers.each_mut().map(best),
                [&expected[..]; 2],
                "seed {seed}"
            );
        }
    });
}

/// The techniques within a case share the best solution of the whole, which need not lie in the case.
#[test]
fn a_case_is_not_improved_from_a_solution_outside_it() {
    // Triples of ten points, with each pair in one or two.
    let mut builder = Builder::new();
    let pairs = (0..10).flat_map(|a| (a + 1..10).map(move |b| (a, b)));
    let items = BTreeMap::from_iter(
        pairs.map(|pair| (pair, builder.primary_with(Bounds::between(1, 2)).unwrap())),
    );
    for (a, b, c) in items
        .keys()
        .flat_map(|&(a, b)| (b + 1..10).map(move |c| (a, b, c)))
    {
        let option = builder
            .option([(a, b), (a, c), (b, c)].map(|pair| items[&pair]))
            .unwrap();
        builder.set_cost(option, 5 + u64::from(a < 2)).unwrap();
    }
    let problem = builder.problem();
    let assumptions = Subproblem::new().force([OptionId::new(90)]);
    let mut solver = Solver::new();
    let best = solver
        .set_limits(Limits::new().nodes(700_000))
        .cheapest(problem.assuming(&assumptions), 1)
        .unwrap();
    assert!(best.bound <= 93 && problem.verify(&best.solutions[0].options).is_ok());
}

#[test]
fn a_count_that_is_stopped_or_split_loses_nothing() {
    let mut stops = 0;
    for (seed, case, count) in larger(300..450) {
        let problem = case.problem();
        let assumptions = case.assumptions();
        let [_, mut solver, ..] = solvers();
        let mut total = Count::ZERO;
        for case in solver
            .split_cases(problem.assuming(&assumptions), 1 + seed as usize % 9)
            .unwrap()
            .concat()
        {
            let own = list(&mut Solver::new(), problem.assuming(&case.subproblem)).len() as u64;
            total += &case.weight.times(&own.into());
        }
        assert_eq!(total, count, "seed {seed}");

        // Each time it goes on from what could have been stored.
        let mut open = vec![assumptions.into()];
        let mut total = Count::ZERO;
        for nodes in 1.. {
            let mut cases = Cases::new(&problem, open);
            let end = solver
                .set_limits(Limits::new().nodes(nodes * nodes))
                .count_cases(&mut cases);
            total += &cases.counted();
            open = cases.open();
            match end {
                Err(Error::Stopped(_)) => stops += 1,
                _ => break,
            }
        }
        assert_eq!((total, open), (count.into(), vec![]), "seed {seed}");
    }
    assert!(stops > 100, "{stops}");
}

#[test]
fn threads_find_the_same_classes() {
    let mut classes_in_all = 0;
    for (seed, case, count) in larger(0..40) {
        let orbits = [1, 3].map(|threads| {
            let mut solver = solver(
                Engine::Auto,
                Tuning {
                    slice: 400,
                    ..hasty()
                },
            );
            super::sorted(
                classes(solver.set_threads(threads), &case)
                    .into_iter()
                    .map(|it| it.orbit)
                    .collect(),
            )
        });
        assert_eq!(orbits[0], orbits[1], "seed {seed}");
        assert_eq!(orbits[1].iter().sum::<Count>(), count, "seed {seed}");
        classes_in_all += orbits[1].len();
    }
    assert!(classes_in_all > 100, "{classes_in_all}");
}

#[test]
fn an_estimate_of_cases_heeds_their_weights() {
    for (seed, case, count) in larger(0..20) {
        let problem = case.problem();
        let assumptions = case.assumptions();
        let mut solver = Solver::new();
        let cases = solver
            .split_cases(problem.assuming(&assumptions), 3)
            .unwrap()
            .concat();
        let estimate = solver
            .estimate_cases(&problem, &cases, std::time::Duration::from_secs(600), 1)
            .unwrap();
        assert_eq!(estimate.solutions.estimate, count as f64, "seed {seed}");
    }
}
