//! A linear program, as an MPS file states it.

use indexmap::IndexMap;

use crate::files::decimal::Decimal;
use crate::files::fault::Fault;
use crate::text::ReadError;

/// Rows or columns by name, in the order of the file.
pub(super) type Named<T> = IndexMap<Box<str>, T, foldhash::fast::RandomState>;

#[derive(Default)]
pub(super) struct Program {
    pub rows: Named<MpsRow>,
    pub columns: Named<MpsColumn>,
    pub constant: Option<Decimal>,
    pub is_maximising: bool,
    /// The first line that solvers read in different ways. The program has it as if it meant just what it says.
    pub doubt: Option<ReadError<Fault>>,
}

impl Program {
    /// Notes a doubt, unless an earlier line has raised one.
    pub fn keep_first_doubt(&mut self, doubt: impl FnOnce() -> ReadError<Fault>) {
        if self.doubt.is_none() {
            self.doubt = Some(doubt());
        }
    }
}

/// The least and the most that a variable or a sum may be. An open side is infinite.
#[derive(Clone, Copy)]
pub(super) struct Interval {
    pub lo: f64,
    pub hi: f64,
}

impl Interval {
    pub fn new(lo: f64, hi: f64) -> Self {
        Self { lo, hi }
    }
}

/// How the sum of a row compares with its right-hand side.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Relation {
    Equal,
    AtMost,
    AtLeast,
}

/// A constraint.
pub(super) struct MpsRow {
    pub line: usize,
    pub relation: Relation,
    /// Its right-hand side.
    pub side: Option<f64>,
    /// Its entry in `RANGES`.
    pub width: Option<f64>,
    /// Columns, with coefficients that are not 0.
    pub terms: Vec<(usize, f64)>,
}

impl MpsRow {
    /// The least and the most that its sum may be.
    pub fn range(&self) -> Interval {
        let side = self.side.unwrap_or(0.0);
        match (self.relation, self.width) {
            (Relation::Equal, None) => Interval::new(side, side),
            (Relation::AtMost, None) => Interval::new(f64::NEG_INFINITY, side),
            (Relation::AtLeast, None) => Interval::new(side, f64::INFINITY),
            (Relation::AtMost, Some(width)) => Interval::new(side - width.abs(), side),
            (Relation::Equal, Some(width)) if width < 0.0 => Interval::new(side + width, side),
            (_, Some(width)) => Interval::new(side, side + width.abs()),
        }
    }
}

/// A variable.
#[derive(Default)]
pub(super) struct MpsColumn {
    /// The line of its latest bound, or else of its first entry.
    pub line: usize,
    pub is_integer: bool,
    /// The bounds that it has been given.
    pub lo: Option<f64>,
    pub hi: Option<f64>,
    pub cost: Option<Decimal>,
}

impl MpsColumn {
    /// The least and the most that it may be. An integer is binary until it is given a bound.
    pub fn range(&self) -> Interval {
        let is_binary = self.is_integer && self.lo.is_none() && self.hi.is_none();
        let usual_hi = if is_binary { 1.0 } else { f64::INFINITY };
        Interval::new(self.lo.unwrap_or(0.0), self.hi.unwrap_or(usual_hi))
    }
}
