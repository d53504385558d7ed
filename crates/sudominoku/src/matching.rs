//! What two matching arguments rule out before the search begins.
//!
//! The dominoes pair off the free black and white cells of the chequered board, and each unit pairs
//! off its free cells with the digits that it lacks. Where no such pairing exists, a plain search
//! takes for ever to find out, because no single item is short of options.
//!
//! The filter is that of J.-C. Régin, "A filtering algorithm for constraints of difference in CSPs" (AAAI 1994).
//! Sets of vertices are bits.

use crate::domino::CELLS;

/// The cells at even positions are black. Within its colour, a cell's number is half of its position.
const BLACK_CELLS: usize = CELLS.div_ceil(2);

/// Drops the joins that are in no perfect matching of the free cells, and tells whether there is one.
pub(crate) fn match_cells(free: u128, joins: &mut Vec<[usize; 2]>) -> bool {
    // For each black cell, the white cells that it can be joined to.
    let mut partners = [0; BLACK_CELLS];
    for &cells in joins.iter() {
        let (black, white) = black_and_white(cells);
        partners[black] |= 1 << white;
    }

    let free_black = select(free, (0..BLACK_CELLS).map(|number| 2 * number));
    let is_balanced = 2 * free_black.count_ones() == free.count_ones();
    if !is_balanced {
        return false;
    }

    let is_matched = keep_matchable(&mut partners, free_black);
    joins.retain(|&cells| {
        let (black, white) = black_and_white(cells);
        partners[black] >> white & 1 == 1
    });
    is_matched
}

/// Drops the digits that are in no perfect matching of some unit's free cells, and tells whether each unit has one.
pub(crate) fn match_digits(free: u128, digits: &mut [u32; CELLS]) -> bool {
    for positions in &UNITS {
        let free_in_unit = select(free, positions.iter().copied());
        let mut edges = positions.map(|position| u64::from(digits[position]));
        let is_matched = keep_matchable(&mut edges, free_in_unit);
        if !is_matched {
            return false;
        }
        for (&position, kept) in positions.iter().zip(edges) {
            digits[position] = kept as u32;
        }
    }
    true
}

/// The positions of the cells of each row, column and box.
const UNITS: [[usize; 9]; 27] = {
    let mut units = [[0; 9]; 27];
    let mut position = 0;
    while position < CELLS {
        let row = position / 9;
        let column = position % 9;
        let box_number = row / 3 * 3 + column / 3;
        let place_in_box = row % 3 * 3 + column % 3;
        units[row][column] = position;
        units[9 + column][row] = position;
        units[18 + box_number][place_in_box] = position;
        position += 1;
    }
    units
};

/// The numbers of the black one and the white one of two neighbours.
fn black_and_white([a, b]: [usize; 2]) -> (usize, usize) {
    if a % 2 == 0 {
        (a / 2, b / 2)
    } else {
        (b / 2, a / 2)
    }
}

/// The bits of a set of cells at these positions, packed together.
fn select(cells: u128, positions: impl Iterator<Item = usize>) -> u64 {
    let mut selected = 0;
    for (at, position) in positions.enumerate() {
        let bit = (cells >> position) as u64 & 1;
        selected |= bit << at;
    }
    selected
}

fn first_member(set: u64) -> Option<usize> {
    (set != 0).then(|| set.trailing_zeros() as usize)
}

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = first_member(set)?;
        set &= set - 1;
        Some(member)
    })
}

/// In a bipartite graph with sides of equal size, drops the edges that are in no perfect matching,
/// and tells whether there is one. `edges[l]` is the set of neighbours of `l`, for each `l` in `left`.
///
/// An edge is in some perfect matching if it is in a given one, or on a cycle that alternates
/// between that matching and the other edges (Berge).
fn keep_matchable<const N: usize>(edges: &mut [u64; N], left: u64) -> bool {
    let mut matching = Matching {
        mates: [0; N],
        matched: 0,
    };
    for from in members(left) {
        let has_grown = matching.augment(from, edges, &mut 0);
        if !has_grown {
            return false;
        }
    }

    // An alternating cycle stays within one strongly connected component, so the edges that leave one go.
    let mut remaining = matching.matched;
    while remaining != 0 {
        let component = matching.first_component(edges, remaining);
        for vertex in members(component) {
            edges[matching.mate(vertex)] &= component;
        }
        remaining &= !component;
    }
    true
}

/// A matching in a bipartite graph.
struct Matching<const N: usize> {
    /// For each right vertex that is matched, its left vertex.
    mates: [u8; N],
    /// The right vertices that are matched.
    matched: u64,
}

impl<const N: usize> Matching<N> {
    fn mate(&self, right: usize) -> usize {
        self.mates[right].into()
    }

    /// Finds a mate for a left vertex, by an augmenting path that avoids the right vertices in `seen`. Tells whether there is one.
    fn augment(&mut self, from: usize, edges: &[u64; N], seen: &mut u64) -> bool {
        if let Some(right) = first_member(edges[from] & !self.matched) {
            self.mates[right] = from as u8;
            self.matched |= 1 << right;
            return true;
        }

        // Every neighbour is taken, so the mate of one must move elsewhere.
        while let Some(right) = first_member(edges[from] & !*seen) {
            *seen |= 1 << right;
            let has_moved = self.augment(self.mate(right), edges, seen);
            if has_moved {
                self.mates[right] = from as u8;
                return true;
            }
        }
        false
    }

    /// The strongly connected component of the first of some right vertices. A right vertex leads to the neighbours of its mate.
    fn first_component(&self, edges: &[u64; N], vertices: u64) -> u64 {
        let successors = |vertex: usize| edges[self.mate(vertex)];
        let start = 1 << vertices.trailing_zeros();

        // These can be reached from the start.
        let mut reached = start;
        let mut expanded = 0;
        while let Some(vertex) = first_member(reached & !expanded) {
            reached |= successors(vertex) & vertices;
            expanded |= 1 << vertex;
        }

        // These among them lead back to it.
        let mut component = start;
        loop {
            let before = component;
            for vertex in members(reached & !component) {
                // This is a hot loop, so it adds the vertex without a branch.
                let leads_back = successors(vertex) & component != 0;
                component |= u64::from(leads_back) << vertex;
            }
            if component == before {
                return component;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::keep_matchable;

    /// Every graph with three vertices a side, against all six permutations.
    #[test]
    fn keeps_exactly_the_edges_of_perfect_matchings() {
        for graph in 0_u64..512 {
            let mut edges = [graph & 7, graph >> 3 & 7, graph >> 6];
            let mut expected = [0; 3];
            for mates in [
                [0, 1, 2],
                [0, 2, 1],
                [1, 0, 2],
                [1, 2, 0],
                [2, 0, 1],
                [2, 1, 0],
            ] {
                if (0..3).all(|left| edges[left] >> mates[left] & 1 == 1) {
                    for left in 0..3 {
                        expected[left] |= 1 << mates[left];
                    }
                }
            }
            let kept = keep_matchable(&mut edges, 0b111).then_some(edges);
            assert_eq!(
                kept,
                (expected != [0; 3]).then_some(expected),
                "graph {graph:o}"
            );
        }
    }
}
