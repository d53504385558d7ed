//! Choosing the options of a solution that a large-neighbourhood search may change.
//!
//! An option that is not chosen has *blockers*: the chosen ones that are in its way. A part hangs together if freeing it leaves many options
//! with no blocker, as freeing a few whole rounds of a league does. So the next to be freed is one that blocks options which have few others left.

use std::sync::Arc;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};

use super::set::SparseSet;
use crate::problem::{OptionId, Problem};
use crate::propagate::{Constraints, Lists, RowUse};
use crate::tuning::local::PULL;

/// At most this many holders of one row count as blockers of an option.
const MOST_BLOCKERS: usize = 64;
/// An option's pull stops falling once it has this many blockers left.
const FARTHEST_PULL: i32 = 16;
/// In a thrifty search, an option that is no cheaper than its blockers counts only this much.
const DEAR_WORTH: f32 = 0.1;
/// A strain can be infinite, so the score that it gives is cut off here.
const MOST_STRAIN: f32 = 1e6;
/// The weight of luck by itself, which decides between scores of 0.
const TIE_BREAK: f32 = 1e-20;

/// A way to choose the options that are freed.
#[derive(Clone, Copy)]
pub(super) enum FreeingRule {
    /// Frees the blockers of the options that have few left.
    Blockers {
        /// Each score is multiplied by a random factor of up to `e` to this power.
        noise: f32,
        /// Whether an option counts for more if it is cheaper than its blockers.
        is_thrifty: bool,
    },
    /// Frees all that cover some rows that are alike, such as a few machines or a few people.
    Rows,
}

impl FreeingRule {
    pub const ALL: [Self; 4] = [
        Self::Blockers {
            noise: 0.2,
            is_thrifty: false,
        },
        Self::Blockers {
            noise: 0.2,
            is_thrifty: true,
        },
        Self::Blockers {
            noise: 8.0,
            is_thrifty: true,
        },
        Self::Rows,
    ];
}

pub(super) struct Freeing<'a> {
    problem: &'a Problem,
    constraints: &'a Constraints,
    /// The variables that are chosen. Below, each goes by its *place* in this list.
    chosen: Vec<u32>,
    freed: SparseSet,
    /// For each row, the places of the chosen options that use it, in any colour.
    holders: Lists,
    /// For each row, what those options add up to.
    sums: Vec<u64>,
    /// For each variable, how much of the gap its reduced cost uses up.
    strains: &'a [f32],
    random: &'a mut Xoshiro256PlusPlus,
    work: u64,
}

impl<'a> Freeing<'a> {
    pub fn new(
        problem: &'a Problem,
        constraints: &'a Constraints,
        solution: &[OptionId],
        strains: &'a [f32],
        random: &'a mut Xoshiro256PlusPlus,
    ) -> Self {
        let chosen: Vec<u32> = constraints.variables(solution).collect();
        let mut rows_of_chosen = Lists::default();
        let mut sums = vec![0; constraints.rows.len()];
        for &variable in &chosen {
            for RowUse { row, amount, .. } in constraints.uses(variable) {
                sums[row as usize] += u64::from(amount);
                rows_of_chosen.push_value(row);
            }
            rows_of_chosen.end_list();
        }
        let holders = rows_of_chosen.transposed(sums.len(), 0..chosen.len() as u32);
        Self {
            problem,
            constraints,
            freed: SparseSet::new(chosen.len()),
            chosen,
            holders,
            sums,
            strains,
            random,
            work: constraints.work() / 4,
        }
    }

    /// Frees about `count` of the chosen options.
    pub fn free(&mut self, way: FreeingRule, count: usize) {
        let count = count.min(self.chosen.len());
        if count == 0 {
            return;
        }
        match way {
            FreeingRule::Blockers { noise, is_thrifty } => {
                self.free_blockers(count, noise, is_thrifty)
            }
            FreeingRule::Rows => self.free_rows(count),
        }
    }

    /// The least sum of a row that costs nothing.
    fn least_sum(&self, row: u32) -> u64 {
        match self.constraints.soft(row) {
            Some(soft) => soft.lo.into(),
            None => self.constraints.rows[row as usize].lo.into(),
        }
    }

