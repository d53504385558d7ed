//! An ordered partition of a graph's vertices into cells, and its refinement.
//!
//! Refining splits cells until the vertices of each have the same number of neighbours in every cell. Every choice in it goes by the
//! places and sizes of cells, never by the number of a vertex. So isomorphic graphs are refined alike, and leave the same *trace*.

use std::collections::VecDeque;

use super::graph::Graph;

/// What each step adds to [`Partition::work`].
mod work {
    pub const PER_VERTEX: u64 = 10;

    pub const PER_SCAN: u64 = 200;
    pub const PER_CELL_SCANNED: u64 = 4;
    pub const PER_TARGET_VERTEX: u64 = 20;

    pub const PER_CELL_JOINED: u64 = 8;
    pub const PER_VERTEX_JOINED: u64 = 2;

    pub const PER_SPLITTER_VERTEX: u64 = 20;
    pub const PER_NEIGHBOUR: u64 = 12;
    pub const PER_SPLIT: u64 = 60;
    pub const PER_VERTEX_REACHED: u64 = 15;
}

/// A cell is a stretch of `order`, and is known by its start.
pub(super) struct Partition {
    pub order: Vec<u32>,
    /// For each vertex, where it stands in `order`.
    pub place: Vec<u32>,
    /// For each vertex, its cell.
    cell: Vec<u32>,
    /// For each cell, where it ends.
    end: Vec<u32>,
    /// The cells in the order in which they were made.
    cells: Vec<u32>,
    /// The cells that the others have yet to be split by.
    splitters: VecDeque<u32>,
    is_splitter: Vec<bool>,
    /// For each vertex, how many neighbours it has in the present splitter. It is *reached* if it has any.
    degree: Vec<u32>,
    /// For each cell, how many of its vertices are reached. They stand at its end.
    reached: Vec<u32>,
    /// The cells that have reached vertices.
    touched: Vec<u32>,
    /// A copy of the present splitter, whose own stretch may be reordered while it is read.
    members: Vec<u32>,
    pub work: u64,
}

/// Adds two numbers to a word of the trace.
fn mix(hash: u64, a: u32, b: u32) -> u64 {
    const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
    let pair = u64::from(a) << 32 | u64::from(b);
    (hash.rotate_left(23) ^ pair).wrapping_mul(GOLDEN_RATIO)
}

