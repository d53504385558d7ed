//! Equal and dominated options.
//!
//! One option dominates another if it supplies the same items that need covering, uses no other item or colour that the other does
//! not, costs no more, and cannot be chosen with it. It can then take the other's place in any solution. This loses solutions, so where the `k`
//! cheapest are wanted it takes `k` such options. An option that supplies nothing is dominated by leaving it out, unless it gains.
//! Options with amounts or penalties are left alone.

use std::hash::{BuildHasher, Hasher};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::presolve::{Keep, Pass};
use crate::propagate::Literal;
use crate::tuning::reduce::FEW_OPTIONS;

/// The options, in groups that may supply the same items; and within those, each after all that could dominate it.
#[derive(Default)]
pub(super) struct Groups {
    order: Vec<u32>,
    /// For each group, by its hash, its first options that have been kept.
    kept: HashMap<u64, Vec<u32>>,
}

impl Groups {
    /// Looks at the option that is so far along in the order.
    pub fn dominate(&mut self, pass: &mut Pass<'_>, at: u32, keep: Keep) {
        let Pass {
            problem,
            constraints,
            state,
            found,
            marks,
            work,
        } = pass;
        let columns = &constraints.columns;
        let colours = &constraints.colours;
        let rows = &constraints.rows;
        let cost = |it: u32| {
            if keep == Keep::One {
                0
            } else {
                problem.signed_cost(constraints.options[it as usize])
            }
        };
        if at == 0 {
            self.order = (0..constraints.options.len() as u32).collect();
            self.order.sort_by_cached_key(|&it| {
                (cost(it), columns.span(it).len() + colours.span(it).len())
            });
            *work += 60 * self.order.len() as u64;
        }
        let option = self.order[at as usize];
        let wanted = if let Keep::Cheapest(count) = keep {
            count
        } else {
            1
        };
        if state.value(option).is_some()
            || !columns
                .get(option)
                .iter()
                .all(|&row| constraints.is_plain(row))
        {
            return;
        }
        let needed = |it: u32| {
            columns
                .get(it)
                .iter()
                .filter(|&&row| rows[row as usize].lo > 0)
        };
        let hash = needed(option).fold(0_u64, |sum, &row| {
            let mut hasher = FixedState::default().build_hasher();
            hasher.write_u32(row);
            sum.wrapping_add(hasher.finish())
        });
        let supplied = needed(option).count();
        let kept = self.kept.entry(hash).or_default();
        marks.clear();
        columns
            .get(option)
            .iter()
            .for_each(|&row| _ = marks.insert(row));
        let dominates = |&&other: &&u32| {
            columns.span(other).len() <= columns.span(option).len()
                && columns.get(other).iter().all(|&row| marks.contains(row))
                && needed(other).count() == supplied
                && columns
                    .get(other)
                    .iter()
                    .any(|&row| rows[row as usize].hi == 1)
                && colours.span(other).len() <= FEW_OPTIONS
                && colours
                    .get(other)
                    .iter()
                    .all(|colour| colours.get(option).contains(colour))
        };
        *work += 150 + (10 + 4 * kept.len() as u64) * columns.span(option).len() as u64;
        if supplied == 0 && wanted == 1 && cost(option) >= 0
            || kept.iter().filter(dominates).take(wanted).count() == wanted
        {
            reached!("dominated option");
            found.push(Literal::new(option, false));
        } else if kept.len() < FEW_OPTIONS {
            kept.push(option);
        }
    }
}
