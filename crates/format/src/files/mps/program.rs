//! A linear program, as an MPS file states it.

use indexmap::IndexMap;

use crate::files::decimal::Decimal;
use crate::files::fault::Fault;
use crate::text::ReadError;

/// In the order of the file.
pub(super) type Named<T> = IndexMap<Box<str>, T, foldhash::fast::RandomState>;

#[derive(Default)]
pub(super) struct Program {
    pub rows: Named<Row>,
    pub columns: Named<Column>,
    pub constant: Option<Decimal>,
    pub is_maximising: bool,
    /// The first line that solvers read in different ways. The program has it as if it meant just what it says.
    pub doubt: Option<ReadError<Fault>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    AtMost,
    AtLeast,
}

pub(super) struct Row {
    pub line: usize,
    pub relation: Relation,
    /// Its right-hand side.
    pub side: Option<f64>,
    /// Its entry in `RANGES`.
    pub width: Option<f64>,
    /// Columns, with coefficients that are not 0.
    pub terms: Vec<(usize, f64)>,
}

impl Row {
    /// The least and the most that its sum may be.
    pub fn range(&self) -> [f64; 2] {
        let side = self.side.unwrap_or(0.0);
        match (self.relation, self.width) {
            (Relation::Equal, None) => [side, side],
            (Relation::AtMost, None) => [f64::NEG_INFINITY, side],
            (Relation::AtLeast, None) => [side, f64::INFINITY],
            (Relation::AtMost, Some(width)) => [side - width.abs(), side],
            (Relation::Equal, Some(width)) if width < 0.0 => [side + width, side],
            (_, Some(width)) => [side, side + width.abs()],
        }
    }
}

#[derive(Default)]
pub(super) struct Column {
    /// That of its latest bound, or else of its first entry.
    pub line: usize,
    pub is_integer: bool,
    /// The bounds that it has been given.
    pub lo: Option<f64>,
    pub hi: Option<f64>,
    pub cost: Option<Decimal>,
}

impl Column {
    /// The least and the most that it may be. An integer is binary until it is given a bound.
    pub fn range(&self) -> [f64; 2] {
        let is_binary = self.is_integer && self.lo.is_none() && self.hi.is_none();
        [
            self.lo.unwrap_or(0.0),
            self.hi
                .unwrap_or(if is_binary { 1.0 } else { f64::INFINITY }),
        ]
    }
}
