//! Only `cheapest` breaks a soft bound, unless it is told otherwise or a stored file has.

use crate::{Sandbox, json_lines, sorted_lines};

const SOFT: &str = "1:1|a|5 1:1|b|5\na\nb\na b\n";
const SHORT: &str = "2|a|5\na\n";

#[test]
fn every_other_verb_keeps_a_soft_bound() {
    let sandbox = Sandbox::new();
    for (flags, count) in [
        ("", "2\n"),
        ("--hard", "2\n"),
        ("--ignore-soft", "8\n"),
        ("--distinct", "2\n"),
    ] {
        let outcome = sandbox.pipe(&format!("cover count {flags}"), SOFT);
        assert_eq!((&*outcome.out, &*outcome.err), (count, ""));
    }
    for verb in ["solve --all", "sample --count 40 --seed 1"] {
        let solutions = sandbox
            .pipe(&format!("cover {verb} --format json"), SOFT)
            .ok();
        let mut distinct = sorted_lines(&solutions);
        distinct.dedup();
        assert_eq!(distinct, [r#"{"options":[0,1]}"#, r#"{"options":[2]}"#]);
    }
    for (verb, code) in [
        ("solve", 1),
        ("solve --trace", 1),
        ("sample", 1),
        ("explain", 1),
        ("count", 0),
    ] {
        sandbox
            .pipe(&format!("cover {verb}"), SHORT)
            .ended(code, "`cheapest` finds the solution that breaks");
    }
    assert!(
        sandbox
            .pipe("cover cheapest", SHORT)
            .ok()
            .starts_with("| cost 5\n")
    );
    assert_eq!(
        sandbox
            .pipe("cover export --force 0,2", SOFT)
            .ok()
            .lines()
            .next(),
        Some("1|a|5 1|b|5 f0 f2")
    );
    sandbox
        .pipe("cover count --hard --ignore-soft", SOFT)
        .ended(2, "cannot be used with");
}

#[test]
fn a_job_and_a_checkpoint_keep_their_meaning() {
    let sandbox = Sandbox::new();
    sandbox.write("soft.dlx", SOFT);
    for (flags, other, version, count) in [
        ("", "--ignore-soft", 5, "2\n"),
        ("--ignore-soft", "--hard", 3, "8\n"),
    ] {
        let job = format!("{version}/0001.job");
        sandbox
            .run(&format!(
                "cover split soft.dlx --jobs 1 --dir {version} {flags}"
            ))
            .ok();
        assert_eq!(json_lines(&sandbox.read(&job))[0]["version"], version);
        assert_eq!(sandbox.run(&format!("cover count {job}")).ok(), count);
        sandbox
            .run(&format!("cover count {job} {other}"))
            .ended(2, "give that to `split`");

        let resume = |flags| {
            sandbox.run(&format!(
                "cover count soft.dlx --checkpoint {version}.saved {flags}"
            ))
        };
        assert_eq!([resume(flags).ok(), resume("").ok()], [count, count]);
        resume(other).ended(2, "cannot resume");
    }
}

/// The earlier release ignored the soft bound of these 14 queens.
#[test]
fn what_was_stored_goes_on_ignoring_them() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/stored/v3", ".");
    assert_eq!(sandbox.run("cover count soft.dlx").ok(), "47568\n");
    assert_eq!(
        sandbox
            .run("cover count soft.dlx --checkpoint soft.checkpoint")
            .ended(0, "ignored"),
        "365596\n"
    );
    sandbox
        .run("cover count soft-0002.job --format json --output soft-0002.result")
        .ok();
    assert_eq!(
        sandbox
            .run("cover merge soft-0001.result soft-0002.result")
            .ok(),
        "365596\n"
    );
    for flags in ["--hard", ""] {
        assert_eq!(
            sandbox
                .run(&format!(
                    "cover count hard.dlx --checkpoint hard.checkpoint {flags}"
                ))
                .ok(),
            "2\n"
        );
    }
}
