//! Telling whether a solution is an image of an earlier one.
//!
//! Each solution that the cases give stands for so many, and the size of its orbit is known from its own symmetries. So a class is
//! remembered only until its whole orbit is accounted for, which for most is at once.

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

pub(crate) struct Classes {
    brancher: Arc<Brancher>,
    assumed: Subproblem,
    pub order: Order,
    /// There is none unless the group is small, apart from the swapping of equal options.
    listed: Option<Listed>,
    /// The classes that are not yet accounted for, by number, and the number of each key.
    open: HashMap<u64, Open>,
    numbers: HashMap<Arc<Key>, u64>,
    found: u64,
}

/// What tells a class from the others.
#[derive(PartialEq, Eq, Hash)]
enum Key {
    LeastImage(Vec<u32>),
    /// The form of the problem with the solution marked, and one vertex of the first target cell. A class has a key for each such
    /// vertex, so that knowing it again takes one branch of the tree that finding it took.
    Rooted(Form),
}

struct Open {
    /// The solutions of its orbit that have not been accounted for.
    left: Count,
    keys: Vec<Arc<Key>>,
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
            found: 0,
        }
    }

    pub fn is_accounted_for(&self) -> bool {
        self.open.is_empty()
    }

    /// Takes a solution that stands for `weight`. If it is the first of its class, gives the size of that.
    pub async fn add(
        &mut self,
        solution: &[OptionId],
        weight: &Count,
        clock: &Clock,
    ) -> Option<Count> {
        let (keys, orbit) = if let Some(listed) = &self.listed {
            clock.spend(listed.work(solution)).await;
            let (image, orbit) = listed.least_image(solution);
            let key = Key::LeastImage(image);
            if self.account(&key, weight) {
                return None;
            }
            (vec![key], orbit)
        } else {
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
            let mut keys = vec![Key::Rooted(finder.canonise(roots.first().copied()).await.1)];
            if self.account(&keys[0], weight) {
                return None;
            }
            let mut group = finder.group().await;
            let orbit = self.order.over(&group.order);
            if orbit != *weight {
                for &root in roots
                    .iter()
                    .skip(1)
                    .filter(|&&root| group.orbits.leader(root) == root)
                {
                    keys.push(Key::Rooted(finder.canonise(Some(root)).await.1));
                }
            }
            (keys, orbit)
        };
        if orbit != *weight {
            let keys = Vec::from_iter(keys.into_iter().map(Arc::new));
            self.found += 1;
            self.numbers
                .extend(keys.iter().map(|key| (key.clone(), self.found)));
            self.open.insert(
                self.found,
                Open {
                    left: orbit.minus(weight),
                    keys,
                },
            );
        }
        Some(orbit)
    }

    /// Tells whether the key is that of a known class, and if so puts the weight to its account.
    fn account(&mut self, key: &Key, weight: &Count) -> bool {
        let Some(&number) = self.numbers.get(key) else {
            return false;
        };
        reached!("a class met again");
        let class = self
            .open
            .get_mut(&number)
            .expect("a key is of an open class");
        class.left = class.left.minus(weight);
        if class.left == 0 {
            self.open
                .remove(&number)
                .iter()
                .flat_map(|it| &it.keys)
                .for_each(|key| _ = self.numbers.remove(key));
        }
        true
    }
}
