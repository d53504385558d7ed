//! Checkpoints, signals, and jobs.

use std::io::{BufRead, BufReader};
use std::process::Command;
use std::time::Duration;

use crate::{DLX, Outcome, Sandbox, langford, latin, signal, sorted_lines};

/// Runs a command again and again, killing it at pseudo-random moments, until it ends by itself.
fn despite_kills(sandbox: &Sandbox, command: &str) -> String {
    for round in 0_u64.. {
        let flags = [
            "--threads 1 --engine links",
            "--threads 3",
            "--threads 2 --engine links",
        ][round as usize % 3];
        let mut child = sandbox
            .command(&format!("{command} --checkpoint-every 5ms {flags}"))
            .spawn()
            .unwrap();
        std::thread::sleep(Duration::from_micros(round * 7919 % 30_000 + 500 * round));
        child.kill().unwrap();
        let outcome = Outcome::of(child);
        if outcome.code != -9 {
            assert!(round > 3, "the search was too short to be killed");
            return outcome.ok();
        }
    }
    unreachable!("the rounds get longer until one is enough")
}

#[test]
fn a_count_is_exact_after_many_kills() {
    let sandbox = Sandbox::new();
    sandbox.write("p.dlx", langford(12));
    assert_eq!(
        despite_kills(&sandbox, "cover count p.dlx --checkpoint c"),
        "216288\n"
    );
}

#[test]
fn a_count_by_symmetry_is_exact_after_many_kills() {
    let sandbox = Sandbox::new();
    sandbox.write("p.dlx", latin(6));
    assert_eq!(
        despite_kills(
            &sandbox,
            "cover count p.dlx --method symmetry --checkpoint c"
        ),
        "812851200\n"
    );
}

#[test]
fn a_listing_has_each_solution_once_after_many_kills() {
    let sandbox = Sandbox::new();
    sandbox.write("p.dlx", langford(12));
    despite_kills(
        &sandbox,
        "cover solve p.dlx --all --format json --output all --checkpoint c",
    );
    let expected = sandbox.run("cover solve p.dlx --all --format json").ok();
    assert!(
        sorted_lines(&sandbox.read("all")) == sorted_lines(&expected)
            && !sandbox.has("all.partial")
    );
    sandbox
        .run("cover solve p.dlx --all --format json --output all --checkpoint c")
        .ok();
    assert_eq!(sandbox.read("all").len(), expected.len());
}

#[test]
fn signals_save_what_is_known() {
    for (name, code) in [("INT", -2), ("TERM", 143), ("HUP", 143)]
        .into_iter()
        .take(2 + usize::from(cfg!(target_os = "linux")))
    {
        let sandbox = Sandbox::new();
        sandbox.write("p.dlx", langford(20));
        let child = sandbox
            .command("cover count p.dlx --checkpoint c --checkpoint-every 10ms")
            .spawn()
            .unwrap();
        while !sandbox.has("c") {
            std::thread::sleep(Duration::from_millis(5));
        }
        signal(&child, name);
        assert_eq!(
            Outcome::of(child).ended(code, "partial result"),
            "unknown\n"
        );
        sandbox
            .run("cover count p.dlx --checkpoint c --timeout 20ms")
            .ended(3, "the same command resumes");
    }
}

#[test]
fn ctrl_c_kills_a_run_that_waits_for_input() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command("sudoku solve").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    std::io::Write::write_all(&mut input, format!("{}\n", ".".repeat(81)).as_bytes()).unwrap();
    std::io::Read::read_exact(child.stdout.as_mut().unwrap(), &mut [0; 81]).unwrap();
    signal(&child, "INT");
    Outcome::of(child).ended(-2, "");
}

