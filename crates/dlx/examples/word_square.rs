//! A double word square, with colours: a square is a secondary item, and its colour is its letter.

use dlx_solver::Model;

#[derive(Debug, PartialEq, Eq, Hash)]
enum Item {
    Across(usize),
    Down(usize),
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
            let letters = word.chars().enumerate();
            let across = letters
                .clone()
                .map(|(at, letter)| (Item::Square(line, at), letter));
            model.coloured_option(
                Some((line, word)),
                [Item::Across(line), Item::Word(word)],
                across,
            )?;
            let down = letters.map(|(at, letter)| (Item::Square(at, line), letter));
            model.coloured_option(None, [Item::Down(line), Item::Word(word)], down)?;
        }
    }
    let mut rows: Vec<_> = model
        .first()
        .ok_or("these words make no square")?
        .into_iter()
        .flatten()
        .collect();
    rows.sort();
    rows.iter().for_each(|(_, word)| println!("{word}"));
    Ok(())
}
