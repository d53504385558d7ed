//! Conflict analysis: resolve back to the first unique implication point, then drop the literals that
//! the others imply. The clause that is left keeps the search from making the same mistake again.

use foldhash::HashMap;

use crate::propagate::{Antecedent, Conflict, Literal, Propagator};
use crate::tuning::learn::{DEEPEST, LEAST_SCAN, MOST_SCANS};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Unseen,
    /// It is in the clause, or follows from literals that are.
    Covered,
    Needed,
}

pub(super) struct Analyzer {
    /// The learnt clause. Its first literal is the one to assert, and its second has the highest level of the rest.
    pub clause: Vec<Literal>,
    pub glue: u16,
    /// The variables that took part. Those that minimisation marks come after them, until it ends.
    pub involved: Vec<u32>,
    marks: Vec<Mark>,
    /// Whether the clause has a literal on each level.
    levels: Vec<bool>,
    /// For the rows that minimisation has met, whether what they imply follows from the clause.
    rows: HashMap<u32, bool>,
    reasons: Vec<Literal>,
    /// How many more entries of rows with amounts it may read for this conflict. Each literal that such a row implies has a reason
    /// of its own, so a long row could take quadratic time.
    allowance: usize,
}

impl Analyzer {
    pub fn new(variables: usize) -> Self {
        let marks = vec![Mark::Unseen; variables];
        let levels = vec![false; variables + 1];
        Self {
            clause: Vec::new(),
            glue: 0,
            involved: Vec::new(),
            marks,
            levels,
            rows: HashMap::default(),
            reasons: Vec::new(),
            allowance: 0,
        }
    }

    /// Learns from a conflict above level 0, and gives the level to go back to.
    pub fn analyze(&mut self, state: &mut Propagator, conflict: Conflict) -> u32 {
        let Conflict {
            mut literal,
            mut reason,
        } = conflict;
        let mut open = 0;
        let mut position = state.trail.len();
        let mut explained = None;
        self.clause.clear();
        self.involved.clear();
        self.clause.push(literal);
        self.reasons.push(literal);
        self.allowance = (MOST_SCANS * state.constraints.members.size()).max(LEAST_SCAN);
        loop {
            if !self.can_afford(state, reason) {
                return self.blame_the_decisions(state);
            }
            if let Antecedent::Clause(clause) = reason {
                state.clauses.headers[clause as usize].used = true;
            }
            // What a row implies stands together on the trail, and has one explanation.
            if !matches!(reason, Antecedent::Row(_)) || explained != Some(reason) {
                state.explain(literal, reason, &mut self.reasons);
            }
            explained = (position < state.trail.len()).then_some(reason);
            state.meter.work += 40 + 10 * self.reasons.len() as u64;
            for cause in self.reasons.drain(..) {
                let variable = cause.variable();
                let level = state.assignments[cause.variable() as usize].level;
                if level > 0 && self.marks[variable as usize] == Mark::Unseen {
                    self.marks[variable as usize] = Mark::Covered;
                    self.involved.push(variable);
                    if level == state.level() {
                        open += 1
                    } else {
                        self.clause.push(cause)
                    }
                }
            }
            let is_marked = |it: &Literal| self.marks[it.variable() as usize] == Mark::Covered;
            position = state.trail[..position]
                .iter()
                .rposition(is_marked)
                .expect("a conflict has a cause on its level");
            literal = state.trail[position];
            open -= 1;
            if open == 0 {
                break;
            }
            reason = state.assignments[literal.variable() as usize].reason;
        }
        self.clause[0] = !literal;
        self.minimize(state);
        self.lift(state);
        let level = |at: &usize| state.assignments[self.clause[*at].variable() as usize].level;
        let Some(highest) = (1..self.clause.len()).max_by_key(level) else {
            return 0;
        };
        let level = level(&highest);
        self.clause.swap(1, highest);
        level
    }

    fn can_afford(&mut self, state: &Propagator, reason: Antecedent) -> bool {
        let Antecedent::Sum(row) = reason else {
            return true;
        };
        self.allowance = self
            .allowance
            .saturating_sub(state.constraints.members.get(row).len());
        self.allowance > 0
    }

    /// Learns only that the decisions cannot all stand, and gives the level to go back to.
    fn blame_the_decisions(&mut self, state: &Propagator) -> u32 {
        for &variable in &self.involved {
            self.marks[variable as usize] = Mark::Unseen;
        }
        self.reasons.clear();
        self.clause = state
            .levels
            .iter()
            .rev()
            .map(|&start| !state.trail[start])
            .collect();
        self.glue = self.clause.len().min(u16::MAX.into()) as u16;
        state.level() - 1
    }

    /// Replaces each option that is out because another is in, by that other. One choice rules out many
    /// options, so this makes the clause several times shorter, which is worth more than what it loses.
    fn lift(&mut self, state: &Propagator) {
        for literal in &mut self.clause[1..] {
            if let Antecedent::Literal(cause) =
                state.assignments[literal.variable() as usize].reason
            {
                *literal = !cause;
            }
        }
        self.clause[1..].sort_unstable();
        self.clause.dedup();
    }

    fn minimize(&mut self, state: &mut Propagator) {
        let mut clause = std::mem::take(&mut self.clause);
        let involved = self.involved.len();
        let level = |state: &Propagator, it: Literal| {
            state.assignments[it.variable() as usize].level as usize
        };
        let first = clause[0];
        self.rows.clear();
        clause
            .iter()
            .for_each(|&it| self.levels[level(state, it)] = true);
        clause.retain(|&it| it == first || !self.follows(state, it, 0));
        // A literal that goes has another on its level that stays, so this clears every level.
        let levels = clause
            .iter()
            .filter(|&&it| std::mem::take(&mut self.levels[level(state, it)]))
            .count();
        self.glue = levels.min(u16::MAX.into()) as u16;
        self.involved
            .iter()
            .for_each(|&variable| self.marks[variable as usize] = Mark::Unseen);
        self.involved.truncate(involved);
        self.clause = clause;
    }

    /// Whether a false literal is false because of literals in the clause alone.
    fn follows(&mut self, state: &mut Propagator, literal: Literal, depth: u32) -> bool {
        let assignment = state.assignments[literal.variable() as usize];
        if assignment.reason == Antecedent::Decision
            || depth > DEEPEST
            || !self.levels[assignment.level as usize]
            || !self.can_afford(state, assignment.reason)
        {
            return false;
        }
        let row = if let Antecedent::Row(row) = assignment.reason {
            Some(row)
        } else {
            None
        };
        if let Some(&follows) = row.and_then(|row| self.rows.get(&row)) {
            return follows;
        }
        let start = self.reasons.len();
        state.explain(!literal, assignment.reason, &mut self.reasons);
        state.meter.work += 40 + 4 * (self.reasons.len() - start) as u64;
        let follows = (start..self.reasons.len()).all(|at| {
            let cause = self.reasons[at];
            let variable = self.reasons[at].variable();
            if state.assignments[variable as usize].level == 0 {
                return true;
            }
            if self.marks[variable as usize] == Mark::Unseen {
                self.marks[variable as usize] = if self.follows(state, cause, depth + 1) {
                    Mark::Covered
                } else {
                    Mark::Needed
                };
                self.involved.push(variable);
            }
            self.marks[variable as usize] == Mark::Covered
        });
        self.reasons.truncate(start);
        self.rows.extend(row.map(|row| (row, follows)));
        follows
    }
}
