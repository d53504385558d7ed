//! The puzzle commands: batches, exit codes, formats.

use std::io::{BufRead, BufReader, Write};

use crate::{Outcome, Sandbox, json_lines};

const UNSOLVABLE: &str = "0\nG8 F6 D8 H2 D6 F7 E8 C4 B7\n";
const INVALID: &str = "1\n3 A1 3 A2\nH5 A9 E5 F5 A7 H7 C7 G4 B3\n";
/// It has far too many grids to count.
const ENDLESS: &str = "0\nD3 E4 F5 D4 B7 G5 B6 G1 I3\n";

#[test]
fn every_engine_and_thread_count_gives_the_same_answers() {
    let sandbox = Sandbox::new();
    sandbox
        .run("sudominoku generate --count 150 --dominoes 16 --seed 5 --threads 3 --output many.txt")
        .ok();
    assert_eq!(
        sandbox
            .run("sudominoku generate --count 150 --dominoes 16 --seed 5 --threads 1")
            .ok(),
        sandbox.read("many.txt")
    );
    let expected = sandbox
        .run("sudominoku solve many.txt --engine backtrack --threads 1")
        .ok();
    assert_eq!(expected.lines().count(), 1500);
    for flags in [
        "--engine links --threads 5",
        "--engine bits --threads 1",
        "--threads 16",
    ] {
        assert_eq!(
            sandbox
                .run(&format!("sudominoku solve many.txt {flags}"))
                .ok(),
            expected,
            "{flags}"
        );
    }
    assert_eq!(
        sandbox.run("sudominoku count many.txt").ok(),
        "1\n".repeat(150)
    );
    assert_eq!(
        sandbox
            .pipe("sudominoku check many.txt --answer -", &expected)
            .ok()
            .matches(": correct")
            .count(),
        150
    );
}

#[test]
fn a_bad_puzzle_keeps_its_number_and_the_worst_outcome_is_the_exit_code() {
    let sandbox = Sandbox::new();
    let good = sandbox.run("sudominoku generate --seed 1").ok();
    let out = sandbox
        .pipe("sudominoku solve", format!("{INVALID}{UNSOLVABLE}{good}"))
        .ended(2, "<stdin>:2:6: there is no 3-3 domino");
    assert!(
        out.starts_with("Puzzle 1\ninvalid\nPuzzle 2\nno solution\nPuzzle 3\n")
            && out.lines().count() == 14
    );
    assert_eq!(
        sandbox.pipe("sudominoku solve", UNSOLVABLE).ended(1, ""),
        "Puzzle 1\nno solution\n"
    );
    assert_eq!(sandbox.pipe("sudominoku count", UNSOLVABLE).ok(), "0\n");
    assert_eq!(
        sandbox
            .pipe(
                "sudominoku count --timeout 300ms",
                format!("{ENDLESS}{UNSOLVABLE}")
            )
            .ended(3, "timed out"),
        "unknown\n0\n"
    );
    assert_eq!(
        sandbox
            .pipe(
                "sudominoku count --timeout 0.05",
                format!("{ENDLESS}{INVALID}")
            )
            .ended(2, ""),
        "unknown\ninvalid\n"
    );
    assert_eq!(
        sandbox.pipe("sudominoku count --limit 3", ENDLESS).ok(),
        "3\n"
    );
    assert_eq!(
        sandbox
            .run("sudominoku solve")
            .ended(2, "there is no puzzle"),
        ""
    );
    assert_eq!(
        sandbox
            .run("sudominoku count missing.txt examples/puzzles.txt")
            .ended(2, "cannot read missing.txt"),
        "1\n".repeat(4)
    );
    sandbox
        .run("sudominoku count examples/puzzles.txt --puzzle 5")
        .ended(2, "there is no puzzle 5: the input has 4");
}

#[test]
fn grids_tilings_and_the_exported_problem_agree() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .run("sudominoku count examples/puzzles.txt --tilings")
            .ok(),
        "1\n1\n2\n2\n"
    );
    let all = |flags| {
        json_lines(
            &sandbox
                .run(&format!(
                    "sudominoku solve examples/puzzles.txt --puzzle 3 --all --format json{flags}"
                ))
                .ok(),
        )
    };
    let grids = all("");
    let tilings = all(" --tilings");
    assert!(
        grids.len() == 1
            && tilings.len() == 2
            && tilings[0]["grid"] == tilings[1]["grid"]
            && tilings[0]["dominoes"] != tilings[1]["dominoes"]
    );
    assert_eq!(
        sandbox
            .pipe(
                "cover count",
                sandbox
                    .run("sudominoku export examples/puzzles.txt --puzzle 3")
                    .ok()
            )
            .ok(),
        "2\n"
    );
    let full = sandbox
        .run("sudominoku generate --seed 1 --dominoes 36")
        .ok();
    assert_eq!(
        sandbox
            .pipe("cover count", sandbox.pipe("sudominoku export", full).ok())
            .ok(),
        "1\n"
    );
    assert_eq!(
        sandbox
            .pipe("cover count", sandbox.run("queens export 8").ok())
            .ok(),
        "92\n"
    );
    assert_eq!(
        sandbox
            .pipe(
                "cover count",
                sandbox.pipe("sudoku export", ".".repeat(16)).ok()
            )
            .ok(),
        "288\n"
    );
    assert_eq!(
        sandbox
            .pipe(
                "cover count",
                sandbox.run("polyomino export --board 3x20").ok()
            )
            .ok(),
        "8\n"
    );
    sandbox
        .run("sudominoku export examples/puzzles.txt")
        .ended(2, "--puzzle K");
}

