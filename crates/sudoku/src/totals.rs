//! The items and options that hold a killer to its [implied sums](crate::sums).
//!
//! The total of a part is the colour of a secondary item. A sum of up to three totals is an item with an option for each way to make
//! it; a longer one is first shortened by subtotals. A grid fixes all these options, so they add no solution.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use dlx_solver::{Builder, Entry, ItemId};

use crate::sums::{Sum, implied};
use crate::{Cell, Digit, Puzzle};

/// An item whose colour is a number, and the sign with which that counts.
#[derive(Clone)]
struct Term {
    item: ItemId,
    values: RangeInclusive<i32>,
    sign: i32,
}

impl Term {
    fn entry(&self, value: i32) -> Entry {
        self.item.coloured(value.cast_unsigned())
    }

    /// The least and the most that it adds.
    fn ends(&self) -> [i32; 2] {
        let least = *self.values.start();
        let most = *self.values.end();
        if self.sign > 0 {
            [least, most]
        } else {
            [-most, -least]
        }
    }
}

/// A part. If it has several cells it is like a cage: it has an item for each digit, which a cell covers or else the part's set.
struct Total {
    term: Term,
    digits: Vec<ItemId>,
}

#[derive(Default)]
pub(crate) struct Totals {
    sums: Vec<Sum>,
    parts: BTreeMap<Vec<Cell>, Total>,
}

impl Totals {
    pub fn declare(builder: &mut Builder, puzzle: &Puzzle) -> Self {
        let sums = implied(puzzle);
        let size = puzzle.givens().shape().size();
        let total = |cells: &Vec<Cell>| {
            let count = cells.len() as i32;
            let least = (1..=cells.len() as i32).sum();
            let term = Term {
                item: builder.secondary(),
                values: least..=count * (size as i32 + 1) - least,
                sign: 1,
            };
            (
                cells.clone(),
                Total {
                    term,
                    digits: builder
                        .primaries(if count > 1 { size } else { 0 })
                        .collect(),
                },
            )
        };
        let cells = BTreeSet::from_iter(
            sums.iter()
                .flat_map(|sum| &sum.parts)
                .map(|part| &part.cells),
        );
        Self {
            parts: cells.into_iter().map(total).collect(),
            sums,
        }
    }

    /// What a digit in a cell covers.
    pub fn covered_by(&self, cell: Cell, digit: Digit) -> impl Iterator<Item = Entry> {
        self.parts
            .iter()
            .filter(move |(cells, _)| cells.contains(&cell))
            .map(move |(_, Total { term, digits })| {
                digits
                    .get(digit.index())
                    .map_or(term.entry(digit.get() as i32), |&item| item.into())
            })
    }

    pub fn add_options(&self, builder: &mut Builder) {
        for (cells, total) in self.parts.iter().filter(|(cells, _)| cells.len() > 1) {
            let item = builder.primary();
            let sets = (0..cells.len()).fold(vec![0_u32], |sets, _| {
                let grown = |set: u32| {
                    (32 - set.leading_zeros()..total.digits.len() as u32)
                        .map(move |at| set | 1 << at)
                };
                sets.into_iter().flat_map(grown).collect()
            });
            for set in sets {
                let (taken, left): (Vec<_>, Vec<_>) = (0..)
                    .zip(&total.digits)
                    .partition(|(at, _)| set >> at & 1 == 1);
                let own = [
                    item.into(),
                    total.term.entry(taken.iter().map(|(at, _)| at + 1).sum()),
                ];
                add(
                    builder,
                    own.into_iter()
                        .chain(left.into_iter().map(|(_, &item)| item.into())),
                );
            }
        }
        for Sum { parts, total } in &self.sums {
            let terms = parts.iter().map(|part| Term {
                sign: part.sign,
                ..self.parts[&part.cells].term.clone()
            });
            add_sum(builder, terms.collect(), *total);
        }
    }
}

fn add_sum(builder: &mut Builder, mut terms: Vec<Term>, total: i32) {
    if terms.len() > 3 {
        terms.sort_by_key(|term| term.values.end() - term.values.start());
        let mut rest = terms.split_off(2);
        let end =
            |terms: &[Term], end: usize| terms.iter().map(|term| term.ends()[end]).sum::<i32>();
        let values =
            end(&terms, 0).max(total - end(&rest, 1))..=end(&terms, 1).min(total - end(&rest, 0));
        let subtotal = Term {
            item: builder.secondary(),
            values,
            sign: 1,
        };
        terms.push(Term {
            sign: -1,
            ..subtotal.clone()
        });
        rest.push(subtotal);
        add_sum(builder, terms, 0);
        return add_sum(builder, rest, total);
    }
    let item = builder.primary();
    add_ways(builder, &terms, total, &mut vec![item.into()]);
}

/// Adds an option for each way in which the terms make the total.
fn add_ways(builder: &mut Builder, terms: &[Term], total: i32, option: &mut Vec<Entry>) {
    match terms {
        [] if total == 0 => add(builder, option.iter().copied()),
        [] => {}
        [term, rest @ ..] => {
            for value in term.values.clone() {
                option.push(term.entry(value));
                add_ways(builder, rest, total - term.sign * value, option);
                option.pop();
            }
        }
    }
}

fn add(builder: &mut Builder, option: impl Iterator<Item = Entry>) {
    builder
        .option(option)
        .expect("the items differ, and the options are bounded");
}
