//! `dlx sudoku compare`, and how it talks to the user's own programs.

use anyhow::Result;
use dlx_puzzles::Outcome;
use dlx_puzzles::compare::{Answer, engines};
use dlx_sudoku::family::Sudoku;
use dlx_sudoku::{Arrangement, Entry, Reading};

use super::input::SudokuInput;
use crate::puzzles::compare::{Compare, SizeMeasure};
use crate::puzzles::program::{Programs, Protocol};

pub fn run(input: &SudokuInput, programs: &Programs, compare: &Compare) -> Result<Outcome> {
    let family = Sudoku::default();
    let protocol = GridProtocol {
        reading: input.plain_reading(),
    };
    let size = SizeMeasure {
        name: "clues",
        of: |entry: &Entry| entry.puzzle.givens().filled().count(),
    };
    compare.run(&input.paths(), input.source()?, size, |setup, is_whole| {
        let mut contenders = engines(&family, &|| setup.worker());
        contenders.extend(programs.contenders(&protocol, &input.files, is_whole, setup)?);
        Ok(contenders)
    })
}

/// Puzzles in the layout that they came in, and answers that are read as puzzles with no empty cell.
struct GridProtocol {
    reading: Reading,
}

impl Protocol<Entry> for GridProtocol {
    fn write(&self, entries: &[&Entry]) -> String {
        let mut text = String::new();
        for entry in entries {
            text += &entry.layout.render(entry.puzzle.givens());
            if entry.layout.arrangement() != Arrangement::Line {
                text.push('\n');
            }
        }
        text
    }

    fn judge(&self, entries: &[&Entry], output: &[u8]) -> Vec<Answer> {
        // An answer need not show its boxes, if all the puzzles have the same.
        let mut reading = self.reading.clone();
        let shape_of = |entry: &Entry| entry.puzzle.givens().shape();
        let shape = shape_of(entries[0]);
        if entries.iter().all(|entry| shape_of(entry) == shape) {
            reading.shape = Some(shape);
        }

        // The output is runs of grids, with the words `no solution` between them.
        let output = String::from_utf8_lossy(output);
        let mut answers = Vec::new();
        for (at, grids) in output.split("no solution").enumerate() {
            if at > 0 {
                answers.push(Answer::Checked(0));
            }
            if grids.trim().is_empty() {
                continue;
            }
            for grid in reading.parse(grids.as_bytes()) {
                let asked = entries.get(answers.len()).copied();
                let answer = match grid {
                    Ok(grid) => judge_grid(asked, &grid),
                    Err(error) => Answer::Wrong(format!("in its output, {error}")),
                };
                answers.push(answer);
            }
        }
        answers
    }
}

/// A grid after the last puzzle passes here. The caller sees that there are too many answers.
fn judge_grid(asked: Option<&Entry>, grid: &Entry) -> Answer {
    if let Some(asked) = asked
        && let Err(violation) = asked.puzzle.verify(grid.puzzle.givens())
    {
        return Answer::Wrong(violation.to_string());
    }
    Answer::Checked(1)
}
