//! The library as a user sees it.

mod building;
mod counting;
#[cfg(feature = "format")]
mod formats;
mod searching;

use dlx_solver::{Builder, Engine, ItemId, Problem, Solver};

fn engines() -> [Solver; 2] {
    [Engine::Links, Engine::Bits].map(|engine| Solver::new().set_engine(engine).clone())
}

/// Exact items, numbered below `items`, with these options.
fn exact<O: IntoIterator<Item = usize>>(
    items: usize,
    options: impl IntoIterator<Item = O>,
) -> Problem {
    let mut builder = Builder::new();
    for _ in 0..items {
        builder.primary();
    }
    for option in options {
        builder.option(option.into_iter().map(ItemId::new)).unwrap();
    }
    builder.build()
}

/// The domino tilings of a rectangle.
fn dominoes(rows: usize, columns: usize) -> Problem {
    let across = (0..rows * columns)
        .filter(|cell| (cell + 1) % columns != 0)
        .map(|cell| [cell, cell + 1]);
    let down = (columns..rows * columns).map(|cell| [cell - columns, cell]);
    exact(rows * columns, across.chain(down))
}

/// Langford pairings, each counted with its mirror image. There are none unless `n % 4` is 0 or 3.
fn langford(n: usize) -> Problem {
    exact(
        3 * n,
        (0..n).flat_map(|digit| {
            (n..3 * n - digit - 2).map(move |slot| [digit, slot, slot + digit + 2])
        }),
    )
}

/// Euler's 36 officers. There is no solution, and no sum or short proof says so.
fn officers() -> Problem {
    // An option is a row, a column, a rank and a regiment. Each two of those meet just once.
    let items_of = |option: usize| {
        let [a, b, c, d] = [1, 6, 36, 216].map(|place| option / place % 6);
        [(a, b), (a, c), (a, d), (b, c), (b, d), (c, d)]
            .into_iter()
            .zip(0..)
            .map(|((x, y), pair)| 36 * pair + 6 * x + y)
    };
    exact(6 * 36, (0..6 * 6 * 6 * 6).map(items_of))
}
