//! Proofs. The tests that are ignored have them checked by the program that `VERIPB` names.

use std::io::{self, ErrorKind, Write};
use std::process::Command;

use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::arguments::{bars, colouring, langford, rota};
use super::coverage::reaching;
use super::learning::bins;
use super::oracle::{TestCase, cases};
use super::planning::{league, plan};
use super::{alone, hasty, middle, solver};
use crate::engine::Engines;
use crate::format::{Export, Target};
use crate::reduce::Rule;
use crate::tuning::Tuning;
use crate::{
    Bounds, Builder, Engine, Error, Limits, Objective, OptionId, Problem, Solver, Stop, Subproblem,
    Technique,
};

/// Each technique by itself, and then all together.
fn provers() -> Vec<(String, Solver)> {
    let quick = Tuning {
        slice: 4000,
        nodes_before_cuts: 3,
        ..hasty()
    };
    let engines =
        [Engine::Links, Engine::Bits].map(|engine| (engine.to_string(), solver(engine, quick)));
    let techniques = [
        Technique::Learning,
        Technique::Sweep,
        Technique::Relaxation,
        Technique::Remainders,
    ]
    .map(|technique| (technique.to_string(), alone(technique, quick)));
    let rules = Rule::ALL.chunks(1).chain([Rule::ALL]);
    let rules = rules.map(|rules| (format!("{rules:?}"), super::presolving(rules, quick)));
    let together = [
        hasty(),
        Tuning {
            open_words: 0,
            ..quick
        },
        Tuning::default(),
    ];
    let together = together.map(|tuning| {
        (
            format!("all, in slices of {}", tuning.slice),
            solver(Engine::Auto, tuning),
        )
    });
    engines
        .into_iter()
        .chain(techniques)
        .chain(rules)
        .chain(together)
        .collect()
}

fn formula(problem: &Problem, part: &Subproblem, is_maximised: bool) -> String {
    let mut export = Export::new(problem, |item| item.to_string());
    let mut text = Vec::new();
    export.assumptions = part.clone();
    export.is_maximised = is_maximised;
    export.write(&mut text, Target::Opb).unwrap();
    String::from_utf8(text).unwrap()
}

/// What VeriPB says that it has verified, or else why not.
fn verdict(formula: &str, proof: &[u8]) -> Result<String, String> {
    let directory = tempfile::tempdir().unwrap();
    let [formula, proof] =
        [("formula.opb", formula.as_bytes()), ("proof.pbp", proof)].map(|(name, text)| {
            std::fs::write(directory.path().join(name), text).unwrap();
            directory.path().join(name)
        });
    let checker = std::env::var_os("VERIPB").expect("VERIPB names the checker");
    let output = Command::new(checker)
        .arg("--force-checked-deletion")
        .args([formula, proof])
        .output()
        .unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    match text
        .lines()
        .find_map(|line| line.strip_prefix("s VERIFIED "))
    {
        Some(verdict) if output.status.success() => Ok(verdict.to_owned()),
        _ => Err(String::from_utf8_lossy(&output.stderr).into_owned()),
    }
}

fn sense(sign: i128) -> Objective {
    if sign < 0 {
        Objective::maximise()
    } else {
        Objective::minimise()
    }
}

