//! The reader: every form of one puzzle gives that puzzle, and damage is never hidden.

use dlx_solver::text::ReadError;
use dlx_sudoku::{Arrangement, Fault, Grid, Layout, Puzzle, Shape, parse};

fn read_with(text: &str, shape: Option<Shape>) -> Vec<Result<Grid, Fault>> {
    let fault = |error| match error {
        ReadError::Fault(_, fault) => fault,
        other => panic!("{other}"),
    };
    parse(text.as_bytes(), shape)
        .map(|entry| {
            entry
                .map(|entry| entry.puzzle.givens().clone())
                .map_err(fault)
        })
        .collect()
}

fn read(text: &str) -> Vec<Result<Grid, Fault>> {
    read_with(text, None)
}

/// A full grid with every third cell, and all of the first row, blanked.
fn sample(rows: usize, columns: usize) -> Grid {
    let shape = Shape::new(rows, columns).unwrap();
    let mut grid = Puzzle::new(Grid::new(shape)).unwrap().solve().unwrap();
    for cell in shape.cells() {
        if cell.row() == 0 || (cell.row() + cell.column()) % 3 == 0 {
            grid[cell] = None;
        }
    }
    grid
}

fn written(grid: &Grid, arrangement: Arrangement) -> String {
    Layout::default().arranged(arrangement).render(grid)
}

#[test]
fn every_form_of_a_9x9_reads_alike() {
    let grid = sample(3, 3);
    let [line, rows, spaced] = [Arrangement::Line, Arrangement::Rows, Arrangement::Spaced]
        .map(|arrangement| written(&grid, arrangement));
    let line = line.trim();
    let solution = written(
        &Puzzle::new(grid.clone()).unwrap().solve().unwrap(),
        Arrangement::Line,
    );
    let framed: String = rows
        .lines()
        .enumerate()
        .map(|(at, row)| {
            format!(
                "{}| {} | {} | {} |\n",
                if at % 3 == 0 {
                    "+-----+-----+-----+\n"
                } else {
                    ""
                },
                &row[..3],
                &row[3..6],
                &row[6..]
            )
        })
        .collect();
    let sheet = spaced.replace('.', "").replace(' ', ",");
    let forms = [
        format!("{line}\n"),
        format!("{line} ED=1.2/1.2/1.2 # easy\n"),
        format!("{line}:1:{solution}"),
        format!(
            "id,solution,puzzle\n7,{},{}\r\n",
            solution.trim(),
            line.replace('.', "0")
        ),
        format!("#A someone\n#D a note\n{rows}"),
        format!("Grid 01\n{}", rows.replace('.', "0")),
        rows.replace('.', "X"),
        rows.replace('.', "*").replace('\n', "\n\n"),
        spaced.replace('.', "_").replace(' ', "\u{A0}"),
        spaced.replace('\n', " ") + "\n",
        framed,
        sheet.clone(),
        sheet.replace(',', ";").replace('\n', ";;\n"),
        format!("My puzzle,,,,,,,,\n{}", sheet.replace(',', "\t")),
    ];
    for form in forms {
        assert_eq!(
            read(&form.repeat(2)),
            [Ok(grid.clone()), Ok(grid.clone())],
            "\n{form}"
        );
    }
}

#[test]
fn every_size_reads_in_every_arrangement_and_is_answered_in_it() {
    for (rows, columns) in [(2, 2), (2, 3), (3, 4), (4, 4), (5, 5)] {
        let grid = sample(rows, columns);
        for arrangement in [Arrangement::Line, Arrangement::Rows, Arrangement::Spaced] {
            let text = written(&grid, arrangement);
            let entries: Vec<_> = parse(text.as_bytes(), None).map(Result::unwrap).collect();
            assert_eq!(
                (
                    entries.len(),
                    entries[0].puzzle.givens(),
                    entries[0].layout.render(&grid)
                ),
                (1, &grid, text)
            );
        }
    }
}

