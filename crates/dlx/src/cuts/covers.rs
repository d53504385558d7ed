//! Lifted cover cuts, for a row with amounts: of some options that are too much together, not all are taken.
//!
//! Those options are the *cover*. The others are *lifted*: one by one, each gets the largest coefficient that keeps the inequality true.
//! The order is that of Gu, Nemhauser and Savelsbergh.
//!
//! A lower bound on the options that are taken is an upper bound on those that are left out, so one method serves both.

use super::Point;
use crate::propagate::Cut;
use crate::tuning::cuts::{MOST_COVER, MOST_WORK};
use crate::tuning::tree::WHOLE;

/// Lifting takes time in proportion to the bound of the inequality, so it is given up beyond this.
const LARGEST_BOUND: usize = 4 * MOST_COVER;

/// A variable of a row, seen as something to pack. For a lower bound, it is packed if its option is left out.
#[derive(Clone, Copy)]
struct KnapsackItem {
    variable: u32,
    weight: u64,
    /// How much of it the point packs.
    value: f64,
}

/// The orders in which a cover is filled, the least key first: by value, and by what is missing of an item for its weight.
const ORDERS: [fn(&KnapsackItem) -> f64; 2] = [
    |item| -item.value,
    |item| (1.0 - item.value) / item.weight as f64,
];

/// Each cut comes with its row.
pub(super) fn separate(point: &Point<'_>, work: &mut u64) -> Vec<(Cut, u32)> {
    let constraints = point.constraints();
    let mut cuts = Vec::new();
    let until = *work + MOST_WORK;
    for row in 0..constraints.item_rows() as u32 {
        if !constraints.has_amounts(row) || *work > until {
            continue;
        }
        let bounds = constraints.rows[row as usize];
        for is_lower in [false, true] {
            let capacity = if is_lower { bounds.spare() } else { bounds.hi };
            if capacity >= bounds.reach {
                continue;
            }
            let mut items = knapsack(point, row, is_lower);
            for key in ORDERS {
                items.sort_by(|a, b| key(a).total_cmp(&key(b)));
                if let Some(inequality) = lifted_cover(&items, capacity, work) {
                    reached!("cover cut");
                    cuts.push((inequality.into_cut(is_lower), row));
                }
            }
        }
    }
    cuts
}

/// The variables of a row. Those whose reduced costs are nearest to 0 come first, which breaks the ties of later sorts.
fn knapsack(point: &Point<'_>, row: u32, is_lower: bool) -> Vec<KnapsackItem> {
    let item = |(variable, amount): (u32, u32)| {
        let value = point.values[variable as usize];
        KnapsackItem {
            variable,
            weight: amount.into(),
            value: if is_lower { 1.0 - value } else { value },
        }
    };
    let members = point.constraints().members.entries(row);
    let mut items: Vec<KnapsackItem> = members.map(item).collect();
    items.sort_by_key(|item| point.reduced[item.variable as usize].abs());
    items
}

/// The items of a knapsack, divided by a cover.
struct Cover {
    /// The items of the cover that the point packs whole. They are taken for granted at first.
    whole: Vec<KnapsackItem>,
    /// The capacity that those leave.
    room: u64,
    /// The rest of the cover. It is too much for the room, but would not be without any one of its items.
    fractional: Vec<KnapsackItem>,
    outside: Vec<KnapsackItem>,
}

