//! The basis as `L D U`, by Markowitz's rule, and the pivots since then in product form.
//!
//! Rows and columns are both renumbered in the order of elimination, so every solve works in place on
//! one vector of *positions*.

use std::ops::Range;

use super::columns::Columns;
use super::sparse::{Matrix, Vector};
use crate::tuning::lp::{SEARCHED, SMALLEST, THRESHOLD};

#[derive(Clone, Default)]
pub(super) struct Factor {
    /// The position of each row, and the row at each position.
    pub positions: Vec<u32>,
    pub rows: Vec<u32>,
    lower_columns: Matrix,
    lower_rows: Matrix,
    upper_columns: Matrix,
    upper_rows: Matrix,
    reciprocals: Vec<f64>,
    etas: Vec<Eta>,
    /// The columns of the etas, without their pivots: as lists, or whole where that is quicker.
    sparse: Matrix,
    dense: Vec<f64>,
    active: Active,
}

/// A pivot since the factoring.
#[derive(Clone)]
struct Eta {
    position: usize,
    reciprocal: f64,
    /// Its column in `dense`, if it is there.
    whole: Range<usize>,
}

/// The part of the basis that is still to be eliminated. A column is numbered by its place among the candidates.
#[derive(Clone, Default)]
struct Active {
    columns: Vec<Vec<(u32, f64)>>,
    rows: Vec<Vec<u32>>,
    /// The entries of the rows whose slacks are candidates.
    slack_rows: Vec<Vec<(u32, f64)>>,
    /// Columns by their length, and rows of length one, as they once were: stale ones are skipped.
    by_length: Vec<Vec<u32>>,
    single_rows: Vec<u32>,
    /// The multipliers of the present pivot, by row.
    multipliers: Vec<f64>,
}

impl Factor {
    /// Factors as many of the candidates as are independent, with slack variables to make up the rest.
    /// Gives the variable at each position, and adds to `work`. The slack of row `i` is variable `slacks + i`.
    pub fn new_basis(
        &mut self,
        matrix: &Columns,
        size: usize,
        candidates: &[u32],
        work: &mut u64,
    ) -> Vec<u32> {
        let slacks = matrix.len() as u32;
        let mut basis = Vec::with_capacity(size);
        let mut places = vec![u32::MAX; candidates.len()];
        self.positions.clear();
        self.positions.resize(size, u32::MAX);
        self.rows.clear();
        self.reciprocals.clear();
        self.truncate(0);
        self.lower_columns.truncate(0);
        self.upper_rows.truncate(0);
        self.active.load(matrix, size, candidates);
        for row in candidates
            .iter()
            .filter_map(|variable| variable.checked_sub(slacks))
        {
            self.upper_rows
                .entries
                .append(&mut self.active.slack_rows[row as usize]);
            self.end_pivot(row, 1.0);
            basis.push(slacks + row);
        }
        while let Some((row, column)) = self.active.pick() {
            let pivot = self.active.eliminate(
                row,
                column,
                &mut self.lower_columns,
                &mut self.upper_rows,
                work,
            );
            places[column as usize] = basis.len() as u32;
            self.end_pivot(row, pivot);
            basis.push(candidates[column as usize]);
        }
        for row in 0..size as u32 {
            if self.positions[row as usize] == u32::MAX {
                self.end_pivot(row, 1.0);
                basis.push(slacks + row);
            }
        }
        self.lower_columns
            .entries
            .iter_mut()
            .for_each(|entry| entry.0 = self.positions[entry.0 as usize]);
        for entry in &mut self.upper_rows.entries {
            // A dependent column has left the basis, so its entries become harmless zeros.
            *entry = if places[entry.0 as usize] == u32::MAX {
                (0, 0.0)
            } else {
                (places[entry.0 as usize], entry.1)
            };
        }
        self.lower_rows.transpose(&self.lower_columns);
        self.upper_columns.transpose(&self.upper_rows);
        *work += (120 * size + 60 * (self.lower_rows.entries.len() + self.upper_rows.entries.len()))
            as u64;
        basis
    }

