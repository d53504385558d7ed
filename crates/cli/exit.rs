//! How a run ends.

use std::io::{self, ErrorKind};
use std::process::ExitCode;

use anyhow::Result;
use dlx_puzzles::{Error, Outcome, stop_in_words};
use dlx_solver::Stop;

use crate::io::{diagnostic, progress};
use crate::signals;

/// The limit that an error stands for, or else the error.
pub fn stop_of(error: anyhow::Error) -> Result<Stop> {
    match (error.downcast_ref(), error.downcast_ref()) {
        (Some(&dlx_solver::Error::Stopped(stop)), _)
        | (_, Some(&Error::Search(dlx_solver::Error::Stopped(stop)))) => Ok(stop),
        (_, Some(Error::NoTextbook)) => {
            Err(anyhow::anyhow!("{error}: use --engine auto, links or bits"))
        }
        _ => Err(error),
    }
}

/// Reports an error, if there is one to report, and gives the exit code.
pub fn conclude(result: Result<Outcome>) -> ExitCode {
    progress::clear();
    let is_closed_pipe = |error: &anyhow::Error| {
        error
            .chain()
            .filter_map(|it| it.downcast_ref::<io::Error>())
            .any(|it| it.kind() == ErrorKind::BrokenPipe)
    };
    let outcome = result.unwrap_or_else(|error| match stop_of(error) {
        Ok(stop) => {
            diagnostic::print(&format!(
                "{}, so the answer is unknown\n",
                stop_in_words(stop)
            ));
            Outcome::Unknown
        }
        Err(error) if is_closed_pipe(&error) => Outcome::Answered,
        Err(error) => {
            diagnostic::print(&diagnostic::error(&error));
            Outcome::Bad
        }
    });
    signals::obey();
    ExitCode::from(match outcome {
        Outcome::Answered => 0,
        Outcome::No => 1,
        Outcome::Bad => 2,
        Outcome::Unknown => 3,
    })
}
