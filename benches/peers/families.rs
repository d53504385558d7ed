//! Three families of cover problems on which the engine is never tuned: they are only measured.

use std::fmt::Write;

/// Colourings of the edges of the complete graph on `n` vertices with `n - 1` colours, with the first edge fixed.
pub fn edge_colourings(n: usize) -> String {
    let edges = Vec::from_iter((0..n).flat_map(|a| (a + 1..n).map(move |b| (a, b))));
    let mut text = String::from_iter(edges.iter().map(|(a, b)| format!("e{a}.{b} ")));
    text.extend((0..n).flat_map(|vertex| (1..n).map(move |colour| format!("v{vertex}c{colour} "))));
    for (at, (a, b)) in edges.into_iter().enumerate() {
        (1..if at == 0 { 2 } else { n })
            .for_each(|colour| _ = write!(text, "\ne{a}.{b} v{a}c{colour} v{b}c{colour}"));
    }
    text + "\n"
}

/// Costas arrays of order `n`. An option gives two columns their rows, as colours, and takes the step between them.
pub fn costas(n: u8) -> String {
    let pairs = Vec::from_iter((0..n).flat_map(|a| (a + 1..n).map(move |b| (a, b))));
    let mut text = String::from_iter(pairs.iter().map(|(a, b)| format!("p{a}.{b} "))) + "|";
    text.extend((0..n).map(|column| format!(" x{column}")));
    text.extend((1..n).flat_map(|across| (1..2 * n).map(move |up| format!(" s{across}.{up}"))));
    for (a, b) in pairs {
        for (x, y) in (0..n).flat_map(|x| (0..n).map(move |y| (x, y))).filter(|(x, y)| x != y) {
            let [row_a, row_b] = [x, y].map(|row| char::from(b'a' + row));
            let _ = write!(text, "\np{a}.{b} x{a}:{row_a} x{b}:{row_b} s{}.{}", b - a, n + y - x);
        }
    }
    text + "\n"
}

/// Directed graphs on `n` vertices in which `degree` arcs leave and enter each.
pub fn regular_digraphs(n: usize, degree: usize) -> String {
    let mut text = String::from_iter((0..n).map(|vertex| format!("{degree}|o{vertex} {degree}|i{vertex} ")));
    text.extend((0..n * n).filter(|at| at / n != at % n).map(|at| format!("\no{} i{}", at / n, at % n)));
    text + "\n"
}
