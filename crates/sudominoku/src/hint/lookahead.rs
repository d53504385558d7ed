//! The rules of hard and expert puzzles. They rule a placement out by what would follow from it.

use dlx_solver::{Error, OptionId, Solver, Subproblem};

use super::notes::Notes;
use crate::{Domino, Encoding};

const WORD_BITS: usize = u64::BITS as usize;

/// A set of options, with a bit for each.
struct OptionSet {
    words: Vec<u64>,
}

impl OptionSet {
    fn new(options: &[OptionId], option_count: usize) -> Self {
        let mut words = vec![0; option_count.div_ceil(WORD_BITS)];
        for option in options {
            words[option.index() / WORD_BITS] |= 1 << (option.index() % WORD_BITS);
        }
        Self { words }
    }

    fn contains(&self, option: OptionId) -> bool {
        self.words[option.index() / WORD_BITS] & (1 << (option.index() % WORD_BITS)) != 0
    }

    fn without(&self, other: &Self) -> Self {
        let pairs = self.words.iter().zip(&other.words);
        Self {
            words: pairs.map(|(own, other)| own & !other).collect(),
        }
    }
}

impl Notes {
    /// Each item with each placement that would leave no way for it.
    pub fn crowding(&self) -> impl Iterator<Item = (usize, OptionId)> {
        let option_count = self.encoding.problem().option_count();
        let set_of = |options: &Vec<OptionId>| OptionSet::new(options, option_count);
        let open = set_of(&self.open);
        let columns = Vec::from_iter(self.ways.iter().map(set_of));

        let unmet_items = (0..self.ways.len()).filter(|&item| !self.ways[item].is_empty());
        unmet_items.flat_map(move |item| {
            let crowders = self.crowders_of(item, &open, &columns);
            self.open
                .iter()
                .filter(move |&&option| crowders.contains(option))
                .map(move |&option| (item, option))
        })
    }

    /// The open placements that do not cover an item, and clash with every one that does. `columns` has the ways of each item.
    fn crowders_of(&self, item: usize, open: &OptionSet, columns: &[OptionSet]) -> OptionSet {
        let problem = self.encoding.problem();
        let mut crowders = open.without(&columns[item]);
        for &way in &self.ways[item] {
            for (at, word) in crowders.words.iter_mut().enumerate() {
                if *word == 0 {
                    continue;
                }
                let mut clashing = 0;
                for entry in problem.entries(way) {
                    clashing |= columns[entry.item.index()].words[at];
                }
                *word &= clashing;
            }
        }
        crowders
    }

    /// The placements that lead nowhere, of the first of these items that has any.
    pub fn trial(&self, items: &[usize], solver: &mut Solver) -> Result<Vec<Domino>, Error> {
        // The narrowed encoding has the same solutions, and refutes some placements that would stall the plain one.
        let narrowed = Encoding::new(&self.encoding.puzzle);
        let problem = narrowed.problem();
        let narrowed_option = |domino: Domino| {
            let index = narrowed.cover.placements.binary_search(&domino).ok()?;
            Some(OptionId::new(index))
        };
        let known = Subproblem::new().forbid(self.ruled_out().filter_map(narrowed_option));

        // A placement that is in one solution needs no trial of its own.
        let mut is_in_a_solution = vec![false; problem.option_count()];
        let mut failed = Vec::new();
        for &item in items {
            for domino in self.placements(item) {
                let Some(option) = narrowed_option(domino) else {
                    failed.push(domino);
                    continue;
                };
                if is_in_a_solution[option.index()] {
                    continue;
                }
                let assumptions = known.clone().force([option]);
                let Some(solution) = solver.first(problem.assuming(&assumptions))? else {
                    failed.push(domino);
                    continue;
                };
                for option in &solution {
                    is_in_a_solution[option.index()] = true;
                }
            }
            if !failed.is_empty() {
                break;
            }
        }
        Ok(failed)
    }

    /// The placements that are no longer open.
    fn ruled_out(&self) -> impl Iterator<Item = Domino> {
        let options = self.encoding.problem().options();
        options
            .filter(|option| self.open.binary_search(option).is_err())
            .map(|option| self.placement(option))
    }
}