#[test]
fn large_grids_keep_their_symbols() {
    for (grid, symbols) in [
        (sample(4, 4), "0123456789ABCDEF"),
        (sample(4, 4), "ABCDEFGHIJKLMNOP"),
        (sample(5, 5), "ABCDEFGHIJKLMNOPQRSTUVWXY"),
        (sample(4, 4), ""),
    ] {
        let symbol = |digit: &Option<dlx_sudoku::Digit>| {
            digit.map_or(".".to_owned(), |digit| {
                symbols
                    .get(digit.index()..digit.get())
                    .map_or(digit.to_string(), str::to_owned)
            })
        };
        let text: String = grid
            .rows()
            .map(|row| row.iter().map(symbol).collect::<Vec<_>>().join(" ") + "\n")
            .collect();
        let entry = parse(text.as_bytes(), None).next().unwrap().unwrap();
        assert_eq!(
            (entry.puzzle.givens(), entry.layout.render(&grid)),
            (&grid, text)
        );
    }
}

#[test]
fn damage_is_reported_and_costs_no_other_puzzle() {
    let grid = sample(3, 3);
    let [line, rows] =
        [Arrangement::Line, Arrangement::Rows].map(|arrangement| written(&grid, arrangement));
    let cases = [
        (line[1..].to_owned(), Fault::Length(80)),
        (
            format!("{},{}\n", &line[1..81], "123456789".repeat(9)),
            Fault::Length(80),
        ),
        (format!("a{}", &line[1..]), Fault::Symbol(9)),
        (format!("é{}", &line[1..]), Fault::Symbol(9)),
        (rows[1..].to_owned(), Fault::RowLength(8, 9)),
        (format!("{}\n", &rows[10..]), Fault::RowCount(8, 9)),
    ];
    for (damaged, fault) in cases {
        assert_eq!(
            read(&format!("{damaged}{rows}{line}")),
            [Err(fault), Ok(grid.clone()), Ok(grid.clone())],
            "\n{damaged}"
        );
    }
    assert_eq!(
        read("1..1............")[0]
            .as_ref()
            .unwrap_err()
            .to_string(),
        "the givens clash: 1 is at both A1 and A4, in row A"
    );
    assert_eq!(read("# nothing\n"), [Err(Fault::Empty)]);
}

#[test]
fn what_is_ambiguous_is_not_guessed() {
    let wide = Shape::new(2, 3).unwrap();
    let tall = Shape::new(3, 2).unwrap();
    let sparse = format!("12{}", ".".repeat(34));
    assert_eq!(read(&sparse), [Err(Fault::AmbiguousBoxes(wide, tall))]);
    assert_eq!(
        read_with(&sparse, Some(tall))[0].as_ref().map(Grid::shape),
        Ok(tall)
    );
    assert_eq!(
        read(&"..|..|..\n".repeat(6))[0].as_ref().map(Grid::shape),
        Ok(tall)
    );
    assert_eq!(
        read_with(&sparse, Some(Shape::CLASSIC)),
        [Err(Fault::OtherSize(6, Shape::CLASSIC))]
    );
    assert_eq!(
        read(&"................\n".repeat(16)),
        [Err(Fault::AmbiguousSize)]
    );
    assert_eq!(
        read(",,,\n1,,,4\n,2,,\n,,3,\n,,,\n"),
        [Err(Fault::AmbiguousRow)]
    );
}

