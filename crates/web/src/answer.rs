//! What Solve shows, and lets the user download.

use std::fmt::Display;

use dlx_cover::{Layout, Solution, Writer};
use dlx_solver::format::Document;
use dlx_solver::{Count, OptionId};
use serde::Serialize;

#[derive(Serialize)]
pub struct Answer {
    pub verdict: String,
    /// What is shown under the verdict.
    text: String,
    kind: Kind,
    /// What a solution's total is made of, which its rows have no place for.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// The name of the file to download, and what it has before the text and after it.
    file_name: String,
    preface: String,
    postscript: String,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Solution,
    Count,
    Reasons,
}

impl Answer {
    fn new(verdict: String, text: String, kind: Kind) -> Self {
        Self {
            verdict,
            text,
            kind,
            notes: Vec::new(),
            warnings: Vec::new(),
            file_name: "answer.txt".to_owned(),
            preface: String::new(),
            postscript: String::new(),
        }
    }

    pub fn count(verdict: String, count: &Count) -> Self {
        Self::new(verdict, format!("{count}\n"), Kind::Count)
    }

    pub fn none(reasons: String) -> Self {
        Self::new("There is no solution".to_owned(), reasons, Kind::Reasons)
    }

    pub fn solution(verdict: String, document: &Document, options: &[OptionId]) -> Self {
        let text = Writer::new(document, Layout::Csv).alone(&Solution::new(options));
        let extension = match document.csv() {
            None => "txt",
            Some(csv) if csv.separator() == b'\t' => "tsv",
            Some(_) => "csv",
        };
        Self {
            file_name: format!("answer.{extension}"),
            ..Self::new(verdict, text, Kind::Solution)
        }
    }

    /// Puts remarks into the file to download: as comments above DLX text, and under the rows of a table after a blank line. A
    /// start is read from it all the same.
    pub fn add_remarks(&mut self, document: &Document, remarks: &[String]) {
        match document.csv() {
            Some(csv) => {
                self.postscript =
                    "\n".to_owned() + &String::from_iter(remarks.iter().map(|it| csv.remark(it)))
            }
            None => {
                self.preface = remarks
                    .iter()
                    .map(|remark| format!("| {remark}\n"))
                    .collect()
            }
        }
    }

    pub fn name_as_unproved(&mut self) {
        self.file_name = self.file_name.replace("answer", "answer-unproved");
    }
}

/// A number with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    Vec::from_iter(
        digits
            .as_bytes()
            .rchunks(3)
            .rev()
            .map(String::from_utf8_lossy),
    )
    .join(",")
}

pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}
