//! Messages on standard error. A fault in a file is drawn with its line, as a compiler does.

use std::fmt::{self, Display};
use std::io::Write;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use dlx_solver::text::{ReadError, Span};

use super::input::Origin;
use super::progress;

/// Prints text as it is, but for its colours, which only a terminal gets.
pub fn print(text: &str) {
    if !text.is_empty() {
        // If standard error is closed, there is nowhere left to say so.
        let _ = progress::above(|| anstream::stderr().write_all(text.as_bytes()));
    }
}

fn render(group: Group<'_>) -> String {
    Renderer::styled().render(&[group]) + "\n"
}

fn titled(level: Level<'_>, message: &str) -> String {
    render(Group::with_title(level.primary_title(message)))
}

/// The text of a warning, for a caller that prints it later.
pub fn warning(message: &str) -> String {
    titled(Level::WARNING, message)
}

/// Prints a warning.
pub fn warn(message: &str) {
    print(&warning(message));
}

/// The text of an error, with its causes.
pub fn error(error: &anyhow::Error) -> String {
    match error.downcast_ref::<Located>() {
        Some(Located(drawn)) => drawn.clone(),
        None => titled(Level::ERROR, &format!("{error:#}")),
    }
}

/// A fault in a file, already drawn with its line.
#[derive(Debug)]
struct Located(String);

impl Display for Located {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for Located {}

/// An error that gives the file, the line and the column, and shows the line.
pub fn located<F: Display>(
    origin: &Origin,
    error: ReadError<F>,
    help: Option<&str>,
) -> anyhow::Error {
    match error {
        ReadError::Text(error) => {
            anyhow::Error::new(error).context(format!("cannot read {}", origin.name))
        }
        ReadError::Fault(span, fault) => {
            Located(draw(origin, &span, &fault.to_string(), help)).into()
        }
    }
}

fn draw(origin: &Origin, span: &Span, message: &str, help: Option<&str>) -> String {
    // The place is in the title because the excerpt of a long line does not start at its first column.
    let title = format!("{}:{}:{}: {message}", origin.name, span.line, span.column);
    let mut group = Group::with_title(Level::ERROR.primary_title(title));
    if !span.excerpt.is_empty() {
        let snippet = Snippet::source(&span.excerpt)
            .line_start(span.line)
            .annotation(AnnotationKind::Primary.span(span.highlight.clone()));
        group = group.element(snippet);
    }
    if let Some(help) = help {
        group = group.element(Level::HELP.message(help));
    }
    render(group)
}
