//! The trail of assignments, and unit propagation straight from the rows of the problem.
//!
//! "At most one" needs no clause: a true variable falsifies the others of its row. "At least one" is a
//! watched clause. Any other bound keeps a count, and its reason is only worked out when it is asked for.

use std::sync::Arc;

use super::clauses::{Clauses, Literal, Watcher};
use super::{Constraints, Lists};
use crate::engine::steps::Meter;
use crate::problem::OptionId;

/// Why a literal is true.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Antecedent {
    Decision,
    /// This true literal implies it.
    Literal(Literal),
    /// The row has as many true variables as it can take, or as many false ones as it can spare.
    Row(u32),
    Clause(u32),
}

/// A literal that is false, though there is a reason for it.
#[derive(Clone, Copy)]
pub(crate) struct Conflict {
    pub literal: Literal,
    pub reason: Antecedent,
}

#[derive(Clone, Copy)]
pub(crate) struct Assignment {
    pub level: u32,
    position: u32,
    pub reason: Antecedent,
}

#[derive(Clone)]
pub(crate) struct Propagator {
    pub constraints: Arc<Constraints>,
    /// For each literal: 1 if it is true, -1 if it is false, else 0.
    values: Vec<i8>,
    pub assignments: Vec<Assignment>,
    pub trail: Vec<Literal>,
    /// Where each level after 0 starts on the trail, and how much of the trail has been propagated.
    pub levels: Vec<usize>,
    head: usize,
    /// For each literal, the rows that count it; and for each row, how many more true and how many more
    /// false variables it can have.
    counted: Lists,
    allowances: Vec<[i64; 2]>,
    pub clauses: Clauses,
    pub meter: Meter,
}

impl Propagator {
    /// `None` if propagation alone shows that there is no solution.
    pub fn new(constraints: Arc<Constraints>) -> Option<Self> {
        let Constraints { options, rows, columns, members, users, .. } = &*constraints.clone();
        let variables = columns.len();
        let allowance = |(row, at): (&super::Row, u32)| {
            [row.hi.into(), members.span(at).len() as i64 - i64::from(row.lo)]
        };
        let mut counted = Lists::default();
        for column in (0..variables as u32).map(|variable| columns.get(variable).iter().copied()) {
            counted.push(
                column
                    .clone()
                    .filter(|&at| (2..members.span(at).len()).contains(&(rows[at as usize].hi as usize))),
            );
            counted.push(column.filter(|&at| rows[at as usize].lo > 1));
        }
        let mut this = Self {
            values: vec![0; 2 * variables],
            assignments: vec![Assignment { level: 0, position: 0, reason: Antecedent::Decision }; variables],
            trail: Vec::new(),
            levels: Vec::new(),
            head: 0,
            counted,
            allowances: rows.iter().zip(0..).map(allowance).collect(),
            clauses: Clauses::new(variables),
            meter: Meter { nodes: 0, work: constraints.work() },
            constraints,
        };
        let (mut clause, mut units) = (Vec::new(), Vec::new());
        for (row, at) in rows.iter().zip(0..).filter(|(row, _)| row.lo > 0) {
            clause.clear();
            clause.extend(members.get(at).iter().map(|&variable| Literal::new(variable, true)));
            match this.allowances[at as usize][1] {
                ..0 => return None,
                0 => units.extend_from_slice(&clause),
                _ if row.lo == 1 => _ = this.clauses.add(&clause, 0),
                _ => {}
            }
        }
        // A colour is in use exactly if one of its options is.
        for colour in options.len() as u32..variables as u32 {
            clause.clear();
            clause.push(Literal::new(colour, false));
            clause.extend(users.get(colour).iter().map(|&option| Literal::new(option, true)));
            this.clauses.add(&clause, 0);
            clause[1..].iter().for_each(|&option| _ = this.clauses.add(&[!option, !clause[0]], 0));
        }
        this.assume(units).then_some(this)
    }

    /// The value of a variable, if it has one.
    #[inline]
    pub fn value(&self, variable: u32) -> Option<bool> {
        let value = self.values[2 * variable as usize];
        (value != 0).then_some(value > 0)
    }

    /// Its value if that is on level 0, and so holds for good.
    pub fn fixed(&self, variable: u32) -> Option<bool> {
        self.value(variable).filter(|_| self.assignments[variable as usize].level == 0)
    }

    /// The options that are false for good, from this place on the trail.
    pub fn ruled_out(&self, from: usize) -> impl Iterator<Item = OptionId> {
        let out = self.trail[from..self.fixed_count()].iter().filter(|it| !it.value());
        out.filter_map(|it| self.constraints.options.get(it.variable() as usize).copied())
    }

    /// How much of the trail is on level 0.
    pub fn fixed_count(&self) -> usize {
        self.levels.first().copied().unwrap_or(self.trail.len())
    }

    #[inline]
    pub fn truth(&self, literal: Literal) -> i8 {
        self.values[literal.index()]
    }

    pub fn level(&self) -> u32 {
        self.levels.len() as u32
    }

    pub fn open_level(&mut self) {
        self.levels.push(self.trail.len());
    }

    /// Makes literals true on the present level, and tells whether that leads to no conflict.
    pub fn assume(&mut self, literals: impl IntoIterator<Item = Literal>) -> bool {
        literals
            .into_iter()
            .try_for_each(|literal| self.imply(literal, Antecedent::Decision))
            .and_then(|()| self.propagate())
            .is_ok()
    }

