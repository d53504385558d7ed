//! An order of the variables that crosses the problem like a wave, breadth first from its tightest row (as Cuthill and McKee's does).
//!
//! Where options only meet their neighbours, as on a board, a search in this order has one front. What lies behind that is mostly right, and
//! stays: a conflict takes back just the part of the front that caused it.

use std::collections::VecDeque;
use std::mem::replace;

use crate::propagate::Constraints;

/// The variables of a row come as they do in `order`, which has all variables.
pub(super) fn sweep(
    constraints @ Constraints {
        rows,
        columns,
        members,
        colours,
        ..
    }: &Constraints,
    order: &[u32],
) -> Vec<u32> {
    let mut places = vec![0; order.len()];
    order
        .iter()
        .zip(0..)
        .for_each(|(&variable, place)| places[variable as usize] = place);
    let mut starts = Vec::from_iter(0..rows.len() as u32);
    starts.sort_by_key(|&row| (rows[row as usize].lo == 0, members.span(row).len()));
    let mut is_met = vec![false; rows.len()];
    let mut is_listed = vec![false; order.len()];
    let mut swept = Vec::with_capacity(order.len());
    let mut queue = VecDeque::new();
    for start in starts {
        queue.extend((!replace(&mut is_met[start as usize], true)).then_some(start));
        while let Some(row) = queue.pop_front() {
            let options = members
                .get(row)
                .iter()
                .flat_map(|it| constraints.options_of(it));
            let first = swept.len();
            swept.extend(options.filter(|&&it| !replace(&mut is_listed[it as usize], true)));
            swept[first..].sort_unstable_by_key(|&option: &u32| places[option as usize]);
            for option in &swept[first..] {
                let touched = [option]
                    .into_iter()
                    .chain(colours.get(*option))
                    .flat_map(|&it| columns.get(it));
                queue.extend(touched.filter(|&&it| !replace(&mut is_met[it as usize], true)));
            }
        }
    }
    swept.extend(order.iter().filter(|&&it| !is_listed[it as usize]));
    swept
}
