//! What a tree does at a node whose relaxation is solved: take a solution, fix options by their reduced costs, and then
//! list the node or branch.

use std::sync::Arc;

use super::branch::{BranchCandidate, Question};
use super::incumbent::{Incumbent, NO_CEILING};
use super::listing::SolvedNode;
use super::open_nodes::{Branching, Fixings, Node};
use super::proving::Reason;
use super::{Mode, Root, Tree, fixings};
use crate::problem::{OptionId, Problem};
use crate::propagate::Literal;
use crate::tuning::tree::{PLUNGE, WHOLE};

impl Tree {
    /// Deals with a node whose relaxation is solved.
    pub(super) fn expand(
        &mut self,
        problem: &Problem,
        mut node: Node,
        incumbent: &mut dyn Incumbent,
    ) {
        let reason = self.reason_of_bound();
        self.nodes += 1;
        self.support = self.relaxation.support();
        node.raise(self.relaxation.bound, reason.clone());
        if let Some(branch) = node.branch {
            let gain = self.relaxation.objective() - branch.parent_objective;
            self.pseudo_costs
                .note(branch.candidate, branch.answer, gain);
        }

        if let Some(options) = self.whole_solution() {
            self.earlier.work += 400 * options.len() as u64;
            let is_enough = self.offer(problem, &options, incumbent);
            if is_enough {
                return;
            }
        }

        if self.has_root() {
            self.divide(problem, node, reason, incumbent);
            return;
        }
        let has_new_cuts = self.cut(problem, &node, incumbent);
        if !has_new_cuts {
            self.record_root(reason);
            // The node comes again, once the caller has had the chance to find a cutoff.
            self.stack.push(node);
        }
    }

    /// The options that the relaxation takes, if it has no fractions.
    fn whole_solution(&self) -> Option<Vec<OptionId>> {
        let is_whole = self.support.iter().all(|&(_, value)| value > 1.0 - WHOLE);
        let is_taken = |variable| {
            let found = self
                .support
                .binary_search_by_key(&variable, |&(variable, _)| variable);
            found.is_ok()
        };
        is_whole.then(|| self.state.constraints.chosen(is_taken))
    }

    /// Offers options if they are a solution, and tells whether that was all that is wanted. The tree then has no nodes left.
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

    fn record_root(&mut self, reason: Option<Arc<Reason>>) {
        let constraints = self.state.constraints.clone();
        let variables = 0..constraints.options.len() as u32;
        self.root_work = self.meter().work;
        self.root = Some(Arc::new(Root {
            values: variables
                .map(|variable| self.state.value(variable))
                .collect(),
            constraints,
            bound: self.relaxation.bound,
            reason,
            reduced: self.relaxation.reduced_costs().collect(),
            basis: self.relaxation.portable_basis(),
            prices: self.relaxation.prices.clone(),
            work: self.root_work,
        }));
        self.applied_ceiling = i128::MAX;
        self.considered_ceiling = NO_CEILING;
    }

    /// Fixes what the reduced costs of a node rule out, and then closes, lists or branches it. `reason` is that of its relaxation.
    fn divide(
        &mut self,
        problem: &Problem,
        mut node: Node,
        reason: Option<Arc<Reason>>,
        incumbent: &mut dyn Incumbent,
    ) {
        let ceiling = incumbent.ceiling();
        if node.bound > ceiling {
            self.close(&node, node.reason.as_deref());
            return;
        }
        let literals = fixings(
            self.relaxation.reduced_costs(),
            ceiling - self.relaxation.bound,
        );
        let is_consistent = self.state.assume(literals.iter().copied());
        if !is_consistent {
            self.close(&node, reason.as_deref());
            return;
        }

        let is_listed = self.try_listing(problem, incumbent);
        if is_listed {
            reached!("listing a node");
            return;
        }

        for literal in &literals {
            self.relaxation
                .simplex
                .hold(literal.variable(), literal.value());
        }
        let fixed = Fixings::new(literals, node.fixed.take(), None);
        self.prove_fixings(&fixed.literals, Some(&fixed), reason.as_deref());
        node.fixed = Some(fixed);

        match self.candidate(incumbent.ceiling()) {
            Some(candidate) => self.branch(&node, candidate, incumbent),
            None => self.close_leaf(problem, &node, incumbent),
        }
    }

    /// Gives `bits` the work of a few nodes to finish the present one, where that is allowed. Tells whether it has.
    fn try_listing(&mut self, problem: &Problem, incumbent: &mut dyn Incumbent) -> bool {
        if self.mode != (Mode::Prove { listing: true }) || incumbent.cutoff().is_none() {
            return false;
        }
        let since_root = self.meter().work - self.root_work;
        let mean_work = since_root.saturating_sub(self.listing.meter.work) / self.nodes;
        // While the nodes are few, the root helps to tell what one takes.
        let node_work = mean_work + self.root_work / (16 * self.nodes);
        let work = node_work
            .saturating_mul(self.tuning.listing_per_node)
            .min(16 * self.tuning.slice);
        if work == 0 {
            return false;
        }

        let node = SolvedNode {
            problem,
            state: &self.state,
            relaxation: &self.relaxation,
        };
        self.listing.finish(&node, &self.tuning, work, incumbent)
    }

