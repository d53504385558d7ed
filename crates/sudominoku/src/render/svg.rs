//! The picture as SVG. It uses no style sheet, so that many can share one HTML page.

use std::fmt::{self, Write};

use super::{Picture, escaped};
use crate::{Cell, Digit};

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

impl Picture<'_> {
    /// As an SVG document. Given dominoes are shaded tiles, the others plain ones, and singles are discs.
    pub fn svg(&self) -> String {
        let mut out = String::new();
        self.write_svg(&mut out).expect("a string takes any text");
        out
    }

    fn write_svg(&self, out: &mut String) -> fmt::Result {
        let top = LABELS + self.title.map_or(0, |_| TITLE);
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
        writeln!(
            out,
            "<title>{}</title>",
            escaped(self.title.unwrap_or("Su-domino-ku"))
        )?;
        writeln!(
            out,
            r##"<rect width="{width}" height="{height}" fill="#fff"/>"##
        )?;
        if let Some(title) = self.title {
            // A long title gets smaller letters, so that it stays within the picture.
            let size = (5 * BOARD / 3 / title.chars().count().max(1)).clamp(6, 22);
            writeln!(
                out,
                r#"<text x="{}" y="26" font-size="{size}" font-weight="bold" fill="{INK}">{}</text>"#,
                LABELS + BOARD / 2,
                escaped(title)
            )?;
        }
        writeln!(out, r#"<g transform="translate({LABELS} {top})">"#)?;
        write_frame(out)?;
        for domino in self.dominoes() {
            let given = self.puzzle.dominoes().contains(domino);
            let [first, second] = domino.cells;
            let x = first.column() * CELL + INSET;
            let y = first.row() * CELL + INSET;
            let width = (second.column() + 1) * CELL - INSET - x;
            let height = (second.row() + 1) * CELL - INSET - y;
            let (fill, ink, stroke, weight) = if given {
                ("#d9d9d9", INK, 2.0, "bold")
            } else {
                ("#fff", PENCIL, 1.25, "normal")
            };
            writeln!(
                out,
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" rx="8" fill="{fill}" stroke="{ink}" stroke-width="{stroke}"/>"#
            )?;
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
            domino
                .halves()
                .into_iter()
                .try_for_each(|half| write_digit(out, half, ink, weight))?;
        }
        for (cell, digit) in self.singles() {
            let (x, y) = centre(cell);
            writeln!(
                out,
                r#"<circle cx="{x}" cy="{y}" r="{}" fill="{INK}"/>"#,
                CELL / 2 - INSET
            )?;
            write_digit(out, (cell, digit), "#fff", "bold")?;
        }
        writeln!(out, "</g>\n</svg>")
    }
}

fn centre(cell: Cell) -> (usize, usize) {
    (
        cell.column() * CELL + CELL / 2,
        cell.row() * CELL + CELL / 2,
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
        writeln!(
            out,
            r#"<text x="{middle}" y="-9">{}</text><text x="-14" y="{}">{letter}</text>"#,
            at + 1,
            middle + 5
        )?;
    }
    writeln!(out, "</g>")
}

fn write_digit(
    out: &mut String,
    (cell, digit): (Cell, Digit),
    ink: &str,
    weight: &str,
) -> fmt::Result {
    let (x, y) = centre(cell);
    writeln!(
        out,
        r#"<text x="{x}" y="{}" font-size="26" font-weight="{weight}" fill="{ink}">{digit}</text>"#,
        y + 9
    )
}
