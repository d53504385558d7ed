//! A comparison as an SVG picture: the time and the nodes for a puzzle, each on a logarithmic scale.

use std::fmt::{self, Write};

use super::table::time_in_words;
use super::{Comparison, Row};

/// The sizes of a panel, of the room for its labels, and of a line of the legend, in pixels.
const WIDTH: f64 = 330.0;
const HEIGHT: f64 = 270.0;
const LEFT: f64 = 70.0;
const TOP: f64 = 40.0;
const BELOW: f64 = 62.0;
const LINE: f64 = 18.0;
/// Okabe and Ito's colours, which can be told apart with any colour vision.
const COLOURS: [&str; 7] = [
    "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000",
];
const MOST_TICKS: usize = 13;

/// What a panel shows.
struct Quantity {
    title: &'static str,
    of: fn(&Row) -> Option<f64>,
    words: fn(f64) -> String,
    /// The label for a power of ten.
    tick: fn(i32) -> String,
}

const TIME: Quantity = Quantity {
    title: "Time for a puzzle",
    of: |row| Some(row.seconds),
    words: time_in_words,
    tick: time_tick,
};
const NODES: Quantity = Quantity {
    title: "Nodes for a puzzle",
    of: |row| {
        row.nodes
            .filter(|&nodes| nodes > 0)
            .map(|nodes| nodes as f64)
    },
    words: |nodes| format!("{nodes:.0}"),
    tick: nodes_tick,
};

fn time_tick(power: i32) -> String {
    let (unit, name) = [(0, "s"), (-3, "ms"), (-6, "µs")]
        .into_iter()
        .find(|it| it.0 <= power)
        .unwrap_or((-9, "ns"));
    format!("{} {name}", 10_f64.powi(power - unit))
}

fn nodes_tick(power: i32) -> String {
    let (unit, name) = [(9, " G"), (6, " M"), (3, " k")]
        .into_iter()
        .find(|it| it.0 <= power)
        .unwrap_or((0, ""));
    format!("{}{name}", 10_f64.powi(power - unit))
}

impl Quantity {
    /// The logarithm of the mean for a puzzle, since groups may have different numbers of them.
    fn level(&self, row: &Row) -> Option<f64> {
        (self.of)(row).map(|total| (total / (row.checked + row.timed_out) as f64).log10())
    }
}

/// Text that stays text in XML.
fn escaped(text: &str) -> String {
    let text = text.replace(
        |c: char| c.is_control() || matches!(c, '\u{FFFE}' | '\u{FFFF}'),
        " ",
    );
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

impl Comparison {
    /// A plot of the time and the nodes. If there are several sizes it has a line for each contender, with `size_name` under the axis.
    /// Otherwise it has a bar for each.
    pub fn svg(&self, size_name: &str) -> String {
        let mut out = String::new();
        self.write_svg(&mut out, size_name)
            .expect("a string takes any text");
        out
    }

    fn write_svg(&self, out: &mut String, size_name: &str) -> fmt::Result {
        let names = self.names();
        let has_late = self.rows.iter().any(|row| row.timed_out > 0);
        let legend_top = TOP + HEIGHT + BELOW;
        let width = 2.0 * (LEFT + WIDTH) + 20.0;
        let height = legend_top + LINE * (names.len() + usize::from(has_late)) as f64;
        write!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" "#
        )?;
        writeln!(
            out,
            r#"viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12" role="img">"#
        )?;
        writeln!(out, "<title>The time and the nodes of each search</title>")?;
        writeln!(
            out,
            r##"<rect width="{width}" height="{height}" fill="#fff"/>"##
        )?;
        for (quantity, left) in [(TIME, LEFT), (NODES, 2.0 * LEFT + WIDTH)] {
            writeln!(out, r#"<g transform="translate({left} {TOP})">"#)?;
            Panel::new(self, quantity).write(out, size_name)?;
            writeln!(out, "</g>")?;
        }
        let mut y = legend_top;
        for (name, colour) in names.iter().zip(COLOURS.iter().cycle()) {
            writeln!(
                out,
                r#"<circle cx="{LEFT}" cy="{}" r="5" fill="{colour}"/>"#,
                y - 4.0
            )?;
            writeln!(
                out,
                r#"<text x="{}" y="{y}">{}</text>"#,
                LEFT + 12.0,
                escaped(name)
            )?;
            y += LINE;
        }
        if has_late {
            writeln!(
                out,
                r##"<circle cx="{LEFT}" cy="{}" r="4.5" fill="#fff" stroke="#000"/>"##,
                y - 4.0
            )?;
            writeln!(
                out,
                r#"<text x="{}" y="{y}">timed out, so the true figure is higher</text>"#,
                LEFT + 12.0
            )?;
        }
        writeln!(out, "</svg>")
    }
}

struct Panel<'a> {
    comparison: &'a Comparison,
    quantity: Quantity,
    /// The powers of ten at the bottom and at the top.
    lowest: i32,
    highest: i32,
}

