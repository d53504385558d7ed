//! Solutions, as records and as they are printed.

use dlx_solver::format::{Csv, Document};
use dlx_solver::{Cheapest, OptionId, Priced};
use serde::{Serialize, Serializer};

fn as_numbers<S: Serializer>(options: &&[OptionId], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(options.iter().map(|option| option.index()))
}

/// One solution.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Solution<'a> {
    /// Its options.
    #[serde(serialize_with = "as_numbers")]
    pub options: &'a [OptionId],
    /// Its price, if it is one of the cheapest.
    #[serde(flatten)]
    pub price: Option<Price>,
}

/// What a solution costs, and how that stands. Amounts have a decimal point, if the file's have decimals.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Price {
    /// Its cost.
    pub cost: String,
    /// Whether no solution that was left out is cheaper.
    pub proved: bool,
    /// No solution costs less than this.
    pub bound: String,
}

impl<'a> Solution<'a> {
    /// A solution with no price.
    pub fn new(options: &'a [OptionId]) -> Self {
        Self { options, price: None }
    }

    /// One of the `cheapest` of a document's problem.
    pub fn priced(document: &Document, priced: &'a Priced, cheapest: &Cheapest) -> Self {
        let [cost, bound] =
            [priced.cost, cheapest.bound].map(|amount| document.cost_format()(amount).replace(',', "."));
        Self {
            options: &priced.options,
            price: Some(Price { cost, proved: cheapest.stopped.is_none(), bound }),
        }
    }
}

/// A bound, and the gap between it and a cost, such as `bound 709, gap 1.40%`. The gap is rounded up.
pub fn gap_in_words(cost: u128, bound: u128, amount: impl Fn(u128) -> String) -> String {
    let hundredths = (cost.saturating_sub(bound) * 10_000).div_ceil(cost.max(1));
    format!("bound {}, gap {}.{:02}%", amount(bound), hundredths / 100, hundredths % 100)
}

/// The ways to print a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// The options as they were written, one a line.
    Text,
    /// A line of JSON.
    Json,
    /// The rows of a matrix, under its header. For DLX text, it is the same as `Text`.
    Csv,
}

/// Prints the solutions of one problem.
#[derive(Debug)]
pub struct Writer<'a> {
    document: &'a Document,
    is_json: bool,
    csv: Option<Csv<'a>>,
}

impl<'a> Writer<'a> {
    /// A writer in this layout.
    pub fn new(document: &'a Document, layout: Layout) -> Self {
        Self {
            document,
            is_json: layout == Layout::Json,
            csv: document.csv().filter(|_| layout == Layout::Csv),
        }
    }

    /// Adds a solution to `out`, after a blank line unless it is JSON. In text, `comment` goes above it.
    pub fn write(&mut self, out: &mut Vec<u8>, solution: &Solution<'_>, comment: &str) {
        if self.is_json {
            serde_json::to_writer(&mut *out, solution).expect("writing to memory cannot fail");
        }
        out.push(b'\n');
        if let Some(csv) = &mut self.csv {
            solution.options.iter().for_each(|&option| out.extend_from_slice(csv.row(option).as_bytes()));
        } else if !self.is_json {
            out.extend_from_slice(comment.as_bytes());
            for &option in solution.options {
                out.extend_from_slice(self.document.option_text(option).as_bytes());
                out.push(b'\n');
            }
        }
    }

    /// Makes what has been written the start of the output: any header takes the place of the first blank line.
    pub fn begin(&self, out: &mut Vec<u8>) {
        if out.first() == Some(&b'\n') {
            out.splice(..1, self.csv.as_ref().map_or(String::new(), Csv::header).bytes());
        }
    }

    /// An output that is just this solution.
    pub fn alone(&mut self, solution: &Solution<'_>) -> String {
        let mut out = Vec::new();
        self.write(&mut out, solution, "");
        self.begin(&mut out);
        String::from_utf8_lossy(&out).into_owned()
    }
}
