//! The user's own cover problem.

use std::path::PathBuf;

use dlx_puzzles::cover::{argument_in_words, gap_in_words, items_in_words};
use dlx_solver::format::{self, Document, Reading, Syntax};
use dlx_solver::text::ReadError;
use dlx_solver::{OptionId, Progress, Solver, Subproblem};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Tell;
use crate::fault::Fault;

/// A phone gives a page little more.
const MEMORY: usize = 256 << 20;

#[derive(Deserialize)]
pub struct Request {
    verb: Verb,
    text: String,
    /// The name of its file, or nothing.
    name: PathBuf,
    header: Option<bool>,
    labels: Option<Vec<String>>,
    costs: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verb {
    Solve,
    Count,
    Cheapest,
    Explain,
}

#[derive(Serialize)]
pub struct Answer {
    verdict: String,
    /// What is shown under the verdict, and downloaded.
    text: String,
    is_csv: bool,
    warnings: Vec<String>,
}

impl Request {
    fn read(&self) -> Result<Document, Fault> {
        let mut reading = Reading::of_path(&self.name);
        reading.header = self.header;
        (reading.labels, reading.costs) = (self.labels.clone(), self.costs.clone());
        reading.read(self.text.as_bytes()).map_err(|error| match error {
            ReadError::Fault(
                _,
                format::Fault::Cell | format::Fault::BlankColumn(_) | format::Fault::UnnamedColumn(_),
            ) => Fault::located(error)
                .advising("Name any columns of costs or labels under “Spreadsheet columns”"),
            _ => Fault::located(error),
        })
    }

    /// A search that is stopped gives no reply, so whatever is worth keeping is told as soon as it is known.
    pub fn answer(&self, tell: Tell) -> Result<Answer, Fault> {
        let (mut document, mut solver) = (self.read()?, Solver::new());
        solver.set_memory(MEMORY).set_progress(move |Progress { fraction, nodes, .. }| {
            tell(&json!({ "fraction": fraction, "nodes": nodes }).to_string());
        });
        let so_far = |answer: Answer| tell(&json!({ "answer": answer }).to_string());
        match self.verb {
            Verb::Solve => Ok(match solver.first(document.problem())? {
                Some(options) => Answer::solution(
                    &document,
                    format!("A solution, of {}", counted(options.len())),
                    &options,
                ),
                None => Answer::none(&document, ""),
            }),
            Verb::Count => {
                let count = solver.count(document.problem())?;
                let verdict = format!("{count} solution{}", if count == 1 { "" } else { "s" });
                Ok(Answer::new(&document, verdict, format!("{count}\n")))
            }
            Verb::Cheapest => cheapest(&mut document, &mut solver, so_far),
            Verb::Explain => explain(&document, &mut solver, so_far),
        }
    }
}

fn cheapest(document: &mut Document, solver: &mut Solver, so_far: impl Fn(Answer)) -> Result<Answer, Fault> {
    let is_free = document.problem().options().all(|option| document.problem().cost(option) == 0);
    if is_free {
        document.set_unit_costs();
    }
    let amount = document.cost_format();
    let answer = |verdict: String, options: &[OptionId]| {
        let mut answer = Answer::solution(document, verdict, options);
        answer.warnings.extend(is_free.then(|| {
            let advice =
                if answer.is_csv { ": name any column of costs under “Spreadsheet columns”" } else { "" };
            format!("no costs are given, so each option counts as 1{advice}")
        }));
        answer
    };
    let best = solver.cheapest_with(document.problem(), 1, |better, bound| {
        let gap = gap_in_words(better.cost, bound, amount);
        so_far(answer(
            format!("The best so far costs {}, unproved: {gap}", amount(better.cost)),
            &better.options,
        ));
    })?;
    Ok(match best.solutions.first() {
        Some(best) if is_free => {
            answer(format!("The fewest is {}, proved", counted(best.options.len())), &best.options)
        }
        Some(best) => answer(format!("The cheapest costs {}, proved", amount(best.cost)), &best.options),
        None => Answer::none(document, ""),
    })
}

fn explain(document: &Document, solver: &mut Solver, so_far: impl Fn(Answer)) -> Result<Answer, Fault> {
    let mut reasons = String::new();
    let diagnosis = solver.diagnose(document.problem(), |argument| {
        reasons.extend(argument.map(|argument| argument_in_words(document, argument) + "\n"));
        so_far(Answer::none(document, &reasons));
    })?;
    Ok(match &diagnosis.solution {
        Some(options) => Answer::solution(
            document,
            "There is a solution, so there is nothing to explain".to_owned(),
            options,
        ),
        None => {
            Answer::none(document, &(reasons + &items_in_words(document, &[Subproblem::new()], &diagnosis)))
        }
    })
}

fn counted(options: usize) -> String {
    format!("{options} option{}", if options == 1 { "" } else { "s" })
}

impl Answer {
    fn new(document: &Document, verdict: String, text: String) -> Self {
        let mut warnings = document.warnings().to_vec();
        warnings.extend(document.problem().unchoosable_options().iter().take(3).map(|&option| {
            format!(
                "the option on line {} has no primary item, so it is never chosen",
                document.option_line(option)
            )
        }));
        Self { verdict, text, is_csv: false, warnings }
    }

    fn none(document: &Document, reasons: &str) -> Self {
        Self::new(document, "There is no solution".to_owned(), reasons.to_owned())
    }

    /// The options as they were written; for a matrix, as rows under its header.
    fn solution(document: &Document, verdict: String, options: &[OptionId]) -> Self {
        let text = match document.csv() {
            Some(mut csv) => options.iter().fold(csv.header(), |text, &option| text + &csv.row(option)),
            None => options.iter().flat_map(|&option| [document.option_text(option), "\n"]).collect(),
        };
        Self { is_csv: document.syntax() == Syntax::Matrix, ..Self::new(document, verdict, text) }
    }
}
