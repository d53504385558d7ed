//! Orders of the rows in which those that share an option are close together, whatever order the problem came in.

use crate::propagate::Constraints;
use crate::tuning::diagram::{HUB, SMOOTHING_ROUNDS};

/// The rows as a graph, in which an option joins its rows.
pub(super) struct Neighbours<'a> {
    constraints: &'a Constraints,
    /// A row with far more options than most, such as a total, would make everything look close. So it joins nothing.
    is_hub: Vec<bool>,
}

impl<'a> Neighbours<'a> {
    pub fn new(constraints: &'a Constraints) -> Self {
        let mut sizes = vec![0; constraints.rows.len()];
        for option in 0..constraints.options.len() as u32 {
            for used in constraints.uses(option) {
                sizes[used.row as usize] += 1;
            }
        }
        // Where there are exact rows, it is those that show the problem's shape.
        let exact = (0..sizes.len()).filter(|&row| constraints.is_exactly_once(row as u32));
        let mut typical = Vec::from_iter(exact.map(|row| sizes[row]));
        if typical.is_empty() {
            typical.clone_from(&sizes);
        }
        typical.sort_unstable();
        let median = typical.get(typical.len() / 2).copied().unwrap_or(0);
        Self {
            constraints,
            is_hub: sizes.into_iter().map(|size| size > HUB * median).collect(),
        }
    }

    /// The rows of an option, without the hubs.
    pub fn rows_of(&self, option: u32) -> impl Iterator<Item = u32> {
        self.constraints
            .uses(option)
            .map(|used| used.row)
            .filter(|&row| !self.is_hub[row as usize])
    }

    fn options_of(&self, row: u32) -> impl Iterator<Item = u32> {
        let members = self.constraints.members.get(row).iter();
        members
            .flat_map(|variable| self.constraints.options_of(variable))
            .copied()
    }

    /// Each row's place in a breadth-first search of each component from one of its far ends (Cuthill and McKee, 1969).
    pub fn breadth_first(&self) -> Vec<f64> {
        let rows = 0..self.is_hub.len() as u32;
        // The first search ends at the far ends, and the second starts from those.
        let there = self.visit(rows);
        let back = self.visit(there.into_iter().rev());
        let mut places = vec![0.0; back.len()];
        for (place, row) in back.into_iter().enumerate() {
            places[row as usize] = place as f64;
        }
        places
    }

    /// All the rows, by a search from each of the `starts` that has not been reached by then.
    fn visit(&self, starts: impl Iterator<Item = u32>) -> Vec<u32> {
        let mut is_seen = vec![false; self.is_hub.len()];
        let mut is_crossed = vec![false; self.constraints.options.len()];
        let mut order = Vec::new();
        let mut next = 0;
        for start in starts {
            if is_seen[start as usize] {
                continue;
            }
            is_seen[start as usize] = true;
            order.push(start);

            while let Some(&row) = order.get(next) {
                next += 1;
                if self.is_hub[row as usize] {
                    continue;
                }
                for option in self.options_of(row) {
                    if is_crossed[option as usize] {
                        continue;
                    }
                    is_crossed[option as usize] = true;
                    for neighbour in self.rows_of(option) {
                        if !is_seen[neighbour as usize] {
                            is_seen[neighbour as usize] = true;
                            order.push(neighbour);
                        }
                    }
                }
            }
        }
        order
    }

    /// Moves each row to the middle of its options, again and again (Aloul, Markov and Sakallah, 2003). That straightens a ragged front.
    pub fn smoothed(&self, mut places: Vec<f64>) -> Vec<f64> {
        for _ in 0..SMOOTHING_ROUNDS {
            let mut pulls = vec![Centroid::default(); places.len()];
            for option in 0..self.constraints.options.len() as u32 {
                let mut middle = Centroid::default();
                for row in self.rows_of(option) {
                    middle.add(places[row as usize]);
                }
                for row in self.rows_of(option) {
                    pulls[row as usize].add(middle.place());
                }
            }
            for (place, mut pull) in places.iter_mut().zip(pulls) {
                pull.add(*place);
                *place = pull.place();
            }
        }
        places
    }
}

/// The mean of some places.
#[derive(Clone, Copy, Default)]
struct Centroid {
    sum: f64,
    count: f64,
}

impl Centroid {
    fn add(&mut self, value: f64) {
        self.sum += value;
        self.count += 1.0;
    }

    fn place(&self) -> f64 {
        self.sum / self.count
    }
}
