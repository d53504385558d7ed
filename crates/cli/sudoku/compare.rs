//! `dlx sudoku compare`.

use anyhow::Result;
use dlx_puzzles::Outcome;
use dlx_puzzles::compare::{Answer, engines};
use dlx_sudoku::family::Sudoku;
use dlx_sudoku::{Arrangement, Entry, Reading};

use super::input::Input;
use crate::puzzles::compare::{Compare, Size};
use crate::puzzles::program::{Programs, Protocol};

pub fn run(input: &Input, programs: &Programs, compare: &Compare) -> Result<Outcome> {
    let family = Sudoku::default();
    let protocol = Grids(input.plain_reading());
    let size = Size {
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
struct Grids(Reading);

impl Protocol<Entry> for Grids {
    fn write(&self, entries: &[&Entry]) -> String {
        let text = |entry: &&Entry| {
            let gap = if entry.layout.arrangement() == Arrangement::Line {
                ""
            } else {
                "\n"
            };
            entry.layout.render(entry.puzzle.givens()) + gap
        };
        entries.iter().map(text).collect()
    }

    fn judge(&self, entries: &[&Entry], output: &[u8]) -> Vec<Answer> {
        let mut reading = self.0.clone();
        let shape = entries[0].puzzle.givens().shape();
        if entries
            .iter()
            .all(|entry| entry.puzzle.givens().shape() == shape)
        {
            reading.shape = Some(shape);
        }
        let mut answers = Vec::new();
        for (at, grids) in String::from_utf8_lossy(output)
            .split("no solution")
            .enumerate()
        {
            if at > 0 {
                answers.push(Answer::Checked(0));
            }
            if grids.trim().is_empty() {
                continue;
            }
            for answer in reading.parse(grids.as_bytes()) {
                answers.push(match (answer, entries.get(answers.len())) {
                    (Err(error), _) => Answer::Wrong(format!("in its output, {error}")),
                    (Ok(_), None) => Answer::Checked(1),
                    (Ok(answer), Some(entry)) => {
                        match entry.puzzle.verify(answer.puzzle.givens()) {
                            Ok(()) => Answer::Checked(1),
                            Err(violation) => Answer::Wrong(violation.to_string()),
                        }
                    }
                });
            }
        }
        answers
    }
}
