//! A puzzle under Dancing Links or its textbook solver, up to the first solution. A step is a node.

use std::ops::ControlFlow;

use dlx_solver::{Event, OptionId, Problem, Solver, Watch};
use serde::{Deserialize, Serialize};
use sudominoku::Domino;

use super::{Camera, Film, Reel};
use crate::fault::Fault;
use crate::play;

#[derive(Deserialize)]
pub struct Request {
    subject: Subject,
    textbook: bool,
    reel: Reel,
}

#[derive(Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Subject {
    Sudominoku { puzzle: String },
    Queens { size: usize },
    Pentominoes { rows: usize, columns: usize },
}

/// Something that lies on cells, which are numbered in reading order.
#[derive(Clone, Serialize)]
struct Piece {
    cells: Vec<usize>,
    /// What is written on the first cells.
    marks: Vec<String>,
    /// Which of several kinds it is, if they differ in colour.
    tint: Option<usize>,
    #[serde(skip)]
    words: String,
}

#[derive(Serialize)]
pub struct Scene {
    rows: usize,
    columns: usize,
    r#box: Option<usize>,
    givens: Vec<Piece>,
}

#[derive(Default, Serialize)]
pub struct View {
    /// In the order that they were laid.
    pieces: Vec<Piece>,
}

const SOLVED: &str = "Solved.";
const EXHAUSTED: &str = "There is no solution.";

impl Request {
    pub fn film(&self) -> Result<Film<Scene, View>, Fault> {
        let mut camera = Camera::new(self.reel, "", View::default());
        let scene = match self.subject {
            Subject::Sudominoku { ref puzzle } => self.sudominoku(&play::read(puzzle, 1)?, &mut camera),
            Subject::Queens { size } => self.queens(dlx_queens::Puzzle::new(size)?, &mut camera),
            Subject::Pentominoes { .. } if self.textbook => Err(dlx_puzzles::Error::NoTextbook.into()),
            Subject::Pentominoes { rows, columns } => pentominoes(rows, columns, &mut camera),
        }?;
        Ok(camera.film(scene))
    }

