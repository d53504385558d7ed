//! Problems from combinatorics.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};

use crate::random::Random;
use crate::text::Text;

/// `n` queens of which none attacks another. The rows and columns are listed from the middle outwards.
pub fn queens(n: usize) -> Text {
    let lines = (0..n).sorted_by_key(|line| (2 * line + 1).abs_diff(n));
    let mut text =
        Text::new(iproduct!(lines, ['r', 'c']).map(|(line, kind)| format!("{kind}{line}")));
    text.secondary
        .extend(iproduct!(0..2 * n - 1, ['a', 'b']).map(|(line, kind)| format!("{kind}{line}")));
    for (row, column) in iproduct!(0..n, 0..n) {
        let rising = row + column;
        let falling = n - 1 - row + column;
        text.line(format!("r{row} c{column} a{rising} b{falling}"));
    }
    text
}

/// Langford pairs. A pairing and its mirror image are two solutions.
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
    // The first subset is the empty one.
    for part in elements().powerset().skip(1) {
        text.option(part);
    }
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

/// Each row is matched with a column of its own.
pub fn assignment(n: usize) -> Text {
    let mut text = Text::new(iproduct!(0..n, ['r', 'c']).map(|(at, kind)| format!("{kind}{at}")));
    for (row, column) in iproduct!(0..n, 0..n) {
        text.line(format!("r{row} c{column}"));
    }
    text
}

/// The colourings of a grid graph. An option gives the two ends of an edge different colours.
pub fn grid_colourings(rows: usize, columns: usize, colours: usize) -> Text {
    let name = |row: usize, column: usize| format!("{row}.{column}");
    let mut text = Text::default();
    for (row, column) in iproduct!(0..rows, 0..columns) {
        let cell = name(row, column);
        text.secondary.push(cell.clone());

        for (next_row, next_column) in [(row + 1, column), (row, column + 1)] {
            if next_row == rows || next_column == columns {
                continue;
            }
            let next = name(next_row, next_column);
            let edge = format!("e{}", text.primary.len());
            for (a, b) in iproduct!(0..colours, 0..colours).filter(|(a, b)| a != b) {
                text.line(format!("{edge} {cell}:{a} {next}:{b}"));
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
        let entries = reached.map(|(y, x)| format!("{y}.{x}")).join(" ");
        text.line(format!("Q {entries}"));
    }
    text
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct GridPoint {
    row: isize,
    column: isize,
}

fn are_collinear(p: GridPoint, q: GridPoint, r: GridPoint) -> bool {
    (q.row - p.row) * (r.column - p.column) == (q.column - p.column) * (r.row - p.row)
}

/// The lines through three or more of the points, other than rows and columns.
fn slanting_lines(points: &[GridPoint]) -> BTreeSet<Vec<GridPoint>> {
    let mut lines = BTreeSet::new();
    for (&p, &q) in points.iter().tuple_combinations() {
        if p.row == q.row || p.column == q.column {
            continue;
        }
        let line = points
            .iter()
            .copied()
            .filter(|&r| are_collinear(p, q, r))
            .collect_vec();
        if line.len() > 2 {
            lines.insert(line);
        }
    }
    lines
}

/// `2n` points on a grid, with no three in a line.
pub fn three_in_line(n: usize) -> Text {
    let points = iproduct!(0..n as isize, 0..n as isize)
        .map(|(row, column)| GridPoint { row, column })
        .collect_vec();
    let lines = slanting_lines(&points);

    let mut text = Text::new(iproduct!(['r', 'c'], 0..n).map(|(kind, at)| format!("2|{kind}{at}")));
    text.primary
        .extend((0..lines.len()).map(|line| format!("0:2|l{line}")));

    for point in &points {
        let mut entries = vec![format!("r{}", point.row), format!("c{}", point.column)];
        for line in lines.iter().positions(|line| line.contains(point)) {
            entries.push(format!("l{line}"));
        }
        text.option(entries);
    }
    text
}

/// A block design: different blocks of one size, with each pair of points in `times` of them. The default is one.
pub fn design(points: usize, size: usize, times: Option<usize>) -> Text {
    let pairs = |points: Vec<usize>| {
        points
            .into_iter()
            .tuple_combinations()
            .map(|(a, b)| format!("{a}.{b}"))
    };
    let bound = times.map_or(String::new(), |times| format!("{times}|"));
    let all_pairs = pairs((0..points).collect());

    let mut text = Text::new(all_pairs.map(|pair| format!("{bound}{pair}")));
    for block in (0..points).combinations(size) {
        text.option(pairs(block));
    }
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
        let mut entries = vec![format!("v{vertex}")];
        for edge in graph.iter().positions(|ends| ends.contains(&vertex)) {
            entries.push(format!("e{edge}.{colour}"));
        }
        text.option(entries);
    }
    text
}
