//! Choosing the options on which a case is divided.
//!
//! The options of an item are the usual choice: a solution has few of them, and each case has an item less. But only the symmetries
//! that fix the item can merge those cases, and of a small group that is often none. An orbit of options is kept by every symmetry,
//! so it always gets the whole of the group's worth. Better still is an exact item that the whole group fixes: it can be held to one
//! option of each orbit, and the search then branches as it likes.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::graph::Graph;
use super::group::Group;
use super::sliced::Clock;
use crate::problem::OptionId;
use crate::propagate::Constraints;
use crate::tuning::symmetry::{MOST_SUBSETS, PIVOT_GAIN};

/// What is left of the problem in a case.
pub(super) struct View {
    pub constraints: Arc<Constraints>,
    pub graph: Graph,
    /// The vertex of each of its options, and of each of its rows.
    pub options: Vec<u32>,
    pub rows: Vec<u32>,
}

pub(super) struct Focus {
    /// Whether the options are those of such an item.
    pub is_pivot: bool,
    /// Ascending.
    pub options: Vec<OptionId>,
    /// One option of each orbit under the symmetries that keep the options together, and the orbit's size.
    pub orbits: Vec<(OptionId, u64)>,
}

/// A row that must be covered.
struct Candidate {
    row: u32,
    /// About how many cases its options make.
    cases: f64,
    /// How many more options it has than it needs.
    slack: f64,
    /// If it is exact and fixed, how many of its options there are to an orbit; otherwise 0.
    gain: f64,
}

/// The number of subsets of `count` things with from `lo` to `hi` members, or a number too large to matter.
fn subsets(count: usize, lo: u64, hi: u64) -> f64 {
    let mut sum = 0.0;
    let mut binomial = 1.0;
    for size in 1..=hi.min(count as u64).min(64) {
        binomial *= (count as u64 + 1 - size) as f64 / size as f64;
        sum += if size >= lo.min(64) { binomial } else { 0.0 };
    }
    sum
}

impl View {
    /// For those of these options that are live: the first of each `class`, and how many there are in it.
    pub fn orbits(
        &self,
        options: &[OptionId],
        mut class: impl FnMut(u32) -> u32,
    ) -> Vec<(OptionId, u64)> {
        let mut orbits = BTreeMap::new();
        for &option in options {
            if let Some(variable) = self.constraints.variable(option) {
                orbits
                    .entry(class(self.options[variable as usize]))
                    .or_insert((option, 0))
                    .1 += 1;
            }
        }
        orbits.into_values().collect()
    }

    /// How many live options each vertex stands for.
    fn twins(&self) -> Vec<u32> {
        let mut twins = vec![0; self.graph.len()];
        self.options
            .iter()
            .for_each(|&vertex| twins[vertex as usize] += 1);
        twins
    }

    /// The size of a group, without the swaps of equal options that are no longer live.
    pub fn order(&self, group: &Group) -> f64 {
        let factors = self.twins().into_iter().flat_map(|twins| 2..=twins);
        factors.fold(group.size, |order, factor| {
            (order * f64::from(factor)).min(f64::MAX)
        })
    }

    /// The live options at the vertices that pass a test, which must be one orbit.
    fn orbit(&self, is_member: impl Fn(u32) -> bool) -> Focus {
        reached!("an orbit in focus");
        let pairs = self.constraints.options.iter().zip(&self.options);
        let options = Vec::from_iter(
            pairs
                .filter(|&(_, &vertex)| is_member(vertex))
                .map(|(&option, _)| option),
        );
        Focus {
            is_pivot: false,
            orbits: vec![(options[0], options.len() as u64)],
            options,
        }
    }

