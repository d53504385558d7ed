//! `dlx cover`, apart from long runs.

use serde_json::json;

use crate::{Sandbox, json_lines, langford, officers, sorted_lines};

#[test]
fn solutions_are_printed_as_they_were_written() {
    let sandbox = Sandbox::new();
    let text = "a b | x\nb   x:red |2\n a x:red\nb\tx a\n";
    assert_eq!(
        sandbox.pipe("cover solve --all --threads 1", text).ok(),
        "b\tx a\n\nb   x:red |2\na x:red\n"
    );
    assert_eq!(
        sandbox
            .pipe("cover solve --force 0 --format json", text)
            .ok(),
        "{\"options\":[0,1]}\n"
    );
    assert_eq!(
        sandbox
            .pipe("cover solve --forbid 1 --forbid 2", text)
            .ended(1, "no solution"),
        ""
    );
    sandbox
        .pipe("cover count --force 1,2", text)
        .ended(2, "the forced options 1 (`a x:red`) and 2 (`b");
    sandbox
        .pipe("cover count --force 3", text)
        .ended(2, "there is no option 3");
}

#[test]
fn threads_and_priorities_change_only_the_order() {
    let sandbox = Sandbox::new();
    let text = langford(11);
    let expected = sandbox
        .pipe("cover solve --all --format json --threads 1", &text)
        .ok();
    assert_eq!(expected.lines().count(), 35_584);
    for flags in [
        "--threads 24",
        "--prefer s --seed 3",
        "--avoid d1 --engine links",
    ] {
        assert!(
            sorted_lines(
                &sandbox
                    .pipe(&format!("cover solve --all --format json {flags}"), &text)
                    .ok()
            ) == sorted_lines(&expected),
            "{flags}"
        );
    }
    assert_eq!(
        sandbox
            .pipe("cover solve --limit 20000 --threads 8", &text)
            .ok()
            .split("\n\n")
            .count(),
        20_000
    );
}

#[test]
fn a_bad_file_prints_nothing_and_a_doubtful_one_warns() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .pipe("cover count", "monday tuesday\nmonday\ntuesdy\n")
            .ended(
                2,
                "<stdin>:3:1: unknown item `tuesdy`; did you mean `tuesday`?"
            ),
        ""
    );
    assert_eq!(
        sandbox
            .pipe("cover count", "a b\na\n")
            .ended(0, "no option covers the primary item `b`"),
        "0\n"
    );
    assert_eq!(
        sandbox
            .pipe("cover count", "a | x\na\nx\n")
            .ended(0, "<stdin>:3: option 1 has no primary item"),
        "1\n"
    );
    assert_eq!(
        sandbox.pipe("cover count", "1,1 1,2\n1,1\n1,2\n").ok(),
        "1\n"
    );
    assert_eq!(
        sandbox.pipe("cover count", "1,0\n1,0\n").ended(0, "`c2`"),
        "0\n"
    );
}

#[test]
fn a_time_out_is_never_an_answer() {
    let sandbox = Sandbox::new();
    let text = officers();
    for (verb, out) in [
        ("count", "unknown\n"),
        ("count --method memo", "unknown\n"),
        ("solve", ""),
        ("solve --all", ""),
        ("sample --seed 1", ""),
        ("cheapest --unit-costs", ""),
        ("explain", ""),
    ] {
        assert_eq!(
            sandbox
                .pipe(&format!("cover {verb} --timeout 50ms"), &text)
                .ended(3, "timed out"),
            out,
            "{verb}"
        );
    }
}

#[test]
fn an_unfinished_cheapest_is_marked_unproved() {
    let sandbox = Sandbox::new();
    let queens = sandbox.run("queens export 60").ok();
    let priced: String = queens
        .lines()
        .filter(|line| !line.starts_with('|'))
        .zip(1_u64..)
        .map(|(line, at)| {
            if at < 2 {
                format!("{line}\n")
            } else {
                format!("{line} |{}\n", at * at * 7919 % 1009)
            }
        })
        .collect();
    let best = json_lines(
        &sandbox
            .pipe("cover cheapest --timeout 2s --format json", priced)
            .ended(3, "unproved"),
    );
    assert_eq!(
        (
            best[0]["options"].as_array().unwrap().len(),
            &best[0]["proved"]
        ),
        (60, &json!(false))
    );
    let [bound, cost] =
        ["bound", "cost"].map(|key| best[0][key].as_str().unwrap().parse::<u64>().unwrap());
    assert!(bound < cost);
}

#[test]
fn costs_and_names_survive_json() {
    let sandbox = Sandbox::new();
    let best = json_lines(
        &sandbox
            .pipe(
                "cover cheapest --format json",
                format!("a b\na |{0}\nb |{0}\n", u64::MAX),
            )
            .ok(),
    );
    assert_eq!(best[0]["cost"], "36893488147419103230");
    let why = json_lines(
        &sandbox
            .pipe(
                "cover explain --format json",
                "ok \"a\\ <b> | x\nok\n\"a\\ x\n<b> x\n",
            )
            .ended(1, ""),
    );
    assert_eq!(why[0]["items"], json!(["\"a\\", "<b>"]));
}

#[test]
fn an_estimate_says_when_a_tree_is_beyond_it() {
    let items: Vec<String> = (0..600).map(|item| format!("i{item}")).collect();
    let out = Sandbox::new()
        .pipe(
            "cover estimate --seed 1",
            format!("{}\n{1}\n{1}\n", items.join(" "), items.join("\n")),
        )
        .ok();
    assert!(out.starts_with("nodes: beyond measure\n"), "{out}");
}

#[test]
fn a_trace_shows_each_step_beside_the_solutions() {
    let sandbox = Sandbox::new();
    let text = "a b | x\na b\na x:red\nb x:blue\n";
    let traced = sandbox.pipe("cover solve --trace --all", text);
    let steps = "\
choose a: it has 2 options left, and no item has fewer to spare
cover a: hides options 0, 1
try option 0: a b
  cover b: hides option 2
  solution: option 0
  uncover b: brings back option 2
take back option 0
try option 1: a x:red
  colour x: hides option 2
  dead end: b has no option left
  uncolour x: brings back option 2
take back option 1
uncover a: brings back options 0, 1
";
    assert_eq!(
        (&*traced.err, &*traced.out, traced.code),
        (steps, "a b\n", 0)
    );
    let first = sandbox.pipe("cover solve --trace --format json", text);
    assert!(first.err.ends_with("solution: option 0\n"), "{first:?}");
    assert_eq!(first.ok(), "{\"options\":[0]}\n");
    sandbox
        .pipe("cover solve --trace --forbid 0 --stats", text)
        .ended(1, "nodes: 1\n");
    sandbox
        .pipe("cover solve --trace --engine bits", text)
        .ended(2, "--trace shows the steps of `links`");
    sandbox
        .pipe("cover solve --trace --timeout 50ms", langford(22))
        .ended(3, "timed out");
}
