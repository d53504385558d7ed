//! Filming a search that lays pieces on a board, up to its first solution. A step is a node.

use std::ops::ControlFlow;

use dlx_solver::{Event, ItemId, OptionId, Problem, Solver, Stop};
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
    pieces: Vec<Piece>,
    /// The cells that the latest choice was about.
    marked: Vec<usize>,
    /// The cells of a need that can no longer be met.
    blocked: Vec<usize>,
    extract: Option<Extract>,
}

/// The part of the matrix that a node of Dancing Links is about.
#[derive(Serialize)]
struct Extract {
    /// The name of the column that was chosen, and what it asks for.
    column: String,
    goal: String,
    /// Its live rows then, and which of them is being tried, from 0.
    rows: Vec<String>,
    tried: usize,
    /// The columns that this row covers.
    covers: Vec<String>,
    /// A column that it leaves with no row.
    emptied: Option<String>,
}

pub type Film = super::Film<Scene, View>;

/// Something that a solution must do.
#[derive(Clone)]
pub struct Need {
    /// The name of its column in the matrix.
    pub name: String,
    /// Such as `cover A1`.
    pub goal: String,
    /// Where on the board. The need to use a piece has no place.
    pub cells: Vec<usize>,
}

/// A node: some pieces are taken back, and one is laid.
pub struct Node<P, Why> {
    back: usize,
    laid: P,
    why: Why,
}

fn apply<P: Copy, Why>(laid: &mut Vec<P>, node: &Node<P, Why>) {
    laid.truncate(laid.len() - node.back);
    laid.push(node.laid);
}

/// The note and the view of a node, given why its piece was laid, and any need that this leaves no way to meet.
fn frame(
    back: usize,
    pieces: Vec<Piece>,
    reason: &str,
    chosen: &Need,
    dead_end: Option<&Need>,
) -> (String, View) {
    let mut note = if back > 0 {
        format!("Takes back {back}. ")
    } else {
        String::new()
    };
    note += &format!("{reason}: {}.", pieces[pieces.len() - 1].words);
    if let Some(need) = dead_end {
        note += &format!(" That is a dead end: there is no way to {}.", need.goal);
    }
    let blocked = dead_end.map_or(Vec::new(), |need| need.cells.clone());
    (
        note,
        View {
            pieces,
            marked: chosen.cells.clone(),
            blocked,
            extract: None,
        },
    )
}

fn opening() -> (String, View) {
    (
        String::new(),
        View {
            pieces: Vec::new(),
            marked: Vec::new(),
            blocked: Vec::new(),
            extract: None,
        },
    )
}

/// Dancing Links on a problem in which no item is covered twice.
pub struct Dance<'a> {
    pub scene: Scene,
    pub problem: &'a Problem,
    pub piece: &'a dyn Fn(OptionId) -> Piece,
    /// One for each item.
    pub needs: &'a [Need],
}

/// The item that a node is a way to cover, how many ways there are, and which this is, from 0.
#[derive(Clone, Copy)]
pub struct Choice {
    item: ItemId,
    ways: usize,
    tried: usize,
    /// An item that has no way left after it.
    dead_end: Option<ItemId>,
}

impl Dance<'_> {
    fn items(&self, option: OptionId) -> impl Iterator<Item = ItemId> {
        self.problem.entries(option).map(|entry| entry.item)
    }

    /// The options of an item that clash with none of those that are laid.
    fn live_options(&self, item: ItemId, laid: &[OptionId]) -> Vec<OptionId> {
        let mut is_covered = vec![false; self.problem.item_count()];
        for item in laid.iter().flat_map(|&option| self.items(option)) {
            is_covered[item.index()] = true;
        }
        let is_live = |&option: &OptionId| {
            self.items(option).any(|it| it == item)
                && self.items(option).all(|it| !is_covered[it.index()])
        };
        self.problem.options().filter(is_live).collect()
    }
}

impl Script for Dance<'_> {
    type Scene = Scene;
    type State = Vec<OptionId>;
    type Move = Node<OptionId, Choice>;
    type View = View;

    fn scene(&self) -> Scene {
        self.scene.clone()
    }

    fn apply(laid: &mut Vec<OptionId>, node: &Self::Move) {
        apply(laid, node);
    }

    fn describe(&self, laid: &Vec<OptionId>, node: Option<&Self::Move>) -> (String, View) {
        let Some(node) = node else { return opening() };
        let Choice {
            item,
            ways,
            tried,
            dead_end,
        } = node.why;
        let chosen = &self.needs[item.index()];
        let dead_end = dead_end.map(|item| &self.needs[item.index()]);
        let reason = match ways {
            1 => format!("Only one way to {}", chosen.goal),
            _ => format!(
                "Way {} of {ways} to {}, and nothing has fewer",
                tried + 1,
                chosen.goal
            ),
        };
        let pieces = laid.iter().copied().map(self.piece).collect();
        let (note, mut view) = frame(node.back, pieces, &reason, chosen, dead_end);

        let rows = Vec::from_iter(
            self.live_options(item, &laid[..laid.len() - 1])
                .into_iter()
                .map(self.piece),
        );
        if view.marked.is_empty() {
            view.marked = rows.iter().flat_map(|piece| piece.cells.clone()).collect();
        }
        view.extract = Some(Extract {
            column: chosen.name.clone(),
            goal: chosen.goal.clone(),
            rows: rows.into_iter().map(|piece| piece.words).collect(),
            tried,
            covers: self
                .items(node.laid)
                .map(|item| self.needs[item.index()].name.clone())
                .collect(),
            emptied: dead_end.map(|need| need.name.clone()),
        });
        (note, view)
    }
}

