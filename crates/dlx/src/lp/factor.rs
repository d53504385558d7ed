//! The basis as `L D U`, by Markowitz's rule, and the pivots since then in product form.
//!
//! Rows and columns are both renumbered in the order of elimination, so every solve works in place on
//! one vector of *positions*.

use std::ops::Range;

use super::columns::Columns;
use super::markowitz::{ActiveMatrix, PivotAt};
use super::sparse::{Matrix, Vector};

/// A row or a column that has no position yet.
const UNPLACED: u32 = u32::MAX;
/// The column of an update is kept whole if more than one entry in so many may not be zero.
const DENSE: usize = 5;

#[derive(Clone, Default)]
pub(super) struct Factor {
    /// The position of each row.
    pub positions: Vec<u32>,
    /// The row at each position.
    pub rows: Vec<u32>,
    /// `L` and `U` are each kept both ways, so that every solve can skip the zeros of its vector.
    lower_columns: Matrix,
    lower_rows: Matrix,
    upper_columns: Matrix,
    upper_rows: Matrix,
    /// The inverse of `D`.
    reciprocals: Vec<f64>,
    etas: Vec<Eta>,
    /// The columns of the etas, without their pivots: as lists, or whole where that is quicker.
    sparse: Matrix,
    dense: Vec<f64>,
    active: ActiveMatrix,
}

/// A pivot since the factoring.
#[derive(Clone)]
struct Eta {
    position: usize,
    reciprocal: f64,
    /// Its column in `dense`. This is empty if the column is in `sparse`.
    whole: Range<usize>,
}

impl Factor {
    /// Factors as many of the candidates as are independent, with slack variables to make up the rest.
    /// Gives the variable at each position, and adds to `work`. The slacks are numbered on from the columns, by row.
    pub fn new_basis(
        &mut self,
        matrix: &Columns,
        size: usize,
        candidates: &[u32],
        work: &mut u64,
    ) -> Vec<u32> {
        self.clear(size);
        self.active.load(matrix, size, candidates);
        let first_slack = matrix.len() as u32;
        let mut basis = Vec::with_capacity(size);

        // The slacks go first, since they need no elimination.
        for &variable in candidates {
            if let Some(row) = variable.checked_sub(first_slack) {
                self.active.move_slack_row(row, &mut self.upper_rows);
                self.end_pivot(row, 1.0);
                basis.push(variable);
            }
        }

        let mut column_positions = vec![UNPLACED; candidates.len()];
        while let Some(at) = self.active.pick() {
            let pivot =
                self.active
                    .eliminate(at, &mut self.lower_columns, &mut self.upper_rows, work);
            let PivotAt { row, column } = at;
            column_positions[column as usize] = basis.len() as u32;
            self.end_pivot(row, pivot);
            basis.push(candidates[column as usize]);
        }

        // A row that has had no pivot gets its slack.
        for row in 0..size as u32 {
            if self.positions[row as usize] == UNPLACED {
                self.end_pivot(row, 1.0);
                basis.push(first_slack + row);
            }
        }

        self.renumber(&column_positions);
        self.lower_rows.transpose(&self.lower_columns);
        self.upper_columns.transpose(&self.upper_rows);
        let entries = self.lower_rows.entries.len() + self.upper_rows.entries.len();
        *work += (120 * size + 60 * entries) as u64;
        basis
    }

    fn clear(&mut self, size: usize) {
        self.positions.clear();
        self.positions.resize(size, UNPLACED);
        self.rows.clear();
        self.reciprocals.clear();
        self.truncate(0);
        self.lower_columns.truncate(0);
        self.upper_rows.truncate(0);
    }

    /// Gives a row the next position, and closes the column of `L` and the row of `U` there.
    fn end_pivot(&mut self, row: u32, pivot: f64) {
        self.positions[row as usize] = self.rows.len() as u32;
        self.rows.push(row);
        self.reciprocals.push(1.0 / pivot);
        self.lower_columns.end_list();
        self.upper_rows.end_list();
    }

