//! The charts of the manual.

use crate::CAP;

const LEFT: f64 = 250.0;
const WIDTH: f64 = 420.0;
const TOP: usize = 52;
const ROW: usize = 18;

/// The ratios as bars, on a logarithmic scale.
pub fn draw(bars: &[(String, f64)]) -> String {
    let mut bars = bars.to_vec();
    bars.sort_by(|a, b| b.1.total_cmp(&a.1));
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
    for ((name, ratio), y) in bars.iter().zip((TOP..).step_by(ROW)) {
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

/// A solver, and its costs at so many seconds.
pub type Series = (&'static str, Vec<(f64, f64)>);

/// For each problem, which may be one to maximise, how far each solver is from the best cost that any has found. Both scales are logarithmic.
pub fn courses(panels: &[(&str, bool, Vec<Series>)]) -> String {
    const COLOURS: [&str; 3] = ["#1f4e9c", "#c8641e", "#3a8f5a"];
    let mut svg = "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"760\" height=\"270\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\">\n\
        <rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n\
        <text x=\"50\" y=\"20\" font-size=\"14\" font-weight=\"bold\">Distance from the best cost found, against seconds</text>\n"
        .to_owned();
    let y = |percent: f64| 240.0 - 45.0 * (percent.clamp(0.01, 100.0).log10() + 2.0);
    for (percent, label) in [
        (0.0, "best"),
        (0.1, "0.1%"),
        (1.0, "1%"),
        (10.0, "10%"),
        (100.0, "100%"),
    ] {
        svg += &format!(
            "<path d=\"M50 {0}H740\" stroke=\"#ddd\"/><text x=\"44\" y=\"{0}\" dy=\"4\" text-anchor=\"end\">{label}</text>\n",
            y(percent)
        );
    }
    for ((name, is_maximised, all), left) in panels.iter().zip([50.0, 290.0, 530.0]) {
        let x = |seconds: f64| left + 105.0 * (seconds.clamp(0.1, 10.0).log10() + 1.0);
        let costs = all.iter().flat_map(|it| &it.1).map(|it| it.1);
        let best = costs
            .reduce(if *is_maximised { f64::max } else { f64::min })
            .unwrap_or(1.0);
        svg += &format!(
            "<text x=\"{}\" y=\"50\" text-anchor=\"middle\">{name}</text>",
            x(1.0)
        );
        svg.extend([0.1, 1.0, 10.0].map(|it| {
            format!(
                "<text x=\"{}\" y=\"260\" text-anchor=\"middle\">{it}</text>",
                x(it)
            )
        }));
        for (((solver, costs), colour), key) in all.iter().zip(COLOURS).zip([560, 610, 670]) {
            let shown = &costs[costs.iter().rposition(|it| it.0 <= 0.1).unwrap_or(0)..];
            let step = |(&(seconds, cost), at): (&(f64, f64), usize)| {
                let [across, down] = if at == 0 { ["M", " "] } else { ["H", "V"] };
                format!(
                    "{across}{:.0}{down}{:.0}",
                    x(seconds),
                    y(100.0 * (cost / best - 1.0).abs())
                )
            };
            let mut steps = Vec::from_iter(shown.iter().zip(0..).map(step));
            steps.dedup();
            svg.extend(steps.first().map(|_| {
                format!(
                    "\n<path d=\"{}H{}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\"/>",
                    steps.concat(),
                    x(10.0) + 4.0
                )
            }));
            svg.extend((left < 100.0).then(|| {
                format!("<text x=\"{key}\" y=\"20\" fill=\"{colour}\" font-weight=\"bold\">{solver}</text>")
            }));
        }
    }
    svg + "\n</svg>\n"
}
