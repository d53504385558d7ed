//! `--distinct`, and counts by symmetry.

use crate::{Sandbox, json_lines, langford, latin};

fn orbits(json: &str) -> Vec<u64> {
    let orbit = |it: &serde_json::Value| it["orbit"].as_str().unwrap().parse().unwrap();
    let mut orbits = Vec::from_iter(json_lines(json).iter().map(orbit));
    orbits.sort_unstable();
    orbits
}

#[test]
fn classes_are_the_same_by_every_method_and_engine() {
    let sandbox = Sandbox::new();
    sandbox.write("p.dlx", latin(5));
    for flags in [
        "",
        "--method search",
        "--method memo",
        "--method symmetry",
        "--engine links",
        "--threads 3",
    ] {
        assert_eq!(
            sandbox
                .run(&format!("cover count p.dlx --distinct {flags}"))
                .ok(),
            "2\n",
            "{flags}"
        );
    }
    let listed = sandbox.run("cover solve p.dlx --distinct --all --format json --stats");
    assert_eq!(
        orbits(&listed.ended(0, "symmetries: 10368000\n")),
        [17_280, 144_000]
    );
    assert_eq!(
        sandbox.run("cover count p.dlx --distinct --limit 1").ok(),
        "1\n"
    );
    assert_eq!(
        sandbox
            .run("cover count p.dlx --distinct --timeout 0")
            .ended(3, "timed out"),
        "unknown\n"
    );
}

#[test]
fn an_assumption_is_part_of_the_problem() {
    let sandbox = Sandbox::new();
    sandbox.write("p.dlx", langford(7));
    assert_eq!(sandbox.run("cover count p.dlx --distinct").ok(), "26\n");
    let count = |flags| {
        sandbox
            .run(&format!("cover count p.dlx --forbid 0 {flags}"))
            .ok()
    };
    assert_eq!(count("--distinct"), count("--method search"));
}

#[test]
fn queens_go_by_the_symmetries_of_the_board() {
    let sandbox = Sandbox::new();
    for engine in ["auto", "links", "backtrack"] {
        let count = |size| {
            sandbox
                .run(&format!("queens count {size} --distinct --engine {engine}"))
                .ok()
        };
        assert_eq!(
            String::from_iter((1..=9).map(count)),
            "1\n0\n0\n1\n2\n1\n6\n12\n46\n",
            "{engine}"
        );
    }
    // A queen in the centre keeps all eight, and one in a corner only the flip about its diagonal.
    for picture in [
        ".....\n.....\n..Q..\n.....\n.....",
        "Q....\n.....\n.....\n.....\n.....",
    ] {
        sandbox.write("given", picture);
        assert_eq!(
            orbits(
                &sandbox
                    .run("queens solve --given given --all --distinct --format json")
                    .ok()
            ),
            [2]
        );
    }
    assert_eq!(
        orbits(
            &sandbox
                .run("queens solve 5 --all --distinct --format json")
                .ok()
        ),
        [2, 8]
    );
}

#[test]
fn jobs_by_symmetry_add_up_and_are_only_for_counting() {
    let sandbox = Sandbox::new();
    sandbox.write("p.dlx", latin(6));
    let jobs = sandbox
        .run("cover split p.dlx --method symmetry --jobs 3 --dir jobs")
        .ok();
    let result = |(at, job)| {
        let flags = ["", "--checkpoint c", "--method search"][at];
        sandbox
            .run(&format!("cover count {job} --format json {flags}"))
            .ok()
    };
    let results = Vec::from_iter(jobs.lines().enumerate().map(result));
    assert_eq!(
        (
            results.len(),
            &*sandbox.pipe("cover merge", results.concat()).ok()
        ),
        (3, "812851200\n")
    );
    for verb in [
        "solve",
        "sample",
        "cheapest",
        "explain",
        "export",
        "count --limit 2",
        "count --distinct",
        "split --jobs 2 --dir more",
    ] {
        sandbox
            .run(&format!("cover {verb} jobs/0001.job"))
            .ended(2, "only for `count`");
    }
    assert!(
        sandbox
            .run("cover estimate jobs/0001.job --seed 1")
            .ok()
            .contains("solutions: ")
    );
}

#[test]
fn classes_are_not_cut_into_pieces() {
    let sandbox = Sandbox::new();
    sandbox
        .run("cover count examples/rota.dlx --distinct --checkpoint c")
        .ended(2, "--checkpoint");
    sandbox
        .run("cover split examples/rota.dlx --distinct --jobs 2 --dir jobs")
        .ended(2, "--distinct");
    sandbox
        .run("cover split examples/rota.dlx --jobs 2 --dir jobs")
        .ok();
    sandbox
        .run("cover count jobs/0001.job --distinct")
        .ended(2, "the whole problem");

    sandbox
        .run("cover count examples/rota.dlx --method symmetry --checkpoint c")
        .ok();
    sandbox
        .run("cover count examples/rota.dlx --checkpoint c")
        .ended(2, "--method symmetry");
    sandbox
        .run("cover solve examples/rota.dlx --all -o all --checkpoint c")
        .ended(2, "--method symmetry");
}

#[test]
fn stored_cases_still_open() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/stored/v3", ".");
    sandbox.write("p.dlx", latin(6));
    let resumed = sandbox.run("cover count p.dlx --method symmetry --checkpoint cases.checkpoint");
    assert_eq!(resumed.ok(), "812851200\n");
    sandbox
        .run("cover count cases.job --format json --output last.result")
        .ok();
    assert_eq!(
        sandbox.run("cover merge cases.result last.result").ok(),
        "52\n"
    );
    assert_eq!(sandbox.run("cover count rota.job").ok(), "57\n");
}
