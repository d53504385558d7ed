//! A problem as a graph with the same symmetries.
//!
//! There is a vertex for each item and each option. An option is joined to its items: directly, or by way of a vertex for the
//! item's colour or amount. *Twins*, which are equal items or equal options, share a vertex. So no automorphism is spent on
//! swapping them, and each but the identity moves an option.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use super::sliced::Clock;
use crate::problem::{Bounds, Problem};
use crate::propagate::Lists;

/// An item's least and most, and the penalties below and above those.
type Sides = (u32, Option<u32>, Option<u64>, Option<u64>);

/// What an automorphism must keep of a vertex.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Kind {
    /// A secondary item has no bounds.
    Item(Option<Sides>),
    Colour,
    Amount(u32),
    Option {
        mark: u8,
        cost: i128,
    },
}

/// Some vertices that are alike: their kind, the twins that each stands for, and how many they are.
type Cell = (Kind, u32, u32);

pub(crate) struct Graph {
    /// Ascending. The vertices are numbered by kind, so items come first and options last.
    pub neighbours: Lists,
    cells: Vec<Cell>,
    pub first_option: u32,
    /// The vertex of each item, and of each option.
    pub items: Vec<u32>,
    pub options: Vec<u32>,
}

/// A graph with its vertices in some order, whole, so that equal forms are proof of an isomorphism.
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
        let (columns, starts) = columns(problem);
        clock.spend(30 * problem.size()).await;

        // The vertices in the order in which they are met: kind, twins, and the neighbours that were met before.
        let mut vertices = Vec::<(Kind, u32)>::new();
        let mut earlier = Lists::default();
        let mut known = HashMap::default();
        let mut items = Vec::new();
        let mut ends = vec![None; columns.len()];
        let mut links = HashMap::default();
        for item in problem.items() {
            let bounds = if problem.is_relaxed {
                problem.bounds(item)
            } else {
                problem.rule(item)
            };
            let bounds = bounds.map(
                |Bounds {
                     lo,
                     hi,
                     short,
                     over,
                 }| (lo, hi, short, over),
            );
            let kind = Kind::Item(bounds);
            let span = starts[item.index()]..starts[item.index() + 1];
            let vertex = *known
                .entry((kind, &columns[span.clone()]))
                .or_insert(vertices.len() as u32);
            items.push(vertex);
            if let Some((_, twins)) = vertices.get_mut(vertex as usize) {
                *twins += 1;
                continue;
            }
            vertices.push((kind, 1));
            earlier.push([]);
            for at in span.clone() {
                let Use { colour, amount, .. } = columns[at];
                let link = || {
                    vertices.push((
                        if colour.is_some() {
                            Kind::Colour
                        } else {
                            Kind::Amount(amount)
                        },
                        1,
                    ));
                    earlier.push([vertex]);
                    vertices.len() as u32 - 1
                };
                let is_plain = colour.is_none() && amount == 1;
                ends[at] = Some(if is_plain {
                    vertex
                } else {
                    *links.entry((vertex, colour, amount)).or_insert_with(link)
                });
            }
            clock.spend(100 + 20 * span.len() as u64).await;
        }

        let mut rows = Lists::default();
        let mut next = starts;
        let mut row = Vec::new();
        for option in 0..problem.option_count() as u32 {
            row.clear();
            for &item in problem.row(option) {
                row.extend(ends[next[item as usize]]);
                next[item as usize] += 1;
            }
            row.sort_unstable();
            rows.push(row.iter().copied());
        }
        clock.spend(20 * problem.size()).await;
        let mut known = IndexMap::with_capacity_and_hasher(rows.len(), FixedState::default());
        let mut options = Vec::new();
        for option in problem.options() {
            let cost = if is_priced {
                problem.signed_cost(option)
            } else {
                0
            };
            let entry = known.entry((mark(option.0), cost, rows.get(option.0)));
            options.push((vertices.len() + entry.index()) as u32);
            *entry.or_insert(0) += 1;
            clock.spend(150).await;
        }
        let first_option = vertices.len() as u32;
        for (&(mark, cost, row), &twins) in &known {
            vertices.push((Kind::Option { mark, cost }, twins));
            earlier.push(row.iter().copied());
        }
        let (cells, numbers) = by_kind(&vertices);
        [&mut items, &mut options]
            .into_iter()
            .flatten()
            .for_each(|it| *it = numbers[*it as usize]);
        clock.spend(40 * problem.size()).await;
        Self {
            neighbours: undirected(&earlier, &numbers),
            cells,
            first_option,
            items,
            options,
        }
    }

    pub fn len(&self) -> usize {
        self.neighbours.len()
    }

    /// How many vertices there are of each kind, in order.
    pub fn cell_sizes(&self) -> impl Iterator<Item = u32> {
        self.cells.iter().map(|cell| cell.2)
    }

    /// The size of each set of equal options.
    pub fn twins(&self) -> impl Iterator<Item = u32> {
        let options = self
            .cells
            .iter()
            .filter(|cell| matches!(cell.0, Kind::Option { .. }) && cell.1 > 1);
        options.flat_map(|&(_, twins, count)| std::iter::repeat_n(twins, count as usize))
    }

    /// Where an edge stands in the lists.
    pub fn edge(&self, from: u32, to: u32) -> Option<u32> {
        let at = self.neighbours.get(from).binary_search(&to).ok()?;
        Some((self.neighbours.span(from).start + at) as u32)
    }

    /// The edges, once the vertices are renumbered: `order` lists them, and `place` is its inverse. Each vertex
    /// has its neighbours before it, ascending, and then itself.
    pub fn edges(&self, order: &[u32], place: &[u32]) -> Vec<u32> {
        let mut edges = Vec::with_capacity(self.neighbours.size() / 2 + order.len());
        for (&vertex, own) in order.iter().zip(0..) {
            let start = edges.len();
            let neighbours = self.neighbours.get(vertex);
            edges.extend(
                neighbours
                    .iter()
                    .take_while(|&&it| it < vertex)
                    .map(|&it| place[it as usize]),
            );
            edges[start..].sort_unstable();
            edges.push(own);
        }
        edges
    }

    pub fn form(&self, edges: &[u32]) -> Form {
        let width = self.len().max(1).ilog2() as usize / 8 + 1;
        let mut bytes = Vec::with_capacity(width * edges.len());
        (0..width).for_each(|byte| bytes.extend(edges.iter().map(|it| (it >> (8 * byte)) as u8)));
        Form {
            edges: bytes.into(),
            cells: self.cells[..].into(),
        }
    }
}

