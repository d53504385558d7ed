//! A column of costs with decimals, as whole numbers of its smallest unit.

use super::row::Row;
use crate::format::document::Decimals;
use crate::format::fault::Fault;
use crate::text::{Cell, ReadError};

/// A cost as it was written.
struct Amount {
    whole: String,
    fraction: String,
    mark: Option<char>,
}

impl Amount {
    fn parse(text: &str) -> Option<Self> {
        let text = text.trim_matches(|c: char| c.is_whitespace() || "$€£¥".contains(c));
        let mark = text.chars().find(|c| ".,".contains(*c));
        let mut plain = text.replacen(',', ".", 1);
        if plain.contains(['e', 'E']) {
            // NumPy writes 0.1 as 1.000000000000000056e-01, and a float prints as the shortest decimal that it stands for.
            plain = plain.parse::<f64>().ok()?.to_string();
        }
        let (whole, fraction) = plain.split_once('.').unwrap_or((&plain, ""));
        let is_number = format!("{whole}{fraction}").bytes().all(|byte| byte.is_ascii_digit())
            && whole.len() + fraction.len() > 0;
        is_number.then(|| Self { whole: whole.to_owned(), fraction: fraction.to_owned(), mark })
    }

    /// Whether its mark could as well part the thousands.
    fn may_be_grouped(&self) -> bool {
        self.fraction.len() == 3 && (1..=3).contains(&self.whole.len()) && !self.whole.starts_with('0')
    }
}

/// The costs of these cells, and how to show a sum of them.
pub(super) fn read(
    cells: &[(&Row, Cell<'_>)],
    separator: u8,
) -> Result<(Vec<u64>, Decimals), ReadError<Fault>> {
    let fault = |at: usize, fault| cells[at].0.fault(Some(&cells[at].1), fault);
    let parse = |at: usize| Amount::parse(&cells[at].1.text).ok_or_else(|| fault(at, Fault::Amount));
    let amounts: Vec<Amount> = (0..cells.len()).map(parse).collect::<Result<_, _>>()?;
    let mut marked = (0..cells.len()).filter(|&at| amounts[at].mark.is_some());
    let first = marked.clone().next();
    let mark = first.and_then(|at| amounts[at].mark).unwrap_or('.');
    // A point parts thousands only where the comma is the decimal mark, and such files have semicolons.
    let is_doubtful =
        (mark == ',' || separator == b';') && marked.clone().all(|at| amounts[at].may_be_grouped());
    if let Some(at) = marked.find(|&at| is_doubtful || amounts[at].mark != Some(mark)) {
        return Err(fault(at, Fault::DecimalMark));
    }
    let in_units = |places: usize| {
        let units = |at: usize| {
            let digits = format!("{}{:0<places$.places$}", amounts[at].whole, amounts[at].fraction);
            format!("0{digits}").parse().map_err(|_| {
                let finest = (0..cells.len()).find(|&at| places > 0 && amounts[at].fraction.len() >= places);
                fault(finest.unwrap_or(at), Fault::Digits)
            })
        };
        (0..cells.len()).map(units).collect::<Result<_, _>>().map(|costs| (costs, Decimals { places, mark }))
    };
    let most =
        |length: fn(&Amount) -> usize| amounts.iter().map(length).max().unwrap_or(0).min(Decimals::MOST);
    in_units(most(|amount| amount.fraction.len()))
        .or_else(|_| in_units(most(|amount| amount.fraction.trim_end_matches('0').len())))
}