    /// Propagation has fixed every option, which can leave another solution than the relaxation's.
    fn close_leaf(&mut self, problem: &Problem, node: &Node, incumbent: &mut dyn Incumbent) {
        let options = self.state.chosen();
        let is_enough = self.offer(problem, &options, incumbent);
        if !is_enough {
            self.close(node, self.reason_of_leaf(incumbent).as_deref());
        }
    }

    /// What to branch on. There is nothing once every option has a value.
    fn candidate(&mut self, ceiling: i128) -> Option<BranchCandidate> {
        let mut support = self.support.clone();
        support.retain(|&(variable, _)| self.state.value(variable).is_none());
        let best = match self.mode {
            Mode::Dive => largest_fraction(&support),
            Mode::Prove { .. } => self.pseudo_costs.choose(
                &support,
                &mut self.state,
                &mut self.relaxation,
                ceiling,
                self.tuning.pivots,
            ),
        };

        if let Some(best) = best
            && self.makes_progress(best.question)
        {
            return Some(best);
        }
        if let Some(&(variable, value)) = support.first() {
            return Some(BranchCandidate::variable(variable, value));
        }
        let mut free = self.relaxation.free.iter();
        let &variable = free.find(|&&variable| self.state.value(variable).is_none())?;
        Some(BranchCandidate::variable(variable, 0.0))
    }

    /// Whether both answers fix something. Where the simplex method has lost its precision, one may not, and the question would come
    /// again for ever.
    fn makes_progress(&self, question: Question) -> bool {
        let is_open = |literal: &Literal| self.state.value(literal.variable()).is_none();
        let fixes_something = |answer| {
            question
                .literals(answer, &self.state.constraints)
                .iter()
                .any(is_open)
        };
        fixes_something(false) && fixes_something(true)
    }

    /// A dive goes depth first. So does any tree whose memory runs short, since that needs next to none.
    fn is_depth_first(&self) -> bool {
        let constraints = &self.state.constraints;
        let words_per_node = constraints.rows.len() + constraints.options.len() / 8;
        let open_nodes = self.open.len() + self.elsewhere;
        self.mode == Mode::Dive || open_nodes * words_per_node > self.tuning.open_words
    }

    /// Makes the two children of a node, and plunges into that of the answer yes if that looks promising.
    fn branch(&mut self, node: &Node, candidate: BranchCandidate, incumbent: &dyn Incumbent) {
        let is_depth_first = self.is_depth_first();
        let [no, yes] = self.children(node, candidate, !is_depth_first);
        if is_depth_first {
            self.stack.push(no);
        } else {
            let least = self.open.first().map_or(node.bound, |first| first.bound);
            self.open.push(no);
            let is_promising = node.bound - least <= (incumbent.ceiling() - least) / PLUNGE;
            if !is_promising {
                self.open.push(yes);
                return;
            }
        }

        let answer = yes
            .fixed
            .as_ref()
            .expect("a child has the literals of its answer");
        let is_consistent = self.state.assume(answer.literals.iter().copied());
        if is_consistent {
            self.enter(yes);
        } else {
            self.close(&yes, None);
        }
    }

    /// The nodes for the answers no and yes.
    fn children(&self, node: &Node, candidate: BranchCandidate, keeps_basis: bool) -> [Node; 2] {
        let basis = keeps_basis.then(|| Arc::new(self.relaxation.simplex.basis()));
        let name = match &node.fixed {
            Some(fixed) => self.name_question(candidate.question, fixed),
            None => None,
        };
        [false, true].map(|answer| {
            let literals = candidate.question.literals(answer, &self.state.constraints);
            let decision = name.map(|name| name.being(answer));
            Node {
                bound: node.bound,
                reason: node.reason.clone(),
                fixed: Some(Fixings::new(literals, node.fixed.clone(), decision)),
                basis: basis.clone(),
                branch: Some(Branching {
                    candidate,
                    answer,
                    parent_objective: self.relaxation.objective(),
                }),
            }
        })
    }
}

/// The variable that the relaxation wants most, of those that it does not take whole.
fn largest_fraction(support: &[(u32, f64)]) -> Option<BranchCandidate> {
    let fractions = support.iter().filter(|&&(_, value)| value < 1.0 - WHOLE);
    let &(variable, value) = fractions.max_by(|(_, a), (_, b)| a.total_cmp(b))?;
    Some(BranchCandidate::variable(variable, value))
}