/// A textbook solver, which lays things of type `P`.
pub struct Textbook<'a, P> {
    pub scene: Scene,
    pub piece: &'a dyn Fn(P) -> Piece,
    /// Where it goes on, such as `At the first empty cell`; and the need that this is, once some pieces are laid.
    pub rule: &'static str,
    pub next_need: &'a dyn Fn(&[P]) -> Need,
}

/// Whether nothing fits after a node of a textbook solver.
pub struct IsDeadEnd(bool);

impl<P: Copy> Script for Textbook<'_, P> {
    type Scene = Scene;
    type State = Vec<P>;
    type Move = Node<P, IsDeadEnd>;
    type View = View;

    fn scene(&self) -> Scene {
        self.scene.clone()
    }

    fn apply(laid: &mut Vec<P>, node: &Self::Move) {
        apply(laid, node);
    }

    fn describe(&self, laid: &Vec<P>, node: Option<&Self::Move>) -> (String, View) {
        let Some(node) = node else { return opening() };
        let chosen = (self.next_need)(&laid[..laid.len() - 1]);
        let dead_end = node.why.0.then(|| (self.next_need)(laid));
        let pieces = laid.iter().copied().map(self.piece).collect();
        frame(
            node.back,
            pieces,
            &format!("{}, the next that fits", self.rule),
            &chosen,
            dead_end.as_ref(),
        )
    }
}

const SOLVED: &str = "Solved.";
const EXHAUSTED: &str = "Nothing is left to try, so there is no solution.";

fn hopeless(need: &Need) -> String {
    format!("There is no way to {}, so there is no solution.", need.goal)
}

/// What to film of a search. Whether a node is a dead end shows only after it, so each is held back until the next.
pub struct Take {
    pub(super) reel: Reel,
    pub tell: Tell,
}

impl Take {
    pub fn dance(self, dance: Dance<'_>) -> Result<Film, Fault> {
        let problem = dance.problem;
        let needs = dance.needs;
        let mut camera = Camera::new(dance, Vec::new(), self.reel, self.tell);
        let mut choices = Vec::new();
        let mut held: Option<Node<OptionId, Choice>> = None;
        let mut depth = 0;
        let mut back = 0;
        let mut verdict = EXHAUSTED.to_owned();
        let mut flow = ControlFlow::Continue(());
        Solver::new().trace(problem, |event| {
            match *event {
                Event::Choose { item, left: 0, .. } => match &mut held {
                    Some(node) => node.why.dead_end = Some(item),
                    None => verdict = hopeless(&needs[item.index()]),
                },
                Event::Choose { item, left, .. } => {
                    choices.truncate(depth);
                    choices.push(Choice {
                        item,
                        ways: left,
                        tried: 0,
                        dead_end: None,
                    });
                }
                Event::Retract { .. } => {
                    depth -= 1;
                    back += 1;
                }
                Event::Include { option, .. } => {
                    let node = Node {
                        back,
                        laid: option,
                        why: choices[depth],
                    };
                    choices[depth].tried += 1;
                    depth += 1;
                    back = 0;
                    if let Some(earlier) = held.replace(node) {
                        flow = camera.record(earlier);
                    }
                }
                Event::Solution { .. } => {
                    SOLVED.clone_into(&mut verdict);
                    return ControlFlow::Break(());
                }
                _ => {}
            }
            flow
        })?;
        if flow.is_continue() && held.is_none_or(|node| camera.record(node).is_continue()) {
            camera.conclude(&verdict);
        }
        Ok(camera.film())
    }

    /// `search` tells the depth and the piece of each node. It has a solution once it has laid `wanted` pieces.
    pub fn textbook<P: Copy>(
        self,
        textbook: Textbook<'_, P>,
        wanted: usize,
        search: impl FnOnce(&mut dyn FnMut(usize, P) -> ControlFlow<()>) -> Result<(), Stop>,
    ) -> Result<Film, Fault> {
        let next_need = textbook.next_need;
        let mut camera = Camera::new(textbook, Vec::new(), self.reel, self.tell);
        let mut held = None;
        let mut reached = 0;
        let mut flow = ControlFlow::Continue(());
        search(&mut |depth, laid| {
            let back = reached + 1 - depth;
            reached = depth;
            if let Some(earlier) = held.replace(Node {
                back,
                laid,
                why: IsDeadEnd(depth < wanted),
            }) {
                flow = camera.record(Node {
                    why: IsDeadEnd(back > 0),
                    ..earlier
                });
            }
            if depth == wanted {
                ControlFlow::Break(())
            } else {
                flow
            }
        })?;
        let verdict = match reached {
            _ if reached == wanted => SOLVED.to_owned(),
            0 => hopeless(&next_need(&[])),
            _ => EXHAUSTED.to_owned(),
        };
        if flow.is_continue() && held.is_none_or(|node| camera.record(node).is_continue()) {
            camera.conclude(&verdict);
        }
        Ok(camera.film())
    }
}
