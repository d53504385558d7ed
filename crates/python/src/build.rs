//! From Python's options to a problem. This loop is here because it may run over millions of items.

use dlx_solver::{Bounds, BuildError, Builder, Entry, ItemId};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyInt, PyList, PyMapping, PySet, PyString, PyTuple};

use crate::core::Core;
use crate::exit::guarded;
use crate::numbering::{Key, Numbering};
use crate::query::value_error;

/// Python looks for Ctrl-C once in so many options.
const OPTIONS_BETWEEN_SIGNALS: usize = 1024;

type Object<'py> = Bound<'py, PyAny>;

/// The lower and the upper bound of a primary item, and their penalties.
pub type Sides = (u32, Option<u32>, Option<u64>, Option<u64>);

/// A builder whose items and colours are Python's values.
struct NamedBuilder<'py> {
    builder: Builder,
    /// The items in order, and the number of each.
    items: Bound<'py, PyList>,
    numbers: Numbering<'py>,
    /// The same for the colours.
    colours: Bound<'py, PyList>,
    colour_numbers: Numbering<'py>,
    /// Whether an item that has not been declared is a primary one.
    infers: bool,
    /// The class `Amount`.
    amount: Object<'py>,
}

/// Builds a problem, and gives it with its items and its colours.
///
/// `primary` has each item with its bounds, and `labels` names the options in errors.
#[pyfunction]
pub fn build<'py>(
    options: &Object<'py>,
    labels: Option<&Object<'py>>,
    primary: Option<Vec<(Object<'py>, Sides)>>,
    secondary: Vec<Object<'py>>,
    costs: Vec<i128>,
    amount: Object<'py>,
) -> PyResult<(Core, Bound<'py, PyList>, Bound<'py, PyList>)> {
    let py = options.py();
    let mut named = NamedBuilder {
        builder: Builder::new(),
        items: PyList::empty(py),
        numbers: Numbering::new(py),
        colours: PyList::empty(py),
        colour_numbers: Numbering::new(py),
        infers: primary.is_none(),
        amount,
    };
    for (item, sides) in primary.unwrap_or_default() {
        named.add_primary(item, sides)?;
    }
    for item in secondary {
        named.builder.secondary();
        named.declare(Key::new(item, "item")?)?;
    }

    let mut keys = Vec::new();
    let mut entries = Vec::new();
    for (at, option) in options.try_iter()?.enumerate() {
        if (at + 1) % OPTIONS_BETWEEN_SIGNALS == 0 {
            py.check_signals()?;
        }
        let added = option
            .and_then(|option| guarded(|| named.add_option(&option, &mut keys, &mut entries)));
        if let Err(error) = added {
            return Err(in_option(py, error, &label_of(at, labels)?));
        }
    }

    let mut builder = named.builder;
    for (option, cost) in builder.problem().options().zip(costs) {
        builder.set_signed_cost(option, cost).map_err(value_error)?;
    }
    Ok((Core::new(builder.build()), named.items, named.colours))
}

/// What an error calls the option with this index.
fn label_of(at: usize, labels: Option<&Object<'_>>) -> PyResult<String> {
    match labels {
        Some(labels) => Ok(labels.get_item(at)?.repr()?.to_string()),
        None => Ok(at.to_string()),
    }
}

/// Names the option in an error of the kinds that we raise. Any other comes from the user's code, and stays as it is.
fn in_option(py: Python<'_>, error: PyErr, label: &str) -> PyErr {
    let kind = error.get_type(py);
    let is_ours = kind.is(py.get_type::<PyTypeError>()) || kind.is(py.get_type::<PyValueError>());
    if !is_ours {
        return error;
    }
    PyErr::from_type(kind, format!("option {label}: {}", error.value(py)))
}

/// Whether a value is how a table writes an empty cell, or is a tuple with such a one in it.
fn is_missing(value: &Object<'_>) -> bool {
    if value.is_exact_instance_of::<PyString>() || value.is_exact_instance_of::<PyInt>() {
        return false;
    }
    match value.cast::<PyTuple>() {
        Ok(tuple) => tuple.iter().any(|part| is_missing(&part)),
        // NaN and the NaT of pandas differ from themselves, and the NA of pandas cannot say whether it does.
        Err(_) => value.ne(value).unwrap_or(true),
    }
}

/// The error for a missing value that stands where an item or a colour should.
fn missing(what: &str, value: &Object<'_>) -> PyErr {
    let advice = "leave it out, as `dropna` does for the rows of a table that differ in length";
    match value.repr() {
        Ok(value) => value_error(format!(
            "{value} is a missing value, and no {what}: {advice}"
        )),
        Err(error) => error,
    }
}

/// Python would iterate over a string, and so take each of its letters for an item.
fn refuse_string(option: &Object<'_>) -> PyResult<()> {
    let is_string = option.is_instance_of::<PyString>()
        || option.is_instance_of::<PyBytes>()
        || option.is_instance_of::<PyByteArray>();
    if !is_string {
        return Ok(());
    }
    let text = option.repr()?;
    Err(PyTypeError::new_err(format!(
        "{text} is a string, not a collection of items: for one item, write [{text}]"
    )))
}

