//! The *joins*: the 144 places where a domino can lie. Cells go by their positions in reading order.

/// The two cells of each join, ascending.
pub(crate) const JOINS: [[usize; 2]; 144] = {
    let mut joins = [[0; 2]; 144];
    let mut count = 0;
    let mut cell = 0;
    while cell < 81 {
        if cell % 9 < 8 {
            joins[count] = [cell, cell + 1];
            count += 1;
        }
        if cell / 9 < 8 {
            joins[count] = [cell, cell + 9];
            count += 1;
        }
        cell += 1;
    }
    joins
};

/// A join, as one of its cells sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Side {
    pub join: u8,
    pub neighbour: u8,
}

/// The sides of each cell, ascending, and how many it has.
static SIDES: [([Side; 4], usize); 81] = {
    let mut sides = [(
        [Side {
            join: 0,
            neighbour: 0,
        }; 4],
        0,
    ); 81];
    let mut half = 0;
    while half < 2 * JOINS.len() {
        let (own, count) = &mut sides[JOINS[half / 2][half % 2]];
        own[*count] = Side {
            join: (half / 2) as u8,
            neighbour: JOINS[half / 2][1 - half % 2] as u8,
        };
        *count += 1;
        half += 1;
    }
    sides
};

/// The joins of a cell, ascending, each with the neighbour that it leads to.
#[inline(always)]
pub(crate) fn sides(cell: usize) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    let (sides, count) = &SIDES[cell];
    sides[..*count]
        .iter()
        .map(|side| (side.join.into(), side.neighbour.into()))
}