#[test]
fn check_gives_the_evidence() {
    let sandbox = Sandbox::new();
    let out = sandbox
        .pipe("sudominoku check", format!("{UNSOLVABLE}{ENDLESS}"))
        .ended(1, "");
    assert!(out.starts_with("Puzzle 1: no solution\n  the singles alone are at fault\nPuzzle 2: multiple\n  two solutions differ in"), "{out}");
    let right = sandbox.run("sudominoku solve examples/puzzles.txt").ok();
    let mut lines: Vec<&str> = right.lines().take(30).collect();
    lines.swap(1, 2);
    lines.splice(11..20, ["no solution"]);
    lines.push("123456789");
    let verdicts = json_lines(
        &sandbox
            .pipe(
                "sudominoku check examples/puzzles.txt --answer - --format json",
                lines.join("\n"),
            )
            .ended(1, ""),
    );
    for (verdict, reason) in verdicts.iter().zip([
        "is given as",
        "but there is one",
        "expected nine rows",
        "has no answer",
    ]) {
        assert!(
            verdict["status"] == "wrong" && verdict["reason"].as_str().unwrap().contains(reason),
            "{verdict}"
        );
    }
    assert_eq!(verdicts.len(), 4);
}

#[test]
fn a_seed_repeats_its_puzzle_and_each_grade_has_its_own_grid() {
    let sandbox = Sandbox::new();
    let make = |grade| {
        sandbox
            .run(&format!("sudominoku generate --grade {grade} --seed 11"))
            .ok()
    };
    let puzzles = ["easy", "medium", "hard"].map(make);
    assert_eq!(make("easy"), puzzles[0]);
    let [a, b, c] = puzzles.map(|puzzle| sandbox.pipe("sudominoku solve", puzzle).ok());
    assert!(a != b && b != c && a != c);
    assert!(
        Sandbox::new()
            .run("sudominoku generate")
            .err
            .starts_with("seed: ")
    );
}

#[test]
fn an_output_file_is_replaced_only_by_a_result() {
    let sandbox = Sandbox::new();
    sandbox.write("out.txt", "precious");
    sandbox
        .run("sudominoku solve missing.txt --output out.txt")
        .ended(2, "");
    assert_eq!(sandbox.read("out.txt"), "precious");
    assert_eq!(sandbox.run("queens count 6 --output out.txt").ok(), "");
    assert_eq!(sandbox.read("out.txt"), "4\n");
    sandbox
        .run("queens count 6 --output nowhere/out.txt")
        .ended(2, "cannot write nowhere/out.txt");
    sandbox
        .run("cover count examples/rota.dlx --output ./examples/rota.dlx")
        .ended(2, "is an input");
    assert!(sandbox.read("examples/rota.dlx").starts_with("| A rota"));
}

#[test]
fn a_file_from_windows_reads_as_a_clean_one() {
    let sandbox = Sandbox::new();
    for (command, file) in [
        ("sudominoku", "puzzles.txt"),
        ("sudoku", "sudoku.txt"),
        ("alphabet", "letters.txt"),
        ("cover", "rota.dlx"),
        ("cover", "matrix.csv"),
    ] {
        let command = format!("{command} solve --threads 1");
        let text = sandbox.read(&format!("examples/{file}"));
        let utf16: Vec<u8> = format!("\u{FEFF}{text}")
            .replace('\n', "\r\n")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        assert_eq!(
            sandbox.pipe(&command, utf16).ok(),
            sandbox.pipe(&command, text).ok()
        );
        assert_eq!(
            sandbox
                .pipe(&command, b"\x7FELF\x02\x01\x01\0\0\0")
                .ended(2, "binary data"),
            ""
        );
    }
}

