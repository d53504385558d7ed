//! The costs and the penalties of a document, which all count in one unit.

use serde::{Deserialize, Serialize};

use super::decimal::{Decimal, TooWide, Units};
use super::document::Document;
use super::fault::Fault;
use crate::problem::{ItemId, OptionId};

/// How a cost is shown: it counts in units of the last of so many decimal places.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Decimals {
    pub places: usize,
    pub mark: char,
}

impl Default for Decimals {
    fn default() -> Self {
        Self { places: 0, mark: '.' }
    }
}

impl Decimals {
    pub fn show(self, is_negative: bool, units: u128) -> String {
        let mut digits = format!("{units:0width$}", width = self.places + 1);
        if self.places > 0 {
            digits.insert(digits.len() - self.places, self.mark);
        }
        if is_negative { format!("-{digits}") } else { digits }
    }
}

/// Something that has a price.
#[derive(Clone, Copy)]
pub(super) enum Priced {
    Option(OptionId),
    Short(ItemId),
    Over(ItemId),
    /// Every solution.
    Constant,
}

impl Document {
    /// The decimal places of the file's costs. The problem's costs and penalties count in units of the last.
    pub fn cost_places(&self) -> usize {
        self.decimals.places
    }

    /// How to show a cost, or a sum of costs: with the decimals and the decimal mark of the file.
    pub fn cost_format(&self) -> impl Fn(u128) -> String + Copy + Send + use<> {
        let decimals = self.decimals;
        move |cost| decimals.show(false, cost)
    }

    /// The same for one that may be negative.
    pub fn value_format(&self) -> impl Fn(i128) -> String + Copy + Send + use<> {
        let decimals = self.decimals;
        move |value| decimals.show(value < 0, value.unsigned_abs())
    }

    /// Lets every option cost 1, so that the cheapest solution has the fewest. Penalties stay as they are.
    ///
    /// # Panics
    /// If [`try_unit_costs`](Self::try_unit_costs) fails, which takes penalties with over 19 decimal places.
    pub fn set_unit_costs(&mut self) {
        self.try_unit_costs().expect("1 fits the unit of the penalties");
    }

    /// Like [`set_unit_costs`](Self::set_unit_costs).
    ///
    /// # Errors
    /// If 1 is 2^64 or more in the unit that the penalties need.
    pub fn try_unit_costs(&mut self) -> Result<(), Fault> {
        let (mut prices, options) = (self.prices(), self.ends.len());
        prices[..=options].fill(Decimal::new(1, 0));
        prices[options] = Decimal::default();
        if prices.iter().all(|price| price.needed_places() == 0) {
            prices.iter_mut().for_each(|price| *price = price.trimmed());
        }
        self.set_prices(&prices).map(drop).map_err(|_| Fault::Digits)
    }

    /// A further penalty in the problem's unit, which is made finer if that takes it.
    ///
    /// # Errors
    /// If it is negative, or it or a cost is then 2^64 or more.
    pub fn in_units(&mut self, penalty: Decimal) -> Result<u64, Fault> {
        let prices =
            [self.prices(), vec![Some(penalty).filter(|it| !it.is_negative()).ok_or(Fault::Penalty)?]]
                .concat();
        self.set_prices(&prices).map(|last| last as u64).map_err(|_| Fault::Digits)
    }

    /// Adds to some prices. If one is then too wide, it gives the position of the addition that is most to blame.
    pub(super) fn add_prices(&mut self, more: &[(Priced, Decimal)]) -> Result<(), usize> {
        if more.is_empty() {
            return Ok(());
        }
        let (mut prices, options) = (self.prices(), self.ends.len());
        let place = |priced| match priced {
            Priced::Option(option) => option.index(),
            Priced::Constant => options,
            Priced::Short(item) => options + 1 + 2 * item.index(),
            Priced::Over(item) => options + 2 + 2 * item.index(),
        };
        for (at, &(priced, decimal)) in more.iter().enumerate() {
            prices[place(priced)] = prices[place(priced)].checked_add(decimal).ok_or(at)?;
        }
        let blame = |it: TooWide| more.iter().position(|more| place(more.0) == it.finest.unwrap_or(it.wide));
        self.set_prices(&prices).map(drop).map_err(|error| blame(error).unwrap_or(0))
    }

    /// The cost of each option, the constant, and the two penalties of each item up to the last soft one.
    fn prices(&self) -> Vec<Decimal> {
        let problem = self.problem();
        let costs = problem.options().map(|option| problem.signed_cost(option)).chain([problem.constant]);
        let penalties = problem.soft.iter().flat_map(|it| it.map_or([None; 2], |it| [it.short, it.over]));
        costs
            .chain(penalties.map(|it| it.unwrap_or(0).into()))
            .map(|it| Decimal::new(it, self.decimals.places))
            .collect()
    }

    /// Gives the last of them in the new unit.
    fn set_prices(&mut self, prices: &[Decimal]) -> Result<i128, TooWide> {
        let (Units { costs: units, places }, options) = (Units::new(prices)?, self.ends.len());
        let (costs, soft, constant) = self.builder.prices();
        (*costs, *constant, self.decimals.places) = (units[..options].to_vec(), units[options], places);
        for (bounds, new) in soft.iter_mut().zip(units[options + 1..].chunks(2)) {
            if let Some(bounds) = bounds {
                (bounds.short, bounds.over) =
                    (bounds.short.and(Some(new[0] as u64)), bounds.over.and(Some(new[1] as u64)));
            }
        }
        Ok(units[units.len() - 1])
    }
}
