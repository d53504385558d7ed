//! Constraints as a proof sees them.
//!
//! The checker has each row as the problem states it, with the options that have since been fixed. Those are fixed for it too, so under
//! propagation its row, or any sum of its rows, is as strong as ours.

use std::ops::Deref;
use std::sync::Arc;

use super::{Constraints, Literal, Row};
use crate::problem::ItemId;
use crate::proof::{Id, Lemma, ProofLiteral, Prover, Summand};

/// What constraints keep if the checker can follow how they came about.
#[derive(Clone, Debug)]
pub(super) struct Grounds {
    pub prover: Prover,
    /// The item and the colour of each colour's variable.
    pub colours: Vec<(ItemId, u32)>,
    /// The items whose soft upper bounds the forced options overstep, ascending, with their penalties.
    pub overstepped: Vec<(ItemId, u64)>,
    /// One for each cut.
    pub cuts: Vec<Arc<Lemma>>,
}

/// A prover that speaks of the variables and the rows of some constraints, in place of options and items.
#[derive(Clone, Copy)]
pub(crate) struct ConstraintProver<'a> {
    pub constraints: &'a Constraints,
    grounds: &'a Grounds,
}

impl Constraints {
    /// There is none unless a proof is being written, and it can build on these.
    pub fn proving(&self) -> Option<ConstraintProver<'_>> {
        Some(ConstraintProver {
            constraints: self,
            grounds: self.grounds.as_ref()?,
        })
    }
}

impl Deref for ConstraintProver<'_> {
    type Target = Prover;

    fn deref(&self) -> &Prover {
        &self.grounds.prover
    }
}

impl ConstraintProver<'_> {
    /// The checker's literal for a variable being true.
    pub fn variable(self, variable: u32) -> ProofLiteral {
        let options = &self.constraints.options;
        if self.constraints.is_option(variable) {
            return self.option(options[variable as usize]);
        }
        let (item, colour) = self.grounds.colours[variable as usize - options.len()];
        self.colour(item, colour)
    }

    pub fn literals(self, literals: &[Literal]) -> impl Iterator<Item = ProofLiteral> {
        literals
            .iter()
            .map(move |literal| self.variable(literal.variable()).being(literal.value()))
    }

    /// The lower or the upper bound of a row. A cut has only one.
    pub fn row(self, row: u32, is_lower: bool) -> Id {
        match (row as usize).checked_sub(self.constraints.item_rows()) {
            Some(cut) => self.grounds.cuts[cut].id,
            None => self.side(ItemId(self.constraints.rows[row as usize].item), is_lower),
        }
    }

    /// The sum of the rows' hard bounds at these prices: the lower where a price is positive, and the upper where it is negative.
    pub fn sum(self, prices: impl IntoIterator<Item = (u32, i128)>) -> Vec<Summand> {
        let term = |(row, price)| self.term(row, price, self.constraints.rows[row as usize].lo);
        prices.into_iter().filter_map(term).collect()
    }

    /// The same with the soft bounds, for a bound on the cost in which a unit is `one`. It counts the penalties that forced options bring.
    pub fn priced_sum(
        self,
        prices: impl IntoIterator<Item = (u32, i128)>,
        one: i128,
    ) -> Vec<Summand> {
        let overstepped = &self.grounds.overstepped;
        let mut sum = Vec::new();
        for (row, price) in prices {
            let Row { item, lo, .. } = self.constraints.rows[row as usize];
            let is_overstepped = overstepped
                .binary_search_by_key(&ItemId(item), |&(item, _)| item)
                .is_ok();
            let lo = self.constraints.soft(row).map_or(lo, |soft| soft.lo);
            if !is_overstepped && let Some(term) = self.term(row, price, lo) {
                sum.push(term);
            }
        }
        // The price of a bound that is overstepped already is its whole penalty.
        for &(item, penalty) in overstepped {
            let price = i128::from(penalty) / self.unit * one;
            sum.push((self.side(item, false), price));
        }
        sum
    }

    /// A row at its price. Where nothing is left of the lower bound `lo`, the checker's row would only weaken a sum.
    fn term(self, row: u32, price: i128, lo: u32) -> Option<Summand> {
        let is_lower = price > 0;
        if price == 0 || (is_lower && lo == 0) {
            return None;
        }
        Some((self.row(row, is_lower), price.abs()))
    }
}
