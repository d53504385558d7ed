//! Literals, and the clauses over them. Each clause watches two of its literals, as in Chaff and MiniSat.

use std::ops::{Not, Range};

/// The glue of a clause that must never be forgotten.
pub(crate) const PERMANENT: u16 = 0;

/// A variable, or its negation. Variable `v` is `2 * v`, and its negation is `2 * v + 1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Literal(u32);

impl Literal {
    #[inline]
    pub fn new(variable: u32, value: bool) -> Self {
        let positive = Self(2 * variable);
        if value { positive } else { !positive }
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

/// The header of a clause. Its literals are in [`Clauses::literals`].
#[derive(Clone, Copy)]
pub(crate) struct Clause {
    pub start: u32,
    pub length: u32,
    /// Where the last search for a literal to watch ended. Going on from there keeps long clauses linear.
    pub cursor: u32,
    /// For a learnt clause, on how many levels its literals stood. For any other it is [`PERMANENT`].
    pub glue: u16,
    /// Whether it has taken part in a conflict since the last reduction.
    pub used: bool,
}

impl Clause {
    /// Where its literals stand.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        let start = self.start as usize;
        start..start + self.length as usize
    }

    pub fn is_permanent(&self) -> bool {
        self.glue == PERMANENT
    }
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
        &self.literals[self.headers[clause as usize].span()]
    }

    /// Where the literals of the next clause will start.
    pub fn next_start(&self) -> u32 {
        self.literals.len() as u32
    }

    /// Adds a clause of at least two literals, and watches the first two.
    pub fn add(&mut self, literals: &[Literal], glue: u16) -> u32 {
        let clause = self.headers.len() as u32;
        self.headers.push(Clause {
            start: self.next_start(),
            length: literals.len() as u32,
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
