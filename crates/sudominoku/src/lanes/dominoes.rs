//! The rules of the dominoes, on planes.
//!
//! A *plane* holds one fact, such as "A1 can be 5" or "a domino can lie on A1-A2", with a bit for each lane. So `&`, `|`
//! and `!` reason about all the lanes at once, and no rule has a branch that depends on a puzzle.
//!
//! Every domino has one cell on each colour of the chequered board. So a rule that should meet each domino once visits only
//! the black cells, which are those at even positions.

use dlx_lanes::{Counter, Plane};

use crate::domino::{CELLS, DOMINOES};
use crate::join::{JOINS, sides};

/// The room for the `partners`, `settled` and `waiting` of a [`Sweep`].
pub(super) const SPARE_PLANES: usize = CELLS * 9 + 2 * CELLS;

/// The digits of each domino, from 0.
const PAIRS: [[usize; 2]; DOMINOES] = {
    let mut pairs = [[0, 1]; DOMINOES];
    let mut at = 1;
    while at < pairs.len() {
        let [x, y] = pairs[at - 1];
        pairs[at] = if y < 8 { [x, y + 1] } else { [x + 1, x + 2] };
        at += 1;
    }
    pairs
};

/// For each digit, the lanes in which something can have it.
type DigitPlanes<P> = [P; 9];

/// What the rules have found.
pub(super) struct Tied<P> {
    /// The lanes that have no solution.
    pub dead: P,
    /// The lanes in which a digit or a join has been dropped.
    pub changed: P,
    /// The lanes in which some cell has several joins left.
    pub open: P,
}

/// The planes of one pass through the rules. Each rule may rely on what those before it have worked out.
struct Sweep<'a, P> {
    /// For each cell, the digits that it can still have.
    digits: &'a mut [DigitPlanes<P>; CELLS],
    /// For each join, whether a domino can still lie there.
    joins: &'a mut [P; JOINS.len()],
    /// For each cell, whether it has just one join and one digit.
    settled: &'a mut [P; CELLS],
    /// For each cell, whether it waits for a domino: it is no single, and its domino is not laid.
    waiting: &'a mut [P; CELLS],
    /// For each cell, the digits that an unused domino can put beside it.
    partners: &'a mut [DigitPlanes<P>; CELLS],
    /// For each two digits, whether their domino is still to be laid.
    unused: [DigitPlanes<P>; 9],
    /// The plane of no lane.
    none: P,
    tied: Tied<P>,
}

/// Ties the joins to the digits, by applying each rule once.
#[inline(always)]
pub(super) fn tie<P: Plane>(digits: &mut [P], joins: &mut [P], spare: &mut [P]) -> Tied<P> {
    const FITS: &str = "the planes are those of a board";
    let none = spare[0].none();
    let (partners, spare) = spare.split_at_mut(CELLS * 9);
    let (settled, waiting) = spare.split_at_mut(CELLS);
    let mut sweep = Sweep {
        digits: digits.as_chunks_mut().0.first_chunk_mut().expect(FITS),
        joins: joins.first_chunk_mut().expect(FITS),
        settled: settled.first_chunk_mut().expect(FITS),
        waiting: waiting.first_chunk_mut().expect(FITS),
        partners: partners.as_chunks_mut().0.first_chunk_mut().expect(FITS),
        unused: [[!none; 9]; 9],
        none,
        tied: Tied {
            dead: none,
            changed: none,
            open: none,
        },
    };

    sweep.pair_cells();
    sweep.survey();
    sweep.lay();
    sweep.match_partners();
    sweep.find_places();
    sweep.tied
}

/// Keeps only these lanes of a fact, and gives those that it has lost.
#[inline(always)]
fn keep<P: Plane>(fact: &mut P, lanes: P) -> P {
    let lost = *fact & !lanes;
    *fact &= lanes;
    lost
}

