//! The steps of Dancing Links, in words.

use dlx_solver::format::{Document, Syntax};
use dlx_solver::{Entry, Event, ItemId, OptionId, Reason};

use crate::printable;

/// How many options of a list are shown.
const SHOWN: usize = 12;

/// A step of the search on a document's problem, as a line such as `cover a: hides options 1, 3`.
pub fn event_in_words(document: &Document, event: &Event) -> String {
    let name = |item: &ItemId| printable(document.item_name(*item));
    match event {
        Event::Choose {
            item,
            need,
            left,
            supply,
            reason,
            ..
        } => {
            let item = name(item);
            let options = if *left == 1 { "option" } else { "options" };
            let state = if supply != left {
                format!("needs {need}, and its {left} {options} can give {supply}")
            } else if *need != 1 {
                format!("needs {need} and has {left} {options} left")
            } else if *left == 0 {
                "has no option left".to_owned()
            } else {
                format!("has {left} {options} left")
            };
            choice_in_words(&item, &state, reason)
        }
        Event::Cover { item, hidden, .. } => {
            format!("cover {}: hides {}", name(item), list(hidden))
        }
        Event::Uncover { item, restored, .. } => {
            format!("uncover {}: brings back {}", name(item), list(restored))
        }
        Event::Purify { item, hidden, .. } => {
            format!("colour {}: hides {}", name(item), list(hidden))
        }
        Event::Unpurify { item, restored, .. } => {
            format!("uncolour {}: brings back {}", name(item), list(restored))
        }
        Event::Include { option, .. } => {
            format!(
                "try option {option}: {}",
                option_in_words(document, *option)
            )
        }
        Event::Retract { option, .. } => format!("take back option {option}"),
        Event::Exclude { option, .. } => format!("go on without option {option}"),
        Event::Readmit { option, .. } => format!("allow option {option} again"),
        Event::Solution { options, .. } => format!("solution: {}", list(options)),
        other => format!("{other:?}"),
    }
}

/// Why the search branches on an item, given what `state` says of its options.
fn choice_in_words(item: &str, state: &str, reason: &Reason) -> String {
    let why = match reason {
        Reason::DeadEnd => return format!("dead end: {item} {state}"),
        Reason::Forced => "so the move is forced",
        Reason::Fewest => "and no item has fewer to spare",
        Reason::Priority => "and comes first by its priority",
        _ => "and no item that was looked at has fewer to spare",
    };
    format!("choose {item}: it {state}, {why}")
}

/// An option as DLX text has it. One from a file in another syntax is put into that form.
fn option_in_words(document: &Document, option: OptionId) -> String {
    if matches!(document.syntax(), Syntax::Dlx) {
        return printable(document.option_text(option));
    }
    let written = |entry: Entry| {
        let name = printable(document.item_name(entry.item));
        if entry.amount > 1 {
            format!("{}|{name}", entry.amount)
        } else {
            name
        }
    };
    let entries: Vec<String> = document.problem().entries(option).map(written).collect();
    entries.join(" ")
}

fn list(options: &[OptionId]) -> String {
    let numbers: Vec<String> = options
        .iter()
        .take(SHOWN)
        .map(ToString::to_string)
        .collect();
    let shown = numbers.join(", ");
    match options.len() {
        0 => "no option".to_owned(),
        1 => format!("option {shown}"),
        2..=SHOWN => format!("options {shown}"),
        many => format!("options {shown} and {} more", many - SHOWN),
    }
}
