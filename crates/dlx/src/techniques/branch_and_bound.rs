//! Branch and bound on the linear relaxation (Land and Doig, 1960), on any number of threads.

use crate::engine::Meter;
use crate::local::Relaxed;
use crate::reduce::Parts;
use crate::schedule::{Outlook, Team};
use crate::search::{BoundTrend, Closure, Standing, Strategy, Turn};
use crate::tree::{Frontier, Incumbent, Mode, Tree};
use crate::tuning::tree::{NODES_TAKEN, PROVING, WIDE_GAP};

/// One thread's copy of the tree. The first alone restarts it, and makes the others.
#[derive(Default)]
pub(crate) struct BranchAndBound {
    /// Whether it may list the solutions of a small node, and whether it may hand independent parts on.
    may_list: bool,
    may_divide: bool,
    tree: Option<Tree>,
    /// It has one once there is work for several copies.
    team: Option<Team<Nodes>>,
    trend: BoundTrend,
}

/// What the copies of a tree share.
#[derive(Default)]
struct Nodes {
    /// The open nodes that no copy is working on.
    open: Frontier,
    /// For each copy, the bound of the nodes that it has.
    bounds: Vec<Option<i128>>,
    /// Whether the tree has been restarted, so that these nodes are of no more use.
    is_outdated: bool,
}

impl BranchAndBound {
    pub fn new(may_list: bool, may_divide: bool) -> Self {
        Self {
            may_list,
            may_divide,
            ..Self::default()
        }
    }
}

impl Strategy for BranchAndBound {
    fn advance(&mut self, turn: &mut Turn<'_, '_>) -> Standing {
        let before = self.tree.as_ref().map_or(Meter::default(), Tree::meter);
        let is_first = self.tree.is_none();
        // Each stage of setting up takes several passes over the problem.
        if is_first {
            let constraints = turn.constraints();
            if turn.is_stopped() {
                return Standing::Running(Outlook::Fair);
            }
            let mode = if self.may_list {
                turn.tree_mode()
            } else {
                Mode::Prove { listing: false }
            };
            self.tree = Tree::new(turn.problem, constraints, mode, &turn.settings.tuning, turn);
        }
        let Some(tree) = &mut self.tree else {
            return Standing::Exhausted;
        };
        if is_first && turn.is_stopped() {
            return Standing::Running(Outlook::Fair);
        }
        if is_first
            && self.may_divide
            && Parts::would_divide(&tree.top().constraints, |it| tree.top().value(it).is_none())
        {
            let left =
                tree.top()
                    .constraints
                    .narrowed(turn.problem, |it| tree.top().value(it), &[]);
            return Standing::Reduced(left);
        }
        if let Some(team) = &self.team {
            let nodes = &mut *team.pool();
            if nodes.is_outdated {
                return Standing::Retired;
            }
            let count = nodes
                .open
                .len()
                .div_ceil(nodes.bounds.len())
                .min(NODES_TAKEN);
            tree.open.take_from(&mut nodes.open, count);
            tree.elsewhere = nodes.open.len();
            nodes.bounds[team.rank()] = tree.bound();
        }
        let has_nodes = tree.bound().is_some();
        if tree.has_root() {
            tree.rule_out(&turn.ruled_out());
        }
        tree.advance(turn.problem, turn.work, turn);
        turn.charge(before, tree.meter());

        let mut bound = tree.bound();
        if let Some(team) = &self.team {
            let nodes = &mut *team.pool();
            if nodes.is_outdated {
                return Standing::Retired;
            }
            nodes.open.take_from(&mut tree.open, usize::MAX);
            nodes.bounds[team.rank()] = tree.bound();
            bound = nodes
                .bounds
                .iter()
                .copied()
                .chain([nodes.open.bound()])
                .flatten()
                .min();
        }
        let Some(bound) = bound else {
            return turn.exhaust(tree);
        };
        turn.raise_bound(bound * turn.aim.ranking().map_or(1, |ranking| ranking.unit));
        if self.team.as_ref().is_none_or(|team| team.rank() == 0) {
            self.lead(turn, bound);
        }
        let outlook = if turn.board.facts().closure == Closure::Far {
            Outlook::Poor
        } else {
            Outlook::Fair
        };
        if has_nodes {
            Standing::Running(outlook)
        } else {
            Standing::Waiting
        }
    }

    fn wind_up(&self) {
        self.tree.iter().for_each(Tree::wind_up);
    }
}

impl BranchAndBound {
    fn lead(&mut self, turn: &mut Turn<'_, '_>, bound: i128) {
        let Some(tree) = &mut self.tree else { return };
        let before = tree.meter();
        if let Some(root) = tree.root.clone() {
            let support = tree.support.clone().into();
            let cutoff = turn.cutoff();
            turn.board.facts().relaxed = Some(Relaxed {
                root,
                support,
                bound,
                cutoff,
                work: before.work,
            });
        }
        let trial = PROVING
            * turn
                .constraints()
                .work()
                .max(turn.settings.tuning.slice / 4);
        let gap = turn.cutoff().map(|cutoff| cutoff - bound);
        let is_ripe = before.work > trial;
        let mut facts = turn.board.facts();
        // Where solutions are easy to find and the gap is still wide, there is no need to wait for the pace to show.
        let is_wide = facts.is_loose
            && tree.has_branched()
            && before.work > 16 * turn.settings.tuning.slice
            && gap > Some(bound.abs() / WIDE_GAP);
        facts.closure = self.trend.note(
            before.work,
            bound,
            gap.filter(|_| is_ripe || is_wide),
            is_wide && !is_ripe,
        );
        drop(facts);
        let is_restarted = tree.restart_if_due(turn.problem, bound, turn);
        if is_restarted {
            if let Some(team) = self.team.take() {
                team.pool().is_outdated = true;
            }
            return turn.charge(before, tree.meter());
        }
        let has_room = turn.settings.threads > 1 && before.work > 4 * turn.settings.tuning.solo;
        if has_room && (self.team.is_some() || tree.open.len() > 1) {
            let team = self.team.get_or_insert_with(|| {
                Team::new(Nodes {
                    bounds: vec![Some(bound)],
                    ..Nodes::default()
                })
            });
            let nodes = &mut *team.pool();
            nodes.open.take_from(&mut tree.open, usize::MAX);
            if let Some(place) = team.recruit(turn.settings.threads.min(nodes.open.len() + 1)) {
                reached!("threads in branch and bound");
                nodes.bounds.push(None);
                turn.report.fork = Some(Box::new(Self {
                    tree: Some(tree.fork()),
                    team: Some(place),
                    ..Self::default()
                }));
            }
        }
    }
}
