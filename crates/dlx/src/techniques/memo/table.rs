//! The remembered counts: a hash table of bounded size that compares whole keys.
//!
//! It has two generations. New entries go to the young one; when that is full it becomes the old
//! one, and the old one is dropped. An old entry that is used moves back to the young generation,
//! so what is evicted is what has gone unused the longest, give or take a generation.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::problem::Count;

pub(super) struct Table {
    young: Generation,
    old: Generation,
    /// The most words that one generation may allocate.
    budget: usize,
}

#[derive(Default)]
struct Generation {
    /// Open addressing. A slot is 0, or the top bits of the hash over an entry's position plus one.
    slots: Vec<u64>,
    /// The entries end to end: the two lengths, the nodes that the count stands for, key, count.
    words: Vec<u64>,
    entries: usize,
}

const POSITION_BITS: u32 = 36;
const POSITION: u64 = (1 << POSITION_BITS) - 1;

fn hash(key: &[u64]) -> u64 {
    FixedState::default().hash_one(key)
}

impl Table {
    pub fn new(bytes: usize) -> Self {
        let budget = (bytes as u64 / 16).min(POSITION) as usize;
        Self {
            young: Generation::default(),
            old: Generation::default(),
            budget,
        }
    }

    /// The count for a key, and the nodes of plain search that it stands for.
    pub fn get(&mut self, key: &[u64]) -> Option<(Count, f64)> {
        let hash = hash(key);
        self.young.get(hash, key).or_else(|| {
            let (count, nodes) = self.old.get(hash, key)?;
            self.insert(key, &count, nodes);
            Some((count, nodes))
        })
    }

    pub fn insert(&mut self, key: &[u64], count: &Count, nodes: f64) {
        if !self
            .young
            .make_room(2 + key.len() + count.word_count(), self.budget)
        {
            reached!("eviction");
            self.old = std::mem::take(&mut self.young);
            if !self
                .young
                .make_room(2 + key.len() + count.word_count(), self.budget)
            {
                return;
            }
        }
        let Generation { words, entries, .. } = &mut self.young;
        let position = words.len();
        words.extend([
            (key.len() as u64) << 32 | count.word_count() as u64,
            nodes.to_bits(),
        ]);
        words.extend_from_slice(key);
        count.write_words(words);
        *entries += 1;
        self.young.link(hash(key), position);
    }
}

impl Generation {
    /// The key and the count of the entry at a position.
    fn entry(&self, position: usize) -> (&[u64], &[u64]) {
        let lengths = self.words[position];
        let (key, rest) = self.words[position + 2..].split_at((lengths >> 32) as usize);
        (key, &rest[..lengths as u32 as usize])
    }

    fn probes(&self, hash: u64) -> impl Iterator<Item = usize> + use<> {
        let slots = self.slots.len();
        (0..slots).map(move |step| (hash as usize).wrapping_add(step) & (slots - 1))
    }

    fn get(&self, hash: u64, key: &[u64]) -> Option<(Count, f64)> {
        let slots = self
            .probes(hash)
            .map(|at| self.slots[at])
            .take_while(|&slot| slot != 0);
        slots
            .filter(|slot| (slot ^ hash) >> POSITION_BITS == 0)
            .find_map(|slot| {
                let position = (slot & POSITION) as usize - 1;
                let (its_key, count) = self.entry(position);
                (its_key == key).then(|| {
                    (
                        Count::from_words(count),
                        f64::from_bits(self.words[position + 1]),
                    )
                })
            })
    }

    fn link(&mut self, hash: u64, position: usize) {
        let free = self
            .probes(hash)
            .find(|&at| self.slots[at] == 0)
            .expect("half of the slots are free");
        self.slots[free] = hash & !POSITION | (position as u64 + 1);
    }

    /// Makes room for an entry of this many words, unless that would pass the budget or the system
    /// has no more memory to give.
    fn make_room(&mut self, length: usize, budget: usize) -> bool {
        let slots = (2 * (self.entries + 1))
            .next_power_of_two()
            .max(self.slots.len());
        let needed = self.words.len() + length;
        if needed + slots > budget {
            return false;
        }
        if needed > self.words.capacity() {
            let capacity = (2 * needed).min(budget - slots);
            if self
                .words
                .try_reserve_exact(capacity - self.words.len())
                .is_err()
            {
                return false;
            }
        }
        if slots > self.slots.len() {
            self.words.shrink_to(budget - slots);
            self.slots = Vec::new();
            if self.slots.try_reserve_exact(slots).is_err() {
                return false;
            }
            self.slots.resize(slots, 0);
            let mut position = 0;
            while position < self.words.len() {
                let (key, count) = self.entry(position);
                let hash = hash(key);
                let length = 2 + key.len() + count.len();
                self.link(hash, position);
                position += length;
            }
        }
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_with_the_same_hash_stay_apart() {
        let mut table = Table::new(1 << 20);
        table.insert(&[1, 2], &7.into(), 0.0);
        assert_eq!(
            table
                .young
                .get(hash(&[1, 2]), &[1, 2])
                .map(|(count, _)| count),
            Some(7.into())
        );
        assert!(table.young.get(hash(&[1, 2]), &[2, 1]).is_none());
    }

    #[test]
    fn eviction_keeps_to_the_budget_and_spares_what_is_used() {
        let bytes = 4096;
        let mut table = Table::new(bytes);
        table.insert(&[u64::MAX], &42.into(), 0.0);
        for key in 0..5000 {
            table.insert(&[key, key], &key.into(), 0.0);
            assert_eq!(
                table.get(&[u64::MAX]).map(|(count, _)| count),
                Some(42.into())
            );
            let words =
                |generation: &Generation| generation.slots.capacity() + generation.words.capacity();
            assert!(8 * (words(&table.young) + words(&table.old)) <= bytes);
        }
        assert!(table.get(&[0, 0]).is_none());
        assert_eq!(
            table.get(&[4999, 4999]).map(|(count, _)| count),
            Some(4999.into())
        );
    }
}
