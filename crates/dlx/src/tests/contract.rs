//! The check on the contract of `Steps`, which debug builds make.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::engine::Engines;
use crate::engine::Steps;
use crate::tuning::Tuning;
use crate::{Builder, Engine, Subproblem};

#[test]
#[cfg_attr(not(debug_assertions), ignore = "only debug builds check it")]
fn a_call_out_of_order_is_caught() {
    let mut builder = Builder::new();
    let item = builder.primary();
    for _ in 0..3 {
        builder.option([item]).unwrap();
    }
    // `s` settles, `c` chooses, `d` describes, and a digit includes that option; after `-`, it excludes it.
    let scripts = [
        ("sc0", true),
        ("sc-0c1s", true),
        ("c", false),
        ("d", false),
        ("sc1", false),
        ("sc-0s", false),
        ("sc-0c-1c-2", false),
    ];
    for (engine, (script, is_allowed)) in [Engine::Links, Engine::Bits]
        .into_iter()
        .flat_map(|it| scripts.map(|script| (it, script)))
    {
        let mut engines = Engines::default();
        engines
            .load(builder.problem(), engine, None, &Tuning::default())
            .unwrap();
        engines.enter(builder.problem(), &Subproblem::new());
        let run = || {
            for (at, step) in script.bytes().enumerate() {
                match step {
                    b's' => _ = engines.settle(),
                    b'c' => _ = engines.choose(),
                    b'd' => engines.describe(&mut Vec::new()),
                    b'-' => {}
                    digit if script[..at].ends_with('-') => engines.exclude((digit - b'0').into()),
                    digit => engines.include((digit - b'0').into()),
                }
            }
        };
        assert_eq!(
            catch_unwind(AssertUnwindSafe(run)).is_ok(),
            is_allowed,
            "{engine}: {script}"
        );
    }
}
