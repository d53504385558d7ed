//! What is refused, and what a refusal leaves behind.

use dlx_solver::{
    BuildError, Builder, Engine, Error, ItemId, Model, ModelError, OptionId, Problem, Solve,
    Solver, Subproblem,
};

use crate::{engines, exact};

#[test]
fn malformed_options_are_refused_and_leave_no_trace() {
    let mut builder = Builder::new();
    let a = builder.primary();
    let x = builder.secondary();
    let ghost = ItemId::new(usize::MAX);
    let before = builder.problem().clone();
    assert_eq!(
        builder.option([a, ghost]),
        Err(BuildError::UnknownItem(ghost))
    );
    assert_eq!(
        builder.option([x.coloured(1), a.into(), x.coloured(1)]),
        Err(BuildError::RepeatedItem(x))
    );
    assert_eq!(
        builder.option([x.coloured(1), a.coloured(1)]),
        Err(BuildError::ColouredPrimary(a))
    );
    for (lo, hi) in [(3, 2), (0, 0)] {
        assert_eq!(
            builder.primary_between(lo..=hi),
            Err(BuildError::Multiplicity { lo, hi })
        );
    }
    assert_eq!(
        builder.set_cost(OptionId::new(0), 1),
        Err(BuildError::UnknownOption(OptionId::new(0)))
    );
    assert_eq!(builder.problem(), &before);
    assert_eq!(builder.option([a, x]), Ok(OptionId::new(0)));
    assert!(
        builder
            .problem()
            .entries(OptionId::new(0))
            .all(|entry| entry.colour.is_none())
    );
}

#[test]
fn an_option_with_no_primary_item_keeps_its_number_and_is_never_chosen() {
    let mut builder = Builder::new();
    let a = builder.primary();
    let x = builder.secondary();
    let idle = builder.option([x]).unwrap();
    let real = builder.option([a]).unwrap();
    let problem = builder.build();
    assert_eq!(problem.unchoosable_options(), [idle]);
    assert_eq!(problem.solutions().collect::<Vec<_>>(), [[real]]);
    assert_eq!(
        Solver::new().count(problem.assuming(&Subproblem::new().force([idle]))),
        Err(Error::Unchoosable(idle))
    );
}

#[test]
fn options_in_bulk_are_those_added_one_by_one() {
    let mut bulk = Builder::new();
    let [a, b] = Vec::from_iter(bulk.primaries(2))[..] else {
        panic!("two items")
    };
    let x = bulk.secondary();
    let closed = bulk.primary_with(dlx_solver::Bounds::at_most(0)).unwrap();
    bulk.option([a.into(), x.coloured(1)]).unwrap();
    let mut single = bulk.clone();
    let ghost = ItemId::new(4);
    assert_eq!(
        bulk.options(&[a, b, b], &[1, 3]),
        Err(BuildError::RepeatedItem(b))
    );
    assert_eq!(
        bulk.options(&[a, ghost], &[1, 2]),
        Err(BuildError::UnknownItem(ghost))
    );
    for ends in [&[][..], &[1], &[3], &[3, 2]] {
        assert_eq!(bulk.options(&[a, b], ends), Err(BuildError::Ends));
    }
    assert_eq!(bulk.problem(), single.problem());
    bulk.options(&[b, a, x, b, closed, b], &[2, 3, 3, 5, 6])
        .unwrap();
    for option in [&[b, a][..], &[x], &[], &[b, closed], &[b]] {
        single.option(option.iter().copied()).unwrap();
    }
    assert_eq!(bulk.problem(), single.problem());
    assert_eq!(bulk.problem().count(), 2);
}

#[test]
fn faulty_assumptions_are_errors_that_name_the_options() {
    let problem = exact(2, [vec![0], vec![1], vec![0, 1]]);
    let [first, second, both, ghost] = [0, 1, 2, 3].map(OptionId::new);
    for mut solver in engines() {
        let mut error = |part: Subproblem| solver.first(problem.assuming(&part)).unwrap_err();
        let Error::Clash { options, item, .. } = error(Subproblem::new().force([second, both]))
        else {
            panic!("not a clash")
        };
        assert_eq!((options, item), (vec![second, both], ItemId::new(1)));
        assert_eq!(
            error(Subproblem::new().force([first]).forbid([first])),
            Error::ForcedAndForbidden(first)
        );
        assert_eq!(
            error(Subproblem::new().forbid([ghost])),
            Error::UnknownOption(ghost)
        );
    }
}

#[test]
fn a_forced_engine_refuses_what_auto_gives_to_links() {
    let mut builder = Builder::new();
    let item = builder.primary_between(300..=300).unwrap();
    for _ in 0..301 {
        builder.option([item]).unwrap();
    }
    let mut solver = Solver::new();
    assert_eq!(solver.count(builder.problem()).unwrap(), 301);
    assert_eq!(solver.stats().engine, Some(Engine::Links));
    assert!(matches!(
        solver.set_engine(Engine::Bits).count(builder.problem()),
        Err(Error::Unfit { .. })
    ));
}

#[test]
fn a_model_reports_faults_in_its_own_labels() {
    let mut model = Model::new();
    model.primary("a").unwrap();
    assert_eq!(model.secondary("a"), Err(ModelError::DuplicateItem("a")));
    assert_eq!(model.option(1, ["b"]), Err(ModelError::UnknownItem("b")));
    assert_eq!(
        model.option(2, ["a", "a"]),
        Err(ModelError::RepeatedItem("a"))
    );
    assert_eq!(
        model.coloured_option(3, [], [("a", 'r')]),
        Err(ModelError::ColouredPrimary("a"))
    );
    model.option(4, ["a"]).unwrap();
    assert_eq!(model.solutions().collect::<Vec<_>>(), [[&4]]);
}

#[test]
fn problems_and_solvers_cross_threads() {
    fn shared<T: Send + Sync>(value: T) -> T {
        value
    }
    let problem = shared(Problem::default());
    let mut solver = shared(Solver::new());
    assert_eq!(
        std::thread::spawn(move || solver.first(&problem))
            .join()
            .unwrap(),
        Ok(Some(Vec::new()))
    );
}
