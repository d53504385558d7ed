//! The trail of assignments, and unit propagation straight from the rows of the problem.
//!
//! "At most one" needs no clause: a true variable falsifies the others of its row. "At least one" is a
//! watched clause. Any other bound keeps a sum, and its reason is only worked out when it is asked for.

use std::sync::Arc;

use super::clauses::{Clauses, Literal, Watcher};
use super::encoding::{counted_rows, initial_clauses, initial_units};
use super::{Constraints, Lists, Row};
use crate::engine::Meter;
use crate::problem::{OptionId, Problem};

/// Why a literal is true.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Antecedent {
    Decision,
    /// This true literal implies it.
    Literal(Literal),
    /// The row has as many true variables as it can take, or as many false ones as it can spare.
    Row(u32),
    /// The row has amounts, and that of this variable is more than it can still take or spare.
    Sum(u32),
    Clause(u32),
}

/// A literal that is false, though there is a reason for it.
#[derive(Clone, Copy)]
pub(crate) struct Conflict {
    pub literal: Literal,
    pub reason: Antecedent,
}

/// When and why a variable got its value.
#[derive(Clone, Copy)]
struct Assignment {
    level: u32,
    /// Its place on the trail.
    position: u32,
    reason: Antecedent,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Truth {
    Unknown,
    True,
    False,
}

/// By how much the amounts of a row's true variables, and those of its false ones, may still grow.
#[derive(Clone, Copy)]
struct AmountSlack {
    for_true: i64,
    for_false: i64,
}

impl AmountSlack {
    fn new(row: &Row) -> Self {
        Self {
            for_true: row.hi as i64,
            for_false: row.reach as i64 - i64::from(row.lo),
        }
    }

    #[inline]
    fn side(&mut self, value: bool) -> &mut i64 {
        if value {
            &mut self.for_true
        } else {
            &mut self.for_false
        }
    }
}

#[derive(Clone)]
pub(crate) struct Propagator {
    pub constraints: Arc<Constraints>,
    /// One for each literal.
    truths: Vec<Truth>,
    /// One for each variable. It means something only while the variable has a value.
    assignments: Vec<Assignment>,
    pub trail: Vec<Literal>,
    /// Where each level after 0 starts on the trail.
    pub levels: Vec<usize>,
    /// How much of the trail has been propagated.
    head: usize,
    /// How much of the trail a proof has been told of.
    proved: usize,
    /// For each literal, the rows whose allowances it uses up.
    counted: Lists,
    /// One for each row. They count the literals before `head`.
    allowances: Vec<AmountSlack>,
    pub clauses: Clauses,
    pub meter: Meter,
}

impl Propagator {
    /// `None` if propagation alone shows that there is no solution.
    pub fn new(constraints: Arc<Constraints>) -> Option<Self> {
        let units = initial_units(&constraints)?;
        let variables = constraints.columns.len();
        let unassigned = Assignment {
            level: 0,
            position: 0,
            reason: Antecedent::Decision,
        };
        let mut this = Self {
            truths: vec![Truth::Unknown; 2 * variables],
            assignments: vec![unassigned; variables],
            trail: Vec::new(),
            levels: Vec::new(),
            head: 0,
            proved: 0,
            counted: counted_rows(&constraints),
            allowances: constraints.rows.iter().map(AmountSlack::new).collect(),
            clauses: initial_clauses(&constraints),
            meter: Meter {
                nodes: 0,
                work: constraints.work(),
            },
            constraints,
        };
        let is_consistent = this.assume(units);
        is_consistent.then_some(this)
    }

    /// The value of a variable, if it has one.
    #[inline]
    pub fn value(&self, variable: u32) -> Option<bool> {
        match self.truths[Literal::new(variable, true).index()] {
            Truth::Unknown => None,
            Truth::True => Some(true),
            Truth::False => Some(false),
        }
    }

