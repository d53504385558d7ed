//! The rules of any exact cover, from tables of its items and options.
//!
//! A state has one fact for each option: that it is still *alive*. An option is taken when it is
//! the last one alive for some item, so a solved state is just its solution. Each option has one of
//! its primary items as its *owner*, and those of one owner make a *group*, which lies side by side
//! in the state.

mod bundles;
mod links;
mod step;

use std::ops::Range;

use self::bundles::Bundles;
pub use self::links::{Links, Narrow, Row, Wide};
pub use self::step::Step;
use crate::plane::Plane;
use crate::rules::{Report, Rules, State, clear, facts, get, set};

/// A problem must have fewer items than this, and fewer options.
const CAPACITY: usize = 1 << 14;

/// The [`Rules`] of an exact cover. Each primary item is covered exactly once, and each of the
/// others at most once.
#[derive(Clone, Debug)]
pub struct Tables<L> {
    /// For each fact, the other items of its option. The facts are the options in the order of the
    /// groups.
    links: Vec<L>,
    /// For each fact, the number of its option.
    options: Vec<u16>,
    /// For each fact, the other options of its owner.
    rivals: Vec<Rivals>,
    /// For each option, its fact. One with no primary item has none.
    facts: Vec<Option<u16>>,
    groups: Vec<Group>,
    /// For each primary item, its options.
    item_facts: Vec<FactSet>,
    /// The primary items that do not own all their options.
    shared: Vec<usize>,
    /// How many items there are, with those that only stand for groups.
    items: usize,
    bundles: Bundles,
    /// The state in which nothing is assumed.
    whole: Vec<u64>,
}

/// The options that one item owns.
#[derive(Clone, Debug)]
struct Group {
    /// The item that is covered once the group has taken an option. For a whole group that is its
    /// owner. Any other group gets a new item for the purpose.
    item: usize,
    /// Whether it has all the options of its owner.
    is_whole: bool,
    facts: Range<usize>,
}

/// The other options of an option's owner.
#[derive(Clone, Copy, Debug)]
enum Rivals {
    /// They are these bits of two words in a row, as those of a small whole group are.
    Near { word: u16, masks: [u64; 2] },
    /// They must be looked up among the facts of this item.
    Far { owner: u16 },
}

/// Some facts, both as a list and as the bits that they have in each word of a state.
#[derive(Clone, Debug, Default)]
struct FactSet {
    facts: Vec<u16>,
    masks: Vec<WordMask>,
}

/// Some bits of one word of a state.
#[derive(Clone, Copy, Debug)]
struct WordMask {
    word: usize,
    mask: u64,
}

impl FactSet {
    /// Adds a fact, which must be higher than those before it.
    fn push(&mut self, fact: usize) {
        self.facts.push(fact as u16);
        let word = fact / 64;
        let mask = 1 << (fact % 64);
        match self.masks.last_mut() {
            Some(last) if last.word == word => last.mask |= mask,
            _ => self.masks.push(WordMask { word, mask }),
        }
    }
}

impl<L: Links> Tables<L> {
    /// The tables of a problem whose items below `primary` are primary. There are none if it has no
    /// primary item, if `L` cannot keep some option, or if its items or its options do not fit in
    /// 14 bits.
    pub fn new(primary: usize, rows: &[Row]) -> Option<Self> {
        let last_item = rows
            .iter()
            .flat_map(|row| row.covers.iter().chain(&row.blocked_by))
            .max();
        let items = primary.max(last_item.map_or(0, |last| last + 1));
        if primary == 0 || items.max(rows.len()) >= CAPACITY {
            return None;
        }

        let mut tables = Self {
            links: Vec::new(),
            options: Vec::new(),
            rivals: Vec::new(),
            facts: vec![None; rows.len()],
            groups: Vec::new(),
            item_facts: vec![FactSet::default(); primary],
            shared: Vec::new(),
            items,
            bundles: Bundles::default(),
            whole: Vec::new(),
        };
        tables.add_groups(primary, rows)?;
        tables.find_near_rivals();

        let items_of = |fact: u16| {
            let option = tables.options[usize::from(fact)];
            &rows[usize::from(option)].covers[..]
        };
        tables.bundles = Bundles::new(&tables.item_facts, items_of);

        tables.whole = vec![0; tables.words()];
        for fact in 0..tables.facts() {
            set(&mut tables.whole, fact);
        }
        Some(tables)
    }

