//! Likely slips get a pointer to what was meant.

use crate::Sandbox;

#[test]
fn a_wrong_command_names_the_right_one() {
    let sandbox = Sandbox::new();
    for (command, tip) in [
        (
            "examples/puzzles.txt",
            "try `dlx sudominoku solve examples/puzzles.txt`",
        ),
        (
            "solve examples/rota.dlx",
            "try `dlx cover solve examples/rota.dlx`",
        ),
        ("sudominoku solve examples/sudoku.txt", "dlx sudoku"),
        ("queen count 8", "'queens'"),
        ("polyominoes count --board 6x10", "'polyomino'"),
        ("cover check examples/rota.dlx", "cover has solve, count"),
        (
            "cover count examples/rota.dlx --threads 0",
            "a whole number from 1",
        ),
        ("cover merge examples", "it is a directory"),
    ] {
        sandbox.run(command).ended(2, tip);
    }
}

#[test]
fn a_file_name_that_promises_another_format_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox
        .run("sudominoku render examples/puzzles.txt -o b.html")
        .ended(0, "the output is text");
    sandbox
        .run("polyomino solve --board 3x20 -o t.svg")
        .ended(0, "--format can be text, svg, json");
    assert_eq!(
        sandbox
            .run("sudominoku render examples/puzzles.txt --format html -o b.html")
            .err,
        ""
    );
}

#[test]
fn a_lone_grid_answers_the_puzzle_that_is_asked_for() {
    let sandbox = Sandbox::new();
    let check = "sudominoku check examples/puzzles.txt --puzzle 2 --answer -";
    let solved = sandbox
        .run("sudominoku solve examples/puzzles.txt --puzzle 2")
        .ok();
    let grid = solved.strip_prefix("Puzzle 2\n").unwrap();
    assert_eq!(sandbox.pipe(check, grid).ok(), "Puzzle 2: correct\n");
    assert!(
        sandbox
            .pipe(check, format!("Puzzle 1\n{grid}"))
            .ended(1, "")
            .contains("has no answer")
    );
}
