//! What can be wrong in a problem file.

use super::doubt::Doubt;
use super::names::NameError;
use crate::text::ReadError;
use dlx_links::BuildError;

/// What can be wrong in a problem file.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The file can be read in several ways.
    #[error(transparent)]
    Doubt(Box<Doubt>),
    /// The file is in the format of this name, which other solvers read.
    #[error("this is in {0}, which is not read: convert it to MPS, a matrix or DLX text")]
    Foreign(&'static str),
    /// There is nothing but comments and blank lines.
    #[error("the file is empty: expected a line that names the items")]
    Empty,
    /// A name or a colour is empty, too long, or has a character that it may not have.
    #[error("expected a name of 1 to 4096 bytes with no `|` or `:` in it")]
    Name,
    /// A colour is empty, too long, or has a `|`.
    #[error("expected a colour of 1 to 4096 bytes, with no `|` unless that is all, after the `:`")]
    Colour,
    /// Two items have this name.
    #[error("the item `{0}` is named twice")]
    DuplicateItem(String),
    /// The item line has a second `|`.
    #[error("a second `|`: expected just one, between the primary and the secondary items")]
    SecondSeparator,
    /// What stands before the `|` of an item is not a multiplicity.
    #[error(
        "expected a multiplicity such as `2|a`, `1:3|a`, `1:|a` or, with a penalty, `1|a|50`; or a space before the `|` that starts the secondary items"
    )]
    Multiplicity,
    /// What follows the name of an item is not its penalties.
    #[error(
        "expected a penalty that is not negative, such as `|50`, or one for each side: `|50:5`, `|50:` or `|:5`"
    )]
    Penalty,
    /// The amount of an item in an option is no whole number from 1 to below 2^32.
    #[error("expected an amount such as `8|hours`: a whole number, from 1 to below 2^32")]
    Times,
    /// This secondary item is given an amount.
    #[error("the item `{0}` is secondary, so it cannot have an amount")]
    SecondaryAmount(String),
    /// A bound of a matrix, or a cell of one that has amounts, is no whole number below 2^32.
    #[error("expected a whole number, from 0 to below 2^32")]
    Whole,
    /// The row of bounds that was asked for is not there.
    #[error("the bound `{0}` is no whole number, and is not the label of a row")]
    BoundsRow(String),
    /// A row of bounds was asked for in a sheet whose things have no columns.
    #[error(
        "a row cannot hold the bounds here, since the things have no columns of their own: list their bounds by name"
    )]
    NoRowOfBounds,
    /// A row that is to be skipped is not there.
    #[error("no row is labelled `{0}`, so it cannot be skipped")]
    SkippedRow(String),
    /// Bounds are given for this name, which no column has.
    #[error("there are bounds for `{0}`, but no column has that name")]
    UnknownBound(String),
    /// Bounds are given twice for this name.
    #[error("there are bounds for `{0}` twice")]
    RepeatedBound(String),
    /// This thing is wanted, but the bounds do not list it.
    #[error("`{0}` is not among the things that the bounds list")]
    Unlisted(String),
    /// A file of bounds has other columns than it should.
    #[error(
        "expected a row for each item: its name and its most, or its name, its least and its most. Head them `Min` and `Max`, or remove the other columns"
    )]
    Quotas,
    /// A file of the OR-Library has something else than this here, or has ended.
    #[error("expected {0}")]
    OrLib(String),
    /// An MPS file is malformed, or is no cover problem, for this reason.
    #[error("{0}")]
    Mps(String),
    /// A secondary item has a multiplicity.
    #[error("a secondary item cannot have a multiplicity")]
    SecondaryMultiplicity,
    /// An option names an item that the item line does not.
    #[error("unknown item `{name}`{}", hint(suggestion.as_deref()))]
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
    /// A cost is not a number, or the costs of one option come to 2^64 or more from 0.
    #[error(
        "expected a cost such as `|7`, `|-3`, `|2.50` or `|1e-5`, and less than 2^64 from 0 for the whole option"
    )]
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
    /// The file is a JSON list.
    #[error(
        "this is a JSON list, or a printed array: expected a line of items and then a line for each option, or a 0/1 matrix"
    )]
    Json,
    /// The file is in the format of another solver, with its items between `<` and `>`.
    #[error(
        "this is the format with `< items >` and `;`: expected the items on one line, as `p q | s`, and options with no `;`"
    )]
    Bracketed,
    /// A header, columns, bounds or amounts are given for a file that takes none.
    #[error("only a matrix or a sheet has a header, columns, or bounds that it does not state")]
    NoMatrix,
    /// A column of costs, or amounts, are given for a sheet that has neither.
    #[error("a sheet has no amounts, and no column of costs unless it is a list of pairs")]
    Assignment,
    /// Columns of choices are given for another kind of table.
    #[error("only a sheet of choices has columns of choices")]
    NoChoices,
    /// No column of an assignment has scores.
    #[error(
        "no column has scores or ticks: expected a row for each person, with a score under each thing"
    )]
    NoScores,
    /// A cell among the scores of an assignment is none.
    #[error(
        "expected a cost such as 7, -3, 2.50 or 2nd, with nothing between its thousands; or a blank, or a dash"
    )]
    Score,
    /// An assignment has both ticks and scores.
    #[error(
        "this sheet has both ticks and scores, and a tick has no cost to set beside a score: use one or the other"
    )]
    TicksAndScores,
    /// An `x` or a cross in an assignment may mean yes or no.
    #[error(
        "this could mean yes or no: leave a cell blank where the two do not go together, and give the others a tick or a score"
    )]
    Cross,
    /// A list of pairs has fewer than two columns.
    #[error("expected two columns at least: a person and a thing")]
    NoPair,
    /// A pair has no cost, though the list has a column for them.
    #[error("expected a cost such as 7, -3 or 2.50, or a dash if the two do not go together")]
    PairCost,
    /// Every column of a matrix holds labels or costs.
    #[error("no column is left to be an item")]
    NoItems,
    /// The column that was asked for is not there.
    #[error(transparent)]
    Column(NameError),
    /// A cell in the column of costs is no cost.
    #[error("expected a cost such as 7, -3, 2.50 or 2,50, with nothing between its thousands")]
    Amount,
    /// A point or a comma in a cost may not be the decimal mark.
    #[error(
        "this could have a decimal mark or a mark between thousands: write every cost with the same decimal mark and no other, and one of them with more or fewer than three decimals"
    )]
    DecimalMark,
    /// A cost has too many digits.
    #[error(
        "a cost is 2^64 or more from 0, in the unit that the prices need: scale the costs down"
    )]
    Digits,
    /// A multiplicity is impossible, or the problem is too large.
    #[error(transparent)]
    Build(#[from] BuildError),
}

impl Fault {
    /// The error for a fault of which only the line is known.
    pub(super) fn on_line(self, line: usize) -> ReadError<Self> {
        self.in_word("", line)
    }

    /// The error for a fault in a word that has been kept without the rest of its line.
    pub(super) fn in_word(self, word: &str, line: usize) -> ReadError<Self> {
        ReadError::at(line, word, 0..word.len(), self)
    }
}

/// What the message about an unknown item ends with.
fn hint(suggestion: Option<&str>) -> String {
    match suggestion {
        Some(name) => format!("; did you mean `{name}`?"),
        None => ": expected one from the item line".to_owned(),
    }
}