#[test]
fn sudoku_is_answered_in_its_own_layout() {
    let sandbox = Sandbox::new();
    let out = sandbox
        .pipe(
            "sudoku solve --smallest",
            "0 0 0 0\n0 0 0 0\n0 0 0 0\n0 0 0 0\n\n4...............\n44..............\n",
        )
        .ended(2, "4 is at both A1 and A2");
    assert_eq!(
        out,
        "1 2 3 4\n3 4 1 2\n2 1 4 3\n4 3 2 1\n\n4123231414323241\ninvalid\n"
    );
    sandbox
        .pipe("sudoku solve", "......\n".repeat(6))
        .ended(2, "--box 2x3");
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    for command in ["queens solve 30 --all", "cover solve --all big.dlx"] {
        let sandbox = Sandbox::new();
        sandbox.write("big.dlx", crate::langford(16));
        let mut child = sandbox.command(command).spawn().unwrap();
        BufReader::new(child.stdout.take().unwrap())
            .read_line(&mut String::new())
            .unwrap();
        let outcome = Outcome::of(child);
        assert_eq!((outcome.code, &*outcome.err), (0, ""));
    }
}

#[test]
fn an_answer_does_not_wait_for_the_end_of_the_input() {
    let sandbox = Sandbox::new();
    let mut child = sandbox.command("sudominoku solve").spawn().unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    for number in 1..=3 {
        input.write_all(UNSOLVABLE.as_bytes()).unwrap();
        assert_eq!(
            [
                lines.next().unwrap().unwrap(),
                lines.next().unwrap().unwrap()
            ],
            [format!("Puzzle {number}"), "no solution".into()]
        );
    }
    drop(input);
    assert_eq!(child.wait().unwrap().code(), Some(1));
}

#[test]
fn likely_slips_get_a_pointer() {
    let sandbox = Sandbox::new();
    sandbox
        .run("examples/puzzles.txt")
        .ended(2, "dlx sudominoku solve examples/puzzles.txt");
    sandbox.run("solve x.dlx").ended(2, "dlx cover solve x.dlx");
    sandbox
        .run("sudoku examples/sudoku.txt")
        .ended(2, "dlx sudoku solve examples/sudoku.txt");
    sandbox
        .run("sudominoku solve examples/sudoku.txt")
        .ended(2, "dlx sudoku solve");
    sandbox
        .run("sudoku solve examples/puzzles.txt")
        .ended(2, "dlx sudominoku solve");
    sandbox
        .run("cover count examples/rota.dlx --engine backtrack")
        .ended(2, "no textbook solver");
}

#[test]
fn queens_reads_its_size_from_standard_input() {
    assert_eq!(Sandbox::new().pipe("queens count", "8\r\n").ok(), "92\n");
    Sandbox::new()
        .pipe("queens count", "8 9")
        .ended(2, "expected N");
}

#[test]
fn a_time_limit_covers_the_encoding() {
    let command =
        "polyomino solve --board 250x250 --pieces pentominoes --copies any --timeout 20ms --stats";
    assert_eq!(
        Sandbox::new().run(command).ended(3, "engine: none"),
        "unknown\n"
    );
}

#[test]
fn boards_are_read_as_they_were_drawn() {
    let sandbox = Sandbox::new();
    sandbox.write("domino", "domino any\n##\n");
    let count = |board| sandbox.pipe("polyomino count --board - --pieces domino", board);
    assert_eq!(count("# # #\n# # #\n").ok(), "3\n");
    count("##X\n##X\n").ended(2, "one mark");
    count("# # # #\n# V V #\n").ended(2, ":2:");
}

#[test]
fn the_calendar_has_its_published_counts() {
    let count =
        "polyomino count --board examples/calendar.txt --pieces examples/calendar-pieces.txt";
    for (date, solutions) in [
        ("--leave 2,4 --leave 3,6", "7\n"),
        ("--leave 1,1 --leave 6,4", "216\n"),
    ] {
        assert_eq!(
            Sandbox::new().run(&format!("{count} {date}")).ok(),
            solutions
        );
    }
}

#[test]
fn sudokus_from_pandas_and_numpy() {
    let floats = "4.0e+00 0.0e+00 0.0e+00 0.0e+00\n".to_owned()
        + &"0.0e+00 0.0e+00 0.0e+00 0.0e+00\n".repeat(3);
    for text in [
        ",0,1,2,3\n0,4,0,0,0\n1,0,0,0,0\n2,0,0,0,0\n3,0,0,0,0\n",
        &floats,
        "row,0,1,2,3\n0,4,,,\n1,,,,\n2,,,,\n3,,,,\n",
        "0,4,,,\n1,,,,\n2,,,,\n3,,,,\n",
        "4,0;0,0;0,0;0,0\n0,0;;;\n0,0;;;\n0,0;;;\n",
    ] {
        assert_eq!(
            Sandbox::new()
                .pipe("sudoku solve --smallest --format line", text)
                .ok(),
            "4123231414323241\n"
        );
    }
}

