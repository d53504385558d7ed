//! `dlx sudominoku compare`, and how it talks to the user's own programs.

use anyhow::Result;
use dlx_puzzles::Outcome;
use dlx_puzzles::compare::{Answer, engines};
use dlx_solver::text::{ReadError, TextError};
use sudominoku::family::Sudominoku;
use sudominoku::{Puzzle, parse, parse_answers};

use super::END_OF_PUZZLES;
use crate::args::PuzzleFiles;
use crate::puzzles::compare::{Compare, SizeMeasure};
use crate::puzzles::program::{Programs, Protocol};
use crate::puzzles::source::Source;

pub fn run(files: &PuzzleFiles, programs: &Programs, compare: &Compare) -> Result<Outcome> {
    let family = Sudominoku::default();
    let size = SizeMeasure {
        name: "given dominoes",
        of: |puzzle: &Puzzle| puzzle.dominoes().len(),
    };
    let source = Source::read(files, parse);
    compare.run(&files.paths(), source, size, |setup, is_whole| {
        let mut contenders = engines(&family, &|| setup.worker());
        contenders.extend(programs.contenders(&Contest, files, is_whole, setup)?);
        Ok(contenders)
    })
}

/// The contest's input and output.
struct Contest;

impl Protocol<Puzzle> for Contest {
    fn write(&self, puzzles: &[&Puzzle]) -> String {
        let text: String = puzzles.iter().map(ToString::to_string).collect();
        text + END_OF_PUZZLES
    }

    fn judge(&self, puzzles: &[&Puzzle], output: &[u8]) -> Vec<Answer> {
        parse_answers(output)
            .enumerate()
            .map(|(at, printed)| judge_answer(puzzles.get(at).copied(), printed))
            .collect()
    }
}

/// An answer after the last puzzle passes here. The caller sees that there are too many.
fn judge_answer(asked: Option<&Puzzle>, printed: Result<sudominoku::Answer, TextError>) -> Answer {
    let read = printed
        .map_err(ReadError::Text)
        .and_then(|answer| answer.grid);
    let grid = match read {
        Ok(Some(grid)) => grid,
        Ok(None) => return Answer::Checked(0),
        Err(error) => return Answer::Wrong(format!("in its output, {error}")),
    };
    if let Some(asked) = asked
        && let Err(violation) = asked.verify_grid(&grid)
    {
        return Answer::Wrong(violation.to_string());
    }
    Answer::Checked(1)
}
