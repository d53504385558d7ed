//! Counts the ways to place N queens. Each row and column needs a queen, and a diagonal may have
//! one.

use dlx_links::Model;

#[derive(Debug, PartialEq, Eq, Hash)]
enum Line {
    Row(usize),
    Column(usize),
    Rising(usize),
    Falling(usize),
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let n: usize = match std::env::args().nth(1) {
        Some(text) => text.parse()?,
        None => 8,
    };

    let mut model = Model::new();
    for at in 0..n {
        model.primary(Line::Row(at))?;
        model.primary(Line::Column(at))?;
    }
    for at in 0..2 * n {
        model.secondary(Line::Rising(at))?;
        model.secondary(Line::Falling(at))?;
    }

    // A queen on a square is an option, which covers the four lines through that square.
    for row in 0..n {
        for column in 0..n {
            let lines = [
                Line::Row(row),
                Line::Column(column),
                Line::Rising(row + column),
                Line::Falling(n + row - column),
            ];
            model.option((row, column), lines)?;
        }
    }

    let count = model.count();
    let example = model.first().unwrap_or_default();
    println!("{count} ways, such as {example:?}");
    Ok(())
}
