//! The writer of Knuth's DLX text format.

use std::io::{self, Write};

use foldhash::HashSet;

use super::prices::Decimals;
use super::read::is_name;
use dlx_links::{Bounds, ItemId, Problem};

const SHORT_COLOURS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// What DLX text calls the colour with this number. The first 62 are one character, as Knuth's programs need.
pub fn colour_name(colour: u32) -> String {
    match SHORT_COLOURS.get(colour as usize) {
        Some(&short) => char::from(short).into(),
        None => colour.to_string(),
    }
}

/// Writes a problem in the DLX text format, with the items named by `name`. Options keep their numbers.
///
/// Knuth's own programs can read it if no name is longer than 8 bytes and every colour is below 62.
///
/// # Errors
/// If writing fails; or, with [`io::ErrorKind::InvalidInput`] and before anything is written, if the
/// format cannot hold the problem: a name is repeated or not valid, an option is empty, an upper bound is a hard 0, or no item
/// is primary.
pub fn write(
    mut out: impl Write,
    problem: &Problem,
    name: impl FnMut(ItemId) -> String,
) -> io::Result<()> {
    let names = Vec::from_iter(problem.items().map(name));
    write_in(&mut out, problem, &names, Decimals::default())
}

/// Like [`write()`], with the prices shown in these `decimals`.
pub(super) fn write_in(
    out: &mut dyn Write,
    problem: &Problem,
    names: &[String],
    decimals: Decimals,
) -> io::Result<()> {
    if let Some(cause) = refusal(problem, names) {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, cause));
    }
    write_items(out, problem, names, decimals)?;
    write_options(out, problem, names, decimals)
}

/// Why the format cannot hold a problem, if it cannot.
fn refusal(problem: &Problem, names: &[String]) -> Option<String> {
    let mut seen = HashSet::default();
    for name in names {
        let is_new = seen.insert(name);
        if !is_new || !is_name(name) || name.starts_with('\u{FEFF}') {
            return Some(format!("the name {name:?} is repeated or not valid"));
        }
    }
    for option in problem.options() {
        if problem.entries(option).len() == 0 {
            return Some(format!("option {option} is empty"));
        }
    }
    let is_closed = |bounds: Bounds| bounds.hi == Some(0) && bounds.over.is_none();
    for (item, name) in problem.items().zip(names) {
        if problem.bounds(item).is_some_and(is_closed) {
            return Some(format!("the item {name:?} may not be covered at all"));
        }
    }
    if problem.constant != 0 {
        return Some("the objective has a constant".to_owned());
    }
    if problem.items.iter().all(|item| !item.primary) {
        return Some("no item is primary".to_owned());
    }
    None
}

/// Writes the line of items: the primary ones, and then any secondary ones after a bar.
fn write_items(
    out: &mut dyn Write,
    problem: &Problem,
    names: &[String],
    decimals: Decimals,
) -> io::Result<()> {
    let mut space = "";
    for (item, name) in problem.items().zip(names) {
        let Some(bounds) = problem.bounds(item) else {
            continue;
        };
        let lo = bounds.lo;
        let penalties = penalties_text(bounds, decimals);
        match bounds.hi {
            Some(1) if lo == 1 && penalties.is_empty() => write!(out, "{space}{name}")?,
            Some(hi) if lo == hi => write!(out, "{space}{lo}|{name}{penalties}")?,
            Some(hi) => write!(out, "{space}{lo}:{hi}|{name}{penalties}")?,
            None => write!(out, "{space}{lo}:|{name}{penalties}")?,
        }
        space = " ";
    }

    let mut bar = " |";
    for (item, name) in problem.items().zip(names) {
        if problem.bounds(item).is_none() {
            write!(out, "{bar} {name}")?;
            bar = "";
        }
    }
    writeln!(out)
}

/// What follows the name of an item: `|50` or `|50:5` if it is soft, and otherwise nothing.
fn penalties_text(bounds: Bounds, decimals: Decimals) -> String {
    let show = |penalty: u64| decimals.show(penalty.into());
    let short = bounds.short.map_or(String::new(), show);
    let over = bounds.over.map_or(String::new(), show);
    if short != over {
        format!("|{short}:{over}")
    } else if short.is_empty() {
        String::new()
    } else {
        format!("|{short}")
    }
}

fn write_options(
    out: &mut dyn Write,
    problem: &Problem,
    names: &[String],
    decimals: Decimals,
) -> io::Result<()> {
    for option in problem.options() {
        for (at, entry) in problem.entries(option).enumerate() {
            if at > 0 {
                write!(out, " ")?;
            }
            if entry.amount > 1 {
                write!(out, "{}|", entry.amount)?;
            }
            write!(out, "{}", names[entry.item.index()])?;
            if let Some(colour) = entry.colour {
                write!(out, ":{}", colour_name(colour))?;
            }
        }
        match problem.signed_cost(option) {
            0 => writeln!(out)?,
            cost => writeln!(out, " |{}", decimals.show(cost))?,
        }
    }
    Ok(())
}
