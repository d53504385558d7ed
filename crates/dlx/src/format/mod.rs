//! Problems as text: Knuth's DLX format, and 0/1 matrices in CSV.
//!
//! ```
//! let text = "| Two shifts. Ann can take one or both.
//!             mon tue 1:2|ann | van
//!             mon ann van:old |3
//!             tue ann van:old |4
//!             tue van:new";
//! let document = dlx_solver::format::read(text.as_bytes())?;
//! let solution = document.problem().first().expect("there is a rota");
//! assert_eq!(document.option_text(solution[1]), "tue ann van:old |4");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod matrix;
mod read;
mod write;

use indexmap::IndexSet;

pub use self::matrix::read_matrix;
pub use self::read::read;
pub use self::write::write;
use crate::{BuildError, Builder, ItemId, OptionId, Problem};

/// What can be wrong in a problem file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// There is nothing but comments and blank lines.
    #[error("the file is empty: expected a line that names the items")]
    Empty,
    /// A name or a colour is empty, too long, or has a character that it may not have.
    #[error("expected a name of 1 to 4096 bytes with no `|` or `:` in it")]
    Name,
    /// A colour is empty, too long, or has a `|`.
    #[error("expected a colour of 1 to 4096 bytes, with no `|`, after the `:`")]
    Colour,
    /// Two items have this name.
    #[error("the item `{0}` is named twice")]
    DuplicateItem(String),
    /// The item line has a second `|`.
    #[error("a second `|`: expected just one, between the primary and the secondary items")]
    SecondSeparator,
    /// What stands before the `|` of an item is not a multiplicity.
    #[error(
        "expected a multiplicity such as `2|a` or `1:3|a`, or a space before the `|` that starts the secondary items"
    )]
    Multiplicity,
    /// A secondary item has a multiplicity.
    #[error("a secondary item cannot have a multiplicity")]
    SecondaryMultiplicity,
    /// An option names an item that the item line does not.
    #[error("unknown item `{name}`{}", suggestion.as_ref().map_or(": expected one from the item line".into(), |name| format!("; did you mean `{name}`?")))]
    #[non_exhaustive]
    UnknownItem {
        /// The name as written.
        name: String,
        /// A known name that is close to it.
        suggestion: Option<String>,
    },
    /// An option names this unknown item, and a `#` that was meant to start a comment may be why.
    #[error("unknown item `{0}`: a comment starts with `|` in this format, not with `#`")]
    HashComment(String),
    /// An option names this item twice.
    #[error("the item `{0}` appears twice in this option")]
    RepeatedItem(String),
    /// This primary item is given a colour.
    #[error("the item `{0}` is primary, so it cannot have a colour")]
    ColouredPrimary(String),
    /// A cost is not a number, or the costs of one option pass 2^64 - 1.
    #[error("expected a cost such as `|7`: a whole number, 0 or more, and below 2^64 for the whole option")]
    Cost,
    /// A cell of a matrix is neither 0 nor 1.
    #[error("expected 0 or 1")]
    Cell,
    /// A row of a matrix is not as long as the first.
    #[error("this row has {found} cells: expected {expected}")]
    #[non_exhaustive]
    RowLength {
        /// The cells in this row.
        found: usize,
        /// The cells in the first row.
        expected: usize,
    },
    /// A multiplicity is impossible, or the problem is too large.
    #[error(transparent)]
    Build(#[from] BuildError),
}

/// A problem together with the words that it was written in.
#[derive(Clone, Debug, Default)]
pub struct Document {
    builder: Builder,
    names: IndexSet<Box<str>, foldhash::fast::RandomState>,
    /// The options as they were written, end to end; where each ends; and the line it was on.
    texts: String,
    ends: Vec<usize>,
    lines: Vec<usize>,
}

impl Document {
    /// The problem.
    pub fn problem(&self) -> &Problem {
        self.builder.problem()
    }

    /// The problem, without the words.
    pub fn into_problem(self) -> Problem {
        self.builder.build()
    }

    /// The item with this name.
    pub fn item(&self, name: &str) -> Option<ItemId> {
        self.names.get_index_of(name).map(ItemId::new)
    }

    /// The name of an item.
    ///
    /// # Panics
    /// If the item is not of this problem.
    pub fn item_name(&self, item: ItemId) -> &str {
        &self.names[item.index()]
    }

    /// An option as it was written, without the white space at its ends.
    ///
    /// # Panics
    /// If the option is not of this problem.
    pub fn option_text(&self, option: OptionId) -> &str {
        let start = option.index().checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.texts[start..self.ends[option.index()]]
    }

    /// The line that an option is on, from 1.
    ///
    /// # Panics
    /// If the option is not of this problem.
    pub fn option_line(&self, option: OptionId) -> usize {
        self.lines[option.index()]
    }

    /// Changes what an option costs: see [`Builder::set_cost`].
    ///
    /// # Errors
    /// If the option is unknown.
    pub fn set_cost(&mut self, option: OptionId, cost: u64) -> Result<(), BuildError> {
        self.builder.set_cost(option, cost)
    }

    /// Sets how soon the search branches on an item: see [`Builder::set_priority`].
    ///
    /// # Errors
    /// If the item is unknown.
    pub fn set_priority(&mut self, item: ItemId, priority: crate::Priority) -> Result<(), BuildError> {
        self.builder.set_priority(item, priority)
    }

    fn name_item(&mut self, name: &str) -> Result<(), Fault> {
        if self.names.insert(name.into()) { Ok(()) } else { Err(Fault::DuplicateItem(name.to_owned())) }
    }

    fn record_option(&mut self, text: &str, line: usize) {
        self.texts.push_str(text.trim());
        self.ends.push(self.texts.len());
        self.lines.push(line);
    }
}
