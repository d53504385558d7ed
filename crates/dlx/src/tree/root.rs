//! The relaxation at the top of a tree, and the smaller trees that are made from it: for a quick search of the most promising
//! options, and for starting afresh once the cutoff has ruled out most of the others.

use std::sync::Arc;

use super::cutting::Cutting;
use super::incumbent::Incumbent;
use super::open_nodes::Node;
use super::proving::Reason;
use super::{Mode, Tree, fixings};
use crate::engine::Meter;
use crate::lp::{ONE, PortableBasis, least};
use crate::problem::{OptionId, Problem};
use crate::proof::Prover;
use crate::propagate::{Constraints, Literal};
use crate::tuning::Tuning;
use crate::tuning::tree::{DEAR_ROOT, FAVOURED, PRECISION, WIDE, YOUNG};

/// The most promising options include this many for each row.
const PROMISING_PER_ROW: usize = 2;
/// After a rescaling, the simplex method sees reduced costs of up to this many times the gap.
const RESCALED_GAPS: i128 = 1000;

/// The solved relaxation at the top of a tree. It rules out more options each time that the cutoff falls.
pub(crate) struct Root {
    pub constraints: Arc<Constraints>,
    pub(super) bound: i128,
    pub(super) reason: Option<Arc<Reason>>,
    pub(super) prices: Vec<i128>,
    /// Each variable that was free, with its reduced cost.
    pub(super) reduced: Vec<(u32, i128)>,
    /// For each option's variable, its value if it was not free.
    pub(super) values: Vec<Option<bool>>,
    pub(super) basis: PortableBasis,
    /// The work of the tree up to here.
    pub work: u64,
}

impl Root {
    /// The constraints with only some of the free options: the `count` with the least reduced costs, a few for each row, and these others.
    pub fn promising(
        &self,
        problem: &Problem,
        count: usize,
        others: &[OptionId],
    ) -> Arc<Constraints> {
        let old = &self.constraints;
        let mut reduced = vec![None; old.columns.len()];
        for &(variable, cost) in &self.reduced {
            reduced[variable as usize] = Some(cost as f64);
        }
        let keyed = |variable: u32| Some((reduced[variable as usize]?, variable));

        let all = (0..old.options.len() as u32).filter_map(keyed);
        let mut kept: Vec<u32> = least(all.collect(), count).collect();
        for row in 0..old.rows.len() as u32 {
            let members = old.members.get(row).iter().copied().filter_map(keyed);
            kept.extend(least(members.collect(), PROMISING_PER_ROW));
        }
        kept.extend(old.variables(others));

        let mut values: Vec<Option<bool>> = self
            .values
            .iter()
            .map(|value| value.or(Some(false)))
            .collect();
        for variable in kept {
            values[variable as usize] = self.values[variable as usize];
        }
        let without_cuts = old.with_cuts(Vec::new());
        without_cuts.narrowed(problem, |variable| values[variable as usize], &[])
    }

    /// For each of these options, which ascend, its *strain*: the share of the gap below a cutoff that its reduced cost uses up.
    /// No solution below the cutoff has an option whose strain is above 1.
    pub fn strains(&self, options: &[OptionId], cutoff: i128) -> Vec<f32> {
        let gap = (cutoff - 1) * ONE - self.bound;
        let if_fixed = |&value: &Option<bool>| {
            if value == Some(false) {
                f32::INFINITY
            } else {
                0.0
            }
        };
        let mut by_variable: Vec<f32> = self.values.iter().map(if_fixed).collect();
        for &(variable, cost) in &self.reduced {
            by_variable[variable as usize] = cost.max(0) as f32 / gap.max(1) as f32;
        }

        // The root's own options ascend too, so one pass matches the two lists.
        let own = &self.constraints.options;
        let mut variable = 0;
        let mut strains = Vec::with_capacity(options.len());
        for option in options {
            while variable < own.len() && own[variable] < *option {
                variable += 1;
            }
            let strain = if own.get(variable) == Some(option) {
                by_variable[variable]
            } else if self.constraints.forced.binary_search(option).is_ok() {
                0.0
            } else {
                f32::INFINITY
            };
            strains.push(strain);
        }
        strains
    }