    #[inline]
    pub fn imply(&mut self, literal: Literal, reason: Antecedent) -> Result<(), Conflict> {
        match self.truth(literal) {
            0 => {
                (self.values[literal.index()], self.values[(!literal).index()]) = (1, -1);
                let (level, position) = (self.level(), self.trail.len() as u32);
                self.assignments[literal.variable() as usize] = Assignment { level, position, reason };
                self.trail.push(literal);
                Ok(())
            }
            1 => Ok(()),
            _ => Err(Conflict { literal, reason }),
        }
    }

    /// Undoes every level above this one.
    pub fn backtrack(&mut self, level: u32) {
        let Some(&start) = self.levels.get(level as usize) else { return };
        if self.counted.size() > 0 {
            for literal in &self.trail[start..self.head.max(start)] {
                for &row in self.counted.get(literal.index() as u32) {
                    self.allowances[row as usize][usize::from(!literal.value())] += 1;
                }
            }
        }
        for literal in self.trail.drain(start..) {
            (self.values[literal.index()], self.values[(!literal).index()]) = (0, 0);
        }
        self.levels.truncate(level as usize);
        self.head = self.head.min(start);
    }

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
                for &row in constraints.columns.get(literal.variable()) {
                    if constraints.rows[row as usize].hi == 1 {
                        let members = constraints.members.get(row);
                        self.meter.work += 20 + 3 * members.len() as u64;
                        for &other in members.iter().filter(|&&other| other != literal.variable()) {
                            self.imply(Literal::new(other, false), Antecedent::Literal(literal))?;
                        }
                    }
                }
            }
            if !self.clauses.watches[(!literal).index()].is_empty() {
                self.visit_watches(!literal)?;
            }
        }
        Ok(())
    }

    /// Counts a literal in its rows. Where no more variables may have its value, the rest get the other.
    fn count(&mut self, literal: Literal, constraints: &Constraints) -> Result<(), Conflict> {
        let (side, list) = (usize::from(!literal.value()), literal.index() as u32);
        self.counted.get(list).iter().for_each(|&row| self.allowances[row as usize][side] -= 1);
        for at in 0..self.counted.span(list).len() {
            let row = self.counted.get(list)[at];
            self.meter.work += 10;
            if self.allowances[row as usize][side] < 0 {
                return Err(Conflict { literal: !literal, reason: Antecedent::Row(row) });
            } else if self.allowances[row as usize][side] == 0 {
                self.meter.work += 3 * constraints.members.span(row).len() as u64;
                for &other in constraints.members.get(row) {
                    // One that has the same value and is yet to be counted will be the conflict.
                    let _ = self.imply(Literal::new(other, !literal.value()), Antecedent::Row(row));
                }
            }
        }
        Ok(())
    }

    fn visit_watches(&mut self, falsified: Literal) -> Result<(), Conflict> {
        let mut watches = std::mem::take(&mut self.clauses.watches[falsified.index()]);
        let mut outcome = Ok(());
        self.meter.work += 30 + 8 * watches.len() as u64;
        watches.retain_mut(|watch| {
            if self.truth(watch.blocker) > 0 || outcome.is_err() {
                return true;
            }
            let header = &mut self.clauses.headers[watch.clause as usize];
            let literals = &mut self.clauses.literals[header.start as usize..][..header.length as usize];
            let other = if literals[0] == falsified { literals[1] } else { literals[0] };
            self.meter.work += 70;
            watch.blocker = other;
            if self.values[other.index()] > 0 {
                return true;
            }
            let cursor = header.cursor as usize;
            let not_false = |literal: &Literal| self.values[literal.index()] >= 0;
            let later = literals[cursor..].iter().position(not_false).map(|at| cursor + at);
            let found = later.or_else(|| literals[2..cursor].iter().position(not_false).map(|at| 2 + at));
            self.meter.work += 2 * later.map_or(literals.len(), |at| at - cursor) as u64;
            let Some(at) = found else {
                outcome = self.imply(other, Antecedent::Clause(watch.clause));
                return true;
            };
            header.cursor = at as u32;
            if self.values[literals[at].index()] > 0 {
                watch.blocker = literals[at];
                return true;
            }
            (literals[0], literals[1], literals[at]) = (other, literals[at], falsified);
            self.clauses.watches[literals[1].index()].push(Watcher { blocker: other, clause: watch.clause });
            false
        });
        self.clauses.watches[falsified.index()] = watches;
        outcome
    }

    /// Appends the false literals that, with this one, make up the clause that is its reason.
    #[inline]
    pub fn explain(&self, literal: Literal, reason: Antecedent, out: &mut Vec<Literal>) {
        match reason {
            Antecedent::Decision => {}
            Antecedent::Literal(cause) => out.push(!cause),
            Antecedent::Clause(clause) => {
                out.extend(self.clauses.get(clause).iter().filter(|&&it| it != literal))
            }
            Antecedent::Row(row) => {
                let (members, bounds) =
                    (self.constraints.members.get(row), self.constraints.rows[row as usize]);
                let needed =
                    if literal.value() { members.len() - bounds.lo as usize } else { bounds.hi as usize };
                let position = |literal: Literal| self.assignments[literal.variable() as usize].position;
                let alike = members.iter().map(|&other| Literal::new(other, literal.value()));
                out.extend(
                    alike.filter(|&it| self.truth(it) < 0 && position(it) < position(literal)).take(needed),
                );
            }
        }
    }
}
