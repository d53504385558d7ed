//! A column of costs, with its currency signs and its decimal mark.

use super::row::Row;
use crate::format::decimal::{Decimal, Units};
use crate::format::fault::Fault;
use crate::format::prices::Decimals;
use crate::text::{Cell, ReadError};

fn parse(text: &str) -> Result<Decimal, Fault> {
    let plain = text.replacen(',', ".", 1);
    if plain.contains(['e', 'E']) {
        // NumPy writes 0.1 as 1.000000000000000056e-01, and a float prints as the shortest decimal that it stands for.
        return plain.parse::<f64>().map_err(|_| Fault::Amount)?.to_string().parse();
    }
    plain.parse()
}

/// Whether its mark could as well part the thousands.
pub(super) fn may_be_grouped(text: &str) -> bool {
    text.trim_start_matches(['-', '+']).split_once(['.', ',']).is_some_and(|(whole, fraction)| {
        fraction.len() == 3
            && fraction.parse::<u16>().is_ok()
            && (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
    })
}

/// The costs of these cells, and how to show a sum of them.
pub(super) fn read(
    cells: &[(&Row, Cell<'_>)],
    separator: u8,
) -> Result<(Vec<i128>, Decimals), ReadError<Fault>> {
    let fault = |at: usize, fault| cells[at].0.fault(Some(&cells[at].1), fault);
    let texts = Vec::from_iter(cells.iter().map(|it| it.1.bare()));
    let text = |at: usize| &*texts[at];
    let decimals = (0..cells.len()).map(|at| parse(text(at)).map_err(|it| fault(at, it)));
    let decimals: Vec<Decimal> = decimals.collect::<Result<_, _>>()?;
    let mut marks =
        (0..cells.len()).filter_map(|at| Some((at, text(at).chars().find(|c| ".,".contains(*c))?)));
    let mark = marks.clone().next().map_or('.', |it| it.1);
    // A point parts thousands only where the comma is the decimal mark, and such files have semicolons.
    let is_doubtful =
        (mark == ',' || separator == b';') && marks.clone().all(|it| may_be_grouped(text(it.0)));
    if let Some((at, _)) = marks.find(|it| is_doubtful || it.1 != mark) {
        return Err(fault(at, Fault::DecimalMark));
    }
    let Units { costs, places } =
        Units::new(&decimals).map_err(|it| fault(it.finest.unwrap_or(it.wide), Fault::Digits))?;
    Ok((costs, Decimals { places, mark }))
}
