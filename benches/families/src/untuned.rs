//! Families of cover problems on which the engine is never tuned: they are only measured.

use itertools::{Itertools, iproduct};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Colourings of the edges of the complete graph on `n` vertices with `n - 1` colours, with the first edge fixed.
pub fn edge_colourings(n: usize) -> String {
    let edges = (0..n).tuple_combinations::<(_, _)>().collect_vec();
    let mut text = String::new();
    for (a, b) in &edges {
        text += &format!("e{a}.{b} ");
    }
    for (vertex, colour) in iproduct!(0..n, 1..n) {
        text += &format!("v{vertex}c{colour} ");
    }

    for (at, (a, b)) in edges.into_iter().enumerate() {
        let last_colour = if at == 0 { 1 } else { n - 1 };
        for colour in 1..=last_colour {
            text += &format!("\ne{a}.{b} v{a}c{colour} v{b}c{colour}");
        }
    }
    text + "\n"
}

/// Costas arrays of order `n`. An option gives two columns their rows, as colours, and takes the step between them.
pub fn costas(n: u8) -> String {
    let pairs = (0..n).tuple_combinations::<(_, _)>().collect_vec();
    let mut text = String::new();
    for (a, b) in &pairs {
        text += &format!("p{a}.{b} ");
    }
    text += "|";
    for column in 0..n {
        text += &format!(" x{column}");
    }
    for (across, up) in iproduct!(1..n, 1..2 * n) {
        text += &format!(" s{across}.{up}");
    }

    for ((a, b), row_a, row_b) in iproduct!(pairs, 0..n, 0..n) {
        if row_a == row_b {
            continue;
        }
        let colour_a = char::from(b'a' + row_a);
        let colour_b = char::from(b'a' + row_b);
        let across = b - a;
        let up = n + row_b - row_a;
        text += &format!("\np{a}.{b} x{a}:{colour_a} x{b}:{colour_b} s{across}.{up}");
    }
    text + "\n"
}

/// Directed graphs on `n` vertices in which `degree` arcs leave and enter each.
pub fn regular_digraphs(n: usize, degree: usize) -> String {
    let mut text = String::new();
    for vertex in 0..n {
        text += &format!("{degree}|o{vertex} {degree}|i{vertex} ");
    }

    for (from, to) in iproduct!(0..n, 0..n) {
        if from != to {
            text += &format!("\no{from} i{to}");
        }
    }
    text + "\n"
}

/// A knapsack with several limits, each a quarter of what all things weigh. What a thing is worth goes with its weights. It is to be maximised.
pub fn knapsack(things: usize, limits: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let weights = Vec::from_iter((0..things * limits).map(|_| random.random_range(1..1000_u32)));

    let mut text = String::new();
    for at in 0..limits {
        let total: u32 = weights.iter().skip(at).step_by(limits).sum();
        text += &format!(":{}|k{at} ", total / 4);
    }

    for own in weights.chunks(limits) {
        text += "\n";
        for (at, weight) in own.iter().enumerate() {
            text += &format!("{weight}|k{at} ");
        }
        let mean_weight = own.iter().sum::<u32>() / limits as u32;
        let worth = mean_weight + random.random_range(0..500);
        text += &format!("|{worth}");
    }
    text + "\n"
}

/// Masts of three ranges at random places, of which two must reach each square of a map.
pub fn masts(side: i32, places: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let squares = || (0..side * side).map(|at| (at / side, at % side));

    let mut text = String::new();
    for (x, y) in squares() {
        text += &format!("2:|s{x}.{y} ");
    }
    text += "|";
    for place in 0..places {
        text += &format!(" p{place}");
    }

    for place in 0..places {
        let mast_x = random.random_range(0..side);
        let mast_y = random.random_range(0..side);
        let rent = random.random_range(10..30);
        for range in 2..5 {
            text += &format!("\np{place} |{}", rent + range * range);
            for (x, y) in squares() {
                if (x - mast_x).pow(2) + (y - mast_y).pow(2) <= range * range {
                    text += &format!(" s{x}.{y}");
                }
            }
        }
    }
    text + "\n"
}

/// Exams in slots with so many seats. A class has four exams, which must not clash, and pays for each second one on a day of two slots.
pub fn exams(exams: usize, classes: usize, slots: usize) -> String {
    const EXAMS_OF_A_CLASS: usize = 4;

    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut sitting = vec![Vec::new(); exams];
    for class in 0..classes {
        for exam in rand::seq::index::sample(&mut random, exams, EXAMS_OF_A_CLASS) {
            sitting[exam].push(class);
        }
    }
    // An exam takes a seat for each class and one more. A tenth is added to spare.
    let seats = (EXAMS_OF_A_CLASS * classes + exams) * 11 / 10 / slots;

    let mut text = String::new();
    for exam in 0..exams {
        text += &format!("e{exam} ");
    }
    for slot in 0..slots {
        text += &format!(":{seats}|s{slot} ");
    }
    for (class, day) in iproduct!(0..classes, 0..slots / 2) {
        text += &format!(":1|c{class}d{day}|:10 ");
    }
    text += "|";
    for (class, slot) in iproduct!(0..classes, 0..slots) {
        text += &format!(" c{class}s{slot}");
    }

    for (exam, slot) in iproduct!(0..exams, 0..slots) {
        let size = sitting[exam].len() + 1;
        let cost = random.random_range(0..5);
        text += &format!("\ne{exam} {size}|s{slot} |{cost}");
        let day = slot / 2;
        for class in &sitting[exam] {
            text += &format!(" c{class}s{slot} c{class}d{day}");
        }
    }
    text + "\n"
}
