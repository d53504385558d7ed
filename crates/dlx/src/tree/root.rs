//! The relaxation at the top of a tree, and the smaller trees that are made from it: for a quick search of the most promising
//! options, and for starting afresh once the cutoff has ruled out most of the others.

use std::sync::Arc;

use super::cutting::Cutting;
use super::frontier::Node;
use super::incumbent::Incumbent;
use super::proving::Reason;
use super::{Mode, Tree, fixings};
use crate::engine::Meter;
use crate::lp::{Basis, ONE, Role, least};
use crate::problem::{OptionId, Problem};
use crate::proof::Prover;
use crate::propagate::{Constraints, Literal};
use crate::tuning::Tuning;
use crate::tuning::tree::{DEAR_ROOT, FAVOURED, PRECISION, WIDE, YOUNG};

/// It rules out more options each time that the cutoff falls.
pub(crate) struct Root {
    pub constraints: Arc<Constraints>,
    pub(super) bound: i128,
    pub(super) reason: Option<Arc<Reason>>,
    pub(super) prices: Vec<i128>,
    /// The reduced cost of each variable that was free, and the value of each that was not.
    pub(super) reduced: Vec<(u32, i128)>,
    pub(super) values: Vec<Option<bool>>,
    pub(super) basis: Vec<(Role, f32)>,
    /// The work of the tree up to here.
    pub work: u64,
}

impl Root {
    /// The constraints with only the `count` free options that have the least reduced costs, a few for each row, and these others.
    pub fn promising(
        &self,
        problem: &Problem,
        count: usize,
        others: &[OptionId],
    ) -> Arc<Constraints> {
        let old = &self.constraints;
        let mut values = Vec::from_iter(self.values.iter().map(|value| value.or(Some(false))));
        let mut reduced = vec![f64::INFINITY; old.columns.len()];
        self.reduced
            .iter()
            .for_each(|&(variable, cost)| reduced[variable as usize] = cost as f64);
        let keyed = |variables: &mut dyn Iterator<Item = u32>| {
            variables
                .map(|it| (reduced[it as usize], it))
                .filter(|it| it.0.is_finite())
                .collect()
        };
        let of_rows = (0..old.rows.len() as u32)
            .flat_map(|row| least(keyed(&mut old.members.get(row).iter().copied()), 2));
        let all = least(keyed(&mut (0..values.len() as u32)), count)
            .chain(of_rows)
            .chain(others.iter().filter_map(|&it| old.variable(it)));
        all.for_each(|variable| values[variable as usize] = self.values[variable as usize]);
        old.with_cuts(Vec::new())
            .narrowed(problem, |variable| values[variable as usize], &[])
    }

    /// For each of these options, which ascend, how much of the gap below a cutoff it uses up. Above 1, no better solution has it.
    pub fn strains(&self, options: &[OptionId], cutoff: i128) -> Vec<f32> {
        let mut own = Vec::from_iter(self.values.iter().map(|&it| {
            if it == Some(false) {
                f32::INFINITY
            } else {
                0.0
            }
        }));
        let gap = (cutoff - 1) * ONE - self.bound;
        self.reduced.iter().for_each(|&(variable, cost)| {
            own[variable as usize] = cost.max(0) as f32 / gap.max(1) as f32
        });
        let mut known = self.constraints.options.iter().zip(own).peekable();
        let strain = |option: &OptionId| {
            while known.next_if(|it| it.0 < option).is_some() {}
            let absent = || {
                if self.constraints.forced.binary_search(option).is_ok() {
                    0.0
                } else {
                    f32::INFINITY
                }
            };
            known
                .next_if(|it| it.0 == option)
                .map_or_else(absent, |it| it.1)
        };
        options.iter().map(strain).collect()
    }

