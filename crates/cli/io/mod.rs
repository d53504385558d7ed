//! Everything that the program reads and writes passes through here.

pub mod diagnostic;
pub mod file;
pub mod guess;
pub mod input;
pub mod output;
pub mod progress;
