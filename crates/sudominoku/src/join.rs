//! The *joins*: the 144 places where a domino can lie. Cells go by their positions in reading order.

use crate::domino::CELLS;

/// The two cells of each join, ascending.
pub(crate) const JOINS: [[usize; 2]; 144] = {
    let mut joins = [[0; 2]; 144];
    let mut count = 0;
    let mut cell = 0;
    while cell < CELLS {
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
struct Side {
    join: u8,
    neighbour: u8,
}

/// The sides of one cell, ascending. A cell on the border has fewer than four.
#[derive(Clone, Copy)]
struct Sides {
    slots: [Side; 4],
    count: usize,
}

impl Sides {
    const NONE: Self = Self {
        slots: [Side {
            join: 0,
            neighbour: 0,
        }; 4],
        count: 0,
    };

    const fn push(&mut self, join: usize, neighbour: usize) {
        self.slots[self.count] = Side {
            join: join as u8,
            neighbour: neighbour as u8,
        };
        self.count += 1;
    }
}

static SIDES: [Sides; CELLS] = {
    let mut sides = [Sides::NONE; CELLS];
    let mut join = 0;
    while join < JOINS.len() {
        let [a, b] = JOINS[join];
        sides[a].push(join, b);
        sides[b].push(join, a);
        join += 1;
    }
    sides
};

/// The joins of a cell, ascending, each with the neighbour that it leads to.
#[inline(always)]
pub(crate) fn sides(cell: usize) -> impl DoubleEndedIterator<Item = (usize, usize)> {
    let Sides { slots, count } = &SIDES[cell];
    slots[..*count]
        .iter()
        .map(|side| (side.join.into(), side.neighbour.into()))
}
