//! Branch and bound on the relaxation.
//!
//! At each node the tree propagates, solves the relaxation from its parent's basis, fixes the options whose
//! reduced costs exceed the gap, and branches. It plunges into one child while that looks promising, and
//! then goes to the open node with the least bound.
//!
//! This file has the loop over the nodes, and [`expand`] has what happens at one whose relaxation is solved.

mod branch;
mod cutting;
mod expand;
mod incumbent;
mod listing;
mod open_nodes;
mod proving;
mod root;

use std::sync::Arc;

use self::branch::PseudoCosts;
use self::cutting::Cutting;
pub(crate) use self::incumbent::Incumbent;
use self::incumbent::NO_CEILING;
use self::listing::Listing;
pub(crate) use self::open_nodes::OpenNodes;
use self::open_nodes::{Fixings, Node};
pub(crate) use self::root::Root;
use crate::engine::Meter;
use crate::lp::{LpObjective, Relaxation, Solved};
use crate::problem::{ItemId, OptionId, Problem};
use crate::propagate::{Constraints, Literal, Propagator, tightened};
use crate::tuning::Tuning;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// For a solution soon: depth first, always taking the option that the relaxation wants most.
    Dive,
    /// For a small proof. `listing` says whether `bits` may finish nodes.
    Prove { listing: bool },
}

type ItemWeights = Vec<(ItemId, i64)>;

#[derive(Clone)]
pub(crate) struct Tree {
    mode: Mode,
    tuning: Tuning,
    state: Propagator,
    relaxation: Relaxation,
    pseudo_costs: PseudoCosts,
    listing: Listing,
    cutting: Cutting,
    pub root: Option<Arc<Root>>,
    /// The latest ceiling for which the root has ruled out options.
    applied_ceiling: i128,
    /// The latest ceiling for which a restart has been considered.
    considered_ceiling: i128,
    /// The node whose relaxation is being solved.
    current: Option<Node>,
    pub open: OpenNodes,
    /// Nodes that go before the open ones, depth first.
    stack: Vec<Node>,
    /// How many open nodes its copies on other threads have.
    pub elsewhere: usize,
    /// The variables that are not 0 in the latest fractional solution, with their values.
    pub support: Vec<(u32, f64)>,
    /// The nodes that it has solved.
    nodes: u64,
    /// How often it has left off plunging.
    pub jumps: u64,
    /// Whether its very first relaxation had no solution.
    is_short: bool,
    /// The effort that its parts do not count themselves, such as that of the trees which it has replaced.
    earlier: Meter,
    /// The work up to the end of the root.
    root_work: u64,
}

impl Tree {
    /// `None` if there is plainly no solution.
    pub fn new(
        problem: &Problem,
        constraints: Arc<Constraints>,
        mode: Mode,
        tuning: &Tuning,
        incumbent: &dyn Incumbent,
    ) -> Option<Self> {
        let mut earlier = Meter::default();
        let state = tightened(problem, constraints, &mut earlier.work)?;
        let objective = match incumbent.unit() {
            Some(unit) => LpObjective::of(problem, &state.constraints, unit),
            None => LpObjective::new(&state.constraints, |_| 0),
        };
        let relaxation = Relaxation::new(state.constraints.clone(), objective);
        let mut tree = Self {
            stack: Vec::new(),
            mode,
            tuning: *tuning,
            relaxation,
            state,
            pseudo_costs: PseudoCosts::default(),
            listing: Listing::default(),
            cutting: if mode == Mode::Dive {
                Cutting::Done
            } else {
                Cutting::Later
            },
            root: None,
            current: None,
            applied_ceiling: i128::MAX,
            considered_ceiling: NO_CEILING,
            open: OpenNodes::default(),
            support: Vec::new(),
            nodes: 0,
            jumps: 0,
            elsewhere: 0,
            is_short: false,
            earlier,
            root_work: 0,
        };
        let top = Node::top(tree.relaxation.floor(), tree.reason_of_bound());
        tree.stack.push(top);
        Some(tree)
    }

    /// What holds at the top, until it has begun.
    pub fn top(&self) -> &Propagator {
        &self.state
    }

    pub fn meter(&self) -> Meter {
        Meter {
            nodes: self.earlier.nodes + self.nodes + self.listing.meter.nodes,
            work: self.earlier.work
                + self.state.meter.work
                + self.relaxation.simplex.work
                + self.listing.meter.work,
        }
    }

    pub fn has_root(&self) -> bool {
        self.root.is_some()
    }

    pub fn has_branched(&self) -> bool {
        self.open.len() + self.elsewhere > 0
    }

    /// No solution that has yet to be offered costs less. `None` once there is no such solution.
    pub fn bound(&self) -> Option<i128> {
        let others = self.stack.iter().chain(&self.current);
        let bounds = others.map(Node::least_cost);
        bounds.chain(self.open.bound()).min()
    }

