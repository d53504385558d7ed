//! Counting by frontier-based search, which is the transfer-matrix method for any problem that is long and narrow.
//!
//! It keeps a count for each state of the frontier, and only for one layer at a time. The order of the items and options in the problem
//! does not matter to it.

use foldhash::fast::FixedState;
use indexmap::IndexMap;

use crate::diagram::{Layers, State};
use crate::problem::Count;
use crate::propagate::Constraints;
use crate::schedule::Outlook;
use crate::search::{Standing, Strategy, Turn};
use crate::tuning::diagram::{NARROW, YOUNG};

/// The work of adding a count to that of a state, and the further work for each word of the count.
const ADDING: u64 = 100;
const ADDING_PER_WORD: u64 = 4;
/// The memory that a state takes, beside the words of its count.
const STATE_BYTES: usize = 200;

/// Counts the parts of the scope, one after another.
#[derive(Default)]
pub(crate) struct FrontierCount {
    /// How many parts are counted.
    done: usize,
    /// The sum of their counts.
    total: Count,
    /// The count of the next part, once that has begun.
    crossing: Option<Crossing>,
}

/// The count of one part, which crosses its layers from the first to the last.
struct Crossing {
    layers: Layers,
    /// The layer that is being crossed.
    layer: usize,
    /// The states that have yet to cross it, each with the number of ways to reach it.
    before: Vec<(State, Count)>,
    /// The states that are past it, in the order in which they came. The order decides where a turn
    /// ends, so it must not depend on the hashes.
    after: IndexMap<State, Count, FixedState>,
    /// The counts of the stretches that have ended in a single state. They are multiplied at the end, which keeps the sums small.
    factors: Vec<Count>,
    /// The number of states when that last grew by a quarter.
    peak: usize,
    /// The layer at which it did.
    peak_layer: usize,
    work: u64,
}

impl Crossing {
    fn new(layers: Layers) -> Self {
        Self {
            layers,
            layer: 0,
            before: vec![(0, Count::ONE)],
            after: IndexMap::default(),
            factors: Vec::new(),
            peak: 1,
            peak_layer: 0,
            work: 0,
        }
    }

    /// Does about so much work, and gives the count once it is known.
    fn advance(&mut self, work: u64) -> Option<Count> {
        let until = self.work.saturating_add(work);
        while let Some(layer) = self.layers.layers.get(self.layer) {
            while let Some((state, count)) = self.before.pop() {
                self.work += layer.work();
                layer.follow(state, |_, next| {
                    *self.after.entry(next).or_default() += &count;
                    self.work += ADDING + ADDING_PER_WORD * count.word_count() as u64;
                });
                if self.work >= until {
                    return None;
                }
            }
            self.begin_next_layer();
        }
        let last_stretch = self.before.iter().map(|(_, count)| count).sum();
        self.factors.push(last_stretch);
        Some(Count::product(&self.factors))
    }

    fn begin_next_layer(&mut self) {
        self.layer += 1;
        self.before.extend(self.after.drain(..));
        if let [(_, count)] = &mut self.before[..] {
            self.factors.push(std::mem::replace(count, Count::ONE));
        }
        let has_grown_by_a_quarter = 4 * self.before.len() > 5 * self.peak;
        if has_grown_by_a_quarter {
            self.peak = self.before.len();
            self.peak_layer = self.layer;
        }
    }

    /// About how much memory the states take, if their counts are all of one length.
    fn bytes(&self) -> usize {
        let words = self
            .before
            .last()
            .map_or(0, |(_, count)| count.word_count());
        (self.before.len() + self.after.len()) * (STATE_BYTES + size_of::<u64>() * words)
    }

    fn fraction(&self) -> f64 {
        self.layer as f64 / self.layers.layers.len() as f64
    }

    /// While the states still multiply, nothing tells how long it will take. After that, each layer takes about as long as the last.
    fn outlook(&self, turn: &Turn<'_, '_>) -> Outlook {
        let is_steady = self.layers.width <= NARROW || self.layer > 2 * self.peak_layer;
        let baseline = turn.bulletin.baseline;
        // It is ahead if its work for each fraction done is no more than that of the plain search.
        let is_ahead =
            self.work as f64 * baseline.share <= baseline.meter.work as f64 * self.fraction();
        if is_steady && is_ahead {
            Outlook::Winning
        } else if self.work < YOUNG * turn.settings.tuning.slice {
            Outlook::Poor
        } else {
            Outlook::Hopeless
        }
    }
}

impl Strategy for FrontierCount {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let parts = turn.scope.parts;
        if self.crossing.is_none() {
            let constraints = Constraints::new(turn.problem, &parts[self.done]);
            self.crossing =
                Layers::new(&constraints, &mut turn.report.meter.work).map(Crossing::new);
        }
        let Some(crossing) = &mut self.crossing else {
            return Standing::Retired;
        };
        let before = crossing.work;
        let count = crossing.advance(turn.work);
        turn.report.meter.work += crossing.work - before;
        let Some(count) = count else {
            if crossing.bytes() > turn.settings.memory / 2 {
                return Standing::Retired;
            }
            let outlook = crossing.outlook(turn);
            if outlook == Outlook::Winning {
                let parts_done = self.done as f64 + crossing.fraction();
                turn.report.fraction = Some(parts_done / parts.len() as f64);
            }
            return Standing::Running(turn.tempered(outlook));
        };
        reached!("count by frontier");
        self.total += &count;
        self.done += 1;
        self.crossing = None;
        if self.done < parts.len() {
            return Standing::Running(Outlook::Fair);
        }
        turn.report.count = Some(self.total.clone());
        Standing::Exhausted
    }
}
