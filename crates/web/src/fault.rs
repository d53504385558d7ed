//! Why a request has no answer.

use std::error::Error;
use std::fmt::Display;
use std::ops::Range;

use dlx_solver::format::Doubt;
use dlx_solver::text::ReadError;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Fault {
    message: String,
    /// The line at fault: what comes before the place, the place, and what comes after.
    excerpt: Option<[String; 3]>,
    /// The readings of a file that has several.
    pub doubt: Option<Box<Doubt>>,
}

impl Fault {
    pub fn new(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            excerpt: None,
            doubt: None,
        }
    }

    /// A fault in a text, with the line that it is in.
    pub fn located(error: ReadError<impl Display>) -> Self {
        let mut fault = Self::new(&error);
        if let ReadError::Fault(span, _) = error {
            let line = &span.excerpt;
            let Range { start, end } = span.highlight;
            let parts = [&line[..start], &line[start..end], &line[end..]];
            fault.excerpt = Some(parts.map(String::from));
        }
        fault
    }
}

impl<E: Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}
