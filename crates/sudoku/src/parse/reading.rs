//! What a reader of puzzles is told beforehand.

use std::sync::Arc;

use crate::{Grid, Puzzle, Regions, Rules, Shape, Symbols, Violation};

/// What a file of puzzles does not say of itself. The default is plain Sudoku in the usual symbols.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reading {
    /// The boxes, where they or the size would be ambiguous.
    pub shape: Option<Shape>,
    /// The rules of a variant, for every puzzle.
    pub rules: Option<Arc<Rules>>,
    /// The symbols of the digits, which then also give the size.
    pub symbols: Option<Symbols>,
}

impl Reading {
    /// The shape of every grid, if that is settled.
    pub(super) fn shape(&self) -> Option<Shape> {
        let regions = self.rules.as_deref().and_then(Rules::regions);
        regions.map(Regions::shape).or(self.shape)
    }

    /// The size of every grid, if that is settled.
    pub(super) fn size(&self) -> Option<usize> {
        self.shape()
            .map(Shape::size)
            .or(self.symbols.map(|symbols| symbols.size()))
    }

    /// The size of a killer's grid, if that is settled or its cages cover it.
    pub(super) fn killer_size(&self) -> Option<usize> {
        let rules = self.rules.as_deref()?;
        if rules.cages().is_empty() {
            return None;
        }
        let size = self.size().or(rules.caged_size())?;
        self.allows(size).then_some(size)
    }

    /// Whether a grid can have this size.
    pub(super) fn allows(&self, size: usize) -> bool {
        Shape::usual(size).is_some() || self.shape().is_some_and(|shape| shape.size() == size)
    }

    /// The puzzle with these givens, under its rules.
    pub(super) fn puzzle(&self, givens: Grid) -> Result<Puzzle, Violation> {
        match &self.rules {
            Some(rules) => Puzzle::with_rules(givens, Arc::clone(rules)),
            None => Puzzle::new(givens),
        }
    }
}
