//! The items and options that hold a killer to its [implied sums](crate::sums).
//!
//! The total of a part is the colour of a secondary item. A sum of up to three totals is an item with an option for each way to make
//! it; a longer one is first shortened by subtotals. A grid fixes all these options, so they add no solution.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use dlx_solver::{Builder, Entry, ItemId};

use crate::sums::{Sum, implied};
use crate::{Cell, Digit, Puzzle};

/// A sum of more terms would have too many options, so it is split.
const MOST_TERMS: usize = 3;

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

    /// The least that it adds.
    fn least(&self) -> i32 {
        if self.sign > 0 {
            *self.values.start()
        } else {
            -self.values.end()
        }
    }

    /// The most that it adds.
    fn most(&self) -> i32 {
        if self.sign > 0 {
            *self.values.end()
        } else {
            -self.values.start()
        }
    }
}

/// The items of a part.
struct PartItems {
    total: Term,
    /// A part of several cells is like a cage: it has an item for each digit, which a cell covers or else the part's set.
    /// A part of one cell has none, since its digit is its total.
    digits: Vec<ItemId>,
}

impl PartItems {
    /// Declares those of a part of so many cells, in a grid of this size.
    fn declare(builder: &mut Builder, cells: usize, size: usize) -> Self {
        let count = cells as i32;
        let least = count * (count + 1) / 2;
        let most = count * (size as i32 + 1) - least;
        let total = Term {
            item: builder.secondary(),
            values: least..=most,
            sign: 1,
        };
        let digits = if cells > 1 { size } else { 0 };
        Self {
            total,
            digits: builder.primaries(digits).collect(),
        }
    }

    /// What a digit in one of its cells covers.
    fn covered_by(&self, digit: Digit) -> Entry {
        match self.digits.get(digit.index()) {
            Some(&item) => item.into(),
            None => self.total.entry(digit.get() as i32),
        }
    }

    /// Adds an option for each set of so many digits. It gives the total its colour, and covers the digits that it leaves out.
    fn add_sets(&self, builder: &mut Builder, cells: usize) {
        let one_set = builder.primary();
        for set in sets_of(cells, self.digits.len()) {
            let mut total = 0;
            let mut left_out = Vec::new();
            for (at, &item) in self.digits.iter().enumerate() {
                if set >> at & 1 == 1 {
                    total += at as i32 + 1;
                } else {
                    left_out.push(Entry::from(item));
                }
            }
            let own = [one_set.into(), self.total.entry(total)];
            add(builder, own.into_iter().chain(left_out));
        }
    }
}

/// Every set of `count` out of `size` digits, as bits.
fn sets_of(count: usize, size: usize) -> Vec<u32> {
    let mut sets = vec![0_u32];
    for _ in 0..count {
        // Each set grows by a digit above all that it has.
        let mut larger = Vec::new();
        for set in sets {
            let above = u32::BITS - set.leading_zeros();
            larger.extend((above..size as u32).map(|at| set | 1 << at));
        }
        sets = larger;
    }
    sets
}

/// The implied sums of a puzzle, and the items of their parts. Sums may share a part.
#[derive(Default)]
pub(crate) struct Totals {
    sums: Vec<Sum>,
    parts: BTreeMap<Vec<Cell>, PartItems>,
}

impl Totals {
    pub fn declare(builder: &mut Builder, puzzle: &Puzzle) -> Self {
        let sums = implied(puzzle);
        let size = puzzle.givens().shape().size();
        let all_parts = sums.iter().flat_map(|sum| &sum.parts);
        let distinct = BTreeSet::from_iter(all_parts.map(|part| &part.cells));

        let mut parts = BTreeMap::new();
        for cells in distinct {
            let items = PartItems::declare(builder, cells.len(), size);
            parts.insert(cells.clone(), items);
        }
        Self { sums, parts }
    }

    /// What a digit in a cell covers.
    pub fn covered_by(&self, cell: Cell, digit: Digit) -> impl Iterator<Item = Entry> {
        self.parts
            .iter()
            .filter(move |(cells, _)| cells.contains(&cell))
            .map(move |(_, items)| items.covered_by(digit))
    }

    pub fn add_options(&self, builder: &mut Builder) {
        for (cells, items) in &self.parts {
            if cells.len() > 1 {
                items.add_sets(builder, cells.len());
            }
        }
        for Sum { parts, total } in &self.sums {
            let terms = parts.iter().map(|part| Term {
                sign: part.sign,
                ..self.parts[&part.cells].total.clone()
            });
            add_sum(builder, terms.collect(), *total);
        }
    }
}

/// Adds the items and options that make some terms add up to a total.
fn add_sum(builder: &mut Builder, mut terms: Vec<Term>, total: i32) {
    if terms.len() <= MOST_TERMS {
        let item = builder.primary();
        add_ways(builder, &terms, total, &mut vec![item.into()]);
        return;
    }

    // The two terms with the fewest values get a subtotal: `a + b + rest = total` becomes `a + b - s = 0` and `rest + s = total`.
    terms.sort_by_key(|term| term.values.end() - term.values.start());
    let mut rest = terms.split_off(2);
    let least_of = |terms: &[Term]| terms.iter().map(Term::least).sum::<i32>();
    let most_of = |terms: &[Term]| terms.iter().map(Term::most).sum::<i32>();
    let least = least_of(&terms).max(total - most_of(&rest));
    let most = most_of(&terms).min(total - least_of(&rest));
    let subtotal = Term {
        item: builder.secondary(),
        values: least..=most,
        sign: 1,
    };

    terms.push(Term {
        sign: -1,
        ..subtotal.clone()
    });
    rest.push(subtotal);
    add_sum(builder, terms, 0);
    add_sum(builder, rest, total);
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
