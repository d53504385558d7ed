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

/// A kind of item, which is a band of the matrix's columns.
struct ItemKind {
    title: &'static str,
    /// The first letter of its items' names. A cell's name may start with any capital.
    initial: char,
    colour: &'static str,
}

impl ItemKind {
    const fn new(title: &'static str, initial: char, colour: &'static str) -> Self {
        Self {
            title,
            initial,
            colour,
        }
    }
}

const KINDS: [ItemKind; 5] = [
    ItemKind::new("cells", 'A', RED),
    ItemKind::new("row digits", 'r', BLUE),
    ItemKind::new("column digits", 'c', GREEN),
    ItemKind::new("box digits", 'b', "#cc79a7"),
    ItemKind::new("dominoes", 'd', "#111"),
];

fn main() -> Result<(), Box<dyn Error>> {
    let directory = PathBuf::from(std::env::args_os().nth(1).ok_or("expected a directory")?);
    let puzzle = sudominoku::parse(PUZZLE.as_bytes())
        .next()
        .ok_or("there is no puzzle")??;
    let encoding = Encoding::plain(&puzzle);
    let chosen = encoding.problem().first().ok_or("there is no solution")?;
    let board = encoding.decode(&chosen);

    let pictures = [
        ("puzzle", Picture::new(&puzzle).svg()),
        ("row", row(&puzzle, &encoding)?),
        ("dance", dance()?),
        ("counts", counts(&puzzle, &encoding)?),
        ("solution", Picture::new(&puzzle).solved(&board).svg()),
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
        .position(|kind| name.starts_with(kind.initial))
        .unwrap_or(0)
}

/// The first option, on the board and as a row of the matrix, which is cut into its five kinds of column.
fn row(puzzle: &Puzzle, encoding: &Encoding) -> Drawn {
    const STEP: usize = 8;
    let option = OptionId::new(0);
    let names = encoding.item_names();
    let entries = encoding.problem().entries(option);
    let ones = Vec::from_iter(entries.map(|entry| entry.item.index()));

    let mut body = Picture::new(puzzle).svg();
    for (cell, digit) in encoding.domino(option).halves() {
        let (x, y) = corner(cell);
        let figure = text(x + CELL / 2, y + 33, RED, &digit.to_string());
        body += &tint(cell, RED, 0.3);
        write!(body, "<g font-size=\"26\">{figure}</g>")?;
    }

    let left = BOARD + 30;
    for (kind, ItemKind { title, colour, .. }) in KINDS.into_iter().enumerate() {
        let items = Vec::from_iter((0..names.len()).filter(|&item| kind_of(&names[item]) == kind));
        let top = 50 + 86 * kind;
        let heading = text(left, top - 8, "#555", &format!("{} {title}", items.len()));
        write!(body, "<g text-anchor=\"start\">{heading}</g>")?;

        let mut words = Vec::new();
        let mut first_x = None;
        for (place, item) in items.into_iter().enumerate() {
            let x = left + STEP * place;
            let is_one = ones.contains(&item);
            let fill = if is_one { colour } else { "#eee" };
            writeln!(body, "<path d=\"M{x} {top}h7v22h-7z\" fill=\"{fill}\"/>")?;
            if is_one {
                words.push(names[item].as_str());
                first_x.get_or_insert(x);
            }
        }

        let x = first_x.ok_or("a domino has an item of each kind")?;
        let label = text(x, top + 40, colour, &words.join(" and "));
        write!(body, "<g text-anchor=\"start\">{label}</g>")?;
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

    let mut cell_counts = Vec::new();
    for (cells, count) in encoding.item_cells().into_iter().zip(counts) {
        if let [cell] = cells[..] {
            cell_counts.push((cell, count));
        }
    }
    let fewest = cell_counts.iter().map(|&(_, count)| count).min();

    let mut body = Picture::new(puzzle).svg();
    for (at, &(cell, count)) in cell_counts.iter().enumerate() {
        if at == 0 {
            body += &tint(cell, RED, 0.3);
        } else if Some(count) == fewest {
            body += &tint(cell, BLUE, 0.3);
        }
        let (x, y) = corner(cell);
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
        let x = PANEL * (at % 3);
        let y = PANEL * (at / 3);
        let caption = format!("{}. {}", at + 1, moment.caption);
        writeln!(body, "<g transform=\"translate({x} {y})\">")?;
        body += &text(PANEL / 2, 22, "#111", &caption);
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

fn item_x(item: usize) -> usize {
    65 + 44 * item
}

fn option_y(option: usize) -> usize {
    92 + 32 * option
}

fn option_colour(moment: &Moment, option: usize) -> &'static str {
    let option = OptionId::new(option);
    if moment.chosen.contains(&option) {
        GREEN
    } else if moment.hidden.contains(&option) {
        GREY
    } else {
        BLUE
    }
}

/// The tiny matrix and its links, at one moment.
fn links(moment: &Moment) -> Drawn {
    let mut out = String::new();
    for item in 0..ITEMS.len() {
        out += &item_column(moment, item)?;
    }
    for option in 0..OPTIONS.len() {
        out += &option_row(moment, option)?;
    }
    Ok(out)
}

/// An item's header and its list, which runs down through the live rows and bends round the others.
fn item_column(moment: &Moment, item: usize) -> Drawn {
    let x = item_x(item);
    let is_live = |option: usize| option_colour(moment, option) == BLUE;
    let options = (0..OPTIONS.len()).filter(|&option| OPTIONS[option].contains(&item));
    let last_live = options.clone().rfind(|&option| is_live(option));

    let mut path = format!("M{x} 68");
    for option in options.filter(|&option| Some(option) <= last_live) {
        if is_live(option) {
            write!(path, "V{}", option_y(option))?;
        } else {
            write!(path, "V{}a13 13 0 0 1 0 26", option_y(option) - 13)?;
        }
    }

    let fill = if moment.covered.contains(&ItemId::new(item)) {
        GREY
    } else if last_live.is_none() {
        RED
    } else {
        BLUE
    };
    let mut out =
        format!("<path d=\"{path}\" fill=\"none\" stroke=\"{BLUE}\" stroke-width=\"2\"/>\n");
    writeln!(
        out,
        "<path d=\"M{} 42h26v26h-26z\" fill=\"{fill}\"/>",
        x - 13
    )?;
    out += &text(x, 60, "#fff", ITEMS[item]);
    Ok(out)
}

/// An option's number, and a line through its nodes.
fn option_row(moment: &Moment, option: usize) -> Drawn {
    let items = OPTIONS[option];
    let colour = option_colour(moment, option);
    let y = option_y(option);
    let left = item_x(items[0]);
    let right = item_x(items[items.len() - 1]);

    let mut out = text(30, y + 5, colour, &option.to_string());
    writeln!(out, "<path d=\"M{left} {y}H{right}\" stroke=\"{colour}\"/>")?;
    for &item in items {
        let x = item_x(item);
        writeln!(
            out,
            "<circle cx=\"{x}\" cy=\"{y}\" r=\"7\" fill=\"{colour}\"/>"
        )?;
    }
    Ok(out)
}
