//! Questions about the user's own cover problem.

use std::ops::ControlFlow;

use dlx_cover::{Front, Pricing, SoftBounds, argument_in_words, items_in_words, standing_in_words};
use dlx_jobs::Task;
use dlx_solver::{Count, Progress, Solver};
use serde::Deserialize;
use serde_json::json;

use crate::Tell;
use crate::answer::{Answer, counted, grouped};
use crate::fault::Fault;
use crate::plan::Plans;
use crate::source::Source;

/// A phone gives a page little more.
const MEMORY: usize = 256 << 20;

#[derive(Deserialize)]
pub struct Request {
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

impl Request {
    /// A search that is stopped gives no reply, so whatever is worth keeping is told as soon as it is known.
    pub fn answer(&self, tell: Tell) -> Result<Answer, Fault> {
        let (task, warnings) = self.source.open(match self.soft {
            Soft::Kept => SoftBounds::Kept,
            Soft::Hard => SoftBounds::Hard,
            Soft::Ignored => SoftBounds::Ignored,
        })?;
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
        let is_free = Front::Page
            .lack_of_costs(opened.task.document.problem())
            .is_some();
        let mut answer = match self.verb {
            Verb::Solve | Verb::Cheapest if is_sheet && is_free && self.change_cost.is_none() => {
                opened.solve()?
            }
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

/// `standing` is the best cost so far and the bound, in words.
fn report(
    tell: Tell,
    Progress {
        fraction, nodes, ..
    }: Progress,
    standing: Option<String>,
) {
    tell(&json!({ "fraction": fraction, "nodes": nodes, "standing": standing }).to_string());
}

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

    fn mention_soft_bounds(&mut self) {
        self.warnings.extend(
            Front::Page
                .soft_remedy(self.task.document.problem())
                .map(String::from),
        );
    }

    fn count(&mut self) -> Result<Answer, Fault> {
        let count = self.solver.count(self.task.scope())?;
        if count == 0 {
            self.mention_soft_bounds();
        }
        Ok(Answer::count(counted(&count, "solution"), &count))
    }

    fn distinct(&mut self) -> Result<Answer, Fault> {
        let Task {
            document,
            subproblems,
            job: None,
            ..
        } = &self.task
        else {
            return Err(Fault::new(
                "the distinct count needs the whole problem, and not a job",
            ));
        };
        let mut all = Count::default();
        let classes = Count::from(self.solver.for_each_distinct(
            document.problem(),
            &subproblems[0],
            |class| {
                all += &class.orbit;
                ControlFlow::Continue(())
            },
        )?);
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

    /// What the request asks for. A change has a price only where something of the last solution is left to change.
    fn pricing(&mut self, request: &Request) -> Result<Pricing, Fault> {
        let mut pricing = Pricing::default();
        pricing.maximise = request.maximise;
        let Some(change_cost) = &request.change_cost else {
            return Ok(pricing);
        };
        let change_cost = change_cost.replace(',', ".").parse()?;
        let is_left = |start: &String| {
            self.task
                .document
                .find_start(start)
                .is_ok_and(|it| !it.options.is_empty())
        };
        pricing.start = request.start.clone().filter(is_left);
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

    fn cheapest(&mut self, request: &Request) -> Result<Answer, Fault> {
        let mut pricing = self.pricing(request)?;
        let document = &mut self.task.document;
        let lack = Front::Page
            .lack_of_costs(document.problem())
            .filter(|_| pricing.start.is_none());
        pricing.unit_costs = lack.is_some();
        let (optimisation, warnings) = pricing.apply(document)?;
        self.warnings.extend(lack.map(String::from));
        self.warnings
            .extend(warnings.iter().map(ToString::to_string));
        let start = optimisation
            .start
            .as_ref()
            .filter(|_| pricing.change_cost.is_some());
        let changes =
            start.map(|start| (start.iter().copied().collect(), optimisation.change_cost));

        let document = &self.task.document;
        let plans = Plans {
            document,
            is_maximising: pricing.is_maximising(document),
            is_counting: lack.is_some(),
            changes,
        };
        let amount = document.value_format();
        let standing = move |value, bound| {
            format!(
                "best {}, {}",
                amount(value),
                standing_in_words(value, bound, amount)
            )
        };
        let tell = self.tell;
        self.solver.set_progress(move |progress| {
            let words = progress.value_bound.map(|bound| match progress.value {
                Some(value) => standing(value, bound),
                None => format!("no solution yet, bound {}", amount(bound)),
            });
            report(tell, progress, words);
        });
        let mut show = |better: &dlx_solver::Valued, bound| {
            tell_so_far(tell, plans.unproved(better, bound), &self.warnings);
            tell(&json!({ "standing": standing(better.value, bound) }).to_string());
        };
        let best = optimisation.run(&mut self.solver, self.task.scope(), None, Some(&mut show))?;
        match best.solutions.first() {
            Some(best) => Ok(plans.proved(best)),
            None => self.none(),
        }
    }

    fn explain(&mut self) -> Result<Answer, Fault> {
        let Task {
            document,
            subproblems,
            ..
        } = &self.task;
        let in_words = |argument: Option<&_>| {
            argument.map_or(String::new(), |it| argument_in_words(document, it) + "\n")
        };
        let on_none = |argument: Option<&_>| {
            tell_so_far(self.tell, Answer::none(in_words(argument)), &self.warnings)
        };
        let diagnosis = self.solver.diagnose(self.task.scope(), on_none)?;
        if let Some(options) = &diagnosis.solution {
            return Ok(Answer::solution(
                "There is a solution, so there is nothing to explain".to_owned(),
                document,
                options,
            ));
        }
        let argument = in_words(
            diagnosis
                .argument
                .as_ref()
                .or(diagnosis.argument_if_full.as_ref()),
        );
        let reasons = argument + &items_in_words(document, subproblems, &diagnosis);
        self.mention_soft_bounds();
        Ok(Answer::none(reasons))
    }
}
