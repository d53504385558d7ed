//! Timing several searches on the same puzzles, with their answers checked.
//!
//! A first round warms each [`Contender`] up, and shows that they agree. The later rounds are timed. The contenders take turns in each
//! round, so a busy moment of the machine costs them all alike, and the median leaves it out.

mod contender;
mod plot;
mod table;

use std::time::Duration;

use serde::{Serialize, Serializer};
use web_time::Instant;

pub use self::contender::{Answer, Attempt, Contender, engines, plain_workers};
use crate::error::Error;

/// The name of the search that the others are measured against.
pub const BASELINE: &str = "backtrack";

/// A run is repeated for this long, and its mean time is one sample.
const SAMPLE: Duration = Duration::from_millis(4);
/// A contender gets as many samples as fit in this time, within these bounds.
const BUDGET: Duration = Duration::from_secs(1);
const FEWEST_SAMPLES: usize = 3;
const MOST_SAMPLES: usize = 15;
/// A run that takes this long needs no warm-up, and is not repeated.
const LONG_RUN: Duration = Duration::from_secs(2);
/// No time counts as less than this many seconds, so that any can be divided by.
const SHORTEST_TIME: f64 = 1e-9;

/// Puzzles that are timed together.
#[derive(Debug)]
pub struct Group<'a, P> {
    size: Option<usize>,
    numbers: Vec<usize>,
    puzzles: Vec<&'a P>,
}

impl<'a, P> Group<'a, P> {
    /// Divides puzzles, each of which comes with its number, by their `size`. The smallest are first. If the sizes are `None`,
    /// there is one group.
    pub fn all(puzzles: &'a [(usize, P)], size: impl Fn(&P) -> Option<usize>) -> Vec<Self> {
        let mut groups = std::collections::BTreeMap::new();
        for (number, puzzle) in puzzles {
            let size = size(puzzle);
            let group = groups.entry(size).or_insert(Self {
                size,
                numbers: Vec::new(),
                puzzles: Vec::new(),
            });
            group.numbers.push(*number);
            group.puzzles.push(puzzle);
        }
        groups.into_values().collect()
    }

    /// Fails if an answer breaks the rules, or differs from that of an earlier contender.
    fn check(&self, name: &str, attempt: &Attempt, earlier: &[Timing]) -> Result<(), Error> {
        for (at, (answer, number)) in attempt.answers.iter().zip(&self.numbers).enumerate() {
            if let Some(why) = objection(answer, at, earlier) {
                return Err(Error::Wrong(format!(
                    "puzzle {number}: {name} is wrong: {why}"
                )));
            }
        }
        Ok(())
    }
}

/// What is wrong with an answer to the puzzle at this place in its group, if anything is.
fn objection(answer: &Answer, at: usize, earlier: &[Timing]) -> Option<String> {
    let own = match answer {
        Answer::Checked(own) => *own,
        Answer::TimedOut => return None,
        Answer::Wrong(why) => return Some(why.clone()),
    };
    for other in earlier {
        if let Answer::Checked(theirs) = other.first.answers[at]
            && own != theirs
        {
            return Some(match own {
                0 => format!("it finds no solution, but {} does", other.name),
                _ => format!("it gives {own}, but {} gives {theirs}", other.name),
            });
        }
    }
    None
}

/// The runs of one contender on one group.
struct Timing {
    contender: usize,
    name: String,
    /// The run that warmed it up.
    first: Attempt,
    /// In seconds.
    samples: Vec<f64>,
}

impl Timing {
    fn wants_sample(&self) -> bool {
        let fitting = (BUDGET.as_secs_f64() / self.first.time.as_secs_f64()) as usize;
        let is_repeated = self.first.time < LONG_RUN && self.first.timed_out() == 0;
        is_repeated && self.samples.len() < fitting.clamp(FEWEST_SAMPLES, MOST_SAMPLES)
    }

    fn row(mut self, size: Option<usize>) -> Row {
        if self.samples.is_empty() {
            self.samples.push(self.first.time.as_secs_f64());
        }
        self.samples.sort_by(f64::total_cmp);
        let count = self.samples.len();
        let seconds = self.samples[count / 2].max(SHORTEST_TIME);
        let middle_half = self.samples[3 * count / 4] - self.samples[count / 4];
        let timed_out = self.first.timed_out();
        Row {
            size,
            engine: self.name,
            seconds,
            spread: (count > 1).then_some(middle_half / 2.0 / seconds),
            nodes: self.first.nodes,
            speed_up: None,
            checked: self.first.answers.len() - timed_out,
            timed_out,
        }
    }
}

