//! A small group, with every element written out. A solution's class is then told by the least of its images.

use super::graph::Graph;
use super::group::Group;
use super::sliced::Clock;
use crate::problem::{Count, OptionId};

/// The work of mapping one option of a solution by one symmetry.
const WORK_PER_IMAGE: u64 = 20;

pub(super) struct Listed {
    /// For each symmetry, the vertex of each option's image. Equal options share a vertex, so swapping them is not listed.
    elements: Vec<Vec<u32>>,
    /// For each vertex, how many options it stands for.
    twins: Vec<u64>,
}

impl Listed {
    pub async fn new(graph: &Graph, group: &Group, clock: &Clock) -> Self {
        let mut elements = Vec::new();
        for images in group.elements(graph, clock).await {
            let of_options = graph.options.iter().map(|&vertex| images[vertex as usize]);
            elements.push(of_options.collect());
        }

        let mut twins = vec![0; graph.len()];
        for &vertex in &graph.options {
            twins[vertex as usize] += 1;
        }
        Self { elements, twins }
    }

    /// The work of finding a solution's least image.
    pub fn work(&self, solution: &[OptionId]) -> u64 {
        WORK_PER_IMAGE * (solution.len() * self.elements.len()) as u64
    }

    /// The vertices of a solution's least image, and the size of its orbit.
    pub fn least_image(&self, solution: &[OptionId]) -> (Vec<u32>, Count) {
        let mut least = vec![u32::MAX];
        let mut image = Vec::with_capacity(solution.len());
        // How many symmetries give the least image.
        let mut times = 0;
        for images in &self.elements {
            image.clear();
            image.extend(solution.iter().map(|option| images[option.index()]));
            // Most images lose by their least vertex, and need not be sorted.
            if image.iter().min() > least.first() {
                continue;
            }
            image.sort_unstable();
            if image < least {
                least.clone_from(&image);
                times = 1;
            } else if image == least {
                times += 1;
            }
        }

        let distinct_images = Count::from(self.elements.len() as u64 / times);
        let orbit = self.with_twins(&least, distinct_images);
        (least, orbit)
    }

    /// Multiplies by the number of ways to pick an image's options from among those that are equal to them.
    fn with_twins(&self, image: &[u32], mut orbit: Count) -> Count {
        for taken in image.chunk_by(|a, b| a == b) {
            let twins = self.twins[taken[0] as usize];
            if twins <= 1 {
                continue;
            }
            // This builds up a binomial coefficient, so each division is exact.
            for picked in 0..taken.len() as u64 {
                reached!("a class with equal options");
                orbit = orbit
                    .times(&Count::from(twins - picked))
                    .over(&Count::from(picked + 1));
            }
        }
        orbit
    }
}
