//! Where the problems come from: the families, and the tables of the test data.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// The problem with a name such as `queens 8`.
pub fn made(name: &str) -> Result<String> {
    dlx_families::make(name).with_context(|| format!("there is no problem `{name}`"))
}

/// The name of a file without its extension.
pub fn stem(file: &Path) -> String {
    file.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// The rows of a table of the test data, below its header.
pub fn rows(data: &Path, table: &str) -> Result<Vec<Vec<String>>> {
    let text =
        fs::read_to_string(data.join(table)).with_context(|| format!("cannot read {table}"))?;
    let cells = |row: &str| row.split('\t').map(str::to_owned).collect();
    Ok(text.lines().skip(1).map(cells).collect())
}

/// A problem of one of the families, and its known answer.
pub struct HardProblem {
    /// `solve` or `cheapest`.
    pub verb: String,
    pub name: String,
    /// `solved`, `none` or a cost.
    pub answer: String,
}

pub fn hard_problems(data: &Path) -> Result<Vec<HardProblem>> {
    let problem = |row: &Vec<String>| HardProblem {
        verb: row[0].clone(),
        name: row[2].clone(),
        answer: row[3].clone(),
    };
    Ok(rows(data, "cover/hard.tsv")?.iter().map(problem).collect())
}

/// A problem of airline crews, and its least cost.
pub struct CrewProblem {
    pub name: String,
    pub file: PathBuf,
    pub cost: String,
}

pub fn crew_problems(data: &Path) -> Result<Vec<CrewProblem>> {
    let problem = |row: &Vec<String>| CrewProblem {
        name: row[0].replace(".dlx", ""),
        file: data.join("cover/airline").join(&row[0]),
        cost: row[3].clone(),
    };
    Ok(rows(data, "cover/airline/expected.tsv")?
        .iter()
        .map(problem)
        .collect())
}
