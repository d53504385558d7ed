//! A Lagrangian lower bound on the cost of completing a node.
//!
//! Give each item any price `u`, and call an option's cost less the prices of its items its *reduced
//! cost*. A completion costs the sum of its reduced costs plus each item's price for each use. An
//! item is used between `need` and `room` times, so no completion costs less than
//!
//! ```text
//! sum over items of min(u * need, u * room)  +  sum of the negative reduced costs.
//! ```
//!
//! That holds for any prices, so they only have to be good. They are improved one item at a time,
//! and carried from node to node. Coloured uses are ignored, which weakens the bound and no more.

use crate::engine::Steps;
use crate::{OptionId, Problem};

/// Sweeps over the items at the first node, and the most at each later one.
const FIRST_SWEEPS: usize = 200;
const SWEEPS: usize = 20;
/// Sweeping stops once this many more like the last would not lift the bound past the budget.
const HORIZON: f64 = 10.0;
/// Excluding options costs another look at the node, so it waits until one in this many can go.
const WORTH_NARROWING: usize = 8;
/// The most prices to keep for the nodes on the path.
const MOST_SAVED: usize = 1 << 22;
/// The bound is lowered by this fraction of the numbers in it, far more than rounding can add.
const ROUNDING: f64 = 1e-10;

pub(super) enum Verdict {
    /// No completion is within the budget.
    TooDear,
    /// Options that no completion within the budget can hold have been excluded.
    Narrowed,
    /// The most promising option of the item with the fewest ways.
    Branch { option: u32, ways: u32 },
}

/// An item that has live options.
struct Column {
    item: u32,
    need: u32,
    room: u32,
    /// Its options are `members[start..end]`.
    start: u32,
    end: u32,
}

pub(super) struct Bound<'a> {
    problem: &'a Problem,
    prices: Vec<f64>,
    live: Vec<u32>,
    /// The reduced cost of each option in `live`.
    reduced: Vec<f64>,
    columns: Vec<Column>,
    /// Positions in `live`.
    members: Vec<u32>,
    /// For each item, its position in `columns` plus one, or 0.
    places: Vec<u32>,
    scratch: Vec<f64>,
    /// The prices at the nodes on the path, end to end; and each node's depth and start.
    saved: Vec<(u32, f64)>,
    saved_nodes: Vec<(usize, usize)>,
    first_sweeps: usize,
    /// The work so far, in the ticks of an engine's clock.
    pub work: u64,
}

impl<'a> Bound<'a> {
    pub fn new(problem: &'a Problem) -> Self {
        Self {
            problem,
            prices: vec![0.0; problem.item_count()],
            live: Vec::new(),
            reduced: Vec::new(),
            columns: Vec::new(),
            members: Vec::new(),
            places: vec![0; problem.item_count()],
            scratch: Vec::new(),
            saved: Vec::new(),
            saved_nodes: Vec::new(),
            work: 0,
            first_sweeps: FIRST_SWEEPS.min(10_000_000 / (problem.entry_count() + 1)),
        }
    }

    /// The number of live options at the latest node.
    pub fn live(&self) -> usize {
        self.live.len()
    }

    /// Keeps the prices of the latest node, which is branched on at this depth.
    pub fn save(&mut self, depth: usize) {
        if self.saved.len() < MOST_SAVED {
            self.saved_nodes.push((depth, self.saved.len()));
            self.saved
                .extend(self.columns.iter().map(|column| (column.item, self.prices[column.item as usize])));
        }
    }

    /// Goes back to the prices of the node at this depth. Those of a dead end below it are far off.
    pub fn restore(&mut self, depth: usize) {
        while let Some((saved_at, start)) = self.saved_nodes.pop_if(|(saved_at, _)| *saved_at >= depth) {
            let saved = self.saved.drain(start..).filter(|_| saved_at == depth);
            saved.for_each(|(item, price)| self.prices[item as usize] = price);
        }
    }

    /// Looks at a settled, open node whose completion may cost `budget` at most.
    pub fn examine(&mut self, engine: &mut dyn Steps, budget: u128) -> Verdict {
        engine.live(&mut self.live);
        self.gather(engine.chosen());
        let mut spare = f64::INFINITY;
        let least = std::mem::take(&mut self.first_sweeps);
        self.work += 500 + 12 * self.members.len() as u64;
        for swept in 1..=least.max(SWEEPS) {
            (0..self.columns.len()).for_each(|column| self.reprice(column));
            self.work += (20 * self.columns.len() + 4 * self.members.len()) as u64;
            let before = std::mem::replace(&mut spare, self.spare(budget as f64));
            if spare < 0.0 {
                return Verdict::TooDear;
            }
            if swept >= least && (before - spare) * HORIZON < spare {
                break;
            }
        }
        let dear = || self.live.iter().zip(&self.reduced).filter(|&(_, &reduced)| reduced > spare);
        if dear().count() * WORTH_NARROWING <= self.live.len() {
            return self.branch();
        }
        dear().for_each(|(&option, _)| engine.exclude(option));
        Verdict::Narrowed
    }