    /// Its value if that is on level 0, and so holds for good.
    pub fn fixed(&self, variable: u32) -> Option<bool> {
        if self.assignments[variable as usize].level == 0 {
            self.value(variable)
        } else {
            None
        }
    }

    /// Whether a literal is true on level 0.
    pub fn holds_for_good(&self, literal: Literal) -> bool {
        self.fixed(literal.variable()) == Some(literal.value())
    }

    #[inline]
    pub fn is_true(&self, literal: Literal) -> bool {
        self.truths[literal.index()] == Truth::True
    }

    #[inline]
    pub fn is_false(&self, literal: Literal) -> bool {
        self.truths[literal.index()] == Truth::False
    }

    /// The level on which the variable of a literal got its value.
    #[inline]
    pub fn level_of(&self, literal: Literal) -> u32 {
        self.assignments[literal.variable() as usize].level
    }

    /// Why the variable of a literal got its value.
    #[inline]
    pub fn reason_of(&self, literal: Literal) -> Antecedent {
        self.assignments[literal.variable() as usize].reason
    }

    /// The forced options and those that are true, ascending.
    pub fn chosen(&self) -> Vec<OptionId> {
        self.constraints
            .chosen(|variable| self.value(variable) == Some(true))
    }

    /// The clause which says that the decisions cannot all stand. The latest comes first.
    pub fn clause_against_decisions(&self) -> Vec<Literal> {
        self.levels
            .iter()
            .rev()
            .map(|&start| !self.trail[start])
            .collect()
    }

    /// The options that are false for good, from this place on the trail.
    pub fn ruled_out(&self, from: usize) -> impl Iterator<Item = OptionId> {
        let options = &self.constraints.options;
        self.trail[from..self.fixed_count()]
            .iter()
            .filter(|literal| !literal.value())
            .filter_map(|literal| options.get(literal.variable() as usize).copied())
    }

    /// Has a proof keep the values that hold for good, so that it can do without the clauses and the cuts that they follow from.
    pub fn prove_fixed(&mut self) {
        let fixed = self.fixed_count();
        if fixed > self.proved
            && let Some(proving) = self.constraints.proving()
        {
            proving.fix(proving.literals(&self.trail[self.proved..fixed]));
            self.proved = fixed;
        }
    }

    /// On level 0, what is left of its constraints, with no row for the items that are `implied`.
    pub fn narrowed(&mut self, problem: &Problem, implied: &[bool]) -> Arc<Constraints> {
        self.prove_fixed();
        let proving = self.constraints.proving();
        let value = |variable| self.value(variable);
        self.constraints
            .narrowed_in(proving.as_deref(), problem, value, implied)
    }

    /// How much of the trail is on level 0.
    pub fn fixed_count(&self) -> usize {
        self.levels.first().copied().unwrap_or(self.trail.len())
    }

    pub fn level(&self) -> u32 {
        self.levels.len() as u32
    }

    pub fn open_level(&mut self) {
        self.levels.push(self.trail.len());
    }

    /// Makes literals true on the present level, and tells whether that leads to no conflict.
    pub fn assume(&mut self, literals: impl IntoIterator<Item = Literal>) -> bool {
        for literal in literals {
            let implied = self.imply(literal, Antecedent::Decision);
            if implied.is_err() {
                return false;
            }
        }
        self.propagate().is_ok()
    }

    /// Makes a literal true, unless it is already. If it is false, that is a conflict.
    #[inline]
    pub fn imply(&mut self, literal: Literal, reason: Antecedent) -> Result<(), Conflict> {
        match self.truths[literal.index()] {
            Truth::Unknown => self.assign(literal, reason),
            Truth::True => {}
            Truth::False => return Err(Conflict { literal, reason }),
        }
        Ok(())
    }

    /// Makes a literal true. Its variable must have no value yet.
    #[inline]
    pub fn assign(&mut self, literal: Literal, reason: Antecedent) {
        self.truths[literal.index()] = Truth::True;
        self.truths[(!literal).index()] = Truth::False;
        self.assignments[literal.variable() as usize] = Assignment {
            level: self.level(),
            position: self.trail.len() as u32,
            reason,
        };
        self.trail.push(literal);
    }

