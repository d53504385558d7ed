//! A problem as DLX text, under construction.

use itertools::Itertools;

/// The items are listed as they are to be written, with their bounds and penalties.
#[derive(Default)]
pub struct Text {
    pub primary: Vec<String>,
    pub secondary: Vec<String>,
    options: String,
}

impl Text {
    pub fn new(primary: impl IntoIterator<Item = String>) -> Self {
        Self {
            primary: primary.into_iter().collect(),
            ..Self::default()
        }
    }

    /// Adds an option.
    pub fn option(&mut self, entries: impl IntoIterator<Item = String>) {
        self.line(entries.into_iter().join(" "));
    }

    /// Adds an option whose entries have spaces between them.
    pub fn line(&mut self, entries: String) {
        self.options += &entries;
        self.options.push('\n');
    }

    /// The line of the items, and then a line for each option.
    pub fn end(self) -> String {
        let bar = if self.secondary.is_empty() { "" } else { " | " };
        format!(
            "{}{bar}{}\n{}",
            self.primary.join(" "),
            self.secondary.join(" "),
            self.options
        )
    }
}
