//! One block, such as one person's month, and its cheapest solution at some prices.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::diagram::{Diagram, Layers};
use crate::problem::{OptionId, Subproblem};
use crate::propagate::{Constraints, Lists, Part};
use crate::tuning::lagrangian::{FIRST_WINDOW, WINDOW_EDGES, WINDOW_WORK};

/// A window grows by this factor after it has been quick to solve, and otherwise shrinks by the next.
const WINDOW_GROWTH: f64 = 1.1;
const WINDOW_SHRINKAGE: f64 = 0.9;

/// A part of the problem that only soft bounds join to the rest.
pub(super) struct Block {
    part: Part,
    constraints: Constraints,
    /// For each of its variables, that of the whole problem.
    pub variables: Vec<u32>,
    /// Its present solution, in its own variables.
    pub chosen: Vec<u32>,
    /// The variables of each layer. There are none if its frontier is too wide, and then it keeps its solution.
    groups: Lists,
    /// A diagram of all its solutions, if that is small enough.
    diagram: Option<Diagram>,
    /// Without that, only a window of about this many layers changes at a time.
    window: f64,
}

impl Block {
    /// A block that starts at a `solution`, which is in the options of the part.
    pub fn new(part: Part, whole: &Constraints, solution: &[OptionId]) -> Self {
        let constraints = Constraints::new(&part.problem, &Subproblem::new());
        let in_whole = |option| {
            whole
                .variable(option)
                .expect("a block has only free options")
        };
        Self {
            variables: part.options(&constraints.options).map(in_whole).collect(),
            chosen: solution
                .iter()
                .filter_map(|&option| constraints.variable(option))
                .collect(),
            part,
            constraints,
            groups: Lists::default(),
            diagram: None,
            window: FIRST_WINDOW,
        }
    }

    /// Its present solution, in the variables of the whole problem.
    pub fn solution(&self) -> impl Iterator<Item = u32> {
        self.chosen
            .iter()
            .map(|&variable| self.variables[variable as usize])
    }

    /// Finds its layers, and its diagram if that can be built from so many edges. Gives the edges that it keeps.
    pub fn prepare(&mut self, most_edges: usize, work: &mut u64) -> Option<usize> {
        let layers = Layers::new(&self.constraints, work)?;
        for layer in &layers.layers {
            self.groups
                .push(layer.choices.iter().map(|choice| choice.variable));
        }
        self.diagram = Diagram::new(&layers, most_edges, work);
        self.diagram.as_ref().map(Diagram::edge_count)
    }

    /// Moves to the solution that is the cheapest at these prices of its variables, or to the cheapest nearby.
    pub fn respond(&mut self, prices: &[f32], random: &mut Xoshiro256PlusPlus, work: &mut u64) {
        if let Some(diagram) = &self.diagram {
            self.chosen = diagram.cheapest(prices, work);
        } else if self.groups.len() > 0 {
            let before = *work;
            let is_done = self.respond_in_window(prices, random, work).is_some();
            let is_quick = is_done && *work - before < WINDOW_WORK;
            let factor = if is_quick {
                WINDOW_GROWTH
            } else {
                WINDOW_SHRINKAGE
            };
            self.window = (self.window * factor).clamp(1.0, self.groups.len() as f64);
        }
    }

    /// Draws the layers of a window, ascending. Half the time the window is in two pieces, so that work can move from one to the other.
    fn draw_window(&self, random: &mut Xoshiro256PlusPlus) -> Vec<u32> {
        let layers = self.groups.len() as u32;
        let length = (self.window as u32).min(layers);
        let first = if random.random() { length } else { length / 2 };
        let mut open = Vec::new();
        for piece in [first, length - first] {
            let start = random.random_range(0..layers);
            open.extend((start..start + piece).map(|layer| layer % layers));
        }
        open.sort_unstable();
        open.dedup();
        open
    }

    /// The present value of each variable, or `None` for those in the layers of a window.
    fn values_outside(&self, window: &[u32]) -> Vec<Option<bool>> {
        let mut values = vec![Some(false); self.variables.len()];
        for &variable in &self.chosen {
            values[variable as usize] = Some(true);
        }
        for &layer in window {
            for &variable in self.groups.get(layer) {
                values[variable as usize] = None;
            }
        }
        values
    }

    /// The layers of a window, in the variables of the constraints that are `narrowed` to it.
    fn groups_within(&self, window: &[u32], narrowed: &Constraints) -> Lists {
        let mut groups = Lists::default();
        for &layer in window {
            let variables = self.groups.get(layer).iter();
            let options = variables.map(|&variable| self.constraints.options[variable as usize]);
            groups.push(options.filter_map(|option| narrowed.variable(option)));
        }
        groups
    }

    /// Moves to the cheapest solution that differs only within a random window. It gives `None` if the
    /// window's diagram is too large.
    fn respond_in_window(
        &mut self,
        prices: &[f32],
        random: &mut Xoshiro256PlusPlus,
        work: &mut u64,
    ) -> Option<()> {
        reached!("window of a block");
        let window = self.draw_window(random);
        let values = self.values_outside(&window);
        let value = |variable: u32| values[variable as usize];

        let all = &self.constraints;
        let narrowed = all.narrowed(&self.part.problem, value, &[]);
        let groups = self.groups_within(&window, &narrowed);
        *work += all.work() / 4 + 3 * narrowed.work();
        let layers = Layers::of_groups(&narrowed, &groups)?;
        let diagram = Diagram::new(&layers, WINDOW_EDGES, work)?;

        // For each variable of the window, `free` has that of the block.
        let in_block = |&option: &OptionId| all.variable(option).expect("narrowing adds no option");
        let free = Vec::from_iter(narrowed.options.iter().map(in_block));
        let prices = Vec::from_iter(free.iter().map(|&variable| prices[variable as usize]));
        let cheapest = diagram.cheapest(&prices, work);

        self.chosen.retain(|&variable| value(variable).is_some());
        self.chosen
            .extend(cheapest.into_iter().map(|variable| free[variable as usize]));
        Some(())
    }
}
