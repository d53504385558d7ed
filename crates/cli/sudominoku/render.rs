//! `dlx sudominoku render`: puzzles as drawings, pictures or a booklet.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use clap::{Args, ValueEnum};
use dlx_puzzles::{Outcome, Runner, Status};
use sudominoku::family::Sudominoku;
use sudominoku::render::{Picture, booklet};
use sudominoku::{Board, Puzzle};

use crate::args::{Out, PuzzleFiles, Search};
use crate::io::diagnostic;
use crate::puzzles::answers::{StatusStyle, for_each_puzzle};
use crate::puzzles::source::Source;
use crate::run::Run;

#[derive(Args)]
pub struct Render {
    /// Draw the solution; a booklet always has its answers at the back
    #[arg(long)]
    solved: bool,
    /// A title for the pictures or the booklet
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,
    #[command(flatten)]
    files: PuzzleFiles,
    #[command(flatten)]
    search: Search,
    #[command(flatten)]
    out: Out<RenderFormat>,
}

#[derive(Clone, Copy, ValueEnum)]
enum RenderFormat {
    /// Box drawing, in colour on a terminal
    Text,
    /// A picture of one puzzle
    Svg,
    /// A booklet to print, with four puzzles to a page
    Html,
}

/// A puzzle in a booklet.
struct BookletEntry {
    caption: String,
    puzzle: Puzzle,
    answer: Option<Board>,
}

impl BookletEntry {
    fn new(number: usize, puzzle: &Puzzle, answer: Option<Board>) -> Self {
        let caption = match answer {
            Some(_) => format!("Puzzle {number} · {}", puzzle.grade()),
            None => format!("Puzzle {number}"),
        };
        Self {
            caption,
            puzzle: puzzle.clone(),
            answer,
        }
    }

    fn picture(&self) -> Picture<'_> {
        picture(&self.puzzle, self.answer.as_ref(), Some(&self.caption))
    }
}

fn picture<'a>(
    puzzle: &'a Puzzle,
    board: Option<&'a Board>,
    title: Option<&'a str>,
) -> Picture<'a> {
    let mut picture = Picture::new(puzzle);
    if let Some(board) = board {
        picture = picture.solved(board);
    }
    if let Some(title) = title {
        picture = picture.titled(title);
    }
    picture
}

impl Render {
    pub fn run(self) -> Result<Outcome> {
        self.out.warn_of_extension();
        let family = Sudominoku::default();
        Run::with(&self.search, &self.out.to, &self.files.paths(), |run| {
            let source = Source::read(&self.files, sudominoku::parse);
            match self.out.format {
                RenderFormat::Text => self.text(run, source, &family),
                RenderFormat::Svg => self.svg(run, source, &family),
                RenderFormat::Html => self.html(run, source, &family),
            }
        })
    }

    fn text(
        &self,
        run: &mut Run,
        source: Source<'_, Puzzle>,
        family: &Sudominoku,
    ) -> Result<Outcome> {
        let colour = run.output.takes_colour();
        for_each_puzzle(
            run,
            source,
            StatusStyle::Headed,
            |worker| Runner::new(family, worker),
            |runner, number, puzzle, page| {
                let board = if self.solved {
                    runner.first(puzzle)?
                } else {
                    None
                };
                if self.solved && board.is_none() {
                    return StatusStyle::Headed.status(page, number, Status::NoSolution);
                }
                let picture = picture(puzzle, board.as_ref(), self.title.as_deref());
                write!(page, "Puzzle {number}\n{}", picture.text(colour))?;
                Ok(Outcome::Answered)
            },
        )
    }

    fn svg(
        &self,
        run: &mut Run,
        source: Source<'_, Puzzle>,
        family: &Sudominoku,
    ) -> Result<Outcome> {
        let (number, puzzle) = source.only("an SVG picture")?;
        let board = if self.solved {
            Runner::new(family, run.setup.worker()).first(&puzzle)?
        } else {
            None
        };
        if self.solved && board.is_none() {
            diagnostic::print(&format!("puzzle {number}: no solution\n"));
            return Ok(Outcome::No);
        }
        let picture = picture(&puzzle, board.as_ref(), self.title.as_deref());
        run.output.print(picture.svg())?;
        Ok(Outcome::Answered)
    }

    /// A puzzle that is invalid is left out, and one whose solution is missing gets no answer.
    fn html(
        &self,
        run: &mut Run,
        source: Source<'_, Puzzle>,
        family: &Sudominoku,
    ) -> Result<Outcome> {
        let entries = Mutex::new(BTreeMap::new());
        let outcome = for_each_puzzle(
            run,
            source,
            StatusStyle::Silent,
            |worker| Runner::new(family, worker),
            |runner, number, puzzle, page| {
                // The puzzle goes into the booklet even if its search is stopped.
                let solved = runner.first(puzzle);
                let answer = solved.as_ref().ok().cloned().flatten();
                let entry = BookletEntry::new(number, puzzle, answer);
                entries
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(number, entry);

                if solved?.is_some() {
                    return Ok(Outcome::Answered);
                }
                page.note(&diagnostic::warning(&format!(
                    "puzzle {number} has no solution, so the booklet has no answer to it"
                )));
                Ok(Outcome::No)
            },
        )?;

        let entries = entries.into_inner().unwrap_or_else(PoisonError::into_inner);
        let pictures: Vec<_> = entries.values().map(BookletEntry::picture).collect();
        if !pictures.is_empty() {
            let title = self.title.as_deref().unwrap_or("Su-domino-ku");
            let mut out = std::io::BufWriter::new(&mut run.output);
            booklet(&mut out, title, &pictures)?;
            out.flush()?;
        }
        Ok(outcome)
    }
}
