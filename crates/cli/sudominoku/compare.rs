//! `dlx sudominoku compare`.

use anyhow::Result;
use dlx_puzzles::Outcome;
use dlx_puzzles::compare::{Answer, engines};
use dlx_solver::text::ReadError;
use sudominoku::family::Sudominoku;
use sudominoku::{Puzzle, parse, parse_answers};

use crate::args::Files;
use crate::puzzles::compare::{Compare, Size};
use crate::puzzles::program::{Programs, Protocol};
use crate::puzzles::source::Source;

pub fn run(files: &Files, programs: &Programs, compare: &Compare) -> Result<Outcome> {
    let family = Sudominoku::default();
    let size = Size {
        name: "given dominoes",
        of: |puzzle: &Puzzle| puzzle.dominoes().len(),
    };
    compare.run(
        &files.paths(),
        Source::read(files, parse),
        size,
        |setup, is_whole| {
            let mut contenders = engines(&family, &|| setup.worker());
            contenders.extend(programs.contenders(&Contest, files, is_whole, setup)?);
            Ok(contenders)
        },
    )
}

/// The contest's input and output.
struct Contest;

impl Protocol<Puzzle> for Contest {
    fn write(&self, puzzles: &[&Puzzle]) -> String {
        puzzles
            .iter()
            .map(ToString::to_string)
            .chain(["0\n".to_owned()])
            .collect()
    }

    fn judge(&self, puzzles: &[&Puzzle], output: &[u8]) -> Vec<Answer> {
        let judge = |(at, answer): (usize, Result<sudominoku::Answer, _>)| match answer
            .map_err(ReadError::Text)
            .and_then(|answer| answer.grid)
        {
            Err(error) => Answer::Wrong(format!("in its output, {error}")),
            Ok(None) => Answer::Checked(0),
            Ok(Some(grid)) => match puzzles.get(at).map(|puzzle| puzzle.verify_grid(&grid)) {
                Some(Err(violation)) => Answer::Wrong(violation.to_string()),
                _ => Answer::Checked(1),
            },
        };
        parse_answers(output).enumerate().map(judge).collect()
    }
}
