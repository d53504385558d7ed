//! Tilings as letters and as SVG.

use std::collections::BTreeMap;
use std::fmt::Write;

use crate::shape::neighbours;
use crate::{Piece, Point, Puzzle, Shape, Tiling};

/// A colour, as an ANSI 256-colour code and as CSS.
#[derive(Clone, Copy)]
struct Shade {
    ansi: u8,
    css: &'static str,
}

const fn shade(ansi: u8, css: &'static str) -> Shade {
    Shade { ansi, css }
}

/// Light colours that are easy to tell apart.
const PALETTE: [Shade; 12] = [
    shade(210, "#ff8787"),
    shade(117, "#87d7ff"),
    shade(221, "#ffd75f"),
    shade(114, "#87d787"),
    shade(183, "#d7afff"),
    shade(215, "#ffaf5f"),
    shade(80, "#5fd7d7"),
    shade(218, "#ffafd7"),
    shade(149, "#afd75f"),
    shade(111, "#87afff"),
    shade(180, "#d7af87"),
    shade(252, "#d0d0d0"),
];
/// With fewer pieces than this, their copies get different colours.
const FEW_PIECES: usize = 3;
/// The side of a cell, and the margin around a picture, in pixels.
const SIDE: usize = 32;
const MARGIN: usize = 2;

/// The position of the placement that covers each cell.
type Owners = BTreeMap<Point, usize>;

/// The first character of a piece's name, if that is a plain letter or a digit.
fn initial(piece: &Piece) -> Option<char> {
    piece
        .name()
        .chars()
        .next()
        .filter(char::is_ascii_alphanumeric)
}

/// A letter that is not `taken`: a piece's `own` initial if possible, and else one that is none of the `initials` of the pieces.
fn free_letter(own: Option<char>, taken: &[char], initials: &[char]) -> char {
    let is_spare = |letter: &char| !taken.contains(letter) && !initials.contains(letter);
    if let Some(own) = own {
        if !taken.contains(&own) {
            return own;
        }
        let lower_case = own.to_ascii_lowercase();
        if is_spare(&lower_case) {
            return lower_case;
        }
    }
    let mut others = ('a'..='z').chain('0'..='9').chain('À'..);
    others.find(is_spare).unwrap_or('?')
}

impl Tiling {
    fn owners(&self) -> Owners {
        let mut owners = Owners::new();
        for (at, placement) in self.placements.iter().enumerate() {
            for &point in &placement.points {
                owners.insert(point, at);
            }
        }
        owners
    }

    /// A letter for each placement: its piece's initial, unless a neighbour has that already.
    fn letters(&self, puzzle: &Puzzle, owners: &Owners) -> Vec<char> {
        let initials: Vec<char> = puzzle.pieces().iter().filter_map(initial).collect();
        let mut letters: Vec<char> = Vec::new();
        for placement in &self.placements {
            let around = placement.points.iter().copied().flat_map(neighbours);
            let touching = around.filter_map(|point| owners.get(&point));
            let taken = Vec::from_iter(touching.filter_map(|&other| letters.get(other).copied()));
            let own = puzzle.pieces().get(placement.piece).and_then(initial);
            letters.push(free_letter(own, &taken, &initials));
        }
        letters
    }

    /// As lines of letters, with `.` for a hole, `_` for a cell that stays empty, and a line of `=` between layers. A piece
    /// shows the first letter of its name, or another where it touches a piece with the same one. With `colour`, ANSI codes shade
    /// the pieces.
    pub fn text(&self, puzzle: &Puzzle, colour: bool) -> String {
        let board = puzzle.board();
        let owners = self.owners();
        let letters = self.letters(puzzle, &owners);
        let width = if colour { 2 } else { 1 };
        let hole = if colour { "  " } else { "." };
        board.picture(width, |point| match owners.get(&point) {
            Some(&at) if colour => {
                let background = self.shade(puzzle, at).ansi;
                format!("\x1b[30;48;5;{background}m{} \x1b[0m", letters[at])
            }
            Some(&at) => letters[at].to_string(),
            None if board.position(point).is_some() => format!("{:width$}", '_'),
            None => hole.to_owned(),
        })
    }

