//! Long runs without the command.

use std::time::Duration;

use dlx_jobs::{Checkpoint, Error, Host, JobResult, Query, Split, Tally, Task, merge};
use dlx_solver::format::Reading;
use dlx_solver::{Engine, Limits, Scope, Solver, Stop};

/// The `n!` ways to match rows with columns.
fn matchings(n: usize) -> Task {
    let mut text = String::from_iter((0..n).map(|at| format!("r{at} c{at} ")));
    text.extend((0..n * n).map(|at| format!("\nr{} c{}", at / n, at % n)));
    read(text)
}

fn read(text: String) -> Task {
    Task::new(
        Reading::default().read(text.as_bytes()).unwrap(),
        Reading::default(),
    )
}

struct Counter;

impl Host for Counter {
    type Error = dlx_solver::Error;

    fn search(
        &mut self,
        solver: &mut Solver,
        scope: Scope<'_>,
        _: &Checkpoint,
    ) -> Result<u64, Self::Error> {
        solver.count_up_to(scope, u64::MAX)
    }

    fn sync(&mut self) -> Result<u64, Self::Error> {
        Ok(0)
    }

    fn save(&mut self, _: &[u8]) -> Result<(), Self::Error> {
        Ok(())
    }
}

#[test]
fn a_limit_on_nodes_holds_over_all_stretches() {
    let task = matchings(11);
    let mut solver = Solver::new();
    let mut checkpoint = Checkpoint::new(&task, Query::Count);
    solver.set_limits(Limits::new().nodes(500_000));
    assert_eq!(
        checkpoint.run(&task, &mut solver, Duration::ZERO, &mut Counter),
        Ok(Some(Stop::Nodes))
    );
    assert!(!checkpoint.is_finished());
}

#[test]
fn jobs_add_up_and_a_conflict_is_named() {
    let task = matchings(6);
    let mut solver = Solver::new();
    let split = Split::new(&task, &mut solver, 4).unwrap();
    let mut results = Vec::from_iter(split.jobs().map(|line| {
        let job = Task::from_job(&line).unwrap();
        let tally = Tally::counted(&solver.count(job.scope()).unwrap());
        (String::new(), JobResult::new(job.job.unwrap(), tally))
    }));
    assert_eq!(merge(&results).unwrap(), 720);
    results.push((
        String::new(),
        JobResult::new(results[0].1.part.clone(), Tally::counted(&721_u64.into())),
    ));
    assert!(matches!(merge(&results), Err(Error::Conflict(_))));
}

#[test]
fn a_job_branches_as_it_was_told_to() {
    let text = "a b | x y\na x\na y\nb x\nb y\n";
    for (prefer, first) in [("a", [0, 3]), ("b", [1, 2])] {
        let mut task = read(text.to_owned());
        task.prefer = vec![prefer.to_owned()];
        let line = Split::new(&task, &mut Solver::new(), 1)
            .unwrap()
            .jobs()
            .next()
            .unwrap();
        let job = Task::from_job(&line).unwrap();
        let found = Solver::new()
            .set_engine(Engine::Links)
            .first(job.scope())
            .unwrap()
            .unwrap();
        assert_eq!(
            Vec::from_iter(found.iter().map(|option| option.index())),
            first
        );
    }
}
