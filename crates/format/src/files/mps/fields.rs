//! The fields of a line of MPS: comments, and numbers as Fortran and floating point leave them.

/// A field that is wrong, and what is wrong with it.
pub(super) type FaultyField<'a> = (&'a str, String);

/// A bound that is this near to a whole number is that number, with the noise of a sum in floating point.
const NOISE: f64 = 1e-9;
/// Solvers take a row as met if it misses by less than their tolerance, which may be as wide as this.
const WIDEST_TOLERANCE: f64 = 1e-5;

/// The fields of a line, up to any comment. A comment starts with `$`, but so may a name: `is_name` tells which a field is.
pub(super) fn split(text: &str, is_name: impl Fn(&[&str], usize) -> bool) -> Vec<&str> {
    let mut fields = Vec::from_iter(text.split_whitespace());
    let starts_comment =
        |at: &usize| fields[*at].starts_with('$') && (fields[*at] == "$" || !is_name(&fields, *at));
    if let Some(comment) = (0..fields.len()).find(starts_comment) {
        fields.truncate(comment);
    }
    fields
}

/// A number, whose exponent may follow a `D`.
pub(super) fn number<T: std::str::FromStr>(field: &str) -> Result<T, FaultyField<'_>> {
    let text = field.to_lowercase().replace('d', "e");
    match text.parse() {
        Ok(number) if !text.contains("nan") => Ok(number),
        _ => Err((field, "expected a number".to_owned())),
    }
}

/// How a number that is nearly whole is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Rounding {
    /// As the whole number, as solvers do.
    Tolerant,
    /// Just as it is written.
    Literal,
}

impl Rounding {
    /// The whole number that a value stands for, or else the value.
    pub fn cleaned(self, value: f64) -> f64 {
        let noise = NOISE.max(4.0 * f64::EPSILON * value.abs());
        if self == Self::Tolerant && (value - value.round()).abs() <= noise {
            value.round()
        } else {
            value
        }
    }

    /// The least whole number that meets a lower bound; `None` if solvers would differ on that.
    pub fn least(self, bound: f64) -> Option<f64> {
        let bound = self.cleaned(bound);
        let excess = bound - bound.floor();
        let is_doubtful = self == Self::Tolerant && excess > 0.0 && excess < WIDEST_TOLERANCE;
        (!is_doubtful).then_some(bound.ceil())
    }

    /// The same for an upper bound.
    pub fn most(self, bound: f64) -> Option<f64> {
        self.least(-bound).map(|least| -least)
    }
}
