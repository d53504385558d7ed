//! The dual simplex method, with steepest-edge pricing and the bound-flipping ratio test.
//!
//! Each row has a slack variable that is minus its sum, so the equations are `A x + s = 0`.
//! Every variable has two bounds, which are whole numbers. Any basis is therefore dual feasible once each
//! variable outside it sits at the bound that its reduced cost favours, and there is no first phase.
//!
//! Nothing here is trusted: [`relaxation`](super::relaxation) checks every conclusion in integers.

use std::sync::Arc;

use super::columns::Columns;
use super::factor::Factor;
use super::sparse::Vector;
use crate::tuning::lp::{DUAL, MOST_UPDATES, PIVOT, PRIMAL};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum LpStatus {
    Optimal,
    /// [`Simplex::ray`] shows why.
    Infeasible,
    /// The objective has passed the cutoff.
    Cutoff,
    Unfinished,
}

/// A basis to start from: each variable in it, with the weight of its row.
pub(crate) type Basis = Vec<(u32, f32)>;

/// Everything that a pivot changes, apart from the factors.
#[derive(Clone, Default)]
struct Vertex {
    /// For each position: its variable, the value of that, and the squared length of its row of the inverse.
    basis: Vec<u32>,
    values: Vec<f64>,
    weights: Vec<f64>,
    /// For each variable: its bounds, and its reduced cost if it can move.
    bounds: Vec<[f64; 2]>,
    reduced: Vec<f64>,
    /// 1 if it can move up from its lower bound, -1 if down from its upper, 0 if it is basic or fixed.
    directions: Vec<i8>,
    /// The positions whose values may be out of bounds, and whether each is among them.
    suspects: Vec<u32>,
    is_suspect: Vec<bool>,
    objective: f64,
}

/// A variable whose reduced cost reaches zero after a dual step of `ratio`.
#[derive(Clone, Copy, Default)]
struct Breakpoint {
    ratio: f64,
    pivot: f64,
    variable: u32,
}

#[derive(Clone)]
pub(crate) struct Simplex {
    columns: Arc<Columns>,
    /// For each variable, the options' first.
    pub costs: Vec<f64>,
    vertex: Vertex,
    factor: Factor,
    /// The work of the latest factoring, and the work that updates have added to solves since.
    factoring: u64,
    updating: u64,
    /// The options that could move when they were last listed by row, and those lists.
    listed: Vec<u32>,
    by_row: Columns,
    /// A row of the inverse, with its sign in the latest iteration; that row of the tableau; and three columns.
    inverse_row: Vector,
    sign: f64,
    tableau_row: Vector,
    entering: Vector,
    flipped: Vector,
    cross: Vector,
    breakpoints: Vec<Breakpoint>,
    pub iterations: u64,
    pub work: u64,
}

impl Vertex {
    /// The value of a variable that is not basic.
    fn resting(&self, variable: usize) -> f64 {
        self.bounds[variable][usize::from(self.directions[variable] < 0)]
    }

    /// By how much the value at a position is above its bounds; negative if it is below them.
    #[inline]
    fn excess(&self, position: usize) -> f64 {
        let [lower, upper] = self.bounds[self.basis[position] as usize];
        let value = self.values[position];
        (value - upper).max(0.0) + (value - lower).min(0.0)
    }

    /// Takes `factor` times a column from the basic values.
    fn shift(&mut self, factor: f64, column: &Vector) {
        column.for_each(|position, value| {
            self.values[position] -= factor * value;
            if !std::mem::replace(&mut self.is_suspect[position], true) {
                self.suspects.push(position as u32);
            }
        });
    }

    /// The position that is furthest out of bounds, measured along its edge.
    fn leaving(&mut self) -> Option<usize> {
        let mut best = None;
        let mut most = 0.0;
        let mut kept = 0;
        for at in 0..self.suspects.len() {
            let position = self.suspects[at] as usize;
            let excess = self.excess(position);
            let is_out = excess.abs() > PRIMAL;
            self.suspects[kept] = position as u32;
            self.is_suspect[position] = is_out;
            kept += usize::from(is_out);
            if is_out & (excess * excess > most * self.weights[position]) {
                best = Some(position);
                most = excess * excess / self.weights[position];
            }
        }
        self.suspects.truncate(kept);
        best
    }
}