    /// Gives each option an owner. It fails if `L` cannot keep some option.
    fn add_groups(&mut self, primary: usize, rows: &[Row]) -> Option<()> {
        let mut options_of = vec![Vec::new(); primary];
        for (option, row) in rows.iter().enumerate() {
            for &item in &row.covers {
                if item < primary {
                    options_of[item].push(option);
                }
            }
        }

        // A whole group sees at once when one option is left, so as many as can be are whole.
        for (item, options) in options_of.iter().enumerate() {
            if options.iter().all(|&option| self.facts[option].is_none()) {
                self.add_group(item, true, options, rows)?;
            } else {
                self.shared.push(item);
            }
        }

        // Each of the other items takes those of its options that still have no owner.
        for item in self.shared.clone() {
            options_of[item].retain(|&option| self.facts[option].is_none());
            if !options_of[item].is_empty() {
                self.add_group(item, false, &options_of[item], rows)?;
            }
        }
        Some(())
    }

    /// Makes these options the next facts, as one group.
    fn add_group(
        &mut self,
        owner: usize,
        is_whole: bool,
        options: &[usize],
        rows: &[Row],
    ) -> Option<()> {
        let item = if is_whole { owner } else { self.add_item() };
        let start = self.links.len();
        let mut covers = Vec::new();
        let mut blocked_by = Vec::new();
        for (fact, &option) in (start..).zip(options) {
            let row = &rows[option];
            list_others(&row.covers, item, &mut covers);
            list_others(&row.blocked_by, item, &mut blocked_by);
            self.links.push(L::new(&covers, &blocked_by, item as u16)?);
            self.options.push(option as u16);
            self.rivals.push(Rivals::Far {
                owner: owner as u16,
            });
            self.facts[option] = Some(fact as u16);

            // Only the primary items have their facts listed.
            for &covered in &row.covers {
                if let Some(set) = self.item_facts.get_mut(covered) {
                    set.push(fact);
                }
            }
        }

        self.groups.push(Group {
            item,
            is_whole,
            facts: start..self.links.len(),
        });
        Some(())
    }

    /// Adds an item that only stands for a group.
    fn add_item(&mut self) -> usize {
        self.items += 1;
        self.items - 1
    }

    /// Gives masks to the facts of each whole group that lies within two words.
    fn find_near_rivals(&mut self) {
        let words = self.words();
        if words < 2 {
            return;
        }
        for Group {
            facts, is_whole, ..
        } in &self.groups
        {
            let word = (facts.start / 64).min(words - 2);
            if !is_whole || facts.end > 64 * (word + 2) {
                continue;
            }

            let mut all = [0; 2];
            for fact in facts.clone() {
                set(&mut all, fact - 64 * word);
            }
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

    /// The state in which nothing is assumed.
    pub fn whole(&self) -> &State {
        &self.whole
    }

    /// Keeps only the solutions that lack an option.
    #[inline]
    pub fn forbid(&self, state: &mut State, option: usize) {
        if let Some(fact) = self.facts[option] {
            clear(state, fact.into());
        }
    }

    /// Keeps only the solutions that hold an option.
    #[inline]
    pub fn force(&self, state: &mut State, option: usize) {
        match self.facts[option] {
            Some(fact) => self.leave_alone(state, fact.into()),
            // No solution holds an option that has no primary item.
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
                for &WordMask { word, mask } in &self.item_facts[usize::from(owner)].masks {
                    state[word] &= !mask;
                }
                // The masks have killed this option too. It is restored without a branch.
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

/// Writes all these items but one.
fn list_others(items: &[usize], except: usize, out: &mut Vec<u16>) {
    out.clear();
    let others = items.iter().filter(|&&item| item != except);
    out.extend(others.map(|&item| item as u16));
}

impl<L: Links> Rules for Tables<L> {
    #[inline(always)]
    fn facts(&self) -> usize {
        self.links.len()
    }

    #[inline(always)]
    fn spare_planes(&self) -> usize {
        // A step needs two for each item and each bundle, and one for each thing to branch on.
        2 * (self.items + self.bundles.count()) + self.item_facts.len() + self.groups.len()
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
        // The things to branch on are the primary items, and then the groups.
        let item = match choice.checked_sub(self.item_facts.len()) {
            Some(group) => self.groups[group].item,
            None => choice,
        };
        // The last option is pushed first, so that the first ends up on top.
        for &WordMask { word, mask } in self.item_facts[item].masks.iter().rev() {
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
