//! The puzzles of a run, numbered from 1 across all its files.

use std::fmt::Display;
use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use dlx_solver::text::ReadError;

use crate::args::Files;
use crate::io::input::{self, Input, Text};
use crate::io::{diagnostic, guess};

pub struct Task<P> {
    /// `None` for a fault of a whole file, which is no puzzle.
    pub number: Option<usize>,
    /// Whether a blank line goes before its answer.
    pub gap: bool,
    pub puzzle: Result<P>,
}

pub struct Source<'a, P> {
    pub tasks: Box<dyn Iterator<Item = Task<P>> + Send + 'a>,
    pub interactive: bool,
}

/// What the command needs to know of a reader's faults.
pub trait Fault: Display + 'static {
    /// The problem that the reader is for, as it is typed.
    const PROBLEM: &'static str;
    /// Whether it says that the file has no puzzle at all.
    fn is_of_whole_file(&self) -> bool;
    /// How to get past it on the command line.
    fn help(&self) -> Option<&'static str> {
        None
    }
    /// The same, if the file is not for another command.
    fn suggestion(&self) -> Option<&'static str> {
        None
    }
}

impl<'a, P: Send + 'a> Source<'a, P> {
    /// One puzzle that was given on the command line.
    pub fn given(puzzle: P) -> Self {
        Self::numbered(1, puzzle)
    }

    /// Several that were.
    pub fn listed(puzzles: Vec<P>) -> Self {
        let task = |(number, puzzle)| Task {
            number: Some(number),
            gap: false,
            puzzle: Ok(puzzle),
        };
        Self {
            tasks: Box::new((1..).zip(puzzles).map(task)),
            interactive: false,
        }
    }

    /// One puzzle that has this number.
    pub fn numbered(number: usize, puzzle: P) -> Self {
        Self {
            tasks: Box::new(std::iter::once(Task {
                number: Some(number),
                gap: false,
                puzzle: Ok(puzzle),
            })),
            interactive: false,
        }
    }

    pub fn read<F: Fault, I>(files: &Files, parse: impl Fn(Text) -> I + Send + 'a) -> Self
    where
        I: Iterator<Item = Result<P, ReadError<F>>> + Send + 'a,
    {
        let paths: Vec<PathBuf> = files.paths().into_iter().map(PathBuf::from).collect();
        let interactive = paths.iter().any(|path| input::can_block(path));
        let puzzles = paths.into_iter().flat_map(move |path| {
            let (puzzles, trouble) = match read_file(Input::open(&path), &parse) {
                Ok(puzzles) => (Some(puzzles), None),
                Err(error) => (None, Some((false, Err(error)))),
            };
            puzzles.into_iter().flatten().chain(trouble)
        });
        let mut tasks = puzzles.scan(0, |count, (is_puzzle, puzzle)| {
            *count += usize::from(is_puzzle);
            Some(Task {
                number: is_puzzle.then_some(*count),
                gap: false,
                puzzle,
            })
        });
        let Some(wanted) = files.puzzle.map(usize::from) else {
            return Self {
                tasks: Box::new(tasks),
                interactive,
            };
        };
        let pick = move || {
            let mut count = 0;
            let found = tasks.find(|task| {
                task.number
                    .inspect(|&number| count = number)
                    .is_none_or(|number| number == wanted)
            });
            found.unwrap_or_else(|| Task {
                number: None,
                gap: false,
                puzzle: Err(anyhow!(
                    "there is no puzzle {wanted}: the input has {count}"
                )),
            })
        };
        Self {
            tasks: Box::new(std::iter::once_with(pick)),
            interactive,
        }
    }

    /// Puts blank lines between the answers that take several lines and their neighbours.
    pub fn parted(self, is_block: impl Fn(&P) -> bool + Send + 'a) -> Self {
        let mut after_block = None;
        let tasks = self.tasks.map(move |mut task| {
            if task.number.is_some() {
                let block = task
                    .puzzle
                    .as_ref()
                    .map_or(after_block == Some(true), &is_block);
                task.gap = after_block
                    .replace(block)
                    .is_some_and(|after_block| after_block || block);
            }
            task
        });
        Self {
            tasks: Box::new(tasks),
            ..self
        }
    }

    /// Whether there is just one task. It may have to wait for a second.
    pub fn is_single(&mut self) -> bool {
        let start: Vec<_> = self.tasks.by_ref().take(2).collect();
        let single = start.len() < 2;
        let rest = std::mem::replace(&mut self.tasks, Box::new(std::iter::empty()));
        self.tasks = if single {
            Box::new(start.into_iter())
        } else {
            Box::new(start.into_iter().chain(rest))
        };
        single
    }

    /// The one puzzle, for a result that can hold no more.
    pub fn only(mut self, result: &str) -> Result<(usize, P)> {
        let Some(Task { number, puzzle, .. }) = self.tasks.next() else {
            bail!("the input has no puzzle")
        };
        match self.tasks.next() {
            Some(Task {
                number: None,
                puzzle: Err(trouble),
                ..
            }) => Err(trouble),
            Some(_) if number.is_some() => {
                bail!(
                    "the input has several puzzles, and {result} holds one: choose it with --puzzle K"
                )
            }
            _ => Ok((number.unwrap_or(1), puzzle?)),
        }
    }
}

/// The puzzles of one file, each with whether it is one and not a fault of the whole file.
fn read_file<P, F: Fault, I>(
    input: Result<Input>,
    parse: &dyn Fn(Text) -> I,
) -> Result<impl Iterator<Item = (bool, Result<P>)> + use<P, F, I>>
where
    I: Iterator<Item = Result<P, ReadError<F>>>,
{
    let Input { origin, text } = input?;
    Ok(parse(text)
        .enumerate()
        .map(move |(at, puzzle)| match puzzle {
            Ok(puzzle) => (true, Ok(puzzle)),
            Err(error) => {
                let fault = if let ReadError::Fault(_, fault) = &error {
                    Some(fault)
                } else {
                    None
                };
                let is_puzzle = fault.is_some_and(|fault| !fault.is_of_whole_file());
                let other = if at == 0 {
                    guess::other_command(&origin, F::PROBLEM)
                } else {
                    None
                };
                let help = fault
                    .and_then(F::help)
                    .or(other.as_deref())
                    .or(fault.and_then(F::suggestion));
                (is_puzzle, Err(diagnostic::located(&origin, error, help)))
            }
        }))
}
