//! Choosing the options on which a case is divided.
//!
//! The options of an item are the usual choice: a solution has few of them, and each case has an item less. But only the symmetries
//! that fix the item can merge those cases, and of a small group that is often none. An orbit of options is kept by every symmetry,
//! so it always gets the whole of the group's worth. Better still is an exact item that the whole group fixes: it can be held to one
//! option of each orbit, and the search then branches as it likes.

use std::cmp::Reverse;
use std::iter::zip;

use super::group::Group;
use super::residual::{OptionOrbit, Residual};
use super::sliced::Clock;
use crate::problem::{OptionId, UnionFind};
use crate::tuning::symmetry::{MOST_SUBSETS, PIVOT_GAIN};

/// The work of rating the rows, for each of their entries.
const WORK_PER_ENTRY: u64 = 30;
/// Subsets are counted up to this size. By then they are too many to matter.
const LARGEST_SUBSET: u64 = 64;
/// A pivot's gain is divided by this plus the logarithm of its cases. So the cases only decide between gains that are close.
const PIVOT_DAMPING: u32 = 24;

/// The options on which a case is divided.
pub(super) struct Focus {
    /// Whether the options are those of an exact item that every symmetry fixes.
    pub is_pivot: bool,
    /// Ascending.
    pub options: Vec<OptionId>,
    /// Their orbits under the symmetries that keep the options together.
    pub orbits: Vec<OptionOrbit>,
}

/// A row that must be covered, and how well its options would do as the focus.
struct RatedRow {
    row: u32,
    /// Whether every symmetry fixes it.
    is_fixed: bool,
    /// About how many cases its options make.
    cases: f64,
    /// How many more options it has than it needs.
    slack: f64,
    /// If it is exact and fixed, how many of its options there are to an orbit; otherwise 0.
    gain: f64,
}

impl RatedRow {
    /// The least is the best. Of two rows that gain about as much, the search comes sooner to the one with fewer options.
    fn rank_as_pivot(&self) -> f64 {
        let log_cases = (self.cases as u64).max(1).ilog2();
        -self.gain / f64::from(PIVOT_DAMPING + log_cases)
    }
}

/// The first of the rows with the least key.
fn least_by(rows: &[RatedRow], key: fn(&RatedRow) -> f64) -> Option<&RatedRow> {
    rows.iter().min_by(|a, b| key(a).total_cmp(&key(b)))
}

/// The number of subsets of `count` things with from `lo` to `hi` members, or a number too large to matter.
fn subsets(count: usize, lo: u64, hi: u64) -> f64 {
    let mut sum = 0.0;
    let mut binomial = 1.0;
    for size in 1..=hi.min(count as u64).min(LARGEST_SUBSET) {
        binomial *= (count as u64 + 1 - size) as f64 / size as f64;
        if size >= lo.min(LARGEST_SUBSET) {
            sum += binomial;
        }
    }
    sum
}

impl Focus {
    /// The focus is a pivot or an orbit, unless the query `is_counting`. `None` if no option is left.
    pub async fn choose(
        residual: &Residual,
        group: &mut Group,
        is_counting: bool,
        is_small: bool,
        clock: &Clock,
    ) -> Option<Self> {
        let constraints = &*residual.constraints;
        let mut orbits = GraphOrbits::new(residual, group, clock).await;

        // No item's branching would use up a swap of equal options, so in a small group those go first.
        if is_small
            && is_counting
            && let Some(twin) = residual.first_twin()
        {
            return Some(orbits.focus_on_orbit(twin));
        }

        let order = residual.order(group);
        let rated = orbits.rate_rows(order);
        clock
            .spend(WORK_PER_ENTRY * constraints.members.size() as u64)
            .await;

        let pivot = least_by(&rated, RatedRow::rank_as_pivot)
            .filter(|row| is_small && row.gain > PIVOT_GAIN * order.max(2.0));
        let fewest_cases =
            least_by(&rated, |row| row.cases).filter(|row| !is_small || row.is_fixed);
        let for_subsets =
            fewest_cases.filter(|row| is_counting && row.cases <= MOST_SUBSETS as f64);
        if let Some(&RatedRow { row, .. }) = pivot.or(for_subsets)
            && !constraints.has_amounts(row)
        {
            return Some(orbits.focus_on_row(row, pivot.is_some()));
        }

        // No row will do, so the focus is the largest orbit that meets the most promising row.
        let promising = fewest_cases.or_else(|| least_by(&rated, |row| row.slack));
        let variables = match promising {
            Some(rated) => constraints.members.get(rated.row).to_vec(),
            None => Vec::from_iter(0..constraints.options.len() as u32),
        };
        let vertices = variables
            .iter()
            .map(|&variable| residual.options[variable as usize]);
        let chosen = vertices.min_by_key(|&vertex| Reverse(orbits.size(vertex)))?;
        Some(orbits.focus_on_orbit(chosen))
    }
}

