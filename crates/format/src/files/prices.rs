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
    pub fn show(self, is_negative: bool, units: u128) -> String {
        let mut digits = format!("{units:0width$}", width = self.places + 1);
        if self.places > 0 {
            digits.insert(digits.len() - self.places, self.mark);
        }
        if is_negative {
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

    /// The decimal places that the costs were rounded to, if they could not all be kept exactly in 64 bits.
    pub fn rounded_places(&self) -> Option<usize> {
        self.decimals.rounded_to
    }

    /// How to show a cost, or a sum of costs: with the decimals and the decimal mark of the file.
    pub fn value_format(&self) -> impl Fn(i128) -> String + Copy + Send + use<> {
        let decimals = self.decimals;
        move |value| decimals.show(value < 0, value.unsigned_abs())
    }

    /// Lets every option cost 1, so that the cheapest solution has the fewest. Penalties stay as they are.
    ///
    /// # Errors
    /// If 1 is 2^64 or more in the unit that the penalties need.
    pub fn try_unit_costs(&mut self) -> Result<(), Fault> {
        let mut prices = self.prices();
        let options = self.ends.len();
        prices[..=options].fill(Decimal::new(1, 0));
        prices[options] = Decimal::default();
        if prices.iter().all(|price| price.needed_places() == 0) {
            prices.iter_mut().for_each(|price| *price = price.trimmed());
        }
        self.set_prices(Units::new(&prices).map_err(|_| Fault::Digits)?);
        if self.problem().soft.is_empty() {
            self.decimals.rounded_to = None;
        }
        Ok(())
    }

    /// A further penalty in the problem's unit, which is made finer if that takes it.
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

    /// Adds to some prices, and rounds them if they do not fit exactly. If one is too wide even so, it gives the position of an
    /// addition to that.
    pub(super) fn add_prices(&mut self, more: &[(Priced, Decimal)]) -> Result<(), usize> {
        if more.is_empty() {
            return Ok(());
        }
        let mut prices = self.prices();
        let options = self.ends.len();
        let place = |priced| match priced {
            Priced::Option(option) => option.index(),
            Priced::Constant => options,
            Priced::Short(item) => options + 1 + 2 * item.index(),
            Priced::Over(item) => options + 2 + 2 * item.index(),
        };
        for (at, &(priced, decimal)) in more.iter().enumerate() {
            prices[place(priced)] = prices[place(priced)].checked_add(decimal).ok_or(at)?;
        }
        let blame = |too: TooWide| {
            more.iter()
                .position(|&(priced, _)| place(priced) == too.wide)
                .unwrap_or(0)
        };
        self.set_prices(Units::rounding(&prices, |_| true).map_err(blame)?);
        Ok(())
    }

    /// The cost of each option, the constant, and the two penalties of each item up to the last soft one.
    fn prices(&self) -> Vec<Decimal> {
        let problem = self.problem();
        let costs = problem
            .options()
            .map(|option| problem.signed_cost(option))
            .chain([problem.constant]);
        let penalties = problem
            .soft
            .iter()
            .flat_map(|it| it.map_or([None; 2], |it| [it.short, it.over]));
        costs
            .chain(penalties.map(|it| it.unwrap_or(0).into()))
            .map(|it| Decimal::new(it, self.decimals.places))
            .collect()
    }

    /// Takes on new [`prices`](Self::prices), and their unit.
    fn set_prices(
        &mut self,
        Units {
            costs: units,
            places,
            rounded_to,
        }: Units,
    ) {
        let options = self.ends.len();
        let soft = self
            .problem()
            .soft
            .iter()
            .zip(units[options + 1..].chunks(2));
        let sides = soft.filter_map(|(bounds, both)| {
            bounds.map(|it| [it.short.and(Some(both[0])), it.over.and(Some(both[1]))])
        });
        let penalties = Vec::from_iter(sides.flatten().flatten());
        for (penalty, new) in self.builder.penalties_mut().zip(penalties) {
            *penalty = new as u64;
        }
        let problem = std::mem::take(&mut self.builder).build();
        self.builder = problem
            .with_costs(units[..options].to_vec(), units[options])
            .into_builder();
        self.decimals.places = places;
        self.decimals.rounded_to = rounded_to.or(self.decimals.rounded_to);
    }
}
