//! Lagrangian decomposition, for a problem that falls into *blocks* once its soft bounds are left out. In a roster, each nurse is one.
//!
//! Any solutions of the blocks make a solution of the whole, so there soon is one. Then the blocks take turns to move to their cheapest
//! solution at the [`prices`] that the others leave, as in the alternating direction method of multipliers (Boyd et al., 2011).
//! It proves nothing.

mod block;
mod prices;
mod sweeps;

use std::ops::ControlFlow;
use std::sync::Arc;

use self::block::Block;
use self::sweeps::Sweeps;
use crate::problem::OptionId;
use crate::propagate::Part;
use crate::reduce::Parts;
use crate::schedule::Outlook;
use crate::search::{
    Aim, End, Goal, Portfolio, Search, Settings, Standing, Strategy, Turn, Visitors,
};

pub(crate) struct Lagrangian {
    /// For the search for each block's first solution.
    portfolio: Arc<dyn Portfolio>,
    stage: Stage,
}

enum Stage {
    Fresh,
    Solving(Box<Solving>),
    Improving(Box<Sweeps>),
}

impl Lagrangian {
    pub fn new(portfolio: Arc<dyn Portfolio>) -> Self {
        Self {
            portfolio,
            stage: Stage::Fresh,
        }
    }
}

impl Strategy for Lagrangian {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        match &mut self.stage {
            Stage::Fresh => {
                let Some(parts) = blocks(turn) else {
                    return Standing::Retired;
                };
                self.stage = Stage::Solving(Box::new(Solving {
                    parts,
                    blocks: Vec::new(),
                    open: None,
                }));
                Standing::Running(Outlook::Good)
            }
            Stage::Solving(solving) => {
                if solving.advance(&self.portfolio, turn).is_break() {
                    // The other techniques will show why there is no solution.
                    return Standing::Retired;
                }
                if solving.blocks.len() == solving.parts.len() {
                    let blocks = std::mem::take(&mut solving.blocks);
                    self.stage = Stage::Improving(Box::new(Sweeps::new(blocks, turn)));
                }
                Standing::Running(if turn.bulletin.has_solution {
                    Outlook::Good
                } else {
                    Outlook::Winning
                })
            }
            Stage::Improving(sweeps) => Standing::Running(sweeps.advance(turn)),
        }
    }
}

/// The parts that are left without the rows that are only soft, if there are several.
fn blocks(turn: &mut Turn<'_, '_>) -> Option<Parts> {
    let whole = turn.constraints();
    let mut is_left_out = vec![false; turn.problem.item_count()];
    for row in whole
        .rows
        .iter()
        .filter(|row| row.lo == 0 && row.reach <= row.hi)
    {
        is_left_out[row.item as usize] = true;
    }
    turn.report.meter.work += whole.work();
    let hard = whole.narrowed(turn.problem, |_| None, &is_left_out);
    let is_joined = hard.rows.len() < whole.rows.len();
    is_joined
        .then(|| Parts::new(hard))
        .filter(|parts| 2 * parts.most_options() <= whole.options.len() + 1)
}

/// The search for a first solution of each block.
struct Solving {
    parts: Parts,
    blocks: Vec<Block>,
    open: Option<(Part, Search)>,
}

impl Solving {
    /// It breaks if a block has no solution.
    fn advance(
        &mut self,
        portfolio: &Arc<dyn Portfolio>,
        turn: &mut Turn<'_, '_>,
    ) -> ControlFlow<()> {
        let settings = Settings {
            threads: 1,
            ..turn.settings.quiet()
        };
        while turn.report.meter.work < turn.work && self.blocks.len() < self.parts.len() {
            let (part, mut search) = self.open.take().unwrap_or_else(|| {
                let part = self.parts.get(turn.problem, self.blocks.len());
                turn.report.meter.work += 5000 + 2 * settings.tuning.building * part.problem.size();
                let search = Search::new(
                    (&part.problem).into(),
                    &settings,
                    Aim::Any,
                    portfolio.clone(),
                    None,
                );
                (
                    part,
                    search.expect("the automatic engine takes every problem"),
                )
            });
            let mut solution = None;
            let mut keep = |options: &[OptionId]| {
                solution = Some(options.to_vec());
                ControlFlow::Break(())
            };
            let before = search.tally.meter;
            let goal = Goal {
                work: turn.work,
                ..Goal::ALL
            };
            let end = search.run(
                (&part.problem).into(),
                &settings,
                goal,
                Visitors::One(&mut keep),
            );
            turn.charge(before, search.tally.meter);
            match solution {
                Some(solution) => {
                    self.blocks
                        .push(Block::new(part, &turn.constraints(), &solution))
                }
                None if end == End::Paused => self.open = Some((part, search)),
                None => return ControlFlow::Break(()),
            }
        }
        ControlFlow::Continue(())
    }
}
