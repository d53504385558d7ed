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
            let has = match (need, left) {
                _ if supply != left => {
                    format!("needs {need}, and its {left} {options} can give {supply}")
                }
                (1, 0) => "has no option left".to_owned(),
                (1, _) => format!("has {left} {options} left"),
                _ => format!("needs {need} and has {left} {options} left"),
            };
            match reason {
                Reason::DeadEnd => format!("dead end: {item} {has}"),
                Reason::Forced => format!("choose {item}: it {has}, so the move is forced"),
                Reason::Fewest => {
                    format!("choose {item}: it {has}, and no item has fewer to spare")
                }
                Reason::Priority => {
                    format!("choose {item}: it {has}, and comes first by its priority")
                }
                _ => format!(
                    "choose {item}: it {has}, and no item that was looked at has fewer to spare"
                ),
            }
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
            let written = |Entry { item, amount, .. }| {
                if amount > 1 {
                    format!("{amount}|{}", name(&item))
                } else {
                    name(&item)
                }
            };
            let text = match document.syntax() {
                Syntax::Dlx => printable(document.option_text(*option)),
                _ => Vec::from_iter(document.problem().entries(*option).map(written)).join(" "),
            };
            format!("try option {option}: {text}")
        }
        Event::Retract { option, .. } => format!("take back option {option}"),
        Event::Exclude { option, .. } => format!("go on without option {option}"),
        Event::Readmit { option, .. } => format!("allow option {option} again"),
        Event::Solution { options, .. } => format!("solution: {}", list(options)),
        other => format!("{other:?}"),
    }
}

fn list(options: &[OptionId]) -> String {
    let shown = Vec::from_iter(options.iter().take(SHOWN).map(ToString::to_string)).join(", ");
    match options.len() {
        0 => "no option".to_owned(),
        1 => format!("option {shown}"),
        2..=SHOWN => format!("options {shown}"),
        many => format!("options {shown} and {} more", many - SHOWN),
    }
}
