//! The loop: decide, propagate, learn from a conflict, and restart.

use std::sync::Arc;

use rand::SeedableRng;
use rand::seq::SliceRandom;
use rand_chacha::ChaCha8Rng;

use super::activity::Activity;
use super::analyze::Analyzer;
use super::forget::reduce;
use super::proving::{Lemmas, prove};
use super::sweep::sweep;
use crate::problem::OptionId;
use crate::proof::Lemma;
use crate::propagate::Constraints;
use crate::propagate::Literal;
use crate::propagate::{Antecedent, Conflict, Propagator};
use crate::tuning::Tuning;
use crate::tuning::learn::MOST_LITERALS;
use crate::tuning::learn::REPHASE;

/// What a stretch of search came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Outcome {
    Paused,
    /// A solution. The search goes on to others, unless it writes a proof.
    Found(Vec<OptionId>),
    Exhausted,
}

/// Which variable is decided next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Order {
    /// The one in the most conflicts of late, with frequent restarts.
    Activity,
    /// The next of a fixed [sweep](super::sweep). It restarts only to forget clauses, and then takes up the same values again.
    Sweep,
}

pub(crate) struct Learner {
    order: Order,
    pub state: Propagator,
    analyzer: Analyzer,
    lemmas: Lemmas,
    activity: Activity,
    /// The value to try first for each variable: the one that it had last; and the one that it had on
    /// the longest trail without a conflict, with the length of that trail.
    saved: Vec<bool>,
    target: Vec<Option<bool>>,
    longest: usize,
    exhausted: bool,
    conflicts: u64,
    restarts: u64,
    reductions: u64,
    rephases: u64,
    /// The numbers of conflicts, and of literals, at which the next of each is due.
    next_restart: u64,
    next_reduction: u64,
    next_rephase: u64,
    most_literals: usize,
    tuning: Tuning,
}

impl Learner {
    /// `None` if propagation alone shows that there is no solution.
    pub fn new(
        constraints: Arc<Constraints>,
        order: Order,
        seed: Option<u64>,
        tuning: &Tuning,
    ) -> Option<Self> {
        let variables = constraints.columns.len();
        let mut first: Vec<u32> = (0..variables as u32).collect();
        if let Some(seed) = seed {
            first.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        }
        if order == Order::Sweep {
            first = sweep(&constraints, &first);
        }
        let state = Propagator::new(constraints)?;
        Some(Self {
            order,
            analyzer: Analyzer::new(variables),
            lemmas: Lemmas::new(),
            activity: Activity::new(first),
            saved: vec![true; variables],
            target: vec![None; variables],
            longest: 0,
            exhausted: false,
            conflicts: 0,
            restarts: 0,
            reductions: 0,
            rephases: 0,
            next_restart: 0,
            next_reduction: tuning.conflicts_per_reduction,
            next_rephase: REPHASE,
            most_literals: state.clauses.literals.len() + MOST_LITERALS,
            tuning: *tuning,
            state,
        })
    }

    /// Searches for about this much work.
    pub fn advance(&mut self, work: u64) -> Outcome {
        let until = self.state.meter.work.saturating_add(work.max(1));
        while !self.exhausted {
            if self.state.meter.work >= until {
                return Outcome::Paused;
            } else if let Err(conflict) = self.state.propagate() {
                self.learn(conflict);
            } else if self.conflicts >= self.next_restart
                || self.state.clauses.literals.len() > self.most_literals
            {
                self.restart();
            } else if !self.decide() {
                let solution = self
                    .state
                    .constraints
                    .chosen(|variable| self.state.value(variable) == Some(true));
                if self.state.constraints.proving().is_some() {
                    return Outcome::Found(solution);
                }
                // The decisions imply the rest, so this rules out that solution and no other.
                let decisions = self
                    .state
                    .levels
                    .iter()
                    .rev()
                    .map(|&start| !self.state.trail[start]);
                self.analyzer.clause = decisions.collect();
                self.exhausted = self.state.level() == 0;
                if let Some(level) = self.state.level().checked_sub(1) {
                    self.assert(level, 0, None);
                }
                return Outcome::Found(solution);
            }
        }
        Outcome::Exhausted
    }

    /// Takes in options that are in no solution that is still wanted.
    pub fn rule_out(&mut self, options: &[OptionId]) {
        let constraints = self.state.constraints.clone();
        let variables = options
            .iter()
            .filter_map(|&option| constraints.variable(option));
        if !options.is_empty() {
            self.backtrack(0);
            self.exhausted |= !self
                .state
                .assume(variables.map(|variable| Literal::new(variable, false)));
        }
    }

