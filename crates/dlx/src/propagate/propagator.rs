//! The trail of assignments, and unit propagation straight from the rows of the problem.
//!
//! "At most one" needs no clause: a true variable falsifies the others of its row. "At least one" is a
//! watched clause. Any other bound keeps a sum, and its reason is only worked out when it is asked for.

use std::sync::Arc;

use super::clauses::{Clauses, Literal, Watcher};
use super::{Constraints, Lists};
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
    /// How much of the trail a proof has been told of.
    proved: usize,
    /// For each literal, the rows that count it; and for each row, the amount that its true and that its
    /// false variables can still gain.
    counted: Lists,
    allowances: Vec<[i64; 2]>,
    pub clauses: Clauses,
    pub meter: Meter,
}

impl Propagator {
    /// `None` if propagation alone shows that there is no solution.
    pub fn new(constraints: Arc<Constraints>) -> Option<Self> {
        let Constraints {
            options,
            rows,
            columns,
            members,
            users,
            ..
        } = &*constraints.clone();
        let variables = columns.len();
        let allowance = |row: &super::Row| [row.hi as i64, row.reach as i64 - i64::from(row.lo)];
        let mut counted = Lists::default();
        for column in (0..variables as u32).map(|variable| columns.entries(variable)) {
            let binds =
                |it: &(u32, u32)| (2..rows[it.0 as usize].reach).contains(&rows[it.0 as usize].hi);
            counted.push_with_amounts(column.clone().filter(binds));
            counted.push_with_amounts(column.filter(|it| rows[it.0 as usize].lo > 1));
        }
        let mut this = Self {
            values: vec![0; 2 * variables],
            assignments: vec![
                Assignment {
                    level: 0,
                    position: 0,
                    reason: Antecedent::Decision
                };
                variables
            ],
            trail: Vec::new(),
            levels: Vec::new(),
            head: 0,
            proved: 0,
            counted,
            allowances: rows.iter().map(allowance).collect(),
            clauses: Clauses::new(variables),
            meter: Meter {
                nodes: 0,
                work: constraints.work(),
            },
            constraints,
        };
        let mut clause = Vec::new();
        let mut units = Vec::new();
        for (row, at) in rows.iter().zip(0..).filter(|(row, _)| row.lo > 0) {
            clause.clear();
            clause.extend(
                members
                    .get(at)
                    .iter()
                    .map(|&variable| Literal::new(variable, true)),
            );
            let spare = u64::try_from(this.allowances[at as usize][1]).ok()?;
            units.extend(
                members
                    .entries(at)
                    .take_while(|it| spare < it.1.into())
                    .map(|it| Literal::new(it.0, true)),
            );
            if row.lo == 1 && clause.len() > 1 {
                this.clauses.add(&clause, 0);
            }
        }
        // A colour is in use exactly if one of its options is.
        for colour in options.len() as u32..variables as u32 {
            clause.clear();
            clause.push(Literal::new(colour, false));
            clause.extend(
                users
                    .get(colour)
                    .iter()
                    .map(|&option| Literal::new(option, true)),
            );
            this.clauses.add(&clause, 0);
            clause[1..]
                .iter()
                .for_each(|&option| _ = this.clauses.add(&[!option, !clause[0]], 0));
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
        self.value(variable)
            .filter(|_| self.assignments[variable as usize].level == 0)
    }

    /// The options that are false for good, from this place on the trail.
    pub fn ruled_out(&self, from: usize) -> impl Iterator<Item = OptionId> {
        let out = self.trail[from..self.fixed_count()]
            .iter()
            .filter(|it| !it.value());
        out.filter_map(|it| {
            self.constraints
                .options
                .get(it.variable() as usize)
                .copied()
        })
    }

    /// Has a proof keep the values that hold for good, so that it can do without the clauses and the cuts that they follow from.
    pub fn prove_fixed(&mut self) {
        let fixed = self.fixed_count();
        if let Some(proving) = self.constraints.proving().filter(|_| fixed > self.proved) {
            proving.fix(proving.literals(&self.trail[self.proved..fixed]));
            self.proved = fixed;
        }
    }

    /// On level 0, what is left of its constraints, with no row for the items that are `implied`.
    pub fn narrowed(&mut self, problem: &Problem, implied: &[bool]) -> Arc<Constraints> {
        self.prove_fixed();
        self.constraints.narrowed_in(
            self.constraints.proving().as_deref(),
            problem,
            |it| self.value(it),
            implied,
        )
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
                (
                    self.values[literal.index()],
                    self.values[(!literal).index()],
                ) = (1, -1);
                let level = self.level();
                let position = self.trail.len() as u32;
                self.assignments[literal.variable() as usize] = Assignment {
                    level,
                    position,
                    reason,
                };
                self.trail.push(literal);
                Ok(())
            }
            1 => Ok(()),
            _ => Err(Conflict { literal, reason }),
        }
    }

    /// Undoes every level above this one.
    pub fn backtrack(&mut self, level: u32) {
        let Some(&start) = self.levels.get(level as usize) else {
            return;
        };
        if self.counted.size() > 0 {
            for literal in &self.trail[start..self.head.max(start)] {
                for (row, amount) in self.counted.entries(literal.index() as u32) {
                    self.allowances[row as usize][usize::from(!literal.value())] +=
                        i64::from(amount);
                }
            }
        }
        for literal in self.trail.drain(start..) {
            (
                self.values[literal.index()],
                self.values[(!literal).index()],
            ) = (0, 0);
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

    /// Counts a literal in its rows. The variables that can no longer have its value get the other.
    fn count(&mut self, literal: Literal, constraints: &Constraints) -> Result<(), Conflict> {
        let side = usize::from(!literal.value());
        let list = literal.index() as u32;
        self.counted
            .entries(list)
            .for_each(|(row, amount)| self.allowances[row as usize][side] -= i64::from(amount));
        for at in 0..self.counted.span(list).len() {
            let row = self.counted.get(list)[at];
            self.meter.work += 10;
            let allowance = self.allowances[row as usize][side];
            let has_amounts = constraints.has_amounts(row);
            let reason = if has_amounts {
                Antecedent::Sum(row)
            } else {
                Antecedent::Row(row)
            };
            if allowance < 0 {
                return Err(Conflict {
                    literal: !literal,
                    reason,
                });
            } else if allowance
                < constraints
                    .members
                    .amounts(row)
                    .first()
                    .map_or(1, |&largest| largest.into())
            {
                for (other, _) in constraints
                    .members
                    .entries(row)
                    .take_while(|it| allowance < it.1.into())
                {
                    self.meter.work += 3;
                    // One that has the same value and is yet to be counted will be the conflict.
                    let _ = self.imply(Literal::new(other, !literal.value()), reason);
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
            let literals =
                &mut self.clauses.literals[header.start as usize..][..header.length as usize];
            let other = if literals[0] == falsified {
                literals[1]
            } else {
                literals[0]
            };
            self.meter.work += 70;
            watch.blocker = other;
            if self.values[other.index()] > 0 {
                return true;
            }
            let cursor = header.cursor as usize;
            let not_false = |literal: &Literal| self.values[literal.index()] >= 0;
            let later = literals[cursor..]
                .iter()
                .position(not_false)
                .map(|at| cursor + at);
            let found = later.or_else(|| {
                literals[2..cursor]
                    .iter()
                    .position(not_false)
                    .map(|at| 2 + at)
            });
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
            self.clauses.watches[literals[1].index()].push(Watcher {
                blocker: other,
                clause: watch.clause,
            });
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
            Antecedent::Row(row) | Antecedent::Sum(row) => {
                let Constraints {
                    rows,
                    columns,
                    members,
                    ..
                } = &*self.constraints;
                let variable = literal.variable();
                let (bounds, own) = match reason {
                    Antecedent::Sum(_) => (
                        rows[row as usize],
                        columns
                            .entries(variable)
                            .find(|it| it.0 == row)
                            .map_or(1, |it| it.1),
                    ),
                    _ => (rows[row as usize], 1),
                };
                // The causes are the largest that use up what would have allowed the other value.
                let whole = if literal.value() {
                    bounds.reach - u64::from(bounds.lo)
                } else {
                    bounds.hi
                };
                let mut allowance = whole as i64 - i64::from(own);
                let position = |variable: u32| self.assignments[variable as usize].position;
                for (other, amount) in members.entries(row) {
                    let alike = Literal::new(other, literal.value());
                    if allowance < 0 {
                        break;
                    } else if self.truth(alike) < 0 && position(other) < position(variable) {
                        out.push(alike);
                        allowance -= i64::from(amount);
                    }
                }
            }
        }
    }
}
