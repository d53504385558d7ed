//! The dual simplex method, for bounded variables. This file keeps its state, and [`iteration`](super::iteration) makes the pivots.
//!
//! Each row has a slack variable that is minus its sum, so the equations are `A x + s = 0`.
//! Every variable has two bounds, which are whole numbers. Any basis is therefore dual feasible once each
//! variable outside it sits at the bound that its reduced cost favours, and there is no first phase.
//!
//! Nothing here is trusted: [`relaxation`](super::relaxation) checks every conclusion in integers.

use std::sync::Arc;

use super::columns::Columns;
use super::factor::Factor;
use super::iteration::Breakpoint;
use super::sparse::Vector;
use super::vertex::{DOWN, STILL, UP, Vertex};
use crate::tuning::lp::{DUAL, MOST_UPDATES, PRIMAL};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LpStatus {
    Optimal,
    /// [`Simplex::ray`] shows why.
    Infeasible,
    /// The objective has passed the cutoff.
    Cutoff,
    Unfinished,
}

/// A basis to start from: each variable in it, with the steepest-edge weight of its row.
pub(crate) type Basis = Vec<(u32, f32)>;

#[derive(Clone)]
pub(crate) struct Simplex {
    columns: Arc<Columns>,
    /// For each variable: those of the columns first, and then the slacks.
    pub costs: Vec<f64>,
    pub(super) vertex: Vertex,
    pub(super) factor: Factor,
    /// The work of the latest factoring, and the work that updates have added to solves since.
    /// It factors again once the second passes the first.
    factoring: u64,
    pub(super) updating: u64,
    /// The columns that could move when they were last listed by row, and those lists.
    listed: Vec<u32>,
    pub(super) by_row: Columns,
    /// The row of the inverse at the position that leaves.
    pub(super) inverse_row: Vector,
    /// 1 if the variable that leaves is above its bounds, and -1 if it is below them.
    pub(super) sign: f64,
    /// The row of the tableau at that position.
    pub(super) tableau_row: Vector,
    /// The column of the tableau for the variable that enters.
    pub(super) entering: Vector,
    /// Room for a sum of columns.
    pub(super) column_sum: Vector,
    /// Room for the prices, or for the products of `inverse_row` with all the rows of the inverse.
    pub(super) scratch: Vector,
    pub(super) breakpoints: Vec<Breakpoint>,
    pub iterations: u64,
    pub work: u64,
}

impl Simplex {
    /// With the least and the greatest sum of each row. The variable of every column starts fixed at 0.
    /// [`refresh`](Self::refresh) must come before the first `run`.
    pub(super) fn new(columns: Arc<Columns>, sums: &[[f64; 2]]) -> Self {
        let rows = sums.len();
        let variables = columns.len() + rows;
        let mut simplex = Self {
            costs: vec![0.0; variables],
            vertex: Vertex {
                bounds: vec![[0.0; 2]; variables],
                reduced: vec![0.0; variables],
                directions: vec![STILL; variables],
                ..Vertex::default()
            },
            factor: Factor::default(),
            factoring: 0,
            updating: 0,
            listed: Vec::new(),
            by_row: columns.transposed(rows, 0..0),
            inverse_row: Vector::new(rows),
            sign: 1.0,
            tableau_row: Vector::new(variables),
            entering: Vector::new(rows),
            column_sum: Vector::new(rows),
            scratch: Vector::new(rows),
            breakpoints: Vec::new(),
            iterations: 0,
            work: 0,
            columns,
        };
        for (row, &sums) in (0..).zip(sums) {
            simplex.bound_row(row, sums);
        }
        simplex.set_basis(&[]);
        simplex
    }

    pub(super) fn first_slack(&self) -> u32 {
        self.columns.len() as u32
    }

    fn rows(&self) -> usize {
        self.costs.len() - self.columns.len()
    }

    /// Fixes an option's variable, or frees it. `refresh` must follow.
    pub fn set(&mut self, variable: u32, value: Option<bool>) {
        self.vertex.bounds[variable as usize] = match value {
            None => [0.0, 1.0],
            Some(false) => [0.0, 0.0],
            Some(true) => [1.0, 1.0],
        };
    }

    /// Lets a variable range from 0 to a whole number. `refresh` must follow.
    pub fn set_range(&mut self, variable: u32, most: f64) {
        self.vertex.bounds[variable as usize] = [0.0, most];
    }