    fn sudominoku(&self, puzzle: &sudominoku::Puzzle, camera: &mut Camera<View>) -> Result<Scene, Fault> {
        let shape = puzzle.givens().shape();
        let piece = |domino: Domino| Piece {
            cells: domino.cells().map(|cell| shape.position(cell)).into(),
            marks: domino.halves().map(|(_, digit)| digit.to_string()).into(),
            tint: None,
            words: domino.to_string(),
        };
        if self.textbook {
            let mut lane = Textbook::new(camera, sudominoku::Pair::all().count() - puzzle.dominoes().len());
            sudominoku::backtrack::trace(puzzle, &mut Watch::default(), |laid| {
                lane.node(laid.len(), "At the first empty cell", |at| piece(laid[at]))
            })?;
            lane.end();
        } else {
            let encoding = sudominoku::Encoding::new(puzzle);
            dance(
                encoding.problem(),
                &encoding.item_goals(),
                |option| piece(encoding.domino(option)),
                camera,
            )?;
        }
        let singles = puzzle.singles().into_iter().zip(shape.digits()).map(|(cell, digit)| Piece {
            cells: vec![shape.position(cell)],
            marks: vec![digit.to_string()],
            tint: None,
            words: String::new(),
        });
        let givens = singles.chain(puzzle.dominoes().iter().copied().map(piece)).collect();
        Ok(Scene { rows: shape.size(), columns: shape.size(), r#box: Some(shape.box_rows()), givens })
    }

    fn queens(&self, puzzle: dlx_queens::Puzzle, camera: &mut Camera<View>) -> Result<Scene, Fault> {
        let size = puzzle.size();
        let piece = |(row, column): dlx_queens::Square| Piece {
            cells: vec![row * size + column],
            marks: vec!["♛".to_owned()],
            tint: None,
            words: format!("a queen at row {}, column {}", row + 1, column + 1),
        };
        if self.textbook {
            let mut lane = Textbook::new(camera, size);
            dlx_queens::backtrack::trace(&puzzle, &mut Watch::default(), |columns| {
                lane.node(columns.len(), "In the first empty row", |row| piece((row, columns[row])))
            })?;
            lane.end();
        } else {
            let encoding = dlx_queens::Encoding::new(&puzzle);
            let goal = |name: &String| name.replace('c', "fill column ").replace('r', "fill row ");
            let goals = Vec::from_iter(encoding.item_names().iter().map(goal));
            dance(encoding.problem(), &goals, |option| piece(encoding.queen(option)), camera)?;
        }
        Ok(Scene { rows: size, columns: size, r#box: None, givens: Vec::new() })
    }
}

fn pentominoes(rows: usize, columns: usize, camera: &mut Camera<View>) -> Result<Scene, Fault> {
    use dlx_polyomino::{Encoding, Puzzle, Shape};
    let puzzle = Puzzle::new(Shape::rectangle(rows, columns)?, dlx_polyomino::Piece::pentominoes());
    let encoding = Encoding::new(&puzzle)?;
    let goal = |name: &String| match name.split_once('.') {
        Some((row, column)) => format!("cover row {row}, column {column}"),
        None => format!("place the {name}"),
    };
    let piece = |option| {
        let placement = encoding.decode(&[option]).placements()[0].clone();
        let name = puzzle.pieces()[placement.piece].name();
        Piece {
            cells: placement.cells.iter().map(|(row, column)| row * columns + column).collect(),
            marks: vec![name.to_owned()],
            tint: Some(placement.piece),
            words: format!("the {name}"),
        }
    };
    dance(encoding.problem(), &Vec::from_iter(encoding.item_names().iter().map(goal)), piece, camera)?;
    Ok(Scene { rows, columns, r#box: None, givens: Vec::new() })
}

fn taken_back(pieces: usize) -> String {
    if pieces > 0 { format!("Takes back {pieces}. ") } else { String::new() }
}

/// An item that the search has chosen, how many options it had then, and how many of those have been tried.
struct Choice {
    item: usize,
    ways: usize,
    tried: usize,
}

/// Films Dancing Links. `goals` says what each item asks for.
fn dance(
    problem: &Problem,
    goals: &[String],
    piece: impl Fn(OptionId) -> Piece,
    camera: &mut Camera<View>,
) -> Result<(), Fault> {
    let view = |laid: &[OptionId]| View { pieces: laid.iter().copied().map(&piece).collect() };
    let (mut laid, mut choices, mut retracted, mut flow) =
        (Vec::new(), Vec::new(), 0, ControlFlow::Continue(()));
    Solver::new().trace(problem, |event| {
        match *event {
            Event::Choose { item, left, .. } => {
                choices.push(Choice { item: item.index(), ways: left, tried: 0 })
            }
            Event::Retract { .. } => retracted += usize::from(laid.pop().is_some()),
            Event::Include { option, .. } => {
                let dead_end =
                    choices.last().filter(|choice| choice.ways == 0).map(|choice| &goals[choice.item]);
                laid.push(option);
                choices.truncate(laid.len());
                let Choice { item, ways, tried } = &mut choices[laid.len() - 1];
                *tried += 1;
                flow = camera.step(|| {
                    let (goal, words) = (&goals[*item], piece(option).words);
                    let before = dead_end.map_or(String::new(), |goal| format!("No way to {goal}. "))
                        + &taken_back(retracted);
                    let choice = match ways {
                        1 => format!("Only one way to {goal}"),
                        _ => format!("Way {tried} of {ways} to {goal}, and nothing has fewer"),
                    };
                    (format!("{before}{choice}: {words}."), view(&laid))
                });
                retracted = 0;
            }
            Event::Solution { .. } => {
                camera.end(SOLVED.to_owned(), view(&laid));
                flow = ControlFlow::Break(());
            }
            _ => {}
        }
        flow
    })?;
    if flow.is_continue() {
        camera.end(EXHAUSTED.to_owned(), View::default());
    }
    Ok(())
}

/// Films a textbook solver, which has a solution once it has laid `wanted` pieces.
struct Textbook<'a> {
    camera: &'a mut Camera<View>,
    wanted: usize,
    depth: usize,
    flow: ControlFlow<()>,
}

impl<'a> Textbook<'a> {
    fn new(camera: &'a mut Camera<View>, wanted: usize) -> Self {
        Self { camera, wanted, depth: 0, flow: ControlFlow::Continue(()) }
    }

    #[inline]
    fn node(&mut self, depth: usize, place: &str, piece: impl Fn(usize) -> Piece) -> ControlFlow<()> {
        let view = || View { pieces: (0..depth).map(&piece).collect() };
        let back = std::mem::replace(&mut self.depth, depth) + 1 - depth;
        self.flow = self.camera.step(|| {
            (format!("{}{place}, the next that fits: {}.", taken_back(back), piece(depth - 1).words), view())
        });
        if depth == self.wanted && self.flow.is_continue() {
            self.camera.end(SOLVED.to_owned(), view());
            self.flow = ControlFlow::Break(());
        }
        self.flow
    }

    fn end(self) {
        if self.flow.is_continue() {
            self.camera.end(if self.wanted == 0 { SOLVED } else { EXHAUSTED }.to_owned(), View::default());
        }
    }
}
