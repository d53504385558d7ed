//! The size of a group.

use std::collections::BTreeMap;
use std::fmt;

use crate::problem::Count;

/// An order with more digits than this is printed roughly.
const MOST_DIGITS: f64 = 30.0;

/// How many symmetries there are. That can have millions of digits, so it is kept as factors, and beyond 30 digits it prints
/// roughly: `about 2.2e426`.
#[derive(Clone, Debug, Default)]
pub struct Order(pub(super) Vec<u32>);

impl Order {
    /// The number itself.
    pub fn exactly(&self) -> Count {
        product(&self.0)
    }

    pub(crate) fn is_trivial(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn roughly(&self) -> f64 {
        self.0.iter().map(|&factor| f64::from(factor)).product()
    }

    /// The index of a subgroup. Most of their factors cancel.
    pub(super) fn over(&self, subgroup: &Self) -> Count {
        let mut powers = BTreeMap::<u32, isize>::new();
        for &factor in &self.0 {
            *powers.entry(factor).or_default() += 1;
        }
        for &factor in &subgroup.0 {
            *powers.entry(factor).or_default() -= 1;
        }

        let mut numerator = Vec::new();
        let mut denominator = Vec::new();
        for (factor, power) in powers {
            let side = if power > 0 {
                &mut numerator
            } else {
                &mut denominator
            };
            side.extend(std::iter::repeat_n(factor, power.unsigned_abs()));
        }
        product(&numerator).over(&product(&denominator))
    }
}

/// It multiplies by halves, so that few of the numbers are long.
fn product(factors: &[u32]) -> Count {
    match factors {
        [] => Count::ONE,
        &[factor] => u64::from(factor).into(),
        _ => {
            let (left, right) = factors.split_at(factors.len() / 2);
            product(left).times(&product(right))
        }
    }
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let log: f64 = self.0.iter().map(|&factor| f64::from(factor).log10()).sum();
        if log < MOST_DIGITS {
            return self.exactly().fmt(f);
        }
        // A mantissa that rounds to 10 belongs to the next power.
        let exponent = (log - 9.95_f64.log10()).floor() + 1.0;
        let mantissa = 10_f64.powf(log - exponent);
        write!(f, "about {mantissa:.1}e{exponent}")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_vast_order_is_never_multiplied_out() {
        let factorial = |n| Order((2..=n).collect());
        assert_eq!(factorial(10).to_string(), "3628800");
        assert_eq!(factorial(100_000).to_string(), "about 2.8e456573");
        assert_eq!(
            Order([vec![10; 28], vec![997]].concat()).to_string(),
            "about 1.0e31"
        );
        assert_eq!(
            factorial(100_000).over(&Order((2..=99_998).chain([2]).collect())),
            4_999_950_000
        );
    }
}
