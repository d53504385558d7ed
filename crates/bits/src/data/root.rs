//! The root frame: a problem as `bits` first sees it.

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

use super::clashes::Clashes;
use super::frame::Frame;
use super::lanes::{ByteLanes, MANY, lane_mut};
use super::node::Node;
use super::table::Table;
use super::words;
use crate::tuning::Tuning;
use dlx_links::Problem;

/// For each of the first 256 items, the set that holds it alone.
static ALONE: [[u64; 4]; 256] = {
    let mut sets = [[0; 4]; 256];
    let mut item = 0;
    while item < 256 {
        sets[item][item / 64] = 1 << (item % 64);
        item += 1;
    }
    sets
};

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
    // Most problems have only exact items, and load faster. A secondary item fails this test, since
    // its bounds are 0 and 1. The test has no branch, so that it can use vectors.
    clashes.in_columns = problem
        .items
        .iter()
        .fold(true, |all, item| all & (item.lo == 1) & (item.hi == 1));
    let primary = number_items(problem, clashes.in_columns, places);

    table.resize(order.len(), primary);
    order.clone_into(&mut table.options);
    table.items.clear();
    table.items.extend(0..primary as u32);
    fill_rows(simd, problem, table, places);
    table.transpose(simd);
    conflicts.reset(table, tuning);
    clashes.load(problem, table, places);

    stack.reset(table);
    let top = stack.node(table.sizes(), 0);
    words::fill(top.live, order.len());
    top.counted.fill(0);
    top.open.fill(0);
    top.counts.fill(ByteLanes([MANY; 64]));

    clashes.exclusive.clear();
    clashes.exclusive.resize(table.v, 0);
    table.multiple = false;
    table.saturates = true;
    if clashes.in_columns {
        words::fill(top.open, primary);
        words::fill(&mut clashes.exclusive, primary);
    } else {
        load_bounds(simd, problem, table, top, &mut clashes.exclusive);
    }
}

/// Notes the need and the room of each primary item, in a problem whose items are not all exact.
#[inline(always)]
fn load_bounds<S: Simd>(
    simd: S,
    problem: &Problem,
    table: &mut Table,
    top: Node<'_>,
    exclusive: &mut [u64],
) {
    let w = table.w;
    for (at, item) in problem.items.iter().filter(|item| item.primary).enumerate() {
        if item.lo > 0 {
            words::insert(top.open, at);
        }
        *lane_mut(top.need, at) = item.lo as u8;

        table.multiple |= item.hi > 1;
        if item.hi == 1 {
            words::insert(exclusive, at);
            continue;
        }
        // An upper bound matters only if the item has more options than that.
        let options = words::size(simd, &table.columns[at * w..][..w]);
        if item.hi < options.into() {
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
    // The next number for a secondary item and for a primary one. An index picks between them
    // without a branch.
    let mut next = [primary as u32, 0];
    places.extend(problem.items.iter().map(|item| {
        let kind = usize::from(item.primary);
        next[kind] += 1;
        next[kind] - 1
    }));
    primary
}

/// Writes the set of primary items of each option.
#[inline(always)]
fn fill_rows<S: Simd>(simd: S, problem: &Problem, table: &mut Table, places: &[u32]) {
    let primary = table.items.len();
    let all_primary = primary == places.len();
    if all_primary && table.v <= 4 {
        // A row stays in a register, where setting one bit after another in memory would wait for
        // each store.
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
        if all_primary {
            for &item in problem.row(option) {
                words::insert(row, item as usize);
            }
        } else {
            for &item in problem.row(option) {
                let place = places[item as usize] as usize;
                if place < primary {
                    words::insert(row, place);
                }
            }
        }
    }
}
