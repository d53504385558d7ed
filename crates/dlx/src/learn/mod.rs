//! Conflict-driven clause learning, on the items and options themselves.
//!
//! A depth-first search repeats a mistake in every subtree that has it. This search learns a clause
//! from each dead end instead, jumps back to where that clause first matters, and restarts often.
//! Each technique has a file under its usual name.

mod activity;
mod analyze;
mod forget;
mod proving;
mod search;
mod sweep;

pub(crate) use self::search::{DecisionOrder, Learner, LearnerOutcome, luby};