/// Proves one solution or the best, has that checked, and gives the solution's value.
fn check(
    solver: &mut Solver,
    problem: &Problem,
    part: &Subproblem,
    sign: i128,
    is_best: bool,
    name: &str,
) -> Option<i128> {
    // Every other proof has hints.
    solver.settings.tuning.hints_always = (name.len() + usize::from(is_best)).is_multiple_of(2);
    if Engines::pick(problem, solver.engine()).is_err() {
        solver.set_engine(Engine::Links);
    }
    let objective = sense(sign);
    let scope = problem.assuming(part);
    let formula = formula(problem, part, sign < 0);
    let mut proof = Vec::new();
    let value = |options: &[OptionId]| {
        let costs = problem.constant
            + options
                .iter()
                .map(|&it| problem.signed_cost(it))
                .sum::<i128>();
        sign * costs + problem.total_cost(options) - costs
    };
    let answer = match is_best {
        true => solver
            .prove_optimum(scope, &objective, &mut proof)
            .map(|best| {
                best.solutions
                    .first()
                    .map(|first| (Some(sign * best.bound), value(&first.options)))
            }),
        false => solver
            .prove_first(scope, &objective, &mut proof)
            .map(|it| it.map(|it| (None, value(&it)))),
    };
    let verdict = verdict(&formula, &proof).unwrap_or_else(|error| panic!("{name}: {error}"));
    let is_right = match (&answer, formula.contains("\nmin: ")) {
        (Ok(None), false) => verdict == "UNSATISFIABLE",
        (Ok(Some(_)), false) => verdict == "SATISFIABLE",
        (Ok(None), true) => verdict == "BOUNDS INF <= obj <= INF",
        (Ok(Some((Some(bound), cost))), true) => {
            verdict == format!("BOUNDS {bound} <= obj <= {cost}")
        }
        (Ok(Some((None, cost))), true) => verdict.ends_with(&format!("<= obj <= {cost}")),
        (Err(Error::Stopped(_)), _) => {
            verdict == "NO CONCLUSION" || verdict.ends_with("<= obj <= INF")
        }
        (Err(_), _) => false,
    };
    assert!(is_right, "{name}: {answer:?} against {verdict}");
    answer.ok()?.map(|it| sign * it.1)
}

/// A random case, and the prover that gets it.
struct SmallCase {
    case: TestCase,
    /// That of the objective: 1 to minimise, and -1 to maximise.
    sign: i128,
    /// The best value by the oracle.
    best: Option<i128>,
    name: String,
    solver: Solver,
}

/// The provers take these in turn.
fn small_cases() -> impl Iterator<Item = SmallCase> {
    let mut runner = TestRunner::deterministic();
    let provers = provers();
    (0..4000).map(move |at| {
        let case = cases().new_tree(&mut runner).unwrap().current();
        let sign = if at % 4 == 1 { -1 } else { 1 };
        let values = case
            .solutions()
            .into_iter()
            .map(|solution| case.prices(&solution))
            .map(|(cost, penalty)| sign * cost + penalty);
        let best = values.min().map(|value| sign * value);
        let (name, mut solver) = provers[at % provers.len()].clone();
        solver.set_limits(Limits::new().nodes(100_000));
        let name = format!("{name}: {case:?}");
        SmallCase {
            case,
            sign,
            best,
            name,
            solver,
        }
    })
}

#[test]
#[ignore = "needs VERIPB"]
fn small_random_problems() {
    let mut verdicts = [0; 2];
    for SmallCase {
        case,
        sign,
        best,
        name,
        mut solver,
    } in small_cases()
    {
        let problem = case.problem();
        let part = case.assumptions();
        assert_eq!(
            check(&mut solver, &problem, &part, sign, true, &name),
            best,
            "{name}"
        );
        assert_eq!(
            check(&mut solver, &problem, &part, sign, false, &name).is_some(),
            best.is_some(),
            "{name}"
        );
        verdicts[usize::from(best.is_some())] += 1;
    }
    assert!(verdicts.iter().all(|&count| count > 1000), "{verdicts:?}");
}

/// With a proof, no depth-first search comes to the aid of a tree whose relaxation is imprecise.
#[test]
fn a_tree_by_itself_gets_to_the_optimum() {
    for SmallCase {
        case,
        sign,
        best,
        name,
        mut solver,
    } in small_cases().take(1000)
    {
        let problem = case.problem();
        let part = case.assumptions();
        let found = solver
            .set_engine(Engine::Auto)
            .prove_optimum(problem.assuming(&part), &sense(sign), io::sink())
            .unwrap();
        assert_eq!(
            (found.solutions.first().map(|it| it.value), found.stopped),
            (best, None),
            "{name}"
        );
    }
}

