//! The root frame: a problem as `bits` first sees it, and which problems it can take.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;
use foldhash::HashSet;

use super::clashes::Clashes;
use super::frame::Frame;
use super::lanes::{Lanes, MANY, lane_mut};
use super::table::Table;
use super::words;
use crate::tuning::Tuning;
use dlx_links::Problem;
use dlx_links::engine::Item;

/// The set of each one of 256 items.
static ALONE: [[u64; 4]; 256] = {
    let mut sets = [[0; 4]; 256];
    let mut item = 0;
    while item < 256 {
        sets[item][item / 64] = 1 << (item % 64);
        item += 1;
    }
    sets
};

/// Sizes beyond which `bits` is not used.
#[derive(Debug)]
pub struct Capacity {
    options: usize,
    primary_items: usize,
    bytes: usize,
}

/// Where `bits` beats `links`: its cost at a node grows with the size of the problem, not just with
/// what the node changes.
pub const WORTHWHILE: Capacity = Capacity {
    options: 1 << 16,
    primary_items: 1 << 12,
    bytes: 64 << 20,
};
/// What `bits` takes when it is asked for by name.
pub const POSSIBLE: Capacity = Capacity {
    options: 1 << 20,
    primary_items: 1 << 16,
    bytes: 1 << 30,
};

impl Capacity {
    /// The reason why the problem, with only so many of its options, does not fit, if there is one.
    pub fn refusal(&self, problem: &Problem, options: usize) -> Option<&'static str> {
        let mut primary = 0;
        let mut depth = 0;
        let mut lo = 0;
        let mut hi = 0;
        for item in problem.items.iter().filter(|item| item.primary) {
            primary += 1;
            depth += item.hi.min(options as u64);
            lo = lo.max(item.lo);
            hi = hi.max(item.hi);
        }
        if !problem.amounts.is_empty() {
            return Some("it has amounts");
        }
        if options > self.options {
            return Some("it has too many options");
        }
        if primary > self.primary_items {
            return Some("it has too many primary items");
        }
        let binds = |(item, uses): (&Item, u32)| (MANY.into()..uses.into()).contains(&item.hi);
        if lo >= MANY.into()
            || hi >= MANY.into() && problem.items.iter().zip(problem.uses()).any(binds)
        {
            return Some("it has a multiplicity above 254");
        }
        let coloured = problem
            .entries
            .iter()
            .zip(&problem.colours)
            .filter(|(_, colour)| colour.is_some());
        let columns = 3 * primary + problem.item_count() + coloured.collect::<HashSet<_>>().len();
        let set = 8 * words::width(options) as u64;
        let node = 2 * set + 5 * primary as u64;
        let bytes = columns as u64 * set + 2 * depth.min(options as u64) * node;
        (bytes > self.bytes as u64).then_some("its bit sets would take too much memory")
    }
}

/// Makes `frame` the root frame of a problem. `places` gets each item's number in the frame; the
/// secondary items are numbered after the primary ones.
#[inline(always)]
pub(crate) fn load<S: Simd>(
    simd: S,
    problem: &Problem,
    order: &[u32],
    tuning: &Tuning,
    frame: &mut Frame,
    clashes: &mut Clashes,
    places: &mut Vec<u32>,
) {
    let Frame {
        table,
        conflicts,
        stack,
    } = frame;
    // Secondary items have the bounds 0 and 1. Most problems have none, and load faster.
    clashes.in_columns = problem
        .items
        .iter()
        .fold(true, |all, item| all & (item.lo == 1) & (item.hi == 1));
    let primary = number_items(problem, clashes.in_columns, places);
    table.resize(order.len(), primary);
    order.clone_into(&mut table.options);
    table.items.clear();
    table.items.extend(0..primary as u32);
    let w = table.w;
    let v = table.v;
    fill_rows(simd, problem, table, places);
    table.transpose(simd);
    conflicts.reset(table, tuning);
    clashes.load(problem, table, places);

    stack.reset(table);
    let top = stack.node(table.sizes(), 0);
    words::fill(top.live, order.len());
    top.counted.fill(0);
    top.open.fill(0);
    top.counts.fill(Lanes([MANY; 64]));
    clashes.exclusive.clear();
    clashes.exclusive.resize(v, 0);
    table.multiple = false;
    table.saturates = true;
    if clashes.in_columns {
        words::fill(top.open, primary);
        return words::fill(&mut clashes.exclusive, primary);
    }
    for (at, item) in problem.items.iter().filter(|item| item.primary).enumerate() {
        if item.lo > 0 {
            words::insert(top.open, at);
        }
        *lane_mut(top.need, at) = item.lo as u8;
        table.multiple |= item.hi > 1;
        if item.hi == 1 {
            words::insert(&mut clashes.exclusive, at);
        } else if item.hi < words::size(simd, &table.columns[at * w..][..w]).into() {
            words::insert(&mut table.bounded, at);
            *lane_mut(top.room, at) = item.hi as u8;
        }
    }
}

/// Numbers the primary items before the secondary ones, and gives how many they are.
#[inline(always)]
fn number_items(problem: &Problem, all_primary: bool, places: &mut Vec<u32>) -> usize {
    places.clear();
    if all_primary {
        places.extend(0..problem.item_count() as u32);
        return places.len();
    }
    let primary = problem.items.iter().filter(|item| item.primary).count();
    let mut next = [primary as u32, 0];
    places.extend(problem.items.iter().map(|item| {
        next[usize::from(item.primary)] += 1;
        next[usize::from(item.primary)] - 1
    }));
    primary
}

#[inline(always)]
fn fill_rows<S: Simd>(simd: S, problem: &Problem, table: &mut Table, places: &[u32]) {
    let primary = table.items.len();
    if primary == places.len() && table.v <= 4 {
        // A row stays in a register, where setting one bit after another in memory would wait for each store.
        for (at, &option) in table.options.iter().enumerate() {
            let mut row = u64x4::splat(simd, 0);
            for &item in problem.row(option) {
                row |= u64x4::load_array_ref(simd, &ALONE[usize::from(item as u8)]);
            }
            table.rows[at * table.v..][..4].copy_from_slice(&row.to_array());
        }
        return;
    }
    let rows = &mut table.rows[..table.options.len() * table.v];
    rows.fill(0);
    for (row, &option) in rows.chunks_exact_mut(table.v).zip(&table.options) {
        if primary == places.len() {
            problem
                .row(option)
                .iter()
                .for_each(|&item| words::insert(row, item as usize));
        } else {
            let items = problem
                .row(option)
                .iter()
                .map(|&item| places[item as usize] as usize);
            items
                .filter(|&item| item < primary)
                .for_each(|item| words::insert(row, item));
        }
    }
}