impl<'py> NamedBuilder<'py> {
    fn add_primary(&mut self, item: Object<'py>, sides: Sides) -> PyResult<()> {
        let (lo, hi, short, over) = sides;
        let mut bounds = Bounds::at_least(0);
        bounds.lo = lo;
        bounds.hi = hi;
        bounds.short = short;
        bounds.over = over;
        if let Err(error) = self.builder.primary_with(bounds) {
            return Err(value_error(format!("item {}: {error}", item.repr()?)));
        }
        self.declare(Key::new(item, "item")?)?;
        Ok(())
    }

    /// Names the item that the builder has just been given.
    fn declare(&mut self, item: Key<'py>) -> PyResult<u32> {
        if is_missing(&item.value) {
            return Err(missing("item", &item.value));
        }
        if self.numbers.get(&item)?.is_some() {
            return Err(PyValueError::new_err(format!(
                "item {} is declared twice, as primary or secondary",
                item.value.repr()?
            )));
        }
        self.items.append(&item.value)?;
        self.numbers.add(item)
    }

    fn item(&mut self, item: Key<'py>) -> PyResult<ItemId> {
        let number = match self.numbers.get(&item)? {
            Some(number) => number,
            None if self.infers => {
                self.builder.primary();
                self.declare(item)?
            }
            None if is_missing(&item.value) => return Err(missing("item", &item.value)),
            None => {
                return Err(PyValueError::new_err(format!(
                    "item {} is neither primary nor secondary",
                    item.value.repr()?
                )));
            }
        };
        Ok(ItemId::new(number as usize))
    }

    fn colour(&mut self, colour: Object<'py>) -> PyResult<u32> {
        let colour = Key::new(colour, "colour")?;
        if let Some(number) = self.colour_numbers.get(&colour)? {
            return Ok(number);
        }
        if is_missing(&colour.value) {
            return Err(missing("colour", &colour.value));
        }
        self.colours.append(&colour.value)?;
        self.colour_numbers.add(colour)
    }

    /// Adds an option. `keys` and `entries` are scratch space, which is kept from one option to the next.
    fn add_option(
        &mut self,
        option: &Object<'py>,
        keys: &mut Vec<Key<'py>>,
        entries: &mut Vec<Entry>,
    ) -> PyResult<()> {
        entries.clear();
        // Asking whether something is a mapping takes longer than reading a short list.
        let is_plain = option.is_instance_of::<PyList>()
            || option.is_instance_of::<PyTuple>()
            || option.is_instance_of::<PySet>();
        refuse_string(option)?;
        if !is_plain && let Ok(mapping) = option.cast::<PyMapping>() {
            self.read_mapping(mapping, entries)?;
        } else {
            if !is_plain && option.hasattr("keys")? {
                let arguments = option.py().import("dlx_solver._arguments")?;
                arguments.call_method1("check_keyed_option", (option,))?;
            }
            self.read_collection(option, keys, entries)?;
        }

        match self.builder.option(entries.iter().copied()) {
            Ok(_) => Ok(()),
            Err(error) => Err(value_error(self.error_in_words(error)?)),
        }
    }

    /// Reads an option that maps each item to a colour, to an `Amount` or to `None`.
    fn read_mapping(
        &mut self,
        option: &Bound<'py, PyMapping>,
        entries: &mut Vec<Entry>,
    ) -> PyResult<()> {
        for pair in option.items()? {
            let (item, mark): (Object<'py>, Option<Object<'py>>) = pair.extract()?;
            let item = self.item(Key::new(item, "item")?)?;
            let entry = match mark {
                Some(amount) if amount.is_exact_instance(&self.amount) => {
                    item.times(amount.getattr("times")?.extract()?)
                }
                Some(colour) => item.coloured(self.colour(colour)?),
                None => item.into(),
            };
            if entry.amount > 0 {
                entries.push(entry);
            }
        }
        Ok(())
    }

    /// Reads an option that is only items.
    fn read_collection(
        &mut self,
        option: &Object<'py>,
        keys: &mut Vec<Key<'py>>,
        entries: &mut Vec<Entry>,
    ) -> PyResult<()> {
        for item in option.try_iter()? {
            keys.push(Key::new(item?, "item")?);
        }
        for key in keys.iter() {
            self.numbers.prefetch(key);
        }

        // A table pads its shorter rows with `None`, where it does not with NaN.
        if let [_, .., last] = &keys[..]
            && last.value.is_none()
            && self.numbers.get(last)?.is_none()
        {
            return Err(missing("item", &last.value));
        }

        for key in keys.drain(..) {
            entries.push(self.item(key)?.into());
        }
        Ok(())
    }

    /// Why the builder refuses an option, with the item by its name.
    fn error_in_words(&self, error: BuildError) -> PyResult<String> {
        let (item, fault) = match error {
            BuildError::RepeatedItem(item) => (item, "is in it twice"),
            BuildError::ColouredPrimary(item) => {
                (item, "has a colour, so it must be listed in `secondary`")
            }
            BuildError::Amount(item) => (item, "has an amount, so it cannot be secondary"),
            error => return Ok(error.to_string()),
        };
        let name = self.items.get_item(item.index())?.repr()?;
        Ok(format!("item {name} {fault}"))
    }
}
