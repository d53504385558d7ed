//! Every solution of a small problem as a path through a reduced decision diagram (Minato, 1993).
//!
//! It takes a while to build. After that, the cheapest solution at any prices takes one pass over the edges.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::IndexSet;

use super::layers::{Layers, State};

/// The work of making an edge.
const BUILDING: u64 = 150;
/// The work of following an edge.
const FOLLOWING: u64 = 4;

/// The label of an edge that takes no variable.
const NO_VARIABLE: u32 = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Edge {
    /// One more than the variable that it takes, or else [`NO_VARIABLE`].
    label: u32,
    to: u32,
}

/// Nodes with their edges, end to end.
struct NodeList {
    starts: Vec<u32>,
    edges: Vec<Edge>,
}

impl NodeList {
    fn new() -> Self {
        Self {
            starts: vec![0],
            edges: Vec::new(),
        }
    }

    fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Makes a node of the edges since the last one, and gives its number.
    fn close(&mut self) -> u32 {
        self.starts.push(self.edges.len() as u32);
        self.len() as u32 - 1
    }

    #[inline]
    fn edges_of(&self, node: usize) -> &[Edge] {
        &self.edges[self.starts[node] as usize..self.starts[node + 1] as usize]
    }
}

/// Every path ends at node 0, and each edge leads to an earlier node.
pub(crate) struct Diagram {
    nodes: NodeList,
    root: u32,
}

impl Diagram {
    /// `None` if there is no solution, or if it would have more than `most_edges` before it is reduced. It adds to `work`.
    pub fn new(layers: &Layers, most_edges: usize, work: &mut u64) -> Option<Self> {
        let mut states = IndexSet::<State, FixedState>::from_iter([0]);
        let mut unreduced = Vec::new();
        let mut edges = 0;
        for layer in &layers.layers {
            let mut nodes = NodeList::new();
            for state in std::mem::take(&mut states) {
                let before = nodes.edges.len();
                layer.follow(state, |variable, next| {
                    let (to, _) = states.insert_full(next);
                    nodes.edges.push(Edge {
                        label: variable.map_or(NO_VARIABLE, |variable| variable + 1),
                        to: to as u32,
                    });
                });
                nodes.close();

                let added = nodes.edges.len() - before;
                edges += added;
                *work += layer.work() + BUILDING * added as u64;
                if edges > most_edges {
                    return None;
                }
            }
            unreduced.push(nodes);
        }
        Self::reduced(&unreduced)
    }

    /// From the last layer back: drops the nodes that lead nowhere, skips those that decide nothing, and merges those with equal edges.
    fn reduced(layers: &[NodeList]) -> Option<Self> {
        let mut nodes = NodeList::new();
        // What each node of the layer below has become.
        let mut below = vec![Some(nodes.close())];
        let mut edges = Vec::new();
        for layer in layers.iter().rev() {
            let mut known = HashMap::<Vec<Edge>, u32>::default();
            let mut here = Vec::new();
            for node in 0..layer.len() {
                let renamed = |edge: &Edge| {
                    Some(Edge {
                        to: below[edge.to as usize]?,
                        ..*edge
                    })
                };
                edges.clear();
                edges.extend(layer.edges_of(node).iter().filter_map(renamed));

                let reduced = match edges[..] {
                    [] => None,
                    [
                        Edge {
                            label: NO_VARIABLE,
                            to,
                        },
                    ] => Some(to),
                    _ if known.contains_key(&edges) => Some(known[&edges]),
                    _ => {
                        nodes.edges.extend(&edges);
                        let new = nodes.close();
                        known.insert(edges.clone(), new);
                        Some(new)
                    }
                };
                here.push(reduced);
            }
            below = here;
        }
        Some(Self {
            nodes,
            root: below[0]?,
        })
    }

    pub fn edge_count(&self) -> usize {
        self.nodes.edges.len()
    }

    /// The variables of the solution whose `prices` add up to the least. It adds to `work`.
    pub fn cheapest(&self, prices: &[f32], work: &mut u64) -> Vec<u32> {
        let by_label = [&[0.0], prices].concat();
        // For each node, the cost of the cheapest path from there to the end.
        let mut rest = vec![0.0; self.nodes.len()];
        let through =
            |edge: &Edge, rest: &[f32]| by_label[edge.label as usize] + rest[edge.to as usize];
        for node in 1..self.nodes.len() {
            let mut least = f32::INFINITY;
            for edge in self.nodes.edges_of(node) {
                let cost = through(edge, &rest);
                // This form compiles to one instruction with no branch, which `f32::min` does not.
                least = if cost < least { cost } else { least };
            }
            rest[node] = least;
        }
        *work += FOLLOWING * (self.nodes.edges.len() + 2 * self.nodes.len()) as u64;

        let mut variables = Vec::new();
        let mut node = self.root as usize;
        let cheaper = |a: &&Edge, b: &&Edge| through(a, &rest).total_cmp(&through(b, &rest));
        while let Some(edge) = self.nodes.edges_of(node).iter().min_by(cheaper) {
            if edge.label != NO_VARIABLE {
                variables.push(edge.label - 1);
            }
            node = edge.to as usize;
        }
        variables
    }
}
