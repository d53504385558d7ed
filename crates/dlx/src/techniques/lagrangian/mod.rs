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
use self::sweeps::BlockSweeps;
use crate::problem::OptionId;
use crate::propagate::Part;
use crate::reduce::Parts;
use crate::schedule::Outlook;
use crate::search::{
    Aim, End, Goal, Portfolio, Search, Settings, Standing, Strategy, Turn, Visitors,
};

/// The work that is charged for setting up the search of a block, beside two passes over it.
const SETUP_WORK: u64 = 5000;

pub(crate) struct Lagrangian {
    /// The portfolio for finding each block's first solution.
    portfolio: Arc<dyn Portfolio>,
    stage: LagrangianStage,
}

enum LagrangianStage {
    /// The blocks have yet to be found.
    Fresh,
    /// Some blocks have no solution yet.
    Solving(Box<FirstSolutions>),
    /// The blocks take turns to move.
    Improving(Box<BlockSweeps>),
}

impl Lagrangian {
    pub fn new(portfolio: Arc<dyn Portfolio>) -> Self {
        Self {
            portfolio,
            stage: LagrangianStage::Fresh,
        }
    }
}

impl Strategy for Lagrangian {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        match &mut self.stage {
            LagrangianStage::Fresh => {
                let Some(parts) = blocks(turn) else {
                    return Standing::Retired;
                };
                self.stage = LagrangianStage::Solving(Box::new(FirstSolutions {
                    parts,
                    blocks: Vec::new(),
                    open: None,
                }));
                Standing::Running(Outlook::Good)
            }
            LagrangianStage::Solving(solving) => {
                if solving.advance(&self.portfolio, turn).is_break() {
                    // The other techniques will show why there is no solution.
                    return Standing::Retired;
                }
                if solving.blocks.len() == solving.parts.len() {
                    let blocks = std::mem::take(&mut solving.blocks);
                    self.stage =
                        LagrangianStage::Improving(Box::new(BlockSweeps::new(blocks, turn)));
                }
                if turn.bulletin.has_solution {
                    Standing::Running(Outlook::Good)
                } else {
                    Standing::Running(Outlook::Winning)
                }
            }
            LagrangianStage::Improving(sweeps) => Standing::Running(sweeps.advance(turn)),
        }
    }
}

/// The parts that are left without the rows that are only soft, unless one of them is more than
/// half of the problem.
fn blocks(turn: &mut Turn<'_, '_>) -> Option<Parts> {
    let whole = turn.constraints();
    let mut is_left_out = vec![false; turn.problem.item_count()];
    for row in &whole.rows {
        let has_no_hard_bound = row.lo == 0 && row.reach <= row.hi;
        if has_no_hard_bound {
            is_left_out[row.item as usize] = true;
        }
    }
    turn.report.meter.work += whole.work();

    let hard = whole.narrowed(turn.problem, |_| None, &is_left_out);
    let has_soft_rows = hard.rows.len() < whole.rows.len();
    if !has_soft_rows {
        return None;
    }
    let parts = Parts::new(hard);
    let is_balanced = 2 * parts.most_options() <= whole.options.len() + 1;
    is_balanced.then_some(parts)
}

/// The search for a first solution of each block.
struct FirstSolutions {
    parts: Parts,
    /// The parts that have a solution, in order.
    blocks: Vec<Block>,
    /// The next part and its search, if that has been paused.
    open: Option<(Part, Search)>,
}

impl FirstSolutions {
    /// Sets up the search of the next part.
    fn begin_part(
        &self,
        portfolio: &Arc<dyn Portfolio>,
        settings: &Settings,
        turn: &mut Turn<'_, '_>,
    ) -> (Part, Search) {
        let part = self.parts.get(turn.problem, self.blocks.len());
        turn.report.meter.work += SETUP_WORK + 2 * settings.tuning.building * part.problem.size();
        let scope = (&part.problem).into();
        let search = Search::new(scope, settings, Aim::Any, portfolio.clone(), None)
            .expect("the automatic engine takes every problem");
        (part, search)
    }

    /// Solves blocks for one turn. It breaks if a block has no solution.
    fn advance(
        &mut self,
        portfolio: &Arc<dyn Portfolio>,
        turn: &mut Turn<'_, '_>,
    ) -> ControlFlow<()> {
        let settings = Settings {
            threads: 1,
            ..turn.settings.nested()
        };
        while turn.report.meter.work < turn.work && self.blocks.len() < self.parts.len() {
            let (part, mut search) = match self.open.take() {
                Some(paused) => paused,
                None => self.begin_part(portfolio, &settings, turn),
            };

            let mut solution = None;
            let mut keep = |options: &[OptionId]| {
                solution = Some(options.to_vec());
                ControlFlow::Break(())
            };
            let before = search.totals.meter;
            let scope = (&part.problem).into();
            let goal = Goal::of_work(turn.work);
            let end = search.run(scope, &settings, goal, Visitors::One(&mut keep));
            turn.charge(before, search.totals.meter);

            match solution {
                Some(solution) => {
                    let block = Block::new(part, &turn.constraints(), &solution);
                    self.blocks.push(block);
                }
                None if end == End::Paused => self.open = Some((part, search)),
                None => return ControlFlow::Break(()),
            }
        }
        ControlFlow::Continue(())
    }
}
