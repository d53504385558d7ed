//! Dividing a case into cases of which no two are images of each other.
//!
//! A count takes a *focus*: the options of one item, or one orbit of options. Each solution has some subset of the focus, so the
//! subsets, up to symmetry, are the cases. They are grown an option at a time, by one option of each orbit, and those with
//! the same canonical form are merged. A subset of `k` options is reached `k` times, once from each that lacks one, so the weights
//! of that round are divided by `k`.
//!
//! Where one solution is enough, two cases will do: either the solution has one chosen option of an orbit, or it has none of that
//! orbit. This is orbital branching (Ostrowski, Linderoth, Rossi and Smriglio, 2011).
//!
//! A *pivot* is an exact item that every symmetry fixes. It needs just a case for each size of orbit among its options.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::case::{Case, ExaminedCase};
use super::finder::Finder;
use super::focus::Focus;
use super::graph::{Form, Graph};
use super::group::Group;
use super::order::Order;
use super::residual::{OptionOrbit, Residual};
use super::sliced::Clock;
use crate::problem::{Count, OptionId, Problem, Subproblem};
use crate::propagate::{Constraints, Part, Propagator};
use crate::tuning::symmetry::{LARGE_GROUP, MOST_SUBSETS, SMALL_GROUP};

/// The work, for each option of the problem, of seeing whether a case still allows it.
const WORK_PER_OPTION: u64 = 30;

/// What the cases must keep.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Wanted {
    /// The number of solutions. Any symmetry of what is left of the problem will do.
    Count,
    /// One solution, if there is one. Here too any symmetry of what is left will do.
    Any,
    /// One of the cheapest solutions. Any symmetry of what is left will do, if it keeps the costs.
    Cheapest,
    /// An image of each solution under the symmetries of the whole problem, with these assumptions.
    Classes(Subproblem),
}

/// Examines and divides the cases of one problem.
pub(crate) struct Brancher {
    pub problem: Problem,
    pub wanted: Wanted,
}

/// The marks of options, by what has become of them. A symmetry maps an option only to one with the same mark.
pub(super) mod mark {
    pub const LIVE: u8 = 0;
    pub const IN_FOCUS: u8 = 1;
    pub const TAKEN: u8 = 2;
    pub const OUT: u8 = 3;
    /// This is added to `TAKEN` or `OUT` if the option was forced or forbidden from the start.
    pub const ASSUMED: u8 = 2;
}

/// A subset of the focus, as a case that forces its options.
struct Subset {
    node: ExaminedCase,
    /// The orbits of the options that it can grow by.
    orbits: Vec<OptionOrbit>,
}

/// The subsets of one size, with one of each form.
#[derive(Default)]
struct Round {
    can_grow: BTreeMap<Form, Subset>,
    cannot_grow: BTreeMap<Form, Subset>,
}

impl Round {
    fn len(&self) -> usize {
        self.can_grow.len() + self.cannot_grow.len()
    }

    /// The subset's form becomes its key, until [`weighed`] gives it back.
    fn add(&mut self, mut subset: Subset) {
        let by_form = if subset.orbits.is_empty() {
            &mut self.cannot_grow
        } else {
            &mut self.can_grow
        };
        if let Some(known) = by_form.get_mut(&subset.node.form) {
            known.node.merge(subset.node);
        } else {
            let form = std::mem::take(&mut subset.node.form);
            by_form.insert(form, subset);
        }
    }
}

/// Ends a round by dividing each weight by the `size` of the subsets.
///
/// A subset with a solution has been reached in every way, so its weight leaves no remainder. The weight of any other does not matter.
fn weighed(by_form: BTreeMap<Form, Subset>, size: u64) -> Vec<Subset> {
    let mut subsets = Vec::with_capacity(by_form.len());
    for (form, mut subset) in by_form {
        subset.node.form = form;
        subset.node.case.weight = subset.node.case.weight.over(&Count::from(size));
        subsets.push(subset);
    }
    subsets
}

fn has(sorted: &[OptionId], option: OptionId) -> bool {
    sorted.binary_search(&option).is_ok()
}

/// A case for each size of orbit, which holds the pivot to one option of each orbit of that size.
/// Only a count needs the weights, so any other query gets a single case.
fn pivot_cases(case: &Case, focus: &Focus, is_counting: bool) -> Vec<Case> {
    reached!("a pivot");
    let mut by_size = BTreeMap::<u64, BTreeSet<OptionId>>::new();
    for orbit in &focus.orbits {
        let size = if is_counting { orbit.size } else { 1 };
        by_size
            .entry(size)
            .or_default()
            .insert(orbit.representative);
    }

    let mut cases = Vec::new();
    for (size, kept) in by_size {
        let others = focus.options.iter().filter(|option| !kept.contains(option));
        let held = case.subproblem.clone().forbid(others.copied());
        cases.push(Case::new(held, case.weight.times(&size.into())));
    }
    cases
}

