//! The rows of the guard, and the file that has their figures.

use std::fmt::{self, Display};
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};

const HEADER: &str = "query\tproblem\tseeds\tanswer\tfigure";
/// This share of a cost is added to both gaps before they are compared, so that a tiny gap may double.
const SLACK: f64 = 0.02;

pub struct Row {
    pub query: String,
    pub problem: String,
    /// How many seeds to take the mean over. With none, the options stay in their own order.
    pub seeds: u64,
    /// The answer and the figure are empty in a row that has yet to be recorded.
    pub answer: String,
    pub figure: Option<Figure>,
}

/// What is measured of a search.
#[derive(Clone, Copy)]
pub enum Figure {
    /// The work to the answer.
    Work(u64),
    /// The best cost and the bound, after a fixed amount of work.
    Gap { cost: i128, bound: i128 },
    /// That amount of work has found no solution.
    Nothing,
}

/// What a query gave.
pub struct Measured {
    /// `None` if the search was stopped.
    pub answer: Option<String>,
    pub figure: Figure,
}

impl Figure {
    /// The geometric mean of works, or the plain one of gaps.
    pub fn mean(figures: &[Self]) -> Self {
        let mut logarithms = 0.0;
        let mut costs = 0;
        let mut bounds = 0;
        for figure in figures {
            match *figure {
                Self::Work(work) => logarithms += (work.max(1) as f64).ln(),
                Self::Gap { cost, bound } => {
                    costs += cost;
                    bounds += bound;
                }
                Self::Nothing => return Self::Nothing,
            }
        }
        let count = figures.len();
        match figures[0] {
            Self::Work(_) => Self::Work((logarithms / count as f64).exp().round() as u64),
            _ => Self::Gap {
                cost: costs / count as i128,
                bound: bounds / count as i128,
            },
        }
    }

    /// How many times worse than another it is.
    pub fn over(self, recorded: Self) -> f64 {
        match (self, recorded) {
            (Self::Work(now), Self::Work(then)) => now as f64 / then as f64,
            (
                Self::Gap { cost, bound },
                Self::Gap {
                    cost: old_cost,
                    bound: old_bound,
                },
            ) => {
                let slack = SLACK * old_cost.abs() as f64;
                let gap = cost.abs_diff(bound) as f64;
                let old_gap = old_cost.abs_diff(old_bound) as f64;
                (gap + slack) / (old_gap + slack)
            }
            (_, Self::Nothing) => 1.0,
            // A solution was lost, or the figure is of another kind. That counts as much as a search that is stopped.
            _ => crate::PATIENCE as f64,
        }
    }

    fn parse(text: &str) -> Result<Self> {
        let words = Vec::from_iter(text.split(' '));
        Ok(match words[..] {
            ["nothing"] => Self::Nothing,
            [work] => Self::Work(work.parse()?),
            ["cost", cost, "bound", bound] => Self::Gap {
                cost: cost.parse()?,
                bound: bound.parse()?,
            },
            _ => bail!("`{text}` is no figure"),
        })
    }
}

impl Display for Figure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Work(work) => work.fmt(f),
            Self::Gap { cost, bound } => f.pad(&format!("cost {cost} bound {bound}")),
            Self::Nothing => f.pad("nothing"),
        }
    }
}

impl Row {
    pub fn name(&self) -> String {
        format!("{}: {}", self.query, self.problem)
    }

    fn parse(line: &str) -> Result<Self> {
        let cells = Vec::from_iter(line.split('\t'));
        let cell = |at: usize| cells.get(at).copied().unwrap_or("");
        Ok(Self {
            query: cell(0).to_owned(),
            problem: cell(1).to_owned(),
            seeds: cell(2)
                .parse()
                .with_context(|| format!("`{line}` has no number of seeds"))?,
            answer: cell(3).to_owned(),
            figure: cells.get(4).copied().map(Figure::parse).transpose()?,
        })
    }
}

pub fn read(path: &Path) -> Result<Vec<Row>> {
    let text =
        fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    text.lines().skip(1).map(Row::parse).collect()
}

pub fn write(path: &Path, rows: &[Row]) -> Result<()> {
    let mut text = format!("{HEADER}\n");
    for row in rows {
        text += &format!("{}\t{}\t{}", row.query, row.problem, row.seeds);
        if let Some(figure) = row.figure {
            text += &format!("\t{}\t{figure}", row.answer);
        }
        text += "\n";
    }
    Ok(fs::write(path, text)?)
}
