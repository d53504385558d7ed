//! Many names of items in a few lines.

use indexmap::IndexMap;

use crate::explain::printable;

const LINE_WIDTH: usize = 100;
/// Up to this many names are all written out, and a group of up to this many.
const FEW: usize = 12;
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
    let end = name
        .find(|c: char| !c.is_alphabetic())
        .filter(|&end| end > 0);
    end.map_or(
        if name.starts_with(char::is_alphabetic) {
            name
        } else {
            ""
        },
        |end| &name[..end],
    )
}

/// Indented lines of names, each with its remark. Of a long list, those that share their remark and their start become one group.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = (&'a str, String)>) -> String {
    let (names, mut groups) = (Vec::from_iter(names), IndexMap::<_, Vec<&str>>::new());
    for (at, (name, remark)) in names.iter().enumerate() {
        groups
            .entry((
                if names.len() > FEW {
                    Ok(stem(name))
                } else {
                    Err(at)
                },
                remark,
            ))
            .or_default()
            .push(name);
    }
    let phrases = groups
        .iter()
        .flat_map(|((_, remark), group)| match group[..] {
            [first, .., last] if group.len() > SMALL_GROUP => {
                let remark = if remark.is_empty() {
                    String::new()
                } else {
                    format!(", {remark} each")
                };
                vec![(
                    format!(
                        "{} ... {} ({} items{remark})",
                        quoted(first),
                        quoted(last),
                        group.len()
                    ),
                    group.len(),
                )]
            }
            _ => {
                let remark = if remark.is_empty() {
                    String::new()
                } else {
                    format!(" ({remark})")
                };
                group
                    .iter()
                    .map(|name| (quoted(name) + &remark, 1))
                    .collect()
            }
        });
    let mut lines = Vec::<String>::new();
    let mut shown = 0;
    for (phrase, count) in phrases {
        let has_room = lines.len() < MOST_LINES;
        match lines
            .last_mut()
            .filter(|line| line.chars().count() + phrase.chars().count() < LINE_WIDTH)
        {
            Some(line) => *line += &format!(" {phrase}"),
            None if has_room => lines.push(format!("  {phrase}")),
            None => break,
        }
        shown += count;
    }
    lines.extend(
        (shown < names.len())
            .then(|| format!("  and {} more, which the JSON has", names.len() - shown)),
    );
    lines.into_iter().map(|line| line + "\n").collect()
}
