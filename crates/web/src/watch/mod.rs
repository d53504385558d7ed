//! Searches as films.
//!
//! A search cannot wait for the page, which has no way to wake a worker that does. But it is the same in every run, so each
//! request runs it from the start and keeps the frames that are asked for.

pub mod matrix;
pub mod race;

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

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

struct Camera<V> {
    /// What is still wanted.
    reel: Reel,
    step: u64,
    frames: Vec<Frame<V>>,
}

impl<V> Camera<V> {
    fn new(reel: Reel, note: &str, start: V) -> Self {
        let mut camera = Self { reel, step: 0, frames: Vec::new() };
        camera.shoot(|| (note.to_owned(), start));
        camera
    }

    #[inline]
    fn shoot(&mut self, frame: impl FnOnce() -> (String, V)) {
        if self.step == self.reel.from {
            let (note, view) = frame();
            self.frames.push(Frame { step: self.step, last: false, note, view });
            self.reel.from = self.step.saturating_add(self.reel.stride);
        }
    }

    fn is_full(&self) -> bool {
        self.frames.len() >= self.reel.count
    }

    /// Counts a step, and breaks once no more frames are wanted.
    #[inline]
    fn step(&mut self, frame: impl FnOnce() -> (String, V)) -> ControlFlow<()> {
        if self.is_full() {
            return ControlFlow::Break(());
        }
        self.step += 1;
        self.shoot(frame);
        ControlFlow::Continue(())
    }

    /// Takes the frame in which the search has ended, wanted or not.
    fn end(&mut self, note: String, view: V) {
        self.frames.pop_if(|frame| frame.step == self.step);
        self.frames.push(Frame { step: self.step, last: true, note, view });
    }

    fn film<S>(self, scene: S) -> Film<S, V> {
        Film { scene, frames: self.frames }
    }
}