/// The amounts are so large that the simplex method leaves a row of one short, and then a pair of items looks open that is not.
#[test]
fn a_tree_does_not_ask_for_ever_what_divides_nothing() {
    let mut builder = Builder::new();
    let unit = u32::MAX / 8;
    let a = builder.primary();
    let b = builder.primary();
    let c = builder
        .primary_with(Bounds::between(4 * unit, 7 * unit).short(10).over(2))
        .unwrap();
    let d = builder
        .primary_with(Bounds::exactly(3 * unit).short(7))
        .unwrap();
    for (entries, cost) in [
        (vec![b.into()], u64::MAX),
        (vec![c.times(4 * unit), d.times(unit)], u64::MAX),
        (vec![a.into(), b.into(), c.times(2 * unit)], 2),
        (vec![c.times(3 * unit)], 8),
        (vec![a.into(), c.times(4 * unit), d.times(3 * unit)], 11),
        (vec![b.into(), d.times(3 * unit)], 1),
        (vec![b.into(), c.times(2 * unit)], 4),
        (vec![a.into(), b.into()], 12),
    ] {
        builder
            .option(entries)
            .and_then(|option| builder.set_cost(option, cost))
            .unwrap();
    }
    let mut solver = alone(
        Technique::Relaxation,
        Tuning {
            slice: 4000,
            nodes_before_cuts: 3,
            ..hasty()
        },
    );
    solver.set_limits(Limits::new().nodes(10_000));
    let best = solver
        .prove_optimum(builder.problem(), &Objective::minimise(), io::sink())
        .unwrap();
    assert_eq!((best.solutions[0].value, best.stopped), (15, None));
}

/// Two problems side by side.
fn beside(first: &Problem, second: &Problem) -> Problem {
    let mut builder = Builder::new();
    for problem in [first, second] {
        let item = |item| match problem.bounds(item) {
            Some(bounds) => builder.primary_with(bounds).unwrap(),
            None => builder.secondary(),
        };
        let items = Vec::from_iter(problem.items().map(item));
        for option in problem.options() {
            builder
                .option(problem.entries(option).map(|it| crate::Entry {
                    item: items[it.item.index()],
                    ..it
                }))
                .unwrap();
        }
    }
    builder.build()
}

/// Some options to force, and more to forbid.
fn assumptions(problem: &Problem, random: &mut ChaCha8Rng) -> Subproblem {
    let mut part = Subproblem::new();
    for option in problem.options() {
        let forcing = part.clone().force([option]);
        match random.random_range(0..problem.option_count().max(40)) {
            0 | 1 if problem.assuming(&forcing).validated().is_ok() => part = forcing,
            2..6 => part = part.forbid([option]),
            _ => {}
        }
    }
    part
}

#[test]
#[ignore = "needs VERIPB"]
fn every_technique_refutes_problems_that_take_a_search() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut refuted = 0;
    let knots = [
        langford(6, true),
        langford(6, false),
        bars(6, 2, &[0, 35]),
        bars(7, 3, &[8]),
        colouring(true),
        rota(83),
        bins(&[6, 4, 8, 2, 4, 6, 2], 0, 11),
        bins(&[3, 9, 6, 3, 6, 1, 3], 10, 30),
    ];
    let pairs = knots
        .iter()
        .map(|knot| beside(&beside(&langford(7, false), &colouring(false)), knot));
    let mut problems = Vec::from_iter(middle::problems());
    for (problem, at) in knots.iter().cloned().chain(pairs).zip(0..) {
        let parts = [
            Subproblem::new(),
            assumptions(&problem, &mut random),
            assumptions(&problem, &mut random),
        ];
        problems.extend(parts.map(|part| (format!("knot {at}, {part:?}"), problem.clone(), part)));
    }
    let paths = [
        "clause reduction",
        "row dominance",
        "doomed option",
        "unsupported colour",
        "failed probe",
        "search in parts",
        "infeasible relaxation",
        "remainder",
        "full rows",
    ];
    reaching(&paths, || {
        for ((shape, problem, part), (name, solver)) in problems
            .iter()
            .flat_map(|it| provers().into_iter().map(move |with| (it, with)))
        {
            let mut solver = solver;
            solver.set_limits(Limits::new().nodes(5000));
            check(
                &mut solver,
                problem,
                part,
                1,
                false,
                &format!("{shape}: {name}"),
            );
            if solver.stats().answered_by.is_some() && solver.stats().solutions == 0 {
                refuted += 1;
            }
        }
    });
    assert!(refuted > 500, "{refuted}");
}

