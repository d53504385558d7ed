//! Relaxation-induced neighbourhood search (Danna, Rothberg and Le Pape, 2005), and its kin: small trees near the relaxation and the best solution.

use crate::local::{Promise, Relaxed, RinsSearch};
use crate::schedule::Outlook;
use crate::search::{ProofDistance, Standing, Strategy, Turn};
use crate::tree::Incumbent;

pub(crate) struct Rins {
    searches: RinsSearch,
}

impl Rins {
    pub fn new(seed: u64) -> Self {
        Self {
            searches: RinsSearch::new(seed),
        }
    }

    fn outlook(&self, relaxed: &Relaxed, turn: &Turn<'_, '_>) -> Outlook {
        // Where row weighting has solutions too, only the first few searches are in a hurry.
        let is_early = self.searches.meter.work < relaxed.root.work;
        let may_hurry = is_early || !turn.board.facts().is_loose;
        let outlook = match self.searches.promise(relaxed, turn) {
            Promise::Urgent if may_hurry => return Outlook::Winning,
            Promise::Urgent | Promise::Fresh => Outlook::Fair,
            Promise::Stale | Promise::None => Outlook::Poor,
        };
        if turn.proof_distance() == ProofDistance::Far {
            outlook.lowered()
        } else {
            outlook
        }
    }
}

impl Strategy for Rins {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let Some(ranking) = turn.aim.ranking() else {
            return Standing::Waiting;
        };
        let Some(relaxed) = turn.board.facts().relaxed.clone() else {
            return Standing::Waiting;
        };
        // A better solution may let the tree start afresh on far fewer options, and so the searches too.
        let tree_goes_first = relaxed.cutoff != turn.cutoff()
            && turn.settings.threads == 1
            && turn.proof_distance() == ProofDistance::Near;
        if tree_goes_first || self.searches.promise(&relaxed, turn) == Promise::None {
            return Standing::Waiting;
        }

        let before = self.searches.meter;
        if !self.searches.is_searching() {
            let best = ranking.best().map_or(Vec::new(), |best| best.options);
            self.searches.start(
                turn.problem,
                &relaxed,
                &best,
                (turn.tree_mode(), &turn.settings.tuning),
                turn,
            );
        }
        self.searches.advance(turn.problem, turn.work, turn);
        turn.charge(before, self.searches.meter);
        Standing::Running(self.outlook(&relaxed, turn))
    }
}
