//! The charts of the manual.

use crate::CAP;

// The layout of the bars, in pixels.
const LEFT: f64 = 250.0;
const WIDTH: f64 = 420.0;
const TOP: usize = 52;
const ROW: usize = 18;

/// How many times faster than the peer `dlx` is on a problem.
#[derive(Clone)]
pub struct Speedup {
    pub name: String,
    pub ratio: f64,
}

/// The ratios as bars, on a logarithmic scale.
pub fn draw(bars: &[Speedup]) -> String {
    let mut bars = bars.to_vec();
    bars.sort_by(|a, b| b.ratio.total_cmp(&a.ratio));
    let bottom = TOP + ROW * bars.len();
    let length = |ratio: f64| WIDTH * ratio.clamp(1.0, CAP).log(CAP);

    let mut svg = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"740\" height=\"{}\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
         <text x=\"{LEFT}\" y=\"20\" font-size=\"14\" font-weight=\"bold\">Times faster than the best of Knuth's variants, on one thread</text>\n",
        bottom + 10
    );

    for tick in [1.0, 2.0, 5.0, 10.0, 20.0, 50.0, CAP] {
        let x = LEFT + length(tick);
        svg += &format!(
            "<path d=\"M{x:.1} {}V{bottom}\" stroke=\"#ddd\"/><text x=\"{x:.1}\" y=\"{}\" text-anchor=\"middle\" fill=\"#555\">{tick}</text>\n",
            TOP - 4,
            TOP - 10
        );
    }

    for (Speedup { name, ratio }, y) in bars.iter().zip((TOP..).step_by(ROW)) {
        let name = name
            .replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace(char::is_control, " ");
        let length = length(*ratio);
        svg += &format!(
            "<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{name}</text>",
            LEFT - 8.0,
            y + 12
        );
        svg += &format!(
            "<rect x=\"{LEFT}\" y=\"{}\" width=\"{length:.1}\" height=\"13\" fill=\"#1f4e9c\"/>",
            y + 1
        );
        svg += &format!(
            "<text x=\"{:.1}\" y=\"{}\">{ratio:.1}</text>\n",
            LEFT + length + 5.0,
            y + 12
        );
    }
    svg + "</svg>\n"
}

/// A cost, and when it was found.
pub struct Point {
    pub seconds: f64,
    pub cost: f64,
}

/// The costs that one solver has found.
pub struct Series {
    pub solver: &'static str,
    pub points: Vec<Point>,
}

/// All the solvers on one problem.
pub struct Panel {
    pub name: &'static str,
    pub is_maximised: bool,
    pub series: Vec<Series>,
}

const COLOURS: [&str; 3] = ["#1f4e9c", "#c8641e", "#3a8f5a"];
/// Where each panel begins, and where each solver's name stands in the key.
const PANEL_LEFTS: [f64; 3] = [50.0, 290.0, 530.0];
const KEY_LEFTS: [usize; 3] = [560, 610, 670];
/// A panel spans these seconds.
const EARLIEST: f64 = 0.1;
const LATEST: f64 = 10.0;

/// Where a time stands in the panel that begins at `left`. A factor of ten takes 105 pixels.
fn x_of(seconds: f64, left: f64) -> f64 {
    left + 105.0 * (seconds.clamp(EARLIEST, LATEST).log10() + 1.0)
}

/// Where a distance from the best cost stands. A factor of ten takes 45 pixels.
fn y_of(percent: f64) -> f64 {
    240.0 - 45.0 * (percent.clamp(0.01, 100.0).log10() + 2.0)
}

/// For each problem, how far each solver is from the best cost that any has found. Both scales are logarithmic.
pub fn courses(panels: &[Panel]) -> String {
    let mut svg = "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"760\" height=\"270\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n\
        <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
        <text x=\"50\" y=\"20\" font-size=\"14\" font-weight=\"bold\">Distance from the best cost found, against seconds</text>\n"
        .to_owned();

    for (percent, label) in [
        (0.0, "best"),
        (0.1, "0.1%"),
        (1.0, "1%"),
        (10.0, "10%"),
        (100.0, "100%"),
    ] {
        svg += &format!(
            "<path d=\"M50 {0}H740\" stroke=\"#ddd\"/><text x=\"44\" y=\"{0}\" dy=\"4\" text-anchor=\"end\">{label}</text>\n",
            y_of(percent)
        );
    }

    for (panel, left) in panels.iter().zip(PANEL_LEFTS) {
        svg += &panel.draw(left);
    }
    svg + "\n</svg>\n"
}

impl Panel {
    fn best_cost(&self) -> f64 {
        let points = self.series.iter().flat_map(|series| &series.points);
        let better = if self.is_maximised {
            f64::max
        } else {
            f64::min
        };
        points.map(|point| point.cost).reduce(better).unwrap_or(1.0)
    }

    fn draw(&self, left: f64) -> String {
        let mut svg = format!(
            "<text x=\"{}\" y=\"50\" text-anchor=\"middle\">{}</text>",
            x_of(1.0, left),
            self.name
        );
        for seconds in [EARLIEST, 1.0, LATEST] {
            let x = x_of(seconds, left);
            svg += &format!("<text x=\"{x}\" y=\"260\" text-anchor=\"middle\">{seconds}</text>");
        }

        let best = self.best_cost();
        let end = x_of(LATEST, left) + 4.0;
        let has_key = left == PANEL_LEFTS[0];
        for ((series, colour), key) in self.series.iter().zip(COLOURS).zip(KEY_LEFTS) {
            let steps = series.staircase(best, left);
            if !steps.is_empty() {
                svg += &format!(
                    "\n<path d=\"{steps}H{end}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\"/>"
                );
            }
            if has_key {
                let solver = series.solver;
                svg += &format!(
                    "<text x=\"{key}\" y=\"20\" fill=\"{colour}\" font-weight=\"bold\">{solver}</text>"
                );
            }
        }
        svg
    }
}

impl Series {
    /// An SVG path that goes across to the time of each point, and then down to its cost.
    fn staircase(&self, best: f64, left: f64) -> String {
        // Of the points before the panel begins, only the last is shown.
        let first = self
            .points
            .iter()
            .rposition(|point| point.seconds <= EARLIEST)
            .unwrap_or(0);

        let mut steps = Vec::new();
        for point in &self.points[first..] {
            let x = x_of(point.seconds, left);
            let y = y_of(100.0 * (point.cost / best - 1.0).abs());
            if steps.is_empty() {
                steps.push(format!("M{x:.0} {y:.0}"));
            } else {
                steps.push(format!("H{x:.0}V{y:.0}"));
            }
        }
        steps.dedup();
        steps.concat()
    }
}
