//! Su-domino-ku for the verbs that all puzzles share.

use anyhow::Result;
use dlx_solver::{Count, Error, Solver, Stop, Watch};
use dlx_sudoku::Layout;
use serde_json::{Value, json};
use sudominoku::render::Picture;
use sudominoku::{Board, By, Domino, Encoding, Grid, Puzzle, Verdict};

use crate::puzzles::check::{Checkable, Details};
use crate::puzzles::{Family, Visit};
use crate::signals;
use crate::sudoku::grid_json;

pub struct Sudominoku {
    pub by: By,
    /// Whether solutions are drawn, and then whether in colour.
    pub drawn: Option<bool>,
}

pub const PLAIN: Sudominoku = Sudominoku { by: By::Grids, drawn: None };

pub fn dominoes_json(dominoes: &[Domino]) -> Value {
    let one = |domino: &Domino| {
        let halves = domino.halves();
        json!({ "digits": halves.map(|(_, digit)| digit.get()), "cells": halves.map(|(cell, _)| cell.to_string()) })
    };
    dominoes.iter().map(one).collect()
}

impl Family for Sudominoku {
    type Puzzle = Puzzle;
    type Encoding = Encoding;
    type Solution = Board;

    const HEADINGS: bool = true;

    fn encode(&self, puzzle: &Puzzle, old: Option<Encoding>) -> Result<Encoding> {
        let Some(mut encoding) = old else { return Ok(Encoding::new(puzzle)) };
        encoding.load(puzzle);
        Ok(encoding)
    }

    fn first(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Option<Board>, Error> {
        encoding.solve(solver)
    }

    fn count(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Count, Error> {
        encoding.count(solver, self.by)
    }

    fn for_each(
        &self,
        encoding: &Encoding,
        solver: &mut Solver,
        visit: Visit<'_, Board>,
    ) -> Result<(), Error> {
        encoding.for_each(solver, self.by, visit)
    }

    fn backtrack(
        &self,
        puzzle: &Puzzle,
        watch: &mut Watch,
        visit: Visit<'_, Board>,
    ) -> Option<Result<(), Stop>> {
        Some(sudominoku::backtrack::for_each(puzzle, self.by, watch, visit))
    }

    fn verify(&self, puzzle: &Puzzle, board: &Board) -> Result<()> {
        Ok(puzzle.verify(board)?)
    }

    fn text(&self, puzzle: &Puzzle, board: &Board) -> String {
        match self.drawn {
            Some(colour) => Picture::new(puzzle).solved(board).text(colour),
            None => Layout::default().render(board.grid()),
        }
    }

    fn json(&self, _: &Puzzle, board: &Board) -> Value {
        json!({ "grid": grid_json(board.grid()), "dominoes": dominoes_json(board.dominoes()) })
    }
}

impl Checkable for Sudominoku {
    fn check(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Verdict<Board>, Error> {
        encoding.check(solver, self.by)
    }

    fn grid<'a>(&self, board: &'a Board) -> &'a Grid {
        board.grid()
    }

    fn explain(
        &self,
        puzzle: &Puzzle,
        verdict: &Verdict<Board>,
        solver: &mut Solver,
        details: &mut Details,
    ) -> Result<()> {
        let list =
            |dominoes: &[Domino]| dominoes.iter().map(|domino| format!("\n{domino}")).collect::<String>();
        match verdict {
            Verdict::Unique(board) => {
                let (grade, tilings) = (puzzle.grade(), puzzle.tilings_of(board.grid()));
                details.add("grade", grade.to_string().into(), format!("grade: {grade}"));
                details.add(
                    "tilings",
                    tilings.to_string().into(),
                    (tilings > 1).then(|| format!("its grid has {tilings} tilings")),
                );
            }
            Verdict::Multiple(a, b) if a.grid() == b.grid() => {
                let moved: Vec<Domino> =
                    a.dominoes().iter().copied().filter(|domino| !b.dominoes().contains(domino)).collect();
                details.add(
                    "moved",
                    dominoes_json(&moved),
                    format!("two tilings of one grid differ in these dominoes:{}", list(&moved)),
                );
            }
            Verdict::Multiple(..) => {}
            Verdict::NoSolution => match puzzle.blame(solver).map(Option::unwrap_or_default) {
                Ok(dominoes) if dominoes.is_empty() => {
                    details.add("at_fault", json!([]), "the singles alone are at fault".to_owned())
                }
                Ok(dominoes) => {
                    let text = format!(
                        "these dominoes cannot stand together with the singles, and none can be spared:{}",
                        list(&dominoes)
                    );
                    details.add("at_fault", dominoes_json(&dominoes), text);
                }
                Err(Error::Stopped(stop)) => details.add(
                    "at_fault",
                    Value::Null,
                    format!("{} before the givens at fault were found", signals::reason(stop)),
                ),
                Err(error) => return Err(error.into()),
            },
        }
        Ok(())
    }
}
