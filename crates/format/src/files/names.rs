//! Finding the option, column or row that a user means by a number or a name.

use std::ops::Range;

/// A number or a name picks out no option or column, or several.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct NameError(String);

/// The digits of a text that is a whole number, with or without `number:` before it.
fn digits(text: &str) -> Option<&str> {
    let digits = text
        .strip_prefix("number:")
        .unwrap_or(text)
        .trim()
        .trim_start_matches('+');
    let are_digits = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
    are_digits.then_some(digits)
}

/// The index of the column that a text gives by its position, which counts from 1.
pub(super) fn position(text: &str) -> Option<usize> {
    digits(text)?.parse::<usize>().ok()?.checked_sub(1)
}

/// The same text, marked so that a whole number can only be a number.
pub fn as_number(text: &str) -> String {
    digits(text).map_or_else(|| text.to_owned(), |digits| format!("number:{digits}"))
}

/// Whether a name can stand as it is among the values of a flag.
pub(super) fn is_safe_in_a_list(name: &str) -> bool {
    name != "none" && !name.starts_with('-') && !name.contains(|c: char| c == ',' || c.is_control())
}

/// What a name comes to, whatever its case and its spacing.
pub(super) fn folded(name: &str) -> String {
    Vec::from_iter(name.split_whitespace())
        .join(" ")
        .to_lowercase()
}

/// The indices of those that have a name among their `labels`, or as all of them joined by `/`. Case counts only if some have it
/// in the same case.
pub(super) fn named(name: &str, labels: &[Vec<&str>]) -> Vec<usize> {
    let name = name.strip_prefix("label:").unwrap_or(name).trim();
    if name.is_empty() {
        return Vec::new();
    }
    let matching = |is_name: &dyn Fn(&str) -> bool| {
        let has_name =
            |own: &[&str]| own.iter().any(|label| is_name(label)) || is_name(&own.join("/"));
        Vec::from_iter((0..labels.len()).filter(|&at| has_name(&labels[at])))
    };
    let exact = matching(&|label| label == name);
    let lower = name.to_lowercase();
    if exact.is_empty() {
        matching(&|label| label.to_lowercase() == lower)
    } else {
        exact
    }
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
        let name = text.strip_prefix("label:").unwrap_or(text).trim();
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
    let numbered = digits
        .parse()
        .ok()
        .filter(|number| numbers.contains(number))
        .map(|number| number - first);
    let namesake = named(text, labels)
        .into_iter()
        .find(|&other| Some(other) != numbered);
    let Some(at) = numbered else {
        let hint = namesake.map_or(String::new(), |_| {
            format!("; the {noun} named so is `label:{digits}`")
        });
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
