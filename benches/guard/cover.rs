//! The queries about a cover problem.

use std::io;
use std::ops::ControlFlow;

use anyhow::{Result, bail};
use dlx_solver::{
    Engine, Error, Limits, Method, Objective, Optimum, Problem, Solver, Stop, Subproblem,
};

use crate::table::{Figure, Measured};

/// The work that a plan gets, which is about half a second's.
const PLANNING: u64 = 2_000_000_000;

/// A query is a verb, and then any of `links`, `bits`, `search`, `memo`, `symmetry` and `maximum`. It gives its answer unless it is stopped.
pub fn measure(
    query: &str,
    problem: &Problem,
    seed: Option<u64>,
    most_work: u64,
) -> Result<Measured> {
    let mut solver = Solver::new();
    solver
        .set_seed(seed)
        .set_limits(Limits::new().work(most_work));

    let mut objective = Objective::minimise();
    let mut words = query.split(' ');
    let verb = words.next().unwrap_or("");
    for word in words {
        match word {
            "links" => _ = solver.set_engine(Engine::Links),
            "bits" => _ = solver.set_engine(Engine::Bits),
            "search" => _ = solver.set_method(Method::Search),
            "memo" => _ = solver.set_method(Method::Memo),
            "symmetry" => _ = solver.set_method(Method::Symmetry),
            "maximum" => objective = Objective::maximise(),
            _ => bail!("`{word}` is no setting"),
        }
    }

    if verb == "plan" {
        let figure = plan(&mut solver, problem, &objective)?;
        return Ok(Measured {
            answer: None,
            figure,
        });
    }
    let answer = match answer(verb, &mut solver, problem, objective) {
        Err(error) if error.downcast_ref() == Some(&Error::Stopped(Stop::Work)) => None,
        answer => Some(answer?),
    };
    Ok(Measured {
        answer,
        figure: Figure::Work(solver.stats().work),
    })
}

/// The gap that is left after the work of [`PLANNING`].
fn plan(solver: &mut Solver, problem: &Problem, objective: &Objective) -> Result<Figure> {
    solver.set_limits(Limits::new().work(PLANNING));
    match solver.optimise(problem, objective) {
        Ok(best) => Ok(Figure::Gap {
            cost: best.solutions[0].value,
            bound: best.bound,
        }),
        Err(Error::Stopped(Stop::Work)) => Ok(Figure::Nothing),
        Err(error) => Err(error.into()),
    }
}

fn existence<T>(solution: Option<T>) -> String {
    match solution {
        Some(_) => "solved".to_owned(),
        None => "none".to_owned(),
    }
}

/// The costs of the best solutions. It is an error if the search was stopped.
fn costs(optimum: Optimum) -> Result<String, Error> {
    if let Some(stop) = optimum.stopped {
        return Err(Error::from(stop));
    }
    let costs = optimum
        .solutions
        .iter()
        .map(|solution| solution.value.to_string());
    Ok(Vec::from_iter(costs).join(" "))
}

fn answer(
    verb: &str,
    solver: &mut Solver,
    problem: &Problem,
    objective: Objective,
) -> Result<String> {
    Ok(match verb {
        "solve" => existence(solver.first(problem)?),
        "prove" => existence(solver.prove_first(problem, &objective, io::sink())?),
        "count" => solver.count(problem)?.to_string(),
        "list" => solver
            .for_each(problem, |_| ControlFlow::Continue(()))?
            .to_string(),
        "distinct" => solver
            .for_each_distinct(problem, &Subproblem::new(), |_| ControlFlow::Continue(()))?
            .to_string(),
        "sample" => solver.sample(problem, 1)?.population().to_string(),
        "cheapest" => costs(solver.optimise(problem, &objective)?)?,
        "three-cheapest" => costs(solver.optimise(problem, &objective.limit(3))?)?,
        "prove-cheapest" => costs(solver.prove_optimum(problem, &objective, io::sink())?)?,
        "explain" => {
            let diagnosis = solver.diagnose(problem, |_| {})?;
            if let Some(stop) = diagnosis.stopped {
                return Err(Error::from(stop).into());
            }
            existence(diagnosis.solution)
        }
        // The figure of a split is the work of making the jobs, and of counting them.
        "split" => {
            let mut total = 0;
            for job in solver.split(problem, 8)? {
                total += solver.count_up_to(problem.within(&job), u64::MAX)?;
            }
            total.to_string()
        }
        _ => bail!("`{verb}` is no query"),
    })
}