    /// Always a pivot or an orbit unless it `is_counting`. `None` if no option is left.
    pub async fn focus(
        &self,
        group: &mut Group,
        is_counting: bool,
        is_small: bool,
        clock: &Clock,
    ) -> Option<Focus> {
        let Constraints {
            rows,
            members,
            options,
            ..
        } = &*self.constraints;
        let graph = &self.graph;
        let mut edges = group.edge_orbits(graph, clock).await;
        let leaders = Vec::from_iter(
            (0..graph.len() as u32).map(|vertex| group.orbits.leader(vertex) as usize),
        );
        let mut sizes = vec![0_u32; graph.len()];
        leaders.iter().for_each(|&leader| sizes[leader] += 1);
        let orbit_size = |vertex: u32| sizes[leaders[vertex as usize]];
        // No item's branching would use up a swap of equal options, so in a small group those go first.
        let twins = self.twins();
        if let Some(&twin) = self
            .options
            .iter()
            .find(|&&vertex| twins[vertex as usize] > 1)
            && is_small
            && is_counting
        {
            return Some(self.orbit(|vertex| leaders[vertex as usize] == leaders[twin as usize]));
        }
        let order = self.order(group);
        // Two options of a row are alike under the symmetries that fix it just if their edges to it are alike.
        let mut class = |option: u32, row: u32| {
            graph
                .edge(option, self.rows[row as usize])
                .map_or(u32::MAX - option, |edge| edges.leader(edge))
        };

        let mut candidates = Vec::new();
        let mut seen = vec![false; graph.len()];
        for (bounds, row) in rows.iter().zip(0..).filter(|(bounds, _)| bounds.lo > 0) {
            let vertex = self.rows[row as usize];
            let own = members.get(row);
            if !std::mem::replace(&mut seen[leaders[vertex as usize]], true) {
                let mut classes =
                    Vec::from_iter(own.iter().map(|&it| class(self.options[it as usize], row)));
                classes.sort_unstable();
                classes.dedup();
                let stabiliser = order / f64::from(orbit_size(vertex));
                let cases = (subsets(own.len(), bounds.lo.into(), bounds.hi) / stabiliser)
                    .max(classes.len() as f64);
                let is_fixed = orbit_size(vertex) == 1 && (bounds.lo, bounds.hi) == (1, 1);
                let gain = if is_fixed {
                    own.len() as f64 / classes.len() as f64
                } else {
                    0.0
                };
                candidates.push(Candidate {
                    row,
                    cases,
                    slack: own.len() as f64 - f64::from(bounds.lo),
                    gain,
                });
            }
        }
        clock.spend(30 * members.size() as u64).await;
        let least =
            |by: fn(&Candidate) -> f64| candidates.iter().min_by(|a, b| by(a).total_cmp(&by(b)));

        let best = least(|it| it.cases)
            .filter(|it| !is_small || orbit_size(self.rows[it.row as usize]) == 1);
        // Of two that gain about as much, the search comes sooner to the one with fewer options.
        let pivot = least(|it| -it.gain / f64::from(24 + (it.cases as u64 | 1).ilog2()))
            .filter(|it| is_small && it.gain > PIVOT_GAIN * order.max(2.0));
        if let Some(&Candidate { row, .. }) =
            pivot.or(best.filter(|it| is_counting && it.cases <= MOST_SUBSETS as f64))
            && !self.constraints.has_amounts(row)
        {
            let mut options =
                Vec::from_iter(members.get(row).iter().map(|&it| options[it as usize]));
            options.sort_unstable();
            let orbits = self.orbits(&options, |option| class(option, row));
            return Some(Focus {
                is_pivot: pivot.is_some(),
                orbits,
                options,
            });
        }
        let among = best.or_else(|| least(|it| it.slack));
        let among = among.map_or_else(
            || Vec::from_iter(0..options.len() as u32),
            |it| members.get(it.row).to_vec(),
        );
        let chosen = among
            .iter()
            .rev()
            .map(|&it| self.options[it as usize])
            .max_by_key(|&it| orbit_size(it))?;
        Some(self.orbit(|vertex| leaders[vertex as usize] == leaders[chosen as usize]))
    }
}
