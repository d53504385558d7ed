//! Why there is no solution, as JSON and in words: a counting argument, and items that cannot all be satisfied.

use std::collections::HashMap;

use dlx_solver::format::Document;
use dlx_solver::{Argument, Diagnosis, ItemId, OptionId, Subproblem};
use serde::{Serialize, Serializer};

use crate::names::{listed, quoted};

/// Up to this many items get a line each, and each shows at most this many options.
const SHOWN: usize = 12;
/// About how many lines those items and their options take.
const LINES: usize = 20;
/// How many of those lines are left for an argument, if there is one.
const ARGUMENT_LINES: usize = 8;

/// A [`Diagnosis`], with its items by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Explained<'a>(DiagnosisRecord<'a>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
enum DiagnosisRecord<'a> {
    Solved {
        options: Vec<usize>,
        status: &'static str,
    },
    Refuted {
        items: Vec<&'a str>,
        status: &'static str,
        minimal: bool,
        argument: Option<ArgumentRecord<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        argument_if_full: Option<ArgumentRecord<'a>>,
    },
}

/// An [`Argument`], with its items by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct ArgumentRecord<'a> {
    #[serde(serialize_with = "as_map")]
    weights: Vec<(&'a str, String)>,
    modulus: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    full: Vec<&'a str>,
}

fn as_map<S: Serializer>(pairs: &[(&str, String)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(key, value)| (key, value)))
}

impl<'a> Explained<'a> {
    /// The record of a diagnosis.
    pub fn new(diagnosis: &Diagnosis, name: impl Fn(ItemId) -> &'a str) -> Self {
        let weights = |argument: &Argument| ArgumentRecord {
            weights: argument
                .weights
                .iter()
                .map(|&(item, weight)| (name(item), weight.to_string()))
                .collect(),
            modulus: argument.modulus.map(|modulus| modulus.to_string()),
            full: argument.full.iter().map(|&item| name(item)).collect(),
        };
        Self(match &diagnosis.solution {
            Some(options) => DiagnosisRecord::Solved {
                options: options.iter().map(|it| it.index()).collect(),
                status: "solved",
            },
            None => DiagnosisRecord::Refuted {
                items: diagnosis.items.iter().map(|&item| name(item)).collect(),
                status: "no solution",
                minimal: diagnosis.stopped.is_none(),
                argument: diagnosis.argument.as_ref().map(weights),
                argument_if_full: diagnosis.argument_if_full.as_ref().map(weights),
            },
        })
    }
}