    /// A tree for the `count` free options with the least reduced costs, once the `taken` ones are fixed as true.
    /// A `prover` must know already that the other options are fixed.
    pub fn core(
        &self,
        problem: &Problem,
        count: usize,
        taken: &[u32],
        (mode, tuning): (Mode, &Tuning),
        prover: Option<&Prover>,
        incumbent: &dyn Incumbent,
    ) -> Option<Tree> {
        let old = &self.constraints;
        let mut values = self.values.clone();
        for &variable in taken {
            values[variable as usize].get_or_insert(true);
        }

        // Every free variable is fixed at first. Then the cheapest of those that the gap allows are freed again.
        let gap = incumbent.ceiling() - self.bound;
        let mut undecided = Vec::new();
        for &(variable, cost) in &self.reduced {
            if values[variable as usize].is_none() {
                values[variable as usize] = Some(cost < -gap);
                if cost.abs() <= gap {
                    undecided.push((cost as f64, variable));
                }
            }
        }
        for variable in least(undecided.clone(), count) {
            values[variable as usize] = None;
        }

        let value = |variable: u32| values[variable as usize];
        let forced = old.chosen(|variable| value(variable) == Some(true));
        let can_stand_together = problem.uses_by(&forced).is_ok();
        if !can_stand_together {
            return None;
        }
        let constraints = old.narrowed_in(prover, problem, value, &[]);
        let mut tree = Tree::new(problem, constraints, mode, tuning, incumbent)?;

        let new = &tree.state.constraints;
        let favoured = least(undecided, FAVOURED * old.rows.len())
            .filter_map(|variable| new.variable(old.options[variable as usize]));
        tree.relaxation.favour(favoured);
        tree.relaxation.start_from_portable(&self.basis);
        tree.replant(Some(Node::top(self.bound, None)));
        Some(tree)
    }

    /// The literals that hold in every solution within `gap` of its bound: those that it was solved under, and those that it fixes.
    fn literals_within(&self, gap: i128) -> Vec<Literal> {
        let mut literals = Vec::new();
        for (variable, &value) in (0..).zip(&self.values) {
            if let Some(value) = value {
                literals.push(Literal::new(variable, value));
            }
        }
        literals.extend(fixings(self.reduced.iter().copied(), gap));
        literals
    }
}

impl Tree {
    /// Starts afresh if that is due, and tells whether it did. `bound` holds for every open node, those of its forks included.
    ///
    /// It is due when it is time for cuts, when the cutoff has ruled out enough options, or when the gap has shrunk beyond
    /// the precision of the simplex method.
    pub fn restart_if_due(
        &mut self,
        problem: &Problem,
        bound: i128,
        incumbent: &dyn Incumbent,
    ) -> bool {
        let Some(root) = self.root.clone() else {
            return false;
        };
        let ceiling = incumbent.ceiling();
        let has_news = ceiling < self.considered_ceiling || self.wants_cuts();
        if root.bound > ceiling || !has_news {
            return false;
        }
        self.considered_ceiling = ceiling;

        let gap = ceiling - root.bound;
        if (gap + ONE) as f64 * PRECISION < self.relaxation.scale() {
            reached!("rescaling");
            self.relaxation
                .rescale(root.prices.clone(), RESCALED_GAPS * (gap + ONE));
            let top = Node::top(bound * ONE, self.prove_floor());
            self.replant(Some(top));
            true
        } else if self.wants_cuts() || self.has_few_options_left(&root, gap) {
            reached!("restart of the tree");
            let top = Node::top(bound * ONE, self.prove_floor());
            self.restart(problem, &root, top, incumbent);
            true
        } else {
            false
        }
    }

    /// Whether the tree has shown itself large enough to repay cuts, and has few enough options for them.
    fn wants_cuts(&self) -> bool {
        let constraints = &self.state.constraints;
        let is_narrow = constraints.options.len() < WIDE * (constraints.rows.len() + 20);
        let has_many_nodes = self.nodes >= self.tuning.nodes_before_cuts;
        let is_slow = self.nodes > 0 && self.meter().work > DEAR_ROOT * constraints.work();
        self.cutting == Cutting::Later && is_narrow && (has_many_nodes || is_slow)
    }

    /// Whether the gap leaves less than two thirds of the options to a young tree, or a quarter to one that has more to lose.
    fn has_few_options_left(&self, root: &Root, gap: i128) -> bool {
        let options = self.state.constraints.options.len();
        let left = root
            .reduced
            .iter()
            .filter(|(_, cost)| cost.abs() <= gap)
            .count();
        let is_young = self.meter().work < YOUNG * root.work;
        if is_young {
            3 * left < 2 * options
        } else {
            4 * left < options
        }
    }

    /// Becomes a new tree for the options that the root still allows, with this node at its top.
    fn restart(&mut self, problem: &Problem, root: &Root, top: Node, incumbent: &dyn Incumbent) {
        let proving = root.constraints.proving();
        if proving.is_some() {
            let literals = root.literals_within(incumbent.ceiling() - root.bound);
            self.prove_fixings(&literals, None, root.reason.as_deref());
        }
        let style = (self.mode, &self.tuning);
        let core = root.core(
            problem,
            usize::MAX,
            &[],
            style,
            proving.as_deref(),
            incumbent,
        );
        let Some(mut tree) = core else {
            self.replant(None);
            return;
        };

        tree.replant(Some(top));
        tree.cutting = self.cutting;
        if self.wants_cuts() || self.state.constraints.cuts > 0 {
            tree.begin_cutting();
        }
        tree.earlier = Meter {
            nodes: self.meter().nodes,
            work: tree.earlier.work + self.meter().work,
        };
        *self = tree;
    }
}
