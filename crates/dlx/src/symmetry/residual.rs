//! What is left of the problem in a case, both as constraints and as a graph, with the way from the one to the other.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::graph::Graph;
use super::group::Group;
use crate::problem::OptionId;
use crate::propagate::Constraints;

/// What is left of the problem in a case.
pub(super) struct Residual {
    pub constraints: Arc<Constraints>,
    pub graph: Graph,
    /// The vertex of each live option, by its variable.
    pub options: Vec<u32>,
    /// The vertex of each row.
    pub rows: Vec<u32>,
}

/// Some options that symmetries map to each other.
pub(super) struct OptionOrbit {
    pub representative: OptionId,
    pub size: u64,
}

impl Residual {
    /// For a graph of nothing but what is left.
    pub fn by_itself(constraints: Arc<Constraints>, graph: Graph) -> Self {
        Self {
            options: graph.options.clone(),
            rows: graph.items.clone(),
            constraints,
            graph,
        }
    }

    /// For a graph of the whole problem.
    pub fn within_whole(constraints: Arc<Constraints>, graph: Graph) -> Self {
        let options = constraints.options.iter();
        let rows = constraints.rows.iter();
        Self {
            options: options
                .map(|option| graph.options[option.index()])
                .collect(),
            rows: rows.map(|row| graph.items[row.item as usize]).collect(),
            constraints,
            graph,
        }
    }

    /// The orbits of those of these options that are live. `orbit_of` gives a number to the orbit of an option's vertex.
    /// The first option of each orbit represents it.
    pub fn orbits(
        &self,
        options: &[OptionId],
        mut orbit_of: impl FnMut(u32) -> u32,
    ) -> Vec<OptionOrbit> {
        let mut orbits = BTreeMap::new();
        for &option in options {
            let Some(variable) = self.constraints.variable(option) else {
                continue;
            };
            let number = orbit_of(self.options[variable as usize]);
            let orbit = orbits.entry(number).or_insert(OptionOrbit {
                representative: option,
                size: 0,
            });
            orbit.size += 1;
        }
        orbits.into_values().collect()
    }

    /// How many live options each vertex stands for.
    fn twins(&self) -> Vec<u32> {
        let mut twins = vec![0; self.graph.len()];
        for &vertex in &self.options {
            twins[vertex as usize] += 1;
        }
        twins
    }

    /// The first vertex that stands for several live options.
    pub fn first_twin(&self) -> Option<u32> {
        let twins = self.twins();
        let mut vertices = self.options.iter().copied();
        vertices.find(|&vertex| twins[vertex as usize] > 1)
    }

    /// The size of a group, without the swaps of equal options that are no longer live.
    pub fn order(&self, group: &Group) -> f64 {
        let mut order = group.size;
        for twins in self.twins() {
            for factor in 2..=twins {
                order = (order * f64::from(factor)).min(f64::MAX);
            }
        }
        order
    }
}
