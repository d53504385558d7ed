//! Dividing a case into cases of which no two are images of each other.
//!
//! To count, it takes a *focus*: the options of one item, or one orbit of options. Each solution has some subset of the focus, so the
//! subsets, up to symmetry, are the cases. They are grown an option at a time, by one option of each orbit, and those with
//! the same canonical form are merged. A subset of `k` options is reached `k` times, once from each that lacks one, so the weights
//! of that round are divided by `k`.
//!
//! Where one solution is enough, there is less to keep: either it has one chosen option of an orbit, or it has none of that
//! orbit (orbital branching).
//!
//! A *pivot*, which is an exact item that every symmetry fixes, needs just a case for each size of orbit among its options.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::case::{Case, Node};
use super::finder::Finder;
use super::focus::{Focus, View};
use super::graph::{Form, Graph};
use super::group::Group;
use super::order::Order;
use super::sliced::Clock;
use crate::problem::{Count, OptionId, Problem, Subproblem};
use crate::propagate::{Constraints, Part, Propagator};
use crate::tuning::symmetry::{LARGE_GROUP, MOST_SUBSETS, SMALL_GROUP};

/// What the cases must keep.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Wanted {
    /// The number of solutions. Any symmetry of what is left of the problem will do, as it does for the next two.
    Count,
    Any,
    Cheapest,
    /// An image of each solution under the symmetries of the whole problem, with these assumptions.
    Classes(Subproblem),
}

pub(crate) struct Brancher {
    pub problem: Problem,
    pub wanted: Wanted,
}

/// The marks of options, by what has become of them.
pub(super) mod mark {
    pub const LIVE: u8 = 0;
    pub const IN_FOCUS: u8 = 1;
    pub const TAKEN: u8 = 2;
    pub const OUT: u8 = 3;
    /// This is added if that was assumed from the start.
    pub const ASSUMED: u8 = 2;
}

/// A subset of the focus that can still grow, with one option of each orbit that it can grow by, and the orbit's size.
struct Subset {
    node: Node,
    orbits: Vec<(OptionId, u64)>,
}

fn has(sorted: &[OptionId], option: OptionId) -> bool {
    sorted.binary_search(&option).is_ok()
}

