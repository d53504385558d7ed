//! Relaxation-induced neighbourhood search (Danna, Rothberg and Le Pape, 2005), and its kin: small trees near the relaxation and the best solution.

use crate::local::{Neighbourhoods, Promise};
use crate::schedule::Outlook;
use crate::search::{Closure, Standing, Strategy, Turn};
use crate::tree::Incumbent;

pub(crate) struct Rins(Neighbourhoods);

impl Rins {
    pub fn new(seed: u64) -> Self {
        Self(Neighbourhoods::new(seed))
    }
}

impl Strategy for Rins {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let (Some(relaxed), Some(ranking)) =
            (turn.board.facts().relaxed.clone(), turn.aim.ranking())
        else {
            return Standing::Waiting;
        };
        // A better solution may let the tree start afresh on far fewer options, and so the searches too.
        let tree_goes_first = relaxed.cutoff != turn.cutoff()
            && turn.settings.threads == 1
            && turn.board.facts().closure == Closure::Near;
        if tree_goes_first || self.0.promise(&relaxed, turn) == Promise::None {
            return Standing::Waiting;
        }
        let before = self.0.meter;
        if !self.0.is_searching() {
            let best = ranking.best().map(|best| best.options);
            self.0.start(
                turn.problem,
                &relaxed,
                &best.unwrap_or_default(),
                (turn.tree_mode(), &turn.settings.tuning),
                turn,
            );
        }
        self.0.advance(turn.problem, turn.work, turn);
        turn.charge(before, self.0.meter);
        // Where row weighting has solutions too, only the first few searches are in a hurry.
        let is_first = self.0.meter.work < relaxed.root.work;
        let facts = turn.board.facts();
        let outlook = match self.0.promise(&relaxed, turn) {
            Promise::Urgent if is_first || !facts.is_loose => {
                return Standing::Running(Outlook::Winning);
            }
            Promise::Urgent | Promise::Fresh => Outlook::Fair,
            Promise::Stale | Promise::None => Outlook::Poor,
        };
        Standing::Running(outlook.lowered(usize::from(facts.closure == Closure::Far)))
    }
}