impl<'a> Panel<'a> {
    fn new(comparison: &'a Comparison, quantity: Quantity) -> Self {
        let levels = || comparison.rows.iter().filter_map(|row| quantity.level(row));
        // A bar needs some height, even if it is the lowest.
        let lowest = levels()
            .reduce(f64::min)
            .map_or(0, |level| (level - 0.05).floor() as i32);
        let highest = levels()
            .reduce(f64::max)
            .map_or(1, |level| level.ceil() as i32);
        Self {
            comparison,
            quantity,
            lowest,
            highest,
        }
    }

    fn y(&self, level: f64) -> f64 {
        HEIGHT * (f64::from(self.highest) - level) / f64::from(self.highest - self.lowest)
    }

    fn write(&self, out: &mut String, size_name: &str) -> fmt::Result {
        writeln!(
            out,
            r#"<text y="-16" font-size="14" font-weight="bold">{}</text>"#,
            self.quantity.title
        )?;
        for power in self.lowest..=self.highest {
            let y = self.y(power.into());
            let label = (self.quantity.tick)(power);
            writeln!(out, r##"<path d="M0 {y:.1}h{WIDTH}" stroke="#ddd"/>"##)?;
            writeln!(
                out,
                r#"<text x="-6" y="{:.1}" text-anchor="end">{label}</text>"#,
                y + 4.0
            )?;
        }
        let sizes = Vec::from_iter(self.comparison.groups().filter_map(|group| group[0].size));
        match sizes[..] {
            [first, .., last] => self.write_lines(out, first, last, size_name),
            _ => self.write_bars(out),
        }
    }

    fn write_lines(
        &self,
        out: &mut String,
        first: usize,
        last: usize,
        size_name: &str,
    ) -> fmt::Result {
        let x = |size: usize| WIDTH * (size - first) as f64 / (last - first) as f64;
        for size in (first..=last).step_by((last - first + 1).div_ceil(MOST_TICKS)) {
            writeln!(
                out,
                r#"<text x="{:.1}" y="{}" text-anchor="middle">{size}</text>"#,
                x(size),
                HEIGHT + 18.0
            )?;
        }
        let name = escaped(size_name);
        writeln!(
            out,
            r#"<text x="{}" y="{}" text-anchor="middle">{name}</text>"#,
            WIDTH / 2.0,
            HEIGHT + 38.0
        )?;
        for (name, colour) in self
            .comparison
            .names()
            .into_iter()
            .zip(COLOURS.iter().cycle())
        {
            let rows = self.comparison.rows.iter().filter(|row| row.engine == name);
            let points =
                Vec::from_iter(rows.filter_map(|row| {
                    Some((row, x(row.size?), self.y(self.quantity.level(row)?)))
                }));
            let line =
                Vec::from_iter(points.iter().map(|(_, x, y)| format!("{x:.1},{y:.1}"))).join(" ");
            writeln!(
                out,
                r#"<g stroke="{colour}" stroke-width="1.5"><polyline points="{line}" fill="none"/>"#
            )?;
            for (row, x, y) in points {
                let fill = if row.timed_out > 0 { "#fff" } else { colour };
                writeln!(
                    out,
                    r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.5" fill="{fill}"/>"#
                )?;
            }
            writeln!(out, "</g>")?;
        }
        Ok(())
    }

    fn write_bars(&self, out: &mut String) -> fmt::Result {
        let rows = &self.comparison.rows;
        let room = WIDTH / rows.len() as f64;
        for (at, (row, colour)) in rows.iter().zip(COLOURS.iter().cycle()).enumerate() {
            let Some(level) = self.quantity.level(row) else {
                continue;
            };
            let middle = room * (at as f64 + 0.5);
            let y = self.y(level);
            let fill = if row.timed_out > 0 { "#fff" } else { colour };
            write!(
                out,
                r#"<rect x="{:.1}" y="{y:.1}" width="{:.1}" "#,
                middle - 0.3 * room,
                0.6 * room
            )?;
            writeln!(
                out,
                r#"height="{:.1}" fill="{fill}" stroke="{colour}"/>"#,
                HEIGHT - y
            )?;
            let figure = (self.quantity.words)(10_f64.powf(level));
            writeln!(
                out,
                r#"<text x="{middle:.1}" y="{}" text-anchor="middle">{figure}</text>"#,
                HEIGHT + 18.0
            )?;
        }
        Ok(())
    }
}
