//! From Python's options to a problem. This loop is here because it may run over millions of items.

use dlx_solver::{Bounds, BuildError, Builder, Entry, ItemId};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyByteArray, PyBytes, PyInt, PyList, PyMapping, PySet, PyString, PyTuple};

use crate::core::Core;
use crate::exit::guarded;
use crate::numbering::{Key, Numbering};

type Object<'py> = Bound<'py, PyAny>;

/// The lower and the upper bound of a primary item, and their penalties.
pub type Sides = (u32, Option<u32>, Option<u64>, Option<u64>);

struct Names<'py> {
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

/// Builds a problem, and gives it with its items and its colours. `primary` has each item with its bounds, and `labels` names the options in errors.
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
    let mut names = Names {
        builder: Builder::new(),
        items: PyList::empty(py),
        numbers: Numbering::new(py),
        colours: PyList::empty(py),
        colour_numbers: Numbering::new(py),
        infers: primary.is_none(),
        amount,
    };
    for (item, sides) in primary.into_iter().flatten() {
        let mut bounds = Bounds::at_least(0);
        (bounds.lo, bounds.hi, bounds.short, bounds.over) = sides;
        if let Err(error) = names.builder.primary_with(bounds) {
            return Err(PyValueError::new_err(format!(
                "item {}: {error}",
                item.repr()?
            )));
        }
        names.declare(Key::new(item, "item")?)?;
    }
    for item in secondary {
        names.builder.secondary();
        names.declare(Key::new(item, "item")?)?;
    }
    let mut keys = Vec::new();
    let mut entries = Vec::new();
    for (at, option) in options.try_iter()?.enumerate() {
        if at % 1024 == 1023 {
            py.check_signals()?;
        }
        option
            .and_then(|option| guarded(|| names.add(&option, &mut keys, &mut entries)))
            .or_else(|error| {
                let is_ours = error.get_type(py).is(py.get_type::<PyTypeError>())
                    || error.get_type(py).is(py.get_type::<PyValueError>());
                let label = labels.map_or(Ok(at.to_string()), |labels| {
                    labels.get_item(at)?.repr().map(|it| it.to_string())
                })?;
                Err(if is_ours {
                    PyErr::from_type(
                        error.get_type(py),
                        format!("option {label}: {}", error.value(py)),
                    )
                } else {
                    error
                })
            })?;
    }
    for (option, cost) in names.builder.problem().options().zip(costs) {
        names
            .builder
            .set_signed_cost(option, cost)
            .map_err(|error| PyValueError::new_err(error.to_string()))?;
    }
    Ok((Core::new(names.builder.build()), names.items, names.colours))
}

/// Whether a value is how a table writes an empty cell, or is a tuple with such a one in it. NaN and the NaT of pandas differ
/// from themselves, and the NA of pandas cannot say whether it does.
fn is_missing(value: &Object<'_>) -> bool {
    if value.is_exact_instance_of::<PyString>() || value.is_exact_instance_of::<PyInt>() {
        return false;
    }
    match value.cast::<PyTuple>() {
        Ok(tuple) => tuple.iter().any(|part| is_missing(&part)),
        Err(_) => value.ne(value).unwrap_or(true),
    }
}

fn missing(what: &str, value: &Object<'_>) -> PyErr {
    let advice = "leave it out, as `dropna` does for the rows of a table that differ in length";
    value.repr().map_or_else(
        |error| error,
        |it| PyValueError::new_err(format!("{it} is a missing value, and no {what}: {advice}")),
    )
}

impl<'py> Names<'py> {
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

    /// Adds an option, in the memory of `keys` and `entries`.
    fn add(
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
        if option.is_instance_of::<PyString>()
            || option.is_instance_of::<PyBytes>()
            || option.is_instance_of::<PyByteArray>()
        {
            let text = option.repr()?;
            return Err(PyTypeError::new_err(format!(
                "{text} is a string, not a collection of items: for one item, write [{text}]"
            )));
        } else if !is_plain && let Ok(mapping) = option.cast::<PyMapping>() {
            for pair in mapping.items()? {
                let (item, colour): (Object<'py>, Option<Object<'py>>) = pair.extract()?;
                let item = self.item(Key::new(item, "item")?)?;
                let entry = match colour {
                    Some(it) if it.is_exact_instance(&self.amount) => {
                        item.times(it.getattr("times")?.extract()?)
                    }
                    Some(colour) => item.coloured(self.colour(colour)?),
                    None => item.into(),
                };
                if entry.amount > 0 {
                    entries.push(entry);
                }
            }
        } else {
            if !is_plain && option.hasattr("keys")? {
                option
                    .py()
                    .import("dlx_solver._arguments")?
                    .call_method1("check_keyed_option", (option,))?;
            }
            for item in option.try_iter()? {
                keys.push(Key::new(item?, "item")?);
            }
            keys.iter().for_each(|key| self.numbers.prefetch(key));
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
        }
        let name = |item: ItemId| self.items.get_item(item.index())?.repr();
        Err(PyValueError::new_err(
            match self.builder.option(entries.iter().copied()) {
                Ok(_) => return Ok(()),
                Err(BuildError::RepeatedItem(item)) => {
                    format!("item {} is in it twice", name(item)?)
                }
                Err(BuildError::ColouredPrimary(item)) => {
                    format!(
                        "item {} has a colour, so it must be listed in `secondary`",
                        name(item)?
                    )
                }
                Err(BuildError::Amount(item)) => {
                    format!(
                        "item {} has an amount, so it cannot be secondary",
                        name(item)?
                    )
                }
                Err(error) => error.to_string(),
            },
        ))
    }
}