#[test]
#[ignore = "needs VERIPB"]
fn trees_prove_the_optimum_or_the_bound_at_which_they_stop() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    let mut problems = Vec::from_iter(middle::problems());
    for seed in 0..200 {
        let problem = plan(seed, 8 + seed as usize % 13);
        let part = if seed % 2 == 0 {
            Subproblem::new()
        } else {
            assumptions(&problem, &mut random)
        };
        problems.push((format!("plan {seed}"), problem, part));
    }
    problems.push(("a league".to_owned(), league(7, 6), Subproblem::new()));
    let paths = [
        "clique cut",
        "cover cut",
        "cut on breaches",
        "modular cut",
        "restart of the tree",
        "rescaling",
        "strong branching",
    ];
    reaching(&paths, || {
        for ((shape, problem, part), at) in problems.iter().zip(0..) {
            let best = Solver::new()
                .optimise(problem.assuming(part), &Objective::minimise())
                .unwrap();
            let tuning = Tuning {
                slice: 40_000,
                nodes_before_cuts: [0, 5, 1000][at % 3],
                ..hasty()
            };
            for mut solver in [
                alone(Technique::Relaxation, tuning),
                solver(Engine::Auto, tuning),
                Solver::new(),
            ] {
                let name = format!("{shape}, {:?}", solver.portfolio.focus);
                assert_eq!(
                    check(&mut solver, problem, part, 1, true, &name),
                    best.solutions.first().map(|it| it.value),
                    "{name}"
                );
                let nodes = random.random_range(0..=solver.stats().nodes);
                check(
                    solver.set_limits(Limits::new().nodes(nodes)),
                    problem,
                    part,
                    1,
                    true,
                    &name,
                );
            }
        }
    });
}

#[test]
#[ignore = "needs VERIPB"]
fn a_false_proof_is_rejected() {
    let whole = Subproblem::new();
    for (technique, problem) in [
        (Technique::Search, langford(6, true)),
        (Technique::Learning, langford(6, true)),
        (Technique::Remainders, langford(21, true)),
        (Technique::Relaxation, bars(8, 2, &[0, 63])),
    ] {
        let opb = formula(&problem, &whole, false);
        let mut proof = Vec::new();
        assert_eq!(
            alone(technique, hasty()).prove_first(&problem, &Objective::minimise(), &mut proof),
            Ok(None)
        );
        assert_eq!(verdict(&opb, &proof).as_deref(), Ok("UNSATISFIABLE"));
        // Each step in turn is made to say nothing, which keeps the numbers of the others.
        let lines = Vec::from_iter(str::from_utf8(&proof).unwrap().lines());
        let steps = (0..lines.len())
            .filter(|&at| lines[at].starts_with("pol ") || lines[at].starts_with("rup 1"));
        let rejected = steps.map(|at| {
            [&lines[..at], &["rup >= 0;"], &lines[at + 1..]]
                .concat()
                .join("\n")
        });
        let rejected =
            Vec::from_iter(rejected.map(|proof| verdict(&opb, proof.as_bytes()).is_err()));
        assert!(
            2 * rejected.iter().filter(|&&it| it).count() > rejected.len(),
            "{technique}: {rejected:?}"
        );

        let mut builder = problem.clone().into_builder();
        builder.option(problem.items()).unwrap();
        assert!(
            verdict(&formula(builder.problem(), &whole, false), &proof).is_err(),
            "{technique}"
        );
    }
    let problem = plan(0, 12);
    let mut proof = Vec::new();
    let cost = Solver::new()
        .prove_optimum(&problem, &Objective::minimise(), &mut proof)
        .unwrap()
        .bound;
    let mut builder = problem.clone().into_builder();
    let best = Solver::new().cheapest(&problem, 2).unwrap().solutions;
    let other = *best[1]
        .options
        .iter()
        .find(|it| !best[0].options.contains(it))
        .unwrap();
    builder.set_signed_cost(other, -cost).unwrap();
    assert!(verdict(&formula(&problem, &whole, false), &proof).is_ok());
    assert!(verdict(&formula(builder.problem(), &whole, false), &proof).is_err());
}

