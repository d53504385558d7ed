//! A column of costs, with its currency signs and its decimal mark.

use super::row::Row;
use crate::files::decimal::{Decimal, Units};
use crate::files::fault::Fault;
use crate::files::prices::Decimals;
use crate::text::{Cell, ReadError};

fn parse(text: &str) -> Result<Decimal, Fault> {
    let plain = text.replacen(',', ".", 1);
    if plain.contains(['e', 'E']) {
        // NumPy writes 0.1 as 1.000000000000000056e-01, and a float prints as the shortest decimal that it stands for.
        let float: f64 = plain.parse().map_err(|_| Fault::Amount)?;
        return float.to_string().parse();
    }
    plain.parse()
}

/// Whether a number is such as `1,250`, whose mark could as well part the thousands.
pub(super) fn may_be_grouped(text: &str) -> bool {
    let unsigned = text.trim_start_matches(['-', '+']);
    let Some((whole, fraction)) = unsigned.split_once(['.', ',']) else {
        return false;
    };
    let is_first_group = (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    let is_full_group = fraction.len() == 3 && fraction.parse::<u16>().is_ok();
    is_first_group && is_full_group
}

/// The costs of these cells, and how to show a sum of them.
pub(in crate::files) fn read(
    cells: &[(&Row, Cell<'_>)],
    separator: u8,
) -> Result<(Vec<i128>, Decimals), ReadError<Fault>> {
    let fault = |at: usize, fault| {
        let (row, cell) = &cells[at];
        row.fault(Some(cell), fault)
    };
    let texts = Vec::from_iter(cells.iter().map(|(_, cell)| cell.bare()));
    let mut decimals = Vec::new();
    for (at, text) in texts.iter().enumerate() {
        decimals.push(parse(text).map_err(|cause| fault(at, cause))?);
    }

    let mark = decimal_mark(&texts, separator).map_err(|at| fault(at, Fault::DecimalMark))?;
    let units =
        Units::rounding(&decimals, |_| true).map_err(|error| fault(error.wide, Fault::Digits))?;
    let shown_as = Decimals {
        places: units.places,
        mark,
        rounded_to: units.rounded_to,
    };
    Ok((units.costs, shown_as))
}

/// The one decimal mark of these costs, or else the index of a cost whose mark may be no such thing.
fn decimal_mark(texts: &[String], separator: u8) -> Result<char, usize> {
    let mark_in = |text: &String| text.chars().find(|c| ".,".contains(*c));
    let Some(first) = texts.iter().position(|text| mark_in(text).is_some()) else {
        return Ok('.');
    };
    let mark = mark_in(&texts[first]).unwrap_or('.');

    // A point parts thousands only where the comma is the decimal mark, and such files have semicolons.
    let could_part_thousands = mark == ',' || separator == b';';
    let is_inconclusive = |text: &String| mark_in(text).is_none() || may_be_grouped(text);
    if could_part_thousands && texts.iter().all(is_inconclusive) {
        return Err(first);
    }

    let has_other_mark = |text: &String| mark_in(text).is_some_and(|own| own != mark);
    match texts.iter().position(has_other_mark) {
        Some(odd) => Err(odd),
        None => Ok(mark),
    }
}
