//! Filming a textbook solver, which fills a board in a fixed order by plain backtracking.

use std::ops::ControlFlow;

use dlx_solver::Stop;

use super::board::{BoardFilm, BoardScene, BoardView, EXHAUSTED, Need, Node, Piece, SOLVED};
use super::{Camera, Reel, Script};
use crate::Tell;
use crate::fault::Fault;

/// A textbook solver, which lays things of type `P`.
pub struct Textbook<'a, P> {
    pub scene: BoardScene,
    pub piece: &'a dyn Fn(P) -> Piece,
    /// Where it goes on, such as `At the first empty cell`.
    pub rule: &'static str,
    /// The need that the rule picks once some pieces are laid.
    pub next_need: &'a dyn Fn(&[P]) -> Need,
    /// How many pieces make a solution.
    pub piece_count: usize,
}

/// What follows a node of a textbook solver.
pub struct Outcome {
    /// Whether nothing fits after the node.
    is_dead_end: bool,
}

impl<P: Copy> Textbook<'_, P> {
    /// `search` runs the solver. At each node it calls its argument with the depth and the piece that is laid.
    pub(super) fn film(
        self,
        reel: Reel,
        tell: Tell,
        search: impl FnOnce(&mut dyn FnMut(usize, P) -> ControlFlow<()>) -> Result<(), Stop>,
    ) -> Result<BoardFilm, Fault> {
        let next_need = self.next_need;
        let piece_count = self.piece_count;
        let mut camera = Camera::new(self, Vec::new(), reel, tell);

        let mut held: Option<Node<P, Outcome>> = None;
        let mut latest_depth = 0;
        let mut flow = ControlFlow::Continue(());
        search(&mut |depth, laid| {
            let taken_back = latest_depth + 1 - depth;
            latest_depth = depth;
            if let Some(mut earlier) = held.take() {
                earlier.why.is_dead_end = taken_back > 0;
                flow = camera.record(earlier);
            }

            // If no node follows, this one is either a solution or a dead end.
            let is_dead_end = depth < piece_count;
            held = Some(Node {
                taken_back,
                laid,
                why: Outcome { is_dead_end },
            });
            if depth == piece_count {
                return ControlFlow::Break(());
            }
            flow
        })?;

        let verdict = if latest_depth == piece_count {
            SOLVED.to_owned()
        } else if latest_depth == 0 {
            next_need(&[]).hopeless()
        } else {
            EXHAUSTED.to_owned()
        };
        if flow.is_continue() {
            camera.finish(held, &verdict);
        }
        Ok(camera.film())
    }
}

impl<P: Copy> Script for Textbook<'_, P> {
    type Scene = BoardScene;
    type State = Vec<P>;
    type Move = Node<P, Outcome>;
    type View = BoardView;

    fn scene(&self) -> BoardScene {
        self.scene.clone()
    }

    fn apply(laid: &mut Vec<P>, node: &Self::Move) {
        node.apply(laid);
    }

    fn describe(&self, laid: &Vec<P>, node: Option<&Self::Move>) -> (String, BoardView) {
        let Some(node) = node else {
            return (String::new(), BoardView::default());
        };
        let chosen = (self.next_need)(&laid[..laid.len() - 1]);
        let dead_end = node.why.is_dead_end.then(|| (self.next_need)(laid));
        let pieces = laid.iter().copied().map(self.piece).collect();
        let reason = format!("{}, the next that fits", self.rule);
        node.describe(pieces, &reason, &chosen, dead_end.as_ref())
    }
}
