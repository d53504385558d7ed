//! Gaussian elimination modulo small numbers, which finds the colouring and parity arguments that there is no solution.

use crate::argument::{FullRows, Fullness, Refutation, Remainder, Remainders};
use crate::schedule::Outlook;
use crate::search::{Standing, Strategy, Turn};
use crate::tuning::argument::{MODULI, QUICK};

fn refute(refutation: Refutation, turn: &mut Turn<'_, '_>) -> Standing {
    refutation.prove(&turn.constraints());
    turn.refute(refutation, turn.part.clone())
}

/// Tries each modulus on the exact rows, and then again with the rows that turn out to be full.
#[derive(Default)]
pub(crate) struct ModularElimination {
    /// How many of the moduli have been started, and the work on the last of those.
    started: usize,
    remainders: Option<Remainders>,
    full_rows: Option<FullRows>,
    full: Vec<u32>,
    /// Why those are full.
    premise: Refutation,
}

impl Strategy for ModularElimination {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        if let Some(remainders) = &mut self.remainders {
            let before = remainders.work;
            let remainder = remainders.advance(turn.work);
            turn.report.meter.work += remainders.work - before;
            match remainder {
                Remainder::Found(Refutation {
                    weights, modulus, ..
                }) => {
                    return refute(
                        Refutation {
                            weights,
                            modulus,
                            ..self.premise.clone()
                        },
                        turn,
                    );
                }
                Remainder::Missing => self.remainders = None,
                Remainder::Unfinished => {}
            }
        } else if let Some(&modulus) = MODULI.get(self.started) {
            self.started += 1;
            self.remainders = Some(Remainders::new(turn.constraints(), modulus, &self.full));
        } else if self.full.is_empty() {
            let rows = self
                .full_rows
                .get_or_insert_with(|| FullRows::new(turn.constraints()));
            let before = rows.work;
            let fullness = rows.advance(turn.work);
            turn.report.meter.work += rows.work - before;
            match fullness {
                Fullness::Known(full, _) if full.is_empty() => return Standing::Retired,
                Fullness::Known(full, premise) => {
                    (self.full, self.premise, self.started) = (full, premise, 0)
                }
                Fullness::Shortage(shortage) => return refute(shortage, turn),
                Fullness::Unfinished => {}
            }
        } else {
            return Standing::Retired;
        }
        // An argument that exists is mostly found at once, with the first modulus.
        let first = self
            .remainders
            .as_ref()
            .filter(|_| self.started == 1 && self.full_rows.is_none());
        let outlook = first.map_or(Outlook::Poor, |it| {
            if it.work < QUICK * turn.settings.tuning.building * turn.problem.size() {
                Outlook::Fair
            } else {
                Outlook::Poor
            }
        });
        Standing::Running(outlook)
    }
}
