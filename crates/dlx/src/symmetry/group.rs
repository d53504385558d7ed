//! A group of automorphisms, by its generators.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::graph::Graph;
use super::order::Order;
use super::sliced::Clock;
use crate::problem::UnionFind;

/// The vertices that a permutation moves, each with its image.
pub(super) type Permutation = Vec<(u32, u32)>;

pub(crate) struct Group {
    pub(super) generators: Vec<Permutation>,
    pub(super) orbits: UnionFind,
    /// Its own size; and the number of permutations of the options, which includes those of twins.
    pub(super) size: f64,
    pub order: Order,
}

impl Group {
    pub(super) fn new(graph: &Graph) -> Self {
        let mut orbits = UnionFind::default();
        orbits.reset(graph.len());
        let order = Order(graph.twins().flat_map(|twins| 2..=twins).collect());
        Self {
            generators: Vec::new(),
            orbits,
            size: 1.0,
            order,
        }
    }

    fn images(&self, graph: &Graph) -> impl Iterator<Item = Vec<u32>> {
        self.generators.iter().map(|generator| {
            let mut images = Vec::from_iter(0..graph.len() as u32);
            generator
                .iter()
                .for_each(|&(from, to)| images[from as usize] = to);
            images
        })
    }

    /// Its orbits on the edges from options, which go by their places in the graph's lists. Two at one item are in the same
    /// orbit just if a symmetry that fixes the item maps one option to the other.
    pub(super) async fn edge_orbits(&self, graph: &Graph, clock: &Clock) -> UnionFind {
        let mut orbits = UnionFind::default();
        orbits.reset(graph.neighbours.size());
        for images in self.images(graph) {
            for option in graph.first_option..graph.len() as u32 {
                for (edge, &end) in graph
                    .neighbours
                    .span(option)
                    .zip(graph.neighbours.get(option))
                {
                    let image = graph.edge(images[option as usize], images[end as usize]);
                    orbits.unite(edge as u32, image.expect("an automorphism keeps the edges"));
                }
            }
            clock.spend(15 * graph.neighbours.size() as u64).await;
        }
        orbits
    }

    /// Every element, as the images of all the vertices.
    pub(super) async fn elements(&self, graph: &Graph, clock: &Clock) -> Vec<Vec<u32>> {
        let generators = Vec::from_iter(self.images(graph));
        let mut done = 0;
        let mut elements =
            IndexSet::<Vec<u32>, FixedState>::from_iter([(0..graph.len() as u32).collect()]);
        while done < elements.len() {
            for images in &generators {
                elements.insert(
                    elements[done]
                        .iter()
                        .map(|&it| images[it as usize])
                        .collect(),
                );
                clock.spend(4 * graph.len() as u64).await;
            }
            done += 1;
        }
        elements.into_iter().collect()
    }
}
