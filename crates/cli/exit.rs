//! How a run ends: its last message and its exit code.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use anyhow::Result;
use dlx_puzzles::{Error, Outcome, stop_in_words};
use dlx_solver::Stop;

use crate::io::{diagnostic, progress};
use crate::signals;

/// The limit that an error stands for, or else the error.
pub fn stop_of(error: anyhow::Error) -> Result<Stop> {
    if let Some(&dlx_solver::Error::Stopped(stop)) = error.downcast_ref() {
        return Ok(stop);
    }
    match error.downcast_ref() {
        Some(&Error::Search(dlx_solver::Error::Stopped(stop))) => Ok(stop),
        Some(Error::NoTextbook) => {
            Err(anyhow::anyhow!("{error}: use --engine auto, links or bits"))
        }
        _ => Err(error),
    }
}

/// Whether the reader of the output has gone away, as `head` does once it has enough.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error
        .chain()
        .filter_map(|cause| cause.downcast_ref::<io::Error>())
        .any(|cause| cause.kind() == ErrorKind::BrokenPipe)
}

/// Tells the user of an error, and gives the outcome that it amounts to.
fn report(error: anyhow::Error) -> Outcome {
    match stop_of(error) {
        Ok(stop) => {
            let reason = stop_in_words(stop);
            diagnostic::print(&format!("{reason}, so the answer is unknown\n"));
            Outcome::Unknown
        }
        Err(error) if is_closed_pipe(&error) => Outcome::Answered,
        Err(error) => {
            diagnostic::print(&diagnostic::error(&error));
            Outcome::Bad
        }
    }
}

/// Reports an error, if there is one to report, and gives the exit code.
pub fn conclude(result: Result<Outcome>) -> ExitCode {
    progress::clear();
    let outcome = result.unwrap_or_else(report);
    signals::obey();
    ExitCode::from(match outcome {
        Outcome::Answered => 0,
        Outcome::No => 1,
        Outcome::Bad => 2,
        Outcome::Unknown => 3,
    })
}
