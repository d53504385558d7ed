//! The best solution in words: its total, and what that is made of.

use std::collections::{BTreeMap, BTreeSet};

use dlx_cover::{broken_in_words, standing_in_words};
use dlx_solver::format::{Document, Syntax};
use dlx_solver::{OptionId, Valued};

use crate::answer::{Answer, counted};

/// How to speak of the solutions of one search for the best.
pub struct Wording<'a> {
    pub document: &'a Document,
    pub is_maximising: bool,
    /// Whether the options are counted, for want of costs.
    pub is_counting: bool,
    pub baseline: Option<Baseline>,
}

/// An earlier solution, from which it costs something to depart.
pub struct Baseline {
    pub options: BTreeSet<OptionId>,
    /// The price of each option that is taken or dropped.
    pub change_cost: u64,
}

impl Wording<'_> {
    pub fn proved(&self, best: &Valued) -> Answer {
        let total = self.document.value_format()(best.value);
        let size = counted(best.options.len(), "option");
        let verdict = match (self.is_counting, self.is_maximising) {
            (true, false) => format!("The fewest is {size}, proved"),
            (true, true) => format!("The most is {size}, proved"),
            (false, false) => format!("The cheapest costs {total}, proved"),
            (false, true) => format!("The best is worth {total}, proved"),
        };
        let mut answer = self.answer(verdict, best);

        let broken = broken_in_words(self.document, &best.options);
        if !broken.is_empty() {
            let mut remarks = vec![format!("cost {total}")];
            remarks.extend(broken);
            answer.add_remarks(self.document, &remarks);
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

        let mut remarks = vec![
            format!("cost {total}, unproved"),
            standing_in_words(found.value, bound, amount),
        ];
        remarks.extend_from_slice(&answer.notes);
        answer.add_remarks(self.document, &remarks);
        answer.name_as_unproved();
        answer
    }

    fn answer(&self, verdict: String, found: &Valued) -> Answer {
        let options = &found.options;
        let mut answer = Answer::solution(verdict, self.document, options);
        if let Some(places) = self.places_in_words(options) {
            answer.notes.push(places);
        }
        answer.notes.extend(broken_in_words(self.document, options));
        if let Some(baseline) = &self.baseline {
            answer.notes.push(self.changes_in_words(baseline, options));
        }
        answer
    }

    /// For a sheet of choices, how many people get their first, their second and so on.
    fn places_in_words(&self, options: &[OptionId]) -> Option<String> {
        if self.document.syntax() != Syntax::Choices || self.document.cost_places() > 0 {
            return None;
        }

        let mut people_by_place = BTreeMap::<u64, usize>::new();
        for &option in options {
            let place = self.document.problem().cost(option);
            *people_by_place.entry(place).or_default() += 1;
        }

        let mut phrases = Vec::new();
        for (place, count) in people_by_place {
            let people = counted(count, "person").replace("persons", "people");
            phrases.push(format!("choice {place} for {people}"));
        }
        Some(format!("It has {}.", phrases.join(", ")))
    }

    fn changes_in_words(&self, baseline: &Baseline, options: &[OptionId]) -> String {
        let chosen = BTreeSet::from_iter(options.iter().copied());
        let count = baseline.options.symmetric_difference(&chosen).count();
        if count == 0 {
            return "Nothing is changed, so nothing of that is for changes.".to_owned();
        }

        let paid = self.document.value_format()(i128::from(baseline.change_cost) * count as i128);
        let changes = counted(count, "change");
        if self.is_maximising {
            format!("That is after {paid} is taken off for {changes}.")
        } else {
            format!("Of that, {paid} is for {changes}.")
        }
    }
}
