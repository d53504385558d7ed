//! Every engine, vector level and threshold, against an oracle and against each other.

mod arguments;
mod contract;
mod coverage;
mod diagrams;
mod gate;
mod kernels;
mod lanes;
pub(crate) mod learning;
mod limits;
mod middle;
mod oracle;
mod planning;
#[cfg(feature = "format")]
mod proofs;
mod queries;
mod structure;
mod symmetry;
mod trace;

use std::io::Write;
use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, Once};

use fearless_simd::Level;

use crate::reduce::Rule;
use crate::tuning::Tuning;
use crate::{Engine, OptionId, Scope, Solver, Technique};

/// The vector levels that this CPU can run.
fn levels() -> Vec<(&'static str, Level)> {
    let mut levels = vec![("baseline", Level::baseline())];
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        use fearless_simd::Simd;
        levels.extend(best.as_avx2().map(|simd| ("AVX2", simd.level())));
        levels.extend(best.as_avx512().map(|simd| ("AVX-512", simd.level())));
    }
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    levels.push(("detected", best));
    static SAY: Once = Once::new();
    // Written past the test harness, so that a passing run says what it covered.
    SAY.call_once(|| {
        _ = writeln!(
            std::io::stderr(),
            "vector levels: {:?}",
            levels.iter().map(|level| level.0).collect::<Vec<_>>()
        )
    });
    levels
}

/// Thresholds that make the rare paths run on small problems.
fn tunings() -> [(&'static str, Tuning); 6] {
    let usual = dlx_bits::Tuning::default();
    let eager = dlx_bits::Tuning {
        shrink_payoff: 0,
        first_guess: 1000,
        conflict_bytes: 0,
        ..usual
    };
    let dynamic = dlx_bits::Tuning {
        leaf_payoff: 1000,
        pext: false,
        first_style_lead: 1.0,
        ..eager
    };
    let fixed = dlx_bits::Tuning {
        first_lead: 1,
        first_trial: u64::MAX,
        plan_payoff: 0,
        replan_payoff: 0,
        ..eager
    };
    let trials = dlx_bits::Tuning {
        first_trial: 0,
        first_style_trial: 0,
        least_style_trial: 0,
        trial_spacing: 2,
        plan_payoff: 0,
        leaf_work: 10_000,
        ..usual
    };
    let careful = dlx_bits::Tuning {
        prune_payoff: 0,
        weigh_above: 0,
        rethink_above: 0,
        leaf_work: 0,
        shrink_always: true,
        ..eager
    };
    let windowed = Tuning {
        scan_budget: 0,
        ..Tuning::default()
    };
    [
        ("usual", Tuning::default()),
        (
            "dynamic kernel",
            Tuning {
                bits: dynamic,
                listing_per_node: 0,
                ..windowed
            },
        ),
        (
            "fixed kernel",
            Tuning {
                bits: fixed,
                ..windowed
            },
        ),
        (
            "hold trials",
            Tuning {
                bits: trials,
                ..Tuning::default()
            },
        ),
        (
            "renumber, prune, weigh and rethink",
            Tuning {
                bits: careful,
                open_words: 0,
                ..windowed
            },
        ),
        ("pause, share and restart", hasty()),
    ]
}

fn on_level(level: Level, tuning: Tuning) -> Tuning {
    Tuning {
        bits: dlx_bits::Tuning {
            level,
            ..tuning.bits
        },
        ..tuning
    }
}

/// Short slices, and other techniques that start at once.
fn hasty() -> Tuning {
    Tuning {
        slice: 40,
        solo: 1,
        restart: 100,
        head_start: 0,
        tiny: 0,
        building: 0,
        bits: dlx_bits::Tuning {
            leaf_work: 400,
            first_guess: 300,
            ..Default::default()
        },
        conflicts_per_restart: 1,
        conflicts_per_reduction: 2,
        listing_per_node: 0,
        nodes_before_cuts: 0,
        ..Tuning::default()
    }
}

/// A solver in which this technique has all the time, for as long as it has anything to offer.
fn alone(technique: Technique, tuning: Tuning) -> Solver {
    let mut solver = solver(Engine::Auto, tuning);
    Arc::make_mut(&mut solver.portfolio).focus = Some(technique);
    solver
}

/// One in which presolve has it, with only these rules.
fn presolving(rules: &'static [Rule], tuning: Tuning) -> Solver {
    let mut solver = alone(Technique::Presolve, tuning);
    Arc::make_mut(&mut solver.portfolio).rules = rules;
    solver
}

fn solver(engine: Engine, tuning: Tuning) -> Solver {
    let mut solver = Solver::new();
    solver.set_engine(engine).settings.tuning = tuning;
    solver
}

/// The table that every test runs: each engine and vector level, with each tuning; then each other technique, and each rule of presolve.
fn configurations() -> Vec<(String, Solver)> {
    let mut all = Vec::new();
    for (name, tuning) in tunings() {
        all.push((format!("links, {name}"), solver(Engine::Links, tuning)));
        for (level_name, level) in levels() {
            all.push((
                format!("bits, {level_name}, {name}"),
                solver(Engine::Bits, on_level(level, tuning)),
            ));
        }
    }
    all.push(("all techniques".to_owned(), solver(Engine::Auto, hasty())));
    for technique in [
        Technique::Learning,
        Technique::Sweep,
        Technique::Relaxation,
        Technique::Remainders,
    ] {
        all.push((
            format!("{technique} alone"),
            alone(
                technique,
                Tuning {
                    slice: 4000,
                    listing_per_node: 8,
                    nodes_before_cuts: 3,
                    ..hasty()
                },
            ),
        ));
    }
    for rules in Rule::ALL.chunks(1).chain([Rule::ALL]) {
        all.push((
            format!("presolve by {rules:?}"),
            presolving(
                rules,
                Tuning {
                    slice: 4000,
                    ..hasty()
                },
            ),
        ));
    }
    all
}

/// Every solution, sorted, with any repeats.
fn list(solver: &mut Solver, scope: Scope<'_>) -> Vec<Vec<OptionId>> {
    let found = Mutex::new(Vec::new());
    let keep = |options: &[OptionId]| {
        found.lock().unwrap().push(options.to_vec());
        ControlFlow::Continue(())
    };
    solver.par_for_each(scope, || keep).unwrap();
    sorted(found.into_inner().unwrap())
}

fn sorted<T: Ord>(mut all: Vec<T>) -> Vec<T> {
    all.sort();
    all
}
