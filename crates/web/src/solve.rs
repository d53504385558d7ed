//! The user's own cover problem.

use std::fmt::Display;
use std::ops::ControlFlow;

use dlx_cover::{
    Front, Layout, Pricing, Solution, Writer, argument_in_words, broken_in_words, items_in_words,
    standing_in_words,
};
use dlx_jobs::Task;
use dlx_solver::{Count, OptionId, Progress, Solver, Valued};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::Tell;
use crate::fault::Fault;
use crate::source::Source;

/// A phone gives a page little more.
const MEMORY: usize = 256 << 20;

#[derive(Deserialize)]
pub struct Request {
    verb: Verb,
    source: Source,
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
    Distinct,
    Cheapest,
    Explain,
}

#[derive(Serialize)]
pub struct Answer {
    verdict: String,
    /// What is shown under the verdict, and downloaded.
    text: String,
    kind: Kind,
    /// That of the file to download.
    extension: &'static str,
    /// The soft bounds that it breaks, which a table has no place for.
    broken: Vec<String>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Solution,
    Count,
    Reasons,
}

/// A problem that has been read.
struct Opened {
    task: Task,
    warnings: Vec<String>,
}

impl Request {
    /// A search that is stopped gives no reply, so whatever is worth keeping is told as soon as it is known.
    pub fn answer(&self, tell: Tell) -> Result<Answer, Fault> {
        let ((task, warnings), mut solver) = (self.source.open(self.hard)?, Solver::new());
        let mut opened = Opened { task, warnings: warnings.iter().map(ToString::to_string).collect() };
        solver.set_memory(MEMORY).set_progress(move |progress| report(tell, progress, None));
        let so_far = |answer: Answer| tell(&json!({ "answer": answer }).to_string());
        let document = &opened.task.document;
        let unheeded =
            Front::Page.unheeded(document.problem(), |item| format!("`{}`", document.item_name(item)));
        opened.warnings.extend(unheeded.filter(|_| !matches!(self.verb, Verb::Cheapest)));
        match self.verb {
            Verb::Solve => Ok(match solver.first(opened.task.scope())? {
                Some(options) => {
                    opened.solution(format!("A solution, of {}", counted(options.len(), "option")), &options)
                }
                None => opened.none(""),
            }),
            Verb::Count => {
                let count = solver.count(opened.task.scope())?;
                Ok(opened.count(counted(&count, "solution"), &count))
            }
            Verb::Distinct => opened.distinct(&mut solver),
            Verb::Cheapest => {
                let mut pricing = Pricing::default();
                (pricing.maximise, pricing.start) = (self.maximise, self.start.clone());
                pricing.change_cost =
                    self.change_cost.as_ref().map(|cost| cost.replace(',', ".").parse()).transpose()?;
                opened.cheapest(pricing, &mut solver, tell, so_far)
            }
            Verb::Explain => opened.explain(&mut solver, so_far),
        }
    }
}

/// `standing` is the best cost so far and the bound, in words.
fn report(tell: Tell, Progress { fraction, nodes, .. }: Progress, standing: Option<String>) {
    tell(&json!({ "fraction": fraction, "nodes": nodes, "standing": standing }).to_string());
}

impl Opened {
    fn distinct(&self, solver: &mut Solver) -> Result<Answer, Fault> {
        let (Task { document, subproblems, job: None, .. }, mut all) = (&self.task, Count::default()) else {
            return Err(Fault::new("the distinct count needs the whole problem, and not a job"));
        };
        let classes =
            Count::from(solver.for_each_distinct(document.problem(), &subproblems[0], |class| {
                all += &class.orbit;
                ControlFlow::Continue(())
            })?);
        let verdict = format!("{}, of {} in all", counted(&classes, "distinct solution"), grouped(&all));
        let mut answer = self.count(verdict, &classes);
        answer
            .warnings
            .push("solutions count as one if a symmetry of the problem maps them to each other".to_owned());
        Ok(answer)
    }

    fn cheapest(
        &mut self,
        mut pricing: Pricing,
        solver: &mut Solver,
        tell: Tell,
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
        let standing = move |value, bound| {
            format!("best {}, {}", amount(value), standing_in_words(value, bound, amount))
        };
        solver.set_progress(move |progress| {
            let words = progress.value_bound.map(|bound| match progress.value {
                Some(value) => standing(value, bound),
                None => format!("no solution yet, bound {}", amount(bound)),
            });
            report(tell, progress, words);
        });
        let best = solver.optimise_with(self.task.scope(), &objective, |better, bound| {
            so_far(priced(format!("The best so far {costs} {}, unproved", amount(better.value)), better));
            tell(&json!({ "standing": standing(better.value, bound) }).to_string());
        })?;
        Ok(match best.solutions.first() {
            Some(best) if lack.is_some() => {
                priced(format!("The {fewest} is {}, proved", counted(best.options.len(), "option")), best)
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
            kind: Kind::Reasons,
            extension: "txt",
            broken: Vec::new(),
            warnings: self.warnings.clone(),
        }
    }

    fn count(&self, verdict: String, count: &Count) -> Answer {
        Answer { kind: Kind::Count, ..self.answer(verdict, format!("{count}\n")) }
    }

    fn none(&self, reasons: &str) -> Answer {
        self.answer("There is no solution".to_owned(), reasons.to_owned())
    }

    fn solution(&self, verdict: String, options: &[OptionId]) -> Answer {
        let document = &self.task.document;
        let text = Writer::new(document, Layout::Csv).alone(&Solution::new(options));
        let extension =
            document.csv().map_or("txt", |csv| if csv.separator() == b'\t' { "tsv" } else { "csv" });
        Answer { kind: Kind::Solution, extension, ..self.answer(verdict, text) }
    }
}

/// A number with commas between its thousands.
fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    Vec::from_iter(digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy)).join(",")
}

fn counted(number: impl Display, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}
