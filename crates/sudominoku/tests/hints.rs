//! Each hint follows from those before it, and nothing is ruled out in vain.

use std::collections::BTreeSet;

use dlx_solver::Solver;
use sudominoku::{Cell, Conclusion, Domino, Encoding, Grade, Hint, Hints, Request, Rule, generate};

/// For each item, its goal and its placements that are not ruled out.
#[derive(Clone)]
struct Ways(Vec<(String, Vec<Domino>)>);

impl Ways {
    fn of(encoding: &Encoding) -> Self {
        let mut ways = Vec::from_iter(
            encoding
                .item_goals()
                .into_iter()
                .map(|goal| (goal, Vec::new())),
        );
        for option in encoding.problem().options() {
            for entry in encoding.problem().entries(option) {
                let (_, dominoes) = &mut ways[entry.item.index()];
                dominoes.push(encoding.domino(option));
            }
        }
        Self(ways)
    }

    /// The placements that would have to be gone for a step to be right, by the item that has the fewest such.
    fn in_the_way(&self, hint: &Hint) -> usize {
        match (hint.rule, &hint.conclusion) {
            (Rule::Crowding, Conclusion::RuledOut(dominoes)) => {
                let (_, ways) = self
                    .0
                    .iter()
                    .find(|(goal, _)| hint.text.ends_with(&format!("to {goal}")))
                    .unwrap();
                ways.iter()
                    .filter(|&&way| dominoes.iter().any(|&it| Conclusion::Laid(it).allows(way)))
                    .count()
            }
            (Rule::OnlyPlace | Rule::Agreement, conclusion) => {
                let says = |way: &Domino| match *conclusion {
                    Conclusion::Digit(cell, digit) => way.halves().contains(&(cell, digit)),
                    Conclusion::Joined(cells) => way.cells() == cells,
                    Conclusion::Place(pair, cells) => way.pair() == pair && way.cells() == cells,
                    Conclusion::Covers(pair, cell) => {
                        way.pair() == pair && way.cells().contains(&cell)
                    }
                    _ => *conclusion == Conclusion::Laid(*way),
                };
                let items = self.0.iter().filter(|(_, ways)| ways.iter().any(says));
                items
                    .map(|(_, ways)| ways.iter().filter(|way| !says(way)).count())
                    .min()
                    .unwrap()
            }
            _ => 0,
        }
    }

    /// Takes some steps, and tells whether each followed. No step rules out `kept`.
    fn follow(&mut self, hints: &[Hint], kept: Option<Domino>) -> bool {
        for hint in hints {
            if self.in_the_way(hint) > 0 {
                return false;
            }
            let is_spared = |way: Domino| {
                matches!(hint.conclusion, Conclusion::RuledOut(_)) && Some(way) == kept
            };
            for (_, ways) in &mut self.0 {
                ways.retain(|&way| hint.conclusion.allows(way) || is_spared(way));
            }
        }
        true
    }
}

#[test]
fn only_what_the_next_entry_depends_on_is_ruled_out() {
    let mut solver = Solver::new();
    let mut ruled_out = 0;
    let mut needed = 0;
    for (grade, index) in [Grade::Hard, Grade::Expert]
        .into_iter()
        .flat_map(|it| (0..8).map(move |at| (it, at)))
    {
        let puzzle = generate(&Request::new().grade(grade), 1, index, &mut solver).unwrap();
        let mut hints = Hints::new(&puzzle);
        let mut ways = Ways::of(&Encoding::plain(&puzzle));
        while let steps @ [_, ..] = &hints.steps_to_an_entry(&mut solver).unwrap()[..] {
            for step in steps {
                let Conclusion::RuledOut(dominoes) = &step.conclusion else {
                    continue;
                };
                ruled_out += dominoes.len();
                needed += dominoes
                    .iter()
                    .filter(|&&kept| !ways.clone().follow(steps, Some(kept)))
                    .count();
            }
            assert!(ways.follow(steps, None), "{steps:#?}\n{puzzle}");
        }
    }
    // Now and then a later step happens to rule out the same, or another item gives the same entry.
    assert!(
        ruled_out > 50 && 10 * needed >= 9 * ruled_out,
        "{needed} of {ruled_out}"
    );
}

/// The cells of the row, column or box that a text names, such as `row A` or `box 5`.
fn named_unit(text: &str, puzzle: &sudominoku::Puzzle) -> Vec<Cell> {
    let shape = puzzle.givens().shape();
    let is_named = |cell: &Cell| {
        let units = shape.units(*cell);
        units.iter().any(|unit| text.contains(&unit.to_string()))
    };
    shape.cells().filter(is_named).collect()
}

#[test]
fn the_grounds_of_a_step_are_the_cells_that_its_reason_names() {
    let mut solver = Solver::new();
    let mut sizes = BTreeSet::new();
    for index in 0..4 {
        let puzzle = generate(&Request::new().grade(Grade::Hard), 1, index, &mut solver).unwrap();
        let mut hints = Hints::new(&puzzle);
        while let steps @ [_, ..] = &hints.steps_with_grounds(&mut solver).unwrap()[..] {
            for (Hint { text, .. }, grounds) in steps {
                sizes.insert(grounds.len());
                let unit = named_unit(text, &puzzle);
                if !unit.is_empty() {
                    assert_eq!(*grounds, unit, "{text}");
                } else if text.contains("its row, column and box") {
                    assert_eq!(grounds.len(), 21, "{text}");
                } else if let Some((_, rest)) = text.split_once("cover ") {
                    assert_eq!(grounds.len(), 1, "{text}");
                    assert!(rest.starts_with(&grounds[0].to_string()), "{text}");
                }
            }
        }
    }
    assert_eq!(sizes, BTreeSet::from([0, 1, 9, 21]));
}
