//! Local search with item weights, for one solution.
//!
//! It keeps options that can stand together. Each step takes an item that is short, and puts in the option of it that does the most good once
//! those in its way are pushed out. An item weighs more each time that it is taken up, so the hard ones come to be covered first.

use std::cmp::Reverse;
use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::set::Set;
use crate::engine::Meter;
use crate::problem::OptionId;
use crate::propagate::Constraints;
use crate::tuning::local::{BOLDNESS, HOLDERS_TRIED, OPTIONS_TRIED, TENURE};

#[derive(Clone, Copy)]
struct Tally {
    weight: i64,
    lo: u32,
    hi: u32,
    /// How many of its variables are true, and where those are listed; and how many would be after the move that is being weighed.
    held: u32,
    start: u32,
    trial: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Choice {
    Out,
    In,
    RuledOut,
}

pub(crate) struct Repair {
    constraints: Arc<Constraints>,
    rows: Vec<Tally>,
    holders: Vec<u32>,
    /// For each colour, counted from the first, its options that are in.
    users: Vec<Vec<u32>>,
    /// For each option, whether it is in, and the step at which it last went in or out.
    options: Vec<(Choice, u64)>,
    short: Set,
    /// The options that the move which is being weighed pushes out, and those of the best move so far.
    pushed: [Vec<u32>; 2],
    /// By how much the rows are short in all, and the least that that has been.
    shortfall: u64,
    pub least_shortfall: u64,
    random: Xoshiro256PlusPlus,
    pub meter: Meter,
}

impl Repair {
    /// The constraints must have no amounts. It begins with as much of `start` as can stand together.
    pub fn new(constraints: Arc<Constraints>, start: &[OptionId], seed: u64) -> Self {
        let options = constraints.options.len();
        let mut room = 0;
        let rows = Vec::from_iter(constraints.rows.iter().map(|row| {
            let start = room;
            let hi = row.hi.min(row.reach) as u32;
            room += hi;
            Tally {
                weight: 1,
                lo: row.lo,
                hi,
                held: 0,
                start,
                trial: 0,
            }
        }));
        let mut repair = Self {
            holders: vec![0; room as usize],
            users: vec![Vec::new(); constraints.columns.len() - options],
            options: vec![(Choice::Out, 0); options],
            short: Set::new(rows.len()),
            pushed: Default::default(),
            shortfall: rows.iter().map(|row| u64::from(row.lo)).sum(),
            least_shortfall: u64::MAX,
            random: Xoshiro256PlusPlus::seed_from_u64(seed),
            meter: Meter {
                nodes: 0,
                work: 30 * (rows.len() + options) as u64,
            },
            rows,
            constraints,
        };
        (0..repair.rows.len() as u32)
            .for_each(|row| repair.short.put(row, repair.rows[row as usize].lo > 0));
        let constraints = repair.constraints.clone();
        for option in start
            .iter()
            .filter_map(|&option| constraints.variable(option))
        {
            repair.gain(&constraints, option);
            if repair.pushed[0].is_empty() {
                repair.set(&constraints, option, true);
            }
        }
        repair
    }

    /// Takes in options that are in no solution that is still wanted.
    pub fn rule_out(&mut self, options: &[OptionId]) {
        let constraints = self.constraints.clone();
        for variable in options
            .iter()
            .filter_map(|&option| constraints.variable(option))
        {
            if self.options[variable as usize].0 == Choice::In {
                self.set(&constraints, variable, false);
            }
            self.options[variable as usize].0 = Choice::RuledOut;
        }
    }

    /// Takes steps for about this long, or up to a solution.
    pub fn advance(&mut self, work: u64) -> Option<Vec<OptionId>> {
        let constraints = self.constraints.clone();
        let until = self.meter.work.saturating_add(work);
        while !self.short.list.is_empty() {
            if self.meter.work >= until {
                return None;
            }
            self.step(&constraints);
            self.least_shortfall = self.least_shortfall.min(self.shortfall);
        }
        Some(constraints.chosen(|variable| self.options[variable as usize].0 == Choice::In))
    }

    fn step(&mut self, constraints: &Constraints) {
        let row =
            self.short.list[self.random.random_range(0..self.short.list.len() as u32) as usize];
        let members = constraints.members.get(row);
        self.rows[row as usize].weight += 1;
        self.meter = Meter {
            nodes: self.meter.nodes + 1,
            work: self.meter.work + 100,
        };
        let start = self.random.random_range(0..members.len().max(1) as u32) as usize;
        let mut best = None;
        let mut tried = 0;
        let mut passed = 0;
        let least = -BOLDNESS * self.rows[row as usize].weight;
        for &option in members[start..].iter().chain(&members[..start]) {
            let (choice, moved) = self.options[option as usize];
            passed += 1;
            if choice == Choice::Out {
                let gain = self.gain(constraints, option);
                let is_tabu = |&it: &u32| self.meter.nodes - self.options[it as usize].1 <= TENURE;
                // Ties go to the option that has been left alone the longest.
                if !self.pushed[0].iter().any(is_tabu)
                    && gain >= least
                    && best.is_none_or(|(most, _)| (gain, Reverse(moved)) > most)
                {
                    best = Some(((gain, Reverse(moved)), option));
                    self.pushed.swap(0, 1);
                }
                tried += 1;
                if tried == OPTIONS_TRIED || best.is_some() && self.pushed[1].is_empty() {
                    break;
                }
            }
        }
        self.meter.work += 5 * passed;
        if let Some((_, option)) = best {
            (0..self.pushed[1].len())
                .for_each(|at| self.set(constraints, self.pushed[1][at], false));
            self.set(constraints, option, true);
        }
    }

