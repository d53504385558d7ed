//! `compare`: what it searches, what it checks, and how it tells.

use crate::{Sandbox, json_lines};

const ENGINES: [&str; 4] = ["backtrack", "links", "bits", "auto"];

fn names(rows: &[serde_json::Value]) -> Vec<&str> {
    rows.iter()
        .map(|row| row["engine"].as_str().unwrap())
        .collect()
}

#[test]
fn every_puzzle_has_its_rows() {
    let sandbox = Sandbox::new();
    let cases: [(&str, &[&str]); 4] = [
        ("sudominoku compare examples/puzzles.txt", &ENGINES),
        ("sudoku compare examples/sudoku.txt --puzzle 1", &ENGINES),
        (
            "queens compare 6",
            &[
                "brute-force",
                "permutations",
                "backtrack",
                "links",
                "bits",
                "auto",
            ],
        ),
        (
            "alphabet compare examples/letters.txt",
            &["backtrack", "auto"],
        ),
    ];
    for (command, engines) in cases {
        let rows = json_lines(&sandbox.run(&format!("{command} --format json")).ok());
        assert_eq!(names(&rows), engines);
        for row in rows {
            assert!(
                row["checked"] != 0 && row["nodes"] != "0" && row["speed_up"].is_f64(),
                "{row}"
            );
            assert!(
                row.get("size").is_none() && row.get("spread").is_some(),
                "{row}"
            );
        }
    }
}

#[test]
fn links_takes_the_nodes_of_a_trace_of_the_export() {
    let sandbox = Sandbox::new();
    for puzzle in [
        "sudominoku VERB examples/puzzles.txt --puzzle 3",
        "sudoku VERB examples/sudoku.txt --puzzle 1",
    ] {
        let rows = json_lines(
            &sandbox
                .run(&(puzzle.replace("VERB", "compare") + " --format json"))
                .ok(),
        );
        let trace = sandbox
            .pipe(
                "cover solve --trace",
                sandbox.run(&puzzle.replace("VERB", "export")).ok(),
            )
            .err;
        assert_eq!(
            rows[1]["nodes"],
            trace.matches("try option").count().to_string()
        );
    }
}

#[test]
fn sizes_are_grouped_in_every_format() {
    let sandbox = Sandbox::new();
    sandbox
        .run("sudominoku generate --dominoes 30..32 --count 2 --seed 1 --output sweep.txt")
        .ok();
    let rows = json_lines(
        &sandbox
            .run("sudominoku compare sweep.txt --by-size --format json")
            .ok(),
    );
    let sizes = Vec::from_iter(rows.iter().map(|row| row["size"].as_u64().unwrap()));
    assert_eq!(sizes, [[30; 4], [31; 4], [32; 4]].concat());
    assert!(rows.iter().all(|row| row["checked"] == 2));

    let csv = sandbox
        .run("sudominoku compare sweep.txt --by-size --format csv")
        .ok();
    let keys = Vec::from_iter(rows[0].as_object().unwrap().keys().map(String::as_str));
    assert_eq!(
        (csv.lines().next(), csv.lines().count()),
        (Some(&*keys.join(",")), 13)
    );

    let svg = sandbox.run("queens compare 4..5 --format svg").ok();
    assert_eq!(svg.matches("<polyline").count(), 2 * 6);
    assert_eq!(
        sandbox
            .run("queens compare 4 --format svg")
            .ok()
            .matches("<polyline")
            .count(),
        0
    );
    assert!(
        sandbox
            .run("queens compare 4..4")
            .ok()
            .starts_with("size  engine")
    );
    sandbox
        .run("queens compare 5..4")
        .ended(2, "smaller number first");
    sandbox
        .run("sudominoku generate --dominoes 30..37")
        .ended(2, "from 0 to 36");
}

#[test]
fn a_timeout_is_told_in_words() {
    let table = Sandbox::new()
        .run("queens compare 30 --timeout 10ms")
        .ended(3, "");
    let links = table
        .lines()
        .find(|line| line.starts_with("links"))
        .unwrap();
    assert!(
        links.contains("over ") && links.contains("unknown") && links.ends_with("1 timed out"),
        "{table}"
    );
}

#[cfg(unix)]
mod with {
    use super::*;
    use crate::{DLX, Outcome};

    fn compare(sandbox: &Sandbox, arguments: &str, program: &str) -> Outcome {
        Outcome::of(
            sandbox
                .command(arguments)
                .args(["--with", program])
                .spawn()
                .unwrap(),
        )
    }

    #[test]
    fn a_right_program_gets_a_row() {
        let sandbox = Sandbox::new();
        sandbox.write(
            "small.txt",
            "...3..4114..3...\n12.....3........\n..3412.........1\n",
        );
        sandbox.write("none.txt", "12....3...4.....\n...3..4114..3...\n");
        let cases = [
            ("sudominoku", "examples/puzzles.txt"),
            ("sudominoku", "examples/puzzles.txt --puzzle 2"),
            ("sudoku", "small.txt --by-size"),
            ("sudoku", "none.txt"),
        ];
        for (family, input) in cases {
            let program = format!("'{DLX}' {family} solve");
            let rows = json_lines(
                &compare(
                    &sandbox,
                    &format!("{family} compare {input} --format json"),
                    &program,
                )
                .ok(),
            );
            assert_eq!(names(&rows[..5]), [&ENGINES[..], &[&program]].concat());
            assert!(rows[4]["nodes"].is_null() && rows[4]["checked"] == rows[0]["checked"]);
        }
    }

    #[test]
    fn a_wrong_program_is_caught() {
        let sandbox = Sandbox::new();
        let right = sandbox.run("sudominoku solve examples/puzzles.txt").ok();
        sandbox.write(
            "swapped",
            right.replace('1', "x").replace('2', "1").replace('x', "2"),
        );
        sandbox.write("twice", right.repeat(2));
        sandbox.write("denial", "no solution\n".repeat(3));
        for (program, said) in [
            ("cat swapped", "puzzle 1: cat swapped is wrong"),
            ("cat twice", "more after this last answer"),
            ("cat denial", "it finds no solution, but backtrack does"),
            (
                "sh -c 'echo oh dear >&2; exit 7'",
                "exit status: 7, after it said \"oh dear\"",
            ),
            ("yes", "in its output"),
            ("echo > made; true", "is wrong"),
        ] {
            compare(&sandbox, "sudominoku compare examples/puzzles.txt", program).ended(1, said);
        }
        assert!(!sandbox.has("made"));
        compare(
            &sandbox,
            "sudominoku compare examples/puzzles.txt",
            "./absent",
        )
        .ended(2, "cannot start ./absent");
        let late = compare(
            &sandbox,
            "sudominoku compare examples/puzzles.txt --puzzle 1 --timeout 50ms",
            "sleep 60",
        );
        assert!(
            late.ended(3, "")
                .lines()
                .any(|line| line.starts_with("sleep 60") && line.contains("timed out"))
        );
    }

    #[test]
    fn its_name_stays_text() {
        let sandbox = Sandbox::new();
        sandbox.write("=<b>,", format!("#!/bin/sh\nexec '{DLX}' sudoku solve\n"));
        sandbox.write("small.txt", "...3..4114..3...\n");
        let line = "chmod +x =*; PATH=.:$PATH; for f in csv svg; do dlx sudoku compare small.txt --with '=<b>,' --format $f; done";
        let out = sandbox.shell(line).ok();
        assert!(
            out.contains("\n\"'=<b>,\",") && out.contains(">=&lt;b&gt;,</text>"),
            "{out}"
        );
    }
}
