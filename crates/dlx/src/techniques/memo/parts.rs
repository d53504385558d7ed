//! Finding independent parts: groups of live options that share no item with each other.

use crate::engine::{Engines, Half, Steps};
use crate::problem::{Problem, UnionFind};

/// The work that is charged for each entry of the live options, in one look for parts.
const ENTRY_WORK: u64 = 10;
/// The wait between two looks is at most this many times the work of a look, and once more.
const MOST_PATIENCE: u64 = 32;

/// What one search for parts has learnt about an item.
#[derive(Clone, Copy, Default)]
struct ItemVisit {
    /// The search in which the other fields were written. Those from an earlier one mean nothing.
    round: u64,
    /// The position in `live` of its first option.
    first: u32,
    /// The colour that all its live options give it, if they agree. Such an item ties nothing together.
    colour: Option<u32>,
}

/// Looks for the independent parts of an engine's node.
pub(crate) struct Splitter {
    /// The node's live options.
    live: Vec<u32>,
    /// The parts, as sets of positions in `live`.
    sets: UnionFind,
    /// What is known of each item.
    seen: Vec<ItemVisit>,
    /// The number of the present search for parts.
    round: u64,
    /// Looking for parts costs more than a node does, so it waits longer after each failure.
    patience: u64,
    /// The time on the caller's clock at which the next look is due.
    next_look: u64,
}

impl Splitter {
    pub fn new(problem: &Problem) -> Self {
        let seen = vec![ItemVisit::default(); problem.item_count()];
        Self {
            live: Vec::new(),
            sets: UnionFind::default(),
            seen,
            round: 0,
            patience: 0,
            next_look: 0,
        }
    }

    /// Like [`split`](Self::split), if it is time to look. `clock` is the work done on the count so far.
    pub fn split_if_due(
        &mut self,
        engine: &mut Engines,
        problem: &Problem,
        clock: u64,
    ) -> Option<[Half; 2]> {
        if clock < self.next_look {
            return None;
        }
        let before = engine.meter().work;
        let halves = self.split(engine, problem);
        self.patience = if halves.is_some() {
            self.patience / 2
        } else {
            (2 * self.patience + 1).min(MOST_PATIENCE)
        };
        let work = engine.meter().work - before;
        self.next_look = clock + work * (self.patience + 1);
        halves
    }

    /// Divides the parts of an open node into two halves, if there are several. Halving, not peeling off
    /// one part at a time, keeps `n` parts to `n log n` work.
    pub fn split(&mut self, engine: &mut Engines, problem: &Problem) -> Option<[Half; 2]> {
        engine.live(&mut self.live);
        let entries = self.survey_items(problem);
        self.join_options(problem);
        engine.charge(ENTRY_WORK * entries);
        let parts = self.sets.leaders().count();
        (parts > 1).then(|| self.halves(problem, parts))
    }

    /// Notes the first option and the colour of each item, and returns the number of entries.
    fn survey_items(&mut self, problem: &Problem) -> u64 {
        self.round += 1;
        let mut entries = 0;
        for (&option, at) in self.live.iter().zip(0..) {
            for entry in problem.span(option) {
                let seen = &mut self.seen[problem.entries[entry] as usize];
                let colour = problem.colour(entry);
                if seen.round != self.round {
                    *seen = ItemVisit {
                        round: self.round,
                        first: at,
                        colour,
                    };
                } else if seen.colour != colour {
                    seen.colour = None;
                }
                entries += 1;
            }
        }
        entries
    }

    /// Unites the options that share an item, unless they all agree on its colour.
    fn join_options(&mut self, problem: &Problem) {
        self.sets.reset(self.live.len());
        for (&option, at) in self.live.iter().zip(0..) {
            for &item in problem.row(option) {
                let seen = self.seen[item as usize];
                if seen.colour.is_none() {
                    self.sets.unite(seen.first, at);
                }
            }
        }
    }

    /// The smaller half comes first: if it has no solution, the larger need not be counted.
    fn halves(&mut self, problem: &Problem, parts: usize) -> [Half; 2] {
        reached!("independent parts");
        let middle = self
            .sets
            .leaders()
            .nth(parts / 2)
            .expect("there are two parts or more");
        let mut low = Half::default();
        let mut high = Half::default();
        for (&option, at) in self.live.iter().zip(0..) {
            let half = if self.sets.leader(at) < middle {
                &mut low
            } else {
                &mut high
            };
            half.options.push(option);
            for &item in problem.row(option) {
                let is_first_use = self.seen[item as usize].first == at;
                if is_first_use && problem.items[item as usize].primary {
                    half.primary_items.push(item);
                }
            }
        }

        let mut halves = [low, high];
        halves.sort_by_key(|half| half.options.len());
        halves
    }
}
