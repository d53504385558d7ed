//! The ratios as a bar chart, on a logarithmic scale.

use crate::CAP;

const LEFT: f64 = 250.0;
const WIDTH: f64 = 420.0;
const TOP: usize = 52;
const ROW: usize = 18;

pub fn draw(bars: &[(String, f64)]) -> String {
    let mut bars = bars.to_vec();
    bars.sort_by(|a, b| b.1.total_cmp(&a.1));
    let (bottom, length) = (TOP + ROW * bars.len(), |ratio: f64| WIDTH * ratio.clamp(1.0, CAP).log(CAP));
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
        let (name, length) =
            (name.replace('&', "&amp;").replace('<', "&lt;").replace(char::is_control, " "), length(*ratio));
        svg += &format!("<text x=\"{}\" y=\"{}\" text-anchor=\"end\">{name}</text>", LEFT - 8.0, y + 12);
        svg += &format!(
            "<rect x=\"{LEFT}\" y=\"{}\" width=\"{length:.1}\" height=\"13\" fill=\"#1f4e9c\"/>",
            y + 1
        );
        svg += &format!("<text x=\"{:.1}\" y=\"{}\">{ratio:.1}</text>\n", LEFT + length + 5.0, y + 12);
    }
    svg + "</svg>\n"
}
