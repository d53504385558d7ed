//! The rules of the dominoes, on planes.
//!
//! Every domino has one cell on each colour of the chequered board. So where each should be met once, only the black cells are
//! visited, which are those at even positions.

use dlx_lanes::{Counter, Plane};

use crate::join::{JOINS, sides};

pub(super) const SPARE_PLANES: usize = 81 * 9 + 2 * 81;

/// The digits of each domino, from 0.
const PAIRS: [[usize; 2]; 36] = {
    let mut pairs = [[0, 1]; 36];
    let mut at = 1;
    while at < pairs.len() {
        let [x, y] = pairs[at - 1];
        pairs[at] = if y < 8 { [x, y + 1] } else { [x + 1, x + 2] };
        at += 1;
    }
    pairs
};

/// For each digit, the lanes in which something can have it.
type Digits<P> = [P; 9];

/// What the rules have found.
pub(super) struct Tied<P> {
    pub dead: P,
    /// The lanes in which they have dropped a digit or a join.
    pub changed: P,
    /// Those in which some cell has several joins left.
    pub open: P,
}

struct Board<'a, P> {
    digits: &'a mut [Digits<P>; 81],
    joins: &'a mut [P; JOINS.len()],
    /// For each cell: whether it has just one join and one digit; and whether it waits for a domino, being no single and not laid.
    settled: &'a mut [P; 81],
    waiting: &'a mut [P; 81],
    /// For each cell, the digits that an unused domino can put beside it.
    partners: &'a mut [Digits<P>; 81],
    /// For each two digits, whether their domino is still to be laid.
    unused: [Digits<P>; 9],
    none: P,
    tied: Tied<P>,
}

/// Applies each rule once.
#[inline(always)]
pub(super) fn tie<P: Plane>(digits: &mut [P], joins: &mut [P], spare: &mut [P]) -> Tied<P> {
    const FITS: &str = "the planes are those of a board";
    let none = spare[0].none();
    let (partners, spare) = spare.split_at_mut(81 * 9);
    let (settled, waiting) = spare.split_at_mut(81);
    let mut board = Board {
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
    board.pair_cells();
    board.survey();
    board.lay();
    board.match_partners();
    board.find_places();
    board.tied
}

/// Keeps only these lanes of a fact, and gives those that it has lost.
#[inline(always)]
fn keep<P: Plane>(fact: &mut P, lanes: P) -> P {
    let lost = *fact & !lanes;
    *fact &= lanes;
    lost
}

impl<P: Plane> Board<'_, P> {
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
        for cell in 0..81 {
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

    /// Only the nine singles may have no join.
    #[inline(always)]
    fn survey(&mut self) {
        let mut bare = Counter::<P, 10>::new(self.none);
        for cell in 0..81 {
            let joins = self.count_joins(cell);
            let mut digits = Counter::<P, 2>::new(self.none);
            for &digit in &self.digits[cell] {
                digits.add(digit);
            }
            bare.add(!joins.at_least(1));
            self.tied.open |= joins.at_least(2);
            self.settled[cell] = joins.exactly(1) & digits.exactly(1);
            self.waiting[cell] = joins.at_least(1);
        }
        self.tied.dead |= bare.at_least(10);
    }

    /// A join between two settled cells is a domino that is laid. If one is laid twice, then another will have no place.
    #[inline(always)]
    fn lay(&mut self) {
        for cell in (0..81).step_by(2) {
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
        for [x, y] in PAIRS {
            self.unused[x][y] &= self.unused[y][x];
            self.unused[y][x] = self.unused[x][y];
        }
        for digit in 0..9 {
            self.unused[digit][digit] = self.none;
        }
    }

    /// A join needs an unused domino that fits its cells, and a digit needs a join with such a domino.
    #[inline(always)]
    fn match_partners(&mut self) {
        for (partners, &digits) in self.partners.iter_mut().zip(self.digits.iter()) {
            for (partner, unused) in partners.iter_mut().zip(&self.unused) {
                *partner = any_of_both(&digits, unused);
            }
        }
        for (join, &[a, b]) in self.joins.iter_mut().zip(&JOINS) {
            self.tied.changed |= keep(
                join,
                !self.waiting[a] | any_of_both(&self.partners[a], &self.digits[b]),
            );
        }
        for cell in 0..81 {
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
    fn beside(&self, cell: usize) -> Digits<P> {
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
        let mut has_place = [[self.none; 9]; 9];
        for cell in (0..81).step_by(2) {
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
fn any_of_both<P: Plane>(one: &Digits<P>, other: &Digits<P>) -> P {
    let mut any = one[0].none();
    for digit in 0..9 {
        any |= one[digit] & other[digit];
    }
    any
}