impl Simplex {
    /// With the least and the greatest sum of each row. Every option starts fixed at 0.
    /// [`refresh`](Self::refresh) must come before the first `run`.
    pub(super) fn new(columns: Arc<Columns>, sums: &[[f64; 2]]) -> Self {
        let options = columns.len();
        let rows = sums.len();
        let bounds = vec![[0.0; 2]; options + rows];
        let reduced = vec![0.0; options + rows];
        let directions = vec![0; options + rows];
        let mut simplex = Self {
            costs: vec![0.0; options + rows],
            vertex: Vertex {
                bounds,
                reduced,
                directions,
                ..Vertex::default()
            },
            factor: Factor::default(),
            factoring: 0,
            updating: 0,
            listed: Vec::new(),
            by_row: columns.transposed(rows, 0..0),
            inverse_row: Vector::new(rows),
            sign: 1.0,
            tableau_row: Vector::new(options + rows),
            entering: Vector::new(rows),
            flipped: Vector::new(rows),
            cross: Vector::new(rows),
            breakpoints: Vec::new(),
            iterations: 0,
            work: 0,
            columns,
        };
        sums.iter()
            .zip(0..)
            .for_each(|(&sums, row)| simplex.bound_row(row, sums));
        simplex.set_basis(&[]);
        simplex
    }

    fn options(&self) -> u32 {
        self.columns.len() as u32
    }

    fn rows(&self) -> usize {
        self.costs.len() - self.columns.len()
    }

    /// Fixes an option's variable, or frees it. `refresh` must follow.
    pub fn set(&mut self, variable: u32, value: Option<bool>) {
        self.vertex.bounds[variable as usize] = value.map_or([0.0, 1.0], |value| [value.into(); 2]);
    }

    /// Lets a variable range from 0 to a whole number. `refresh` must follow.
    pub fn set_range(&mut self, variable: u32, most: f64) {
        self.vertex.bounds[variable as usize] = [0.0, most];
    }

    /// Sets the least and the greatest sum of a row. `refresh` must follow.
    pub fn bound_row(&mut self, row: u32, [lo, hi]: [f64; 2]) {
        self.vertex.bounds[self.columns.len() + row as usize] = [-hi, -lo];
    }

    /// Fixes a variable if it rests at this value, which needs no refresh.
    pub fn hold(&mut self, variable: u32, value: bool) {
        if self.vertex.directions[variable as usize] == if value { -1 } else { 1 } {
            self.set(variable, Some(value));
            self.vertex.directions[variable as usize] = 0;
        }
    }

    pub fn basis(&self) -> Basis {
        self.vertex
            .basis
            .iter()
            .zip(&self.vertex.weights)
            .map(|(&variable, &weight)| (variable, weight as f32))
            .collect()
    }

    /// Factors a basis, mending it if it is short or singular. `refresh` must follow.
    pub fn set_basis(&mut self, basis: &[(u32, f32)]) {
        let (candidates, before): (Vec<u32>, _) =
            (basis.iter().map(|it| it.0).collect(), self.work);
        self.vertex.basis =
            self.factor
                .new_basis(&self.columns, self.rows(), &candidates, &mut self.work);
        // Until the refresh, the reduced costs are free to carry the weights to their new positions.
        let Vertex {
            basis: order,
            weights,
            reduced,
            ..
        } = &mut self.vertex;
        order
            .iter()
            .for_each(|&variable| reduced[variable as usize] = 1.0);
        basis
            .iter()
            .for_each(|&(variable, weight)| reduced[variable as usize] = weight.into());
        *weights = order
            .iter()
            .map(|&variable| reduced[variable as usize])
            .collect();
        self.factoring = self.work - before + self.refresh_work();
        self.updating = 0;
    }

