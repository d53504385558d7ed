//! What two matching arguments rule out before the search begins.
//!
//! The dominoes pair off the free black and white cells of the chequered board, and each unit pairs
//! off its free cells with the digits that it lacks. Where no such pairing exists, a plain search
//! takes for ever to find out, because no single item is short of options.

/// Drops the joins that are in no perfect matching of the free cells, and tells whether there is one.
pub(crate) fn match_cells(free: u128, joins: &mut Vec<[usize; 2]>) -> bool {
    // For each black cell, its white partners. A cell's number is half of its position, since positions alternate in colour.
    let mut partners = [0; 41];
    joins
        .iter()
        .copied()
        .map(colours)
        .for_each(|(black, white)| partners[black] |= 1 << white);
    let black = (0..41).fold(0_u64, |set, number| {
        set | ((free >> (2 * number)) as u64 & 1) << number
    });
    let is_matched =
        2 * black.count_ones() == free.count_ones() && keep_matchable(&mut partners, black);
    joins.retain(|&cells| {
        let (black, white) = colours(cells);
        partners[black] >> white & 1 == 1
    });
    is_matched
}

/// Drops the digits that are in no perfect matching of some unit's open cells, and tells whether each unit has one.
pub(crate) fn match_digits(open: u128, digits: &mut [u32; 81]) -> bool {
    UNITS.iter().all(|positions| {
        let left = (0..9).fold(0, |set, at| {
            set | ((open >> positions[at]) as u64 & 1) << at
        });
        let mut edges = positions.map(|position| u64::from(digits[position]));
        let is_matched = keep_matchable(&mut edges, left);
        positions
            .iter()
            .zip(edges)
            .for_each(|(&position, edges)| digits[position] = edges as u32);
        is_matched
    })
}

/// The positions of the cells of each row, column and box.
const UNITS: [[usize; 9]; 27] = {
    let mut units = [[0; 9]; 27];
    let mut position = 0;
    while position < 81 {
        let row = position / 9;
        let column = position % 9;
        units[row][column] = position;
        units[9 + column][row] = position;
        units[18 + row / 3 * 3 + column / 3][row % 3 * 3 + column % 3] = position;
        position += 1;
    }
    units
};

/// The numbers of the black one and the white one of two neighbours.
fn colours([a, b]: [usize; 2]) -> (usize, usize) {
    if a % 2 == 0 {
        (a / 2, b / 2)
    } else {
        (b / 2, a / 2)
    }
}

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let member = (set != 0).then(|| set.trailing_zeros() as usize);
        set &= set.wrapping_sub(1);
        member
    })
}

/// In a bipartite graph with sides of equal size, drops the edges that are in no perfect matching,
/// and tells whether there is one. `edges[l]` is the set of neighbours of `l`, for each `l` in `left`.
///
/// An edge is in some perfect matching if it is in a given one, or on a cycle that alternates
/// between that matching and the other edges (Berge).
fn keep_matchable<const N: usize>(edges: &mut [u64; N], left: u64) -> bool {
    fn augment<const N: usize>(
        from: usize,
        edges: &[u64; N],
        mates: &mut [u8; N],
        matched: &mut u64,
        seen: &mut u64,
    ) -> bool {
        let mut found = members(edges[from] & !*matched).next();
        while let (None, Some(right)) = (found, members(edges[from] & !*seen).next()) {
            *seen |= 1 << right;
            found = augment(mates[right].into(), edges, mates, matched, seen).then_some(right);
        }
        if let Some(right) = found {
            mates[right] = from as u8;
            *matched |= 1 << right;
        }
        found.is_some()
    }
    let mut mates = [0; N];
    let mut right = 0;
    if !members(left).all(|from| augment(from, edges, &mut mates, &mut right, &mut 0)) {
        return false;
    }
    // So an edge stays if it leads within one strongly connected set of right vertices.
    let onward = |edges: &[u64; N], vertex: usize| edges[usize::from(mates[vertex])];
    while right != 0 {
        let start = right & right.wrapping_neg();
        let mut ahead = start;
        let mut expanded = 0;
        while let Some(vertex) = members(ahead & !expanded).next() {
            ahead |= onward(edges, vertex) & right;
            expanded |= 1 << vertex;
        }
        let mut around = start;
        let mut before = 0;
        while around != before {
            before = around;
            for vertex in members(ahead & !around) {
                around |= u64::from(onward(edges, vertex) & around != 0) << vertex;
            }
        }
        members(around).for_each(|vertex| edges[usize::from(mates[vertex])] &= around);
        right &= !around;
    }
    true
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
                    (0..3).for_each(|left| expected[left] |= 1 << mates[left]);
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
