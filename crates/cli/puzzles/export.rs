//! `export`, for every puzzle.

use std::io::{BufWriter, Write};

use anyhow::Result;
use dlx_solver::{Problem, format};

use crate::args::Destination;
use crate::exit::Exit;
use crate::io::output::Output;

/// Writes a cover problem in the DLX text format, under a comment that says what it is.
pub fn export(to: &Destination, comment: &str, problem: &Problem, names: &[String]) -> Result<Exit> {
    let mut output = Output::open(to.output.as_deref())?;
    let mut out = BufWriter::new(&mut output);
    writeln!(out, "| {comment}")?;
    if problem.item_count() == 0 {
        // The format needs an item. This stand-in has one solution, as a finished puzzle does.
        writeln!(out, "solved\nsolved")?;
    } else {
        format::write(&mut out, problem, |item| names[item.index()].clone())?;
    }
    out.flush()?;
    drop(out);
    output.commit()?;
    Ok(Exit::Answered)
}