    /// Undoes every level above this one.
    pub fn backtrack(&mut self, level: u32) {
        let Some(&start) = self.levels.get(level as usize) else {
            return;
        };
        if self.counted.size() > 0 && start < self.head {
            for literal in &self.trail[start..self.head] {
                for (row, amount) in self.counted.entries(literal.index() as u32) {
                    *self.allowances[row as usize].side(literal.value()) += i64::from(amount);
                }
            }
        }
        for literal in self.trail.drain(start..) {
            self.truths[literal.index()] = Truth::Unknown;
            self.truths[(!literal).index()] = Truth::Unknown;
        }
        self.levels.truncate(level as usize);
        self.head = self.head.min(start);
    }

    /// Draws the consequences of every literal on the trail, up to the first conflict.
    pub fn propagate(&mut self) -> Result<(), Conflict> {
        let constraints = self.constraints.clone();
        while let Some(&literal) = self.trail.get(self.head) {
            self.head += 1;
            self.meter.work += 40;
            if self.counted.size() > 0 {
                self.count(literal, &constraints)?;
            }
            if literal.value() {
                self.meter.nodes += 1;
                self.exclude_rivals(literal, &constraints)?;
            }
            if !self.clauses.watches[(!literal).index()].is_empty() {
                self.visit_watches(!literal)?;
            }
        }
        Ok(())
    }

    /// A variable has become true. In each of its rows that takes at most one, the others become false.
    #[inline]
    fn exclude_rivals(
        &mut self,
        literal: Literal,
        constraints: &Constraints,
    ) -> Result<(), Conflict> {
        for &row in constraints.columns.get(literal.variable()) {
            if constraints.rows[row as usize].hi != 1 {
                continue;
            }
            let members = constraints.members.get(row);
            self.meter.work += 20 + 3 * members.len() as u64;
            for &other in members {
                if other != literal.variable() {
                    self.imply(Literal::new(other, false), Antecedent::Literal(literal))?;
                }
            }
        }
        Ok(())
    }

    /// Counts a literal in its rows. The variables that can no longer have its value get the other.
    fn count(&mut self, literal: Literal, constraints: &Constraints) -> Result<(), Conflict> {
        let value = literal.value();
        let list = literal.index() as u32;
        // Every row is counted before any conflict, since backtracking gives all of them back.
        for (row, amount) in self.counted.entries(list) {
            *self.allowances[row as usize].side(value) -= i64::from(amount);
        }

        for at in 0..self.counted.span(list).len() {
            self.meter.work += 10;
            let row = self.counted.get(list)[at];
            let allowance = *self.allowances[row as usize].side(value);
            if allowance >= constraints.largest_amount(row).into() {
                continue;
            }
            let reason = if constraints.has_amounts(row) {
                Antecedent::Sum(row)
            } else {
                Antecedent::Row(row)
            };
            if allowance < 0 {
                return Err(Conflict {
                    literal: !literal,
                    reason,
                });
            }
            for (other, amount) in constraints.members.entries(row) {
                if i64::from(amount) <= allowance {
                    break;
                }
                self.meter.work += 3;
                // One that has the same value and is yet to be counted will be the conflict.
                let _ = self.imply(Literal::new(other, !value), reason);
            }
        }
        Ok(())
    }

    /// Visits the clauses that watch a literal which has become false. After a conflict, the rest keep their watches.
    fn visit_watches(&mut self, falsified: Literal) -> Result<(), Conflict> {
        let mut watches = std::mem::take(&mut self.clauses.watches[falsified.index()]);
        self.meter.work += 30 + 8 * watches.len() as u64;

        let mut outcome = Ok(());
        watches.retain_mut(|watch| {
            if self.is_true(watch.blocker) || outcome.is_err() {
                return true;
            }
            match self.visit_clause(watch, falsified) {
                Watched::Satisfied => true,
                Watched::Moved => false,
                Watched::Unit(literal) => {
                    outcome = self.imply(literal, Antecedent::Clause(watch.clause));
                    true
                }
            }
        });
        self.clauses.watches[falsified.index()] = watches;
        outcome
    }

