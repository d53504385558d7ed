//! How strategies get into a search. The search describes itself to a [`Portfolio`], which answers
//! with the strategies to enrol. So the search need not know any technique.

use std::cell::Cell;
use std::sync::Arc;

use super::aim::Aim;
use super::settings::Settings;
use super::stats::Technique;
use super::strategy::Strategy;
use crate::engine::{Engine, Searcher};
use crate::problem::{Problem, Scope, Subproblem};
use crate::propagate::Constraints;
use crate::schedule::Outlook;
use crate::tuning::schedule::SIDELINE;

/// Says which strategies a search gets.
pub(crate) trait Portfolio: Send + Sync {
    /// The strategies that join at this intake.
    fn entrants(&self, intake: Intake, query: &Query<'_>) -> Vec<Entrant>;

    /// The strategy that takes over a part which has been [reduced](super::Standing::Reduced) to these constraints.
    fn successor(&self, constraints: Arc<Constraints>, query: &Query<'_>) -> Entrant;

    /// A part as constraints, for the strategies that work on those.
    fn constraints(&self, problem: &Problem, part: &Subproblem) -> Constraints;
}

/// When a strategy is enrolled.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Intake {
    /// At the start.
    Opening,
    /// Once no strategy has the lead, so that a small problem never pays for these strategies. There
    /// is such an intake again for each later part of the scope.
    Reinforcement,
}

/// What a portfolio is told of a search.
pub(crate) struct Query<'a> {
    pub scope: Scope<'a>,
    pub settings: &'a Settings,
    pub aim: &'a Aim,
    pub engine: Engine,
    /// An engine from an earlier search, for a strategy that can use one.
    pub spare: Cell<Option<Box<Searcher>>>,
}

/// A strategy that is to be enrolled.
pub(crate) struct Entrant {
    pub strategy: Box<dyn Strategy>,
    pub role: Role,
    pub outlook: Outlook,
    /// The work of its first turn.
    pub building: u64,
}

/// What a strategy is in a search for. Its copies have the same role.
#[derive(Clone, Copy)]
pub(crate) struct Role {
    pub technique: Technique,
    pub lifespan: Lifespan,
    /// Whether it gets only a small share, because it ignores something that the query is about.
    pub is_sideline: bool,
    /// Whether it starts with the lead. It holds off the reinforcements for as long as it
    /// [keeps](super::strategy::Report::keeps_lead) that.
    pub leads: bool,
    /// How many standard ticks one tick of its work lasts.
    pub tick: f64,
}

/// How long a strategy stays in a search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lifespan {
    /// It stays until it is known whether the present part of the scope has a solution.
    UntilDecided,
    /// It stays until the present part is done.
    OnePart,
    /// It works on all parts, so when it is exhausted the query is too.
    WholeQuery,
}

impl Role {
    /// The share of the work for a strategy with this outlook. A sideline that `is_paying` its way
    /// gets as much as any other strategy.
    pub fn share(self, outlook: Outlook, is_paying: bool) -> f64 {
        let share = if !self.is_sideline || is_paying {
            outlook.share()
        } else if outlook == Outlook::Good {
            // A sideline gets more than usual only when it is about to finish.
            Outlook::Fair.share() * SIDELINE
        } else {
            outlook.share() * SIDELINE
        };
        share / self.tick
    }
}
