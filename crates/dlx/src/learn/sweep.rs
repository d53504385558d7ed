//! An order of the variables that crosses the problem like a wave, breadth first from its tightest row (as Cuthill and McKee's does).
//!
//! Where options only meet their neighbours, as on a board, a search in this order has one front. What lies behind that is mostly right, and
//! stays: a conflict takes back just the part of the front that caused it.

use std::collections::VecDeque;

use crate::propagate::Constraints;

/// The rows that the wave has met, and those of them that it has yet to cross.
struct Wave {
    is_met: Vec<bool>,
    queue: VecDeque<u32>,
}

impl Wave {
    fn meet(&mut self, row: u32) {
        if !self.is_met[row as usize] {
            self.is_met[row as usize] = true;
            self.queue.push_back(row);
        }
    }
}

/// All the variables, in the order of a sweep. Those of one row come as they do in `order`, which has all variables.
pub(super) fn sweep(constraints: &Constraints, order: &[u32]) -> Vec<u32> {
    let Constraints { rows, members, .. } = constraints;
    let mut places = vec![0_u32; order.len()];
    for (place, &variable) in (0..).zip(order) {
        places[variable as usize] = place;
    }
    // A wave starts from the shortest row that must be covered.
    let mut starts: Vec<u32> = (0..rows.len() as u32).collect();
    starts.sort_by_key(|&row| (rows[row as usize].lo == 0, members.span(row).len()));

    let mut wave = Wave {
        is_met: vec![false; rows.len()],
        queue: VecDeque::new(),
    };
    let mut is_swept = vec![false; order.len()];
    let mut swept: Vec<u32> = Vec::with_capacity(order.len());
    for start in starts {
        wave.meet(start);
        while let Some(row) = wave.queue.pop_front() {
            let first_new = swept.len();
            for member in members.get(row) {
                for &option in constraints.options_of(member) {
                    if !is_swept[option as usize] {
                        is_swept[option as usize] = true;
                        swept.push(option);
                    }
                }
            }

            swept[first_new..].sort_unstable_by_key(|&option| places[option as usize]);
            for &option in &swept[first_new..] {
                for usage in constraints.uses(option) {
                    wave.meet(usage.row);
                }
            }
        }
    }

    // The colours, and the options that have no row, come last.
    swept.extend(
        order
            .iter()
            .filter(|&&variable| !is_swept[variable as usize]),
    );
    swept
}
