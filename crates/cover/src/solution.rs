//! Solutions, as records and as they are printed.

use dlx_solver::format::{Csv, Document};
use dlx_solver::{Class, ItemId, Optimum, OptionId, Valued};
use serde::{Serialize, Serializer};

use crate::names::quoted;

fn as_numbers<S: Serializer>(options: &&[OptionId], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(options.iter().map(|option| option.index()))
}

fn as_map<S: Serializer>(
    pairs: &Option<Vec<(String, String)>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().flatten().map(|(key, value)| (key, value)))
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
    /// How many solutions it stands for, if it is one of each class.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub orbit: Option<String>,
}

/// What a solution costs, and how that stands. Amounts have a decimal point, if the file's have decimals.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Price {
    /// Its cost.
    pub cost: String,
    /// Whether no solution that was left out is cheaper.
    pub proved: bool,
    /// No solution is better than this.
    pub bound: String,
    /// If the problem has soft bounds, the items whose bounds it breaks, each with its excess: `-2` for two short.
    #[serde(skip_serializing_if = "Option::is_none", serialize_with = "as_map")]
    pub broken: Option<Vec<(String, String)>>,
}

impl<'a> Solution<'a> {
    /// A solution with no price.
    pub fn new(options: &'a [OptionId]) -> Self {
        Self {
            options,
            price: None,
            orbit: None,
        }
    }

    /// The one that stands for a class.
    pub fn of_class(class: &'a Class) -> Self {
        Self {
            orbit: Some(class.orbit.to_string()),
            ..Self::new(&class.options)
        }
    }

    /// One of the solutions of an `optimum`.
    pub fn valued(document: &Document, valued: &'a Valued, optimum: &Optimum) -> Self {
        let options = &valued.options;
        let with_point = |value| document.value_format()(value).replace(',', ".");
        let price = Price {
            cost: with_point(valued.value),
            proved: optimum.stopped.is_none(),
            bound: with_point(optimum.bound),
            broken: broken_by_name(document, options),
        };
        Self {
            price: Some(price),
            ..Self::new(options)
        }
    }
}

/// The value of [`Price::broken`].
fn broken_by_name(document: &Document, options: &[OptionId]) -> Option<Vec<(String, String)>> {
    let problem = document.problem();
    let has_soft_bounds = problem.soft_items().next().is_some();
    let named =
        |(item, excess): (ItemId, i128)| (document.item_name(item).to_owned(), excess.to_string());
    has_soft_bounds.then(|| problem.broken(options).into_iter().map(named).collect())
}

/// For each soft bound that a solution breaks, a line such as `mon is 2 short, for a penalty of 100`.
pub fn broken_in_words(document: &Document, options: &[OptionId]) -> Vec<String> {
    let problem = document.problem();
    let amount = document.value_format();
    let line = |(item, excess): (ItemId, i128)| {
        let bounds = problem.bounds(item)?;
        let (side, penalty) = if excess < 0 {
            ("short", bounds.short?)
        } else {
            ("over", bounds.over?)
        };
        let name = quoted(document.item_name(item));
        let units = excess.abs();
        let paid = amount(units * i128::from(penalty));
        Some(format!("{name} is {units} {side}, for a penalty of {paid}"))
    };
    problem
        .broken(options)
        .into_iter()
        .filter_map(line)
        .collect()
}

/// The ways to print a solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Layout {
    /// The options as they were written, one a line.
    Text,
    /// A line of JSON.
    Json,
    /// The rows of a matrix or a sheet, under its header. For any other file, it is the same as `Text`.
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
            out.push(b'\n');
            return;
        }

        out.push(b'\n');
        if let Some(csv) = &mut self.csv {
            for &option in solution.options {
                out.extend_from_slice(csv.row(option).as_bytes());
            }
        } else {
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
            let header = self.csv.as_ref().map_or(String::new(), Csv::header);
            out.splice(..1, header.bytes());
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