/// One contender on all the puzzles of a group.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Row {
    /// The size of the puzzles, if they are grouped by that.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size: Option<usize>,
    /// Its name.
    pub engine: String,
    /// The median of its times. If it ran out of time, that is only a lower bound.
    pub seconds: f64,
    /// Half the range between the quartiles of its times, as a share of the median; `None` if it ran only once.
    pub spread: Option<f64>,
    /// Its nodes, if it tells them. In JSON they are a string.
    #[serde(serialize_with = "as_optional_text")]
    pub nodes: Option<u64>,
    /// How many times faster than the baseline it is; `None` if either ran out of time.
    pub speed_up: Option<f64>,
    /// The puzzles that it answered.
    pub checked: usize,
    /// The puzzles on which it ran out of time.
    pub timed_out: usize,
}

fn as_optional_text<S: Serializer>(nodes: &Option<u64>, serializer: S) -> Result<S::Ok, S::Error> {
    nodes.map(|nodes| nodes.to_string()).serialize(serializer)
}

/// The result of a comparison. It prints as a table.
#[derive(Clone, Debug)]
pub struct Comparison {
    rows: Vec<Row>,
}

impl Comparison {
    /// Times each contender on each group whose puzzles it takes. One of them should be the [`BASELINE`].
    ///
    /// # Errors
    /// [`Error::Wrong`] if an answer breaks the rules, or two disagree; and any failure of a search, other than running out of time.
    pub fn measure<P>(
        groups: &[Group<'_, P>],
        contenders: &mut [Contender<'_, P>],
    ) -> Result<Self, Error> {
        let mut timings = Vec::new();
        for group in groups {
            timings.push(warm_up(group, contenders)?);
        }

        for _ in 0..MOST_SAMPLES {
            for (group, timings) in groups.iter().zip(&mut timings) {
                for timing in timings.iter_mut().filter(|timing| timing.wants_sample()) {
                    let seconds = sample(group, &mut contenders[timing.contender])?;
                    timing.samples.push(seconds);
                }
            }
        }

        let mut rows = Vec::new();
        for (group, timings) in groups.iter().zip(timings) {
            let mut own = Vec::from_iter(timings.into_iter().map(|timing| timing.row(group.size)));
            set_speed_ups(&mut own);
            rows.extend(own);
        }
        Ok(Self { rows })
    }

    /// A row for each group and contender.
    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    fn groups(&self) -> impl Iterator<Item = &[Row]> {
        self.rows.chunk_by(|a, b| a.size == b.size)
    }

    /// The names of the contenders, each once.
    fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for row in &self.rows {
            if !names.contains(&row.engine.as_str()) {
                names.push(row.engine.as_str());
            }
        }
        names
    }

    fn has_sizes(&self) -> bool {
        self.rows.iter().any(|row| row.size.is_some())
    }
}

fn baseline(group: &[Row]) -> Option<&Row> {
    group.iter().find(|row| row.engine == BASELINE)
}

/// Gives a speed-up to each row of a group that was in time, if the baseline was too.
fn set_speed_ups(group: &mut [Row]) {
    let Some(&Row {
        seconds,
        timed_out: 0,
        ..
    }) = baseline(group)
    else {
        return;
    };
    for row in group {
        if row.timed_out == 0 {
            row.speed_up = Some(seconds / row.seconds);
        }
    }
}

/// Runs each contender that takes the group once, and checks that they agree.
fn warm_up<P>(
    group: &Group<'_, P>,
    contenders: &mut [Contender<'_, P>],
) -> Result<Vec<Timing>, Error> {
    let mut timings = Vec::new();
    for (at, contender) in contenders.iter_mut().enumerate() {
        if group.puzzles.iter().all(|puzzle| (contender.takes)(puzzle)) {
            let first = contender.attempt(&group.puzzles)?;
            group.check(&contender.name, &first, &timings)?;
            timings.push(Timing {
                contender: at,
                name: contender.name.clone(),
                first,
                samples: Vec::new(),
            });
        }
    }
    Ok(timings)
}

/// The mean seconds of one run, or of as many as it takes for the clock to be trusted.
fn sample<P>(group: &Group<'_, P>, contender: &mut Contender<'_, P>) -> Result<f64, Error> {
    let start = Instant::now();
    let mut total = Duration::ZERO;
    let mut runs = 0;
    while runs == 0 || start.elapsed() < SAMPLE {
        let attempt = contender.attempt(&group.puzzles)?;
        group.check(&contender.name, &attempt, &[])?;
        total += attempt.time;
        runs += 1;
    }
    Ok(total.as_secs_f64() / f64::from(runs))
}
