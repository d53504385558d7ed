//! Checks on the test data in the directory that `DLX_DATA` names. `.ci/run` runs them.

use std::fs;
use std::path::PathBuf;

use crate::proofs::checked;
use crate::{Outcome, Sandbox};

fn data(path: &str) -> PathBuf {
    PathBuf::from(
        std::env::var_os("DLX_DATA").expect("DLX_DATA names the directory of the test data"),
    )
    .join(path)
}

fn read(path: &str) -> String {
    fs::read_to_string(data(path)).unwrap()
}

fn run(command: &str, path: &str) -> Outcome {
    Outcome::of(
        Sandbox::new()
            .command(command)
            .arg(data(path))
            .spawn()
            .unwrap(),
    )
}

/// The files of a directory, as paths within the data.
fn files(directory: &str) -> Vec<String> {
    let names: Vec<String> = fs::read_dir(data(directory))
        .unwrap()
        .map(|entry| format!("{directory}/{}", entry.unwrap().file_name().display()))
        .collect();
    assert!(!names.is_empty());
    names
}

#[test]
#[ignore = "needs DLX_DATA"]
fn sudominoku() {
    for name in ["sample", "contest", "ten", "sparse"] {
        assert!(
            run("sudominoku solve", &format!("sudominoku/{name}.in")).ok()
                == read(&format!("sudominoku/{name}.out")),
            "{name}"
        );
    }
    for engine in ["auto", "links", "bits"] {
        assert_eq!(
            run(
                &format!("sudominoku count --engine {engine}"),
                "sudominoku/mixed.in"
            )
            .ok(),
            read("sudominoku/mixed.grids")
        );
        assert_eq!(
            run(
                &format!("sudominoku count --engine {engine} --tilings"),
                "sudominoku/mixed.in"
            )
            .ok(),
            read("sudominoku/mixed.tilings")
        );
    }
    for file in files("sudominoku/awkward") {
        let out = run("sudominoku solve", &file).ended(file.contains("none-").into(), "");
        let sandbox = Sandbox::new();
        sandbox.write("puzzle", read(&file));
        assert_eq!(
            sandbox.pipe("sudominoku check puzzle --answer -", out).ok(),
            "Puzzle 1: correct\n"
        );
    }
}

#[test]
#[ignore = "needs DLX_DATA"]
fn cover() {
    for row in read("cover/small/expected.tsv").lines().skip(1) {
        let (file, count) = row.split_once('\t').unwrap();
        let (code, expected) = if count == "error" {
            (2, String::new())
        } else {
            (0, format!("{count}\n"))
        };
        for flags in ["--engine links", "--engine bits", "--method memo"] {
            assert_eq!(
                run(
                    &format!("cover count {flags}"),
                    &format!("cover/small/{file}")
                )
                .ended(code, ""),
                expected,
                "{file}"
            );
        }
    }
    for row in read("cover/knuth/expected.tsv")
        .lines()
        .skip(1)
        .map(|row| row.split('\t').collect::<Vec<_>>())
    {
        assert_eq!(
            run("cover count", &format!("cover/knuth/{}", row[0]))
                .ok()
                .trim(),
            row[1],
            "{}",
            row[0]
        );
    }
}

#[test]
#[ignore = "needs DLX_DATA"]
fn sudoku() {
    assert_eq!(
        run("sudoku solve", "sudoku/boj2580.in").ok(),
        read("sudoku/boj2580.out")
    );
    assert_eq!(
        run("sudoku solve --smallest", "sudoku/boj2239.in").ok(),
        read("sudoku/boj2239.out")
    );
    let counts: String = read("sudoku/with-counts.txt")
        .lines()
        .map(|line| format!("{}\n", line.split(':').nth(1).unwrap()))
        .collect();
    assert_eq!(run("sudoku count", "sudoku/with-counts.txt").ok(), counts);
    for file in files("sudoku/killer") {
        let sandbox = Sandbox::new();
        sandbox.write("cages", read(&file));
        assert_eq!(
            sandbox
                .pipe("sudoku count --cages cages", "0".repeat(81))
                .ok(),
            "1\n",
            "{file}"
        );
    }
    for file in files("sudoku/forms")
        .into_iter()
        .chain(["17-clue", "top1465", "hardest-1106"].map(|name| format!("sudoku/{name}.txt")))
    {
        let text = read(&file);
        let out = run("sudoku solve --format line", &file).ok();
        let grids = |text: &str| {
            dlx_sudoku::parse(text.as_bytes(), None)
                .map(|entry| entry.unwrap().puzzle)
                .collect::<Vec<_>>()
        };
        let puzzles = grids(&text);
        let solutions = grids(&out);
        assert!(
            puzzles.len() == solutions.len()
                && puzzles
                    .iter()
                    .zip(&solutions)
                    .all(|(puzzle, solution)| puzzle.verify(solution.givens()).is_ok()),
            "{file}"
        );
    }
}

