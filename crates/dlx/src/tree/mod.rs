//! Branch and bound on the relaxation.
//!
//! At each node it propagates, solves the relaxation from its parent's basis, fixes the options whose
//! reduced costs exceed the gap, and branches. It plunges into one child while that looks promising, and
//! then goes to the open node with the least bound.

mod branch;
mod incumbent;
mod listing;
mod root;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use self::branch::{Candidate, PseudoCosts, Question};
pub(crate) use self::incumbent::Incumbent;
use self::listing::{Attempt, Listing};
use crate::engine::steps::Meter;
use crate::lp::Basis;
use crate::lp::{ONE, Relaxation, Solved};
use crate::problem::{OptionId, Problem};
use crate::propagate::Constraints;
use crate::propagate::presolve;
use crate::propagate::{Literal, Propagator};
use crate::tuning::Tuning;
use crate::tuning::tree::{PLUNGE, WHOLE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// For a solution soon: depth first, always taking the option that the relaxation wants most.
    Dive,
    /// For a small proof. `listing` says whether `bits` may finish nodes.
    Prove { listing: bool },
}

/// The literals of a node that its ancestors do not have.
struct Fixed {
    literals: Vec<Literal>,
    parent: Option<Arc<Fixed>>,
}

/// A long chain must not be dropped by recursion.
impl Drop for Fixed {
    fn drop(&mut self) {
        while let Some(mut parent) = self.parent.take().and_then(Arc::into_inner) {
            self.parent = parent.parent.take();
        }
    }
}

#[derive(Clone)]
struct Node {
    bound: i128,
    fixed: Option<Arc<Fixed>>,
    basis: Option<Arc<Basis>>,
    /// The question and the answer that lead here, and the objective before them.
    branch: Option<(Candidate, bool, f64)>,
}

/// The relaxation of the root, which rules out more options each time that the cutoff falls.
#[derive(Clone)]
struct Root {
    pub bound: i128,
    pub prices: Vec<i128>,
    pub reduced: Vec<(u32, i128)>,
    pub basis: Basis,
    /// The latest ceilings for which that has been done, and for which a restart has been considered.
    applied: i128,
    pub considered: i128,
}

#[derive(Clone)]
pub(crate) struct Tree {
    mode: Mode,
    tuning: Tuning,
    state: Propagator,
    relaxation: Relaxation,
    pseudo_costs: PseudoCosts,
    listing: Listing,
    root: Option<Root>,
    /// The node whose relaxation is being solved.
    current: Option<Node>,
    /// Open nodes, by bound and then newest first; and those that go before them, depth first.
    open: BTreeMap<(i128, Reverse<u64>), Node>,
    stack: Vec<Node>,
    filed: u64,
    /// The options of the latest fractional solution.
    pub support: Vec<(u32, f64)>,
    /// The nodes that it has solved, and how often it has left off plunging.
    nodes: u64,
    pub jumps: u64,
    /// In a fork, how many of its nodes the tree has counted.
    gathered: u64,

