//! What can be wrong in a problem file.

use super::reading::NameError;
use crate::problem::BuildError;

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
    #[error("the bound `{0}` is no whole number, and is not the label of just one row")]
    BoundsRow(String),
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
    /// A cost is not a number, or the costs of one option come to 2^64 or more from 0.
    #[error("expected a cost such as `|7`, `|-3` or `|2.50`, and less than 2^64 from 0 for the whole option")]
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
    #[error("only a matrix has a header, columns, or bounds that it does not state")]
    NoMatrix,
    /// A column of costs, or amounts, are given for an assignment.
    #[error("the cells of an assignment are its costs, so it has no column of costs and no amounts")]
    Assignment,
    /// Every column of a matrix holds labels or costs.
    #[error("no column is left to be an item")]
    NoItems,
    /// The last columns of a matrix, from this one on, are blank. It is counted from 1.
    #[error("column {0} is blank: it could be an item that no option covers, or no part of the matrix")]
    BlankColumn(usize),
    /// This column, counted from 1, has bits but no name, and comes after labels.
    #[error("column {0} has no name: it could be an item, or more labels")]
    UnnamedColumn(usize),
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
        "a cost is 2^64 or more in units of this last decimal place: round the costs, or scale them down"
    )]
    Digits,
    /// A multiplicity is impossible, or the problem is too large.
    #[error(transparent)]
    Build(#[from] BuildError),
}
