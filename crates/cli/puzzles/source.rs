//! The puzzles of a run, numbered from 1 across all its files.

use std::fmt::Display;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use dlx_solver::text::ReadError;

use crate::args::PuzzleFiles;
use crate::io::input::{self, Input, Origin, Text};
use crate::io::{diagnostic, guess};

/// One puzzle to answer, or the fault that stands in its place.
pub struct PuzzleTask<P> {
    /// `None` for a fault of a whole file, which is no puzzle.
    pub number: Option<usize>,
    /// Whether a blank line goes before its answer.
    pub gap: bool,
    pub puzzle: Result<P>,
}

impl<P> PuzzleTask<P> {
    fn new(number: Option<usize>, puzzle: Result<P>) -> Self {
        Self {
            number,
            gap: false,
            puzzle,
        }
    }
}

/// The tasks of a run, which are read as they are needed.
pub struct Source<'a, P> {
    pub tasks: Box<dyn Iterator<Item = PuzzleTask<P>> + Send + 'a>,
    /// Whether reading the next task may wait on a person or another program.
    pub interactive: bool,
}

/// What a file gives, before the puzzles are numbered.
enum Parsed<P> {
    /// A puzzle takes a number even if it has a fault.
    Puzzle(Result<P>),
    FileFault(anyhow::Error),
}

/// What the command needs to know of a reader's faults.
pub trait ReaderFault: Display + 'static {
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
    fn new(tasks: impl Iterator<Item = PuzzleTask<P>> + Send + 'a, interactive: bool) -> Self {
        Self {
            tasks: Box::new(tasks),
            interactive,
        }
    }

    /// One puzzle that was given on the command line.
    pub fn given(puzzle: P) -> Self {
        Self::numbered(1, puzzle)
    }

    /// Several puzzles that were given on the command line.
    pub fn listed(puzzles: Vec<P>) -> Self {
        let task = |(number, puzzle)| PuzzleTask::new(Some(number), Ok(puzzle));
        Self::new((1..).zip(puzzles).map(task), false)
    }

    /// One puzzle that has this number.
    pub fn numbered(number: usize, puzzle: P) -> Self {
        let task = PuzzleTask::new(Some(number), Ok(puzzle));
        Self::new(std::iter::once(task), false)
    }

    /// The puzzles of some files, or just the one that `--puzzle` names. A file is opened only when its turn comes.
    pub fn read<F: ReaderFault, I>(
        files: &PuzzleFiles,
        parse: impl Fn(Text) -> I + Send + 'a,
    ) -> Self
    where
        I: Iterator<Item = Result<P, ReadError<F>>> + Send + 'a,
    {
        let paths: Vec<PathBuf> = files.paths().into_iter().map(PathBuf::from).collect();
        let interactive = paths.iter().any(|path| input::can_block(path));

        let parsed = paths
            .into_iter()
            .flat_map(move |path| read_file(&path, &parse));
        let tasks = parsed.scan(0, |count, parsed| match parsed {
            Parsed::Puzzle(puzzle) => {
                *count += 1;
                Some(PuzzleTask::new(Some(*count), puzzle))
            }
            Parsed::FileFault(error) => Some(PuzzleTask::new(None, Err(error))),
        });

        match files.puzzle {
            Some(wanted) => {
                let one_task = std::iter::once_with(move || pick(tasks, wanted.get()));
                Self::new(one_task, interactive)
            }
            None => Self::new(tasks, interactive),
        }
    }

    /// Puts blank lines between the answers that take several lines, the blocks, and their neighbours.
    pub fn parted(self, is_block: impl Fn(&P) -> bool + Send + 'a) -> Self {
        // The state is whether the previous answer is a block. It is `None` before the first.
        let tasks = self.tasks.scan(None, move |previous_is_block, mut task| {
            if task.number.is_none() {
                return Some(task);
            }
            let this_is_block = match &task.puzzle {
                Ok(puzzle) => is_block(puzzle),
                // An invalid puzzle is laid out like the one before it.
                Err(_) => previous_is_block.unwrap_or(false),
            };
            if let Some(previous_is_block) = *previous_is_block {
                task.gap = previous_is_block || this_is_block;
            }
            *previous_is_block = Some(this_is_block);
            Some(task)
        });
        Self::new(tasks, self.interactive)
    }

    /// Whether there is just one task. It may have to wait to see whether another comes.
    pub fn is_single(&mut self) -> bool {
        let start: Vec<_> = self.tasks.by_ref().take(2).collect();
        let is_single = start.len() < 2;

        // The tasks that were taken go back in front.
        let rest = std::mem::replace(&mut self.tasks, Box::new(std::iter::empty()));
        self.tasks = if is_single {
            Box::new(start.into_iter())
        } else {
            Box::new(start.into_iter().chain(rest))
        };
        is_single
    }

    /// The one puzzle and its number, for a `result` that can hold no more.
    pub fn only(mut self, result: &str) -> Result<(usize, P)> {
        let Some(first) = self.tasks.next() else {
            bail!("the input has no puzzle")
        };
        if let Some(second) = self.tasks.next() {
            if second.number.is_none()
                && let Err(file_fault) = second.puzzle
            {
                return Err(file_fault);
            }
            if first.number.is_some() {
                bail!(
                    "the input has several puzzles, and {result} holds one: choose it with --puzzle K"
                );
            }
        }
        Ok((first.number.unwrap_or(1), first.puzzle?))
    }

    /// The same without the number.
    pub fn only_puzzle(self, result: &str) -> Result<P> {
        let (_, puzzle) = self.only(result)?;
        Ok(puzzle)
    }
}

