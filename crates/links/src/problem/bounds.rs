//! How often a primary item is to be covered, and what it costs to miss that.

/// How often a primary item is to be covered: the sum of its amounts in the chosen options.
///
/// A side with a penalty is *soft*. The search for the cheapest solutions may break it, and pays
/// the penalty for each unit that it is short or over. Every other query keeps it as a rule, unless
/// the problem is [relaxed](crate::Problem::relaxed).
///
/// ```
/// use dlx_links::Bounds;
///
/// let nurses = Bounds::between(2, 3).short(50);
/// assert_eq!([0, 2, 4].map(|times| nurses.excess(times)), [-2, 0, 1]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(
    clippy::exhaustive_structs,
    reason = "readers and engines make and match it"
)]
pub struct Bounds {
    /// The lower bound.
    pub lo: u32,
    /// The upper bound, unless that side is open.
    pub hi: Option<u32>,
    /// The penalty for each unit below `lo`, if that side is soft.
    pub short: Option<u64>,
    /// The penalty for each unit above `hi`, if that side is soft.
    pub over: Option<u64>,
}

impl Bounds {
    /// Just so many times.
    pub const fn exactly(times: u32) -> Self {
        Self::between(times, times)
    }

    /// From `lo` to `hi` times.
    pub const fn between(lo: u32, hi: u32) -> Self {
        Self {
            hi: Some(hi),
            ..Self::at_least(lo)
        }
    }

    /// So many times or more.
    pub const fn at_least(lo: u32) -> Self {
        Self {
            lo,
            hi: None,
            short: None,
            over: None,
        }
    }

    /// So many times or fewer.
    pub const fn at_most(hi: u32) -> Self {
        Self::between(0, hi)
    }

    /// Makes the lower bound soft.
    #[must_use]
    pub const fn short(self, penalty: u64) -> Self {
        Self {
            short: Some(penalty),
            ..self
        }
    }

    /// Makes the upper bound soft.
    #[must_use]
    pub const fn over(self, penalty: u64) -> Self {
        Self {
            over: Some(penalty),
            ..self
        }
    }

    /// Makes both bounds hard.
    #[must_use]
    pub const fn hard(self) -> Self {
        Self {
            short: None,
            over: None,
            ..self
        }
    }

    /// Whether a side is soft and can be broken.
    pub const fn is_soft(self) -> bool {
        let can_be_short = self.short.is_some() && self.lo > 0;
        let can_be_over = self.over.is_some() && self.hi.is_some();
        can_be_short || can_be_over
    }

    /// By how much a sum is above the bounds; negative if it is below them.
    #[inline]
    pub fn excess(self, times: u64) -> i128 {
        let hi = match self.hi {
            Some(hi) => hi.max(self.lo).into(),
            None => u64::MAX,
        };
        let nearest_allowed = times.clamp(self.lo.into(), hi);
        i128::from(times) - i128::from(nearest_allowed)
    }

    /// The penalty for covering the item so many times, which must be fewer than 2^63.
    #[inline]
    pub fn penalty(self, times: u64) -> i128 {
        let excess = self.excess(times);
        let per_unit = if excess < 0 { self.short } else { self.over };
        excess.abs() * i128::from(per_unit.unwrap_or(0))
    }

    /// The bounds that are left once the item has been covered so many times.
    #[inline]
    #[must_use]
    pub fn less(self, times: u64) -> Self {
        let less = |bound: u32| u64::from(bound).saturating_sub(times) as u32;
        Self {
            lo: less(self.lo),
            hi: self.hi.map(less),
            ..self
        }
    }
}