#[test]
#[cfg(target_os = "linux")]
fn signals_that_were_ignored_stay_so() {
    let sandbox = Sandbox::new();
    sandbox.write("p.dlx", langford(20));
    let script =
        "trap '' INT HUP; \"$0\" cover count p.dlx --checkpoint c --checkpoint-every 5ms --timeout 1s &
                  until [ -e c ]; do sleep 0.01; done; kill -INT $!; kill -HUP $!; wait $!";
    sandbox.shell(script).ended(3, "timed out");
}

#[test]
fn a_limit_holds_while_the_problem_is_being_read() {
    let sandbox = Sandbox::new();
    let mut child = sandbox
        .command("cover count --timeout 10ms")
        .spawn()
        .unwrap();
    let _unfinished = child.stdin.take();
    assert_eq!(Outcome::of(child).ended(3, "timed out"), "unknown\n");
}

#[test]
fn an_unfinished_rerun_keeps_a_finished_result() {
    let sandbox = Sandbox::new();
    sandbox
        .run("cover split examples/rota.dlx --jobs 1 --dir .")
        .ok();
    sandbox
        .run("cover count 0001.job --format json -o result --timeout 0")
        .ended(3, "timed out");
    sandbox.run("cover merge result").ended(2, "unfinished");
    for (flags, code) in [("", 0), (" --timeout 0", 3), (" --limit 1", 0)] {
        sandbox
            .run(&format!(
                "cover count 0001.job --format json -o result{flags}"
            ))
            .ended(code, "");
        assert_eq!(sandbox.run("cover merge result").ok(), "57\n");
    }
}

#[test]
fn the_script_for_slurm_runs_the_job_of_its_index_and_no_other() {
    let sandbox = Sandbox::new();
    let manual = include_str!("../../docs/long-runs.md");
    let script = manual
        .split("```")
        .find_map(|block| block.strip_prefix("sh\n#!/bin/bash"))
        .unwrap();
    sandbox.write(
        "count.sbatch",
        script.replace("exec dlx", &format!("exec '{DLX}'")),
    );
    sandbox
        .run("cover split examples/rota.dlx --jobs 2 --dir jobs")
        .ok();
    let task = |id| {
        sandbox.shell(&format!(
            "SLURM_CPUS_PER_TASK=1 SLURM_ARRAY_TASK_ID={id} bash count.sbatch"
        ))
    };
    for id in [0, 3] {
        task(id).ended(2, "there is no job");
    }
    task(1).ok();
    assert!(sandbox.has("jobs/0001.result") && !sandbox.has("jobs/0002.result"));
}

#[test]
fn a_signal_ends_a_run_whose_reader_has_stalled() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command("queens solve 30 --all").spawn().unwrap();
    let mut stalled = BufReader::new(child.stdout.take().unwrap());
    stalled.read_line(&mut String::new()).unwrap();
    std::thread::sleep(Duration::from_millis(300));
    signal(&child, "TERM");
    assert_eq!(child.wait().unwrap().code(), Some(143));
}

#[test]
fn a_wrong_checkpoint_is_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox
        .run("cover count examples/rota.dlx --checkpoint c")
        .ok();
    let good = sandbox.read("c");
    let cases = [
        (good.clone(), "count examples/matrix.csv", "another problem"),
        (good.clone(), "count examples/rota.dlx --force 0", "--force"),
        (
            good.clone(),
            "solve examples/rota.dlx --all --output all",
            "it was made by `count`",
        ),
        (
            good.replace("\"57\"", "\"58\""),
            "count examples/rota.dlx",
            "checksum",
        ),
        (
            good.replace("\"version\":1", "\"version\":3"),
            "count examples/rota.dlx",
            "version 3",
        ),
        (good[..40].to_owned(), "count examples/rota.dlx", "damaged"),
        (String::new(), "count examples/rota.dlx", "damaged"),
    ];
    for (content, command, reason) in cases {
        sandbox.write("c", &content);
        assert_eq!(
            sandbox
                .run(&format!("cover {command} --checkpoint c"))
                .ended(2, reason),
            ""
        );
        assert_eq!(sandbox.read("c"), content);
    }
}