    /// The greatest sum of a row that costs nothing.
    fn greatest_sum(&self, row: u32) -> u64 {
        let soft_hi = self.constraints.soft(row).and_then(|soft| soft.hi);
        soft_hi.map_or(self.constraints.rows[row as usize].hi, u64::from)
    }

    fn cost(&self, variable: u32) -> i128 {
        let option = self.constraints.options[variable as usize];
        self.problem.signed_cost(option)
    }

    /// Whether a variable's reduced cost keeps it out of every solution that is wanted.
    fn is_too_dear(&self, variable: u32) -> bool {
        self.strains[variable as usize] > 1.0
    }

    /// Whether the holders of a row leave no room for this use of it.
    fn is_blocked(
        &self,
        RowUse {
            row,
            amount,
            colour,
        }: RowUse,
    ) -> bool {
        let Some(&holder) = self.holders.get(row).first() else {
            return false;
        };
        if self.sums[row as usize] + u64::from(amount) <= self.greatest_sum(row) {
            return false;
        }
        let holder = self.chosen[holder as usize];
        colour.is_none_or(|colour| !self.constraints.colours.get(holder).contains(&colour))
    }

    /// The places of each option's blockers.
    fn blockers(&mut self) -> Lists {
        let mut blockers = Lists::default();
        let mut places = Vec::new();
        for variable in 0..self.constraints.options.len() as u32 {
            places.clear();
            if !self.is_too_dear(variable) {
                self.find_blockers(variable, &mut places);
            }
            blockers.push(places.iter().copied());
        }
        self.work += self.constraints.work() / 2 + 20 * blockers.size() as u64;
        blockers
    }

    /// Fills an empty list with the places of one option's blockers.
    fn find_blockers(&mut self, variable: u32, places: &mut Vec<u32>) {
        let constraints = self.constraints;
        for usage in constraints.uses(variable) {
            if !self.is_blocked(usage) {
                continue;
            }
            let holders = self.holders.get(usage.row);
            if constraints.rows[usage.row as usize].hi == 1 {
                places.extend(holders.iter().take(MOST_BLOCKERS));
            } else if let Some(&holder) = holders.choose(self.random) {
                // Where a row takes several options, one stands for all.
                places.push(holder);
            }
        }

        // An option that has nothing in its way is blocked by those that it would make needless.
        if places.is_empty() {
            for &row in constraints.columns.get(variable) {
                if self.sums[row as usize] <= self.least_sum(row)
                    && let Some(&holder) = self.holders.get(row).first()
                {
                    places.push(holder);
                }
            }
        }
        places.sort_unstable();
        places.dedup();
    }

    /// Whether an option costs at least as much as its blockers do on average.
    fn is_no_bargain(&self, variable: u32, blockers: &[u32]) -> bool {
        let cost_at = |&place: &u32| self.cost(self.chosen[place as usize]) as f32;
        let mean = blockers.iter().map(cost_at).sum::<f32>() / blockers.len() as f32;
        self.cost(variable) as f32 >= mean
    }

    /// Frees the chosen option with the best score, again and again.
    ///
    /// Once an option has lost a blocker, it *pulls* on the others: the fewer are left, the harder. The score of a chosen
    /// option is its strain plus the pulls on it.
    fn free_blockers(&mut self, count: usize, noise: f32, is_thrifty: bool) {
        let blockers = self.blockers();
        let options = self.constraints.options.len() as u32;
        let blocked = blockers.transposed(self.chosen.len(), 0..options);
        let mut blockers_left: Vec<i32> = (0..options)
            .map(|option| blockers.span(option).len() as i32)
            .collect();
        let mut pulls = vec![0.0; options as usize];

        let strain = |&variable: &u32| self.strains[variable as usize].min(MOST_STRAIN);
        let mut scores: Vec<f32> = self.chosen.iter().map(strain).collect();
        let luck: Vec<f32> = self.chosen.iter().map(|_| self.random.random()).collect();
        let boosts: Vec<f32> = luck.iter().map(|luck| (noise * luck).exp()).collect();

        while self.freed.len() < count {
            let merit = |place: u32| {
                let place = place as usize;
                scores[place] * boosts[place] + TIE_BREAK * luck[place]
            };
            let staying =
                (0..self.chosen.len() as u32).filter(|&place| !self.freed.contains(place));
            let Some(next) = staying.max_by(|&a, &b| merit(a).total_cmp(&merit(b))) else {
                break;
            };
            self.freed.insert(next);
            self.work += 8 * self.chosen.len() as u64;

            for &option in blocked.get(next) {
                let places = blockers.get(option);
                let is_dear = is_thrifty && self.is_no_bargain(option, places);
                let worth = if is_dear { DEAR_WORTH } else { 1.0 };
                blockers_left[option as usize] -= 1;
                let distance = blockers_left[option as usize].min(FARTHEST_PULL);

                let pull = worth * PULL.powi(distance);
                let rise = pull - pulls[option as usize];
                pulls[option as usize] = pull;
                for &place in places {
                    scores[place as usize] += rise;
                }
                self.work += 40 + 15 * places.len() as u64;
            }
        }
    }

