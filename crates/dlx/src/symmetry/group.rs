//! A group of automorphisms, by its generators.

use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::graph::Graph;
use super::order::Order;
use super::sliced::Clock;
use crate::problem::UnionFind;

/// The work of applying a generator: to an end of an edge, and to a vertex.
const WORK_PER_EDGE: u64 = 15;
const WORK_PER_VERTEX: u64 = 4;

/// The vertices that a permutation moves, each with its image.
pub(super) type Permutation = Vec<(u32, u32)>;

pub(crate) struct Group {
    pub(super) generators: Vec<Permutation>,
    pub(super) orbits: UnionFind,
    /// The number of permutations of the vertices.
    pub(super) size: f64,
    /// The number of permutations of the options, which includes those of twins.
    pub order: Order,
}

impl Group {
    /// The group that only swaps twins.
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

    pub(super) fn add_generator(&mut self, generator: Permutation) {
        for &(from, to) in &generator {
            self.orbits.unite(from, to);
        }
        self.generators.push(generator);
    }

    pub(super) fn multiply_size(&mut self, factor: u32) {
        self.size *= f64::from(factor);
        if factor > 1 {
            self.order.0.push(factor);
        }
    }

    /// Each generator, as the images of all the vertices.
    fn images(&self, graph: &Graph) -> impl Iterator<Item = Vec<u32>> {
        self.generators.iter().map(|generator| {
            let mut images = Vec::from_iter(0..graph.len() as u32);
            for &(from, to) in generator {
                images[from as usize] = to;
            }
            images
        })
    }

    /// The orbits of the edges from options. An edge goes by its place in the graph's lists. Two edges at one item are in the same
    /// orbit just if a symmetry that fixes the item maps the one option to the other.
    pub(super) async fn edge_orbits(&self, graph: &Graph, clock: &Clock) -> UnionFind {
        let mut orbits = UnionFind::default();
        orbits.reset(graph.neighbours.size());
        for images in self.images(graph) {
            for option in graph.first_option..graph.len() as u32 {
                let edges = graph.neighbours.span(option);
                for (edge, &end) in edges.zip(graph.neighbours.get(option)) {
                    let image = graph.edge(images[option as usize], images[end as usize]);
                    orbits.unite(edge as u32, image.expect("an automorphism keeps the edges"));
                }
            }
            clock
                .spend(WORK_PER_EDGE * graph.neighbours.size() as u64)
                .await;
        }
        orbits
    }

    /// Every element, as the images of all the vertices.
    pub(super) async fn elements(&self, graph: &Graph, clock: &Clock) -> Vec<Vec<u32>> {
        let generators = Vec::from_iter(self.images(graph));
        let identity = Vec::from_iter(0..graph.len() as u32);
        let mut elements = IndexSet::<Vec<u32>, FixedState>::from_iter([identity]);

        // Each element in turn is multiplied by every generator, until that gives nothing new.
        let mut done = 0;
        while done < elements.len() {
            for images in &generators {
                let product = elements[done].iter().map(|&vertex| images[vertex as usize]);
                elements.insert(product.collect());
                clock.spend(WORK_PER_VERTEX * graph.len() as u64).await;
            }
            done += 1;
        }
        elements.into_iter().collect()
    }
}
