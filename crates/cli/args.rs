//! The flags that several verbs share. Each is declared once, so it means the same everywhere.
//!
//! The doc comments on the flags and on their values are the text of `--help`.

use std::hash::{BuildHasher, RandomState};
use std::num::{NonZeroU64, NonZeroUsize};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::time::Duration;

use clap::{Args, ValueEnum};
use dlx_solver::{Method, Solver};

use crate::io::output::Output;
use crate::io::{diagnostic, input};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum EngineArg {
    /// The fastest that suits the problem, in turns with presolve, clause learning, local search and the linear relaxation
    Auto,
    /// Dancing Links, which takes every problem
    Links,
    /// Bit sets and vectors, for problems that fit in cache
    Bits,
    /// The puzzle's textbook solver, where it has one
    Backtrack,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Search")]
pub struct Search {
    /// What to search with
    #[arg(long, value_enum, default_value = "auto")]
    pub engine: EngineArg,
    #[command(flatten)]
    pub effort: Effort,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Search")]
pub struct Effort {
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = positive::<NonZeroUsize>)]
    pub threads: Option<NonZeroUsize>,
    /// Give up after this long, for each puzzle: 30s, 5m, 250ms, or a number of seconds
    #[arg(long, value_name = "DURATION", value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Print the engine, the sizes, the nodes and the time on standard error
    #[arg(long)]
    pub stats: bool,
}

