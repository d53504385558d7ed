//! Filming a search that lays pieces on a board, up to its first solution. A step is a node.

use std::ops::ControlFlow;

use dlx_solver::{Event, OptionId, Problem, Solver, Stop};
use serde::Serialize;

use super::{Camera, Reel, Script};
use crate::Tell;
use crate::fault::Fault;

/// Something that lies on cells, which are numbered in reading order.
#[derive(Clone, Serialize)]
pub struct Piece {
    pub cells: Vec<usize>,
    /// What is written on the first cells.
    pub marks: Vec<String>,
    /// Which of several kinds it is, if they differ in colour.
    pub tint: Option<usize>,
    #[serde(skip)]
    pub words: String,
}

#[derive(Clone, Serialize)]
pub struct Scene {
    pub rows: usize,
    pub columns: usize,
    pub r#box: Option<usize>,
    pub givens: Vec<Piece>,
}

#[derive(Serialize)]
pub struct View {
    /// In the order that they were laid.
    pub pieces: Vec<Piece>,
}

pub type Film = super::Film<Scene, View>;

/// A search that lays things of type `P`.
pub struct Race<'a, P> {
    scene: Scene,
    piece: &'a dyn Fn(P) -> Piece,
    /// What each item asks for; for a textbook solver, where it goes on.
    goals: &'a [String],
}

/// A node: some pieces are taken back, and one is laid.
pub struct Node<P> {
    back: usize,
    laid: P,
    /// For Dancing Links, the choice that this is a way of, and any item that had no way just before.
    choice: Option<Choice>,
    dead_end: Option<usize>,
}

/// An item that the search has chosen, how many options it had then, and how many of those have been tried.
#[derive(Clone, Copy)]
struct Choice {
    item: usize,
    ways: usize,
    tried: usize,
}

impl<'a, P> Race<'a, P> {
    pub fn new(scene: Scene, piece: &'a dyn Fn(P) -> Piece, goals: &'a [String]) -> Self {
        Self { scene, piece, goals }
    }
}

impl<P: Copy> Script for Race<'_, P> {
    type Scene = Scene;
    type State = Vec<P>;
    type Move = Node<P>;
    type View = View;

    fn scene(&self) -> Scene {
        self.scene.clone()
    }

    fn apply(laid: &mut Vec<P>, node: &Node<P>) {
        laid.truncate(laid.len() - node.back);
        laid.push(node.laid);
    }

    fn describe(&self, laid: &Vec<P>, node: Option<&Node<P>>) -> (String, View) {
        let words = |&Node { back, laid, choice, dead_end }: &Node<P>| {
            let dead_end = dead_end.map_or(String::new(), |item| format!("No way to {}. ", self.goals[item]));
            let back = if back > 0 { format!("Takes back {back}. ") } else { String::new() };
            let why = match choice {
                None => format!("{}, the next that fits", self.goals[0]),
                Some(Choice { item, ways: 1, .. }) => format!("Only one way to {}", self.goals[item]),
                Some(Choice { item, ways, tried }) => {
                    format!("Way {tried} of {ways} to {}, and nothing has fewer", self.goals[item])
                }
            };
            format!("{dead_end}{back}{why}: {}.", (self.piece)(laid).words)
        };
        (node.map_or(String::new(), words), View { pieces: laid.iter().copied().map(self.piece).collect() })
    }
}

const SOLVED: &str = "Solved.";
const EXHAUSTED: &str = "There is no solution.";

/// What to film of a search.
pub struct Take {
    pub(super) reel: Reel,
    pub tell: Tell,
}

impl Take {
    pub fn dance(self, race: Race<'_, OptionId>, problem: &Problem) -> Result<Film, Fault> {
        let mut camera = Camera::new(race, Vec::new(), self.reel, self.tell);
        let (mut choices, mut back, mut flow) = (Vec::new(), 0, ControlFlow::Continue(()));
        Solver::new().trace(problem, |event| {
            match *event {
                Event::Choose { item, left, .. } => {
                    choices.push(Choice { item: item.index(), ways: left, tried: 0 })
                }
                Event::Retract { .. } => back += 1,
                Event::Include { option, .. } => {
                    let dead_end = choices.last().filter(|choice| choice.ways == 0).map(|choice| choice.item);
                    let depth = camera.now.len() - back;
                    choices.truncate(depth + 1);
                    choices[depth].tried += 1;
                    flow = camera.record(Node { back, laid: option, choice: Some(choices[depth]), dead_end });
                    back = 0;
                }
                Event::Solution { .. } => {
                    camera.end(SOLVED, &camera.now.clone());
                    flow = ControlFlow::Break(());
                }
                _ => {}
            }
            flow
        })?;
        if flow.is_continue() {
            camera.end(EXHAUSTED, &Vec::new());
        }
        Ok(camera.film())
    }

    /// `search` tells the depth and the piece of each node. It has a solution once it has laid `wanted` pieces.
    pub fn textbook<P: Copy>(
        self,
        race: Race<'_, P>,
        wanted: usize,
        search: impl FnOnce(&mut dyn FnMut(usize, P) -> ControlFlow<()>) -> Result<(), Stop>,
    ) -> Result<Film, Fault> {
        let (mut camera, mut flow) =
            (Camera::new(race, Vec::new(), self.reel, self.tell), ControlFlow::Continue(()));
        search(&mut |depth, laid| {
            flow = camera.record(Node {
                back: camera.now.len() + 1 - depth,
                laid,
                choice: None,
                dead_end: None,
            });
            if depth == wanted && flow.is_continue() {
                camera.end(SOLVED, &camera.now.clone());
                flow = ControlFlow::Break(());
            }
            flow
        })?;
        if flow.is_continue() {
            camera.end(if wanted == 0 { SOLVED } else { EXHAUSTED }, &Vec::new());
        }
        Ok(camera.film())
    }
}
