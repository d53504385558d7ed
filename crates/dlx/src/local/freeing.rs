//! Choosing the options of a solution that a large-neighbourhood search may change.
//!
//! An option that is not chosen has *blockers*: the chosen ones that are in its way. A part hangs together if freeing it leaves many options
//! with no blocker, as freeing a few whole rounds of a league does. So the next to be freed is one that blocks options which have few others left.

use std::sync::Arc;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::{IndexedRandom, SliceRandom};

use super::set::Set;
use crate::problem::{OptionId, Problem};
use crate::propagate::{Constraints, Lists, Use};
use crate::tuning::local::PULL;

#[derive(Clone, Copy)]
pub(super) enum Way {
    /// By the blockers, with so much noise; and whether an option counts for more if it is cheap beside those.
    Blockers { noise: f32, is_thrifty: bool },
    /// All that cover some rows that are alike, such as a few machines or a few people.
    Rows,
}

impl Way {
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
    /// The variables that are chosen. Below, each goes by its place in this list.
    chosen: Vec<u32>,
    freed: Set,
    /// For each row the chosen options that use it, in any colour, and what they add up to.
    holders: Lists,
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
        let mut uses = Lists::default();
        let mut sums = vec![0; constraints.rows.len()];
        let chosen = Vec::from_iter(
            solution
                .iter()
                .filter_map(|&option| constraints.variable(option)),
        );
        for &variable in &chosen {
            uses.push(
                constraints
                    .uses(variable)
                    .inspect(|it| sums[it.row as usize] += u64::from(it.amount))
                    .map(|it| it.row),
            );
        }
        let holders = uses.transposed(sums.len(), 0..uses.len() as u32);
        Self {
            problem,
            constraints,
            freed: Set::new(chosen.len()),
            chosen,
            holders,
            sums,
            strains,
            random,
            work: constraints.work() / 4,
        }
    }

    /// Frees about so many.
    pub fn free(&mut self, way: Way, count: usize) {
        let count = count.min(self.chosen.len());
        match way {
            _ if count == 0 => {}
            Way::Blockers { noise, is_thrifty } => self.free_blockers(count, noise, is_thrifty),
            Way::Rows => self.free_rows(count),
        }
    }

    /// The sums of a row that cost nothing.
    fn range(&self, row: u32) -> [u64; 2] {
        let hard = self.constraints.rows[row as usize];
        self.constraints
            .soft(row)
            .map_or([hard.lo.into(), hard.hi], |soft| {
                [soft.lo.into(), soft.hi.map_or(hard.hi, u64::from)]
            })
    }

    /// Those of each option. Of the holders of a row that takes several, one stands for all. An option that has nothing in its way
    /// is blocked by those that it would make needless.
    fn blockers(&mut self) -> Lists {
        let constraints = self.constraints;
        let mut blockers = Lists::default();
        let mut own = Vec::new();
        for variable in 0..constraints.options.len() as u32 {
            own.clear();
            if self.strains[variable as usize] > 1.0 {
                blockers.push([]);
                continue;
            }
            for Use {
                row,
                amount,
                colour,
            } in constraints.uses(variable)
            {
                let holders = self.holders.get(row);
                let agrees = |colour| {
                    constraints
                        .colours
                        .get(self.chosen[holders[0] as usize])
                        .contains(&colour)
                };
                if self.sums[row as usize] + u64::from(amount) > self.range(row)[1]
                    && !holders.is_empty()
                    && !colour.is_some_and(agrees)
                {
                    match constraints.rows[row as usize].hi {
                        1 => own.extend(holders.iter().take(64)),
                        _ => own.extend(holders.choose(self.random)),
                    }
                }
            }
            if own.is_empty() {
                let tight = constraints
                    .columns
                    .get(variable)
                    .iter()
                    .filter(|&&row| self.sums[row as usize] <= self.range(row)[0]);
                own.extend(tight.filter_map(|&row| self.holders.get(row).first()));
            }
            own.sort_unstable();
            own.dedup();
            blockers.push(own.iter().copied());
        }
        self.work += constraints.work() / 2 + 20 * blockers.size() as u64;
        blockers
    }

    fn free_blockers(&mut self, count: usize, noise: f32, is_thrifty: bool) {
        let blockers = self.blockers();
        let options = self.constraints.options.len() as u32;
        let blocked = blockers.transposed(self.chosen.len(), 0..options);
        let mut left = Vec::from_iter((0..options).map(|it| blockers.span(it).len() as i32));
        let cost = |variable: u32| {
            self.problem
                .signed_cost(self.constraints.options[variable as usize]) as f32
        };
        let worth = |option: u32| {
            let theirs = blockers
                .get(option)
                .iter()
                .map(|&it| cost(self.chosen[it as usize]))
                .sum::<f32>()
                / blockers.span(option).len() as f32;
            if is_thrifty && cost(option) >= theirs {
                0.1
            } else {
                1.0
            }
        };
        let mut scores = Vec::from_iter(
            self.chosen
                .iter()
                .map(|&it| self.strains[it as usize].min(1e6)),
        );
        let mut pulls = vec![0.0; options as usize];
        let luck = Vec::from_iter(self.chosen.iter().map(|_| self.random.random::<f32>()));
        let boosts = Vec::from_iter(luck.iter().map(|luck| (noise * luck).exp()));
        while self.freed.list.len() < count {
            let merit =
                |at: &u32| scores[*at as usize] * boosts[*at as usize] + 1e-20 * luck[*at as usize];
            let staying = (0..self.chosen.len() as u32).filter(|&at| !self.freed.has(at));
            let Some(next) = staying.max_by(|a, b| merit(a).total_cmp(&merit(b))) else {
                break;
            };
            self.freed.put(next, true);
            self.work += 8 * self.chosen.len() as u64;
            for &option in blocked.get(next) {
                left[option as usize] -= 1;
                let pull = worth(option) * PULL.powi(left[option as usize].min(16));
                let rise = pull - std::mem::replace(&mut pulls[option as usize], pull);
                blockers
                    .get(option)
                    .iter()
                    .for_each(|&other| scores[other as usize] += rise);
                self.work += 40 + 15 * blockers.span(option).len() as u64;
            }
        }
    }

    /// It begins with a random row of a chosen option, and goes on to those that are about as long, and that its rivals use.
    fn free_rows(&mut self, count: usize) {
        let constraints = self.constraints;
        let first = self.random.random_range(0..self.chosen.len() as u32);
        let rows = Vec::from_iter(
            constraints
                .uses(self.chosen[first as usize])
                .map(|it| it.row),
        );
        self.freed.put(first, true);
        let Some(&model) = rows.choose(self.random) else {
            return;
        };
        let length = |row: u32| constraints.members.span(row).len();
        let mut alike = Vec::from_iter(
            (0..constraints.rows.len() as u32)
                .filter(|&row| row != model && !self.holders.span(row).is_empty()),
        );
        alike.shuffle(self.random);
        // Rows that were declared near each other, such as the days of a week, often belong together.
        let is_near = self.random.random::<bool>();
        alike.sort_by_key(|&row| {
            (
                4 * length(row).abs_diff(length(model)) / (length(model) + 1),
                if is_near { row.abs_diff(model) } else { 0 },
            )
        });
        self.work += 100 * alike.len() as u64;
        for row in [model].into_iter().chain(alike) {
            let room = (count + count / 2).saturating_sub(self.freed.list.len());
            self.holders
                .get(row)
                .iter()
                .take(room)
                .for_each(|&at| self.freed.put(at, true));
            if self.freed.list.len() >= count {
                break;
            }
        }
    }

    /// What is left to decide beside the options that stay, and the work of all this. If it `walks`, the first that was freed must go.
    pub fn what_is_left(mut self, walks: bool) -> (Arc<Constraints>, u64) {
        let problem = self.problem;
        let constraints = self.constraints;
        let mut values = vec![None; constraints.options.len()];
        self.chosen
            .iter()
            .for_each(|&variable| values[variable as usize] = Some(true));
        for (&at, nth) in self.freed.list.iter().zip(0..) {
            values[self.chosen[at as usize] as usize] = (walks && nth == 0).then_some(false);
            constraints
                .uses(self.chosen[at as usize])
                .for_each(|it| self.sums[it.row as usize] -= u64::from(it.amount));
        }
        let helps = |variable: u32| {
            constraints
                .columns
                .get(variable)
                .iter()
                .any(|&row| self.sums[row as usize] < self.range(row)[0])
                || problem.signed_cost(constraints.options[variable as usize]) < 0
        };
        let value = |variable: u32| {
            values[variable as usize].or_else(|| {
                (self.strains[variable as usize] > 1.0
                    && self.chosen.binary_search(&variable).is_err()
                    || !helps(variable))
                .then_some(false)
            })
        };
        (constraints.narrowed(problem, value, &[]), self.work)
    }
}
