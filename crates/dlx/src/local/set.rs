//! A set of small numbers from which one can be drawn at random. Every operation takes constant time.

const ABSENT: u32 = u32::MAX;

pub(super) struct SparseSet {
    members: Vec<u32>,
    /// For each number, where it stands among the members.
    places: Vec<u32>,
}

impl SparseSet {
    /// An empty set for the numbers below `bound`.
    pub fn new(bound: usize) -> Self {
        Self {
            members: Vec::new(),
            places: vec![ABSENT; bound],
        }
    }

    /// The members. Until one is removed, they are in the order in which they came.
    #[inline]
    pub fn as_slice(&self) -> &[u32] {
        &self.members
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.members.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    #[inline]
    pub fn contains(&self, number: u32) -> bool {
        self.places[number as usize] != ABSENT
    }

    #[inline]
    pub fn insert(&mut self, number: u32) {
        if !self.contains(number) {
            self.places[number as usize] = self.members.len() as u32;
            self.members.push(number);
        }
    }

    #[inline]
    fn remove(&mut self, number: u32) {
        let place = self.places[number as usize];
        if place == ABSENT {
            return;
        }
        self.members.swap_remove(place as usize);
        if let Some(&moved) = self.members.get(place as usize) {
            self.places[moved as usize] = place;
        }
        self.places[number as usize] = ABSENT;
    }

    #[inline]
    pub fn set(&mut self, number: u32, is_member: bool) {
        if is_member {
            self.insert(number);
        } else {
            self.remove(number);
        }
    }
}
