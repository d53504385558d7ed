//! Latin squares and Sudokus that are partly filled.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};

use crate::random::Random;
use crate::text::Text;

/// A row, a column and a symbol.
type Triple = [usize; 3];

fn triples(n: usize) -> impl Iterator<Item = Triple> {
    iproduct!(0..n, 0..n, 0..n).map(Triple::from)
}

/// `items` names what a symbol in a cell covers.
fn completion(n: usize, givens: &[Triple], items: impl Fn(Triple) -> Vec<String>) -> Text {
    let done = BTreeSet::from_iter(givens.iter().flat_map(|&given| items(given)));
    let all = BTreeSet::from_iter(triples(n).flat_map(&items));
    let mut text = Text::new(all.difference(&done).cloned());
    for option in triples(n)
        .map(items)
        .filter(|option| option.iter().all(|item| !done.contains(item)))
    {
        text.option(option);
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

/// A well mixed Latin square, by the moves of Jacobson and Matthews.
fn mixed_square(n: usize, random: &mut Random) -> Vec<Triple> {
    let place = |[row, column, symbol]: Triple| (row * n + column) * n + symbol;
    let mut cube = triples(n)
        .map(|[row, column, symbol]| i32::from(symbol == (row + column) % n))
        .collect_vec();
    let mut improper = None;
    let mut moves = 0;
    while improper.is_some() || moves < 40 * n * n {
        let near: Triple = improper.unwrap_or_else(|| std::array::from_fn(|_| random.below(n)));
        if improper.is_none() && cube[place(near)] != 0 {
            continue;
        }
        let far: Triple = std::array::from_fn(|axis| {
            let along = |at: usize| {
                std::array::from_fn(|other| if other == axis { at } else { near[other] })
            };
            random.choice(
                &(0..n)
                    .filter(|&at| cube[place(along(at))] == 1)
                    .collect_vec(),
            )
        });
        for corner in 0..8_u32 {
            let triple = std::array::from_fn(|axis| {
                if corner >> axis & 1 == 1 {
                    far[axis]
                } else {
                    near[axis]
                }
            });
            cube[place(triple)] += if corner.count_ones() % 2 == 0 { 1 } else { -1 };
        }
        improper = (cube[place(far)] < 0).then_some(far);
        moves += 1;
    }
    triples(n)
        .filter(|&triple| cube[place(triple)] == 1)
        .collect()
}

/// A Latin square from which so many cells are erased.
pub fn quasigroup(n: usize, holes: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let square = mixed_square(n, &mut random);
    latin(n, &random.sample(square, n * n - holes))
}

/// A Sudoku with square boxes of this side, and this share of its cells given.
pub fn sudoku(side: usize, percent: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let n = side * side;
    let mut lines = || {
        let mut lines = Vec::new();
        for band in random.shuffled(0..side) {
            lines.extend(random.shuffled(side * band..side * (band + 1)));
        }
        lines
    };
    let rows = lines();
    let columns = lines();
    let symbol = |row: usize, column: usize| {
        (side * (rows[row] % side) + rows[row] / side + columns[column]) % n
    };
    let full = iproduct!(0..n, 0..n).map(|(row, column)| [row, column, symbol(row, column)]);
    completion(
        n,
        &random.sample(full, n * n * percent / 100),
        |[row, column, symbol]| {
            let mut items = latin_items([row, column, symbol]);
            items.push(format!("b{}.{}.{symbol}", row / side, column / side));
            items
        },
    )
}
