//! Constraints as a proof sees them.
//!
//! The checker has each row as the problem states it, with the options that have since been fixed. Those are fixed for it too, so under
//! propagation its row, or any sum of its rows, is as strong as ours.

use std::ops::Deref;
use std::sync::Arc;

use super::{Constraints, Literal};
use crate::problem::ItemId;
use crate::proof::{Id, Lemma, Name, Prover, Term};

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

/// A prover that takes the variables and the rows of some constraints.
#[derive(Clone, Copy)]
pub(crate) struct Proving<'a> {
    pub constraints: &'a Constraints,
    grounds: &'a Grounds,
}

impl Constraints {
    /// There is none unless a proof is being written, and it can build on these.
    pub fn proving(&self) -> Option<Proving<'_>> {
        Some(Proving {
            constraints: self,
            grounds: self.grounds.as_ref()?,
        })
    }
}

impl Deref for Proving<'_> {
    type Target = Prover;

    fn deref(&self) -> &Prover {
        &self.grounds.prover
    }
}

impl Proving<'_> {
    pub fn variable(self, variable: u32) -> Name {
        let options = &self.constraints.options;
        match (variable as usize)
            .checked_sub(options.len())
            .map(|at| self.grounds.colours[at])
        {
            Some((item, colour)) => self.colour(item, colour),
            None => self.option(options[variable as usize]),
        }
    }

    pub fn literals(self, literals: &[Literal]) -> impl Iterator<Item = Name> {
        literals
            .iter()
            .map(move |it| self.variable(it.variable()).being(it.value()))
    }

    /// The lower or the upper bound of a row. A cut has only one.
    pub fn row(self, row: u32, is_lower: bool) -> Id {
        let Constraints { rows, cuts, .. } = self.constraints;
        match (row as usize).checked_sub(rows.len() - cuts) {
            Some(cut) => self.grounds.cuts[cut].id,
            None => self.side(ItemId(rows[row as usize].item), is_lower),
        }
    }

    /// The sum of the rows' hard bounds at these prices: the lower where a price is positive, and the upper where it is negative.
    pub fn sum(self, prices: impl IntoIterator<Item = (u32, i128)>) -> Vec<Term> {
        prices
            .into_iter()
            .filter_map(|it| self.term(it, self.constraints.rows[it.0 as usize].lo))
            .collect()
    }

    /// The same with the soft bounds, for a bound on the cost in which a unit is `one`. It counts the penalties that forced options bring.
    pub fn priced_sum(self, prices: impl IntoIterator<Item = (u32, i128)>, one: i128) -> Vec<Term> {
        let overstepped = &self.grounds.overstepped;
        let open = |it: (u32, i128)| {
            let row = self.constraints.rows[it.0 as usize];
            overstepped
                .binary_search_by_key(&ItemId(row.item), |it| it.0)
                .err()?;
            self.term(
                it,
                self.constraints.soft(it.0).map_or(row.lo, |soft| soft.lo),
            )
        };
        let paid = |&(item, over): &(ItemId, u64)| {
            (self.side(item, false), i128::from(over) / self.unit * one)
        };
        prices
            .into_iter()
            .filter_map(open)
            .chain(overstepped.iter().map(paid))
            .collect()
    }

    /// Where nothing is left of the lower bound, the checker's row would only weaken a sum.
    fn term(self, (row, price): (u32, i128), lo: u32) -> Option<Term> {
        (price < 0 || price > 0 && lo > 0).then(|| (self.row(row, price > 0), price.abs()))
    }
}
