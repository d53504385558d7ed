//! Diving: round the linear relaxation a few options at a time, until it is whole or has no solution.

use crate::engine::Meter;
use crate::schedule::Outlook;
use crate::search::{Standing, Strategy, Turn};
use crate::tree::{Mode, Tree};
use crate::tuning::tree::MOST_JUMPS;

#[derive(Default)]
pub(crate) struct Diving {
    tree: Option<Tree>,
}

impl Strategy for Diving {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let before = self.tree.as_ref().map_or(Meter::default(), Tree::meter);
        if self.tree.is_none() {
            self.tree = Tree::new(
                turn.problem,
                turn.constraints(),
                Mode::Dive,
                &turn.settings.tuning,
                turn,
            );
        }
        let Some(tree) = &mut self.tree else {
            return Standing::Exhausted;
        };
        if tree.has_root() {
            tree.rule_out(&turn.ruled_out());
        }
        let exhausted = tree.advance(turn.problem, turn.work, turn);
        turn.charge(before, tree.meter());
        let fractional = tree.support.iter().filter(|it| it.1 < 0.99).count();
        if exhausted {
            turn.exhaust(tree)
        } else if tree.jumps > MOST_JUMPS || 3 * fractional > 2 * tree.support.len() {
            Standing::Running(Outlook::Poor)
        } else {
            Standing::Running(Outlook::Fair)
        }
    }
}
