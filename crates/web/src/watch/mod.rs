//! Searches as films.
//!
//! A search cannot wait for the page, which has no way to wake a worker that does. But it is the same in every run, so each
//! request runs it from the start and keeps the frames that are asked for. It also keeps its latest moves, from which it makes the
//! frames that lead up to its end, and those of the news that it sends on the way.

mod board;
pub mod matrix;
pub mod race;

use std::collections::VecDeque;
use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use serde_json::json;
use web_time::{Duration, Instant};

use crate::Tell;

/// How many of the latest moves are kept.
const KEPT: usize = 100;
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

/// What stays the same, and the frames.
#[derive(Serialize)]
pub struct Film<S, V> {
    scene: S,
    frames: Vec<Frame<V>>,
}

/// A search as it is filmed. Every move changes a state, so that must be cheap; few become frames.
trait Script {
    type Scene: Serialize;
    type State: Clone;
    type Move;
    type View: Serialize;

    fn scene(&self) -> Self::Scene;
    fn apply(state: &mut Self::State, step: &Self::Move);
    /// The note and the view after a move, or with none at the start.
    fn describe(&self, state: &Self::State, step: Option<&Self::Move>) -> (String, Self::View);
}

struct Camera<S: Script> {
    script: S,
    /// What is still wanted.
    reel: Reel,
    frames: Vec<Frame<S::View>>,
    step: u64,
    now: S::State,
    /// The latest moves, and the state before them.
    moves: VecDeque<S::Move>,
    earlier: S::State,
    tell: Tell,
    told: Instant,
}

impl<S: Script> Camera<S> {
    fn new(script: S, start: S::State, reel: Reel, tell: Tell) -> Self {
        let frames = Vec::new();
        let moves = VecDeque::new();
        let earlier = start.clone();
        let told = Instant::now();
        let mut camera = Self {
            script,
            reel,
            frames,
            step: 0,
            now: start,
            moves,
            earlier,
            tell,
            told,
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

    #[inline]
    fn shoot(&mut self) {
        if self.step == self.reel.from {
            self.frames
                .push(self.frame(self.step, &self.now, self.moves.back()));
            self.reel.from = self.step.saturating_add(self.reel.stride);
        }
    }

    /// Takes a move, or breaks if no more frames are wanted.
    #[inline]
    fn record(&mut self, step: S::Move) -> ControlFlow<()> {
        if self.frames.len() >= self.reel.count {
            return ControlFlow::Break(());
        }
        if self.moves.len() == KEPT
            && let Some(oldest) = self.moves.pop_front()
        {
            S::apply(&mut self.earlier, &oldest);
        }
        S::apply(&mut self.now, &step);
        self.moves.push_back(step);
        self.step += 1;
        self.shoot();
        if self.step.is_multiple_of(STEPS_BETWEEN_CLOCKS) && self.told.elapsed() > NEWS_EVERY {
            (self.tell)(
                &json!(Film {
                    scene: self.script.scene(),
                    frames: self.latest()
                })
                .to_string(),
            );
            self.told = Instant::now();
        }
        ControlFlow::Continue(())
    }

    fn latest(&self) -> Vec<Frame<S::View>> {
        let mut state = self.earlier.clone();
        let first = self.step + 1 - self.moves.len() as u64;
        let replay = |(step, latest)| {
            S::apply(&mut state, latest);
            self.frame(step, &state, Some(latest))
        };
        (first..).zip(&self.moves).map(replay).collect()
    }

    /// Ends with a frame of this state, in place of that of the last move.
    fn end(&mut self, note: &str, state: &S::State) {
        self.end_with(Frame {
            note: note.to_owned(),
            ..self.frame(self.step, state, None)
        });
    }

    /// Ends with the frame of the last move, and a verdict after its note.
    fn conclude(&mut self, verdict: &str) {
        let frame = self.frame(self.step, &self.now, self.moves.back());
        self.end_with(Frame {
            note: format!("{} {verdict}", frame.note).trim().to_owned(),
            ..frame
        });
    }

    /// Takes the last frame, wanted or not, and those that lead up to it.
    fn end_with(&mut self, last: Frame<S::View>) {
        let latest = self.latest();
        self.frames
            .retain(|frame| latest.first().is_none_or(|first| frame.step < first.step));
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
