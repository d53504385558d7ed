//! Smaller trees, made from one that has its root: for a quick search of the most promising options,
//! and for starting afresh once the cutoff has ruled out most of the others.

use super::incumbent::Incumbent;
use super::{Mode, Tree};
use crate::engine::steps::Meter;
use crate::lp::Basis;
use crate::lp::{ONE, least};
use crate::problem::Problem;
use crate::propagate::narrowed;
use crate::tuning::tree::{FAVOURED, YOUNG};

impl Tree {
    /// A tree for the `count` free options with the least reduced costs, once the `taken` ones are.
    pub fn core(
        &self,
        problem: &Problem,
        count: usize,
        taken: &[u32],
        mode: Mode,
        incumbent: &dyn Incumbent,
    ) -> Option<Self> {
        let (root, old, mut free) = (self.root.as_ref()?, self.constraints(), Vec::new());
        let gap = incumbent.ceiling() - root.bound;
        let mut values: Vec<_> =
            (0..old.options.len() as u32).map(|variable| self.state.fixed(variable)).collect();
        taken.iter().for_each(|&variable| _ = values[variable as usize].get_or_insert(true));
        for &(variable, reduced) in &root.reduced {
            free.extend(
                (values[variable as usize].is_none() && reduced.abs() <= gap)
                    .then_some((reduced as f64, variable)),
            );
            values[variable as usize].get_or_insert(reduced < -gap);
        }
        least(free.clone(), count).for_each(|variable| values[variable as usize] = None);
        problem.uses_by(&old.chosen(|variable| values[variable as usize] == Some(true))).ok()?;
        let constraints = narrowed(problem, old, |variable| values[variable as usize], &[]);
        let mut tree = Self::new(problem, constraints, mode, &self.tuning, incumbent)?;

        let new = tree.state.constraints.clone();
        let row = |at: usize| new.rows.binary_search_by_key(&old.rows[at].item, |row| row.item).ok();
        let renumber = |variable: u32| match old.options.get(variable as usize) {
            Some(&option) => new.variable(option),
            None => row(variable as usize - old.options.len()).map(|row| (new.options.len() + row) as u32),
        };
        tree.relaxation.favour(least(free, FAVOURED * old.rows.len()).filter_map(renumber));
        tree.relaxation
            .start_from(&root.basis.iter().filter_map(|it| Some((renumber(it.0)?, it.1))).collect::<Basis>());
        tree.replant(Some(root.bound));
        Some(tree)
    }

    /// Starts afresh if the cutoff has ruled out enough options, or shrunk the gap beyond the simplex method's
    /// precision, and tells whether it did. `bound` holds for every open node, those of its forks included.
    pub fn restart_if_due(&mut self, problem: &Problem, bound: u128, incumbent: &dyn Incumbent) -> bool {
        let (ceiling, bound, is_young) =
            (incumbent.ceiling(), bound as i128 * ONE, self.meter().work < YOUNG * self.root_work);
        let Some(root) = self.root.as_mut().filter(|root| (root.bound..root.considered).contains(&ceiling))
        else {
            return false;
        };
        let gap = ceiling - root.bound;
        let left = root.reduced.iter().filter(|it| it.1.abs() <= gap).count();
        root.considered = ceiling;
        if (gap + ONE) as f64 * 1e6 < self.relaxation.scale {
            reached!("rescaling");
            self.relaxation.rescale(root.prices.clone(), 1000 * (gap + ONE));
            self.replant(Some(bound));
        } else if left * if is_young { 3 } else { 8 } < 2 * self.state.constraints.options.len() {
            reached!("restart of the tree");
            let Some(mut tree) = self.core(problem, usize::MAX, &[], self.mode, incumbent) else {
                self.replant(None);
                return true;
            };
            tree.replant(Some(bound));
            tree.earlier = Meter { nodes: self.meter().nodes, work: tree.earlier.work + self.meter().work };
            *self = tree;
        } else {
            return false;
        }
        true
    }
}
