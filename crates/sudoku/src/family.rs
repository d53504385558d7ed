//! Sudoku for the verbs of [`dlx_puzzles`].

use std::fmt::{self, Display};

use dlx_puzzles::{Checkable, Family, Verdict, Visit};
use dlx_solver::{Count, Error, Found, Limits, Solver, Stop, Watch};
use serde::Serialize;

use crate::{Arrangement, Digit, Encoding, Entry, Grid, backtrack, lanes};

/// Sudoku as a [`Family`]. Its puzzle is an [`Entry`], so that an answer can keep the layout that it was asked in.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Sudoku {
    /// Whether the one solution to give is the one that comes first when grids are read row by row.
    pub smallest: bool,
    /// How to set out a solution, if not as its puzzle was.
    pub arrangement: Option<Arrangement>,
}

/// A grid as the details of a record.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rows {
    /// Its rows, with 0 for an empty cell.
    pub grid: Vec<Vec<usize>>,
}

impl From<&Grid> for Rows {
    fn from(grid: &Grid) -> Self {
        let number = |digit: &Option<Digit>| digit.map_or(0, Digit::get);
        let rows = grid.rows().map(|row| row.iter().map(number).collect());
        Self {
            grid: rows.collect(),
        }
    }
}

/// How many differences are printed on a line.
const DIFFERENCES_A_LINE: usize = 8;

/// A cell, and its digits in two solutions.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Difference {
    cell: String,
    digits: [usize; 2],
}

/// The cells in which two solutions differ, if the verdict has two; or why there is none, if that is plain.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Differences {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    differences: Vec<Difference>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<String>,
}

impl Differences {
    /// Those of a verdict whose solutions have these grids.
    pub fn of<S>(verdict: &Verdict<S>, grid: impl Fn(&S) -> &Grid) -> Self {
        let mut differences = Vec::new();
        if let Verdict::Multiple(one, other) = verdict {
            for ((cell, x), (other_cell, y)) in grid(one).filled().zip(grid(other).filled()) {
                if cell != other_cell || x != y {
                    differences.push(Difference {
                        cell: cell.to_string(),
                        digits: [x.get(), y.get()],
                    });
                }
            }
        }
        Self {
            differences,
            reason: None,
        }
    }
}

impl Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y] = self.digits;
        write!(f, "{} {x}/{y}", self.cell)
    }
}

impl Display for Differences {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(reason) = &self.reason {
            writeln!(f, "{reason}")?;
        }
        let count = self.differences.len();
        if count > 0 {
            writeln!(f, "two solutions differ in {count} cells:")?;
        }
        for line in self.differences.chunks(DIFFERENCES_A_LINE) {
            let cells = Vec::from_iter(line.iter().map(Difference::to_string));
            writeln!(f, "{}", cells.join("  "))?;
        }
        Ok(())
    }
}

impl Sudoku {
    /// How to set out the solution of a puzzle.
    fn arrangement_of(&self, entry: &Entry) -> Arrangement {
        self.arrangement.unwrap_or(entry.layout.arrangement())
    }
}

impl Family for Sudoku {
    type Puzzle = Entry;
    type Encoding = Encoding;
    type Solution = Grid;

    const FEWEST_FOR_LANES: Option<usize> = Some(8);

    fn encode(
        &self,
        entry: &Entry,
        _: Option<Encoding>,
        _: &Limits,
    ) -> Result<Encoding, dlx_puzzles::Error> {
        Ok(Encoding::new(&entry.puzzle))
    }

    fn first(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Option<Grid>, Error> {
        if self.smallest {
            encoding.smallest(solver)
        } else {
            encoding.solve(solver)
        }
    }

    fn count(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Count, Error> {
        encoding.count(solver)
    }

    fn for_each(
        &self,
        encoding: &Encoding,
        solver: &mut Solver,
        visit: Visit<'_, Grid>,
    ) -> Result<(), Error> {
        encoding.for_each(solver, visit)
    }

    fn suits_lanes(&self, entry: &Entry) -> bool {
        lanes::suits(&entry.puzzle)
    }

    fn search_lanes(
        &self,
        entries: &[&Entry],
        limit: u64,
        watch: &mut Watch,
    ) -> Result<Vec<Option<Found<Grid>>>, Stop> {
        let puzzles = Vec::from_iter(entries.iter().map(|entry| &entry.puzzle));
        if !self.smallest || limit > 1 {
            return lanes::search(&puzzles, limit, watch);
        }
        // A solution is known to be the smallest only if it is the only one. The other puzzles are left to the ordinary solver.
        let found = lanes::search(&puzzles, 2, watch)?;
        Ok(found
            .into_iter()
            .map(|found| found.filter(|found| found.count < 2))
            .collect())
    }

    fn backtrack(
        &self,
        entry: &Entry,
        watch: &mut Watch,
        visit: Visit<'_, Grid>,
    ) -> Option<Result<(), Stop>> {
        if !entry.puzzle.is_plain() {
            return None;
        }
        Some(backtrack::for_each(&entry.puzzle, watch, visit))
    }

    fn verify(&self, entry: &Entry, grid: &Grid) -> Result<(), impl Display> {
        entry.puzzle.verify(grid)
    }

    fn why_none(&self, entry: &Entry) -> Option<String> {
        let imbalance = entry.puzzle.imbalance()?;
        Some(imbalance.to_string())
    }

    fn text(&self, entry: &Entry, grid: &Grid) -> String {
        let layout = entry.layout.arranged(self.arrangement_of(entry));
        layout.render(grid)
    }

    fn is_block(&self, entry: &Entry) -> bool {
        self.arrangement_of(entry) != Arrangement::Line
    }

    fn details(&self, _: &Entry, grid: &Grid) -> impl Serialize {
        Rows::from(grid)
    }
}

impl Checkable for Sudoku {
    type Evidence = Differences;

    fn check(&self, encoding: &Encoding, solver: &mut Solver) -> Result<Verdict<Grid>, Error> {
        encoding.check(solver)
    }

    fn evidence(
        &self,
        entry: &Entry,
        verdict: &Verdict<Grid>,
        _: &mut Solver,
    ) -> Result<Differences, Error> {
        Ok(Differences {
            reason: self.why_none(entry),
            ..Differences::of(verdict, |grid| grid)
        })
    }
}
