//! Telling which command a file is for, so that an error can point to the right one.

use super::input::{Origin, STANDARD_NAME};

/// The problem whose reader takes the start of a file.
pub fn problem(origin: &Origin) -> Option<&'static str> {
    let head = origin.head();
    let head = head.as_bytes();
    if starts_well(sudominoku::parse(head)) {
        Some("sudominoku")
    } else if starts_well(dlx_sudoku::parse(head, None)) {
        Some("sudoku")
    } else if starts_well(dlx_alphabet::parse(head)) {
        Some("alphabet")
    } else if is_cover(head) {
        Some("cover")
    } else {
        None
    }
}

fn starts_well<P, E>(mut puzzles: impl Iterator<Item = Result<P, E>>) -> bool {
    matches!(puzzles.next(), Some(Ok(_)))
}

fn is_cover(head: &[u8]) -> bool {
    // Almost any line of words reads as a problem with no options, so a few entries are asked for.
    const LEAST_ENTRIES: usize = 3;

    dlx_solver::format::read(head)
        .is_ok_and(|document| document.problem().entry_count() >= LEAST_ENTRIES)
}

/// A pointer to another command, if the file seems to be for that one.
pub fn other_command(origin: &Origin, own: &str) -> Option<String> {
    let guess = problem(origin)?;
    if guess == own {
        return None;
    }
    let file = if origin.name == STANDARD_NAME {
        ""
    } else {
        &origin.name
    };
    let command = format!("dlx {guess} solve {file}");
    Some(format!(
        "this looks like a file for `{}`",
        command.trim_end()
    ))
}