/// The task with this number. A fault of a whole file that comes before it takes its place.
fn pick<P>(tasks: impl Iterator<Item = PuzzleTask<P>>, wanted: usize) -> PuzzleTask<P> {
    let mut count = 0;
    for task in tasks {
        match task.number {
            Some(number) if number != wanted => count = number,
            _ => return task,
        }
    }
    let error = anyhow!("there is no puzzle {wanted}: the input has {count}");
    PuzzleTask::new(None, Err(error))
}

/// What one file gives, in order.
fn read_file<'a, P: Send + 'a, F: ReaderFault, I>(
    path: &Path,
    parse: &dyn Fn(Text) -> I,
) -> Box<dyn Iterator<Item = Parsed<P>> + Send + 'a>
where
    I: Iterator<Item = Result<P, ReadError<F>>> + Send + 'a,
{
    let Input { origin, text } = match Input::open(path) {
        Ok(input) => input,
        Err(error) => return Box::new(std::iter::once(Parsed::FileFault(error))),
    };
    let puzzles = parse(text).enumerate();
    Box::new(puzzles.map(move |(at, puzzle)| match puzzle {
        Ok(puzzle) => Parsed::Puzzle(Ok(puzzle)),
        Err(error) => diagnose(&origin, error, at == 0),
    }))
}

/// Gives a reader's error its place and any help. Only the first in a file can suggest that the file is for another command.
fn diagnose<P, F: ReaderFault>(origin: &Origin, error: ReadError<F>, is_first: bool) -> Parsed<P> {
    let ReadError::Fault(_, fault) = &error else {
        return Parsed::FileFault(diagnostic::located(origin, error, None));
    };
    let other_command = if is_first {
        guess::other_command(origin, F::PROBLEM)
    } else {
        None
    };
    let help = fault
        .help()
        .or(other_command.as_deref())
        .or(fault.suggestion());

    let is_of_whole_file = fault.is_of_whole_file();
    let error = diagnostic::located(origin, error, help);
    if is_of_whole_file {
        Parsed::FileFault(error)
    } else {
        Parsed::Puzzle(Err(error))
    }
}
