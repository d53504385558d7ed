//! Sparse Gaussian elimination by Markowitz's rule: of the pivots that are large enough, take one whose row and column are
//! short, since that fills in few new entries.

use super::columns::Columns;
use super::sparse::Matrix;
use crate::tuning::lp::{SEARCHED, SMALLEST, THRESHOLD};

const CONSISTENT: &str = "rows and columns agree";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct PivotAt {
    pub row: u32,
    pub column: u32,
}

/// The part of the basis that is still to be eliminated. A column is numbered by its place among the candidates.
#[derive(Clone, Default)]
pub(super) struct ActiveMatrix {
    /// The rows of each column, with their values.
    columns: Vec<Vec<(u32, f64)>>,
    /// The columns of each row.
    rows: Vec<Vec<u32>>,
    /// The entries of the rows whose slacks are candidates.
    slack_rows: Vec<Vec<(u32, f64)>>,
    /// The columns by their length, and the rows of length one. Neither list is kept up to date, so stale entries are skipped.
    by_length: Vec<Vec<u32>>,
    single_rows: Vec<u32>,
    /// The multipliers of the present pivot, by row. All are 0 between two uses.
    multipliers: Vec<f64>,
}

/// Makes `count` empty lists, and keeps the memory of those that are there.
fn reset_lists<T>(lists: &mut Vec<Vec<T>>, count: usize) {
    lists.resize_with(count, Vec::new);
    for list in lists {
        list.clear();
    }
}

/// The rows in which a column is large enough for a pivot.
fn stable_rows(column: &[(u32, f64)]) -> impl Iterator<Item = u32> {
    let mut least = SMALLEST;
    for &(_, value) in column {
        least = least.max(THRESHOLD * value.abs());
    }
    column
        .iter()
        .filter(move |(_, value)| value.abs() >= least)
        .map(|&(row, _)| row)
}

/// Takes a row's entry out of a column, and gives its value.
fn remove_entry(column: &mut Vec<(u32, f64)>, row: u32) -> f64 {
    let at = column.iter().position(|&(other, _)| other == row);
    let (_, value) = column.swap_remove(at.expect(CONSISTENT));
    value
}

impl ActiveMatrix {
    /// Rows whose slack is a candidate are left out of the columns, since they are eliminated first.
    pub fn load(&mut self, matrix: &Columns, size: usize, candidates: &[u32]) {
        let first_slack = matrix.len() as u32;
        let mut has_slack = vec![false; size];
        for &variable in candidates {
            if let Some(row) = variable.checked_sub(first_slack) {
                has_slack[row as usize] = true;
            }
        }
        reset_lists(&mut self.columns, candidates.len());
        reset_lists(&mut self.rows, size);
        self.slack_rows.resize_with(size, Vec::new);
        self.multipliers.resize(size, 0.0);

        for (column, &variable) in (0..).zip(candidates) {
            if variable >= first_slack {
                continue;
            }
            for (row, value) in matrix.entries(variable) {
                if has_slack[row as usize] {
                    self.slack_rows[row as usize].push((column, value));
                } else {
                    self.rows[row as usize].push(column);
                    self.columns[column as usize].push((row, value));
                }
            }
            self.file_by_length(column);
        }
        for row in 0..size as u32 {
            if self.rows[row as usize].len() == 1 {
                self.single_rows.push(row);
            }
        }
    }

    /// Pushes the row of a slack as its row of `U`.
    pub fn move_slack_row(&mut self, row: u32, upper: &mut Matrix) {
        upper.entries.append(&mut self.slack_rows[row as usize]);
    }

    fn file_by_length(&mut self, column: u32) {
        let length = self.columns[column as usize].len();
        if self.by_length.len() <= length {
            self.by_length.resize_with(length + 1, Vec::new);
        }
        if length > 0 {
            self.by_length[length].push(column);
        }
    }

