//! Warnings and advice, in the terms of whoever asks.

use std::fmt::{self, Display};

use dlx_solver::format::{Answer, Document, Fault, Setting, Syntax};
use dlx_solver::text::ReadError;
use dlx_solver::{Error, Problem};
use serde_json::json;

use crate::explain::printable;

/// How many items or options a warning names before it gives just their number.
const NAMED: usize = 10;

/// Who asks. Each has its own names for the settings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Front {
    /// The `dlx` command.
    Command,
    /// The Python package.
    Python,
    /// The page.
    Page,
}

/// Something odd in a file or a request. The answer is right all the same: what could make it wrong is an error.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// The line that it is about, if any.
    pub line: Option<usize>,
    /// What it is.
    pub text: String,
}

impl Warning {
    pub(crate) fn new(text: impl Into<String>) -> Self {
        Self {
            line: None,
            text: text.into(),
        }
    }

    /// As `file:line: text`.
    pub fn in_file(&self, file: impl Display) -> String {
        format!(
            "{file}{}: {}",
            self.line.map_or(String::new(), |line| format!(":{line}")),
            self.text
        )
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            self.line
                .map_or(String::new(), |line| format!("on line {line}, ")),
            self.text
        )
    }
}

impl Front {
    /// What the command or Python calls the setting that the command calls `--flag`.
    fn setting(self, flag: &str) -> String {
        if self == Self::Python {
            format!("`{}=`", flag.replace('-', "_"))
        } else {
            format!("--{flag}")
        }
    }

    /// The settings that may mend a fault. They are for the command or Python: the page has buttons.
    pub fn advice(self, error: &ReadError<Fault>) -> Option<String> {
        let ReadError::Fault(_, fault) = error else {
            return None;
        };
        let [costs, labels, header, amounts, bounds] =
            ["costs", "labels", "header", "amounts", "bounds"].map(|flag| self.setting(flag));
        let [assignment, choices, pairs] = [Syntax::Assignment, Syntax::Choices, Syntax::Pairs]
            .map(|syntax| self.written(&Setting::Syntax(syntax)));
        let advice = match fault {
            Fault::Doubt(doubt) => {
                let way = |answer: &Answer| {
                    format!("{} if {}", self.written(&answer.setting), answer.meaning)
                };
                let ways = Vec::from_iter(doubt.answers.iter().map(way));
                return (!ways.is_empty())
                    .then(|| printable(&format!("give {}", ways.join("; or "))));
            }
            Fault::Whole => {
                format!("name a column of costs with {costs}, and those of labels with {labels}")
            }
            Fault::BoundsRow(_) => format!("name every column that is no item with {labels}"),
            Fault::NoRowOfBounds => format!("give them with {bounds}"),
            Fault::Score => format!("if its whole column is no thing, name that with {labels}"),
            Fault::NoScores => {
                format!(
                    "rows that list things take {choices}, and rows of a person and a thing {pairs}"
                )
            }
            Fault::NoChoices => format!("give {choices}"),
            Fault::Cell => format!(
                "name a column of costs with {costs}, and those of labels with {labels}; {header} says whether the first row is one; other numbers take {amounts}, or {assignment} if they are scores"
            ),
            _ => return None,
        };
        Some(advice)
    }

    /// A setting as the user would write it.
    fn written(self, setting: &Setting) -> String {
        if self == Self::Python {
            format!("`{}`", as_keyword(setting))
        } else {
            as_flag(setting)
        }
    }

