//! Draws the pictures of `docs/dancing-links.md` into a directory, from the real matrix and the real search.
//!
//! `cargo run --example pictures docs/dancing-links`

use std::error::Error;
use std::fmt::Write;
use std::ops::ControlFlow;
use std::path::PathBuf;

use dlx_solver::{Builder, Event, ItemId, OptionId, Problem, Solve, Solver};
use sudominoku::render::Picture;
use sudominoku::{Cell, Encoding, Puzzle};

type Drawn = Result<String, Box<dyn Error>>;

/// The fourth of `examples/puzzles.txt`.
const PUZZLE: &str = "10
    7 A3 3 B3  3 A7 8 A8  1 C3 8 C4  9 E7 8 F7  7 G7 6 H7
    4 G8 9 H8  1 H1 3 I1  5 H5 3 H6  8 I5 7 I6  1 I7 5 I8
    A4 B4 G9 D3 G1 D8 B5 D6 F5";

/// In a [`Picture`]: the width of a cell, the room for the names, and the width of the whole.
const CELL: usize = 48;
const NAMES: usize = 26;
const BOARD: usize = 464;

const BLUE: &str = "#0072b2";
const RED: &str = "#d55e00";
const GREEN: &str = "#009e73";
const GREY: &str = "#bbb";

/// The kinds of item, each with the first letter of its names and a colour. A cell's name starts with a capital.
const KINDS: [(&str, char, &str); 5] = [
    ("cells", 'A', RED),
    ("row digits", 'r', BLUE),
    ("column digits", 'c', GREEN),
    ("box digits", 'b', "#cc79a7"),
    ("dominoes", 'd', "#111"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let directory = PathBuf::from(std::env::args_os().nth(1).ok_or("expected a directory")?);
    let puzzle = sudominoku::parse(PUZZLE.as_bytes())
        .next()
        .ok_or("there is no puzzle")??;
    let encoding = Encoding::plain(&puzzle);
    let chosen = encoding.problem().first().ok_or("there is no solution")?;
    let pictures = [
        ("puzzle", Picture::new(&puzzle).svg()),
        ("row", row(&puzzle, &encoding)?),
        ("dance", dance()?),
        ("counts", counts(&puzzle, &encoding)?),
        (
            "solution",
            Picture::new(&puzzle)
                .solved(&encoding.decode(&chosen))
                .svg(),
        ),
    ];
    std::fs::create_dir_all(&directory)?;
    for (name, picture) in pictures {
        std::fs::write(directory.join(name).with_extension("svg"), picture)?;
    }
    Ok(())
}

fn document(width: usize, height: usize, title: &str, body: &str) -> String {
    let size = format!(r#"width="{width}" height="{height}""#);
    let style = r#"font-family="Helvetica, Arial, sans-serif" font-size="14" text-anchor="middle" role="img""#;
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {width} {height}\" {style}>\n\
         <title>{title}</title>\n<rect {size} fill=\"#fff\"/>\n{body}</svg>\n"
    )
}

fn text(x: usize, y: usize, colour: &str, words: &str) -> String {
    format!("<text x=\"{x}\" y=\"{y}\" fill=\"{colour}\">{words}</text>\n")
}

fn corner(cell: Cell) -> (usize, usize) {
    (NAMES + CELL * cell.column(), NAMES + CELL * cell.row())
}

fn tint(cell: Cell, colour: &str, opacity: f64) -> String {
    let (x, y) = corner(cell);
    format!(
        "<path d=\"M{x} {y}h{CELL}v{CELL}h-{CELL}z\" fill=\"{colour}\" opacity=\"{opacity}\"/>\n"
    )
}

fn kind_of(name: &str) -> usize {
    KINDS
        .iter()
        .position(|kind| name.starts_with(kind.1))
        .unwrap_or(0)
}

/// The first option, on the board and as a row of the matrix, which is cut into its five kinds of column.
fn row(puzzle: &Puzzle, encoding: &Encoding) -> Drawn {
    const STEP: usize = 8;
    let option = OptionId::new(0);
    let names = encoding.item_names();
    let ones = Vec::from_iter(
        encoding
            .problem()
            .entries(option)
            .map(|entry| entry.item.index()),
    );
    let mut body = Picture::new(puzzle).svg();
    for (cell, digit) in encoding.domino(option).halves() {
        let (x, y) = corner(cell);
        body += &tint(cell, RED, 0.3);
        write!(
            body,
            "<g font-size=\"26\">{}</g>",
            text(x + CELL / 2, y + 33, RED, &digit.to_string())
        )?;
    }
    let left = BOARD + 30;
    for (kind, (title, _, colour)) in KINDS.into_iter().enumerate() {
        let items = Vec::from_iter((0..names.len()).filter(|&item| kind_of(&names[item]) == kind));
        let top = 50 + 86 * kind;
        let heading = text(left, top - 8, "#555", &format!("{} {title}", items.len()));
        write!(body, "<g text-anchor=\"start\">{heading}</g>")?;
        let mut labels = Vec::new();
        for (place, item) in items.into_iter().enumerate() {
            let fill = if ones.contains(&item) { colour } else { "#eee" };
            writeln!(
                body,
                "<path d=\"M{} {top}h7v22h-7z\" fill=\"{fill}\"/>",
                left + STEP * place
            )?;
            labels.extend(
                ones.contains(&item)
                    .then_some((place, names[item].as_str())),
            );
        }
        let words = Vec::from_iter(labels.iter().map(|label| label.1)).join(" and ");
        write!(
            body,
            "<g text-anchor=\"start\">{}</g>",
            text(left + STEP * labels[0].0, top + 40, colour, &words)
        )?;
    }
    Ok(document(
        left + STEP * 54,
        BOARD,
        "A domino on the board, and the nine ones in its row",
        &body,
    ))
}

/// How many rows the column of each empty cell has.
fn counts(puzzle: &Puzzle, encoding: &Encoding) -> Drawn {
    let problem = encoding.problem();
    let mut counts = vec![0; problem.item_count()];
    for entry in problem.options().flat_map(|option| problem.entries(option)) {
        counts[entry.item.index()] += 1;
    }
    let cells = Vec::from_iter(
        encoding
            .item_cells()
            .into_iter()
            .zip(counts)
            .filter(|(cells, _)| cells.len() == 1),
    );
    let fewest = cells.iter().map(|(_, count)| *count).min();
    let mut body = Picture::new(puzzle).svg();
    for (at, (cells, count)) in cells.iter().enumerate() {
        if at == 0 {
            body += &tint(cells[0], RED, 0.3);
        } else if Some(*count) == fewest {
            body += &tint(cells[0], BLUE, 0.3);
        }
        let (x, y) = corner(cells[0]);
        body += &text(x + CELL / 2, y + 29, BLUE, &count.to_string());
    }
    Ok(document(
        BOARD,
        BOARD,
        "The number of rows that can cover each empty cell",
        &body,
    ))
}

/// A moment of the search of a tiny matrix.
#[derive(Clone, Default)]
struct Moment {
    caption: String,
    covered: Vec<ItemId>,
    hidden: Vec<OptionId>,
    chosen: Vec<OptionId>,
}

const ITEMS: [&str; 4] = ["a", "b", "c", "d"];
const OPTIONS: [&[usize]; 5] = [&[0, 1], &[0, 2], &[1, 2], &[1, 3], &[1, 2, 3]];

/// The start, and the state after each run of covering or uncovering, up to the first solution.
fn moments(problem: &Problem) -> Result<Vec<Moment>, Box<dyn Error>> {
    let mut moments = vec![Moment {
        caption: "the start".to_owned(),
        ..Moment::default()
    }];
    let mut now = Moment::default();
    let mut steps = Vec::new();
    let mut has_changed = false;
    Solver::new().trace(problem, |event| {
        match event {
            Event::Cover { item, hidden, .. } => {
                steps.push(format!("cover {}", ITEMS[item.index()]));
                now.covered.push(*item);
                now.hidden.extend(hidden);
            }
            Event::Uncover { item, restored, .. } => {
                steps.push(format!("uncover {}", ITEMS[item.index()]));
                now.covered.pop();
                now.hidden.retain(|option| !restored.contains(option));
            }
            Event::Retract { .. } => _ = now.chosen.pop(),
            _ => {}
        }
        let is_change = matches!(event, Event::Cover { .. } | Event::Uncover { .. });
        if has_changed && !is_change {
            moments.push(Moment {
                caption: std::mem::take(&mut steps).join(", "),
                ..now.clone()
            });
        }
        has_changed = is_change;
        if let Event::Include { option, .. } = event {
            steps.push(format!("try {option}"));
            now.chosen.push(*option);
        }
        if matches!(event, Event::Solution { .. }) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    })?;
    Ok(moments)
}

fn dance() -> Drawn {
    const PANEL: usize = 250;
    let mut builder = Builder::new();
    let items = ITEMS.map(|_| builder.primary());
    for option in OPTIONS {
        builder.option(option.iter().map(|&item| items[item]))?;
    }
    let moments = moments(builder.problem())?;
    let mut body = String::new();
    for (at, moment) in moments.iter().enumerate() {
        writeln!(
            body,
            "<g transform=\"translate({} {})\">",
            PANEL * (at % 3),
            PANEL * (at / 3)
        )?;
        body += &text(
            PANEL / 2,
            22,
            "#111",
            &format!("{}. {}", at + 1, moment.caption),
        );
        body += &links(moment)?;
        body += "</g>\n";
    }
    Ok(document(
        3 * PANEL,
        PANEL * moments.len().div_ceil(3),
        "Covering and uncovering",
        &body,
    ))
}

/// Each column's list runs down through its live rows, and bends round the others.
fn links(moment: &Moment) -> Drawn {
    let x = |item: usize| 65 + 44 * item;
    let y = |option: usize| 92 + 32 * option;
    let colour = |option: usize| match OptionId::new(option) {
        option if moment.chosen.contains(&option) => GREEN,
        option if moment.hidden.contains(&option) => GREY,
        _ => BLUE,
    };
    let mut out = String::new();
    for (item, name) in ITEMS.into_iter().enumerate() {
        let options =
            Vec::from_iter((0..OPTIONS.len()).filter(|&option| OPTIONS[option].contains(&item)));
        let last_live = options
            .iter()
            .copied()
            .rfind(|&option| colour(option) == BLUE);
        let is_covered = moment.covered.contains(&ItemId::new(item));
        let mut path = format!("M{} 68", x(item));
        for &option in options.iter().filter(|&&option| Some(option) <= last_live) {
            match colour(option) {
                BLUE => write!(path, "V{}", y(option))?,
                _ => write!(path, "V{}a13 13 0 0 1 0 26", y(option) - 13)?,
            }
        }
        writeln!(
            out,
            "<path d=\"{path}\" fill=\"none\" stroke=\"{BLUE}\" stroke-width=\"2\"/>"
        )?;
        let fill = match last_live {
            _ if is_covered => GREY,
            None => RED,
            Some(_) => BLUE,
        };
        writeln!(
            out,
            "<path d=\"M{} 42h26v26h-26z\" fill=\"{fill}\"/>",
            x(item) - 13
        )?;
        out += &text(x(item), 60, "#fff", name);
    }
    for (option, items) in OPTIONS.into_iter().enumerate() {
        let colour = colour(option);
        out += &text(30, y(option) + 5, colour, &option.to_string());
        let span = format!(
            "M{} {}H{}",
            x(items[0]),
            y(option),
            x(items[items.len() - 1])
        );
        writeln!(out, "<path d=\"{span}\" stroke=\"{colour}\"/>")?;
        for &item in items {
            writeln!(
                out,
                "<circle cx=\"{}\" cy=\"{}\" r=\"7\" fill=\"{colour}\"/>",
                x(item),
                y(option)
            )?;
        }
    }
    Ok(out)
}
