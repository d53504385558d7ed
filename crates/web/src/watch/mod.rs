//! Searches as films.
//!
//! A search cannot wait for the page, since the page has no way to wake a worker that waits. But a search is the same in every
//! run. So each request runs it from the start, and a [`Camera`] keeps the frames that are asked for.
//!
//! The camera also keeps the latest moves. From those it makes the frames that lead up to the end, and the news on the way.

mod board;
mod dance;
pub mod matrix;
pub mod race;
mod textbook;

use std::collections::VecDeque;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use serde_json::json;
use web_time::{Duration, Instant};

use crate::Tell;

const MOVES_KEPT: usize = 100;
const NEWS_EVERY: Duration = Duration::from_millis(200);
const STEPS_BETWEEN_CLOCKS: u64 = 1 << 13;

/// The frames of `count` steps that are `stride` apart. Step 0 is the start.
#[derive(Clone, Copy, Deserialize)]
struct Reel {
    from: u64,
    stride: u64,
    count: usize,
}

#[derive(Serialize)]
struct Frame<V> {
    step: u64,
    /// Whether the search ends here.
    last: bool,
    note: String,
    #[serde(flatten)]
    view: V,
}

/// The frames of a search, and the scene that they all share.
#[derive(Serialize)]
pub struct Film<S, V> {
    scene: S,
    frames: Vec<Frame<V>>,
}

/// How to film one kind of search. Every move is applied to a state, so `apply` must be cheap. Few moves are described.
trait Script {
    type Scene: Serialize;
    type State: Clone;
    type Move;
    type View: Serialize;

    fn scene(&self) -> Self::Scene;
    fn apply(state: &mut Self::State, step: &Self::Move);
    /// The note and the view after a move. There is no move at the start.
    fn describe(&self, state: &Self::State, step: Option<&Self::Move>) -> (String, Self::View);
}

/// Follows a search move by move, and keeps the frames of a reel.
struct Camera<S: Script> {
    script: S,
    /// `reel.from` is the next step that is wanted.
    reel: Reel,
    frames: Vec<Frame<S::View>>,
    step: u64,
    now: S::State,
    /// The latest moves, and the state before them.
    moves: VecDeque<S::Move>,
    earlier: S::State,
    tell: Tell,
    last_told: Instant,
}

impl<S: Script> Camera<S> {
    fn new(script: S, start: S::State, reel: Reel, tell: Tell) -> Self {
        let mut camera = Self {
            script,
            reel,
            frames: Vec::new(),
            step: 0,
            now: start.clone(),
            moves: VecDeque::new(),
            earlier: start,
            tell,
            last_told: Instant::now(),
        };
        camera.shoot();
        camera
    }

    fn frame(&self, step: u64, state: &S::State, latest: Option<&S::Move>) -> Frame<S::View> {
        let (note, view) = self.script.describe(state, latest);
        Frame {
            step,
            last: false,
            note,
            view,
        }
    }

    fn present_frame(&self) -> Frame<S::View> {
        self.frame(self.step, &self.now, self.moves.back())
    }

    /// Keeps the present frame, if it is wanted.
    #[inline]
    fn shoot(&mut self) {
        if self.step == self.reel.from {
            self.frames.push(self.present_frame());
            self.reel.from = self.step.saturating_add(self.reel.stride);
        }
    }

    /// Takes a move, or breaks if no more frames are wanted.
    #[inline]
    fn record(&mut self, step: S::Move) -> ControlFlow<()> {
        if self.frames.len() >= self.reel.count {
            return ControlFlow::Break(());
        }
        if self.moves.len() == MOVES_KEPT
            && let Some(oldest) = self.moves.pop_front()
        {
            S::apply(&mut self.earlier, &oldest);
        }
        S::apply(&mut self.now, &step);
        self.moves.push_back(step);
        self.step += 1;
        self.shoot();

        if self.step.is_multiple_of(STEPS_BETWEEN_CLOCKS) && self.last_told.elapsed() > NEWS_EVERY {
            self.tell_news();
        }
        ControlFlow::Continue(())
    }

    fn tell_news(&mut self) {
        let news = Film {
            scene: self.script.scene(),
            frames: self.latest_frames(),
        };
        (self.tell)(&json!(news).to_string());
        self.last_told = Instant::now();
    }

    /// A frame for each of the moves that are kept.
    fn latest_frames(&self) -> Vec<Frame<S::View>> {
        let first_step = self.step + 1 - self.moves.len() as u64;
        let mut state = self.earlier.clone();
        let mut frames = Vec::new();
        for (step, made) in (first_step..).zip(&self.moves) {
            S::apply(&mut state, made);
            frames.push(self.frame(step, &state, Some(made)));
        }
        frames
    }

    /// Ends with a frame that shows the present state and no move, in place of the frame of the last move.
    fn end(&mut self, note: &str) {
        let mut frame = self.frame(self.step, &self.now, None);
        frame.note = note.to_owned();
        self.end_with(frame);
    }

    /// Ends with the frame of the last move, and a verdict after its note.
    fn conclude(&mut self, verdict: &str) {
        let mut frame = self.present_frame();
        frame.note = format!("{} {verdict}", frame.note).trim().to_owned();
        self.end_with(frame);
    }

    /// Keeps the last frame, wanted or not, and those that lead up to it.
    fn end_with(&mut self, last: Frame<S::View>) {
        let latest = self.latest_frames();
        if let Some(first) = latest.first() {
            self.frames.retain(|frame| frame.step < first.step);
        }
        self.frames.extend(latest);
        self.frames.pop_if(|frame| frame.step == self.step);
        self.frames.push(Frame { last: true, ..last });
    }

    fn film(self) -> Film<S::Scene, S::View> {
        Film {
            scene: self.script.scene(),
            frames: self.frames,
        }
    }
}