impl<P: Plane> Sweep<'_, P> {
    /// How many joins a cell has left, counted up to two.
    #[inline(always)]
    fn count_joins(&self, cell: usize) -> Counter<P, 2> {
        let mut joins = Counter::new(self.none);
        for (join, _) in sides(cell) {
            joins.add(self.joins[join]);
        }
        joins
    }

    /// A cell with one join left takes that neighbour from all others.
    #[inline(always)]
    fn pair_cells(&mut self) {
        for cell in 0..CELLS {
            let is_lonely = self.count_joins(cell).exactly(1);
            for (join, neighbour) in sides(cell) {
                let is_certain = is_lonely & self.joins[join];
                for (other, _) in sides(neighbour) {
                    if other != join {
                        self.tied.changed |= keep(&mut self.joins[other], !is_certain);
                    }
                }
            }
        }
    }

    /// Finds the cells that are settled, and those that may be waiting. Only the nine singles may have no join.
    #[inline(always)]
    fn survey(&mut self) {
        let mut singles = Counter::<P, 10>::new(self.none);
        for cell in 0..CELLS {
            let joins = self.count_joins(cell);
            let mut digits = Counter::<P, 2>::new(self.none);
            for &digit in &self.digits[cell] {
                digits.add(digit);
            }

            singles.add(!joins.at_least(1));
            self.tied.open |= joins.at_least(2);
            self.settled[cell] = joins.exactly(1) & digits.exactly(1);
            self.waiting[cell] = joins.at_least(1);
        }
        self.tied.dead |= singles.at_least(10);
    }

    /// A join between two settled cells is a domino that is laid. If one is laid twice, then another will have no place.
    #[inline(always)]
    fn lay(&mut self) {
        for cell in (0..CELLS).step_by(2) {
            // The digit on the other half of this cell's domino, in the lanes where that is laid.
            let mut mates = [self.none; 9];
            for (join, neighbour) in sides(cell) {
                let is_laid = self.joins[join] & self.settled[cell] & self.settled[neighbour];
                self.waiting[cell] &= !is_laid;
                self.waiting[neighbour] &= !is_laid;
                for (mate, &digit) in mates.iter_mut().zip(&self.digits[neighbour]) {
                    *mate |= is_laid & digit;
                }
            }
            for (unused, &own) in self.unused.iter_mut().zip(&self.digits[cell]) {
                for (unused, &mate) in unused.iter_mut().zip(&mates) {
                    *unused &= !(own & mate);
                }
            }
        }

        // A domino is used whichever of its digits is on the black cell.
        for [x, y] in PAIRS {
            self.unused[x][y] &= self.unused[y][x];
            self.unused[y][x] = self.unused[x][y];
        }
        // There are no doubles.
        for digit in 0..9 {
            self.unused[digit][digit] = self.none;
        }
    }

    /// A join needs an unused domino that fits its cells, and a digit needs a join with such a domino.
    #[inline(always)]
    fn match_partners(&mut self) {
        // A digit is a partner of a cell if it has an unused domino with one of the cell's digits.
        for (partners, &digits) in self.partners.iter_mut().zip(self.digits.iter()) {
            for (partner, unused) in partners.iter_mut().zip(&self.unused) {
                *partner = any_of_both(&digits, unused);
            }
        }

        // A join of a waiting cell stays if its other cell can hold a partner.
        for (join, &[a, b]) in self.joins.iter_mut().zip(&JOINS) {
            let fits = !self.waiting[a] | any_of_both(&self.partners[a], &self.digits[b]);
            self.tied.changed |= keep(join, fits);
        }

        // A digit of a waiting cell stays if it is a partner of a neighbour that the cell can still be joined to.
        for cell in 0..CELLS {
            let mut fitting = [!self.waiting[cell]; 9];
            for (join, neighbour) in sides(cell) {
                for (fits, &partner) in fitting.iter_mut().zip(&self.partners[neighbour]) {
                    *fits |= self.joins[join] & partner;
                }
            }
            for (digit, fits) in self.digits[cell].iter_mut().zip(fitting) {
                self.tied.changed |= keep(digit, fits);
            }
        }
    }

    /// The digits that the other half of a waiting cell's domino can have.
    #[inline(always)]
    fn beside(&self, cell: usize) -> DigitPlanes<P> {
        let mut beside = [self.none; 9];
        for (join, neighbour) in sides(cell) {
            let is_open = self.joins[join] & self.waiting[cell];
            for (beside, &digit) in beside.iter_mut().zip(&self.digits[neighbour]) {
                *beside |= is_open & digit;
            }
        }
        beside
    }

    /// An unused domino needs a place.
    #[inline(always)]
    fn find_places(&mut self) {
        // For each two digits, whether a domino can have the first on a black cell and the second beside it.
        let mut has_place = [[self.none; 9]; 9];
        for cell in (0..CELLS).step_by(2) {
            let beside = self.beside(cell);
            for (places, &own) in has_place.iter_mut().zip(&self.digits[cell]) {
                for (place, &other) in places.iter_mut().zip(&beside) {
                    *place |= own & other;
                }
            }
        }

        for [x, y] in PAIRS {
            self.tied.dead |= self.unused[x][y] & !(has_place[x][y] | has_place[y][x]);
        }
    }
}

/// The lanes in which some digit is in both.
#[inline(always)]
fn any_of_both<P: Plane>(one: &DigitPlanes<P>, other: &DigitPlanes<P>) -> P {
    let mut any = one[0].none();
    for digit in 0..9 {
        any |= one[digit] & other[digit];
    }
    any
}
