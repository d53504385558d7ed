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
    kind: AnswerKind,
    /// What a solution's total is made of. Its rows have no place for that.
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    /// The name of the file to download, and what it has before the text and after it.
    file_name: String,
    preface: String,
    postscript: String,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum AnswerKind {
    Solution,
    Count,
    Reasons,
}

impl Answer {
    fn new(verdict: String, text: String, kind: AnswerKind) -> Self {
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
        Self::new(verdict, format!("{count}\n"), AnswerKind::Count)
    }

    pub fn none(reasons: String) -> Self {
        Self::new(
            "There is no solution".to_owned(),
            reasons,
            AnswerKind::Reasons,
        )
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
            ..Self::new(verdict, text, AnswerKind::Solution)
        }
    }

    /// Puts remarks into the file to download. They are comments above DLX text, and follow the rows of a table after a blank
    /// line. The file can still be read as a start.
    pub fn add_remarks(&mut self, document: &Document, remarks: &[String]) {
        if let Some(csv) = document.csv() {
            let rows = String::from_iter(remarks.iter().map(|remark| csv.remark(remark)));
            self.postscript = format!("\n{rows}");
        } else {
            let comments = remarks.iter().map(|remark| format!("| {remark}\n"));
            self.preface = comments.collect();
        }
    }

    pub fn name_as_unproved(&mut self) {
        self.file_name = self.file_name.replace("answer", "answer-unproved");
    }
}

/// A number with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let groups = digits.as_bytes().rchunks(3).rev();
    Vec::from_iter(groups.map(String::from_utf8_lossy)).join(",")
}

/// A number and its noun, such as `1 option` or `2,000 options`.
pub fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    let ending = if number == "1" { "" } else { "s" };
    format!("{number} {noun}{ending}")
}
