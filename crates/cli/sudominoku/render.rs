//! `dlx sudominoku render`.

use std::io::Write;
use std::sync::{Mutex, PoisonError};

use anyhow::Result;
use clap::{Args, ValueEnum};
use sudominoku::render::{Picture, booklet};
use sudominoku::{Board, Puzzle};

use super::family::{PLAIN, Sudominoku};
use crate::args::{Files, Out, Search};
use crate::exit::Exit;
use crate::io::diagnostic;
use crate::io::output::Output;
use crate::puzzles::{Seat, Style, for_each_puzzle};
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

fn solution(seat: &mut Seat<'_, Sudominoku>, puzzle: &Puzzle) -> Result<Option<Board>> {
    let mut found = None;
    seat.worker.next_puzzle();
    seat.list(puzzle, 1, &mut 0, |board| found = Some(board.clone()))?;
    Ok(found)
}

fn picture<'a>(puzzle: &'a Puzzle, board: Option<&'a Board>, title: Option<&'a str>) -> Picture<'a> {
    let picture = board.into_iter().fold(Picture::new(puzzle), Picture::solved);
    title.into_iter().fold(picture, Picture::titled)
}

impl Render {
    pub fn run(self) -> Result<Exit> {
        self.out.warn_of_extension();
        Run::with(self.search.clone(), &self.out.to, |run, output| match self.out.format {
            RenderFormat::Text => self.text(run, output),
            RenderFormat::Svg => self.svg(run, output),
            RenderFormat::Html => self.html(run, output),
        })
    }

    fn text(&self, run: &Run, output: &mut Output) -> Result<Exit> {
        let colour = output.takes_colour();
        for_each_puzzle(
            (run, output),
            super::read(&self.files),
            Style::Headed,
            || Seat::new(&PLAIN, run),
            |seat, number, puzzle, page| {
                let board = if self.solved { solution(seat, puzzle)? } else { None };
                if self.solved && board.is_none() {
                    return Style::Headed.status(page, number, "no solution").map(|()| Exit::No);
                }
                write!(
                    page,
                    "Puzzle {number}\n{}",
                    picture(puzzle, board.as_ref(), self.title.as_deref()).text(colour)
                )?;
                Ok(Exit::Answered)
            },
        )
    }

    fn svg(&self, run: &Run, output: &mut Output) -> Result<Exit> {
        let (number, puzzle) = super::read(&self.files).only("an SVG picture")?;
        let board = if self.solved { solution(&mut Seat::new(&PLAIN, run), &puzzle)? } else { None };
        if self.solved && board.is_none() {
            diagnostic::print(&format!("puzzle {number}: no solution\n"));
            return Ok(Exit::No);
        }
        output.write_all(picture(&puzzle, board.as_ref(), self.title.as_deref()).svg().as_bytes())?;
        Ok(Exit::Answered)
    }

    /// A puzzle that is invalid is left out, and one whose solution is missing gets no answer.
    fn html(&self, run: &Run, output: &mut Output) -> Result<Exit> {
        let pages = Mutex::new(Vec::new());
        let exit = for_each_puzzle(
            (run, output),
            super::read(&self.files),
            Style::Silent,
            || Seat::new(&PLAIN, run),
            |seat, number, puzzle, page| {
                let solved = solution(seat, puzzle);
                let board = solved.as_ref().ok().cloned().flatten();
                let caption = format!("Puzzle {number}")
                    + &board.as_ref().map_or(String::new(), |_| format!(" · {}", puzzle.grade()));
                pages.lock().unwrap_or_else(PoisonError::into_inner).push((
                    number,
                    caption,
                    puzzle.clone(),
                    board,
                ));
                let found = solved?.is_some();
                if !found {
                    page.note(&diagnostic::warning(&format!(
                        "puzzle {number} has no solution, so the booklet has no answer to it"
                    )));
                }
                Ok(Exit::if_found(found))
            },
        )?;
        let mut pages = pages.into_inner().unwrap_or_else(PoisonError::into_inner);
        pages.sort_unstable_by_key(|page| page.0);
        let pictures: Vec<_> = pages
            .iter()
            .map(|(_, caption, puzzle, board)| picture(puzzle, board.as_ref(), Some(caption)))
            .collect();
        if !pictures.is_empty() {
            let mut out = std::io::BufWriter::new(output);
            booklet(&mut out, self.title.as_deref().unwrap_or("Su-domino-ku"), &pictures)?;
            out.flush()?;
        }
        Ok(exit)
    }
}
