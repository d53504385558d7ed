//! A graph's automorphisms and its canonical form, by individualisation and refinement (McKay, 1981).
//!
//! Each node of the tree gives one vertex a cell of its own and refines. At a leaf every vertex has one, which numbers them all.
//! Two leaves that give the same edges differ by an automorphism: that comparison is the check of each permutation. The leaf with
//! the greatest trace and edges is the canonical one. A branch is cut if its trace can match neither the first leaf nor the
//! greatest, or if an automorphism maps it to an earlier branch.

use std::cmp::Ordering;
use std::iter::zip;

use super::graph::{Form, Graph};
use super::group::{Group, Permutation};
use super::partition::Partition;
use super::sliced::Clock;
use crate::problem::UnionFind;

/// The work of a step of refinement, apart from what the partition counts.
const WORK_PER_STEP: u64 = 30;
/// The work, for each end of an edge, of listing and comparing the edges at a leaf.
const WORK_PER_LEAF_EDGE: u64 = 10;
/// The work, for each vertex that a generator moves, of pruning a level.
const WORK_PER_MOVE: u64 = 5;

/// A graph with its refined partition, which is the root of the tree.
pub(super) struct Finder<'a> {
    graph: &'a Graph,
    clock: &'a Clock,
    partition: Partition,
}

/// A node whose branches are being searched.
struct Level {
    /// How many cells the partition has here.
    cell_count: usize,
    trace_length: usize,
    comparison: TraceComparison,
    is_on_first_path: bool,
    /// The vertices of its target cell, ascending. Until the search comes back to the level it has only the first,
    /// or a long path would take memory by the square of its length.
    vertices: Vec<u32>,
    /// How many of the vertices have been branched on.
    taken: usize,
    /// How many generators there were when the vertices were last pruned.
    pruned_by: usize,
}

/// How the trace so far compares with that of the first leaf, and of the greatest.
#[derive(Clone, Copy)]
struct TraceComparison {
    is_like_first: bool,
    to_best: Ordering,
}

/// A leaf that later leaves are compared with.
#[derive(Clone)]
struct Leaf {
    path: Vec<u32>,
    trace: Vec<u64>,
    /// The vertices, in the order of their cells.
    order: Vec<u32>,
    edges: Vec<u32>,
}

/// One search of the tree.
struct TreeSearch {
    /// What the automorphisms so far generate.
    group: Group,
    wants_form: bool,
    levels: Vec<Level>,
    /// The vertex that was given a cell of its own at each level.
    path: Vec<u32>,
    trace: Vec<u64>,
    first: Option<Leaf>,
    /// The greatest leaf, unless that is the first.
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

    /// The vertices that the tree branches on here. They are never options: no two options have the same neighbours and kind,
    /// so the options are told apart once every other vertex is.
    pub fn target(&mut self) -> Vec<u32> {
        self.partition.target(self.graph)
    }

    pub async fn group(&mut self) -> Group {
        self.search(false).await.group
    }

    /// The group and the canonical form of the graph with `root`, if there is one, told apart from the rest of the target.
    pub async fn canonise(&mut self, root: Option<u32>) -> (Group, Form) {
        let cell_count = self.partition.cell_count();
        if let Some(root) = root {
            self.partition.individualise(root);
            self.refine(|_| true).await;
        }
        let search = self.search(true).await;
        self.partition.undo(cell_count);

        let canonical = search.best.or(search.first).expect("a tree has a leaf");
        (search.group, self.graph.form(&canonical.edges))
    }

    /// Refines for as long as `note` accepts the words of the trace, and tells whether it accepted them all.
    async fn refine(&mut self, mut note: impl FnMut(u64) -> bool) -> bool {
        while let Some(word) = self.partition.refine(self.graph) {
            let is_accepted = note(word);
            let work = std::mem::take(&mut self.partition.work);
            self.clock.spend(WORK_PER_STEP + work).await;
            if !is_accepted {
                return false;
            }
        }
        note(self.partition.cell_count() as u64)
    }

    /// Searches depth first, and leaves the partition as it was.
    async fn search(&mut self, wants_form: bool) -> TreeSearch {
        let mut search = TreeSearch::new(self.graph, wants_form);
        let cells_at_root = self.partition.cell_count();
        let mut comparison = TraceComparison {
            is_like_first: true,
            to_best: Ordering::Equal,
        };
        loop {
            let cell_count = self.partition.cell_count();
            let target = self.partition.largest_before(self.graph.first_option);
            if let Some(&first) = target.iter().min() {
                search.open_level(cell_count, comparison, first);
            } else if wants_form || !search.levels.is_empty() {
                search.visit_leaf(self.graph, &self.partition, comparison);
                let work = WORK_PER_LEAF_EDGE * self.graph.neighbours.size() as u64;
                self.clock.spend(work).await;
            }

            match self.enter_next_node(&mut search).await {
                Some(next) => comparison = next,
                None => break,
            }
        }
        self.partition.undo(cells_at_root);
        search
    }

    /// Goes to the next node that is not cut off, and tells how its trace compares. `None` at the end of the tree.
    async fn enter_next_node(&mut self, search: &mut TreeSearch) -> Option<TraceComparison> {
        loop {
            let vertex = search.next_vertex(self.graph, &mut self.partition)?;
            let level = search.levels.last().expect("the vertex is of a level");
            let mut comparison = level.comparison;
            search.trace.truncate(level.trace_length);
            self.partition.undo(level.cell_count);

            self.partition.individualise(vertex);
            let can_lead_on = self.refine(|word| search.note(word, &mut comparison)).await;
            if can_lead_on {
                return Some(comparison);
            }
        }
    }
}