/// The orbits of a group on the vertices and the edges of a case's graph.
struct GraphOrbits<'a> {
    residual: &'a Residual,
    /// For each vertex, the least of its orbit.
    leaders: Vec<u32>,
    /// For each leader, the size of its orbit.
    sizes: Vec<u32>,
    edges: UnionFind,
}

impl<'a> GraphOrbits<'a> {
    async fn new(residual: &'a Residual, group: &mut Group, clock: &Clock) -> Self {
        let graph = &residual.graph;
        let edges = group.edge_orbits(graph, clock).await;
        let vertices = 0..graph.len() as u32;
        let leaders = Vec::from_iter(vertices.map(|vertex| group.orbits.leader(vertex)));
        let mut sizes = vec![0; graph.len()];
        for &leader in &leaders {
            sizes[leader as usize] += 1;
        }
        Self {
            residual,
            leaders,
            sizes,
            edges,
        }
    }

    fn leader(&self, vertex: u32) -> usize {
        self.leaders[vertex as usize] as usize
    }

    fn size(&self, vertex: u32) -> u32 {
        self.sizes[self.leader(vertex)]
    }

    /// A number for the orbit of an option's vertex under the symmetries that fix one of its rows.
    /// Two options are in the same orbit just if their edges to the row are.
    fn orbit_in_row(&mut self, option: u32, row: u32) -> u32 {
        let row_vertex = self.residual.rows[row as usize];
        match self.residual.graph.edge(option, row_vertex) {
            Some(edge) => self.edges.leader(edge),
            // The option is joined by way of an amount, and gets a number of its own.
            None => u32::MAX - option,
        }
    }

    /// Rates one row of each orbit of those that must be covered. The group has this `order`.
    fn rate_rows(&mut self, order: f64) -> Vec<RatedRow> {
        let residual = self.residual;
        let mut rated = Vec::new();
        let mut is_rated = vec![false; residual.graph.len()];
        for (row, bounds) in residual.constraints.rows.iter().enumerate() {
            let leader = self.leader(residual.rows[row]);
            if bounds.lo > 0 && !is_rated[leader] {
                is_rated[leader] = true;
                rated.push(self.rate_row(row as u32, order));
            }
        }
        rated
    }

    fn rate_row(&mut self, row: u32, order: f64) -> RatedRow {
        let residual = self.residual;
        let bounds = residual.constraints.rows[row as usize];
        let members = residual.constraints.members.get(row);

        let vertices = members
            .iter()
            .map(|&variable| residual.options[variable as usize]);
        let mut orbits = Vec::from_iter(vertices.map(|option| self.orbit_in_row(option, row)));
        orbits.sort_unstable();
        orbits.dedup();

        let images = self.size(residual.rows[row as usize]);
        let stabiliser = order / f64::from(images);
        let subsets = subsets(members.len(), bounds.lo.into(), bounds.hi);
        let is_fixed = images == 1;
        let is_exact = bounds.lo == 1 && bounds.hi == 1;
        let gain = if is_fixed && is_exact {
            members.len() as f64 / orbits.len() as f64
        } else {
            0.0
        };
        RatedRow {
            row,
            is_fixed,
            cases: (subsets / stabiliser).max(orbits.len() as f64),
            slack: members.len() as f64 - f64::from(bounds.lo),
            gain,
        }
    }

    fn focus_on_row(&mut self, row: u32, is_pivot: bool) -> Focus {
        let residual = self.residual;
        let constraints = &residual.constraints;
        let members = constraints.members.get(row).iter();
        let mut options =
            Vec::from_iter(members.map(|&variable| constraints.options[variable as usize]));
        options.sort_unstable();
        let orbits = residual.orbits(&options, |option| self.orbit_in_row(option, row));
        Focus {
            is_pivot,
            options,
            orbits,
        }
    }

    /// The live options in the orbit of a vertex.
    fn focus_on_orbit(&self, member: u32) -> Focus {
        reached!("an orbit in focus");
        let mut options = Vec::new();
        for (&option, &vertex) in zip(&self.residual.constraints.options, &self.residual.options) {
            if self.leader(vertex) == self.leader(member) {
                options.push(option);
            }
        }
        let orbit = OptionOrbit {
            representative: options[0],
            size: options.len() as u64,
        };
        Focus {
            is_pivot: false,
            options,
            orbits: vec![orbit],
        }
    }
}
