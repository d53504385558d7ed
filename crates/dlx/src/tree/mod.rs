//! Branch and bound on the relaxation.
//!
//! At each node it propagates, solves the relaxation from its parent's basis, fixes the options whose
//! reduced costs exceed the gap, and branches. It plunges into one child while that looks promising, and
//! then goes to the open node with the least bound.

mod branch;
mod cutting;
mod frontier;
mod incumbent;
mod listing;
mod proving;
mod root;

use std::sync::Arc;

use self::branch::{Candidate, PseudoCosts, Question};
use self::cutting::Cutting;
pub(crate) use self::frontier::Frontier;
use self::frontier::{Fixed, Node};
pub(crate) use self::incumbent::Incumbent;
use self::listing::{Attempt, Listing};
pub(crate) use self::root::Root;
use crate::engine::Meter;
use crate::lp::{Objective, Relaxation, Solved};
use crate::problem::{ItemId, OptionId, Problem};
use crate::propagate::{Constraints, Literal, Propagator, tightened};
use crate::tuning::Tuning;
use crate::tuning::tree::{PLUNGE, WHOLE};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// For a solution soon: depth first, always taking the option that the relaxation wants most.
    Dive,
    /// For a small proof. `listing` says whether `bits` may finish nodes.
    Prove { listing: bool },
}

