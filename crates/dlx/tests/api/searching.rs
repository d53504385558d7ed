//! Faults that exact-cover solvers are prone to, and the limits and threads.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use dlx_solver::{
    Builder, Error, ItemId, Limits, Method, Model, Objective, OptionId, Priority, Problem, Solve,
    Solver, Stop, Subproblem,
};

use crate::{dominoes, engines, exact, langford, officers};

#[test]
fn a_solution_at_depth_zero_comes_once() {
    for solver in engines() {
        let problem = Problem::default();
        assert_eq!(
            solver.solutions(&problem).unwrap().collect::<Vec<_>>(),
            [Ok(Vec::new())]
        );
    }
}

#[test]
fn option_numbers_start_at_zero_and_pass_sixteen_bits() {
    let problem = exact(1, (0..70_000).map(|_| [0]));
    for solver in engines() {
        let found: Vec<usize> = solver
            .solutions(&problem)
            .unwrap()
            .map(|solution| solution.unwrap()[0].index())
            .collect();
        assert!(found.into_iter().eq(0..70_000));
    }
}

#[test]
fn depth_is_bounded_by_memory_and_not_by_the_stack() {
    let search = || {
        let forced = exact(300_000, (0..300_000).map(|item| [item]));
        let branching = exact(50_000, (0..150_000).map(|option| [option / 3]));
        (
            forced.count(),
            forced.first().unwrap().len(),
            branching.first().unwrap().len(),
        )
    };
    let found = std::thread::Builder::new()
        .stack_size(128 << 10)
        .spawn(search)
        .unwrap()
        .join()
        .unwrap();
    assert_eq!(found, (1.into(), 300_000, 50_000));
}

#[test]
fn an_early_stop_leaves_the_problem_and_the_solver_as_new() {
    let problem = langford(8);
    for mut solver in engines() {
        let mut paused = solver.solutions(&problem).unwrap();
        let start: Vec<_> = paused.by_ref().take(7).collect();
        assert_eq!(solver.for_each(&problem, |_| ControlFlow::Break(())), Ok(1));
        assert_eq!(solver.remainder(), None);
        assert_eq!(solver.count(&problem).unwrap(), 300);
        let all: Vec<_> = start.into_iter().chain(paused).collect();
        assert_eq!(
            (all.len(), all.iter().collect::<HashSet<_>>().len()),
            (300, 300)
        );
    }
}

#[test]
fn a_stopped_search_is_never_an_answer() {
    let problem = officers();
    let flag = Arc::new(AtomicBool::new(true));
    let limits = [
        (Limits::new().deadline(Instant::now()), Stop::Deadline),
        (Limits::new().cancel(flag), Stop::Cancelled),
        (Limits::new().nodes(5000), Stop::Nodes),
    ];
    for (limits, stop) in limits {
        for mut solver in engines() {
            solver.set_limits(limits.clone());
            assert_eq!(solver.first(&problem), Err(stop.into()));
            assert_eq!(solver.count(&problem), Err(stop.into()));
            assert_eq!(solver.count_up_to(&problem, 2), Err(stop.into()));
            assert_eq!(solver.explain(&problem), Err(stop.into()));
            assert_eq!(solver.sample(&problem, 0).err(), Some(stop.into()));
            assert_eq!(solver.cheapest(&problem, 1), Err(stop.into()));
            assert_eq!(
                solver.solutions(&problem).unwrap().collect::<Vec<_>>(),
                [Err(stop)]
            );
        }
    }
}

#[test]
fn many_more_threads_than_cores_give_each_solution_once() {
    let problem = langford(11);
    for mut solver in engines() {
        let seen = Mutex::new(HashSet::new());
        let visit = |options: &[OptionId]| {
            assert!(seen.lock().unwrap().insert(options.to_vec()));
            ControlFlow::Continue(())
        };
        assert_eq!(
            solver.set_threads(48).par_for_each(&problem, || visit),
            Ok(35_584)
        );
        assert_eq!(
            (seen.into_inner().unwrap().len(), solver.stats().threads),
            (35_584, 48)
        );
    }
}

#[test]
fn threads_that_are_stopped_and_resumed_lose_nothing() {
    let problem = langford(11);
    for mut solver in engines() {
        let mut parts = vec![Default::default()];
        let mut rounds = 0;
        solver
            .set_threads(6)
            .set_method(Method::Search)
            .set_limits(Limits::new().nodes(200_000));
        while solver.count(problem.within(&parts)).is_err() {
            parts = solver.remainder().unwrap();
            rounds += 1;
        }
        assert!(rounds > 0);
        assert_eq!(solver.stats().solutions, 35_584);
    }
}