    fn refresh_work(&self) -> u64 {
        (10 * self.costs.len() + 40 * self.listed.len() + 4 * self.by_row.size()) as u64
    }

    /// Works out the vertex afresh, from the basis, the bounds and the costs.
    pub fn refresh(&mut self) {
        let columns = self.columns.clone();
        let options = self.options();
        let prices = self.prices();
        let Vertex {
            basis,
            bounds,
            reduced,
            directions,
            ..
        } = &mut self.vertex;
        let mut movable = Vec::new();
        for (variable, at) in (0..bounds.len() as u32).zip(0..) {
            if bounds[at][0] == bounds[at][1] {
                directions[at] = 0;
                continue;
            }
            reduced[at] = self.costs[at]
                - match variable.checked_sub(options) {
                    Some(row) => prices[row as usize],
                    None => {
                        movable.push(variable);
                        columns.dot(variable, &prices)
                    }
                };
            directions[at] = if reduced[at] < -DUAL || reduced[at] <= DUAL && directions[at] < 0 {
                -1
            } else {
                1
            };
        }
        basis
            .iter()
            .for_each(|&variable| directions[variable as usize] = 0);
        let mut listed = self.listed.iter();
        if 4 * movable.len() < 3 * self.listed.len()
            || !movable
                .iter()
                .all(|variable| listed.any(|it| it == variable))
        {
            self.by_row = columns.transposed(self.rows(), movable.iter().copied());
            self.listed = movable;
            self.work += 12 * self.by_row.size() as u64;
        }
        self.work += self.refresh_work();
        self.find_values();
    }

    fn find_values(&mut self) {
        let mut sum = std::mem::take(&mut self.flipped);
        let mut objective = 0.0;
        let mut is_basic = vec![false; self.costs.len()];
        self.vertex
            .basis
            .iter()
            .for_each(|&variable| is_basic[variable as usize] = true);
        sum.clear();
        for variable in
            (0..self.costs.len()).filter(|&at| self.vertex.resting(at) != 0.0 && !is_basic[at])
        {
            objective += self.costs[variable] * self.vertex.resting(variable);
            self.add_column(&mut sum, -self.vertex.resting(variable), variable as u32);
        }
        self.work += self.factor.forward(&mut sum) + 5 * self.costs.len() as u64;
        let Vertex {
            basis,
            values,
            suspects,
            is_suspect,
            ..
        } = &mut self.vertex;
        *values = sum.values[..basis.len()].to_vec();
        *suspects = (0..basis.len() as u32).collect();
        *is_suspect = vec![true; basis.len()];
        objective += basis
            .iter()
            .zip(values)
            .map(|(&at, value)| self.costs[at as usize] * *value)
            .sum::<f64>();
        self.flipped = sum;
        self.vertex.objective = objective;
    }

    fn add_column(&self, vector: &mut Vector, factor: f64, variable: u32) {
        let placed = |(row, value): (u32, f64)| (self.factor.positions[row as usize], value);
        match variable.checked_sub(self.options()) {
            Some(row) => vector.add(factor, [placed((row, 1.0))].into_iter()),
            None => vector.add(factor, self.columns.entries(variable).map(placed)),
        }
    }

    /// The dual value of each row.
    pub fn prices(&mut self) -> Vec<f64> {
        self.cross.clear();
        self.cross.add(
            1.0,
            self.vertex
                .basis
                .iter()
                .zip(0..)
                .map(|(&variable, at)| (at, self.costs[variable as usize])),
        );
        self.work += self.factor.backward(&mut self.cross);
        self.factor
            .positions
            .iter()
            .map(|&at| self.cross.values[at as usize])
            .collect()
    }

    /// After [`LpStatus::Infeasible`], a direction in which the prices can go for ever, raising the objective.
    pub fn ray(&self) -> Vec<f64> {
        self.factor
            .positions
            .iter()
            .map(|&at| self.sign * self.inverse_row.values[at as usize])
            .collect()
    }

    pub fn objective(&self) -> f64 {
        self.vertex.objective
    }

