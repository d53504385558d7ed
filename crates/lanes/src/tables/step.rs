//! A step of an exact cover: take the options that are the last of some item, kill what clashes
//! with those, and choose where to branch.

use super::{Group, Links, Tables};
use crate::plane::{Counter, Number, Plane};
use crate::rules::Report;

/// What a step knows of an item: whether it is covered, and whether it has just one option left.
const COVERED: usize = 0;
const SINGLE: usize = 1;
/// The same two planes while it chooses: whether the item has just two options, and whether it has
/// four or more.
const PAIR: usize = 0;
const CROWDED: usize = 1;

/// A step under way. Rules that add to those of a cover can kill options between its sweeps.
#[derive(Debug)]
pub struct Step<'a, L, P> {
    tables: &'a Tables<L>,
    /// Two planes for each item, and two for each bundle.
    items: &'a mut [[P; 2]],
    bundles: &'a mut [[P; 2]],
    /// For each thing to branch on, the lanes in which it is better than all before it.
    better: &'a mut [P],
    /// The lanes that are known to have no solution.
    dead: P,
}

impl<L: Links> Tables<L> {
    /// Starts a step, and takes each option that is alone in a whole group. That covers again what
    /// earlier steps had covered.
    #[inline(always)]
    pub fn begin<'a, P: Plane>(&'a self, alive: &mut [P], spare: &'a mut [P]) -> Step<'a, L, P> {
        let none = spare[0].none();
        let (items, rest) = spare.split_at_mut(2 * self.items);
        items.fill(none);
        let (bundles, rest) = rest.split_at_mut(2 * self.bundles.count());
        let better = &mut rest[..self.item_facts.len() + self.groups.len()];
        let mut step = Step {
            tables: self,
            items: items.as_chunks_mut().0,
            bundles: bundles.as_chunks_mut().0,
            better,
            dead: none,
        };

        for group in &self.groups {
            step.visit::<false>(group, alive);
        }
        step
    }
}

