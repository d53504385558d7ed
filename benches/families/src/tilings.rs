//! Pieces on boards.

use std::collections::{BTreeSet, HashMap};

use itertools::{Itertools, iproduct};

use crate::random::Random;
use crate::text::Text;

pub const Y: &str = "####/.#..";
const PENTOMINOES: [(&str, &str); 12] = [
    ("F", ".##/##./.#."),
    ("I", "#####"),
    ("L", "####/#..."),
    ("N", "###./..##"),
    ("P", "###/##."),
    ("T", "###/.#./.#."),
    ("U", "#.#/###"),
    ("V", "#../#../###"),
    ("W", "#../##./.##"),
    ("X", ".#./###/.#."),
    ("Y", Y),
    ("Z", "##./.#./.##"),
];

type Point = [isize; 3];

fn points(picture: &str) -> Vec<Point> {
    let rows = (0..).zip(picture.split('/'));
    let marks = rows.flat_map(|(row, marks)| {
        (0..)
            .zip(marks.chars())
            .map(move |(column, mark)| (row, column, mark))
    });
    marks
        .filter(|&(.., mark)| mark == '#')
        .map(|(row, column, _)| [row, column, 0])
        .collect()
}

/// Every way to turn or flip a piece, about so many axes. The points of each ascend.
fn turned(picture: &str, axes: usize) -> impl Iterator<Item = Vec<Point>> {
    let piece = points(picture);
    iproduct!((0..axes).permutations(axes), 0..1 << axes).map(move |(order, flips)| {
        let turn = |point: &Point| {
            std::array::from_fn(|axis| {
                let sign = if flips >> axis & 1 == 1 { -1 } else { 1 };
                order.get(axis).map_or(0, |&from| sign * point[from])
            })
        };
        piece.iter().map(turn).sorted().collect()
    })
}

fn moved(shape: &[Point], by: Point) -> Vec<Point> {
    shape
        .iter()
        .map(|point| std::array::from_fn(|axis| point[axis] + by[axis]))
        .collect()
}

fn cells([rows, columns, layers]: [usize; 3]) -> impl Iterator<Item = Point> {
    iproduct!(0..rows as isize, 0..columns as isize, 0..layers as isize).map(Point::from)
}

fn name(point: Point) -> String {
    point.iter().join(".")
}

/// The cells of each way to lay a piece in a box.
fn placements(picture: &str, size: [usize; 3]) -> impl Iterator<Item = Vec<String>> {
    let in_corner = |shape: Vec<Point>| {
        moved(
            &shape,
            std::array::from_fn(|axis| -shape.iter().map(|point| point[axis]).min().unwrap_or(0)),
        )
    };
    BTreeSet::from_iter(turned(picture, 3).map(in_corner))
        .into_iter()
        .flat_map(move |shape| {
            let reach = |axis: usize| {
                shape
                    .iter()
                    .map(|point| point[axis] as usize)
                    .max()
                    .unwrap_or(0)
            };
            let room = std::array::from_fn(|axis| size[axis].saturating_sub(reach(axis)));
            cells(room).map(move |shift| moved(&shape, shift).into_iter().map(name).collect())
        })
}

/// The twelve pentominoes in a box.
pub fn pentominoes(size: [usize; 3]) -> Text {
    let mut text = Text::new(
        PENTOMINOES
            .iter()
            .map(|piece| piece.0.to_owned())
            .chain(cells(size).map(name)),
    );
    for (piece, picture) in PENTOMINOES {
        for place in placements(picture, size) {
            text.line(format!("{piece} {}", place.join(" ")));
        }
    }
    text
}

/// A box that is filled with copies of one piece. The options go by orientation.
pub fn filled(picture: &str, size: [usize; 3]) -> Text {
    let mut text = Text::new(cells(size).map(name));
    placements(picture, size).for_each(|place| text.option(place));
    text
}

/// Copies of one flat piece on these cells, which ascend. The options go by their first cells.
fn tiling(picture: &str, board: &[Point]) -> Text {
    let name = |point: &Point| format!("{}.{}", point[0], point[1]);
    let shapes =
        BTreeSet::from_iter(turned(picture, 2).map(|shape| moved(&shape, shape[0].map(|at| -at))));
    let mut text = Text::new(board.iter().map(name));
    for (&cell, shape) in iproduct!(board, &shapes) {
        let place = moved(shape, cell);
        if place.iter().all(|point| board.binary_search(point).is_ok()) {
            text.option(place.iter().map(name));
        }
    }
    text
}

pub fn square(picture: &str, n: usize) -> Text {
    tiling(picture, &cells([n, n, 1]).collect_vec())
}

/// Dominoes on a square that lacks two opposite corners.
pub fn mutilated(n: usize) -> Text {
    tiling("##", &cells([n, n, 1]).collect_vec()[1..n * n - 1])
}

/// Find the full set of dominoes up to double `n`, which is even, in a board of their pips.
pub fn dominosa(n: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let board = iproduct!(0..=n, 0..n + 2).collect_vec();
    let mut mate: HashMap<_, _> = board
        .iter()
        .map(|&(row, column)| ((row, column), (row, column ^ 1)))
        .collect();
    for _ in 0..200 * n * n {
        let row = random.below(n);
        let column = random.below(n + 1);
        let [right, below] = [(row, column + 1), (row + 1, column)];
        let [a, y] = [(row, column), (row + 1, column + 1)];
        let [b, x] = random.choice(&[[right, below], [below, right]]);
        if mate[&a] == b && mate[&x] == y {
            mate.extend([(a, x), (x, a), (b, y), (y, b)]);
        }
    }
    let tiles = (0..=n)
        .flat_map(|high| (0..=high).map(move |low| [low, high]))
        .collect_vec();
    let mut pips = HashMap::new();
    for (&cell, tile) in board
        .iter()
        .filter(|&cell| *cell < mate[cell])
        .zip(random.shuffled(&tiles))
    {
        pips.extend([cell, mate[&cell]].into_iter().zip(random.shuffled(*tile)));
    }
    let name = |(row, column): (usize, usize)| format!("{row}.{column}");
    let mut text = Text::new(tiles.iter().map(|[low, high]| format!("d{low}.{high}")));
    text.primary.extend(board.iter().copied().map(name));
    for &a in &board {
        for b in [(a.0 + 1, a.1), (a.0, a.1 + 1)]
            .into_iter()
            .filter(|b| pips.contains_key(b))
        {
            let tile = format!("d{}.{}", pips[&a].min(pips[&b]), pips[&a].max(pips[&b]));
            text.option([tile, name(a), name(b)]);
        }
    }
    text
}
