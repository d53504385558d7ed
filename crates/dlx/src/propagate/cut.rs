//! Cuts as further rows of the constraints. [`cuts`](crate::cuts) finds them.

use std::cmp::Reverse;
use std::sync::Arc;

use super::grounds::Grounds;
use super::{Constraints, Lists, Row};
use crate::problem::OPEN;
use crate::proof::Lemma;

/// A row that is no item's, but follows from those. It has just one bound.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    /// Variables of options, each with its amount.
    pub terms: Vec<(u32, u32)>,
    pub lo: u32,
    pub hi: u64,
    /// What says so in a proof.
    pub lemma: Option<Arc<Lemma>>,
}

impl Cut {
    pub fn at_least(terms: Vec<(u32, u32)>, lo: u32) -> Self {
        Self {
            terms,
            lo,
            hi: OPEN,
            lemma: None,
        }
    }

    pub fn at_most(terms: Vec<(u32, u32)>, hi: u32) -> Self {
        Self {
            terms,
            lo: 0,
            hi: hi.into(),
            lemma: None,
        }
    }

    pub fn is_lower_bound(&self) -> bool {
        self.hi == OPEN
    }

    /// The sum of its amounts.
    pub fn reach(&self) -> u64 {
        self.terms
            .iter()
            .map(|&(_, amount)| u64::from(amount))
            .sum()
    }

    /// Its sum where the variables have these values.
    pub fn sum_at(&self, values: &[f64]) -> f64 {
        let term = |&(variable, amount): &(u32, u32)| values[variable as usize] * f64::from(amount);
        self.terms.iter().map(term).sum()
    }

    /// What is left of it once the variables of `old` have these values, in the variables of `new`.
    pub(super) fn narrowed(
        self,
        old: &Constraints,
        new: &Constraints,
        value: impl Fn(u32) -> Option<bool>,
    ) -> Self {
        let mut used = 0;
        let mut terms = Vec::new();
        for (variable, amount) in self.terms {
            if value(variable) == Some(true) {
                used += u64::from(amount);
            }
            if let Some(variable) = new.variable(old.options[variable as usize]) {
                terms.push((variable, amount));
            }
        }
        Self {
            terms,
            lo: u64::from(self.lo).saturating_sub(used) as u32,
            hi: room_left(self.hi, used),
            lemma: self.lemma,
        }
    }
}

/// What is left of an upper bound once so much of it is used. An open bound stays open.
pub(super) fn room_left(hi: u64, used: u64) -> u64 {
    if hi == OPEN {
        OPEN
    } else {
        hi.saturating_sub(used)
    }
}

impl Constraints {
    /// Its cuts, each with the number that it has in place of an item.
    pub fn cuts(&self) -> impl Iterator<Item = (u32, Cut)> {
        (0..self.cuts).map(|nth| {
            let row = self.item_rows() + nth;
            let Row { item, lo, hi, .. } = self.rows[row];
            let cut = Cut {
                terms: self.members.entries(row as u32).collect(),
                lo,
                hi,
                lemma: self
                    .grounds
                    .as_ref()
                    .map(|grounds| grounds.cuts[nth].clone()),
            };
            (item, cut)
        })
    }

    /// The same with other cuts, whose numbers ascend. One that cannot bind is left out, as is one that some option breaks by itself.
    pub fn with_cuts(&self, cuts: Vec<(u32, Cut)>) -> Self {
        let item_rows = self.item_rows();
        let mut rows = self.rows[..item_rows].to_vec();
        let mut members = Lists::default();
        for row in 0..item_rows as u32 {
            members.push_with_amounts(self.members.entries(row));
        }

        let mut lemmas = Vec::new();
        for (item, cut) in cuts {
            let reach = cut.reach();
            let Cut {
                mut terms,
                lo,
                hi,
                lemma,
            } = cut;
            let can_bind = lo > 0 || reach > hi;
            if !can_bind || terms.iter().any(|&(_, amount)| u64::from(amount) > hi) {
                continue;
            }
            rows.push(Row {
                item,
                lo,
                hi,
                reach,
            });
            terms.sort_unstable_by_key(|&(variable, amount)| (Reverse(amount), variable));
            members.push_with_amounts(terms);
            if let Some(lemma) = lemma {
                lemmas.push(lemma);
            }
        }

        let grounds = self.grounds.clone().map(|grounds| Grounds {
            cuts: lemmas,
            ..grounds
        });
        Self {
            forced: self.forced.clone(),
            options: self.options.clone(),
            cuts: rows.len() - item_rows,
            soft: self.soft.clone(),
            base: self.base,
            columns: members.transposed(self.columns.len(), 0..rows.len() as u32),
            rows,
            members,
            colours: self.colours.clone(),
            users: self.users.clone(),
            grounds,
        }
    }
}
