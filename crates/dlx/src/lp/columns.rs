//! The coefficients of a linear program.

use super::sparse::Vector;
use crate::propagate::Lists;

/// A sparse matrix, by columns. Most are all ones, and those keep no values.
#[derive(Clone, Default)]
pub(super) struct Columns {
    lists: Lists,
    /// Empty, or one for each entry of the lists.
    values: Vec<f64>,
}

impl Columns {
    /// Adds a column, as its rows and its coefficients there.
    pub fn push(&mut self, entries: impl IntoIterator<Item = (u32, f64)>) {
        for (row, value) in entries {
            if value != 1.0 || !self.values.is_empty() {
                // At the first value that is not 1, this fills in all the earlier ones.
                self.values.resize(self.lists.size(), 1.0);
                self.values.push(value);
            }
            self.lists.push_value(row);
        }
        self.lists.end_list();
    }

    pub fn len(&self) -> usize {
        self.lists.len()
    }

    /// The number of its entries.
    pub fn size(&self) -> usize {
        self.lists.size()
    }

    /// The rows of a column, and their values unless all are 1.
    #[inline(always)]
    fn get(&self, column: u32) -> (&[u32], &[f64]) {
        let rows = self.lists.get(column);
        let values = self.values.get(self.lists.span(column)).unwrap_or(&[]);
        (rows, values)
    }

    #[inline(always)]
    pub fn entries(&self, column: u32) -> impl ExactSizeIterator<Item = (u32, f64)> {
        let (rows, values) = self.get(column);
        rows.iter()
            .enumerate()
            .map(|(at, &row)| (row, values.get(at).copied().unwrap_or(1.0)))
    }

    /// The product of a column with a vector of prices.
    #[inline(always)]
    pub fn dot(&self, column: u32, prices: &[f64]) -> f64 {
        let (rows, values) = self.get(column);
        let prices = rows.iter().map(|&row| prices[row as usize]);
        if values.is_empty() {
            prices.sum()
        } else {
            prices.zip(values).map(|(price, value)| value * price).sum()
        }
    }

    /// Adds `factor` times a column to a vector, and gives the length of the column.
    #[inline(always)]
    pub fn add_to(&self, vector: &mut Vector, factor: f64, column: u32) -> usize {
        let (rows, values) = self.get(column);
        match values {
            [] => vector.add(factor, rows.iter().map(|&row| (row, 1.0))),
            _ => vector.add(factor, rows.iter().copied().zip(values.iter().copied())),
        }
        rows.len()
    }

    /// The matrix by its rows, with only these columns, which ascend.
    pub fn transposed(&self, rows: usize, among: impl Iterator<Item = u32> + Clone) -> Self {
        let lists = self.lists.transposed(rows, among.clone());
        let mut values = Vec::new();
        if !self.values.is_empty() {
            let mut next = Vec::from_iter((0..rows as u32).map(|row| lists.span(row).start));
            values.resize(lists.size(), 0.0);
            for (row, value) in among.flat_map(|column| self.entries(column)) {
                values[next[row as usize]] = value;
                next[row as usize] += 1;
            }
        }
        Self { lists, values }
    }
}