    fn end_pivot(&mut self, row: u32, pivot: f64) {
        self.positions[row as usize] = self.rows.len() as u32;
        self.rows.push(row);
        self.reciprocals.push(1.0 / pivot);
        self.lower_columns.end_list();
        self.upper_rows.end_list();
    }

    /// Multiplies a column by the inverse of the basis (FTRAN), and returns the work.
    pub fn forward(&self, vector: &mut Vector) -> u64 {
        let mut work = vector.solve::<true>(&self.lower_columns, |at| self.reciprocals[at]);
        work += vector.solve::<false>(&self.upper_columns, |_| 1.0);
        for (at, eta) in self.etas.iter().enumerate() {
            let value = vector.values[eta.position] * eta.reciprocal;
            if value != 0.0 {
                vector.values[eta.position] = value;
                match &self.dense[eta.whole.clone()] {
                    [] => vector.add(-value, self.sparse.get(at).iter().copied()),
                    whole => vector.add_all(-value, whole),
                }
                work += (20 + 3 * self.sparse.get(at).len() + eta.whole.len() / 2) as u64;
            }
        }
        vector.tidy();
        work + 4 * (self.updates() + vector.count()) as u64
    }

    /// Multiplies a row by the inverse of the basis (BTRAN), and returns the work.
    pub fn backward(&self, vector: &mut Vector) -> u64 {
        for (at, eta) in self.etas.iter().enumerate().rev() {
            // Several sums in a fixed order, so that the additions need not wait for each other.
            let (pairs, last) = self.sparse.get(at).as_chunks::<2>();
            let mut sums = [0.0; 8];
            let product = |(at, value): (u32, f64)| value * vector.values[at as usize];
            pairs
                .iter()
                .for_each(|pair| (0..2).for_each(|at| sums[at] += product(pair[at])));
            last.iter().for_each(|&entry| sums[0] += product(entry));
            for (a, b) in self.dense[eta.whole.clone()]
                .as_chunks::<8>()
                .0
                .iter()
                .zip(vector.values.as_chunks::<8>().0)
            {
                (0..8).for_each(|at| sums[at] += a[at] * b[at]);
            }
            let value = (std::mem::take(&mut vector.values[eta.position])
                - sums.iter().sum::<f64>())
                * eta.reciprocal;
            if value != 0.0 {
                vector.add(value, [(eta.position as u32, 1.0)].into_iter());
            }
        }
        let mut work = vector.solve::<true>(&self.upper_rows, |at| self.reciprocals[at]);
        work += vector.solve::<false>(&self.lower_rows, |_| 1.0);
        vector.tidy();
        work + self.update_work() + 4 * vector.count() as u64
    }

