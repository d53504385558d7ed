//! The techniques for the cheapest solutions: branch and bound, on any number of threads, and the searches near its relaxations.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::existence::exhaust;
use super::parts::InParts;
use crate::engine::steps::Meter;
use crate::engine::{Engine, Engines};
use crate::local::{Neighbourhoods, Promise, Relaxed};
use crate::reduce::Parts;
use crate::search::outlook::{Closing, Outlook, Proof};
use crate::search::strategy::{Standing, Strategy, Turn};
use crate::tree::{Frontier, Incumbent, Mode, Tree};
use crate::tuning::tree::{MOST_OPTIONS, NODES_TAKEN, PROVING, WIDE_GAP};

/// One thread's copy of the tree. The first alone restarts it, and makes the others.
#[derive(Default)]
pub(super) struct Bounding {
    tree: Option<Tree>,
    /// Its place in the team, once there is one.
    team: Option<(Arc<Mutex<Team>>, usize)>,
    closing: Closing,
}

/// What the copies of a tree share.
#[derive(Default)]
struct Team {
    /// The open nodes that no copy is working on.
    open: Frontier,
    /// For each copy, the bound of the nodes that it has.
    bounds: Vec<Option<i128>>,
    /// Whether the tree has been restarted, so that these nodes are of no more use.
    is_disbanded: bool,
}

fn lock(team: &Mutex<Team>) -> MutexGuard<'_, Team> {
    team.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn mode(turn: &Turn<'_, '_>) -> Mode {
    Mode::Prove {
        listing: turn.settings.engine != Engine::Links && Engines::suits_bits(turn.problem, MOST_OPTIONS),
    }
}

impl Strategy for Bounding {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let (before, is_first) =
            (self.tree.as_ref().map_or(Meter::default(), Tree::meter), self.tree.is_none());
        // Each stage of setting up takes several passes over the problem.
        let is_stopped = |turn: &Turn<'_, '_>| turn.settings.limits.check(0).is_err();
        if is_first {
            let constraints = turn.constraints();
            if is_stopped(turn) {
                return Standing::Running(Outlook::Fair);
            }
            let mode =
                if turn.settings.prover.is_some() { Mode::Prove { listing: false } } else { mode(turn) };
            self.tree = Tree::new(turn.problem, constraints, mode, &turn.settings.tuning, turn);
        }
        let Some(tree) = &mut self.tree else { return Standing::Exhausted };
        if is_first && is_stopped(turn) {
            return Standing::Running(Outlook::Fair);
        }
        if is_first
            && turn.may_divide()
            && Parts::would_divide(&tree.top().constraints, |it| tree.top().value(it).is_none())
        {
            let left = tree.top().constraints.narrowed(turn.problem, |it| tree.top().value(it), &[]);
            return Standing::Superseded(Box::new(InParts::new(left, turn)));
        }
        if let Some((team, place)) = &self.team {
            let team = &mut *lock(team);
            if team.is_disbanded {
                return Standing::Retired;
            }
            let count = team.open.len().div_ceil(team.bounds.len()).min(NODES_TAKEN);
            tree.open.take_from(&mut team.open, count);
            (tree.elsewhere, team.bounds[*place]) = (team.open.len(), tree.bound());
        }
        let has_nodes = tree.bound().is_some();
        if tree.has_root() {
            tree.rule_out(&turn.ruled_out());
        }
        tree.advance(turn.problem, turn.work, turn);
        turn.charge(before, tree.meter());