    /// Sets the least and the greatest sum of a row. `refresh` must follow.
    pub fn bound_row(&mut self, row: u32, [lo, hi]: [f64; 2]) {
        self.vertex.bounds[self.columns.len() + row as usize] = [-hi, -lo];
    }

    fn fix(&mut self, variable: u32, value: bool) {
        self.set(variable, Some(value));
        self.vertex.directions[variable as usize] = STILL;
    }

    /// Fixes a variable if it rests at this value, which needs no refresh.
    pub fn hold(&mut self, variable: u32, value: bool) {
        let away = if value { DOWN } else { UP };
        if self.vertex.directions[variable as usize] == away {
            self.fix(variable, value);
        }
    }

    pub fn basis(&self) -> Basis {
        let Vertex { basis, weights, .. } = &self.vertex;
        basis
            .iter()
            .zip(weights)
            .map(|(&variable, &weight)| (variable, weight as f32))
            .collect()
    }

    /// Factors a basis, mending it if it is short or singular. `refresh` must follow.
    pub fn set_basis(&mut self, basis: &[(u32, f32)]) {
        let work_before = self.work;
        let candidates: Vec<u32> = basis.iter().map(|&(variable, _)| variable).collect();
        let order = self
            .factor
            .new_basis(&self.columns, self.rows(), &candidates, &mut self.work);
        self.factoring = self.work - work_before + self.refresh_work();
        self.updating = 0;

        // Until the refresh, the reduced costs are free to carry the weights to their new positions.
        let weight_of = &mut self.vertex.reduced;
        for &variable in &order {
            weight_of[variable as usize] = 1.0;
        }
        for &(variable, weight) in basis {
            weight_of[variable as usize] = weight.into();
        }
        self.vertex.weights = order
            .iter()
            .map(|&variable| weight_of[variable as usize])
            .collect();
        self.vertex.basis = order;
    }

    fn refresh_work(&self) -> u64 {
        (10 * self.costs.len() + 40 * self.listed.len() + 4 * self.by_row.size()) as u64
    }

    /// Works out the vertex afresh, from the basis, the bounds and the costs.
    pub fn refresh(&mut self) {
        let movable = self.find_reduced_costs();
        self.list_by_row(movable);
        self.work += self.refresh_work();
        self.find_values();
    }

    /// Works out the reduced costs, and rests each variable at the bound that its own favours. Gives the columns that are not fixed.
    fn find_reduced_costs(&mut self) -> Vec<u32> {
        let prices = self.prices();
        let first_slack = self.first_slack();
        let vertex = &mut self.vertex;
        let mut movable = Vec::new();
        for (at, &[lower, upper]) in vertex.bounds.iter().enumerate() {
            if lower == upper {
                vertex.directions[at] = STILL;
                continue;
            }
            let variable = at as u32;
            let paid = if variable < first_slack {
                movable.push(variable);
                self.columns.dot(variable, &prices)
            } else {
                prices[(variable - first_slack) as usize]
            };
            let reduced = self.costs[at] - paid;
            vertex.reduced[at] = reduced;

            // With a reduced cost of about 0, a variable stays where it is.
            let stays_at_upper = reduced <= DUAL && vertex.directions[at] == DOWN;
            vertex.directions[at] = if reduced < -DUAL || stays_at_upper {
                DOWN
            } else {
                UP
            };
        }
        for &variable in &vertex.basis {
            vertex.directions[variable as usize] = STILL;
        }
        movable
    }

    /// Lists these columns by row, unless the present lists have them all and not too many others.
    fn list_by_row(&mut self, movable: Vec<u32>) {
        let is_wasteful = 4 * movable.len() < 3 * self.listed.len();
        if is_wasteful || !is_subsequence(&movable, &self.listed) {
            self.by_row = self
                .columns
                .transposed(self.rows(), movable.iter().copied());
            self.listed = movable;
            self.work += 12 * self.by_row.size() as u64;
        }
    }