impl TreeSearch {
    fn new(graph: &Graph, wants_form: bool) -> Self {
        Self {
            group: Group::new(graph),
            wants_form,
            levels: Vec::new(),
            path: Vec::new(),
            trace: Vec::new(),
            first: None,
            best: None,
        }
    }

    fn open_level(&mut self, cell_count: usize, comparison: TraceComparison, first_vertex: u32) {
        self.levels.push(Level {
            cell_count,
            trace_length: self.trace.len(),
            comparison,
            is_on_first_path: self.first.is_none(),
            vertices: vec![first_vertex],
            taken: 0,
            pruned_by: 0,
        });
    }

    /// Adds a word to the trace, and tells whether the node can still lead anywhere.
    fn note(&mut self, word: u64, comparison: &mut TraceComparison) -> bool {
        let at = self.trace.len();
        self.trace.push(word);
        let Some(first) = &self.first else {
            return true;
        };
        let best = self.best.as_ref().unwrap_or(first);

        comparison.is_like_first &= first.trace.get(at) == Some(&word);
        if comparison.to_best.is_eq() {
            comparison.to_best = Some(&word).cmp(&best.trace.get(at));
        }
        let may_be_canonical = self.wants_form && comparison.to_best.is_ge();
        comparison.is_like_first || may_be_canonical
    }

    /// Goes up to the nearest level that has a branch left, and takes that.
    fn next_vertex(&mut self, graph: &Graph, partition: &mut Partition) -> Option<u32> {
        let group = &mut self.group;
        loop {
            let (level, above) = self.levels.split_last_mut()?;
            self.path.truncate(above.len());

            let has_only_first = level.taken == 1 && level.vertices.len() == 1;
            if has_only_first {
                partition.undo(level.cell_count);
                level.vertices = partition.target(graph);
            }
            let has_new_generators = level.pruned_by < group.generators.len();
            if !level.is_on_first_path && level.taken > 0 && has_new_generators {
                partition.work += level.prune(&group.generators, &self.path);
            }

            // On the first path, the automorphisms so far fix all that lies above the level. So one vertex of each orbit will do.
            while let Some(&vertex) = level.vertices.get(level.taken) {
                level.taken += 1;
                if !level.is_on_first_path || group.orbits.leader(vertex) == vertex {
                    self.path.push(vertex);
                    return Some(vertex);
                }
            }

            // The size of the group is the product of the orbits of the vertices on the first path.
            if level.is_on_first_path {
                let first = level.vertices[0];
                let is_image = |vertex: &&u32| group.orbits.leader(**vertex) == first;
                let orbit_size = level.vertices.iter().filter(is_image).count();
                group.multiply_size(orbit_size as u32);
            }
            self.levels.pop();
        }
    }

    /// Compares a leaf with the first and the greatest. If it has the edges of either, that gives an automorphism.
    fn visit_leaf(&mut self, graph: &Graph, partition: &Partition, comparison: TraceComparison) {
        let edges = graph.edges(&partition.order, &partition.place);
        let Some(first) = &self.first else {
            self.first = Some(self.leaf(partition, edges));
            return;
        };
        let best = self.best.as_ref().unwrap_or(first);

        if let Some(earlier) = [first, best].into_iter().find(|leaf| leaf.edges == edges) {
            let images = zip(
                earlier.order.iter().copied(),
                partition.order.iter().copied(),
            );
            let moved = images.filter(|(from, to)| from != to);
            self.group.add_generator(moved.collect());

            // From where the two paths part, this branch is an image of the earlier one.
            let shared = zip(&earlier.path, &self.path).take_while(|(a, b)| a == b);
            self.levels.truncate(1 + shared.count());
        } else if self.wants_form
            && comparison.to_best.is_ge()
            && (&self.trace, &edges) > (&best.trace, &best.edges)
        {
            reached!("a greater leaf");
            self.best = Some(self.leaf(partition, edges));
            for level in &mut self.levels {
                level.comparison.to_best = Ordering::Equal;
            }
        }
    }

    /// A record of the leaf that the search is at.
    fn leaf(&self, partition: &Partition, edges: Vec<u32>) -> Leaf {
        Leaf {
            path: self.path.clone(),
            trace: self.trace.clone(),
            order: partition.order.clone(),
            edges,
        }
    }
}

impl Level {
    /// Of the branches that are left, keeps the least of each orbit under the generators that fix the path. Returns the work.
    fn prune(&mut self, generators: &[Permutation], path: &[u32]) -> u64 {
        self.pruned_by = generators.len();
        let mut path = path.to_vec();
        path.sort_unstable();

        // These orbits are of places in `vertices`.
        let mut orbits = UnionFind::default();
        orbits.reset(self.vertices.len());
        for generator in generators {
            let moves_path = generator
                .iter()
                .any(|(from, _)| path.binary_search(from).is_ok());
            if moves_path {
                continue;
            }
            for (from, to) in generator {
                if let Ok(from) = self.vertices.binary_search(from)
                    && let Ok(to) = self.vertices.binary_search(to)
                {
                    orbits.unite(from as u32, to as u32);
                }
            }
        }

        let mut kept = self.taken;
        for place in self.taken..self.vertices.len() {
            if orbits.leader(place as u32) == place as u32 {
                self.vertices[kept] = self.vertices[place];
                kept += 1;
            }
        }
        self.vertices.truncate(kept);

        let moves: usize = generators.iter().map(Vec::len).sum();
        WORK_PER_MOVE * moves as u64
    }
}
