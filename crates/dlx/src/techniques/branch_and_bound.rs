//! Branch and bound on the linear relaxation (Land and Doig, 1960), on any number of threads.
//!
//! The algorithm is in [`crate::tree`]. This file gives it turns, and shares its open nodes between
//! threads: each copy of the tree borrows a few for a turn, and returns what is left of them.

use std::ops::ControlFlow;

use crate::engine::Meter;
use crate::local::Relaxed;
use crate::reduce::Parts;
use crate::schedule::{Outlook, Team};
use crate::search::{BoundTrend, ProofDistance, Standing, Strategy, Turn};
use crate::tree::{Incumbent, Mode, OpenNodes, Tree};
use crate::tuning::tree::{NODES_TAKEN, PROVING, WIDE_GAP};

/// A wide gap says something only after this many slices of work.
const SLICES_BEFORE_WIDE: u64 = 16;
/// The tree makes copies only after this many times the work that a search does on one thread.
const SOLOS_BEFORE_COPIES: u64 = 4;

/// One thread's copy of the tree. The first copy leads: it alone restarts the tree, and makes the others.
#[derive(Default)]
pub(crate) struct BranchAndBound {
    /// Whether it may list the solutions of a small node.
    may_list: bool,
    /// Whether it may hand independent parts on.
    may_divide: bool,
    tree: Option<Tree>,
    /// It has a team once there is work for several copies.
    team: Option<Team<NodePool>>,
    trend: BoundTrend,
}

/// What the copies of a tree share.
#[derive(Default)]
struct NodePool {
    /// The open nodes that no copy is working on.
    open: OpenNodes,
    /// For each copy, the bound of the nodes that it has.
    bounds: Vec<Option<i128>>,
    /// Whether the tree has been restarted, so that these nodes are of no more use.
    is_outdated: bool,
}

impl NodePool {
    /// Gives the copy of this rank its share of the open nodes.
    fn lend(&mut self, tree: &mut Tree, rank: usize) {
        let share = self.open.len().div_ceil(self.bounds.len());
        tree.open.take_from(&mut self.open, share.min(NODES_TAKEN));
        tree.elsewhere = self.open.len();
        self.bounds[rank] = tree.bound();
    }

    /// Takes back the open nodes of the copy of this rank.
    fn take_back(&mut self, tree: &mut Tree, rank: usize) {
        self.open.take_from(&mut tree.open, usize::MAX);
        self.bounds[rank] = tree.bound();
    }

    /// The least bound of any node, here or with a copy. It is `None` if no node is left.
    fn bound(&self) -> Option<i128> {
        let of_copies = self.bounds.iter().copied();
        of_copies.chain([self.open.bound()]).flatten().min()
    }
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
        if self.tree.is_none()
            && let ControlFlow::Break(standing) = self.set_up(turn)
        {
            return standing;
        }
        let tree = self.tree.as_mut().expect("the tree has been set up");

        if let Some(team) = &self.team {
            let mut pool = team.pool();
            if pool.is_outdated {
                return Standing::Retired;
            }
            pool.lend(tree, team.rank());
        }

        let has_nodes = tree.bound().is_some();
        if tree.has_root() {
            tree.rule_out(&turn.ruled_out());
        }
        tree.advance(turn.problem, turn.work, turn);
        turn.charge(before, tree.meter());

        let mut bound = tree.bound();
        if let Some(team) = &self.team {
            let mut pool = team.pool();
            if pool.is_outdated {
                return Standing::Retired;
            }
            pool.take_back(tree, team.rank());
            bound = pool.bound();
        }
        let Some(bound) = bound else {
            return turn.exhaust(tree);
        };
        let unit = turn.unit().unwrap_or(1);
        turn.raise_bound(bound * unit);

        let is_leader = self.team.as_ref().is_none_or(|team| team.rank() == 0);
        if is_leader {
            self.lead(turn, bound);
        }

        if !has_nodes {
            Standing::Waiting
        } else if turn.proof_distance() == ProofDistance::Far {
            Standing::Running(Outlook::Poor)
        } else {
            Standing::Running(Outlook::Fair)
        }
    }

    fn wind_up(&self) {
        if let Some(tree) = &self.tree {
            tree.wind_up();
        }
    }
}

