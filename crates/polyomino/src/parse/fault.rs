//! What can be wrong in a file.

use crate::ShapeError;

/// What can be wrong in a picture.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The input, or a piece in it, has no cells.
    #[error("expected a picture with at least one cell, drawn as `#`")]
    Empty,
    /// A character of a picture is neither a cell nor a gap.
    #[error(
        "expected `#` for a cell or `.` for a gap; a letter is a laid piece only on a board whose free cells are `#`"
    )]
    Mark,
    /// A picture has two kinds of mark for its cells, so one of them may be meant for something else.
    #[error(
        "both `{0}` and `{1}` would be cells here: draw every cell with one mark, and a hole or a gap as `.`"
    )]
    TwoMarks(char, char),
    /// A picture of a piece has no name above it, though others have.
    #[error("expected the name of a piece above its picture, as the other pieces have")]
    Nameless,
    /// Two pieces have this name.
    #[error("the piece `{0}` is named twice")]
    DuplicateName(String),
    /// What follows a name is not a number of copies.
    #[error("expected how many copies: a number such as `2`, a range such as `0-3`, or `any`")]
    Copies,
    /// A blank line parts the rows of a board.
    #[error(
        "the board goes on after a blank line: expected one picture, with `.` for the gaps of an empty row, or a line of `=` between layers"
    )]
    SecondBoard,
    /// The picture is too large.
    #[error(transparent)]
    Shape(ShapeError),
    /// A line of `=` has no picture just above it.
    #[error("a line of `=` parts the layers of one piece: expected no blank line before it")]
    Layer,
    /// Beside `#`, a letter names no piece.
    #[error(
        "no piece is named `{0}`: beside `#`, a letter is a piece that is laid already, so draw every free cell with that one mark"
    )]
    UnknownPiece(char),
    /// The cells with this letter, which are so many, are no allowed orientation of its piece.
    #[error(
        "the {1} cells marked `{0}` here are not a shape that this piece may take; write copies that touch in different cases"
    )]
    LaidShape(char, usize),
    /// A piece is drawn in the letter that stands alone above it, and nothing in the file tells whether that is a name.
    #[error(
        "this could be the name of the piece or its first row: write a name as `{0}:`, on a line of its own above the whole picture"
    )]
    NameOrRow(char),
    /// Only white space lies between two parts of the picture of a piece.
    #[error(
        "this picture has parts side by side: put each piece under the last, after a blank line, or draw the gap within one piece as `.`"
    )]
    SideBySide,
    /// An empty column parts a picture that has no name, so it could be one piece or two.
    #[error(
        "this picture has parts side by side: put each piece under the last, after a blank line, or name the pieces if these parts are one"
    )]
    UnnamedParts,
    /// A line of `-` lies between rows whose gaps are drawn in another way.
    #[error(
        "this could be a row of gaps, or part two layers: draw gaps as `.`, and part layers by a line of `=`"
    )]
    Rule,
    /// The piece of this letter is laid more often than it has copies.
    #[error("the piece `{0}` is laid more often than it has copies")]
    LaidCopies(char),
}
