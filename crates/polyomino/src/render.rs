//! Tilings as letters and as SVG.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::{Cell, Puzzle, Tiling};

/// Light colours that are easy to tell apart, as ANSI 256-colour codes and as CSS.
const PALETTE: [(u8, &str); 12] = [
    (210, "#ff8787"),
    (117, "#87d7ff"),
    (221, "#ffd75f"),
    (114, "#87d787"),
    (183, "#d7afff"),
    (215, "#ffaf5f"),
    (80, "#5fd7d7"),
    (218, "#ffafd7"),
    (149, "#afd75f"),
    (111, "#87afff"),
    (180, "#d7af87"),
    (252, "#d0d0d0"),
];
const SIDE: usize = 32;

impl Tiling {
    /// The placement that covers each cell.
    fn owners(&self) -> BTreeMap<Cell, usize> {
        self.placements
            .iter()
            .enumerate()
            .flat_map(|(at, placement)| placement.cells.iter().map(move |&cell| (cell, at)))
            .collect()
    }

    /// A letter for each placement: its piece's initial, unless a neighbour has that already.
    fn letters(&self, puzzle: &Puzzle, owners: &BTreeMap<Cell, usize>) -> Vec<char> {
        let initial = |piece: &crate::Piece| piece.name().chars().next().filter(char::is_ascii_alphanumeric);
        let initials: Vec<char> = puzzle.pieces().iter().filter_map(initial).collect();
        let mut letters: Vec<char> = Vec::new();
        for placement in &self.placements {
            let around = placement.cells.iter().flat_map(|&(row, column)| {
                [
                    (row.wrapping_sub(1), column),
                    (row + 1, column),
                    (row, column.wrapping_sub(1)),
                    (row, column + 1),
                ]
            });
            let taken: Vec<char> =
                around.filter_map(|cell| letters.get(*owners.get(&cell)?).copied()).collect();
            let own = puzzle.pieces().get(placement.piece).and_then(initial);
            let spare = own
                .map(|own| own.to_ascii_lowercase())
                .into_iter()
                .chain('a'..='z')
                .chain('0'..='9')
                .chain('À'..);
            let mut choices = own.into_iter().chain(spare.filter(|letter| !initials.contains(letter)));
            letters.push(choices.find(|letter| !taken.contains(letter)).unwrap_or('?'));
        }
        letters
    }

    /// As lines of letters, with `.` for a hole. A piece shows the first letter of its name, or
    /// another where it touches a piece with the same one. With `colour`, ANSI codes shade the pieces.
    pub fn text(&self, puzzle: &Puzzle, colour: bool) -> String {
        let owners = self.owners();
        let letters = self.letters(puzzle, &owners);
        let (mut out, (rows, columns)) = (String::new(), puzzle.board().size());
        for row in 0..rows {
            for column in 0..columns {
                let _ = match owners.get(&(row, column)) {
                    Some(&at) if colour => {
                        write!(out, "\x1b[30;48;5;{}m{} \x1b[0m", self.shade(puzzle, at).0, letters[at])
                    }
                    Some(&at) => out.write_char(letters[at]),
                    None => out.write_str(if colour { "  " } else { "." }),
                };
            }
            out.push('\n');
        }
        out
    }

    /// A colour for each piece; or, where there are few pieces and many copies, for each copy.
    fn shade(&self, puzzle: &Puzzle, at: usize) -> (u8, &'static str) {
        let by_copy = self.placements.len() > puzzle.pieces().len() && puzzle.pieces().len() < 3;
        PALETTE[if by_copy { at } else { self.placements[at].piece } % PALETTE.len()]
    }

    /// As an SVG document, with each piece outlined and shaded.
    pub fn svg(&self, puzzle: &Puzzle) -> String {
        let (owners, (rows, columns)) = (self.owners(), puzzle.board().size());
        let (width, height) = (columns * SIDE + 4, rows * SIDE + 4);
        let mut out = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"-2 -2 {width} {height}\">\n"
        );
        let mut outlines = String::new();
        for (at, placement) in self.placements.iter().enumerate() {
            let mut squares = String::new();
            for &(row, column) in &placement.cells {
                let (x, y) = (column * SIDE, row * SIDE);
                let _ = write!(squares, "M{x} {y}h{SIDE}v{SIDE}h-{SIDE}z");
                let sides = [
                    ((row.wrapping_sub(1), column), x, y, 'h'),
                    ((row + 1, column), x, y + SIDE, 'h'),
                    ((row, column.wrapping_sub(1)), x, y, 'v'),
                    ((row, column + 1), x + SIDE, y, 'v'),
                ];
                for (_, x, y, direction) in sides
                    .into_iter()
                    .filter(|(beyond, ..)| owners.get(beyond).is_none_or(|&other| other > at))
                {
                    let _ = write!(outlines, "M{x} {y}{direction}{SIDE}");
                }
            }
            let _ = writeln!(out, "<path d=\"{squares}\" fill=\"{}\"/>", self.shade(puzzle, at).1);
        }
        out + &format!(
            "<path d=\"{outlines}\" fill=\"none\" stroke=\"#111\" stroke-width=\"2\" stroke-linecap=\"square\"/>\n</svg>\n"
        )
    }
}
