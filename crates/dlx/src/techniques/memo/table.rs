//! The remembered counts: a hash table of bounded size that compares whole keys.
//!
//! It has two generations. New entries go to the young one; when that is full it becomes the old
//! one, and the old one is dropped. An old entry that is used moves back to the young generation,
//! so what is evicted is what has gone unused the longest, give or take a generation.

use std::collections::TryReserveError;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;

use crate::problem::Count;

pub(super) struct CountCache {
    young: Generation,
    old: Generation,
    /// The most words that one generation may allocate.
    budget: usize,
}

#[derive(Default)]
struct Generation {
    /// Open addressing. A slot is 0, or the top bits of the hash over an entry's position plus one.
    slots: Vec<u64>,
    /// The entries end to end. Each is a header, then its key, then its count.
    words: Vec<u64>,
    entries: usize,
}

/// An entry's first word has the length of its key over that of its count, in 32 bits each. The
/// second has the nodes of plain search that the count stands for, as the bits of a float.
const HEADER_WORDS: usize = 2;

/// The low bits of a slot, which hold the position.
const POSITION_BITS: u32 = 36;
const POSITION: u64 = (1 << POSITION_BITS) - 1;

fn hash(key: &[u64]) -> u64 {
    FixedState::default().hash_one(key)
}

impl CountCache {
    pub fn new(bytes: usize) -> Self {
        let words_per_generation = bytes / size_of::<u64>() / 2;
        let budget = (words_per_generation as u64).min(POSITION) as usize;
        Self {
            young: Generation::default(),
            old: Generation::default(),
            budget,
        }
    }

    /// The count for a key, and the nodes of plain search that it stands for.
    pub fn get(&mut self, key: &[u64]) -> Option<(Count, f64)> {
        let hash = hash(key);
        if let Some(found) = self.young.get(hash, key) {
            return Some(found);
        }
        let (count, nodes) = self.old.get(hash, key)?;
        self.insert(key, &count, nodes);
        Some((count, nodes))
    }

    /// Remembers a count, unless it is too large for even an empty generation.
    pub fn insert(&mut self, key: &[u64], count: &Count, nodes: f64) {
        let length = HEADER_WORDS + key.len() + count.word_count();
        let mut has_room = self.young.make_room(length, self.budget);
        if !has_room {
            reached!("eviction");
            self.old = std::mem::take(&mut self.young);
            has_room = self.young.make_room(length, self.budget);
        }
        if has_room {
            self.young.push(key, count, nodes);
        }
    }
}

impl Generation {
    /// Appends an entry, for which there must be room.
    fn push(&mut self, key: &[u64], count: &Count, nodes: f64) {
        let position = self.words.len();
        let lengths = (key.len() as u64) << 32 | count.word_count() as u64;
        self.words.extend([lengths, nodes.to_bits()]);
        self.words.extend_from_slice(key);
        count.write_words(&mut self.words);
        self.entries += 1;
        self.link(hash(key), position);
    }

    /// The key and the count of the entry at a position.
    fn entry(&self, position: usize) -> (&[u64], &[u64]) {
        let lengths = self.words[position];
        let key_length = (lengths >> 32) as usize;
        let count_length = lengths as u32 as usize;
        let (key, rest) = self.words[position + HEADER_WORDS..].split_at(key_length);
        (key, &rest[..count_length])
    }

    /// The slots to try for a hash, in order. Their number is a power of two.
    fn probes(&self, hash: u64) -> impl Iterator<Item = usize> + use<> {
        let slots = self.slots.len();
        (0..slots).map(move |step| (hash as usize).wrapping_add(step) & (slots - 1))
    }

    fn get(&self, hash: u64, key: &[u64]) -> Option<(Count, f64)> {
        for at in self.probes(hash) {
            let slot = self.slots[at];
            if slot == 0 {
                break;
            }
            let has_same_top_bits = (slot ^ hash) >> POSITION_BITS == 0;
            if !has_same_top_bits {
                continue;
            }

            let position = (slot & POSITION) as usize - 1;
            let (its_key, count) = self.entry(position);
            if its_key == key {
                let nodes = f64::from_bits(self.words[position + 1]);
                return Some((Count::from_words(count), nodes));
            }
        }
        None
    }

    /// Gives the entry at a position a slot.
    fn link(&mut self, hash: u64, position: usize) {
        let free = self
            .probes(hash)
            .find(|&at| self.slots[at] == 0)
            .expect("half of the slots are free");
        self.slots[free] = (hash & !POSITION) | (position as u64 + 1);
    }

    /// Makes room for an entry of this many words, unless that would pass the budget or the system
    /// has no more memory to give.
    fn make_room(&mut self, length: usize, budget: usize) -> bool {
        // At least half of the slots stay free.
        let least_slots = (2 * (self.entries + 1)).next_power_of_two();
        let slots = least_slots.max(self.slots.len());
        let words = self.words.len() + length;
        if words + slots > budget {
            return false;
        }

        if words > self.words.capacity() {
            let capacity = (2 * words).min(budget - slots);
            let reserved = self.words.try_reserve_exact(capacity - self.words.len());
            if reserved.is_err() {
                return false;
            }
        }
        if slots > self.slots.len() {
            self.words.shrink_to(budget - slots);
            return self.rehash(slots).is_ok();
        }
        true
    }

    /// Links every entry afresh into so many slots. The old ones are freed first, to keep within the budget.
    fn rehash(&mut self, slots: usize) -> Result<(), TryReserveError> {
        self.slots = Vec::new();
        self.slots.try_reserve_exact(slots)?;
        self.slots.resize(slots, 0);

        let mut position = 0;
        while position < self.words.len() {
            let (key, count) = self.entry(position);
            let hash = hash(key);
            let length = HEADER_WORDS + key.len() + count.len();
            self.link(hash, position);
            position += length;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_with_the_same_hash_stay_apart() {
        let mut table = CountCache::new(1 << 20);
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
        let mut table = CountCache::new(bytes);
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
