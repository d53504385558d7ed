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

/// The cells of a picture, in which `#` is a cell and `/` ends a row.
fn points(picture: &str) -> Vec<Point> {
    let mut points = Vec::new();
    for (row, marks) in (0..).zip(picture.split('/')) {
        for (column, mark) in (0..).zip(marks.chars()) {
            if mark == '#' {
                points.push([row, column, 0]);
            }
        }
    }
    points
}

/// Takes a point's coordinates in this order, and negates those whose bit is set in `flips`.
fn turn(point: Point, order: &[usize], flips: usize) -> Point {
    let mut turned = [0; 3];
    for (axis, &from) in order.iter().enumerate() {
        let is_flipped = flips >> axis & 1 == 1;
        turned[axis] = if is_flipped {
            -point[from]
        } else {
            point[from]
        };
    }
    turned
}

/// Every way to turn or flip a piece, about so many axes. The points of each ascend.
fn turned(picture: &str, axes: usize) -> impl Iterator<Item = Vec<Point>> {
    let piece = points(picture);
    let orders = (0..axes).permutations(axes);
    iproduct!(orders, 0..1 << axes).map(move |(order, flips)| {
        piece
            .iter()
            .map(|&point| turn(point, &order, flips))
            .sorted()
            .collect()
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

/// Moves a shape so that its least coordinate on each axis is 0.
fn in_corner(shape: Vec<Point>) -> Vec<Point> {
    let least = |axis: usize| shape.iter().map(|point| point[axis]).min().unwrap_or(0);
    moved(&shape, std::array::from_fn(|axis| -least(axis)))
}

/// The cells of each way to lay a piece in a box.
fn placements(picture: &str, size: [usize; 3]) -> Vec<Vec<String>> {
    let shapes = BTreeSet::from_iter(turned(picture, 3).map(in_corner));
    let mut placements = Vec::new();
    for shape in shapes {
        let reach = |axis: usize| shape.iter().map(|point| point[axis]).max().unwrap_or(0);
        let room = std::array::from_fn(|axis| size[axis].saturating_sub(reach(axis) as usize));
        for shift in cells(room) {
            let place = moved(&shape, shift);
            placements.push(place.into_iter().map(name).collect());
        }
    }
    placements
}

/// The twelve pentominoes in a box.
pub fn pentominoes(size: [usize; 3]) -> Text {
    let mut text = Text::new(PENTOMINOES.map(|(piece, _)| piece.to_owned()));
    text.primary.extend(cells(size).map(name));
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
    for place in placements(picture, size) {
        text.option(place);
    }
    text
}

/// Copies of one flat piece on these cells, which ascend. The options go by their first cells.
fn tiling(picture: &str, board: &[Point]) -> Text {
    let name = |point: &Point| format!("{}.{}", point[0], point[1]);
    let first_at_origin = |shape: Vec<Point>| moved(&shape, shape[0].map(|at| -at));
    let shapes = BTreeSet::from_iter(turned(picture, 2).map(first_at_origin));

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
    let square = cells([n, n, 1]).collect_vec();
    tiling("##", &square[1..n * n - 1])
}

/// A row and a column.
type Cell = (usize, usize);

/// A random tiling of a Dominosa board, as the other cell of each cell's domino.
///
/// All dominoes lie across at first. Then pairs that fill a block of four cells are turned, at random.
fn random_mates(board: &[Cell], n: usize, random: &mut Random) -> HashMap<Cell, Cell> {
    let mut mate = HashMap::new();
    for &(row, column) in board {
        mate.insert((row, column), (row, column ^ 1));
    }

    for _ in 0..200 * n * n {
        let row = random.below(n);
        let column = random.below(n + 1);
        let corner = (row, column);
        let right = (row, column + 1);
        let below = (row + 1, column);
        let opposite = (row + 1, column + 1);

        let [old, new] = random.choice(&[[right, below], [below, right]]);
        if mate[&corner] == old && mate[&new] == opposite {
            mate.insert(corner, new);
            mate.insert(new, corner);
            mate.insert(old, opposite);
            mate.insert(opposite, old);
        }
    }
    mate
}

/// Find the full set of dominoes up to double `n`, which is even, in a board of their pips.
pub fn dominosa(n: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let board = iproduct!(0..=n, 0..n + 2).collect_vec();
    let mate = random_mates(&board, n, &mut random);
    let tiles = (0..=n)
        .flat_map(|high| (0..=high).map(move |low| [low, high]))
        .collect_vec();

    let mut pips = HashMap::new();
    let first_cells = board.iter().filter(|&cell| *cell < mate[cell]);
    for (&cell, tile) in first_cells.zip(random.shuffled(&tiles)) {
        let ends = random.shuffled(*tile);
        pips.insert(cell, ends[0]);
        pips.insert(mate[&cell], ends[1]);
    }

    let name = |(row, column): Cell| format!("{row}.{column}");
    let mut text = Text::new(tiles.iter().map(|[low, high]| format!("d{low}.{high}")));
    text.primary.extend(board.iter().copied().map(name));
    for &(row, column) in &board {
        let cell = (row, column);
        for next in [(row + 1, column), (row, column + 1)] {
            let Some(&next_pips) = pips.get(&next) else {
                continue;
            };
            let low = pips[&cell].min(next_pips);
            let high = pips[&cell].max(next_pips);
            text.option([format!("d{low}.{high}"), name(cell), name(next)]);
        }
    }
    text
}
