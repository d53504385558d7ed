//! A puzzle: nine singles and some dominoes that break no rule among themselves.

use std::fmt;

use crate::domino::cell_bit;
use crate::{Cell, Domino, Flaw, Grid, Pair, SHAPE};

/// The places of the singles 1 to 9, and the given dominoes. It may have no solution, or many.
///
/// It prints as it stands in a puzzle file, without the `0` that ends the file.
///
/// ```
/// use sudominoku::{Cell, Digit, Domino, Puzzle};
///
/// let singles = [(7, 4), (0, 8), (4, 4), (5, 4), (0, 6), (7, 6), (2, 6), (6, 3), (0, 2)];
/// let half = |row, column, digit| (Cell::new(row, column), Digit::new(digit).unwrap());
/// let domino = Domino::new(half(0, 0, 3), half(0, 1, 7))?;
/// let puzzle = Puzzle::new(singles.map(|(row, column)| Cell::new(row, column)), [domino])?;
/// assert_eq!(puzzle.to_string(), "1\n3 A1 7 A2\nH5 A9 E5 F5 A7 H7 C7 G4 A3\n");
/// # Ok::<(), sudominoku::Flaw>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    singles: [Cell; 9],
    dominoes: Vec<Domino>,
    pub(crate) sudoku: dlx_sudoku::Puzzle,
}

impl Puzzle {
    /// The puzzle with the digit `d` alone at `singles[d - 1]`, and these dominoes.
    ///
    /// # Errors
    /// If a single is off the board, pieces overlap, a domino is used twice or digits clash.
    pub fn new(
        singles: [Cell; 9],
        dominoes: impl IntoIterator<Item = Domino>,
    ) -> Result<Self, Flaw> {
        let dominoes: Vec<Domino> = dominoes.into_iter().collect();
        let mut givens = Grid::new(SHAPE);
        let mut put = |cell: Cell, digit| {
            if !SHAPE.contains(cell) {
                return Err(Flaw::OffBoard(cell));
            }
            match givens[cell].replace(digit) {
                Some(_) => Err(Flaw::Overlap(cell)),
                None => Ok(()),
            }
        };

        let mut used = 0;
        for domino in &dominoes {
            let [(a, x), (b, y)] = domino.halves();
            put(a, x)?;
            put(b, y)?;
            let pair = domino.pair();
            if used & pair.bit() != 0 {
                return Err(Flaw::Repeated(pair));
            }
            used |= pair.bit();
        }
        for (cell, digit) in singles.into_iter().zip(SHAPE.digits()) {
            put(cell, digit)?;
        }

        match dlx_sudoku::Puzzle::new(givens) {
            Ok(sudoku) => Ok(Self {
                singles,
                dominoes,
                sudoku,
            }),
            Err(dlx_sudoku::Violation::Clash(clash)) => Err(Flaw::Clash(clash)),
            Err(other) => unreachable!("digits up to 9 can only clash, not: {other}"),
        }
    }

    /// The places of the singles 1 to 9.
    pub fn singles(&self) -> [Cell; 9] {
        self.singles
    }

    /// The given dominoes, in the order they were given.
    pub fn dominoes(&self) -> &[Domino] {
        &self.dominoes
    }

    /// The given digits.
    pub fn givens(&self) -> &Grid {
        self.sudoku.givens()
    }

    /// The same singles, with only the dominoes that pass the test.
    pub(crate) fn keeping(&self, keep: impl Fn(&Domino) -> bool) -> Self {
        Self::new(self.singles, self.dominoes.iter().copied().filter(keep))
            .expect("fewer pieces break no more rules")
    }

    /// The set of cells that the given pieces cover, and the set of pairs that they use.
    pub(crate) fn taken(&self) -> (u128, u128) {
        let halves = self.dominoes.iter().flat_map(|domino| domino.cells);
        let covered = halves.chain(self.singles).map(cell_bit).sum();
        let used = self.dominoes.iter().map(|domino| domino.pair().bit()).sum();
        (covered, used)
    }

    /// The dominoes that are still to be laid, ascending.
    pub(crate) fn unused_pairs(&self) -> impl Iterator<Item = Pair> + use<> {
        let (_, used) = self.taken();
        Pair::all().filter(move |pair| used & pair.bit() == 0)
    }
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.dominoes.len())?;
        for [(a, x), (b, y)] in self.dominoes.iter().map(|domino| domino.halves()) {
            writeln!(f, "{x} {a} {y} {b}")?;
        }
        writeln!(f, "{}", self.singles.map(|cell| cell.to_string()).join(" "))
    }
}
