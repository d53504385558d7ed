//! The writer of Knuth's DLX text format.

use std::io::{self, Write};

use foldhash::HashSet;

use super::read::is_name;
use crate::problem::{ItemId, Problem};

const SHORT_COLOURS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// Writes a problem in the DLX text format, with the items named by `name`. Options keep their numbers.
///
/// Knuth's own programs can read it if no name is longer than 8 bytes and every colour is below 62.
///
/// # Errors
/// If writing fails; or, with [`io::ErrorKind::InvalidInput`] and before anything is written, if the
/// format cannot hold the problem: a name is repeated or not valid, an option is empty, or no item
/// is primary.
pub fn write(mut out: impl Write, problem: &Problem, name: impl FnMut(ItemId) -> String) -> io::Result<()> {
    let names: Vec<String> = problem.items().map(name).collect();
    let mut seen = HashSet::default();
    let refusal = if let Some(name) =
        names.iter().find(|name| !is_name(name) || name.starts_with('\u{FEFF}') || !seen.insert(*name))
    {
        format!("the name {name:?} is repeated or not valid")
    } else if let Some(option) = problem.options().find(|&option| problem.entries(option).len() == 0) {
        format!("option {option} is empty")
    } else if problem.items.iter().all(|item| !item.primary) {
        "no item is primary".to_owned()
    } else {
        return write_checked(&mut out, problem, &names);
    };
    Err(io::Error::new(io::ErrorKind::InvalidInput, refusal))
}

fn write_checked(out: &mut dyn Write, problem: &Problem, names: &[String]) -> io::Result<()> {
    let of_kind = |primary| problem.items.iter().zip(names).filter(move |(item, _)| item.primary == primary);
    for (at, (item, name)) in of_kind(true).enumerate() {
        let space = if at > 0 { " " } else { "" };
        match (item.lo, item.hi) {
            (1, 1) => write!(out, "{space}{name}")?,
            (lo, hi) if lo == hi => write!(out, "{space}{lo}|{name}")?,
            (lo, hi) => write!(out, "{space}{lo}:{hi}|{name}")?,
        }
    }
    for (at, (_, name)) in of_kind(false).enumerate() {
        write!(out, "{} {name}", if at == 0 { " |" } else { "" })?;
    }
    writeln!(out)?;
    for option in problem.options() {
        for (at, entry) in problem.entries(option).enumerate() {
            write!(out, "{}{}", if at > 0 { " " } else { "" }, names[entry.item.index()])?;
            match entry.colour.map(|colour| (colour, SHORT_COLOURS.get(colour as usize))) {
                Some((_, Some(&short))) => write!(out, ":{}", char::from(short))?,
                Some((long, None)) => write!(out, ":{long}")?,
                None => {}
            }
        }
        match problem.cost(option) {
            0 => writeln!(out)?,
            cost => writeln!(out, " |{cost}")?,
        }
    }
    Ok(())
}