fn conclusion(proof: &[u8]) -> &str {
    let text = str::from_utf8(proof)
        .unwrap()
        .strip_suffix(";\nend pseudo-Boolean proof;\n")
        .unwrap();
    text.rsplit_once("\nconclusion ")
        .unwrap()
        .1
        .split(" :")
        .next()
        .unwrap()
}

#[test]
fn a_proof_changes_no_answer_and_concludes_with_it() {
    for (shape, problem, part) in middle::problems() {
        let scope = problem.assuming(&part);
        let objective = Objective::minimise();
        let best = Solver::new().optimise(scope, &objective).unwrap();
        let mut proof = Vec::new();
        let proved = Solver::new()
            .set_threads(2)
            .prove_optimum(scope, &objective, &mut proof)
            .unwrap();
        assert_eq!(
            (proved.bound, proved.solutions.len()),
            (best.bound, best.solutions.len()),
            "{shape}"
        );
        let claim = best
            .solutions
            .first()
            .map_or("BOUNDS INF INF".to_owned(), |it| {
                format!("BOUNDS {}", it.value)
            });
        assert!(conclusion(&proof).starts_with(&claim), "{shape}");
    }
    let ask = |problem: Problem, nodes| {
        let mut solver = solver(Engine::Links, hasty());
        let mut proof = Vec::new();
        let first = solver.set_limits(Limits::new().nodes(nodes)).prove_first(
            &problem,
            &Objective::minimise(),
            &mut proof,
        );
        (first.map(|it| it.is_some()), conclusion(&proof).to_owned())
    };
    assert_eq!(ask(langford(7, true), 9999), (Ok(true), "SAT".to_owned()));
    assert_eq!(
        ask(langford(6, true), 9999),
        (Ok(false), "UNSAT".to_owned())
    );
    assert_eq!(
        ask(langford(10, true), 99),
        (Err(Stop::Nodes.into()), "NONE".to_owned())
    );
}

#[test]
fn what_cannot_be_proved_is_refused_before_anything_is_written() {
    let problem = plan(0, 6);
    let mut proof = Vec::new();
    let least = Objective::minimise();
    let parts = [Subproblem::new(), Subproblem::new()];
    for (scope, objective) in [
        (problem.within(&parts), least.clone()),
        (problem.within(&parts[..1]), least.clone().limit(2)),
        (problem.within(&parts[..1]), least.start([]).change_cost(1)),
    ] {
        assert!(matches!(
            Solver::new().prove_optimum(scope, &objective, &mut proof),
            Err(Error::Unprovable(_))
        ));
    }
    assert!(proof.is_empty());
}

#[test]
fn a_full_disk_ends_a_search_that_would_not_end() {
    struct Disk(usize);
    impl Write for Disk {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 = self
                .0
                .checked_sub(bytes.len())
                .ok_or(ErrorKind::StorageFull)?;
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    for (problem, room) in [(langford(21, true), 200_000), (langford(3, true), 10)] {
        let end = solver(Engine::Links, Tuning::default()).prove_first(
            &problem,
            &Objective::minimise(),
            Disk(room),
        );
        assert!(
            matches!(
                end,
                Err(Error::Unwritten {
                    kind: ErrorKind::StorageFull,
                    ..
                })
            ),
            "{end:?}"
        );
    }
}
