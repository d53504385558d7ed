//! Batches of puzzles in lanes, against a plain search of each.

use dlx_puzzles::Family;
use dlx_solver::{Engine, Solver, Watch};
use dlx_sudoku::family::Sudoku;
use dlx_sudoku::{
    Digit, Digits, Encoding, Entry, Puzzle, Request, Shape, generate, generate_many, parse,
};

/// Minimal puzzles with a digit dropped, a wrong one added, or a digit struck from the marks of some cells.
fn assorted() -> Vec<Entry> {
    let template = parse("1...............".as_bytes(), None)
        .next()
        .unwrap()
        .unwrap();
    let mut entries = Vec::new();
    for index in 0..24_usize {
        let shape = [Shape::CLASSIC, Shape::new(2, 3).unwrap(), Shape::CLASSIC][index % 3];
        let request = Request::new().minimal().shape(shape);
        let request = if index % 4 == 0 {
            request.diagonal()
        } else {
            request
        };
        let minimal = generate(&request, 1, index as u64, &mut Solver::new()).unwrap();
        for (at, cell) in shape.cells().enumerate() {
            let mut givens = minimal.givens().clone();
            let digit = (at + index) % shape.size();
            givens[cell] = Digit::new(1 + digit).filter(|_| givens[cell].is_none());
            let Ok(mut puzzle) = Puzzle::with_rules(givens, minimal.rules().clone()) else {
                continue;
            };
            if at % 5 == 0 {
                puzzle = puzzle.with_marks(|it| {
                    Digits::from_bits(!(u32::from(it.column() == it.row() + 1) << digit))
                });
            }
            let mut entry = template.clone();
            entry.puzzle = puzzle;
            entries.push(entry);
        }
    }
    entries
}

#[test]
fn lanes_find_what_a_plain_search_does() {
    let family = Sudoku::default();
    let entries = assorted();
    let entries = Vec::from_iter(entries.iter().filter(|entry| family.suits_lanes(entry)));
    let [firsts, counts] = [1, 1000].map(|limit| {
        family
            .search_lanes(&entries, limit, &mut Watch::default())
            .unwrap()
    });
    let mut kinds = [0; 3];
    for ((entry, first), counted) in entries.iter().zip(firsts).zip(counts) {
        let expected = Encoding::new(&entry.puzzle)
            .count(Solver::new().set_engine(Engine::Links))
            .unwrap();
        let expected = expected.to_u64().unwrap().min(1000);
        assert_eq!(
            counted.map_or(expected, |found| found.count),
            expected,
            "{entry:?}"
        );
        let solution = first.unwrap().solution;
        assert_eq!(
            solution.map(|grid| entry.puzzle.verify(&grid)),
            (expected > 0).then_some(Ok(()))
        );
        kinds[expected.min(2) as usize] += 1;
    }
    assert!(kinds.iter().all(|&seen| seen > 50), "{kinds:?}");
}

#[test]
fn puzzles_that_are_made_together_are_those_made_alone() {
    let indices = Vec::from_iter(100..170);
    for request in [
        Request::new(),
        Request::new()
            .minimal()
            .diagonal()
            .shape(Shape::new(2, 3).unwrap()),
    ] {
        assert!(request.pays_in_bulk(indices.len()));
        let alone = indices
            .iter()
            .map(|&index| generate(&request, 7, index, &mut Solver::new()).unwrap());
        assert_eq!(
            generate_many(&request, 7, &indices, &mut Solver::new()),
            Ok(alone.collect())
        );
    }
}
