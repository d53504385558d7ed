//! Lifted cover cuts, for a row with amounts: of some options that are too much together, not all are taken.
//!
//! The others get the largest coefficients that keep that true, one by one, in the order of Gu, Nemhauser and Savelsbergh. A lower
//! bound is an upper one on the options that are left out.

use super::Point;
use crate::problem::OPEN;
use crate::propagate::Cut;
use crate::tuning::cuts::{MOST_COVER, MOST_WORK};
use crate::tuning::tree::WHOLE;

#[derive(Clone, Copy)]
struct Thing {
    variable: u32,
    weight: u64,
    value: f64,
}

/// Each cut comes with its row.
pub(super) fn separate(point: &Point<'_>, work: &mut u64) -> Vec<(Cut, u32)> {
    let constraints = point.constraints();
    let mut cuts = Vec::new();
    let until = *work + MOST_WORK;
    for (row, at) in constraints.rows[..constraints.rows.len() - constraints.cuts]
        .iter()
        .zip(0..)
    {
        if !constraints.has_amounts(at) || *work > until {
            continue;
        }
        for (is_lower, capacity) in [(false, row.hi), (true, row.reach - u64::from(row.lo))]
            .into_iter()
            .filter(|it| it.1 < row.reach)
        {
            let thing = |(variable, amount): (u32, u32)| {
                let value = point.values[variable as usize];
                Thing {
                    variable,
                    weight: amount.into(),
                    value: if is_lower { 1.0 - value } else { value },
                }
            };
            let mut things = Vec::from_iter(constraints.members.entries(at).map(thing));
            things.sort_by_key(|it| point.reduced[it.variable as usize].abs());
            let orders: [fn(&Thing) -> f64; 2] =
                [|it| -it.value, |it| (1.0 - it.value) / it.weight as f64];
            for order in orders {
                things.sort_by(|a, b| order(a).total_cmp(&order(b)));
                let Some((terms, most)) = lifted(&things, capacity, work) else {
                    continue;
                };
                let all = terms.iter().map(|it| it.1).sum::<u32>();
                reached!("cover cut");
                let (lo, hi) = if is_lower {
                    (all.saturating_sub(most), OPEN)
                } else {
                    (0, most.into())
                };
                cuts.push((Cut::new(terms, lo, hi), at));
            }
        }
    }
    cuts
}

/// An inequality from the first things that pass the capacity: its terms, and the most that they add up to.
fn lifted(things: &[Thing], capacity: u64, work: &mut u64) -> Option<(Vec<(u32, u32)>, u32)> {
    *work += 150 * things.len() as u64;
    let mut cover = Vec::new();
    let mut others = Vec::new();
    let mut weight = 0;
    for &thing in things {
        let is_taken = weight <= capacity && thing.value > WHOLE;
        weight += if is_taken { thing.weight } else { 0 };
        if is_taken { &mut cover } else { &mut others }.push(thing);
    }
    // Those that are whole are taken for granted at first, and the rest is made a minimal cover of what that leaves.
    let (whole, mut cover): (Vec<Thing>, Vec<Thing>) =
        cover.into_iter().partition(|it| it.value > 1.0 - WHOLE);
    (weight > capacity && whole.len() + cover.len() <= MOST_COVER).then_some(())?;
    let mut room = capacity.checked_sub(whole.iter().map(|it| it.weight).sum())?;
    cover.sort_by(|a, b| a.value.total_cmp(&b.value));
    cover.retain(|thing| {
        let is_spare = weight - thing.weight > capacity;
        weight -= if is_spare { thing.weight } else { 0 };
        others.extend(is_spare.then_some(*thing));
        !is_spare
    });
    let mut lifting = Lifting {
        lightest: vec![0],
        terms: Vec::new(),
        work,
    };
    let mut most = cover.len() as u32 - 1;
    cover.iter().for_each(|thing| lifting.add(thing, 1));
    others.sort_by(|a, b| b.value.total_cmp(&a.value));
    let (early, late): (Vec<Thing>, Vec<Thing>) = others
        .into_iter()
        .partition(|it| it.value > WHOLE && it.weight <= room);
    early
        .iter()
        .for_each(|thing| lifting.add(thing, most - lifting.best(room - thing.weight)));
    for thing in &whole {
        room += thing.weight;
        let gain = lifting.best(room).saturating_sub(most);
        most = Some(most + gain).filter(|&most| most as usize <= 4 * MOST_COVER)?;
        lifting.add(thing, gain);
    }
    for thing in late.iter().filter(|it| it.weight <= room) {
        lifting.lightest.truncate(most as usize + 1);
        lifting.add(thing, most - lifting.best(room - thing.weight));
    }
    Some((lifting.terms, most))
}

struct Lifting<'a> {
    /// For each sum of coefficients, the least weight that reaches it.
    lightest: Vec<u64>,
    terms: Vec<(u32, u32)>,
    work: &'a mut u64,
}

impl Lifting<'_> {
    fn best(&self, room: u64) -> u32 {
        self.lightest.partition_point(|&weight| weight <= room) as u32 - 1
    }

    fn add(&mut self, thing: &Thing, coefficient: u32) {
        if coefficient > 0 {
            self.terms.push((thing.variable, coefficient));
            self.lightest
                .resize(self.lightest.len() + coefficient as usize, u64::MAX);
            *self.work += 3 * self.lightest.len() as u64;
            for sum in (1..self.lightest.len()).rev() {
                self.lightest[sum] = self.lightest[sum].min(
                    self.lightest[sum.saturating_sub(coefficient as usize)]
                        .saturating_add(thing.weight),
                );
            }
        }
    }
}
