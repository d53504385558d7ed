//! Many names of items in a few lines, such as `day1 ... day30 (30 items, x2 each)`.

use indexmap::IndexMap;

use crate::explain::printable;

const LINE_WIDTH: usize = 100;
/// Up to this many names are all written out.
const FEW: usize = 12;
/// In a longer list, a group of up to this many is still written out.
const SMALL_GROUP: usize = 3;
const MOST_LINES: usize = 5;

/// A name, in quotes if it would not stand out as one word.
pub(crate) fn quoted(name: &str) -> String {
    if name.contains(|c: char| c.is_whitespace() || c == '"') {
        format!("{name:?}")
    } else {
        printable(name)
    }
}

/// What a name starts with, up to its first digit or separator.
fn stem(name: &str) -> &str {
    let end = name.find(|c: char| !c.is_alphabetic());
    &name[..end.unwrap_or(name.len())]
}

/// Some words that stand for one name or for several.
struct Phrase {
    text: String,
    name_count: usize,
}

impl Phrase {
    fn of_name(name: &str, remark: &str) -> Self {
        let mut text = quoted(name);
        if !remark.is_empty() {
            text += &format!(" ({remark})");
        }
        Self {
            text,
            name_count: 1,
        }
    }

    /// A group is given by its first name and its last.
    fn of_group(names: &[&str], remark: &str) -> Self {
        let name_count = names.len();
        let first = quoted(names[0]);
        let last = quoted(names[name_count - 1]);
        let text = if remark.is_empty() {
            format!("{first} ... {last} ({name_count} items)")
        } else {
            format!("{first} ... {last} ({name_count} items, {remark} each)")
        };
        Self { text, name_count }
    }
}

/// Indented lines of names, each with its remark, which may be empty.
pub(crate) fn listed(names: &[(&str, String)]) -> String {
    let mut lines = Vec::<String>::new();
    let mut shown = 0;
    for Phrase { text, name_count } in phrases(names) {
        if let Some(line) = lines.last_mut()
            && line.chars().count() + text.chars().count() < LINE_WIDTH
        {
            *line += &format!(" {text}");
        } else if lines.len() < MOST_LINES {
            lines.push(format!("  {text}"));
        } else {
            break;
        }
        shown += name_count;
    }

    if shown < names.len() {
        let rest = names.len() - shown;
        lines.push(format!("  and {rest} more, which the JSON has"));
    }
    lines.into_iter().map(|line| line + "\n").collect()
}

/// In a long list, the names that share their stem and their remark become one group.
fn phrases(names: &[(&str, String)]) -> Vec<Phrase> {
    if names.len() <= FEW {
        return names
            .iter()
            .map(|(name, remark)| Phrase::of_name(name, remark))
            .collect();
    }

    let mut groups = IndexMap::<_, Vec<&str>>::new();
    for (name, remark) in names {
        groups.entry((stem(name), remark)).or_default().push(name);
    }

    let mut phrases = Vec::new();
    for ((_, remark), group) in groups {
        if group.len() > SMALL_GROUP {
            phrases.push(Phrase::of_group(&group, remark));
        } else {
            phrases.extend(group.iter().map(|name| Phrase::of_name(name, remark)));
        }
    }
    phrases
}
