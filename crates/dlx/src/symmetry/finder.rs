//! A graph's automorphisms and its canonical form, by individualisation and refinement (McKay's method).
//!
//! Each node of the tree gives one vertex a cell of its own and refines. At a leaf every vertex has one, which numbers them all.
//! Two leaves that give the same edges differ by an automorphism: that comparison is the check of each permutation. The leaf with
//! the greatest trace and edges is the canonical one. A branch is cut if its trace can match neither the first leaf nor the
//! greatest, or if an automorphism maps it to an earlier branch.

use std::cmp::Ordering;

use super::graph::{Form, Graph};
use super::group::{Group, Permutation};
use super::partition::Partition;
use super::sliced::Clock;
use crate::problem::UnionFind;

pub(super) struct Finder<'a> {
    graph: &'a Graph,
    clock: &'a Clock,
    partition: Partition,
}

/// A node whose branches are being searched.
struct Level {
    /// The cells of the partition here, and the length of the trace.
    cells: usize,
    trace: usize,
    standing: Standing,
    is_on_first_path: bool,
    /// The vertices of its target cell, ascending; how many have been taken; and how many generators they were thinned by. Until the
    /// search comes back to the level it has only the first, or a long path would take memory by its square.
    vertices: Vec<u32>,
    taken: usize,
    thinned_by: usize,
}

/// How the trace so far compares with that of the first leaf, and of the greatest.
#[derive(Clone, Copy)]
struct Standing {
    is_like_first: bool,
    to_best: Ordering,
}

#[derive(Clone)]
struct Leaf {
    path: Vec<u32>,
    trace: Vec<u64>,
    order: Vec<u32>,
    edges: Vec<u32>,
}

/// One search of the tree.
struct Search {
    group: Group,
    wants_form: bool,
    levels: Vec<Level>,
    path: Vec<u32>,
    trace: Vec<u64>,
    first: Option<Leaf>,
    best: Option<Leaf>,
}

impl<'a> Finder<'a> {
    pub async fn new(graph: &'a Graph, clock: &'a Clock) -> Self {
        let mut finder = Self {
            graph,
            clock,
            partition: Partition::new(graph),
        };
        finder.refine(|_| true).await;
        finder
    }

    /// The vertices that the tree branches on here. Once every other vertex is told apart so are the options, which have no twins.
    pub fn target(&mut self) -> Vec<u32> {
        self.partition.target(self.graph)
    }

    pub async fn group(&mut self) -> Group {
        self.search(false).await.group
    }

    /// The group and the canonical form of the graph with `root`, if there is one, told apart from the rest of the target.
    pub async fn canonise(&mut self, root: Option<u32>) -> (Group, Form) {
        let cells = self.partition.cell_count();
        if let Some(root) = root {
            self.partition.individualise(root);
            self.refine(|_| true).await;
        }
        let Search {
            group, first, best, ..
        } = self.search(true).await;
        self.partition.undo(cells);
        (
            group,
            self.graph
                .form(&best.or(first).expect("a tree has a leaf").edges),
        )
    }

    /// Refines for as long as `note` accepts the words of the trace, and tells whether it got to the end.
    async fn refine(&mut self, mut note: impl FnMut(u64) -> bool) -> bool {
        let mut is_wanted = true;
        while is_wanted && let Some(word) = self.partition.refine(self.graph) {
            is_wanted = note(word);
            self.clock
                .spend(30 + std::mem::take(&mut self.partition.work))
                .await;
        }
        is_wanted && note(self.partition.cell_count() as u64)
    }

    async fn search(&mut self, wants_form: bool) -> Search {
        let group = Group::new(self.graph);
        let levels = Vec::new();
        let path = Vec::new();
        let trace = Vec::new();
        let mut search = Search {
            group,
            wants_form,
            levels,
            path,
            trace,
            first: None,
            best: None,
        };
        let top = self.partition.cell_count();
        let mut standing = Standing {
            is_like_first: true,
            to_best: Ordering::Equal,
        };
        'nodes: loop {
            let cells = self.partition.cell_count();
            if let Some(&first) = self
                .partition
                .largest_before(self.graph.first_option)
                .iter()
                .min()
            {
                let trace = search.trace.len();
                let is_on_first_path = search.first.is_none();
                search.levels.push(Level {
                    cells,
                    trace,
                    standing,
                    is_on_first_path,
                    vertices: vec![first],
                    taken: 0,
                    thinned_by: 0,
                });
            } else if wants_form || !search.levels.is_empty() {
                search.leaf(self.graph, &self.partition, standing);
                self.clock
                    .spend(10 * self.graph.neighbours.size() as u64)
                    .await;
            }
            while let Some(vertex) = search.next_vertex(self.graph, &mut self.partition) {
                let level = search.levels.last().expect("the vertex is of a level");
                standing = level.standing;
                search.trace.truncate(level.trace);
                self.partition.undo(level.cells);
                self.partition.individualise(vertex);
                if self.refine(|word| search.note(word, &mut standing)).await {
                    continue 'nodes;
                }
            }
            self.partition.undo(top);
            return search;
        }
    }
}