#[test]
fn nothing_stands_in_for_a_damaged_puzzle_or_shifts_the_next() {
    let grid = sample(3, 3);
    let [line, rows, spaced] = [Arrangement::Line, Arrangement::Rows, Arrangement::Spaced]
        .map(|arrangement| written(&grid, arrangement));
    let line = line.trim();
    let full = written(
        &Puzzle::new(grid.clone()).unwrap().solve().unwrap(),
        Arrangement::Line,
    );
    let sheet = spaced
        .replacen('.', "0", 1)
        .replace('.', "")
        .replace(' ', ",");
    let indented: String = sheet.lines().map(|row| format!(",{row}\n")).collect();
    let cases = [
        (format!("{},{full}", &line[..55]), "x"),
        (format!("9.50E+80,{full},{full}"), "xx"),
        (format!("id,puzzle,rating\n1,,easy\n2,{line},easy\n"), "xo"),
        (format!("{line} {line}\n{line}\n"), "xo"),
        (format!("{rows}{}\n{rows}", &rows[10..20]), "xo"),
        (format!("{}\n{rows}", &rows[..60]), "xo"),
        (format!("{rows}\n{}\n{rows}", rows.replace('.', "o")), "oxo"),
        (
            format!(
                "25/12/2024\n{rows}\n1000\n{rows}\nhttp://example.com/?id={}\n{rows}",
                "7".repeat(32)
            ),
            "ooo",
        ),
        (format!(",,,,,,,,,\n{indented}"), "o"),
        (format!("0,1,2,3,4,5,6,7,8\n{sheet}"), "o"),
        (
            format!(
                "{sheet},,,,,,,,\n{sheet},,,,,,,,\n{}",
                sheet.split_once('\n').unwrap().1
            ),
            "oox",
        ),
    ];
    for (text, expected) in cases {
        let outcomes: String = read(&text)
            .iter()
            .map(|read| {
                read.as_ref()
                    .map_or('x', |read| if *read == grid { 'o' } else { '?' })
            })
            .collect();
        assert_eq!(outcomes, expected, "\n{text}");
    }
    let small = "1..4.4..2..3.3..\n";
    assert_eq!(
        read(&format!("{small}1..4.4..2..3\n{small}{small}"))
            .iter()
            .map(Result::is_ok)
            .collect::<Vec<_>>(),
        [true, false, true, true]
    );
}

#[test]
fn a_blank_may_be_a_dash_a_minus_one_or_a_space() {
    let grid = sample(3, 3);
    let line = written(&grid, Arrangement::Line).trim().replace('.', "0");
    let rows = Vec::from_iter(
        line.as_bytes()
            .chunks(9)
            .map(|row| Vec::from_iter(row.iter().map(|&c| char::from(c).to_string()))),
    );
    let each = |row: &dyn Fn(&[String]) -> String| Vec::from_iter(rows.iter().map(|it| row(it)));
    let boxed = each(&|row| {
        format!(
            "| {} |\n",
            Vec::from_iter(row.chunks(3).map(|it| it.join(" "))).join(" | ")
        )
    });
    let framed = |rule: &str| {
        String::from_iter(boxed.chunks(3).map(|band| rule.to_owned() + &band.concat())) + rule
    };
    for text in [
        each(&|row| row.join(" ") + "\n").concat().replace('0', "-"),
        each(&|row| row.concat() + "\n").concat().replace('0', "-"),
        each(&|row| row.join(" ") + "\n")
            .concat()
            .replace('0', "-1"),
        each(&|row| row.join("\t") + "\t\n")
            .concat()
            .replace('0', "-1"),
        framed("+-------+-------+-------+\n").replace('0', " "),
        framed("+–––––––+–––––––+–––––––+\n").replace('0', "–"),
        framed("- - - - - - - - - - - - -\n").replace('0', "-"),
        format!(
            "board = [{}]\n",
            each(&|row| format!("[{}]", row.join(", "))).join(", ")
        ),
    ] {
        assert_eq!(
            read(&format!("{text}\n{text}")),
            [Ok(grid.clone()), Ok(grid.clone())],
            "{text}"
        );
    }
    assert_eq!(
        read("[[1,0,0,0],[0,0,0],[0,0,0,0,0],[0,0,0,0]]"),
        [Err(Fault::Length(3))]
    );
}
