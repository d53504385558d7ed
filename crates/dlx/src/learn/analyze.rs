//! Conflict analysis: resolve back to the first unique implication point, then drop the literals that
//! the others imply. The clause that is left keeps the search from making the same mistake again.

use foldhash::HashMap;

use crate::propagate::{Antecedent, Conflict, Literal, Propagator};
use crate::tuning::learn::{DEEPEST, LEAST_SCAN, MOST_SCANS};

/// What the analysis of the present conflict knows of a variable.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Seen {
    No,
    /// It is in the clause, or follows from literals that are.
    Covered,
    /// Minimisation has failed to show that it follows from the clause.
    Needed,
}

pub(super) struct Analyzer {
    /// The learnt clause. Its first literal is the one to assert, and its second has the highest level of the rest.
    pub clause: Vec<Literal>,
    /// On how many levels its literals stand (the LBD of Audemard and Simon).
    pub glue: u16,
    /// The variables that took part. Those that minimisation marks come after them, until it ends.
    pub involved: Vec<u32>,
    seen: Vec<Seen>,
    /// Whether the clause has a literal on each level.
    has_level: Vec<bool>,
    /// For the rows that minimisation has met, whether what they imply follows from the clause.
    row_follows: HashMap<u32, bool>,
    /// A stack of the false literals that are still to be looked at.
    causes: Vec<Literal>,
    /// How many more entries of rows with amounts it may read for this conflict. Each literal that such a row implies has a reason
    /// of its own, so a long row could take quadratic time.
    allowance: usize,
}

impl Analyzer {
    pub fn new(variables: usize) -> Self {
        Self {
            clause: Vec::new(),
            glue: 0,
            involved: Vec::new(),
            seen: vec![Seen::No; variables],
            has_level: vec![false; variables + 1],
            row_follows: HashMap::default(),
            causes: Vec::new(),
            allowance: 0,
        }
    }

    /// Learns from a conflict above level 0, and gives the level to go back to.
    pub fn analyze(&mut self, state: &mut Propagator, conflict: Conflict) -> u32 {
        self.clause.clear();
        self.involved.clear();
        self.allowance = (MOST_SCANS * state.constraints.members.size()).max(LEAST_SCAN);

        // This keeps the first place for the literal to assert.
        self.clause.push(conflict.literal);
        let Some(implication_point) = self.resolve(state, conflict) else {
            return self.blame_the_decisions(state);
        };
        self.clause[0] = !implication_point;

        self.minimize(state);
        self.lift(state);
        self.order_for_backjump(state)
    }

    /// Resolves backwards along the trail until one literal of the present level is left, and gives that literal.
    /// Those of lower levels go into the clause. `None` if the allowance runs out.
    fn resolve(&mut self, state: &mut Propagator, conflict: Conflict) -> Option<Literal> {
        let Conflict {
            mut literal,
            mut reason,
        } = conflict;
        let mut unresolved = 0;
        let mut position = state.trail.len();
        let mut last_explained = None;
        self.causes.push(literal);
        loop {
            let is_affordable = self.spend_on(state, reason);
            if !is_affordable {
                return None;
            }
            if let Antecedent::Clause(clause) = reason {
                state.clauses.headers[clause as usize].used = true;
            }

            // What a row implies stands together on the trail, and has one explanation. That of the conflict is different.
            let is_repeat = matches!(reason, Antecedent::Row(_)) && last_explained == Some(reason);
            if !is_repeat {
                state.explain(literal, reason, &mut self.causes);
            }
            if position < state.trail.len() {
                last_explained = Some(reason);
            }
            state.meter.work += 40 + 10 * self.causes.len() as u64;
            unresolved += self.take_in_causes(state);

            let is_marked = |it: &Literal| self.seen[it.variable() as usize] == Seen::Covered;
            position = state.trail[..position]
                .iter()
                .rposition(is_marked)
                .expect("a conflict has a cause on its level");
            literal = state.trail[position];
            unresolved -= 1;
            if unresolved == 0 {
                return Some(literal);
            }
            reason = state.reason_of(literal);
        }
    }

    /// Marks the causes that are new, and adds those of lower levels to the clause. Gives the number of those on the present level.
    #[inline]
    fn take_in_causes(&mut self, state: &Propagator) -> u32 {
        let mut on_this_level = 0;
        for cause in self.causes.drain(..) {
            let variable = cause.variable();
            let level = state.level_of(cause);
            if level == 0 || self.seen[variable as usize] != Seen::No {
                continue;
            }
            self.seen[variable as usize] = Seen::Covered;
            self.involved.push(variable);
            if level == state.level() {
                on_this_level += 1;
            } else {
                self.clause.push(cause);
            }
        }
        on_this_level
    }