/// The two cases of orbital branching: with the first option of an orbit, and with none of it.
fn orbital_cases(case: &Case, orbit: &[OptionId]) -> Vec<Case> {
    let with_first = case.subproblem.clone().force([orbit[0]]);
    let with_none = case.subproblem.clone().forbid(orbit.iter().copied());
    vec![with_first.into(), with_none.into()]
}

impl Brancher {
    fn is_priced(&self) -> bool {
        self.wanted == Wanted::Cheapest
    }

    /// The graph of the whole problem with some assumptions, and with what has since become of each option.
    pub(super) async fn whole(
        &self,
        assumed: &Subproblem,
        fate: &(dyn Fn(OptionId) -> u8 + Sync),
        clock: &Clock,
    ) -> Graph {
        let mark = |option| match OptionId(option) {
            option if has(assumed.forced(), option) => mark::TAKEN + mark::ASSUMED,
            option if has(assumed.forbidden(), option) => mark::OUT + mark::ASSUMED,
            option => fate(option),
        };
        Graph::new(&self.problem, &mark, self.is_priced(), clock).await
    }

    /// The number of symmetries of the problem as it was asked.
    pub async fn order(&self, assumed: &Subproblem, clock: &Clock) -> Order {
        let graph = self.whole(assumed, &|_| mark::LIVE, clock).await;
        let mut finder = Finder::new(&graph, clock).await;
        finder.group().await.order
    }

    async fn constraints(&self, part: &Subproblem, clock: &Clock) -> Arc<Constraints> {
        let constraints = Constraints::new(&self.problem, part);
        let work = constraints.work() + WORK_PER_OPTION * self.problem.option_count() as u64;
        clock.spend(work).await;
        Arc::new(constraints)
    }

    /// Adds the forced moves to a subproblem that has these constraints, and gives the constraints that are left.
    /// `None` if the moves show that there is no solution.
    async fn propagate(
        &self,
        constraints: Arc<Constraints>,
        part: &mut Subproblem,
        clock: &Clock,
    ) -> Option<Arc<Constraints>> {
        let state = Propagator::new(constraints.clone())?;
        clock.spend(state.meter.work).await;

        let forced = constraints.chosen(|variable| state.value(variable) == Some(true));
        let is_same = forced.len() == part.forced().len();
        *part = Subproblem::new()
            .force(forced)
            .forbid(part.forbidden().iter().copied())
            .with_share(part.share());
        if is_same {
            return Some(constraints);
        }
        Some(self.constraints(part, clock).await)
    }

    /// Draws what is left of a case as a graph, in which the options of the focus are marked.
    async fn residual(
        &self,
        constraints: Arc<Constraints>,
        focus: &[OptionId],
        clock: &Clock,
    ) -> Residual {
        let live_mark = |option| {
            if has(focus, option) {
                mark::IN_FOCUS
            } else {
                mark::LIVE
            }
        };

        // Classes are those under the symmetries of the whole problem, so its graph keeps the options that are decided.
        if let Wanted::Classes(assumed) = &self.wanted {
            let fate = |option| {
                if has(&constraints.options, option) {
                    live_mark(option)
                } else if has(&constraints.forced, option) {
                    mark::TAKEN
                } else {
                    mark::OUT
                }
            };
            let graph = self.whole(assumed, &fate, clock).await;
            return Residual::within_whole(constraints, graph);
        }

        let left = Part::whole(&self.problem, &constraints).problem;
        clock.spend(constraints.work()).await;
        let mark = |option: u32| live_mark(constraints.options[option as usize]);
        let graph = Graph::new(&left, &mark, self.is_priced(), clock).await;
        Residual::by_itself(constraints, graph)
    }

    /// Makes a case's forced moves, and finds its form. `None` if it plainly has no solution.
    pub async fn examine(&self, mut case: Case, clock: &Clock) -> Option<ExaminedCase> {
        let start = clock.work();
        let constraints = self.constraints(&case.subproblem, clock).await;
        let constraints = self
            .propagate(constraints, &mut case.subproblem, clock)
            .await?;
        let subset = self.canonise(case, constraints, &[], start, clock).await;
        Some(subset.node)
    }

    async fn examine_all(&self, cases: Vec<Case>, clock: &Clock) -> Vec<ExaminedCase> {
        let mut nodes = Vec::new();
        for case in cases {
            if let Some(node) = self.examine(case, clock).await {
                nodes.push(node);
            }
        }
        nodes
    }