    /// Works out the basic values and the objective, from where the other variables rest.
    fn find_values(&mut self) {
        let mut is_basic = vec![false; self.costs.len()];
        for &variable in &self.vertex.basis {
            is_basic[variable as usize] = true;
        }

        let mut sum = std::mem::take(&mut self.column_sum);
        sum.clear();
        let mut resting_cost = 0.0;
        for (variable, cost) in self.costs.iter().enumerate() {
            let value = self.vertex.resting(variable);
            if value != 0.0 && !is_basic[variable] {
                resting_cost += cost * value;
                self.add_column(&mut sum, -value, variable as u32);
            }
        }
        self.work += self.factor.forward(&mut sum);
        self.work += 5 * self.costs.len() as u64;

        let vertex = &mut self.vertex;
        let size = vertex.basis.len();
        vertex.values = sum.values[..size].to_vec();
        vertex.suspects = (0..size as u32).collect();
        vertex.is_suspect = vec![true; size];
        let basic = vertex.basis.iter().zip(&vertex.values);
        let basic_cost: f64 = basic
            .map(|(&variable, value)| self.costs[variable as usize] * value)
            .sum();
        vertex.objective = resting_cost + basic_cost;
        self.column_sum = sum;
    }

    /// Adds `factor` times the column of a variable to a vector of positions.
    pub(super) fn add_column(&self, vector: &mut Vector, factor: f64, variable: u32) {
        let position = |row: u32| self.factor.positions[row as usize];
        if let Some(row) = variable.checked_sub(self.first_slack()) {
            vector.add_at(position(row), factor);
        } else {
            let entries = self.columns.entries(variable);
            vector.add(factor, entries.map(|(row, value)| (position(row), value)));
        }
    }

    /// The dual value of each row.
    pub fn prices(&mut self) -> Vec<f64> {
        self.scratch.clear();
        for (position, &variable) in (0..).zip(&self.vertex.basis) {
            self.scratch.add_at(position, self.costs[variable as usize]);
        }
        self.work += self.factor.backward(&mut self.scratch);
        let positions = self.factor.positions.iter();
        positions
            .map(|&at| self.scratch.values[at as usize])
            .collect()
    }

    /// After [`LpStatus::Infeasible`], a direction in which the prices can go for ever, raising the objective.
    pub fn ray(&self) -> Vec<f64> {
        let positions = self.factor.positions.iter();
        positions
            .map(|&at| self.sign * self.inverse_row.values[at as usize])
            .collect()
    }

    pub fn objective(&self) -> f64 {
        self.vertex.objective
    }

    /// The columns whose values are not 0, ascending, with those values.
    pub fn support(&self) -> Vec<(u32, f64)> {
        let mut values: Vec<f64> = (0..self.columns.len())
            .map(|variable| self.vertex.resting(variable))
            .collect();
        for (&variable, &value) in self.vertex.basis.iter().zip(&self.vertex.values) {
            if variable < self.first_slack() {
                values[variable as usize] = value;
            }
        }
        (0..)
            .zip(values)
            .filter(|&(_, value)| value > 10.0 * PRIMAL)
            .collect()
    }

    /// Pivots for about this much work.
    pub fn run(&mut self, work: u64, cutoff: f64) -> LpStatus {
        let until = self.work.saturating_add(work);
        loop {
            if self.updating > self.factoring || self.factor.updates() >= MOST_UPDATES {
                self.refactor();
            }
            if let Some(status) = self.iterate(cutoff) {
                return status;
            }
            if self.work >= until {
                return LpStatus::Unfinished;
            }
        }
    }

    pub fn refactor(&mut self) {
        self.set_basis(&self.basis());
        self.refresh();
    }

    /// How far the objective rises in a few pivots if these variables are fixed; infinite if it passes the
    /// cutoff. Everything is then put back.
    pub fn probe(
        &mut self,
        fixed: impl Iterator<Item = (u32, bool)>,
        pivots: u64,
        cutoff: f64,
    ) -> f64 {
        let vertex = self.vertex.clone();
        let updates = self.factor.updates();
        let updating = self.updating;

        for (variable, value) in fixed {
            self.fix(variable, value);
        }
        self.find_values();
        let mut status = None;
        for _ in 0..pivots {
            status = self.iterate(cutoff);
            if status.is_some() {
                break;
            }
        }
        let gain = match status {
            Some(LpStatus::Infeasible | LpStatus::Cutoff) => f64::INFINITY,
            _ => self.vertex.objective - vertex.objective,
        };

        self.vertex = vertex;
        self.factor.truncate(updates);
        self.updating = updating;
        self.work += 4 * self.costs.len() as u64;
        gain
    }
}

/// Whether all of `part` comes in `whole`, in the same order.
fn is_subsequence(part: &[u32], whole: &[u32]) -> bool {
    let mut matched = 0;
    for number in whole {
        if part.get(matched) == Some(number) {
            matched += 1;
        }
    }
    matched == part.len()
}
