//! Families of cover problems on which the engine is never tuned: they are only measured.

use std::fmt::Write;

use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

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
        for (x, y) in (0..n)
            .flat_map(|x| (0..n).map(move |y| (x, y)))
            .filter(|(x, y)| x != y)
        {
            let [row_a, row_b] = [x, y].map(|row| char::from(b'a' + row));
            let _ = write!(
                text,
                "\np{a}.{b} x{a}:{row_a} x{b}:{row_b} s{}.{}",
                b - a,
                n + y - x
            );
        }
    }
    text + "\n"
}

/// Directed graphs on `n` vertices in which `degree` arcs leave and enter each.
pub fn regular_digraphs(n: usize, degree: usize) -> String {
    let mut text =
        String::from_iter((0..n).map(|vertex| format!("{degree}|o{vertex} {degree}|i{vertex} ")));
    text.extend(
        (0..n * n)
            .filter(|at| at / n != at % n)
            .map(|at| format!("\no{} i{}", at / n, at % n)),
    );
    text + "\n"
}

/// A knapsack with several limits, each a quarter of what all things weigh. What a thing is worth goes with its weights. It is to be maximised.
pub fn knapsack(things: usize, limits: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let weights = Vec::from_iter((0..things * limits).map(|_| random.random_range(1..1000_u32)));
    let limit = |at: usize| weights.iter().skip(at).step_by(limits).sum::<u32>() / 4;
    let mut text = String::from_iter((0..limits).map(|at| format!(":{}|k{at} ", limit(at))));
    for own in weights.chunks(limits) {
        text.push('\n');
        text.extend(
            own.iter()
                .enumerate()
                .map(|(at, weight)| format!("{weight}|k{at} ")),
        );
        _ = write!(
            text,
            "|{}",
            own.iter().sum::<u32>() / limits as u32 + random.random_range(0..500)
        );
    }
    text + "\n"
}

/// Masts of three ranges at random places, of which two must reach each square of a map.
pub fn masts(side: i32, places: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let squares = || (0..side * side).map(|at| (at / side, at % side));
    let mut text = String::from_iter(squares().map(|(x, y)| format!("2:|s{x}.{y} "))) + "|";
    text.extend((0..places).map(|place| format!(" p{place}")));
    for place in 0..places {
        let [u, v] = [(); 2].map(|()| random.random_range(0..side));
        let rent = random.random_range(10..30);
        for range in 2..5 {
            _ = write!(text, "\np{place} |{}", rent + range * range);
            let reached =
                squares().filter(|(x, y)| (x - u).pow(2) + (y - v).pow(2) <= range * range);
            text.extend(reached.map(|(x, y)| format!(" s{x}.{y}")));
        }
    }
    text + "\n"
}

/// Exams in slots with so many seats. A class has four exams, which must not clash, and pays for each second one on a day of two slots.
pub fn exams(exams: usize, classes: usize, slots: usize) -> String {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut sitting = vec![Vec::new(); exams];
    for class in 0..classes {
        rand::seq::index::sample(&mut random, exams, 4)
            .into_iter()
            .for_each(|exam| sitting[exam].push(class));
    }
    let seats = (4 * classes + exams) * 11 / 10 / slots;
    let mut text = String::from_iter(
        (0..exams)
            .map(|exam| format!("e{exam} "))
            .chain((0..slots).map(|slot| format!(":{seats}|s{slot} "))),
    );
    let each =
        |count: usize| (0..classes).flat_map(move |class| (0..count).map(move |at| (class, at)));
    text.extend(
        each(slots / 2)
            .map(|(class, day)| format!(":1|c{class}d{day}|:10 "))
            .chain(["|".to_owned()]),
    );
    text.extend(each(slots).map(|(class, slot)| format!(" c{class}s{slot}")));
    for (exam, slot) in (0..exams).flat_map(|exam| (0..slots).map(move |slot| (exam, slot))) {
        _ = write!(
            text,
            "\ne{exam} {}|s{slot} |{}",
            sitting[exam].len() + 1,
            random.random_range(0..5)
        );
        text.extend(
            sitting[exam]
                .iter()
                .map(|class| format!(" c{class}s{slot} c{class}d{}", slot / 2)),
        );
    }
    text + "\n"
}
