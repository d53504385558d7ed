//! The user's own cover problem.

use std::path::PathBuf;

use dlx_cover::{
    Error, Front, Layout, Pricing, Solution, Writer, argument_in_words, broken_in_words, items_in_words,
    standing_in_words,
};
use dlx_jobs::Task;
use dlx_solver::format::Syntax;
use dlx_solver::{OptionId, Progress, Solver, Valued};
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
    syntax: Option<Syntax>,
    at_least: Option<String>,
    at_most: Option<String>,
    amounts: bool,
    hard: bool,
    maximise: bool,
    /// An earlier answer to begin from, and the penalty for each change to it.
    start: Option<String>,
    change_cost: Option<String>,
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
    is_solution: bool,
    /// The soft bounds that it breaks, which a table has no place for.
    broken: Vec<String>,
    warnings: Vec<String>,
}

/// A problem that has been read.
struct Opened {
    task: Task,
    warnings: Vec<String>,
}

impl Request {
    fn open(&self) -> Result<Opened, Fault> {
        let mut request = dlx_cover::Request::new(Front::Page, &self.name);
        let reading = &mut request.reading;
        (reading.header, reading.labels, reading.costs) =
            (self.header, self.labels.clone(), self.costs.clone());
        (reading.at_least, reading.at_most, reading.amounts) =
            (self.at_least.clone(), self.at_most.clone(), self.amounts);
        (reading.syntax, request.hard) = (self.syntax.or(reading.syntax), self.hard);
        match request.open(self.text.as_bytes(), None) {
            Ok((task, warnings)) => {
                Ok(Opened { task, warnings: warnings.iter().map(ToString::to_string).collect() })
            }
            Err(Error::Fault(error)) => {
                let advice = Front::Page.advice(&error);
                Err(advice.iter().fold(Fault::located(error), |fault, advice| fault.advising(advice)))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// A search that is stopped gives no reply, so whatever is worth keeping is told as soon as it is known.
    pub fn answer(&self, tell: Tell) -> Result<Answer, Fault> {
        let (mut opened, mut solver) = (self.open()?, Solver::new());
        solver.set_memory(MEMORY).set_progress(move |Progress { fraction, nodes, .. }| {
            tell(&json!({ "fraction": fraction, "nodes": nodes }).to_string());
        });
        let so_far = |answer: Answer| tell(&json!({ "answer": answer }).to_string());
        let document = &opened.task.document;
        let unheeded =
            Front::Page.unheeded(document.problem(), |item| format!("`{}`", document.item_name(item)));
        opened.warnings.extend(unheeded.filter(|_| !matches!(self.verb, Verb::Cheapest)));
        match self.verb {
            Verb::Solve => Ok(match solver.first(opened.task.scope())? {
                Some(options) => {
                    opened.solution(format!("A solution, of {}", counted(options.len())), &options)
                }
                None => opened.none(""),
            }),
            Verb::Count => {
                let count = solver.count(opened.task.scope())?;
                let verdict = format!("{count} solution{}", if count == 1 { "" } else { "s" });
                Ok(opened.answer(verdict, format!("{count}\n")))
            }
            Verb::Cheapest => {
                let mut pricing = Pricing::default();
                (pricing.maximise, pricing.start) = (self.maximise, self.start.clone());
                pricing.change_cost =
                    self.change_cost.as_ref().map(|cost| cost.replace(',', ".").parse()).transpose()?;
                opened.cheapest(pricing, &mut solver, so_far)
            }
            Verb::Explain => opened.explain(&mut solver, so_far),
        }
    }
}

impl Opened {
    fn cheapest(
        &mut self,
        mut pricing: Pricing,
        solver: &mut Solver,
        so_far: impl Fn(Answer),
    ) -> Result<Answer, Fault> {
        let lack =
            Front::Page.lack_of_costs(self.task.document.problem()).filter(|_| pricing.start.is_none());
        pricing.unit_costs = lack.is_some();
        let (objective, warnings) = pricing.apply(&mut self.task.document)?;
        self.warnings
            .extend(lack.map(String::from).into_iter().chain(warnings.iter().map(ToString::to_string)));
        let (document, amount) = (&self.task.document, self.task.document.value_format());
        let [fewest, cheapest, costs] = if pricing.is_maximising(document) {
            ["most", "best", "is worth"]
        } else {
            ["fewest", "cheapest", "costs"]
        };
        let priced = |verdict, found: &Valued| Answer {
            broken: broken_in_words(document, &found.options),
            ..self.solution(verdict, &found.options)
        };
        let best = solver.optimise_with(self.task.scope(), &objective, |better, bound| {
            let gap = standing_in_words(better.value, bound, amount);
            so_far(priced(
                format!("The best so far {costs} {}, unproved: {gap}", amount(better.value)),
                better,
            ));
        })?;
        Ok(match best.solutions.first() {
            Some(best) if lack.is_some() => {
                priced(format!("The {fewest} is {}, proved", counted(best.options.len())), best)
            }
            Some(best) => priced(format!("The {cheapest} {costs} {}, proved", amount(best.value)), best),
            None => self.none(""),
        })
    }

    fn explain(&self, solver: &mut Solver, so_far: impl Fn(Answer)) -> Result<Answer, Fault> {
        let Task { document, subproblems, .. } = &self.task;
        let in_words = |argument: Option<&_>| {
            argument.map_or(String::new(), |it| argument_in_words(document, it) + "\n")
        };
        let diagnosis =
            solver.diagnose(self.task.scope(), |argument| so_far(self.none(&in_words(argument))))?;
        let argument = in_words(diagnosis.argument.as_ref().or(diagnosis.argument_if_full.as_ref()));
        Ok(match &diagnosis.solution {
            Some(options) => {
                self.solution("There is a solution, so there is nothing to explain".to_owned(), options)
            }
            None => self.none(&(argument + &items_in_words(document, subproblems, &diagnosis))),
        })
    }

    fn answer(&self, verdict: String, text: String) -> Answer {
        Answer {
            verdict,
            text,
            is_csv: false,
            is_solution: false,
            broken: Vec::new(),
            warnings: self.warnings.clone(),
        }
    }

    fn none(&self, reasons: &str) -> Answer {
        self.answer("There is no solution".to_owned(), reasons.to_owned())
    }

    fn solution(&self, verdict: String, options: &[OptionId]) -> Answer {
        let document = &self.task.document;
        let text = Writer::new(document, Layout::Csv).alone(&Solution::new(options));
        Answer { is_csv: document.csv().is_some(), is_solution: true, ..self.answer(verdict, text) }
    }
}

fn counted(options: usize) -> String {
    format!("{options} option{}", if options == 1 { "" } else { "s" })
}
