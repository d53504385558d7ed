//! Neither cover reader panics, and both engines and the remembered count agree on what they read.

#![no_main]

use dlx_solver::{Count, Engine, Limits, Method, Problem, Solver, format};

fn count(problem: &Problem, (engine, method): (Engine, Method)) -> Option<Count> {
    let mut solver = Solver::new();
    solver.set_engine(engine).set_method(method).set_limits(Limits::new().nodes(2000));
    solver.count(problem).ok()
}

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let ways =
        [(Engine::Links, Method::Search), (Engine::Bits, Method::Search), (Engine::Auto, Method::Memo)];
    for document in [format::read(data), format::read_matrix(data)].into_iter().flatten() {
        let mut counts = ways.into_iter().filter_map(|way| count(document.problem(), way));
        let first = counts.next();
        assert!(counts.all(|count| Some(count) == first));
    }
});
