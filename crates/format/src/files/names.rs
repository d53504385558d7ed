//! Finding the option, column or row that a user means by a number or a name.

use std::ops::Range;

/// A number or a name picks out no option or column, or several.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NameError(String);

/// The digits of a text that is a whole number, with or without `number:` before it.
fn digits(text: &str) -> Option<&str> {
    let number = text.strip_prefix("number:").unwrap_or(text);
    let digits = number.trim().trim_start_matches('+');
    let are_digits = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    are_digits.then_some(digits)
}

/// The index of the column that a text gives by its position, which counts from 1.
pub(super) fn position(text: &str) -> Option<usize> {
    let number: usize = digits(text)?.parse().ok()?;
    number.checked_sub(1)
}

/// The same text, marked so that a whole number can only be a number.
pub fn as_number(text: &str) -> String {
    match digits(text) {
        Some(digits) => format!("number:{digits}"),
        None => text.to_owned(),
    }
}

/// Whether a name can stand as it is among the values of a flag.
pub(super) fn is_safe_in_a_list(name: &str) -> bool {
    name != "none" && !name.starts_with('-') && !name.contains(|c: char| c == ',' || c.is_control())
}

/// What a name comes to, whatever its case and its spacing.
pub(super) fn folded(name: &str) -> String {
    let words = Vec::from_iter(name.split_whitespace());
    words.join(" ").to_lowercase()
}

/// A name without the `label:` that may stand before it.
fn unmarked(name: &str) -> &str {
    name.strip_prefix("label:").unwrap_or(name).trim()
}

/// The indices of the lists in `labels` that have this name, either as one label or as all of them joined by `/`.
/// Case is ignored unless some list has the name in the same case.
pub(super) fn named(name: &str, labels: &[Vec<&str>]) -> Vec<usize> {
    let name = unmarked(name);
    if name.is_empty() {
        return Vec::new();
    }
    let matching = |is_name: &dyn Fn(&str) -> bool| {
        let has_name =
            |own: &[&str]| own.iter().any(|label| is_name(label)) || is_name(&own.join("/"));
        Vec::from_iter((0..labels.len()).filter(|&at| has_name(&labels[at])))
    };

    let exact = matching(&|label| label == name);
    if !exact.is_empty() {
        return exact;
    }
    let lower = name.to_lowercase();
    matching(&|label| label.to_lowercase() == lower)
}

/// The index that a user means: by one of the `numbers`, or by one of the `labels`. A whole number that is also another's label
/// needs `number:` or `label:` before it.
pub(super) fn resolve(
    text: &str,
    noun: &str,
    numbers: Range<usize>,
    labels: &[Vec<&str>],
) -> Result<usize, NameError> {
    let first = numbers.start;
    let Some(digits) = digits(text) else {
        let name = unmarked(text);
        return match named(text, labels)[..] {
            [at] => Ok(at),
            [] => Err(NameError(format!("no {noun} is named `{name}`"))),
            [a, b, ..] => Err(NameError(format!(
                "`{name}` names several {noun}s, {} and {} among them: give its number",
                a + first,
                b + first
            ))),
        };
    };

    let numbered = match digits.parse() {
        Ok(number) if numbers.contains(&number) => Some(number - first),
        _ => None,
    };
    let namesake = named(text, labels)
        .into_iter()
        .find(|&other| Some(other) != numbered);
    let Some(at) = numbered else {
        let hint = match namesake {
            Some(_) => format!("; the {noun} named so is `label:{digits}`"),
            None => String::new(),
        };
        return Err(NameError(format!(
            "there is no {noun} {digits}: there are {}, counted from {first}{hint}",
            numbers.len()
        )));
    };
    match namesake {
        None => Ok(at),
        Some(other) => Err(NameError(format!(
            "`{digits}` could be {noun} number {digits}, or the {noun} named `{digits}`, which is number {}: write `number:{digits}` or `label:{digits}`",
            other + first
        ))),
    }
}
