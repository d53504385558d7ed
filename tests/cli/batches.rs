//! Files of many puzzles, which go through lanes. No answer depends on the neighbours, the threads or the way that the file comes.

use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::Sandbox;

/// 300 Sudokus: most have one solution, and the others several or none, or are no puzzle.
fn sudokus(sandbox: &Sandbox) -> Vec<String> {
    let made = sandbox
        .run("sudoku generate --count 300 --seed 1 --minimal --format line")
        .ok();
    let spoil = |(at, line): (usize, &str)| match at % 10 {
        0 | 1 => line.replacen(|c: char| c.is_ascii_digit(), ".", 2),
        2 => line.replacen('.', "5", 1),
        _ => line.to_owned(),
    };
    made.lines().enumerate().map(spoil).collect()
}

/// 60 Su-domino-kus, of which some have lost dominoes and some have one turned round.
fn sudominokus(sandbox: &Sandbox) -> Vec<String> {
    let made = sandbox
        .run("sudominoku generate --count 60 --seed 1 --dominoes 12")
        .ok();
    let lines = Vec::from_iter(made.lines());
    let spoil =
        |(at, lines): (usize, &[&str])| match (at % 4, &Vec::from_iter(lines[1].split(' '))[..]) {
            (0, _) => format!("8\n{}", lines[5..].join("\n")),
            (1, [x, a, y, b]) => format!("12\n{y} {a} {x} {b}\n{}", lines[2..].join("\n")),
            _ => lines.join("\n"),
        };
    lines.chunks_exact(14).enumerate().map(spoil).collect()
}

#[test]
fn an_answer_does_not_depend_on_its_neighbours() {
    let sandbox = Sandbox::new();
    for (problem, puzzles) in [
        ("sudoku", sudokus(&sandbox)),
        ("sudominoku", sudominokus(&sandbox)),
    ] {
        let text = puzzles.join("\n") + "\n";
        sandbox.write("many", &text);
        for verb in [
            "solve",
            "solve --seed 3",
            "solve --limit 2",
            "count",
            "count --limit 2",
            "check",
        ] {
            let command = format!("{problem} {verb} --format json");
            let whole = sandbox.run(&format!("{command} many --threads 1 --stats"));
            assert!(
                whole.err.contains("lanes") && whole.code == 2,
                "{command}: {whole:#?}"
            );
            assert_eq!(
                sandbox.pipe(&format!("{command} --threads 3"), &text).out,
                whole.out,
                "{command}"
            );
            for number in 1..=12 {
                let alone = sandbox
                    .run(&format!("{command} many --puzzle {number} --threads 1"))
                    .out;
                assert!(
                    !alone.is_empty() && whole.out.contains(&alone),
                    "{command}: {alone}"
                );
            }
        }
        let counts = |engine: &str| {
            sandbox
                .run(&format!("{problem} count many --engine {engine}"))
                .out
        };
        assert_eq!(counts("auto"), counts("links"));
    }
}

#[test]
fn the_smallest_solution_is_the_same_in_a_batch() {
    let sandbox = Sandbox::new();
    sandbox.write("many", sudokus(&sandbox).join("\n"));
    let smallest = |engine: &str| {
        sandbox
            .run(&format!("sudoku solve many --smallest --engine {engine}"))
            .out
    };
    assert_eq!(smallest("auto"), smallest("links"));
}

#[test]
fn a_long_file_keeps_its_order() {
    let sandbox = Sandbox::new();
    let text = sudokus(&sandbox).join("\n") + "\n";
    let once = sandbox.pipe("sudoku solve", &text).out;
    sandbox.write("long", text.repeat(30));
    assert_eq!(
        sandbox.run("sudoku solve long --threads 4").out,
        once.repeat(30)
    );
    assert_eq!(
        sandbox
            .pipe("sudoku solve --threads 4", text.repeat(30))
            .out,
        once.repeat(30)
    );
}

#[test]
fn puzzles_that_have_come_do_not_wait_for_more() {
    let puzzles = Vec::from_iter(sudokus(&Sandbox::new()).into_iter().skip(3).step_by(10));
    let mut child = Command::new(env!("CARGO_BIN_EXE_dlx"))
        .args(["sudoku", "solve", "--threads", "1"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut input = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for some in [&puzzles[..1], &puzzles[1..], &puzzles[..2]] {
        writeln!(input, "{}", some.join("\n")).unwrap();
        some.iter()
            .for_each(|_| assert_eq!(answers.next().unwrap().unwrap().len(), 81));
    }
    drop(input);
    assert!(child.wait().unwrap().success());
}
