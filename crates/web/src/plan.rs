//! The best solution in words: its total, and what that is made of.

use std::collections::{BTreeMap, BTreeSet};

use dlx_cover::{broken_in_words, standing_in_words};
use dlx_solver::format::{Document, Syntax};
use dlx_solver::{OptionId, Valued};

use crate::answer::{Answer, counted};

/// How to speak of the solutions of one search for the best.
pub struct Plans<'a> {
    pub document: &'a Document,
    pub is_maximising: bool,
    /// Whether the options are counted, for want of costs.
    pub is_counting: bool,
    /// The earlier solution, and the price of each change to it.
    pub changes: Option<(BTreeSet<OptionId>, u64)>,
}

impl Plans<'_> {
    pub fn proved(&self, best: &Valued) -> Answer {
        let total = self.document.value_format()(best.value);
        let verdict = match (self.is_counting, self.is_maximising) {
            (true, false) => format!(
                "The fewest is {}, proved",
                counted(best.options.len(), "option")
            ),
            (true, true) => format!(
                "The most is {}, proved",
                counted(best.options.len(), "option")
            ),
            (false, false) => format!("The cheapest costs {total}, proved"),
            (false, true) => format!("The best is worth {total}, proved"),
        };
        let mut answer = self.answer(verdict, best);
        let broken = broken_in_words(self.document, &best.options);
        if !broken.is_empty() {
            answer.add_remarks(
                self.document,
                &[vec![format!("cost {total}")], broken].concat(),
            );
        }
        answer
    }

    /// The best so far, when no solution is better than `bound`.
    pub fn unproved(&self, found: &Valued, bound: i128) -> Answer {
        let amount = self.document.value_format();
        let total = amount(found.value);
        let verb = if self.is_maximising {
            "is worth"
        } else {
            "costs"
        };
        let mut answer = self.answer(format!("The best so far {verb} {total}, unproved"), found);
        let standing = vec![
            format!("cost {total}, unproved"),
            standing_in_words(found.value, bound, amount),
        ];
        answer.add_remarks(self.document, &[standing, answer.notes.clone()].concat());
        answer.name_as_unproved();
        answer
    }

    fn answer(&self, verdict: String, found: &Valued) -> Answer {
        let mut answer = Answer::solution(verdict, self.document, &found.options);
        answer.notes.extend(self.places_in_words(&found.options));
        answer
            .notes
            .extend(broken_in_words(self.document, &found.options));
        answer.notes.extend(self.changes_in_words(&found.options));
        answer
    }

    /// For a sheet of choices, how many people get their first, their second and so on.
    fn places_in_words(&self, options: &[OptionId]) -> Option<String> {
        if self.document.syntax() != Syntax::Choices || self.document.cost_places() > 0 {
            return None;
        }
        let mut people = BTreeMap::<u64, usize>::new();
        for &option in options {
            *people
                .entry(self.document.problem().cost(option))
                .or_default() += 1;
        }
        let phrase = |(place, count): (u64, usize)| {
            format!(
                "choice {place} for {}",
                counted(count, "person").replace("persons", "people")
            )
        };
        Some(format!(
            "It has {}.",
            Vec::from_iter(people.into_iter().map(phrase)).join(", ")
        ))
    }

    fn changes_in_words(&self, options: &[OptionId]) -> Option<String> {
        let (start, price) = self.changes.as_ref()?;
        let changes = start
            .symmetric_difference(&options.iter().copied().collect())
            .count();
        let paid = self.document.value_format()(i128::from(*price) * changes as i128);
        Some(match (changes, self.is_maximising) {
            (0, _) => "Nothing is changed, so nothing of that is for changes.".to_owned(),
            (_, false) => format!("Of that, {paid} is for {}.", counted(changes, "change")),
            (_, true) => format!(
                "That is after {paid} is taken off for {}.",
                counted(changes, "change")
            ),
        })
    }
}
