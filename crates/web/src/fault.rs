//! Why a request has no answer.

use std::error::Error;
use std::fmt::Display;

use dlx_solver::format::Doubt;
use dlx_solver::text::{ReadError, Span};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Fault {
    message: String,
    /// The line at fault: what comes before the place, the place, and what comes after.
    excerpt: Option<[String; 3]>,
    /// If a file has several readings, those.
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

    pub fn located(error: ReadError<impl Display>) -> Self {
        let mut fault = Self::new(&error);
        if let ReadError::Fault(span, _) = error {
            let Span {
                excerpt,
                highlight: at,
                ..
            } = *span;
            fault.excerpt = Some(
                [
                    &excerpt[..at.start],
                    &excerpt[at.clone()],
                    &excerpt[at.end..],
                ]
                .map(String::from),
            );
        }
        fault
    }
}

impl<E: Error> From<E> for Fault {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}
