//! A request about a cover file, and its answer: what the command, Python and the page have in common.
//!
//! A [`Request`] says how to read a file and what to assume, and opens it as a task for a solver, with any [`Warning`]s.
//! Advice is worded for the [`Front`] that asks. Answers are records, which serialise as the JSON of the
//! `dlx` command, or are put in words. Nothing here opens a file or prints.
//!
//! ```
//! use dlx_cover::{Front, Layout, Request, Solution, Writer};
//!
//! let mut request = Request::new(Front::Command, "lunch.csv".as_ref());
//! request.forbid.push("pie".to_owned());
//! let (task, warnings) = request.open(&b",main,pudding\npie,1,1\nfish,1,0\ntrifle,0,1\n"[..], None)?;
//! let options = dlx_solver::Solver::new().first(task.scope())?.expect("there is a lunch");
//! let text = Writer::new(&task.document, Layout::Csv).alone(&Solution::new(&options));
//! assert_eq!((&*text, warnings.len()), (",main,pudding\nfish,1,0\ntrifle,0,1\n", 0));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod advice;
mod estimate;
mod explain;
mod names;
mod optimisation;
mod packed;
mod pricing;
mod request;
mod solution;
mod trace;

pub use advice::{Front, Warning, clash_in_words};
pub use estimate::Forecast;
pub use explain::{Explained, argument_in_words, items_in_words, printable};
pub use optimisation::Optimisation;
pub use packed::unpacked;
pub use pricing::{Pricing, rounding_in_words, standing_in_words};
pub use request::{Error, Request, SoftBounds};
pub use solution::{Layout, Price, Solution, Writer, broken_in_words};
pub use trace::event_in_words;
