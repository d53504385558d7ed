//! Equal and dominated options.
//!
//! One option dominates another if it supplies the same items that need covering, uses no other item or colour that the other does
//! not, costs no more, and cannot be chosen with it. It can then take the other's place in any solution. This loses solutions, so where the `k`
//! cheapest are wanted it takes `k` such options. An option that supplies nothing is dominated by leaving it out, unless it gains.
//! Options with amounts or penalties are left alone.

use std::hash::{BuildHasher, Hasher};

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::presolve::{Keep, RuleContext};
use crate::propagate::{Constraints, Literal};
use crate::tuning::reduce::FEW_OPTIONS;

/// The work for each option: of sorting it, and of finding its group.
const WORK_OF_SORTING: u64 = 60;
const WORK_OF_GROUPING: u64 = 150;
/// The work for each row of an option: in any case, and for each option that it is compared with.
const WORK_PER_ROW: u64 = 10;
const WORK_PER_COMPARISON: u64 = 4;

/// One pass over the options. They fall into groups that may supply the same items, and are compared only within those.
#[derive(Default)]
pub(super) struct Dominance {
    /// The options, each after all that could dominate it.
    order: Vec<u32>,
    /// For each group, by its hash, its first options that have been kept.
    kept: HashMap<u64, Vec<u32>>,
}

impl Dominance {
    /// Rules out the option at this place in the order, if enough earlier ones dominate it. A pass begins with place 0.
    pub fn find(&mut self, context: &mut RuleContext<'_>, at: u32, keep: Keep) {
        let constraints = context.constraints;
        if at == 0 {
            self.sort(context, keep);
        }
        let option = self.order[at as usize];
        if context.state.value(option).is_some() {
            return;
        }
        let rows = constraints.columns.get(option);
        if !rows.iter().all(|&row| constraints.is_plain(row)) {
            return;
        }

        let kept = self
            .kept
            .entry(group_hash(constraints, option))
            .or_default();
        context.marks.clear();
        for &row in rows {
            context.marks.insert(row);
        }
        let work_per_row = WORK_PER_ROW + WORK_PER_COMPARISON * kept.len() as u64;
        context.work += WORK_OF_GROUPING + work_per_row * rows.len() as u64;

        let wanted = match keep {
            Keep::Cheapest(count) => count,
            Keep::One | Keep::Every => 1,
        };
        let supplied = supplied_rows(constraints, option).count();
        let is_useless = supplied == 0 && wanted == 1 && cost(context, option, keep) >= 0;
        let dominating = kept
            .iter()
            .filter(|&&other| dominates(context, other, option, supplied));
        if is_useless || dominating.take(wanted).count() == wanted {
            reached!("dominated option");
            context.found.push(Literal::new(option, false));
        } else if kept.len() < FEW_OPTIONS {
            kept.push(option);
        }
    }

    /// Puts the cheapest options first, and of those the shortest.
    fn sort(&mut self, context: &mut RuleContext<'_>, keep: Keep) {
        let constraints = context.constraints;
        self.order = (0..constraints.options.len() as u32).collect();
        self.order.sort_by_cached_key(|&option| {
            let length =
                constraints.columns.span(option).len() + constraints.colours.span(option).len();
            (cost(context, option, keep), length)
        });
        context.work += WORK_OF_SORTING * self.order.len() as u64;
    }
}

/// An option's cost, or 0 if any solution will do.
fn cost(context: &RuleContext<'_>, option: u32, keep: Keep) -> i128 {
    if keep == Keep::One {
        return 0;
    }
    context
        .problem
        .signed_cost(context.constraints.options[option as usize])
}

/// The rows of an option that need covering.
fn supplied_rows(constraints: &Constraints, option: u32) -> impl Iterator<Item = u32> {
    let rows = constraints.columns.get(option).iter().copied();
    rows.filter(|&row| constraints.rows[row as usize].lo > 0)
}

/// A hash of the rows that an option supplies. It is a sum, so their order does not matter.
fn group_hash(constraints: &Constraints, option: u32) -> u64 {
    let mut sum = 0_u64;
    for row in supplied_rows(constraints, option) {
        let mut hasher = FixedState::default().build_hasher();
        hasher.write_u32(row);
        sum = sum.wrapping_add(hasher.finish());
    }
    sum
}

/// Whether an option that costs no more dominates this one, which supplies so many rows. The marks must be on the rows of `option`.
fn dominates(context: &RuleContext<'_>, other: u32, option: u32, supplied: usize) -> bool {
    let constraints = context.constraints;
    let Constraints {
        rows,
        columns,
        colours,
        ..
    } = constraints;

    let uses_no_other_row = columns.span(other).len() <= columns.span(option).len()
        && columns
            .get(other)
            .iter()
            .all(|&row| context.marks.contains(row));
    if !uses_no_other_row || supplied_rows(constraints, other).count() != supplied {
        return false;
    }

    let excludes_option = columns
        .get(other)
        .iter()
        .any(|&row| rows[row as usize].hi == 1);
    if !excludes_option || colours.span(other).len() > FEW_OPTIONS {
        return false;
    }

    let is_shared = |colour: &u32| colours.get(option).contains(colour);
    colours.get(other).iter().all(is_shared)
}
