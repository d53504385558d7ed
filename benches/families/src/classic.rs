//! Problems from combinatorics.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};

use crate::random::Random;
use crate::text::Text;

/// The rows and columns are listed from the middle outwards.
pub fn queens(n: usize) -> Text {
    let lines = (0..n).sorted_by_key(|line| (2 * line + 1).abs_diff(n));
    let mut text =
        Text::new(iproduct!(lines, ['r', 'c']).map(|(line, kind)| format!("{kind}{line}")));
    text.secondary
        .extend(iproduct!(0..2 * n - 1, ['a', 'b']).map(|(line, kind)| format!("{kind}{line}")));
    for (row, column) in iproduct!(0..n, 0..n) {
        text.line(format!(
            "r{row} c{column} a{} b{}",
            row + column,
            n - 1 - row + column
        ));
    }
    text
}

/// Each pairing counts with its mirror image.
pub fn langford(n: usize) -> Text {
    let mut text = Text::new((1..=n).map(|digit| format!("d{digit}")));
    text.primary
        .extend((0..2 * n).map(|slot| format!("s{slot}")));
    for digit in 1..=n {
        for slot in 0..2 * n - digit - 1 {
            text.line(format!("d{digit} s{slot} s{}", slot + digit + 1));
        }
    }
    text
}

/// The partitions of a set.
pub fn partitions(n: usize) -> Text {
    let elements = || (0..n).map(|element| format!("e{element}"));
    let mut text = Text::new(elements());
    elements()
        .powerset()
        .skip(1)
        .for_each(|part| text.option(part));
    text
}

/// The transversals of the cyclic Latin square.
pub fn transversals(n: usize) -> Text {
    let mut text =
        Text::new(iproduct!(['r', 'c', 's'], 0..n).map(|(kind, at)| format!("{kind}{at}")));
    for (row, column) in iproduct!(0..n, 0..n) {
        text.line(format!("r{row} c{column} s{}", (row + column) % n));
    }
    text
}

pub fn assignment(n: usize) -> Text {
    let mut text = Text::new(iproduct!(0..n, ['r', 'c']).map(|(at, kind)| format!("{kind}{at}")));
    iproduct!(0..n, 0..n).for_each(|(row, column)| text.line(format!("r{row} c{column}")));
    text
}

/// An option gives the two ends of an edge different colours.
pub fn grid_colourings(rows: usize, columns: usize, colours: usize) -> Text {
    let name = |(row, column): (usize, usize)| format!("{row}.{column}");
    let mut text = Text::default();
    for cell in iproduct!(0..rows, 0..columns) {
        text.secondary.push(name(cell));
        for next in [(cell.0 + 1, cell.1), (cell.0, cell.1 + 1)]
            .into_iter()
            .filter(|it| it.0 < rows && it.1 < columns)
        {
            let edge = format!("e{}", text.primary.len());
            for (a, b) in iproduct!(0..colours, 0..colours).filter(|(a, b)| a != b) {
                text.line(format!("{edge} {}:{a} {}:{b}", name(cell), name(next)));
            }
            text.primary.push(edge);
        }
    }
    text
}

/// So many queens attack or occupy every square.
pub fn queen_domination(n: usize, queens: usize) -> Text {
    let squares = || iproduct!(0..n, 0..n);
    let mut text = Text::new([format!("{queens}|Q")]);
    text.primary
        .extend(squares().map(|(y, x)| format!("1:{queens}|{y}.{x}")));
    for (row, column) in squares() {
        let reached = squares()
            .filter(|&(y, x)| y == row || x == column || y.abs_diff(row) == x.abs_diff(column));
        text.line(format!(
            "Q {}",
            reached.map(|(y, x)| format!("{y}.{x}")).join(" ")
        ));
    }
    text
}

/// `2n` points on a grid, with no three in a line.
pub fn three_in_line(n: usize) -> Text {
    let points = iproduct!(0..n as isize, 0..n as isize).collect_vec();
    let mut lines = BTreeSet::new();
    for (p, q) in points
        .iter()
        .tuple_combinations()
        .filter(|(p, q)| p.0 != q.0 && p.1 != q.1)
    {
        let line = points
            .iter()
            .filter(|z| (q.0 - p.0) * (z.1 - p.1) == (q.1 - p.1) * (z.0 - p.0))
            .collect_vec();
        if line.len() > 2 {
            lines.insert(line);
        }
    }
    let mut text = Text::new(iproduct!(['r', 'c'], 0..n).map(|(kind, at)| format!("2|{kind}{at}")));
    text.primary
        .extend((0..lines.len()).map(|line| format!("0:2|l{line}")));
    for point in &points {
        let through = lines
            .iter()
            .positions(|line| line.contains(&point))
            .map(|line| format!("l{line}"));
        text.option(
            [format!("r{}", point.0), format!("c{}", point.1)]
                .into_iter()
                .chain(through),
        );
    }
    text
}

/// Different blocks of one size, with each pair of points in so many of them, or else in one.
pub fn design(points: usize, size: usize, times: Option<usize>) -> Text {
    let pairs = |points: Vec<usize>| {
        points
            .into_iter()
            .tuple_combinations()
            .map(|(a, b)| format!("{a}.{b}"))
    };
    let bound = times.map_or(String::new(), |times| format!("{times}|"));
    let mut text = Text::new(pairs((0..points).collect()).map(|pair| format!("{bound}{pair}")));
    (0..points)
        .combinations(size)
        .for_each(|block| text.option(pairs(block)));
    text
}

/// All pairs of teams meet within so many rounds.
pub fn rounds(teams: usize, rounds: usize) -> Text {
    let pairs = || (0..teams).tuple_combinations();
    let mut text = Text::new(pairs().map(|(a, b)| format!("m{a}.{b}")));
    text.secondary
        .extend(iproduct!(0..teams, 0..rounds).map(|(team, round)| format!("t{team}.{round}")));
    for ((a, b), round) in iproduct!(pairs(), 0..rounds) {
        text.line(format!("m{a}.{b} t{a}.{round} t{b}.{round}"));
    }
    text
}

/// A random graph that was built to allow a colouring.
pub fn colouring(vertices: usize, edges: usize, colours: usize, seed: usize) -> Text {
    let mut random = Random::new(seed);
    let names = random.shuffled(0..vertices);
    let allowed = (0..vertices)
        .tuple_combinations()
        .filter(|(a, b)| a % colours != b % colours);
    let graph = random.sample(allowed.map(|(a, b)| [names[a], names[b]]), edges);
    let mut text = Text::new((0..vertices).map(|vertex| format!("v{vertex}")));
    text.secondary
        .extend(iproduct!(0..edges, 0..colours).map(|(edge, colour)| format!("e{edge}.{colour}")));
    for (vertex, colour) in iproduct!(0..vertices, 0..colours) {
        let touching = graph.iter().positions(|ends| ends.contains(&vertex));
        text.option(
            [format!("v{vertex}")]
                .into_iter()
                .chain(touching.map(|edge| format!("e{edge}.{colour}"))),
        );
    }
    text
}
