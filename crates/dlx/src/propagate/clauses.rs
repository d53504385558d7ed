//! Literals, and the clauses over them with their watches.

use std::ops::Not;

/// A variable, or its negation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Literal(u32);

impl Literal {
    #[inline]
    pub fn new(variable: u32, value: bool) -> Self {
        Self(2 * variable + u32::from(!value))
    }

    #[inline]
    pub fn variable(self) -> u32 {
        self.0 / 2
    }

    /// The value that it gives its variable.
    #[inline]
    pub fn value(self) -> bool {
        self.0.is_multiple_of(2)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl Not for Literal {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}

/// A clause is looked at only when one of its first two literals becomes false, and not even then if
/// its `blocker` is true.
#[derive(Clone, Copy)]
pub(crate) struct Watcher {
    pub blocker: Literal,
    pub clause: u32,
}

#[derive(Clone, Copy)]
pub(crate) struct Clause {
    pub start: u32,
    pub length: u32,
    /// Where the last search for a literal to watch ended. Going on from there keeps long clauses linear.
    pub cursor: u32,
    /// For a learnt clause, on how many levels its literals stood; 0 for one that must be kept.
    pub glue: u16,
    /// Whether it has taken part in a conflict since the last reduction.
    pub used: bool,
}

#[derive(Clone)]
pub(crate) struct Clauses {
    pub headers: Vec<Clause>,
    pub literals: Vec<Literal>,
    /// For each literal, the clauses to look at when it becomes false.
    pub watches: Vec<Vec<Watcher>>,
}

impl Clauses {
    pub fn new(variables: usize) -> Self {
        Self {
            headers: Vec::new(),
            literals: Vec::new(),
            watches: vec![Vec::new(); 2 * variables],
        }
    }

    #[inline]
    pub fn get(&self, clause: u32) -> &[Literal] {
        let Clause { start, length, .. } = self.headers[clause as usize];
        &self.literals[start as usize..][..length as usize]
    }

    /// Adds a clause of at least two literals, and watches the first two.
    pub fn add(&mut self, literals: &[Literal], glue: u16) -> u32 {
        let clause = self.headers.len() as u32;
        let start = self.literals.len() as u32;
        let length = literals.len() as u32;
        self.headers.push(Clause {
            start,
            length,
            cursor: 2,
            glue,
            used: true,
        });
        self.literals.extend_from_slice(literals);
        self.watches[literals[0].index()].push(Watcher {
            blocker: literals[1],
            clause,
        });
        self.watches[literals[1].index()].push(Watcher {
            blocker: literals[0],
            clause,
        });
        clause
    }
}