impl Partition {
    /// A cell for each kind of vertex.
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
            work: work::PER_VERTEX * count as u64,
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
            if end - start > best.len() {
                best = start..end;
            }
            start = end;
            self.work += work::PER_CELL_SCANNED;
        }
        self.work += work::PER_SCAN + best.len() as u64;
        if best.len() > 1 {
            &self.order[best]
        } else {
            &[]
        }
    }

    /// The vertices of the cell to branch on, ascending. It is the first of the largest cells that are not of options.
    pub fn target(&mut self, graph: &Graph) -> Vec<u32> {
        let mut vertices = self.largest_before(graph.first_option).to_vec();
        self.work += work::PER_TARGET_VERTEX * vertices.len() as u64;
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
        self.clear_splitters();
        for start in self.cells.drain(cell_count..).rev() {
            let before = self.cell[self.order[start as usize - 1] as usize];
            let end = self.end[start as usize];
            for &vertex in &self.order[start as usize..end as usize] {
                self.cell[vertex as usize] = before;
            }
            self.end[before as usize] = end;
            self.work += work::PER_CELL_JOINED + work::PER_VERTEX_JOINED * u64::from(end - start);
        }
    }

    fn clear_splitters(&mut self) {
        for splitter in self.splitters.drain(..) {
            self.is_splitter[splitter as usize] = false;
        }
    }

    /// Splits every cell by its vertices' neighbours in the next splitter, and gives a word of the trace. `None` once it is refined.
    pub fn refine(&mut self, graph: &Graph) -> Option<u64> {
        let splitter = self.splitters.pop_front()?;
        self.is_splitter[splitter as usize] = false;
        let is_discrete = self.cells.len() == self.order.len();
        if is_discrete {
            self.clear_splitters();
            return None;
        }

        let end = self.end[splitter as usize];
        let mut members = std::mem::take(&mut self.members);
        members.clear();
        members.extend_from_slice(&self.order[splitter as usize..end as usize]);
        for &member in &members {
            let neighbours = graph.neighbours.get(member);
            self.work += work::PER_SPLITTER_VERTEX + work::PER_NEIGHBOUR * neighbours.len() as u64;
            for &neighbour in neighbours {
                self.reach(neighbour);
            }
        }
        self.members = members;

        let mut touched = std::mem::take(&mut self.touched);
        touched.sort_unstable();
        let mut hash = u64::from(splitter);
        for cell in touched.drain(..) {
            hash = self.split(cell, hash);
        }
        self.touched = touched;
        Some(hash)
    }

    /// Counts an edge from the splitter to a vertex. The first such edge moves the vertex to the end of its cell.
    #[inline]
    fn reach(&mut self, vertex: u32) {
        let start = self.cell[vertex as usize];
        let end = self.end[start as usize];
        if end - start <= 1 {
            return;
        }
        self.degree[vertex as usize] += 1;
        if self.degree[vertex as usize] == 1 {
            self.reached[start as usize] += 1;
            let reached = self.reached[start as usize];
            if reached == 1 {
                self.touched.push(start);
            }
            self.put(vertex, end - reached);
        }
    }

    /// Splits a cell into a piece for each degree, and adds the pieces to the `hash`.
    fn split(&mut self, start: u32, mut hash: u64) -> u64 {
        let end = self.end[start as usize];
        let old_cell_count = self.cells.len();
        let first_reached = end - std::mem::take(&mut self.reached[start as usize]);

        let reached = &mut self.order[first_reached as usize..end as usize];
        let degree = |vertex: &u32| self.degree[*vertex as usize];
        self.work += work::PER_SPLIT + work::PER_VERTEX_REACHED * reached.len() as u64;
        if !reached.iter().is_sorted_by_key(degree) {
            reached.sort_unstable_by_key(degree);
            for (&vertex, at) in reached.iter().zip(first_reached..) {
                self.place[vertex as usize] = at;
            }
        }

        // The pieces are cut off from the end, so that each vertex changes its cell once.
        for at in (first_reached..end).rev() {
            let vertex = self.order[at as usize];
            let degree = std::mem::take(&mut self.degree[vertex as usize]);
            let starts_piece =
                at == first_reached || self.degree[self.order[at as usize - 1] as usize] != degree;
            if starts_piece {
                hash = mix(hash, at, degree);
                if at > start {
                    self.cut(start, at);
                }
            }
        }
        self.queue_pieces(start, old_cell_count);
        hash
    }

    /// Makes splitters of the pieces of a cell. They are what is left of it at `start`, and the cells from number `first_new` on.
    ///
    /// If the whole cell has had its turn, then all the pieces but one split as much as all would. So the largest is spared (Hopcroft's rule).
    fn queue_pieces(&mut self, start: u32, first_new: usize) {
        let size = |piece: u32| self.end[piece as usize] - piece;
        let mut spared = start;
        if !self.is_splitter[start as usize] {
            for &piece in &self.cells[first_new..] {
                if size(piece) > size(spared) {
                    spared = piece;
                }
            }
        }

        for number in first_new..self.cells.len() {
            let piece = self.cells[number];
            if piece != spared {
                self.queue(piece);
            }
        }
        if start != spared {
            self.queue(start);
        }
    }

    /// Makes a cell of what lies from `at` to the end of the one at `start`.
    fn cut(&mut self, start: u32, at: u32) {
        let end = std::mem::replace(&mut self.end[start as usize], at);
        self.end[at as usize] = end;
        for &vertex in &self.order[at as usize..end as usize] {
            self.cell[vertex as usize] = at;
        }
        self.cells.push(at);
    }

    fn queue(&mut self, cell: u32) {
        self.is_splitter[cell as usize] = true;
        self.splitters.push_back(cell);
    }

    /// Swaps a vertex with the one at this place.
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