impl From<Effort> for Search {
    fn from(effort: Effort) -> Self {
        Self {
            engine: EngineArg::Auto,
            effort,
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Format {
    /// For people
    Text,
    /// JSON Lines
    Json,
}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Destination {
    /// Write to this file, which is put in place when the run ends
    #[arg(long, short, value_name = "FILE")]
    pub output: Option<PathBuf>,
}

impl Destination {
    /// Claims the output of a run that reads these inputs.
    pub fn open(&self, inputs: &[&Path]) -> anyhow::Result<Output> {
        Output::open(self.output.as_deref(), inputs)
    }
}

/// The values of a `--format` flag.
pub trait FormatArg: ValueEnum + Clone + Send + Sync + 'static {}

impl<F: ValueEnum + Clone + Send + Sync + 'static> FormatArg for F {}

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub struct Out<F: FormatArg = Format> {
    /// How to write the results
    #[arg(long, value_enum, default_value = "text")]
    pub format: F,
    #[command(flatten)]
    pub to: Destination,
}

impl<F: FormatArg> Out<F> {
    /// Warns if the name of the output file promises a picture in another format than it will get.
    pub fn warn_of_extension(&self) {
        let Some(extension) = self.picture_extension() else {
            return;
        };
        let format = format_name(&self.format).unwrap_or_default();
        if extension == format {
            return;
        }

        let formats: Vec<String> = F::value_variants().iter().filter_map(format_name).collect();
        diagnostic::warn(&format!(
            "the output is {format}, though its name ends in .{extension}: --format can be {}",
            formats.join(", ")
        ));
    }

    /// The extension of the output file, in lower case, if it is that of a picture.
    fn picture_extension(&self) -> Option<String> {
        const PICTURES: [&str; 4] = ["svg", "html", "pdf", "png"];

        let path = self.to.output.as_ref()?;
        let extension = path.extension()?.to_str()?.to_lowercase();
        PICTURES.contains(&extension.as_str()).then_some(extension)
    }
}

/// A format as the user types it.
fn format_name<F: FormatArg>(format: &F) -> Option<String> {
    let value = format.to_possible_value()?;
    Some(value.get_name().to_owned())
}

impl Out {
    pub fn is_json(&self) -> bool {
        self.format == Format::Json
    }
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub struct PuzzleFiles {
    /// The puzzle files; none, or `-`, is standard input
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Take only this puzzle, counted from 1
    #[arg(long, value_name = "K", value_parser = positive::<NonZeroUsize>)]
    pub puzzle: Option<NonZeroUsize>,
}

impl PuzzleFiles {
    pub fn paths(&self) -> Vec<&Path> {
        input::or_standard(&self.files)
    }
}

#[derive(Args)]
#[command(next_help_heading = "Solutions")]
pub struct Listing {
    /// Print every solution
    #[arg(long)]
    pub all: bool,
    /// Print up to this many solutions
    #[arg(long, value_name = "N", value_parser = positive::<NonZeroU64>)]
    pub limit: Option<NonZeroU64>,
    /// Try the options in a random order from this seed, for varied solutions
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl Listing {
    /// The most solutions to print.
    pub fn most(&self) -> u64 {
        match self.limit {
            Some(limit) => limit.get(),
            None if self.all => u64::MAX,
            None => 1,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Solutions")]
pub struct Distinct {
    /// Take solutions that a symmetry maps to each other as one
    #[arg(long)]
    pub distinct: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum MethodArg {
    /// Whichever of the others turns out faster
    Auto,
    /// Visit every solution
    Search,
    /// Remember the counts of subproblems that recur, on one thread
    Memo,
    /// Find the symmetries, and count one of the cases that they map to each other
    Symmetry,
}

#[derive(Args)]
#[command(next_help_heading = "Counting")]
pub struct Counting {
    /// How to count; every method gives the same number
    #[arg(long, value_enum, default_value = "auto")]
    pub method: MethodArg,
    #[command(flatten)]
    pub memory: Memory,
    /// Stop counting at this many solutions
    #[arg(long, value_name = "N", value_parser = positive::<NonZeroU64>)]
    pub limit: Option<NonZeroU64>,
}

impl From<MethodArg> for Method {
    fn from(method: MethodArg) -> Self {
        match method {
            MethodArg::Auto => Self::Auto,
            MethodArg::Search => Self::Search,
            MethodArg::Memo => Self::Memo,
            MethodArg::Symmetry => Self::Symmetry,
        }
    }
}

impl Counting {
    /// Sets up one of `solver_count` solvers, which share the memory equally.
    pub fn configure(&self, solver: &mut Solver, solver_count: usize) {
        solver
            .set_memory(self.memory.memory / solver_count)
            .set_method(self.method.into());
    }
}

#[derive(Args)]
#[command(next_help_heading = "Counting")]
pub struct Memory {
    /// The most memory for remembered counts, or for open cases: 512MiB, 2G, or a number of bytes
    #[arg(long, value_name = "SIZE", default_value = "1GiB", value_parser = size)]
    pub memory: usize,
}

#[derive(Args, Clone, Copy)]
pub struct Seed {
    /// The seed for the random choices [default: a fresh one, printed on standard error]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl Seed {
    /// The seed that was given, or else a fresh one. A fresh one is printed, so that the run can be repeated.
    pub fn get(&self) -> u64 {
        if let Some(seed) = self.seed {
            return seed;
        }
        // The standard library keys its hashers at random. Half of the bits make a number that is short enough to type.
        let fresh = RandomState::new().hash_one(()) >> 32;
        diagnostic::print(&format!("seed: {fresh}\n"));
        fresh
    }
}

/// One size, or a range `A..B` that includes both ends.
#[derive(Clone)]
pub struct SizeRange {
    pub range: RangeInclusive<usize>,
    /// Whether it was written as a range, even one such as `4..4`.
    pub is_range: bool,
}

impl SizeRange {
    /// A parser for clap, which takes only the `allowed` sizes.
    pub fn parser(allowed: RangeInclusive<usize>) -> impl Fn(&str) -> Result<Self, String> + Clone {
        move |text| Self::parse(text, &allowed)
    }

    fn parse(text: &str, allowed: &RangeInclusive<usize>) -> Result<Self, String> {
        let size = |end: &str| match end.trim().parse() {
            Ok(size) if allowed.contains(&size) => Ok(size),
            _ => Err(format!(
                "expected a number from {} to {}, or a range such as 4..10",
                allowed.start(),
                allowed.end()
            )),
        };

        let ends = text.split_once("..=").or(text.split_once(".."));
        let (first, last) = ends.unwrap_or((text, text));
        let range = size(first)?..=size(last)?;
        if range.is_empty() {
            return Err("a range has its smaller number first".to_owned());
        }
        Ok(Self {
            range,
            is_range: ends.is_some(),
        })
    }
}

/// Parses a number of one of the `NonZero` types.
pub fn positive<T: FromStr>(text: &str) -> Result<T, &'static str> {
    text.parse()
        .map_err(|_| "expected a whole number from 1 to 2^64 - 1")
}

/// Parses a number of seconds, or a duration with units.
pub fn duration(text: &str) -> Result<Duration, &'static str> {
    let parsed = match text.parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    parsed.ok_or("expected a duration such as 30s, 5m or 250ms, or a number of seconds")
}

/// Parses a number of bytes. All the units are powers of 1024, as is usual for memory.
fn size(text: &str) -> Result<usize, &'static str> {
    let number = text.trim().trim_start_matches('+');
    // The parser wants a digit before the decimal point.
    let zero = if number.starts_with('.') { "0" } else { "" };
    let parser = parse_size::Config::new().with_binary();
    match parser.parse_size(format!("{zero}{number}")) {
        Ok(bytes) => Ok(bytes.try_into().unwrap_or(usize::MAX)),
        Err(parse_size::Error::PosOverflow) => Ok(usize::MAX),
        Err(_) => Err("expected a size such as 512MiB or 2G, or a number of bytes"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations() {
        let millis = |text| duration(text).ok().map(|duration| duration.as_millis());
        assert_eq!(
            ["30s", "5m", "250ms", "2", "0.5", "1h 1s"].map(millis),
            [30_000, 300_000, 250, 2000, 500, 3_601_000].map(Some)
        );
        assert_eq!(
            ["", "-1", "soon", "nan", "inf", "1e300"].map(millis),
            [None; 6]
        );
    }

    #[test]
    fn sizes() {
        assert_eq!(
            ["7", "7B", "2k", "1.5MiB", "1 GB", ".5g", "1e3"].map(size),
            [7, 7, 2048, 3 << 19, 1 << 30, 1 << 29, 1000].map(Ok)
        );
        assert!(
            ["", "-1", "G", "5x", "1Gs"]
                .map(size)
                .iter()
                .all(Result::is_err)
        );
    }
}
