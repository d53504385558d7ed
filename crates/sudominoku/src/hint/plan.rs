//! The short way to the next digit or join, where some placements must be ruled out first.
//!
//! The planner rules out all that it can, round by round, and notes for each placement which reasons that took. It stops once
//! some item gives an entry. Of those entries it takes the one that rests on the fewest reasons, and tells only these.

use std::collections::BTreeSet;

use dlx_solver::{Error, Solver};

use super::deduction::{Deduction, Grounds};
use super::notes::Notes;
use super::{Conclusion, Rule};
use crate::Domino;

/// Why some placements are ruled out.
enum Reason {
    /// They go against something on which all the placements of an item agree.
    Agreed(Deduction),
    /// The domino would leave no way for the item.
    Crowds { item: usize, domino: Domino },
    /// A search from the domino ends in a contradiction.
    Fails(Domino),
}

impl Reason {
    fn crowds_out_same_item(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Crowds { item, .. }, Self::Crowds { item: other, .. }) => item == other,
            _ => false,
        }
    }
}

/// Positions in the list of reasons. Each reason rests on earlier ones only.
type Support = BTreeSet<usize>;

/// A domino that would leave no way for an item, once the reasons of the support are known.
struct Crowder {
    item: usize,
    domino: Domino,
    support: Support,
}

struct Planner<'a> {
    start: &'a Notes,
    now: Notes,
    reasons: Vec<Reason>,
    /// For each placement that has been ruled out since the start, the reasons that this takes.
    supports: Vec<Support>,
}

impl Notes {
    /// The steps up to the next entry. If there is none to be had, they are all that can be established.
    pub fn plan(&self, solver: &mut Solver) -> Result<Vec<Deduction>, Error> {
        let mut planner = Planner {
            start: self,
            now: self.clone(),
            reasons: Vec::new(),
            supports: vec![Support::new(); self.encoding.problem().option_count()],
        };
        loop {
            if let Some((deduction, support)) = planner.best_agreement() {
                if self.is_entry(&deduction.conclusion) {
                    let mut steps = planner.steps(support);
                    steps.push(deduction);
                    return Ok(steps);
                }
                let conclusion = deduction.conclusion.clone();
                planner.note(&conclusion, Reason::Agreed(deduction), support);
                continue;
            }

            let known = planner.reasons.len();
            planner.rule_out_crowders();
            if planner.reasons.len() == known {
                planner.rule_out_by_trial(solver)?;
            }
            if planner.reasons.len() == known {
                return Ok(planner.steps(0..known));
            }
        }
    }
}

impl Planner<'_> {
    /// The reasons that rule out those of an item's placements that are in the way.
    fn support(&self, item: usize, is_in_the_way: impl Fn(Domino) -> bool) -> Support {
        self.start.ways[item]
            .iter()
            .filter(|&&option| is_in_the_way(self.start.placement(option)))
            .flat_map(|option| &self.supports[option.index()])
            .copied()
            .collect()
    }

    /// The agreement that rests on the fewest reasons. One that gives an entry goes before any other.
    fn best_agreement(&self) -> Option<(Deduction, Support)> {
        let supported = self.now.agreements().map(|(item, deduction)| {
            let support = self.support(item, |domino| !deduction.conclusion.allows(domino));
            (deduction, support)
        });
        supported.min_by_key(|(deduction, support)| {
            (!self.start.is_entry(&deduction.conclusion), support.len())
        })
    }

    /// Adds a reason, which with its support rules out all that the conclusion does not allow.
    fn note(&mut self, conclusion: &Conclusion, reason: Reason, mut support: Support) {
        support.insert(self.reasons.len());
        self.reasons.push(reason);
        for &option in &self.now.open {
            if !conclusion.allows(self.now.placement(option)) {
                self.supports[option.index()].clone_from(&support);
            }
        }
        self.now.apply(conclusion);
    }

    /// Rules out every placement that crowds out an item, each for its simplest reason.
    fn rule_out_crowders(&mut self) {
        let mut crowders = Vec::new();
        for (item, option) in self.now.crowding() {
            let domino = self.now.placement(option);
            let support = self.support(item, |way| Conclusion::Laid(domino).allows(way));
            crowders.push(Crowder {
                item,
                domino,
                support,
            });
        }
        crowders.sort_by_key(|crowder| (crowder.domino, crowder.support.len()));
        crowders.dedup_by_key(|crowder| crowder.domino);

        // The crowders of one item are told in one step, so they must be neighbours.
        crowders.sort_by_key(|crowder| crowder.item);
        for Crowder {
            item,
            domino,
            support,
        } in crowders
        {
            let conclusion = Conclusion::RuledOut(vec![domino]);
            self.note(&conclusion, Reason::Crowds { item, domino }, support);
        }
    }

    /// Tries the placements of an item that has few, and rules out those that fail.
    fn rule_out_by_trial(&mut self, solver: &mut Solver) -> Result<(), Error> {
        let ways = &self.now.ways;
        let mut items = Vec::from_iter((0..ways.len()).filter(|&item| ways[item].len() > 1));
        items.sort_by_cached_key(|&item| ways[item].len() + self.support(item, |_| true).len());

        for domino in self.now.trial(&items, solver)? {
            let conclusion = Conclusion::RuledOut(vec![domino]);
            self.note(&conclusion, Reason::Fails(domino), Support::new());
        }
        Ok(())
    }

    /// A step for each of these reasons, or for each run of placements that crowd out the same item.
    fn steps(&self, wanted: impl IntoIterator<Item = usize>) -> Vec<Deduction> {
        let reasons = Vec::from_iter(wanted.into_iter().map(|at| &self.reasons[at]));
        let runs = reasons.chunk_by(|a, b| a.crowds_out_same_item(b));
        runs.map(|run| match *run[0] {
            Reason::Agreed(ref deduction) => deduction.clone(),
            Reason::Crowds { item, .. } => self.crowding_step(item, run),
            Reason::Fails(domino) => Deduction {
                rule: Rule::Trial,
                conclusion: Conclusion::RuledOut(vec![domino]),
                text: format!("try {domino}: it ends in a contradiction"),
                grounds: Grounds::Nowhere,
            },
        })
        .collect()
    }

    fn crowding_step(&self, item: usize, run: &[&Reason]) -> Deduction {
        let mut dominoes = Vec::new();
        for reason in run {
            if let Reason::Crowds { domino, .. } = reason {
                dominoes.push(*domino);
            }
        }

        let need = self.start.needs[item];
        let list = Vec::from_iter(dominoes.iter().map(Domino::to_string)).join(", ");
        let pronoun = if dominoes.len() == 1 { "it" } else { "each" };
        Deduction {
            rule: Rule::Crowding,
            conclusion: Conclusion::RuledOut(dominoes),
            text: format!(
                "rule out {list}: {pronoun} would leave no way to {}",
                need.goal()
            ),
            grounds: Grounds::of_need(need),
        }
    }
}
