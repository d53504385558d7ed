//! The answers to plain cover problems, as records and in words.

mod estimate;
mod explain;
mod trace;

use dlx_solver::format::Document;
use dlx_solver::{Cheapest, OptionId, Priced};
use serde::{Serialize, Serializer};

pub use self::estimate::Forecast;
pub use self::explain::{Explained, argument_in_words, items_in_words, printable, sums_in_words};
pub use self::trace::event_in_words;

fn as_numbers<S: Serializer>(options: &&[OptionId], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(options.iter().map(|option| option.index()))
}

/// One solution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solution<'a> {
    /// Its options.
    #[serde(serialize_with = "as_numbers")]
    pub options: &'a [OptionId],
    /// Its price, if it is one of the cheapest.
    #[serde(flatten)]
    pub price: Option<Price>,
}

/// What a solution costs, and how that stands. Amounts have a decimal point, if the file's have decimals.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Price {
    /// Its cost.
    pub cost: String,
    /// Whether no solution that was left out is cheaper.
    pub proved: bool,
    /// No solution costs less than this.
    pub bound: String,
}

impl<'a> Solution<'a> {
    /// A solution with no price.
    pub fn new(options: &'a [OptionId]) -> Self {
        Self { options, price: None }
    }

    /// One of the `cheapest` of a document's problem.
    pub fn priced(document: &Document, priced: &'a Priced, cheapest: &Cheapest) -> Self {
        let [cost, bound] =
            [priced.cost, cheapest.bound].map(|amount| document.cost_format()(amount).replace(',', "."));
        Self {
            options: &priced.options,
            price: Some(Price { cost, proved: cheapest.stopped.is_none(), bound }),
        }
    }
}

/// A bound, and the gap between it and a cost, such as `bound 709, gap 1.40%`. The gap is rounded up.
pub fn gap_in_words(cost: u128, bound: u128, amount: impl Fn(u128) -> String) -> String {
    let hundredths = (cost.saturating_sub(bound) * 10_000).div_ceil(cost.max(1));
    format!("bound {}, gap {}.{:02}%", amount(bound), hundredths / 100, hundredths % 100)
}
