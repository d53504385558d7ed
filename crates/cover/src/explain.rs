//! Why there is no solution.

use std::collections::HashMap;
use std::fmt::Write;

use dlx_solver::format::Document;
use dlx_solver::{Argument, Diagnosis, ItemId, OptionId, Subproblem};
use serde::{Serialize, Serializer};

use crate::names::{listed, quoted};

/// How many items get a line each, and about how many lines those and their options take.
const SHOWN: usize = 12;
const LINES: usize = 20;

/// A [`Diagnosis`], with its items by name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Explained<'a>(Finding<'a>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
enum Finding<'a> {
    Solved {
        options: Vec<usize>,
        status: &'static str,
    },
    Refuted {
        items: Vec<&'a str>,
        status: &'static str,
        minimal: bool,
        argument: Option<Weights<'a>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        argument_if_full: Option<Weights<'a>>,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
struct Weights<'a> {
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
        let weights = |argument: &Argument| Weights {
            weights: argument
                .weights
                .iter()
                .map(|&(item, weight)| (name(item), weight.to_string()))
                .collect(),
            modulus: argument.modulus.map(|modulus| modulus.to_string()),
            full: argument.full.iter().map(|&item| name(item)).collect(),
        };
        Self(match &diagnosis.solution {
            Some(options) => Finding::Solved {
                options: options.iter().map(|it| it.index()).collect(),
                status: "solved",
            },
            None => Finding::Refuted {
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
    text.chars()
        .map(|c| {
            if c.is_control() && c != '\t' {
                c.escape_default().to_string()
            } else {
                c.to_string()
            }
        })
        .collect()
}

/// An argument as a few sentences, with its items by name.
pub fn argument_in_words(document: &Document, argument: &Argument) -> String {
    let list = |sign: i64| {
        let weighed = argument.weights.iter().filter(|it| it.1.signum() == sign);
        let times = |weight: i64| {
            if weight.abs() > 1 {
                format!("x{}", weight.abs())
            } else {
                String::new()
            }
        };
        let count = weighed.clone().count();
        let text = listed(weighed.map(|it| (document.item_name(it.0), times(it.1))));
        (
            if count == 1 {
                "This item".to_owned()
            } else {
                format!("These {count} items")
            },
            if count == 1 { "s" } else { "" },
            text,
        )
    };
    let (these, s, needy) = list(1);
    let (those, _, limited) = list(-1);
    let Argument {
        need,
        room,
        surplus,
        ..
    } = argument;
    let mut text = format!("{these} need{s} {need} in all:\n{needy}");
    text += argument.premise_in_words();
    if let Some(modulus) = argument.modulus {
        let left = need % u128::from(modulus);
        return text
            + &format!(
                "Every option gives them a multiple of {modulus}, but {need} divided by {modulus} leaves {left}.\n"
            );
    }
    let short = need - room - surplus;
    let limit = format!("{those} can take {room} in all:\n{limited}");
    text + &match (limited.is_empty(), surplus) {
        (true, _) => {
            format!("All the options together give only {surplus}, which is {short} too few.\n")
        }
        (false, 0) => format!(
            "{limit}No option gives the first more than it takes from the second, so that is {short} too few.\n"
        ),
        (false, _) => format!(
            "{limit}All the options together give the first only {surplus} more than they take from the second, so that is {short} too few.\n"
        ),
    }
}

/// The items of a diagnosis, with those of their options that `parts` allow.
pub fn items_in_words(
    document: &Document,
    parts: &[Subproblem],
    Diagnosis {
        items,
        argument,
        stopped,
        ..
    }: &Diagnosis,
) -> String {
    let problem = document.problem();
    let mut users: HashMap<ItemId, Vec<OptionId>> =
        items.iter().map(|&item| (item, Vec::new())).collect();
    let is_allowed = |option: &OptionId| {
        parts
            .iter()
            .any(|part| part.forbidden().binary_search(option).is_err())
    };
    for option in problem.options().filter(is_allowed) {
        problem.entries(option).for_each(|entry| {
            users
                .get_mut(&entry.item)
                .into_iter()
                .for_each(|users| users.push(option))
        });
    }
    let mut text = match items.len() {
        0 => return "This job has nothing in it to search.\n".to_owned(),
        1 => "This item cannot be satisfied".to_owned(),
        many => format!("These {many} items cannot all be satisfied"),
    };
    text += if stopped.is_some() {
        ", even if every other is left short; fewer may do.\n"
    } else {
        ", even if every other is left short.\n"
    };
    let need = |item| problem.multiplicity(item).map_or(0, |times| *times.start());
    let closing = "No item, named here or not, may be covered more often than it allows.\n";
    if items.len() > SHOWN {
        let remark = |item| {
            if need(item) > 1 {
                format!("needing {}", need(item))
            } else {
                String::new()
            }
        };
        return text
            + &listed(
                items
                    .iter()
                    .map(|&item| (document.item_name(item), remark(item))),
            )
            + closing;
    }
    let lines = |shown: usize| {
        users
            .values()
            .map(|it| 1 + it.len().min(shown + 1))
            .sum::<usize>()
    };
    let room = if argument.is_some() { LINES - 8 } else { LINES };
    let shown = (1..=SHOWN)
        .rfind(|&shown| lines(shown) <= room)
        .unwrap_or(0);
    for &item in items {
        let name = quoted(document.item_name(item));
        let users = &users[&item];
        let need = need(item);
        let colon = if shown > 0 { ":" } else { "" };
        let _ = match users.len() {
            0 => writeln!(text, "{name} needs {need}, and has no option"),
            1 => writeln!(text, "{name} needs {need}, and has one option{colon}"),
            many => writeln!(text, "{name} needs {need} of its {many} options{colon}"),
        };
        for &option in users.iter().take(shown) {
            let _ = writeln!(
                text,
                "  option {option}, line {}: {}",
                document.option_line(option),
                printable(document.option_text(option))
            );
        }
        if shown > 0 && users.len() > shown {
            let _ = writeln!(text, "  and {} more", users.len() - shown);
        }
    }
    text + closing
}