    /// The effort of the trees that this one has replaced, and the work up to the end of the root.
    earlier: Meter,
    pub root_work: u64,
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
        let state = presolve(problem, constraints, &mut earlier.work)?;
        Some(Self {
            mode,
            tuning: *tuning,
            relaxation: Relaxation::new(state.constraints.clone(), |option| incumbent.cost(option)),
            state,
            pseudo_costs: PseudoCosts::default(),
            listing: Listing::default(),
            root: None,
            current: None,
            open: BTreeMap::new(),
            stack: vec![Node { bound: 0, fixed: None, basis: None, branch: None }],
            support: Vec::new(),
            nodes: 0,
            jumps: 0,
            gathered: 0,
            filed: 0,
            earlier,
            root_work: 0,
        })
    }

    pub fn constraints(&self) -> &Constraints {
        &self.state.constraints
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

    pub fn open_nodes(&self) -> usize {
        self.open.len() + self.stack.len()
    }

    /// No solution that has yet to be offered costs less. `None` once there is no such solution.
    pub fn bound(&self) -> Option<u128> {
        let nodes = self.open.values().take(1).chain(&self.stack).chain(&self.current);
        nodes.map(|node| (node.bound.max(0) as u128).div_ceil(ONE as u128)).min()
    }

    /// Searches for about this much work, and tells whether the tree is exhausted.
    pub fn advance(&mut self, problem: &Problem, work: u64, incumbent: &mut dyn Incumbent) -> bool {
        let (until, had_root) = (self.meter().work.saturating_add(work), self.has_root());
        while self.meter().work < until && self.has_root() == had_root {
            let Some(mut node) = self.current.take() else {
                let Some(node) = self.stack.pop().or_else(|| Some(self.open.pop_first()?.1)) else { break };
                self.jump_to(node, incumbent);
                continue;
            };
            match self.relaxation.solve(until - self.meter().work, incumbent.ceiling()) {
                Solved::Hopeless => {}
                Solved::Bounded => self.expand(problem, node, incumbent),
                Solved::Unfinished => {
                    // A long solve has a bound to show before it ends.
                    if self.mode != Mode::Dive && self.nodes == 0 && self.meter().work > 2 * self.root_work {
                        (node.bound, self.root_work) =
                            (node.bound.max(self.relaxation.update_bound()), self.meter().work);
                    }
                    self.current = Some(node);
                    break;
                }
            }
        }
        self.bound().is_none()
    }

    fn file(&mut self, node: Node) {
        self.filed += 1;
        self.open.insert((node.bound, Reverse(self.filed)), node);
    }

    /// Forgets its nodes. With a bound, it has the top one to search again.
    fn replant(&mut self, bound: Option<i128>) {
        (self.root, self.current, self.pseudo_costs) = (None, None, PseudoCosts::default());
        self.open.clear();
        self.stack =
            Vec::from_iter(bound.map(|bound| Node { bound, fixed: None, basis: None, branch: None }));
    }

    /// A copy with no nodes, for another thread.
    pub fn fork(&self) -> Self {
        Self { current: None, open: BTreeMap::new(), stack: Vec::new(), gathered: self.nodes, ..self.clone() }
    }

    /// Deals out its best open nodes.
    pub fn share(&mut self, forks: &mut [Self]) {
        let (hands, mut kept) = (forks.len() + 1, Vec::new());
        for hand in (0..hands).cycle().take(if hands > 1 { 256 * hands } else { 0 }) {
            let Some((_, node)) = self.open.pop_first() else { break };
            match forks.get_mut(hand) {
                Some(fork) => fork.file(node),
                None => kept.push(node),
            }
        }
        kept.into_iter().rev().for_each(|node| self.file(node));
    }

    /// Takes back a fork's open nodes, all but those that it is plunging into.
    pub fn gather(&mut self, fork: &mut Self) {
        std::mem::take(&mut fork.open).into_values().rev().for_each(|node| self.file(node));
        self.earlier.nodes += fork.nodes - std::mem::replace(&mut fork.gathered, fork.nodes);
    }

    /// Takes in options that are in no solution that is still wanted.
    pub fn rule_out(&mut self, options: &[OptionId]) {
        let variables = options.iter().filter_map(|&option| self.constraints().variable(option));
        let literals: Vec<Literal> = variables.map(|variable| Literal::new(variable, false)).collect();
        if literals.iter().any(|it| self.state.value(it.variable()) != Some(false)) && self.has_root() {
            self.stack.extend(self.current.take());
            self.fix_for_good(literals);
        }
    }

    fn fix_for_good(&mut self, literals: Vec<Literal>) -> bool {
        self.state.backtrack(0);
        let sound = self.state.assume(literals);
        if !sound {
            self.replant(None);
        }
        sound
    }

    /// Goes back to the top, and fixes what the root's reduced costs rule out by now. Tells whether any solution is left.
    fn tighten(&mut self, ceiling: i128) -> bool {
        let Some(root) = self.root.as_mut().filter(|root| ceiling < root.applied) else {
            return self.fix_for_good(Vec::new());
        };
        root.applied = ceiling;
        let literals = fixings(root.reduced.iter().copied(), ceiling - root.bound);
        self.fix_for_good(literals)
    }

    fn jump_to(&mut self, node: Node, incumbent: &dyn Incumbent) {
        self.jumps += 1;
        if node.bound > incumbent.ceiling() || !self.tighten(incumbent.ceiling()) {
            return;
        }
        self.state.open_level();
        let chain = std::iter::successors(node.fixed.as_deref(), |fixed| fixed.parent.as_deref());
        if self.state.assume(chain.flat_map(|fixed| fixed.literals.iter().copied())) {
            node.basis.iter().for_each(|basis| self.relaxation.start_from(basis));
            self.relaxation.enter(|variable| self.state.value(variable));
            self.current = Some(node);
        }
    }

    /// Deals with a node whose relaxation is solved.
    fn expand(&mut self, problem: &Problem, mut node: Node, incumbent: &mut dyn Incumbent) {
        let (constraints, objective) = (self.state.constraints.clone(), self.relaxation.simplex.objective());
        (self.nodes, node.bound) = (self.nodes + 1, node.bound.max(self.relaxation.bound));
        node.branch.inspect(|&(candidate, answer, before)| {
            self.pseudo_costs.note(candidate, answer, objective - before)
        });
        self.support = self.relaxation.simplex.support();
        if self.support.iter().all(|it| it.1 > 1.0 - WHOLE) {
            let options = constraints
                .chosen(|variable| self.support.binary_search_by_key(&variable, |it| it.0).is_ok());
            self.earlier.work += 400 * options.len() as u64;
            if problem.verify(&options).is_ok() {
                incumbent.offer(&options);
            }
        }
        let (relaxation, ceiling) = (&self.relaxation, incumbent.ceiling());
        let reduced =
            relaxation.free.iter().map(|&variable| (variable, relaxation.reduced[variable as usize]));
        if self.root.is_none() {
            self.root = Some(Root {
                bound: relaxation.bound,
                reduced: reduced.collect(),
                basis: relaxation.simplex.basis(),
                prices: relaxation.prices.clone(),
                applied: i128::MAX,
                considered: i128::MAX / 2,
            });
            self.root_work = self.meter().work;
            // It comes again, once the caller has had the chance to find a cutoff.
            return self.stack.push(node);
        }
        let literals = fixings(reduced, ceiling - relaxation.bound);
        if node.bound > ceiling || !self.state.assume(literals.iter().copied()) {
            return;
        }
        if self.mode == (Mode::Prove { listing: true }) && incumbent.cutoff().is_some() {
            let node_work = (self.meter().work - self.root_work - self.listing.meter.work) / self.nodes;
            let work = (node_work + self.root_work / (16 * self.nodes))
                .saturating_mul(self.tuning.listing_per_node)
                .min(16 * self.tuning.slice);
            if work > 0
                && self.listing.finish(
                    Attempt { problem, state: &self.state, relaxation, tuning: &self.tuning, work },
                    incumbent,
                )
            {
                reached!("listing a node");
                return;
            }
        }
        literals.iter().for_each(|it| self.relaxation.simplex.hold(it.variable(), it.value()));
        node.fixed = Some(Arc::new(Fixed { literals, parent: node.fixed.take() }));
        let Some(candidate) = self.candidate(incumbent.ceiling()) else {
            // Propagation has fixed every option, which can leave another solution than the relaxation's.
            let options = constraints.chosen(|variable| self.state.value(variable) == Some(true));
            return problem.verify(&options).into_iter().for_each(|()| incumbent.offer(&options));
        };
        self.branch(node, candidate, incumbent);
    }

    fn candidate(&mut self, ceiling: i128) -> Option<Candidate> {
        let mut support = self.support.clone();
        support.retain(|it| self.state.value(it.0).is_none());
        let variable =
            |&(variable, value): &(u32, f64)| Candidate { question: Question::Variable(variable), value };
        let best = match self.mode {
            Mode::Dive => support
                .iter()
                .filter(|it| it.1 < 1.0 - WHOLE)
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map(variable),
            Mode::Prove { .. } => {
                self.pseudo_costs.choose(&support, &mut self.state, &mut self.relaxation, ceiling)
            }
        };
        let any = || {
            self.relaxation
                .free
                .iter()
                .find(|&&it| self.state.value(it).is_none())
                .map(|&it| variable(&(it, 0.0)))
        };
        best.or_else(|| support.first().map(variable)).or_else(any)
    }

    fn branch(&mut self, node: Node, candidate: Candidate, incumbent: &dyn Incumbent) {
        let (constraints, objective) = (self.state.constraints.clone(), self.relaxation.simplex.objective());
        // Where memory runs short it goes on depth first, which needs next to none.
        let deep = self.mode == Mode::Dive
            || self.open.len() * (constraints.rows.len() + constraints.options.len() / 8)
                > self.tuning.open_words;
        let basis = (!deep).then(|| Arc::new(self.relaxation.simplex.basis()));
        let [no, yes] = [false, true].map(|answer| {
            let fixed = Fixed {
                literals: candidate.question.literals(answer, &constraints),
                parent: node.fixed.clone(),
            };
            Node {
                bound: node.bound,
                fixed: Some(Arc::new(fixed)),
                basis: basis.clone(),
                branch: Some((candidate, answer, objective)),
            }
        });
        let least = self.open.keys().next().map_or(node.bound, |key| key.0);
        if deep {
            self.stack.push(no);
        } else {
            self.file(no);
            if node.bound - least > (incumbent.ceiling() - least) / PLUNGE {
                return self.file(yes);
            }
        }
        if self.state.assume(yes.fixed.iter().flat_map(|fixed| fixed.literals.iter().copied())) {
            self.relaxation.enter(|variable| self.state.value(variable));
            self.current = Some(yes);
        }
    }
}

/// The literals that hold in every solution whose cost is within `gap` of the bound.
fn fixings(reduced: impl Iterator<Item = (u32, i128)>, gap: i128) -> Vec<Literal> {
    reduced
        .filter(|it| it.1.abs() > gap)
        .map(|(variable, reduced)| Literal::new(variable, reduced < 0))
        .collect()
}