#[test]
fn a_failed_write_is_reported_and_leaves_the_last_good_checkpoint() {
    let sandbox = Sandbox::new();
    sandbox.write("p.dlx", langford(11));
    let command =
        "cover solve p.dlx --all --output all --checkpoint c --checkpoint-every 5ms --engine links";
    // A limit on the size of files stands in for a full disk.
    let limited = Command::new("sh")
        .args([
            "-c",
            &format!("trap '' XFSZ; ulimit -f 4000; exec \"$0\" {command}"),
            DLX,
        ])
        .current_dir(sandbox.path())
        .output()
        .unwrap();
    assert!(
        limited.status.code() == Some(2)
            && String::from_utf8_lossy(&limited.stderr).contains("cannot write all.partial"),
        "{limited:?}"
    );
    assert!(sandbox.has("c") && !sandbox.has("all"));
    sandbox.run(command).ok();
    assert_eq!(sandbox.read("all").split("\n\n").count(), 35_584);
}

#[test]
fn jobs_partition_the_solutions_and_merge_checks_them() {
    let sandbox = Sandbox::new();
    sandbox.write("p.dlx", langford(8));
    let jobs = sandbox.run("cover split p.dlx --jobs 5 --dir jobs").ok();
    let each = |command: &str| {
        jobs.lines()
            .map(|job| {
                sandbox
                    .run(&format!("cover {command} {job} --format json"))
                    .out
            })
            .collect::<Vec<_>>()
    };
    assert_eq!(
        sorted_lines(&each("solve --all").concat()),
        sorted_lines(&sandbox.run("cover solve p.dlx --all --format json").ok())
    );
    let results = each("count");
    assert_eq!(
        (
            results.len(),
            sandbox
                .pipe("cover merge", results.concat() + &results[1])
                .ok()
        ),
        (5, "300\n".to_owned())
    );

    sandbox
        .run("cover split p.dlx --jobs 6 --dir jobs")
        .ended(2, "is not a job of this split");
    sandbox.run("cover split p.dlx --jobs 6 --dir others").ok();
    let last_replaced = |by: String| sandbox.pipe("cover merge", results[..4].concat() + &by);
    last_replaced(String::new()).ended(2, "part 5 of 5 is missing");
    last_replaced(each("count --timeout 0").remove(4)).ended(2, "part 5 is unfinished");
    last_replaced(each("count --limit 1").remove(4)).ended(2, "part 5 is unfinished");
    last_replaced(
        sandbox
            .run("cover count others/0005.job --format json")
            .ok(),
    )
    .ended(2, "foreign");
    last_replaced(results[4].replace("\"count\":\"", "\"count\":\"1")).ended(2, "damaged");
    last_replaced("17\n".to_owned()).ended(2, "--format json");
}

/// `tests/stored/v1` was written by the first release, and must never be written again.
#[test]
fn files_of_format_version_1_still_open() {
    let sandbox = Sandbox::new();
    sandbox.copy("tests/stored/v1", ".");
    assert_eq!(
        sandbox
            .run("cover count langford12.dlx --checkpoint count.checkpoint")
            .ok(),
        "216288\n"
    );
    sandbox
        .run("cover solve sparse.dlx --all --output sparse.out --checkpoint solve.checkpoint")
        .ok();
    assert_eq!(
        sorted_lines(&sandbox.read("sparse.out")),
        sorted_lines(&sandbox.run("cover solve sparse.dlx --all").ok())
    );
    sandbox
        .run("cover count 0002.job --format json --output 0002.result")
        .ok();
    assert_eq!(
        sandbox.run("cover merge 0001.result 0002.result").ok(),
        "57\n"
    );
    sandbox
        .run("cover merge 0001.result 0002.result conflicting.result")
        .ended(2, "part 1 is in conflict");
}
