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
    is_own_hash: bool,
}

impl<'py> Key<'py> {
    /// `what` names the value in an error.
    pub fn new(value: Bound<'py, PyAny>, what: &str) -> PyResult<Self> {
        let hash = match value.hash() {
            Ok(hash) => hash,
            Err(error) if error.is_instance_of::<PyTypeError>(value.py()) => {
                let message = format!("{what} {} is not hashable", value.repr()?);
                return Err(PyTypeError::new_err(message));
            }
            Err(error) => return Err(error),
        };
        let is_own_hash = value.is_exact_instance_of::<PyInt>()
            && value.extract().is_ok_and(|int: isize| int == hash);
        Ok(Self {
            value,
            hash,
            is_own_hash,
        })
    }
}

/// The first value that was added with some hash.
struct First<'py> {
    value: Bound<'py, PyAny>,
    is_own_hash: bool,
    number: u32,
}

impl<'py> First<'py> {
    /// Whether it equals a key that has the same hash. The tests that need not read either object come first.
    fn equals(&self, key: &Key<'py>) -> PyResult<bool> {
        if (self.is_own_hash && key.is_own_hash) || self.value.is(&key.value) {
            return Ok(true);
        }
        self.value.eq(&key.value)
    }
}

/// The values that have been added, numbered from 0.
pub struct Numbering<'py> {
    firsts: HashMap<isize, First<'py>>,
    /// The numbers of the values whose hash was already taken.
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
        let Some(first) = self.firsts.get(&key.hash) else {
            return Ok(None);
        };
        if first.equals(key)? {
            return Ok(Some(first.number));
        }
        match self.others.get_item(&key.value)? {
            Some(number) => Ok(Some(number.extract()?)),
            None => Ok(None),
        }
    }

    /// Adds a value that has no number yet.
    pub fn add(&mut self, key: Key<'py>) -> PyResult<u32> {
        let number = (self.firsts.len() + self.others.len()) as u32;
        match self.firsts.entry(key.hash) {
            Entry::Occupied(_) => self.others.set_item(key.value, number)?,
            Entry::Vacant(place) => {
                place.insert(First {
                    value: key.value,
                    is_own_hash: key.is_own_hash,
                    number,
                });
            }
        }
        Ok(number)
    }
}
