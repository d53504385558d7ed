//! A small group, with every element written out. A solution's class is then told by the least of its images.

use super::graph::Graph;
use super::group::Group;
use super::sliced::Clock;
use crate::problem::{Count, OptionId};

pub(super) struct Listed {
    /// For each symmetry, the vertex of each option's image. Equal options share a vertex, so swapping them is not listed.
    elements: Vec<Vec<u32>>,
    /// For each vertex, how many options it stands for.
    twins: Vec<u64>,
}

impl Listed {
    pub async fn new(graph: &Graph, group: &Group, clock: &Clock) -> Self {
        let of_options = |images: Vec<u32>| {
            graph
                .options
                .iter()
                .map(|&it| images[it as usize])
                .collect()
        };
        let elements = group
            .elements(graph, clock)
            .await
            .into_iter()
            .map(of_options)
            .collect();
        let mut twins = vec![0; graph.len()];
        graph
            .options
            .iter()
            .for_each(|&vertex| twins[vertex as usize] += 1);
        Self { elements, twins }
    }

    /// That of finding a solution's least image.
    pub fn work(&self, solution: &[OptionId]) -> u64 {
        20 * (solution.len() * self.elements.len()) as u64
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
            if image.iter().min() > least.first() {
                continue;
            }
            image.sort_unstable();
            if image < least {
                least.clone_from(&image);
                times = 0;
            }
            times += u64::from(image == least);
        }
        let orbit = self.with_twins(&least, Count::from(self.elements.len() as u64 / times));
        (least, orbit)
    }

    /// Multiplies by the number of ways to pick an image's options from among those that are equal to them.
    fn with_twins(&self, image: &[u32], mut orbit: Count) -> Count {
        for taken in image.chunk_by(|a, b| a == b) {
            let twins = self.twins[taken[0] as usize];
            for picked in (0..taken.len() as u64).filter(|_| twins > 1) {
                reached!("a class with equal options");
                orbit = orbit
                    .times(&Count::from(twins - picked))
                    .over(&Count::from(picked + 1));
            }
        }
        orbit
    }
}
