//! One step: its rule, its grade and what it shows.

use std::fmt;
use std::str::FromStr;

use crate::{Cell, Digit, Domino, Pair};

/// How hard a puzzle is: the grade of the hardest rule that it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Grade {
    /// Plain Sudoku steps, and cells with one free neighbour.
    Easy,
    /// Steps that ask which dominoes still fit where.
    Medium,
    /// Ruling out dominoes that would crowd out something else.
    Hard,
    /// Trial and error.
    Expert,
}

impl fmt::Display for Grade {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
            Self::Expert => "expert",
        })
    }
}

/// This word is no [`Grade`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no grade `{0}`: expected easy, medium, hard or expert")]
pub struct GradeError(String);

impl FromStr for Grade {
    type Err = GradeError;

    fn from_str(word: &str) -> Result<Self, GradeError> {
        let mut grades = [Self::Easy, Self::Medium, Self::Hard, Self::Expert].into_iter();
        grades
            .find(|grade| grade.to_string() == word)
            .ok_or_else(|| GradeError(word.to_owned()))
    }
}

/// The rules, easiest first. Each prints as its name in lower case, such as `last digit`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Rule {
    /// Two cells that share a domino both have their digits.
    WholeDomino,
    /// A cell has one free neighbour.
    LastNeighbour,
    /// A cell's row, column and box leave it one digit.
    LastDigit,
    /// A digit has one cell left in a row, a column or a box.
    LastCell,
    /// A domino fits on one pair of cells only.
    OnlyPlace,
    /// All the dominoes that can cover a cell, or supply a unit's digit, agree on something.
    Agreement,
    /// A domino in some place would leave no way to cover a cell, to supply a digit or to lay another.
    Crowding,
    /// A domino in some place leads, after any amount of search, to a contradiction.
    Trial,
}

impl Rule {
    /// The grade of a puzzle that needs this rule and no harder one.
    pub fn grade(self) -> Grade {
        match self {
            Self::WholeDomino | Self::LastNeighbour | Self::LastDigit | Self::LastCell => {
                Grade::Easy
            }
            Self::OnlyPlace | Self::Agreement => Grade::Medium,
            Self::Crowding => Grade::Hard,
            Self::Trial => Grade::Expert,
        }
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::WholeDomino => "whole domino",
            Self::LastNeighbour => "last neighbour",
            Self::LastDigit => "last digit",
            Self::LastCell => "last cell",
            Self::OnlyPlace => "only place",
            Self::Agreement => "agreement",
            Self::Crowding => "crowding",
            Self::Trial => "trial",
        })
    }
}

/// What a step establishes. It is true of every solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Conclusion {
    /// The cell holds the digit.
    Digit(Cell, Digit),
    /// The two cells share a domino.
    Joined([Cell; 2]),
    /// The domino lies on the two cells, one way round or the other.
    Place(Pair, [Cell; 2]),
    /// The domino covers the cell.
    Covers(Pair, Cell),
    /// The domino lies just so.
    Laid(Domino),
    /// None of these lies so.
    RuledOut(Vec<Domino>),
}

/// One step towards the solution.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hint {
    /// The rule that it uses.
    pub rule: Rule,
    /// What it establishes.
    pub conclusion: Conclusion,
    /// The reason and the conclusion, in words.
    pub text: String,
}
