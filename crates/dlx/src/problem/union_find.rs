//! Disjoint sets, for finding the parts of a problem.

/// A forest with a tree for each set. The root of a tree is its least member, and is called its leader.
#[derive(Default)]
pub(crate) struct UnionFind {
    /// A leader is its own parent.
    parents: Vec<u32>,
}

impl UnionFind {
    /// Puts each number below `count` in a set of its own.
    pub fn reset(&mut self, count: usize) {
        self.parents.clear();
        self.parents.extend(0..count as u32);
    }

    /// Finds the leader of a member's set, and halves the path to it on the way.
    #[inline]
    pub fn leader(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            let parent = self.parents[member as usize];
            let grandparent = self.parents[parent as usize];
            self.parents[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    #[inline]
    pub fn unite(&mut self, a: u32, b: u32) {
        let a = self.leader(a);
        let b = self.leader(b);
        self.parents[a.max(b) as usize] = a.min(b);
    }

    /// The leader of each set, ascending.
    pub fn leaders(&self) -> impl Iterator<Item = u32> {
        (0..)
            .zip(&self.parents)
            .filter(|&(member, &parent)| member == parent)
            .map(|(member, _)| member)
    }
}