    /// Finds the form of a case, and the orbits of what it leaves of the focus. The clock showed `start` when work on the case began.
    async fn canonise(
        &self,
        case: Case,
        constraints: Arc<Constraints>,
        focus: &[OptionId],
        start: u64,
        clock: &Clock,
    ) -> Subset {
        let residual = self.residual(constraints, focus, clock).await;
        let mut finder = Finder::new(&residual.graph, clock).await;
        let (mut group, form) = finder.canonise(None).await;

        let cost = if self.is_priced() {
            residual.constraints.base
        } else {
            0
        };
        let node = ExaminedCase {
            case,
            form,
            size: residual.options.len(),
            order: residual.order(&group),
            cost,
            effort: clock.work() - start,
        };
        let orbits = residual.orbits(focus, |vertex| group.orbits.leader(vertex));
        Subset { node, orbits }
    }

    /// Cases that together stand for this one. `None` if it has no branching that is worth trying.
    /// `greatest` is the size of the largest group that any case has had.
    pub async fn divide(
        &self,
        node: &ExaminedCase,
        greatest: f64,
        clock: &Clock,
    ) -> Option<Vec<ExaminedCase>> {
        let case = &node.case;
        let constraints = self.constraints(&case.subproblem, clock).await;
        let residual = self.residual(constraints, &[], clock).await;
        let mut group = if node.order > 1.0 {
            Finder::new(&residual.graph, clock).await.group().await
        } else {
            Group::new(&residual.graph)
        };

        let is_counting = !matches!(self.wanted, Wanted::Any | Wanted::Cheapest);
        // Under a large group, the pieces of different cases merge, if they were all made by covering items. But they only merge
        // when a form shows nothing but what is left. The forms for classes also show the options taken, so few are alike.
        let pieces_merge = self.wanted == Wanted::Count && greatest >= LARGE_GROUP;
        let is_small = node.order <= SMALL_GROUP && !pieces_merge;
        let focus = Focus::choose(&residual, &mut group, is_counting, is_small, clock).await?;

        let mut children = if focus.is_pivot {
            let cases = pivot_cases(case, &focus, is_counting);
            self.examine_all(cases, clock).await
        } else if is_counting {
            self.subsets(case, focus, clock).await?
        } else {
            let cases = orbital_cases(case, &focus.options);
            self.examine_all(cases, clock).await
        };

        let share = case.subproblem.share() / children.len() as f64;
        for child in &mut children {
            child.case.subproblem.set_share(share);
        }
        Some(children)
    }

    /// A case for each subset of the focus, up to symmetry. `None` if they are too many.
    async fn subsets(
        &self,
        whole: &Case,
        focus: Focus,
        clock: &Clock,
    ) -> Option<Vec<ExaminedCase>> {
        let mut cases = Vec::new();
        // Each subset that can grow, with the orbits that it can grow by. The first is the empty one.
        let mut growing = vec![(whole.clone(), focus.orbits)];
        let focus = &focus.options;

        for size in 1_u64.. {
            let mut round = Round::default();
            for (case, orbits) in growing {
                // One case is that the subset grows no further.
                let is_outside = |option: &OptionId| !has(case.subproblem.forced(), *option);
                let rest = focus.iter().copied().filter(is_outside);
                let closed = Case::new(case.subproblem.clone().forbid(rest), case.weight.clone());
                if let Some(node) = self.examine(closed, clock).await {
                    cases.push(node);
                }

                for orbit in orbits {
                    let larger = case.subproblem.clone().force([orbit.representative]);
                    let weight = case.weight.times(&orbit.size.into());
                    let Some(subset) = self.grow(Case::new(larger, weight), focus, clock).await
                    else {
                        continue;
                    };
                    round.add(subset);
                    if size > 1 && cases.len() + round.len() > MOST_SUBSETS {
                        reached!("too many subsets");
                        return None;
                    }
                }
            }

            let full = weighed(round.cannot_grow, size);
            cases.extend(full.into_iter().map(|subset| subset.node));
            if round.can_grow.is_empty() {
                break;
            }
            reached!("subsets of several options");
            let open = weighed(round.can_grow, size).into_iter();
            growing = open
                .map(|subset| (subset.node.case, subset.orbits))
                .collect();
        }
        Some(cases)
    }

    /// Examines a subset that has just gained an option. `None` if it plainly has no solution.
    async fn grow(&self, mut case: Case, focus: &[OptionId], clock: &Clock) -> Option<Subset> {
        let start = clock.work();
        let constraints = self.constraints(&case.subproblem, clock).await;

        let can_grow = focus
            .iter()
            .any(|&option| has(&constraints.options, option));
        if can_grow {
            // Forced moves could add to the subset, so they wait until it is whole. Here propagation only looks for a conflict.
            Propagator::new(constraints.clone())?;
            return Some(self.canonise(case, constraints, focus, start, clock).await);
        }

        let constraints = self
            .propagate(constraints, &mut case.subproblem, clock)
            .await?;
        Some(self.canonise(case, constraints, &[], start, clock).await)
    }
}
