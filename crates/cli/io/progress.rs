//! The progress bar. It is drawn only on a terminal, and only once a run has lasted a second.

use std::io::IsTerminal;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use dlx_cover::standing_in_words;
use dlx_solver::Progress;
use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressStyle};

const DELAY: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
/// The length of the bar, in steps.
const STEPS: u64 = 1000;

const SPINNER: &str = "{spinner} {wide_msg}";
const BAR: &str = "{bar:14} {wide_msg}";

/// It is set only if there is a terminal to draw on.
static STATE: OnceLock<Mutex<BarState>> = OnceLock::new();

#[derive(Default)]
struct BarState {
    bar: Option<ProgressBar>,
    is_over: bool,
    puzzles_done: usize,
    search: Option<SearchReports>,
    /// The solutions from before the present query, when a search is run in stretches.
    earlier_solutions: u64,
    /// The same for the nodes.
    earlier_nodes: u64,
    /// How to show a cost, if the search is for the cheapest.
    value_format: Option<Box<dyn Fn(i128) -> String + Send>>,
}

/// The first and the latest report on the present search. Its rates are measured between them.
#[derive(Clone, Copy)]
struct SearchReports {
    first_time: Instant,
    first: Progress,
    latest: Progress,
}

fn state() -> Option<MutexGuard<'static, BarState>> {
    let state = STATE.get()?;
    Some(state.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn is_on() -> bool {
    STATE.get().is_some()
}

/// Starts the thread that draws the bar, if standard error is a terminal.
pub fn start() {
    if !std::io::stderr().is_terminal() {
        return;
    }
    let is_first_call = STATE.set(Mutex::default()).is_ok();
    if is_first_call {
        let started = Instant::now();
        let _ = std::thread::Builder::new().spawn(move || keep_drawing(started));
    }
}

fn keep_drawing(started: Instant) {
    std::thread::sleep(DELAY);
    while let Some(mut state) = state() {
        if state.is_over {
            return;
        }
        state.draw(started.elapsed());
        drop(state);
        std::thread::sleep(REDRAW);
    }
}

pub fn note_search(mut progress: Progress) {
    let Some(mut state) = state() else {
        return;
    };
    progress.solutions += state.earlier_solutions;
    progress.nodes += state.earlier_nodes;

    // A report that has fallen behind the first one is from a new search.
    if let Some(search) = &mut state.search
        && search.first.fraction <= progress.fraction
        && search.first.nodes <= progress.nodes
    {
        search.latest = progress;
    } else {
        state.search = Some(SearchReports {
            first_time: Instant::now(),
            first: progress,
            latest: progress,
        });
    }
}

pub fn note_earlier(solutions: u64, nodes: u64) {
    if let Some(mut state) = state() {
        state.earlier_solutions = solutions;
        state.earlier_nodes = nodes;
    }
}

pub fn note_value_format(format: impl Fn(i128) -> String + Send + 'static) {
    if let Some(mut state) = state() {
        state.value_format = Some(Box::new(format));
    }
}

pub fn note_puzzles(done: usize) {
    if let Some(mut state) = state() {
        state.puzzles_done = done;
    }
}

/// Prints something without the bar getting in its way.
pub fn above<T>(print: impl FnOnce() -> T) -> T {
    match state().and_then(|state| state.bar.clone()) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

/// Takes the bar away for good.
pub fn clear() {
    let Some(mut state) = state() else {
        return;
    };
    state.is_over = true;
    if let Some(bar) = state.bar.take() {
        bar.finish_and_clear();
    }
}

impl BarState {
    fn draw(&mut self, elapsed: Duration) {
        let bar = self
            .bar
            .get_or_insert_with(|| ProgressBar::new(STEPS))
            .clone();

        let mut template = SPINNER;
        let message = match self.search {
            _ if self.puzzles_done > 0 => self.batch_in_words(elapsed),
            None => format!("working for {}", HumanDuration(elapsed)),
            Some(search) => match search.latest.value_bound {
                Some(bound) => self.costs_in_words(search.latest.value, bound, elapsed),
                None => {
                    template = BAR;
                    bar.set_position((search.latest.fraction * STEPS as f64) as u64);
                    search.in_words()
                }
            },
        };

        bar.set_style(ProgressStyle::with_template(template).expect("the template is valid"));
        bar.set_message(message);
        bar.tick();
    }

    fn batch_in_words(&self, elapsed: Duration) -> String {
        let done = HumanCount(self.puzzles_done as u64);
        let rate = self.puzzles_done as f64 / elapsed.as_secs_f64();
        format!("{done} puzzles done, {rate:.1} a second")
    }

    /// How a search for the cheapest solutions stands.
    fn costs_in_words(&self, best: Option<i128>, bound: i128, elapsed: Duration) -> String {
        let amount = |value: i128| match &self.value_format {
            Some(format) => format(value),
            None => value.to_string(),
        };
        let standing = match best {
            Some(cost) => format!(
                "best {}, {}",
                amount(cost),
                standing_in_words(cost, bound, amount)
            ),
            None => format!("no solution yet, bound {}", amount(bound)),
        };
        format!("{standing}, after {}", HumanDuration(elapsed))
    }
}

impl SearchReports {
    fn in_words(&self) -> String {
        const LEAST_SECONDS: f64 = 0.1;
        const LONGEST_SHOWN: Duration = Duration::from_secs(1 << 40);

        let Self { first, latest, .. } = self;
        let seconds = self.first_time.elapsed().as_secs_f64().max(LEAST_SECONDS);
        let seconds_left = (1.0 - latest.fraction) * seconds / (latest.fraction - first.fraction);
        let left = match Duration::try_from_secs_f64(seconds_left) {
            Ok(left) => HumanDuration(left.min(LONGEST_SHOWN)).to_string(),
            Err(_) => "unknown time".to_owned(),
        };

        let percent = 100.0 * latest.fraction;
        let solutions = HumanCount(latest.solutions);
        let rate = latest.nodes.saturating_sub(first.nodes) as f64 / seconds / 1e6;
        format!("{percent:.1}%, {solutions} solutions, {rate:.1}M nodes/s, {left} left")
    }
}