    /// Takes the cost of explaining a reason from the allowance, and tells whether it could be afforded.
    fn spend_on(&mut self, state: &Propagator, reason: Antecedent) -> bool {
        let Antecedent::Sum(row) = reason else {
            return true;
        };
        let length = state.constraints.members.get(row).len();
        self.allowance = self.allowance.saturating_sub(length);
        self.allowance > 0
    }

    fn clear_marks(&mut self) {
        for &variable in &self.involved {
            self.seen[variable as usize] = Seen::No;
        }
    }

    /// Learns only that the decisions cannot all stand, and gives the level to go back to.
    fn blame_the_decisions(&mut self, state: &Propagator) -> u32 {
        self.clear_marks();
        self.causes.clear();
        self.clause = state.clause_against_decisions();
        self.glue = u16::try_from(self.clause.len()).unwrap_or(u16::MAX);
        state.level() - 1
    }

    /// Moves the literal with the highest level after the first into second place, and gives that level.
    fn order_for_backjump(&mut self, state: &Propagator) -> u32 {
        let level_at = |&at: &usize| state.level_of(self.clause[at]);
        let Some(highest) = (1..self.clause.len()).max_by_key(level_at) else {
            return 0;
        };
        self.clause.swap(1, highest);
        state.level_of(self.clause[1])
    }

    /// Replaces each option that is out because another is in, by that other. One choice rules out many
    /// options, so this makes the clause several times shorter, which is worth more than what it loses.
    fn lift(&mut self, state: &Propagator) {
        for literal in &mut self.clause[1..] {
            if let Antecedent::Literal(cause) = state.reason_of(*literal) {
                *literal = !cause;
            }
        }
        self.clause[1..].sort_unstable();
        self.clause.dedup();
    }

    /// Drops the literals that follow from the others, works out the glue, and clears all marks.
    fn minimize(&mut self, state: &mut Propagator) {
        let mut clause = std::mem::take(&mut self.clause);
        let involved = self.involved.len();
        self.row_follows.clear();
        for &literal in &clause {
            self.has_level[state.level_of(literal) as usize] = true;
        }

        let asserted = clause[0];
        clause.retain(|&literal| literal == asserted || !self.follows(state, literal, 0));

        // A literal that goes has another on its level that stays, so this clears every level.
        self.glue = 0;
        for &literal in &clause {
            let level = state.level_of(literal) as usize;
            if self.has_level[level] {
                self.has_level[level] = false;
                self.glue = self.glue.saturating_add(1);
            }
        }

        self.clear_marks();
        self.involved.truncate(involved);
        self.clause = clause;
    }

    /// Whether a false literal is false because of literals in the clause alone.
    fn follows(&mut self, state: &mut Propagator, literal: Literal, depth: u32) -> bool {
        let reason = state.reason_of(literal);
        let level = state.level_of(literal);
        if reason == Antecedent::Decision || depth > DEEPEST || !self.has_level[level as usize] {
            return false;
        }
        let is_affordable = self.spend_on(state, reason);
        if !is_affordable {
            return false;
        }
        if let Antecedent::Row(row) = reason
            && let Some(&follows) = self.row_follows.get(&row)
        {
            return follows;
        }

        let start = self.causes.len();
        state.explain(!literal, reason, &mut self.causes);
        let end = self.causes.len();
        state.meter.work += 40 + 4 * (end - start) as u64;
        let follows = (start..end).all(|at| self.is_covered(state, self.causes[at], depth + 1));
        self.causes.truncate(start);

        if let Antecedent::Row(row) = reason {
            self.row_follows.insert(row, follows);
        }
        follows
    }

    /// Whether a cause is false for good, is in the clause, or follows from it. The answer is remembered.
    #[inline]
    fn is_covered(&mut self, state: &mut Propagator, cause: Literal, depth: u32) -> bool {
        if state.level_of(cause) == 0 {
            return true;
        }
        let variable = cause.variable();
        if self.seen[variable as usize] == Seen::No {
            let follows = self.follows(state, cause, depth);
            self.seen[variable as usize] = if follows { Seen::Covered } else { Seen::Needed };
            self.involved.push(variable);
        }
        self.seen[variable as usize] == Seen::Covered
    }
}
