//! The one gate: what a technique offers as a solution or as an argument is checked here, against the problem as it was asked.
//!
//! One that fails is a fault of the solver's own. That ends in a panic, since to go on would hide it.

use super::stats::Technique;
use crate::argument::{Argument, Refutation};
use crate::problem::{OptionId, Problem, Scope, Subproblem};

/// Does what [`Problem::verify`] does, in time linear in the solution.
#[derive(Default)]
pub(crate) struct Gate {
    /// It is made for the first solution.
    checker: Option<Checker>,
}

impl Gate {
    /// Panics unless the options are a solution of the scope. The problem must be the same in each
    /// call. If the scope has several parts, their assumptions are not checked.
    #[inline]
    pub fn admit(&mut self, scope: Scope<'_>, options: &[OptionId], from: Technique) {
        let is_solution = self.is_solution(scope.problem, options);
        let is_allowed = match scope.parts {
            [part] => part.allows(options),
            _ => true,
        };
        assert!(
            is_solution && is_allowed,
            "dlx-solver has a fault: `{from}` has offered what is no solution: {:?}",
            scope.problem.check(options)
        );
    }

    /// Whether the options ascend, and are a solution.
    pub fn is_solution(&mut self, problem: &Problem, options: &[OptionId]) -> bool {
        match self.checker.get_or_insert_with(|| Checker::new(problem)) {
            Checker::Partition(checker) => checker.accepts(problem, options),
            Checker::Packing(checker) => checker.accepts(problem, options),
            Checker::General(checker) => checker.accepts(problem, options),
        }
    }
}

/// Every solution of a listing is checked, so a simpler kind of problem gets a quicker check.
enum Checker {
    Partition(PartitionChecker),
    Packing(PackingChecker),
    General(GeneralChecker),
}

impl Checker {
    fn new(problem: &Problem) -> Self {
        let items = &problem.items;
        if all_branch_free(items.iter().map(|item| (item.lo == 1) & (item.hi == 1))) {
            return Self::Partition(PartitionChecker {
                is_used: vec![false; items.len()],
            });
        }

        let required = items.iter().filter(|item| item.lo > 0).count();
        if problem.colours.is_empty() && all_branch_free(items.iter().map(|item| item.hi == 1)) {
            Self::Packing(PackingChecker {
                stamps: items.iter().map(|item| item.lo.into()).collect(),
                required,
                solution: 0,
            })
        } else {
            Self::General(GeneralChecker {
                uses: vec![ItemUse::default(); items.len()],
                required,
                solution: 0,
            })
        }
    }
}

/// Like [`Iterator::all`], but with no early exit, so that the loop can be vectorised.
#[inline]
fn all_branch_free(conditions: impl Iterator<Item = bool>) -> bool {
    conditions.fold(true, |all, condition| all & condition)
}

/// The check for a problem in which each item needs exactly one option.
struct PartitionChecker {
    /// For each item, whether the present solution has used it.
    is_used: Vec<bool>,
}

impl PartitionChecker {
    /// If there are as many entries as items, and every item is in one, then each is in just one.
    fn accepts(&mut self, problem: &Problem, options: &[OptionId]) -> bool {
        let is_used = &mut self.is_used[..];
        is_used.fill(false);
        let mut entries = 0;
        for option in options {
            let row = problem.row(option.0);
            for &item in row {
                is_used[item as usize] = true;
            }
            entries += row.len();
        }

        let is_partition = entries == is_used.len() && all_branch_free(is_used.iter().copied());
        let ascends = all_branch_free(options.windows(2).map(|pair| pair[0] < pair[1]));
        let has_only_choosable = problem.unchoosable.is_empty() && problem.oversized.is_empty();
        let is_choosable =
            has_only_choosable || options.iter().all(|option| problem.is_choosable(option.0));
        is_partition && ascends && is_choosable
    }
}

/// The check for a problem in which no item takes two options.
struct PackingChecker {
    /// For each item: twice the number of the latest solution that has used it, plus 1 if the item
    /// is required. So nothing has to be cleared between solutions.
    stamps: Vec<u64>,
    /// How many items a solution must use.
    required: usize,
    /// The number of the present solution, from 1.
    solution: u64,
}

impl PackingChecker {
    fn accepts(&mut self, problem: &Problem, options: &[OptionId]) -> bool {
        self.solution += 1;
        let mut satisfied = 0;
        let mut is_sound = options.is_sorted_by(|a, b| a < b);
        for option in options {
            is_sound &= problem.is_choosable(option.0);
            // This loop is hot, so it has no branches.
            for &item in problem.row(option.0) {
                let stamp = &mut self.stamps[item as usize];
                let latest_user = *stamp / 2;
                let required_bit = *stamp % 2;
                is_sound &= latest_user != self.solution;
                satisfied += required_bit as usize;
                *stamp = 2 * self.solution + required_bit;
            }
        }
        is_sound && satisfied == self.required
    }
}

/// The check for any problem, with multiplicities, amounts and colours.
struct GeneralChecker {
    uses: Vec<ItemUse>,
    /// How many items a solution must use.
    required: usize,
    /// The number of the present solution, from 1.
    solution: u64,
}

/// How an item was used by the latest solution that has used it.
#[derive(Clone, Copy, Default)]
struct ItemUse {
    solution: u64,
    times: u64,
    /// The first entry of that solution for the item. Any other must have the same colour.
    first_entry: u32,
}

impl GeneralChecker {
    fn accepts(&mut self, problem: &Problem, options: &[OptionId]) -> bool {
        self.solution += 1;
        let mut satisfied = 0;
        let mut is_sound = options.is_sorted_by(|a, b| a < b);
        for option in options {
            is_sound &= problem.is_choosable(option.0);
            for (entry, &item) in problem.span(option.0).zip(problem.row(option.0)) {
                let used = &mut self.uses[item as usize];
                let bounds = &problem.items[item as usize];
                let amount = u64::from(problem.amount(entry));
                if used.solution != self.solution {
                    *used = ItemUse {
                        solution: self.solution,
                        times: amount,
                        first_entry: entry as u32,
                    };
                } else {
                    used.times += amount;
                    if used.times > bounds.hi {
                        let colour = problem.colour(entry);
                        let first_colour = problem.colour(used.first_entry as usize);
                        is_sound &= colour.is_some() && colour == first_colour;
                    }
                }

                let lo = u64::from(bounds.lo);
                let has_just_reached_lo = used.times >= lo && used.times - amount < lo;
                // This loop is hot, so the count has no branch.
                satisfied += usize::from(has_just_reached_lo);
            }
        }
        is_sound && satisfied == self.required
    }
}

/// Checks a refutation under the assumptions that it was found with, and gives the argument that it makes.
pub(crate) fn admit_argument(
    problem: &Problem,
    part: &Subproblem,
    refutation: &Refutation,
) -> Argument {
    refutation
        .check(problem, part)
        .expect("dlx-solver has a fault: a counting argument does not hold")
}
