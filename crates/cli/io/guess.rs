//! Telling which command a file is for.

use super::input::Origin;

/// The problem whose reader takes the start of a file.
pub fn problem(origin: &Origin) -> Option<&'static str> {
    let head = origin.head();
    let head = head.as_bytes();
    if sudominoku::parse(head)
        .next()
        .is_some_and(|first| first.is_ok())
    {
        Some("sudominoku")
    } else if dlx_sudoku::parse(head, None)
        .next()
        .is_some_and(|first| first.is_ok())
    {
        Some("sudoku")
    } else if dlx_alphabet::parse(head)
        .next()
        .is_some_and(|first| first.is_ok())
    {
        Some("alphabet")
    } else {
        dlx_solver::format::read(head)
            .is_ok_and(|document| document.problem().entry_count() > 2)
            .then_some("cover")
    }
}

/// A pointer to another command, if the file seems to be for that one.
pub fn other_command(origin: &Origin, own: &str) -> Option<String> {
    let guess = problem(origin).filter(|&guess| guess != own)?;
    let file = if origin.name == "<stdin>" {
        ""
    } else {
        &origin.name
    };
    Some(format!(
        "this looks like a file for `{}`",
        format!("dlx {guess} solve {file}").trim_end()
    ))
}