    /// Replaces the rows in `L` and the columns in `U` by their positions.
    fn renumber(&mut self, column_positions: &[u32]) {
        for (row, _) in &mut self.lower_columns.entries {
            *row = self.positions[*row as usize];
        }
        for (column, value) in &mut self.upper_rows.entries {
            *column = column_positions[*column as usize];
            // A dependent column has left the basis, so its entries become harmless zeros.
            if *column == UNPLACED {
                *column = 0;
                *value = 0.0;
            }
        }
    }

    /// Multiplies a column by the inverse of the basis (FTRAN), and returns the work.
    pub fn forward(&self, vector: &mut Vector) -> u64 {
        let mut work = vector.solve::<true>(&self.lower_columns, |at| self.reciprocals[at]);
        work += vector.solve::<false>(&self.upper_columns, |_| 1.0);

        for (nth, eta) in self.etas.iter().enumerate() {
            let value = vector.values[eta.position] * eta.reciprocal;
            if value == 0.0 {
                continue;
            }
            vector.values[eta.position] = value;
            let list = self.sparse.get(nth);
            if eta.whole.is_empty() {
                vector.add(-value, list.iter().copied());
            } else {
                vector.add_all(-value, &self.dense[eta.whole.clone()]);
            }
            work += (20 + 3 * list.len() + eta.whole.len() / 2) as u64;
        }
        vector.tidy();
        work + 4 * (self.updates() + vector.count()) as u64
    }

    /// Multiplies a row by the inverse of the basis (BTRAN), and returns the work.
    pub fn backward(&self, vector: &mut Vector) -> u64 {
        for (nth, eta) in self.etas.iter().enumerate().rev() {
            let product = self.eta_dot(nth, &vector.values);
            let value = (vector.values[eta.position] - product) * eta.reciprocal;
            vector.values[eta.position] = 0.0;
            if value != 0.0 {
                vector.add_at(eta.position as u32, value);
            }
        }

        let mut work = vector.solve::<true>(&self.upper_rows, |at| self.reciprocals[at]);
        work += vector.solve::<false>(&self.lower_rows, |_| 1.0);
        vector.tidy();
        work + self.update_work() + 4 * vector.count() as u64
    }

    /// The product of an eta's column with a vector.
    /// It keeps several sums, in a fixed order, so that the additions need not wait for each other.
    #[inline(always)]
    fn eta_dot(&self, nth: usize, values: &[f64]) -> f64 {
        const LANES: usize = 8;
        let mut sums = [0.0; LANES];

        let product = |(at, value): (u32, f64)| value * values[at as usize];
        let (pairs, last) = self.sparse.get(nth).as_chunks::<2>();
        for &[first, second] in pairs {
            sums[0] += product(first);
            sums[1] += product(second);
        }
        for &entry in last {
            sums[0] += product(entry);
        }

        let whole = &self.dense[self.etas[nth].whole.clone()];
        let (own_chunks, _) = whole.as_chunks::<LANES>();
        let (other_chunks, _) = values.as_chunks::<LANES>();
        for (own, other) in own_chunks.iter().zip(other_chunks) {
            for lane in 0..LANES {
                sums[lane] += own[lane] * other[lane];
            }
        }
        sums.iter().sum()
    }

    /// Puts a column, which `forward` has solved, at this position of the basis.
    pub fn update(&mut self, position: usize, column: &Vector) {
        let start = self.dense.len();
        if DENSE * column.count() > column.values.len() {
            self.dense.extend_from_slice(&column.values);
            self.dense[start + position] = 0.0;
        } else {
            column.for_each(|at, value| {
                if at != position {
                    self.sparse.entries.push((at as u32, value));
                }
            });
        }
        self.sparse.end_list();
        self.etas.push(Eta {
            position,
            reciprocal: 1.0 / column.values[position],
            whole: start..self.dense.len(),
        });
    }

    pub fn updates(&self) -> usize {
        self.etas.len()
    }

    /// What the updates add to one solve.
    pub fn update_work(&self) -> u64 {
        (30 * self.updates() + 2 * self.sparse.entries.len() + self.dense.len() / 2) as u64
    }

    /// Takes back all but the first updates.
    pub fn truncate(&mut self, updates: usize) {
        self.etas.truncate(updates);
        self.sparse.truncate(updates);
        let end = self.etas.last().map_or(0, |eta| eta.whole.end);
        self.dense.truncate(end);
    }
}