    /// A colour for each piece; or, where there are few pieces and many copies, for each copy.
    fn shade(&self, puzzle: &Puzzle, at: usize) -> Shade {
        let pieces = puzzle.pieces().len();
        let by_copy = self.placements.len() > pieces && pieces < FEW_PIECES;
        let number = if by_copy {
            at
        } else {
            self.placements[at].piece
        };
        PALETTE[number % PALETTE.len()]
    }

    /// As an SVG document, with each piece outlined and shaded. Layers stand side by side, under their numbers.
    pub fn svg(&self, puzzle: &Puzzle) -> String {
        let owners = self.owners();
        let board = puzzle.board();
        let canvas = Canvas::new(board);
        let mut out = canvas.opening();

        let empty = canvas.squares(
            board
                .points()
                .iter()
                .filter(|point| !owners.contains_key(*point)),
        );
        if !empty.is_empty() {
            let _ = writeln!(out, "<path d=\"{empty}\" fill=\"#fff\" stroke=\"#bbb\"/>");
        }

        let mut outlines = String::new();
        for (at, placement) in self.placements.iter().enumerate() {
            let squares = canvas.squares(&placement.points);
            let fill = self.shade(puzzle, at).css;
            let _ = writeln!(out, "<path d=\"{squares}\" fill=\"{fill}\"/>");

            // A side between two pieces is drawn once, with the earlier of them.
            let is_border = |beyond: Point| owners.get(&beyond).is_none_or(|&other| other > at);
            for &point in &placement.points {
                canvas.write_sides(&mut outlines, point, is_border);
            }
        }
        out + &format!(
            "<path d=\"{outlines}\" fill=\"none\" stroke=\"#111\" stroke-width=\"2\" stroke-linecap=\"square\"/>\n</svg>\n"
        )
    }
}

/// Where the cells of a board lie in its picture. One column is left empty between two layers.
struct Canvas {
    layers: usize,
    rows: usize,
    columns: usize,
    /// The room above the board, for the numbers of the layers.
    top: usize,
}

impl Canvas {
    fn new(board: &Shape) -> Self {
        let [layers, rows, columns] = board.extent;
        let top = if layers > 1 { SIDE } else { 0 };
        Self {
            layers,
            rows,
            columns,
            top,
        }
    }

    /// The `x` and the `y` of a cell's top left corner.
    fn corner(&self, [layer, row, column]: Point) -> (usize, usize) {
        let x = (layer * (self.columns + 1) + column) * SIDE;
        let y = self.top + row * SIDE;
        (x, y)
    }

    /// The start of the document, with the numbers of the layers if there are several.
    fn opening(&self) -> String {
        let (right, bottom) = self.corner([self.layers - 1, self.rows, self.columns]);
        let width = right + 2 * MARGIN;
        let height = bottom + 2 * MARGIN;
        let mut out = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"-{MARGIN} -{MARGIN} {width} {height}\">\n"
        );
        if self.layers > 1 {
            for layer in 0..self.layers {
                let (x, _) = self.corner([layer, 0, 0]);
                let _ = writeln!(
                    out,
                    "<text x=\"{x}\" y=\"22\" font-family=\"sans-serif\" font-size=\"16\" fill=\"#777\">{}</text>",
                    layer + 1
                );
            }
        }
        out
    }

    /// A path that goes round each of these cells.
    fn squares<'a>(&self, points: impl IntoIterator<Item = &'a Point>) -> String {
        let mut path = String::new();
        for &point in points {
            let (x, y) = self.corner(point);
            let _ = write!(path, "M{x} {y}h{SIDE}v{SIDE}h-{SIDE}z");
        }
        path
    }

    /// Adds to a path each side of a cell for which the point beyond `is_border`.
    fn write_sides(&self, path: &mut String, point: Point, is_border: impl Fn(Point) -> bool) {
        let (x, y) = self.corner(point);
        let [_, _, above, below, left, right] = neighbours(point);
        let sides = [
            (above, x, y, 'h'),
            (below, x, y + SIDE, 'h'),
            (left, x, y, 'v'),
            (right, x + SIDE, y, 'v'),
        ];
        for (beyond, x, y, direction) in sides {
            if is_border(beyond) {
                let _ = write!(path, "M{x} {y}{direction}{SIDE}");
            }
        }
    }
}