type Weights = Vec<(ItemId, i64)>;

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
    /// The latest ceilings for which the root has ruled out options, and for which a restart has been considered.
    applied: i128,
    considered: i128,
    /// The node whose relaxation is being solved.
    current: Option<Node>,
    /// The open nodes; those that go before them, depth first; and how many more its copies have.
    pub open: Frontier,
    stack: Vec<Node>,
    pub elsewhere: usize,
    /// The options of the latest fractional solution.
    pub support: Vec<(u32, f64)>,
    /// The nodes that it has solved, and how often it has left off plunging.
    nodes: u64,
    pub jumps: u64,
    /// Whether its very first relaxation had no solution.
    is_short: bool,
    /// The effort of the trees that this one has replaced, and the work up to the end of the root.
    earlier: Meter,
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
            Some(unit) => Objective::of(problem, &state.constraints, unit),
            None => Objective::new(&state.constraints, |_| 0),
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
            applied: i128::MAX,
            considered: i128::MAX / 2,
            open: Frontier::default(),
            support: Vec::new(),
            nodes: 0,
            jumps: 0,
            elsewhere: 0,
            is_short: false,
            earlier,
            root_work: 0,
        };
        tree.stack
            .push(Node::top(tree.relaxation.floor(), tree.reason(true)));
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
        let nodes = self
            .open
            .first()
            .into_iter()
            .chain(&self.stack)
            .chain(&self.current);
        nodes.map(Node::least_cost).min()
    }

    /// Searches for about this much work, and tells whether the tree is exhausted.
    pub fn advance(&mut self, problem: &Problem, work: u64, incumbent: &mut dyn Incumbent) -> bool {
        let until = self.meter().work.saturating_add(work);
        let had_root = self.has_root();
        while self.meter().work < until && self.has_root() == had_root {
            let Some(mut node) = self.current.take() else {
                let Some(node) = self.stack.pop().or_else(|| self.open.pop()) else {
                    break;
                };
                self.jump_to(node, incumbent);
                continue;
            };
            match self
                .relaxation
                .solve(until - self.meter().work, incumbent.ceiling())
            {
                Solved::Hopeless => self.close(&node, self.reason(true).as_deref()),
                Solved::Infeasible => {
                    self.is_short = self.nodes == 0 && self.state.constraints.cuts == 0;
                    self.close(&node, self.reason(false).as_deref());
                }
                Solved::Bounded => self.expand(problem, node, incumbent),
                Solved::Unfinished => {
                    // A long solve has a bound to show before it ends.
                    if self.mode != Mode::Dive
                        && self.nodes == 0
                        && self.meter().work > 2 * self.root_work
                    {
                        node.raise(self.relaxation.update_bound(), self.reason(true));
                        self.root_work = self.meter().work;
                    }
                    self.current = Some(node);
                    break;
                }
            }
        }
        self.bound().is_none()
    }

    /// Forgets its nodes. It may be given the top one to search again.
    fn replant(&mut self, top: Option<Node>) {
        self.root = None;
        self.current = None;
        self.pseudo_costs = PseudoCosts::default();
        self.open = Frontier::default();
        self.stack = Vec::from_iter(top);
    }

    /// A copy with no nodes, for another thread.
    pub fn fork(&self) -> Self {
        Self {
            current: None,
            open: Frontier::default(),
            stack: Vec::new(),
            ..self.clone()
        }
    }

    /// If that is why it is exhausted: the weights of a shortage, and the constraints that it holds for.
    pub fn shortage(&self, problem: &Problem) -> Option<(Weights, Arc<Constraints>)> {
        let constraints = Some(&self.state.constraints).filter(|_| self.is_short)?;
        Some((
            constraints.by_item(self.relaxation.ray()),
            constraints.narrowed(problem, |it| self.state.value(it), &[]),
        ))
    }

    /// Takes in options that are in no solution that is still wanted.
    pub fn rule_out(&mut self, options: &[OptionId]) {
        let variables = options
            .iter()
            .filter_map(|&option| self.state.constraints.variable(option));
        let literals: Vec<Literal> = variables
            .map(|variable| Literal::new(variable, false))
            .collect();
        if literals
            .iter()
            .any(|it| self.state.fixed(it.variable()) != Some(false))
        {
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
        let Some(root) = self.root.as_ref().filter(|_| ceiling < self.applied) else {
            return self.fix_for_good(Vec::new());
        };
        self.applied = ceiling;
        let mut literals = fixings(root.reduced.iter().copied(), ceiling - root.bound);
        literals.retain(|it| self.state.fixed(it.variable()) != Some(it.value()));
        self.prove_fixings(&literals, None, root.reason.as_deref());
        self.fix_for_good(literals)
    }

    fn jump_to(&mut self, node: Node, incumbent: &dyn Incumbent) {
        self.jumps += 1;
        if node.bound > incumbent.ceiling() {
            return self.close(&node, node.reason.as_deref());
        } else if !self.tighten(incumbent.ceiling()) {
            return;
        }
        self.state.open_level();
        if !self
            .state
            .assume(Fixed::chain(node.fixed.as_deref()).flat_map(|it| it.literals.iter().copied()))
        {
            return self.close(&node, None);
        }
        node.basis
            .iter()
            .for_each(|basis| self.relaxation.start_from(basis));
        self.relaxation.enter(|variable| self.state.value(variable));
        self.current = Some(node);
    }

    /// Offers options if they are a solution, and tells whether that was all that is wanted. It then has no nodes left.
    fn offer(
        &mut self,
        problem: &Problem,
        options: &[OptionId],
        incumbent: &mut dyn Incumbent,
    ) -> bool {
        if problem.check(options).is_ok() {
            incumbent.offer(options);
        }
        let is_enough = incumbent.unit().is_none() && incumbent.cutoff().is_some();
        if is_enough {
            self.replant(None);
        }
        is_enough
    }

    /// Deals with a node whose relaxation is solved.
    fn expand(&mut self, problem: &Problem, mut node: Node, incumbent: &mut dyn Incumbent) {
        let constraints = self.state.constraints.clone();
        let objective = self.relaxation.objective();
        let reason = self.reason(true);
        self.nodes += 1;
        node.raise(self.relaxation.bound, reason.clone());
        node.branch.inspect(|&(candidate, answer, before)| {
            self.pseudo_costs
                .note(candidate, answer, objective - before)
        });
        self.support = self.relaxation.support();
        if self.support.iter().all(|it| it.1 > 1.0 - WHOLE) {
            let options = constraints.chosen(|variable| {
                self.support
                    .binary_search_by_key(&variable, |it| it.0)
                    .is_ok()
            });
            self.earlier.work += 400 * options.len() as u64;
            if self.offer(problem, &options, incumbent) {
                return;
            }
        }
        if self.root.is_none() && self.cut(problem, &node, incumbent) {
            return;
        }
        let relaxation = &self.relaxation;
        let ceiling = incumbent.ceiling();
        let reduced = relaxation
            .free
            .iter()
            .map(|&variable| (variable, relaxation.reduced[variable as usize]));
        if self.root.is_none() {
            self.root_work = self.meter().work;
            self.root = Some(Arc::new(Root {
                values: (0..constraints.options.len() as u32)
                    .map(|variable| self.state.value(variable))
                    .collect(),
                constraints,
                bound: relaxation.bound,
                reason,
                reduced: reduced.collect(),
                basis: relaxation
                    .simplex
                    .basis()
                    .into_iter()
                    .map(|it| (relaxation.role(it.0), it.1))
                    .collect(),
                prices: relaxation.prices.clone(),
                work: self.root_work,
            }));
            self.applied = i128::MAX;
            self.considered = i128::MAX / 2;
            // It comes again, once the caller has had the chance to find a cutoff.
            return self.stack.push(node);
        }
        let literals = fixings(reduced, ceiling - relaxation.bound);
        if node.bound > ceiling {
            return self.close(&node, node.reason.as_deref());
        } else if !self.state.assume(literals.iter().copied()) {
            return self.close(&node, reason.as_deref());
        }
        if self.mode == (Mode::Prove { listing: true }) && incumbent.cutoff().is_some() {
            let node_work = (self.meter().work - self.root_work)
                .saturating_sub(self.listing.meter.work)
                / self.nodes;
            let work = (node_work + self.root_work / (16 * self.nodes))
                .saturating_mul(self.tuning.listing_per_node)
                .min(16 * self.tuning.slice);
            if work > 0
                && self.listing.finish(
                    Attempt {
                        problem,
                        state: &self.state,
                        relaxation,
                        tuning: &self.tuning,
                        work,
                    },
                    incumbent,
                )
            {
                reached!("listing a node");
                return;
            }
        }
        literals
            .iter()
            .for_each(|it| self.relaxation.simplex.hold(it.variable(), it.value()));
        let fixed = Fixed::new(literals, node.fixed.take(), None);
        self.prove_fixings(&fixed.literals, Some(&fixed), reason.as_deref());
        node.fixed = Some(fixed);
        let Some(candidate) = self.candidate(incumbent.ceiling()) else {
            // Propagation has fixed every option, which can leave another solution than the relaxation's.
            let options = constraints.chosen(|variable| self.state.value(variable) == Some(true));
            if !self.offer(problem, &options, incumbent) {
                self.close(&node, self.reason_of_leaf(incumbent).as_deref());
            }
            return;
        };
        self.branch(node, candidate, incumbent);
    }

    fn candidate(&mut self, ceiling: i128) -> Option<Candidate> {
        let mut support = self.support.clone();
        support.retain(|it| self.state.value(it.0).is_none());
        let variable = |&(variable, value): &(u32, f64)| Candidate {
            question: Question::Variable(variable),
            value,
        };
        let best = match self.mode {
            Mode::Dive => support
                .iter()
                .filter(|it| it.1 < 1.0 - WHOLE)
                .max_by(|a, b| a.1.total_cmp(&b.1))
                .map(variable),
            Mode::Prove { .. } => self.pseudo_costs.choose(
                &support,
                &mut self.state,
                &mut self.relaxation,
                ceiling,
                self.tuning.pivots,
            ),
        };
        let any = || {
            self.relaxation
                .free
                .iter()
                .find(|&&it| self.state.value(it).is_none())
                .map(|&it| variable(&(it, 0.0)))
        };
        // Where the simplex method has lost its precision, an answer may fix nothing, and the question would come again for ever.
        let divides = |candidate: &Candidate| {
            [false, true].into_iter().all(|answer| {
                let literals = candidate.question.literals(answer, &self.state.constraints);
                literals
                    .iter()
                    .any(|it| self.state.value(it.variable()).is_none())
            })
        };
        best.filter(divides)
            .or_else(|| support.first().map(variable))
            .or_else(any)
    }

    fn branch(&mut self, node: Node, candidate: Candidate, incumbent: &dyn Incumbent) {
        let constraints = self.state.constraints.clone();
        let objective = self.relaxation.objective();
        // Where memory runs short it goes on depth first, which needs next to none.
        let deep = self.mode == Mode::Dive
            || (self.open.len() + self.elsewhere)
                * (constraints.rows.len() + constraints.options.len() / 8)
                > self.tuning.open_words;
        let basis = (!deep).then(|| Arc::new(self.relaxation.simplex.basis()));
        let name = node
            .fixed
            .as_ref()
            .and_then(|fixed| self.name_question(candidate.question, fixed));
        let [no, yes] = [false, true].map(|answer| {
            let literals = candidate.question.literals(answer, &constraints);
            Node {
                bound: node.bound,
                reason: node.reason.clone(),
                fixed: Some(Fixed::new(
                    literals,
                    node.fixed.clone(),
                    name.map(|name| name.being(answer)),
                )),
                basis: basis.clone(),
                branch: Some((candidate, answer, objective)),
            }
        });
        let least = self.open.first().map_or(node.bound, |first| first.bound);
        if deep {
            self.stack.push(no);
        } else {
            self.open.push(no);
            if node.bound - least > (incumbent.ceiling() - least) / PLUNGE {
                return self.open.push(yes);
            }
        }
        if !self.state.assume(
            yes.fixed
                .iter()
                .flat_map(|fixed| fixed.literals.iter().copied()),
        ) {
            return self.close(&yes, None);
        }
        self.relaxation.enter(|variable| self.state.value(variable));
        self.current = Some(yes);
    }
}

/// The literals that hold in every solution whose cost is within `gap` of the bound.
fn fixings(reduced: impl Iterator<Item = (u32, i128)>, gap: i128) -> Vec<Literal> {
    reduced
        .filter(|it| it.1.abs() > gap)
        .map(|(variable, reduced)| Literal::new(variable, reduced < 0))
        .collect()
}
