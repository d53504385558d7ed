//! Diving: round the linear relaxation a few options at a time, until it is whole or has no solution.

use crate::engine::Meter;
use crate::schedule::Outlook;
use crate::search::{Standing, Strategy, Turn};
use crate::tree::{Mode, Tree};
use crate::tuning::tree::MOST_JUMPS;

/// An option whose value in the relaxation is at least this counts as whole.
const NEARLY_WHOLE: f64 = 0.99;

#[derive(Default)]
pub(crate) struct Diving {
    tree: Option<Tree>,
}

impl Strategy for Diving {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let before = self.tree.as_ref().map_or(Meter::default(), Tree::meter);
        if self.tree.is_none() {
            let constraints = turn.constraints();
            let tuning = &turn.settings.tuning;
            self.tree = Tree::new(turn.problem, constraints, Mode::Dive, tuning, turn);
        }
        let Some(tree) = &mut self.tree else {
            return Standing::Exhausted;
        };
        if tree.has_root() {
            tree.rule_out(&turn.ruled_out());
        }
        let is_exhausted = tree.advance(turn.problem, turn.work, turn);
        turn.charge(before, tree.meter());

        if is_exhausted {
            turn.exhaust(tree)
        } else if tree.jumps > MOST_JUMPS || is_mostly_fractional(tree) {
            Standing::Running(Outlook::Poor)
        } else {
            Standing::Running(Outlook::Fair)
        }
    }
}

/// Whether more than two thirds of the options in the latest relaxation are fractions. Rounding
/// that is little better than guessing.
fn is_mostly_fractional(tree: &Tree) -> bool {
    let values = tree.support.iter().map(|&(_, value)| value);
    let fractional = values.filter(|&value| value < NEARLY_WHOLE).count();
    3 * fractional > 2 * tree.support.len()
}