impl Search {
    /// Adds a word to the trace, and tells whether the node can still lead anywhere.
    fn note(&mut self, word: u64, standing: &mut Standing) -> bool {
        let at = self.trace.len();
        self.trace.push(word);
        let Some(first) = &self.first else {
            return true;
        };
        standing.is_like_first &= first.trace.get(at) == Some(&word);
        standing.to_best = standing
            .to_best
            .then(Some(&word).cmp(&self.best.as_ref().unwrap_or(first).trace.get(at)));
        standing.is_like_first || self.wants_form && standing.to_best.is_ge()
    }

    /// Goes up to the nearest level that has a branch left, and takes that.
    fn next_vertex(&mut self, graph: &Graph, partition: &mut Partition) -> Option<u32> {
        loop {
            self.path.truncate(self.levels.len().checked_sub(1)?);
            let level = self.levels.last_mut()?;
            let group = &mut self.group;
            if level.taken == 1 && level.vertices.len() == 1 {
                partition.undo(level.cells);
                level.vertices = partition.target(graph);
            }
            if !level.is_on_first_path
                && level.taken > 0
                && level.thinned_by < group.generators.len()
            {
                level.thinned_by = group.generators.len();
                partition.work += thin(level, &group.generators, &self.path);
            }
            // The automorphisms so far fix all that lies above this level of the first path.
            while let Some(&vertex) = level.vertices.get(level.taken) {
                level.taken += 1;
                if !level.is_on_first_path || group.orbits.leader(vertex) == vertex {
                    self.path.push(vertex);
                    return Some(vertex);
                }
            }
            if level.is_on_first_path {
                let orbit = level
                    .vertices
                    .iter()
                    .filter(|&&it| group.orbits.leader(it) == level.vertices[0])
                    .count();
                group.size *= orbit as f64;
                group.order.0.extend((orbit > 1).then_some(orbit as u32));
            }
            self.levels.pop();
        }
    }

    fn leaf(
        &mut self,
        graph: &Graph,
        Partition { order, place, .. }: &Partition,
        standing: Standing,
    ) {
        let edges = graph.edges(order, place);
        let keep = |edges| {
            Some(Leaf {
                path: self.path.clone(),
                trace: self.trace.clone(),
                order: order.clone(),
                edges,
            })
        };
        let Some(first) = &self.first else {
            return self.first = keep(edges);
        };
        let best = self.best.as_ref().unwrap_or(first);
        if let Some(earlier) = [first, best].into_iter().find(|it| it.edges == edges) {
            let moved = Vec::from_iter(
                earlier
                    .order
                    .iter()
                    .copied()
                    .zip(order.iter().copied())
                    .filter(|it| it.0 != it.1),
            );
            moved
                .iter()
                .for_each(|&(from, to)| self.group.orbits.unite(from, to));
            self.group.generators.push(moved);
            // From where the two paths part, this branch is an image of the earlier one.
            self.levels.truncate(
                1 + earlier
                    .path
                    .iter()
                    .zip(&self.path)
                    .take_while(|(a, b)| a == b)
                    .count(),
            );
        } else if self.wants_form
            && standing.to_best.is_ge()
            && (&self.trace, &edges) > (&best.trace, &best.edges)
        {
            reached!("a greater leaf");
            self.best = keep(edges);
            self.levels
                .iter_mut()
                .for_each(|level| level.standing.to_best = Ordering::Equal);
        }
    }
}

/// Of the branches that a level has left, keeps the least of each orbit under the generators that fix the path. Returns the work.
fn thin(level: &mut Level, generators: &[Permutation], path: &[u32]) -> u64 {
    let mut orbits = UnionFind::default();
    let mut fixed = path.to_vec();
    orbits.reset(level.vertices.len());
    fixed.sort_unstable();
    for generator in generators
        .iter()
        .filter(|moved| moved.iter().all(|it| fixed.binary_search(&it.0).is_err()))
    {
        for (from, to) in generator {
            if let (Ok(from), Ok(to)) = (
                level.vertices.binary_search(from),
                level.vertices.binary_search(to),
            ) {
                orbits.unite(from as u32, to as u32);
            }
        }
    }
    let mut places = 0..;
    level.vertices.retain(|_| {
        places
            .next()
            .is_some_and(|at| (at as usize) < level.taken || orbits.leader(at) == at)
    });
    5 * generators.iter().map(|it| it.len() as u64).sum::<u64>()
}