    /// Searches for about this much work, and tells whether the tree is exhausted. It also pauses once it has a new root.
    pub fn advance(&mut self, problem: &Problem, work: u64, incumbent: &mut dyn Incumbent) -> bool {
        let until = self.meter().work.saturating_add(work);
        let had_root = self.has_root();
        while self.meter().work < until && self.has_root() == had_root {
            let Some(node) = self.current.take() else {
                let Some(next) = self.stack.pop().or_else(|| self.open.pop()) else {
                    break;
                };
                self.jump_to(next, incumbent);
                continue;
            };

            let work_left = until - self.meter().work;
            match self.relaxation.solve(work_left, incumbent.ceiling()) {
                Solved::Hopeless => self.close(&node, self.reason_of_bound().as_deref()),
                Solved::Infeasible => {
                    self.is_short = self.nodes == 0 && self.state.constraints.cuts == 0;
                    self.close(&node, self.reason_of_ray().as_deref());
                }
                Solved::Bounded => self.expand(problem, node, incumbent),
                Solved::Unfinished => {
                    self.pause_at(node);
                    break;
                }
            }
        }
        self.bound().is_none()
    }

    /// Keeps a node whose relaxation is unfinished. The first can take long, so it shows a bound each time that the work has doubled.
    fn pause_at(&mut self, mut node: Node) {
        let is_first = self.nodes == 0;
        if self.mode != Mode::Dive && is_first && self.meter().work > 2 * self.root_work {
            let bound = self.relaxation.update_bound();
            node.raise(bound, self.reason_of_bound());
            self.root_work = self.meter().work;
        }
        self.current = Some(node);
    }

    /// Forgets its nodes. It may be given the top one to search again.
    fn replant(&mut self, top: Option<Node>) {
        self.root = None;
        self.current = None;
        self.pseudo_costs = PseudoCosts::default();
        self.open = OpenNodes::default();
        self.stack.clear();
        if let Some(top) = top {
            self.stack.push(top);
        }
    }

    /// A copy with no nodes, for another thread.
    pub fn fork(&self) -> Self {
        Self {
            current: None,
            open: OpenNodes::default(),
            stack: Vec::new(),
            ..self.clone()
        }
    }

    /// If a shortage is why the tree is exhausted, gives its weights and the constraints that it holds for.
    pub fn shortage(&self, problem: &Problem) -> Option<(ItemWeights, Arc<Constraints>)> {
        if !self.is_short {
            return None;
        }
        let constraints = &self.state.constraints;
        let weights = constraints.by_item(self.relaxation.ray());
        let narrowed = constraints.narrowed(problem, |variable| self.state.value(variable), &[]);
        Some((weights, narrowed))
    }

    /// Takes in options that are in no solution that is still wanted.
    pub fn rule_out(&mut self, options: &[OptionId]) {
        let variables = self.state.constraints.variables(options);
        let literals: Vec<Literal> = variables
            .map(|variable| Literal::new(variable, false))
            .collect();
        if literals
            .iter()
            .all(|&literal| self.state.holds_for_good(literal))
        {
            return;
        }
        // Fixing them goes back to the top, so the present node has to be entered again.
        if let Some(node) = self.current.take() {
            self.stack.push(node);
        }
        self.fix_for_good(literals);
    }

    /// Goes back to the top and makes literals true there. Tells whether any solution is left.
    fn fix_for_good(&mut self, literals: Vec<Literal>) -> bool {
        self.state.backtrack(0);
        let is_consistent = self.state.assume(literals);
        if !is_consistent {
            self.replant(None);
        }
        is_consistent
    }

    /// The literals that the root's reduced costs newly fix under this ceiling. It proves them too.
    fn new_root_fixings(&mut self, ceiling: i128) -> Vec<Literal> {
        let Some(root) = &self.root else {
            return Vec::new();
        };
        if ceiling >= self.applied_ceiling {
            return Vec::new();
        }
        self.applied_ceiling = ceiling;
        let mut literals = fixings(root.reduced.iter().copied(), ceiling - root.bound);
        literals.retain(|&literal| !self.state.holds_for_good(literal));
        self.prove_fixings(&literals, None, root.reason.as_deref());
        literals
    }

    /// Goes to a node by way of the top, unless it turns out to have no wanted solution.
    fn jump_to(&mut self, node: Node, incumbent: &dyn Incumbent) {
        self.jumps += 1;
        if node.bound > incumbent.ceiling() {
            self.close(&node, node.reason.as_deref());
            return;
        }
        let literals = self.new_root_fixings(incumbent.ceiling());
        let is_any_left = self.fix_for_good(literals);
        if !is_any_left {
            return;
        }

        self.state.open_level();
        let path = Fixings::chain(node.fixed.as_deref());
        let is_consistent = self
            .state
            .assume(path.flat_map(|fixed| fixed.literals.iter().copied()));
        if !is_consistent {
            self.close(&node, None);
            return;
        }
        if let Some(basis) = &node.basis {
            self.relaxation.start_from(basis);
        }
        self.enter(node);
    }

    /// Makes a node the current one. The propagator must be there already.
    fn enter(&mut self, node: Node) {
        self.relaxation.enter(|variable| self.state.value(variable));
        self.current = Some(node);
    }
}

/// Reduced-cost fixing: the literals that hold in every solution whose cost is within `gap` of the bound.
fn fixings(reduced: impl Iterator<Item = (u32, i128)>, gap: i128) -> Vec<Literal> {
    reduced
        .filter(|&(_, cost)| cost.abs() > gap)
        .map(|(variable, cost)| Literal::new(variable, cost < 0))
        .collect()
}
