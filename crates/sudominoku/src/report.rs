//! The details of the records that are particular to Su-domino-ku.

use std::fmt::{self, Display};

use dlx_sudoku::family::{Differences, Rows};
use serde::{Serialize, Serializer};

use crate::{Cell, Conclusion, Domino, Hint, Mistake, Pair, Puzzle};

fn names<const N: usize>(cells: &[Cell; N]) -> [String; N] {
    cells.map(|cell| cell.to_string())
}

/// A domino as it stands in JSON.
#[derive(Serialize)]
struct Halves {
    digits: [usize; 2],
    cells: [String; 2],
}

/// Dominoes, each with its digits and its cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Dominoes(pub Vec<Domino>);

impl Serialize for Dominoes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.iter().map(|domino| Halves {
            digits: domino.digits.map(|digit| digit.get()),
            cells: names(&domino.cells),
        }))
    }
}

impl Display for Dominoes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for domino in &self.0 {
            write!(f, "\n{domino}")?;
        }
        Ok(())
    }
}

/// The details of a solution.
#[derive(Serialize)]
pub(crate) struct Solved {
    #[serde(flatten)]
    pub grid: Rows,
    pub dominoes: Dominoes,
}

/// The givens of a puzzle.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Givens {
    singles: [String; 9],
    dominoes: Dominoes,
}

impl From<&Puzzle> for Givens {
    fn from(puzzle: &Puzzle) -> Self {
        Self {
            singles: names(&puzzle.singles()),
            dominoes: Dominoes(puzzle.dominoes().to_vec()),
        }
    }
}

/// What stands beside a verdict: the grade, two solutions' differences and a remedy, or the givens at fault.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Evidence(pub(crate) Finding);

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(crate) enum Finding {
    /// There is one solution.
    Graded { grade: String, tilings: String },
    /// There are several, and more givens would leave one.
    Several {
        #[serde(flatten)]
        difference: Difference,
        suggestion: Sought,
    },
    /// There is none.
    Blamed { at_fault: Sought },
}

/// How two solutions differ: in their digits, or only in their dominoes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(crate) enum Difference {
    Grids(Differences),
    Tilings { moved: Dominoes },
}

/// Some dominoes, or why the search for them was stopped, which in JSON is `null`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(untagged)]
pub(crate) enum Sought {
    Found(Dominoes),
    Stopped(#[serde(skip)] &'static str),
}

impl Display for Evidence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Finding::Graded { grade, tilings } if tilings == "1" => write!(f, "grade: {grade}"),
            Finding::Graded { grade, tilings } => {
                write!(f, "grade: {grade}\nits grid has {tilings} tilings")
            }
            Finding::Several {
                difference,
                suggestion,
            } => {
                write_difference(f, difference)?;
                write_suggestion(f, suggestion)
            }
            Finding::Blamed { at_fault } => write_blame(f, at_fault),
        }
    }
}

fn write_difference(f: &mut fmt::Formatter<'_>, difference: &Difference) -> fmt::Result {
    match difference {
        Difference::Grids(differences) => differences.fmt(f),
        Difference::Tilings { moved } => writeln!(
            f,
            "two tilings of one grid differ in these dominoes:{moved}"
        ),
    }
}

fn write_suggestion(f: &mut fmt::Formatter<'_>, suggestion: &Sought) -> fmt::Result {
    match suggestion {
        Sought::Stopped(why) => write!(f, "{why} before a suggestion was found"),
        Sought::Found(Dominoes(dominoes)) => {
            let listed = Vec::from_iter(dominoes.iter().map(Domino::to_string)).join(", ");
            write!(f, "suggestion: it is unique if you also give {listed}")
        }
    }
}

fn write_blame(f: &mut fmt::Formatter<'_>, at_fault: &Sought) -> fmt::Result {
    match at_fault {
        Sought::Stopped(why) => write!(f, "{why} before the givens at fault were found"),
        Sought::Found(Dominoes(dominoes)) if dominoes.is_empty() => {
            write!(f, "the singles alone are at fault")
        }
        Sought::Found(dominoes) => write!(
            f,
            "these dominoes cannot stand together with the singles, and none can be spared:{dominoes}"
        ),
    }
}

/// What is wrong with someone's answer, if anything is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Judgement {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) reason: Option<String>,
}

impl Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.reason.as_deref().unwrap_or(""))
    }
}

/// A player's mistake, in words and as cells.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Slip {
    reason: String,
    cells: Vec<String>,
}

impl From<Mistake> for Slip {
    fn from(mistake: Mistake) -> Self {
        Self {
            reason: mistake.to_string(),
            cells: mistake.cells().iter().map(Cell::to_string).collect(),
        }
    }
}

impl Display for Slip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

/// A hint with its number. It prints as one line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    step: usize,
    rule: String,
    grade: String,
    text: String,
    conclusion: Learnt,
}

/// A [`Conclusion`] as it stands in JSON.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Learnt {
    Digit {
        cell: String,
        digit: usize,
    },
    Joined {
        cells: [String; 2],
    },
    Place {
        pair: [usize; 2],
        cells: [String; 2],
    },
    Covers {
        pair: [usize; 2],
        cell: String,
    },
    Laid {
        dominoes: Dominoes,
    },
    #[serde(rename = "ruled out")]
    RuledOut {
        dominoes: Dominoes,
    },
}

impl Step {
    /// Step number `step`, from 1.
    pub fn new(step: usize, hint: Hint) -> Self {
        let Hint {
            rule,
            conclusion,
            text,
        } = hint;
        let digits = |pair: Pair| pair.digits().map(|digit| digit.get());
        let conclusion = match conclusion {
            Conclusion::Digit(cell, digit) => Learnt::Digit {
                cell: cell.to_string(),
                digit: digit.get(),
            },
            Conclusion::Joined(cells) => Learnt::Joined {
                cells: names(&cells),
            },
            Conclusion::Place(pair, cells) => Learnt::Place {
                pair: digits(pair),
                cells: names(&cells),
            },
            Conclusion::Covers(pair, cell) => Learnt::Covers {
                pair: digits(pair),
                cell: cell.to_string(),
            },
            Conclusion::Laid(domino) => Learnt::Laid {
                dominoes: Dominoes(vec![domino]),
            },
            Conclusion::RuledOut(dominoes) => Learnt::RuledOut {
                dominoes: Dominoes(dominoes),
            },
        };
        Self {
            step,
            rule: rule.to_string(),
            grade: rule.grade().to_string(),
            text,
            conclusion,
        }
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}. {} ({}, {})",
            self.step, self.text, self.rule, self.grade
        )
    }
}
