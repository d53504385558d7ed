//! The picture as SVG. It uses no style sheet, so that many can share one HTML page.

use std::fmt::{self, Write};

use super::{Picture, escaped};
use crate::{Cell, Digit, Domino};

const CELL: usize = 48;
const BOARD: usize = 9 * CELL;
/// The space for the row letters and the column numbers, and the space on the other two sides.
const LABELS: usize = 26;
const MARGIN: usize = 6;
const TITLE: usize = 36;
/// The gap between a tile and the edges of its cells.
const INSET: usize = 5;
const INK: &str = "#111";
const PENCIL: &str = "#1f4e9c";

/// How a domino is drawn.
struct TileStyle {
    fill: &'static str,
    ink: &'static str,
    stroke_width: f64,
    font_weight: &'static str,
}

const GIVEN: TileStyle = TileStyle {
    fill: "#d9d9d9",
    ink: INK,
    stroke_width: 2.0,
    font_weight: "bold",
};
const ADDED: TileStyle = TileStyle {
    fill: "#fff",
    ink: PENCIL,
    stroke_width: 1.25,
    font_weight: "normal",
};

impl Picture<'_> {
    /// As an SVG document. Given dominoes are shaded tiles, the others plain ones, and singles are discs.
    pub fn svg(&self) -> String {
        let mut out = String::new();
        self.write_svg(&mut out).expect("a string takes any text");
        out
    }

    fn write_svg(&self, out: &mut String) -> fmt::Result {
        let top = if self.title.is_some() {
            LABELS + TITLE
        } else {
            LABELS
        };
        write_opening(out, top, self.title.unwrap_or("Su-domino-ku"))?;
        if let Some(title) = self.title {
            write_title(out, title)?;
        }

        writeln!(out, r#"<g transform="translate({LABELS} {top})">"#)?;
        write_frame(out)?;
        for &domino in self.dominoes() {
            let is_given = self.puzzle.dominoes().contains(&domino);
            write_domino(out, domino, if is_given { GIVEN } else { ADDED })?;
        }
        for (cell, digit) in self.singles() {
            write_single(out, cell, digit)?;
        }
        writeln!(out, "</g>\n</svg>")
    }
}

/// The start of the document, and its background. `top` is the space above the board.
fn write_opening(out: &mut String, top: usize, title: &str) -> fmt::Result {
    let width = LABELS + BOARD + MARGIN;
    let height = top + BOARD + MARGIN;
    write!(
        out,
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" "#
    )?;
    writeln!(
        out,
        r#"font-family="Helvetica, Arial, sans-serif" text-anchor="middle" role="img">"#
    )?;
    writeln!(out, "<title>{}</title>", escaped(title))?;
    writeln!(
        out,
        r##"<rect width="{width}" height="{height}" fill="#fff"/>"##
    )
}

fn write_title(out: &mut String, title: &str) -> fmt::Result {
    // A long title gets smaller letters, so that it stays within the picture. A letter is about 3/5 as wide as its size.
    let letters = title.chars().count().max(1);
    let size = (5 * BOARD / 3 / letters).clamp(6, 22);
    let x = LABELS + BOARD / 2;
    let title = escaped(title);
    writeln!(
        out,
        r#"<text x="{x}" y="26" font-size="{size}" font-weight="bold" fill="{INK}">{title}</text>"#
    )
}

/// The lines of the cells and the boxes, and the labels.
fn write_frame(out: &mut String) -> fmt::Result {
    for (every, stroke, width) in [(1, "#aaa", 1), (3, INK, 3)] {
        let lines: String = (0..=BOARD)
            .step_by(every * CELL)
            .map(|at| format!("M{at} 0V{BOARD}M0 {at}H{BOARD}"))
            .collect();
        writeln!(
            out,
            r#"<path d="{lines}" stroke="{stroke}" stroke-width="{width}" stroke-linecap="square"/>"#
        )?;
    }

    writeln!(out, r##"<g font-size="14" fill="#555">"##)?;
    for (at, letter) in ('A'..='I').enumerate() {
        let middle = at * CELL + CELL / 2;
        write!(out, r#"<text x="{middle}" y="-9">{}</text>"#, at + 1)?;
        writeln!(out, r#"<text x="-14" y="{}">{letter}</text>"#, middle + 5)?;
    }
    writeln!(out, "</g>")
}

fn write_domino(out: &mut String, domino: Domino, style: TileStyle) -> fmt::Result {
    let TileStyle {
        fill,
        ink,
        stroke_width,
        font_weight,
    } = style;
    let [first, second] = domino.cells;

    let x = first.column() * CELL + INSET;
    let y = first.row() * CELL + INSET;
    let width = (second.column() + 1) * CELL - INSET - x;
    let height = (second.row() + 1) * CELL - INSET - y;
    writeln!(
        out,
        r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="8" fill="{fill}" stroke="{ink}" stroke-width="{stroke_width}"/>"#
    )?;

    // A short bar parts the halves.
    let x = second.column() * CELL;
    let y = second.row() * CELL;
    let bar = if first.row() == second.row() {
        format!("M{x} {}v20", y + 14)
    } else {
        format!("M{} {y}h20", x + 14)
    };
    writeln!(
        out,
        r#"<path d="{bar}" stroke="{ink}" stroke-opacity=".5"/>"#
    )?;

    for (cell, digit) in domino.halves() {
        write_digit(out, cell, digit, ink, font_weight)?;
    }
    Ok(())
}

fn write_single(out: &mut String, cell: Cell, digit: Digit) -> fmt::Result {
    let (x, y) = centre(cell);
    let radius = CELL / 2 - INSET;
    writeln!(
        out,
        r#"<circle cx="{x}" cy="{y}" r="{radius}" fill="{INK}"/>"#
    )?;
    write_digit(out, cell, digit, "#fff", "bold")
}

fn write_digit(out: &mut String, cell: Cell, digit: Digit, ink: &str, weight: &str) -> fmt::Result {
    let (x, y) = centre(cell);
    let baseline = y + 9;
    writeln!(
        out,
        r#"<text x="{x}" y="{baseline}" font-size="26" font-weight="{weight}" fill="{ink}">{digit}</text>"#
    )
}

fn centre(cell: Cell) -> (usize, usize) {
    let x = cell.column() * CELL + CELL / 2;
    let y = cell.row() * CELL + CELL / 2;
    (x, y)
}
