//! The writer of Knuth's DLX text format.

use std::io::{self, Write};

use foldhash::HashSet;

use super::prices::Decimals;
use super::read::is_name;
use dlx_links::{Bounds, ItemId, Problem};

const SHORT_COLOURS: &[u8] = b"0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/// What DLX text calls the colour with this number. The first 62 are one character, as Knuth's programs need.
pub fn colour_name(colour: u32) -> String {
    SHORT_COLOURS
        .get(colour as usize)
        .map_or_else(|| colour.to_string(), |&short| char::from(short).into())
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
    write_in(
        &mut out,
        problem,
        &Vec::from_iter(problem.items().map(name)),
        Decimals::default(),
    )
}

pub(super) fn write_in(
    out: &mut dyn Write,
    problem: &Problem,
    names: &[String],
    decimals: Decimals,
) -> io::Result<()> {
    let mut seen = HashSet::default();
    let is_closed = |bounds: Bounds| bounds.hi == Some(0) && bounds.over.is_none();
    let refusal = if let Some(name) = names
        .iter()
        .find(|name| !is_name(name) || name.starts_with('\u{FEFF}') || !seen.insert(*name))
    {
        format!("the name {name:?} is repeated or not valid")
    } else if let Some(option) = problem
        .options()
        .find(|&option| problem.entries(option).len() == 0)
    {
        format!("option {option} is empty")
    } else if let Some(at) = problem
        .items()
        .position(|item| problem.bounds(item).is_some_and(is_closed))
    {
        format!("the item {:?} may not be covered at all", names[at])
    } else if problem.constant != 0 {
        "the objective has a constant".to_owned()
    } else if problem.items.iter().all(|item| !item.primary) {
        "no item is primary".to_owned()
    } else {
        return write_checked(out, problem, names, |price| {
            decimals.show(price < 0, price.unsigned_abs())
        });
    };
    Err(io::Error::new(io::ErrorKind::InvalidInput, refusal))
}

fn write_checked(
    out: &mut dyn Write,
    problem: &Problem,
    names: &[String],
    show: impl Fn(i128) -> String,
) -> io::Result<()> {
    let items = || problem.items().map(|item| problem.bounds(item)).zip(names);
    for (
        at,
        (
            Bounds {
                lo,
                hi,
                short,
                over,
            },
            name,
        ),
    ) in items().filter_map(|it| Some((it.0?, it.1))).enumerate()
    {
        let space = if at > 0 { " " } else { "" };
        let [short, over] = [short, over].map(|it| it.map_or(String::new(), |it| show(it.into())));
        let penalties = if short != over {
            format!("|{short}:{over}")
        } else if short.is_empty() {
            short
        } else {
            format!("|{short}")
        };
        match hi {
            Some(1) if lo == 1 && penalties.is_empty() => write!(out, "{space}{name}")?,
            Some(hi) if lo == hi => write!(out, "{space}{lo}|{name}{penalties}")?,
            Some(hi) => write!(out, "{space}{lo}:{hi}|{name}{penalties}")?,
            None => write!(out, "{space}{lo}:|{name}{penalties}")?,
        }
    }
    for (at, (_, name)) in items().filter(|it| it.0.is_none()).enumerate() {
        write!(out, "{} {name}", if at == 0 { " |" } else { "" })?;
    }
    writeln!(out)?;
    for option in problem.options() {
        for (at, entry) in problem.entries(option).enumerate() {
            let times = if entry.amount > 1 {
                format!("{}|", entry.amount)
            } else {
                String::new()
            };
            write!(
                out,
                "{}{times}{}",
                if at > 0 { " " } else { "" },
                names[entry.item.index()]
            )?;
            if let Some(colour) = entry.colour {
                write!(out, ":{}", colour_name(colour))?;
            }
        }
        match problem.signed_cost(option) {
            0 => writeln!(out)?,
            cost => writeln!(out, " |{}", show(cost))?,
        }
    }
    Ok(())
}
