//! Disjoint sets, for finding the parts of a problem.

/// The leader of a set is its least member.
#[derive(Default)]
pub(crate) struct UnionFind(Vec<u32>);

impl UnionFind {
    /// Puts each number below this in a set of its own.
    pub fn reset(&mut self, count: usize) {
        self.0.clear();
        self.0.extend(0..count as u32);
    }

    #[inline]
    pub fn leader(&mut self, mut at: u32) -> u32 {
        while self.0[at as usize] != at {
            self.0[at as usize] = self.0[self.0[at as usize] as usize];
            at = self.0[at as usize];
        }
        at
    }

    #[inline]
    pub fn unite(&mut self, a: u32, b: u32) {
        let a = self.leader(a);
        let b = self.leader(b);
        self.0[a.max(b) as usize] = a.min(b);
    }

    pub fn leaders(&self) -> impl Iterator<Item = u32> {
        (0..)
            .zip(&self.0)
            .filter(|&(at, &leader)| at == leader)
            .map(|it| it.0)
    }
}