    /// The uncoloured items of an option.
    fn items(problem: &Problem, option: u32) -> impl Iterator<Item = usize> {
        problem
            .span(option)
            .filter(|&entry| problem.colour(entry).is_none())
            .map(|entry| problem.entries[entry] as usize)
    }

    /// Lists the live options by item, and works out their reduced costs.
    fn gather(&mut self, chosen: &[u32]) {
        let problem = self.problem;
        self.columns.drain(..).for_each(|column| self.places[column.item as usize] = 0);
        for &option in &self.live {
            for item in Self::items(problem, option) {
                if self.places[item] == 0 {
                    let bounds = problem.items[item];
                    self.columns.push(Column {
                        item: item as u32,
                        need: bounds.lo,
                        room: bounds.hi,
                        start: 0,
                        end: 0,
                    });
                    self.places[item] = self.columns.len() as u32;
                }
                self.columns[self.places[item] as usize - 1].end += 1;
            }
        }
        for &item in chosen.iter().flat_map(|&option| problem.row(option)) {
            if let Some(place) = self.places[item as usize].checked_sub(1) {
                let column = &mut self.columns[place as usize];
                (column.need, column.room) = (column.need.saturating_sub(1), column.room - 1);
            }
        }
        let mut start = 0;
        for column in &mut self.columns {
            let length = column.end;
            (column.start, column.end, column.room) = (start, start, column.room.min(length));
            start += length;
        }
        self.members.resize(start as usize, 0);
        self.reduced.clear();
        for (&option, at) in self.live.iter().zip(0..) {
            let mut reduced = problem.cost(OptionId(option)) as f64;
            for item in Self::items(problem, option) {
                let column = &mut self.columns[self.places[item] as usize - 1];
                self.members[column.end as usize] = at;
                column.end += 1;
                reduced -= self.prices[item];
            }
            self.reduced.push(reduced);
        }
    }

    /// Gives an item its best price for the others' prices: one at which an allowed number of its
    /// options have negative reduced costs. Of those, the middle leaves most scope to the others.
    fn reprice(&mut self, column: usize) {
        let Column { item, need, room, start, end } = self.columns[column];
        let members = &self.members[start as usize..end as usize];
        let old = self.prices[item as usize];
        let unpriced = members.iter().map(|&at| self.reduced[at as usize] + old);
        let negative =
            if need == room { u32::MAX } else { unpriced.clone().filter(|&cost| cost < 0.0).count() as u32 };
        let wanted = negative.max(need).min(room) as usize;
        let price = if wanted == negative as usize || wanted == members.len() {
            0.0
        } else if wanted == 1 {
            let two_least = |(least, second): (f64, f64), cost: f64| {
                let (low, high) = if cost < least { (cost, least) } else { (least, cost) };
                (low, if high < second { high } else { second })
            };
            let (least, second) = unpriced.fold((f64::INFINITY, f64::INFINITY), two_least);
            least.midpoint(second)
        } else {
            self.scratch.clear();
            self.scratch.extend(unpriced);
            let (below, above, _) = self.scratch.select_nth_unstable_by(wanted, f64::total_cmp);
            below.iter().copied().fold(f64::NEG_INFINITY, f64::max).midpoint(*above)
        };
        self.prices[item as usize] = price;
        members.iter().for_each(|&at| self.reduced[at as usize] += old - price);
    }

    /// How far the bound is below the budget.
    fn spare(&self, budget: f64) -> f64 {
        let mut bound: f64 =
            self.reduced.iter().map(|&reduced| if reduced < 0.0 { reduced } else { 0.0 }).sum();
        let mut magnitude = budget - bound;
        for column in &self.columns {
            let price = self.prices[column.item as usize];
            bound += price * f64::from(if price > 0.0 { column.need } else { column.room });
            magnitude += price.abs() * f64::from(column.room);
        }
        budget - bound + ROUNDING * magnitude + 0.25
    }

    fn branch(&self) -> Verdict {
        let ways = |column: &Column| (column.end - column.start + 1).saturating_sub(column.need);
        let score = |column: &&Column| (self.problem.items[column.item as usize].priority, ways(column));
        let cheaper = |a: &u32, b: &u32| self.reduced[*a as usize].total_cmp(&self.reduced[*b as usize]);
        let (at, ways) = match self.columns.iter().filter(|column| column.need > 0).min_by_key(score) {
            Some(column) => (
                self.members[column.start as usize..column.end as usize].iter().copied().min_by(cheaper),
                ways(column),
            ),
            None => ((0..self.live.len() as u32).min_by(cheaper), 2),
        };
        match at {
            Some(at) => Verdict::Branch { option: self.live[at as usize], ways: ways.max(2) },
            // Only a starved item can keep a node open with no live option.
            None => Verdict::TooDear,
        }
    }
}
