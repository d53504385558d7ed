//! No cover reader or writer panics, and both engines and the remembered count agree on what they read.

#![no_main]

use dlx_solver::format::{Reading, Syntax, Target};
use dlx_solver::{Engine, Limits, Method, Objective, Problem, Solver};

/// The ways to count, which must agree.
const WAYS: [(Engine, Method); 3] = [
    (Engine::Links, Method::Search),
    (Engine::Bits, Method::Search),
    (Engine::Auto, Method::Memo),
];

/// A solver that soon gives up, so that no input is slow.
fn solver() -> Solver {
    let mut solver = Solver::new();
    solver.set_limits(Limits::new().nodes(2000));
    solver
}

fn check_counts(problem: &Problem) {
    let mut counts = Vec::new();
    for (engine, method) in WAYS {
        let counted = solver()
            .set_engine(engine)
            .set_method(method)
            .count(problem);
        if let Ok(count) = counted {
            counts.push(count);
        }
    }
    assert!(counts.iter().all(|count| *count == counts[0]));
}

fn reading_of(syntax: Syntax) -> Reading {
    let mut reading = Reading::default();
    reading.syntax = Some(syntax);
    reading
}

/// A reading for each syntax, and one for a matrix of amounts.
fn readings() -> Vec<Reading> {
    let mut readings = Vec::from(Syntax::NAMED.map(|(syntax, _)| reading_of(syntax)));

    let mut with_amounts = reading_of(Syntax::Matrix);
    with_amounts.amounts = true;
    with_amounts.at_most = Some("a".to_owned());
    readings.push(with_amounts);
    readings
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let text = String::from_utf8_lossy(data);
    let _ = dlx_solver::format::read_bounds(data);
    for reading in readings().into_iter().chain([Reading::default()]) {
        let _ = reading.outline(data, 2);
        let _ = reading.read_as_released(&text, |_| false);
    }

    for reading in readings() {
        let Ok(document) = reading.read(data) else {
            continue;
        };
        check_counts(document.problem());

        let start = document.find_start(&text).unwrap_or_default();
        let objective = Objective::maximise().start(start.options);
        let _ = solver().optimise(document.problem(), &objective);

        for target in [Target::Dlx, Target::Mps, Target::Opb] {
            let _ = document.export().write(std::io::sink(), target);
        }
    }
});
