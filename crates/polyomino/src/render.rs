//! Tilings as letters and as SVG.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::shape::neighbours;
use crate::{Point, Puzzle, Tiling};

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
    fn owners(&self) -> BTreeMap<Point, usize> {
        self.placements
            .iter()
            .enumerate()
            .flat_map(|(at, placement)| placement.points.iter().map(move |&point| (point, at)))
            .collect()
    }

    /// A letter for each placement: its piece's initial, unless a neighbour has that already.
    fn letters(&self, puzzle: &Puzzle, owners: &BTreeMap<Point, usize>) -> Vec<char> {
        let initial = |piece: &crate::Piece| {
            piece
                .name()
                .chars()
                .next()
                .filter(char::is_ascii_alphanumeric)
        };
        let initials: Vec<char> = puzzle.pieces().iter().filter_map(initial).collect();
        let mut letters: Vec<char> = Vec::new();
        for placement in &self.placements {
            let around = placement.points.iter().copied().flat_map(neighbours);
            let taken: Vec<char> = around
                .filter_map(|cell| letters.get(*owners.get(&cell)?).copied())
                .collect();
            let own = puzzle.pieces().get(placement.piece).and_then(initial);
            let spare = own
                .map(|own| own.to_ascii_lowercase())
                .into_iter()
                .chain('a'..='z')
                .chain('0'..='9')
                .chain('À'..);
            let mut choices = own
                .into_iter()
                .chain(spare.filter(|letter| !initials.contains(letter)));
            letters.push(
                choices
                    .find(|letter| !taken.contains(letter))
                    .unwrap_or('?'),
            );
        }
        letters
    }

    /// As lines of letters, with `.` for a hole, `_` for a cell that stays empty, and a line of `=` between layers. A piece
    /// shows the first letter of its name, or another where it touches a piece with the same one. With `colour`, ANSI codes shade
    /// the pieces.
    pub fn text(&self, puzzle: &Puzzle, colour: bool) -> String {
        let owners = self.owners();
        let width = 1 + usize::from(colour);
        let letters = self.letters(puzzle, &owners);
        puzzle
            .board()
            .picture(width, |point| match owners.get(&point) {
                Some(&at) if colour => {
                    format!(
                        "\x1b[30;48;5;{}m{} \x1b[0m",
                        self.shade(puzzle, at).0,
                        letters[at]
                    )
                }
                Some(&at) => letters[at].to_string(),
                None if puzzle.board().position(point).is_some() => format!("{:width$}", '_'),
                None => (if colour { "  " } else { "." }).to_owned(),
            })
    }

    /// A colour for each piece; or, where there are few pieces and many copies, for each copy.
    fn shade(&self, puzzle: &Puzzle, at: usize) -> (u8, &'static str) {
        let by_copy = self.placements.len() > puzzle.pieces().len() && puzzle.pieces().len() < 3;
        PALETTE[if by_copy {
            at
        } else {
            self.placements[at].piece
        } % PALETTE.len()]
    }

    /// As an SVG document, with each piece outlined and shaded. Layers stand side by side, under their numbers.
    pub fn svg(&self, puzzle: &Puzzle) -> String {
        let owners = self.owners();
        let [layers, rows, columns] = puzzle.board().extent;
        let top = if layers > 1 { SIDE } else { 0 };
        let corner = |[layer, row, column]: Point| {
            ((layer * (columns + 1) + column) * SIDE, top + row * SIDE)
        };
        let square = |&point: &Point| {
            format!(
                "M{} {}h{SIDE}v{SIDE}h-{SIDE}z",
                corner(point).0,
                corner(point).1
            )
        };
        let width = corner([layers - 1, 0, columns]).0 + 4;
        let height = top + rows * SIDE + 4;
        let mut out = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"-2 -2 {width} {height}\">\n"
        );
        for layer in (0..layers).filter(|_| layers > 1) {
            let x = corner([layer, 0, 0]).0;
            let _ = writeln!(
                out,
                "<text x=\"{x}\" y=\"22\" font-family=\"sans-serif\" font-size=\"16\" fill=\"#777\">{}</text>",
                layer + 1
            );
        }
        let empty: String = puzzle
            .board()
            .points()
            .iter()
            .filter(|point| !owners.contains_key(*point))
            .map(square)
            .collect();
        if !empty.is_empty() {
            let _ = writeln!(out, "<path d=\"{empty}\" fill=\"#fff\" stroke=\"#bbb\"/>");
        }
        let mut outlines = String::new();
        for (at, placement) in self.placements.iter().enumerate() {
            for &point in &placement.points {
                let (x, y) = corner(point);
                let sides = neighbours(point).skip(2).zip([
                    (x, y, 'h'),
                    (x, y + SIDE, 'h'),
                    (x, y, 'v'),
                    (x + SIDE, y, 'v'),
                ]);
                for (_, (x, y, direction)) in
                    sides.filter(|(beyond, _)| owners.get(beyond).is_none_or(|&other| other > at))
                {
                    let _ = write!(outlines, "M{x} {y}{direction}{SIDE}");
                }
            }
            let squares: String = placement.points.iter().map(square).collect();
            let _ = writeln!(
                out,
                "<path d=\"{squares}\" fill=\"{}\"/>",
                self.shade(puzzle, at).1
            );
        }
        out + &format!(
            "<path d=\"{outlines}\" fill=\"none\" stroke=\"#111\" stroke-width=\"2\" stroke-linecap=\"square\"/>\n</svg>\n"
        )
    }
}