#[test]
fn progress_is_reported_and_cancellation_reaches_every_thread() {
    let flag = Arc::new(AtomicBool::new(false));
    let reports = Arc::new(Mutex::new(Vec::new()));
    let mut solver = Solver::new();
    let seen = reports.clone();
    let cancel = flag.clone();
    solver
        .set_threads(8)
        .set_limits(Limits::new().cancel(flag))
        .set_progress(move |progress| {
            seen.lock().unwrap().push(progress);
            cancel.store(seen.lock().unwrap().len() == 2, Ordering::Relaxed);
        });
    assert_eq!(
        solver.count(&officers()),
        Err(Error::Stopped(Stop::Cancelled))
    );
    let reports = reports.lock().unwrap();
    assert!(reports[0].nodes <= reports[1].nodes && reports[1].nodes > 0);
    assert!(reports[0].fraction <= reports[1].fraction && reports[1].fraction < 0.5);
}

#[test]
fn progress_never_falls_in_a_query_of_many_searches() {
    let endless = officers();
    let small = langford(6);
    // In a scope of two parts, each item to blame takes a search of its own.
    let parts = [Subproblem::new(), Subproblem::new()];
    type Query<'a> = &'a dyn Fn(&mut Solver) -> Result<(), Error>;
    let queries: [Query; 3] = [
        &|solver| solver.sample(&endless, 1).map(drop),
        &|solver| solver.explain(&endless).map(drop),
        &|solver| solver.explain(small.within(&parts)).map(drop),
    ];
    for query in queries {
        let reports = Arc::new(Mutex::new(Vec::new()));
        let told = reports.clone();
        let asked = reports.clone();
        let mut solver = Solver::new();
        // Each look at the limits takes so long that reports fall due, however fast the machine.
        let limits = Limits::new().cancel_when(move || {
            std::thread::sleep(Duration::from_millis(60));
            asked.lock().unwrap().len() >= 5
        });
        solver
            .set_threads(1)
            .set_limits(limits)
            .set_progress(move |it| told.lock().unwrap().push(it));
        assert_eq!(query(&mut solver), Err(Error::Stopped(Stop::Cancelled)));
        let reports = reports.lock().unwrap();
        assert!(
            reports.is_sorted_by_key(|it| it.nodes) && reports[4].nodes > 0,
            "{reports:?}"
        );
        assert!(
            reports.is_sorted_by_key(|it| it.fraction) && reports[4].fraction < 1.0,
            "{reports:?}"
        );
    }
}

#[test]
fn a_panic_in_a_visitor_does_not_hang_the_other_threads() {
    let search = || {
        let mut solver = Solver::new();
        let caller = std::thread::current().id();
        solver.set_threads(4).par_for_each(&dominoes(12, 12), || {
            move |_: &[OptionId]| {
                if std::thread::current().id() == caller {
                    ControlFlow::Continue(())
                } else {
                    panic!("a helper fails")
                }
            }
        })
    };
    assert!(std::thread::spawn(search).join().is_err());
}

#[test]
fn a_visitor_allocates_nothing_for_each_solution() {
    let problem = dominoes(6, 8);
    for mut solver in engines() {
        let mut visited = Ok(0);
        let allocations = allocation_counter::measure(|| {
            visited = solver.for_each(&problem, |_| ControlFlow::Continue(()))
        })
        .count_total;
        assert_eq!(visited, Ok(167_089));
        assert!(allocations < 1000, "{allocations} allocations");
    }
}

#[test]
fn seeds_vary_the_first_solution_and_repeat_it() {
    let problem = dominoes(6, 6);
    for mut solver in engines() {
        let mut firsts = || {
            (0..10)
                .map(|seed| solver.set_seed(Some(seed)).first(&problem).unwrap())
                .collect::<Vec<_>>()
        };
        let once = firsts();
        assert_eq!(once, firsts());
        assert!(once.iter().collect::<HashSet<_>>().len() > 5);
    }
}

#[test]
fn priorities_decide_which_item_is_branched_on() {
    let second_solution = |solver: &Solver, item, priority| {
        let mut builder: Builder = exact(2, [[0], [0], [1], [1], [1]]).into_builder();
        builder.set_priority(ItemId::new(item), priority).unwrap();
        solver
            .solutions(builder.problem())
            .unwrap()
            .nth(1)
            .unwrap()
            .unwrap()
    };
    for solver in engines() {
        assert_eq!(
            second_solution(&solver, 0, Priority::Normal),
            [0, 3].map(OptionId::new)
        );
        assert_eq!(
            second_solution(&solver, 1, Priority::First),
            [1, 2].map(OptionId::new)
        );
        assert_eq!(
            second_solution(&solver, 0, Priority::Last),
            [1, 2].map(OptionId::new)
        );
    }
}

#[test]
fn an_estimate_from_probes_is_near_the_truth() {
    let problem = langford(12);
    for mut solver in engines() {
        // No time is given, so there are two probes for each seed, and the outcome does not depend on the clock.
        let estimates: Vec<_> = (0..60)
            .map(|seed| solver.estimate(&problem, Duration::ZERO, seed).unwrap())
            .collect();
        assert!(
            estimates
                .iter()
                .all(|estimate| estimate.probes == 2 && estimate.nodes.low <= estimate.nodes.high)
        );
        let mean = estimates
            .iter()
            .map(|estimate| estimate.solutions.estimate)
            .sum::<f64>()
            / 60.0;
        assert!((0.7..1.4).contains(&(mean / 216_288.0)), "{mean}");
    }
}

