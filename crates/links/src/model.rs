//! Problems in the caller's own terms. A model numbers the items and options for a [`Builder`], and
//! turns solutions back into the caller's values.

use std::fmt;
use std::hash::Hash;
use std::ops::RangeInclusive;

use indexmap::IndexSet;

use crate::count::Count;
use crate::problem::{Bounds, BuildError, Builder, Entry, ItemId, OptionId, Priority, Problem};
use crate::search::Search;

/// Why a [`Model`] refused an item or an option. The model is left as it was before the call.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ModelError<I> {
    /// The item was added before.
    DuplicateItem(I),
    /// The item was never added.
    UnknownItem(I),
    /// An option names the item twice.
    RepeatedItem(I),
    /// Only secondary items take colours.
    ColouredPrimary(I),
    /// An amount is 0, or is that of a secondary item.
    Amount(I),
    /// Any other fault.
    Build(BuildError),
}

impl<I: fmt::Debug> fmt::Display for ModelError<I> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::DuplicateItem(item) => write!(f, "item {item:?} is declared twice"),
            Self::UnknownItem(item) => write!(f, "item {item:?} is not declared"),
            Self::RepeatedItem(item) => write!(f, "item {item:?} appears twice in one option"),
            Self::ColouredPrimary(item) => {
                write!(f, "item {item:?} is primary, so it cannot have a colour")
            }
            Self::Amount(item) => write!(
                f,
                "item {item:?} cannot have that amount: only a primary item takes one, and it is at least 1"
            ),
            Self::Build(error) => error.fmt(f),
        }
    }
}

impl<I: fmt::Debug> std::error::Error for ModelError<I> {}

impl<I> From<BuildError> for ModelError<I> {
    fn from(error: BuildError) -> Self {
        Self::Build(error)
    }
}

/// A problem whose items are any values `I`, and whose options carry payloads `P`.
///
/// Solutions come back as the payloads. For assumptions or limits, give [`problem`](Self::problem)
/// to a [`Search`], and its answers to [`payloads`](Self::payloads). The [front page](crate) has
/// examples.
#[derive(Clone, Debug)]
pub struct Model<I, P> {
    builder: Builder,
    labels: IndexSet<I>,
    payloads: Vec<P>,
}

impl<I, P> Default for Model<I, P> {
    fn default() -> Self {
        Self {
            builder: Builder::new(),
            labels: IndexSet::new(),
            payloads: Vec::new(),
        }
    }
}

impl<I: Eq + Hash, P> Model<I, P> {
    /// A model with no items.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds an item that must be covered exactly once.
    ///
    /// # Errors
    /// If the item is there already.
    pub fn primary(&mut self, item: I) -> Result<ItemId, ModelError<I>> {
        self.primary_between(item, 1..=1)
    }

    /// Adds an item that must be covered a number of times within the range.
    ///
    /// # Errors
    /// If the item is there already, or the range is empty or ends at 0.
    pub fn primary_between(
        &mut self,
        item: I,
        times: RangeInclusive<u32>,
    ) -> Result<ItemId, ModelError<I>> {
        self.declare(item, |builder| builder.primary_between(times))
    }

    /// Adds a primary item with any [`Bounds`]: open, soft, or at most 0.
    ///
    /// # Errors
    /// If the item is there already, or the lower bound is above the upper.
    pub fn primary_with(&mut self, item: I, bounds: Bounds) -> Result<ItemId, ModelError<I>> {
        self.declare(item, |builder| builder.primary_with(bounds))
    }

    /// Adds an item that may be covered once, or any number of times in one colour.
    ///
    /// # Errors
    /// If the item is there already.
    pub fn secondary(&mut self, item: I) -> Result<ItemId, ModelError<I>> {
        self.declare(item, |builder| Ok(builder.secondary()))
    }

    /// Adds an item to the builder by means of `add`, unless its label is taken.
    fn declare(
        &mut self,
        item: I,
        add: impl FnOnce(&mut Builder) -> Result<ItemId, BuildError>,
    ) -> Result<ItemId, ModelError<I>> {
        if self.labels.contains(&item) {
            return Err(ModelError::DuplicateItem(item));
        }
        let id = add(&mut self.builder)?;
        self.labels.insert(item);
        Ok(id)
    }

    /// Adds an option that covers these items.
    ///
    /// # Errors
    /// If an item is unknown or repeated.
    pub fn option(
        &mut self,
        payload: P,
        items: impl IntoIterator<Item = I>,
    ) -> Result<OptionId, ModelError<I>> {
        self.coloured_option(payload, items, std::iter::empty::<(I, u32)>())
    }

    /// Adds an option that covers `items`, and gives a colour to each secondary item in `coloured`.
    /// A colour is anything that converts to a `u32`: a `char`, a `u8`, a `bool`.
    ///
    /// # Errors
    /// If an item is unknown or repeated, or a primary item has a colour.
    pub fn coloured_option(
        &mut self,
        payload: P,
        items: impl IntoIterator<Item = I>,
        coloured: impl IntoIterator<Item = (I, impl Into<u32>)>,
    ) -> Result<OptionId, ModelError<I>> {
        self.option_with(payload, items.into_iter().map(|label| (label, 1)), coloured)
    }

