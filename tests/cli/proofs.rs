//! `--proof`. The tests that are ignored have their proofs checked by the program that `VERIPB` names.

use std::process::Command;

use crate::{Outcome, Sandbox, json_lines, langford, officers};

fn conclusion(sandbox: &Sandbox) -> String {
    let proof = sandbox.read("proof");
    let (_, last) = proof
        .strip_suffix(";\nend pseudo-Boolean proof;\n")
        .unwrap()
        .rsplit_once("\nconclusion ")
        .unwrap();
    // The hints are left out.
    let words = Vec::from_iter(last.split(' ').filter(|word| !word.contains('x')));
    let kept = (0..words.len()).filter(|&at| words[at] != ":" && (at == 0 || words[at - 1] != ":"));
    Vec::from_iter(kept.map(|at| words[at])).join(" ")
}

const MPS: &str = "NAME\nOBJSENSE\n MAX\nROWS\n N c\n L r\nCOLUMNS\n a c 3 r 1\n b c 5 r 1\nRHS\n s r 1\nBOUNDS\n BV s a\n BV s b\nENDATA\n";

/// A problem, a verb, the flags that `export` shares, the exit code and the conclusion.
const CASES: [(&str, &str, &str, i32, &str); 14] = [
    ("a b c\na b\nb c\na c\n", "solve", "", 1, "UNSAT"),
    ("a b c\na b\nb c\na c\n", "cheapest", "", 1, "UNSAT"),
    (
        "a b c\na b\nb c\na c\n",
        "cheapest",
        "--unit-costs",
        1,
        "BOUNDS INF INF",
    ),
    ("a b\na\nb\na b\n", "solve", "--forbid 0", 0, "SAT"),
    ("a b\na\nb\na b\n", "cheapest", "--force 0", 0, "SAT"),
    (
        "a b\na\nb\na b\n",
        "solve",
        "--force 0 --forbid 1",
        1,
        "UNSAT",
    ),
    (
        "a b\na |1.5\nb |-4\na b |0.25\n",
        "solve",
        "--force 2",
        0,
        "BOUNDS -400 25",
    ),
    (
        "a b\na |1.5\nb |-4\na b |0.25\n",
        "cheapest",
        "",
        0,
        "BOUNDS -250 -250",
    ),
    (
        "a b\na |1.5\nb |-4\na b |0.25\n",
        "cheapest",
        "--maximize",
        0,
        "BOUNDS -25 -25",
    ),
    ("2|a|50\na |3\n", "cheapest", "", 0, "BOUNDS 53 53"),
    ("2|a|50\na |3\n", "cheapest", "--hard", 1, "BOUNDS INF INF"),
    ("2|a|50\na |3\n", "solve", "", 1, "BOUNDS INF INF"),
    (
        "2|a|50\na\n",
        "solve",
        "--ignore-soft --force 0",
        0,
        "BOUNDS 0 50",
    ),
    (MPS, "solve", "--force 0", 0, "BOUNDS -8 -3"),
];

#[test]
fn a_proof_concludes_with_the_answer() {
    for (problem, verb, flags, code, concluded) in CASES {
        let sandbox = Sandbox::new();
        let plain = sandbox
            .pipe(&format!("cover {verb} {flags}"), problem)
            .ended(code, "");
        assert_eq!(
            sandbox
                .pipe(&format!("cover {verb} {flags} --proof proof"), problem)
                .ended(code, ""),
            plain
        );
        assert_eq!(conclusion(&sandbox), concluded, "{verb} {flags} {problem}");
    }
}

