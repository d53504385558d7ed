//! The rules of any exact cover, from tables of its items and options.
//!
//! A state has one fact for each option: that it is still *alive*. An option is taken when it is the last one alive for some item, so a
//! solved state is just its solution. Each option has one of its primary items as its *owner*, and those of one owner make a *group*,
//! which lies side by side in the state.

mod bundles;
mod links;
mod step;

use std::ops::Range;

use self::bundles::Bundles;
pub use self::links::{Links, Narrow, Row, Wide};
pub use self::step::Step;
use crate::plane::Plane;
use crate::rules::{Report, Rules, State, clear, facts, get, set};

/// The [`Rules`] of an exact cover. Each primary item is covered exactly once, and each of the others at most once.
#[derive(Clone, Debug)]
pub struct Tables<L> {
    /// For each fact, which is an option in the order of the groups: its other items, its number, and its rivals.
    links: Vec<L>,
    options: Vec<u16>,
    rivals: Vec<Rivals>,
    /// For each option, its fact. One with no primary item has none.
    facts: Vec<Option<u16>>,
    groups: Vec<Group>,
    /// For each primary item, its options.
    lists: Vec<List>,
    /// The primary items that do not own all their options.
    shared: Vec<usize>,
    /// How many items there are, with those that only stand for groups.
    items: usize,
    bundles: Bundles,
    whole: Vec<u64>,
}

#[derive(Clone, Debug)]
struct Group {
    /// The item that is covered once it has taken an option: its owner if it is whole, and else one of its own.
    item: usize,
    /// Whether it has all the options of its owner.
    is_whole: bool,
    facts: Range<usize>,
}

/// The other options of an option's owner.
#[derive(Clone, Copy, Debug)]
enum Rivals {
    /// They are these bits of two words in a row, as those of a small whole group are.
    Near {
        word: u16,
        masks: [u64; 2],
    },
    Far {
        owner: u16,
    },
}

/// Some facts, both as a list and as the bits that they have in each word of a state.
#[derive(Clone, Debug, Default)]
struct List {
    facts: Vec<u16>,
    masks: Vec<(usize, u64)>,
}

impl List {
    /// They must come in ascending order.
    fn push(&mut self, fact: usize) {
        self.facts.push(fact as u16);
        match self.masks.last_mut() {
            Some((word, mask)) if *word == fact / 64 => *mask |= 1 << (fact % 64),
            _ => self.masks.push((fact / 64, 1 << (fact % 64))),
        }
    }
}

impl<L: Links> Tables<L> {
    /// The tables of a problem whose items below `primary` are primary. There are none if it has no primary item, if `L` cannot keep
    /// some option, or if its items or its options do not fit in 14 bits.
    pub fn new(primary: usize, rows: &[Row]) -> Option<Self> {
        let last_item = rows
            .iter()
            .flat_map(|row| row.covers.iter().chain(&row.blocked_by))
            .max();
        let items = primary.max(last_item.map_or(0, |last| last + 1));
        if primary == 0 || items.max(rows.len()) >= 1 << 14 {
            return None;
        }
        let mut tables = Self {
            links: Vec::new(),
            options: Vec::new(),
            rivals: Vec::new(),
            facts: vec![None; rows.len()],
            groups: Vec::new(),
            lists: vec![List::default(); primary],
            shared: Vec::new(),
            items,
            bundles: Bundles::default(),
            whole: Vec::new(),
        };
        let mut options_of = vec![Vec::new(); primary];
        for (option, row) in rows.iter().enumerate() {
            row.covers
                .iter()
                .filter(|&&item| item < primary)
                .for_each(|&item| options_of[item].push(option));
        }
        // A whole group sees at once when one option is left, so as many as can be are whole.
        for (item, options) in options_of.iter().enumerate() {
            if options.iter().all(|&option| tables.facts[option].is_none()) {
                tables.add_group(item, true, options, rows)?;
            } else {
                tables.shared.push(item);
            }
        }
        for item in tables.shared.clone() {
            options_of[item].retain(|&option| tables.facts[option].is_none());
            if !options_of[item].is_empty() {
                tables.add_group(item, false, &options_of[item], rows)?;
            }
        }
        tables.find_near_rivals();
        tables.bundles = Bundles::new(&tables.lists, |fact| {
            &rows[usize::from(tables.options[usize::from(fact)])].covers
        });
        tables.whole = vec![0; tables.words()];
        (0..tables.facts()).for_each(|fact| set(&mut tables.whole, fact));
        Some(tables)
    }

