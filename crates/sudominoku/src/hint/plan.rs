//! The short way to the next digit or join, where that takes ruling out.
//!
//! First everything is ruled out that can be, round by round, and each placement notes what its exclusion rests on. Once some item
//! then gives an entry, the one that rests on the least is taken, and only that is told.

use std::collections::BTreeSet;

use dlx_solver::{Error, OptionId, Solver};

use super::notes::Notes;
use super::{Conclusion, Hint, Rule};
use crate::Domino;

/// Why some placements are ruled out.
enum Reason {
    Agreed(Hint),
    /// This one would leave no way for the item.
    Crowds(usize, Domino),
    Fails(Domino),
}

/// Positions in the list of reasons. Each rests on earlier ones only.
type Support = BTreeSet<usize>;

struct Plan<'a> {
    start: &'a Notes,
    now: Notes,
    reasons: Vec<Reason>,
    /// For each placement that has been ruled out since the start, the reasons that this takes.
    supports: Vec<Support>,
}

impl Notes {
    /// The steps up to the next entry. If there is none to be had, they are all that can be established.
    pub fn plan(&self, solver: &mut Solver) -> Result<Vec<Hint>, Error> {
        let supports = vec![Support::new(); self.encoding.problem().option_count()];
        let mut plan = Plan {
            start: self,
            now: self.clone(),
            reasons: Vec::new(),
            supports,
        };
        loop {
            let agreed = plan.now.agreements().map(|(item, hint)| {
                (
                    plan.support(item, |domino| !hint.conclusion.allows(domino)),
                    hint,
                )
            });
            match agreed
                .min_by_key(|(support, hint)| (!self.is_entry(&hint.conclusion), support.len()))
            {
                Some((support, hint)) if self.is_entry(&hint.conclusion) => {
                    return Ok([plan.steps(support), vec![hint]].concat());
                }
                Some((support, hint)) => {
                    plan.note(&hint.conclusion.clone(), Reason::Agreed(hint), support)
                }
                None if plan.crowd() || plan.try_out(solver)? => {}
                None => return Ok(plan.steps(0..plan.reasons.len())),
            }
        }
    }
}

impl Plan<'_> {
    /// What it takes to rule out those of an item's placements that are in the way.
    fn support(&self, item: usize, is_in_the_way: impl Fn(Domino) -> bool) -> Support {
        let ways = self.start.ways[item]
            .iter()
            .filter(|&&option| is_in_the_way(self.start.placement(option)));
        ways.flat_map(|option| &self.supports[option.index()])
            .copied()
            .collect()
    }

    fn note(&mut self, conclusion: &Conclusion, reason: Reason, mut support: Support) {
        support.insert(self.reasons.len());
        self.reasons.push(reason);
        for &option in self
            .now
            .open
            .iter()
            .filter(|&&option| !conclusion.allows(self.now.placement(option)))
        {
            self.supports[option.index()].clone_from(&support);
        }
        self.now.apply(conclusion);
    }

    /// Rules out every placement that crowds out an item, each for its simplest reason. Tells whether there was any.
    fn crowd(&mut self) -> bool {
        let supported = |(item, option): (usize, OptionId)| {
            let domino = self.now.placement(option);
            (
                item,
                domino,
                self.support(item, |way| Conclusion::Laid(domino).allows(way)),
            )
        };
        let mut round = Vec::from_iter(self.now.crowding().map(supported));
        round.sort_by_key(|(_, domino, support)| (*domino, support.len()));
        round.dedup_by_key(|(_, domino, _)| *domino);
        round.sort_by_key(|(item, ..)| *item);
        let before = self.reasons.len();
        for (item, domino, support) in round {
            self.note(
                &Conclusion::RuledOut(vec![domino]),
                Reason::Crowds(item, domino),
                support,
            );
        }
        self.reasons.len() > before
    }

    /// Tries the placements of an item that has few. Tells whether any has failed.
    fn try_out(&mut self, solver: &mut Solver) -> Result<bool, Error> {
        let mut items =
            Vec::from_iter((0..self.now.ways.len()).filter(|&item| self.now.ways[item].len() > 1));
        items.sort_by_cached_key(|&item| {
            self.now.ways[item].len() + self.support(item, |_| true).len()
        });
        let failed = self.now.trial(&items, solver)?;
        for &domino in &failed {
            self.note(
                &Conclusion::RuledOut(vec![domino]),
                Reason::Fails(domino),
                Support::new(),
            );
        }
        Ok(!failed.is_empty())
    }

    /// A step for each of these reasons, or for each run of placements that crowd out the same item.
    fn steps(&self, wanted: impl IntoIterator<Item = usize>) -> Vec<Hint> {
        let reasons = Vec::from_iter(wanted.into_iter().map(|at| &self.reasons[at]));
        let runs = reasons.chunk_by(
            |a, b| matches!((a, b), (Reason::Crowds(a, _), Reason::Crowds(b, _)) if a == b),
        );
        let step = |run: &[&Reason]| match *run[0] {
            Reason::Agreed(ref hint) => hint.clone(),
            Reason::Crowds(item, _) => {
                let crowding = |reason: &&Reason| {
                    if let Reason::Crowds(_, it) = reason {
                        Some(*it)
                    } else {
                        None
                    }
                };
                let dominoes = Vec::from_iter(run.iter().filter_map(crowding));
                let text = format!(
                    "rule out {}: {} would leave no way to {}",
                    Vec::from_iter(dominoes.iter().map(Domino::to_string)).join(", "),
                    if dominoes.len() == 1 { "it" } else { "each" },
                    self.start.needs[item].goal()
                );
                Hint {
                    rule: Rule::Crowding,
                    conclusion: Conclusion::RuledOut(dominoes),
                    text,
                }
            }
            Reason::Fails(domino) => Hint {
                rule: Rule::Trial,
                conclusion: Conclusion::RuledOut(vec![domino]),
                text: format!("try {domino}: it ends in a contradiction"),
            },
        };
        runs.map(step).collect()
    }
}