#[test]
fn a_run_that_is_stopped_leaves_a_whole_proof() {
    let sandbox = Sandbox::new();
    sandbox.write("officers", officers());
    sandbox
        .run("cover solve officers --proof proof --timeout 200ms")
        .ended(3, "timed out");
    assert_eq!(conclusion(&sandbox), "NONE");
    // This one never gets to the end of its input.
    sandbox.write("proof", "old");
    let mut child = sandbox
        .command("cover cheapest --proof proof --timeout 50ms")
        .spawn()
        .unwrap();
    let _open = child.stdin.take();
    Outcome::of(child).ended(3, "timed out");
    assert_eq!(conclusion(&sandbox), "NONE");

    let record = &json_lines(
        &sandbox
            .run("cover cheapest examples/ward.dlx --proof proof --gap 90% --format json")
            .ok(),
    )[0];
    assert_eq!(
        conclusion(&sandbox),
        format!(
            "BOUNDS {} {}",
            record["bound"].as_str().unwrap(),
            record["cost"].as_str().unwrap()
        )
    );
}

#[test]
fn what_is_refused_leaves_the_old_file() {
    let sandbox = Sandbox::new();
    sandbox.write("proof", "old");
    sandbox.write("start", "");
    for (words, said) in [
        ("solve examples/rota.dlx --all", "--all"),
        ("solve examples/rota.dlx --limit 2", "--limit"),
        ("solve examples/rota.dlx --distinct", "--distinct"),
        ("solve examples/rota.dlx --trace", "--trace"),
        ("cheapest examples/rota.dlx --limit 2", "--limit"),
        (
            "cheapest examples/rota.dlx --start start --change-cost 1",
            "--change-cost",
        ),
        ("solve examples/rota.dlx --output proof", "cannot both be"),
        (
            "solve examples/rota.dlx --force 0 --forbid 0",
            "both forced and forbidden",
        ),
        ("solve proof", "is an input"),
        ("cheapest examples/rota.dlx --start proof", "is an input"),
        ("solve missing.dlx", "missing.dlx"),
    ] {
        sandbox
            .run(&format!("cover {words} --proof proof"))
            .ended(2, said);
        assert_eq!(sandbox.read("proof"), "old");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_or_an_interruption_leaves_no_half_of_a_proof() {
    let sandbox = Sandbox::new();
    sandbox.write("langford", langford(22));
    sandbox.write("proof", "old");
    let endless = "cover solve langford --engine links --proof";
    sandbox
        .run(&format!("{endless} /dev/full"))
        .ended(2, "cannot write /dev/full: No space left");
    sandbox
        .shell(&format!("trap '' XFSZ; ulimit -f 300; dlx {endless} proof"))
        .ended(2, "cannot write proof");
    let child = sandbox
        .command(&format!("{endless} proof"))
        .spawn()
        .unwrap();
    std::thread::sleep(std::time::Duration::from_millis(300));
    crate::signal(&child, "TERM");
    assert_ne!(Outcome::of(child).code, 0);
    assert_eq!(sandbox.read("proof"), "old");
}

/// Runs a verb on the file `problem` with a proof, and gives the outcome and what VeriPB has verified.
pub fn checked(sandbox: &Sandbox, verb: &str, flags: &str) -> (Outcome, String) {
    let hard = if verb == "solve" && !flags.contains("--ignore-soft") {
        "--hard"
    } else {
        ""
    };
    sandbox
        .run(&format!(
            "cover export problem {flags} {hard} --format opb --output formula.opb"
        ))
        .ok();
    let outcome = sandbox.run(&format!("cover {verb} problem {flags} --proof proof"));
    let mut checker = Command::new(std::env::var_os("VERIPB").expect("VERIPB names the checker"));
    let output = checker
        .args(["formula.opb", "proof"])
        .current_dir(sandbox.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{verb} {flags}: {output:?}");
    (
        outcome,
        String::from_utf8(output.stdout)
            .unwrap()
            .split_once("s VERIFIED ")
            .unwrap()
            .1
            .trim()
            .to_owned(),
    )
}

#[test]
#[ignore = "needs VERIPB"]
fn the_checker_reads_the_formula_that_export_writes() {
    for (problem, verb, flags, _, concluded) in CASES {
        let sandbox = Sandbox::new();
        sandbox.write("problem", problem);
        let verdict = checked(&sandbox, verb, flags).1;
        assert_eq!(
            verdict.replace("ISFIABLE", "").replace("<= obj <= ", ""),
            concluded
        );
    }
}
