//! The crate by itself, against brute force.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use dlx_links::{Bounds, Limits, Model, ModelError, OptionId, Problem, Search, Stop, Subproblem};

/// A linear congruential generator, so that the tests need no other crate.
struct Random(u64);

impl Random {
    fn below(&mut self, end: u32) -> u32 {
        self.0 = self
            .0
            .wrapping_mul(6364136223846793005)
            .wrapping_add(1442695040888963407);
        (self.0 >> 33) as u32 % end
    }
}

/// Items 0 to 3 are primary, with ranges and amounts; 4 and 5 are secondary, with colours.
fn random_model(seed: u64) -> Model<u32, u32> {
    let mut random = Random(seed);
    let mut model = Model::new();
    for item in 0..4 {
        let least = random.below(2);
        model
            .primary_between(item, least..=1 + random.below(3))
            .unwrap();
    }
    model.secondary(4).unwrap();
    model.secondary(5).unwrap();
    for payload in 0..10 {
        let first = random.below(4);
        let mut amounts = vec![(first, 1 + random.below(5) / 4)];
        for item in first + 1..5 {
            if random.below(4) == 0 {
                amounts.push((item, 1));
            }
        }
        let colour = (random.below(3) == 0).then(|| (5, random.below(2)));
        model.option_with(payload, amounts, colour).unwrap();
    }
    model
}

fn brute_force(problem: &Problem) -> Vec<Vec<OptionId>> {
    let subset =
        |bits: usize| Vec::from_iter(problem.options().filter(|it| bits >> it.index() & 1 == 1));
    let subsets = (0..1 << problem.option_count()).map(subset);
    sorted(subsets.filter(|options| problem.verify(options).is_ok()))
}

fn sorted(solutions: impl Iterator<Item = Vec<OptionId>>) -> Vec<Vec<OptionId>> {
    let mut solutions = Vec::from_iter(solutions);
    solutions.sort();
    solutions
}

fn pigeons(holes: u32) -> Model<(char, u32), ()> {
    let mut model = Model::new();
    for hole in 0..holes {
        model.secondary(('h', hole)).unwrap();
    }
    for pigeon in 0..=holes {
        model.primary(('p', pigeon)).unwrap();
        for hole in 0..holes {
            model.option((), [('p', pigeon), ('h', hole)]).unwrap();
        }
    }
    model
}

#[test]
fn every_query_agrees_with_brute_force() {
    let mut solved = 0;
    for seed in 0..200 {
        let model = random_model(seed);
        let expected = brute_force(model.problem());
        assert_eq!(
            sorted(Search::new(model.problem()).unwrap().flatten()),
            expected,
            "seed {seed}"
        );
        assert_eq!(model.count(), expected.len() as u64);
        assert_eq!(model.first().is_some(), !expected.is_empty());
        if !expected.is_empty() {
            solved += 1;
        }
    }
    assert!((50..200).contains(&solved), "{solved} have a solution");
}

#[test]
fn assumptions_keep_the_solutions_that_agree_with_them() {
    let forced = OptionId::new(0);
    let forbidden = OptionId::new(1);
    let assumptions = Subproblem::new().force([forced]).forbid([forbidden]);
    let mut searched = 0;
    for seed in 0..200 {
        let model = random_model(seed);
        let mut expected = brute_force(model.problem());
        expected.retain(|options| options.contains(&forced) && !options.contains(&forbidden));
        let Ok(search) = Search::new(model.problem().assuming(&assumptions)) else {
            assert!(expected.is_empty(), "seed {seed}");
            continue;
        };
        assert_eq!(sorted(search.map(Result::unwrap)), expected, "seed {seed}");
        searched += 1;
    }
    assert!(searched > 100);
}

#[test]
fn a_limit_ends_the_search_with_its_reason() {
    let model = pigeons(20);
    let outcome = |limits| Vec::from_iter(Search::new(model.problem()).unwrap().within(limits));
    assert_eq!(outcome(Limits::new().work(1_000_000)), [Err(Stop::Work)]);
    assert_eq!(
        outcome(Limits::new().cancel(Arc::new(AtomicBool::new(true)))),
        [Err(Stop::Cancelled)]
    );
}

#[test]
fn a_soft_bound_is_a_rule() {
    let mut model = Model::new();
    model
        .primary_with("shift", Bounds::exactly(1).short(5).over(5))
        .unwrap();
    model.option("Ann", ["shift"]).unwrap();
    model.option("Bob", ["shift"]).unwrap();
    assert_eq!(Vec::from_iter(model.solutions()), [[&"Ann"], [&"Bob"]]);
}

#[test]
fn a_refusal_names_the_item_and_changes_nothing() {
    let mut model = Model::new();
    model.primary("a").unwrap();
    assert_eq!(model.primary("a"), Err(ModelError::DuplicateItem("a")));
    assert_eq!(
        model.option(1, ["a", "b"]),
        Err(ModelError::UnknownItem("b"))
    );
    assert_eq!(
        model.option(2, ["a", "a"]),
        Err(ModelError::RepeatedItem("a"))
    );
    model.option(3, ["a"]).unwrap();
    assert_eq!(Vec::from_iter(model.solutions()), [[&3]]);
}
