//! Neither cover reader panics, and both engines and the remembered count agree on what they read.

#![no_main]

use dlx_solver::{Engine, Limits, Method, Solver, format};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    for document in [format::read(data), format::read_matrix(data)].into_iter().flatten() {
        let count = |engine, method| Solver::new().set_engine(engine).set_method(method).set_limits(Limits::new().nodes(2000)).count(document.problem()).ok();
        let counts = [count(Engine::Links, Method::Search), count(Engine::Bits, Method::Search), count(Engine::Auto, Method::Memo)];
        let mut counts = counts.into_iter().flatten();
        let first = counts.next();
        assert!(counts.all(|count| Some(count) == first));
    }
});
