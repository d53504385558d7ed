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
use crate::propagate::{Antecedent, Conflict, Constraints, Literal, PERMANENT, Propagator};
use crate::tuning::Tuning;
use crate::tuning::learn::{MOST_LITERALS, REPHASE};

/// What a stretch of search came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum LearnerOutcome {
    Paused,
    /// A solution. The search goes on to others, unless it writes a proof.
    Found(Vec<OptionId>),
    Exhausted,
}

/// Which variable is decided next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DecisionOrder {
    /// The one in the most conflicts of late, with frequent restarts.
    Activity,
    /// The next of a fixed [sweep](super::sweep). It restarts only to forget clauses, and then takes up the same values again.
    Sweep,
}

pub(crate) struct Learner {
    order: DecisionOrder,
    pub state: Propagator,
    analyzer: Analyzer,
    lemmas: Lemmas,
    activity: Activity,
    /// The value that each variable had last (phase saving).
    saved: Vec<bool>,
    /// The value that each variable had on the longest trail without a conflict. A decision prefers this to the saved value.
    target: Vec<Option<bool>>,
    /// The length of that trail.
    longest: usize,
    exhausted: bool,
    conflicts: u64,
    restarts: u64,
    reductions: u64,
    rephases: u64,
    /// The number of conflicts at which the next of each is due.
    next_restart: u64,
    next_reduction: u64,
    next_rephase: u64,
    /// A reduction is also due once the clauses have more literals than this.
    most_literals: usize,
    tuning: Tuning,
}

