//! Random draws that are the same as those of Python's `random.Random(seed)`, so that a script can make the same problems for another solver.

use rand_mt::Mt;

pub struct Random(Mt);

impl Random {
    pub fn new(seed: usize) -> Self {
        Self(Mt::new_with_key([seed as u32]))
    }

    /// From 0 up to 1, with 53 bits.
    pub fn fraction(&mut self) -> f64 {
        let high = u64::from(self.0.next_u32() >> 5);
        let low = u64::from(self.0.next_u32() >> 6);
        (high << 26 | low) as f64 / (1_u64 << 53) as f64
    }

    pub fn below(&mut self, bound: usize) -> usize {
        let spare_bits = (bound as u32).leading_zeros();
        loop {
            let drawn = (self.0.next_u32() >> spare_bits) as usize;
            if drawn < bound {
                return drawn;
            }
        }
    }

    pub fn choice<T: Copy>(&mut self, things: &[T]) -> T {
        things[self.below(things.len())]
    }

    pub fn shuffled<T>(&mut self, things: impl IntoIterator<Item = T>) -> Vec<T> {
        let mut things = Vec::from_iter(things);
        for last in (1..things.len()).rev() {
            things.swap(last, self.below(last + 1));
        }
        things
    }

    /// So many different things. If they are a large share, each comes from those that are left; if not, a repeat is drawn again.
    pub fn sample<T>(&mut self, things: impl IntoIterator<Item = T>, count: usize) -> Vec<T> {
        let mut things = Vec::from_iter(things.into_iter().map(Some));
        let table = if count > 5 {
            4_usize.pow((3 * count - 1).ilog(4) + 1)
        } else {
            0
        };
        let is_large_share = things.len() <= 21 + table;
        let mut drawn = Vec::new();
        while drawn.len() < count {
            let at = self.below(things.len());
            drawn.extend(if is_large_share {
                things.swap_remove(at)
            } else {
                things[at].take()
            });
        }
        drawn
    }
}