    /// Looks for another literal of a clause to watch, in place of one that is false.
    #[inline(always)]
    fn visit_clause(&mut self, watch: &mut Watcher, falsified: Literal) -> Watched {
        self.meter.work += 70;
        let header = &mut self.clauses.headers[watch.clause as usize];
        let literals = &mut self.clauses.literals[header.span()];
        let other = if literals[0] == falsified {
            literals[1]
        } else {
            literals[0]
        };
        watch.blocker = other;
        if self.truths[other.index()] == Truth::True {
            return Watched::Satisfied;
        }

        // The search goes from the cursor to the end, and then round from the third literal.
        let cursor = header.cursor as usize;
        let is_not_false = |literal: &Literal| self.truths[literal.index()] != Truth::False;
        let at = if let Some(skipped) = literals[cursor..].iter().position(is_not_false) {
            self.meter.work += 2 * skipped as u64;
            cursor + skipped
        } else {
            self.meter.work += 2 * literals.len() as u64;
            match literals[2..cursor].iter().position(is_not_false) {
                Some(skipped) => 2 + skipped,
                None => return Watched::Unit(other),
            }
        };
        header.cursor = at as u32;

        let replacement = literals[at];
        if self.truths[replacement.index()] == Truth::True {
            watch.blocker = replacement;
            return Watched::Satisfied;
        }
        literals[0] = other;
        literals[1] = replacement;
        literals[at] = falsified;
        self.clauses.watches[replacement.index()].push(Watcher {
            blocker: other,
            clause: watch.clause,
        });
        Watched::Moved
    }

    /// Appends the false literals that, with this one, make up the clause that is its reason.
    #[inline]
    pub fn explain(&self, literal: Literal, reason: Antecedent, out: &mut Vec<Literal>) {
        match reason {
            Antecedent::Decision => {}
            Antecedent::Literal(cause) => out.push(!cause),
            Antecedent::Clause(clause) => {
                let literals = self.clauses.get(clause);
                out.extend(literals.iter().filter(|&&other| other != literal));
            }
            Antecedent::Row(row) => self.explain_by_row(literal, row, 1, out),
            Antecedent::Sum(row) => {
                let mut column = self.constraints.columns.entries(literal.variable());
                let entry = column.find(|&(other, _)| other == row);
                let amount = entry.map_or(1, |(_, amount)| amount);
                self.explain_by_row(literal, row, amount, out);
            }
        }
    }

    /// The causes are the largest earlier variables of the row that have the other value. Together they leave no room for
    /// this one, with its `own_amount`, to have that value too.
    #[inline]
    fn explain_by_row(&self, literal: Literal, row: u32, own_amount: u32, out: &mut Vec<Literal>) {
        let bounds = self.constraints.rows[row as usize];
        let whole = if literal.value() {
            bounds.spare()
        } else {
            bounds.hi
        };
        let mut allowance = whole as i64 - i64::from(own_amount);

        let position = |variable: u32| self.assignments[variable as usize].position;
        for (other, amount) in self.constraints.members.entries(row) {
            if allowance < 0 {
                break;
            }
            let cause = Literal::new(other, literal.value());
            if self.is_false(cause) && position(other) < position(literal.variable()) {
                out.push(cause);
                allowance -= i64::from(amount);
            }
        }
    }
}

/// What has come of a visit to a clause.
enum Watched {
    /// It has a true literal, so the watch stays.
    Satisfied,
    /// Another literal is watched now.
    Moved,
    /// All its literals but this one are false. The watch stays.
    Unit(Literal),
}