impl BranchAndBound {
    /// Builds the tree, or breaks with the standing that ends the turn. Each stage takes several
    /// passes over the problem, so there is a look at the limits after each.
    fn set_up(&mut self, turn: &mut Turn<'_, '_>) -> ControlFlow<Standing> {
        let constraints = turn.constraints();
        if turn.is_stopped() {
            return ControlFlow::Break(Standing::Running(Outlook::Fair));
        }

        let mode = if self.may_list {
            turn.tree_mode()
        } else {
            Mode::Prove { listing: false }
        };
        self.tree = Tree::new(turn.problem, constraints, mode, &turn.settings.tuning, turn);
        let Some(tree) = &self.tree else {
            return ControlFlow::Break(Standing::Exhausted);
        };
        if turn.is_stopped() {
            return ControlFlow::Break(Standing::Running(Outlook::Fair));
        }

        let top = tree.top();
        let is_free = |variable| top.value(variable).is_none();
        if self.may_divide && Parts::would_divide(&top.constraints, is_free) {
            let left = top
                .constraints
                .narrowed(turn.problem, |variable| top.value(variable), &[]);
            return ControlFlow::Break(Standing::Reduced(left));
        }
        ControlFlow::Continue(())
    }

    /// What the first copy does after its turn. `bound` is that of all the copies.
    fn lead(&mut self, turn: &mut Turn<'_, '_>, bound: i128) {
        let Some(tree) = &mut self.tree else { return };
        let before = tree.meter();
        post_relaxation(tree, bound, turn);
        post_proof_distance(tree, bound, &mut self.trend, turn);

        let is_restarted = tree.restart_if_due(turn.problem, bound, turn);
        if is_restarted {
            if let Some(team) = self.team.take() {
                team.pool().is_outdated = true;
            }
            turn.charge(before, tree.meter());
            return;
        }

        let settings = turn.settings;
        let is_large = before.work > SOLOS_BEFORE_COPIES * settings.tuning.solo;
        if settings.threads > 1 && is_large {
            turn.report.fork = self.fork(settings.threads, bound);
        }
    }

    /// A copy for a further thread, if there is a thread and an open node for it.
    fn fork(&mut self, threads: usize, bound: i128) -> Option<Box<dyn Strategy>> {
        let tree = self.tree.as_mut()?;
        if self.team.is_none() && tree.open.len() > 1 {
            self.team = Some(Team::new(NodePool {
                bounds: vec![Some(bound)],
                ..NodePool::default()
            }));
        }
        let team = self.team.as_ref()?;

        let mut pool = team.pool();
        pool.open.take_from(&mut tree.open, usize::MAX);
        let place = team.recruit(threads.min(pool.open.len() + 1))?;
        reached!("threads in branch and bound");
        pool.bounds.push(None);
        Some(Box::new(Self {
            tree: Some(tree.fork()),
            team: Some(place),
            ..Self::default()
        }))
    }
}

/// Shows the latest relaxation to the heuristics that are guided by it.
fn post_relaxation(tree: &Tree, bound: i128, turn: &Turn<'_, '_>) {
    let Some(root) = tree.root.clone() else {
        return;
    };
    let relaxed = Relaxed {
        root,
        support: tree.support.clone().into(),
        bound,
        cutoff: turn.cutoff(),
        work: tree.meter().work,
    };
    turn.board.facts().relaxed = Some(relaxed);
}

/// Tells the others how far the tree seems to be from its proof.
fn post_proof_distance(tree: &Tree, bound: i128, trend: &mut BoundTrend, turn: &mut Turn<'_, '_>) {
    let work = tree.meter().work;
    let slice = turn.settings.tuning.slice;
    let pass = turn.constraints().work().max(slice / 4);
    let is_pace_known = work > PROVING * pass;
    let gap = turn.cutoff().map(|cutoff| cutoff - bound);

    let mut facts = turn.board.facts();
    // Where solutions are easy to find and the gap is still wide, there is no need to wait for the pace to show.
    let is_wide = facts.is_loose
        && tree.has_branched()
        && work > SLICES_BEFORE_WIDE * slice
        && gap.is_some_and(|gap| gap > bound.abs() / WIDE_GAP);
    let gap_to_judge = if is_pace_known || is_wide { gap } else { None };
    let ignores_pace = is_wide && !is_pace_known;
    facts.proof_distance = trend.note(work, bound, gap_to_judge, ignores_pace);
}
