//! A plane is one fact about every lane: bit `k` says whether it holds in lane `k`.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not};

/// A set of lanes, as a vector of bits. Every function on planes must be `#[inline(always)]`, or it
/// is compiled without the vector instructions of its caller.
pub trait Plane:
    Copy
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + BitAndAssign
    + BitOrAssign
{
    /// No lanes.
    #[inline(always)]
    #[expect(
        clippy::eq_op,
        reason = "a vector can only be made from another, which shows that the CPU has it"
    )]
    fn none(self) -> Self {
        self ^ self
    }
}

impl<T> Plane for T where
    T: Copy
        + BitAnd<Output = T>
        + BitOr<Output = T>
        + BitXor<Output = T>
        + Not<Output = T>
        + BitAndAssign
        + BitOrAssign
{
}

/// A count for each lane, which stops at `N`.
///
/// It is kept in unary: plane `k` has the lanes that have counted more than `k`.
#[derive(Clone, Copy, Debug)]
pub struct Counter<P, const N: usize>([P; N]);

impl<P: Plane, const N: usize> Counter<P, N> {
    /// Zero in every lane. `none` is the plane of no lanes.
    #[inline(always)]
    pub fn new(none: P) -> Self {
        Self([none; N])
    }

    /// Adds one in these lanes.
    #[inline(always)]
    pub fn add(&mut self, lanes: P) {
        for at in (1..N).rev() {
            self.0[at] |= self.0[at - 1] & lanes;
        }
        self.0[0] |= lanes;
    }

    /// The lanes that have counted `count` or more, for a `count` from 1 to `N`.
    #[inline(always)]
    pub fn at_least(&self, count: usize) -> P {
        self.0[count - 1]
    }

    /// The lanes that have counted just `count`, for a `count` from 1 to below `N`.
    #[inline(always)]
    pub fn exactly(&self, count: usize) -> P {
        self.0[count - 1] & !self.0[count]
    }

    /// Raises each lane's count to that of `other`, and gives the lanes in which it rose.
    #[inline(always)]
    pub fn raise(&mut self, other: &Self) -> P {
        let mut risen = self.0[0].none();
        for at in 0..N {
            risen |= other.0[at] & !self.0[at];
            self.0[at] |= other.0[at];
        }
        risen
    }
}

/// A number for each lane, with a plane for each of its bits.
#[derive(Clone, Copy, Debug)]
pub struct Number<P>(pub(crate) [P; NUMBER_BITS]);

/// The bits of a [`Number`].
pub(crate) const NUMBER_BITS: usize = 16;

impl<P: Plane> Number<P> {
    /// For each lane, the index of the last of these planes that has it, or else 0. There are from
    /// 1 to 2^16 of them.
    ///
    /// The index is the number of planes, after the first, at or beyond which the lane is found. So
    /// its bit `b` flips at every multiple of 2^b.
    #[inline(always)]
    pub fn last_of(planes: &[P]) -> Self {
        let none = planes[0].none();
        let mut bits = [none; NUMBER_BITS];
        // The lanes that are in this plane or a later one.
        let mut found = none;
        for (index, &plane) in planes.iter().enumerate().skip(1).rev() {
            found |= plane;
            for bit in &mut bits[..=index.trailing_zeros() as usize] {
                *bit = *bit ^ found;
            }
        }
        Self(bits)
    }
}