        let mut bound = tree.bound();
        if let Some((team, place)) = &self.team {
            let team = &mut *lock(team);
            if team.is_disbanded {
                return Standing::Retired;
            }
            team.open.take_from(&mut tree.open, usize::MAX);
            team.bounds[*place] = tree.bound();
            bound = team.bounds.iter().copied().chain([team.open.bound()]).flatten().min();
        }
        let Some(bound) = bound else { return exhaust(tree, turn) };
        turn.raise_bound(bound * turn.aim.ranking().map_or(1, |ranking| ranking.unit));
        if self.team.as_ref().is_none_or(|team| team.1 == 0) {
            self.lead(turn, bound);
        }
        let outlook = if turn.board.facts().proof == Proof::Far { Outlook::Poor } else { Outlook::Fair };
        if has_nodes { Standing::Running(outlook) } else { Standing::Waiting }
    }

    fn wind_up(&self) {
        self.tree.iter().for_each(Tree::wind_up);
    }
}

impl Bounding {
    fn lead(&mut self, turn: &mut Turn<'_, '_>, bound: i128) {
        let Some(tree) = &mut self.tree else { return };
        let before = tree.meter();
        if let Some(root) = tree.root.clone() {
            let (support, cutoff) = (tree.support.clone().into(), turn.cutoff());
            turn.board.facts().relaxed = Some(Relaxed { root, support, bound, cutoff, work: before.work });
        }
        let trial = PROVING * turn.constraints().work().max(turn.settings.tuning.slice / 4);
        let (gap, is_ripe) = (turn.cutoff().map(|cutoff| cutoff - bound), before.work > trial);
        let mut facts = turn.board.facts();
        // Where solutions are easy to find and the gap is still wide, there is no need to wait for the pace to show.
        let is_wide = facts.is_loose
            && tree.has_branched()
            && before.work > 16 * turn.settings.tuning.slice
            && gap > Some(bound.abs() / WIDE_GAP);
        facts.proof =
            self.closing.note(before.work, bound, gap.filter(|_| is_ripe || is_wide), is_wide && !is_ripe);
        drop(facts);
        let is_restarted = tree.restart_if_due(turn.problem, bound, turn);
        if is_restarted {
            self.team.take().inspect(|(team, _)| lock(team).is_disbanded = true);
            return turn.charge(before, tree.meter());
        }
        let has_room = turn.settings.threads > 1 && before.work > 4 * turn.settings.tuning.solo;
        if has_room && (self.team.is_some() || tree.open.len() > 1) {
            let founded = || (Arc::new(Mutex::new(Team { bounds: vec![Some(bound)], ..Team::default() })), 0);
            let shared = self.team.get_or_insert_with(founded).0.clone();
            let team = &mut *lock(&shared);
            team.open.take_from(&mut tree.open, usize::MAX);
            if team.bounds.len() < turn.settings.threads.min(team.open.len() + 1) {
                reached!("threads in branch and bound");
                let place = Some((shared.clone(), team.bounds.len()));
                turn.report.fork = Some(Box::new(Self {
                    tree: Some(tree.fork()),
                    team: place,
                    closing: Closing::default(),
                }));
                team.bounds.push(None);
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Improving(Neighbourhoods);

impl Strategy for Improving {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let (Some(relaxed), Some(ranking)) = (turn.board.facts().relaxed.clone(), turn.aim.ranking()) else {
            return Standing::Waiting;
        };
        // A better solution may let the tree start afresh on far fewer options, and so the searches too.
        let tree_goes_first = relaxed.cutoff != turn.cutoff()
            && turn.settings.threads == 1
            && turn.board.facts().proof == Proof::Near;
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
                (mode(turn), &turn.settings.tuning),
                turn,
            );
        }
        self.0.advance(turn.problem, turn.work, turn);
        turn.charge(before, self.0.meter);
        // Where row weighting has solutions too, only the first few searches are in a hurry.
        let (is_first, facts) = (self.0.meter.work < relaxed.root.work, turn.board.facts());
        let outlook = match self.0.promise(&relaxed, turn) {
            Promise::Urgent if is_first || !facts.is_loose => return Standing::Running(Outlook::Winning),
            Promise::Urgent | Promise::Fresh => Outlook::Fair,
            Promise::Stale | Promise::None => Outlook::Poor,
        };
        Standing::Running(outlook.lowered(usize::from(facts.proof == Proof::Far)))
    }
}
