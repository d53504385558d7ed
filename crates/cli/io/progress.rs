//! The progress bar. It is drawn only on a terminal, and only once a run has lasted a second.

use std::io::IsTerminal;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use dlx_cover::standing_in_words;
use dlx_solver::Progress;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

const DELAY: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
const STEPS: u64 = 1000;

static STATE: OnceLock<Mutex<State>> = OnceLock::new();

#[derive(Default)]
struct State {
    bar: Option<ProgressBar>,
    over: bool,
    puzzles: usize,
    /// The first and the latest report on the present search.
    search: Option<((Instant, Progress), Progress)>,
    /// The solutions and the nodes from before the present query, when a search is run in stretches.
    earlier: (u64, u64),
    /// How to show a cost, if the search is for the cheapest.
    value_format: Option<Box<dyn Fn(i128) -> String + Send>>,
}

fn state() -> Option<MutexGuard<'static, State>> {
    STATE
        .get()
        .map(|state| state.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn is_on() -> bool {
    STATE.get().is_some()
}

pub fn start() {
    if !std::io::stderr().is_terminal() || STATE.set(Mutex::default()).is_err() {
        return;
    }
    let started = Instant::now();
    let _ = std::thread::Builder::new().spawn(move || {
        std::thread::sleep(DELAY);
        while state()
            .filter(|state| !state.over)
            .map(|mut state| state.draw(started.elapsed()))
            .is_some()
        {
            std::thread::sleep(REDRAW);
        }
    });
}

pub fn note_search(mut progress: Progress) {
    if let Some(mut state) = state() {
        progress.solutions += state.earlier.0;
        progress.nodes += state.earlier.1;
        let first = state.search.map(|(first, _)| first).filter(|(_, first)| {
            first.fraction <= progress.fraction && first.nodes <= progress.nodes
        });
        state.search = Some((first.unwrap_or((Instant::now(), progress)), progress));
    }
}

pub fn note_earlier(solutions: u64, nodes: u64) {
    if let Some(mut state) = state() {
        state.earlier = (solutions, nodes);
    }
}

pub fn note_value_format(format: impl Fn(i128) -> String + Send + 'static) {
    if let Some(mut state) = state() {
        state.value_format = Some(Box::new(format));
    }
}

pub fn note_puzzles(done: usize) {
    if let Some(mut state) = state() {
        state.puzzles = done;
    }
}

/// Prints something without the bar getting in its way.
pub fn above<T>(print: impl FnOnce() -> T) -> T {
    match state().and_then(|state| state.bar.clone()) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

pub fn clear() {
    if let Some(mut state) = state() {
        state.over = true;
        state.bar.take().inspect(|bar| bar.finish_and_clear());
    }
}

impl State {
    fn draw(&mut self, elapsed: Duration) {
        let bar = self.bar.get_or_insert_with(|| ProgressBar::new(STEPS));
        let (template, message) = match self.search.filter(|_| self.puzzles == 0) {
            Some((
                _,
                Progress {
                    value: cost,
                    value_bound: Some(bound),
                    ..
                },
            )) => {
                let amount = self
                    .value_format
                    .as_deref()
                    .unwrap_or(&|cost: i128| cost.to_string());
                let standing = match cost {
                    Some(cost) => {
                        format!(
                            "best {}, {}",
                            amount(cost),
                            standing_in_words(cost, bound, amount)
                        )
                    }
                    None => format!("no solution yet, bound {}", amount(bound)),
                };
                (
                    "{spinner} {wide_msg}",
                    format!("{standing}, after {}", HumanDuration(elapsed)),
                )
            }
            Some(((since, first), now)) => {
                let seconds = since.elapsed().as_secs_f64().max(0.1);
                let left = Duration::try_from_secs_f64(
                    (1.0 - now.fraction) * seconds / (now.fraction - first.fraction),
                );
                let left = left.map_or_else(
                    |_| "unknown time".to_owned(),
                    |left| HumanDuration(left.min(Duration::from_secs(1 << 40))).to_string(),
                );
                let rate = now.nodes.saturating_sub(first.nodes) as f64 / seconds / 1e6;
                bar.set_position((now.fraction * STEPS as f64) as u64);
                let percent = 100.0 * now.fraction;
                let solutions = HumanCount(now.solutions);
                (
                    "{bar:14} {wide_msg}",
                    format!(
                        "{percent:.1}%, {solutions} solutions, {rate:.1}M nodes/s, {left} left"
                    ),
                )
            }
            None if self.puzzles == 0 => (
                "{spinner} {wide_msg}",
                format!("working for {}", HumanDuration(elapsed)),
            ),
            None => {
                let rate = self.puzzles as f64 / elapsed.as_secs_f64();
                (
                    "{spinner} {wide_msg}",
                    format!(
                        "{} puzzles done, {rate:.1} a second",
                        HumanCount(self.puzzles as u64)
                    ),
                )
            }
        };
        bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        bar.set_message(message);
        bar.tick();
    }
}
