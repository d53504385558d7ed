//! Literals and inequalities, as the checker reads them. `2 x1 1 ~x3 >= 2` is a claim about the variables 0 and 2.

use std::fmt;
use std::ops::Not;

/// A variable of the formula, from 0, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct ProofLiteral {
    pub(super) variable: usize,
    pub(super) value: bool,
}

impl ProofLiteral {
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

impl Not for ProofLiteral {
    type Output = Self;

    fn not(self) -> Self {
        Self {
            value: !self.value,
            ..self
        }
    }
}

impl fmt::Display for ProofLiteral {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.value { "x" } else { "~x" })?;
        (self.variable + 1).fmt(f)
    }
}

/// That the coefficients of the true literals add up to at least the degree.
#[derive(Clone, Debug)]
pub(crate) struct Claim {
    terms: Vec<(i128, ProofLiteral)>,
    degree: i128,
}

impl Claim {
    pub const CONTRADICTION: Self = Self {
        terms: Vec::new(),
        degree: 1,
    };

    /// Terms whose coefficients are 0 are left out.
    pub fn new(terms: impl IntoIterator<Item = (i128, ProofLiteral)>, degree: i128) -> Self {
        let terms = terms
            .into_iter()
            .filter(|&(coefficient, _)| coefficient != 0);
        Self {
            terms: terms.collect(),
            degree,
        }
    }

    pub fn at_least(count: usize, names: impl IntoIterator<Item = ProofLiteral>) -> Self {
        Self::new(names.into_iter().map(|name| (1, name)), count as i128)
    }

    /// A clause.
    pub fn any(names: impl IntoIterator<Item = ProofLiteral>) -> Self {
        Self::at_least(1, names)
    }

    /// A conjunction.
    pub fn all(names: impl IntoIterator<Item = ProofLiteral>) -> Self {
        let clause = Self::any(names);
        Self {
            degree: clause.terms.len() as i128,
            ..clause
        }
    }

    /// The same, but only where all of these are true. No coefficient may be negative.
    pub fn given(mut self, conditions: impl IntoIterator<Item = ProofLiteral>) -> Self {
        for condition in conditions {
            self.terms.push((self.degree, !condition));
        }
        self
    }

    pub(super) fn is_contradiction(&self) -> bool {
        self.terms.is_empty() && self.degree > 0
    }
}

impl fmt::Display for Claim {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (coefficient, name) in &self.terms {
            // Most coefficients are 1, and that is quicker to write as text than as a number.
            match coefficient {
                1 => write!(f, "1 {name} ")?,
                _ => write!(f, "{coefficient} {name} ")?,
            }
        }
        write!(f, ">= {}", self.degree)
    }
}
