//! Finding independent parts: groups of live options that share no item with each other.

use crate::engine::Engines;
use crate::engine::Half;
use crate::engine::Steps;
use crate::problem::{Problem, UnionFind};

/// What one search for parts has learnt about an item.
#[derive(Clone, Copy, Default)]
struct Seen {
    /// The search in which the rest was written.
    round: u64,
    /// The position in `live` of its first option.
    first: u32,
    /// The colour that all its live options give it, if they agree. Such an item ties nothing together.
    colour: Option<u32>,
}

pub(crate) struct Splitter {
    live: Vec<u32>,
    /// Over the positions in `live`.
    sets: UnionFind,
    seen: Vec<Seen>,
    round: u64,
    /// Looking for parts costs more than a node does, so it waits longer after each failure.
    patience: u64,
    next_look: u64,
}

impl Splitter {
    pub fn new(problem: &Problem) -> Self {
        let seen = vec![Seen::default(); problem.item_count()];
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
            (2 * self.patience + 1).min(32)
        };
        self.next_look = clock + (engine.meter().work - before) * (self.patience + 1);
        halves
    }

    /// Divides the parts of an open node into two halves, if there are several. Halving, not peeling off
    /// one part at a time, keeps `n` parts to `n log n` work.
    pub fn split(&mut self, engine: &mut Engines, problem: &Problem) -> Option<[Half; 2]> {
        engine.live(&mut self.live);
        engine.charge(10 * self.join(problem));
        let parts = self.sets.leaders().count();
        (parts > 1).then(|| self.halves(problem, parts))
    }

    /// Unites the options that share an item, and returns the number of entries.
    fn join(&mut self, problem: &Problem) -> u64 {
        self.round += 1;
        self.sets.reset(self.live.len());
        let mut entries = 0;
        for (&option, at) in self.live.iter().zip(0..) {
            for entry in problem.span(option) {
                let seen = &mut self.seen[problem.entries[entry] as usize];
                let colour = problem.colour(entry);
                if seen.round != self.round {
                    *seen = Seen {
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
        for (&option, at) in self.live.iter().zip(0..) {
            for &item in problem.row(option) {
                if let Seen {
                    first,
                    colour: None,
                    ..
                } = self.seen[item as usize]
                {
                    self.sets.unite(first, at);
                }
            }
        }
        entries
    }

    /// The smaller half comes first: if it has no solution, the larger need not be counted.
    fn halves(&mut self, problem: &Problem, parts: usize) -> [Half; 2] {
        reached!("independent parts");
        let middle = self
            .sets
            .leaders()
            .nth(parts / 2)
            .expect("there are two parts or more");
        let mut halves = [Half::default(), Half::default()];
        for (&option, at) in self.live.iter().zip(0..) {
            let half = &mut halves[usize::from(self.sets.leader(at) >= middle)];
            half.options.push(option);
            let new = |item: &&u32| {
                self.seen[**item as usize].first == at && problem.items[**item as usize].primary
            };
            half.primary_items
                .extend(problem.row(option).iter().filter(new));
        }
        halves.sort_by_key(|half| half.options.len());
        halves
    }
}