    /// How many variables its longest trail without a conflict has lacked, of late.
    pub fn unassigned(&self) -> u64 {
        (self.saved.len() - self.longest) as u64
    }

    /// Tells whether any variable was left to decide.
    fn decide(&mut self) -> bool {
        while let Some(variable) = self.activity.pop() {
            self.state.meter.work += 150;
            if self.state.value(variable).is_none() {
                let value = self.target[variable as usize].unwrap_or(self.saved[variable as usize]);
                self.state.open_level();
                return self
                    .state
                    .imply(Literal::new(variable, value), Antecedent::Decision)
                    .is_ok();
            }
        }
        false
    }

    fn learn(&mut self, conflict: Conflict) {
        let Some(&sound) = self.state.levels.last() else {
            return self.exhausted = true;
        };
        self.conflicts += 1;
        if sound > self.longest {
            self.longest = sound;
            self.state.trail[..sound]
                .iter()
                .for_each(|it| self.target[it.variable() as usize] = Some(it.value()));
        }
        let level = self.analyzer.analyze(&mut self.state, conflict);
        if self.order == Order::Activity {
            self.activity.bump(&self.analyzer.involved);
        }
        self.state.meter.work += 300 + 20 * self.analyzer.involved.len() as u64;
        let lemma = prove(
            &mut self.state,
            &self.lemmas,
            &self.analyzer.clause,
            conflict,
        );
        self.assert(level, self.analyzer.glue, lemma);
    }

    /// Goes back to the level on which the analyzer's clause implies its first literal, and adds it.
    fn assert(&mut self, level: u32, glue: u16, lemma: Option<Lemma>) {
        self.backtrack(level);
        let clause = &self.analyzer.clause;
        #[cfg(test)]
        crate::tests::learning::check_clause(&self.state.constraints, clause, glue);
        match (lemma, clause.len()) {
            (Some(lemma), 1) => _ = lemma.keep(),
            (lemma, _) => self
                .lemmas
                .extend(lemma.map(|lemma| (self.state.clauses.literals.len() as u32, lemma))),
        }
        let reason = if clause.len() > 1 {
            Antecedent::Clause(self.state.clauses.add(clause, glue))
        } else {
            Antecedent::Decision
        };
        self.exhausted |= self.state.imply(clause[0], reason).is_err();
    }

    fn backtrack(&mut self, level: u32) {
        let start = self
            .state
            .levels
            .get(level as usize)
            .copied()
            .unwrap_or(self.state.trail.len());
        for literal in &self.state.trail[start..] {
            self.saved[literal.variable() as usize] = literal.value();
            self.activity.insert(literal.variable());
        }
        self.state.backtrack(level);
    }

    fn restart(&mut self) {
        self.backtrack(0);
        self.restarts += 1;
        self.next_restart =
            self.conflicts + self.tuning.conflicts_per_restart * luby(self.restarts);
        if self.conflicts >= self.next_reduction
            || self.state.clauses.literals.len() > self.most_literals
        {
            self.reductions += 1;
            self.next_reduction = self.conflicts
                + self.tuning.conflicts_per_reduction * (self.reductions + 1).isqrt();
            reduce(&mut self.state, &mut self.lemmas);
            self.most_literals = self.state.clauses.literals.len() + MOST_LITERALS;
        }
        if self.order == Order::Sweep {
            self.next_restart = self.next_reduction;
            return;
        }
        // A long trail that leads nowhere must not be the target for ever.
        if self.conflicts >= self.next_rephase {
            self.rephases += 1;
            self.longest = 0;
            self.next_rephase = self.conflicts + REPHASE * self.rephases;
            if self.rephases.is_multiple_of(2) {
                self.target.fill(None);
                self.saved.fill(true);
            }
        }
    }
}

/// Luby's sequence 1, 1, 2, 1, 1, 2, 4, ..., which is within a logarithmic factor of the best
/// restart schedule whatever the running times are.
pub(crate) fn luby(mut round: u64) -> u64 {
    while !(round + 1).is_power_of_two() {
        round -= (1 << round.ilog2()) - 1;
    }
    round.div_ceil(2)
}

#[cfg(test)]
mod tests {
    #[test]
    fn luby_sequence() {
        let terms: Vec<u64> = (1..=15).map(super::luby).collect();
        assert_eq!(terms, [1, 1, 2, 1, 1, 2, 4, 1, 1, 2, 1, 1, 2, 4, 8]);
    }
}