    /// The weight by which putting an option in would lessen the shortfall. It leaves the options that must go in the first of `pushed`.
    fn gain(&mut self, constraints: &Constraints, option: u32) -> i64 {
        let columns = &constraints.columns;
        let mut gain = 0;
        self.pushed[0].clear();
        for &row in columns.get(option) {
            let row = &mut self.rows[row as usize];
            gain += if row.trial < row.lo { row.weight } else { 0 };
            row.trial += 1;
        }
        for &row in columns.get(option) {
            gain -= self.make_room(constraints, row, 0);
        }
        for &colour in constraints.colours.get(option) {
            if self.users[colour as usize - self.options.len()].is_empty() {
                columns
                    .get(colour)
                    .iter()
                    .for_each(|&row| gain -= self.make_room(constraints, row, 1));
            }
        }
        for &moved in self.pushed[0].iter().chain([&option]) {
            self.options[moved as usize].0 = if moved == option {
                Choice::Out
            } else {
                Choice::In
            };
            self.meter.work += 20 + 15 * columns.span(moved).len() as u64;
            for &row in columns.get(moved) {
                self.rows[row as usize].trial = self.rows[row as usize].held;
            }
        }
        gain
    }

    /// Pushes out what keeps a row from taking so many more, and gives the weight that is lost by that.
    #[inline]
    fn make_room(&mut self, constraints: &Constraints, row: u32, more: u32) -> i64 {
        let Tally {
            hi,
            held,
            start,
            trial,
            ..
        } = self.rows[row as usize];
        if trial + more <= hi {
            return 0;
        }
        let victim = if held == 1 {
            self.holders[start as usize]
        } else {
            self.least_missed(constraints, row)
        };
        let before = self.pushed[0].len();
        let Self {
            rows,
            options,
            users,
            pushed: [pushed, _],
            ..
        } = self;
        match (victim as usize).checked_sub(options.len()) {
            Some(colour) => pushed.extend(
                users[colour]
                    .iter()
                    .filter(|&&it| options[it as usize].0 == Choice::In),
            ),
            None => pushed.push(victim),
        }
        let mut loss = 0;
        for &other in &pushed[before..] {
            options[other as usize].0 = Choice::Out;
            for &row in constraints.columns.get(other) {
                let row = &mut rows[row as usize];
                row.trial -= 1;
                loss += if row.trial < row.lo { row.weight } else { 0 };
            }
        }
        loss
    }

    /// Of the holders of a row that are not being pushed out already.
    fn least_missed(&mut self, constraints: &Constraints, row: u32) -> u32 {
        let Tally { held, start, .. } = self.rows[row as usize];
        let (before, after) = self.holders[start as usize..][..held as usize]
            .split_at(self.random.random_range(0..held) as usize);
        let loss = |&&holder: &&u32| {
            let rows = constraints
                .columns
                .get(holder)
                .iter()
                .map(|&it| &self.rows[it as usize]);
            self.meter.work += 20 + 5 * rows.len() as u64;
            (
                rows.filter(|it| it.trial <= it.lo)
                    .map(|it| it.weight)
                    .sum::<i64>(),
                self.options[holder as usize].1,
            )
        };
        let staying = after
            .iter()
            .chain(before)
            .filter(|&&it| self.options[it as usize].0 == Choice::In);
        *staying
            .take(HOLDERS_TRIED)
            .min_by_key(loss)
            .expect("a row that is too full has a holder")
    }

    fn set(&mut self, constraints: &Constraints, option: u32, is_in: bool) {
        self.options[option as usize] = (
            if is_in { Choice::In } else { Choice::Out },
            self.meter.nodes,
        );
        self.hold(constraints, option, is_in);
        for &colour in constraints.colours.get(option) {
            let users = &mut self.users[colour as usize - self.options.len()];
            self.meter.work += 20 + users.len() as u64;
            if is_in {
                users.push(option)
            } else {
                users.retain(|&it| it != option)
            }
            if users.len() == usize::from(is_in) {
                self.hold(constraints, colour, is_in);
            }
        }
    }

    fn hold(&mut self, constraints: &Constraints, variable: u32, is_true: bool) {
        for &at in constraints.columns.get(variable) {
            let row = &mut self.rows[at as usize];
            let holders = &mut self.holders[row.start as usize..];
            if is_true {
                self.shortfall -= u64::from(row.held < row.lo);
                holders[row.held as usize] = variable;
                row.held += 1;
            } else {
                row.held -= 1;
                self.shortfall += u64::from(row.held < row.lo);
                let place = holders
                    .iter()
                    .position(|&it| it == variable)
                    .expect("it holds the row");
                holders.swap(place, row.held as usize);
                self.meter.work += place as u64;
            }
            row.trial = row.held;
            self.meter.work += 25;
            self.short.put(at, row.held < row.lo);
        }
    }
}
