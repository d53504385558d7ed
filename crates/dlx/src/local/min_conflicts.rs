//! Local search with item weights, for one solution.
//!
//! It keeps options that can stand together. Each step takes an item that is short, and puts in the option of it that does the most good once
//! those in its way are pushed out. An item weighs more each time that it is taken up, so the hard ones come to be covered first.

use std::cmp::Reverse;
use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::set::SparseSet;
use crate::engine::Meter;
use crate::problem::OptionId;
use crate::propagate::Constraints;
use crate::tuning::local::{BOLDNESS, HOLDERS_TRIED, OPTIONS_TRIED, TENURE};

#[derive(Clone, Copy)]
struct RowState {
    weight: i64,
    lo: u32,
    hi: u32,
    /// How many of its variables are true.
    held: u32,
    /// Where those are listed in `holders`.
    start: u32,
    /// How many would be true after the move that is being weighed.
    trial: u32,
}

impl RowState {
    /// The weight of the row if the move that is being weighed leaves it short, and otherwise 0.
    #[inline]
    fn weight_if_short(&self) -> i64 {
        if self.trial < self.lo { self.weight } else { 0 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Membership {
    Out,
    In,
    RuledOut,
}

#[derive(Clone, Copy)]
struct OptionState {
    membership: Membership,
    /// The step at which it last went in or out.
    moved_at: u64,
}

impl OptionState {
    #[inline]
    fn is_in(&self) -> bool {
        self.membership == Membership::In
    }
}

pub(crate) struct MinConflictsSearch {
    constraints: Arc<Constraints>,
    rows: Vec<RowState>,
    /// The true variables of each row, in a stretch that has room for as many as the row can take.
    holders: Vec<u32>,
    /// For each colour, counted from the first, its options that are in.
    users: Vec<Vec<u32>>,
    options: Vec<OptionState>,
    short: SparseSet,
    /// The options that are pushed out by the move that is being weighed, and by the best move so far.
    pushed: Vec<u32>,
    pushed_by_best: Vec<u32>,
    /// By how much the rows are short in all, and the least that this has been.
    shortfall: u64,
    pub least_shortfall: u64,
    random: Xoshiro256PlusPlus,
    /// Its nodes are the steps.
    pub meter: Meter,
}

impl MinConflictsSearch {
    /// The constraints must have no amounts. It begins with as much of `start` as can stand together.
    pub fn new(constraints: Arc<Constraints>, start: &[OptionId], seed: u64) -> Self {
        let mut rows = Vec::with_capacity(constraints.rows.len());
        let mut short = SparseSet::new(constraints.rows.len());
        let mut room = 0;
        for (at, row) in (0..).zip(&constraints.rows) {
            let hi = row.hi.min(row.reach) as u32;
            rows.push(RowState {
                weight: 1,
                lo: row.lo,
                hi,
                held: 0,
                start: room,
                trial: 0,
            });
            room += hi;
            short.set(at, row.lo > 0);
        }

        let options = constraints.options.len();
        let out = OptionState {
            membership: Membership::Out,
            moved_at: 0,
        };
        let mut repair = Self {
            holders: vec![0; room as usize],
            users: vec![Vec::new(); constraints.columns.len() - options],
            options: vec![out; options],
            short,
            pushed: Vec::new(),
            pushed_by_best: Vec::new(),
            shortfall: rows.iter().map(|row| u64::from(row.lo)).sum(),
            least_shortfall: u64::MAX,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            meter: Meter {
                nodes: 0,
                work: 30 * (rows.len() + options) as u64,
            },
            rows,
            constraints: constraints.clone(),
        };

        for option in constraints.variables(start) {
            repair.weigh_move(&constraints, option);
            if repair.pushed.is_empty() {
                repair.put_in(&constraints, option);
            }
        }
        repair
    }

    /// Takes in options that are in no solution that is still wanted.
    pub fn rule_out(&mut self, options: &[OptionId]) {
        let constraints = self.constraints.clone();
        for variable in constraints.variables(options) {
            if self.options[variable as usize].is_in() {
                self.take_out(&constraints, variable);
            }
            self.options[variable as usize].membership = Membership::RuledOut;
        }
    }

    /// Takes steps for about this much work, or up to a solution.
    pub fn advance(&mut self, work: u64) -> Option<Vec<OptionId>> {
        let constraints = self.constraints.clone();
        let until = self.meter.work.saturating_add(work);
        while !self.short.is_empty() {
            if self.meter.work >= until {
                return None;
            }
            self.step(&constraints);
            self.least_shortfall = self.least_shortfall.min(self.shortfall);
        }
        Some(constraints.chosen(|variable| self.options[variable as usize].is_in()))
    }

    /// Takes up a random row that is short, and makes the best move for it.
    fn step(&mut self, constraints: &Constraints) {
        let place = self.random.random_range(0..self.short.len() as u32);
        let row = self.short.as_slice()[place as usize];
        self.rows[row as usize].weight += 1;
        self.meter.nodes += 1;
        self.meter.work += 100;

        if let Some(option) = self.best_move(constraints, row) {
            for at in 0..self.pushed_by_best.len() {
                self.take_out(constraints, self.pushed_by_best[at]);
            }
            self.put_in(constraints, option);
        }
    }

    /// The best option to put in for a row, of some from a random place on. What it pushes out is left in `pushed_by_best`.
    fn best_move(&mut self, constraints: &Constraints, row: u32) -> Option<u32> {
        let members = constraints.members.get(row);
        let start = self.random.random_range(0..members.len().max(1) as u32) as usize;
        let least_gain = -BOLDNESS * self.rows[row as usize].weight;
        let mut best = None;
        let mut best_rank = None;
        let mut tried = 0;
        for &option in members[start..].iter().chain(&members[..start]) {
            self.meter.work += 5;
            let state = self.options[option as usize];
            if state.membership != Membership::Out {
                continue;
            }

            let gain = self.weigh_move(constraints, option);
            // Ties go to the option that has been left alone the longest.
            let rank = Some((gain, Reverse(state.moved_at)));
            if gain >= least_gain && rank > best_rank && !self.is_move_tabu() {
                best = Some(option);
                best_rank = rank;
                std::mem::swap(&mut self.pushed, &mut self.pushed_by_best);
            }

            tried += 1;
            let has_free_move = best.is_some() && self.pushed_by_best.is_empty();
            if tried == OPTIONS_TRIED || has_free_move {
                break;
            }
        }
        best
    }

    /// Whether the move that has just been weighed pushes out an option that has only just come in.
    fn is_move_tabu(&self) -> bool {
        let age = |option: u32| self.meter.nodes - self.options[option as usize].moved_at;
        self.pushed.iter().any(|&option| age(option) <= TENURE)
    }

    /// The weight by which putting an option in would lessen the shortfall. The options that must go are left in `pushed`.
    fn weigh_move(&mut self, constraints: &Constraints, option: u32) -> i64 {
        let columns = &constraints.columns;
        self.pushed.clear();

        let mut gain = 0;
        for &row in columns.get(option) {
            let row = &mut self.rows[row as usize];
            gain += row.weight_if_short();
            row.trial += 1;
        }
        for &row in columns.get(option) {
            gain -= self.make_room(constraints, row, 0);
        }
        for &colour in constraints.colours.get(option) {
            if self.users[colour as usize - self.options.len()].is_empty() {
                for &row in columns.get(colour) {
                    gain -= self.make_room(constraints, row, 1);
                }
            }
        }

        // The move was only a trial, so everything is put back.
        for at in 0..self.pushed.len() {
            let other = self.pushed[at];
            self.options[other as usize].membership = Membership::In;
            self.end_trial(constraints, other);
        }
        self.options[option as usize].membership = Membership::Out;
        self.end_trial(constraints, option);
        gain
    }

    /// Resets the trial counts of an option's rows.
    #[inline]
    fn end_trial(&mut self, constraints: &Constraints, option: u32) {
        let rows = constraints.columns.get(option);
        self.meter.work += 20 + 15 * rows.len() as u64;
        for &row in rows {
            let row = &mut self.rows[row as usize];
            row.trial = row.held;
        }
    }

    /// On trial, pushes out what keeps a row from taking `more` variables. Gives the weight that is lost by that.
    #[inline]
    fn make_room(&mut self, constraints: &Constraints, row: u32, more: u32) -> i64 {
        let state = self.rows[row as usize];
        if state.trial + more <= state.hi {
            return 0;
        }
        let victim = if state.held == 1 {
            self.holders[state.start as usize]
        } else {
            self.least_missed(constraints, row)
        };

        let first_new = self.pushed.len();
        if let Some(colour) = (victim as usize).checked_sub(self.options.len()) {
            // A colour goes only if all its options do.
            let is_in = |&&user: &&u32| self.options[user as usize].is_in();
            self.pushed.extend(self.users[colour].iter().filter(is_in));
        } else {
            self.pushed.push(victim);
        }

        let mut loss = 0;
        for &other in &self.pushed[first_new..] {
            self.options[other as usize].membership = Membership::Out;
            for &row in constraints.columns.get(other) {
                let row = &mut self.rows[row as usize];
                row.trial -= 1;
                loss += row.weight_if_short();
            }
        }
        loss
    }

    /// The holder of a row whose going loses the least weight, of a few that are not being pushed out already.
    /// Ties go to the one that has been in the longest.
    fn least_missed(&mut self, constraints: &Constraints, row: u32) -> u32 {
        let RowState { held, start, .. } = self.rows[row as usize];
        let holders = &self.holders[start as usize..][..held as usize];
        let (before, after) = holders.split_at(self.random.random_range(0..held) as usize);
        let rotated = after.iter().chain(before);
        let staying = rotated.filter(|&&holder| self.options[holder as usize].is_in());

        let mut best = None;
        for &holder in staying.take(HOLDERS_TRIED) {
            let rows = constraints.columns.get(holder);
            self.meter.work += 20 + 5 * rows.len() as u64;
            let loss: i64 = rows
                .iter()
                .map(|&row| &self.rows[row as usize])
                .filter(|row| row.trial <= row.lo)
                .map(|row| row.weight)
                .sum();
            let rank = (loss, self.options[holder as usize].moved_at);
            if best.is_none_or(|(least, _)| rank < least) {
                best = Some((rank, holder));
            }
        }
        let (_, holder) = best.expect("a row that is too full has a holder");
        holder
    }

    fn put_in(&mut self, constraints: &Constraints, option: u32) {
        self.options[option as usize] = OptionState {
            membership: Membership::In,
            moved_at: self.meter.nodes,
        };
        self.hold_rows(constraints, option);
        for &colour in constraints.colours.get(option) {
            let users = &mut self.users[colour as usize - self.options.len()];
            self.meter.work += 20 + users.len() as u64;
            users.push(option);
            if users.len() == 1 {
                self.hold_rows(constraints, colour);
            }
        }
    }

    fn take_out(&mut self, constraints: &Constraints, option: u32) {
        self.options[option as usize] = OptionState {
            membership: Membership::Out,
            moved_at: self.meter.nodes,
        };
        self.release_rows(constraints, option);
        for &colour in constraints.colours.get(option) {
            let users = &mut self.users[colour as usize - self.options.len()];
            self.meter.work += 20 + users.len() as u64;
            users.retain(|&user| user != option);
            if users.is_empty() {
                self.release_rows(constraints, colour);
            }
        }
    }

    /// Counts a variable that has become true in its rows.
    fn hold_rows(&mut self, constraints: &Constraints, variable: u32) {
        for &at in constraints.columns.get(variable) {
            let row = &mut self.rows[at as usize];
            if row.held < row.lo {
                self.shortfall -= 1;
            }
            self.holders[(row.start + row.held) as usize] = variable;
            row.held += 1;
            row.trial = row.held;
            self.short.set(at, row.held < row.lo);
            self.meter.work += 25;
        }
    }

    /// Takes a variable that has become false out of its rows.
    fn release_rows(&mut self, constraints: &Constraints, variable: u32) {
        for &at in constraints.columns.get(variable) {
            let row = &mut self.rows[at as usize];
            row.held -= 1;
            row.trial = row.held;
            if row.held < row.lo {
                self.shortfall += 1;
            }
            self.short.set(at, row.held < row.lo);

            let holders = &mut self.holders[row.start as usize..];
            let place = holders
                .iter()
                .position(|&holder| holder == variable)
                .expect("it holds the row");
            holders.swap(place, row.held as usize);
            self.meter.work += 25 + place as u64;
        }
    }
}
