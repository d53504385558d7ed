//! The one gate: what a technique offers as a solution or as an argument is checked here, against the problem as it was asked.
//!
//! One that fails is a fault of the solver's own. That ends in a panic, since to go on would hide it.

use super::stats::Technique;
use crate::argument::{Argument, Refutation};
use crate::problem::{OptionId, Problem, Scope, Subproblem};

/// [`Problem::verify`], in time linear in the solution.
#[derive(Default)]
pub(crate) struct Gate {
    /// For each item: the latest solution that has used it, and how.
    tallies: Vec<Tally>,
    /// In their place where no item takes two options: twice that solution's number, and 1 more if the item must be used.
    stamps: Vec<u64>,
    /// In place of either where each item needs just one option: whether the present solution has used it.
    marks: Vec<bool>,
    /// The items that a solution must use.
    needed: usize,
    solutions: u64,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    solution: u64,
    times: u64,
    /// The entry that has first used it.
    entry: u32,
}

impl Gate {
    /// The problem must be the same in each call. Of a scope with several parts, the assumptions are not checked.
    #[inline]
    pub fn admit(
        &mut self,
        Scope { problem, parts }: Scope<'_>,
        options: &[OptionId],
        from: Technique,
    ) {
        let is_sound =
            self.is_solution(problem, options) && (parts.len() != 1 || parts[0].allows(options));
        assert!(
            is_sound,
            "dlx-solver has a fault: `{from}` has offered what is no solution: {:?}",
            problem.check(options)
        );
    }

    /// The options must ascend.
    pub fn is_solution(&mut self, problem: &Problem, options: &[OptionId]) -> bool {
        if self.solutions == 0 {
            if problem
                .items
                .iter()
                .fold(true, |all, item| all & (item.lo == 1) & (item.hi == 1))
            {
                self.marks = vec![false; problem.item_count()];
            } else if problem.colours.is_empty()
                && problem
                    .items
                    .iter()
                    .fold(true, |all, item| all & (item.hi == 1))
            {
                self.stamps = problem.items.iter().map(|item| item.lo.into()).collect();
            } else {
                self.tallies = vec![Tally::default(); problem.item_count()];
            }
            self.needed = problem.items.iter().filter(|item| item.lo > 0).count();
        }
        self.solutions += 1;
        if !self.marks.is_empty() || problem.items.is_empty() {
            return self.is_partition(problem, options);
        }
        let mut satisfied = 0;
        let mut is_sound = options.is_sorted_by(|a, b| a < b);
        for option in options {
            is_sound &= problem.is_choosable(option.0);
            if self.tallies.is_empty() {
                for &item in problem.row(option.0) {
                    let stamp = &mut self.stamps[item as usize];
                    is_sound &= *stamp / 2 != self.solutions;
                    satisfied += *stamp as usize % 2;
                    *stamp = 2 * self.solutions + *stamp % 2;
                }
                continue;
            }
            for (entry, &at) in problem.span(option.0).zip(problem.row(option.0)) {
                let tally = &mut self.tallies[at as usize];
                let item = &problem.items[at as usize];
                let amount = u64::from(problem.amount(entry));
                let lo = u64::from(item.lo);
                if tally.solution != self.solutions {
                    *tally = Tally {
                        solution: self.solutions,
                        times: amount,
                        entry: entry as u32,
                    };
                } else {
                    tally.times += amount;
                    let colour = problem.colour(entry);
                    is_sound &= tally.times <= item.hi
                        || colour.is_some() && colour == problem.colour(tally.entry as usize);
                }
                satisfied += usize::from(tally.times >= lo && tally.times - amount < lo);
            }
        }
        is_sound && satisfied == self.needed
    }

    /// If there are as many entries as items, and every item is in one, then each is in just one.
    fn is_partition(&mut self, problem: &Problem, options: &[OptionId]) -> bool {
        let marks = &mut self.marks[..];
        marks.fill(false);
        let mut entries = 0;
        for option in options {
            let row = problem.row(option.0);
            row.iter().for_each(|&item| marks[item as usize] = true);
            entries += row.len();
        }
        let has_oddities = !problem.unchoosable.is_empty() || !problem.oversized.is_empty();
        entries == marks.len()
            && marks.iter().fold(true, |all, &mark| all & mark)
            && options
                .windows(2)
                .fold(true, |all, pair| all & (pair[0] < pair[1]))
            && (!has_oddities || options.iter().all(|option| problem.is_choosable(option.0)))
    }
}

/// The argument that a refutation makes under the assumptions that it was found with.
pub(crate) fn admit_argument(
    problem: &Problem,
    part: &Subproblem,
    refutation: &Refutation,
) -> Argument {
    refutation
        .check(problem, part)
        .expect("dlx-solver has a fault: a counting argument does not hold")
}
