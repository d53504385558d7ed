//! No cover reader or writer panics, and both engines and the remembered count agree on what they read.

#![no_main]

use dlx_solver::format::{Reading, Syntax, Target};
use dlx_solver::{Count, Engine, Limits, Method, Objective, Problem, Solver};

fn solver() -> Solver {
    Solver::new().set_limits(Limits::new().nodes(2000)).clone()
}

fn count(problem: &Problem, (engine, method): (Engine, Method)) -> Option<Count> {
    solver()
        .set_engine(engine)
        .set_method(method)
        .count(problem)
        .ok()
}

fn readings() -> impl Iterator<Item = Reading> {
    let plain = Syntax::NAMED.map(|(syntax, _)| (syntax, false));
    plain
        .into_iter()
        .chain([(Syntax::Matrix, true)])
        .map(|(syntax, amounts)| {
            let mut reading = Reading::default();
            reading.syntax = Some(syntax);
            reading.amounts = amounts;
            reading.at_most = amounts.then(|| "a".to_owned());
            reading
        })
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let ways = [
        (Engine::Links, Method::Search),
        (Engine::Bits, Method::Search),
        (Engine::Auto, Method::Memo),
    ];
    let _ = dlx_solver::format::read_bounds(data);
    for reading in readings().chain([Reading::default()]) {
        let _ = reading.outline(data, 2);
        let _ = reading.read_as_released(&String::from_utf8_lossy(data), |_| false);
    }
    for document in readings().filter_map(|reading| reading.read(data).ok()) {
        let mut counts = ways
            .into_iter()
            .filter_map(|way| count(document.problem(), way));
        let first = counts.next();
        assert!(counts.all(|count| Some(count) == first));
        let start = document
            .find_start(&String::from_utf8_lossy(data))
            .unwrap_or_default();
        let _ = solver().optimise(
            document.problem(),
            &Objective::maximise().start(start.options),
        );
        for target in [Target::Dlx, Target::Mps, Target::Opb] {
            let _ = document.export().write(std::io::sink(), target);
        }
    }
});
