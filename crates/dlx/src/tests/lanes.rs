//! Many subproblems at once, against the oracle and against plain listing, on every vector level.

use std::time::Duration;

use proptest::test_runner::{Config, RngSeed, TestRunner};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::oracle::cases;
use super::{levels, solver};
use crate::tuning::Tuning;
use crate::{
    Builder, Engine, Entry, Error, Found, Lanes, Limits, OptionId, Problem, Solve, Solver, Stop,
    Subproblem, Technique, Watch,
};

fn solvers() -> impl Iterator<Item = Solver> {
    levels()
        .into_iter()
        .map(|(_, level)| solver(Engine::Auto, super::on_level(level, Tuning::default())))
}

#[track_caller]
fn check(found: &Found, part: &Subproblem, solutions: &[Vec<OptionId>], limit: u64) {
    let own = Vec::from_iter(solutions.iter().filter(|options| part.allows(options)));
    assert_eq!(found.count, limit.min(own.len() as u64), "{part:?}");
    assert_eq!(found.solution.is_some(), found.count == 1);
    assert!(
        found.solution.iter().all(|options| own.contains(&options)),
        "{part:?}"
    );
}

#[test]
fn each_agrees_with_the_oracle() {
    let in_lanes = std::cell::Cell::new(0);
    let config = Config {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let result = TestRunner::new(config).run(&cases(), |mut case| {
        case.forced.clear();
        case.forbidden.clear();
        let problem = case.problem();
        let solutions = case.solutions();
        let with_and_without = |option| {
            [
                Subproblem::new().force([option]),
                Subproblem::new().forbid([option]),
            ]
        };
        let parts = Vec::from_iter(
            problem
                .options()
                .flat_map(with_and_without)
                .chain([Subproblem::new()]),
        );
        if Lanes::new(&problem).is_some() {
            in_lanes.set(in_lanes.get() + 1);
        }
        for mut solver in solvers() {
            for limit in [0, 1, 2, u64::MAX] {
                for (part, found) in parts
                    .iter()
                    .zip(solver.each(&problem, parts.clone(), limit))
                {
                    match problem.assuming(part).validated() {
                        Ok(_) => check(&found.unwrap(), part, &solutions, limit),
                        Err(error) => assert_eq!(found, Err(error.into())),
                    }
                }
            }
        }
        Ok(())
    });
    result.unwrap();
    assert!((400..1100).contains(&in_lanes.get()), "{in_lanes:?}");
}

/// One with hundreds of options of up to `widest` items, among them secondary ones with so many colours.
fn random_problem(random: &mut ChaCha8Rng, widest: usize, colours: u32) -> Problem {
    let mut builder = Builder::new();
    let secondary = Vec::from_iter((0..4).map(|_| builder.secondary()));
    let primary = Vec::from_iter(builder.primaries(4 * widest + 2));
    for _ in 0..20 * widest {
        let length = random.random_range(2..widest);
        let mut entries = Vec::from_iter(
            primary
                .sample(random, length)
                .map(|&item| Entry::from(item)),
        );
        let item = *secondary.choose(random).unwrap();
        match random.random_range(0..4 + colours) {
            0 => entries.push(item.into()),
            colour @ 4.. => entries.push(item.coloured(7 * colour)),
            _ => {}
        }
        builder.option(entries).unwrap();
    }
    builder.build()
}

/// Some take a step and some hundreds, some have no solution, and some name an option that does not exist.
fn random_parts(random: &mut ChaCha8Rng, problem: &Problem) -> Vec<Subproblem> {
    let mut options = |count: usize| {
        Vec::from_iter(
            (0..count).map(|_| OptionId::new(random.random_range(0..=problem.option_count()))),
        )
    };
    (0..700)
        .map(|at| {
            Subproblem::new()
                .force(options(at % 4))
                .forbid(options(at % 5))
        })
        .collect()
}

#[test]
fn an_answer_depends_on_its_subproblem_alone() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut kinds = [0; 4];
    for (widest, colours) in [(4, 0), (4, 5), (5, 2), (6, 0)] {
        let problem = random_problem(&mut random, widest, colours);
        let parts = random_parts(&mut random, &problem);
        let solutions = Vec::from_iter(problem.solutions());
        let mut answers = Vec::new();
        for mut solver in solvers() {
            // So few steps that many are long.
            let mut each = solver.each(&problem, parts.clone(), 1);
            each.lanes.as_mut().unwrap().most_steps = 8;
            answers.push(Vec::from_iter(each));
            for (part, found) in
                parts
                    .iter()
                    .zip(solver.set_threads(2).each(&problem, parts.clone(), 50))
            {
                if let Ok(found) = &found {
                    check(found, part, &solutions, 50);
                }
                assert_eq!(
                    found.as_ref().err(),
                    problem
                        .assuming(part)
                        .validated()
                        .err()
                        .map(Error::from)
                        .as_ref()
                );
                kinds[found.map_or(3, |found| found.count.min(2) as usize)] += 1;
            }
        }
        assert!(answers.iter().all(|it| *it == answers[0]));
        for (part, answer) in parts.iter().zip(&answers[0]) {
            if let Ok(found) = answer {
                check(found, part, &solutions, 1);
            }
            let mut solver = Solver::new();
            let mut alone = solver.each(&problem, [part.clone()], 1);
            alone.lanes.as_mut().unwrap().most_steps = 8;
            assert_eq!(alone.next().as_ref(), Some(answer));
        }
    }
    assert!(kinds.iter().all(|&seen| seen > 20), "{kinds:?}");
}

#[test]
fn a_long_subproblem_goes_to_the_ordinary_solver() {
    // Dominoes on a strip of 60 cells by 2 have some 10^12 tilings.
    let mut builder = Builder::new();
    let cells = Vec::from_iter(builder.primaries(120));
    for cell in 0..120 {
        for next in [cell ^ 1, cell + 2] {
            if cell < next && next < 120 {
                builder.option([cells[cell], cells[next]]).unwrap();
            }
        }
    }
    let problem = builder.build();
    let whole = [Subproblem::new()];
    let lanes = Lanes::new(&problem).unwrap();
    assert_eq!(
        lanes.search(&whole, 1 << 20, &mut Watch::default(), |_| ()),
        Ok(vec![None])
    );

    let mut solver = Solver::new();
    assert_eq!(
        solver
            .each(&problem, whole.clone(), 1 << 20)
            .next()
            .unwrap()
            .unwrap()
            .count,
        1 << 20
    );
    assert_eq!(
        solver
            .each(&problem, whole.clone(), 9)
            .next()
            .unwrap()
            .unwrap()
            .count,
        9
    );
    assert_eq!(solver.stats().answered_by, Some(Technique::Lanes));

    solver.set_limits(Limits::new().deadline_in(Duration::ZERO));
    let endless = std::iter::repeat(Subproblem::new());
    assert_eq!(
        Vec::from_iter(solver.each(&problem, endless, 1)),
        [Err(Error::Stopped(Stop::Deadline))]
    );
}