    /// Frees a random chosen option, the holders of one of its rows, and then those of the rows that are most like that one.
    fn free_rows(&mut self, count: usize) {
        let first = self.random.random_range(0..self.chosen.len() as u32);
        self.freed.insert(first);
        let uses = self.constraints.uses(self.chosen[first as usize]);
        let rows: Vec<u32> = uses.map(|usage| usage.row).collect();
        let Some(&model) = rows.choose(self.random) else {
            return;
        };

        // The last row may overshoot the count by half.
        let most = count + count / 2;
        for row in std::iter::once(model).chain(self.rows_like(model)) {
            let room = most.saturating_sub(self.freed.len());
            for &place in self.holders.get(row).iter().take(room) {
                self.freed.insert(place);
            }
            if self.freed.len() >= count {
                break;
            }
        }
    }

    /// The other rows that have holders. Those that are about as long as `model` come first.
    fn rows_like(&mut self, model: u32) -> Vec<u32> {
        let constraints = self.constraints;
        let mut rows: Vec<u32> = (0..constraints.rows.len() as u32)
            .filter(|&row| row != model && !self.holders.span(row).is_empty())
            .collect();
        rows.shuffle(self.random);

        // Rows that were declared near each other, such as the days of a week, often belong together.
        let prefers_near = self.random.random::<bool>();
        let length = |row: u32| constraints.members.span(row).len();
        rows.sort_by_key(|&row| {
            let quarters_apart = 4 * length(row).abs_diff(length(model)) / (length(model) + 1);
            let distance = if prefers_near { row.abs_diff(model) } else { 0 };
            (quarters_apart, distance)
        });
        self.work += 100 * rows.len() as u64;
        rows
    }

    /// Whether an option is worth searching: it is not too dear, and it covers a row that is short or has a negative cost.
    fn is_promising(&self, variable: u32) -> bool {
        if self.is_too_dear(variable) && self.chosen.binary_search(&variable).is_err() {
            return false;
        }
        let is_short = |&row: &u32| self.sums[row as usize] < self.least_sum(row);
        self.constraints.columns.get(variable).iter().any(is_short) || self.cost(variable) < 0
    }

    /// What is left to decide beside the options that stay, and the work of all this.
    /// On a walk, the first option that was freed is forbidden.
    pub fn what_is_left(mut self, is_walking: bool) -> (Arc<Constraints>, u64) {
        let constraints = self.constraints;
        let mut values = vec![None; constraints.options.len()];
        for &variable in &self.chosen {
            values[variable as usize] = Some(true);
        }
        for &place in self.freed.as_slice() {
            let variable = self.chosen[place as usize];
            values[variable as usize] = None;
            for RowUse { row, amount, .. } in constraints.uses(variable) {
                self.sums[row as usize] -= u64::from(amount);
            }
        }
        if is_walking && let Some(&first) = self.freed.as_slice().first() {
            values[self.chosen[first as usize] as usize] = Some(false);
        }

        let value = |variable: u32| match values[variable as usize] {
            None if !self.is_promising(variable) => Some(false),
            value => value,
        };
        (constraints.narrowed(self.problem, value, &[]), self.work)
    }
}