    /// What to say to someone who asks for the cheapest solutions, if nothing has a cost or a penalty. The page then counts the options.
    pub fn lack_of_costs(self, problem: &Problem) -> Option<&'static str> {
        let is_free = problem.option_count() > 0
            && problem
                .options()
                .all(|option| problem.signed_cost(option) == 0)
            && problem.soft_items().next().is_none();
        is_free.then_some(match self {
            Self::Command => {
                "no option has a cost (`|7` in DLX text, --costs for a matrix); --unit-costs asks for the fewest options"
            }
            Self::Python => "no option has a cost: give `costs`, all 1 for the fewest options",
            Self::Page => {
                "no costs are given, so each option counts as 1: write them as `|7`, or pick their column in the table"
            }
        })
    }

    /// What to add where a problem has no solution, if that may be due to its soft bounds.
    pub fn soft_remedy(self, problem: &Problem) -> Option<&'static str> {
        problem.keeps_soft_bounds().then_some(match self {
            Self::Page => {
                "soft bounds count as rules here: “Cheapest” finds the solution that breaks them least"
            }
            _ => "soft bounds count as rules here: `cheapest` finds the solution that breaks them least",
        })
    }

    /// What is likely to be a slip in the problem.
    pub(crate) fn slips(self, document: &Document) -> Vec<Warning> {
        let problem = document.problem();
        // In Python a warning can be an error, and an item with no option has never been one.
        let mut bare = if self == Self::Python {
            Vec::new()
        } else {
            problem.uncoverable_items()
        };
        bare.retain(|&item| {
            problem
                .bounds(item)
                .is_some_and(|bounds| bounds.short.is_none())
        });
        let idle = problem.unchoosable_options();
        let mut warnings = Vec::from_iter(document.warnings().iter().map(Warning::new));
        warnings.extend(bare.iter().take(NAMED).map(|&item| {
            let name = document.item_name(item);
            Warning::new(format!(
                "no option covers the primary item `{name}`, so there is no solution"
            ))
        }));
        warnings.extend(idle.iter().take(NAMED).map(|&option| Warning {
            line: Some(document.option_line(option)),
            text: format!("option {option} has no primary item, so it is never chosen"),
        }));
        for (count, what) in [
            (bare.len(), "items that no option covers"),
            (idle.len(), "options with no primary item"),
        ] {
            warnings.extend(
                (count > NAMED)
                    .then(|| Warning::new(format!("there are {} more {what}", count - NAMED))),
            );
        }
        warnings
    }
}

fn as_flag(setting: &Setting) -> String {
    let list = |names: &[String]| {
        if names.is_empty() {
            "none".to_owned()
        } else {
            shell_word(&names.join(","))
        }
    };
    match setting {
        Setting::Syntax(syntax) => format!("--input {}", syntax.name()),
        Setting::Header(true) => "--header yes".to_owned(),
        Setting::Header(false) => "--header no".to_owned(),
        Setting::Labels(columns) => format!("--labels {}", list(columns)),
        Setting::Costs(column) => format!("--costs {}", shell_word(column)),
        Setting::Choices(columns) => format!("--choices {}", list(columns)),
        Setting::SkipRows(rows) => format!("--skip-rows {}", list(rows)),
        Setting::AtLeast(row) => format!("--at-least {}", shell_word(row)),
        Setting::AtMost(row) => format!("--at-most {}", shell_word(row)),
        Setting::Amounts(_) => "--amounts".to_owned(),
        _ => "--bounds with a file that lists the things".to_owned(),
    }
}

/// The keyword argument of Python's `Problem.read`. Its strings and lists are written as in JSON.
fn as_keyword(setting: &Setting) -> String {
    let (keyword, value) = match setting {
        Setting::Syntax(syntax) => ("input", json!(syntax.name())),
        Setting::Header(true) => return "header=True".to_owned(),
        Setting::Header(false) => return "header=False".to_owned(),
        Setting::Labels(columns) => ("labels", json!(columns)),
        Setting::Costs(column) => ("costs", json!(column)),
        Setting::Choices(columns) => ("choices", json!(columns)),
        Setting::SkipRows(rows) => ("skip_rows", json!(rows)),
        Setting::AtLeast(row) => ("at_least", json!(row)),
        Setting::AtMost(row) => ("at_most", json!(row)),
        Setting::Amounts(_) => return "amounts=True".to_owned(),
        _ => return "bounds={thing: most, ...}".to_owned(),
    };
    format!("{keyword}={value}")
}

/// A text from a file as one word of a shell, so that it stays text when the advice is pasted.
fn shell_word(text: &str) -> String {
    let is_plain = text
        .chars()
        .all(|c| c.is_alphanumeric() || "_.,:/+-".contains(c));
    if is_plain {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// If the error is that forced options clash, that in the words of the file.
pub fn clash_in_words(document: &Document, error: &Error) -> Option<String> {
    let Error::Clash { options, item, .. } = error else {
        return None;
    };
    let named = options
        .iter()
        .map(|&option| format!("{option} (`{}`)", printable(document.option_text(option))));
    let named = Vec::from_iter(named).join(" and ");
    let item = document.item_name(*item);
    Some(match options.len() {
        1 => {
            format!("the forced option {named} covers the item `{item}` more often than it allows")
        }
        _ => format!("the forced options {named} clash on the item `{item}`"),
    })
}
