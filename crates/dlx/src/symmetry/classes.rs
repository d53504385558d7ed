//! Telling whether a solution is an image of an earlier one.
//!
//! A solution that a case gives stands for as many as the case's weight, and the size of its orbit follows from its own symmetries.
//! So a class is remembered only until the weights add up to its whole orbit. For most classes the first solution does that.

use std::sync::Arc;

use foldhash::HashMap;

use super::branch::{Brancher, mark};
use super::finder::Finder;
use super::graph::Form;
use super::listed::Listed;
use super::order::Order;
use super::sliced::Clock;
use crate::problem::{Count, OptionId, Subproblem};
use crate::tuning::symmetry::MOST_IMAGES;

/// The classes of solutions that may be met again.
pub(crate) struct Classes {
    brancher: Arc<Brancher>,
    assumed: Subproblem,
    pub order: Order,
    /// Every symmetry, if they are few. Swaps of equal options do not count.
    listed: Option<Listed>,
    /// The classes that are not yet accounted for, by number.
    open: HashMap<u64, OpenClass>,
    /// The number of each key's class.
    numbers: HashMap<Arc<ClassKey>, u64>,
    last_number: u64,
}

/// What tells a class from the others.
#[derive(PartialEq, Eq, Hash)]
enum ClassKey {
    LeastImage(Vec<u32>),
    /// The form of the problem with the solution marked, and one vertex of the first target cell. A class has a key for each such
    /// vertex, so that knowing it again takes one branch of the tree that finding it took.
    Rooted(Form),
}

struct OpenClass {
    /// The solutions of its orbit that have not been accounted for.
    left: Count,
    keys: Vec<Arc<ClassKey>>,
}

/// A class that is met for the first time.
struct NewClass {
    keys: Vec<ClassKey>,
    /// How many solutions it has.
    orbit: Count,
}

impl Classes {
    /// Symmetries are listed if there are at most `most_listed`.
    pub async fn new(
        brancher: Arc<Brancher>,
        assumed: Subproblem,
        most_listed: f64,
        clock: &Clock,
    ) -> Self {
        let graph = brancher.whole(&assumed, &|_| mark::LIVE, clock).await;
        let group = Finder::new(&graph, clock).await.group().await;
        let is_small = group.size <= most_listed.min(MOST_IMAGES / graph.len() as f64);
        let listed = if is_small {
            Some(Listed::new(&graph, &group, clock).await)
        } else {
            None
        };
        Self {
            brancher,
            assumed,
            order: group.order,
            listed,
            open: HashMap::default(),
            numbers: HashMap::default(),
            last_number: 0,
        }
    }

    pub fn is_accounted_for(&self) -> bool {
        self.open.is_empty()
    }

    /// Takes a solution that stands for `weight`. If it is the first of its class, gives the size of that class.
    pub async fn add(
        &mut self,
        solution: &[OptionId],
        weight: &Count,
        clock: &Clock,
    ) -> Option<Count> {
        let NewClass { keys, orbit } = if let Some(listed) = &self.listed {
            clock.spend(listed.work(solution)).await;
            let (image, orbit) = listed.least_image(solution);
            let key = ClassKey::LeastImage(image);
            if let Some(&number) = self.numbers.get(&key) {
                self.account(number, weight);
                return None;
            }
            NewClass {
                keys: vec![key],
                orbit,
            }
        } else {
            self.add_by_form(solution, weight, clock).await?
        };

        if orbit != *weight {
            self.remember(keys, orbit.minus(weight));
        }
        Some(orbit)
    }

    /// Tells a solution's class by its canonical form. If the class is known, this accounts for the weight and gives `None`.
    async fn add_by_form(
        &mut self,
        solution: &[OptionId],
        weight: &Count,
        clock: &Clock,
    ) -> Option<NewClass> {
        reached!("classes by form");
        let fate = |option| {
            if solution.binary_search(&option).is_ok() {
                mark::TAKEN
            } else {
                mark::OUT
            }
        };
        let graph = self.brancher.whole(&self.assumed, &fate, clock).await;
        let mut finder = Finder::new(&graph, clock).await;
        let roots = finder.target();

        let (_, form) = finder.canonise(roots.first().copied()).await;
        let key = ClassKey::Rooted(form);
        if let Some(&number) = self.numbers.get(&key) {
            self.account(number, weight);
            return None;
        }

        let mut stabiliser = finder.group().await;
        let orbit = self.order.over(&stabiliser.order);
        let mut keys = vec![key];
        // Only a class that will be met again needs its other keys. Roots in one orbit give the same key.
        if orbit != *weight {
            for &root in roots.iter().skip(1) {
                if stabiliser.orbits.leader(root) == root {
                    let (_, form) = finder.canonise(Some(root)).await;
                    keys.push(ClassKey::Rooted(form));
                }
            }
        }
        Some(NewClass { keys, orbit })
    }

    /// Opens a class that has so many solutions `left` to account for.
    fn remember(&mut self, keys: Vec<ClassKey>, left: Count) {
        self.last_number += 1;
        let keys = Vec::from_iter(keys.into_iter().map(Arc::new));
        for key in &keys {
            self.numbers.insert(key.clone(), self.last_number);
        }
        self.open.insert(self.last_number, OpenClass { left, keys });
    }

    /// Puts a weight to the account of an open class, and forgets the class if that completes its orbit.
    fn account(&mut self, number: u64, weight: &Count) {
        reached!("a class met again");
        let class = self
            .open
            .get_mut(&number)
            .expect("a key is of an open class");
        class.left = class.left.minus(weight);
        if class.left == 0 {
            for key in &class.keys {
                self.numbers.remove(key);
            }
            self.open.remove(&number);
        }
    }
}