impl Brancher {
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
        Graph::new(&self.problem, &mark, self.wanted == Wanted::Cheapest, clock).await
    }

    /// The number of symmetries of the problem as it was asked.
    pub async fn order(&self, assumed: &Subproblem, clock: &Clock) -> Order {
        Finder::new(&self.whole(assumed, &|_| mark::LIVE, clock).await, clock)
            .await
            .group()
            .await
            .order
    }

    async fn constraints(&self, part: &Subproblem, clock: &Clock) -> Arc<Constraints> {
        let constraints = Constraints::new(&self.problem, part);
        clock
            .spend(constraints.work() + 30 * self.problem.option_count() as u64)
            .await;
        Arc::new(constraints)
    }

    /// Adds the forced moves to a subproblem, and gives what they leave. `None` if they show that there is no solution.
    async fn settle(&self, part: &mut Subproblem, clock: &Clock) -> Option<Arc<Constraints>> {
        self.propagate(self.constraints(part, clock).await, part, clock)
            .await
    }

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
        Some(if is_same {
            constraints
        } else {
            self.constraints(part, clock).await
        })
    }

    async fn view(&self, constraints: Arc<Constraints>, focus: &[OptionId], clock: &Clock) -> View {
        let live = |option| {
            if has(focus, option) {
                mark::IN_FOCUS
            } else {
                mark::LIVE
            }
        };
        if let Wanted::Classes(assumed) = &self.wanted {
            let fate = |option| match option {
                _ if has(&constraints.options, option) => live(option),
                _ if has(&constraints.forced, option) => mark::TAKEN,
                _ => mark::OUT,
            };
            let graph = self.whole(assumed, &fate, clock).await;
            let options = constraints
                .options
                .iter()
                .map(|it| graph.options[it.index()])
                .collect();
            let rows = constraints
                .rows
                .iter()
                .map(|it| graph.items[it.item as usize])
                .collect();
            return View {
                constraints,
                graph,
                options,
                rows,
            };
        }
        let left = Part::whole(&self.problem, &constraints).problem;
        clock.spend(constraints.work()).await;
        let mark = |option: u32| live(constraints.options[option as usize]);
        let graph = Graph::new(&left, &mark, self.wanted == Wanted::Cheapest, clock).await;
        View {
            options: graph.options.clone(),
            rows: graph.items.clone(),
            constraints,
            graph,
        }
    }

    /// `None` if the case plainly has no solution.
    pub async fn examine(&self, mut case: Case, clock: &Clock) -> Option<Node> {
        let start = clock.work();
        let constraints = self.settle(&mut case.subproblem, clock).await?;
        Some(
            self.canonise(case, constraints, &[], start, clock)
                .await
                .node,
        )
    }

    async fn examine_all(&self, cases: Vec<Case>, clock: &Clock) -> Vec<Node> {
        let mut nodes = Vec::new();
        for case in cases {
            nodes.extend(self.examine(case, clock).await);
        }
        nodes
    }

    async fn canonise(
        &self,
        case: Case,
        constraints: Arc<Constraints>,
        focus: &[OptionId],
        start: u64,
        clock: &Clock,
    ) -> Subset {
        let view = self.view(constraints, focus, clock).await;
        let (mut group, form) = Finder::new(&view.graph, clock).await.canonise(None).await;
        let cost = if self.wanted == Wanted::Cheapest {
            view.constraints.base
        } else {
            0
        };
        let size = view.options.len();
        let order = view.order(&group);
        let node = Node {
            case,
            form,
            size,
            order,
            cost,
            effort: clock.work() - start,
        };
        Subset {
            node,
            orbits: view.orbits(focus, |vertex| group.orbits.leader(vertex)),
        }
    }

    /// Cases that together stand for this one. `None` if it has no branching that is worth trying.
    /// `greatest` is the size of the largest group that any case has had.
    pub async fn divide(&self, node: &Node, greatest: f64, clock: &Clock) -> Option<Vec<Node>> {
        let Node { case, order, .. } = node;
        let view = self
            .view(self.constraints(&case.subproblem, clock).await, &[], clock)
            .await;
        let mut group = if *order > 1.0 {
            Finder::new(&view.graph, clock).await.group().await
        } else {
            Group::new(&view.graph)
        };
        let is_counting = !matches!(self.wanted, Wanted::Any | Wanted::Cheapest);
        // Under a large group, the pieces of different cases merge, if they were all made by covering items. That takes
        // what is left alone: with the options taken, as classes need, few are alike.
        let is_small =
            *order <= SMALL_GROUP && !(self.wanted == Wanted::Count && greatest >= LARGE_GROUP);
        let Focus {
            is_pivot,
            options: focus,
            orbits,
        } = view.focus(&mut group, is_counting, is_small, clock).await?;
        let part = || case.subproblem.clone();
        let mut cases = if is_pivot {
            reached!("a pivot");
            let mut by_size = BTreeMap::<u64, BTreeSet<OptionId>>::new();
            for (option, size) in orbits {
                by_size
                    .entry(if is_counting { size } else { 1 })
                    .or_default()
                    .insert(option);
            }
            let held = |(size, kept): (u64, BTreeSet<OptionId>)| {
                let others = focus
                    .iter()
                    .copied()
                    .filter(|option| !kept.contains(option));
                Case::new(part().forbid(others), case.weight.times(&size.into()))
            };
            self.examine_all(by_size.into_iter().map(held).collect(), clock)
                .await
        } else if !is_counting {
            let parts = [
                part().force([focus[0]]),
                part().forbid(focus.iter().copied()),
            ];
            self.examine_all(parts.map(Case::from).into(), clock).await
        } else {
            let node = Node {
                case: case.clone(),
                form: Form::default(),
                size: 0,
                order: 0.0,
                cost: 0,
                effort: 0,
            };
            self.subsets(Subset { node, orbits }, &focus, clock).await?
        };
        let share = case.subproblem.share() / cases.len() as f64;
        cases
            .iter_mut()
            .for_each(|node| node.case.subproblem.set_share(share));
        Some(cases)
    }

    /// A case for each subset of the focus, up to symmetry. `None` if they are too many.
    async fn subsets(&self, empty: Subset, focus: &[OptionId], clock: &Clock) -> Option<Vec<Node>> {
        let mut cases = Vec::new();
        let mut growing = vec![empty];
        for size in 1_u64.. {
            // Those that can grow further, and those that cannot.
            let mut grown: [BTreeMap<Form, Subset>; 2] = Default::default();
            for Subset {
                node:
                    Node {
                        case: Case { subproblem, weight },
                        ..
                    },
                orbits,
            } in growing
            {
                let rest = focus
                    .iter()
                    .copied()
                    .filter(|&option| !has(subproblem.forced(), option));
                cases.extend(
                    self.examine(
                        Case::new(subproblem.clone().forbid(rest), weight.clone()),
                        clock,
                    )
                    .await,
                );
                for (option, images) in orbits {
                    let case = Case::new(
                        subproblem.clone().force([option]),
                        weight.times(&images.into()),
                    );
                    let Some(mut subset) = self.grow(case, focus, clock).await else {
                        continue;
                    };
                    let alike = &mut grown[usize::from(subset.orbits.is_empty())];
                    match alike.get_mut(&subset.node.form) {
                        Some(known) => known.node.merge(subset.node),
                        None => _ = alike.insert(std::mem::take(&mut subset.node.form), subset),
                    }
                    if size > 1 && cases.len() + grown[0].len() + grown[1].len() > MOST_SUBSETS {
                        reached!("too many subsets");
                        return None;
                    }
                }
            }
            // A subset with a solution has been reached in every way, so its weight divides. That of any other does not matter.
            let divide = |(form, mut subset): (Form, Subset)| {
                (subset.node.form, subset.node.case.weight) =
                    (form, subset.node.case.weight.over(&Count::from(size)));
                subset
            };
            let [open, full] = grown.map(|subsets| Vec::from_iter(subsets.into_iter().map(divide)));
            cases.extend(full.into_iter().map(|subset| subset.node));
            if open.is_empty() {
                break;
            }
            reached!("subsets of several options");
            growing = open;
        }
        Some(cases)
    }

    /// Forced moves wait until the subset is whole, since they could add to it.
    async fn grow(&self, case: Case, focus: &[OptionId], clock: &Clock) -> Option<Subset> {
        let start = clock.work();
        let mut settled = case.subproblem.clone();
        let constraints = self.constraints(&case.subproblem, clock).await;
        if focus
            .iter()
            .any(|&option| has(&constraints.options, option))
        {
            Propagator::new(constraints.clone())?;
            return Some(self.canonise(case, constraints, focus, start, clock).await);
        }
        let constraints = self.propagate(constraints, &mut settled, clock).await?;
        Some(
            self.canonise(
                Case::new(settled, case.weight),
                constraints,
                &[],
                start,
                clock,
            )
            .await,
        )
    }
}
