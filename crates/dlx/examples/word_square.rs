//! A double word square, with colours: a square is a secondary item, and its colour is its letter.

use dlx_solver::Model;

#[derive(Debug, PartialEq, Eq, Hash)]
enum Item {
    /// A row, which needs a word.
    Across(usize),
    /// A column, which needs a word.
    Down(usize),
    /// The square in a row and a column, on whose letter the two words must agree.
    Square(usize, usize),
    /// No word is used twice.
    Word(&'static str),
}

const WORDS: [&str; 10] = [
    "ado", "ale", "cat", "den", "end", "ice", "led", "net", "odd", "tea",
];

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut model = Model::new();
    for line in 0..3 {
        model.primary(Item::Across(line))?;
        model.primary(Item::Down(line))?;
        for column in 0..3 {
            model.secondary(Item::Square(line, column))?;
        }
    }
    for word in WORDS {
        model.secondary(Item::Word(word))?;
        for line in 0..3 {
            // Only the rows are printed, so only their options need a payload.
            let letters = word.chars().enumerate();
            let across = letters.map(|(at, letter)| (Item::Square(line, at), letter));
            let items = [Item::Across(line), Item::Word(word)];
            model.coloured_option(Some((line, word)), items, across)?;

            let letters = word.chars().enumerate();
            let down = letters.map(|(at, letter)| (Item::Square(at, line), letter));
            let items = [Item::Down(line), Item::Word(word)];
            model.coloured_option(None, items, down)?;
        }
    }

    let solution = model.first().ok_or("these words make no square")?;
    let mut rows: Vec<_> = solution.into_iter().flatten().collect();
    rows.sort();
    for (_, word) in rows {
        println!("{word}");
    }
    Ok(())
}