    /// A tree for the `count` free options with the least reduced costs, once the `taken` ones are. It only has a `prover` if that
    /// knows the same of the others.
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
        let mut free = Vec::new();
        let gap = incumbent.ceiling() - self.bound;
        taken
            .iter()
            .for_each(|&variable| _ = values[variable as usize].get_or_insert(true));
        for &(variable, reduced) in &self.reduced {
            free.extend(
                (values[variable as usize].is_none() && reduced.abs() <= gap)
                    .then_some((reduced as f64, variable)),
            );
            values[variable as usize].get_or_insert(reduced < -gap);
        }
        least(free.clone(), count).for_each(|variable| values[variable as usize] = None);
        problem
            .uses_by(&old.chosen(|variable| values[variable as usize] == Some(true)))
            .ok()?;
        let constraints =
            old.narrowed_in(prover, problem, |variable| values[variable as usize], &[]);
        let mut tree = Tree::new(problem, constraints, mode, tuning, incumbent)?;

        let new = tree.state.constraints.clone();
        let relaxation = &mut tree.relaxation;
        relaxation.favour(
            least(free, FAVOURED * old.rows.len())
                .filter_map(|it| new.variable(old.options[it as usize])),
        );
        relaxation.start_from(
            &self
                .basis
                .iter()
                .filter_map(|it| Some((relaxation.variable(it.0)?, it.1)))
                .collect::<Basis>(),
        );
        tree.replant(Some(Node::top(self.bound, None)));
        Some(tree)
    }
}

impl Tree {
    /// Starts afresh if it is time for cuts, or the cutoff has ruled out enough options, or shrunk the gap beyond the simplex method's
    /// precision, and tells whether it did. `bound` holds for every open node, those of its forks included.
    pub fn restart_if_due(
        &mut self,
        problem: &Problem,
        bound: i128,
        incumbent: &dyn Incumbent,
    ) -> bool {
        let ceiling = incumbent.ceiling();
        let bound = bound * ONE;
        let wants_cuts = self.cutting == Cutting::Later
            && self.state.constraints.options.len()
                < WIDE * (self.state.constraints.rows.len() + 20)
            && (self.nodes >= self.tuning.nodes_before_cuts
                || self.nodes > 0 && self.meter().work > DEAR_ROOT * self.state.constraints.work());
        let Some(root) = self
            .root
            .clone()
            .filter(|root| root.bound <= ceiling && (ceiling < self.considered || wants_cuts))
        else {
            return false;
        };
        let gap = ceiling - root.bound;
        let is_young = self.meter().work < YOUNG * root.work;
        let left = root.reduced.iter().filter(|it| it.1.abs() <= gap).count();
        self.considered = ceiling;
        if (gap + ONE) as f64 * PRECISION < self.relaxation.scale() {
            reached!("rescaling");
            self.relaxation
                .rescale(root.prices.clone(), 1000 * (gap + ONE));
            self.replant(Some(Node::top(bound, self.prove_floor())));
        } else if wants_cuts
            || left * if is_young { 3 } else { 8 } < 2 * self.state.constraints.options.len()
        {
            reached!("restart of the tree");
            let top = Node::top(bound, self.prove_floor());
            let proving = root.constraints.proving();
            if proving.is_some() {
                let known = root
                    .values
                    .iter()
                    .zip(0..)
                    .filter_map(|(value, at)| Some(Literal::new(at, (*value)?)));
                let literals =
                    Vec::from_iter(known.chain(fixings(root.reduced.iter().copied(), gap)));
                self.prove_fixings(&literals, None, root.reason.as_deref());
            }
            let style = (self.mode, &self.tuning);
            let Some(mut tree) = root.core(
                problem,
                usize::MAX,
                &[],
                style,
                proving.as_deref(),
                incumbent,
            ) else {
                self.replant(None);
                return true;
            };
            tree.replant(Some(top));
            tree.cutting = self.cutting;
            if wants_cuts || self.state.constraints.cuts > 0 {
                tree.begin_cutting();
            }
            tree.earlier = Meter {
                nodes: self.meter().nodes,
                work: tree.earlier.work + self.meter().work,
            };
            *self = tree;
        } else {
            return false;
        }
        true
    }
}
