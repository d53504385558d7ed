//! Which problems `bits` can take, and for which it is the better engine.

use foldhash::HashSet;

use crate::data::lanes::MANY;
use crate::data::words;
use dlx_links::Problem;

/// Sizes beyond which `bits` is not used.
#[derive(Debug)]
pub struct Capacity {
    options: usize,
    primary_items: usize,
    bytes: usize,
}

/// Where `bits` beats `links`: its cost at a node grows with the size of the problem, not just with
/// what the node changes.
pub const WORTHWHILE: Capacity = Capacity {
    options: 1 << 16,
    primary_items: 1 << 12,
    bytes: 64 << 20,
};
/// What `bits` takes when it is asked for by name.
pub const POSSIBLE: Capacity = Capacity {
    options: 1 << 20,
    primary_items: 1 << 16,
    bytes: 1 << 30,
};

impl Capacity {
    /// The reason why the problem, with only so many of its options, does not fit, if there is one.
    pub fn refusal(&self, problem: &Problem, options: usize) -> Option<&'static str> {
        if !problem.amounts.is_empty() {
            return Some("it has amounts");
        }
        if options > self.options {
            return Some("it has too many options");
        }
        let primary = Primaries::of(problem, options);
        if primary.count > self.primary_items {
            return Some("it has too many primary items");
        }
        if !primary.fit_in_bytes(problem) {
            return Some("it has a multiplicity above 254");
        }
        if memory(problem, options, &primary) > self.bytes as u64 {
            return Some("its bit sets would take too much memory");
        }
        None
    }
}

/// A summary of the primary items of a problem.
#[derive(Default)]
struct Primaries {
    count: usize,
    /// The most options that they could take between them.
    total_room: u64,
    highest_lo: u32,
    highest_hi: u64,
}

impl Primaries {
    fn of(problem: &Problem, options: usize) -> Self {
        let mut summary = Self::default();
        for item in problem.items.iter().filter(|item| item.primary) {
            summary.count += 1;
            summary.total_room += item.hi.min(options as u64);
            summary.highest_lo = summary.highest_lo.max(item.lo);
            summary.highest_hi = summary.highest_hi.max(item.hi);
        }
        summary
    }

    /// Whether each bound that matters is below [`MANY`], as a node needs it to be.
    fn fit_in_bytes(&self, problem: &Problem) -> bool {
        if self.highest_lo >= MANY.into() {
            return false;
        }
        if self.highest_hi < MANY.into() {
            return true;
        }
        // An upper bound does not matter if the item has no more options than that.
        let mut items = problem.items.iter().zip(problem.uses());
        items.all(|(item, uses)| item.hi < MANY.into() || item.hi >= uses.into())
    }
}

/// About how many bytes the sets of a problem and the nodes of its search would take.
fn memory(problem: &Problem, options: usize, primary: &Primaries) -> u64 {
    let entries = problem.entries.iter().zip(&problem.colours);
    let item_colours: HashSet<_> = entries.filter(|(_, colour)| colour.is_some()).collect();
    let sets = 3 * primary.count + problem.item_count() + item_colours.len();

    let set_bytes = 8 * words::width(options) as u64;
    let node_bytes = 2 * set_bytes + 5 * primary.count as u64;
    let depth = primary.total_room.min(options as u64);
    sets as u64 * set_bytes + 2 * depth * node_bytes
}