    /// Adds an option that covers each item so many times.
    ///
    /// # Errors
    /// If an item is unknown or repeated, an amount is 0, or a secondary item has another than 1.
    pub fn option_with_amounts(
        &mut self,
        payload: P,
        amounts: impl IntoIterator<Item = (I, u32)>,
    ) -> Result<OptionId, ModelError<I>> {
        self.option_with(payload, amounts, std::iter::empty::<(I, u32)>())
    }

    /// Adds an option that has both amounts and colours.
    ///
    /// # Errors
    /// Those of [`option_with_amounts`](Self::option_with_amounts) and of
    /// [`coloured_option`](Self::coloured_option).
    pub fn option_with(
        &mut self,
        payload: P,
        amounts: impl IntoIterator<Item = (I, u32)>,
        coloured: impl IntoIterator<Item = (I, impl Into<u32>)>,
    ) -> Result<OptionId, ModelError<I>> {
        let plain = amounts
            .into_iter()
            .map(|(label, amount)| (label, None, amount));
        let coloured = coloured
            .into_iter()
            .map(|(label, colour)| (label, Some(colour.into()), 1));

        // Each entry keeps its label, so that an error can name it.
        let mut labelled = Vec::new();
        for (label, colour, amount) in plain.chain(coloured) {
            let Some(item) = self.item(&label) else {
                return Err(ModelError::UnknownItem(label));
            };
            let entry = Entry {
                item,
                colour,
                amount,
            };
            labelled.push((label, entry));
        }

        let entries = labelled.iter().map(|&(_, entry)| entry);
        match self.builder.option(entries) {
            Ok(option) => {
                self.payloads.push(payload);
                Ok(option)
            }
            Err(error) => Err(with_label(error, labelled)),
        }
    }

    /// Sets what an option costs: see [`Builder::set_cost`].
    ///
    /// # Errors
    /// If the option is unknown.
    pub fn set_cost(&mut self, option: OptionId, cost: u64) -> Result<(), ModelError<I>> {
        Ok(self.builder.set_cost(option, cost)?)
    }

    /// Sets a cost that may be negative: see [`Builder::set_signed_cost`].
    ///
    /// # Errors
    /// If the option is unknown, or the cost is 2^64 or more from 0.
    pub fn set_signed_cost(&mut self, option: OptionId, cost: i128) -> Result<(), ModelError<I>> {
        Ok(self.builder.set_signed_cost(option, cost)?)
    }

    /// Sets how soon the search branches on an item: see [`Builder::set_priority`].
    ///
    /// # Errors
    /// If the item is unknown.
    pub fn set_priority(&mut self, item: I, priority: Priority) -> Result<(), ModelError<I>> {
        let id = self.item(&item).ok_or(ModelError::UnknownItem(item))?;
        Ok(self.builder.set_priority(id, priority)?)
    }

    /// The number of an item.
    pub fn item(&self, label: &I) -> Option<ItemId> {
        self.labels.get_index_of(label).map(ItemId::new)
    }

    /// The item with this number.
    ///
    /// # Panics
    /// If the number is not of this model.
    pub fn label(&self, item: ItemId) -> &I {
        &self.labels[item.index()]
    }

    /// The payload of an option.
    ///
    /// # Panics
    /// If the option is not of this model.
    pub fn payload(&self, option: OptionId) -> &P {
        &self.payloads[option.index()]
    }

    /// The payloads of some options, such as a solution.
    ///
    /// # Panics
    /// If an option is not of this model.
    pub fn payloads(&self, options: &[OptionId]) -> Vec<&P> {
        options.iter().map(|&option| self.payload(option)).collect()
    }

    /// The problem as it stands, in numbers.
    pub fn problem(&self) -> &Problem {
        self.builder.problem()
    }

    /// The payload of every option, in order.
    pub fn all_payloads(&self) -> &[P] {
        &self.payloads
    }

    /// One solution.
    pub fn first(&self) -> Option<Vec<&P>> {
        self.solutions().next()
    }

    /// The number of solutions. It visits each of them.
    pub fn count(&self) -> Count {
        let mut search = Search::start(self.problem().into());
        let mut count = 0;
        while search.advance() == Ok(true) {
            count += 1;
        }
        Count::from(count)
    }

    /// Every solution, found as it is asked for.
    pub fn solutions(&self) -> impl Iterator<Item = Vec<&P>> {
        // The search has no limits, so `flatten` has no error to drop.
        Search::start(self.problem().into())
            .flatten()
            .map(|options| self.payloads(&options))
    }
}

/// Restates why an option was refused, with the label of the item at fault in place of its number.
fn with_label<I>(error: BuildError, labelled: Vec<(I, Entry)>) -> ModelError<I> {
    let label_of = |item| {
        let found = labelled.into_iter().find(|(_, entry)| entry.item == item);
        let (label, _) = found.expect("the item is of this option");
        label
    };
    match error {
        BuildError::RepeatedItem(item) => ModelError::RepeatedItem(label_of(item)),
        BuildError::ColouredPrimary(item) => ModelError::ColouredPrimary(label_of(item)),
        BuildError::Amount(item) => ModelError::Amount(label_of(item)),
        other => other.into(),
    }
}