    fn add_group(
        &mut self,
        owner: usize,
        is_whole: bool,
        options: &[usize],
        rows: &[Row],
    ) -> Option<()> {
        let item = if is_whole { owner } else { self.items };
        self.items += usize::from(!is_whole);
        let mut lists = [Vec::new(), Vec::new()];
        let start = self.links.len();
        for (fact, &option) in (start..).zip(options) {
            let Row { covers, blocked_by } = &rows[option];
            for (others, items) in lists.iter_mut().zip([covers, blocked_by]) {
                others.clear();
                others.extend(items.iter().filter(|&&it| it != item).map(|&it| it as u16));
            }
            self.links.push(L::new(&lists[0], &lists[1], item as u16)?);
            self.options.push(option as u16);
            self.rivals.push(Rivals::Far {
                owner: owner as u16,
            });
            self.facts[option] = Some(fact as u16);
            for &covered in covers {
                self.lists
                    .get_mut(covered)
                    .into_iter()
                    .for_each(|list| list.push(fact));
            }
        }
        self.groups.push(Group {
            item,
            is_whole,
            facts: start..self.links.len(),
        });
        Some(())
    }

    fn find_near_rivals(&mut self) {
        let words = self.words();
        for Group { facts, .. } in self
            .groups
            .iter()
            .filter(|group| group.is_whole && words > 1)
        {
            let word = (facts.start / 64).min(words - 2);
            if facts.end <= 64 * (word + 2) {
                let mut all = [0; 2];
                facts
                    .clone()
                    .for_each(|fact| set(&mut all, fact - 64 * word));
                for fact in facts.clone() {
                    let mut masks = all;
                    clear(&mut masks, fact - 64 * word);
                    self.rivals[fact] = Rivals::Near {
                        word: word as u16,
                        masks,
                    };
                }
            }
        }
    }

    /// The state in which nothing is assumed.
    pub fn whole(&self) -> &State {
        &self.whole
    }

    /// Keeps only the solutions that lack an option.
    #[inline]
    pub fn forbid(&self, state: &mut State, option: usize) {
        self.facts[option]
            .into_iter()
            .for_each(|fact| clear(state, fact.into()));
    }

    /// Keeps only the solutions that hold an option.
    #[inline]
    pub fn force(&self, state: &mut State, option: usize) {
        match self.facts[option] {
            Some(fact) => self.leave_alone(state, fact.into()),
            None => state.fill(0),
        }
    }

    /// Kills the other options of this one's owner, so that the next step takes it.
    #[inline(always)]
    fn leave_alone(&self, state: &mut State, fact: usize) {
        match self.rivals[fact] {
            Rivals::Near { word, masks } => {
                state[usize::from(word)] &= !masks[0];
                state[usize::from(word) + 1] &= !masks[1];
            }
            Rivals::Far { owner } => {
                let is_alive = get(state, fact);
                self.lists[usize::from(owner)]
                    .masks
                    .iter()
                    .for_each(|&(word, mask)| state[word] &= !mask);
                state[fact / 64] |= u64::from(is_alive) << (fact % 64);
            }
        }
    }

    /// The options of a solved state, in the order of their owners.
    #[inline]
    pub fn solution(&self, state: &State) -> impl Iterator<Item = usize> {
        facts(state).map_while(|fact| self.options.get(fact).copied().map(usize::from))
    }
}

impl<L: Links> Rules for Tables<L> {
    #[inline(always)]
    fn facts(&self) -> usize {
        self.links.len()
    }

    #[inline(always)]
    fn spare_planes(&self) -> usize {
        2 * (self.items + self.bundles.count()) + self.lists.len() + self.groups.len()
    }

    #[inline(always)]
    fn step<P: Plane>(&self, alive: &mut [P], spare: &mut [P]) -> Report<P> {
        let mut step = self.begin(alive, spare);
        // With less in a step, too much of the time goes on moving nodes to and from their lanes.
        step.sweep(alive);
        step.sweep(alive);
        step.confine(alive);
        step.sweep(alive);
        step.finish(alive)
    }

    #[inline(always)]
    fn branch(&self, state: &State, choice: usize, stack: &mut Vec<u64>) {
        let item = choice
            .checked_sub(self.lists.len())
            .map_or(choice, |group| self.groups[group].item);
        for &(word, mask) in self.lists[item].masks.iter().rev() {
            let mut alive = state[word] & mask;
            while let Some(bit) = alive.checked_ilog2() {
                alive ^= 1 << bit;
                let start = stack.len();
                stack.extend_from_slice(state);
                self.leave_alone(&mut stack[start..], 64 * word + bit as usize);
            }
        }
    }
}
