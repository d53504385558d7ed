//! One block, such as one person's month, and its cheapest solution at some prices.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use crate::diagram::{Diagram, Layers};
use crate::problem::{OptionId, Subproblem};
use crate::propagate::{Constraints, Lists, Part};
use crate::tuning::lagrangian::{FIRST_WINDOW, WINDOW_EDGES, WINDOW_WORK};

pub(super) struct Block {
    part: Part,
    constraints: Constraints,
    /// For each of its variables, that of the whole problem.
    pub variables: Vec<u32>,
    /// Its present solution, in its own variables.
    pub chosen: Vec<u32>,
    /// The variables of each layer. There are none if its frontier is too wide, and then it keeps its solution.
    groups: Lists,
    /// All its solutions, if that is small enough. Otherwise only a window of so many layers changes at a time.
    diagram: Option<Diagram>,
    window: f64,
}

impl Block {
    /// `solution` is in the options of the part.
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
            let is_small = is_done && *work - before < WINDOW_WORK;
            self.window = (self.window * if is_small { 1.1 } else { 0.9 })
                .clamp(1.0, self.groups.len() as f64);
        }
    }

    /// Its layers, ascending. Half the time it is in two pieces, so that work can move from one to the other.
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

    /// `None` if the window's diagram is too large.
    fn respond_in_window(
        &mut self,
        prices: &[f32],
        random: &mut Xoshiro256PlusPlus,
        work: &mut u64,
    ) -> Option<()> {
        reached!("window of a block");
        let open = self.draw_window(random);
        let mut values = vec![Some(false); self.variables.len()];
        self.chosen
            .iter()
            .for_each(|&variable| values[variable as usize] = Some(true));
        open.iter()
            .flat_map(|&layer| self.groups.get(layer))
            .for_each(|&variable| values[variable as usize] = None);

        let all = &self.constraints;
        let narrowed = all.narrowed(
            &self.part.problem,
            |variable| values[variable as usize],
            &[],
        );
        let mut groups = Lists::default();
        for layer in open {
            let options = self
                .groups
                .get(layer)
                .iter()
                .map(|&variable| all.options[variable as usize]);
            groups.push(options.filter_map(|option| narrowed.variable(option)));
        }
        *work += all.work() / 4 + 3 * narrowed.work();
        let diagram = Diagram::new(&Layers::of_groups(&narrowed, &groups)?, WINDOW_EDGES, work)?;
        let in_block = |&option: &OptionId| all.variable(option).expect("narrowing adds no option");
        let free = Vec::from_iter(narrowed.options.iter().map(in_block));
        let prices = Vec::from_iter(free.iter().map(|&variable| prices[variable as usize]));
        self.chosen
            .retain(|&variable| values[variable as usize].is_some());
        self.chosen.extend(
            diagram
                .cheapest(&prices, work)
                .into_iter()
                .map(|variable| free[variable as usize]),
        );
        Some(())
    }
}
