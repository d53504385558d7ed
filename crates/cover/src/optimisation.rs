//! The search for the cheapest solutions, which is put together here once for the command, Python and the page.

use std::io::Write;

use dlx_solver::{Objective, Optimum, OptionId, Scope, Solver, Valued};

/// What is called with each better solution, and with the bound at that time.
type OnBetter<'a> = &'a mut dyn FnMut(&Valued, i128);

/// A search for the cheapest solutions, in the problem's own numbers. Every front end runs `cheapest` through this.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Optimisation {
    /// Whether the greatest value is wanted.
    pub maximise: bool,
    /// How many solutions are wanted.
    pub limit: usize,
    /// Options to begin from.
    pub start: Option<Vec<OptionId>>,
    /// The penalty for each option that is taken or dropped against those.
    pub change_cost: u64,
    /// How near to the bound is near enough.
    pub gap: Option<f64>,
    /// What varies the random choices.
    pub seed: Option<u64>,
}

impl Optimisation {
    /// For the one best solution.
    pub fn new(maximise: bool) -> Self {
        Self {
            maximise,
            limit: 1,
            start: None,
            change_cost: 0,
            gap: None,
            seed: None,
        }
    }

    /// Runs it. If there is no `proof` to write, it shows `on_better` each solution that is better than all before it, with the bound.
    ///
    /// # Errors
    /// As [`Solver::optimise`] and [`Solver::prove_optimum`].
    pub fn run(
        &self,
        solver: &mut Solver,
        scope: Scope<'_>,
        proof: Option<&mut (dyn Write + Send)>,
        on_better: Option<OnBetter<'_>>,
    ) -> Result<Optimum, dlx_solver::Error> {
        let sense = if self.maximise {
            Objective::maximise()
        } else {
            Objective::minimise()
        };
        let mut objective = sense.limit(self.limit).change_cost(self.change_cost);
        if let Some(start) = &self.start {
            objective = objective.start(start.iter().copied());
        }

        if let Some(gap) = self.gap {
            let limits = solver.limits().clone().gap(gap);
            solver.set_limits(limits);
        }
        solver.set_seed(self.seed);

        match (proof, on_better) {
            (Some(proof), _) => solver.prove_optimum(scope, &objective, proof),
            (None, Some(on_better)) => solver.optimise_with(scope, &objective, on_better),
            (None, None) => solver.optimise(scope, &objective),
        }
    }
}
