//! Latin squares and Sudokus that are partly filled.

use std::collections::BTreeSet;

use itertools::iproduct;

use crate::random::Random;
use crate::text::Text;

/// A row, a column and a symbol.
type Triple = [usize; 3];

fn triples(n: usize) -> impl Iterator<Item = Triple> {
    iproduct!(0..n, 0..n, 0..n).map(Triple::from)
}

/// The problem of filling the cells that are not given. `items` names what a symbol in a cell covers.
fn completion(n: usize, givens: &[Triple], items: impl Fn(Triple) -> Vec<String>) -> Text {
    let done = BTreeSet::from_iter(givens.iter().flat_map(|&given| items(given)));
    let all = BTreeSet::from_iter(triples(n).flat_map(&items));
    let mut text = Text::new(all.difference(&done).cloned());

    for option in triples(n).map(items) {
        let clashes = option.iter().any(|item| done.contains(item));
        if !clashes {
            text.option(option);
        }
    }
    text
}

fn latin_items([row, column, symbol]: Triple) -> Vec<String> {
    vec![
        format!("p{row}.{column}"),
        format!("r{row}.{symbol}"),
        format!("c{column}.{symbol}"),
    ]
}

pub fn latin(n: usize, givens: &[Triple]) -> Text {
    completion(n, givens, latin_items)
}

/// A Latin square as a cube of numbers, in which each line sums to 1. A triple has a 1 if its cell holds its symbol.
///
/// While the square is being mixed, one triple may have -1. The square is then called improper.
struct IncidenceCube {
    n: usize,
    entries: Vec<i32>,
}

impl IncidenceCube {
    fn cyclic(n: usize) -> Self {
        let entry = |[row, column, symbol]: Triple| {
            if symbol == (row + column) % n { 1 } else { 0 }
        };
        Self {
            n,
            entries: triples(n).map(entry).collect(),
        }
    }

    fn place(&self, [row, column, symbol]: Triple) -> usize {
        (row * self.n + column) * self.n + symbol
    }

    fn get(&self, triple: Triple) -> i32 {
        self.entries[self.place(triple)]
    }

    fn random_zero(&self, random: &mut Random) -> Triple {
        loop {
            let triple = std::array::from_fn(|_| random.below(self.n));
            if self.get(triple) == 0 {
                return triple;
            }
        }
    }

    /// Where the 1s are on the line through `triple` along an axis.
    fn ones_along(&self, mut triple: Triple, axis: usize) -> Vec<usize> {
        let mut ones = Vec::new();
        for at in 0..self.n {
            triple[axis] = at;
            if self.get(triple) == 1 {
                ones.push(at);
            }
        }
        ones
    }

    /// Adds 1 and -1 in turn to the corners of the box from `near` to `far`, which keeps the sum of each line.
    fn shift(&mut self, near: Triple, far: Triple) {
        for corner in 0..8_u32 {
            let mut triple = near;
            for axis in 0..3 {
                if corner >> axis & 1 == 1 {
                    triple[axis] = far[axis];
                }
            }
            let place = self.place(triple);
            self.entries[place] += if corner.count_ones() % 2 == 0 { 1 } else { -1 };
        }
    }
}

/// A well mixed Latin square, by the moves of Jacobson and Matthews.
fn mixed_square(n: usize, random: &mut Random) -> Vec<Triple> {
    const MOVES_PER_CELL: usize = 40;

    let mut cube = IncidenceCube::cyclic(n);
    let mut improper = None;
    let mut moves = 0;
    while improper.is_some() || moves < MOVES_PER_CELL * n * n {
        let near = match improper {
            Some(triple) => triple,
            None => cube.random_zero(random),
        };
        let far = std::array::from_fn(|axis| random.choice(&cube.ones_along(near, axis)));
        cube.shift(near, far);
        improper = (cube.get(far) < 0).then_some(far);
        moves += 1;
    }
    triples(n).filter(|&triple| cube.get(triple) == 1).collect()
}

/// A Latin square from which so many cells are erased.
pub fn quasigroup(n: usize, holes: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let square = mixed_square(n, &mut random);
    let givens = random.sample(square, n * n - holes);
    latin(n, &givens)
}

/// An order of the rows or the columns of a Sudoku that keeps each band of boxes together.
fn shuffled_lines(side: usize, random: &mut Random) -> Vec<usize> {
    let mut lines = Vec::new();
    for band in random.shuffled(0..side) {
        lines.extend(random.shuffled(side * band..side * (band + 1)));
    }
    lines
}

/// A Sudoku with square boxes of this side, and this share of its cells given.
pub fn sudoku(side: usize, percent: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let n = side * side;
    let rows = shuffled_lines(side, &mut random);
    let columns = shuffled_lines(side, &mut random);
    let symbol = |row: usize, column: usize| {
        (side * (rows[row] % side) + rows[row] / side + columns[column]) % n
    };
    let full = iproduct!(0..n, 0..n).map(|(row, column)| [row, column, symbol(row, column)]);
    let givens = random.sample(full, n * n * percent / 100);

    completion(n, &givens, |[row, column, symbol]| {
        let mut items = latin_items([row, column, symbol]);
        items.push(format!("b{}.{}.{symbol}", row / side, column / side));
        items
    })
}
