//! `export`, a solver, and `decode`.

use crate::Sandbox;

const PUZZLES: [&str; 6] = [
    "sudominoku VERB examples/puzzles.txt --puzzle 3",
    "sudominoku VERB full.txt",
    "sudoku VERB examples/sudoku.txt --puzzle 2",
    "sudoku VERB examples/jigsaw.txt --regions examples/regions.txt",
    "sudoku VERB small.txt --diagonal",
    "sudoku VERB small.txt --cages cages.txt",
];

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .run("sudominoku generate --dominoes 36 --seed 1 --output full.txt")
        .ok();
    sandbox.write("small.txt", "123434..........\n");
    sandbox.write("cages.txt", "5 B3 C3\n");
    sandbox
}

#[test]
fn any_answer_to_any_export_gives_what_solve_prints() {
    let sandbox = sandbox();
    for puzzle in PUZZLES {
        let verb = |verb: &str| puzzle.replace("VERB", verb);
        let all = sandbox.run(&verb("solve --all")).ok();
        for (export, layouts) in [
            ("dlx", &["text", "json"][..]),
            ("csv", &["text", "json", "csv"]),
        ] {
            let matrix = sandbox
                .run(&verb(&format!("export --format {export}")))
                .ok();
            for layout in layouts {
                let rows = sandbox.pipe(&format!("cover solve --format {layout}"), &matrix);
                assert_eq!(rows.err, "");
                let grid = sandbox.pipe(&verb("decode --rows -"), rows.ok()).ok();
                assert!(
                    all.contains(&grid) && grid.len() > 16,
                    "{puzzle}, {export}, {layout}: {grid}"
                );
            }
        }
    }
}

#[test]
fn rows_may_be_given_as_other_solvers_and_people_write_them() {
    let sandbox = Sandbox::new();
    let verb = |verb: &str| PUZZLES[0].replace("VERB", verb);
    let grid = sandbox.run(&verb("solve")).ok();
    let matrix = sandbox.run(&verb("export")).ok();
    let table = sandbox.run(&verb("export --format csv")).ok();
    let text = sandbox.pipe("cover solve", &matrix).ok();
    let csv = sandbox.pipe("cover solve --format csv", &table).ok();
    let json = sandbox.pipe("cover solve --format json", &matrix).ok();
    let each = |text: &str, change: fn(&str) -> String| {
        text.lines()
            .map(|line| change(line) + "\n")
            .collect::<String>()
    };
    for rows in [
        "1:\n".to_owned()
            + &each(&text, |line| {
                format!(
                    " {} (1 of 2)",
                    Vec::from_iter(line.split(' ').rev()).join(" ")
                )
            }),
        "\u{FEFF}".to_owned() + &text.replace('\n', "\r\n\r\n"),
        csv.replace(',', ";"),
        csv.replace(',', "\t"),
        each(&csv, |line| line.split(',').next().unwrap().to_owned()),
        each(csv.split_once('\n').unwrap().1, |line| {
            line.split_once(',').unwrap().1.replace(',', " ")
        }),
        json.split(['[', ']']).nth(1).unwrap().replace(',', "\n"),
    ] {
        assert_eq!(
            sandbox.pipe(&verb("decode --rows -"), &rows).ok(),
            grid,
            "{rows}"
        );
    }
    let both = sandbox.pipe("cover solve --all", &matrix).ok();
    assert_eq!(
        sandbox.pipe(&verb("decode --rows -"), both).ok(),
        sandbox.run(&verb("solve --all --tilings")).ok()
    );
}

#[test]
fn rows_that_are_no_solution_get_the_reason() {
    let sandbox = Sandbox::new();
    let verb = |verb: &str| PUZZLES[0].replace("VERB", verb);
    let matrix = sandbox.run(&verb("export")).ok();
    let rows = sandbox.pipe("cover solve", &matrix).ok();
    let (first, rest) = rows.split_once('\n').unwrap();
    let other = matrix
        .lines()
        .last()
        .filter(|line| !rows.contains(line))
        .unwrap();
    for (rows, reason) in [
        (rest.to_owned(), "no row covers A1"),
        (format!("{rows}{first}\n"), "is taken twice"),
        (format!("{rows}{other}\n"), "both cover"),
        (format!("{first}\nA1 A2\n"), "line 2 is not a row"),
        ("{\"options\":[99999]}".to_owned(), "has no row 99999"),
        ("no solution\n".to_owned(), "there are no rows"),
    ] {
        assert_eq!(
            sandbox
                .pipe(&verb("decode --rows -"), rows)
                .ended(1, reason),
            ""
        );
    }
    sandbox
        .run("sudominoku decode --rows -")
        .ended(2, "cannot both come from standard input");
    sandbox
        .run("sudominoku decode examples/puzzles.txt --rows -")
        .ended(2, "--puzzle");
}

#[test]
fn csv_is_for_what_bits_can_say() {
    let sandbox = Sandbox::new();
    let board = "polyomino VERB --board 3x20";
    let matrix = sandbox
        .run(&board.replace("VERB", "export --format csv"))
        .ok();
    assert_eq!(
        sandbox.pipe("cover count", matrix).ok(),
        sandbox.run(&board.replace("VERB", "count")).ok()
    );
    sandbox
        .run("queens export 8 --format csv --output queens.csv")
        .ended(2, "covered at most once");
    sandbox
        .run("polyomino export --board 5x8 --pieces tetrominoes --copies 2 --format csv")
        .ended(2, "2 times");
    assert!(!sandbox.has("queens.csv"));
}
