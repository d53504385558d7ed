//! The costs and the penalties of a document, which all count in one unit.

use serde::{Deserialize, Serialize};

use super::decimal::{Decimal, TooWide, Units};
use super::document::Document;
use super::fault::Fault;
use dlx_links::{ItemId, OptionId};

/// How a cost is shown: it counts in units of the last of so many decimal places.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Decimals {
    pub places: usize,
    /// The decimal mark: a point or a comma.
    pub mark: char,
    /// The places that the costs were rounded to, if they could not all be kept exactly.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rounded_to: Option<usize>,
}

impl Default for Decimals {
    fn default() -> Self {
        Self {
            places: 0,
            mark: '.',
            rounded_to: None,
        }
    }
}

impl Decimals {
    /// A price as text, such as `-2.50` for -250 with two places.
    pub fn show(self, price: i128) -> String {
        let units = price.unsigned_abs();
        let mut digits = format!("{units:0width$}", width = self.places + 1);
        if self.places > 0 {
            digits.insert(digits.len() - self.places, self.mark);
        }
        if price < 0 {
            format!("-{digits}")
        } else {
            digits
        }
    }
}

/// Something that has a price.
#[derive(Clone, Copy)]
pub(super) enum Priced {
    Option(OptionId),
    /// Each unit by which an item is short of its soft bound.
    Short(ItemId),
    /// Each unit by which it is over.
    Over(ItemId),
    /// Every solution.
    Constant,
}

impl Document {
    /// The decimal places of the file's costs. The problem's costs and penalties count in units of the last.
    pub fn cost_places(&self) -> usize {
        self.decimals.places
    }

    /// The decimal places that the costs were rounded to, if they could not all be kept exactly in 64 bits.
    pub fn rounded_places(&self) -> Option<usize> {
        self.decimals.rounded_to
    }

    /// How to show a cost, or a sum of costs: with the decimals and the decimal mark of the file.
    pub fn value_format(&self) -> impl Fn(i128) -> String + Copy + Send + use<> {
        let decimals = self.decimals;
        move |value| decimals.show(value)
    }

    /// Lets every option cost 1, so that the cheapest solution has the fewest. Penalties stay as they are.
    ///
    /// # Errors
    /// If 1 is 2^64 or more in the unit that the penalties need.
    pub fn try_unit_costs(&mut self) -> Result<(), Fault> {
        let mut prices = self.prices();
        let options = self.ends.len();
        prices[..options].fill(Decimal::new(1, 0));
        prices[self.place_of(Priced::Constant)] = Decimal::default();
        if prices.iter().all(|price| price.needed_places() == 0) {
            for price in &mut prices {
                *price = price.trimmed();
            }
        }

        let units = Units::new(&prices).map_err(|_| Fault::Digits)?;
        self.set_prices(units);
        if self.problem().soft.is_empty() {
            self.decimals.rounded_to = None;
        }
        Ok(())
    }

    /// Converts a further penalty to the problem's unit. That unit is made finer if the penalty needs it.
    ///
    /// # Errors
    /// If it is negative, or it or a cost is then 2^64 or more.
    pub fn in_units(&mut self, penalty: Decimal) -> Result<u64, Fault> {
        if penalty.is_negative() {
            return Err(Fault::Penalty);
        }
        let mut prices = self.prices();
        prices.push(penalty);
        let units = Units::new(&prices).map_err(|_| Fault::Digits)?;
        let in_units = units.costs[prices.len() - 1] as u64;
        self.set_prices(units);
        Ok(in_units)
    }

    /// Adds to some prices, and rounds them if they do not fit exactly. If a price is too wide even so, the error is the position
    /// in `more` of an addition to that price.
    pub(super) fn add_prices(&mut self, more: &[(Priced, Decimal)]) -> Result<(), usize> {
        if more.is_empty() {
            return Ok(());
        }
        let mut prices = self.prices();
        for (at, &(priced, decimal)) in more.iter().enumerate() {
            let price = &mut prices[self.place_of(priced)];
            *price = price.checked_add(decimal).ok_or(at)?;
        }

        let blame = |error: TooWide| {
            more.iter()
                .position(|&(priced, _)| self.place_of(priced) == error.wide)
                .unwrap_or(0)
        };
        let units = Units::rounding(&prices, |_| true).map_err(blame)?;
        self.set_prices(units);
        Ok(())
    }

    /// Where a price stands among the [`prices`](Self::prices).
    fn place_of(&self, priced: Priced) -> usize {
        let options = self.ends.len();
        match priced {
            Priced::Option(option) => option.index(),
            Priced::Constant => options,
            Priced::Short(item) => options + 1 + 2 * item.index(),
            Priced::Over(item) => options + 2 + 2 * item.index(),
        }
    }

    /// The cost of each option, the constant, and the two penalties of each item up to the last soft one.
    fn prices(&self) -> Vec<Decimal> {
        let problem = self.problem();
        let decimal = |units: i128| Decimal::new(units, self.decimals.places);
        let mut prices = Vec::from_iter(
            problem
                .options()
                .map(|option| decimal(problem.signed_cost(option))),
        );
        prices.push(decimal(problem.constant));
        for bounds in &problem.soft {
            let short = bounds.and_then(|bounds| bounds.short).unwrap_or(0);
            let over = bounds.and_then(|bounds| bounds.over).unwrap_or(0);
            prices.push(decimal(short.into()));
            prices.push(decimal(over.into()));
        }
        prices
    }

    /// Takes on new [`prices`](Self::prices), and their unit.
    fn set_prices(&mut self, units: Units) {
        let price_of = |priced| units.costs[self.place_of(priced)];
        let constant = price_of(Priced::Constant);

        // The builder has a penalty only for each side that is soft.
        let mut penalties = Vec::new();
        for (index, bounds) in self.problem().soft.iter().enumerate() {
            let Some(bounds) = bounds else { continue };
            let item = ItemId::new(index);
            if bounds.short.is_some() {
                penalties.push(price_of(Priced::Short(item)));
            }
            if bounds.over.is_some() {
                penalties.push(price_of(Priced::Over(item)));
            }
        }
        for (penalty, new) in self.builder.penalties_mut().zip(penalties) {
            *penalty = new as u64;
        }

        let costs = units.costs[..self.ends.len()].to_vec();
        let problem = std::mem::take(&mut self.builder).build();
        self.builder = problem.with_costs(costs, constant).into_builder();
        self.decimals.places = units.places;
        self.decimals.rounded_to = units.rounded_to.or(self.decimals.rounded_to);
    }
}