#[test]
#[ignore = "needs a release build"]
fn pentominoes_in_the_largest_box() {
    assert_eq!(
        Sandbox::new()
            .run("polyomino count --board 3x4x5 --distinct")
            .ok(),
        "3940\n"
    );
}

#[test]
#[ignore = "needs DLX_DATA"]
fn alphabet() {
    for file in files("alphabet")
        .iter()
        .filter(|file| file.ends_with(".in"))
    {
        assert_eq!(
            run("alphabet solve", file).ok(),
            read(&file.replace(".in", ".out")),
            "{file}"
        );
    }
}

fn rows(path: &str) -> Vec<Vec<String>> {
    read(path)
        .lines()
        .skip(1)
        .map(|row| row.split('\t').map(str::to_owned).collect())
        .collect()
}

#[test]
#[ignore = "needs DLX_DATA"]
fn reported_files() {
    for row in rows("reported/expected.tsv") {
        let outcome = Outcome::of(
            Sandbox::new()
                .command(&row[1])
                .current_dir(data("reported"))
                .spawn()
                .unwrap(),
        );
        let got = if outcome.code == 2 {
            "refused"
        } else {
            outcome.out.trim()
        };
        assert!(
            row[2].split(" or ").any(|expected| expected == got),
            "{row:?}: {outcome:?}"
        );
    }
}

#[test]
#[ignore = "needs DLX_DATA"]
fn airline_crews() {
    for row in rows("cover/airline/expected.tsv") {
        let out = run("cover cheapest", &format!("cover/airline/{}", row[0])).ok();
        assert!(out.starts_with(&format!("| cost {}\n", row[3])), "{row:?}");
    }
}

#[test]
#[ignore = "needs DLX_DATA"]
fn covering_and_miplib_files() {
    for row in rows("cover/covering/expected.tsv") {
        let outcome = run(
            &format!(
                "cover cheapest --timeout 3s --format json --input {}",
                row[1]
            ),
            &format!("cover/covering/{}", row[0]),
        );
        check_against(&outcome, &row[2], row[3] == "yes", 1);
    }
    for row in rows("cover/miplib/expected.tsv") {
        let outcome = run(
            "cover cheapest --timeout 5s --format json",
            &format!("cover/miplib/{}", row[0]),
        );
        match &*row[1] {
            "refused" => _ = outcome.ended(2, "expected only binary"),
            optimum => check_against(&outcome, optimum, true, 1),
        }
    }
}

/// No bound passes a known solution, and no cost passes a proved one.
fn check_against(outcome: &Outcome, known: &str, is_proved: bool, sign: i64) {
    let record = &crate::json_lines(&outcome.out)[0];
    let [cost, bound] =
        ["cost", "bound"].map(|key| sign * record[key].as_str().unwrap().parse::<i64>().unwrap());
    let known = sign * known.parse::<i64>().unwrap();
    assert!(
        bound <= known && bound <= cost && (!is_proved || cost >= known),
        "{outcome:?}"
    );
}

