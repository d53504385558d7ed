//! Warnings and advice, in the terms of whoever asks.

use std::fmt::{self, Display};

use dlx_solver::format::{Answer, Document, Fault, Setting, Syntax};
use dlx_solver::text::ReadError;
use dlx_solver::{Error, ItemId, Problem};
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
        match self.line {
            Some(line) => format!("{file}:{line}: {}", self.text),
            None => format!("{file}: {}", self.text),
        }
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(line) = self.line {
            write!(f, "on line {line}, ")?;
        }
        f.write_str(&self.text)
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
        let costs = self.setting("costs");
        let labels = self.setting("labels");
        let header = self.setting("header");
        let amounts = self.setting("amounts");
        let bounds = self.setting("bounds");
        let assignment = self.written(&Setting::Syntax(Syntax::Assignment));
        let choices = self.written(&Setting::Syntax(Syntax::Choices));
        let pairs = self.written(&Setting::Syntax(Syntax::Pairs));

        let advice = match fault {
            Fault::Doubt(doubt) => return self.ways_to_settle(&doubt.answers),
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

    /// The setting that picks each reading of a file that has several.
    fn ways_to_settle(self, answers: &[Answer]) -> Option<String> {
        if answers.is_empty() {
            return None;
        }
        let way =
            |answer: &Answer| format!("{} if {}", self.written(&answer.setting), answer.meaning);
        let ways: Vec<String> = answers.iter().map(way).collect();
        Some(printable(&format!("give {}", ways.join("; or "))))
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
        let has_costs = problem
            .options()
            .any(|option| problem.signed_cost(option) != 0);
        let has_penalties = problem.soft_items().next().is_some();
        if problem.option_count() == 0 || has_costs || has_penalties {
            return None;
        }
        Some(match self {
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
        if !problem.keeps_soft_bounds() {
            return None;
        }
        Some(match self {
            Self::Page => {
                "soft bounds count as rules here: “Cheapest” finds the solution that breaks them least"
            }
            _ => {
                "soft bounds count as rules here: `cheapest` finds the solution that breaks them least"
            }
        })
    }

    /// What is likely to be a slip in the problem.
    pub(crate) fn slips(self, document: &Document) -> Vec<Warning> {
        let uncovered = self.uncovered_items(document.problem());
        let unchoosable = document.problem().unchoosable_options();

        let mut warnings: Vec<Warning> = document.warnings().iter().map(Warning::new).collect();
        for &item in uncovered.iter().take(NAMED) {
            let name = document.item_name(item);
            warnings.push(Warning::new(format!(
                "no option covers the primary item `{name}`, so there is no solution"
            )));
        }
        for &option in unchoosable.iter().take(NAMED) {
            warnings.push(Warning {
                line: Some(document.option_line(option)),
                text: format!("option {option} has no primary item, so it is never chosen"),
            });
        }

        let mut mention_rest = |count: usize, what: &str| {
            if count > NAMED {
                let rest = count - NAMED;
                warnings.push(Warning::new(format!("there are {rest} more {what}")));
            }
        };
        mention_rest(uncovered.len(), "items that no option covers");
        mention_rest(unchoosable.len(), "options with no primary item");
        warnings
    }

    /// The items to warn of: no option covers them, and no penalty lets them be short.
    fn uncovered_items(self, problem: &Problem) -> Vec<ItemId> {
        // In Python a warning can be raised as an error, and an item with no option must not be one.
        if self == Self::Python {
            return Vec::new();
        }
        let mut items = problem.uncoverable_items();
        items.retain(|&item| {
            problem
                .bounds(item)
                .is_some_and(|bounds| bounds.short.is_none())
        });
        items
    }
}

/// A setting as a flag of the command.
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