impl<L: Links, P: Plane> Step<'_, L, P> {
    /// Finds the items that have one option left, and takes those.
    #[inline(always)]
    pub fn sweep(&mut self, alive: &mut [P]) {
        for &item in &self.tables.shared {
            let options = self.count::<2>(item, alive);
            self.items[item][SINGLE] = !options.at_least(2);
        }
        for group in &self.tables.groups {
            self.visit::<true>(group, alive);
        }
    }

    /// Kills the options that clash with all that some other item has left, where the two items
    /// have a bundle of options in common.
    #[inline(always)]
    pub fn confine(&mut self, alive: &mut [P]) {
        let none = self.dead.none();
        self.tables.bundles.apply(alive, self.bundles, none);
    }

    /// Kills the options of a group that are blocked, and takes the one that must be taken, if
    /// there is one. Later groups see that.
    ///
    /// `KNOWS_SINGLES` says whether the `SINGLE` planes have been filled in.
    #[inline(always)]
    fn visit<const KNOWS_SINGLES: bool>(&mut self, group: &Group, alive: &mut [P]) {
        let none = self.dead.none();
        let alive = &mut alive[group.facts.clone()];
        let links = &self.tables.links[group.facts.clone()];
        let is_done = self.items[group.item][COVERED];

        // Count the options that are left, and those that some other item needs as its last. A
        // group that is done keeps its option, though that blocks itself.
        let mut left = Counter::<P, 2>::new(none);
        let mut needed = Counter::<P, 2>::new(none);
        for (alive, links) in alive.iter_mut().zip(links) {
            *alive &= is_done | !self.any(links.blocked_by(), COVERED);
            left.add(*alive);
            if KNOWS_SINGLES {
                needed.add(*alive & self.any(links.covers(), SINGLE));
            }
        }

        // A group can take only one option. A whole group must take one.
        self.dead |= needed.at_least(2);
        let mut takes = needed.at_least(1);
        if group.is_whole {
            self.dead |= !left.at_least(1);
            takes |= !left.at_least(2);
        }
        self.items[group.item][COVERED] |= takes;

        // A needed option kills the rest of the group. The option that is taken covers its items.
        for (alive, links) in alive.iter_mut().zip(links) {
            if KNOWS_SINGLES {
                *alive &= !needed.at_least(1) | self.any(links.covers(), SINGLE);
            }
            let taken = *alive & takes;
            for &item in links.covers() {
                self.items[usize::from(item)][COVERED] |= taken;
            }
        }
    }

    /// Kills the options that were blocked after their group's last visit.
    #[inline(always)]
    pub fn settle(&mut self, alive: &mut [P]) {
        for Group { item, facts, .. } in &self.tables.groups {
            let is_done = self.items[*item][COVERED];
            let alive = &mut alive[facts.clone()];
            let links = &self.tables.links[facts.clone()];
            for (alive, links) in alive.iter_mut().zip(links) {
                *alive &= is_done | !self.any(links.blocked_by(), COVERED);
            }
        }
    }

    /// Ends the step. A lane with nothing left to take branches on an item with the fewest options.
    #[inline(always)]
    pub fn finish(mut self, alive: &mut [P]) -> Report<P> {
        self.settle(alive);
        let none = self.dead.none();
        let mut busy = none;
        let mut best = Counter::<P, 3>::new(none);
        for item in 0..self.tables.item_facts.len() {
            let options = self.count::<4>(item, alive);
            busy |= options.exactly(1) & !self.items[item][COVERED];

            // An item with two options has a merit of 3, with three of 2, and with more of 1.
            let mut merit = Counter::new(none);
            merit.add(options.at_least(2));
            merit.add(options.at_least(2) & !options.at_least(4));
            merit.add(options.exactly(2));
            self.better[item] = best.raise(&merit);

            self.items[item][PAIR] = options.exactly(2);
            self.items[item][CROWDED] = options.at_least(4);
        }
        self.weigh_pairs(alive);

        Report {
            dead: self.dead,
            busy,
            stuck: best.at_least(1),
            choice: Number::last_of(self.better),
        }
    }

    /// Of the whole groups with two options, prefers the one whose options cover most crowded
    /// items, since those kill the most. On hard Sudokus that saves a quarter of the nodes.
    #[inline(always)]
    fn weigh_pairs(&mut self, alive: &[P]) {
        let none = self.dead.none();
        let mut best = Counter::<P, 7>::new(none);
        // The groups come after the primary items among the things to branch on.
        let first_choice = self.tables.item_facts.len();
        for (choice, group) in (first_choice..).zip(&self.tables.groups) {
            let alive = &alive[group.facts.clone()];
            let links = &self.tables.links[group.facts.clone()];

            // For each of an option's first three items, in how many of the options it is crowded.
            let mut crowded = [Counter::<P, 2>::new(none); 3];
            for (&alive, links) in alive.iter().zip(links) {
                for (count, &other) in crowded.iter_mut().zip(links.covers()) {
                    count.add(alive & self.items[usize::from(other)][CROWDED]);
                }
            }

            let is_pair = if group.is_whole {
                self.items[group.item][PAIR]
            } else {
                none
            };
            let mut merit = Counter::new(none);
            merit.add(is_pair);
            for count in crowded {
                merit.add(is_pair & count.at_least(1));
                merit.add(is_pair & count.at_least(2));
            }
            self.better[choice] = best.raise(&merit);
        }
    }

    /// The options that an item has left. A lane in which it has none is dead.
    #[inline(always)]
    fn count<const N: usize>(&mut self, item: usize, alive: &[P]) -> Counter<P, N> {
        let mut options = Counter::new(self.dead.none());
        // Going by threes unrolls the loop.
        let (threes, rest) = self.tables.item_facts[item].facts.as_chunks::<3>();
        for three in threes {
            for &fact in three {
                options.add(alive[usize::from(fact)]);
            }
        }
        for &fact in rest {
            options.add(alive[usize::from(fact)]);
        }
        self.dead |= !options.at_least(1);
        options
    }

    /// The lanes in which one of these items has this plane.
    #[inline(always)]
    fn any(&self, items: &[u16], plane: usize) -> P {
        let mut any = self.dead.none();
        for &item in items {
            any |= self.items[usize::from(item)][plane];
        }
        any
    }
}
