//! `dlx sudominoku render`.

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use clap::{Args, ValueEnum};
use dlx_puzzles::{Outcome, Runner, Status};
use sudominoku::family::Sudominoku;
use sudominoku::render::{Picture, booklet};
use sudominoku::{Board, Puzzle};

use crate::args::{Files, Out, Search};
use crate::io::diagnostic;
use crate::puzzles::answers::{Style, for_each_puzzle};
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
    files: Files,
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

fn picture<'a>(
    puzzle: &'a Puzzle,
    board: Option<&'a Board>,
    title: Option<&'a str>,
) -> Picture<'a> {
    let picture = board
        .into_iter()
        .fold(Picture::new(puzzle), Picture::solved);
    title.into_iter().fold(picture, Picture::titled)
}

impl Render {
    pub fn run(self) -> Result<Outcome> {
        self.out.warn_of_extension();
        let draw = match self.out.format {
            RenderFormat::Text => Self::text,
            RenderFormat::Svg => Self::svg,
            RenderFormat::Html => Self::html,
        };
        Run::with(&self.search, &self.out.to, &self.files.paths(), |run| {
            draw(
                &self,
                run,
                Source::read(&self.files, sudominoku::parse),
                &Sudominoku::default(),
            )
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
            Style::Headed,
            |worker| Runner::new(family, worker),
            |runner, number, puzzle, page| {
                let board = if self.solved {
                    runner.first(puzzle)?
                } else {
                    None
                };
                if self.solved && board.is_none() {
                    return Style::Headed.status(page, number, Status::NoSolution);
                }
                write!(
                    page,
                    "Puzzle {number}\n{}",
                    picture(puzzle, board.as_ref(), self.title.as_deref()).text(colour)
                )?;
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
        run.output
            .print(picture(&puzzle, board.as_ref(), self.title.as_deref()).svg())?;
        Ok(Outcome::Answered)
    }

    /// A puzzle that is invalid is left out, and one whose solution is missing gets no answer.
    fn html(
        &self,
        run: &mut Run,
        source: Source<'_, Puzzle>,
        family: &Sudominoku,
    ) -> Result<Outcome> {
        let pages = Mutex::new(BTreeMap::new());
        let outcome = for_each_puzzle(
            run,
            source,
            Style::Silent,
            |worker| Runner::new(family, worker),
            |runner, number, puzzle, page| {
                let solved = runner.first(puzzle);
                let board = solved.as_ref().ok().cloned().flatten();
                let caption = format!("Puzzle {number}")
                    + &board
                        .as_ref()
                        .map_or(String::new(), |_| format!(" · {}", puzzle.grade()));
                pages
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .insert(number, (caption, puzzle.clone(), board));
                if solved?.is_some() {
                    return Ok(Outcome::Answered);
                }
                page.note(&diagnostic::warning(&format!(
                    "puzzle {number} has no solution, so the booklet has no answer to it"
                )));
                Ok(Outcome::No)
            },
        )?;
        let pages = pages.into_inner().unwrap_or_else(PoisonError::into_inner);
        let pictures: Vec<_> = pages
            .values()
            .map(|(caption, puzzle, board)| picture(puzzle, board.as_ref(), Some(caption)))
            .collect();
        if !pictures.is_empty() {
            let mut out = std::io::BufWriter::new(&mut run.output);
            booklet(
                &mut out,
                self.title.as_deref().unwrap_or("Su-domino-ku"),
                &pictures,
            )?;
            out.flush()?;
        }
        Ok(outcome)
    }
}
