//! Gaussian elimination modulo small numbers, which finds the colouring and parity arguments that there is no solution.

use std::ops::ControlFlow;

use crate::argument::{FullRows, Fullness, Refutation, Remainder, Remainders};
use crate::schedule::Outlook;
use crate::search::{Standing, Strategy, Turn};
use crate::tuning::argument::{MODULI, QUICK};

/// Tries each modulus on the exact rows, and then again with the rows that turn out to be full.
#[derive(Default)]
pub(crate) struct ModularElimination {
    /// How many of the moduli have been started.
    started: usize,
    /// The elimination for the last of those, until it has ended.
    remainders: Option<Remainders>,
    /// The search for full rows, which begins once every modulus has failed.
    full_rows: Option<FullRows>,
    /// The rows that it has found to be full.
    full: Vec<u32>,
    /// Why those are full.
    premise: Refutation,
}

impl Strategy for ModularElimination {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let flow = if self.remainders.is_some() {
            self.eliminate(turn)
        } else if let Some(&modulus) = MODULI.get(self.started) {
            self.started += 1;
            self.remainders = Some(Remainders::new(turn.constraints(), modulus, &self.full));
            ControlFlow::Continue(())
        } else if self.full.is_empty() {
            self.find_full_rows(turn)
        } else {
            ControlFlow::Break(Standing::Retired)
        };
        match flow {
            ControlFlow::Break(standing) => standing,
            ControlFlow::Continue(()) => Standing::Running(self.outlook(turn)),
        }
    }
}

impl ModularElimination {
    /// Works on the present modulus. It breaks if that gives an argument.
    fn eliminate(&mut self, turn: &mut Turn<'_, '_>) -> ControlFlow<Standing> {
        let remainders = self
            .remainders
            .as_mut()
            .expect("a modulus has been started");
        let before = remainders.work;
        let remainder = remainders.advance(turn.work);
        turn.report.meter.work += remainders.work - before;

        match remainder {
            Remainder::Found(found) => {
                let refutation = Refutation {
                    weights: found.weights,
                    modulus: found.modulus,
                    ..self.premise.clone()
                };
                return ControlFlow::Break(refute(refutation, turn));
            }
            Remainder::Missing => self.remainders = None,
            Remainder::Unfinished => {}
        }
        ControlFlow::Continue(())
    }

    /// Works on finding the full rows. It breaks if there are none, or if it meets a shortage.
    fn find_full_rows(&mut self, turn: &mut Turn<'_, '_>) -> ControlFlow<Standing> {
        let rows = self
            .full_rows
            .get_or_insert_with(|| FullRows::new(turn.constraints()));
        let before = rows.work;
        let fullness = rows.advance(turn.work);
        turn.report.meter.work += rows.work - before;

        match fullness {
            Fullness::Known(full, _) if full.is_empty() => {
                return ControlFlow::Break(Standing::Retired);
            }
            Fullness::Known(full, premise) => {
                self.full = full;
                self.premise = premise;
                self.started = 0;
            }
            Fullness::Shortage(shortage) => return ControlFlow::Break(refute(shortage, turn)),
            Fullness::Unfinished => {}
        }
        ControlFlow::Continue(())
    }

    /// An argument that exists is mostly found at once, with the first modulus.
    fn outlook(&self, turn: &Turn<'_, '_>) -> Outlook {
        let is_first_try = self.started == 1 && self.full_rows.is_none();
        let quick = QUICK * turn.settings.tuning.building * turn.problem.size();
        match &self.remainders {
            Some(remainders) if is_first_try && remainders.work < quick => Outlook::Fair,
            _ => Outlook::Poor,
        }
    }
}

/// Writes a refutation into the proof, if there is one, and hands it over.
fn refute(refutation: Refutation, turn: &mut Turn<'_, '_>) -> Standing {
    refutation.prove(&turn.constraints());
    turn.refute(refutation, turn.part.clone())
}
