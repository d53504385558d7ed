//! Drawing a problem as a [`Graph`].
//!
//! Twins are found by hashing: two items by their columns, and two options by their neighbours. The vertices are first numbered in the
//! order in which they are met, and at the end they are sorted by kind.

use foldhash::HashMap;
use foldhash::fast::FixedState;
use indexmap::{IndexMap, IndexSet};

use super::graph::{Cell, Graph, VertexKind};
use super::sliced::Clock;
use crate::problem::Problem;
use crate::propagate::Lists;

/// The work of each step, for each entry of the problem.
const WORK_OF_COLUMNS: u64 = 30;
const WORK_OF_LINKING: u64 = 20;
const WORK_OF_ROWS: u64 = 20;
const WORK_OF_SORTING: u64 = 40;
/// The work of making a vertex.
const WORK_PER_ITEM: u64 = 100;
const WORK_PER_OPTION: u64 = 150;

pub(super) async fn draw(
    problem: &Problem,
    mark: &(dyn Fn(u32) -> u8 + Sync),
    is_priced: bool,
    clock: &Clock,
) -> Graph {
    let columns = ItemColumns::new(problem);
    clock.spend(WORK_OF_COLUMNS * problem.size()).await;

    let mut drawing = Drawing::default();
    let ends = drawing.add_items(problem, &columns, clock).await;
    let rows = neighbours_of_options(problem, columns.starts, &ends);
    clock.spend(WORK_OF_ROWS * problem.size()).await;

    let first_option = drawing.vertices.len() as u32;
    drawing
        .add_options(problem, &rows, mark, is_priced, clock)
        .await;

    let (cells, numbers) = sort_by_kind(&drawing.vertices);
    for vertex in drawing.items.iter_mut().chain(&mut drawing.options) {
        *vertex = numbers[*vertex as usize];
    }
    clock.spend(WORK_OF_SORTING * problem.size()).await;
    Graph {
        neighbours: undirected(&drawing.earlier, &numbers),
        cells,
        first_option,
        items: drawing.items,
        options: drawing.options,
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct GraphVertex {
    kind: VertexKind,
    /// How many equal items or options it stands for.
    twins: u32,
}

/// A graph so far, with its vertices in the order in which they were met.
#[derive(Default)]
struct Drawing {
    vertices: Vec<GraphVertex>,
    /// For each vertex, its neighbours that were met before it.
    earlier: Lists,
    /// The vertex of each item.
    items: Vec<u32>,
    /// The vertex of each option.
    options: Vec<u32>,
}

impl Drawing {
    fn add_vertex(&mut self, kind: VertexKind, twins: u32, earlier: &[u32]) -> u32 {
        self.vertices.push(GraphVertex { kind, twins });
        self.earlier.push(earlier.iter().copied());
        self.vertices.len() as u32 - 1
    }

    /// Adds the items, with their colours and amounts. For each entry of the columns, gives the vertex that its option is joined to.
    /// The entries of an item have none if it is the twin of an earlier one.
    async fn add_items(
        &mut self,
        problem: &Problem,
        columns: &ItemColumns,
        clock: &Clock,
    ) -> Vec<Option<u32>> {
        let mut ends = vec![None; columns.entries.len()];
        let mut known = HashMap::default();
        let mut links = HashMap::default();
        for item in problem.items() {
            let bounds = if problem.is_relaxed {
                problem.bounds(item)
            } else {
                problem.rule(item)
            };
            let kind = VertexKind::Item(bounds.map(Into::into));
            let span = columns.starts[item.index()]..columns.starts[item.index() + 1];
            let column = &columns.entries[span.clone()];

            let next_vertex = self.vertices.len() as u32;
            let vertex = *known.entry((kind, column)).or_insert(next_vertex);
            self.items.push(vertex);
            if vertex < next_vertex {
                self.vertices[vertex as usize].twins += 1;
                continue;
            }

            self.add_vertex(kind, 1, &[]);
            for (end, entry) in ends[span].iter_mut().zip(column) {
                let Some(kind) = entry.link() else {
                    *end = Some(vertex);
                    continue;
                };
                let link = links.entry((vertex, entry.colour, entry.amount));
                *end = Some(*link.or_insert_with(|| self.add_vertex(kind, 1, &[vertex])));
            }
            clock
                .spend(WORK_PER_ITEM + WORK_OF_LINKING * column.len() as u64)
                .await;
        }
        ends
    }

    /// Adds the options, whose neighbours are in `rows`.
    async fn add_options(
        &mut self,
        problem: &Problem,
        rows: &Lists,
        mark: &(dyn Fn(u32) -> u8 + Sync),
        is_priced: bool,
        clock: &Clock,
    ) {
        let mut twins = IndexMap::with_capacity_and_hasher(rows.len(), FixedState::default());
        for option in problem.options() {
            let cost = if is_priced {
                problem.signed_cost(option)
            } else {
                0
            };
            let entry = twins.entry((mark(option.0), cost, rows.get(option.0)));
            self.options
                .push((self.vertices.len() + entry.index()) as u32);
            *entry.or_insert(0) += 1;
            clock.spend(WORK_PER_OPTION).await;
        }
        for ((mark, cost, row), count) in twins {
            self.add_vertex(VertexKind::Option { mark, cost }, count, row);
        }
    }
}

/// An option's use of an item.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct ColumnEntry {
    option: u32,
    /// A colour goes by the first option that has it, so that its name does not matter.
    colour: Option<u32>,
    amount: u32,
}

impl ColumnEntry {
    /// The kind of vertex that stands between the option and the item, unless they are joined directly.
    fn link(&self) -> Option<VertexKind> {
        if self.colour.is_some() {
            Some(VertexKind::Colour)
        } else if self.amount != 1 {
            Some(VertexKind::Amount(self.amount))
        } else {
            None
        }
    }
}

/// The uses of each item, end to end.
struct ItemColumns {
    entries: Vec<ColumnEntry>,
    /// Where each item's entries start, and where the last end.
    starts: Vec<usize>,
}

impl ItemColumns {
    fn new(problem: &Problem) -> Self {
        let mut starts = vec![0];
        let mut end = 0;
        for uses in problem.uses() {
            end += uses as usize;
            starts.push(end);
        }

        let mut entries = vec![ColumnEntry::default(); problem.entry_count()];
        let mut next = starts.clone();
        let mut first_users = HashMap::default();
        for option in problem.options() {
            for entry in problem.entries(option) {
                let mut colour = None;
                if let Some(name) = entry.colour {
                    colour = Some(*first_users.entry((entry.item, name)).or_insert(option.0));
                }
                let at = &mut next[entry.item.index()];
                entries[*at] = ColumnEntry {
                    option: option.0,
                    colour,
                    amount: entry.amount,
                };
                *at += 1;
            }
        }
        Self { entries, starts }
    }
}

/// The vertices that each option is joined to, ascending. `next` begins as the start of each item's column.
fn neighbours_of_options(problem: &Problem, mut next: Vec<usize>, ends: &[Option<u32>]) -> Lists {
    let mut rows = Lists::default();
    let mut row = Vec::new();
    for option in 0..problem.option_count() as u32 {
        row.clear();
        for &item in problem.row(option) {
            if let Some(end) = ends[next[item as usize]] {
                row.push(end);
            }
            next[item as usize] += 1;
        }
        row.sort_unstable();
        rows.push(row.iter().copied());
    }
    rows
}

/// The cells in order, and the number that each vertex then has. It is a counting sort, which takes a run of equal vertices at a time.
fn sort_by_kind(vertices: &[GraphVertex]) -> (Vec<Cell>, Vec<u32>) {
    let mut distinct = IndexSet::<GraphVertex, FixedState>::default();
    let mut runs = Vec::new();
    for run in vertices.chunk_by(|a, b| a == b) {
        let (cell, _) = distinct.insert_full(run[0]);
        runs.push((cell, run.len() as u32));
    }

    let empty_cell = |&GraphVertex { kind, twins }| Cell {
        kind,
        twins,
        size: 0,
    };
    let mut cells = Vec::from_iter(distinct.iter().map(empty_cell));
    for &(cell, length) in &runs {
        cells[cell].size += length;
    }

    let mut sorted = Vec::from_iter(0..cells.len());
    sorted.sort_unstable_by_key(|&cell| cells[cell]);
    let mut next_number = vec![0; cells.len()];
    let mut start = 0;
    for &cell in &sorted {
        next_number[cell] = start;
        start += cells[cell].size;
    }

    let mut numbers = Vec::with_capacity(vertices.len());
    for (cell, length) in runs {
        let first = next_number[cell];
        numbers.extend(first..first + length);
        next_number[cell] += length;
    }
    let sorted_cells = sorted.iter().map(|&cell| cells[cell]).collect();
    (sorted_cells, numbers)
}

/// Each vertex's neighbours on both sides, under these numbers.
fn undirected(earlier: &Lists, numbers: &[u32]) -> Lists {
    let count = numbers.len();
    let later = earlier.transposed(count, 0..count as u32);
    let mut order = vec![0; count];
    for (&number, vertex) in numbers.iter().zip(0..) {
        order[number as usize] = vertex;
    }

    let mut both = Lists::default();
    for vertex in order {
        let neighbours = earlier.get(vertex).iter().chain(later.get(vertex));
        both.push(neighbours.map(|&neighbour| numbers[neighbour as usize]));
    }
    // The matrix is symmetric, so this only sorts each list.
    both.transposed(count, 0..count as u32)
}
