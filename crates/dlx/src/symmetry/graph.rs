//! A problem as a graph with the same symmetries.
//!
//! There is a vertex for each item and each option. An option is joined to its items: directly, or by way of a vertex for the
//! item's colour or amount. *Twins*, which are equal items or equal options, share a vertex. So no automorphism is spent on
//! swapping them, and each but the identity moves an option.

use super::drawing::draw;
use super::sliced::Clock;
use crate::problem::{Bounds, Problem};
use crate::propagate::Lists;

/// An item's [`Bounds`], in a type that can be sorted.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct OrderedBounds {
    lo: u32,
    hi: Option<u32>,
    short: Option<u64>,
    over: Option<u64>,
}

impl From<Bounds> for OrderedBounds {
    fn from(bounds: Bounds) -> Self {
        Self {
            lo: bounds.lo,
            hi: bounds.hi,
            short: bounds.short,
            over: bounds.over,
        }
    }
}

/// What an automorphism must keep of a vertex.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum VertexKind {
    /// A secondary item has no bounds.
    Item(Option<OrderedBounds>),
    Colour,
    Amount(u32),
    Option {
        mark: u8,
        cost: i128,
    },
}

/// Some vertices that are alike. They make one cell of the first partition.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Cell {
    pub kind: VertexKind,
    /// How many twins each of the vertices stands for.
    pub twins: u32,
    /// How many vertices there are.
    pub size: u32,
}

/// The vertices are numbered by kind, so items come first and options last.
pub(crate) struct Graph {
    /// The neighbours of each vertex, ascending.
    pub neighbours: Lists,
    pub(super) cells: Vec<Cell>,
    pub first_option: u32,
    /// The vertex of each item.
    pub items: Vec<u32>,
    /// The vertex of each option.
    pub options: Vec<u32>,
}

/// A graph with its vertices in some order. It is the whole graph and not a hash, so equal forms are proof of an isomorphism.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Form {
    edges: Box<[u8]>,
    cells: Box<[Cell]>,
}

impl Form {
    pub fn bytes(&self) -> usize {
        self.edges.len() + size_of_val(&*self.cells)
    }
}

impl Graph {
    /// Only options with the same `mark` can be mapped to each other, and if it `is_priced` only those with the same cost.
    pub async fn new(
        problem: &Problem,
        mark: &(dyn Fn(u32) -> u8 + Sync),
        is_priced: bool,
        clock: &Clock,
    ) -> Self {
        draw(problem, mark, is_priced, clock).await
    }

    pub fn len(&self) -> usize {
        self.neighbours.len()
    }

    /// How many vertices there are of each kind, in order.
    pub fn cell_sizes(&self) -> impl Iterator<Item = u32> {
        self.cells.iter().map(|cell| cell.size)
    }

    /// The size of each set of equal options.
    pub fn twins(&self) -> impl Iterator<Item = u32> {
        let has_twins =
            |cell: &&Cell| matches!(cell.kind, VertexKind::Option { .. }) && cell.twins > 1;
        let cells = self.cells.iter().filter(has_twins);
        cells.flat_map(|cell| std::iter::repeat_n(cell.twins, cell.size as usize))
    }

    /// Where an edge stands in the lists.
    pub fn edge(&self, from: u32, to: u32) -> Option<u32> {
        let at = self.neighbours.get(from).binary_search(&to).ok()?;
        Some((self.neighbours.span(from).start + at) as u32)
    }

    /// The edges, once the vertices are renumbered: `order` lists the vertices, and `place` is its inverse.
    /// For each vertex in turn, the list has its neighbours of earlier kinds, ascending, and then the vertex itself.
    pub fn edges(&self, order: &[u32], place: &[u32]) -> Vec<u32> {
        let mut edges = Vec::with_capacity(self.neighbours.size() / 2 + order.len());
        for (&vertex, own_place) in order.iter().zip(0..) {
            let start = edges.len();
            let neighbours = self.neighbours.get(vertex).iter();
            let earlier = neighbours.take_while(|&&neighbour| neighbour < vertex);
            edges.extend(earlier.map(|&neighbour| place[neighbour as usize]));
            edges[start..].sort_unstable();
            edges.push(own_place);
        }
        edges
    }

    /// Packs a list of [`edges`](Self::edges), with no more bytes for a vertex than it needs.
    pub fn form(&self, edges: &[u32]) -> Form {
        let bytes_per_vertex = self.len().max(1).ilog2() as usize / 8 + 1;
        let mut bytes = Vec::with_capacity(bytes_per_vertex * edges.len());
        for byte in 0..bytes_per_vertex {
            bytes.extend(edges.iter().map(|vertex| (vertex >> (8 * byte)) as u8));
        }
        Form {
            edges: bytes.into(),
            cells: self.cells[..].into(),
        }
    }
}