#[test]
#[ignore = "needs DLX_DATA"]
fn plans() {
    for row in rows("cover/planning.tsv") {
        let sandbox = Sandbox::new();
        let tool = |name| {
            let mut command = std::process::Command::new("python3");
            command.arg(data(&format!("../tools/{name}")));
            command
        };
        sandbox.write(
            "plan.dlx",
            tool("make-hard")
                .args(row[1].split(' '))
                .output()
                .unwrap()
                .stdout,
        );
        let (flag, verb, sign) = if row[0] == "maximize" {
            ("--maximize", "verify-gain", -1)
        } else {
            ("", "verify", 1)
        };
        let outcome = sandbox.run(&format!(
            "cover cheapest plan.dlx --timeout 3s --format json {flag}"
        ));
        check_against(&outcome, &row[2], row[3] == "yes", sign);
        sandbox.write("found", &outcome.out);
        let found = std::fs::File::open(sandbox.path().join("found")).unwrap();
        let verified = tool("reference")
            .args([verb, "plan.dlx"])
            .current_dir(sandbox.path())
            .stdin(found)
            .output()
            .unwrap();
        assert_eq!(
            crate::json_lines(&outcome.out)[0]["cost"],
            String::from_utf8_lossy(&verified.stdout).trim(),
            "{row:?}"
        );
    }
}

/// A problem from one of the programs in `tools`, beside the data.
fn made(tool: &str, arguments: &str) -> Vec<u8> {
    let maker = data(&format!("../tools/{tool}"));
    std::process::Command::new("python3")
        .arg(maker)
        .args(arguments.split(' '))
        .output()
        .unwrap()
        .stdout
}

#[test]
#[ignore = "needs DLX_DATA"]
fn symmetric_problems() {
    for row in rows("cover/symmetric.tsv") {
        let problem = made(&row[0], &row[1]);
        let count = |flags| {
            Sandbox::new()
                .pipe(&format!("cover count --timeout 5m {flags}"), &problem)
                .ok()
        };
        for flags in ["--threads 1", "--threads 3 --method symmetry"] {
            assert_eq!(count(flags).trim(), row[2], "{row:?}");
        }
        assert!(
            row[3] == "-" || count("--distinct").trim() == row[3],
            "{row:?}"
        );
    }
}

#[test]
#[ignore = "needs DLX_DATA"]
fn hard_problems() {
    for row in rows("cover/hard.tsv") {
        let outcome = Sandbox::new().pipe(
            &format!("cover {} --threads 1 --timeout 5m", row[0]),
            made(&row[1], &row[2]),
        );
        let out = outcome.ended((row[3] == "none").into(), "");
        assert!(
            row[0] == "solve" || out.starts_with(&format!("| cost {}\n", row[3])),
            "{row:?}"
        );
    }
}

#[test]
#[ignore = "needs DLX_DATA and VERIPB"]
fn proofs() {
    let sandbox = Sandbox::new();
    for row in rows("cover/hard.tsv").iter().filter(|row| row[3] == "none") {
        sandbox.write("problem", made(&row[1], &row[2]));
        let verdict = checked(&sandbox, "solve", "").1;
        assert!(
            ["UNSATISFIABLE", "BOUNDS INF <= obj <= INF"].contains(&&*verdict),
            "{row:?}: {verdict}"
        );
    }
    sandbox.write("problem", made("make-hard", "design 16 6 1"));
    assert_eq!(checked(&sandbox, "solve", "").1, "UNSATISFIABLE");
    for row in rows("cover/airline/expected.tsv")
        .iter()
        .filter(|row| row[0].starts_with("nw"))
    {
        sandbox.write("problem", read(&format!("cover/airline/{}", row[0])));
        assert_eq!(
            checked(&sandbox, "cheapest", "").1,
            format!("BOUNDS {0} <= obj <= {0}", row[3])
        );
    }
    // Most of these are stopped, and then it is the bound that is printed that must be proved.
    for row in rows("cover/planning.tsv") {
        sandbox.write("problem", made("make-hard", &row[1]));
        let (flags, sign) = if row[0] == "maximize" {
            ("--maximize", "-")
        } else {
            ("", "")
        };
        let (outcome, verdict) = checked(&sandbox, "cheapest --timeout 1s --format json", flags);
        match &crate::json_lines(&outcome.out)[..] {
            [record] => {
                let [bound, cost] = ["bound", "cost"].map(|key| record[key].as_str().unwrap());
                assert_eq!(
                    verdict,
                    format!("BOUNDS {sign}{bound} <= obj <= {sign}{cost}")
                );
            }
            _ => assert!(
                outcome.code == 3 && (verdict.ends_with(" INF") || verdict == "NO CONCLUSION")
            ),
        }
    }
}
