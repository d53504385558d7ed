//! Warnings and advice, in the terms of whoever asks.

use std::fmt::{self, Display};

use dlx_solver::format::{Document, Fault};
use dlx_solver::text::ReadError;
use dlx_solver::{Error, ItemId, Problem};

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

/// Something in a file or a request that may be a slip.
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
        Self { line: None, text: text.into() }
    }

    /// As `file:line: text`.
    pub fn in_file(&self, file: impl Display) -> String {
        format!("{file}{}: {}", self.line.map_or(String::new(), |line| format!(":{line}")), self.text)
    }
}

impl Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.line.map_or(String::new(), |line| format!("on line {line}, ")), self.text)
    }
}

impl Front {
    /// What the command or Python calls the setting that the command calls `--flag`.
    fn setting(self, flag: &str) -> String {
        if self == Self::Python { format!("`{}=`", flag.replace('-', "_")) } else { format!("--{flag}") }
    }

    /// The settings that may mend a fault.
    pub fn advice(self, error: &ReadError<Fault>) -> Option<String> {
        let ReadError::Fault(_, fault) = error else { return None };
        let is_of_columns = matches!(
            fault,
            Fault::BlankColumn(_)
                | Fault::Whole
                | Fault::UnnamedColumn(_)
                | Fault::BoundsRow(_)
                | Fault::Cell
        );
        if self == Self::Page {
            return is_of_columns.then(|| "say what each column holds, in the menus of the table".to_owned());
        }
        let [costs, labels, header, amounts] =
            ["costs", "labels", "header", "amounts"].map(|flag| self.setting(flag));
        let assignment = if self == Self::Python { "`input=\"assignment\"`" } else { "--input assignment" };
        let none = if self == Self::Python { "[]" } else { "none" };
        let advice = match fault {
            Fault::BlankColumn(column) => {
                format!("give {labels} the value `{column}` to leave it out, or `{none}` to make it an item")
            }
            Fault::Whole => format!("name a column of costs with {costs}, and those of labels with {labels}"),
            Fault::UnnamedColumn(_) | Fault::BoundsRow(_) => {
                format!("name every column that is no item with {labels}")
            }
            Fault::Cell => format!(
                "name a column of costs with {costs}, and those of labels with {labels}; {header} says whether the first row is one; other numbers take {amounts}, or {assignment} if they are costs"
            ),
            _ => return None,
        };
        Some(advice)
    }

    /// What to say to someone who asks for the cheapest solutions, if nothing has a cost or a penalty. The page then counts the options.
    pub fn lack_of_costs(self, problem: &Problem) -> Option<&'static str> {
        let is_free = problem.option_count() > 0
            && problem.options().all(|option| problem.signed_cost(option) == 0)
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

    /// What to say to someone who asks anything else of a problem with soft bounds, whose first has this `name`.
    pub fn unheeded(self, problem: &Problem, name: impl FnOnce(ItemId) -> String) -> Option<String> {
        let (name, others) = (name(problem.soft_items().next()?.0), problem.soft_items().count() - 1);
        let others = if others > 0 { format!(", like those of {others} more,") } else { String::new() };
        let remedy = match self {
            Self::Command => "only `cheapest` heeds penalties, and --hard makes all bounds rules",
            Self::Python => "only `cheapest` heeds penalties, and `hard=True` makes all bounds rules",
            Self::Page => "only “Cheapest” heeds penalties, and under “More” all bounds can be made hard",
        };
        Some(format!("a soft bound of {name}{others} is left unheeded: {remedy}"))
    }

    /// The reader's doubts, and what is likely to be a slip in the problem.
    pub(crate) fn slips(self, document: &Document) -> Vec<Warning> {
        let problem = document.problem();
        // In Python a warning can be an error, and an item with no option has never been one.
        let bare = if self == Self::Python { Vec::new() } else { problem.uncoverable_items() };
        let idle = problem.unchoosable_options();
        let mut warnings = Vec::from_iter(document.warnings().iter().map(Warning::new));
        warnings.extend(bare.iter().take(NAMED).map(|&item| {
            let name = document.item_name(item);
            Warning::new(format!("no option covers the primary item `{name}`, so there is no solution"))
        }));
        warnings.extend(idle.iter().take(NAMED).map(|&option| Warning {
            line: Some(document.option_line(option)),
            text: format!("option {option} has no primary item, so it is never chosen"),
        }));
        for (count, what) in
            [(bare.len(), "items that no option covers"), (idle.len(), "options with no primary item")]
        {
            warnings.extend(
                (count > NAMED).then(|| Warning::new(format!("there are {} more {what}", count - NAMED))),
            );
        }
        warnings
    }
}

/// If the error is that forced options clash, that in the words of the file.
pub fn clash_in_words(document: &Document, error: &Error) -> Option<String> {
    let Error::Clash { options, item, .. } = error else { return None };
    let named =
        options.iter().map(|&option| format!("{option} (`{}`)", printable(document.option_text(option))));
    let (named, item) = (Vec::from_iter(named).join(" and "), document.item_name(*item));
    Some(match options.len() {
        1 => format!("the forced option {named} covers the item `{item}` more often than it allows"),
        _ => format!("the forced options {named} clash on the item `{item}`"),
    })
}
