//! Filming Dancing Links on a board, with the part of the matrix that each node is about.

use std::ops::ControlFlow;

use dlx_solver::{Event, ItemId, OptionId, Problem, Solver};

use super::board::{
    BoardFilm, BoardScene, BoardView, EXHAUSTED, Extract, Need, Node, Piece, SOLVED,
};
use super::{Camera, Reel, Script};
use crate::Tell;
use crate::fault::Fault;

/// Dancing Links on a problem in which no item is covered twice.
pub struct Dance<'a> {
    pub scene: BoardScene,
    pub problem: &'a Problem,
    pub piece: &'a dyn Fn(OptionId) -> Piece,
    /// One for each item.
    pub needs: &'a [Need],
}

/// The branch of the search that a node takes.
#[derive(Clone, Copy)]
pub struct Branch {
    /// The item that the node covers.
    item: ItemId,
    /// How many ways there are to cover it, and which of them this is, from 0.
    ways: usize,
    tried: usize,
    /// An item that has no way left after the node.
    dead_end: Option<ItemId>,
}

impl Dance<'_> {
    pub(super) fn film(self, reel: Reel, tell: Tell) -> Result<BoardFilm, Fault> {
        let problem = self.problem;
        let needs = self.needs;
        let mut camera = Camera::new(self, Vec::new(), reel, tell);

        // The next branch to take at each depth.
        let mut branches = Vec::new();
        let mut held: Option<Node<OptionId, Branch>> = None;
        let mut depth = 0;
        let mut taken_back = 0;
        let mut verdict = EXHAUSTED.to_owned();
        let mut flow = ControlFlow::Continue(());
        Solver::new().trace(problem, |event| {
            match *event {
                Event::Choose { item, left: 0, .. } => match &mut held {
                    Some(node) => node.why.dead_end = Some(item),
                    None => verdict = needs[item.index()].hopeless(),
                },
                Event::Choose { item, left, .. } => {
                    branches.truncate(depth);
                    branches.push(Branch {
                        item,
                        ways: left,
                        tried: 0,
                        dead_end: None,
                    });
                }
                Event::Retract { .. } => {
                    depth -= 1;
                    taken_back += 1;
                }
                Event::Include { option, .. } => {
                    if let Some(earlier) = held.take() {
                        flow = camera.record(earlier);
                    }
                    held = Some(Node {
                        taken_back,
                        laid: option,
                        why: branches[depth],
                    });
                    branches[depth].tried += 1;
                    depth += 1;
                    taken_back = 0;
                }
                Event::Solution { .. } => {
                    verdict = SOLVED.to_owned();
                    return ControlFlow::Break(());
                }
                _ => {}
            }
            flow
        })?;

        if flow.is_continue() {
            camera.finish(held, &verdict);
        }
        Ok(camera.film())
    }

    fn need(&self, item: ItemId) -> &Need {
        &self.needs[item.index()]
    }

    fn items(&self, option: OptionId) -> impl Iterator<Item = ItemId> {
        self.problem.entries(option).map(|entry| entry.item)
    }

    /// The pieces that cover an item, and clash with none of the options that are laid.
    fn live_pieces(&self, item: ItemId, laid: &[OptionId]) -> Vec<Piece> {
        let mut is_covered = vec![false; self.problem.item_count()];
        for covered in laid.iter().flat_map(|&option| self.items(option)) {
            is_covered[covered.index()] = true;
        }
        let is_live = |&option: &OptionId| {
            self.items(option).any(|own| own == item)
                && self.items(option).all(|own| !is_covered[own.index()])
        };
        let live_options = self.problem.options().filter(is_live);
        live_options.map(self.piece).collect()
    }
}

impl Script for Dance<'_> {
    type Scene = BoardScene;
    type State = Vec<OptionId>;
    type Move = Node<OptionId, Branch>;
    type View = BoardView;

    fn scene(&self) -> BoardScene {
        self.scene.clone()
    }

    fn apply(laid: &mut Vec<OptionId>, node: &Self::Move) {
        node.apply(laid);
    }

    fn describe(&self, laid: &Vec<OptionId>, node: Option<&Self::Move>) -> (String, BoardView) {
        let Some(node) = node else {
            return (String::new(), BoardView::default());
        };
        let branch = node.why;
        let chosen = self.need(branch.item);
        let dead_end = branch.dead_end.map(|item| self.need(item));
        let goal = &chosen.goal;
        let way = branch.tried + 1;
        let reason = match branch.ways {
            1 => format!("Only one way to {goal}"),
            ways => format!("Way {way} of {ways} to {goal}, and nothing has fewer"),
        };
        let pieces = laid.iter().copied().map(self.piece).collect();
        let (note, mut view) = node.describe(pieces, &reason, chosen, dead_end);

        let rows = self.live_pieces(branch.item, &laid[..laid.len() - 1]);
        // The need to use a piece has no cells, so the places where that piece fits are marked.
        if view.marked.is_empty() {
            view.marked = rows.iter().flat_map(|piece| piece.cells.clone()).collect();
        }
        let covered = self.items(node.laid).map(|item| self.need(item));
        view.extract = Some(Extract {
            column: chosen.name.clone(),
            goal: goal.clone(),
            rows: rows.into_iter().map(|piece| piece.words).collect(),
            tried: branch.tried,
            covers: covered.map(|need| need.name.clone()).collect(),
            emptied: dead_end.map(|need| need.name.clone()),
        });
        (note, view)
    }
}