/// An option's use of an item. A colour goes by the first option that has it, so its name does not matter.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Use {
    option: u32,
    colour: Option<u32>,
    amount: u32,
}

/// The uses of each item, end to end; and where each item's start.
fn columns(problem: &Problem) -> (Vec<Use>, Vec<usize>) {
    let mut starts = vec![0];
    problem
        .uses()
        .into_iter()
        .for_each(|uses| starts.push(starts[starts.len() - 1] + uses as usize));
    let mut columns = vec![Use::default(); problem.entry_count()];
    let mut next = starts.clone();
    let mut firsts = HashMap::default();
    for option in problem.options() {
        for entry in problem.entries(option) {
            let colour = entry
                .colour
                .map(|colour| *firsts.entry((entry.item, colour)).or_insert(option.0));
            columns[next[entry.item.index()]] = Use {
                option: option.0,
                colour,
                amount: entry.amount,
            };
            next[entry.item.index()] += 1;
        }
    }
    (columns, starts)
}

/// The cells in order, and the number that each vertex then has.
fn by_kind(vertices: &[(Kind, u32)]) -> (Vec<Cell>, Vec<u32>) {
    let (mut kinds, mut runs) = (IndexSet::<_, FixedState>::default(), Vec::new());
    for run in vertices.chunk_by(|a, b| a == b) {
        runs.push((kinds.insert_full(run[0]).0, run.len() as u32));
    }
    let mut cells = Vec::from_iter(kinds.iter().map(|&(kind, twins)| (kind, twins, 0)));
    runs.iter()
        .for_each(|&(cell, length)| cells[cell].2 += length);
    let mut sorted = Vec::from_iter(0..cells.len());
    let mut next = vec![0; cells.len()];
    let mut start = 0;
    sorted.sort_unstable_by_key(|&cell| cells[cell]);
    sorted
        .iter()
        .for_each(|&cell| (next[cell], start) = (start, start + cells[cell].2));
    let numbers = runs.into_iter().flat_map(|(cell, length)| {
        next[cell] += length;
        next[cell] - length..next[cell]
    });
    (
        sorted.iter().map(|&cell| cells[cell]).collect(),
        numbers.collect(),
    )
}

/// Each vertex's neighbours on both sides, under these numbers.
fn undirected(earlier: &Lists, numbers: &[u32]) -> Lists {
    let count = numbers.len();
    let later = earlier.transposed(count, 0..count as u32);
    let mut order = vec![0; count];
    numbers
        .iter()
        .zip(0..)
        .for_each(|(&number, vertex)| order[number as usize] = vertex);
    let mut both = Lists::default();
    for vertex in order {
        both.push(
            earlier
                .get(vertex)
                .iter()
                .chain(later.get(vertex))
                .map(|&it| numbers[it as usize]),
        );
    }
    // The matrix is symmetric, so this only sorts each list.
    both.transposed(count, 0..count as u32)
}