impl Cover {
    /// A cover from the first items that pass the capacity.
    fn find(items: &[KnapsackItem], capacity: u64) -> Option<Self> {
        let mut whole = Vec::new();
        let mut candidates = Vec::new();
        let mut outside = Vec::new();
        let mut weight = 0;
        for &item in items {
            if weight > capacity || item.value <= WHOLE {
                outside.push(item);
                continue;
            }
            weight += item.weight;
            if item.value > 1.0 - WHOLE {
                whole.push(item);
            } else {
                candidates.push(item);
            }
        }
        if weight <= capacity || whole.len() + candidates.len() > MOST_COVER {
            return None;
        }
        let room = capacity.checked_sub(whole.iter().map(|item| item.weight).sum())?;

        // The cover is made minimal, by dropping the items with the least values first.
        candidates.sort_by(|a, b| a.value.total_cmp(&b.value));
        let mut fractional = Vec::new();
        for item in candidates {
            if weight - item.weight > capacity {
                weight -= item.weight;
                outside.push(item);
            } else {
                fractional.push(item);
            }
        }
        Some(Self {
            whole,
            room,
            fractional,
            outside,
        })
    }
}

/// The coefficients of the items that are packed add up to at most `most`.
struct Inequality {
    terms: Vec<(u32, u32)>,
    most: u32,
}

impl Inequality {
    fn into_cut(self, is_lower: bool) -> Cut {
        if is_lower {
            let all: u32 = self.terms.iter().map(|&(_, coefficient)| coefficient).sum();
            Cut::at_least(self.terms, all.saturating_sub(self.most))
        } else {
            Cut::at_most(self.terms, self.most)
        }
    }
}

/// The lifted inequality of a cover from the first items that pass the capacity.
fn lifted_cover(items: &[KnapsackItem], capacity: u64, work: &mut u64) -> Option<Inequality> {
    *work += 150 * items.len() as u64;
    let Cover {
        whole,
        mut room,
        fractional,
        mut outside,
    } = Cover::find(items, capacity)?;
    let mut lifting = Lifting {
        lightest: vec![0],
        terms: Vec::new(),
        work,
    };

    // Not all of the cover can be packed.
    let mut most = fractional.len() as u32 - 1;
    for item in &fractional {
        lifting.add(item, 1);
    }

    // The items that the point packs some of are lifted up first, if they fit.
    outside.sort_by(|a, b| b.value.total_cmp(&a.value));
    let is_early = |item: &KnapsackItem| item.value > WHOLE && item.weight <= room;
    let (early, late): (Vec<_>, Vec<_>) = outside.into_iter().partition(is_early);
    for item in &early {
        lifting.add(item, most - lifting.best(room - item.weight));
    }

    // The whole items are lifted down. Each gives back its room, and the bound rises by what more can then be packed.
    for item in &whole {
        room += item.weight;
        let gain = lifting.best(room).saturating_sub(most);
        most += gain;
        if most as usize > LARGEST_BOUND {
            return None;
        }
        lifting.add(item, gain);
    }

    // The rest are lifted up. The bound is final now, so no larger sum matters.
    for item in late.iter().filter(|item| item.weight <= room) {
        lifting.lightest.truncate(most as usize + 1);
        lifting.add(item, most - lifting.best(room - item.weight));
    }
    Some(Inequality {
        terms: lifting.terms,
        most,
    })
}

/// The terms so far, with the dynamic programme that solves their knapsack problem for any room.
struct Lifting<'a> {
    /// For each sum of coefficients, the least weight that reaches it.
    lightest: Vec<u64>,
    terms: Vec<(u32, u32)>,
    work: &'a mut u64,
}

impl Lifting<'_> {
    /// The greatest sum of coefficients that fits this room.
    fn best(&self, room: u64) -> u32 {
        self.lightest.partition_point(|&weight| weight <= room) as u32 - 1
    }

    fn add(&mut self, item: &KnapsackItem, coefficient: u32) {
        if coefficient == 0 {
            return;
        }
        self.terms.push((item.variable, coefficient));
        let length = self.lightest.len() + coefficient as usize;
        self.lightest.resize(length, u64::MAX);
        *self.work += 3 * length as u64;
        for sum in (1..length).rev() {
            let rest = sum.saturating_sub(coefficient as usize);
            let with_item = self.lightest[rest].saturating_add(item.weight);
            self.lightest[sum] = self.lightest[sum].min(with_item);
        }
    }
}
