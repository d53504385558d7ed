//! Literals and inequalities, as the checker reads them.

use std::fmt;
use std::ops::Not;

/// A variable of the formula, from 0, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Name {
    pub(super) variable: usize,
    pub(super) value: bool,
}

impl Name {
    pub(super) fn of(variable: usize) -> Self {
        Self {
            variable,
            value: true,
        }
    }

    /// Itself, or its negation.
    pub fn being(self, value: bool) -> Self {
        if value { self } else { !self }
    }
}

impl Not for Name {
    type Output = Self;

    fn not(self) -> Self {
        Self {
            value: !self.value,
            ..self
        }
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.value { "x" } else { "~x" })?;
        (self.variable + 1).fmt(f)
    }
}

/// That the coefficients of the true literals add up to at least the degree.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    terms: Vec<(i128, Name)>,
    degree: i128,
}

impl Claim {
    pub const CONTRADICTION: Self = Self {
        terms: Vec::new(),
        degree: 1,
    };

    pub fn new(terms: impl IntoIterator<Item = (i128, Name)>, degree: i128) -> Self {
        Self {
            terms: terms.into_iter().filter(|it| it.0 != 0).collect(),
            degree,
        }
    }

    pub fn at_least(count: usize, names: impl IntoIterator<Item = Name>) -> Self {
        Self::new(names.into_iter().map(|name| (1, name)), count as i128)
    }

    /// A clause.
    pub fn any(names: impl IntoIterator<Item = Name>) -> Self {
        Self::at_least(1, names)
    }

    pub fn all(names: impl IntoIterator<Item = Name>) -> Self {
        let clause = Self::any(names);
        Self {
            degree: clause.terms.len() as i128,
            ..clause
        }
    }

    /// The same, but only where all of these are true. No coefficient may be negative.
    pub fn given(mut self, conditions: impl IntoIterator<Item = Name>) -> Self {
        self.terms
            .extend(conditions.into_iter().map(|name| (self.degree, !name)));
        self
    }

    pub(super) fn is_contradiction(&self) -> bool {
        self.terms.is_empty() && self.degree > 0
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.terms
            .iter()
            .try_for_each(|(coefficient, name)| match coefficient {
                1 => write!(f, "1 {name} "),
                _ => write!(f, "{coefficient} {name} "),
            })?;
        write!(f, ">= {}", self.degree)
    }
}
