//! An ordered partition of a graph's vertices into cells, and its refinement.
//!
//! Refining splits cells until the vertices of each have the same number of neighbours in every cell. Every choice in it goes by the
//! places and sizes of cells, never by the number of a vertex. So isomorphic graphs are refined alike, and leave the same *trace*.

use std::collections::VecDeque;

use super::graph::Graph;

/// A cell is a stretch of `order`, and is known by its start.
pub(super) struct Partition {
    pub order: Vec<u32>,
    /// For each vertex: where it stands in `order`, and its cell.
    pub place: Vec<u32>,
    cell: Vec<u32>,
    /// For each cell, where it ends.
    end: Vec<u32>,
    /// The cells in the order in which they were made.
    cells: Vec<u32>,
    /// The cells that the others have yet to be split by.
    splitters: VecDeque<u32>,
    is_splitter: Vec<bool>,
    /// For each vertex, its neighbours in the present splitter; for each cell, how many of its vertices have any, which
    /// stand at its end; and the cells that have such vertices.
    degree: Vec<u32>,
    reached: Vec<u32>,
    touched: Vec<u32>,
    members: Vec<u32>,
    pub work: u64,
}

fn mix(hash: u64, a: u32, b: u32) -> u64 {
    (hash.rotate_left(23) ^ (u64::from(a) << 32 | u64::from(b))).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Partition {
    /// The vertices by kind.
    pub fn new(graph: &Graph) -> Self {
        let count = graph.len();
        let mut cell = Vec::new();
        let mut cells = Vec::new();
        let mut end = vec![0; count];
        let mut is_splitter = vec![false; count];
        for size in graph.cell_sizes() {
            let start = cell.len();
            end[start] = start as u32 + size;
            is_splitter[start] = true;
            cell.resize(start + size as usize, start as u32);
            cells.push(start as u32);
        }
        Self {
            order: (0..count as u32).collect(),
            place: (0..count as u32).collect(),
            splitters: cells.iter().copied().collect(),
            cell,
            end,
            cells,
            is_splitter,
            degree: vec![0; count],
            reached: vec![0; count],
            touched: Vec::new(),
            members: Vec::new(),
            work: 10 * count as u64,
        }
    }

    pub fn cell_count(&self) -> usize {
        self.cells.len()
    }

    /// The first of the largest cells before this place, if that has several vertices.
    pub fn largest_before(&mut self, limit: u32) -> &[u32] {
        let mut start = 0;
        let mut best = 0..1;
        while start < limit as usize {
            let end = self.end[start] as usize;
            best = if end - start > best.len() {
                start..end
            } else {
                best
            };
            start = end;
            self.work += 4;
        }
        self.work += 200 + best.len() as u64;
        if best.len() > 1 {
            &self.order[best]
        } else {
            &[]
        }
    }

    /// That cell among the vertices that are not options, ascending.
    pub fn target(&mut self, graph: &Graph) -> Vec<u32> {
        let mut vertices = self.largest_before(graph.first_option).to_vec();
        self.work += 20 * vertices.len() as u64;
        vertices.sort_unstable();
        vertices
    }

    /// Gives a vertex a cell of its own. The partition must be refined.
    pub fn individualise(&mut self, vertex: u32) {
        let start = self.cell[vertex as usize];
        let last = self.end[start as usize] - 1;
        self.put(vertex, last);
        self.cut(start, last);
        self.queue(last);
    }

    /// Joins the latest cells to those that they came from, until there are so many.
    pub fn undo(&mut self, cell_count: usize) {
        self.splitters
            .drain(..)
            .for_each(|it| self.is_splitter[it as usize] = false);
        for start in self.cells.drain(cell_count..).rev() {
            let before = self.cell[self.order[start as usize - 1] as usize];
            let end = self.end[start as usize];
            self.order[start as usize..end as usize]
                .iter()
                .for_each(|&it| self.cell[it as usize] = before);
            self.end[before as usize] = end;
            self.work += 8 + 2 * u64::from(end - start);
        }
    }

    /// Splits every cell by its vertices' neighbours in the next splitter, and gives a word of the trace. `None` once it is refined.
    pub fn refine(&mut self, graph: &Graph) -> Option<u64> {
        let splitter = self.splitters.pop_front()?;
        self.is_splitter[splitter as usize] = false;
        if self.cells.len() == self.order.len() {
            self.undo(self.cells.len());
            return None;
        }
        let mut members = std::mem::take(&mut self.members);
        members.clear();
        members.extend_from_slice(
            &self.order[splitter as usize..self.end[splitter as usize] as usize],
        );
        for neighbours in members.iter().map(|&member| graph.neighbours.get(member)) {
            self.work += 20 + 12 * neighbours.len() as u64;
            neighbours.iter().for_each(|&it| self.reach(it));
        }
        let mut touched = std::mem::take(&mut self.touched);
        touched.sort_unstable();
        let hash = touched
            .drain(..)
            .fold(u64::from(splitter), |hash, cell| self.split(cell, hash));
        self.members = members;
        self.touched = touched;
        Some(hash)
    }

    #[inline]
    fn reach(&mut self, vertex: u32) {
        let start = self.cell[vertex as usize];
        let end = self.end[start as usize];
        if end - start > 1 {
            self.degree[vertex as usize] += 1;
            if self.degree[vertex as usize] == 1 {
                self.reached[start as usize] += 1;
                self.touched
                    .extend((self.reached[start as usize] == 1).then_some(start));
                self.put(vertex, end - self.reached[start as usize]);
            }
        }
    }

    fn split(&mut self, start: u32, mut hash: u64) -> u64 {
        let end = self.end[start as usize];
        let made = self.cells.len();
        let first = end - std::mem::take(&mut self.reached[start as usize]);
        let reached = &mut self.order[first as usize..end as usize];
        let degree = &self.degree;
        self.work += 60 + 15 * reached.len() as u64;
        if !reached.is_sorted_by_key(|&it| degree[it as usize]) {
            reached.sort_unstable_by_key(|&it| degree[it as usize]);
            reached
                .iter()
                .zip(first..)
                .for_each(|(&it, at)| self.place[it as usize] = at);
        }
        // From the end, so that each vertex changes its cell once.
        for at in (first..end).rev() {
            let own = std::mem::take(&mut self.degree[self.order[at as usize] as usize]);
            if at == first || self.degree[self.order[at as usize - 1] as usize] != own {
                hash = mix(hash, at, own);
                if at > start {
                    self.cut(start, at);
                }
            }
        }
        // Splitting by all the pieces but one does as much as by all, if the whole has had its turn (Hopcroft's rule).
        let size = |piece: u32| self.end[piece as usize] - piece;
        let largest =
            self.cells[made..].iter().fold(
                start,
                |best, &it| if size(it) > size(best) { it } else { best },
            );
        let spared = if self.is_splitter[start as usize] {
            start
        } else {
            largest
        };
        for at in made..=self.cells.len() {
            let piece = self.cells.get(at).copied().unwrap_or(start);
            if piece != spared {
                self.queue(piece);
            }
        }
        hash
    }

    /// Makes a cell of what lies from `at` to the end of the one at `start`.
    fn cut(&mut self, start: u32, at: u32) {
        let end = std::mem::replace(&mut self.end[start as usize], at);
        self.end[at as usize] = end;
        self.order[at as usize..end as usize]
            .iter()
            .for_each(|&it| self.cell[it as usize] = at);
        self.cells.push(at);
    }

    fn queue(&mut self, cell: u32) {
        self.is_splitter[cell as usize] = true;
        self.splitters.push_back(cell);
    }

    #[inline]
    fn put(&mut self, vertex: u32, at: u32) {
        let from = self.place[vertex as usize];
        let other = self.order[at as usize];
        self.order[from as usize] = other;
        self.place[other as usize] = from;
        self.order[at as usize] = vertex;
        self.place[vertex as usize] = at;
    }
}
