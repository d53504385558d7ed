//! A comparison as an SVG picture: the time and the nodes for a puzzle, each on a logarithmic scale.

use std::fmt::{self, Write};

use super::table::time_in_words;
use super::{Comparison, Row};

/// The size of a panel. All lengths are in pixels.
const WIDTH: f64 = 330.0;
const HEIGHT: f64 = 270.0;
/// The room around a panel, for its labels.
const LEFT: f64 = 70.0;
const TOP: f64 = 40.0;
const BELOW: f64 = 62.0;
/// The margin after the last panel.
const RIGHT: f64 = 20.0;
/// The height of a line of the legend.
const LINE: f64 = 18.0;
/// How far the middle of a line of text is above its baseline.
const TEXT_MIDDLE: f64 = 4.0;
/// Where the text of the legend starts.
const LEGEND_TEXT_X: f64 = LEFT + 12.0;
/// The baselines under a panel: that of the ticks or figures, and that of the name of the axis.
const TICKS_Y: f64 = HEIGHT + 18.0;
const AXIS_NAME_Y: f64 = HEIGHT + 38.0;
/// The share of its room that a bar fills.
const BAR_SHARE: f64 = 0.6;
/// The least height of a bar, in powers of ten.
const LOWEST_BAR: f64 = 0.05;
/// Okabe and Ito's colours, which can be told apart with any colour vision.
const COLOURS: [&str; 7] = [
    "#d55e00", "#0072b2", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000",
];
const MOST_TICKS: usize = 13;

/// What a panel shows.
struct Quantity {
    title: &'static str,
    /// Its value in a row, for all the puzzles together.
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
    let (unit, name) = match power {
        0.. => (0, "s"),
        -3.. => (-3, "ms"),
        -6.. => (-6, "µs"),
        _ => (-9, "ns"),
    };
    format!("{} {name}", 10_f64.powi(power - unit))
}

fn nodes_tick(power: i32) -> String {
    let (unit, name) = match power {
        9.. => (9, " G"),
        6.. => (6, " M"),
        3.. => (3, " k"),
        _ => (0, ""),
    };
    format!("{}{name}", 10_f64.powi(power - unit))
}

impl Quantity {
    /// The logarithm of the mean for a puzzle, since groups may have different numbers of them.
    fn level(&self, row: &Row) -> Option<f64> {
        let total = (self.of)(row)?;
        let puzzles = row.checked + row.timed_out;
        Some((total / puzzles as f64).log10())
    }
}

/// A mark is hollow if its contender ran out of time.
fn fill(row: &Row, colour: &'static str) -> &'static str {
    if row.timed_out > 0 { "#fff" } else { colour }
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
        let legend_lines = if has_late {
            names.len() + 1
        } else {
            names.len()
        };
        let width = 2.0 * (LEFT + WIDTH) + RIGHT;
        let height = legend_top + LINE * legend_lines as f64;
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
        write_legend(out, legend_top, &names, has_late)?;
        writeln!(out, "</svg>")
    }
}

/// A line for each contender, and one for the hollow marks if any contender was late.
fn write_legend(out: &mut String, top: f64, names: &[&str], has_late: bool) -> fmt::Result {
    let mut y = top;
    for (name, colour) in names.iter().zip(COLOURS.iter().cycle()) {
        let middle = y - TEXT_MIDDLE;
        let name = escaped(name);
        writeln!(
            out,
            r#"<circle cx="{LEFT}" cy="{middle}" r="5" fill="{colour}"/>"#
        )?;
        writeln!(out, r#"<text x="{LEGEND_TEXT_X}" y="{y}">{name}</text>"#)?;
        y += LINE;
    }
    if has_late {
        let middle = y - TEXT_MIDDLE;
        writeln!(
            out,
            r##"<circle cx="{LEFT}" cy="{middle}" r="4.5" fill="#fff" stroke="#000"/>"##
        )?;
        writeln!(
            out,
            r#"<text x="{LEGEND_TEXT_X}" y="{y}">timed out, so the true figure is higher</text>"#
        )?;
    }
    Ok(())
}

/// The plot of one quantity.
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
            .map_or(0, |level| (level - LOWEST_BAR).floor() as i32);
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
                y + TEXT_MIDDLE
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
        let tick_step = (last - first + 1).div_ceil(MOST_TICKS);
        for size in (first..=last).step_by(tick_step) {
            writeln!(
                out,
                r#"<text x="{:.1}" y="{TICKS_Y}" text-anchor="middle">{size}</text>"#,
                x(size)
            )?;
        }
        let middle = WIDTH / 2.0;
        let size_name = escaped(size_name);
        writeln!(
            out,
            r#"<text x="{middle}" y="{AXIS_NAME_Y}" text-anchor="middle">{size_name}</text>"#
        )?;

        let names = self.comparison.names();
        for (name, &colour) in names.into_iter().zip(COLOURS.iter().cycle()) {
            let mut dots = Vec::new();
            for row in &self.comparison.rows {
                if row.engine == name
                    && let Some(size) = row.size
                    && let Some(level) = self.quantity.level(row)
                {
                    dots.push(Dot {
                        x: x(size),
                        y: self.y(level),
                        fill: fill(row, colour),
                    });
                }
            }
            write_line(out, &dots, colour)?;
        }
        Ok(())
    }

    fn write_bars(&self, out: &mut String) -> fmt::Result {
        let rows = &self.comparison.rows;
        let room = WIDTH / rows.len() as f64;
        let width = BAR_SHARE * room;
        for (at, (row, &colour)) in rows.iter().zip(COLOURS.iter().cycle()).enumerate() {
            let Some(level) = self.quantity.level(row) else {
                continue;
            };
            let middle = room * (at as f64 + 0.5);
            let x = middle - width / 2.0;
            let y = self.y(level);
            let height = HEIGHT - y;
            let fill = fill(row, colour);
            write!(out, r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" "#)?;
            writeln!(
                out,
                r#"height="{height:.1}" fill="{fill}" stroke="{colour}"/>"#
            )?;

            let figure = (self.quantity.words)(10_f64.powf(level));
            writeln!(
                out,
                r#"<text x="{middle:.1}" y="{TICKS_Y}" text-anchor="middle">{figure}</text>"#
            )?;
        }
        Ok(())
    }
}

/// A mark on a contender's line.
struct Dot {
    x: f64,
    y: f64,
    fill: &'static str,
}

fn write_line(out: &mut String, dots: &[Dot], colour: &str) -> fmt::Result {
    let points = dots.iter().map(|Dot { x, y, .. }| format!("{x:.1},{y:.1}"));
    let points = Vec::from_iter(points).join(" ");
    writeln!(
        out,
        r#"<g stroke="{colour}" stroke-width="1.5"><polyline points="{points}" fill="none"/>"#
    )?;
    for Dot { x, y, fill } in dots {
        writeln!(
            out,
            r#"<circle cx="{x:.1}" cy="{y:.1}" r="2.5" fill="{fill}"/>"#
        )?;
    }
    writeln!(out, "</g>")
}
