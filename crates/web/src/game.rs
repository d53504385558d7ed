//! Making or opening a Su-domino-ku, with all that the page needs to set it up. Cells are numbered from 0 in reading order.

use std::time::Duration;

use dlx_puzzles::Checkable;
use dlx_solver::text::ReadError;
use dlx_solver::{Limits, Solver};
use serde::Serialize;
use sudominoku::family::Sudominoku;
use sudominoku::{By, Digit, Encoding, Pair, Puzzle, Verdict};

use crate::fault::Fault;
use crate::play::Entries;

/// The most time to spend on finding the givens at fault.
const BLAME_TIME: Duration = Duration::from_secs(10);

#[derive(Serialize)]
pub struct Game {
    /// The contest's tokens with commas between them, which fit in a link.
    puzzle: String,
    /// How many puzzles its file holds.
    among: usize,
    /// `None` if it has several solutions.
    grade: Option<String>,
    /// The side of the board, and that of a box.
    size: usize,
    r#box: usize,
    /// The name of each cell.
    names: Vec<String>,
    /// The digits of each domino.
    pairs: Vec<[usize; 2]>,
    givens: Entries,
    solution: Entries,
}

impl Game {
    fn new(puzzle: &Puzzle, among: usize) -> Result<Self, Fault> {
        let (board, grade) = match Encoding::new(puzzle).check(&mut Solver::new(), By::Grids)? {
            Verdict::Unique(board) => (board, Some(puzzle.grade().to_string())),
            Verdict::Multiple(board, _) => (board, None),
            Verdict::NoSolution => {
                let mut solver = Solver::new();
                solver.set_limits(Limits::new().deadline_in(BLAME_TIME));
                let evidence =
                    Sudominoku::default().evidence(puzzle, &Verdict::NoSolution, &mut solver)?;
                let message = format!("this puzzle has no solution: {evidence}");
                return Err(Fault::new(message));
            }
        };

        let shape = puzzle.givens().shape();
        let pairs = Pair::all().map(|pair| pair.digits().map(Digit::get));
        Ok(Self {
            puzzle: Vec::from_iter(puzzle.to_string().split_whitespace()).join(","),
            among,
            grade,
            size: shape.size(),
            r#box: shape.box_rows(),
            names: shape.cells().map(|cell| cell.to_string()).collect(),
            pairs: pairs.collect(),
            givens: Entries::new(puzzle.givens(), puzzle.dominoes()),
            solution: Entries::new(board.grid(), board.dominoes()),
        })
    }
}

pub fn generate(grade: &str, seed: u64) -> Result<Game, Fault> {
    let request = sudominoku::Request::new().grade(grade.parse()?);
    let puzzle = sudominoku::generate(&request, seed, 0, &mut Solver::new())?;
    Game::new(&puzzle, 1)
}

/// The game of the puzzle with this number, from 1.
pub fn open(text: &str, number: usize, is_link: bool) -> Result<Game, Fault> {
    if is_link && is_cut_off(text) {
        return Err(Fault::new(
            "this link is cut off: it ends inside its puzzle, so copy or ask for the whole of it",
        ));
    }
    let puzzle = read(text, number)?;
    let among = sudominoku::parse(text.as_bytes()).count();
    Game::new(&puzzle, among)
}

/// Whether the text ends between two tokens of its first puzzle, or inside one.
fn is_cut_off(text: &str) -> bool {
    use sudominoku::Fault::{CutOff, Digit, Place};

    let first = sudominoku::parse(text.as_bytes()).next();
    let Some(Err(ReadError::Fault(span, fault))) = first else {
        return false;
    };
    match fault {
        CutOff => true,
        Digit | Place => span.highlight.end == span.excerpt.len(),
        _ => false,
    }
}

/// The puzzle with this number, from 1.
pub fn read(text: &str, number: usize) -> Result<Puzzle, Fault> {
    let puzzles = || sudominoku::parse(text.as_bytes());
    if number > 0
        && let Some(puzzle) = puzzles().nth(number - 1)
    {
        return puzzle.map_err(Fault::located);
    }

    let message = match puzzles().count() {
        0 => "there is no puzzle here".to_owned(),
        count => format!("there is no puzzle {number}: the last is number {count}"),
    };
    Err(Fault::new(message))
}