    /// A stable pivot that makes little fill-in, unless none is left.
    pub fn pick(&mut self) -> Option<PivotAt> {
        self.pick_single_row()
            .or_else(|| self.pick_in_short_columns())
    }

    /// A pivot that is alone in its row makes no fill-in at all.
    fn pick_single_row(&mut self) -> Option<PivotAt> {
        while let Some(row) = self.single_rows.pop() {
            if let [column] = self.rows[row as usize][..]
                && stable_rows(&self.columns[column as usize]).any(|stable| stable == row)
            {
                return Some(PivotAt { row, column });
            }
        }
        None
    }

    /// The best pivot of a few of the shortest columns.
    fn pick_in_short_columns(&mut self) -> Option<PivotAt> {
        let row_length = |row: u32| self.rows[row as usize].len();
        let mut best = None;
        let mut searched = 0;
        'search: for (length, columns) in self.by_length.iter_mut().enumerate() {
            for at in (0..columns.len()).rev() {
                let column = columns[at];
                let entries = &self.columns[column as usize];
                if entries.len() != length {
                    columns.swap_remove(at);
                    continue;
                }
                let Some(row) = stable_rows(entries).min_by_key(|&row| row_length(row)) else {
                    columns.swap_remove(at);
                    continue;
                };

                let fill = (length - 1) * (row_length(row) - 1);
                let candidate = (fill, PivotAt { row, column });
                if best.is_none_or(|best| candidate < best) {
                    best = Some(candidate);
                }
                searched += 1;
                if fill <= 1 || searched == SEARCHED {
                    break 'search;
                }
            }
        }
        best.map(|(_, pivot)| pivot)
    }

    /// Eliminates on a pivot, pushes its column of `L` and its row of `U`, and gives its value.
    pub fn eliminate(
        &mut self,
        PivotAt { row, column }: PivotAt,
        lower: &mut Matrix,
        upper: &mut Matrix,
        work: &mut u64,
    ) -> f64 {
        let pivot = remove_entry(&mut self.columns[column as usize], row);
        let start = lower.entries.len();
        for (other_row, value) in self.columns[column as usize].drain(..) {
            lower.entries.push((other_row, value / pivot));
        }
        let below = &lower.entries[start..];

        // The list of the pivot's row is put back empty, for the sake of its memory.
        let mut others = std::mem::take(&mut self.rows[row as usize]);
        for other in others.drain(..).filter(|&other| other != column) {
            let factor = remove_entry(&mut self.columns[other as usize], row);
            upper.entries.push((other, factor / pivot));
            *work += 40 + 5 * (self.columns[other as usize].len() + below.len()) as u64;
            self.subtract(other, factor, below);
            self.file_by_length(other);
        }
        self.rows[row as usize] = others;

        for &(other_row, _) in below {
            self.remove_from_row(other_row, column);
        }
        pivot
    }

    /// Takes `factor` times the multipliers in `below` from a column.
    #[inline]
    fn subtract(&mut self, column: u32, factor: f64, below: &[(u32, f64)]) {
        for &(row, multiplier) in below {
            self.multipliers[row as usize] = multiplier;
        }
        let entries = &mut self.columns[column as usize];
        for (row, value) in entries.iter_mut() {
            *value -= factor * self.multipliers[*row as usize];
            self.multipliers[*row as usize] = 0.0;
        }
        // The multipliers that are still there have met no entry, so they are the fill-in.
        for &(row, multiplier) in below {
            if self.multipliers[row as usize] != 0.0 {
                entries.push((row, -factor * multiplier));
                self.rows[row as usize].push(column);
            }
            self.multipliers[row as usize] = 0.0;
        }
    }

    fn remove_from_row(&mut self, row: u32, column: u32) {
        let columns = &mut self.rows[row as usize];
        let at = columns.iter().position(|&other| other == column);
        columns.swap_remove(at.expect(CONSISTENT));
        if columns.len() == 1 {
            self.single_rows.push(row);
        }
    }
}