    /// Puts a column, which `forward` has solved, at this position of the basis.
    pub fn update(&mut self, position: usize, column: &Vector) {
        let start = self.dense.len();
        if 5 * column.count() > column.values.len() {
            self.dense.extend_from_slice(&column.values);
            self.dense[start + position] = 0.0;
        } else {
            column.for_each(|at, value| {
                self.sparse
                    .entries
                    .extend((at != position).then_some((at as u32, value)))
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
        self.dense
            .truncate(self.etas.last().map_or(0, |eta| eta.whole.end));
    }
}

impl Active {
    /// Rows whose slack is a candidate are left out of the columns, since they are eliminated first.
    fn load(&mut self, matrix: &Columns, size: usize, candidates: &[u32]) {
        let slacks = matrix.len() as u32;
        let mut has_slack = vec![false; size];
        candidates
            .iter()
            .filter_map(|it| it.checked_sub(slacks))
            .for_each(|row| has_slack[row as usize] = true);
        self.columns.resize_with(candidates.len(), Vec::new);
        self.columns.iter_mut().for_each(Vec::clear);
        self.rows.resize_with(size, Vec::new);
        self.rows.iter_mut().for_each(Vec::clear);
        self.slack_rows.resize_with(size, Vec::new);
        self.multipliers.resize(size, 0.0);
        for (&variable, column) in candidates
            .iter()
            .zip(0..)
            .filter(|&(&variable, _)| variable < slacks)
        {
            for (row, value) in matrix.entries(variable) {
                if has_slack[row as usize] {
                    self.slack_rows[row as usize].push((column, value));
                } else {
                    self.rows[row as usize].push(column);
                    self.columns[column as usize].push((row, value));
                }
            }
            self.file(column);
        }
        self.single_rows
            .extend((0..size as u32).filter(|&row| self.rows[row as usize].len() == 1));
    }

    fn file(&mut self, column: u32) {
        let length = self.columns[column as usize].len();
        self.by_length
            .resize_with(self.by_length.len().max(length + 1), Vec::new);
        self.by_length[length].extend((length > 0).then_some(column));
    }

    /// The entries of a column that are large enough to be pivots.
    fn stable(column: &[(u32, f64)]) -> impl Iterator<Item = u32> {
        let least = column.iter().fold(SMALLEST, |least, entry| {
            least.max(THRESHOLD * entry.1.abs())
        });
        column
            .iter()
            .filter(move |entry| entry.1.abs() >= least)
            .map(|entry| entry.0)
    }

    /// The row and the column of a stable pivot that makes little fill-in.
    fn pick(&mut self) -> Option<(u32, u32)> {
        while let Some(row) = self.single_rows.pop() {
            if let [column] = self.rows[row as usize][..]
                && Self::stable(&self.columns[column as usize]).any(|it| it == row)
            {
                return Some((row, column));
            }
        }
        let mut best = None;
        let mut searched = 0;
        for (length, columns) in self.by_length.iter_mut().enumerate() {
            for at in (0..columns.len()).rev() {
                let column = columns[at];
                let entries = &self.columns[columns[at] as usize];
                let shortest =
                    || Self::stable(entries).min_by_key(|&row| self.rows[row as usize].len());
                let Some(row) = (entries.len() == length).then(shortest).flatten() else {
                    columns.swap_remove(at);
                    continue;
                };
                let fill = (length - 1) * (self.rows[row as usize].len() - 1);
                best = best.into_iter().chain([(fill, row, column)]).min();
                searched += 1;
                if fill <= 1 || searched == SEARCHED {
                    return best.map(|(_, row, column)| (row, column));
                }
            }
        }
        best.map(|(_, row, column)| (row, column))
    }

    /// Eliminates on a pivot, pushes its column of `L` and its row of `U`, and gives its value.
    fn eliminate(
        &mut self,
        row: u32,
        column: u32,
        lower: &mut Matrix,
        upper: &mut Matrix,
        work: &mut u64,
    ) -> f64 {
        let take = |entries: &mut Vec<(u32, f64)>| {
            let at = entries
                .iter()
                .position(|entry| entry.0 == row)
                .expect("rows and columns agree");
            entries.swap_remove(at).1
        };
        let pivot = take(&mut self.columns[column as usize]);
        let start = lower.entries.len();
        lower.entries.extend(
            self.columns[column as usize]
                .drain(..)
                .map(|(row, value)| (row, value / pivot)),
        );
        let below = &lower.entries[start..];
        let mut others = std::mem::take(&mut self.rows[row as usize]);
        for other in others.drain(..).filter(|&other| other != column) {
            let entries = &mut self.columns[other as usize];
            let factor = take(entries);
            upper.entries.push((other, factor / pivot));
            *work += 40 + 5 * (entries.len() + below.len()) as u64;
            below
                .iter()
                .for_each(|&(row, value)| self.multipliers[row as usize] = value);
            for entry in entries.iter_mut() {
                entry.1 -= factor * std::mem::take(&mut self.multipliers[entry.0 as usize]);
            }
            for &(row, value) in below {
                if std::mem::take(&mut self.multipliers[row as usize]) != 0.0 {
                    entries.push((row, -factor * value));
                    self.rows[row as usize].push(other);
                }
            }
            self.file(other);
        }
        self.rows[row as usize] = others;
        for &(row, _) in below {
            let columns = &mut self.rows[row as usize];
            columns.swap_remove(
                columns
                    .iter()
                    .position(|&it| it == column)
                    .expect("rows and columns agree"),
            );
            self.single_rows.extend((columns.len() == 1).then_some(row));
        }
        pivot
    }
}
