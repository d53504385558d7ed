//! Local search for one solution, by min-conflicts with weights on the items that stay short (Minton et al., 1992; Morris, 1993).

use crate::engine::Meter;
use crate::local::MinConflictsSearch;
use crate::schedule::Plateau;
use crate::search::{Standing, Strategy, Turn};

#[derive(Default)]
pub(crate) struct MinConflicts {
    repair: Option<MinConflictsSearch>,
    plateau: Plateau,
}

impl Strategy for MinConflicts {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        if turn.constraints().columns.has_amounts() {
            return Standing::Retired;
        }
        let before = self
            .repair
            .as_ref()
            .map_or(Meter::default(), |repair| repair.meter);
        let repair = self.repair.get_or_insert_with(|| {
            let start = match turn.aim.ranking() {
                Some(ranking) => &ranking.start[..],
                None => &[],
            };
            MinConflictsSearch::new(turn.constraints(), start, turn.seed())
        });
        repair.rule_out(&turn.ruled_out());
        let found = repair.advance(turn.work);
        turn.charge(before, repair.meter);
        let Some(solution) = found else {
            let outlook = self.plateau.note(repair.meter.work, repair.least_shortfall);
            return Standing::Running(outlook);
        };
        turn.offer(&solution);
        Standing::Retired
    }
}