/// Text from a file, with its control characters spelt out so that a terminal does not obey them.
pub fn printable(text: &str) -> String {
    let mut shown = String::new();
    for c in text.chars() {
        if c.is_control() && c != '\t' {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown
}

/// The items of an argument whose weights have one sign.
struct WeighedItems {
    count: usize,
    /// Their names, in indented lines.
    lines: String,
}

impl WeighedItems {
    fn with_sign(sign: i64, document: &Document, argument: &Argument) -> Self {
        let mut names = Vec::new();
        for &(item, weight) in &argument.weights {
            if weight.signum() != sign {
                continue;
            }
            let remark = if weight.abs() > 1 {
                format!("x{}", weight.abs())
            } else {
                String::new()
            };
            names.push((document.item_name(item), remark));
        }
        Self {
            count: names.len(),
            lines: listed(&names),
        }
    }

    /// The subject of a sentence about them.
    fn subject(&self) -> String {
        match self.count {
            1 => "This item".to_owned(),
            count => format!("These {count} items"),
        }
    }
}

/// An argument as a few sentences, with its items by name.
pub fn argument_in_words(document: &Document, argument: &Argument) -> String {
    let needy = WeighedItems::with_sign(1, document, argument);
    let verb = if needy.count == 1 { "needs" } else { "need" };
    let need = argument.need;
    let mut text = format!("{} {verb} {need} in all:\n{}", needy.subject(), needy.lines);
    text += argument.premise_in_words();

    text += &match argument.modulus {
        Some(modulus) => remainder_in_words(need, modulus),
        None => shortage_in_words(document, argument),
    };
    text
}

fn remainder_in_words(need: u128, modulus: u32) -> String {
    let left = need % u128::from(modulus);
    format!(
        "Every option gives them a multiple of {modulus}, but {need} divided by {modulus} leaves {left}.\n"
    )
}

fn shortage_in_words(document: &Document, argument: &Argument) -> String {
    let room = argument.room;
    let surplus = argument.surplus;
    let short = argument.need - room - surplus;
    let limited = WeighedItems::with_sign(-1, document, argument);
    if limited.count == 0 {
        return format!(
            "All the options together give only {surplus}, which is {short} too few.\n"
        );
    }

    let limit = format!(
        "{} can take {room} in all:\n{}",
        limited.subject(),
        limited.lines
    );
    if surplus == 0 {
        format!(
            "{limit}No option gives the first more than it takes from the second, so that is {short} too few.\n"
        )
    } else {
        format!(
            "{limit}All the options together give the first only {surplus} more than they take from the second, so that is {short} too few.\n"
        )
    }
}

/// The items of a diagnosis, with those of their options that `parts` allow.
pub fn items_in_words(document: &Document, parts: &[Subproblem], diagnosis: &Diagnosis) -> String {
    let items = &diagnosis.items;
    let mut text = match items.len() {
        0 => return "This job has nothing in it to search.\n".to_owned(),
        1 => "This item cannot be satisfied".to_owned(),
        many => format!("These {many} items cannot all be satisfied"),
    };
    text += if diagnosis.stopped.is_some() {
        ", even if every other is left short; fewer may do.\n"
    } else {
        ", even if every other is left short.\n"
    };

    if items.len() > SHOWN {
        text += &names_with_needs(document, items);
    } else {
        let options = allowed_options(document, parts, items);
        let room = if diagnosis.argument.is_some() {
            LINES - ARGUMENT_LINES
        } else {
            LINES
        };
        let shown = options_that_fit(&options, room);
        for &item in items {
            text += &item_with_options(document, item, &options[&item], shown);
        }
    }
    text + "No item, named here or not, may be covered more often than it allows.\n"
}

/// How often an item must be covered.
fn need_of(document: &Document, item: ItemId) -> u32 {
    let multiplicity = document.problem().multiplicity(item);
    multiplicity.map_or(0, |times| *times.start())
}

/// Many items in a few lines, without their options.
fn names_with_needs(document: &Document, items: &[ItemId]) -> String {
    let mut names = Vec::new();
    for &item in items {
        let remark = match need_of(document, item) {
            0 | 1 => String::new(),
            need => format!("needing {need}"),
        };
        names.push((document.item_name(item), remark));
    }
    listed(&names)
}

/// For each of these items, those of its options that some part allows.
fn allowed_options(
    document: &Document,
    parts: &[Subproblem],
    items: &[ItemId],
) -> HashMap<ItemId, Vec<OptionId>> {
    let problem = document.problem();
    let is_allowed = |option: &OptionId| {
        parts
            .iter()
            .any(|part| part.forbidden().binary_search(option).is_err())
    };

    let mut options_of: HashMap<_, _> = items.iter().map(|&item| (item, Vec::new())).collect();
    for option in problem.options().filter(is_allowed) {
        for entry in problem.entries(option) {
            if let Some(options) = options_of.get_mut(&entry.item) {
                options.push(option);
            }
        }
    }
    options_of
}

/// The most options that each item can show, if all of them are to take at most `room` lines.
fn options_that_fit(options_of: &HashMap<ItemId, Vec<OptionId>>, room: usize) -> usize {
    // An item takes a line for itself, one for each option that is shown, and one for any others.
    let lines = |shown: usize| -> usize {
        options_of
            .values()
            .map(|options| 1 + options.len().min(shown + 1))
            .sum()
    };
    (1..=SHOWN)
        .rfind(|&shown| lines(shown) <= room)
        .unwrap_or(0)
}

/// A line about an item, and one for each of its first `shown` options.
fn item_with_options(
    document: &Document,
    item: ItemId,
    options: &[OptionId],
    shown: usize,
) -> String {
    let name = quoted(document.item_name(item));
    let need = need_of(document, item);
    let colon = if shown > 0 { ":" } else { "" };
    let mut text = match options.len() {
        0 => format!("{name} needs {need}, and has no option\n"),
        1 => format!("{name} needs {need}, and has one option{colon}\n"),
        many => format!("{name} needs {need} of its {many} options{colon}\n"),
    };

    for &option in options.iter().take(shown) {
        let line = document.option_line(option);
        let written = printable(document.option_text(option));
        text += &format!("  option {option}, line {line}: {written}\n");
    }
    if shown > 0 && options.len() > shown {
        text += &format!("  and {} more\n", options.len() - shown);
    }
    text
}
