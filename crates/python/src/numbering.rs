//! Numbers for Python's hashable values.
//!
//! A `dict` would do, but in a large one each lookup waits for memory four times, which is most of the
//! time that a large problem takes to build. Here it waits once, or twice for an equal value that is another object.

use std::collections::hash_map::Entry;

use foldhash::HashMap;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt};

/// A value with its hash.
pub struct Key<'py> {
    pub value: Bound<'py, PyAny>,
    hash: isize,
    /// Whether it is an `int` that is its own hash, so that two with one hash are equal.
    is_hash: bool,
}

impl<'py> Key<'py> {
    /// `what` names the value in an error.
    pub fn new(value: Bound<'py, PyAny>, what: &str) -> PyResult<Self> {
        match value.hash() {
            Ok(hash) => {
                let is_hash = value.is_exact_instance_of::<PyInt>()
                    && value.extract().is_ok_and(|int: isize| int == hash);
                Ok(Self {
                    value,
                    hash,
                    is_hash,
                })
            }
            Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => Err(
                PyTypeError::new_err(format!("{what} {} is not hashable", value.repr()?)),
            ),
            Err(error) => Err(error),
        }
    }
}

/// The values that have been added, numbered from 0.
pub struct Numbering<'py> {
    /// The first value with each hash; and the numbers of the others.
    firsts: HashMap<isize, (Bound<'py, PyAny>, bool, u32)>,
    others: Bound<'py, PyDict>,
}

impl<'py> Numbering<'py> {
    pub fn new(py: Python<'py>) -> Self {
        Self {
            firsts: HashMap::default(),
            others: PyDict::new(py),
        }
    }

    /// Starts to fetch a key's place, so that the waits for several can overlap.
    pub fn prefetch(&self, key: &Key<'py>) {
        std::hint::black_box(self.firsts.contains_key(&key.hash));
    }

    pub fn get(&self, key: &Key<'py>) -> PyResult<Option<u32>> {
        let Some((first, is_hash, number)) = self.firsts.get(&key.hash) else {
            return Ok(None);
        };
        if *is_hash && key.is_hash || first.is(&key.value) || first.eq(&key.value)? {
            return Ok(Some(*number));
        }
        self.others
            .get_item(&key.value)?
            .map(|number| number.extract())
            .transpose()
    }

    /// Adds a value that has no number yet.
    pub fn add(
        &mut self,
        Key {
            value,
            hash,
            is_hash,
        }: Key<'py>,
    ) -> PyResult<u32> {
        let number = (self.firsts.len() + self.others.len()) as u32;
        match self.firsts.entry(hash) {
            Entry::Occupied(_) => self.others.set_item(value, number)?,
            Entry::Vacant(place) => _ = place.insert((value, is_hash, number)),
        }
        Ok(number)
    }
}