impl Learner {
    /// `None` if propagation alone shows that there is no solution.
    pub fn new(
        constraints: Arc<Constraints>,
        order: DecisionOrder,
        seed: Option<u64>,
        tuning: &Tuning,
    ) -> Option<Self> {
        let variables = constraints.columns.len();
        let mut first: Vec<u32> = (0..variables as u32).collect();
        if let Some(seed) = seed {
            first.shuffle(&mut ChaCha8Rng::seed_from_u64(seed));
        }
        if order == DecisionOrder::Sweep {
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
    pub fn advance(&mut self, work: u64) -> LearnerOutcome {
        let until = self.state.meter.work.saturating_add(work.max(1));
        while !self.exhausted {
            if self.state.meter.work >= until {
                return LearnerOutcome::Paused;
            }
            if let Err(conflict) = self.state.propagate() {
                self.learn(conflict);
            } else if self.conflicts >= self.next_restart || self.has_too_many_literals() {
                self.restart();
            } else if let Some(variable) = self.next_unassigned() {
                self.decide(variable);
            } else {
                return LearnerOutcome::Found(self.take_solution());
            }
        }
        LearnerOutcome::Exhausted
    }

    /// Takes in options that are in no solution that is still wanted.
    pub fn rule_out(&mut self, options: &[OptionId]) {
        if options.is_empty() {
            return;
        }
        self.backtrack(0);
        let constraints = self.state.constraints.clone();
        let literals = constraints
            .variables(options)
            .map(|variable| Literal::new(variable, false));
        let is_consistent = self.state.assume(literals);
        if !is_consistent {
            self.exhausted = true;
        }
    }

    /// How many variables its longest trail without a conflict has lacked, of late.
    pub fn unassigned(&self) -> u64 {
        (self.saved.len() - self.longest) as u64
    }

    /// Takes the most active variable that has no value off the heap.
    fn next_unassigned(&mut self) -> Option<u32> {
        while let Some(variable) = self.activity.pop() {
            self.state.meter.work += 150;
            if self.state.value(variable).is_none() {
                return Some(variable);
            }
        }
        None
    }

    fn decide(&mut self, variable: u32) {
        let value = self.target[variable as usize].unwrap_or(self.saved[variable as usize]);
        self.state.open_level();
        self.state
            .assign(Literal::new(variable, value), Antecedent::Decision);
    }

    /// Gives the solution on the trail. Unless a proof is being written, it also keeps that solution from coming again.
    fn take_solution(&mut self) -> Vec<OptionId> {
        let solution = self.state.chosen();
        if self.state.constraints.proving().is_some() {
            return solution;
        }
        match self.state.level() {
            0 => self.exhausted = true,
            level => {
                // The decisions imply the rest, so this rules out that solution and no other.
                self.analyzer.clause = self.state.clause_against_decisions();
                self.assert(level - 1, PERMANENT, None);
            }
        }
        solution
    }

    fn learn(&mut self, conflict: Conflict) {
        let Some(&level_start) = self.state.levels.last() else {
            self.exhausted = true;
            return;
        };
        self.conflicts += 1;
        self.update_target(level_start);

        let level = self.analyzer.analyze(&mut self.state, conflict);
        if self.order == DecisionOrder::Activity {
            self.activity.bump(&self.analyzer.involved);
        }
        self.state.meter.work += 300 + 20 * self.analyzer.involved.len() as u64;

        let clause = &self.analyzer.clause;
        let lemma = prove(&mut self.state, &self.lemmas, clause, conflict);
        self.assert(level, self.analyzer.glue, lemma);
    }

    /// The first `length` literals of the trail have no conflict. If that is a record, they become the target.
    fn update_target(&mut self, length: usize) {
        if length > self.longest {
            self.longest = length;
            for literal in &self.state.trail[..length] {
                self.target[literal.variable() as usize] = Some(literal.value());
            }
        }
    }

    /// Goes back to the level on which the analyzer's clause implies its first literal, and adds it.
    fn assert(&mut self, level: u32, glue: u16, lemma: Option<Lemma>) {
        self.backtrack(level);
        let clause = &self.analyzer.clause;
        #[cfg(test)]
        crate::tests::learning::check_clause(&self.state.constraints, clause, glue);

        let reason = if clause.len() == 1 {
            // A unit is not stored as a clause, and holds for good.
            if let Some(lemma) = lemma {
                lemma.keep();
            }
            Antecedent::Decision
        } else {
            if let Some(lemma) = lemma {
                self.lemmas.insert(self.state.clauses.next_start(), lemma);
            }
            Antecedent::Clause(self.state.clauses.add(clause, glue))
        };
        let implied = self.state.imply(clause[0], reason);
        if implied.is_err() {
            self.exhausted = true;
        }
    }

    /// Undoes every level above this one. Their variables save their values, and go back on the heap.
    fn backtrack(&mut self, level: u32) {
        let Some(&start) = self.state.levels.get(level as usize) else {
            return;
        };
        for literal in &self.state.trail[start..] {
            self.saved[literal.variable() as usize] = literal.value();
            self.activity.insert(literal.variable());
        }
        self.state.backtrack(level);
    }

    fn has_too_many_literals(&self) -> bool {
        self.state.clauses.literals.len() > self.most_literals
    }

    fn restart(&mut self) {
        self.backtrack(0);
        self.restarts += 1;
        if self.conflicts >= self.next_reduction || self.has_too_many_literals() {
            self.reduce();
        }

        if self.order == DecisionOrder::Sweep {
            self.next_restart = self.next_reduction;
            return;
        }
        let interval = self.tuning.conflicts_per_restart * luby(self.restarts);
        self.next_restart = self.conflicts + interval;
        if self.conflicts >= self.next_rephase {
            self.rephase();
        }
    }

    fn reduce(&mut self) {
        self.reductions += 1;
        let interval = self.tuning.conflicts_per_reduction * (self.reductions + 1).isqrt();
        self.next_reduction = self.conflicts + interval;
        reduce(&mut self.state, &mut self.lemmas);
        self.most_literals = self.state.clauses.literals.len() + MOST_LITERALS;
    }

    /// Lets a shorter trail become the target, since a long one may lead nowhere. Every second time, all values are forgotten too.
    fn rephase(&mut self) {
        self.rephases += 1;
        self.next_rephase = self.conflicts + REPHASE * self.rephases;
        self.longest = 0;
        if self.rephases.is_multiple_of(2) {
            self.target.fill(None);
            self.saved.fill(true);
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