#[test]
fn variants_reach_json_and_export() {
    let sandbox = Sandbox::new();
    let solid = json_lines(
        &sandbox
            .run("polyomino solve --board 3x3x3 --pieces soma --format json")
            .ok(),
    );
    assert_eq!(
        solid[0]["pieces"][0]["cells"][0],
        serde_json::json!([0, 0, 0])
    );
    for (verb, count) in [
        ("polyomino export --board 3x3x3 --pieces soma", "11520\n"),
        (
            "polyomino export --board 2x2 --pieces tetrominoes --copies 0-1 --gaps",
            "2\n",
        ),
        ("sudoku export --cages examples/cages.txt", "1\n"),
        (
            "sudoku export examples/jigsaw.txt --regions examples/regions.txt",
            "1\n",
        ),
        (
            "queens export --given examples/queens.txt",
            &sandbox.run("queens count --given examples/queens.txt").ok(),
        ),
    ] {
        assert_eq!(
            sandbox.pipe("cover count", sandbox.run(verb).ok()).ok(),
            count,
            "{verb}"
        );
    }
    let wrong = sandbox.read("examples/grid.txt").replacen('.', "4", 1);
    let said = sandbox
        .pipe(
            "sudominoku hint examples/grid.txt --progress - --format json",
            wrong,
        )
        .ended(1, "");
    assert_eq!(
        said,
        "{\"puzzle\":1,\"status\":\"wrong\",\"reason\":\"the digit at A1 is wrong\",\"cells\":[\"A1\"]}\n"
    );
}

#[test]
fn a_killer_that_cannot_add_up_says_so() {
    let sandbox = Sandbox::new();
    let said = "they put 406 in the grid, where the digits make 405";
    let cages = sandbox.read("examples/cages.txt").replace("a=12", "a=13");
    assert_eq!(
        sandbox
            .pipe("sudoku solve --cages -", &cages)
            .ended(1, said),
        "no solution\n"
    );
    assert_eq!(
        sandbox
            .pipe("sudoku count --cages -", &cages)
            .ended(0, said),
        "0\n"
    );
    for command in [
        "sudoku check --cages -",
        "sudoku check --cages - --format json",
    ] {
        assert!(sandbox.pipe(command, &cages).ended(1, "").contains(said));
    }
}

#[test]
fn a_setter_can_make_the_tiling_unique() {
    let sandbox = Sandbox::new();
    let made = sandbox
        .run("sudominoku generate --tilings --count 12 --seed 1")
        .ok();
    assert_eq!(
        sandbox.pipe("sudominoku count --tilings", made).ok(),
        "1\n".repeat(12)
    );
    let check = "sudominoku check examples/puzzles.txt --puzzle 3 --tilings";
    assert!(
        sandbox
            .run(check)
            .ended(1, "")
            .contains("\n  suggestion: it is unique if you also give ")
    );
    let record: serde_json::Value =
        serde_json::from_str(&sandbox.run(&format!("{check} --format json")).ended(1, "")).unwrap();
    let [added] = &record["suggestion"].as_array().unwrap()[..] else {
        panic!("{record}")
    };
    assert!(
        record["moved"].as_array().unwrap().contains(added),
        "{record}"
    );
}

#[test]
fn likely_slips_in_variants_are_pointed_out() {
    for (command, input, code, said) in [
        (
            "polyomino count --board - --pieces soma",
            "###\n---\n###\n",
            2,
            "part layers by a line of `=`",
        ),
        (
            "polyomino count --board 3x9 --pieces soma",
            "",
            0,
            "`A` is solid",
        ),
        ("sudoku solve examples/jigsaw.txt", "", 2, "--regions"),
        (
            "sudoku solve --symbols WORDS",
            "W..O............",
            2,
            "4x4, but there are 5 symbols",
        ),
    ] {
        Sandbox::new().pipe(command, input).ended(code, said);
    }
}

#[test]
fn flags_that_do_not_suit_a_puzzle_are_refused() {
    for (command, said) in [
        (
            "polyomino count --board 3x3x3 --pieces soma --no-flip",
            "for flat boards",
        ),
        (
            "polyomino count --board 3x3x3 --pieces soma --leave 1,1",
            "ROW,COLUMN,LAYER",
        ),
        (
            "polyomino count --board examples/calendar.txt --leave 1,7",
            "row 1, column 7 is not a free cell",
        ),
        ("queens solve 9 --given examples/queens.txt", "is 8x8"),
        (
            "queens solve --given examples/queens.txt --engine backtrack",
            "no textbook solver",
        ),
        (
            "sudoku solve --cages examples/cages.txt --engine backtrack",
            "no textbook solver",
        ),
        ("sudoku generate --size 7", "no prime"),
        (
            "sudominoku hint examples/puzzles.txt --progress examples/grid.txt",
            "--puzzle K",
        ),
    ] {
        Sandbox::new().run(command).ended(2, said);
    }
}
