//! The files that both sides read. They are found in the test data, or written to a scratch directory.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::Arguments;
use crate::inputs::made;

/// The quick set has those of Knuth's files that are recorded to take no longer than this.
const QUICK_SECONDS: u32 = 8;

pub struct Files<'a> {
    pub arguments: &'a Arguments,
    pub scratch: &'a Path,
}

impl Files<'_> {
    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf> {
        let path = self.scratch.join(name);
        fs::write(&path, text)?;
        Ok(path)
    }

    /// Problems of the families, by their names.
    pub fn made(&self, names: &[&str]) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for name in names {
            files.push(self.write(&format!("{name}.dlx"), &made(name)?)?);
        }
        Ok(files)
    }

    /// Files of puzzles, each so many times over, so that starting a process counts for little.
    pub fn repeated(&self, names: &[(&str, usize)]) -> Result<Vec<PathBuf>> {
        let Some(data) = &self.arguments.data else {
            return Ok(Vec::new());
        };
        let mut files = Vec::new();
        for &(name, times) in names {
            let text = fs::read_to_string(data.join(name))?;
            // A lone 0 ends a contest's file, so only the last copy may have it.
            let puzzles = match text.strip_suffix("\n0\n") {
                Some(puzzles) => format!("{puzzles}\n"),
                None => text.clone(),
            };
            let copies = puzzles.repeat(times - 1) + &text;
            files.push(self.write(&name.replace('/', " "), &copies)?);
        }
        Ok(files)
    }

    /// Those of Knuth's files that have multiplicities, or those that have none.
    pub fn knuths(&self, with_multiplicities: bool) -> Result<Vec<PathBuf>> {
        let Some(data) = &self.arguments.data else {
            return Ok(Vec::new());
        };
        let mut files = Vec::new();
        for directory in [data.join("cover/knuth"), data.join("cover/knuth-long")] {
            let table = fs::read_to_string(directory.join("expected.tsv"))?;
            for line in table.lines().skip(1) {
                let row = Vec::from_iter(line.split('\t'));
                let file = directory.join(row[0]);
                let seconds = row.get(3).and_then(|seconds| seconds.parse::<u32>().ok());

                let is_right_kind = has_multiplicities(&file)? == with_multiplicities;
                let is_quick = seconds.is_some_and(|seconds| seconds <= QUICK_SECONDS);
                if is_right_kind && (is_quick || !self.arguments.quick) {
                    files.push(file);
                }
            }
        }
        Ok(files)
    }

    /// The pentominoes and a 6x10 board, as polycube reads them.
    pub fn polycube_puzzle(&self) -> Result<PathBuf> {
        let mut text = "D:xDim=10:yDim=6:zDim=1\n".to_owned();
        for piece in dlx_polyomino::Piece::pentominoes() {
            let mut cells = Vec::new();
            for (row, column) in piece.shape().cells() {
                cells.push(format!("{column} {row} 0"));
            }
            let layout = cells.join(", ");
            text += &format!("C:name={}:type=M:layout={layout}\n", piece.name());
        }
        text += "~D\n";
        self.write("pentominoes 6x10.def", &text)
    }
}

fn has_multiplicities(file: &Path) -> Result<bool> {
    let problem = dlx_solver::format::read(&fs::read(file)?[..])?.into_problem();
    let mut multiplicities = problem
        .items()
        .filter_map(|item| problem.multiplicity(item));
    Ok(multiplicities.any(|times| times != (1..=1)))
}