#[test]
fn streams_can_own_their_problem() {
    let problem = Arc::new(langford(7));
    let part = Subproblem::new().forbid([OptionId::new(0)]);
    let expected: HashSet<_> = Solver::new()
        .solutions(problem.assuming(&part))
        .unwrap()
        .map(Result::unwrap)
        .collect();
    let solutions = Solver::new()
        .owned_solutions(problem.clone(), part.clone())
        .unwrap();
    let samples = Solver::new().owned_sample(problem, part, 1).unwrap();
    assert_eq!(
        num_bigint::BigUint::from(samples.population().clone()),
        expected.len().into()
    );
    let gather = || {
        (
            solutions.map(Result::unwrap).collect::<HashSet<_>>(),
            samples.take(2000).map(Result::unwrap).collect(),
        )
    };
    assert_eq!(
        std::thread::spawn(gather).join().unwrap(),
        (expected.clone(), expected)
    );
}

#[test]
fn the_other_threads_go_on_while_progress_is_reported() {
    let flag = Arc::new(AtomicBool::new(false));
    let visited = Arc::new(AtomicU64::new(0));
    let mut solver = Solver::new();
    let cancel = flag.clone();
    let seen = visited.clone();
    solver
        .set_threads(3)
        .set_limits(Limits::new().cancel(flag))
        .set_progress(move |_| {
            // That takes many slices, and between any two a thread needs the lock.
            let goal = seen.load(Ordering::Relaxed) + 200_000;
            let start = Instant::now();
            while seen.load(Ordering::Relaxed) < goal && !cancel.load(Ordering::Relaxed) {
                assert!(
                    start.elapsed() < Duration::from_secs(120),
                    "the other threads are held up"
                );
                std::thread::yield_now();
            }
            cancel.store(true, Ordering::Relaxed);
        });
    let visit = |_: &[OptionId]| {
        visited.fetch_add(1, Ordering::Relaxed);
        ControlFlow::Continue(())
    };
    assert_eq!(
        solver.par_for_each(&dominoes(12, 12), || visit),
        Err(Stop::Cancelled.into())
    );
}

#[test]
fn many_independent_parts_take_few_nodes_each() {
    let mut builder = exact(20_000, (0..40_000).map(|option| [option / 2])).into_builder();
    for option in builder.problem().options() {
        let cost = 1 + option.index() as u64 * 7919 % 10;
        builder.set_cost(option, cost).unwrap();
    }
    let problem = builder.build();
    let mut solver = Solver::new();
    solver.set_limits(Limits::new().nodes(200_000));
    let drawn = solver.sample(&problem, 1).unwrap().next().unwrap().unwrap();
    assert!(
        problem.verify(&drawn).is_ok()
            && (9_500..10_500).contains(&drawn.iter().filter(|it| it.index() % 2 == 0).count())
    );
    let least = (0..20_000).map(|pair| {
        u128::from(
            problem
                .cost(OptionId::new(2 * pair))
                .min(problem.cost(OptionId::new(2 * pair + 1))),
        )
    });
    let best = solver.cheapest(&problem, 1).unwrap();
    assert_eq!((best.solutions[0].cost, best.stopped), (least.sum(), None));
}

#[test]
fn a_limit_on_work_stops_the_search_at_the_same_place_in_each_run() {
    let run = || {
        let mut solver = Solver::new();
        solver
            .set_method(Method::Search)
            .set_limits(Limits::new().work(20_000_000));
        assert_eq!(solver.count(&officers()), Err(Error::Stopped(Stop::Work)));
        solver.stats().work
    };
    let work = run();
    assert!((20_000_000..40_000_000).contains(&work), "{work}");
    assert_eq!(run(), work);
}

#[test]
fn a_solver_with_settings_answers_in_the_terms_of_a_model() {
    let mut model = Model::new();
    model.primary("trip").unwrap();
    for (way, fare) in [("taxi", 30), ("bus", 2), ("train", 5)] {
        let option = model.option(way, ["trip"]).unwrap();
        model.set_cost(option, fare).unwrap();
    }
    let mut solver = Solver::new();
    solver
        .set_threads(2)
        .set_limits(Limits::new().deadline_in(Duration::from_secs(600)));
    assert_eq!(solver.first(&model), Ok(Some(vec![&"taxi"])));
    assert_eq!(solver.count(&model).unwrap(), 3);

    let strike = Subproblem::new().forbid([OptionId::new(1)]);
    let ways = Result::<Vec<_>, _>::from_iter(solver.solutions(model.assuming(&strike)).unwrap());
    assert_eq!(ways, Ok(vec![vec![&"taxi"], vec![&"train"]]));
    let best = solver
        .optimise(model.assuming(&strike), &Objective::minimise())
        .unwrap();
    assert_eq!(best.solutions[0].options, [&"train"]);
}
