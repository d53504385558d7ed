//! How a run ends.

use std::io::ErrorKind;
use std::process::ExitCode;

use crate::io::{diagnostic, progress};
use crate::signals;

/// The outcomes in rising rank: a batch ends with the highest of its puzzles'.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Exit {
    #[default]
    Answered,
    /// There is no solution, or it is not unique.
    No,
    /// A limit was reached first.
    Unknown,
    /// The input was bad.
    Bad,
}

impl Exit {
    pub fn if_found(found: bool) -> Self {
        if found { Self::Answered } else { Self::No }
    }
}

/// Reports an error, if there is one to report, and gives the exit code.
pub fn conclude(result: anyhow::Result<Exit>) -> ExitCode {
    progress::clear();
    let exit = result.unwrap_or_else(|error| {
        let is = |kind| {
            error
                .chain()
                .any(|cause| cause.downcast_ref::<std::io::Error>().is_some_and(|io| io.kind() == kind))
        };
        if is(ErrorKind::BrokenPipe) {
            return Exit::Answered;
        }
        if let Some(dlx_solver::Error::Stopped(stop)) = error.downcast_ref() {
            diagnostic::print(&format!("{}, so the answer is unknown\n", signals::reason(*stop)));
            return Exit::Unknown;
        }
        diagnostic::print(&diagnostic::error(&error));
        Exit::Bad
    });
    ExitCode::from(signals::exit_code().unwrap_or(match exit {
        Exit::Answered => 0,
        Exit::No => 1,
        Exit::Bad => 2,
        Exit::Unknown => 3,
    }))
}