    /// The options whose values are not 0, ascending.
    pub fn support(&self) -> Vec<(u32, f64)> {
        let mut values: Vec<f64> = (0..self.options() as usize)
            .map(|at| self.vertex.resting(at))
            .collect();
        for (&variable, &value) in self.vertex.basis.iter().zip(&self.vertex.values) {
            values
                .get_mut(variable as usize)
                .into_iter()
                .for_each(|it| *it = value);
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
            match self.iterate(cutoff) {
                Some(end) => return end,
                None if self.work >= until => return LpStatus::Unfinished,
                None => {}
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
            self.set(variable, Some(value));
            self.vertex.directions[variable as usize] = 0;
        }
        self.find_values();
        let gain = match (0..pivots).find_map(|_| self.iterate(cutoff)) {
            Some(LpStatus::Infeasible | LpStatus::Cutoff) => f64::INFINITY,
            _ => self.vertex.objective - vertex.objective,
        };
        self.factor.truncate(updates);
        self.work += 4 * self.costs.len() as u64;
        self.vertex = vertex;
        self.updating = updating;
        gain
    }

    /// One pivot, or the reason why there is none.
    fn iterate(&mut self, cutoff: f64) -> Option<LpStatus> {
        if self.vertex.objective > cutoff {
            return Some(LpStatus::Cutoff);
        }
        self.work += 500 + 10 * self.vertex.suspects.len() as u64;
        let Some(position) = self.vertex.leaving() else {
            return Some(LpStatus::Optimal);
        };
        let excess = self.vertex.excess(position);
        self.sign = excess.signum();
        self.iterations += 1;
        self.price_row(position);
        let Some(entering) = self.ratio_test(excess.abs()) else {
            return Some(LpStatus::Infeasible);
        };

        let Breakpoint {
            variable, pivot, ..
        } = self.breakpoints[entering];
        let mut column = std::mem::take(&mut self.entering);
        column.clear();
        self.add_column(&mut column, 1.0, variable);
        self.work += self.factor.forward(&mut column);
        self.entering = column;
        // The pivot has now been worked out from its row and from its column. If they differ, the factors are worn.
        if (self.entering.values[position].abs() - pivot).abs() > 1e-6 * pivot
            && self.factor.updates() > 0
        {
            self.updating = u64::MAX / 2;
            return None;
        }
        self.flip(entering);
        self.pivot(position, variable as usize);
        None
    }

    /// Works out the rows of the inverse and of the tableau at a position.
    fn price_row(&mut self, position: usize) {
        self.inverse_row.clear();
        self.inverse_row
            .add(1.0, [(position as u32, 1.0)].into_iter());
        self.work += self.factor.backward(&mut self.inverse_row);
        self.tableau_row.reset(
            self.inverse_row.count() * self.by_row.size()
                > self.costs.len() * self.vertex.basis.len() / 3,
        );
        let options = self.options();
        self.inverse_row.for_each(|at, value| {
            let row = self.factor.rows[at];
            let length = self.by_row.add_to(&mut self.tableau_row, value, row);
            self.tableau_row
                .add(value, [(options + row, 1.0)].into_iter());
            self.work += 30 + 2 * length as u64;
        });
        self.work += 6 * self.tableau_row.count() as u64 + self.costs.len() as u64 / 8;
    }

    /// Finds the breakpoint at which the objective stops rising. Those before it are to be flipped.
    fn ratio_test(&mut self, excess: f64) -> Option<usize> {
        let Vertex {
            bounds,
            reduced,
            directions,
            ..
        } = &self.vertex;
        let breakpoints = &mut self.breakpoints;
        let range = |variable: usize| bounds[variable][1] - bounds[variable][0];
        // No step passes a variable that can take up the whole excess by itself. Which variables are
        // breakpoints cannot be foreseen, so each is stored and then counted or not.
        let mut longest = f64::MAX;
        let mut count = 0;
        let sign = self.sign;
        breakpoints.resize(self.costs.len() + 1, Breakpoint::default());
        self.tableau_row.for_each(|at, value| {
            let direction = f64::from(directions[at]);
            let pivot = sign * direction * value;
            let distance = direction * reduced[at];
            let is_near = (pivot > PIVOT) & (distance <= longest * pivot);
            breakpoints[count] = Breakpoint {
                ratio: distance,
                pivot,
                variable: at as u32,
            };
            count += usize::from(is_near);
            if is_near & (pivot >= excess) {
                longest = distance.max(0.0) / pivot;
            }
        });
        let breakpoints = &mut breakpoints[..count];
        breakpoints
            .iter_mut()
            .for_each(|it| it.ratio = it.ratio.max(0.0) / it.pivot);
        self.work += 20 * count as u64;
        let order = |a: &Breakpoint, b: &Breakpoint| {
            a.ratio
                .total_cmp(&b.ratio)
                .then(a.variable.cmp(&b.variable))
        };
        let mut slope = excess;
        let mut sorted = 0;
        let mut largest = 0.0_f64;
        for at in 0..breakpoints.len() {
            if at == sorted {
                sorted = (4 * sorted + 8).min(breakpoints.len());
                breakpoints[at..].select_nth_unstable_by(sorted - at - 1, order);
                breakpoints[at..sorted].sort_unstable_by(order);
            }
            slope -= breakpoints[at].pivot * range(breakpoints[at].variable as usize);
            largest = largest.max(breakpoints[at].pivot);
            if slope <= PRIMAL {
                // A shorter step is better than a small pivot.
                return breakpoints[..=at]
                    .iter()
                    .rposition(|it| it.pivot >= 0.1 * largest);
            }
        }
        None
    }

    /// Moves the variables of the first breakpoints to their other bounds.
    fn flip(&mut self, count: usize) {
        if count > 0 {
            let mut sum = std::mem::take(&mut self.flipped);
            sum.clear();
            for at in 0..count {
                let variable = self.breakpoints[at].variable as usize;
                let before = self.vertex.resting(variable);
                self.vertex.directions[variable] *= -1;
                let change = self.vertex.resting(variable) - before;
                self.vertex.objective += self.vertex.reduced[variable] * change;
                self.add_column(&mut sum, change, variable as u32);
            }
            self.work += self.factor.forward(&mut sum) + 100 * count as u64;
            self.vertex.shift(1.0, &sum);
            self.flipped = sum;
        }
    }

    /// Exchanges the variable at a position for the one whose column is in `entering`.
    fn pivot(&mut self, position: usize, variable: usize) {
        let Self {
            vertex,
            entering,
            cross,
            ..
        } = self;
        let leaving = vertex.basis[position] as usize;
        let pivot = entering.values[position];
        let mut weight = 0.0;
        cross.clear();
        self.inverse_row.for_each(|at, value| {
            weight += value * value;
            cross.add(value, [(at as u32, 1.0)].into_iter());
        });
        self.work += self.factor.forward(cross) + 25 * entering.count() as u64;
        entering.for_each(|at, value| {
            let ratio = value / pivot;
            vertex.weights[at] =
                (vertex.weights[at] + ratio * (ratio * weight - 2.0 * cross.values[at])).max(1e-4);
        });
        vertex.weights[position] = (weight / (pivot * pivot)).max(1e-4);

        let [lower, upper] = vertex.bounds[leaving];
        let primal_step =
            (vertex.values[position] - if self.sign > 0.0 { upper } else { lower }) / pivot;
        let dual_step = vertex.reduced[variable] / pivot;
        vertex.objective += vertex.reduced[variable] * primal_step;
        vertex.shift(primal_step, entering);
        vertex.values[position] = vertex.resting(variable) + primal_step;
        self.tableau_row.take_from(dual_step, &mut vertex.reduced);
        vertex.reduced[leaving] = -dual_step;
        vertex.directions[leaving] = if lower == upper { 0 } else { -self.sign as i8 };
        vertex.directions[variable] = 0;
        vertex.basis[position] = variable as u32;
        self.factor.update(position, entering);
        self.updating += 5 * self.factor.update_work();
    }
}
