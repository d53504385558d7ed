//! Random draws that are the same as those of Python's `random.Random(seed)`, so that a script can make the same problems for another solver.

use rand_mt::Mt;

pub struct Random(Mt);

impl Random {
    pub fn new(seed: usize) -> Self {
        Self(Mt::new_with_key([seed as u32]))
    }

    /// A number from 0 up to 1, with 53 random bits: 27 from one draw and 26 from the next.
    pub fn fraction(&mut self) -> f64 {
        let high = u64::from(self.0.next_u32() >> 5);
        let low = u64::from(self.0.next_u32() >> 6);
        (high << 26 | low) as f64 / (1_u64 << 53) as f64
    }

    /// Draws as many bits as `bound` has, until they make a number below it.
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

    /// Draws `count` different things. Like Python, it has two methods, which give different draws.
    pub fn sample<T>(&mut self, things: impl IntoIterator<Item = T>, count: usize) -> Vec<T> {
        let things = Vec::from_iter(things);
        if things.len() <= set_size(count) {
            self.sample_by_removing(things, count)
        } else {
            self.sample_by_retrying(things, count)
        }
    }

    /// Each draw is among the things that are left.
    fn sample_by_removing<T>(&mut self, mut things: Vec<T>, count: usize) -> Vec<T> {
        let mut drawn = Vec::new();
        while drawn.len() < count {
            let at = self.below(things.len());
            drawn.push(things.swap_remove(at));
        }
        drawn
    }

    /// Each draw is among all the things, and a repeat is drawn again.
    fn sample_by_retrying<T>(&mut self, things: Vec<T>, count: usize) -> Vec<T> {
        let mut things = Vec::from_iter(things.into_iter().map(Some));
        let mut drawn = Vec::new();
        while drawn.len() < count {
            let at = self.below(things.len());
            if let Some(thing) = things[at].take() {
                drawn.push(thing);
            }
        }
        drawn
    }
}

/// Python's estimate of the memory for a set of `count` things. It samples by removing when a list of all the things is no larger.
fn set_size(count: usize) -> usize {
    const SMALL_SET: usize = 21;
    if count <= 5 {
        return SMALL_SET;
    }
    let table = 4_usize.pow((3 * count - 1).ilog(4) + 1);
    SMALL_SET + table
}
