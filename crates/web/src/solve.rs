//! Questions about the user's own cover problem.

use std::ops::ControlFlow;

use dlx_cover::{Front, Pricing, SoftBounds, argument_in_words, items_in_words, standing_in_words};
use dlx_jobs::Task;
use dlx_solver::{Count, Progress, Solver, Valued};
use serde::Deserialize;
use serde_json::json;

use crate::Tell;
use crate::answer::{Answer, counted, grouped};
use crate::fault::Fault;
use crate::plan::{Baseline, Wording};
use crate::source::Source;

/// The bytes that a search may use. A phone gives a page little more.
const MEMORY: usize = 256 << 20;

#[derive(Deserialize)]
pub struct Question {
    verb: Verb,
    source: Source,
    soft: Soft,
    maximise: bool,
    /// An earlier answer to begin from, and the penalty for each change to it.
    start: Option<String>,
    change_cost: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Verb {
    Solve,
    Count,
    Distinct,
    Cheapest,
    Explain,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Soft {
    Kept,
    Hard,
    Ignored,
}

/// A problem that has been read, and the solver for it.
struct Opened {
    task: Task,
    warnings: Vec<String>,
    solver: Solver,
    tell: Tell,
}

impl Question {
    /// A search that is stopped gives no reply, so whatever is worth keeping is told as soon as it is known.
    pub fn answer(&self, tell: Tell) -> Result<Answer, Fault> {
        let soft_bounds = match self.soft {
            Soft::Kept => SoftBounds::Kept,
            Soft::Hard => SoftBounds::Hard,
            Soft::Ignored => SoftBounds::Ignored,
        };
        let (task, warnings) = self.source.open(soft_bounds)?;
        let mut solver = Solver::new();
        solver
            .set_memory(MEMORY)
            .set_progress(move |progress| report(tell, progress, None));
        let warnings = warnings.iter().map(ToString::to_string).collect();
        let mut opened = Opened {
            task,
            warnings,
            solver,
            tell,
        };

        // Whoever solves a sheet of wishes wants the best way to meet them.
        let is_sheet = opened.task.document.syntax().is_sheet();
        let lack_of_costs = Front::Page.lack_of_costs(opened.task.document.problem());
        let is_free = lack_of_costs.is_some() && self.change_cost.is_none();
        let mut answer = match self.verb {
            Verb::Solve | Verb::Cheapest if is_sheet && is_free => opened.solve()?,
            Verb::Solve if is_sheet => opened.cheapest(self)?,
            Verb::Solve => opened.solve()?,
            Verb::Count => opened.count()?,
            Verb::Distinct => opened.distinct()?,
            Verb::Cheapest => opened.cheapest(self)?,
            Verb::Explain => opened.explain()?,
        };
        answer.warnings = opened.warnings;
        Ok(answer)
    }
}

/// Tells how far a search has come. `standing` is the best cost so far and the bound, in words.
fn report(tell: Tell, progress: Progress, standing: Option<String>) {
    let news =
        json!({ "fraction": progress.fraction, "nodes": progress.nodes, "standing": standing });
    tell(&news.to_string());
}

/// Tells the answer that stands if the search is stopped now.
fn tell_so_far(tell: Tell, mut answer: Answer, warnings: &[String]) {
    answer.warnings = warnings.to_vec();
    tell(&json!({ "answer": answer }).to_string());
}

impl Opened {
    fn solve(&mut self) -> Result<Answer, Fault> {
        let Some(options) = self.solver.first(self.task.scope())? else {
            self.mention_soft_bounds();
            return self.none();
        };
        let verdict = format!("A solution, of {}", counted(options.len(), "option"));
        Ok(Answer::solution(verdict, &self.task.document, &options))
    }

    /// The answer where there is no solution. For a sheet the reason is quickly found, so it is given unasked.
    fn none(&mut self) -> Result<Answer, Fault> {
        if !self.task.document.syntax().is_sheet() {
            return Ok(Answer::none(String::new()));
        }
        self.warnings.push(
            "not everyone can get one thing within these bounds: change how many each takes"
                .to_owned(),
        );
        self.explain()
    }

    /// Says that breaking a soft bound might give a solution, if the problem has any such bounds.
    fn mention_soft_bounds(&mut self) {
        if let Some(remedy) = Front::Page.soft_remedy(self.task.document.problem()) {
            self.warnings.push(remedy.to_owned());
        }
    }

    fn count(&mut self) -> Result<Answer, Fault> {
        let count = self.solver.count(self.task.scope())?;
        if count == 0 {
            self.mention_soft_bounds();
        }
        Ok(Answer::count(counted(&count, "solution"), &count))
    }

    fn distinct(&mut self) -> Result<Answer, Fault> {
        if self.task.job.is_some() {
            return Err(Fault::new(
                "the distinct count needs the whole problem, and not a job",
            ));
        }

        let problem = self.task.document.problem();
        let whole = &self.task.subproblems[0];
        let mut all = Count::default();
        let classes = self.solver.for_each_distinct(problem, whole, |class| {
            all += &class.orbit;
            ControlFlow::Continue(())
        })?;
        let classes = Count::from(classes);

        if all == 0 {
            self.mention_soft_bounds();
        }
        self.warnings.push(
            "solutions count as one if a symmetry of the problem maps them to each other"
                .to_owned(),
        );
        let verdict = format!(
            "{}, of {} in all",
            counted(&classes, "distinct solution"),
            grouped(&all)
        );
        Ok(Answer::count(verdict, &classes))
    }

    /// The costs that the question asks for. A change has a price only where some of the last solution is left to change.
    fn pricing(&mut self, question: &Question) -> Result<Pricing, Fault> {
        let mut pricing = Pricing::default();
        pricing.maximise = question.maximise;
        let Some(change_cost) = &question.change_cost else {
            return Ok(pricing);
        };
        let change_cost = change_cost.replace(',', ".").parse()?;

        let is_partly_left = |start: &String| {
            let found = self.task.document.find_start(start);
            found.is_ok_and(|found| !found.options.is_empty())
        };
        pricing.start = question.start.clone().filter(is_partly_left);
        if pricing.start.is_some() {
            pricing.change_cost = Some(change_cost);
        } else {
            self.warnings.push(
                "there is no earlier solution of this problem, so no change is charged for"
                    .to_owned(),
            );
        }
        Ok(pricing)
    }

    fn cheapest(&mut self, question: &Question) -> Result<Answer, Fault> {
        let mut pricing = self.pricing(question)?;
        if pricing.start.is_none()
            && let Some(lack) = Front::Page.lack_of_costs(self.task.document.problem())
        {
            pricing.unit_costs = true;
            self.warnings.push(lack.to_owned());
        }
        let (optimisation, warnings) = pricing.apply(&mut self.task.document)?;
        self.warnings
            .extend(warnings.iter().map(ToString::to_string));

        let document = &self.task.document;
        let baseline = match &optimisation.start {
            Some(start) if pricing.change_cost.is_some() => Some(Baseline {
                options: start.iter().copied().collect(),
                change_cost: optimisation.change_cost,
            }),
            _ => None,
        };
        let wording = Wording {
            document,
            is_maximising: pricing.is_maximising(document),
            is_counting: pricing.unit_costs,
            baseline,
        };

        let tell = self.tell;
        let amount = document.value_format();
        let standing = move |value, bound| {
            let gap = standing_in_words(value, bound, amount);
            format!("best {}, {gap}", amount(value))
        };
        self.solver.set_progress(move |progress| {
            let words = progress.value_bound.map(|bound| match progress.value {
                Some(value) => standing(value, bound),
                None => format!("no solution yet, bound {}", amount(bound)),
            });
            report(tell, progress, words);
        });
        let mut on_better = |better: &Valued, bound| {
            tell_so_far(tell, wording.unproved(better, bound), &self.warnings);
            tell(&json!({ "standing": standing(better.value, bound) }).to_string());
        };

        let scope = self.task.scope();
        let best = optimisation.run(&mut self.solver, scope, None, Some(&mut on_better))?;
        match best.solutions.first() {
            Some(best) => Ok(wording.proved(best)),
            None => self.none(),
        }
    }

    fn explain(&mut self) -> Result<Answer, Fault> {
        let document = &self.task.document;
        let in_words = |argument: Option<&_>| match argument {
            Some(argument) => argument_in_words(document, argument) + "\n",
            None => String::new(),
        };
        let on_none = |argument: Option<&_>| {
            tell_so_far(self.tell, Answer::none(in_words(argument)), &self.warnings);
        };
        let diagnosis = self.solver.diagnose(self.task.scope(), on_none)?;
        if let Some(options) = &diagnosis.solution {
            let verdict = "There is a solution, so there is nothing to explain".to_owned();
            return Ok(Answer::solution(verdict, document, options));
        }

        let fallback = diagnosis.argument_if_full.as_ref();
        let mut reasons = in_words(diagnosis.argument.as_ref().or(fallback));
        reasons += &items_in_words(document, &self.task.subproblems, &diagnosis);
        self.mention_soft_bounds();
        Ok(Answer::none(reasons))
    }
}
